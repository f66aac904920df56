"""A list of memories that an assistant wrote out: headings, then `[2026-01-15] - text` or plain bullets."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from contexts import grammar
from contexts.features.imports.archive import Entry
from contexts.features.imports.dates import date_or_text
from contexts.features.imports.jsonfiles import MOST_BYTES
from contexts.features.imports.plan import Collection, PlanItem, Skipped, guarded, one_line
from contexts.features.imports.samples import MARKDOWN_SUFFIXES, Sample, read_text

_BULLET = r"(?:[-*+•·]\s++|\d{1,4}(?:[.)]\s++|、))"
_UNKNOWN = r"(?i:unknown(?: date)?|no date|n/a|未知(?:日期)?|日期未知)"
_DATED = re.compile(
    rf"\s*+{_BULLET}?[\[【](?:{_UNKNOWN}|(?P<date>(?=[^\]】]{{0,30}}\d{{4}})[^\[\]】]{{4,40}}))[\]】](?![(\]])"
    r"\s*+(?:[-–—:：.]++(?!\d))?(?P<text>.*)"
)
_BULLETED = re.compile(rf"\s*+{_BULLET}(?P<text>.*)")
_HEADING = re.compile(r"\s*+(?:#{1,6}\s.*|(?:\d+\.\s)?\*\*[^*]+\*\*[:：]?|[^.。!?]{1,60}[:：])\s*")
_DECORATION = re.compile(r"\s*+(?:(?:```|~~~).*|[-=*_]{3,}\s*)?")
_ABOUT_HEALTH = re.compile(r"\b(?:health\b|medic|allerg|diagnos)|健康|医疗|病史|用药|过敏", re.IGNORECASE)
_PAGE_MARKS = re.compile(r"\A---\s*\n\w+:|^##\s*(?:facts|timeline|事实|时间线)\s*$", re.IGNORECASE | re.MULTILINE)


def recognises(sample: Sample) -> bool:
    """Only on its own: in a folder of notes, a dated list is somebody's diary."""
    if not sample.is_alone or sample.keys or _PAGE_MARKS.search(sample.head):
        return False
    lines = [line for line in sample.head.split("\n") if not _DECORATION.fullmatch(line)]
    dated = sum(bool(_DATED.match(line)) for line in lines)
    bulleted = sum(bool(_BULLETED.match(line)) for line in lines)
    if dated and dated >= sum(not (_DATED.match(line) or _is_heading(line, is_dated=True)) for line in lines):
        return True
    others = sum(not (_BULLETED.match(line) or _is_heading(line, is_dated=False)) for line in lines)
    return sample.entry.suffix not in MARKDOWN_SUFFIXES and bulleted > 2 * others


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    for entry in entries:
        yield from guarded(entry.path, _read_list(entry))


def _read_list(entry: Entry) -> Iterator[PlanItem]:
    lines = list(_unwrapped(read_text(entry, limit=MOST_BYTES // 4)))
    is_dated = any(_DATED.match(line) for _number, line in lines)
    collection = Collection("profile", "memories", _("Memories"))
    for position, (number, line) in enumerate(lines):
        origin = _("%(path)s, line %(number)d") % {"path": entry.path, "number": number}
        if found := _DATED.match(line):
            yield collection.memory(origin, found["text"], noted=date_or_text(found["date"]))
        elif _is_heading(line, is_dated=is_dated) and position + 1 < len(lines):
            heading = one_line(re.sub(r"^[\s#*]*(?:\d+[.)、]\s*)?", "", line).rstrip("*:： \t"))[:100]
            title = _("Memories: %(heading)s") % {"heading": heading}
            # The usual grant reads `profile`, and promises to leave health out.
            source = "health" if _ABOUT_HEALTH.search(heading) else "profile"
            collection = Collection(source, grammar.derive_slug(f"memories {heading}"), title)
        elif found := _BULLETED.match(line):
            yield collection.memory(origin, found["text"])
        else:
            yield Skipped(origin, _("This line is not part of the list: %(text)s") % {"text": one_line(line)[:300]})


def _is_heading(line: str, *, is_dated: bool) -> bool:
    if _HEADING.fullmatch(line) and not line.lstrip().startswith(("- ", "* ", "•")):
        return True
    # Copying from a chat drops the marks, and leaves a heading as a few bare words.
    return is_dated and bool(re.fullmatch(r"\s*+(?:\d+[.)、]\s*+)?[^\W\d][^.。!?！？,，]{0,39}", line.rstrip()))


def _unwrapped(text: str) -> Iterator[tuple[int, str]]:
    """The lines that say something, with their numbers. An indented line goes on from the memory above it."""
    start, parts, indent = 0, [""], 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        is_blank = bool(_DECORATION.fullmatch(line))
        is_memory = bool(_DATED.match(line) or _BULLETED.match(line))
        depth = len(line) - len(line.lstrip())
        if start and not is_blank and not is_memory and depth > indent:
            parts.append(line.strip())
            continue
        if start:
            yield start, " ".join(parts)
        start, parts, indent = (number if is_memory else 0), [line], depth
        if not is_blank and not is_memory:
            yield number, line
