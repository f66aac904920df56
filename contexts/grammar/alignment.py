"""difflib's alignment of two sequences, kept quick on long ones."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

# difflib is quadratic or worse, so a larger problem is first cut at an element that is unique to both sides.
_MOST_PAIRS = 250_000
_MOST_CUTS = 24

# Lines are alike if they share this much of the pairs of characters at their start.
_ALIKE = 0.4
_START = 200
_MOST_COMPARED = 400


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[range, range]]:
    """The stretches that differ, in order: each a range of `old` and the range of `new` in its place."""
    return list(_differences(old, new, range(len(old)), range(len(new)), cuts=_MOST_CUTS))


def split_at_likenesses(old: Sequence[str], new: Sequence[str], left: range, right: range) -> list[tuple[range, range]]:
    """A stretch from `align` in parts, so that each two lines that are alike are a part of their own."""
    if not 1 < len(left) * len(right) <= _MOST_COMPARED:
        return [(left, right)]
    was, now = {i: _bigrams(old[i]) for i in left}, {j: _bigrams(new[j]) for j in right}
    likeness = {(i, j): 2 * len(a & b) / (len(a) + len(b)) for i, a in was.items() for j, b in now.items() if a and b}
    pairs: list[tuple[int, int]] = []
    for i, j in sorted(likeness, key=likeness.__getitem__, reverse=True):
        # A pair may neither cross a likelier one nor share a line with it.
        if likeness[i, j] >= _ALIKE and all((i - k) * (j - m) > 0 for k, m in pairs):
            pairs.append((i, j))
    parts = []
    for i, j in sorted(pairs):
        parts += [(range(left.start, i), range(right.start, j)), (range(i, i + 1), range(j, j + 1))]
        left, right = range(i + 1, left.stop), range(j + 1, right.stop)
    return [part for part in (*parts, (left, right)) if part[0] or part[1]]


def _bigrams(line: str) -> set[tuple[str, str]]:
    return set(pairwise(line[:_START]))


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
