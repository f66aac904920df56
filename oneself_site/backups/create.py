"""Takes a backup while the instance goes on serving."""

import os
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from oneself_site.backups import archive, database
from oneself_site.backups.archive import BackupError, Manifest
from oneself_site.backups.storage import open_if_present, require_outside_storage, stored_names


def take_backup(path: Path) -> Manifest:
    """Writes a temporary file, and renames it to `path` only after its checksums have been verified."""
    require_outside_storage(path)
    if path.exists():
        raise BackupError(f"{path} already exists. Choose another name.")
    if not MigrationRecorder(connection).has_table():
        raise BackupError("This database holds no instance. Check ONESELF_DATA_DIR or DATABASE_URL.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
            draft = Path(folder) / path.name
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                _write(file)
                file.flush()
                os.fsync(file.fileno())
            with archive.verified(draft) as (_zip, manifest):
                draft.rename(path)
                return manifest
    except OSError as error:
        raise BackupError(f"Could not write {path}: {error.strerror}. No backup was made.") from error


def _write(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as target:
        # Files are copied before and after the snapshot. The first pass keeps those that are erased just
        # after it. The second adds those that were uploaded during the first.
        digests = _copy_stored(target, stored_names())
        with database.snapshot() as snapshot:
            taken_at = timezone.now()
            late = [name for name in stored_names() if archive.STORAGE + name not in digests]
            digests |= _copy_stored(target, late)
            with snapshot.dump() as dump:
                digests[archive.DATABASE] = archive.add(target, archive.DATABASE, dump)
            manifest = Manifest(
                taken_at=taken_at,
                migrations=snapshot.migrations(),
                rows=snapshot.row_counts(),
                sha256=digests,
            )
        target.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))


def _copy_stored(target: zipfile.ZipFile, names: Iterable[str]) -> dict[str, str]:
    digests = {}
    for name in names:
        if source := open_if_present(name):
            with source:
                digests[archive.STORAGE + name] = archive.add(target, archive.STORAGE + name, source)
    return digests
