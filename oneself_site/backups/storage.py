"""Lists and opens stored files for a backup. The instance is running, so a listed file may be gone when opened."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from botocore.exceptions import ClientError
from django.core.files.storage import storages
from storages.backends.s3 import S3Storage

from oneself_site.backups.archive import BackupError


def require_outside_storage(path: Path) -> None:
    """There a backup would copy itself without end, and a restore would delete it."""
    storage = storages["default"]
    if not isinstance(storage, S3Storage) and path.resolve().is_relative_to(Path(storage.path("")).resolve()):
        raise BackupError(f"{path} is inside the storage folder, which is OneSelf's alone. Keep backups elsewhere.")


def stored_names() -> Iterator[str]:
    storage = storages["default"]
    if not isinstance(storage, S3Storage):
        return _walk("")
    # One request lists a thousand objects at any depth, where a walk would make one for each folder.
    prefix = f"{storage.location}/".lstrip("/")
    keys = (each.key for each in storage.bucket.objects.filter(Prefix=prefix))
    return (key.removeprefix(prefix) for key in keys if not key.endswith("/"))


def open_if_present(name: str) -> IO[bytes] | None:
    with _reading():
        # From S3, asking for `file` is what downloads it.
        content: IO[bytes] | None = storages["default"].open(name).file
        return content
    return None


def _walk(folder: str) -> Iterator[str]:
    with _reading():
        folders, files = storages["default"].listdir(folder)
        yield from (f"{folder}{name}" for name in files)
        for name in folders:
            yield from _walk(f"{folder}{name}/")


@contextmanager
def _reading() -> Iterator[None]:
    """Skips what has gone since it was listed."""
    try:
        yield
    except FileNotFoundError:
        pass
    except OSError as error:
        raise BackupError(f"Cannot read the storage: {error}. Nothing was changed.") from error
    except ClientError as error:
        if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
            raise
