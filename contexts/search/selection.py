"""Picks the rows to show: the best of each entry, without letting one item fill the list."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

FREE_HITS_AN_ITEM = 3
# Each further hit from one item loses this much more, where the best score is about 1.
CROWDING = 0.05


def select(
    records: NDArray[Any], scores: NDArray[np.float32], wanted: NDArray[np.bool_], *, limit: int, crowding: float
) -> list[tuple[int, float]]:
    """Up to `limit` rows with their final scores, best first. Ties go to the older row."""
    rows = np.flatnonzero(wanted)
    if limit < 1 or not len(rows):
        return []
    values = scores[rows]
    depth = 2 * limit
    while True:
        least = np.partition(values, -depth)[-depth] if depth < len(rows) else -np.inf
        chosen = _spread(records, scores, rows[values >= least], crowding)[:limit]
        # Crowding only lowers a score, so nothing outside the pool can beat what stayed above its edge.
        if depth >= len(rows) or (len(chosen) == limit and chosen[-1][1] >= least):
            return chosen
        depth *= 8


def _spread(
    records: NDArray[Any], scores: NDArray[np.float32], pool: NDArray[np.intp], crowding: float
) -> list[tuple[int, float]]:
    pool = pool[np.argsort(-scores[pool], kind="stable")]
    columns = (pool, scores[pool], records["entry"][pool], records["item"][pool])
    by_entry: dict[int, tuple[int, float]] = {}
    hits_by_item: Counter[int] = Counter()
    for row, score, entry, item in zip(*(column.tolist() for column in columns), strict=True):
        if entry not in by_entry:
            hits_by_item[item] += 1
            by_entry[entry] = (row, score - crowding * max(hits_by_item[item] - FREE_HITS_AN_ITEM, 0))
    return sorted(by_entry.values(), key=lambda chosen: (-chosen[1], chosen[0]))
