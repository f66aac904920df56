"""difflib's alignment of two sequences, kept quick on long ones."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

# difflib is quadratic or worse, so a larger problem is first cut at an element that is unique to both sides.
_MOST_PAIRS = 250_000
_MOST_CUTS = 24


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[range, range]]:
    """The stretches that differ, in order: each a range of `old` and the range of `new` in its place."""
    return list(_differences(old, new, range(len(old)), range(len(new)), cuts=_MOST_CUTS))


def _differences(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range, *, cuts: int
) -> Iterator[tuple[range, range]]:
    while left and right and old[left[0]] == new[right[0]]:
        left, right = left[1:], right[1:]
    while left and right and old[left[-1]] == new[right[-1]]:
        left, right = left[:-1], right[:-1]
    was, now = old[left.start : left.stop], new[right.start : right.stop]
    if len(was) * len(now) <= _MOST_PAIRS:
        for tag, start, end, new_start, new_end in SequenceMatcher(None, was, now).get_opcodes():
            if tag != "equal":
                yield left[start:end], right[new_start:new_end]
    elif cuts and (anchor := _anchor(was, now)):
        yield from _differences(old, new, left[: anchor[0]], right[: anchor[1]], cuts=cuts - 1)
        yield from _differences(old, new, left[anchor[0] :], right[anchor[1] :], cuts=cuts - 1)
    else:
        yield left, right


def _anchor(was: Sequence[Hashable], now: Sequence[Hashable]) -> tuple[int, int] | None:
    before, after = Counter(was), Counter(now)
    unique = [index for index, element in enumerate(was) if before[element] == after[element] == 1]
    if not unique:
        return None
    middle = unique[len(unique) // 2]
    return middle, now.index(was[middle])
