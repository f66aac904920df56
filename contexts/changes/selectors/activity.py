"""What agents and imports have changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from accounts.models import Actor
from contexts.changes.display import ShownEdit, name_identities, show
from contexts.changes.models import Change, ChangeQuerySet
from contexts.changes.selectors.history import edits_of
from contexts.core.access import Access


@dataclass(frozen=True)
class ActivityEntry:
    change: Change
    shown: ShownEdit
    path: str


def other_actors(access: Access) -> QuerySet[Actor]:
    access.require_owner()
    return Actor.objects.filter(owner=access.owner).exclude(kind=Actor.Kind.OWNER).order_by("label", "pk")


def changes_by_others(access: Access) -> ChangeQuerySet:
    """Newest first."""
    access.require_owner()
    changes = Change.objects.applied().filter(owner=access.owner).exclude(actor=access.owner.actor)
    return changes.select_related("actor").order_by("-pk")


def activity_entries(access: Access, changes: Sequence[Change], *, most_lines: int | None) -> list[ActivityEntry]:
    """Each item goes by the name that it has now."""
    names = name_identities(access, {change.identity: change.item for change in changes})
    entries = []
    for change, edit in zip(changes, edits_of(changes), strict=True):
        name = names[change.identity]
        shown = show(replace(edit, item=name.id), context=0 if most_lines else 2, most=most_lines)
        entries.append(ActivityEntry(change, shown, name.path))
    return entries
