"""The notes' part of `who_am_i`. A removed note is in none of it."""

from datetime import tzinfo
from typing import Any

from django.db.models import Q, QuerySet

from contexts.access import Access
from contexts.briefing.sections import Line, Place, Request, Section, off_topic
from contexts.compiled import compiled
from contexts.notes.models import Note, notes_in_sight
from contexts.notes.results import Saying, line_of
from contexts.results import Seen

# In tokens: a date and an id come to this much.
SHORTEST_LINE = 24
BRIEF_CHARACTERS = 120


def sections(access: Access, request: Request) -> list[Section]:
    return [
        _section(access, request, Place.GOALS, "Open goals"),
        _section(access, request, Place.NOTES, "Open todos and recent notes"),
    ]


@compiled
def _current(access: Access, relevant: list[str], *, goals: bool) -> QuerySet[Note, Any]:
    notes = notes_in_sight(access).filter(Q(type="flag") if goals else ~Q(type="flag"), removed_at=None)
    needed_first = notes.alias(no_todo=~Q(type="todo")).order_by(off_topic(relevant), "no_todo", "-said_at", "-pk")
    return needed_first.values_list(*Saying._fields)


def _section(access: Access, request: Request, place: Place, heading: str) -> Section:
    found, total = request.read(_current, access, most=request.budget // SHORTEST_LINE + 1, goals=place == Place.GOALS)
    zone = access.owner.zone
    return Section(place, heading, [_line(Saying(*row), zone) for row in found], total)


def _line(note: Saying, zone: tzinfo) -> Line:
    brief = line_of(note, zone=zone, most=BRIEF_CHARACTERS) if len(note.content) > BRIEF_CHARACTERS else None
    return Line(Seen(note.public_id), line_of(note, zone=zone, most=2000), brief)
