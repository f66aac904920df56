"""A whole page, parsed: everything that is projected from its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from . import frontmatter
from .chunks import Chunk, Prose, read_chunks
from .errors import TooLarge, check_storable, gettext_noop
from .facts import Fact, find_facts, repeated_fact
from .lines import Part
from .links import Link
from .timeline import TimelineEntry, numbered
from .unread import MAX_WARNINGS

_STRAY_FRONTMATTER = re.compile(r"\s*+---[ \t]*+[\r\n]++\w++:")


class Section(NamedTuple):
    headings: tuple[str, ...]
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    frontmatter: dict[str, Any]
    type: str
    title: str
    tier: str
    states_tier: bool
    tags: tuple[str, ...]
    files: tuple[str, ...]
    pinned: bool
    body: str
    # Those under `## Facts`, which have not ended.
    facts: tuple[Fact, ...]
    past_facts: tuple[Fact, ...]
    timeline: tuple[TimelineEntry, ...]
    links: tuple[Link, ...]
    sections: tuple[Section, ...]
    comments: tuple[str, ...]
    warnings: tuple[str, ...]
    # Current and past facts.
    facts_by_id: dict[str, Fact] = field(repr=False, compare=False)
    chunks: tuple[Chunk, ...] = field(repr=False, compare=False)


def parse(text: str, *, slug: str, max_frontmatter_bytes: int = 65536, max_depth: int = 20) -> Document:
    page = frontmatter.split(text)
    check_storable(page.head)
    if len(page.yaml.encode()) > max_frontmatter_bytes:
        raise TooLarge(
            gettext_noop("The frontmatter is over %(limit)s bytes. Move long text into the page's body."),
            limit=max_frontmatter_bytes,
        )
    root = frontmatter.read(page.yaml, max_depth=max_depth)
    tier = frontmatter.stated_tier(root)
    chunks = read_chunks(page.body, page.first_body_line)
    facts = _current_facts(chunks, page.first_body_line)
    past_facts = _past_facts(chunks, taken=facts)
    prose = _joined_prose(chunks)
    return Document(
        frontmatter=root.value,
        type=frontmatter.text_field(root, "type") or "note",
        title=frontmatter.text_field(root, "title") or _first_heading(prose) or slug,
        tier=tier or "private",
        states_tier=tier is not None,
        tags=frontmatter.list_field(root, "tags"),
        files=frontmatter.list_field(root, "files"),
        pinned=frontmatter.text_field(root, "pinned").lower() in ("true", "yes", "on"),
        body=page.body,
        facts=tuple(facts.values()),
        past_facts=tuple(past_facts.values()),
        timeline=tuple(numbered(chain.from_iterable(chunk.timeline for chunk in chunks))),
        links=tuple(dict.fromkeys(chain.from_iterable(chunk.links for chunk in chunks))),
        sections=tuple(_sections(prose)),
        comments=tuple(chain.from_iterable(chunk.comments for chunk in chunks)),
        warnings=tuple(islice(_warnings(page, chunks, past_facts), MAX_WARNINGS)),
        facts_by_id=facts | past_facts if past_facts else facts,
        chunks=chunks,
    )


def changed_facts(old: Document, new: Document) -> tuple[list[Fact], list[Fact]]:
    """The facts, current or past, that only `old` has, and those that only `new` has. A changed one is in both."""
    edited = set(old.chunks) ^ set(new.chunks)
    chunks = [chunk for chunk in (*new.chunks, *old.chunks) if chunk in edited]
    ids = dict.fromkeys(id for chunk in chunks for id in chain(chunk.facts, chunk.past_facts))
    pairs = [(was, now) for id in ids if (was := old.facts_by_id.get(id)) != (now := new.facts_by_id.get(id))]
    return [was for was, _ in pairs if was], [now for _, now in pairs if now]


def annotated_facts(old: Document, new: Document) -> list[Fact]:
    """The facts whose fields are the same in both, but whose other lines are not."""
    was, now = _other_lines(old, unless_in=new), _other_lines(new, unless_in=old)
    ids = [id for id in was | now if was.get(id, []) != now.get(id, [])]
    return [fact for id in ids if (fact := new.facts_by_id.get(id)) and fact == old.facts_by_id.get(id)]


def added_other_lines(old: Document, new: Document) -> list[str]:
    """The lines inside facts that are no fields, and that only `new` has."""
    was = set(chain.from_iterable(_other_lines(old, unless_in=new).values()))
    return [line for lines in _other_lines(new, unless_in=old).values() for line in lines if line and line not in was]


def _other_lines(document: Document, *, unless_in: Document) -> dict[str, list[str]]:
    """By fact, in the chunks that the other page does not have."""
    unchanged = set(unless_in.chunks)
    edited = (chunk for chunk in document.chunks if chunk not in unchanged)
    return {id: lines for chunk in edited for id, lines in chunk.other_lines.items()}


def _current_facts(chunks: Sequence[Chunk], first_line: int) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for chunk in chunks:
        if not facts.keys().isdisjoint(chunk.facts.keys()):
            block = next(block for block in find_facts(chunk.lines()) if block.fact.id in facts)
            raise repeated_fact(block.fact.id, line=first_line + block.start)
        facts |= chunk.facts
        first_line += chunk.line_count
    return facts


def _past_facts(chunks: Sequence[Chunk], *, taken: dict[str, Fact]) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for chunk in chunks:
        facts |= {id: fact for id, fact in chunk.past_facts.items() if id not in taken and id not in facts}
    return facts


def _joined_prose(chunks: Sequence[Chunk]) -> list[Prose]:
    groups = [Prose(None, Part.PROSE, [])]
    for heading, part, lines in chain.from_iterable(chunk.prose for chunk in chunks):
        if heading:
            groups.append(Prose(heading, part, []))
        groups[-1].lines.extend(lines)
    return groups


def _first_heading(prose: list[Prose]) -> str:
    for heading, part, lines in prose:
        # Over plain text, "Past facts" is a heading like any other.
        if heading and (part is Part.PROSE or (part is Part.PAST and "".join(lines).strip())):
            return heading[1]
    return ""


def _sections(prose: list[Prose]) -> Iterator[Section]:
    path: list[tuple[int, str]] = []
    for heading, _, lines in prose:
        if heading:
            path = [*(above for above in path if above[0] < heading[0]), heading]
        if text := "\n".join(lines).strip():
            yield Section(tuple(title for _, title in path), text)


def _warnings(page: frontmatter.Split, chunks: Sequence[Chunk], past_facts: dict[str, Fact]) -> Iterator[str]:
    if not page.closing and _STRAY_FRONTMATTER.match(page.body):
        yield "The frontmatter was read as text: it must start on line 1 and end with a line of ---."
    if (closer := chunks[-1].closer) in ("-->", "%%"):
        yield f"A comment is never closed, so it hides the rest of the page. Close it with {closer}"
    first_line = page.first_body_line
    for chunk in chunks:
        yield from (f"Line {first_line + index} {problem}" for index, problem in chunk.warnings)
        for id, fact in chunk.past_facts.items():
            if past_facts.get(id) is not fact:
                yield f"The past fact “{id}” was not read: another fact has its id."
        first_line += chunk.line_count
