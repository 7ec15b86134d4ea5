"""A waypoint graph laid over the tiles, so that a guard can join or leave an edge anywhere along it."""

import itertools
import math
from collections.abc import Collection, Hashable, Mapping
from typing import NamedTuple

import numpy as np

from btstealth.level.grid.graph import GridGraph, edge_between
from btstealth.level.grid.router import Router
from btstealth.level.tiles import Cell, Floats, Ints, Point, tile_at

STOPS_A_TILE = 2


class Line(NamedTuple):
    """An edge. One that ran through a wall when it was added is a link, such as a stair."""

    weight: float
    is_link: bool


class Stops:
    """Numbered stops: the waypoints, then points along each edge that is walked.

    The tile router searches them as a row of wall tiles, (stop, 0), joined only by edited edges.
    """

    def __init__(self, places: Mapping[Hashable, Point], lines: Mapping[tuple[Hashable, ...], Line]) -> None:
        self.waypoints = sorted(places, key=lambda node: (places[node], repr(node)))
        self.stop_of = {node: stop for stop, node in enumerate(self.waypoints)}
        self.points = [places[node] for node in self.waypoints]
        self.links: dict[tuple[int, int], float] = {}
        weights: dict[tuple[Cell, Cell], float] = {}
        numbered = (
            (sorted((self.stop_of[a], self.stop_of[b])), line) for (a, b), line in lines.items() if a != b
        )
        for (a, b), line in sorted(numbered):
            if line.is_link:
                self.links[a, b] = self.links[b, a] = line.weight
            stops = [a, *([] if line.is_link else self._add_stops(self.points[a], self.points[b])), b]
            for here, there in itertools.pairwise(stops):
                weights[edge_between((here, 0), (there, 0))] = line.weight / (len(stops) - 1)
        self.tiles: Ints = np.array([tile_at(point) for point in self.points], np.int32).reshape(-1, 2)
        self.stops_on: dict[Cell, list[int]] = {}
        for stop, (x, y) in enumerate(self.tiles.tolist()):
            self.stops_on.setdefault((x, y), []).append(stop)
        row = GridGraph(np.zeros((1, len(self.points)), np.bool_))
        row.nodes = {(stop, 0): True for stop in range(len(self.points))}
        row.weights, row.touched = weights, set(weights)
        self._router = Router(np.zeros(row.walkable.shape, np.uint8), row)

    def _add_stops(self, a: Point, b: Point) -> range:
        parts, first = math.ceil(math.dist(a, b) * STOPS_A_TILE), len(self.points)
        for part in range(1, parts):
            self.points.append((a[0] + (b[0] - a[0]) * part / parts, a[1] + (b[1] - a[1]) * part / parts))
        return range(first, len(self.points))

    def _closed(self, tiles: Collection[Cell]) -> frozenset[Cell]:
        return frozenset((stop, 0) for x, y in tiles for stop in self.stops_on.get((x, y), ()))

    def between(self, first: int, last: int, closed: Collection[Cell]) -> tuple[list[int], float] | None:
        path = self._router.path((first, 0), (last, 0), self._closed(closed))
        return path and ([stop for stop, _ in path.nodes], path.cost)

    def around(self, first: int, max_cost: float, closed: Collection[Cell]) -> tuple[Ints, Floats]:
        """The tile of each stop within `max_cost`, nearest first, with repeats."""
        stops, costs = self._router.reachable((first, 0), max_cost, self._closed(closed))
        return self.tiles[stops[:, 0]], costs
