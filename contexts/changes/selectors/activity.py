"""What agents and imports have changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from accounts.models import Actor
from contexts.changes.display import ShownEdit, name_items, show
from contexts.changes.models import Change, ChangeQuerySet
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


def deeds(access: Access, changes: Sequence[Change], *, most_lines: int | None) -> list[ActivityEntry]:
    names = name_items(access, {change.item for change in changes})
    context = 0 if most_lines else 2
    return [
        ActivityEntry(one, show(one.edit, context=context, most=most_lines), names[one.item].path) for one in changes
    ]
