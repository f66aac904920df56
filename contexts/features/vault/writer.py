"""Turns rows into the vault's files, for the mirror and the export alike. Call it in a snapshot of the owner."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import QuerySet

from accounts.models import Actor, User
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.core.items import Item
from contexts.core.kind import Kind
from contexts.core.models import Source
from contexts.core.sql_cache import compiled
from contexts.features.vault import layout
from contexts.features.vault.layout import (
    Account,
    Author,
    Credit,
    HistoryFile,
    Manifest,
    PageStep,
    Record,
    SourceEntry,
    Step,
)
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Fact, TimelineEntry

Files = dict[str, bytes]

# A write rewrites only the last of a page's history files, so these bound its cost.
STEPS_A_FILE = 100
BYTES_A_FILE = 2 * 2**20


@dataclass(frozen=True)
class Copy:
    """One item as files. A page's history files are only named, since most are in storage already."""

    item: str
    files: Files
    # The ids of the changes in each, by the file's name.
    history: Mapping[str, list[int]] = field(default_factory=dict)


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
        """The files of these items, skipping those of another kind and those in the trash."""
        rows = _kept_of(self.access, list(items), model=kind.model)
        histories = {} if kind is PAGE else self._histories([row.public_id for row in rows])
        history_files = self._history_files([row.identity for row in rows]) if kind is PAGE else {}
        credited = self._credits(rows) if kind is PAGE else {}
        for row in rows:
            item, state, files, history = row.public_id, kind.state_of(row), {}, {}
            if kind is PAGE:
                files[layout.page_path(item)] = state.pop("markdown").encode()
                state["hash"], history = row.hash, history_files[row.identity]
            record = Record(
                id=item,
                source=row.source,
                created_at=row.created_at,
                updated_at=row.updated_at,
                state=state,
                history=histories.get(item, []),
                history_files=list(history),
                credits=credited.get(row.pk, {}),
            )
            yield Copy(item, {**files, layout.record_path(item): record.as_bytes()}, history)

    def history_files(self, item: str, files: Mapping[str, list[int]]) -> Iterator[tuple[str, bytes]]:
        for name, changes in files.items():
            steps = [self._page_step(change) for change in _changes(self.owner, changes)]
            yield f"{layout.versions_folder(item)}/{name}", HistoryFile(steps=steps).as_bytes()

    def _page_step(self, change: Change) -> PageStep:
        hunks = change.hunks if change.snapshot is None else []
        return PageStep(
            at=change.at,
            author=self.authors[change.actor_id],
            action=change.action,
            id=change.item,
            state=None if change.after is None else {"hash": change.version, **change.after},
            text=change.snapshot,
            edits=[(hunk.offset, hunk.end - hunk.offset, hunk.added) for hunk in hunks],
        )

    def _history_files(self, pages: list[str]) -> dict[str, dict[str, list[int]]]:
        """A file is named by a hash of its steps and all before them, so an altered one has a new name."""
        files: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for page, steps in groupby(_page_steps(self.owner, pages), itemgetter(0)):
            digest = hashlib.sha256()
            for number, some in enumerate(_by_file(steps), 1):
                digest.update(
                    "".join(f"{version}{at}{self.authors[by].label}" for *_, version, at, by in some).encode()
                )
                files[page][f"{number:04}-{digest.hexdigest()[:16]}.json"] = [step[1] for step in some]
        return files

    def _histories(self, items: list[str]) -> dict[str, list[Step]]:
        histories = defaultdict(list)
        for item, at, actor, action, state in _steps(self.owner, items):
            histories[item].append(Step(at=at, author=self.authors[actor], action=action, state=state))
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


def _by_file(steps: Iterable[Any]) -> Iterator[list[Any]]:
    some, size = [], 0
    for step in steps:
        some.append(step)
        size += step[2]
        if len(some) == STEPS_A_FILE or size > BYTES_A_FILE:
            yield some
            some, size = [], 0
    if some:
        yield some


@compiled
def _changes(owner: User, ids: list[int]) -> QuerySet[Change]:
    return Change.objects.filter(owner=owner, id__any=ids).order_by("pk")


@compiled
def _page_steps(owner: User, pages: list[str]) -> QuerySet[Change, Any]:
    changes = Change.objects.applied().filter(owner=owner, identity__any=pages).order_by("identity", "pk")
    return changes.values_list("identity", "pk", "size", "version", "at", "actor")


@compiled
def _steps(owner: User, items: list[str]) -> QuerySet[Change, Any]:
    changes = Change.objects.applied().filter(owner=owner, identity__any=items).order_by("pk")
    return changes.values_list("item", "at", "actor", "action", "after")


@compiled
def _authored(pages: list[int], *, model: type[Fact | TimelineEntry]) -> QuerySet[Any, Any]:
    rows = model._base_manager.filter(page__id__any=pages, author__isnull=False).order_by("public_id")
    return rows.values_list("page", "public_id", "author", "stated_at")
