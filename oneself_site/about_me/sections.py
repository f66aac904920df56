"""Chooses which facts of each group are on the screen, and loads only those."""

from dataclasses import dataclass, field

from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.pagination import paginate
from contexts.kinds.pages.models import Fact
from oneself_site.about_me.selectors import SUBJECT, Group

FACTS_IN_OVERVIEW = 5
FACTS_A_PAGE = 50
# Further people and projects are listed by name.
GROUPS_IN_FULL = 6
MOST_NAMED_GROUPS = 100


@dataclass
class Section:
    group: Group
    current: list[Fact]
    # Empty until the owner unfolds it.
    past: list[Fact]

    @property
    def has_more(self) -> bool:
        return len(self.current) < len(self.group.current)

    @property
    def has_more_past(self) -> bool:
        return len(self.past) < len(self.group.past)


@dataclass
class Outline:
    sections: list[Section]
    named: list[Group] = field(default_factory=list)
    # Set when one group is shown alone, a page at a time.
    paged: Page[int] | None = None

    def shows(self, id: str) -> bool:
        return any(fact.public_id == id for section in self.sections for fact in (*section.current, *section.past))


def outline_of(request: HttpRequest, groups: list[Group], facts: QuerySet[Fact]) -> Outline:
    """`?group=` shows one group in full, and `?past=` unfolds one group's past. `?words=` finds past facts too."""
    unfolded = request.GET.get("past")
    is_finding = bool(request.GET.get("words"))
    if alone := next((group for group in groups if group.key == request.GET.get("group")), None):
        paged = paginate(request, alone.current + (alone.past if unfolded or is_finding else []), size=FACTS_A_PAGE)
        return Outline(_sections({alone.key: list(paged)}, [alone], facts), paged=paged)
    shown: list[Group] = []
    for group in groups:
        if group.sort == SUBJECT or sum(other.sort == group.sort for other in shown) < GROUPS_IN_FULL:
            shown.append(group)
    most_past = FACTS_IN_OVERVIEW if is_finding else 0
    numbers = {
        group.key: group.current[:FACTS_IN_OVERVIEW]
        + group.past[: FACTS_A_PAGE if group.key == unfolded else most_past]
        for group in shown
    }
    named = [group for group in groups if group.key not in numbers][:MOST_NAMED_GROUPS]
    return Outline(_sections(numbers, shown, facts), named)


def _sections(numbers: dict[str, list[int]], groups: list[Group], facts: QuerySet[Fact]) -> list[Section]:
    rows = facts.select_related("author").in_bulk([pk for pks in numbers.values() for pk in pks])
    sections = []
    for group in groups:
        found = [rows[pk] for pk in numbers[group.key] if pk in rows]
        sections.append(Section(group, [one for one in found if not one.ended], [one for one in found if one.ended]))
    return sections
