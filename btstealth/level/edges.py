"""How a level's graph differs from the plain grid."""

import math
from collections.abc import Iterator

from btstealth.level.search import DIAGONAL
from btstealth.level.tiles import Cell, Mask

Edge = tuple[Cell, Cell]

DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
ABSENT = math.inf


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
        self.touched: set[Edge] = set()  # edges whose entry in `weights` the router has yet to see

    def copy(self, walkable: Mask) -> "GraphEdits":
        twin = GraphEdits(walkable)
        twin.weights, twin.nodes = dict(self.weights), dict(self.nodes)
        twin.touched = set(self.touched)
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
            self._forget(edge)
        else:
            self.weights[edge] = weight
            self.touched.add(edge)

    def _forget(self, edge: Edge) -> None:
        if self.weights.pop(edge, None) is not None:
            self.touched.add(edge)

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
                self._forget(edge)
            return near + links
        for edge in near:
            if edge in self.weights:
                self.set_weight(edge, self.weights[edge])
            elif not (self.has_node(edge[0]) and self.has_node(edge[1])):
                self.set_weight(edge, ABSENT)
        return near
