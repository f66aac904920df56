"""The three-way merge behind accepting a suggestion and undoing a change.

Each side is read as a fate for every unit of the base (kept, replaced or deleted) and as insertions in the
gaps between them. Only two different fates for one unit conflict, so edits on adjacent lines merge.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from . import frontmatter
from .alignment import align, split_at_likenesses
from .errors import ConflictingEdits, GrammarError
from .fields import set_key
from .units import Sort, Unit, body_units, line_units

T = TypeVar("T")
# Chooses among the base's value, ours and theirs.
_Pick = Callable[[Any, Any, Any], Any]


@dataclass(slots=True)
class _Side:
    fates: list[Unit | None]
    inserted: dict[int, list[Unit]] = field(default_factory=lambda: defaultdict(list))


def merge(base: str, ours: str, theirs: str, *, theirs_wins: bool = False) -> str:
    """`ours` with what `theirs` changed in `base`. To undo a change: `merge(after, current, before)`.

    With `theirs_wins`, a line, fact or key that both sides changed takes their value and is no conflict.
    """
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    was, mine, other = map(frontmatter.split, (base, ours, theirs))
    pick = _pick_theirs if theirs_wins else _pick
    try:
        body = _merge_bodies(was.body, mine.body, other.body, pick, newline=mine.newline)
        merged = frontmatter.split(_merge_heads(was, mine, other, pick)).with_body(body)
        frontmatter.stated_tier(frontmatter.read(frontmatter.split(merged).yaml))
    except GrammarError as error:
        raise ConflictingEdits from error
    return merged


def _pick(base: T, ours: T, theirs: T) -> T:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    raise ConflictingEdits


def _pick_theirs(base: T, ours: T, theirs: T) -> T:
    return ours if theirs == base else theirs


def _merge_heads(base: frontmatter.Split, ours: frontmatter.Split, theirs: frontmatter.Split, pick: _Pick) -> str:
    """Merge by key. The merge by line is preferred when it agrees, because it also carries comments."""
    if ours.head == base.head or theirs.head in (base.head, ours.head):
        return _pick(base.head, ours.head, theirs.head)
    was, mine, other = (frontmatter.read(side.yaml).value for side in (base, ours, theirs))
    values = {key: _merge_value(was.get(key), mine.get(key), other.get(key), pick) for key in mine | other}
    head = frontmatter.Split(ours.opening, ours.yaml, ours.closing, "")
    try:
        units = _merge_units(line_units(base.yaml), line_units(ours.yaml), line_units(theirs.yaml), pick)
        source = "".join(unit.raw for unit in units)
        if frontmatter.read(source).value == {key: v for key, v in values.items() if v is not None}:
            return head.with_yaml(source)
    except GrammarError:
        pass
    text = head.head
    for key, value in values.items():
        if value != mine.get(key):
            text = set_key(text, key, value)
    return text


def _merge_value(base: Any, ours: Any, theirs: Any, pick: _Pick) -> Any:
    if base in (ours, theirs) or ours == theirs:
        return _pick(base, ours, theirs)
    if not all(isinstance(value or [], list) for value in (base, ours, theirs)):
        return pick(base, ours, theirs)
    was, mine, other = ({repr(item): item for item in value or []} for value in (base, ours, theirs))
    return [item for key, item in (mine | other).items() if key not in was or (key in mine and key in other)]


def _merge_bodies(base: str, ours: str, theirs: str, pick: _Pick, *, newline: str) -> str:
    if ours == base or theirs in (base, ours):
        return _pick(base, ours, theirs)
    sides = [body_units(body) for body in (base, ours, theirs)]
    was, mine, other = ({unit.fact: unit for unit in units if unit.fact} for units in sides)
    facts = {name: pick(was.get(name), mine.get(name), other.get(name)) for name in mine | other}
    units = []
    for placed in _merge_units(sides[0], sides[1], sides[2], pick):
        # Popping leaves one copy of a fact that both sides added or moved.
        if unit := facts.pop(placed.fact, None) if placed.fact else placed:
            units.append(unit)
    body = "".join(unit.raw if _is_ended(unit.raw) else unit.raw + newline for unit in units)
    if units and units[-1].words and not _pick(*map(_is_ended, (base, ours, theirs))):
        body = body.removesuffix("\n").removesuffix("\r")
    # A record can land where it is only text, such as in the other side's new comment.
    meant = [unit for unit in units if unit.sort is Sort.RECORD]
    if any(facts.values()) or meant != [unit for unit in body_units(body) if unit.sort is Sort.RECORD]:
        raise ConflictingEdits
    return body


def _is_ended(text: str) -> bool:
    return not text or text.endswith(("\r", "\n"))


def _merge_units(base: list[Unit], ours: list[Unit], theirs: list[Unit], pick: _Pick) -> list[Unit]:
    mine, other = _compare(base, ours), _compare(base, theirs)
    _keep_needed_headings(base, deleting=mine, adding=other)
    _keep_needed_headings(base, deleting=other, adding=mine)
    merged = []
    for index, unit in enumerate(base):
        merged += _both(mine.inserted[index], other.inserted[index])
        fates = mine.fates[index], other.fates[index]
        if unit.fact:  # only its place is settled here: its words are merged by name, wherever it moved
            merged += [unit] if all(fates) or (pick is _pick_theirs and fates[1] not in (None, unit)) else []
        elif fate := pick(unit, *fates):
            merged.append(fate)
    return merged + _both(mine.inserted[len(base)], other.inserted[len(base)])


def _compare(base: list[Unit], changed: list[Unit]) -> _Side:
    side = _Side([])
    position = 0
    for old, new in _stretches(base, changed):
        side.fates += changed[position : new.start]
        side.fates += [None] * len(old)
        position = new.stop
        # Lines take each other's place in order. Named facts and blank lines only ever come and go.
        places = [index for index in reversed(old) if _is_replaceable(base[index])]
        gap = old.start if places else old.stop
        for unit in changed[new.start : new.stop]:
            if places and _is_replaceable(unit):
                side.fates[place := places.pop()] = unit
                gap = place + 1 if places else old.stop
            else:
                side.inserted[gap].append(unit)
    side.fates += changed[position:]
    return side


def _stretches(base: list[Unit], changed: list[Unit]) -> Iterator[tuple[range, range]]:
    """A reworded line is a stretch of its own, so that a line added or removed beside it is not taken for it."""
    was, now = list(map(_wording, base)), list(map(_wording, changed))
    for old, new in align([unit.identity for unit in base], [unit.identity for unit in changed]):
        yield from split_at_likenesses(was, now, old, new)


def _wording(unit: Unit) -> str:
    """Empty where likeness means nothing, as between `## Facts` and `## Past facts`."""
    return unit.words if _is_replaceable(unit) and unit.sort is not Sort.PART_HEADING else ""


def _is_replaceable(unit: Unit) -> bool:
    return not unit.fact and unit.sort is not Sort.BLANK


def _keep_needed_headings(base: list[Unit], *, deleting: _Side, adding: _Side) -> None:
    """Undoing a page's first fact takes `## Facts` with it, unless another fact has come to stand there."""
    heading = None
    for index, unit in enumerate(base):
        if unit.is_heading:
            heading = index if unit.sort is Sort.PART_HEADING and not deleting.fates[index] else None
        added = _by_heading(adding.inserted[index + 1])[None] if heading is not None else []
        if heading is not None and any(other.sort is Sort.RECORD for other in added):
            deleting.fates[heading] = base[heading]
            if heading and base[heading - 1].sort is Sort.BLANK:
                deleting.fates[heading - 1] = base[heading - 1]


def _both(ours: list[Unit], theirs: list[Unit]) -> list[Unit]:
    """Two insertions at one place, with each line still under the heading that its author put it under."""
    if not ours or not theirs:
        return ours or theirs
    groups = _by_heading(ours)
    for heading, added in _by_heading(theirs).items():
        held = groups.setdefault(heading, [])
        if held and heading:
            added = added[added.index(heading) + 1 :]
        if added[: len(held)] == held:
            groups[heading] = added
        elif held[: len(added)] != added and held[-len(added) :] != added:
            records = {unit for unit in held if unit.sort is Sort.RECORD}
            held += [unit for unit in added if unit not in records]
    return [unit for group in groups.values() for unit in group]


def _by_heading(units: list[Unit]) -> dict[Unit | None, list[Unit]]:
    groups: dict[Unit | None, list[Unit]] = {None: []}
    current = groups[None]
    for unit in units:
        if unit.is_heading and unit not in groups:
            gap = [current.pop()] if current and current[-1].sort is Sort.BLANK else []
            current = groups[unit] = gap
        current.append(unit)
    return groups
