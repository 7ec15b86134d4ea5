"""A waypoint graph laid over the tiles, so that a guard can join or leave an edge anywhere along it."""

import itertools
import math
from collections.abc import Collection, Hashable, Mapping
from typing import NamedTuple

import numpy as np

from btstealth.level.barrier_map import BarrierMap
from btstealth.level.barriers import FIXED, TILES
from btstealth.level.collision import body_clear
from btstealth.level.grid.graph import edge_between
from btstealth.level.grid.router import Router
from btstealth.level.sight import line_clear
from btstealth.level.tiles import Cell, Floats, Ints, Point, Tile, tile_at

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
        self.walks: list[list[int]] = []  # the stops along each edge that is walked
        weights: dict[tuple[Cell, Cell], float] = {}
        numbered = (
            (sorted((self.stop_of[a], self.stop_of[b])), line) for (a, b), line in lines.items() if a != b
        )
        for (a, b), line in sorted(numbered):
            if line.is_link:
                self.links[a, b] = self.links[b, a] = line.weight
            stops = [a, *([] if line.is_link else self._add_stops(self.points[a], self.points[b])), b]
            self.walks += [] if line.is_link else [stops]
            for here, there in itertools.pairwise(stops):
                weights[edge_between((here, 0), (there, 0))] = line.weight / (len(stops) - 1)
        self.tiles: Ints = np.array([tile_at(point) for point in self.points], np.int32).reshape(-1, 2)
        self.stops_on: dict[Cell, list[int]] = {}
        for stop, (x, y) in enumerate(self.tiles.tolist()):
            self.stops_on.setdefault((x, y), []).append(stop)
        row = np.full((1, len(self.points)), Tile.WALL, np.uint8)
        self._router = Router(row, BarrierMap(row), np.zeros(row.shape, np.bool_))
        graph = self._router.graph
        graph.nodes = {(stop, 0): True for stop in range(len(self.points))}
        graph.weights, graph.touched = weights, set(weights)

    def _add_stops(self, a: Point, b: Point) -> range:
        parts, first = math.ceil(math.dist(a, b) * STOPS_A_TILE), len(self.points)
        for part in range(1, parts):
            self.points.append((a[0] + (b[0] - a[0]) * part / parts, a[1] + (b[1] - a[1]) * part / parts))
        return range(first, len(self.points))

    def on_tiles(self, tiles: Collection[Cell]) -> frozenset[Cell]:
        """The stops on some tiles, as the tile router knows them."""
        return frozenset((stop, 0) for x, y in tiles for stop in self.stops_on.get((x, y), ()))

    def cut_by(self, barrier_map: BarrierMap) -> frozenset[Cell]:
        """The stops that are in a wall, and one of each two that an obstacle has come between."""
        barriers, points = barrier_map.barriers, self.points
        cut = np.flatnonzero(barriers[TILES][self.tiles[:, 1], self.tiles[:, 0]] & FIXED).tolist()
        for walk in self.walks if barrier_map.obstacles else ():
            if not line_clear(barriers, FIXED, *points[walk[0]], *points[walk[-1]]):
                # Waypoints have the lowest numbers, and are spared for the sake of their other edges.
                pairs = itertools.pairwise(walk)
                cut += [
                    max(a, b)
                    for a, b in pairs
                    if not body_clear(barriers, FIXED, *points[a], *points[b], 0.0)
                ]
        return frozenset((stop, 0) for stop in cut)

    def between(self, first: int, last: int, closed: frozenset[Cell]) -> tuple[list[int], float] | None:
        path = self._router.path((first, 0), (last, 0), closed)
        return path and ([stop for stop, _ in path.nodes], path.cost)

    def around(self, first: int, max_cost: float, closed: frozenset[Cell]) -> tuple[Ints, Floats]:
        """The tile of each stop within `max_cost`, nearest first, with repeats."""
        stops, costs = self._router.reachable((first, 0), max_cost, closed)
        return self.tiles[stops[:, 0]], costs
