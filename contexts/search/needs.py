"""Which facts a task needs. A task seldom names them, so themes and people count for more than in a search."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contexts.core.access import Access
from contexts.core.vector import Vector
from contexts.search import scoring
from contexts.search.analysis import key_of
from contexts.search.attributes import HAS_ENTITY, PAST
from contexts.search.embedding import current_probes, relevant_closeness, sharpened
from contexts.search.examples import themes
from contexts.search.fact_scoring import ON_THEME, theme_nearness
from contexts.search.hits import Hit, read_hits
from contexts.search.models import FACT
from contexts.search.people import rows_about_people
from contexts.search.query import counted_terms
from contexts.search.scan import Mask, Scan, Scores, scan
from contexts.search.selection import select
from contexts.search.topics import Topic

# In standard deviations of the match in meaning and keywords.
SAME_THEME = 4.0
PERSON_MEANT = 1.5
ESSENTIAL = 2.0
# A fact about someone else is less often one that every agent needs, so it keeps this share of that score.
SOMEONE_ELSES_SHARE = 0.7

# A prompt needs nothing personal if these themes together score this much.
IMPERSONAL_THEMES = ("technology.programming", "instructions.chatter")
IMPERSONAL = 0.18
# Such a prompt still gets a fact that has evidence of its own and this nearness in theme, such as a habit in coding.
SAME_SUBJECT = 0.8

_TOPICS: list[Topic | None] = [None, *Topic]


@dataclass(frozen=True)
class Assessment:
    """One value for each of the facts that were asked about."""

    # None for a fact that is not classified.
    topics: list[Topic | None]
    # A number for the theme that it has most of.
    themes: list[int]
    # From 0 to 1: how likely it is that every agent needs it.
    essential: Scores
    # How much the task needs it, and whether there is evidence that it bears on the task at all.
    need: Scores
    on_topic: Mask


def assess_facts(access: Access, ids: list[str], *, task: str = "", vector: Vector | None = None) -> Assessment:
    found = _scan_facts(access, task, vector)
    if not len(found):
        zeros = np.zeros(len(ids), np.float32)
        return Assessment([None] * len(ids), [0] * len(ids), zeros, zeros, zeros > 0)
    rows, indexed = _rows_of(found, ids)
    need, on_topic = _need(access, found, task, vector) if task else (np.zeros(len(found), np.float32), ~found.is_fact)
    return Assessment(
        topics=[_TOPICS[number] for number in (found.labels["topic"][rows] * indexed).tolist()],
        themes=found.labels["themes"][rows, 0].tolist(),
        essential=_essential(found)[rows] * indexed,
        need=need[rows] * indexed,
        on_topic=on_topic[rows] & indexed,
    )


def facts_for_prompt(
    access: Access, *, prompt: str, vector: Vector | None, limit: int, exclude: Collection[str]
) -> list[Hit]:
    """Those of the `limit` most needed current facts that are not excluded. Most prompts about code need none."""
    found = _scan_facts(access, prompt, vector)
    if not len(found):
        return []
    need, on_topic = _need(access, found, prompt, vector)
    if vector is None or not (probes := current_probes()):
        wanted = scoring.coverage(found) >= scoring.ENOUGH_COVERAGE
    elif probes.predict(vector).themes[list(map(themes().index, IMPERSONAL_THEMES))].sum() >= IMPERSONAL:
        wanted = (theme_nearness(found, vector) >= SAME_SUBJECT) & scoring.has_evidence(
            found, relevant_closeness(vector)
        )
    else:
        wanted = found.is_fact & on_topic.any()
    best = select(found.attributes, need, wanted & ~found.has(PAST), limit=limit, crowding=0)
    excluded = set(map(key_of, exclude))
    chosen = [(row, score) for row, score in best if int(found.attributes["entry"][row]) not in excluded]
    return [hit for hit in read_hits(access, found, chosen, None) if not hit.expired]


def _scan_facts(access: Access, task: str, vector: Vector | None) -> Scan:
    return scan(access, terms=counted_terms(task), vector=sharpened(vector), kinds=[FACT], include_retired=False)


def _need(access: Access, found: Scan, task: str, vector: Vector | None) -> tuple[Scores, Mask]:
    nearness, meant = theme_nearness(found, vector), rows_about_people(access, found, task)
    need = scoring.match(found, counted_terms(task)) + np.float32(SAME_THEME) * nearness
    need += np.float32(ESSENTIAL) * _essential(found)
    need[meant] += PERSON_MEANT
    return need, scoring.has_evidence(found, relevant_closeness(vector)) | (nearness >= ON_THEME) | meant


def _essential(found: Scan) -> Scores:
    scores: Scores = found.labels["essential"].astype(np.float32) / 255
    return np.where(found.has(HAS_ENTITY), SOMEONE_ELSES_SHARE * scores, scores)


def _rows_of(found: Scan, ids: list[str]) -> tuple[NDArray[Any], Mask]:
    """The first row of each id, and whether it has one."""
    entries, keys = found.attributes["entry"].astype(np.int64), np.array(list(map(key_of, ids)), np.int64)
    order = entries.argsort(kind="stable")
    rows = order.take(entries[order].searchsorted(keys), mode="clip")
    return rows, entries[rows] == keys
