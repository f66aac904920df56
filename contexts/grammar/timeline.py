"""Timeline entries: `- date | title | detail` under `## Timeline`."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from . import frontmatter
from .dates import clean_date, read_date
from .errors import GrammarError, excerpt, gettext_noop, one_line
from .lines import Line, Part, escape, scan, unescape

_BAR = re.compile("[|｜]")
_BULLET = re.compile(r"\A\s*+[-*+]\s")


@dataclass(frozen=True, slots=True, kw_only=True)
class TimelineEntry:
    id: str
    date: str
    title: str
    detail: str = ""


def find_entries(lines: list[Line]) -> dict[int, TimelineEntry]:
    """The entries by the index of their line. Equal entries share an id until `numbered` parts them."""
    entries = {}
    for index, line in enumerate(lines):
        if line.part is Part.TIMELINE and line.is_plain and (cells := read_cells(line)):
            entry_id = "entry_" + hashlib.sha256("\n".join(cells).encode()).hexdigest()[:10]
            entries[index] = TimelineEntry(id=entry_id, date=cells[0], title=cells[1], detail=cells[2])
    return entries


def numbered(entries: Iterable[TimelineEntry]) -> Iterator[TimelineEntry]:
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.id] += 1
        yield entry if seen[entry.id] == 1 else replace(entry, id=f"{entry.id}_{seen[entry.id]}")


def read_cells(line: Line) -> tuple[str, str, str] | None:
    cells = [*_BAR.split(_BULLET.sub("", line.visible), maxsplit=2), "", ""]
    when, title, detail = (unescape(cell.strip()) for cell in cells[:3])
    date = read_date(when) if title else None
    return (date, title, detail) if date else None


def write_entry(*, date: str, title: str, detail: str) -> str:
    date = clean_date(one_line(date, field="date"))
    title, detail = one_line(title, field="title"), one_line(detail, field="detail")
    if not title:
        raise GrammarError(gettext_noop("“%(field)s” cannot be empty."), field="title")
    if _BAR.search(title):
        raise GrammarError(gettext_noop("A timeline title cannot hold “|”. Move that part to the detail."))
    return "- " + " | ".join(escape(cell) for cell in (date, title, detail) if cell)


def replace_entry(text: str, entry_id: str, written: str) -> str:
    """Put a line from `write_entry` in the entry's place. An empty one removes the entry."""
    page = frontmatter.split(text)
    lines = scan(page.body)
    entries = find_entries(lines)
    places = {entry.id: index for index, entry in zip(entries, numbered(entries.values()), strict=True)}
    if entry_id not in places:
        raise GrammarError(gettext_noop("This page has no timeline entry “%(id)s”."), id=excerpt(entry_id))
    edited = (line.rewritten(written) if index == places[entry_id] else line.raw for index, line in enumerate(lines))
    return page.with_body("".join(edited))
