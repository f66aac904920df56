"""Gives a restored item its past: earlier versions, dates, and who wrote what."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from accounts.models import Actor
from accounts.quotas import charge, require_room
from contexts.changes.models import Change
from contexts.changes.storage import store_states
from contexts.core.access import Access
from contexts.core.kind import State
from contexts.features.vault.layout import Author, PageStep, Record, Step
from contexts.features.vault.reader import StoredItem
from contexts.grammar import derive_slug
from contexts.kinds.files.kind import FILES
from contexts.kinds.pages import fact_history
from contexts.kinds.pages.authorship import join_moved_facts, save_steps, show_authors
from contexts.kinds.pages.kind import PAGE, text_of
from contexts.kinds.pages.models import FactVersion, TimelineEntry

_STEPS_AT_ONCE = 200
_BYTES_AT_ONCE = 4 * 2**20


class History:
    def __init__(self, access: Access, found: StoredItem, *, identity: str, within_quota: bool) -> None:
        self.owner = access.owner
        self.found, self.identity, self.within_quota = found, identity, within_quota
        self._actors: dict[Author, Actor] = {}
        # The last change made, and the state that it left.
        self._last: Change | None = None
        self._state: State | None = None
        self._unsaved: list[Change] = []
        self._fact_steps: list[fact_history.Step] = []

    def actor(self, author: Author) -> Actor:
        """Grants are not imported, so every author but the owner becomes an actor with a name and no rights."""
        if author.kind == Actor.Kind.OWNER:
            return self.owner.actor
        if author not in self._actors:
            self._actors[author], _is_new = Actor.objects.get_or_create(
                owner=self.owner, kind=Actor.Kind.FORMER, label=author.label
            )
        return self._actors[author]

    def append(self, steps: Iterable[tuple[Step, State | None]], *, with_present: bool) -> bool:
        """Returns whether the history now ends in the present state. Without `with_present`, that step is left out."""
        held = None
        for step, state in steps:
            if held:
                self._add(*held)
            # A file has only ever had one state.
            held = step, self.found.state if state and self.found.kind is FILES else state
        is_present = held is not None and held[1] == self.found.state
        if held and (with_present or not is_present):
            self._add(*held)
        self._save()
        return is_present and with_present

    def restore_dates_and_credits(self) -> None:
        record, kind = self.found.record, self.found.kind
        if record is None:
            return
        rows = kind.with_identities(self.owner, [self.identity])
        rows.update(created_at=record.created_at, updated_at=record.updated_at)
        if kind is PAGE:
            self._credit(FactVersion.objects.filter(owner=self.owner, page=self.identity, removed_by=None), record)
            self._credit(TimelineEntry.objects.filter(owner=self.owner, page__in=rows), record)
            show_authors(self.owner, [self.identity])
            join_moved_facts(self.owner, self.identity)

    def _credit(self, rows: QuerySet[Any], record: Record) -> None:
        changed = []
        for row in rows:
            if credit := record.credits.get(row.short_id):
                stated = self.actor(credit.author).pk, credit.at
                if stated != (row.author_id, row.stated_at):
                    row.author_id, row.stated_at = stated
                    changed.append(row)
        rows.bulk_update(changed, ["author", "stated_at"], batch_size=200)

    def _add(self, step: Step, state: State | None) -> None:
        kind, last, item = self.found.kind, self._last, self._name_in(step)
        if state is None and self._state is None:
            return
        if state is not None and kind is not PAGE:
            # Refuses a state that the history page could not show.
            kind.describe(state)
        change = Change(
            owner=self.owner,
            actor=self.actor(step.author),
            action=step.action,
            kind=kind.name,
            identity=self.identity,
            item=item,
            source=item.partition("/")[0] if kind is PAGE else self.found.source,
            moved_from=last.item if last and last.item != item else "",
            version="" if state is None else kind.version(state),
            at=step.at,
        )
        cost = last.replay_cost if last else None
        store_states(change, before=self._state, after=state, field=kind.delta_field, replay_cost=cost)
        if kind is PAGE:
            self._fact_steps.append(fact_history.step_of(change, text_of(self._state), text_of(state)))
        self._last, self._state = change, state
        self._unsaved.append(change)
        if len(self._unsaved) == _STEPS_AT_ONCE or sum(one.size for one in self._unsaved) > _BYTES_AT_ONCE:
            self._save()

    def _name_in(self, step: Step) -> str:
        """A page keeps its former names, since their sources decide which agents may read those versions."""
        if isinstance(step, PageStep) and self.found.record and step.id != self.found.record.id:
            return "/".join(map(derive_slug, step.id.split("/")))
        return self.found.item

    def _save(self) -> None:
        if self._unsaved:
            Change.objects.bulk_create(self._unsaved)
            charge(self.owner.pk, size=sum(change.size for change in self._unsaved))
            save_steps(self.owner, self._fact_steps)
            self._unsaved, self._fact_steps = [], []
            if self.within_quota:
                require_room(self.owner)
