"""The bytes of releases: one ZIP each, in the owner's folder in storage."""

import io
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from functools import lru_cache

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.errors import Unavailable
from accounts.jobs import background
from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.features.vault.layout import SITE_RELEASES
from publicsite.sites.models import Release

# An object this young may belong to an upload that has not committed yet.
_STRAY_AFTER = timedelta(days=1)


def releases_folder(owner: User) -> str:
    return f"{object_storage.folder_of(owner)}/sites"


def stored_name(owner: User, id: str) -> str:
    return f"{releases_folder(owner)}/{id}"


def read_archive(owner: User, release: Release) -> bytes:
    return _recently_read(stored_name(owner, release.public_id))


def read_file(owner: User, release: Release, path: str, *, most: int = -1) -> bytes:
    with zipfile.ZipFile(io.BytesIO(read_archive(owner, release))) as archive, archive.open(path) as file:
        return file.read(most)


def exported_releases(owner: User) -> Iterator[tuple[str, str]]:
    for id in Release.objects.filter(owner=owner).order_by("pk").values_list("public_id", flat=True):
        yield f"{SITE_RELEASES}{id}.zip", stored_name(owner, id)


@background(name="discard_site_archive")
def discard_archive(owner_id: int, id: str) -> None:
    object_storage.remove(stored_name(User.objects.get(pk=owner_id), id))


@background(name="discard_stray_site_files", queue="bulk")
def discard_strays(owner_id: int, key: str) -> None:
    """Drop the bytes of uploads that a crash cut short."""
    owner = User.objects.get(pk=owner_id)
    stored = object_storage.contents(releases_folder(owner))
    with owner_scope(owner_id):
        claimed = set(Release.objects.filter(owner=owner).values_list("public_id", flat=True))
    for id, written_at in stored.items():
        if id not in claimed and written_at < timezone.now() - _STRAY_AFTER:
            object_storage.remove(stored_name(owner, id))


# One visit asks for many files of one ZIP. A name is never used for other bytes, so nothing here goes stale.
@lru_cache(maxsize=4)
def _recently_read(name: str) -> bytes:
    data = object_storage.get(name)
    if data is None:
        raise Unavailable(_("This release is missing from storage. Tell whoever runs this site."))
    return data
