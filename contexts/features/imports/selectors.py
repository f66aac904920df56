"""Finding an owner's imports, and counting their items."""

from collections import Counter

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from accounts.quotas import lock_account
from contexts.core.access import Access
from contexts.features.imports.models import Import, ImportItem

Status, Outcome = Import.Status, ImportItem.Outcome


def imports_of(access: Access) -> QuerySet[Import]:
    access.require_owner()
    return Import.objects.filter(owner=access.owner).order_by("-pk")


def require_import(access: Access, *, id: str, lock: bool = False) -> Import:
    imports = imports_of(access)
    if lock:
        lock_account(access.owner)
        imports = imports.select_for_update()
    job = imports.filter(public_id=id).first()
    if job is None:
        raise NotFound(_("There is no such import."))
    job.owner = access.owner
    return job


def tally(job: Import) -> Counter[str]:
    """How many items have each outcome."""
    return Counter(dict(job.rows.order_by().values_list("outcome").annotate(Count("pk"))))


def tickable(job: Import) -> QuerySet[ImportItem]:
    return job.rows.filter(outcome__in=(Outcome.WAITING, Outcome.UNTICKED))
