"""Turns rows into the vault's files, for the mirror and the export alike. Call it in a snapshot of the owner."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import Case, F, JSONField, QuerySet, When

from accounts.models import Actor, User
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.core.items import Item
from contexts.core.kind import Kind
from contexts.core.models import Source
from contexts.core.sql_cache import compiled
from contexts.features.vault import layout
from contexts.features.vault.layout import Account, Author, Credit, Manifest, Record, SourceEntry, Step
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Fact, TimelineEntry

Files = dict[str, bytes]

# Each may be as long as a page.
VERSIONS_AT_ONCE = 20


@dataclass(frozen=True)
class Copy:
    """One item as files. A page's earlier texts are only named, since most are in storage already."""

    item: str
    files: Files
    # The change that holds each earlier text, by its hash.
    earlier: Mapping[str, int] = field(default_factory=dict)


class Writer:
    def __init__(self, owner: User) -> None:
        self.owner = owner
        self.access = Access.of_owner(owner)
        self.authors = {actor.pk: Author.model_validate(actor) for actor in _actors(owner)}

    def manifest(self) -> bytes:
        verified = self.owner.email.upper() in map(str.upper, _verified_emails(self.owner))
        account = Account.model_validate({**vars(self.owner), "email_verified": verified})
        sources = [SourceEntry.model_validate(source) for source in _sources(self.access)]
        return Manifest(version=layout.VERSION, account=account, sources=sources).as_bytes()

    def kept(self, kind: Kind[Any]) -> QuerySet[Any]:
        return _kept(self.access, kind.model)

    def copies(self, kind: Kind[Any], items: Collection[str]) -> Iterator[Copy]:
        """Of those of the items that are of this kind and are kept."""
        rows = _kept_of(self.access, list(items), model=kind.model)
        histories = self._histories([row.public_id for row in rows])
        credited = self._credits(rows) if kind is PAGE else {}
        for row in rows:
            item, state, history = row.public_id, kind.state_of(row), histories[row.public_id]
            files, earlier = {}, {}
            if kind is PAGE:
                files[layout.page_path(item)] = state.pop("markdown").encode()
                state["hash"] = row.hash
                earlier = {
                    step.state["hash"]: pk
                    for pk, step in history.items()
                    if step.state and step.state["hash"] != row.hash
                }
            record = Record(
                id=item,
                source=row.source,
                created_at=row.created_at,
                updated_at=row.updated_at,
                state=state,
                history=list(history.values()),
                credits=credited.get(row.pk, {}),
            )
            yield Copy(item, {**files, layout.record_path(item): record.as_bytes()}, earlier)

    def versions(self, item: str, changes: Collection[int]) -> Iterator[tuple[str, bytes]]:
        """Each version's text comes last, so a version whose text is stored is whole."""
        ordered = sorted(changes)
        for start in range(0, len(ordered), VERSIONS_AT_ONCE):
            for version, after in _states(self.owner, item, ordered[start : start + VERSIONS_AT_ONCE]):
                state = dict(after or {})
                path, text = f"{layout.versions_folder(item)}/{version}", state.pop("markdown")
                if state:
                    yield f"{path}.json", json.dumps(state).encode()
                yield f"{path}.md", text.encode()

    def _histories(self, items: list[str]) -> dict[str, dict[int, Step]]:
        histories: dict[str, dict[int, Step]] = defaultdict(dict)
        for pk, item, at, actor, action, version, state in _steps(self.owner, items):
            state = state or ({"hash": version} if version else None)
            histories[item][pk] = Step(at=at, author=self.authors[actor], action=action, state=state)
        return histories

    def _credits(self, pages: list[Any]) -> dict[int, dict[str, Credit]]:
        credited: dict[int, dict[str, Credit]] = defaultdict(dict)
        for model in (Fact, TimelineEntry):
            for page, public_id, author, at in _authored([page.pk for page in pages], model=model):
                credited[page][public_id.partition("#")[2]] = Credit(at=at, author=self.authors[author])
        return credited


def _kept(access: Access, model: type[Item]) -> QuerySet[Any]:
    """The trash is no part of the vault, so nothing deleted can come back from it."""
    return access.visible(model.objects.order_by("pk"))


@compiled
def _kept_of(access: Access, items: list[str], *, model: type[Item]) -> QuerySet[Any]:
    return _kept(access, model).filter(public_id__any=items)


@compiled
def _actors(owner: User) -> QuerySet[Actor]:
    return Actor.objects.filter(owner=owner)


@compiled
def _verified_emails(owner: User) -> QuerySet[Any, str]:
    emails: QuerySet[Any, str] = EmailAddress.objects.filter(user=owner, verified=True).values_list("email", flat=True)
    return emails


@compiled
def _sources(access: Access) -> QuerySet[Source]:
    return access.sources()


@compiled
def _states(owner: User, item: str, ids: list[int]) -> QuerySet[Change, Any]:
    return Change.objects.filter(owner=owner, item=item, id__any=ids).order_by("pk").values_list("version", "after")


@compiled
def _steps(owner: User, items: list[str]) -> QuerySet[Change, Any]:
    # A page's states stay unread: a busy page has thousands, each as long as the page.
    small_state = Case(When(kind=PAGE.name, then=None), default=F("after"), output_field=JSONField())
    changes = Change.objects.applied().filter(owner=owner, item__any=items).order_by("pk")
    return changes.values_list("pk", "item", "at", "actor", "action", "version", small_state)


@compiled
def _authored(pages: list[int], *, model: type[Fact | TimelineEntry]) -> QuerySet[Any, Any]:
    rows = model._base_manager.filter(page__id__any=pages, author__isnull=False).order_by("public_id")
    return rows.values_list("page", "public_id", "author", "stated_at")
