"""Warnings about lines that look like facts or timeline entries, but were not read as such."""

import re
from collections.abc import Iterable, Iterator

from .facts import FIELDS, MAIN_FIELDS, FactBlock, read_field
from .lines import Line, Part
from .timeline import read_cells

MAX_WARNINGS = 20

_DATED = re.compile(r"\s*+(?:[-*+]\s++\W{0,2}\d{4}|[^|｜]{0,30}\d{4}[^|｜]{0,30}[|｜])")
_ADVICE = {
    "since": "give `since` once, as YYYY, YYYY-MM or YYYY-MM-DD.",
    "ended": "give `ended` once, in a fact under `## Past facts`.",
    "always": "give `always` once, as true or false.",
}


def unread_lines(lines: list[Line], facts: list[FactBlock], entries: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Each such line's index, and the rest of a sentence that begins with "Line 7"."""
    understood = {*entries, *(index for block in facts for index in block.fields.values())}
    in_facts = {index for block in facts for index in block.span}
    for index, line in enumerate(lines):
        if index in understood or not line.is_plain or not line.visible.strip():
            continue
        if index in in_facts:
            found = read_field(line)
            advice = _ADVICE.get(found.name if found else "", f"a fact has only {', '.join(FIELDS)}, a line each.")
            yield index, f"was not read: {advice}"
        elif problem := _near_miss(line):
            yield index, problem


def _near_miss(line: Line) -> str | None:
    if found := read_field(line):
        if line.part is Part.FACTS and found.name in MAIN_FIELDS:
            return "was not read as a fact: a fact is one bullet with a `statement:` line and no blank lines."
        if line.part is Part.PAST and found.name == "statement":
            return "was not read as a past fact: it needs `ended: YYYY-MM-DD`, its own id and valid fields."
        if found.name == "statement":
            return "was not read as a fact: facts go under `## Facts`."
    if line.part is Part.TIMELINE and _DATED.match(line.visible):
        return "was not read as a timeline entry: write `- YYYY-MM-DD | title | detail` with a real date."
    if line.visible.startswith("- ") and read_cells(line):
        return "was not read as a timeline entry: entries go under `## Timeline`."
    return None
