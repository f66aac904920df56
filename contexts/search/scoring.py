"""Scores the rows of a scan. Every statistic comes from the scan, so what is hidden can affect nothing."""

import numpy as np
from numpy.typing import NDArray

from contexts.search.scan import Scan

Scores = NDArray[np.float32]

SATURATION = 1.2
LENGTH_PENALTY = 0.75
MEANING_WEIGHT = 0.7


def rarity(scan: Scan, term: str) -> float:
    holders = len(scan.postings[term].rows)
    return float(np.log1p((len(scan) - holders + 0.5) / (holders + 0.5)))


def bm25(scan: Scan) -> Scores:
    lengths = scan.traits["length"].astype(np.float32)
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / max(lengths.mean(), 1))
    scores = np.zeros(len(scan), np.float32)
    for term, found in scan.postings.items():
        scores[found.rows] += rarity(scan, term) * found.counts / (found.counts + damping[found.rows])
    return scores


def coverage(scan: Scan) -> Scores:
    """The share of the query's terms that each row holds."""
    held = np.zeros(len(scan), np.float32)
    for found in scan.postings.values():
        held[found.rows] += 1
    return held / max(len(scan.postings), 1)


def score(scan: Scan) -> Scores:
    keywords = _standardised(bm25(scan))
    embedded = ~np.isnan(scan.similarity)
    meaning = keywords.copy()
    if embedded.any():
        meaning[embedded] = _standardised(scan.similarity[embedded])
    return MEANING_WEIGHT * meaning + (1 - MEANING_WEIGHT) * keywords


def _standardised(values: Scores) -> Scores:
    return (values - values.mean()) / max(values.std(), 1e-6)
