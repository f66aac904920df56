"""What ranks facts besides words and meaning: their themes, whom they are about, and whether they have ended.

Weights are in standard deviations of the fused score.
"""

import re
from dataclasses import dataclass

import numpy as np

from contexts.core.access import Access
from contexts.core.vector import Vector
from contexts.search import attributes, labels
from contexts.search.embedding import current_probes
from contexts.search.people import rows_about_people
from contexts.search.query import Query, Tense
from contexts.search.relations import relation_words
from contexts.search.scan import Mask, Scan, Scores
from contexts.search.topics import Topic

SAME_THEME = 4.5
PERSON_MEANT = 4.0
SOMEONE_ELSE = -0.5
# The same, when the query is about "me" and names nobody else.
NOT_ME = -2.0
PAST_FACT = {Tense.PRESENT: -1.5, Tense.UNCLEAR: -0.7, Tense.PAST: 2.2, Tense.FORMERLY: 3.5}

# This much nearness in theme is reason enough to show a fact.
ON_THEME = 0.45
# The best few facts for a question need less: a little nearness, or having ended if it asks what used to be.
LONG_SHOTS = 5
NEAR_THEME = 0.15

_ASKS_WHO = re.compile(r"\bwhom?\b|谁", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm][ey]|myself)\b|我")


@dataclass(frozen=True)
class FactSignals:
    """One value for each row of a scan."""

    nearness: Scores
    # It names someone whom the query means by "my sister" or the like.
    person_meant: Mask
    # What a fact loses for being about someone whom the query neither names nor means.
    someone_else: Scores


def fact_signals(access: Access, scan: Scan, *, text: str, tense: Tense, vector: Vector | None) -> FactSignals:
    meant = rows_about_people(access, scan, text, include_past=tense in (Tense.PAST, Tense.FORMERLY))
    has_entity = scan.has(attributes.HAS_ENTITY)
    named = has_entity & np.isin(scan.attributes["subject"], [attributes.short_key(term) for term in scan.postings])
    # Once we know whom a question is about, what matters is what it asks about them.
    is_about_someone = bool((meant | named).any())
    nearness = theme_nearness(scan, vector, without=(Topic.PEOPLE, Topic.PETS) if is_about_someone else ())
    if _ASKS_WHO.search(text):
        loss = 0.0
    elif _FIRST_PERSON.search(text) and not is_about_someone and not relation_words(text):
        loss = NOT_ME
    else:
        loss = SOMEONE_ELSE
    return FactSignals(nearness, meant, np.float32(loss) * (has_entity & ~named & ~meant))


def theme_nearness(scan: Scan, vector: Vector | None, *, without: tuple[Topic, ...] = ()) -> Scores:
    nearness = np.zeros(len(scan), np.float32)
    if vector is not None and len(scan.labels) and (probes := current_probes()):
        nearness[scan.is_fact] = labels.nearness(scan.labels, labels.theme_weights(probes, vector, without=without))
    return nearness


def with_fact_signals(scores: Scores, scan: Scan, query: Query, signals: FactSignals) -> Scores:
    """Only facts have themes, so themes only reorder the facts: the best one gains nothing on notes and pages."""
    facts = scan.is_fact
    lifted = scores + np.float32(SAME_THEME) * signals.nearness + signals.someone_else
    lifted[facts] -= max(lifted[facts].max() - scores[facts].max(), 0)
    # A fact that waits for its vector has no themes yet, and is not marked down for that.
    lifted = np.where(np.isnan(scan.closeness), np.maximum(scores, lifted), lifted)
    lifted += np.float32(PERSON_MEANT) * signals.person_meant
    lifted += np.float32(PAST_FACT[query.tense]) * scan.has(attributes.PAST)
    return lifted.astype(np.float32)


def evident_facts(scores: Scores, scan: Scan, query: Query, signals: FactSignals) -> Mask:
    evident = (signals.nearness >= ON_THEME) | signals.person_meant
    if query.tense is not Tense.UNCLEAR:
        best = np.argpartition(-scores, min(LONG_SHOTS, len(scores)) - 1)[:LONG_SHOTS]
        asked_for = scan.has(attributes.PAST)[best] & (query.tense is Tense.FORMERLY)
        evident[best] |= (signals.nearness[best] >= NEAR_THEME) | asked_for
    return evident
