"""Imports the releases of a custom site. None goes live until the owner approves it again."""

from typing import Protocol

from django.conf import settings

from contexts.core.access import Access
from contexts.core.results import Status, Written
from contexts.features.vault.layout import RELEASE_PATH
from contexts.features.vault.reader import Reader


class ReleaseWriter(Protocol):
    def __call__(self, access: Access, *, archive: bytes, note: str) -> Written: ...


_writers: list[ReleaseWriter] = []


def register_release_writer(writer: ReleaseWriter) -> None:
    """For the app that keeps releases, which is in a layer above this one. Call it from `ready`."""
    _writers.append(writer)


def release_notes(reader: Reader) -> dict[str, str]:
    """The path of each release in the export, with its author's note."""
    notes = {str(row.get("public_id")): str(row.get("note") or "") for row in reader.rows("site_releases")}
    found = filter(None, map(RELEASE_PATH.fullmatch, sorted(reader.paths)))
    paths = {path["id"]: path[0] for path in found}
    # The list has them oldest first.
    return {paths[id]: notes.get(id, "") for id in notes | paths if id in paths}


def restore_release(access: Access, reader: Reader, path: str, *, note: str) -> Status:
    (write,) = _writers
    archive = reader.read(path, settings.ONESELF_SITE_BYTES)
    return write(access, archive=archive, note=note).status
