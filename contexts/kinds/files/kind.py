from django.db.models import QuerySet
from django.utils.translation import gettext_lazy

from accounts.addresses import path_to
from accounts.models import Actor, User
from contexts.core.access import Access
from contexts.core.briefing import Line, Request, Section, SectionOrder, off_topic
from contexts.core.kind import Edit, Kind, State
from contexts.core.results import Fetched, Seen
from contexts.core.sql_cache import compiled
from contexts.kinds.files import extraction
from contexts.kinds.files.formats import FORMATS
from contexts.kinds.files.models import FILE_ID, File, UploadLink, media_url
from contexts.kinds.files.selectors import extract_file
from contexts.kinds.files.visibility import require_file, visible_files


class FileKind(Kind[File]):
    """A file never changes: it is there or it is not. Its bytes are stored before its state is committed."""

    name = "file"
    model = File
    label = gettext_lazy("File")
    plural_label = gettext_lazy("Files")
    is_document = True
    is_attachable = True

    def recognises(self, id: str) -> bool:
        return FILE_ID.fullmatch(id) is not None

    def state_of(self, row: File) -> State:
        return {"name": row.name, "media_type": row.media_type, "byte_size": row.byte_size, "sha256": row.sha256}

    def fill(self, row: File, state: State, *, author: Actor | None) -> None:
        row.name, row.media_type = state["name"], state["media_type"]
        row.byte_size, row.sha256 = state["byte_size"], state["sha256"]
        row.save()
        extraction.refresh(row)

    def clear(self, row: File) -> None:
        extraction.forget_text(row)

    def destroy(self, row: File) -> None:
        """An upload link that was never used holds the same name."""
        UploadLink.objects.filter(owner_id=row.owner_id, filename=row.name).delete()
        super().destroy(row)

    def reindex(self, owner: User) -> None:
        extraction.forget_limits_met(owner)
        super().reindex(owner)

    def describe(self, state: State) -> str:
        return f"{state['name']} ({FORMATS[state['media_type']].label}, {state['byte_size']:,} B)"

    def fingerprint(self, edit: Edit) -> list[str]:
        subject = edit.source if edit.before is None else edit.item
        return [subject, *(state["sha256"] if state else "" for state in (edit.before, edit.after))]

    def version(self, state: State) -> str:
        return str(state["sha256"])

    def path(self, item: str) -> str:
        return path_to("files:read", item)

    def url(self, access: Access, item: str) -> str:
        return media_url(item)

    def is_visible(self, access: Access, item: str) -> bool:
        return visible_files(access).filter(public_id=item).exists()

    def fetch(self, access: Access, id: str) -> Fetched:
        file = require_file(access, id)
        read = extract_file(access, id=id)
        metadata = {"kind": self.name, "media_type": file.media_type, "byte_size": file.byte_size}
        metadata |= read.model_dump(include={"status", "message", "next_cursor"})
        if read.next_cursor:
            metadata["message"] = "This is the start. Pass next_cursor to extract_file for the rest."
        return Fetched(id=id, title=file.name, text=read.text, url=file.url, metadata=metadata, seen=read.seen)

    def briefing(self, access: Access, request: Request) -> list[Section]:
        files, total = request.read(_recent, access, most=request.most_lines)
        lines = [
            Line(Seen(file.public_id, file.sha256), f"- {file.name} ({file.format.label}, {file.public_id})")
            for file in files
        ]
        return [Section(SectionOrder.FILES, "Files (read one with extract_file)", lines, total, share=0.05)]


@compiled
def _recent(access: Access, relevant: list[str]) -> QuerySet[File]:
    return visible_files(access).order_by(off_topic(relevant), "-created_at", "-pk")


FILES = FileKind()
