"""Stores and opens uploads. After the preview is made, only the files still to be imported are kept."""

import shutil
import struct
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.errors import Invalid, PayloadTooLarge
from accounts.models import User
from accounts.quotas import byte_quota, passage_quota
from contexts.features.imports.archive import Archive, Entry, Limits, open_archive
from contexts.features.imports.models import Import
from contexts.features.vault.services.restore import MANIFEST, Vault

ORIGINAL, KEPT = "original", "kept"
# A file at the top level stops `open_archive` from stripping a shared folder off the kept paths.
_ANCHOR = ".kept"


def folder_of(owner: User, public_id: str = "") -> str:
    return f"{object_storage.folder_of(owner)}/imports/{public_id}".rstrip("/")


def require_size(owner: User, source: Path | IO[bytes], size: int) -> None:
    limit = _limits(owner, source).unpacked_bytes if _is_our_export(source) else settings.ONESELF_IMPORT_BYTES
    if size > limit:
        message = _("An import may be %(limit)s, and this is %(size)s. Split it into smaller parts.")
        raise PayloadTooLarge(message % {"limit": filesizeformat(limit), "size": filesizeformat(size)})


def opened(job: Import, source: Path | IO[bytes]) -> AbstractContextManager[Archive]:
    return open_archive(source, name=job.name, limits=_limits(job.owner, source))


def store(job: Import, which: str, stream: IO[bytes]) -> None:
    stream.seek(0)
    with object_storage.outages():
        default_storage.save(f"{folder_of(job.owner, job.public_id)}/{which}", File(stream))


@contextmanager
def stored(job: Import, which: str) -> Iterator[Archive]:
    with object_storage.outages():
        try:
            stream = default_storage.open(f"{folder_of(job.owner, job.public_id)}/{which}")
            # S3 fetches the object on first use. Do that here, so that an outage is not reported as a damaged upload.
            stream.seek(0)
        except FileNotFoundError:
            raise Invalid(_("The uploaded file is no longer in storage. Upload it again.")) from None
    with stream:
        # We made the kept ZIP ourselves, from entries that already passed the limits.
        limits = _limits(job.owner, stream) if which == ORIGINAL else _export_limits(job.owner)
        with open_archive(stream, name=job.name, limits=limits) as archive:
            yield archive


def keep(job: Import, entries: Iterable[Entry]) -> None:
    """An entry that is damaged is left out, and is reported when its turn comes."""
    with tempfile.TemporaryFile() as spool:
        with zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            packed.writestr(_ANCHOR, b"")
            for entry in entries:
                with tempfile.SpooledTemporaryFile(2**24) as whole:
                    try:
                        with entry.open() as stream:
                            shutil.copyfileobj(stream, whole)
                    except Invalid:
                        continue
                    whole.seek(0)
                    with packed.open(entry.path, "w", force_zip64=True) as target:
                        shutil.copyfileobj(whole, target)
        store(job, KEPT, spool)


def read_entry(archive: Archive, path: str, limit: int) -> bytes:
    if (entry := archive.get(path)) is None:
        raise Invalid(_("“%(name)s” is damaged or cannot be opened. Download or zip it again.") % {"name": path})
    return entry.read(limit)


def is_vault(archive: Archive) -> bool:
    return archive.get(MANIFEST) is not None


def vault_in(archive: Archive) -> Vault:
    paths = [entry.path for entry in archive.entries if entry.path != _ANCHOR]
    return Vault(paths=paths, read=lambda path, limit: read_entry(archive, path, limit))


def _limits(owner: User, source: Path | IO[bytes]) -> Limits:
    if _is_our_export(source):
        return _export_limits(owner)
    return Limits(entries=settings.ONESELF_IMPORT_ENTRIES, unpacked_bytes=settings.ONESELF_IMPORT_UNPACKED_BYTES)


def _export_limits(owner: User) -> Limits:
    """Enough for the export of a full account. Its entries are read one by one, each within its own limit."""
    return Limits(
        entries=max(settings.ONESELF_IMPORT_ENTRIES + 1, 2 * passage_quota(owner)),
        unpacked_bytes=max(settings.ONESELF_IMPORT_UNPACKED_BYTES, 3 * byte_quota(owner)),
        inner_zips=0,
        ratio=1100,
    )


def _is_our_export(source: Path | IO[bytes]) -> bool:
    """An export begins with its manifest, so the first entry's name tells before anything is listed."""
    if isinstance(source, Path):
        if source.is_dir():
            return (source / MANIFEST).is_file()
        with source.open("rb") as stream:
            return _is_our_export(stream)
    source.seek(0)
    head = source.read(512)
    if len(head) < 30 or not head.startswith(b"PK\x03\x04"):
        return False
    (length,) = struct.unpack_from("<H", head, 26)
    return head[30 : 30 + length].endswith(MANIFEST.encode())
