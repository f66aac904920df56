"""What each kind of item hands to `who_am_i`."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import TypeVar

from django.db.models import F, OrderBy

from contexts.core.access import Access
from contexts.core.results import Seen
from contexts.core.sql_cache import AnyOf, Compiled

RowT = TypeVar("RowT")


class SectionOrder(IntEnum):
    """The order of the sections, which is also their order of need."""

    PINNED = auto()
    FACTS = auto()
    TOPIC = auto()
    CHOICES = auto()
    GOALS = auto()
    TO_CONFIRM = auto()
    TIMELINE = auto()
    PAGES = auto()
    NOTES = auto()
    FILES = auto()


@dataclass(frozen=True)
class Request:
    budget: int
    # The ids that search finds for the topic, each with its rank from 0. Empty without a topic.
    relevant: Mapping[str, int] = field(default_factory=dict)

    @property
    def most_lines(self) -> int:
        """No more lines than this can fit, so a kind need not read more rows."""
        return self.budget // 8 + 1

    @property
    def most_characters(self) -> int:
        """No longer text than this can fit."""
        return self.budget * 4 + 1

    def read(self, query: Compiled[RowT], access: Access, *, most: int, **options: Hashable) -> tuple[list[RowT], int]:
        """The first `most` rows, and how many there are. The query takes `access` and the ids on the topic."""
        rows = query(access, list(self.relevant), limit=most, **options)
        return rows, len(rows) if len(rows) < most else query.count(access, [], **options)


def off_topic(relevant: list[str]) -> OrderBy:
    """Order by it first, so that the rows on the topic are among those that are read."""
    return AnyOf(F("public_id"), relevant).desc()


@dataclass(frozen=True, slots=True)
class Line:
    """One item as Markdown. `brief` stands in for it when there is no room, as a title does for a page."""

    seen: Seen
    text: str | None
    brief: str | None = None


@dataclass(frozen=True)
class Section:
    place: SectionOrder
    heading: str
    # Most needed first. Include the rows named in `Request.relevant`: they are moved to the front.
    lines: Sequence[Line]
    # How many there are in sight, if that is more than were read.
    total: int = 0
    # The most of the budget that the section gets until every other has had its turn.
    share: float = 0.1
