"""What can happen to a note later. Its words never change."""

from django.utils import timezone

from accounts.quotas import lock_account
from contexts.access import Access, Tier
from contexts.arguments import require_text
from contexts.changes.commit import commit
from contexts.kinds import Edit
from contexts.notes.kind import NoteKind
from contexts.notes.models import Note, get_note
from contexts.notes.state import Ending, Removal
from contexts.results import Seen, Unsent, Written


class Changed(Written):
    id: str
    seen: Unsent[Seen]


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
