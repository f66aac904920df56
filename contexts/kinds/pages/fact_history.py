"""Gives each fact a lasting identity, by matching what a commit adds with what it, or an earlier one, removed.

A migration calls this with its own models, so it takes the model as an argument and uses only plain querysets.
"""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db.models import Q

from contexts import grammar
from contexts.changes.models import REDO, UNDO
from contexts.kinds.pages.deduplication import authored_digest, claim_of_fact, slot_of_fact
from contexts.kinds.pages.text import read

# These put back what somebody wrote earlier, who stays its author.
_RESTORING = frozenset({UNDO, REDO, "restore_page", "revert_version"})


@dataclass(frozen=True)
class Step:
    """What one saved change did to the facts of its page."""

    change: Any
    gone: list[grammar.Fact]
    added: list[grammar.Fact]
    # The text of each added fact, by its id.
    texts: dict[str, str]

    @property
    def is_import(self) -> bool:
        """An import starts the page afresh, after the history that it brought along."""
        return self.change.before is None and self.change.action == "import"


def step_of(change: Any, old_text: str, new_text: str, *, with_annotated: bool = False) -> Step:
    """A page that does not exist, or is in the trash, has the empty text.

    `with_annotated` also counts a fact as changed if only its other lines did, so that an undo puts those back.
    """
    old, new = read(old_text), read(new_text)
    gone, added = grammar.changed_facts(old, new)
    annotated = grammar.annotated_facts(old, new) if with_annotated else []
    gone, added = gone + annotated, added + annotated
    return Step(change, gone, added, grammar.fact_texts(new, {fact.id for fact in added}))


def record_steps(model: Any, owner: Any, steps: Sequence[Step], *, returns_first: bool = False) -> list[Any]:
    """Open and close the `FactVersion` rows for these steps, oldest first. Returns the new rows.

    With `returns_first`, a restored fact continues its own history, even if the commit removes another with its key.
    """
    if not any(step.gone or step.added or step.is_import for step in steps):
        return []
    ledger = _Ledger(model, owner, _related_versions(model, owner, steps), returns_first=returns_first)
    for _batch, commit in groupby(steps, lambda step: step.change.batch):
        ledger.record(list(commit))
    for change, closed in ledger.closed.items():
        if stored := [version.pk for version in closed if version.pk]:
            model.objects.filter(pk__in=stored).update(removed_by=change)
    model.objects.bulk_create(ledger.opened, batch_size=1000)
    return ledger.opened


def _related_versions(model: Any, owner: Any, steps: Sequence[Step]) -> list[Any]:
    facts = [fact for step in steps for fact in (*step.gone, *step.added)]
    ids = {id for fact in facts for id in (fact.id, fact.was) if id}
    related = Q(page__in={step.change.identity for step in steps}, short_id__in=ids)
    related |= Q(claim__in={claim_of_fact(owner, fact) for step in steps for fact in step.added})
    related |= Q(page__in=[step.change.identity for step in steps if step.is_import])
    versions = model.objects.filter(owner_id=owner.pk)
    found = {version.pk: version for version in versions.filter(related)}
    if removed := {version.fact for version in found.values() if version.removed_by_id}:
        found |= {version.pk: version for version in versions.filter(fact__in=removed, removed_by=None)}
    return [found[pk] for pk in sorted(found)]


class _Ledger:
    def __init__(self, model: Any, owner: Any, versions: Iterable[Any], *, returns_first: bool) -> None:
        self.model, self.owner, self.returns_first = model, owner, returns_first
        self.opened: list[Any] = []
        self.closed: dict[int, list[Any]] = defaultdict(list)
        # The versions that pages hold now, by page and short id. Then the pages that hold each fact.
        self._open: dict[str, dict[str, Any]] = defaultdict(dict)
        self._pages: dict[uuid.UUID, list[str]] = defaultdict(list)
        # The latest version under each of `_keys`.
        self._latest: dict[tuple[Any, ...], Any] = {}
        for version in versions:
            self._index(version)

    def record(self, steps: Sequence[Step]) -> None:
        """The steps of one commit."""
        # What this commit removed, under each key by which an added fact can continue it.
        removed: dict[tuple[Any, ...], Any] = {}
        for step in steps:
            page = step.change.identity
            if step.is_import:
                for version in list(self._open[page].values()):
                    removed["id", page, version.short_id] = self._close(version, step)
            for fact in step.gone:
                if version := self._open[page].get(fact.id):
                    self._close(version, step)
                    removed["id", page, fact.id] = removed["claim", version.claim] = version
                    if version.slot and not version.is_past:
                        removed["slot", version.slot] = version
        for step in steps:
            reworded = self._reworded_in_place(step, removed)
            # Current facts first, since a past value names the id of its successor.
            for fact in sorted(step.added, key=lambda fact: bool(fact.ended)):
                self._add(fact, step, removed, reworded.get(fact.id))

    def _add(self, fact: grammar.Fact, step: Step, removed: dict[tuple[Any, ...], Any], reworded: Any) -> None:
        change, page, claim = step.change, step.change.identity, claim_of_fact(self.owner, fact)
        version = self.model(
            owner_id=self.owner.pk,
            page=page,
            short_id=fact.id,
            statement=fact.statement,
            text=step.texts[fact.id],
            claim=claim,
            slot=slot_of_fact(self.owner, fact),
            size=len(step.texts[fact.id].encode()),
            digest=authored_digest(fact),
            is_past=bool(fact.ended),
            author_id=change.actor_id,
            stated_at=change.at,
            added_by_id=change.pk,
        )
        same_id, same_words = removed.get(("id", page, fact.id)), removed.get(("claim", claim))
        same_key = None if fact.ended else removed.get(("slot", version.slot))
        replaced, returning = same_key or reworded or self._open[page].get(fact.was), self._returning(version, step)
        is_restored = self.returns_first and change.action in _RESTORING
        earlier = same_id or same_words or ((returning or replaced) if is_restored else (replaced or returning))
        version.fact = earlier.fact if earlier else uuid.uuid4()

        restored = self._latest.get((version.fact, version.digest)) if change.action in _RESTORING else None
        if originals := [one for one in (same_id, same_words, restored) if one and one.digest == version.digest]:
            original: Any = originals[0]
            version.author_id, version.stated_at = original.author_id, original.stated_at
            version.vouched_by = list(original.vouched_by)
            # Marking or dating someone else's fact, in its place, vouches for it.
            is_marked = version.text != original.text and original is same_id and not version.is_past
            if is_marked and change.action not in _RESTORING and change.actor_id != version.author_id:
                version.vouched_by = sorted({*version.vouched_by, change.actor_id})
        self.opened.append(version)
        self._index(version)

    def _returning(self, version: Any, step: Step) -> Any:
        """The last version of a fact that was removed earlier, and now comes back."""
        same_id = self._latest.get(("id", version.page, version.short_id))
        if same_id and set(self._pages[same_id.fact]) <= {version.page}:
            return same_id
        keys = [("claim", version.page, version.claim)]
        # An id that is not written in the page comes from the words, so on another page it proves nothing.
        if version.short_id in version.text or step.change.action in _RESTORING:
            keys.append(("both", version.short_id, version.claim))
        return next((found for key in keys if (found := self._latest.get(key)) and not self._pages[found.fact]), None)

    def _reworded_in_place(self, step: Step, removed: dict[tuple[Any, ...], Any]) -> dict[str, Any]:
        """A fact with no written id gets another when it is reworded. The delta shows which one it was."""
        kept = {fact.id for fact in step.added} & {fact.id for fact in step.gone}
        gone = (removed.get(("id", step.change.identity, fact.id)) for fact in step.gone if fact.id not in kept)
        old = {_statement_line(one.text): one for one in gone if one and one.short_id not in one.text}
        new = {_statement_line(text): id for id, text in step.texts.items() if id not in text and id not in kept}
        pairs = {}
        for _offset, removed_lines, added_lines in step.change.delta if old and new else ():
            was = [old[line] for line in removed_lines.splitlines() if line in old]
            now = [new[line] for line in added_lines.splitlines() if line in new]
            if len(was) == len(now) == 1:
                pairs[now[0]] = was[0]
        return pairs

    def _close(self, version: Any, step: Step) -> Any:
        version.removed_by_id = step.change.pk
        self.closed[step.change.pk].append(version)
        del self._open[version.page][version.short_id]
        self._pages[version.fact].remove(version.page)
        return version

    def _index(self, version: Any) -> None:
        if version.removed_by_id is None:
            self._open[version.page][version.short_id] = version
            self._pages[version.fact].append(version.page)
        self._latest |= dict.fromkeys(_keys(version), version)


def _keys(version: Any) -> list[tuple[Any, ...]]:
    return [
        ("id", version.page, version.short_id),
        ("claim", version.page, version.claim),
        ("both", version.short_id, version.claim),
        (version.fact, version.digest),
    ]


def _statement_line(text: str) -> str:
    return next((line for line in text.splitlines() if "statement" in line.lower()), text)
