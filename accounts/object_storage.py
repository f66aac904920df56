"""Stored objects, on a local folder or in S3. All that an account stores is under `folder_of` it."""

import logging
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError, ConnectTimeoutError, ReadTimeoutError
from django.core.files.base import ContentFile
from django.core.files.storage import Storage, storages
from django.utils.translation import gettext as _
from storages.backends.s3 import S3Storage

from accounts.deadlines import CircuitBreaker
from accounts.errors import Unavailable
from accounts.models import User

logger = logging.getLogger(__name__)

ACCOUNTS = "accounts"
# How the name of a local file starts while it is being written.
DRAFT = ".draft-"

_breaker = CircuitBreaker(seconds=5)


def folder_of(owner: User) -> str:
    """The name includes the sign-up time, because after a database is lost, an id or a handle could be reused."""
    return f"{ACCOUNTS}/{owner.handle}.{owner.date_joined.astimezone(UTC):%Y%m%dT%H%M%S%f}"


@contextmanager
def outages() -> Iterator[None]:
    if _breaker.is_open:
        raise _unavailable()
    try:
        yield
    except (OSError, BotoCoreError, Boto3Error, ClientError) as error:
        # Log only the type, because the error's text can name a private page.
        logger.warning("File storage is unavailable: %s", type(error).__name__)
        if isinstance(error, ConnectTimeoutError | ReadTimeoutError):
            _breaker.trip()
        raise _unavailable() from None


def _unavailable() -> Unavailable:
    return Unavailable(_("File storage is unavailable for the moment. Try again shortly."))


def put(name: str, data: bytes) -> None:
    """Write an object whole. A reader finds the old one or the new one, even after a crash."""
    storage = _storage()
    with outages():
        if isinstance(storage, S3Storage):
            storage.save(name, ContentFile(data))
            return
        draft = f"{name.rpartition('/')[0]}/{DRAFT}{secrets.token_hex(8)}"
        try:
            storage.save(draft, ContentFile(data))
            Path(storage.path(draft)).replace(storage.path(name))
        except OSError:
            storage.delete(draft)
            raise


def get(name: str) -> bytes | None:
    with outages(), suppress(FileNotFoundError), _storage().open(name) as stored:
        data: bytes = stored.read()
        return data
    return None


def remove(name: str) -> None:
    with outages():
        _storage().delete(name)


def contents(folder: str) -> dict[str, datetime]:
    """Every object under the folder at any depth, by its path from there, with the time of its writing."""
    storage = _storage()
    with outages():
        if isinstance(storage, S3Storage):
            prefix = _key(storage, folder)
            found = storage.bucket.objects.filter(Prefix=prefix)
            return {each.key.removeprefix(prefix): each.last_modified for each in found if not each.key.endswith("/")}
        root = Path(storage.path(folder))
        return {
            path.relative_to(root).as_posix(): datetime.fromtimestamp(path.stat().st_mtime, UTC)
            for path in root.rglob("*")
            if path.is_file()
        }


def subfolders(folder: str) -> list[str]:
    with outages(), suppress(FileNotFoundError):
        return sorted(f"{folder}/{name}" for name in _storage().listdir(folder)[0])
    return []


def remove_folder(folder: str) -> None:
    storage = _storage()
    with outages():
        if isinstance(storage, S3Storage):
            answers = storage.bucket.objects.filter(Prefix=_key(storage, folder)).delete()
            # A batch answers 200 even when it could not delete some of its objects.
            if any(answer.get("Errors") for answer in answers):
                raise OSError("Some objects were not deleted.")
        elif storage.exists(folder):
            shutil.rmtree(storage.path(folder))


def _storage() -> Storage:
    return storages["default"]


def _key(storage: S3Storage, folder: str) -> str:
    return f"{storage.location}/{folder}/".lstrip("/")
