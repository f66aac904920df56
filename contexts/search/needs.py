"""Which facts a task needs. A task seldom names them, so themes and people count for more than in a search."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contexts.core.access import Access
from contexts.core.vector import Vector
from contexts.search import classifier, scoring
from contexts.search.analysis import key_of
from contexts.search.attributes import HAS_ENTITY, PAST
from contexts.search.embedding import current_probes, relevant_closeness, sharpened
from contexts.search.examples import themes
from contexts.search.fact_scoring import ON_THEME, theme_nearness
from contexts.search.hits import Hit, read_hits
from contexts.search.models import FACT
from contexts.search.people import rows_about_people
from contexts.search.query import counted_terms
from contexts.search.scan import Mask, Scan, Scores, passage_keys, scan
from contexts.search.selection import select
from contexts.search.topics import Topic

# In standard deviations of the match in meaning and keywords.
SAME_THEME = 4.0
PERSON_MEANT = 1.5
ESSENTIAL = 2.0
# A fact about someone else is less often one that every agent needs, so it keeps this share of that score.
SOMEONE_ELSES_SHARE = 0.7
NEARLY_ESSENTIAL = 0.6 * classifier.ESSENTIAL

# A prompt needs nothing personal if these themes together score this much.
IMPERSONAL_THEMES = ("technology.programming", "instructions.chatter")
IMPERSONAL = 0.26
# Such a prompt still gets a fact that has evidence of its own and this nearness in theme, such as a habit in coding.
SAME_SUBJECT = 0.8

_TOPICS: list[Topic | None] = [None, *Topic]


@dataclass(frozen=True)
class Assessment:
    """One value for each of the facts that were asked about."""

    # None for a fact that is not classified.
    topics: list[Topic | None]
    # From 0 to 1: how likely it is that every agent needs it.
    essential: Scores
    # How much the task needs it, and whether there is evidence that it bears on the task at all.
    need: Scores
    on_topic: Mask
    # Its place among the facts of its theme, newest first. A fact that is nearly essential is at 0.
    turn: NDArray[np.intp]
    # How many current facts each topic has, apart from those that were named.
    others: dict[Topic | None, int]


class FactNeeds:
    """The facts that a caller may see, weighed for a task or for none. It reads no fact's text."""

    def __init__(self, access: Access, *, task: str = "", vector: Vector | None = None) -> None:
        self._found = found = _scan_facts(access, task, vector)
        self._essential = _essential(found)
        self._turn = _turns(found, self._essential)
        self._need, self._on_topic = np.zeros(len(found), np.float32), np.zeros(len(found), bool)
        if task and len(found):
            self._need, self._on_topic = _need(access, found, task, vector)
        # A long fact has several passages. Its first stands for it.
        self._keys, self._rows = np.unique(found.attributes["entry"].astype(np.int64), return_index=True)

    def most_needed(self, limit: int) -> tuple[str, str] | None:
        """The `passage_keys` of that many current facts and of the likeliest essentials. None if that is all."""
        current = np.flatnonzero(~self._found.has(PAST))
        if len(current) <= limit:
            return None
        needed = current[np.lexsort((self._turn[current], -self._need[current]))[:limit]]
        likeliest = current[np.argsort(-self._essential[current], kind="stable")[:limit]]
        rows = np.union1d(needed, likeliest[self._essential[likeliest] >= classifier.ESSENTIAL])
        return passage_keys(self._found.attributes[rows])

    def assess(self, ids: list[str], *, uncounted: Collection[str] = ()) -> Assessment:
        rows = self._rows_of(ids)
        # The row of an id that is not in the scan is a spare one of zeros, past the end.
        topics, *columns = (
            np.append(values, values.dtype.type(0))[rows]
            for values in (self._found.labels["topic"], self._essential, self._need, self._on_topic, self._turn)
        )
        essential, need, on_topic, turn = columns
        others = self._count_others(np.append(rows, self._rows_of(uncounted)))
        return Assessment([_TOPICS[number] for number in topics.tolist()], essential, need, on_topic, turn, others)

    def _rows_of(self, ids: Collection[str]) -> NDArray[np.intp]:
        keys = np.array(list(map(key_of, ids)), np.int64)
        places = self._keys.searchsorted(keys)
        return np.where(np.append(self._keys, 0)[places] == keys, np.append(self._rows, -1)[places], -1)

    def _count_others(self, named: NDArray[np.intp]) -> dict[Topic | None, int]:
        counted = np.zeros(len(self._found), bool)
        counted[self._rows] = True
        counted[named[named >= 0]] = False
        counts = np.bincount(self._found.labels["topic"][counted & ~self._found.has(PAST)])
        return {topic: count for topic, count in zip(_TOPICS, counts.tolist(), strict=False) if count}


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
        wanted = scoring.has_evidence(found, relevant_closeness(vector))
        wanted &= theme_nearness(found, vector) >= SAME_SUBJECT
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
    need = scoring.match(found, counted_terms(task))
    need[:] += SAME_THEME * nearness + ESSENTIAL * _essential(found)
    need[meant] += PERSON_MEANT
    return need, scoring.has_evidence(found, relevant_closeness(vector)) | (nearness >= ON_THEME) | meant


def _essential(found: Scan) -> Scores:
    share = np.where(found.has(HAS_ENTITY), SOMEONE_ELSES_SHARE, 1)
    scores: Scores = (share * found.labels["essential"] / 255).astype(np.float32)
    return scores


def _turns(found: Scan, essential: Scores) -> NDArray[np.intp]:
    """Taking facts by turn gives every theme a share of a briefing."""
    theme = found.labels["themes"][:, 0].astype(np.int64)
    order = np.lexsort((-found.attributes["minute"].astype(np.int64), found.has(PAST), theme))
    turns = np.empty(len(found), np.intp)
    turns[order] = 1 + np.arange(len(found)) - theme[order].searchsorted(theme[order])
    return np.where(essential >= NEARLY_ESSENTIAL, 0, turns)
