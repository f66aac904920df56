"""An account as a ZIP of its vault, its originals, and lists of what else is kept about it."""

import json
import tempfile
import zipfile
from collections.abc import Generator, Iterable, Iterator
from typing import IO

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.models import User
from accounts.table_rules import Listed, TableRule, table_rules
from accounts.tenancy import owner_scope
from contexts.core.kind import kinds
from contexts.features.vault import layout
from contexts.features.vault.writer import Writer
from contexts.kinds.files.kind import FILES
from contexts.kinds.files.originals import original_name

_BATCH = 50
_CHUNK_BYTES = 2**20


def export_name(owner: User) -> str:
    return f"oneself-{owner.handle}-{timezone.localdate(timezone=owner.zone)}.zip"


def export_chunks(owner: User) -> Generator[bytes, None, None]:
    """Streams the ZIP. The transaction ends before the first chunk, so a slow download cannot hold it open."""
    with tempfile.TemporaryFile() as buffer:
        output = _UnseekableBuffer(buffer)
        with zipfile.ZipFile(output, "w") as archive:
            with owner_scope(owner.pk, snapshot=True):
                stored = _write_snapshot(archive, User.objects.get(pk=owner.pk))
            missing = []
            for path, name in stored:
                if (data := object_storage.get(name)) is None:
                    missing.append(path)
                else:
                    # Nearly all of these are compressed already.
                    _write(archive, path, data, method=zipfile.ZIP_STORED)
                yield from output.drain()
            if missing:
                note = _("These were not in storage when this export was made:")
                _write(archive, layout.MISSING, "\n".join([note, *missing, ""]).encode())
        yield from output.drain()


def _write_snapshot(archive: zipfile.ZipFile, owner: User) -> list[tuple[str, str]]:
    """Returns the stored objects that are still to be added."""
    writer = Writer(owner)
    # First, so that an import can tell from the first bytes that this is ours.
    _write(archive, layout.MANIFEST, writer.manifest())
    _write(archive, layout.README, _readme().encode())
    for kind in kinds():
        items = list(writer.kept(kind).values_list("public_id", flat=True))
        for start in range(0, len(items), _BATCH):
            for copy in writer.copies(kind, items[start : start + _BATCH]):
                for files in (copy.files.items(), writer.history_files(copy.item, copy.history)):
                    for path, data in files:
                        _write(archive, path, data)
    folder = object_storage.folder_of(owner)
    stored = [(layout.original_path(file), original_name(folder, file.public_id)) for file in writer.kept(FILES)]
    for rule in table_rules():
        if isinstance(rule.export, Listed):
            with archive.open(_entry(layout.list_path(rule.export.name)), "w", force_zip64=True) as listing:
                listing.writelines(_lines(rule, rule.export, owner))
        if rule.stored:
            stored += rule.stored(owner)
    return stored


def _lines(rule: TableRule, listed: Listed, owner: User) -> Iterable[bytes]:
    rows = rule.model._base_manager.filter(**{rule.owner_path: owner}).order_by("pk")
    for row in rows.values(*listed.fields).iterator(chunk_size=1000):
        named = {field.replace("__", "_"): value for field, value in row.items()}
        yield f"{json.dumps(named, cls=DjangoJSONEncoder, ensure_ascii=False)}\n".encode()


def _readme() -> str:
    paragraphs = [
        _("This is all that your OneSelf account held. Each folder is a source, and each .md file in it a page."),
        _("Your uploads are in each source’s “files” folder, as you sent them."),
        _("History, notes, choices, connections and receipts are in “.oneself”, which your computer may hide."),
        _("To move to another OneSelf, import this ZIP there as it is."),
    ]
    return "\n".join([*paragraphs, ""])


def _write(archive: zipfile.ZipFile, path: str, data: bytes, *, method: int = zipfile.ZIP_DEFLATED) -> None:
    archive.writestr(_entry(path, method), data)


def _entry(path: str, method: int = zipfile.ZIP_DEFLATED) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(path, timezone.localtime().timetuple()[:6])
    entry.compress_type = method
    return entry


class _UnseekableBuffer:
    """A stream with no `seek`, so `zipfile` never goes back to what has been sent."""

    def __init__(self, buffer: IO[bytes]) -> None:
        self.buffer = buffer

    def write(self, data: bytes) -> int:
        return self.buffer.write(data)

    def flush(self) -> None:
        self.buffer.flush()

    def close(self) -> None:
        self.buffer.close()

    def drain(self) -> Iterator[bytes]:
        self.buffer.seek(0)
        while chunk := self.buffer.read(_CHUNK_BYTES):
            yield chunk
        self.buffer.seek(0)
        self.buffer.truncate()
