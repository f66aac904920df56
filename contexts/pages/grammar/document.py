"""A whole page, read: everything that is projected from its text, and the form that visitors get."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from . import frontmatter
from .errors import TooLarge, check_storable, gettext_noop
from .facts import FIELDS, Fact, FactBlock, find_facts, read_field
from .lines import Line, Part, scan, split_lines
from .links import Link, links_in
from .timeline import TimelineEntry, find_entries, read_cells

MAX_WARNINGS = 20

_DATED = re.compile(r"\s*+(?:[-*+]\s++\W{0,2}\d{4}|[^|｜]{0,30}\d{4}[^|｜]{0,30}[|｜])")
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
    facts: tuple[Fact, ...]
    timeline: tuple[TimelineEntry, ...]
    links: tuple[Link, ...]
    sections: tuple[Section, ...]
    comments: tuple[str, ...]
    warnings: tuple[str, ...]


def parse(text: str, *, slug: str, max_frontmatter_bytes: int = 65536, max_depth: int = 20) -> Document:
    check_storable(text)
    page = frontmatter.split(text)
    if len(page.yaml.encode()) > max_frontmatter_bytes:
        raise TooLarge(
            gettext_noop("The frontmatter is over %(limit)s bytes. Move long text into the page's body."),
            limit=max_frontmatter_bytes,
        )
    root = frontmatter.read(page.yaml, max_depth=max_depth)
    tier = frontmatter.stated_tier(root)
    first_line = len(split_lines(page.head)) + 1 if page.closing else 1
    lines = scan(page.body)
    blocks, entries = find_facts(lines, first_line=first_line), find_entries(lines)
    in_facts = {index for block in blocks for index in range(block.start, block.end)}
    quotes = {block.fields.get("quote") for block in blocks}
    links = (link for index, line in enumerate(lines) if index not in quotes for link, _ in links_in(line))
    understood = {index for block in blocks for index in block.fields.values()} | entries.keys()
    return Document(
        frontmatter=root.value,
        type=frontmatter.text_field(root, "type") or "note",
        title=frontmatter.text_field(root, "title") or _first_heading(lines) or slug,
        tier=tier or "private",
        states_tier=tier is not None,
        tags=frontmatter.list_field(root, "tags"),
        files=frontmatter.list_field(root, "files"),
        pinned=frontmatter.text_field(root, "pinned").lower() in ("true", "yes", "on"),
        body=page.body,
        facts=tuple(block.fact for block in blocks),
        timeline=tuple(entries.values()),
        links=tuple(dict.fromkeys(links)),
        sections=tuple(_sections(lines, skipped=in_facts | entries.keys())),
        comments=tuple(_comments(lines)),
        warnings=tuple(islice(_warnings(page, lines, understood, in_facts, first_line), MAX_WARNINGS)),
    )


def cleaned(text: str, *, is_expired: Callable[[Fact], bool]) -> str:
    """The page for visitors: no frontmatter, comments, quotes or expired facts."""
    lines = scan(frontmatter.split(text).body)
    shown = {
        index: line.visible + line.ending
        for index, line in enumerate(lines)
        if not line.is_only_comment and not _is_quote(line)
    }
    for block in find_facts(lines):
        for index in range(block.start, block.end):
            shown.pop(index, None)
        if not is_expired(block.fact):
            shown[block.start] = _cleaned_fact(block, lines)
    body = "".join(shown[index] for index in sorted(shown))
    return "\n" + body if frontmatter.opens_frontmatter(body) else body


def _is_quote(line: Line) -> bool:
    """Also true of a quote that a slip of the hand has cut off from its fact."""
    found = read_field(line) if line.part is Part.FACTS and not line.is_fenced else None
    return found is not None and found.name == "quote"


def _cleaned_fact(block: FactBlock, lines: list[Line]) -> str:
    first, *rest = (lines[index] for name, index in block.fields.items() if name != "quote")
    bullet = first.visible if first is lines[block.start] else "- " + first.visible.lstrip()
    return bullet + first.ending + "".join(line.visible + line.ending for line in rest)


def _first_heading(lines: list[Line]) -> str:
    return next((line.heading[1] for line in lines if line.heading and line.part is Part.PROSE), "")


def _sections(lines: list[Line], *, skipped: set[int]) -> Iterator[Section]:
    path: list[tuple[int, str]] = []
    groups: list[tuple[tuple[str, ...], list[str]]] = [((), [])]
    for index, line in enumerate(lines):
        if line.heading:
            path = [*(above for above in path if above[0] < line.heading[0]), line.heading]
            groups.append((tuple(title for _, title in path), []))
        elif index not in skipped and not line.is_only_comment and not _is_quote(line):
            groups[-1][1].append(line.visible)
    for headings, prose in groups:
        if text := "\n".join(prose).strip():
            yield Section(headings, text)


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


def _warnings(
    page: frontmatter.Split, lines: list[Line], understood: set[int], in_facts: set[int], first_line: int
) -> Iterator[str]:
    if not page.closing and _STRAY_FRONTMATTER.match(page.body):
        yield "The frontmatter was read as text: it must start on line 1 and end with a line of ---."
    if lines and lines[-1].closer in ("-->", "%%"):
        yield f"A comment is never closed, so it hides the rest of the page. Close it with {lines[-1].closer}"
    for index, line in enumerate(lines):
        if index in understood or not line.is_plain or not line.visible.strip():
            continue
        if index in in_facts:
            yield f"Line {first_line + index} was not read: a fact has only {', '.join(FIELDS)}, a line each."
        elif problem := _near_miss(line):
            yield f"Line {first_line + index} {problem}"


def _near_miss(line: Line) -> str | None:
    if found := read_field(line):
        if line.part is Part.FACTS and found.name in FIELDS:
            return "was not read as a fact: a fact is one bullet with a `statement:` line and no blank lines."
        if found.name == "statement":
            return "was not read as a fact: facts go under `## Facts`."
    if line.part is Part.TIMELINE and _DATED.match(line.visible):
        return "was not read as a timeline entry: write `- YYYY-MM-DD | title | detail` with a real date."
    if line.visible.startswith("- ") and read_cells(line):
        return "was not read as a timeline entry: entries go under `## Timeline`."
    return None
