"""Routing along a waypoint graph. The tiles serve to step on and off it, and to clear walls."""

import math
from collections.abc import Callable, Collection, Hashable
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from btstealth.errors import InputError
from btstealth.level.barrier_map import BarrierMap
from btstealth.level.grid.router import Router
from btstealth.level.grid.search import LEAST_LINK
from btstealth.level.routes import Path, Route
from btstealth.level.tiles import Cell, Floats, Ints, Mask, Point, as_point, tile_at
from btstealth.level.waypoints.graph import WaypointGraph
from btstealth.level.waypoints.stops import Stops

ON_THE_LINE = 0.75  # a body this near an edge heads for its end, and not first for the edge itself
SWERVE = 3.0  # tiles that getting round things may add to an edge, before the body counts as not fitting it


class WaypointRouter:
    def __init__(self, graph: WaypointGraph, grid: Router) -> None:
        self.graph, self.grid, self._walkable = graph, grid, grid.graph.walkable
        self._cut: tuple[Stops | None, int, frozenset[Cell]] = None, 0, frozenset()

    def copy(self, barrier_map: BarrierMap, walkable: Mask) -> "WaypointRouter":
        return WaypointRouter(self.graph.copy(barrier_map), self.grid.copy(barrier_map, walkable))

    def _walls_and(self, closed: Collection[Cell]) -> frozenset[Cell]:
        """The stops on `closed` tiles, and those that walls have since been built across."""
        stops, barrier_map = self.graph.stops, self.grid.barrier_map
        if self._cut[:2] != (stops, barrier_map.revision):
            self._cut = stops, barrier_map.revision, stops.cut_by(barrier_map)
        return self._cut[2] | stops.on_tiles(closed)

    def _waypoint(self, place: Any) -> int | None:
        """The stop of a node, or of the waypoint nearest a position."""
        lines = self.graph.stops
        if isinstance(place, Hashable) and place in lines.stop_of:
            return lines.stop_of[place]
        if isinstance(place, str | int):
            raise InputError(f"there is no waypoint {place!r}")
        place = as_point(place)
        return min(
            range(len(lines.waypoints)), key=lambda stop: math.dist(lines.points[stop], place), default=None
        )

    def path(self, start: Any, goal: Any, locked: frozenset[Cell]) -> Path | None:
        lines, first, last = self.graph.stops, self._waypoint(start), self._waypoint(goal)
        found = None if first is None or last is None else lines.between(first, last, self._walls_and(locked))
        return found and Path(
            [lines.waypoints[stop] for stop in found[0] if stop < len(lines.waypoints)], found[1]
        )

    def _nearest_stop(self, position: Point, closed: Collection[Cell]) -> tuple[int, float] | None:
        """The stop that is the shortest walk away, and how far that is."""
        lines, reach = self.graph.stops, 2.0
        while True:
            tiles, costs = self.grid.reachable(position, reach, closed)
            for (x, y), cost in zip(tiles.tolist(), costs.tolist(), strict=True):
                if stops := lines.stops_on.get((x, y)):
                    stop = min(stops, key=lambda stop: math.dist(lines.points[stop], position))
                    return stop, max(cost, math.dist(lines.points[stop], position))
            if not len(costs) or costs[-1] < reach - 1.5:  # the whole region has been seen
                return None
            reach *= 3

    def route(
        self, start: Point, goal: Point, radius: float, closed: Collection[Cell], directions: int = 0
    ) -> Route | None:
        closed = [(x, y) for x, y in closed if (x, y) != tile_at(start)]
        on, off = self._nearest_stop(start, closed), self._nearest_stop(goal, closed)
        detour = math.inf if on is None or off is None else on[1] + off[1]
        if math.dist(start, goal) <= detour + 1:  # nearer each other than to the graph
            direct = self.grid.route(start, goal, radius, closed, directions)
            if direct and direct.cost <= detour + 1:
                return direct
        found = on and off and self.graph.stops.between(on[0], off[0], self._walls_and(closed))
        if not found:
            return None
        by_tiles = partial(self.grid.route, radius=radius, closed=closed, directions=directions)
        legs = _walk(start, self._turns(start, found[0], goal), by_tiles, SWERVE + detour)
        if legs is None:
            return None
        return Route(
            np.concatenate([leg.points for leg in legs]),
            np.concatenate([leg.links for leg in legs]),
            np.concatenate([legs[0].tiles[:1], *(leg.tiles[1:] for leg in legs)]),
            found[1] + detour,
        )

    def _turns(self, start: Point, stops: list[int], goal: Point) -> list[tuple[Point, float]]:
        """Where the way turns, each with the weight of the link that leads there, or 0."""
        lines = self.graph.stops
        turns: list[tuple[Point, float]] = []
        for index, stop in enumerate(stops):
            before, after = stops[max(index - 1, 0)], stops[min(index + 1, len(stops) - 1)]
            point, link = lines.points[stop], lines.links.get((before, stop))
            if link is not None:
                turns.append((point, max(link, LEAST_LINK)))
                continue
            ends = [end for end, is_here in ((start, stop == before), (goal, stop == after)) if is_here]
            if ends:
                needed = all(math.dist(end, point) > ON_THE_LINE for end in ends)
            else:
                needed = stop < len(lines.waypoints)
            if needed or (stop, after) in lines.links:
                turns.append((point, 0.0))
        return [*turns, (goal, 0.0)]

    def reachable(self, start: Point, max_cost: float, closed: Collection[Cell]) -> tuple[Ints, Floats]:
        """The tiles along the graph's edges, after those that are as near as the graph itself."""
        on = self._nearest_stop(start, closed)
        tiles, costs = self.grid.reachable(start, min(on[1], max_cost) if on else max_cost, closed)
        if on is None or on[1] > max_cost:
            return tiles, costs
        closed = [(x, y) for x, y in closed if (x, y) != tile_at(start)]
        along, further = self.graph.stops.around(on[0], max_cost - on[1], self._walls_and(closed))
        tiles, costs = np.concatenate([tiles, along]), np.concatenate([costs, further + on[1]])
        firsts = np.sort(np.unique(tiles[:, 1] * self._walkable.shape[1] + tiles[:, 0], return_index=True)[1])
        return tiles[firsts], costs[firsts]


def _walk(
    start: Point,
    turns: list[tuple[Point, float]],
    by_tiles: Callable[[Point, Point], Route | None],
    slack: float,
) -> list[Route] | None:
    """The legs from turn to turn. A body that does not fit an edge goes by tiles from link to link.

    If it only went round that edge, each new route would lead it back there.
    """
    legs: list[Route] = []
    for is_link, stretch in groupby(turns, key=lambda turn: turn[1] > 0):
        (points, links), before, mouth = zip(*stretch, strict=True), len(legs), start
        for point, link in zip(points, links, strict=True):
            leg = _crossing(start, point, link) if is_link else by_tiles(start, point)
            by_rows_and_columns = abs(point[0] - start[0]) + abs(point[1] - start[1])
            fits = is_link or (leg and leg.cost <= by_rows_and_columns + slack)
            if not fits:
                del legs[before:]
                leg = by_tiles(mouth, points[-1])
            if leg is None:
                return None
            legs.append(leg)
            start = as_point(leg.points[-1])
            if not fits:
                break
    return legs


def _crossing(start: Point, end: Point, link: float) -> Route:
    tiles = np.array([tile_at(start), tile_at(end)], np.int32)
    return Route(np.array([end], np.float64), np.array([link]), tiles, link)
