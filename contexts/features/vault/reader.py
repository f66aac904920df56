"""Reads a vault's files. They may have been edited, or made up, so nothing in them is trusted."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from django.conf import settings
from django.db import DataError
from django.utils.translation import gettext as _
from pydantic import ValidationError

from accounts.errors import Invalid, PayloadTooLarge
from contexts.changes.storage import size_of
from contexts.core.encoding import NotText, decode_text
from contexts.core.kind import Kind, State, kinds
from contexts.core.names import clean_name
from contexts.features.vault import layout
from contexts.features.vault.layout import HistoryFile, JsonModel, Manifest, Record, Step, VersionHeader
from contexts.grammar import derive_slug
from contexts.kinds.pages.kind import PAGE, page_state
from contexts.kinds.pages.text import hash_of, read_head

# Takes a path and the most bytes that it may hold.
Read = Callable[[str, int], bytes]
JsonModelT = TypeVar("JsonModelT", bound=JsonModel)

_RECORD_BYTES = 32 * 2**20
_STATE_BYTES = 2**20


@dataclass(frozen=True)
class StoredItem:
    """An item as the vault has it. A page that someone added by hand has no record."""

    kind: Kind[Any]
    item: str
    source: str
    state: State
    record: Record | None


class Reader:
    def __init__(self, paths: Iterable[str], read: Read) -> None:
        self.paths = set(paths)
        self.read = read
        version = self._parse(layout.MANIFEST, VersionHeader).version
        if version > layout.VERSION:
            raise Invalid(
                _("This export has format version %(found)s, and this site reads up to %(known)s. It needs an upgrade.")
                % {"found": version, "known": layout.VERSION}
            )
        self.manifest = self._parse(layout.MANIFEST, Manifest)

    def find(self, path: str) -> StoredItem:
        """The item whose page or record is at this path."""
        if page := layout.PAGE_PATH.fullmatch(path):
            return self._page(path, derive_slug(page["source"]), derive_slug(page["slug"]))
        record = self._parse(path, Record)
        kind = next((kind for kind in kinds() if kind is not PAGE and kind.recognises(record.id)), None)
        if kind is None or not _is_plain(record.id) or layout.record_path(record.id) != path:
            raise damaged(path)
        for state in (record.state, *(step.state for step in record.history)):
            if size_of(state) > _STATE_BYTES:
                raise PayloadTooLarge(_("“%(path)s” holds an item that is too large.") % {"path": path})
        return StoredItem(kind, record.id, clean_name(record.source), record.state, record)

    def steps(self, found: StoredItem) -> Iterator[tuple[Step, State | None]]:
        """The item's history with whole states, one at a time. A version whose text is gone is passed over."""
        if found.record is None:
            return
        yield from self._page_steps(found.record)
        # Other kinds, and pages in format 1, where each version is a whole file.
        present = found.kind.version(found.state)
        for step in found.record.history:
            if step.state is None or found.kind is not PAGE:
                yield step, step.state
            elif step.state["hash"] == present:
                yield step, found.state
            elif (path := f"{layout.versions_folder(found.record.id)}/{step.state['hash']}") + ".md" in self.paths:
                rest = json.loads(self.read(f"{path}.json", _STATE_BYTES)) if f"{path}.json" in self.paths else {}
                yield step, _page_state(self._text(f"{path}.md", step.state["hash"]), rest.get("attached", []))

    def _page_steps(self, record: Record) -> Iterator[tuple[Step, State | None]]:
        paths = [f"{layout.versions_folder(record.id)}/{name}" for name in dict.fromkeys(record.history_files)]
        data = bytearray()
        for step in (step for path in paths if path in self.paths for step in self._parse(path, HistoryFile).steps):
            if step.text is not None:
                data = bytearray(step.text.encode())
            for offset, length, text in reversed(step.edits):
                data[offset : offset + length] = text.encode()
            if len(data) > 2 * settings.ONESELF_PAGE_BYTES:
                raise PayloadTooLarge(_("“%(path)s” holds an item that is too large.") % {"path": record.id})
            if step.state is None:
                yield step, None
            elif hashlib.sha256(data).hexdigest() == step.state["hash"]:
                yield step, _page_state(data.decode(), step.state.get("attached", []))

    def rows(self, name: str) -> list[dict[str, Any]]:
        """The rows of one of an export's lists. A vault in storage has none."""
        path = layout.list_path(name)
        if path not in self.paths:
            return []
        with damage_to(path):
            return [dict(json.loads(line)) for line in self.read(path, _RECORD_BYTES).splitlines() if line.strip()]

    def original(self, item: str) -> bytes:
        if item not in self._originals:
            raise Invalid(_("The original of this file is not in the export."))
        return self.read(self._originals[item], settings.ONESELF_FILE_BYTES)

    @cached_property
    def _originals(self) -> dict[str, str]:
        return {found["item"]: found[0] for found in map(layout.ORIGINAL_PATH.fullmatch, self.paths) if found}

    def _page(self, path: str, source: str, slug: str) -> StoredItem:
        record_path = layout.record_path(path.removesuffix(".md"))
        record = self._parse(record_path, Record) if record_path in self.paths else None
        text = self._text(path, record.state.get("hash") if record else None)
        attached = record.state.get("attached", []) if record else read_head(text).files
        return StoredItem(PAGE, f"{source}/{slug}", source, _page_state(text, attached), record)

    def _text(self, path: str, hash: str | None) -> str:
        """Byte for byte if it is as we wrote it, and otherwise in whatever encoding an editor saved it."""
        # UTF-16 takes twice the room.
        data = self.read(path, 2 * settings.ONESELF_PAGE_BYTES)
        if hash_of(text := data.decode(errors="replace")) == hash:
            return text
        try:
            return decode_text(data)
        except NotText:
            raise damaged(path) from None

    def _parse(self, path: str, model: type[JsonModelT]) -> JsonModelT:
        if path not in self.paths:
            raise damaged(path)
        try:
            return model.model_validate_json(decode_text(self.read(path, _RECORD_BYTES)))
        except (ValidationError, NotText):
            raise damaged(path) from None


def damaged(path: str) -> Invalid:
    return Invalid(_("“%(path)s” is damaged or was edited by hand. Make the export again.") % {"path": path})


@contextmanager
def damage_to(path: str) -> Iterator[None]:
    """Reports the file as damaged. A hand-edited state is arbitrary JSON, so reading it can raise any of these."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError, DataError) as error:
        raise damaged(path) from error


def _page_state(text: str, attached: Iterable[str]) -> State:
    """Attaches only files that the page attached before, so that an import gives no page access to another file."""
    listed = read_head(text).files
    return page_state(text, (item for item in attached if item in listed))


def _is_plain(item: str) -> bool:
    return item.isascii() and item.isidentifier() and len(item) <= 40
