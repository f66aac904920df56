"""Finding the changes to undo."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Max, QuerySet

from accounts.models import Actor
from contexts.changes.models import REDO, UNDO, Change, ChangeQuerySet
from contexts.core.access import Access


def changes_in_force(access: Access) -> ChangeQuerySet:
    """Those that are applied and not undone."""
    access.require_owner()
    return Change.objects.applied().filter(owner=access.owner, undone_by=None)


def changes_by(access: Access, *, actor: Actor, since: datetime | None = None) -> ChangeQuerySet:
    changes = changes_in_force(access).filter(actor=actor)
    return changes if since is None else changes.filter(at__gte=since)


def undos_of(access: Access, *, actor: Actor) -> ChangeQuerySet:
    """The changes by which this actor's were undone."""
    batches = Change.objects.filter(owner=access.owner, actor=actor).values("undone_by")
    return changes_in_force(access).filter(action=UNDO, batch__in=batches)


def last_vouches(access: Access, identities: Collection[str]) -> dict[str, int]:
    """For each of these items, the last change by which the owner saved it or vouched for it."""
    own = changes_by(access, actor=access.owner.actor).filter(identity__in=identities, after__isnull=False)
    return dict(own.exclude(action__in=[UNDO, REDO]).values_list("identity").annotate(Max("pk")))


def identities_of(changes: ChangeQuerySet) -> QuerySet[Change, str]:
    """The items that they changed, the most lately changed first."""
    return changes.values("identity").annotate(last=Max("pk")).order_by("-last").values_list("identity", flat=True)
