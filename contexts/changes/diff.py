"""The difference between two texts as a person reads it, for `changes/diff.html`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from contexts.core.kind import Edit
from contexts.grammar import align

# Chinese has no spaces between words, so each character is one.
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+|\s+|.")
_LONGEST_COMPARED_LINE = 2000
# Below this share of common text, marking words would only speckle two unrelated lines.
_LEAST_LIKENESS = 0.4

Mark = Literal["same", "added", "removed", "skipped", "cut"]


class Piece(NamedTuple):
    text: str
    is_changed: bool = False


@dataclass(frozen=True)
class DiffLine:
    """A line, or a count of those that are `skipped` as unchanged or `cut` for length."""

    mark: Mark
    pieces: Sequence[Piece] = ()
    count: int = 0


def diff_lines(before: str, after: str, *, context: int = 2, most: int | None = None) -> list[DiffLine]:
    """The changed lines with `context` lines around them. Empty if only line endings differ."""
    lines = _lines(before.splitlines(), after.splitlines(), context)
    shown = list(islice(lines, most))
    if cut := sum(line.mark in ("added", "removed") for line in lines):
        shown.append(DiffLine("cut", count=cut))
    return shown


def diff_of(edit: Edit, *, context: int = 2, most: int | None = None) -> list[DiffLine]:
    before, after = ("" if state is None else edit.kind.describe(state) for state in (edit.before, edit.after))
    return diff_lines(before, after, context=context, most=most)


def _lines(old: list[str], new: list[str], context: int) -> Iterator[DiffLine]:
    position, lead = 0, 0
    differences = align(old, new)
    for removed, added in differences:
        yield from _unchanged(old[position : removed.start], lead=lead, tail=context)
        pairs = [_words(old[was], new[now]) for was, now in zip(removed, added, strict=False)]
        yield from (DiffLine("removed", was) for was, _now in pairs)
        yield from (DiffLine("removed", [Piece(old[index])]) for index in removed[len(pairs) :])
        yield from (DiffLine("added", now) for _was, now in pairs)
        yield from (DiffLine("added", [Piece(new[index])]) for index in added[len(pairs) :])
        position, lead = removed.stop, context
    if differences:
        yield from _unchanged(old[position:], lead=lead, tail=0)


def _unchanged(texts: list[str], *, lead: int, tail: int) -> Iterator[DiffLine]:
    skipped = len(texts) - lead - tail
    if not lead and not tail:
        return
    if skipped > 1:
        yield from (DiffLine("same", [Piece(text)]) for text in texts[:lead])
        yield DiffLine("skipped", count=skipped)
        texts = texts[lead + skipped :]
    yield from (DiffLine("same", [Piece(text)]) for text in texts)


def _words(old: str, new: str) -> tuple[list[Piece], list[Piece]]:
    if len(old) + len(new) <= 2 * _LONGEST_COMPARED_LINE:
        was, now = _WORD.findall(old), _WORD.findall(new)
        differences = align(was, now)
        left, right = _pieces(was, [span for span, _ in differences]), _pieces(now, [span for _, span in differences])
        if sum(len(piece.text) for piece in left if not piece.is_changed) >= _LEAST_LIKENESS * min(len(old), len(new)):
            return left, right
    return [Piece(old)], [Piece(new)]


def _pieces(words: list[str], changed: list[range]) -> list[Piece]:
    pieces, position = [], 0
    for span in changed:
        pieces += [Piece("".join(words[position : span.start])), Piece("".join(words[span.start : span.stop]), True)]
        position = span.stop
    return [piece for piece in [*pieces, Piece("".join(words[position:]))] if piece.text]
