"""How a level's graph differs from the plain grid, and that difference as tables for the search."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from btstealth.level.search import DIAGONAL
from btstealth.level.tiles import Cell, Floats, Ints, Mask

Edge = tuple[Cell, Cell]

DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
ABSENT = math.inf
MOST_PORTALS = 32  # beyond this, an estimate that visits each cheap edge costs more than it saves


def edge_between(a: Cell, b: Cell) -> Edge:
    return (a, b) if a <= b else (b, a)


def steps_near(tile: Cell) -> Iterator[Edge]:
    """The twelve grid steps that a wall on `tile` forbids: its own, and those that cut its corners."""
    around = [(tile[0] + dx, tile[1] + dy) for dx, dy in DIRECTIONS]
    for way, other in enumerate(around):
        yield edge_between(tile, other)
        if way % 2 == 0:
            yield edge_between(other, around[way - 2])


class GraphEdits:
    """The graph as the grid plus its exceptions. Equal graphs have equal exceptions, whatever their past."""

    def __init__(self, walkable: Mask) -> None:
        self.walkable = walkable
        self.weights: dict[Edge, float] = {}
        self.nodes: dict[Cell, bool] = {}

    def copy(self, walkable: Mask) -> "GraphEdits":
        twin = GraphEdits(walkable)
        twin.weights, twin.nodes = dict(self.weights), dict(self.nodes)
        return twin

    def _is_floor(self, x: int, y: int) -> bool:
        height, width = self.walkable.shape
        return 0 <= x < width and 0 <= y < height and bool(self.walkable[y, x])

    def plain_weight(self, edge: Edge) -> float:
        (ax, ay), (bx, by) = edge
        floor = self._is_floor
        if max(abs(ax - bx), abs(ay - by)) != 1 or not (floor(ax, ay) and floor(bx, by)):
            return ABSENT
        if ax == bx or ay == by:
            return 1.0
        return DIAGONAL if floor(ax, by) and floor(bx, ay) else ABSENT

    def weight(self, edge: Edge) -> float:
        return self.weights[edge] if edge in self.weights else self.plain_weight(edge)

    def set_weight(self, edge: Edge, weight: float) -> None:
        if weight == self.plain_weight(edge):
            self.weights.pop(edge, None)
        else:
            self.weights[edge] = weight

    def has_node(self, tile: Cell) -> bool:
        return self.nodes[tile] if tile in self.nodes else self._is_floor(*tile)

    def set_node(self, tile: Cell, present: bool) -> None:
        if present == self._is_floor(*tile):
            self.nodes.pop(tile, None)
        else:
            self.nodes[tile] = present

    def set_walkable(self, tile: Cell, walkable: bool, links: list[Edge]) -> list[Edge]:
        """Change a tile, keep the edits that still make sense, and return the edges that may have changed.

        `links` are the edited edges that end on the tile. A new wall takes them with it.
        """
        near = list(steps_near(tile))
        were_steps = {edge for edge in near if self.plain_weight(edge) != ABSENT}
        self.walkable[tile[1], tile[0]] = walkable
        self.nodes.pop(tile, None)
        if not walkable:
            for edge in (*were_steps, *links):
                self.weights.pop(edge, None)
            return near + links
        for edge in near:
            if edge in self.weights:
                self.set_weight(edge, self.weights[edge])
            elif not (self.has_node(edge[0]) and self.has_node(edge[1])):
                self.set_weight(edge, ABSENT)
        return near


@dataclass(frozen=True)
class EdgeTable:
    """Edges in both directions, sorted by node. Never written, so copies of a level share one."""

    ends: Ints
    weights: Floats
    portals: Ints  # the mouths of edges that cost less than the grid would, when they are few
    exits: tuple[tuple[int, int, float], ...]  # (x, y, weight) of the far end of each of those
    scale: float  # when they are many: the factor that makes grid distance a lower bound again

    @classmethod
    def of(cls, ends: Ints, weights: Floats, stride: int) -> "EdgeTable":
        ends, weights = np.concatenate([ends, ends[:, ::-1]]), np.concatenate([weights, weights])
        order = np.argsort(ends[:, 0].astype(np.int64) << 32 | ends[:, 1])
        ends, weights = np.ascontiguousarray(ends[order]), weights[order]
        y, x = np.divmod(ends, stride)
        dx, dy = abs(x[:, 0] - x[:, 1]), abs(y[:, 0] - y[:, 1])
        distance = np.maximum(dx, dy) + (DIAGONAL - 1) * np.minimum(dx, dy)
        cheap = np.flatnonzero(weights < distance)
        if len(cheap) > MOST_PORTALS:
            return cls(
                ends, weights, np.empty(0, np.int32), (), float((weights[cheap] / distance[cheap]).min())
            )
        exits = zip(
            (x[cheap, 1] - 1).tolist(), (y[cheap, 1] - 1).tolist(), weights[cheap].tolist(), strict=True
        )
        return cls(ends, weights, ends[cheap, 0], tuple(exits), 1.0)

    def beyond_portals(self, goal: Cell) -> float:
        """The least that getting to `goal` can cost from the mouth of any cheap edge."""
        gaps = [(abs(x - goal[0]), abs(y - goal[1]), weight) for x, y, weight in self.exits]
        return min(weight + max(dx, dy) + (DIAGONAL - 1) * min(dx, dy) for dx, dy, weight in gaps)
