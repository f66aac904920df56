"""Puts the lines of a PDF page in the order that a person reads them.

Most programs draw text in that order, so the order of drawing is kept unless the page's geometry contradicts it.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby

# Ordering compares every pair of lines. A page with more than this is a map or a chart.
MOST_LINES = 600
# Side by side for fewer rows than this, two texts are more likely a table than two columns.
FEWEST_COLUMN_ROWS = 3
NARROWEST_COLUMN = 0.3


@dataclass(slots=True)
class Span:
    """Text and its box, in points from the bottom left of the page."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: "Span") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared >= min(self.height, other.height) / 2

    def is_over(self, other: "Span") -> bool:
        higher = self.bottom > other.bottom + other.height / 2
        return higher and self.left < other.right and other.left < self.right

    def extend(self, other: "Span", *, joint: str) -> None:
        self.text += joint + other.text
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.bottom, self.top = min(self.bottom, other.bottom), max(self.top, other.top)


def in_reading_order(rows: Sequence[Sequence[Span]]) -> Iterator[str]:
    """The text of each line, with an empty one between paragraphs."""
    lines = list(_without_interleaving(rows))
    previous = None
    for line in _upper_first(lines) if len(lines) <= MOST_LINES else lines:
        if previous and not -2 * line.height < previous.bottom - line.top < 0.8 * line.height:
            yield ""
        yield line.text
        previous = line


def _without_interleaving(rows: Sequence[Sequence[Span]]) -> Iterator[Span]:
    """Two columns of prose that were drawn a row at a time come out one after the other."""
    spans = [span for row in rows for span in row]
    if not spans:
        return
    left, right = min(span.left for span in spans), max(span.right for span in spans)
    middle, narrowest = (left + right) / 2, (right - left) * NARROWEST_COLUMN
    for is_split, group in groupby(rows, lambda row: len(row) == 2 and row[0].left < middle < row[1].right):
        run = list(group)
        columns = list(zip(*run, strict=True)) if is_split and len(run) >= FEWEST_COLUMN_ROWS else []
        if columns and all(_is_prose(column, narrowest) for column in columns):
            yield from (span for column in columns for span in column)
        else:
            yield from map(_joined, run)


def _is_prose(column: Sequence[Span], narrowest: float) -> bool:
    starts = [span.left for span in column]
    is_aligned = max(starts) - min(starts) < 3 * column[0].height
    return is_aligned and sum(span.width >= narrowest for span in column) * 3 >= len(column) * 2


def _joined(row: Sequence[Span]) -> Span:
    line = replace(row[0])
    for span in row[1:]:
        line.extend(span, joint="  ")
    return line


def _upper_first(lines: Sequence[Span]) -> Iterator[Span]:
    """The order of drawing, except that a line comes after every line above it."""
    below: list[list[int]] = [[] for _ in lines]
    waiting = [0] * len(lines)
    for pair in combinations(range(len(lines)), 2):
        for upper, lower in (pair, pair[::-1]):
            if lines[upper].is_over(lines[lower]):
                below[upper].append(lower)
                waiting[lower] += 1
    ready = [index for index, count in enumerate(waiting) if not count]
    while ready:
        index = heapq.heappop(ready)
        yield lines[index]
        for lower in below[index]:
            waiting[lower] -= 1
            if not waiting[lower]:
                heapq.heappush(ready, lower)
