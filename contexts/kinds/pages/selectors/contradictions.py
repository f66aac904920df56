"""Pairs of current facts that may not both be true. Only the owner can tell, so these are questions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from contexts.core.access import Access
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.fact_review import is_confirmed
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.embedding import model_name
from contexts.search.models import Passage, Signature

# Comparing meanings takes time by the square, so only the newest facts are compared that way.
MOST_COMPARED = 2000
# With the built-in model, facts that are merely of one sort ("Likes tea", "Likes hiking") mostly score below this.
LEAST_SIMILARITY = 0.82


@dataclass(frozen=True)
class Pair:
    older: Fact
    newer: Fact

    @property
    def shares_key(self) -> bool:
        return bool(self.older.slot) and self.older.slot == self.newer.slot


def likely_contradictions(access: Access) -> list[Pair]:
    """Different answers under one key, then close statements about one entity. Confirming both settles a pair."""
    access.require_owner()
    current = visible_facts(access, include_expired=False).select_related("author").order_by("-stated_at", "-pk")
    found = [*_under_one_key(list(current.exclude(slot=""))), *_alike(access, list(current[:MOST_COMPARED]))]
    return [
        pair
        for pair in dict.fromkeys(found)
        if pair.older.claim != pair.newer.claim
        and not (is_confirmed(access, pair.older) and is_confirmed(access, pair.newer))
    ]


def _under_one_key(newest_first: list[Fact]) -> Iterator[Pair]:
    slots = defaultdict(list)
    for fact in newest_first:
        slots[fact.slot].append(fact)
    for facts in slots.values():
        yield from (Pair(older, newer) for newer, older in pairwise(facts))


def _alike(access: Access, newest_first: list[Fact]) -> Iterator[Pair]:
    """Each fact with the closest of those before it, closest pairs first."""
    vectors = _vectors(access, newest_first)
    facts = [fact for fact in newest_first if fact.public_id in vectors]
    if not facts:
        return
    matrix = np.array([vectors[fact.public_id] for fact in facts], dtype=np.float32)
    subjects = np.unique([fact.subject for fact in facts], return_inverse=True)[1]
    similarity = np.triu(matrix @ matrix.T * (subjects[:, None] == subjects), k=1)
    closest, closeness = similarity.argmax(axis=1), similarity.max(axis=1)
    for newer in np.argsort(-closeness, kind="stable")[: np.count_nonzero(closeness >= LEAST_SIMILARITY)]:
        pair = Pair(facts[closest[newer]], facts[newer])
        # Two keys are two questions, however alike their answers.
        if pair.shares_key or not (pair.older.slot and pair.newer.slot):
            yield pair


def _vectors(access: Access, facts: list[Fact]) -> dict[str, list[float]]:
    # Two queries: under the row policy the planner misjudges a join of these tables.
    passages = Passage.objects.filter(owner=access.owner, kind="fact", entry_id__in=[fact.public_id for fact in facts])
    ids = dict(passages.values_list("pk", "entry_id"))
    rows = Signature.objects.filter(owner=access.owner, passage__in=ids, model=model_name())
    return {ids[passage]: vector for passage, vector in rows.values_list("passage", "embedding") if vector is not None}
