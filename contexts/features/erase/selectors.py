"""Finding what can be erased: items, and facts with every wording that they have had."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from contexts.changes.models import Change
from contexts.changes.selectors.history import edit_of
from contexts.core.access import Access
from contexts.core.kind import Kind, State, kind_named, kinds, no_such_item
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import FactVersion, Page
from contexts.search.models import Passage

MOST_LISTED = 20


@dataclass(frozen=True)
class ErasableItem:
    kind: Kind[Any]
    identity: str
    id: str
    # What it says, or last said.
    state: State
    deleted_at: datetime | None = None


@dataclass(frozen=True)
class TrashedItem:
    kind: Kind[Any]
    id: str
    text: str
    deleted_at: datetime


@dataclass(frozen=True)
class ErasableFact:
    """A fact, or one of its values, through time."""

    # Of all its values, the latest first.
    all_versions: list[FactVersion]
    # Set if only the value with this claim is meant.
    claim: str = ""

    @property
    def versions(self) -> list[FactVersion]:
        return [version for version in self.all_versions if self.claim in ("", version.claim)]

    @property
    def statements(self) -> list[str]:
        return list(dict.fromkeys(version.statement for version in self.versions))

    @property
    def values(self) -> list[FactVersion]:
        """A version for each value, the present one first."""
        values: dict[str, FactVersion] = {}
        for version in sorted(self.all_versions, key=lambda one: one.is_past or one.removed_by_id is not None):
            values.setdefault(version.claim, version)
        return list(values.values())


def find_item(access: Access, *, id: str) -> ErasableItem:
    """By its identity, its id or a former id. One that was only ever suggested has no row, but has words to erase."""
    access.require_owner()
    for kind in kinds():
        rows = kind.model.with_deleted.filter(Q(public_id=id) | Q(**{kind.identity_field: id}), owner=access.owner)
        # PostgreSQL sorts nulls first here, so a live item comes before those in the trash.
        if row := rows.order_by("-deleted_at").first():
            identity = getattr(row, kind.identity_field)
            return ErasableItem(kind, identity, row.public_id, kind.state_of(row), row.deleted_at)
    changes = Change.objects.filter(Q(identity=id) | Q(item=id), owner=access.owner, after__isnull=False)
    if not id or (change := changes.last()) is None:
        raise no_such_item(id)
    kind = kind_named(change.kind)
    if kind.with_identities(access.owner, [change.identity]).exists():
        return find_item(access, id=change.identity)
    return ErasableItem(kind, change.identity, change.item, edit_of(change).after or {})


def find_fact(access: Access, *, id: str, value: str = "") -> ErasableFact:
    """`id` is one that the fact has or once had. `value` is the claim of one of its values, to erase that alone.

    The id of a past value stands for that value, unless the present one says the same or `value` is `all`.
    """
    access.require_owner()
    name, _hash_sign, short_id = id.partition("#")
    own = FactVersion.objects.filter(owner=access.owner)
    named = Change.objects.filter(Q(item=name) | Q(identity=name), owner=access.owner).values("identity")
    candidates = own.filter(page__in=named, short_id=short_id).order_by("-removed_by", "-pk")
    version = candidates.filter(claim=value).first() or candidates.first()
    if version is None:
        raise no_such_item(id)
    versions = list(own.filter(fact=version.fact).order_by("-pk"))
    present = {one.claim for one in versions if not one.is_past and one.removed_by_id is None}
    if not value and version.is_past and present and version.claim not in present:
        value = version.claim
    fact = ErasableFact(versions, "" if value == "all" else value)
    if not fact.versions:
        raise no_such_item(id)
    return fact


def pages_holding(access: Access, fact: ErasableFact) -> QuerySet[Page]:
    """Now or in their history."""
    return PAGE.with_identities(access.owner, {version.page for version in fact.versions}).only("public_id")


def same_words_elsewhere(access: Access, fact: ErasableFact) -> list[str]:
    """The items that say the same words in their own right, or once did. Erasing the fact leaves them."""
    access.require_owner()
    names = dict(pages_holding(access, fact).values_list("identity", "public_id"))
    own_ids = [f"{names.get(version.page)}#{version.short_id}" for version in fact.versions]
    statements = fact.statements[:MOST_LISTED]
    passages = Passage.objects.filter(_containing("text", statements), owner=access.owner).exclude(entry_id__in=own_ids)
    trashed = Page.with_deleted.filter(_containing("markdown", statements), owner=access.owner).exclude(deleted_at=None)
    others = FactVersion.objects.filter(_containing("statement", statements), owner=access.owner)
    once_held = others.exclude(fact=fact.versions[0].fact).values("page")
    pages = Page.with_deleted.filter(owner=access.owner, identity__in=once_held)
    found = [
        *passages.order_by("item").values_list("item", flat=True).distinct()[:MOST_LISTED],
        *trashed.exclude(identity__in=names).values_list("public_id", flat=True)[:MOST_LISTED],
        *pages.values_list("public_id", flat=True)[:MOST_LISTED],
    ]
    return list(dict.fromkeys(found))


def removed_facts(access: Access, *, page: str = "", words: str = "") -> QuerySet[FactVersion]:
    """Each wording that is left only in history or the trash, the latest first. `page` is an identity."""
    access.require_owner()
    own = FactVersion.objects.filter(owner=access.owner)
    later = own.filter(Q(pk__gt=OuterRef("pk")) | Q(removed_by=None), fact=OuterRef("fact"), claim=OuterRef("claim"))
    removed = own.filter(~Exists(later), removed_by__isnull=False, text__icontains=words)
    return (removed.filter(page=page) if page else removed).order_by("-removed_by", "-pk")


def trashed_items(access: Access, *, most: int, words: str = "") -> list[TrashedItem]:
    """Notes, choices and files that were deleted or undone and whose words are still kept, the latest first."""
    access.require_owner()
    found: list[TrashedItem] = []
    for kind in (kind for kind in kinds() if kind is not PAGE):
        rows = kind.model.with_deleted.filter(owner=access.owner).exclude(deleted_at=None).order_by("-deleted_at")
        items = (
            TrashedItem(kind, row.public_id, kind.describe(kind.state_of(row)), row.deleted_at)
            for row in rows.iterator(chunk_size=100)
        )
        found += islice((item for item in items if words.casefold() in item.text.casefold()), most)
    return sorted(found, key=lambda item: item.deleted_at, reverse=True)[:most]


def _containing(column: str, texts: list[str]) -> Q:
    return Q(*((f"{column}__contains", text) for text in texts), _connector=Q.OR)
