"""Storing a note, and the earlier ones that it echoes."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from accounts.quotas import lock_account
from contexts.access import Access, Level
from contexts.arguments import require_line, require_text
from contexts.changes.commit import RETRY_WINDOW, commit
from contexts.compiled import compiled
from contexts.items import random_id
from contexts.kinds import Edit
from contexts.names import clean_name
from contexts.notes.echoes import echoes_of
from contexts.notes.kind import NoteKind
from contexts.notes.models import Note, notes_in_sight
from contexts.notes.results import NoteView
from contexts.notes.state import ID_PREFIX, Energy, NoteState, NoteType
from contexts.results import Seen, Unsent, Written
from contexts.search.analysis import key_of
from contexts.search.embedding import Vector
from contexts.states import YEARS, TierName

MOST_ECHOES = 3
MOST_LABELS = 30


class Captured(Written):
    id: str | None
    related: list[NoteView]
    seen: Unsent[Seen | None]


def capture_fragment(
    access: Access,
    *,
    content: str,
    type: NoteType,
    tags: list[str] | None = None,
    keywords: list[str] | None = None,
    mood: str = "",
    energy_level: Energy | None = None,
    source: str = "notes",
    tier: TierName = "private",
    said_at: datetime | None = None,
    conversation: str = "",
    vector: Vector | None = None,
) -> Captured:
    source = clean_name(source)
    require_text(content, name="content")
    require_line(mood, name="mood", most=100, may_be_blank=True)
    require_text(conversation, name="conversation", max_bytes=1000, may_be_blank=True)
    note = NoteState(
        content=content,
        type=type,
        said_at=timezone.now() if said_at is None else _placed(access, said_at),
        tags=_labels(tags, name="tags"),
        keywords=_labels(keywords, name="keywords"),
        mood=mood,
        energy_level=energy_level,
        conversation=conversation,
        tier=tier,
    )
    # Before the lock, so that other writes do not wait for the scan. One to spare, in case this is a retry.
    echoes = echoes_of(access, note, vector, limit=MOST_ECHOES + 1)

    lock_account(access.owner)
    note_id: str | None
    if first := _first_attempt(access, note, source=source, is_dated=said_at is not None):
        access.require(Level.SUGGEST, source)
        note_id, written = first.public_id, Written(status="duplicate").model_dump()
    else:
        kind = NoteKind(None if vector is None else {content: vector})
        edit = Edit(kind, random_id(ID_PREFIX), source, None, note.as_state())
        outcome = commit(access, [edit], action="capture_fragment")
        note_id, written = outcome.changes[0].item if outcome.changes else None, outcome.as_fields()
    earlier = [NoteView.of(access, echo) for echo in echoes if echo.public_id != note_id]
    return Captured(id=note_id, related=earlier[:MOST_ECHOES], seen=Seen(note_id) if note_id else None, **written)


def _placed(access: Access, moment: datetime) -> datetime:
    """A time with no zone is in the owner's."""
    if moment.year not in YEARS:
        raise Invalid(
            _("“said_at” must be in a year from %(first)s to %(last)s.") % {"first": YEARS[0], "last": YEARS[-1]}
        )
    return moment if timezone.is_aware(moment) else moment.replace(tzinfo=access.owner.zone)


def _labels(given: Sequence[str] | None, *, name: str) -> list[str]:
    labels = list(dict.fromkeys(label.strip() for label in given or () if label.strip()))
    if len(labels) > MOST_LABELS:
        raise Invalid(_("“%(name)s” may hold at most %(most)s entries.") % {"name": name, "most": MOST_LABELS})
    for label in labels:
        require_line(label, name=name, most=80)
    return labels


def _first_attempt(access: Access, note: NoteState, *, source: str, is_dated: bool) -> Note | None:
    for earlier in _captured_since(access, timezone.now() - RETRY_WINDOW, source, key_of(note.content)):
        if earlier.state == (note if is_dated else note.but(said_at=earlier.said_at)):
            return earlier
    return None


@compiled
def _captured_since(access: Access, since: datetime, source: str, content_key: int) -> QuerySet[Note]:
    own = notes_in_sight(access).filter(captured_by=access.author, created_at__gte=since)
    return own.filter(source=source, content_key=content_key)
