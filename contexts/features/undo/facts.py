"""What an undo does to facts. It follows each by its identity, to whichever page holds it now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Q
from django.utils.translation import gettext as _

from accounts.models import Actor, User
from contexts import grammar
from contexts.changes.models import Change, ChangeQuerySet
from contexts.features.undo.fact_fields import without_change
from contexts.kinds.pages.deduplication import claim_of_fact, slot_of_fact
from contexts.kinds.pages.models import FactVersion
from contexts.kinds.pages.text import read


@dataclass(frozen=True)
class Kept:
    """A fact on which a change cannot be taken back."""

    change: int
    page: str
    statement: str
    reason: str
    is_final: bool = False


@dataclass
class PageFacts:
    """What one page must hold of the facts that the undo concerns."""

    # By short id, each with the change whose undoing puts it back, if it is not there now.
    wanted: dict[str, tuple[FactVersion, int | None]] = field(default_factory=dict)
    # The short id and claim of all their versions on this page. Those that are not wanted go.
    known: set[tuple[str, str]] = field(default_factory=set)
    # The changes whose undoing takes a fact off this page, or puts one on it.
    changes: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Event:
    """What one commit did to one fact."""

    changes: list[int]
    actor: int
    added: list[FactVersion]
    removed: list[FactVersion]
    is_chosen: bool
    is_undone: bool
    is_deletion: bool

    def is_succeeded_by(self, version: FactVersion) -> bool:
        """Whether a version that is held now stands where this event's did. One that has ended keeps their id."""
        versions = [*self.added, *self.removed]
        current = [one for one in versions if not one.is_past]
        if current and not version.is_past:
            return True
        return any(one.short_id == version.short_id for one in current or versions)


class FactPlan:
    def __init__(self, owner: User, chosen: ChangeQuerySet, concerned: ChangeQuerySet, voucher: Actor | None) -> None:
        """Undo `chosen` on the facts that `concerned`, a part of them, touched.

        With a `voucher`, facts that stayed through an earlier undo only on that actor's word go too.
        """
        self.voucher = voucher
        self.pages: dict[str, PageFacts] = defaultdict(PageFacts)
        self.kept: list[Kept] = []
        # Of the fact in hand: the versions that would be held, each with its page and the change that puts it back.
        self._held: dict[FactVersion, tuple[str, int | None]] = {}
        # The lines of the facts that each change added or removed.
        self.lines: dict[int, set[str]] = defaultdict(set)
        for versions, events in _histories(owner, chosen, concerned, voucher):
            self._plan(versions, events)

    def _plan(self, versions: Sequence[FactVersion], events: Sequence[_Event]) -> None:
        self._held = {version: (version.page, None) for version in versions if version.removed_by_id is None}
        # What later commits wrote. A removal that one of them has made good leaves nothing to undo.
        written: set[tuple[str, bool]] = set()
        for event in events:
            if not event.added and written.issuperset((one.claim, one.is_past) for one in event.removed):
                continue
            if event.is_chosen or (event.is_undone and self._is_undone_again(event)):
                self._revert(event, latest=events[0])
            elif not event.is_undone:
                written.update((one.claim, one.is_past) for one in event.added)
        for version in versions:
            self.pages[version.page].known.add((version.short_id, version.claim))
            for change in filter(None, (version.added_by_id, version.removed_by_id)):
                self.lines[change].update(version.text.splitlines())
        for version, (page, returned_by) in self._held.items():
            self.pages[page].wanted[version.short_id] = version, returned_by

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


def with_facts(owner: User, text: str, facts: PageFacts) -> tuple[str, list[tuple[FactVersion, int]]]:
    """The text with these facts and none of their other versions. Also gives those that no longer fit."""
    document = read(text)
    replacements, missing = {}, []
    for short_id, claim in facts.known:
        fact = document.facts_by_id.get(short_id)
        if fact and claim_of_fact(owner, fact) == claim:
            replacements[short_id] = ""
    present = grammar.fact_texts(document, replacements.keys() & facts.wanted.keys())
    for short_id, (version, change) in facts.wanted.items():
        if present.get(short_id) == version.text:
            del replacements[short_id]
        elif short_id in present and bool(document.facts_by_id[short_id].ended) == version.is_past:
            replacements[short_id] = version.text
        else:
            missing.append((version, change))
    text = grammar.replace_facts(text, replacements)
    fitting, crowded_out = _fitting(owner, text, missing)
    text = grammar.add_facts(
        text,
        current=[version.text for version in fitting if not version.is_past],
        past=[version.text for version in fitting if version.is_past],
    )
    return grammar.without_empty_fact_sections(text) if replacements else text, crowded_out


def _fitting(
    owner: User, text: str, missing: Sequence[tuple[FactVersion, int | None]]
) -> tuple[list[FactVersion], list[tuple[FactVersion, int]]]:
    if not missing:
        return [], []
    document = read(text)
    claims = {claim_of_fact(owner, fact) for fact in document.facts}
    slots = {slot_of_fact(owner, fact) for fact in document.facts if fact.key}
    fitting, crowded_out = [], []
    for version, change in sorted(missing, key=lambda pair: pair[0].pk):
        if not version.is_past and version.claim in claims:
            continue
        if version.short_id in document.facts_by_id or (not version.is_past and version.slot in slots):
            crowded_out += [(version, change)] if change else []
        else:
            fitting.append(version)
    return fitting, crowded_out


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
        is_undone = change.undone_by is not None and change.undone_by not in redone
        new = _Event([], change.actor, [], [], is_chosen, is_undone, change.is_deletion)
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
