"""Keeps each account's vault in storage in step with the database, a few seconds behind."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

from accounts import object_storage
from accounts.jobs import background
from accounts.models import RetiredHandle, User
from accounts.tenancy import owner_scope
from contexts.core.kind import kind_of
from contexts.core.sql_cache.save import insert
from contexts.features.vault import layout
from contexts.features.vault.models import StaleItem, UnfinishedRebuild
from contexts.features.vault.writer import Copy, Writer
from contexts.kinds.pages.kind import PAGE

BATCH = 50
# After this long the job goes to the back of the queue, so that one import does not hold up other accounts.
TURN_SECONDS = 10
_STORAGE_LOCKS = 0x7661756C


def lock_storage(owner_id: int) -> None:
    """Take the lock of `vault_lock` until the transaction ends. Unlike that one, it is safe behind PgBouncer."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_STORAGE_LOCKS, owner_id % 2**31])


def note_changed_items(*, owner_id: int, items: Iterable[str], **_signal: Any) -> None:
    insert([StaleItem(owner_id=owner_id, item=item) for item in dict.fromkeys(items)])
    update_mirror.enqueue(owner_id)


def note_changed_account(*, instance: User, update_fields: frozenset[str] | None, **_signal: Any) -> None:
    if update_fields is None or not update_fields.isdisjoint(layout.Account.model_fields):
        update_mirror.enqueue(instance.pk)


# The delay gathers a burst of writes into one.
@background(name="mirror_vault", queue="bulk", delay=5)
def update_mirror(owner_id: int, key: str) -> None:
    turn_ends = time.monotonic() + TURN_SECONDS
    with vault_lock(owner_id):
        while _mirror_batch(owner_id):
            if time.monotonic() > turn_ends:
                update_mirror.enqueue(owner_id)
                return


@contextmanager
def vault_lock(owner_id: int) -> Iterator[None]:
    """Keeps the mirror from writing into a folder that is being deleted. It holds up no request's write."""
    key = [_STORAGE_LOCKS, owner_id % 2**31]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s, %s)", key)
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s, %s)", key)


def is_being_deleted_or_rebuilt(owner: User) -> bool:
    """Whether the account is being deleted or rebuilt. Call it in the owner's scope."""
    is_closing = RetiredHandle.objects.filter(handle=owner.handle).exists()
    return is_closing or UnfinishedRebuild.objects.filter(owner=owner).exists()


def _mirror_batch(owner_id: int) -> bool:
    """Mirrors one batch of stale items. Returns whether more may be waiting."""
    with owner_scope(owner_id, snapshot=True):
        owner = User.objects.filter(pk=owner_id).first()
        if owner is None or is_being_deleted_or_rebuilt(owner):
            return False
        writer, folder = Writer(owner), layout.vault_folder(owner)
        stale = StaleItem.objects.filter(owner=owner)
        items = set(stale.order_by("item").values_list("item", flat=True).distinct()[:BATCH])
        object_storage.put(f"{folder}/{layout.MANIFEST}", writer.manifest())
        gone = set(items)
        for kind in {kind_of(item) for item in items}:
            for copy in writer.copies(kind, items):
                gone.remove(copy.item)
                _store(writer, folder, copy)
        for item in gone:
            _remove(folder, item)
        # The snapshot hides the rows of later changes, so those stay.
        stale.filter(item__in=items).delete()
    return len(items) == BATCH


def _store(writer: Writer, folder: str, copy: Copy) -> None:
    """Writes history before the record that names it, so that a crash leaves the item restorable."""
    versions = f"{folder}/{layout.versions_folder(copy.item)}"
    stored = object_storage.contents(versions) if kind_of(copy.item) is PAGE else {}
    missing = {name: changes for name, changes in copy.history.items() if name not in stored}
    for files in (writer.history_files(copy.item, missing), copy.files.items()):
        for path, data in files:
            object_storage.put(f"{folder}/{path}", data)
    for name in stored.keys() - copy.history.keys():
        object_storage.remove(f"{versions}/{name}")


def _remove(folder: str, item: str) -> None:
    if kind_of(item) is PAGE:
        object_storage.remove(f"{folder}/{layout.page_path(item)}")
        object_storage.remove_folder(f"{folder}/{layout.versions_folder(item)}")
    object_storage.remove(f"{folder}/{layout.record_path(item)}")
