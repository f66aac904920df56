"""The bytes of files, in storage, and what they count against the quota."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.errors import Unavailable
from accounts.jobs import background
from accounts.models import User
from accounts.quotas import charge, lock_account
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.kinds.files.models import FILE_ID, File, Original

# An object this young may belong to an upload that has not committed yet.
_STRAY_AFTER = timedelta(days=1)


def original_name(folder: str, id: str) -> str:
    return f"{folder}/files/{id}"


def write_original(owner: User, id: str, data: bytes) -> None:
    object_storage.put(original_name(object_storage.folder_of(owner), id), data)


def read_original(owner: User, id: str) -> bytes:
    data = object_storage.get(original_name(object_storage.folder_of(owner), id))
    if data is None:
        raise Unavailable(_("This file is missing from storage. Tell whoever runs this site."))
    return data


@contextmanager
def storing(owner: User, id: str, data: bytes) -> Iterator[None]:
    """Store the bytes of a new file before its rows are written, and delete them unless `claim` is called."""
    write_original(owner, id, data)
    is_claimed = False
    try:
        with transaction.atomic():
            yield
            is_claimed = Original.objects.filter(owner=owner, item=id).exists()
    finally:
        if not is_claimed:
            with suppress(Unavailable):
                object_storage.remove(original_name(object_storage.folder_of(owner), id))


def claim(owner: User, id: str, *, sha256: str, size: int) -> None:
    fingerprint = hashlib.sha256(f"{id}:{sha256}".encode()).hexdigest()
    Original.objects.create(owner=owner, item=id, fingerprint=fingerprint, size=size)
    charge(owner.pk, size=size)


def release_erased(*, owner_id: int, items: Iterable[str], **_signal: Any) -> None:
    """Runs on every change, because a file that was only suggested has no `File` row whose deletion would tell."""
    if files := {item for item in items if FILE_ID.fullmatch(item)}:
        _release_unused(owner_id, files)


def _release_unused(owner_id: int, items: set[str]) -> None:
    rows = File.with_deleted.filter(owner_id=owner_id, public_id__in=items)
    items = items - set(rows.values_list("public_id", flat=True))
    if not items:
        return
    # A rejected suggestion can be reopened for as long as its change is kept.
    suggested = Change.objects.filter(owner_id=owner_id, item__in=items, suggestion__isnull=False)
    for item in items - set(suggested.values_list("item", flat=True)):
        if original := Original.objects.filter(owner_id=owner_id, item=item).first():
            original.delete()
            charge(owner_id, size=-original.size)
        discard_original.enqueue(owner_id, item)


@background(name="discard_original")
def discard_original(owner_id: int, id: str) -> None:
    owner = User.objects.get(pk=owner_id)
    with owner_scope(owner_id):
        # An import may be bringing the same id back.
        lock_account(owner)
        if not Original.objects.filter(owner=owner, item=id).exists():
            object_storage.remove(original_name(object_storage.folder_of(owner), id))


def owners_of(id: str) -> list[User]:
    """The account that first had this id, and those that imported the same bytes under it."""
    originals = list(Original.objects.filter(item=id).select_related("owner").order_by("pk")[:10])
    return [each.owner for each in originals if each.fingerprint == originals[0].fingerprint]


def tidy_originals(owner: User) -> None:
    """Drop the bytes of purged suggestions and of uploads that a crash cut short."""
    stored = object_storage.contents(f"{object_storage.folder_of(owner)}/files")
    with owner_scope(owner.pk):
        lock_account(owner)
        claimed = set(Original.objects.filter(owner=owner).values_list("item", flat=True))
        strays = {item for item, written_at in stored.items() if written_at < timezone.now() - _STRAY_AFTER}
        _release_unused(owner.pk, claimed | strays)
