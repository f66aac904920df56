"""A page's body as the units that a merge moves about: whole facts, and single lines of everything else."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from .facts import Fact, find_facts, find_past_facts
from .lines import Line, Part, scan, split_lines
from .timeline import find_entries


class Sort(Enum):
    TEXT = auto()
    BLANK = auto()
    HEADING = auto()
    PART_HEADING = auto()
    RECORD = auto()  # a fact or a timeline entry


@dataclass(frozen=True, slots=True)
class Unit:
    """Equal units say the same, whatever their line endings."""

    words: str
    raw: str = field(compare=False)
    sort: Sort = field(compare=False)
    fact: tuple[str, ...] | None = field(default=None, compare=False)  # what names a fact across edits

    @property
    def identity(self) -> object:
        return self.fact or self.words

    @property
    def is_heading(self) -> bool:
        return self.sort in (Sort.HEADING, Sort.PART_HEADING)


def line_units(text: str) -> list[Unit]:
    return [Unit(raw.rstrip("\r\n"), raw, Sort.TEXT) for raw in split_lines(text)]


def body_units(body: str) -> list[Unit]:
    lines = scan(body)
    current = find_facts(lines)
    blocks = {block.start: block for block in (*current, *find_past_facts(lines))}
    entries = find_entries(lines)
    keys = Counter(_key_of(block.fact) for block in current)
    units, index = [], 0
    while index < len(lines):
        if block := blocks.get(index):
            fact, held = block.fact, lines[block.start : block.end]
            # A keyed fact is the same fact under a new id, so two new homes conflict instead of both standing.
            name: tuple[str, ...] | None = ("id", fact.id) if "id" in block.fields else None
            if fact.ended:
                name = ("past", fact.id)
            elif fact.key and keys[_key_of(fact)] == 1:
                name = _key_of(fact)
            words, raw = "\n".join(line.text for line in held), "".join(line.raw for line in held)
            units.append(Unit(words, raw, Sort.RECORD, name))
            index = block.end
        else:
            line = lines[index]
            units.append(Unit(line.text, line.raw, Sort.RECORD if index in entries else _sort(line)))
            index += 1
    return units


def _key_of(fact: Fact) -> tuple[str, ...]:
    return "key", fact.entity.casefold(), fact.key.casefold(), fact.only_in_project


def _sort(line: Line) -> Sort:
    if line.heading and line.heading[0] <= 2:
        return Sort.HEADING if line.part is Part.PROSE else Sort.PART_HEADING
    return Sort.TEXT if line.text.strip() else Sort.BLANK
