from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.addresses import path_to
from accounts.models import Actor
from contexts.core.access import Access, Tier
from contexts.core.briefing import Request, Section
from contexts.core.kind import Edit, Kind, State
from contexts.core.results import Fetched, Seen
from contexts.core.sql_cache.save import save
from contexts.core.states import shortened
from contexts.kinds.notes import briefing
from contexts.kinds.notes.models import PLAIN_FIELDS, Note
from contexts.kinds.notes.results import NoteView
from contexts.kinds.notes.state import ENDING_NAMES, ID_PREFIX, TYPE_NAMES, NoteState
from contexts.kinds.notes.visibility import get_note
from contexts.search.analysis import key_of
from contexts.search.index import Entry, drop_item, index_item


class NoteKind(Kind[Note]):
    name = "note"
    model = Note
    label = gettext_lazy("Note")
    plural_label = gettext_lazy("Notes")
    text_field = "content"

    def recognises(self, id: str) -> bool:
        return id.startswith(f"{ID_PREFIX}_") and "/" not in id

    def state_of(self, row: Note) -> State:
        return row.state.as_state()

    def fill(self, row: Note, state: State, *, author: Actor | None) -> None:
        note = NoteState.read(state)
        for field in PLAIN_FIELDS:
            setattr(row, field, getattr(note, field))
        removal = note.removal
        row.removed_at, row.outcome, row.reason = (
            (removal.at, removal.outcome, removal.reason) if removal else (None, "", "")
        )
        row.content_key = key_of(note.content)
        if row.pk is None:
            row.captured_by = author
        save(row)
        entry = Entry(
            id=row.public_id,
            kind=self.name,
            text=note.content,
            title=shortened(note.content, 80),
            heading=" ".join([*note.tags, *note.keywords]),
            occurred_at=note.said_at,
            conversation=note.conversation,
            retired=removal is not None,
        )
        index_item(row.owner_id, row.public_id, source=row.source, tier=row.tier, entries=[entry], vectors=self.vectors)

    def clear(self, row: Note) -> None:
        drop_item(row.owner_id, row.public_id)

    def describe(self, state: State) -> str:
        note = NoteState.read(state)
        details: list[tuple[object, object]] = [
            (_("Type"), TYPE_NAMES[note.type]),
            (_("Said"), f"{timezone.localtime(note.said_at):%Y-%m-%d %H:%M}"),
            (_("Tags"), ", ".join(note.tags)),
            (_("Keywords"), ", ".join(note.keywords)),
            (_("Mood"), note.mood),
            (_("Energy"), note.energy_level),
            (_("Who can see it"), Tier.named(note.tier).label),
        ]
        if note.removal:
            details += [
                (ENDING_NAMES[note.removal.outcome], timezone.localdate(note.removal.at)),
                (_("Reason"), note.removal.reason),
            ]
        return "\n".join([note.content, "", *(f"{label}: {value}" for label, value in details if value)])

    def fingerprint(self, edit: Edit) -> list[str]:
        return [edit.source if edit.before is None else edit.item, _timeless(edit.before), _timeless(edit.after)]

    def fetch(self, access: Access, id: str) -> Fetched:
        note = NoteView.of(access, get_note(access, id))
        title, text = shortened(note.content, 80), note.content
        if note.deleted_at:
            mark = f"Removed, {note.outcome} on {note.deleted_at:%Y-%m-%d}"
            title, text = f"[{mark}] {title}", f"[{mark}. Reason: {note.reason or 'none given'}]\n\n{text}"
        metadata = {"kind": self.name, **note.model_dump(mode="json", exclude={"id", "content"})}
        return Fetched(id=id, title=title, text=text, url=self.url(access, id), metadata=metadata, seen=Seen(id))

    def path(self, item: str) -> str:
        return path_to("notes:note", item)

    def briefing(self, access: Access, request: Request) -> list[Section]:
        return briefing.sections(access, request)


def _timeless(state: State | None) -> str:
    """A suggestion made again is the same one, whatever the clock says. Only a moment is tied to its day."""
    if state is None:
        return ""
    note = NoteState.read(state)
    day = str(note.said_at.date()) if note.type == "moment" else ""
    return day + note.model_dump_json(exclude={"said_at": True, "conversation": True, "removal": {"at"}})
