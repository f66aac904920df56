"""A page's body cut into chunks that are parsed apart and cached, so that an edit costs one chunk's parsing.

A cut depends on the text near it and not on its offset. So an insertion leaves the later chunks as they were.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from .errors import GrammarError, check_storable
from .facts import Fact, FactBlock, find_facts, find_past_facts, is_quote, past_fact_lines
from .lines import Line, Part, scan
from .links import Link, links_in
from .timeline import TimelineEntry, find_entries
from .unread import MAX_WARNINGS, unread_lines

SHORTEST_CHUNK = 4096
# Bounds the cache's memory. Only text without bullets or blank lines makes a longer chunk.
_LONGEST_CACHED = 16384
# No fact goes on past a bullet or a blank line.
_POSSIBLE_CUT = re.compile(r"\n(?=[-*+] |\r?\n)")


class Prose(NamedTuple):
    """The lines of plain text after a heading or, with no heading, at the start of a chunk."""

    heading: tuple[int, str] | None
    part: Part
    lines: list[str]


# Compared by identity, which is quick, and which the cache gives to the chunks that two versions share.
@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Chunk:
    text: str
    first_part: Part
    last_part: Part
    # The parts in which it has a line that is not blank.
    parts: frozenset[Part]
    line_count: int
    # What would end a fence or comment that it leaves open. Only a page's last chunk can have one.
    closer: str
    # By their ids.
    facts: dict[str, Fact]
    past_facts: dict[str, Fact]
    # Of those that have any.
    other_lines: dict[str, list[str]]
    timeline: tuple[TimelineEntry, ...]
    links: tuple[Link, ...]
    prose: tuple[Prose, ...]
    comments: tuple[str, ...]
    # The index of a line in the chunk, and what is wrong with it.
    warnings: tuple[tuple[int, str], ...]

    def lines(self) -> list[Line]:
        return scan(self.text, self.first_part)


@lru_cache(maxsize=4)
def read_chunks(body: str, first_line: int = 1) -> tuple[Chunk, ...]:
    """At least one chunk. `first_line` is the number of the body's first line, for errors."""
    chunks: list[Chunk] = []
    start, length, part = 0, SHORTEST_CHUNK, Part.PROSE
    while start < len(body) or not chunks:
        end = _next_cut(body, start + length)
        read = _read_cached if end - start <= _LONGEST_CACHED else _read
        try:
            chunk = read(body[start:end], part)
        except GrammarError as error:
            raise error.moved_down(first_line - 1) from None
        if chunk.closer and end < len(body):
            length = 2 * (end - start)  # the cut fell inside a fence or a comment
            continue
        chunks.append(chunk)
        start, length, part = end, SHORTEST_CHUNK, chunk.last_part
        first_line += chunk.line_count
    return tuple(chunks)


def _next_cut(body: str, earliest: int) -> int:
    for cut in _POSSIBLE_CUT.finditer(body, earliest):
        is_overdue = cut.end() > earliest + SHORTEST_CHUNK
        if is_overdue or crc32(body[cut.end() : cut.end() + 64].encode(errors="replace")) % 8 == 0:
            return cut.end()
    return len(body)


def _read(text: str, first_part: Part) -> Chunk:
    check_storable(text)
    lines = scan(text, first_part)
    facts, past_facts, entries = find_facts(lines), find_past_facts(lines), find_entries(lines)
    past = past_fact_lines(lines)
    records = {index for block in facts for index in block.span} | past | entries.keys()
    unlinked = {block.fields.get("quote") for block in facts} | past
    return Chunk(
        text=text,
        first_part=first_part,
        last_part=lines[-1].part if lines else first_part,
        parts=frozenset(line.part for line in lines if line.text.strip()),
        line_count=len(lines),
        closer=lines[-1].closer if lines else "",
        facts=_by_id(facts),
        past_facts=_by_id(past_facts),
        other_lines={
            block.fact.id: block.other_lines(lines)
            for block in (*past_facts, *facts)
            if len(block.span) > len(block.fields)
        },
        timeline=tuple(entries.values()),
        links=tuple(link for index, line in enumerate(lines) if index not in unlinked for link, _ in links_in(line)),
        prose=_prose(lines, first_part, skipped=records),
        comments=tuple(_comments(lines)),
        warnings=tuple(islice(unread_lines(lines, [*facts, *past_facts], entries.keys()), MAX_WARNINGS)),
    )


_read_cached = lru_cache(maxsize=1024)(_read)


def _by_id(blocks: list[FactBlock]) -> dict[str, Fact]:
    return {block.fact.id: block.fact for block in blocks}


def _prose(lines: list[Line], first_part: Part, *, skipped: set[int]) -> tuple[Prose, ...]:
    groups = [Prose(None, first_part, [])]
    for index, line in enumerate(lines):
        if line.heading:
            groups.append(Prose(line.heading, line.part, []))
        elif index not in skipped and not line.is_only_comment and not is_quote(line):
            groups[-1].lines.append(line.visible)
    return tuple(groups)


def _comments(lines: list[Line]) -> Iterator[str]:
    comments: list[list[str]] = []
    for line in lines:
        for position, (start, end) in enumerate(line.comments):
            if position or not line.starts_hidden:
                comments.append([])
            comments[-1].append(line.text[start:end])
    for comment in map("\n".join, comments):
        opener, closer = ("%%", "%%") if comment.startswith("%%") else ("<!--", "-->")
        if inner := comment.removeprefix(opener).removesuffix(closer).strip():
            yield inner
