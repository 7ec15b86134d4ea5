"""The graph of a level's tiles: the plain grid, and how the user's edits depart from it."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from btstealth.errors import InputError
from btstealth.level.graph import Change, LevelGraph, checked_weight
from btstealth.level.grid.search import DIAGONAL, DIRECTIONS
from btstealth.level.tiles import Bytes, Cell, Mask
from btstealth.level.watched import Owner

Edge = tuple[Cell, Cell]

_WAY_OF = {step: way for way, step in enumerate(DIRECTIONS)}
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


class GridGraph(LevelGraph):
    """Equal graphs have equal exceptions to the grid, whatever their past."""

    def __init__(self, walkable: Mask) -> None:
        super().__init__()
        self.walkable, (self.height, self.width) = walkable, walkable.shape
        self.flips: Bytes = np.zeros((0, 0), np.uint8)  # as in ClearanceGrid, once there has been an obstacle
        self.weights: dict[Edge, float] = {}
        self.nodes: dict[Cell, bool] = {}
        self.edited_from: dict[Cell, set[Cell]] = {}  # the far ends of each tile's edges in `weights`
        self.touched: set[Edge] = set()  # edges whose entry in `weights` the router has yet to see

    def copy(self, walkable: Mask) -> "GridGraph":
        twin = GridGraph(walkable)
        twin.flips, twin.weights, twin.nodes = self.flips.copy(), dict(self.weights), dict(self.nodes)
        twin.edited_from = {tile: set(ends) for tile, ends in self.edited_from.items()}
        twin.touched = set(self.touched)
        twin.copy_attributes(self)
        return twin

    def as_node(self, value: Any) -> Cell:
        try:
            x, y = value
            if x == int(x) and y == int(y) and 0 <= x < self.width and 0 <= y < self.height:
                return int(x), int(y)
        except (TypeError, ValueError, OverflowError):
            pass
        raise InputError(f"a node of a level's graph is an (x, y) tile on the map, not {value!r}")

    def _is_floor(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height and self.walkable.item(y, x)

    def plain_weight(self, edge: Edge) -> float:
        (ax, ay), (bx, by) = edge
        floor = self._is_floor
        way = _WAY_OF.get((bx - ax, by - ay))
        if way is None or not (floor(ax, ay) and floor(bx, by)):
            return ABSENT
        is_step = way % 2 == 0 or (floor(ax, by) and floor(bx, ay))
        if is_step == bool(self.flips.size and self.flips[ay, ax] >> way & 1):
            return ABSENT
        return DIAGONAL if way % 2 else 1.0

    def weight(self, edge: Edge) -> float:
        return self.weights[edge] if edge in self.weights else self.plain_weight(edge)

    def has_node(self, tile: Cell) -> bool:
        if self.nodes and tile in self.nodes:
            return self.nodes[tile]
        x, y = tile  # not by `_is_floor`, since every route asks twice
        return 0 <= x < self.width and 0 <= y < self.height and self.walkable.item(y, x)

    def has(self, owner: Owner) -> bool:
        return self.weight(edge_between(*owner)) != ABSENT if owner[1:] else all(map(self.has_node, owner))

    def _edited_at(self, tile: Cell) -> list[Edge]:
        return sorted(edge_between(tile, other) for other in self.edited_from.get(tile, ()))

    def edited_edges(self) -> list[tuple[Cell, Cell, float]]:
        return [(a, b, weight) for (a, b), weight in sorted(self.weights.items())]

    def links_from(self, tile: Cell) -> list[Cell]:
        ends = sorted(self.edited_from.get(tile, ()), key=lambda end: end[::-1])
        return [end for end in ends if math.dist(tile, end) > 1.5]

    def contents(self) -> tuple[dict[Cell, dict[str, Any]], Iterator[tuple[Cell, Cell, float]]]:
        ys, xs = np.nonzero(self.walkable)
        tiles = [*zip(xs.tolist(), ys.tolist(), strict=True), *sorted(self.nodes)]
        return {tile: {} for tile in tiles if self.nodes.get(tile, True)}, self._edges()

    def _edges(self) -> Iterator[tuple[Cell, Cell, float]]:
        edited, floor = self.weights, np.pad(self.walkable, 1)
        for way, (dx, dy) in enumerate(DIRECTIONS[:4]):
            beside = np.roll(floor, -dx, 1)
            steps = (floor & beside & np.roll(floor & beside, -dy, 0))[1:-1, 1:-1]
            ys, xs = np.nonzero(steps ^ (self.flips >> way & 1) if self.flips.size else steps)
            weight = DIAGONAL if dx and dy else 1.0
            for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
                a, b = (x, y), (x + dx, y + dy)
                if not edited or edge_between(a, b) not in edited:
                    yield a, b, weight
        yield from ((a, b, weight) for (a, b), weight in sorted(edited.items()) if weight != ABSENT)

    def _set_weight(self, edge: Edge, weight: float) -> None:
        was_edited, is_edited = self.weights.pop(edge, None) is not None, weight != self.plain_weight(edge)
        if is_edited:
            self.weights[edge] = weight
        if is_edited or was_edited:
            self.touched.add(edge)
        for a, b in {edge, edge[::-1]} if is_edited != was_edited else ():
            self.edited_from.setdefault(a, set()).symmetric_difference_update([b])

    def reshape(self, left: int, top: int, walkable: Mask, flips: Bytes | None = None) -> None:
        """Change a box of tiles, and keep the edits that still make sense. A new wall takes its links."""
        box = np.s_[top : top + walkable.shape[0], left : left + walkable.shape[1]]
        if flips is not None and not self.flips.size:
            self.flips = np.zeros(self.walkable.shape, np.uint8)
        turned = differs = self.walkable[box] != walkable
        if flips is not None:
            differs = turned | (self.flips[box] != flips)
        is_edited = self.weights or self.nodes or self.attributes or self._networkx is not None
        tiles = [(left + x, top + y) for y, x in np.argwhere(differs).tolist()] if is_edited else []
        was_step = {edge: self.plain_weight(edge) != ABSENT for tile in tiles for edge in steps_near(tile)}
        self.walkable[box] = walkable
        if flips is not None:
            self.flips[box] = flips
        tiles = [(x, y) for x, y in tiles if turned[y - top, x - left]]
        for tile in tiles:
            self.nodes.pop(tile, None)
        links = [edge for tile in tiles if not self.has_node(tile) for edge in self._edited_at(tile)]
        for edge in links:
            self._set_weight(edge, ABSENT)
        for edge, was in was_step.items():
            is_lost = was and self.plain_weight(edge) == ABSENT
            joinable = edge in self.weights or (self.has_node(edge[0]) and self.has_node(edge[1]))
            self._set_weight(edge, self.weight(edge) if joinable and not is_lost else ABSENT)
        for tile in tiles:
            self._show_node(tile)
        for edge in [*was_step, *links]:
            self._show_edge(edge)

    def _show_node(self, tile: Cell) -> None:
        """Bring networkx up to date. It reports the edit back, which is ignored as nothing new."""
        if not self.has_node(tile):
            self.attributes.pop((tile,), None)
        if (graph := self._networkx) is not None:
            graph.add_node(tile) if self.has_node(tile) else graph.remove_nodes_from([tile])

    def _show_edge(self, edge: Edge) -> None:
        if self.attributes and self.weight(edge) == ABSENT:
            self.attributes.pop(tuple(sorted(edge, key=repr)), None)
        if (graph := self._networkx) is not None:
            weight = self.weight(edge)
            graph.remove_edges_from([edge]) if weight == ABSENT else graph.add_edge(*edge, weight=weight)

    def node_changing(self, node: Any, present: bool) -> None:
        tile = self.as_node(node)
        if present != self.has_node(tile):
            self.attributes.pop((tile,), None)
            if self.nodes.pop(tile, None) is None:
                self.nodes[tile] = present
            self._report({"node": list(tile), "present": present})

    def edge_weighing(self, a: Any, b: Any, weight: Any) -> float:
        checked = 1.0 if weight is None else checked_weight(a, b, weight)  # 1 is networkx's own default
        self._edit(edge_between(self.as_node(a), self.as_node(b)), checked)
        return checked

    def edge_leaving(self, a: Any, b: Any) -> None:
        self._edit(edge_between(self.as_node(a), self.as_node(b)), ABSENT)

    def _edit(self, edge: Edge, weight: float) -> None:
        if weight != self.weight(edge):
            self._set_weight(edge, weight)
            if weight == ABSENT:
                self.attributes.pop(self.owner(*edge), None)
            self._report(_edge_change(edge, weight))

    def apply(self, change: Change) -> None:
        match change:
            case {"node": node, "present": bool(present)}:
                tile = self.as_node(node)
                for edge in () if present else [*steps_near(tile), *self._edited_at(tile)]:
                    if tile in edge and self.weight(edge) != ABSENT:
                        self.apply(_edge_change(edge, ABSENT))
                self.node_changing(tile, present)
                self._show_node(tile)
            case {"edge": [a, b], "weight": weight}:
                edge = edge_between(self.as_node(a), self.as_node(b))
                weight = ABSENT if weight is None else checked_weight(a, b, weight)
                for end in edge if weight != ABSENT else ():
                    self.apply({"node": end, "present": True})
                self._edit(edge, weight)
                self._show_edge(edge)
            case _:
                super().apply(change)

    def capture(self, strict: bool = True) -> list[Change]:
        nodes = [{"node": list(tile), "present": present} for tile, present in sorted(self.nodes.items())]
        edges = [_edge_change(*item) for item in sorted(self.weights.items())]
        return nodes + edges + super().capture(strict)


def _edge_change(edge: Edge, weight: float) -> Change:
    return {"edge": [list(edge[0]), list(edge[1])], "weight": None if weight == ABSENT else weight}
