"""Finds what is about the same thing as a text: related notes, and the facts that a new one may outdate."""

from collections.abc import Collection

import numpy as np

from contexts.core.access import Access
from contexts.core.vector import Vector
from contexts.search import attributes, scoring
from contexts.search.analysis import key_of, subject_of, topic_terms
from contexts.search.embedding import current_baseline, sharpened
from contexts.search.fact_scoring import theme_nearness
from contexts.search.hits import Hit, read_hits
from contexts.search.models import FACT
from contexts.search.query import MOST_TERMS
from contexts.search.scan import Mask, Scan, Scores, read_passages, read_vector, scan
from contexts.search.selection import select

RELATED_COVERAGE = 0.3
# Among many passages some are always close by chance, so a related one must also stand out from the rest.
MANY_PASSAGES = 50
STANDING_OUT = 2.0

# In standard deviations of the match in meaning and keywords.
SAME_THEME = 2.5
SAME_ENTITY = 1.2
# A successor needs at least this nearness in theme, or else shared keywords.
SUCCESSOR_NEARNESS = 0.3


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
    found = scan(access, terms=_terms(text), vector=vector, kinds=kinds, include_retired=include_retired)
    if not len(found):
        return []
    unembedded, coverage = np.isnan(found.closeness), scoring.coverage(found)
    wanted = unembedded & (coverage >= RELATED_COVERAGE)
    if not unembedded.all():
        wanted |= found.closeness >= (_related_cosine(found.closeness[~unembedded]) if floor is None else floor)
    scores = np.where(unembedded, coverage, found.closeness)
    chosen = select(found.attributes, scores, wanted & ~_excluded(found, exclude), limit=limit, crowding=0)
    return read_hits(access, found, chosen, vector)


def maybe_outdated(
    access: Access,
    *,
    statement: str,
    entity: str,
    vector: Vector | None,
    kinds: Collection[str],
    limit: int,
    exclude: Collection[str],
) -> list[Hit]:
    """The current facts that a new one most likely outdates or repeats, and other passages that share its words.

    Facts need no threshold: "Sold the car" outdates "Drives a Volvo", yet is no closer to it than many a true pair is.
    """
    terms = _terms(f"{entity} {statement}")
    found = scan(access, terms=terms, vector=sharpened(vector), kinds=kinds, include_retired=False)
    if not len(found):
        return []
    subject = attributes.short_key(subject_of(f"{entity}:")) if entity else None
    scores = _likeness(found, terms, theme_nearness(found, vector), subject)
    wanted = (found.is_fact & ~np.isnan(found.closeness)) | (scoring.coverage(found) >= RELATED_COVERAGE)
    wanted &= ~found.has(attributes.PAST | attributes.ONLY_A_TITLE) & ~_excluded(found, exclude)
    return read_hits(access, found, select(found.attributes, scores, wanted, limit=limit, crowding=0), None)


def successors(access: Access, searched: Scan, row: int, *, limit: int) -> list[int]:
    """The entry keys of the current facts that most likely took the place of the past fact in this row."""
    past = searched.attributes[row]
    passage = read_passages(access, searched.attributes[[row]], None).get(int(past["passage"]))
    if passage is None:
        return []
    vector, terms = read_vector(access, passage.id), _terms(f"{passage.heading} {passage.text}")
    found = scan(access, terms=terms, vector=sharpened(vector), kinds=[FACT], include_retired=False)
    if not len(found):
        return []
    nearness = theme_nearness(found, vector)
    scores = _likeness(found, terms, nearness, int(past["subject"]) if past["flags"] & attributes.HAS_ENTITY else None)
    wanted = (nearness >= SUCCESSOR_NEARNESS) | (scoring.coverage(found) >= RELATED_COVERAGE)
    # A fact's heading is its key.
    for term in _terms(passage.heading):
        wanted[found.postings[term].rows] = True
    wanted &= ~found.has(attributes.PAST) & (found.attributes["minute"] >= past["minute"])
    chosen = select(found.attributes, scores, wanted, limit=limit, crowding=0)
    return [int(found.attributes["entry"][row]) for row, _ in chosen]


def _terms(text: str) -> dict[str, int]:
    return dict.fromkeys(topic_terms(text)[:MOST_TERMS], 1)


def _likeness(found: Scan, terms: dict[str, int], nearness: Scores, subject: int | None) -> Scores:
    """`subject` is the key of the fact's entity, or None for a fact about the owner."""
    has_entity = found.has(attributes.HAS_ENTITY)
    same_entity = ~has_entity if subject is None else has_entity & (found.attributes["subject"] == subject)
    return scoring.match(found, terms) + np.float32(SAME_THEME) * nearness + np.float32(SAME_ENTITY) * same_entity


def _excluded(found: Scan, ids: Collection[str]) -> Mask:
    keys = np.array([key_of(name) for name in ids], np.int64)
    return np.isin(found.attributes["entry"], keys) | np.isin(found.attributes["item"], keys)


def _related_cosine(cosines: Scores) -> float:
    baseline = current_baseline()
    least = baseline.related_cosine if baseline else np.inf
    if len(cosines) < MANY_PASSAGES:
        return least
    # A passage that is halfway from the threshold to identical is related, however many others are too.
    return max(least, min(float(cosines.mean() + STANDING_OUT * cosines.std()), (least + 1) / 2))
