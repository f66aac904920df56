"""Repairs a vault that differs from the database: after a lost object, a crash, or a restore from backup."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from accounts import object_storage
from accounts.jobs import background
from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.core.kind import kinds
from contexts.features.vault import layout
from contexts.features.vault.models import LONGEST_ITEM
from contexts.features.vault.services.mirror import is_being_deleted_or_rebuilt, note_changed_items, vault_lock
from contexts.features.vault.writer import Writer
from contexts.kinds.files.originals import tidy_originals
from contexts.kinds.pages.kind import PAGE

_EVERYTHING = "everything"


def rewrite_vault(owner_id: int) -> None:
    """Have the workers write every item again, and drop whatever the database lacks."""
    check_storage.enqueue(owner_id, _EVERYTHING)


@background(name="check_storage", queue="bulk")
def check_storage(owner_id: int, key: str) -> None:
    owner = User.objects.get(pk=owner_id)
    with owner_scope(owner_id):
        if is_being_deleted_or_rebuilt(owner):
            return
    tidy_originals(owner)
    folder = layout.vault_folder(owner)
    with vault_lock(owner_id):
        stored = object_storage.contents(folder)
        for path in stored:
            if f"/{object_storage.DRAFT}" in path:
                object_storage.remove(f"{folder}/{path}")
    with owner_scope(owner_id):
        stale, writer = set(_items_in(stored)), Writer(owner)
        for kind in kinds():
            for item, updated_at in writer.kept(kind).values_list("public_id", "updated_at"):
                paths = [layout.record_path(item), *([layout.page_path(item)] if kind is PAGE else [])]
                # S3 rounds its times down to the second.
                since = updated_at.replace(microsecond=0)
                if key != _EVERYTHING and all(path in stored and stored[path] >= since for path in paths):
                    stale.discard(item)
                else:
                    stale.add(item)
        note_changed_items(owner_id=owner_id, items=stale)


def _items_in(stored: Mapping[str, datetime]) -> Iterator[str]:
    for path in stored:
        found = layout.VERSION_PATH.fullmatch(path) or layout.RECORD_PATH.fullmatch(path)
        item = found["item"] if found else path.removesuffix(".md") if layout.PAGE_PATH.fullmatch(path) else ""
        if len(item) <= LONGEST_ITEM and any(kind.recognises(item) for kind in kinds()):
            yield item
