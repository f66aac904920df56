"""Finds the passages that answer a query, or that are related to a text."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from django.utils import timezone

from contexts.access import Access
from contexts.search import scoring
from contexts.search.analysis import key_of, query_terms
from contexts.search.embedding import Vector
from contexts.search.models import passages_of
from contexts.search.scan import Scan, scan

MOST_TERMS = 400
RELEVANT_SIMILARITY = 0.6
RELATED_SIMILARITY = 0.68
RELATED_COVERAGE = 0.5


@dataclass(frozen=True)
class Hit:
    id: str
    item: str
    kind: str
    source: str
    title: str
    text: str
    score: float
    # The cosine with the query, or None when either has no vector.
    similarity: float | None
    expired: bool
    retired: bool


def rank(
    access: Access,
    *,
    query: str,
    vector: Vector | None,
    kinds: Collection[str] | None = None,
    limit: int,
    include_retired: bool = False,
) -> list[Hit]:
    """The best hits first, one for each id."""
    terms = query_terms(query)[:MOST_TERMS]
    found = scan(access, terms=terms, vector=vector, kinds=kinds, include_retired=include_retired)
    if not len(found):
        return []
    rows = np.flatnonzero((scoring.coverage(found) > 0) | (found.similarity >= RELEVANT_SIMILARITY))
    scores = scoring.score(found)
    return _hits(access, found, scores, rows[np.argsort(-scores[rows], kind="stable")], limit)


def related(
    access: Access,
    *,
    text: str,
    vector: Vector | None,
    kinds: Collection[str] | None,
    limit: int,
    floor: float | None = None,
    exclude: Collection[str] = (),
    include_retired: bool = False,
) -> list[Hit]:
    """Only what is about the same thing as `text`, closest first. `exclude` holds ids of entries or items.

    `floor` is the least cosine that counts. Where there is no vector, shared keywords decide.
    """
    terms = query_terms(text)[:MOST_TERMS]
    found = scan(access, terms=terms, vector=vector, kinds=kinds, include_retired=include_retired)
    if not len(found):
        return []
    coverage = scoring.coverage(found)
    unembedded = np.isnan(found.similarity)
    is_related = np.where(
        unembedded,
        coverage >= RELATED_COVERAGE,
        found.similarity >= (RELATED_SIMILARITY if floor is None else floor),
    )
    excluded = [key_of(name) for name in exclude]
    is_related &= ~np.isin(found.traits["entry"], excluded) & ~np.isin(found.traits["item"], excluded)
    scores = np.where(unembedded, coverage, found.similarity)
    rows = np.flatnonzero(is_related)
    return _hits(access, found, scores, rows[np.argsort(-scores[rows], kind="stable")], limit)


def _hits(
    access: Access, found: Scan, scores: scoring.Scores, best_first: Iterable[int], limit: int
) -> list[Hit]:
    chosen: dict[int, int] = {}
    for row in best_first:
        if len(chosen) == limit:
            break
        chosen.setdefault(int(found.traits["entry"][row]), row)
    rows = list(chosen.values())
    passages = {passage.id: passage for passage in passages_of(access.owner.pk, found.traits[rows])}
    now = timezone.now()
    return [
        Hit(
            id=passage.entry_id,
            item=passage.item,
            kind=passage.kind,
            source=passage.source,
            title=passage.title,
            text=passage.text,
            score=float(scores[row]),
            similarity=None if np.isnan(found.similarity[row]) else min(float(found.similarity[row]), 1.0),
            expired=passage.expires_at is not None and passage.expires_at <= now,
            retired=passage.retired,
        )
        for row in rows
        # Another transaction may have removed it since the scan.
        if (passage := passages.get(int(found.traits["passage"][row])))
    ]
