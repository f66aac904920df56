"""Chooses the lines that fit a budget, so that no one section can crowd out the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import tee

from contexts.core.briefing import Line, Section
from contexts.core.results import Seen
from contexts.core.tokens import count_tokens

# After a line that does not fit, a shorter one still may. A section stops after this many misses in a row.
_MISSES = 5
_SAME_MONTH = " | "


@dataclass(frozen=True)
class Packed:
    markdown: str
    seen: list[Seen]
    # The items that were left out or shortened, by subject.
    omitted: Counter[str]


class _SectionBudget:
    """A section while it is being filled."""

    def __init__(self, section: Section, relevant: Mapping[str, int]) -> None:
        self.section = section
        self.heading = f"\n## {section.heading}"
        self._lines = _best_first(section.lines, relevant)
        # By position: each line with the form of it that is given.
        self.chosen: dict[int, tuple[Line, str]] = {}
        # The months that have a bullet, in each group.
        self._months: dict[str, set[str]] = {}

    def add(self, room: int) -> int:
        """Take further lines in their shortest form. Returns the tokens spent."""
        spent = misses = 0
        self._lines, from_the_start = tee(self._lines)
        for index, line in enumerate(from_the_start):
            if index in self.chosen:
                continue
            text = line.brief or line.text or ""
            if spent + (cost := self._cost_of(line, text)) <= room:
                self.chosen[index] = line, text
                self._months.setdefault(line.group, set()).add(line.month)
                spent, misses = spent + cost, 0
            elif (misses := misses + 1) == _MISSES:
                break
        return spent

    def lengthen(self, room: int) -> int:
        """Give shortened lines in full. Returns the tokens spent."""
        spent = 0
        for index, (line, text) in self.chosen.items():
            whole = line.text
            if whole is not None and whole != text and spent + (cost := _cost(whole) - _cost(text)) <= room:
                self.chosen[index] = line, whole
                spent += cost
        return spent

    def taken(self) -> list[tuple[Line, str]]:
        """One-line entries come before those with a heading of their own, which would seem to contain them."""
        order = sorted(self.chosen, key=lambda index: (self.chosen[index][1].startswith("#"), index))
        return [self.chosen[index] for index in order]

    def markdown(self) -> Iterator[str]:
        if not self.chosen:
            return
        yield self.heading
        groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for line, text in self.taken():
            groups[line.group][line.month].append(text)
        for group in sorted(groups, key=bool):
            if group:
                yield f"### {group}"
            for month, texts in sorted(groups[group].items()):
                yield from [f"- {month}: {_SAME_MONTH.join(texts)}"] if month else texts

    def _cost_of(self, line: Line, text: str) -> int:
        if line.month and line.month in self._months.get(line.group, ()):
            return count_tokens(_SAME_MONTH + text)
        cost = _cost(f"- {line.month}: {text}" if line.month else text)
        if line.group and line.group not in self._months:
            cost += _cost(f"### {line.group}")
        return cost if self.chosen else cost + _cost(self.heading)


def pack(sections: Sequence[Section], *, budget: int, relevant: Mapping[str, int]) -> Packed:
    parts = [_SectionBudget(section, relevant) for section in sorted(sections, key=lambda section: section.place)]
    room = budget
    for part in parts:
        room -= part.add(min(room, int(budget * part.section.share)))
    for part in parts:
        room -= part.add(room)
        room -= part.lengthen(room)
    taken = [(part.section, line, text) for part in parts for line, text in part.taken()]
    whole = Counter(line.subject or section.subject for section, line, text in taken if line.text == text)
    markdown = "\n".join(text for part in parts for text in part.markdown())
    return Packed(markdown, [line.seen for _section, line, _text in taken], totals_by_subject(sections) - whole)


def totals_by_subject(sections: Sequence[Section]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for section in sections:
        totals.update({section.subject: section.total} if section.totals is None else section.totals)
    return +totals


def _best_first(lines: Iterable[Line], relevant: Mapping[str, int]) -> Iterator[Line]:
    """Sorts the lines on the topic, which come first, without making the others."""
    lines, leading = iter(lines), []
    for line in lines:
        leading.append(line)
        if line.seen.id not in relevant:
            break
    yield from sorted(leading, key=lambda line: relevant.get(line.seen.id, len(relevant)))
    yield from lines


def _cost(text: str) -> int:
    return count_tokens(text + "\n")
