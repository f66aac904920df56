"""Gives a restored item its past: earlier versions, dates, and who wrote what."""

from collections.abc import Iterable

from accounts.models import Actor
from accounts.quotas import charge, require_room
from contexts.changes.models import Change
from contexts.changes.services.commit import size_of
from contexts.core.access import Access
from contexts.core.kind import State
from contexts.features.vault.layout import Author, Step
from contexts.features.vault.reader import Found
from contexts.kinds.files.kind import FILES
from contexts.kinds.pages.models import Fact, Record, TimelineEntry

_BATCH = 20


class History:
    def __init__(self, access: Access, found: Found) -> None:
        self.owner = access.owner
        self.found = found
        # The state that the last appended step left.
        self.previous: State | None = None
        self._actors: dict[Author, Actor] = {}

    def actor(self, author: Author) -> Actor:
        """Grants do not travel, so every author but the owner becomes a name with no rights."""
        if author.kind == Actor.Kind.OWNER:
            return self.owner.actor
        if author not in self._actors:
            self._actors[author], _is_new = Actor.objects.get_or_create(
                owner=self.owner, kind=Actor.Kind.FORMER, label=author.label
            )
        return self._actors[author]

    def append_all_but_last(self, steps: Iterable[tuple[Step, State | None]], *, within_quota: bool) -> Step | None:
        """Returns the step that made the present state, which is for `commit` to take, if the history has one."""
        changes: list[Change] = []
        held = None
        for step, state in steps:
            if held:
                changes.append(self._change(*held))
            # A file has only ever had one state.
            held = step, self.found.state if state and self.found.kind is FILES else state
            if len(changes) == _BATCH:
                self._append(changes, within_quota)
                changes = []
        if held and held[1] != self.found.state:
            changes.append(self._change(*held))
            held = None
        self._append(changes, within_quota)
        return held[0] if held else None

    def restore_dates_and_credits(self) -> None:
        record, item = self.found.record, self.found.item
        if record is None:
            return
        rows = self.found.kind.model.objects.filter(owner=self.owner, public_id=item)
        rows.update(created_at=record.created_at, updated_at=record.updated_at)
        models: list[type[Record]] = [Fact, TimelineEntry] if record.credits else []
        for model in models:
            statements = model._base_manager.filter(owner=self.owner, page__public_id=item).only("public_id")
            credited = [statement for statement in statements if statement.short_id in record.credits]
            for statement in credited:
                credit = record.credits[statement.short_id]
                statement.author, statement.stated_at = self.actor(credit.author), credit.at
            model._base_manager.bulk_update(credited, ["author", "stated_at"], batch_size=200)

    def _change(self, step: Step, state: State | None) -> Change:
        kind = self.found.kind
        if state is not None:
            # Refuses a state that the history page could not show.
            kind.describe(state)
        before, self.previous = self.previous, state
        return Change(
            owner=self.owner,
            actor=self.actor(step.author),
            action=step.action,
            kind=kind.name,
            item=self.found.item,
            source=self.found.source,
            before=before,
            after=state,
            version="" if state is None else kind.version(state),
            size=size_of(state),
            at=step.at,
        )

    def _append(self, changes: list[Change], within_quota: bool) -> None:
        if changes:
            Change.objects.bulk_create(changes)
            charge(self.owner.pk, size=sum(change.size for change in changes))
            if within_quota:
                require_room(self.owner)
