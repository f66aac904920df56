"""The notes' part of `who_am_i`. A removed note is in none of it."""

from datetime import tzinfo
from typing import Any

from django.db.models import Q, QuerySet

from contexts.core.access import Access
from contexts.core.briefing import Line, Request, Section, SectionOrder, off_topic
from contexts.core.results import Seen
from contexts.core.sql_cache import compiled
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.results import Saying, line_of
from contexts.kinds.notes.visibility import visible_notes

# In tokens: a date and an id come to this much.
SHORTEST_LINE = 24
BRIEF_CHARACTERS = 120


def sections(access: Access, request: Request) -> list[Section]:
    return [
        _section(access, request, SectionOrder.GOALS, "Open goals"),
        _section(access, request, SectionOrder.NOTES, "Open todos and recent notes"),
    ]


@compiled
def _current(access: Access, relevant: list[str], *, goals: bool) -> QuerySet[Note, Any]:
    notes = visible_notes(access).filter(Q(type="flag") if goals else ~Q(type="flag"), removed_at=None)
    needed_first = notes.alias(no_todo=~Q(type="todo")).order_by(off_topic(relevant), "no_todo", "-said_at", "-pk")
    return needed_first.values_list(*Saying._fields)


def _section(access: Access, request: Request, place: SectionOrder, heading: str) -> Section:
    found, total = request.read(
        _current, access, most=request.budget // SHORTEST_LINE + 1, goals=place == SectionOrder.GOALS
    )
    zone = access.owner.zone
    return Section(place, heading, (_line(Saying(*row), zone) for row in found), total)


def _line(note: Saying, zone: tzinfo) -> Line:
    brief = line_of(note, zone=zone, most=BRIEF_CHARACTERS) if len(note.content) > BRIEF_CHARACTERS else None
    return Line(Seen(note.public_id), line_of(note, zone=zone, most=2000), brief)
