"""Scores the rows of a scan. Every statistic comes from the scan, so hidden passages affect nothing."""

import math
from collections.abc import Mapping

import numpy as np

from contexts.search import attributes
from contexts.search.analysis import is_lone_character
from contexts.search.conversations import Conversations
from contexts.search.fact_scoring import FactSignals, evident_facts, with_fact_signals
from contexts.search.query import Query
from contexts.search.scan import Mask, Scan, Scores

# BM25's usual constants.
SATURATION = 1.2
LENGTH_PENALTY = 0.75
MEANING_WEIGHT = 0.7

# In a conversation, people name a thing once and then say "it". These are the shares that a note gets of
NEARBY_WORDS = 0.5  # the words of the two notes on either side,
QUESTION_ANSWERED = 0.4  # the score of a question just before it,
REPLY = 0.2  # the score of the note after it,
CONVERSATION = 0.3  # and the best score in its conversation.

# Shares of the best score, for a passage that
NAMED_DATE = 0.7  # is from a period that the query names,
ONLY_A_DATE = 2.5  # or that is all that it names,
NAMED_SUBJECT = 0.15  # is by or about someone whom it names,
TELLS_WHEN = 0.3  # tells a time, if it asks when,
ONLY_ASKS = -0.15  # or ends in a question, and so is less likely to hold an answer.

# People often mention an event in the week after it.
TELLING_DELAY_MINUTES = 7 * 24 * 60
FACT_LIFE_MINUTES = 3 * 365 * 24 * 60

ENOUGH_COVERAGE = 0.4
RARE_HOLDERS = 3
# A miss costs more than a few stray results, so the closest few passages need only come this near to relevant.
LONG_SHOTS = 3
LONG_SHOT_SHARE = 0.89


def score(
    scan: Scan, query: Query, *, relevant_closeness: float, facts: FactSignals | None = None
) -> tuple[Scores, Mask]:
    """Each row's score, and whether there is any evidence for showing it."""
    talk = Conversations(scan.attributes["conversation"].astype(np.uint32))
    flags = scan.attributes["flags"].copy()
    own = _fused(scan, _bm25(scan, query.terms, talk))
    relevant = has_evidence(scan, relevant_closeness)
    if facts:
        own = with_fact_signals(own, scan, query, facts)
        relevant |= evident_facts(own, scan, query, facts)
    scores = own + CONVERSATION * talk.best(own)
    if talk.exist:
        asks = flags & attributes.HOLDS_QUESTION > 0
        scores += QUESTION_ANSWERED * talk.of_earlier(own * asks) + REPLY * talk.of_later(own)
        relevant |= talk.of_earlier((relevant & asks).astype(np.float32)) > 0

    lift = np.float32(ONLY_ASKS) * (flags & attributes.ENDS_IN_QUESTION > 0)
    lift += np.float32(NAMED_SUBJECT) * _named_subjects(scan)
    if query.asks_when:
        lift += np.float32(TELLS_WHEN) * (flags & attributes.TELLS_TIME > 0)
    if query.is_only_a_date:
        # A passage should not lose for lacking the words of the date.
        scores = np.maximum(scores, 0)
    if query.periods:
        timeliness = _timeliness(scan, query)
        lift += (ONLY_A_DATE if query.is_only_a_date else NAMED_DATE) * timeliness
        relevant |= timeliness == 1
    return scores / max(float(scores.max()), 1) + lift, relevant


def match(scan: Scan, terms: Mapping[str, int]) -> Scores:
    """Meaning and keywords alone, in standard deviations from the mean row."""
    return _fused(scan, _bm25(scan, terms, Conversations(scan.attributes["conversation"].astype(np.uint32))))


def coverage(scan: Scan) -> Scores:
    """The share of the query's terms that each row holds, rare terms counting for more."""
    held, total = np.zeros(len(scan), np.float32), 1e-6
    for found in scan.postings.values():
        # A term that nothing holds is no more telling than one that a single row does.
        rarity = _rarity(max(len(found.rows), 1), len(scan))
        held[found.rows] += rarity
        total += rarity
    return held / np.float32(total)


def _rarity(holders: int, rows: int) -> float:
    return math.log1p((rows - holders + 0.5) / (holders + 0.5))


def _bm25(scan: Scan, terms: Mapping[str, int], talk: Conversations) -> Scores:
    lengths = scan.attributes["length"].astype(np.float32)
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / max(float(lengths.mean()), 1))
    scores, credited = np.zeros((2, len(scan) + 1), np.float32)
    for term, found in scan.postings.items():
        if not len(found.rows):
            continue
        importance = _rarity(len(found.rows), len(scan)) * math.sqrt(terms[term])
        weights = importance * found.counts / (found.counts + damping[found.rows])
        if not talk.exist:
            scores[found.rows] += weights
            continue
        # A row counts a term once, from wherever it is strongest.
        before, after = talk.earlier[found.rows], talk.later[found.rows]
        reached = np.concatenate([found.rows, before, after, talk.earlier[before], talk.later[after]])
        np.maximum.at(credited, reached, np.concatenate([weights, *[NEARBY_WORDS * weights] * 4]))
        scores[reached] += credited[reached]
        credited[reached] = 0
    return scores[:-1]


def _fused(scan: Scan, bm25: Scores) -> Scores:
    keywords = _standardised(bm25)
    # A passage that waits for its vector is judged by its keywords alone, not marked down.
    meaning = keywords.copy()
    if np.count_nonzero(embedded := ~np.isnan(scan.closeness)) > 1:
        meaning[embedded] = _standardised(scan.closeness[embedded])
    return MEANING_WEIGHT * meaning + (1 - MEANING_WEIGHT) * keywords


def _standardised(values: Scores) -> Scores:
    return (values - float(values.mean())) / max(float(values.std()), 1e-6)


def has_evidence(scan: Scan, relevant_closeness: float) -> Mask:
    """Scores are relative, so something always comes first. These tests are not."""
    covered = coverage(scan)
    evident = (scan.closeness >= relevant_closeness) | (covered >= ENOUGH_COVERAGE)
    evident |= np.isnan(scan.closeness) & (covered > 0)
    if np.count_nonzero(scan.closeness >= relevant_closeness) < LONG_SHOTS:
        near = np.flatnonzero(scan.closeness >= LONG_SHOT_SHARE * relevant_closeness)
        evident[near[np.argsort(-scan.closeness[near], kind="stable")[:LONG_SHOTS]]] = True
    for term, found in scan.postings.items():
        if len(found.rows) <= RARE_HOLDERS and not is_lone_character(term):
            evident[found.rows] = True
    return evident


def _named_subjects(scan: Scan) -> Scores:
    """How many of the query's names each row is about. A name is a term that some row opens with."""
    subjects, named = scan.attributes["subject"].astype(np.uint32), np.zeros(len(scan), np.float32)
    for term, found in scan.postings.items():
        of_holders = subjects[found.rows]
        if (opens_with_it := of_holders == attributes.short_key(term)).any():
            # "In the spring Rex was ill" is about Rex too, but "Ada: hello, Rex" is about Ada.
            named[found.rows[opens_with_it | (of_holders == attributes.NONE)]] += 1
    return named


def _timeliness(scan: Scan, query: Query) -> Scores:
    """1 within a named period, fading after it. No date contradicts an undated passage, so it gets half."""
    minutes = scan.attributes["minute"].astype(np.int64)
    starts, ends = np.array(sorted([(attributes.UNDATED, attributes.UNDATED), *query.periods])).T
    latest_end = np.maximum.accumulate(ends)[np.searchsorted(starts, minutes, side="right") - 1]
    late = np.maximum(minutes - latest_end + 1, 0).astype(np.float32)
    fading = np.exp(-np.minimum(late / TELLING_DELAY_MINUTES, 20))
    timeliness = np.where(minutes == attributes.UNDATED, np.float32(0.5), fading)
    if not query.is_only_a_date:
        # A fact lasts. Of those that began before the period, the latest most likely held during it.
        early = query.periods[0][0] - minutes
        lasting = scan.is_fact & (early > 0) & (minutes != attributes.UNDATED)
        timeliness[lasting] = 0.5 + 0.45 * np.exp(-early[lasting] / FACT_LIFE_MINUTES)
    # A passage that holds the number tells of that year, or the number is no year at all, as in "Office 2019".
    for year in scan.postings.keys() & query.years:
        timeliness[scan.postings[year].rows] = 1
    return timeliness
