"""Taking changes back. Each is merged in reverse into the item as it is now, so later work by others stays."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from accounts.models import Actor
from accounts.quotas import lock_account
from contexts.changes.models import Change, ChangeQuerySet
from contexts.changes.selectors.current import CurrentStates
from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.core.kind import Edit, MergeConflict, State

UNDO, REDO = "undo", "redo"
ITEMS_AT_ONCE = 100


@dataclass(frozen=True)
class Reversal:
    """What undoing would do to one item."""

    edit: Edit
    reverted: Sequence[int] = ()
    # The changes that cannot be separated from later ones, and why the newest cannot.
    left: Sequence[int] = ()
    reason: str = ""


@dataclass(frozen=True)
class Undone:
    batch: uuid.UUID
    # How many items changed, and the ids of those in which something had to be left.
    changed: int
    left: list[str]


def standing_changes(access: Access) -> ChangeQuerySet:
    access.require_owner()
    return Change.objects.applied().filter(owner=access.owner, undone_by=None)


def changes_by(access: Access, *, actor: Actor, since: datetime | None = None) -> ChangeQuerySet:
    changes = standing_changes(access).filter(actor=actor)
    return changes if since is None else changes.filter(at__gte=since)


def undos_of(access: Access, *, actor: Actor) -> ChangeQuerySet:
    """The changes by which this actor's were undone."""
    batches = Change.objects.filter(owner=access.owner, actor=actor).values("undone_by")
    return standing_changes(access).filter(action=UNDO, batch__in=batches)


def items_of(changes: ChangeQuerySet) -> QuerySet[Change, str]:
    """The most lately changed first."""
    return changes.values("item").annotate(last=Max("pk")).order_by("-last").values_list("item", flat=True)


def undo_actor(access: Access, *, actor: Actor, since: datetime | None = None) -> Undone:
    """Revert all that one grant or import has changed, or all since a time."""
    return undo(access, changes=changes_by(access, actor=actor, since=since))


def redo(access: Access, *, batch: uuid.UUID) -> Undone:
    """Undo an undo. What it had taken back stands again, and can be undone afresh."""
    lock_account(access.owner)
    changes = standing_changes(access).filter(batch=batch, action=UNDO)
    if not changes.exists():
        raise NotFound(_("There is no such undo, or it has been taken back already."))
    taken_back = Change.objects.filter(owner=access.owner, undone_by=batch)
    # One undo takes back one actor's changes.
    author = Actor.objects.filter(pk__in=taken_back.values("actor")[:1]).first()
    redone = undo(access, changes=changes, action=REDO, credit=author)
    taken_back.exclude(item__in=redone.left).update(undone_by=None)
    return redone


def undo(access: Access, *, changes: ChangeQuerySet, action: str = UNDO, credit: Actor | None = None) -> Undone:
    lock_account(access.owner)
    batch, changed, left = uuid.uuid4(), 0, []
    items = list(items_of(changes))
    own = Change.objects.filter(owner=access.owner)
    for start in range(0, len(items), ITEMS_AT_ONCE):
        found = reversals(access, changes=changes, items=items[start : start + ITEMS_AT_ONCE])
        edits = [replace(reversal.edit, credit=credit) for reversal in found if reversal.reverted]
        appended = commit(access, edits, action=action, within_quota=False).changes
        own.filter(pk__in=[change.pk for change in appended]).update(batch=batch)
        own.filter(pk__in=[pk for reversal in found for pk in reversal.reverted]).update(undone_by=batch)
        changed += len(appended)
        left += [reversal.edit.item for reversal in found if reversal.left]
    return Undone(batch, changed, left)


def reversals(access: Access, *, changes: ChangeQuerySet, items: Sequence[str]) -> list[Reversal]:
    """The preview: what undoing the changes would do to each of these items. It writes nothing."""
    runs = _runs(access, changes, items)
    ends = changes.in_bulk({pk for of_item in runs.values() for run in of_item for pk in (run[0], run[-1])})
    present = CurrentStates(access, ends.values())
    return [_reversal(runs[item], ends, present, changes) for item in items if item in runs]


def _runs(access: Access, changes: ChangeQuerySet, items: Sequence[str]) -> dict[str, list[list[int]]]:
    """For each item, its unbroken runs of these changes, newest first. A run is undone in one merge."""
    chosen = set(changes.filter(item__in=items).values_list("pk", flat=True))
    history = Change.objects.applied().filter(owner=access.owner, item__in=items).order_by("item", "-pk")
    runs = defaultdict(list)
    for (item, is_chosen), run in groupby(history.values_list("item", "pk"), lambda row: (row[0], row[1] in chosen)):
        if is_chosen:
            runs[item].append([pk for _item, pk in run])
    return runs


def _reversal(
    runs: list[list[int]], ends: dict[int, Change], present: CurrentStates, changes: ChangeQuerySet
) -> Reversal:
    newest = ends[runs[0][0]]
    state = present.state(newest)
    reversal = Reversal(replace(newest.edit, before=state, after=state))
    try:
        present.require_source(newest)
    except MergeConflict as clash:
        return replace(reversal, left=[pk for run in runs for pk in run], reason=clash.message)
    reverted: list[int] = []
    left: dict[int, str] = {}
    for run in runs:
        try:
            state = _without(replace(ends[run[0]].edit, before=ends[run[-1]].before), state)
            reverted += run
        except MergeConflict:
            for step in _steps(changes, run, ends):
                try:
                    state = _without(step.edit, state)
                    reverted.append(step.pk)
                except MergeConflict as clash:
                    left[step.pk] = clash.message
    return Reversal(replace(reversal.edit, after=state), reverted, list(left), next(iter(left.values()), ""))


def _steps(changes: ChangeQuerySet, run: list[int], ends: dict[int, Change]) -> Iterator[Change]:
    if all(pk in ends for pk in run):
        return (ends[pk] for pk in run)
    return changes.filter(pk__in=run).order_by("-pk").iterator(chunk_size=20)


def _without(edit: Edit, state: State | None) -> State | None:
    before = edit.before
    if before is None and edit.after is not None and state not in (None, edit.after):
        # Others have since written in the item that this edit made: it stays, with only their words.
        before = edit.kind.empty
    return edit.kind.merge(base=edit.after, ours=state, theirs=before)
