"""The interface that every kind of item implements, and the registry of kinds.

An item's *state* is a small JSON object with everything stored about it, or None while it does not exist.
Changes, suggestions, undo and export deal only in states, so they work for every kind.

To add a kind, make an app in `contexts/kinds/` with a `Kind` subclass, and `register` it in the app's `ready`.
"""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar, cast

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from accounts.addresses import absolute
from accounts.errors import Conflict, NotFound
from accounts.models import Actor, User
from contexts.core.access import Access, Tier
from contexts.core.arguments import require_text
from contexts.core.briefing import Request, Section
from contexts.core.items import Item
from contexts.core.results import Fetched
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector

State = dict[str, Any]
ItemT = TypeVar("ItemT", bound=Item)


class MergeConflict(Conflict):
    """Two changes to one item cannot both be kept."""


@dataclass(frozen=True)
class Edit:
    """A step from one state of an item to another. `before` is the state that the author could see."""

    kind: "Kind[Any]"
    item: str
    source: str
    before: State | None
    after: State | None
    # The original author, when the caller is only restoring someone else's text.
    credit: Actor | None = None
    # Which item it is, whatever its name. Leave it empty for a new item, or one whose id never changes.
    identity: str = ""
    # The item's former id, if this edit moves it.
    moved_from: str = ""
    # The item's row, if the caller has read it under the account's lock. It saves a query.
    row: Item | None = field(default=None, compare=False, repr=False)

    @property
    def widest_tier(self) -> Tier:
        states = [state for state in (self.before, self.after) if state is not None]
        return min(map(self.kind.tier, states), default=Tier.PRIVATE)


class Kind(ABC, Generic[ItemT]):
    name: ClassVar[str]
    model: type[ItemT]
    label: ClassVar[Promise]
    plural_label: ClassVar[Promise]
    # The other kinds of search result that its items hold, with their plural labels.
    parts: ClassVar[Mapping[str, Promise]] = {}
    # Whether people choose its ids. Screens call an item with a random id by its first words.
    has_readable_id: ClassVar[bool] = False
    # Whether its text is a document, whose title and headings are searched with each passage.
    is_document: ClassVar[bool] = False
    # Whether a page can attach it.
    is_attachable: ClassVar[bool] = False
    # The state of an empty item, if the kind has one. It is the base of the merge when two authors each
    # created the item, or when its creation is undone after others added to it.
    empty: ClassVar[State | None] = None
    # The key of the state that the owner may edit before accepting a suggestion.
    text_field: ClassVar[str | None] = None
    # The key of a long text in the state, of which history stores only what changed. Its SHA-256 is the version.
    delta_field: ClassVar[str | None] = None
    # The column that changes, suggestions and receipts point at. It never changes, and no other item gets it.
    identity_field: ClassVar[str] = "public_id"

    def __init__(self, vectors: Mapping[str, Vector] | None = None) -> None:
        """`vectors` maps texts to embeddings that this call has already computed, so that indexing reuses them."""
        self.vectors = vectors

    @abstractmethod
    def recognises(self, id: str) -> bool:
        """Whether an id has this kind's shape."""

    @abstractmethod
    def state_of(self, row: ItemT) -> State: ...

    @abstractmethod
    def fill(self, row: ItemT, state: State, *, author: Actor | None) -> None:
        """Save the state into the row, then rewrite its projections. There is no author when reindexing."""

    @abstractmethod
    def clear(self, row: ItemT) -> None:
        """Remove the row's projections, search passages included."""

    @abstractmethod
    def describe(self, state: State) -> str:
        """The state as lines of text that read well in a diff."""

    @abstractmethod
    def fetch(self, access: Access, id: str) -> Fetched: ...

    @abstractmethod
    def path(self, item: str) -> str:
        """Where the owner sees the item in the app."""

    def url(self, access: Access, item: str) -> str:
        return absolute(self.path(item))

    def is_visible(self, access: Access, item: str) -> bool:
        return access.visible(self.model.objects.filter(public_id=item)).exists()

    def tier(self, state: State) -> Tier:
        return Tier.named(state.get("tier", Tier.PRIVATE.slug))

    def with_text(self, state: State, text: str) -> State:
        key = str(self.text_field)
        require_text(text, name=key)
        return {**state, key: text}

    def version(self, state: State) -> str:
        return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()

    def new_identity(self, item: str) -> str:
        return item

    def with_identities(self, owner: User, identities: Collection[str]) -> QuerySet[ItemT]:
        """Those in the trash too."""
        return self.model.with_deleted.filter(owner=owner, **{f"{self.identity_field}__in": identities})

    def unchanged(self, row: ItemT) -> Edit:
        """The item as it is, as an edit that changes nothing."""
        state = None if row.deleted_at else self.state_of(row)
        return Edit(self, row.public_id, row.source, state, state, identity=getattr(row, self.identity_field), row=row)

    def fingerprint(self, edit: Edit) -> list[str]:
        """What an edit does, apart from random ids. A suggestion with a waiting one's fingerprint is a retry."""
        subject = edit.source if edit.before is None else edit.item
        return [subject, *(self.describe(state) if state else "" for state in (edit.before, edit.after))]

    def meaning(self, owner: User, edit: Edit) -> list[str]:
        """A looser fingerprint. Once the owner rejects a suggestion, none with its meaning comes back."""
        return self.fingerprint(edit)

    def summarize(self, edit: Edit) -> dict[str, Any] | None:
        """What a list of suggestions needs to know of an edit whose states are too long to read for each row."""
        return None

    def briefing(self, access: Access, request: Request) -> list[Section]:
        """This kind's part of `who_am_i`."""
        return []

    def merge(self, *, base: State | None, ours: State | None, theirs: State | None) -> State | None:
        """Apply the step from `base` to `theirs` to `ours`, or raise `MergeConflict`."""
        if ours in (base, theirs):
            return theirs
        if theirs == base:
            return ours
        if base is None:
            raise MergeConflict(_("Something else has taken this name."))
        if ours is None or theirs is None:
            raise MergeConflict(_("One side deleted this, and the other changed it."))
        return self.merge_states(base=base, ours=ours, theirs=theirs)

    def merge_states(self, *, base: State, ours: State, theirs: State, theirs_wins: bool = False) -> State:
        """With `theirs_wins`, a part that both sides changed takes their value and is no conflict."""
        merged = dict(ours)
        for key in base.keys() | theirs.keys():
            if theirs.get(key) == base.get(key):
                continue
            if ours.get(key) not in (base.get(key), theirs.get(key)) and not theirs_wins:
                raise MergeConflict(_("Both sides changed “%(field)s”.") % {"field": key})
            merged[key] = theirs.get(key)
        return merged

    def load(self, owner: User, item: str) -> State | None:
        """The item's state, whoever may see it: for the owner's own merges, never for an answer."""
        row = self.model.objects.filter(owner=owner, public_id=item).first()
        return None if row is None else self.state_of(row)

    def rows(self, owner: User) -> Iterator[ItemT]:
        return self.model.objects.filter(owner=owner).order_by("pk").iterator(chunk_size=100)

    def store(self, owner: User, edit: Edit, *, author: Actor) -> ItemT:
        """Write the edit to the item's row. Only the write path in `contexts.changes` calls this."""
        row: Any = copy(edit.row) or _row.first(owner, edit.identity, model=self.model, column=self.identity_field)
        row = row or self.model(**{self.identity_field: edit.identity})
        row.owner = owner
        row.updated_at = timezone.now()
        if edit.after is None:
            row.deleted_at = row.updated_at
            row.save(update_fields=["updated_at", "deleted_at"])
        if edit.after is None or edit.moved_from:
            self.clear(row)
        if edit.after is not None:
            row.public_id, row.source, row.deleted_at = edit.item, edit.source, None
            row.tier = self.tier(edit.after)
            self.fill(row, edit.after, author=author)
        return cast(ItemT, row)

    def destroy(self, row: ItemT) -> None:
        """Delete the row and its projections for good. The caller deletes its history."""
        self.clear(row)
        row.delete()

    def reindex(self, owner: User) -> None:
        for row in self.rows(owner):
            self.reindex_row(owner, row)

    def reindex_row(self, owner: User, row: ItemT) -> None:
        row.owner = owner
        self.fill(row, self.state_of(row), author=None)


@compiled
def _row(owner: User, identity: str, *, model: type[Item], column: str) -> QuerySet[Any]:
    return model.with_deleted.filter(owner=owner, **{column: identity})


_kinds: dict[str, Kind[Any]] = {}


def register(kind: Kind[Any]) -> None:
    """Add a kind, from its app's `ready`."""
    _kinds[kind.name] = kind


def kinds() -> list[Kind[Any]]:
    return list(_kinds.values())


def search_kinds() -> dict[str, Promise]:
    """Every kind of search result, with its plural label."""
    return {name: label for kind in kinds() for name, label in {kind.name: kind.plural_label, **kind.parts}.items()}


def is_document(search_kind: str) -> bool:
    return search_kind in _kinds and _kinds[search_kind].is_document


def kind_named(name: str) -> Kind[Any]:
    return _kinds[name]


def kind_of(id: str) -> Kind[Any]:
    for kind in _kinds.values():
        if kind.recognises(id):
            return kind
    raise no_such_item(id)


def no_such_item(id: str) -> NotFound:
    return NotFound(_("Nothing has the id “%(id)s”. Use an id that search gave.") % {"id": id[:200]})
