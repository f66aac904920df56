"""Lists and opens stored files for a backup. The instance is running, so a listed file may be gone when opened."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from botocore.exceptions import ClientError
from django.core.files.storage import storages
from storages.backends.s3 import S3Storage


def stored_names() -> Iterator[str]:
    storage = storages["default"]
    if not isinstance(storage, S3Storage):
        return _walk("")
    # One request lists a thousand objects at any depth, where a walk would make one for each folder.
    prefix = f"{storage.location}/".lstrip("/")
    keys = (each.key for each in storage.bucket.objects.filter(Prefix=prefix))
    return (key.removeprefix(prefix) for key in keys if not key.endswith("/"))


def open_if_present(name: str) -> IO[bytes] | None:
    try:
        # From S3, asking for `file` is what downloads it.
        content: IO[bytes] | None = storages["default"].open(name).file
    except FileNotFoundError:
        return None
    except ClientError as error:
        if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
            raise
        return None
    return content


def _walk(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = storages["default"].listdir(folder)
        yield from (f"{folder}{name}" for name in files)
        for name in folders:
            yield from _walk(f"{folder}{name}/")
