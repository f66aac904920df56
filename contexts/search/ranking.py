"""Finds the passages that answer a query. Call these in the owner's scope."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from contexts.core.access import Access
from contexts.core.vector import Vector
from contexts.search import scoring
from contexts.search.attributes import PAST
from contexts.search.embedding import relevant_closeness, sharpened
from contexts.search.fact_scoring import fact_signals
from contexts.search.hits import Hit, read_hits
from contexts.search.query import Tense, read_query
from contexts.search.related import successors
from contexts.search.scan import Mask, Scan, Scores, scan
from contexts.search.selection import CROWDING, select

# A past fact among this many best hits lifts this many of its likely successors above itself.
TOP_HITS = 8
SUCCESSORS = 2
# Where the best score is about 1: how far the first successor is above the past fact, and each next one below that.
SUCCESSOR_LEAD = 0.3
SUCCESSOR_STEP = 0.15


class _Scored(NamedTuple):
    scan: Scan
    scores: Scores
    relevant: Mask

    def best(self, among: Mask, *, limit: int) -> list[tuple[int, float]]:
        return select(self.scan.attributes, self.scores, self.relevant & among, limit=limit, crowding=CROWDING)


def rank(
    access: Access,
    *,
    query: str,
    vector: Vector | None,
    kinds: Collection[str] | None = None,
    limit: int,
    include_retired: bool = False,
) -> list[Hit]:
    """The best hits first, one for each id. A query about nothing that is stored gets few or none."""
    scored = _score(access, query, vector, kinds, include_retired=include_retired)
    return read_hits(access, scored.scan, scored.best(scored.relevant, limit=limit), vector)


def rank_with_retired(
    access: Access, *, query: str, vector: Vector | None, kinds: Collection[str] | None, limit: int
) -> tuple[list[Hit], list[Hit]]:
    """The hits that are not retired, and apart from them, the retired ones that would have been among the best."""
    scored = _score(access, query, vector, kinds, include_retired=True)
    retired = scored.scan.retired
    chosen = scored.best(~retired, limit=limit)
    if retired.any():
        chosen += [(row, score) for row, score in scored.best(scored.relevant, limit=TOP_HITS) if retired[row]]
    hits = read_hits(access, scored.scan, chosen, vector)
    return [hit for hit in hits if not hit.retired], [hit for hit in hits if hit.retired]


def _score(
    access: Access, text: str, vector: Vector | None, kinds: Collection[str] | None, *, include_retired: bool
) -> _Scored:
    query = read_query(text, now=timezone.now(), zone=access.owner.zone)
    found = scan(access, terms=query.terms, vector=sharpened(vector), kinds=kinds, include_retired=include_retired)
    if not len(found):
        return _Scored(found, np.zeros(0, np.float32), np.zeros(0, bool))
    facts = fact_signals(access, found, text=text, tense=query.tense, vector=vector) if found.is_fact.any() else None
    scores, relevant = scoring.score(found, query, relevant_closeness=relevant_closeness(vector), facts=facts)
    scored = _Scored(found, scores, relevant)
    if query.tense is Tense.PRESENT and found.has(PAST).any():
        _lift_successors(access, scored)
    return scored


def _lift_successors(access: Access, scored: _Scored) -> None:
    """The query "Where do I live?" matches "Lives in Lisbon" better than "Bought a house in Porto", which ended it."""
    is_past = scored.scan.has(PAST)
    top = scored.best(scored.relevant, limit=TOP_HITS)
    for row, score in [hit for hit in top if is_past[hit[0]]][:1]:
        for place, entry in enumerate(successors(access, scored.scan, row, limit=SUCCESSORS)):
            rows = scored.scan.attributes["entry"] == entry
            scored.scores[rows] = np.maximum(scored.scores[rows], score + SUCCESSOR_LEAD - place * SUCCESSOR_STEP)
            scored.relevant[rows] = True
