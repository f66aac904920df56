"""Reading changes back as whole states."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Q, Subquery

from contexts.changes.delta import Hunk, Text, applied, inverted
from contexts.changes.models import Change
from contexts.core.kind import Edit, kind_named


def edit_of(change: Change) -> Edit:
    return edits_of([change])[0]


def edits_of(changes: Sequence[Change]) -> list[Edit]:
    """In the order given, with at most one query. The changes are those of one owner."""
    texts = dict(_texts_before([change for change in changes if change.delta is not None and change.snapshot is None]))
    edits = []
    for change in changes:
        if change.snapshot is not None:
            edits.append(whole_edit(change, applied(inverted(change.hunks), change.snapshot), change.snapshot))
        elif change.delta is not None:
            edits.append(whole_edit(change, texts[change.pk], applied(change.hunks, texts[change.pk])))
        else:
            edits.append(whole_edit(change))
    return edits


def whole_edit(change: Change, old_text: str = "", new_text: str = "") -> Edit:
    """The change with its texts put back into its states."""
    kind, before, after = kind_named(change.kind), change.before, change.after
    if field := kind.delta_field:
        before = None if before is None else {field: old_text, **before}
        after = None if after is None else {field: new_text, **after}
    return Edit(kind, change.item, change.source, before, after, identity=change.identity, moved_from=change.moved_from)


def _texts_before(changes: Sequence[Change]) -> Iterable[tuple[int, str]]:
    """The text that each change started from: the item's last snapshot before it, and the deltas since."""
    wanted: dict[str, list[int]] = defaultdict(list)
    for change in changes:
        wanted[change.identity].append(change.pk)
    if not wanted:
        return
    history = Change.objects.applied().filter(owner_id=changes[0].owner_id)
    ranges = Q()
    for identity, numbers in wanted.items():
        snapshots = history.filter(identity=identity, pk__lt=min(numbers), snapshot__isnull=False).order_by("-pk")
        ranges |= Q(identity=identity, pk__gte=Subquery(snapshots.values("pk")[:1]), pk__lt=max(numbers))
    steps = defaultdict(list)
    for identity, *step in history.filter(ranges).order_by("pk").values_list("identity", "pk", "delta", "snapshot"):
        steps[identity].append(step)
    for identity, numbers in wanted.items():
        yield from _replay(steps[identity], sorted(numbers, reverse=True))


def _replay(steps: list[list[Any]], stops: list[int]) -> Iterator[tuple[int, str]]:
    """The text before each change in `stops`, which has the highest number first."""
    text = Text()
    for number, delta, snapshot in steps:
        while stops[-1] <= number:
            yield stops.pop(), str(text)
        if snapshot is None:
            text.apply([Hunk(*hunk) for hunk in delta])
        else:
            text = Text(snapshot)
    yield from ((stop, str(text)) for stop in stops)
