"""Brings a vault's items into an account, one at a time, overwriting nothing."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Refusal, Unavailable
from accounts.quotas import lock_account
from contexts.changes.models import Change
from contexts.changes.services.commit import commit
from contexts.changes.signals import content_changed
from contexts.core.access import Access, Tier
from contexts.core.items import Item
from contexts.core.kind import Edit, kinds
from contexts.core.models import Source
from contexts.core.results import Status
from contexts.features.sources.services import sources_add
from contexts.features.vault import layout
from contexts.features.vault.history import History
from contexts.features.vault.layout import MANIFEST
from contexts.features.vault.reader import Read, Reader, StoredItem, damage_to, damaged
from contexts.grammar import derive_slug
from contexts.kinds.files import originals
from contexts.kinds.files.kind import FILES
from contexts.kinds.files.models import File, Original
from contexts.kinds.files.services.uploads import examine
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.text import read_head, read_new

__all__ = ["MANIFEST", "Restored", "Vault", "VaultItem"]

_SOURCE_KEY = "source:"


@dataclass(frozen=True)
class VaultItem:
    key: str
    # `source`, `setting`, `release`, `fact`, the name of a kind, or `other` for a file that is no part of the format.
    kind: str
    source: str
    title: str
    tier: int = Tier.PRIVATE
    # Why it cannot be restored.
    problem: str = ""


@dataclass(frozen=True)
class Restored:
    status: Status
    # Its id in the account. A page gets `-2` if its name was taken.
    item: str
    remark: str = ""


class Vault:
    def __init__(self, *, paths: Iterable[str], read: Read, is_rebuild: bool = False) -> None:
        """A rebuild finds the originals in storage already, ignores quotas, and adds no import step to history."""
        self.reader = Reader(paths, read)
        self.is_rebuild = is_rebuild

    def items(self) -> Iterator[VaultItem]:
        for source in self.reader.manifest.sources:
            yield VaultItem(_SOURCE_KEY + source.name, "source", source.name, source.name)
        for kind, path in self.paths_by_kind():
            try:
                with damage_to(path):
                    found = self.reader.find(path)
                    listed = VaultItem(path, kind, found.source, _title(found), found.kind.tier(found.state))
            except Unavailable:
                raise
            except Refusal as refusal:
                listed = VaultItem(path, kind, "", path, problem=refusal.message)
            yield listed
        for path in sorted(filter(_is_foreign, self.reader.paths)):
            problem = _("It is no part of a OneSelf export. Import or upload it by itself.")
            yield VaultItem(path, "other", "", path, problem=problem)

    def paths_by_kind(self) -> list[tuple[str, str]]:
        """The kind and path of each item. Files come first, since pages attach them."""
        names = {kind.name for kind in kinds()} - {PAGE.name}
        records = filter(None, map(layout.RECORD_PATH.fullmatch, self.reader.paths))
        keys = [(record["kind"], record[0]) for record in records if record["kind"] in names]
        keys += [(PAGE.name, path) for path in self.reader.paths if layout.PAGE_PATH.fullmatch(path)]
        return sorted(keys, key=lambda key: (key[0] != FILES.name, key))

    def is_source(self, key: str) -> bool:
        return key.startswith(_SOURCE_KEY)

    def restore(self, access: Access, key: str) -> Restored:
        """Call it in the owner's scope. A refusal leaves nothing of the item behind."""
        access.require_owner()
        with damage_to(key), transaction.atomic():
            lock_account(access.owner)
            if self.is_source(key):
                return self.restore_source(access, key.removeprefix(_SOURCE_KEY))
            found = self.reader.find(key)
            self.restore_source(access, found.source)
            item, is_there = place_for(access, found)
            if is_there:
                return Restored("duplicate", item)
            found = replace(found, item=item)
            if found.kind is FILES:
                self._restore_file(access, found)
            else:
                self._save(access, found)
            return Restored("saved", item)

    def restore_source(self, access: Access, name: str) -> Restored:
        if Source.objects.filter(owner=access.owner, name=name, deleted_at=None).exists():
            return Restored("duplicate", name)
        purpose = next((source.purpose for source in self.reader.manifest.sources if source.name == name), "")
        added = sources_add(access, id=name, purpose=purpose)
        return Restored("saved" if added.status == "saved" else "duplicate", added.id)

    def _restore_file(self, access: Access, found: StoredItem) -> None:
        data, sha256 = self.reader.original(found.item), found.state["sha256"]
        if hashlib.sha256(data).hexdigest() != sha256:
            raise damaged(found.state["name"])
        if not self.is_rebuild:
            # The type comes from the bytes, as for any upload.
            state = examine(data, filename=found.state["name"], claimed_type=found.state["media_type"])
            found = replace(found, state=state)
        if Original.objects.filter(owner=access.owner, item=found.item).exists():
            if not File.with_deleted.filter(owner=access.owner, public_id=found.item, sha256=sha256).exists():
                raise _taken()
            self._save(access, found)
            return
        originals.claim(access.owner, found.item, sha256=sha256, size=len(data))
        self._save(access, found)
        if not self.is_rebuild:
            originals.write_original(access.owner, found.item, data)

    def _save(self, access: Access, found: StoredItem) -> None:
        if found.kind is PAGE and not self.is_rebuild:
            read_new(found.state["markdown"])
        # An item that comes back from this account's own trash has its history already.
        trashed = _earlier_copy(access, found)
        identity = found.kind.unchanged(trashed).identity if trashed else found.kind.new_identity(found.item)
        history = History(access, found, identity=identity, within_quota=not self.is_rebuild)
        edit = Edit(found.kind, found.item, found.source, None, found.state, identity=identity)
        if not trashed and history.append(self.reader.steps(found), with_present=self.is_rebuild):
            found.kind.store(access.owner, edit, author=access.author)
            content_changed.send(Change, owner_id=access.owner.pk, items=[found.item])
        else:
            # The last step is the import's own, from nothing, so that undoing it removes the item.
            commit(access, [edit], action="import", within_quota=not self.is_rebuild)
        history.restore_dates_and_credits()


def place_for(access: Access, found: StoredItem) -> tuple[str, bool]:
    """The id that the item should have, and whether it is there already."""
    for number in count(1):
        item = found.item
        if number > 1:
            source, _slash, slug = item.partition("/")
            item = f"{source}/{derive_slug(slug[:45])}-{number}"
        if (earlier := _earlier_copy(access, replace(found, item=item))) and earlier.deleted_at is None:
            return earlier.public_id, True
        if not found.kind.model.objects.filter(owner=access.owner, public_id=item).exists():
            return item, False
        if found.kind is not PAGE:
            break
    raise _taken()


def _earlier_copy(access: Access, found: StoredItem) -> Item | None:
    """The item that has had this state under this id, so that importing again adds nothing after an edit or a move."""
    changes = Change.objects.applied().filter(
        owner=access.owner, item=found.item, version=found.kind.version(found.state)
    )
    rows = found.kind.with_identities(access.owner, list(changes.values_list("identity", flat=True)))
    copy: Item | None = rows.order_by("-deleted_at").first()
    return copy


def _taken() -> Conflict:
    return Conflict(_("This account already has another version of this item, which was kept."))


def _title(found: StoredItem) -> str:
    if found.kind is PAGE:
        return read_head(found.state["markdown"]).title or found.item.partition("/")[2]
    return " ".join(found.kind.describe(found.state).strip().partition("\n")[0].replace("\0", "").split())[:200]


def _is_foreign(path: str) -> bool:
    is_hidden = path.startswith(".") or "/." in path
    is_known = (
        layout.PAGE_PATH.fullmatch(path) or layout.ORIGINAL_PATH.fullmatch(path) or layout.RELEASE_PATH.fullmatch(path)
    )
    return not (is_hidden or is_known or path in (layout.README, layout.MISSING))
