"""Earlier choices: those that are related to a question, and the one that may answer it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from contexts.core.access import Access
from contexts.core.arguments import one_page_of, require_text
from contexts.core.results import Listing
from contexts.core.vector import Vector
from contexts.kinds.choices.deduplication import same_words
from contexts.kinds.choices.kind import ChoiceKind
from contexts.kinds.choices.models import Choice, Thresholds, thresholds_of, wording_key
from contexts.kinds.choices.results import Preference
from contexts.kinds.choices.state import Asking
from contexts.kinds.choices.visibility import visible_choices
from contexts.search.ranking import rank
from contexts.search.related import related

CANDIDATES = 50


@dataclass(frozen=True)
class Match:
    choice: Choice
    similarity: float | None


@dataclass(frozen=True)
class History:
    # The choice that stands for this very question, if there is one.
    standing: Match | None
    # The standing one first, then the closest.
    related: list[Match]


class Preferences(Listing):
    preferences: list[Preference]


def recall_preferences(
    access: Access,
    *,
    query: str,
    scope: str = "",
    limit: int = 10,
    cursor: str | None = None,
    vector: Vector | None = None,
) -> Preferences:
    require_text(query, name="query")
    require_text(scope, name="scope", may_be_blank=True)
    elsewhere: list[str] = []
    if scope.strip():
        others = visible_choices(access).exclude(scope_key__in=[wording_key(scope), wording_key("")])
        elsewhere = list(others.values_list("public_id", flat=True))
    floor = thresholds_of(access.owner).related_from
    found, next_cursor = one_page_of(_similar(access, query, vector, floor, elsewhere), limit=limit, cursor=cursor)
    preferences = [Preference.of(access, match.choice, match.similarity) for match in found]
    return Preferences(preferences=preferences, next_cursor=next_cursor)


def look_back(access: Access, asking: Asking, vector: Vector | None, thresholds: Thresholds) -> History:
    similar = _similar(access, asking.question, vector, min(thresholds.related_from, thresholds.answer_from))
    similarities = {match.choice.pk: match.similarity for match in similar}
    same = [Match(choice, similarities.get(choice.pk)) for choice in asked_before(access, asking)]
    same += [match for match in similar if _is_reworded(match, asking, thresholds.answer_from)]
    standing = max(same, key=lambda match: precedence(match.choice), default=None)

    scope_key = wording_key(asking.scope)
    others = [
        match
        for match in similar
        if not (standing and match.choice == standing.choice)
        and (match.similarity is None or match.similarity >= thresholds.related_from)
    ]
    # One question is often answered in several scopes, and then this scope's answer is the closest.
    others.sort(key=lambda match: (-round(match.similarity or 0, 2), match.choice.scope_key != scope_key))
    return History(standing, [standing, *others] if standing else others)


def asked_before(access: Access, asking: Asking) -> QuerySet[Choice]:
    """In the same scope, under the same key or in the same words. Two different keys are two questions."""
    same = Q(question_key=wording_key(asking.question))
    if asking.key:
        same = Q(key=asking.key) | (same & Q(key=""))
    return visible_choices(access).filter(same, scope_key=wording_key(asking.scope))


def precedence(choice: Choice) -> tuple[bool, bool, float]:
    """The latest wins, but never over "always ask me", nor an agent's word over the person's own."""
    return choice.state.always_ask, choice.state.answer.relayed_by is None, choice.answered_at.timestamp()


def answer_from(choice: Choice, asking: Asking) -> str | None:
    """What the standing choice answers to the options that are now on offer, if anything."""
    answer = choice.state.answer
    if choice.state.always_ask:
        return None
    return asking.label_for(answer.choice) or (answer.choice if answer.own_words else None)


def _is_reworded(match: Match, asking: Asking, least: float) -> bool:
    earlier = match.choice
    return (
        match.similarity is not None
        and match.similarity >= least
        and earlier.scope_key == wording_key(asking.scope)
        and not (earlier.key and asking.key and earlier.key != asking.key)
        and same_words(earlier.state.question, asking.question)
    )


def _similar(
    access: Access, text: str, vector: Vector | None, floor: float, exclude: Collection[str] = ()
) -> Sequence[Match]:
    kinds = [ChoiceKind.name]
    if vector is not None:
        hits = related(access, text=text, vector=vector, kinds=kinds, limit=CANDIDATES, floor=floor, exclude=exclude)
    else:
        # Any shared keyword counts, as nearly any cosine does.
        hits = rank(access, query=text, vector=None, kinds=kinds, limit=CANDIDATES + len(exclude))
    rows = visible_choices(access).filter(public_id__in=[hit.id for hit in hits]).exclude(public_id__in=exclude)
    choices = {choice.public_id: choice for choice in rows}
    return [Match(choices[hit.id], hit.similarity) for hit in hits if hit.id in choices]
