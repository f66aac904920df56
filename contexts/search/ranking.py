"""Finds the passages that answer a query, or that are related to a text. Call these in the owner's scope."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.utils import timezone

from contexts.core.access import Access
from contexts.core.vector import Vector
from contexts.search import scoring
from contexts.search.analysis import key_of, topic_terms
from contexts.search.attributes import moment_of
from contexts.search.embedding import current_baseline
from contexts.search.query import MOST_TERMS, read_query
from contexts.search.scan import Scan, read_passages, scan
from contexts.search.selection import CROWDING, select

RELATED_COVERAGE = 0.3
# Among many passages some are always close by chance, so a related one must also stand out from the rest.
MANY_PASSAGES = 50
STANDING_OUT = 2.0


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
    heading: str = ""
    occurred_at: datetime | None = None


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
    asked = read_query(query, now=timezone.now(), zone=access.owner.zone)
    sharpened, relevant_closeness = None, np.inf
    if vector is not None and (baseline := current_baseline()):
        sharpened, relevant_closeness = baseline.sharpened(vector), baseline.relevant_closeness
    found = scan(access, terms=asked.terms, vector=sharpened, kinds=kinds, include_retired=include_retired)
    if not len(found):
        return []
    scores, relevant = scoring.score(found, asked, relevant_closeness=relevant_closeness)
    return _hits(access, found, select(found.traits, scores, relevant, limit=limit, crowding=CROWDING), vector)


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
    """Only what is about the same thing as `text`, closest first. `exclude` holds ids of entries or of items.

    `floor` is the least cosine that counts; without it, one that suits the model is used.
    Where there is no vector, shared keywords decide.
    """
    terms = topic_terms(text)[:MOST_TERMS]
    found = scan(access, terms=terms, vector=vector, kinds=kinds, include_retired=include_retired)
    if not len(found):
        return []
    unembedded, coverage = np.isnan(found.closeness), scoring.coverage(found)
    wanted = unembedded & (coverage >= RELATED_COVERAGE)
    if not unembedded.all():
        wanted |= found.closeness >= (_related_cosine(found.closeness[~unembedded]) if floor is None else floor)
    for name in exclude:
        wanted &= (found.traits["entry"] != key_of(name)) & (found.traits["item"] != key_of(name))
    scores = np.where(unembedded, coverage, found.closeness)
    return _hits(access, found, select(found.traits, scores, wanted, limit=limit, crowding=0), vector)


def _related_cosine(cosines: scoring.Scores) -> float:
    baseline = current_baseline()
    least = baseline.related_cosine if baseline else np.inf
    if len(cosines) < MANY_PASSAGES:
        return least
    # Halfway to identical is related, however many others are too.
    return max(least, min(float(cosines.mean() + STANDING_OUT * cosines.std()), (least + 1) / 2))


def _hits(access: Access, found: Scan, chosen: list[tuple[int, float]], vector: Vector | None) -> list[Hit]:
    if not chosen:
        return []
    records = found.traits[[row for row, _ in chosen]]
    passages = read_passages(access, records, vector)
    now = timezone.now()
    return [
        Hit(
            id=passage.entry_id,
            item=passage.item,
            kind=passage.kind,
            source=passage.source,
            title=passage.title,
            text=passage.text,
            score=score,
            similarity=None if passage.cosine is None else min(passage.cosine, 1.0),
            expired=passage.expires_at is not None and passage.expires_at <= now,
            retired=passage.retired,
            heading=passage.heading,
            occurred_at=moment_of(minute),
        )
        for (_, score), (passage_id, minute) in zip(chosen, records[["passage", "minute"]].tolist(), strict=True)
        # Another transaction may have removed it since the scan.
        if (passage := passages.get(passage_id))
    ]
