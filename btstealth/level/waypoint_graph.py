"""The user's own waypoint graph, as plain data that follows every networkx edit."""

import math
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from btstealth.errors import InputError
from btstealth.level.geometry import sight_clear
from btstealth.level.navigation import Change, checked_weight
from btstealth.level.tiles import Mask, tile_at
from btstealth.level.watched import watched_graph
from btstealth.level.waypoint_lines import Line, Lines, Point

if TYPE_CHECKING:
    from btstealth.level.watched import Graph


def as_node(value: Any) -> Hashable:
    """A node in a form that survives a save file, where tuples come back as lists."""
    if isinstance(value, list | tuple):
        return tuple(map(as_node, value))
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int | float):
        return value
    raise InputError(f"a waypoint is a string, a number or a tuple of those, not {value!r}")


def _own_place(node: Hashable) -> Any:
    is_pair = isinstance(node, tuple) and len(node) == 2
    return node if is_pair and all(isinstance(part, int | float) for part in node) else None  # type: ignore[attr-defined]


def _ends(a: Any, b: Any) -> tuple[Hashable, Hashable]:
    first, second = sorted((as_node(a), as_node(b)), key=repr)
    return first, second


class WaypointGraph:
    def __init__(self, walkable: Mask, changed: Callable[[Change], None]) -> None:
        self._walkable, self._changed = walkable, changed
        self.places: dict[Hashable, Point | None] = {}
        self.edges: dict[tuple[Hashable, Hashable], Line] = {}
        self._lines: Lines | None = None
        self._graph: Graph | None = None
        self._walls: Mask | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_graph": None}

    def copy_from(self, other: "WaypointGraph") -> None:
        self.places, self.edges, self._lines = dict(other.places), dict(other.edges), other._lines

    def walls_changed(self) -> None:
        self._walls = None

    @property
    def graph(self) -> "Graph":
        if self._graph is None:
            nodes = {node: {"pos": place} if place else {} for node, place in self.places.items()}
            edges = ((a, b, line.weight) for (a, b), line in self.edges.items())
            self._graph = watched_graph(nodes, edges, self, self.node_moving)
        return self._graph

    @property
    def lines(self) -> Lines:
        if self._lines is None:
            self._lines = Lines({node: place for node, place in self.places.items() if place}, self.edges)
        return self._lines

    def _note(self, change: Change) -> None:
        self._lines = None
        self._changed(change)

    def node_changing(self, node: Any, present: bool) -> None:
        node = as_node(node)
        if present and node not in self.places:
            self.node_moving(node, _own_place(node))
        elif not present and node in self.places:
            del self.places[node]
            self._note({"waypoint": node, "present": False})

    def node_moving(self, node: Any, position: Any) -> None:
        node, place = as_node(node), None
        if position is not None:
            (x, y), (height, width) = tile_at(position), self._walkable.shape
            if not (0 <= x < width and 0 <= y < height):
                raise InputError(f"waypoint {node!r} is off the map: positions are in tiles, not pixels")
            place = float(position[0]), float(position[1])
        elif self.places.get(node):
            raise InputError(f"waypoint {node!r} needs its `pos`")
        if node not in self.places or self.places[node] != place:
            self.places[node] = place
            self._note({"waypoint": node, "present": True, "pos": place})

    def edge_weighing(self, a: Any, b: Any, weight: Any) -> float:
        ends = _ends(a, b)
        here, there = (self.place(node) for node in ends)
        weight = math.dist(here, there) if weight is None else checked_weight(a, b, weight)
        if ends in self.edges:
            is_link = self.edges[ends].is_link
        else:
            self._walls = ~self._walkable if self._walls is None else self._walls
            is_link = not sight_clear(self._walls, *here, *there)
        self._set_edge(ends, Line(weight, is_link))
        return float(weight)

    def place(self, node: Hashable) -> Point:
        if (place := self.places.get(node)) is None:
            raise InputError(
                f"waypoint {node!r} has no position: give it one, as in add_node({node!r}, pos=(3, 1))"
            )
        return place

    def edge_leaving(self, a: Any, b: Any) -> None:
        self._set_edge(_ends(a, b), None)

    def _set_edge(self, ends: tuple[Hashable, Hashable], line: Line | None) -> None:
        if self.edges.get(ends) == line:
            return
        if line is None:
            del self.edges[ends]
        else:
            self.edges[ends] = line
        self._note({"between": ends, "line": line and tuple(line)})

    def apply(self, change: Change) -> None:
        """Repeat a change. The networkx graph, if there is one, reports it back as nothing new."""
        if "between" in change:
            self._apply_edge(_ends(*change["between"]), change["line"])
            return
        node = as_node(change["waypoint"])
        if change["present"]:
            self.node_moving(node, change["pos"])
            if self._graph is not None:
                self._graph.add_node(node, **({"pos": self.places[node]} if change["pos"] else {}))
        else:
            self.node_changing(node, False)
            if self._graph is not None:
                self._graph.remove_nodes_from([node])

    def _apply_edge(self, ends: tuple[Hashable, Hashable], line: Any) -> None:
        for node in ends:
            self.place(node)
        self._set_edge(ends, line and Line(checked_weight(*ends, line[0]), bool(line[1])))
        if self._graph is not None and line:
            self._graph.add_edge(*ends, weight=line[0])
        elif self._graph is not None:
            self._graph.remove_edges_from([ends])

    def capture(self) -> list[Change]:
        nodes = [{"waypoint": node, "present": True, "pos": place} for node, place in self.places.items()]
        return nodes + [{"between": ends, "line": tuple(line)} for ends, line in self.edges.items()]
