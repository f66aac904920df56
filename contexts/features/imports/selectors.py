"""Finding an owner's imports, and counting their items."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, QuerySet
from django.db.models.fields.json import KT
from django.utils.translation import gettext as _

from accounts.errors import Conflict, NotFound
from accounts.quotas import lock_account
from contexts.core.access import Access
from contexts.features.imports.models import Import, ImportItem
from contexts.kinds.pages.visibility import visible_facts

Status, Outcome = Import.Status, ImportItem.Outcome


@dataclass(frozen=True)
class Side:
    """One of two items that may conflict."""

    text: str
    since: str = ""
    is_known: bool = False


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


def require_status(job: Import, *statuses: str) -> None:
    if job.status not in statuses:
        raise Conflict(_("This import has moved on since you opened the page. Here is how it stands."))


def tally(job: Import) -> Counter[str]:
    """How many items have each outcome."""
    return Counter(dict(job.rows.order_by().values_list("outcome").annotate(Count("pk"))))


def tickable(job: Import) -> QuerySet[ImportItem]:
    return job.rows.filter(outcome__in=(Outcome.WAITING, Outcome.UNTICKED))


def user_ids(job: Import) -> list[str]:
    """The people whose memories the upload holds, if there are several."""
    ids = job.rows.filter(kind=ImportItem.Kind.FACT).annotate(user_id=KT("content__user_id")).filter(user_id__gt="")
    return list(ids.order_by("user_id").values_list("user_id", flat=True).distinct())


def conflicts_of(job: Import, rows: Iterable[ImportItem]) -> dict[int, tuple[Side, Side]]:
    """For each of these rows that has a conflict, by its id: the row's own side, and the other.

    A finished import keeps no words of what it stored, so they come from the facts. An erased fact has no conflict.
    """
    asked = job.rows.filter(ImportItem.HAS_CONFLICT, pk__in=[row.pk for row in rows]).select_related("conflict_row")
    both_rows = [each for row in asked for each in (row, row.conflict_row) if each]
    ids = [*(f"{row.address}#{row.fact_id}" for row in both_rows), *(row.conflict_with for row in asked)]
    facts = visible_facts(Access.of_owner(job.owner), include_past=True, any_project=True).filter(public_id__in=ids)
    stored = {fact.public_id: fact for fact in facts}

    def imported(row: ImportItem) -> Side | None:
        if fact := stored.get(f"{row.address}#{row.fact_id}"):
            return Side(fact.statement, fact.since)
        return Side(row.title, row.content.get("since") or "") if row.title else None

    def known(item: str) -> Side | None:
        if fact := stored.get(item):
            return Side(fact.statement, fact.since, is_known=True)
        return None if "#" in item else Side(item, is_known=True)

    sides = {
        row.pk: (imported(row), imported(row.conflict_row) if row.conflict_row else known(row.conflict_with))
        for row in asked
    }
    return {pk: (this, other) for pk, (this, other) in sides.items() if this and other}
