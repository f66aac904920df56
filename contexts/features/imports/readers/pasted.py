"""A list of memories that a person or an assistant wrote out: bullets, dated lines, labelled lines or tables."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from accounts.errors import PayloadTooLarge
from contexts import grammar
from contexts.features.imports.archive import Entry
from contexts.features.imports.dates import seconds_of
from contexts.features.imports.forget_requests import apply_forget_requests
from contexts.features.imports.jsonfiles import MOST_BYTES
from contexts.features.imports.outlines.statements import Statement, read_statements
from contexts.features.imports.plan import Collection, PlanItem, guarded
from contexts.features.imports.samples import MARKDOWN_SUFFIXES, Sample, read_text

# The whole list is held as a tree while it is read.
MOST_LINES = 50_000

_PAGE_MARKS = re.compile(r"\A---\s*\n\w+:|^##\s*(?:facts|timeline|事实|时间线)\s*$", re.IGNORECASE | re.MULTILINE)
# The form that the import page tells people to ask their assistant for.
_STAMPED_LINE = re.compile(
    r"^[-*+•\d.) \t]*+[\[【](?:[^\]】\n]{0,30}\d{4}[^\]】\n]{0,30}|unknown|未知)[\]】](?![(\]])",
    re.IGNORECASE | re.MULTILINE,
)


def recognises(sample: Sample) -> bool:
    """Only on its own: in a folder of notes, a dated list is somebody's diary."""
    if not sample.is_alone or sample.keys or _PAGE_MARKS.search(sample.head):
        return False
    statements = read_statements(sample.head)
    items = sum(not statement.doubt for statement in statements)
    prose = sum(statement.is_prose for statement in statements)
    stamped = len(_STAMPED_LINE.findall(sample.head))
    if items and stamped and 2 * stamped >= items + prose:
        return True
    # A Markdown file is a note, even if it is all bullets. So is text with more than a little prose.
    prose_length = sum(len(statement.text) for statement in statements if statement.is_prose)
    is_mostly_items = items >= 2 * prose and prose_length <= 200 + len(sample.head) / 3
    return sample.entry.suffix not in MARKDOWN_SUFFIXES and items > 0 and is_mostly_items


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    for entry in entries:
        yield from guarded(entry.path, _read_list(entry))


def _read_list(entry: Entry) -> Iterator[PlanItem]:
    text = read_text(entry, limit=MOST_BYTES // 4)
    if text.count("\n") > MOST_LINES:
        message = _("A list may have %(limit)d lines, and this is longer. Split it into several files.")
        raise PayloadTooLarge(message % {"limit": MOST_LINES})
    statements = read_statements(text)
    items = [_memory(entry, statement) for statement in statements]
    yield from apply_forget_requests(items, times=[seconds_of(statement.since) for statement in statements])


def _memory(entry: Entry, statement: Statement) -> PlanItem:
    heading = statement.section[:100]
    title = _("Memories: %(heading)s") % {"heading": heading} if heading else _("Memories")
    return Collection("profile", grammar.derive_slug(f"memories {heading}"), title).memory(
        _("%(path)s, line %(number)d") % {"path": entry.path, "number": statement.line},
        statement.text,
        entity=statement.person.entity if statement.person else "",
        since=statement.since,
        ended=statement.ended,
        headings=reversed(statement.headings),
        remark=statement.remark,
        doubt=statement.doubt,
    )
