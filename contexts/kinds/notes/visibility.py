"""Which notes a caller can see."""

from django.db.models import Q, QuerySet

from contexts.core.access import Access
from contexts.core.kind import no_such_item
from contexts.kinds.notes.models import Note


def visible_notes(access: Access) -> QuerySet[Note]:
    """Newest first. Why something was given up is private, and so is a removed note."""
    return access.visible(Note.objects.order_by("-said_at", "-pk"), private_if=Q(removed_at__isnull=False))


def get_note(access: Access, id: str) -> Note:
    note = visible_notes(access).filter(public_id=id).first()
    if note is None:
        raise no_such_item(id)
    return note
