"""What a new fact does to those already there: it repeats one, ends some, or turns out to be older than they are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from accounts.models import User
from contexts import grammar
from contexts.core.access import PROFILE, Tier
from contexts.core.results import Seen
from contexts.kinds.pages.authorship import vouch_for
from contexts.kinds.pages.deduplication import claim_of_fact, slot_of_fact
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.facts import facts_like
from contexts.kinds.pages.services.fact_destination import Destination
from contexts.kinds.pages.services.fact_edits import FactEdits
from contexts.kinds.pages.text import today

_IN_FUTURE = (
    "`since` is in the future, but the fact counts as current from now on, and ends those that it replaces. "
    "Remember a plan as a fact of its own, with the date in its words and no `key` or `replaces`."
)


@dataclass
class Recorded:
    # The full id of the new fact, or of the one that it repeats.
    id: str = ""
    ended: list[Fact] = field(default_factory=list)
    # Current facts that are dated after the new one, which therefore does not end them.
    later: list[Fact] = field(default_factory=list)
    # Other answers under the same key, in other sources.
    rivals: list[Fact] = field(default_factory=list)
    repeated: Fact | None = None
    is_in_future: bool = False

    @property
    def warnings(self) -> list[str]:
        return [
            *([_IN_FUTURE] if self.is_in_future else []),
            *(
                f"{row.public_id} holds since {row.since}, which is later, so it stays current. "
                "If the new fact is the current one, remember it again without `since`."
                for row in self.later
            ),
            *(
                f"The key “{row.key}” has another value in the source “{row.source}”: {row.public_id}. "
                "If that no longer holds, forget it with outcome “ended”."
                for row in self.rivals
            ),
        ]

    def outside(self, source: str, *, id: str) -> "Recorded":
        """Without what it says of the facts in this source."""
        ended, later = ([row for row in rows if row.source != source] for rows in (self.ended, self.later))
        return replace(self, id=id, ended=ended, later=later, repeated=None)

    @property
    def seen(self) -> list[Seen]:
        return [Seen(row.public_id) for row in (self.repeated, *self.ended, *self.later, *self.rivals) if row]


def record_fact(
    edits: FactEdits, fact: grammar.Fact, destination: Destination, *, replaced: Sequence[Fact], has_own_id: bool
) -> Recorded:
    """Make the edits that `remember` stands for. `fact.since` is None if the caller gave no date."""
    access, source = destination.access, destination.source
    claim = claim_of_fact(access.owner, fact)
    same_key, same_claim = facts_like(access, fact)
    same_claim = [row for row in same_claim if row.source == source]
    if destination.is_chosen:
        # The caller gave no source, so it means the key in the default one too.
        replaced = [*replaced, *(row for row in same_key if row.source == PROFILE)]
    if destination.is_blind:
        # Changing a wider page needs approval, which would tell the caller that the fact is there.
        same_key = [row for row in same_key if row.source != source or row.tier == Tier.PRIVATE]
        same_claim = [row for row in same_claim if row.tier == Tier.PRIVATE]
    # Typing or moving facts can give one key several values.
    holders = [row for row in same_key if row.source == source and not row.ended]
    repeated = _repeated(fact, claim, holders=holders, same_claim=same_claim)

    outdated = [row for row in dict.fromkeys([*holders, *replaced]) if row != repeated and not row.ended]
    since = fact.since or today(access.owner)
    result = Recorded(repeated=repeated, is_in_future=_is_earlier(today(access.owner), since))
    # A fact without a date is true now, so it also ends one that was dated in the future.
    result.later = [row for row in outdated if fact.since and _is_earlier(since, row.since)]
    result.ended = [row for row in outdated if row not in result.later]
    result.rivals = [
        row for row in same_key if row.source != source and row.claim != claim and not row.ended and row not in outdated
    ]
    # The value of a key keeps one id, so a caller can hold on to it.
    kept = None if repeated or result.later else next((row for row in holders if row not in replaced), None)

    if repeated:
        marked = fact if repeated in holders else _with_marks_of(holders, fact)
        result.id = _repeat(edits, repeated, marked, has_own_id=has_own_id)
    elif result.later:
        result.repeated = next((row for row in same_claim if row.ended and row.since == since), None)
        successors = [*result.later, *(row for row in same_key if row.source == source)]
        ended = min(row.since for row in successors if _is_earlier(since, row.since))
        past = replace(fact, since=since, ended=ended)
        result.id = result.repeated.public_id if result.repeated else _add(edits, past, destination)
    elif kept:
        result.id = _succeed(edits, kept, replace(fact, id=fact.id if has_own_id else kept.short_id), since=since)
    else:
        result.id = _add(edits, _with_marks_of(holders, replace(fact, since=since)), destination)
    # A fact that is said again began when it first did. A blind caller would read that date on the one it ends.
    began = repeated.since if repeated and not destination.is_blind and _is_earlier(repeated.since, since) else since
    for row in result.ended:
        if row != kept:
            edits.end(row, on=_end_of(row, successor_since=since if _is_earlier(began, row.since) else began))
    if destination.is_blind and not edits.touches(source) and _must_wait(destination, result.ended):
        # The caller must get the same suggestion whether or not the fact is already there.
        _add(edits, replace(fact, since=since), destination)
    return result.outside(source, id=f"{destination.item}#{fact.id}") if destination.is_blind else result


def _repeated(fact: grammar.Fact, claim: str, *, holders: Sequence[Fact], same_claim: Sequence[Fact]) -> Fact | None:
    """The current fact that says the same. One with no key takes over the new fact's, unless a later value has it."""
    if holders:
        is_latest = not (fact.since and any(_is_earlier(fact.since, row.since) for row in holders))
        same_claim = [*holders, *(row for row in same_claim if is_latest and not row.slot)]
    return next((row for row in same_claim if row.claim == claim and not row.ended), None)


def _must_wait(destination: Destination, ended: Sequence[Fact]) -> bool:
    places = [(destination.source, Tier.PRIVATE), *((row.source, Tier(row.tier)) for row in ended)]
    return any(destination.access.needs_approval(source, widest=tier) for source, tier in places)


def _is_earlier(date: str, other: str) -> bool:
    """A year is neither earlier nor later than a day in it."""
    return date[: len(other)] < other[: len(date)]


def _end_of(row: Fact, *, successor_since: str) -> str:
    return row.since if _is_earlier(successor_since, row.since) else successor_since


def _add(edits: FactEdits, fact: grammar.Fact, destination: Destination) -> str:
    if destination.is_default_page:
        return edits.add_where_room(destination.item, fact, only_private=destination.is_filed)
    return edits.add(destination.item, fact)


def _succeed(edits: FactEdits, old: Fact, new: grammar.Fact, *, since: str) -> str:
    ended = _end_of(old, successor_since=since)
    past = replace(edits.as_written(old), id=grammar.new_fact_id(), was=old.short_id, ended=ended)
    id = edits.replace(old, _with_marks_of([old], replace(new, since=since)))
    edits.add_beside(old, past)
    return id


def _with_marks_of(holders: Sequence[Fact], fact: grammar.Fact) -> grammar.Fact:
    """`always` and `topic` go with a key from one value to the next."""
    for row in holders:
        fact = replace(fact, always=fact.always or row.always, topic=fact.topic or row.topic)
    return fact


def _repeat(edits: FactEdits, old: Fact, new: grammar.Fact, *, has_own_id: bool) -> str:
    if renewed := renewal(edits.access.owner, old, new):
        return edits.replace(old, replace(renewed, id=new.id) if has_own_id else renewed)
    vouch_for(edits.access, old)
    return old.public_id


def renewal(owner: User, old: Fact, new: grammar.Fact) -> grammar.Fact | None:
    """What `old` becomes when `new` says it again. None unless that also says something new about it."""
    is_backdated = new.since is not None and _is_earlier(new.since, old.since)
    if not (
        is_backdated
        or (old.is_expired and new.valid_until != old.valid_until)
        or new.valid_until not in (None, old.valid_until)
        or new.confidence not in (None, old.confidence)
        or (new.always and not old.always)
        or new.topic not in ("", old.topic)
        or slot_of_fact(owner, new) not in ("", old.slot)
    ):
        return None
    return replace(
        new,
        id=old.short_id,
        key=new.key or old.key,
        quote=new.quote or old.quote,
        confidence=old.confidence if new.confidence is None else new.confidence,
        valid_until=new.valid_until or (None if old.is_expired else old.valid_until or None),
        since=new.since if is_backdated else old.since,
        always=new.always or old.always,
        topic=new.topic or old.topic,
        filed=old.filed,
    )
