"""What facts add to `who_am_i`: the essentials, the task's needs, what is new, and the rest by subject."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from contexts.core.access import Access
from contexts.core.briefing import Line, Request, Section, SectionOrder
from contexts.core.results import Seen
from contexts.core.sql_cache import Clock, compiled
from contexts.core.tokens import count_tokens
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.classifier import ESSENTIAL
from contexts.search.needs import Assessment, FactNeeds
from contexts.search.scan import entry_ids

ESSENTIAL_KEYS = ("name", "language")
# The most of the budget that goes to essentials which nobody marked.
GUESSED_SHARE = 0.25
MOST_ON_TOPIC = 12
MOST_NEW = 20
# The subject of a fact that has no topic, as when the model is off.
OTHER = "other facts"

_NEVER = datetime.max.replace(tzinfo=UTC)


class _Row(NamedTuple):
    public_id: str
    entity: str
    key: str
    statement: str
    since: str
    confidence: float | None
    valid_until: str
    always: bool
    topic: str
    project: str
    is_new: bool
    # None for a fact that never expires.
    has_expired: bool | None


def fact_sections(access: Access, request: Request) -> list[Section]:
    needs = FactNeeds(access, task=request.topic, vector=request.vector)
    read = _read_facts(access, needs.most_needed(request.most_lines), request.new_since or _NEVER)
    rows = [row for row in read if not row.has_expired]
    expired = sorted((row for row in read if row.has_expired), key=lambda row: row.valid_until, reverse=True)
    assessed = needs.assess([row.public_id for row in rows], uncounted=[row.public_id for row in expired])
    subjects = [row.topic or topic or OTHER for row, topic in zip(rows, assessed.topics, strict=True)]
    totals = Counter(subjects) + Counter({topic or OTHER: count for topic, count in assessed.others.items()})
    keyless = np.array([not row.key for row in rows], bool)
    by_need: list[int] = np.lexsort((assessed.turn * keyless, -assessed.need)).tolist()
    facts_about = Counter(row.entity for row in rows if row.entity)
    placed: set[int] = set()

    def take(numbers: Iterable[int], *, most: int = request.most_lines) -> list[tuple[_Row, str]]:
        """A fact stands in the first section that asks for it."""
        taken = list(islice((number for number in numbers if number not in placed), most))
        placed.update(taken)
        return [(rows[number], subjects[number]) for number in taken]

    essential = _lines(take(_essentials(rows, assessed, budget=request.budget)))
    project = _lines(take(number for number in by_need if rows[number].project) if access.project else [])
    on_topic = _lines(take((number for number in by_need if assessed.on_topic[number]), most=MOST_ON_TOPIC))
    new = _lines(take((number for number, row in enumerate(rows) if row.is_new), most=MOST_NEW))
    rest = (_grouped_line(row, subject, facts_about[row.entity]) for row, subject in take(by_need))
    to_confirm = (Line(Seen(row.public_id), f"- {_words(row, row.public_id)}") for row in expired)
    # One section counts every current fact, so those before it count none.
    return [
        Section(SectionOrder.ESSENTIAL, "Always keep in mind", essential, share=0.6, totals={}),
        Section(SectionOrder.PROJECT, f"In the project {access.project}", project, share=0.3, totals={}),
        Section(SectionOrder.TOPIC_FACTS, "Facts for this topic", on_topic, share=0.4, totals={}),
        Section(SectionOrder.NEW, "New since your last briefing", new, share=0.2, totals={}),
        Section(SectionOrder.FACTS, "Facts, by the month they began", rest, share=0.3, totals=totals),
        Section(SectionOrder.TO_CONFIRM, "Expired: ask whether these still hold", to_confirm, len(expired), share=0.05),
    ]


def _essentials(rows: list[_Row], assessed: Assessment, *, budget: int) -> list[int]:
    """Those that are marked, then the likeliest of the others."""
    marked = [n for n, row in enumerate(rows) if row.always or (row.key in ESSENTIAL_KEYS and not row.entity)]
    likely = np.flatnonzero(assessed.essential >= ESSENTIAL)
    chosen, room = dict.fromkeys(marked), budget * GUESSED_SHARE
    for number in likely[np.argsort(-assessed.essential[likely], kind="stable")].tolist():
        if (room := room - count_tokens(rows[number].statement)) < 0:
            break
        chosen[number] = None
    return list(chosen)


def _lines(facts: list[tuple[_Row, str]]) -> list[Line]:
    return [Line(Seen(row.public_id), f"- {row.since[:7]}: {_words(row)}", subject=subject) for row, subject in facts]


def _grouped_line(row: _Row, subject: str, facts_of_entity: int) -> Line:
    """Someone with several facts gets a heading of their own."""
    if facts_of_entity > 1:
        group, row = row.entity, row._replace(entity="")
    else:
        group = "" if subject == OTHER else subject.capitalize()
    return Line(Seen(row.public_id), _words(row), month=row.since[:7], group=group, subject=subject)


def _words(row: _Row, *notes: str) -> str:
    label = " ".join(filter(None, ("" if row.entity in row.statement else row.entity, row.key)))
    said = f"{label}: {row.statement}" if label else row.statement
    return f"{said} ({aside})" if (aside := "; ".join([*_doubts(row), *notes])) else said


def _doubts(row: _Row) -> Iterator[str]:
    if row.valid_until:
        yield f"until {row.valid_until}"
    if row.confidence is not None and row.confidence < 1:
        yield f"confidence {row.confidence:g}"


def _read_facts(access: Access, needed: tuple[str, str] | None, new_since: datetime) -> list[_Row]:
    rows = _all_facts(access, new_since) if needed is None else _some_facts(access, new_since, *needed)
    return list(map(_Row._make, rows))


@compiled
def _all_facts(access: Access, new_since: datetime) -> QuerySet[Fact, Any]:
    return _facts(access, new_since)


@compiled
def _some_facts(access: Access, new_since: datetime, item_keys: str, passage_ids: str) -> QuerySet[Fact, Any]:
    """The needed ones, and all whose place the index cannot tell: keyed, marked, new or expired ones."""
    marked = Q(is_new=True) | Q(has_expired=True) | Q(always=True) | ~Q(key="", topic="", project="")
    # PostgreSQL hashes a subquery. Given a list of ids, it may compare every fact with each.
    return _facts(access, new_since).filter(marked | Q(public_id__in=entry_ids(access, item_keys, passage_ids)))


def _facts(access: Access, new_since: datetime) -> QuerySet[Fact, Any]:
    facts = visible_facts(access).annotate(is_new=Q(stated_at__gt=new_since), has_expired=Q(expires_at__lte=Clock()))
    return facts.order_by("-stated_at", "pk").values_list(*_Row._fields)
