"""The difference between two texts in the form that history stores. No Django."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from contexts.grammar import align

# Below this many bytes, comparing line by line is quick.
_SHORT = 2048
_PROBE = 256
_MOST_SPLITS = 12


class Hunk(NamedTuple):
    """At `offset`, in bytes of the old text's UTF-8, the lines `removed` gave way to the lines `added`."""

    offset: int
    removed: str
    added: str

    @property
    def end(self) -> int:
        return self.offset + len(self.removed.encode())

    @property
    def growth(self) -> int:
        return len(self.added.encode()) - len(self.removed.encode())


# In the order of their offsets.
Delta = Sequence[Hunk]


def between(old: str, new: str) -> list[Hunk]:
    """Only the changed lines pass through Python. The rest is compared in blocks."""
    return list(_hunks(old.encode(), new.encode(), offset=0, splits=_MOST_SPLITS))


def inverted(delta: Delta) -> list[Hunk]:
    shifts = accumulate((hunk.growth for hunk in delta), initial=0)
    return [Hunk(hunk.offset + shift, hunk.added, hunk.removed) for hunk, shift in zip(delta, shifts, strict=False)]


def touch(one: Delta, other: Delta) -> bool:
    """Whether two deltas of one text change the same or neighbouring lines."""
    return any(a.offset <= b.end and b.offset <= a.end for a in one for b in other)


def rebased(delta: Delta, *, after: Delta) -> list[Hunk]:
    """`delta` for the text that `after` has been applied to. The two must not touch."""
    return [
        hunk._replace(offset=hunk.offset + sum(other.growth for other in after if other.offset < hunk.offset))
        for hunk in delta
    ]


def applied(delta: Delta, text: str) -> str:
    result = Text(text)
    result.apply(delta)
    return str(result)


class Text:
    """A text that deltas change in place, so that replaying many appends neither copies nor hashes it each time."""

    def __init__(self, text: str = "") -> None:
        self._bytes = bytearray(text.encode())
        self._last_edit = 0
        # The hash of the first `_hashed` bytes.
        self._hash, self._hashed = hashlib.sha256(), 0

    def __str__(self) -> str:
        return self._bytes.decode()

    def apply(self, delta: Delta) -> None:
        for hunk in reversed(delta):
            self._bytes[hunk.offset : hunk.end] = hunk.added.encode()
            self._last_edit = hunk.offset
        if self._last_edit < self._hashed:
            self._hash, self._hashed = hashlib.sha256(), 0

    def sha256(self) -> str:
        self._hash.update(self._bytes[self._hashed : self._last_edit])
        self._hashed = self._last_edit
        whole = self._hash.copy()
        whole.update(self._bytes[self._hashed :])
        return whole.hexdigest()


def _hunks(old: bytes, new: bytes, *, offset: int, splits: int) -> Iterator[Hunk]:
    if old == new:
        return
    start = old.rfind(b"\n", 0, _common_length(old, new)) + 1
    old, new, offset = old[start:], new[start:], offset + start
    if line_break := old.find(b"\n", len(old) - _common_length(old[::-1], new[::-1])) + 1:
        tail = len(old) - line_break
        old, new = old[:line_break], new[: len(new) - tail]
    if splits and len(old) > _SHORT:
        # Two distant edits: cut between them, at some lines that both texts have.
        middle = old.find(b"\n", len(old) // 2) + 1
        if middle and (found := new.find(old[middle - 1 : middle + _PROBE]) + 1):
            yield from _hunks(old[:middle], new[:found], offset=offset, splits=splits - 1)
            yield from _hunks(old[middle:], new[found:], offset=offset + middle, splits=splits - 1)
            return
    was, now = old.splitlines(keepends=True), new.splitlines(keepends=True)
    offsets = list(accumulate(map(len, was), initial=offset))
    for removed, added in align(was, now):
        texts = b"".join(was[removed.start : removed.stop]), b"".join(now[added.start : added.stop])
        yield Hunk(offsets[removed.start], texts[0].decode(), texts[1].decode())


def _common_length(one: bytes, other: bytes) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one.startswith(other[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low
