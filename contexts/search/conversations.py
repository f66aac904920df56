"""Which rows of a scan were said next to each other. A hidden note is in no scan, so it leaves no gap."""

import numpy as np
from numpy.typing import NDArray

from contexts.search.attributes import NONE


class Conversations:
    """`earlier` and `later` give each row's neighbour. For none they give a spare row, one past the end."""

    def __init__(self, keys: NDArray[np.uint32]) -> None:
        spare = len(keys)
        spoken = np.flatnonzero(keys != NONE)
        # One sort of packed numbers is several times faster than a stable sort by key.
        packed = np.sort(keys[spoken].astype(np.uint64) << np.uint64(32) | spoken.astype(np.uint64))
        self._rows = (packed & np.uint64(2**32 - 1)).astype(np.intp)
        follows = (packed[1:] ^ packed[:-1]) < 2**32
        self._starts = np.flatnonzero(np.concatenate([[True], ~follows]))
        first, second = self._rows[:-1][follows], self._rows[1:][follows]
        self.earlier, self.later = np.full(spare + 1, spare), np.full(spare + 1, spare)
        self.earlier[second], self.later[first] = first, second
        self.exist = bool(follows.any())

    def of_earlier(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.append(values, np.float32(0)).take(self.earlier[:-1])

    def of_later(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.append(values, np.float32(0)).take(self.later[:-1])

    def best(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """The highest value in each row's conversation. A row in none is its own."""
        best = values.copy()
        if self.exist:
            highest = np.maximum.reduceat(values[self._rows], self._starts)
            best[self._rows] = np.repeat(highest, np.diff(self._starts, append=len(self._rows)))
        return best
