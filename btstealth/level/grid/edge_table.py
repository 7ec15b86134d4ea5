"""The edited edges of a level as arrays for the search."""

import numpy as np
from numpy.typing import NDArray

from btstealth.level.grid.search import DIAGONAL
from btstealth.level.tiles import Cell, Floats, Ints

MOST_PORTALS = 32  # beyond this, an estimate that visits each cheap edge costs more than it saves
Keys = NDArray[np.int64]


class EdgeTable:
    """Edges in both directions, sorted by node. Never written, so copies of a level share one.

    `rates` is each edge's weight over its length. An edge with a rate under 1 makes grid distance an
    overestimate. A few such are listed as `portals`; for many, `scale` shrinks the estimate instead.
    """

    def __init__(self, keys: Keys, weights: Floats, rates: Floats, stride: int) -> None:
        self._keys, self.weights, self._rates, self._stride = keys, weights, rates, stride
        self.ends: Ints = np.empty((len(keys), 2), np.int32)
        self.ends[:, 0], self.ends[:, 1] = keys >> 32, keys & 0xFFFFFFFF
        cheap = np.flatnonzero(rates < 1)
        self.scale, self.shortcuts = 1.0, len(cheap) // 2
        self.room = 3 * len(keys)  # what they may add to a search's heap
        if len(cheap) > MOST_PORTALS:
            cheap, self.scale = cheap[:0], float(rates.min())
        self.portals: Ints = self.ends[cheap, 0]
        ys, xs = np.divmod(self.ends[cheap, 1], stride)
        self.exits: list[tuple[int, int, float]] = list(
            zip((xs - 1).tolist(), (ys - 1).tolist(), weights[cheap].tolist(), strict=True)
        )

    @classmethod
    def empty(cls, stride: int) -> "EdgeTable":
        return cls(np.empty(0, np.int64), np.empty(0), np.empty(0), stride)

    def updated(self, ends: Keys, weights: Floats) -> "EdgeTable":
        """A table with these edges' weights replaced. NaN takes an edge out of the table."""
        both_ways = np.concatenate([ends[:, 0] << 32 | ends[:, 1], ends[:, 1] << 32 | ends[:, 0]])
        keys, firsts = np.unique(both_ways, return_index=True)
        weights = np.tile(weights, 2)[firsts]
        rows = np.searchsorted(self._keys, keys)
        replaced = rows[np.searchsorted(self._keys, keys, "right") > rows]
        kept = ~np.isnan(weights)
        keys, weights, rows = keys[kept], weights[kept], rows[kept]
        rows -= np.searchsorted(replaced, rows)
        dy, dx = np.abs(
            np.subtract(np.divmod(keys >> 32, self._stride), np.divmod(keys & 0xFFFFFFFF, self._stride))
        )
        lengths = np.maximum(dx, dy) + (DIAGONAL - 1) * np.minimum(dx, dy)
        rates = np.divide(weights, lengths, out=np.ones(len(keys)), where=lengths > 0)
        return EdgeTable(
            np.insert(np.delete(self._keys, replaced), rows, keys),
            np.insert(np.delete(self.weights, replaced), rows, weights),
            np.insert(np.delete(self._rates, replaced), rows, rates),
            self._stride,
        )

    def rows_from(self, nodes: Keys) -> tuple[Keys, Keys]:
        """For each node, its first row and the row after its last."""
        return np.searchsorted(self._keys, nodes << 32), np.searchsorted(self._keys, nodes + 1 << 32)

    def beyond_portals(self, goal: Cell) -> float:
        """The least that getting to `goal` can cost from the mouth of any cheap edge."""
        gaps = [(abs(x - goal[0]), abs(y - goal[1]), weight) for x, y, weight in self.exits]
        return min(weight + max(dx, dy) + (DIAGONAL - 1) * min(dx, dy) for dx, dy, weight in gaps)
