"""Storing, finishing and restoring notes. A note's words never change."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from accounts.quotas import lock_account
from contexts.changes.services.commit import RETRY_WINDOW, commit
from contexts.core.access import Access, Level, Tier
from contexts.core.arguments import require_line, require_text
from contexts.core.items import random_id
from contexts.core.kind import Edit
from contexts.core.names import clean_name
from contexts.core.results import Internal, Seen, Written
from contexts.core.sql_cache import compiled
from contexts.core.states import YEARS, TierName
from contexts.core.vector import Vector
from contexts.kinds.notes.kind import NoteKind
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.results import NoteView
from contexts.kinds.notes.selectors.related import echoes_of
from contexts.kinds.notes.state import ID_PREFIX, Ending, Energy, NoteState, NoteType, Removal
from contexts.kinds.notes.visibility import get_note, visible_notes
from contexts.search.analysis import key_of

MOST_ECHOES = 3
MOST_LABELS = 30


class Captured(Written):
    id: str | None
    related: list[NoteView]
    seen: Internal[Seen | None]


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
    own = visible_notes(access).filter(captured_by=access.author, created_at__gte=since)
    return own.filter(source=source, content_key=content_key)


class Changed(Written):
    id: str
    seen: Internal[Seen]


def remove_fragment(access: Access, *, id: str, reason: str = "", outcome: Ending | None = None) -> Changed:
    """Removing a note again keeps the first date, and whatever is not given anew."""
    require_text(reason, name="reason", may_be_blank=True)
    note = _locked(access, id)
    earlier = note.state.removal or Removal(at=timezone.now(), outcome="dropped")
    removal = earlier.but(outcome=outcome or earlier.outcome, reason=reason or earlier.reason)
    return _change(access, note, action="remove_fragment", removal=removal)


def restore_note(access: Access, *, id: str) -> Changed:
    return _change(access, _locked(access, id), action="restore_note", removal=None)


def set_note_tier(access: Access, *, id: str, tier: Tier) -> Changed:
    return _change(access, _locked(access, id), action="set_tier", tier=tier.slug)


def _locked(access: Access, id: str) -> Note:
    lock_account(access.owner)
    return get_note(access, id)


def _change(access: Access, note: Note, *, action: str, **changes: object) -> Changed:
    before = note.state
    edit = Edit(NoteKind(), note.public_id, note.source, before.as_state(), before.but(**changes).as_state())
    outcome = commit(access, [edit], action=action, within_quota=not access.is_owner)
    return Changed(id=note.public_id, seen=Seen(note.public_id), **outcome.as_fields())
