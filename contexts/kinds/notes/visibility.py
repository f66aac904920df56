"""Which notes a caller can see."""

from django.db.models import QuerySet

from contexts.core.access import Access
from contexts.core.kind import no_such_item
from contexts.kinds.notes.models import Note


def visible_notes(access: Access) -> QuerySet[Note]:
    """Newest first. Why something was given up is not for visitors, so they get no removed note."""
    notes = access.visible(Note.objects.order_by("-said_at", "-pk"))
    return notes.filter(removed_at=None) if access.is_guest else notes


def get_note(access: Access, id: str) -> Note:
    note = visible_notes(access).filter(public_id=id).first()
    if note is None:
        raise no_such_item(id)
    return note
