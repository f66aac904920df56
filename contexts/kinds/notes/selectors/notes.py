"""Notes by their exact words, newest first. `search` is the way to find them by meaning."""

from django.db.models import F, Func, QuerySet, TextField, Value
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.core.access import Access
from contexts.core.arguments import one_page_of, require_text
from contexts.core.names import clean_name
from contexts.core.results import Listing
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.results import NoteView
from contexts.kinds.notes.state import NoteType
from contexts.kinds.notes.visibility import visible_notes

MOST_WORDS = 50


class Notes(Listing):
    notes: list[NoteView]


def search_notes(
    access: Access,
    *,
    keyword: str = "",
    type: NoteType | None = None,
    include_deleted: bool = True,
    tag: str = "",
    source: str = "",
    limit: int = 100,
    cursor: str | None = None,
) -> Notes:
    notes = matching_notes(access.narrowed(source=clean_name(source)) if source else access, keyword, type, tag)
    if not include_deleted:
        notes = notes.filter(removed_at=None)
    found, next_cursor = one_page_of(notes, limit=limit, cursor=cursor, length_of=_length)
    return Notes(notes=[NoteView.of(access, note) for note in found], next_cursor=next_cursor)


def _length(note: Note) -> int:
    return len(note.content) + len(note.reason)


def matching_notes(access: Access, keyword: str, type: str | None, tag: str) -> QuerySet[Note]:
    """Each word of `keyword` must occur in the note, its tags, its keywords, its mood or its reason."""
    require_text(keyword, name="keyword", may_be_blank=True)
    words = list(dict.fromkeys(keyword.split()))
    if len(words) > MOST_WORDS:
        raise Invalid(_("“%(name)s” may hold at most %(most)s entries.") % {"name": "keyword", "most": MOST_WORDS})
    labels = [Func(F(field), Value(" "), function="array_to_string") for field in ("tags", "keywords")]
    wording = Func(Value(" "), "content", "mood", "reason", *labels, function="concat_ws", output_field=TextField())
    notes = visible_notes(access).alias(wording=wording)
    for word in words:
        notes = notes.filter(wording__icontains=word)
    if type:
        notes = notes.filter(type=type)
    if tag:
        notes = notes.filter(tags__contains=[tag])
    return notes
