"""What each kind of item hands to `who_am_i`."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, auto
from typing import NamedTuple, TypeVar

from django.db.models import F, OrderBy

from contexts.core.access import Access
from contexts.core.results import Seen
from contexts.core.sql_cache import AnyOf, Compiled
from contexts.core.vector import Vector

RowT = TypeVar("RowT")


class SectionOrder(IntEnum):
    """The order of the sections, which is also their order of need."""

    ESSENTIAL = auto()
    PROJECT = auto()
    PINNED = auto()
    TOPIC_FACTS = auto()
    TOPIC = auto()
    NEW = auto()
    FACTS = auto()
    CHOICES = auto()
    GOALS = auto()
    TO_CONFIRM = auto()
    TIMELINE = auto()
    PAGES = auto()
    NOTES = auto()
    FILES = auto()


_SUBJECTS = {SectionOrder.PINNED: "pages", SectionOrder.TOPIC: "pages", SectionOrder.TO_CONFIRM: "expired facts"}


@dataclass(frozen=True)
class Request:
    budget: int
    # The ids other than facts' that search finds for the topic, each with its rank from 0.
    relevant: Mapping[str, int] = field(default_factory=dict)
    topic: str = ""
    vector: Vector | None = None
    # When this agent last had a briefing.
    new_since: datetime | None = None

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


class Line(NamedTuple):
    """One item as Markdown. `brief` stands in for it when there is no room, as a title does for a page."""

    seen: Seen
    text: str | None
    brief: str | None = None
    # Lines of one month and group share a bullet, so the `text` of a line with a month has none.
    month: str = ""
    # A heading within the section.
    group: str = ""
    # What it is counted as when it is left out, if not the section's subject.
    subject: str = ""


@dataclass(frozen=True)
class Section:
    place: SectionOrder
    heading: str
    # Those named in `Request.relevant` first, then the most needed. A generator is run only as far as there is room.
    lines: Iterable[Line]
    # How many the caller may see, read or not.
    total: int = 0
    # The most of the budget that the section gets until every other has had its turn.
    share: float = 0.1
    # In place of `total`, for lines that have subjects of their own.
    totals: Mapping[str, int] | None = None

    @property
    def subject(self) -> str:
        return _SUBJECTS.get(self.place, self.place.name.lower())
