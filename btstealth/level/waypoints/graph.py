"""The user's own waypoint graph."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from btstealth.errors import InputError
from btstealth.level.barrier_map import BarrierMap
from btstealth.level.barriers import FIXED
from btstealth.level.graph import Change, LevelGraph, checked_weight
from btstealth.level.sight import line_clear
from btstealth.level.tiles import Cell, Point, as_point, tile_at
from btstealth.level.watched import DELETED, Owner
from btstealth.level.waypoints.stops import Line, Stops


def _own_place(node: Hashable) -> Any:
    is_pair = isinstance(node, tuple) and len(node) == 2
    return node if is_pair and all(isinstance(part, int | float) for part in node) else None  # type: ignore[attr-defined]


class WaypointGraph(LevelGraph):
    def __init__(self, barrier_map: BarrierMap) -> None:
        super().__init__()
        self._barrier_map = barrier_map
        self.places: dict[Hashable, Point | None] = {}
        self.edges: dict[Owner, Line] = {}
        self._stops: Stops | None = None

    def copy(self, barrier_map: BarrierMap) -> "WaypointGraph":
        twin = WaypointGraph(barrier_map)
        twin.places, twin.edges, twin._stops = dict(self.places), dict(self.edges), self._stops
        twin.copy_attributes(self)
        return twin

    def adopt(self, graph: Any) -> None:
        if not hasattr(graph, "is_directed") or graph.is_directed() or graph.is_multigraph():
            raise InputError(
                "a waypoint graph is a networkx.Graph; convert this one with networkx.Graph(graph)"
            )
        if not graph:
            raise InputError("the waypoint graph is empty")
        for node, position in graph.nodes(data="pos"):
            self._put(node, node if position is None and isinstance(node, tuple) else position)
            if self._barrier_map.is_inside(place := self.place(node)):
                raise InputError(f"waypoint {node!r} is in a wall, at {tile_at(place)}")
        for a, b, weight in graph.edges(data="weight"):
            self.edge_weighing(a, b, weight)
        for *owner, data in [(graph.graph,), *graph.nodes(data=True), *graph.edges(data=True)]:
            for key, value in data.items():
                if (len(owner), key) not in ((1, "pos"), (2, "weight")):
                    self.attribute_changing(tuple(owner), key, value)

    def as_node(self, value: Any) -> Hashable:
        if isinstance(value, list | tuple):
            return tuple(map(self.as_node, value))
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, str | int | float):
            return value
        raise InputError(f"a waypoint is a string, a number or a tuple of those, not {value!r}")

    def has(self, owner: Owner) -> bool:
        return owner in self.edges if owner[1:] else all(node in self.places for node in owner)

    def contents(self) -> tuple[dict[Any, dict[str, Any]], Iterator[tuple[Any, Any, float]]]:
        nodes = {node: {"pos": place} if place else {} for node, place in self.places.items()}
        return nodes, ((a, b, line.weight) for (a, b), line in self.edges.items())

    @property
    def stops(self) -> Stops:
        if self._stops is None:
            self._stops = Stops({node: place for node, place in self.places.items() if place}, self.edges)
        return self._stops

    def edited_edges(self) -> list[tuple[Cell, Cell, float]]:
        links = ((ends, line.weight) for ends, line in self.edges.items() if line.is_link)
        return sorted((tile_at(self.place(a)), tile_at(self.place(b)), weight) for (a, b), weight in links)

    def _note(self, change: Change) -> None:
        self._stops = None
        self._report(change)

    def node_changing(self, node: Any, present: bool) -> None:
        node = self.as_node(node)
        if present and node not in self.places:
            self._put(node, _own_place(node))
        elif not present and node in self.places:
            del self.places[node]
            self.attributes.pop((node,), None)
            self._note({"waypoint": node, "present": False})

    def _put(self, node: Any, position: Any) -> None:
        node, place = self.as_node(node), None
        if position is not None:
            (x, y), (height, width) = tile_at(position), self._barrier_map.tiles.shape
            if not (0 <= x < width and 0 <= y < height):
                raise InputError(f"waypoint {node!r} is off the map: positions are in tiles, not pixels")
            place = as_point(position)
        elif self.places.get(node):
            raise InputError(f"waypoint {node!r} needs its `pos`")
        if node not in self.places or self.places[node] != place:
            self.places[node] = place
            self._note({"waypoint": node, "present": True, "pos": place})

    def attribute_changing(self, owner: Owner, key: Any, value: Any) -> None:
        if key == "pos" and len(owner) == 1:
            self._move(self.as_node(owner[0]), None if value is DELETED else value)
        else:
            super().attribute_changing(owner, key, value)

    def _move(self, node: Hashable, position: Any) -> None:
        """Move a waypoint. Those of its edges that weighed their length go on doing so."""
        before = self.places[node]
        self._put(node, position)
        for other in list(self.networkx[node]) if before and before != self.places[node] else ():
            ends, here, there = self.owner(node, other), self.place(node), self.place(self.as_node(other))
            weight = self.edges[ends].weight
            weight = (
                math.dist(here, there) if math.isclose(weight, math.dist(before or here, there)) else weight
            )
            self._apply_edge(ends, (weight, self._crosses_wall(here, there)))

    def _crosses_wall(self, a: Point, b: Point) -> bool:
        return not line_clear(self._barrier_map.barriers, FIXED, *a, *b)

    def edge_weighing(self, a: Any, b: Any, weight: Any) -> float:
        ends = self.owner(a, b)
        here, there = (self.place(node) for node in ends)
        weight = math.dist(here, there) if weight is None else checked_weight(a, b, weight)
        is_link = self.edges[ends].is_link if ends in self.edges else self._crosses_wall(here, there)
        self._set_edge(ends, Line(weight, is_link))
        return float(weight)

    def place(self, node: Hashable) -> Point:
        if (place := self.places.get(node)) is None:
            raise InputError(
                f"waypoint {node!r} has no position: give it one, as in add_node({node!r}, pos=(3, 1))"
            )
        return place

    def edge_leaving(self, a: Any, b: Any) -> None:
        self._set_edge(self.owner(a, b), None)

    def _set_edge(self, ends: Owner, line: Line | None) -> None:
        if self.edges.get(ends) == line:
            return
        if line is None:
            del self.edges[ends]
            self.attributes.pop(ends, None)
        else:
            self.edges[ends] = line
        self._note({"between": ends, "line": line and tuple(line)})

    def apply(self, change: Change) -> None:
        match change:
            case {"between": [a, b], "line": None | [_, bool()] as line}:
                self._apply_edge(self.owner(a, b), line)
            case {"waypoint": node, "present": True, "pos": place}:
                self._put(node := self.as_node(node), place)
                if self._networkx is not None:
                    self._networkx.add_node(node, **({} if place is None else {"pos": self.places[node]}))
            case {"waypoint": node, "present": False}:
                self.networkx.remove_nodes_from([self.as_node(node)])
            case _:
                super().apply(change)

    def _apply_edge(self, ends: Owner, line: Any) -> None:
        for node in ends:
            self.place(node)
        self._set_edge(ends, line and Line(checked_weight(ends[0], ends[1], line[0]), line[1]))
        if self._networkx is not None and line:
            self._networkx.add_edge(*ends, weight=line[0])
        elif self._networkx is not None:
            self._networkx.remove_edges_from([ends])

    def capture(self, strict: bool = True) -> list[Change]:
        nodes = [{"waypoint": node, "present": True, "pos": place} for node, place in self.places.items()]
        edges = [{"between": ends, "line": tuple(line)} for ends, line in self.edges.items()]
        return [{"waypoints": nodes + edges + super().capture(strict)}]
