"""The notes' part of `who_am_i`. A removed note is in none of it."""

from django.db.models import Case, QuerySet, When

from contexts.access import Access
from contexts.briefing.sections import Line, Place, Request, Section
from contexts.notes.models import Note, notes_in_sight
from contexts.notes.results import as_line
from contexts.results import Seen


def sections(access: Access, request: Request) -> list[Section]:
    current = notes_in_sight(access).filter(removed_at=None)
    return [
        _section(access, request, current.filter(type="flag"), Place.GOALS, "Open goals"),
        _section(access, request, current.exclude(type="flag"), Place.NOTES, "Open todos and recent notes"),
    ]


def _section(access: Access, request: Request, notes: QuerySet[Note], place: Place, heading: str) -> Section:
    need = Case(When(public_id__in=list(request.relevant), then=0), When(type="todo", then=1), default=2)
    found = list(notes.order_by(need, "-said_at", "-pk")[: request.most_lines])
    lines = [
        Line(Seen(note.public_id), as_line(access, note, most=2000), as_line(access, note, most=120)) for note in found
    ]
    total = notes.count() if len(found) == request.most_lines else len(found)
    return Section(place, heading, lines, total)
