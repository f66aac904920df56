"""Notes as short documents, for clients that attach them to a conversation."""

from django.db.models import QuerySet
from django.utils import timezone

from contexts.core.access import Access
from contexts.core.results import Internal, Result, Seen
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.results import as_line
from contexts.kinds.notes.visibility import visible_notes

# Some clients cut what is much longer.
MOST_BYTES = 9000
RECENT_NOTES = 10


class Overview(Result):
    markdown: str
    seen: Internal[list[Seen]]


def context_now(access: Access) -> Overview:
    now = timezone.now().astimezone(access.owner.zone)
    current = visible_notes(access).filter(removed_at=None)
    parts = [
        _part(access, "## Open goals", current.filter(type="flag"), 'type "flag" and include_deleted false'),
        _part(access, "## Open todos", current.filter(type="todo"), 'type "todo" and include_deleted false'),
        _part(
            access,
            "## Recent notes",
            current.exclude(type__in=["flag", "todo"]),
            "include_deleted false",
            most=RECENT_NOTES,
        ),
    ]
    clock = f"# Now\nIt is {now:%A, %Y-%m-%d %H:%M} in {access.owner.time_zone} (UTC{now:%z})."
    return Overview(
        markdown="\n\n".join([clock, *(part.markdown for part in parts)]),
        seen=[seen for part in parts for seen in part.seen],
    )


def fragments_all(access: Access) -> Overview:
    return _part(access, "# Notes, newest first", visible_notes(access), 'cursor "{shown}"', room=MOST_BYTES)


def _part(
    access: Access, heading: str, notes: QuerySet[Note], rest: str, *, most: int = 200, room: int = MOST_BYTES // 3
) -> Overview:
    """As many of the notes as fit. `rest` names the arguments of `search_notes` that give the others."""
    lines: list[str] = []
    seen: list[Seen] = []
    for note in notes[:most]:
        line = as_line(access, note)
        room -= len(line.encode()) + 1
        if room < 0 and lines:
            break
        lines.append(line)
        seen.append(Seen(note.public_id))
    if (left_out := notes.count() - len(seen)) > 0:
        lines.append(f"\n{left_out} more: call search_notes with {rest.format(shown=len(seen))}.")
    return Overview(markdown="\n".join([heading, *(lines or ["None."])]), seen=seen)
