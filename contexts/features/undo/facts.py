"""What an undo does to facts. It follows each by its identity, to whichever page holds it now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, Q
from django.utils.translation import gettext as _

from accounts.models import Actor, User
from contexts.changes.models import Change, ChangeQuerySet
from contexts.core.access import Tier
from contexts.features.undo.audience import tiers_before, would_show_more
from contexts.features.undo.fact_fields import without_change
from contexts.features.undo.page_facts import PageFacts
from contexts.kinds.pages.models import FactVersion


@dataclass(frozen=True)
class Kept:
    """A fact on which a change cannot be taken back."""

    change: int
    page: str
    statement: str
    reason: str
    is_final: bool = False


@dataclass(frozen=True)
class _Event:
    """What one commit did to one fact."""

    changes: list[int]
    actor: int
    added: list[FactVersion]
    removed: list[FactVersion]
    batch: UUID
    is_chosen: bool
    undone_by: UUID | None
    is_deletion: bool

    def is_succeeded_by(self, version: FactVersion) -> bool:
        """Whether a version that is held now stands where this event's did. One that has ended keeps their id."""
        versions = [*self.added, *self.removed]
        current = [one for one in versions if not one.is_past]
        if current and not version.is_past:
            return True
        return any(one.short_id == version.short_id for one in current or versions)


# The versions of one fact that would be held, each with its page and the change that puts it back.
_Held = dict[FactVersion, tuple[str, int | None]]


class FactPlan:
    def __init__(self, owner: User, chosen: ChangeQuerySet, concerned: ChangeQuerySet, voucher: Actor | None) -> None:
        """Undo `chosen` on the facts that `concerned`, a part of them, touched.

        With a `voucher`, facts that stayed through an earlier undo only on that actor's word go too.
        `pages` and `kept` are complete after `settle`.
        """
        self.voucher = voucher
        self.pages: dict[str, PageFacts] = defaultdict(PageFacts)
        self.kept: list[Kept] = []
        # Of the fact in hand.
        self._held: _Held = {}
        self._planned: list[tuple[_Held, Sequence[FactVersion], Sequence[_Event]]] = []
        # The lines of the facts that each change added or removed.
        self.lines: dict[int, set[str]] = defaultdict(set)
        for versions, events in _histories(owner, chosen, concerned, voucher):
            self._plan(versions, events)

    def settle(self, tiers: Mapping[str, Tier]) -> None:
        """`tiers` are those that the pages will have. A fact stays as it is if its words would gain readers."""
        shared = [_shared_again(held, tiers) for held, _versions, _events in self._planned]
        earlier = tiers_before({removal for returning in shared for _version, removal, _tier in returning})
        for (held, versions, events), returning in zip(self._planned, shared, strict=True):
            self._held = held
            if exposed := [version for version, removal, tier in returning if tier < earlier[removal]]:
                self._held = _held_now(versions)
                named = next((version for version in self._held if not version.is_past), exposed[0])
                for event in events:
                    self._keep(event, named, would_show_more())
            for version, (page, returned_by) in self._held.items():
                self.pages[page].wanted[version.short_id] = version, returned_by

    def _plan(self, versions: Sequence[FactVersion], events: Sequence[_Event]) -> None:
        self._held = _held_now(versions)
        numbers = {event.batch: event.changes[0] for event in events}
        # The last change to write each wording, of the later ones that stay in force.
        written: dict[tuple[str, bool], int] = {}
        for event in events:
            if not event.is_chosen and event.undone_by is None:
                for version in event.added:
                    written.setdefault((version.claim, version.is_past), event.changes[0])
            elif not _is_overtaken(event, written, numbers) and (event.is_chosen or self._is_undone_again(event)):
                self._revert(event, latest=events[0])
        for version in versions:
            self.pages[version.page].known.add((version.short_id, version.claim))
            for change in filter(None, (version.added_by_id, version.removed_by_id)):
                self.lines[change].update(version.text.splitlines())
        self._planned.append((self._held, versions, events))

    def _is_undone_again(self, event: _Event) -> bool:
        """Whether words that an earlier undo took back would now return, or stay with nobody behind them."""
        claims = {version.claim for version in event.added} - {version.claim for version in event.removed}
        return any(
            change is not None or (self.voucher is not None and self.voucher.pk in version.vouched_by)
            for version, (_page, change) in self._held.items()
            if version.claim in claims
        )

    def _revert(self, event: _Event, *, latest: _Event) -> None:
        earlier = {version.claim: version for version in event.removed}
        found = {added: now for added in event.added if (now := self._holding(added))}
        for added, now in found.items():
            if reason := self._why_it_stays(event, added, now, earlier.get(added.claim)):
                self._keep(event, now, reason, is_final=True)
                return
        going = list(dict.fromkeys(found.values()))
        others = [version for version in self._held if version not in going and event.is_succeeded_by(version)]
        is_removed = not self._held and any(not added.is_past for added in event.added)
        if is_removed and latest.is_deletion and not latest.is_chosen:
            self._keep(event, latest.removed[0], _("Its page is in the trash, and it returns if that is restored."))
        elif is_removed and earlier:
            self._keep(event, event.removed[0], _("It was forgotten since, so its earlier wording is not put back."))
        elif not others:
            # A fact that has moved since gets its earlier wording where it is now.
            moves = {added.page: self._held[now][0] for added, now in found.items()}
            returning = self._returning(event, earlier, found)
            self._remove(going, event)
            self._put_back(returning, event, moves)
        elif going:
            # Someone has since given the fact another value. It stays, and so do the past values before this event's.
            self._remove([version for version in going if version.claim not in earlier], event)
        elif not any(version.claim in earlier for version in others):
            self._keep(event, others[0], _("Someone has changed it since."))

    def _remove(self, versions: Iterable[FactVersion], event: _Event) -> None:
        for version in versions:
            self.pages[self._held.pop(version)[0]].changes.update(event.changes)

    def _returning(
        self, event: _Event, earlier: dict[str, FactVersion], found: dict[FactVersion, FactVersion]
    ) -> list[FactVersion]:
        """The versions that the event removed, with the fields that others have edited since."""
        merged = {}
        for added, now in found.items():
            if (before := earlier.get(added.claim)) and now.text != added.text:
                merged[before] = without_change(now, before=before, after=added)
                if added.is_past and merged[before].is_past and not before.is_past:
                    self._keep(event, now, _("Someone has changed it since."))
        return [merged.get(version, version) for version in event.removed]

    def _put_back(self, versions: Iterable[FactVersion], event: _Event, moves: dict[str, str]) -> None:
        for version in versions:
            if not any(other.claim == version.claim and other.is_past == version.is_past for other in self._held):
                self._held[version] = moves.get(version.page, version.page), event.changes[0]

    def _holding(self, added: FactVersion) -> FactVersion | None:
        """The version that says the same now, whether it has since been moved, restored or ended."""
        same = [version for version in self._held if version.claim == added.claim]
        return min(same, key=lambda version: version.is_past != added.is_past, default=None)

    def _why_it_stays(self, event: _Event, added: FactVersion, now: FactVersion, before: FactVersion | None) -> str:
        supporters = {now.author_id, *now.vouched_by} - {event.actor, self.voucher and self.voucher.pk}
        if before:
            supporters -= {before.author_id, *before.vouched_by}
        if added.author_id not in added.vouched_by:
            supporters.discard(added.author_id)
        if not supporters:
            return ""
        if now.owner.actor.pk in supporters:
            return _("You have vouched for it.")
        return _("Another agent or import has said the same.")

    def _keep(self, event: _Event, version: FactVersion, reason: str, *, is_final: bool = False) -> None:
        if event.is_chosen:
            page = self._held[version][0] if version in self._held else version.page
            self.kept += [Kept(change, page, version.statement, reason, is_final) for change in event.changes]


def _held_now(versions: Iterable[FactVersion]) -> _Held:
    return {version: (version.page, None) for version in versions if version.removed_by_id is None}


def _shared_again(held: _Held, tiers: Mapping[str, Tier]) -> list[tuple[FactVersion, int, Tier]]:
    """The current versions that return to a page that is not private, each with its removal and that page's tier."""
    return [
        (version, version.removed_by_id, tiers[page])
        for version, (page, _returned_by) in held.items()
        if version.removed_by_id and not version.is_past and tiers.get(page, Tier.PRIVATE) < Tier.PRIVATE
    ]


def _is_overtaken(event: _Event, written: dict[tuple[str, bool], int], numbers: dict[UUID, int]) -> bool:
    """Whether someone has since restored what the event removed, or what its undoing removed."""
    if not event.added:
        return all((version.claim, version.is_past) in written for version in event.removed)
    undone_at = numbers.get(event.undone_by) if event.undone_by else None
    return undone_at is not None and all(written.get((one.claim, one.is_past), 0) > undone_at for one in event.added)


def _histories(
    owner: User, chosen: ChangeQuerySet, concerned: ChangeQuerySet, voucher: Actor | None
) -> Iterable[tuple[list[FactVersion], list[_Event]]]:
    """Each fact's versions, and the commits that changed it, newest first."""
    own = FactVersion.objects.filter(owner=owner)
    touched = own.filter(added_by__in=concerned.values("pk")).values("fact")
    touched = touched.union(own.filter(removed_by__in=concerned.values("pk")).values("fact"))
    if voucher:
        touched = touched.union(own.filter(vouched_by__contains=[voucher.pk], removed_by=None).values("fact"))
    by_fact = defaultdict(list)
    for version in own.filter(fact__in=touched).order_by("pk"):
        version.owner = owner
        by_fact[version.fact].append(version)
    if not by_fact:
        return
    pages = {version.page for versions in by_fact.values() for version in versions}
    changes = _changes(owner, pages)
    chosen_ids = set(chosen.filter(identity__in=pages).values_list("pk", flat=True))
    # Taking an undo back puts what it undid in force again.
    redone = {changes[number].batch for number in chosen_ids}
    for versions in by_fact.values():
        yield versions, _events(versions, changes, chosen_ids, redone)


def _changes(owner: User, pages: Collection[str]) -> dict[int, Any]:
    def is_null(column: str) -> Any:
        return ExpressionWrapper(Q(**{f"{column}__isnull": True}), BooleanField())

    changes = Change.objects.applied().filter(owner=owner, identity__in=pages)
    flagged = changes.annotate(is_creation=is_null("before"), is_deletion=is_null("after"))
    rows = flagged.values_list("pk", "batch", "actor", "undone_by", "is_creation", "is_deletion", named=True)
    return {row.pk: row for row in rows}


def _events(
    versions: Sequence[FactVersion], changes: dict[int, Any], chosen: Collection[int], redone: Collection[object]
) -> list[_Event]:
    events: dict[tuple[object, bool], _Event] = {}

    def event_of(number: int) -> _Event:
        change, is_chosen = changes[number], number in chosen
        undone_by = None if change.undone_by in redone else change.undone_by
        new = _Event([], change.actor, [], [], change.batch, is_chosen, undone_by, change.is_deletion)
        event = events.setdefault((change.batch, is_chosen), new)
        if number not in event.changes:
            event.changes.append(number)
        return event

    for version in versions:
        if version.added_by_id:
            event_of(version.added_by_id).added.append(version)
        # What an import's history held before the import was never in this account.
        if version.removed_by_id and not changes[version.removed_by_id].is_creation:
            event_of(version.removed_by_id).removed.append(version)
    return sorted(events.values(), key=lambda event: -event.changes[0])
