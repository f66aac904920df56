"""A note as an agent gets it: as an object, and as a line of Markdown."""

from datetime import datetime, tzinfo
from typing import NamedTuple, Self

from contexts.core.access import Access, Tier
from contexts.core.results import Internal, Result, Seen
from contexts.core.states import quoted
from contexts.kinds.notes.models import Note


class NoteView(Result):
    id: str
    content: str
    type: str
    said_at: datetime
    deleted: bool
    reason: str | None
    outcome: str | None
    deleted_at: datetime | None
    tags: list[str]
    keywords: list[str]
    mood: str | None
    energy_level: int | None
    source: str
    tier: str
    seen: Internal[Seen]

    @classmethod
    def of(cls, access: Access, note: Note) -> Self:
        """Times are in the owner's zone, so that their date is the one that the owner remembers."""
        zone = access.owner.zone
        return cls(
            id=note.public_id,
            content=note.content,
            type=note.type,
            said_at=note.said_at.astimezone(zone),
            deleted=note.removed_at is not None,
            reason=note.reason or None,
            outcome=note.outcome or None,
            deleted_at=note.removed_at and note.removed_at.astimezone(zone),
            tags=note.tags,
            keywords=note.keywords,
            mood=note.mood or None,
            energy_level=note.energy_level,
            source=note.source,
            tier=Tier(note.tier).slug,
            seen=Seen(note.public_id),
        )


class Saying(NamedTuple):
    """As much of a note as its line needs."""

    public_id: str
    content: str
    type: str
    said_at: datetime


def line_of(note: Note | Saying, *, zone: tzinfo, most: int) -> str:
    sort = "goal" if note.type == "flag" else note.type
    return f"- {note.said_at.astimezone(zone).date()} {sort}: {quoted(note.content, most=most)} ({note.public_id})"


def as_line(access: Access, note: Note, *, most: int = 400) -> str:
    zone = access.owner.zone
    line = line_of(note, zone=zone, most=most)
    if note.removed_at is None:
        return line
    because = f": {quoted(note.reason, most=most)}" if note.reason else ""
    return f"{line} REMOVED, {note.outcome} on {note.removed_at.astimezone(zone):%Y-%m-%d}{because}"
