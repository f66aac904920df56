"""Fits a suggested `remember` or `forget` to the facts as they are now.

A merge of texts cannot tell that a fact has moved, that it is over already, or that another says the same.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from contexts import grammar
from contexts.changes.models import Change, Suggestion
from contexts.core.kind import Edit, MergeConflict, State
from contexts.core.names import grammar_refusals
from contexts.kinds.pages.authorship import set_vouch
from contexts.kinds.pages.deduplication import claim_and_slot, claim_of_fact
from contexts.kinds.pages.kind import PAGE, text_of
from contexts.kinds.pages.models import Fact, FactVersion, Page
from contexts.kinds.pages.services.fact_replacement import renewal
from contexts.kinds.pages.text import read

_ACTIONS = ("remember", "forget")


def merge_suggested_facts(*, owner: User, change: Change, suggested: Edit, now: Edit, **_signal: Any) -> Edit | None:
    """Receives `merging_suggestion`."""
    if change.action not in _ACTIONS or (suggested.before is not None and now.before is None):
        return None
    page = read(text_of(now.before))
    gone, added = grammar.changed_facts(read(text_of(suggested.before)), read(text_of(suggested.after)))
    _require_in_place(owner, now, [fact for fact in gone if fact.id not in page.facts_by_id])
    current = [fact for fact in added if not fact.ended]
    repeats = _repeats(owner, change, now, current)
    renewed = {claim_of_fact(owner, fact) for fact in current}
    over = [fact for fact in gone if claim_of_fact(owner, fact) not in renewed and _is_over(fact, page)]
    if not repeats and not over:
        return None

    endings = [ending for fact in over for ending in _as_past(fact, added)]
    theirs = _without(suggested.after, [*repeats, *endings])
    for fact in current:
        # A key's new value takes the old one's id, which that has kept if it ended with no successor.
        if fact not in repeats and (holder := page.facts_by_id.get(fact.id)) and holder.ended:
            theirs = _replaced(theirs, fact.id, replace(fact, id=grammar.new_fact_id()))
    if suggested.before is None and not _tidied(theirs).strip():
        theirs = None
    merged = PAGE.merge(base=_without(suggested.before, over), ours=now.before, theirs=theirs)
    # What was to be removed as wrong goes even if it has ended since.
    wrong = [past for fact in over if not _as_past(fact, added) for past in _as_past(fact, page.past_facts)]
    merged = _without(merged, wrong)
    for fact, row in repeats.items():
        if again := renewal(owner, row, fact):
            if row.item != now.item:
                raise _now_on(row.item)
            merged = _replaced(merged, row.short_id, again)
    text = _tidied(merged)
    return now if text == _tidied(now.before) else replace(now, after={**(merged or {}), "markdown": text})


def vouch_for_accepted(*, owner: User, suggestion: Suggestion, is_accepted: bool, **_signal: Any) -> None:
    """Receives `acceptance_changed`. A fact that was there already now has this agent's word too."""
    if suggestion.action == "remember":
        set_vouch(owner, suggestion.actor, _claims(owner, suggestion.pk, "added"), vouches=is_accepted)


def _require_in_place(owner: User, now: Edit, missing: Sequence[grammar.Fact]) -> None:
    """Refuse if a fact that the page has lost is still held, on another page or in other words."""
    own = FactVersion.objects.filter(owner=owner)
    for fact in missing:
        held = own.filter(fact__in=own.filter(page=now.identity, short_id=fact.id).values("fact"), removed_by=None)
        # The past values of a key share its identity.
        same = Q(statement=fact.statement) & ~Q(page=now.identity)
        pages = held.filter(same if fact.ended else same | Q(is_past=False)).values("page")
        if item := Page.objects.filter(owner=owner, identity__in=pages).values_list("public_id", flat=True).first():
            raise MergeConflict(_("Someone has changed it since.")) if item == now.item else _now_on(item)


def _repeats(owner: User, change: Change, now: Edit, facts: Sequence[grammar.Fact]) -> dict[grammar.Fact, Fact]:
    """Those that the source has by now, each with its row. Refuses a key that another page has taken."""
    repeats = {}
    for fact in facts:
        claim, slot = claim_and_slot(owner, fact)
        alike = Q(claim=claim) | Q(slot=slot) if slot else Q(claim=claim)
        rows = list(Fact.objects.filter(alike, owner=owner, source=now.source).order_by("pk"))
        # Those that the suggestion itself changes, on whichever page, do not count.
        changed = _claims(owner, change.suggestion_id, "gone") if rows else set()
        for row in (row for row in rows if row.claim not in changed):
            if row.claim == claim:
                repeats[fact] = row
            elif row.item != now.item:
                raise _now_on(row.item)
    return repeats


def _claims(owner: User, suggestion_id: int | None, side: str) -> set[str]:
    """Of the current facts on one side of the suggestion's summaries."""
    summaries = Change.objects.filter(owner=owner, suggestion=suggestion_id).values_list("summary", flat=True)
    facts = (grammar.Fact(**fields) for summary in summaries if summary for fields in summary[side])
    return {claim_of_fact(owner, fact) for fact in facts if not fact.ended}


def _is_over(fact: grammar.Fact, page: grammar.Document) -> bool:
    """Whether a current fact has since been removed or ended, or its key has another value."""
    if fact.ended:
        return False
    held = page.facts_by_id.get(fact.id)
    if held is None or held.ended:
        return True
    return held.statement != fact.statement and bool(_as_past(fact, page.past_facts))


def _as_past(fact: grammar.Fact, among: Sequence[grammar.Fact]) -> list[grammar.Fact]:
    return [one for one in among if one.ended and fact.id in (one.id, one.was) and one.statement == fact.statement]


def _without(state: State | None, facts: Sequence[grammar.Fact]) -> State | None:
    text = grammar.replace_facts(text_of(state), {fact.id: "" for fact in facts})
    return state and {**state, "markdown": text}


def _tidied(state: State | None) -> str:
    return grammar.without_empty_fact_sections(text_of(state))


def _replaced(state: State | None, id: str, fact: grammar.Fact) -> State:
    with grammar_refusals():
        return {**(state or {}), "markdown": grammar.replace_fact(text_of(state), id, fact)}


def _now_on(item: str) -> MergeConflict:
    return MergeConflict(_("The fact is now on %(page)s.") % {"page": item})
