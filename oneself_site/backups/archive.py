"""The backup file: a ZIP that holds `database.dump`, `storage/…` and `manifest.json`."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel, ValidationError

MANIFEST = "manifest.json"
DATABASE = "database.dump"
STORAGE = "storage/"
CHUNK_BYTES = 1024 * 1024
# What the commands tell the operator, so that "verified" never claims more than was checked.
CHECKSUMS_MATCH = "Every member matches its checksum. It has not been restored: --trial does that."
TRIAL_PASSED = "Every member matches its checksum, and a trial restore into a scratch database gave every row."


class BackupError(Exception):
    """A failure whose message is shown to the operator."""


class Manifest(BaseModel):
    format: Literal[1] = 1
    taken_at: datetime
    migrations: list[tuple[str, str]]
    rows: dict[str, int]
    sha256: dict[str, str]

    @property
    def stored_names(self) -> list[str]:
        return [name.removeprefix(STORAGE) for name in self.sha256 if name.startswith(STORAGE)]

    @property
    def summary(self) -> str:
        files, rows = len(self.stored_names), sum(self.rows.values())
        return f"{rows:,} rows and {files:,} stored files, as of {self.taken_at:%Y-%m-%d %H:%M:%S} UTC"


def add(archive: zipfile.ZipFile, name: str, source: IO[bytes]) -> str:
    """Copies `source` into the archive and returns its digest."""
    digest = hashlib.sha256()
    with archive.open(name, "w", force_zip64=True) as member:
        while chunk := source.read(CHUNK_BYTES):
            digest.update(chunk)
            member.write(chunk)
    return digest.hexdigest()


@contextmanager
def verified(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Opens a backup after checking each member against its SHA-256 in the manifest."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise BackupError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            archive = zipfile.ZipFile(file)
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            for name in {DATABASE, *manifest.sha256}:
                _check(archive, name, manifest.sha256[name])
        except (zipfile.BadZipFile, zlib.error, KeyError, ValidationError, EOFError, OSError) as error:
            raise BackupError(
                f"{path} is cut short, damaged, or not made by `oneself backup`. Nothing was changed. "
                "Copy it again, or use an earlier backup. One account's export goes to `oneself import`."
            ) from error
        with archive:
            yield archive, manifest


def _check(archive: zipfile.ZipFile, name: str, expected: str) -> None:
    with archive.open(name) as member:
        intact = hashlib.file_digest(member, "sha256").hexdigest() == expected  # type: ignore[call-overload]
    if not intact or {"", ".."} & set(name.split("/")):
        raise zipfile.BadZipFile(name)
