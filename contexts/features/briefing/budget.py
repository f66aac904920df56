"""Chooses the lines that fit a budget, so that no one section can crowd out the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from contexts.core.briefing import Line, Section
from contexts.core.results import Seen
from contexts.core.tokens import count_tokens

# Lines differ in length, so a miss need not be the end. This many in a row is.
_MISSES = 5


@dataclass(frozen=True)
class Packed:
    markdown: str
    seen: list[Seen]
    # The items that were left out or shortened.
    omitted: int


class _SectionBudget:
    """A section while it is being filled."""

    def __init__(self, section: Section, relevant: Mapping[str, int]) -> None:
        self.section = section
        self.heading = f"\n## {section.heading}"
        self.lines = sorted(section.lines, key=lambda line: relevant.get(line.seen.id, len(relevant)))
        self.chosen: dict[int, str] = {}

    def add(self, room: int) -> int:
        """Take further lines in their shortest form. Returns the tokens spent."""
        spent = misses = 0
        for index, line in enumerate(self.lines):
            if index in self.chosen:
                continue
            text = line.brief or line.text or ""
            cost = _cost(text) + (0 if self.chosen else _cost(self.heading))
            if spent + cost <= room:
                self.chosen[index] = text
                spent, misses = spent + cost, 0
            elif (misses := misses + 1) == _MISSES:
                break
        return spent

    def lengthen(self, room: int) -> int:
        """Give shortened lines in full. Returns the tokens spent."""
        spent = 0
        for index, text in self.chosen.items():
            whole = self.lines[index].text
            if whole is not None and whole != text and spent + (cost := _cost(whole) - _cost(text)) <= room:
                self.chosen[index] = whole
                spent += cost
        return spent

    def taken(self) -> list[tuple[Line, str]]:
        """One-line entries come before those with a heading of their own, which would seem to contain them."""
        order = sorted(self.chosen, key=lambda index: (self.chosen[index].startswith("#"), index))
        return [(self.lines[index], self.chosen[index]) for index in order]


def pack(sections: Sequence[Section], *, budget: int, relevant: Mapping[str, int]) -> Packed:
    shelves = [_SectionBudget(section, relevant) for section in sorted(sections, key=lambda section: section.place)]
    room = budget
    for shelf in shelves:
        room -= shelf.add(min(room, int(budget * shelf.section.share)))
    for shelf in shelves:
        room -= shelf.add(room)
        room -= shelf.lengthen(room)
    parts: list[str] = []
    seen: list[Seen] = []
    omitted = 0
    for shelf in shelves:
        taken = shelf.taken()
        parts += [shelf.heading, *(text for _line, text in taken)] if taken else []
        seen += [line.seen for line, _text in taken]
        omitted += max(shelf.section.total, len(shelf.lines)) - sum(line.text == text for line, text in taken)
    return Packed("\n".join(parts), seen, omitted)


def _cost(text: str) -> int:
    return count_tokens(text + "\n")
