"""Navigation from tile to tile, with the networkx graph and the router kept in step."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from btstealth.errors import InputError
from btstealth.level.edges import ABSENT, DIRECTIONS, Edge, edge_between
from btstealth.level.navigation import Change, Navigation, checked_weight
from btstealth.level.router import Router
from btstealth.level.routes import NOTHING_CLOSED, Path, Route
from btstealth.level.search import DIAGONAL
from btstealth.level.tiles import Cell, Floats, Ints, Mask, Position, nearest_tile, tile_at
from btstealth.level.watched import watched_graph

if TYPE_CHECKING:
    from btstealth.level.watched import Graph


class GridNavigation(Navigation):
    def __init__(self, router: Router) -> None:
        super().__init__()
        self._router, self._edits = router, router.edits
        self._graph: Graph | None = None
        self._locked: frozenset[Cell] = frozenset()
        self._locked_nodes = NOTHING_CLOSED

    def copy(self, walkable: Mask) -> Self:
        return type(self)(self._router.copy(self._edits.copy(walkable)))

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_graph": None}  # a copied graph is not watched, so the copy makes its own

    @property
    def graph(self) -> "Graph":
        if self._graph is None:
            ys, xs = np.nonzero(self._edits.walkable)
            tiles = [*zip(xs.tolist(), ys.tolist(), strict=True), *sorted(self._edits.nodes)]
            nodes: dict[Cell, dict[str, Any]] = {
                tile: {} for tile in tiles if self._edits.nodes.get(tile, True)
            }
            self._graph = watched_graph(nodes, self._edges(), self)
        return self._graph

    def _edges(self) -> Iterator[tuple[Cell, Cell, float]]:
        edited = self._edits.weights
        floor = np.pad(self._edits.walkable, 1)
        for dx, dy in DIRECTIONS[:4]:
            beside = np.roll(floor, -dx, 1)
            ys, xs = np.nonzero(floor & beside & np.roll(floor & beside, -dy, 0))
            weight = DIAGONAL if dx and dy else 1.0
            for x, y in zip((xs - 1).tolist(), (ys - 1).tolist(), strict=True):
                a, b = (x, y), (x + dx, y + dy)
                if not edited or edge_between(a, b) not in edited:
                    yield a, b, weight
        yield from ((a, b, weight) for (a, b), weight in sorted(edited.items()) if weight != ABSENT)

    def path(self, start: Position, goal: Position, locked: frozenset[Cell]) -> Path | None:
        first, last = tile_at(start), tile_at(goal)
        if not (self._edits.has_node(first) and self._edits.has_node(last)):
            return None
        if locked is not self._locked:
            self._locked, self._locked_nodes = locked, self._router.nodes(locked)
        return self._router.path(first, last, self._locked_nodes)

    def _way_in(self, start: Position) -> Cell | None:
        """The node that a body sets out from. One that is in a wall first steps out of it."""
        tile = tile_at(start)
        return (
            tile
            if self._edits.has_node(tile)
            else nearest_tile(self._edits.walkable, start, self._edits.nodes)
        )

    def route(self, start: Position, goal: Position, radius: float, closed: Collection[Cell]) -> Route | None:
        first, last = self._way_in(start), tile_at(goal)
        if first is None or not self._edits.has_node(last):
            return None
        return self._router.route(start, first, goal, last, radius, self._router.nodes(closed))

    def reachable(self, start: Position, max_cost: float, closed: Collection[Cell]) -> tuple[Ints, Floats]:
        first = self._way_in(start)
        if first is None:
            return np.empty((0, 2), np.int32), np.empty(0)
        return self._router.reachable(first, max_cost, self._router.nodes(closed))

    def links_from(self, tile: Cell) -> list[Cell]:
        ends = (end for edge in self._router.edited_edges_at(tile) for end in edge)
        return [end for end in ends if max(abs(end[0] - tile[0]), abs(end[1] - tile[1])) > 1]

    def set_tile(self, tile: Cell, walkable: bool, door: bool) -> None:
        edits = self._edits
        self._router.set_tile(tile, not walkable, door)
        if edits.walkable[tile[1], tile[0]] == walkable:
            return
        edges = edits.set_walkable(tile, walkable, self._router.edited_edges_at(tile))
        self._show_node(tile)
        for edge in edges:
            self._show_edge(edge)

    def _show_node(self, tile: Cell) -> None:
        """Bring the graph up to date. It reports the edit back, which is ignored as nothing new."""
        if self._graph is None:
            return
        if self._edits.has_node(tile):
            self._graph.add_node(tile)
        elif tile in self._graph:
            self._graph.remove_node(tile)

    def _show_edge(self, edge: Edge) -> None:
        if self._graph is None:
            return
        if (weight := self._edits.weight(edge)) != ABSENT:
            self._graph.add_edge(*edge, weight=weight)
        elif self._graph.has_edge(*edge):
            self._graph.remove_edge(*edge)

    def _tile(self, node: Any) -> Cell:
        try:
            x, y = node
            if x == int(x) and y == int(y) and 0 <= x < self._router.width and 0 <= y < self._router.height:
                return int(x), int(y)
        except (TypeError, ValueError, OverflowError):
            pass
        raise InputError(f"a node of a level's graph is an (x, y) tile on the map, not {node!r}")

    def node_changing(self, node: Any, present: bool) -> None:
        tile = self._tile(node)
        if present != self._edits.has_node(tile):
            self._edits.set_node(tile, present)
            self.changed({"node": list(tile), "present": present})

    def edge_weighing(self, a: Any, b: Any, weight: Any) -> float:
        checked = 1.0 if weight is None else checked_weight(a, b, weight)  # 1 is networkx's own default
        self._set_weight(edge_between(self._tile(a), self._tile(b)), checked)
        return checked

    def edge_leaving(self, a: Any, b: Any) -> None:
        self._set_weight(edge_between(self._tile(a), self._tile(b)), ABSENT)

    def _set_weight(self, edge: Edge, weight: float) -> None:
        if weight != self._edits.weight(edge):
            self._edits.set_weight(edge, weight)
            self.changed(_edge_change(edge, weight))

    def apply(self, change: Change) -> None:
        if "node" in change:
            self.node_changing(change["node"], bool(change["present"]))
            self._show_node(self._tile(change["node"]))
            return
        a, b = change["edge"]
        if change["weight"] is None:
            self.edge_leaving(a, b)
        else:
            for end in (a, b):
                self.apply({"node": end, "present": True})
            self.edge_weighing(a, b, change["weight"])
        self._show_edge(edge_between(self._tile(a), self._tile(b)))

    def capture(self) -> list[Change]:
        nodes = [
            {"node": list(tile), "present": present} for tile, present in sorted(self._edits.nodes.items())
        ]
        return nodes + [_edge_change(edge, weight) for edge, weight in sorted(self._edits.weights.items())]


def _edge_change(edge: Edge, weight: float) -> Change:
    return {"edge": [list(edge[0]), list(edge[1])], "weight": None if weight == ABSENT else weight}
