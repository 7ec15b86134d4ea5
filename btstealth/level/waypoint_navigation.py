"""Navigation along a waypoint graph. The tiles serve to step on and off it, and to clear walls."""

import math
from collections.abc import Collection, Hashable
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from btstealth.errors import InputError
from btstealth.level.grid_navigation import GridNavigation
from btstealth.level.navigation import Change, Navigation
from btstealth.level.routes import Path, Route
from btstealth.level.search import LEAST_LINK
from btstealth.level.tiles import Cell, Floats, Ints, Mask, Position, tile_at
from btstealth.level.waypoint_graph import WaypointGraph

if TYPE_CHECKING:
    from btstealth.level.watched import Graph

ON_THE_LINE = 0.75  # a body this near an edge heads for its end, and not first for the edge itself


class WaypointNavigation(Navigation):
    def __init__(self, grid: GridNavigation, walkable: Mask) -> None:
        super().__init__()
        self.grid, self._walkable = grid, walkable
        self._network = WaypointGraph(walkable, self._report)

    def _report(self, change: Change) -> None:
        self.changed(change)

    def adopt(self, graph: Any) -> None:
        if graph.is_directed() or graph.is_multigraph():
            raise InputError(
                "a waypoint graph is a networkx.Graph; convert this one with networkx.Graph(graph)"
            )
        if not graph:
            raise InputError("the waypoint graph is empty")
        for node, position in graph.nodes(data="pos"):
            self._network.node_moving(
                node, node if position is None and isinstance(node, tuple) else position
            )
            x, y = tile_at(self._network.place(node))
            if not self._walkable[y, x]:
                raise InputError(f"waypoint {node!r} is in a wall, at {(x, y)}")
        for a, b, weight in graph.edges(data="weight"):
            self._network.edge_weighing(a, b, weight)

    def copy(self, walkable: Mask) -> Self:
        twin = type(self)(self.grid.copy(walkable), walkable)
        twin._network.copy_from(self._network)
        return twin

    @property
    def graph(self) -> "Graph":
        return self._network.graph

    def _walls_and(self, closed: Collection[Cell]) -> list[Cell]:
        """`closed`, and any walls that now stand on the graph."""
        tiles = self._network.lines.tiles
        return [*closed, *map(tuple, tiles[~self._walkable[tiles[:, 1], tiles[:, 0]]].tolist())]

    def _waypoint(self, place: Any) -> int | None:
        """The stop of a node, or of the waypoint nearest a position."""
        lines = self._network.lines
        if isinstance(place, Hashable) and place in lines.stop_of:
            return lines.stop_of[place]
        if isinstance(place, str | int):
            raise InputError(f"there is no waypoint {place!r}")
        tile_at(place)
        return min(
            range(len(lines.waypoints)), key=lambda stop: math.dist(lines.points[stop], place), default=None
        )

    def path(self, start: Any, goal: Any, locked: frozenset[Cell]) -> Path | None:
        lines, first, last = self._network.lines, self._waypoint(start), self._waypoint(goal)
        found = None if first is None or last is None else lines.between(first, last, self._walls_and(locked))
        return found and Path(
            [lines.waypoints[stop] for stop in found[0] if stop < len(lines.waypoints)], found[1]
        )

    def _nearest_stop(self, position: Position, closed: Collection[Cell]) -> tuple[int, float] | None:
        """The stop that is the shortest walk away, and how far that is."""
        lines, reach = self._network.lines, 2.0
        while True:
            tiles, costs = self.grid.reachable(position, reach, closed)
            for (x, y), cost in zip(tiles.tolist(), costs.tolist(), strict=True):
                if stops := lines.stops_on.get((x, y)):
                    stop = min(stops, key=lambda stop: math.dist(lines.points[stop], position))
                    return stop, max(cost, math.dist(lines.points[stop], position))
            if not len(costs) or costs[-1] < reach - 1.5:  # the whole region has been seen
                return None
            reach *= 3

    def route(self, start: Position, goal: Position, radius: float, closed: Collection[Cell]) -> Route | None:
        closed = [(x, y) for x, y in closed if (x, y) != tile_at(start)]
        on, off = self._nearest_stop(start, closed), self._nearest_stop(goal, closed)
        detour = math.inf if on is None or off is None else on[1] + off[1]
        if math.dist(start, goal) <= detour + 1:  # nearer each other than to the graph
            direct = self.grid.route(start, goal, radius, closed)
            if direct and direct.cost <= detour + 1:
                return direct
        found = on and off and self._network.lines.between(on[0], off[0], self._walls_and(closed))
        if not found:
            return None
        return self._walk(start, self._turns(start, found[0], goal), radius, closed, found[1] + detour)

    def _turns(self, start: Position, stops: list[int], goal: Position) -> list[tuple[Position, float]]:
        """Where the way turns, each with the weight of the link that leads there, or 0."""
        lines = self._network.lines
        turns: list[tuple[Position, float]] = []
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

    def _walk(
        self,
        start: Position,
        turns: list[tuple[Position, float]],
        radius: float,
        closed: list[Cell],
        cost: float,
    ) -> Route | None:
        legs: list[Route] = []
        for point, link in turns:
            if link:
                ends = np.array([tile_at(start), tile_at(point)], np.int32)
                leg: Route | None = Route(np.array([point], np.float64), np.array([link]), ends, link)
            else:
                leg = self.grid.route(start, point, radius, closed)
            if leg is None:
                return None
            legs.append(leg)
            start = leg.points[-1].tolist()
        tiles = np.concatenate([legs[0].tiles[:1], *(leg.tiles[1:] for leg in legs)])
        return Route(
            np.concatenate([leg.points for leg in legs]),
            np.concatenate([leg.links for leg in legs]),
            tiles,
            cost,
        )

    def reachable(self, start: Position, max_cost: float, closed: Collection[Cell]) -> tuple[Ints, Floats]:
        """The tiles along the graph's edges, after those that are as near as the graph itself."""
        on = self._nearest_stop(start, closed)
        tiles, costs = self.grid.reachable(start, min(on[1], max_cost) if on else max_cost, closed)
        if on is None or on[1] > max_cost:
            return tiles, costs
        closed = [(x, y) for x, y in closed if (x, y) != tile_at(start)]
        along, further = self._network.lines.around(on[0], max_cost - on[1], self._walls_and(closed))
        tiles, costs = np.concatenate([tiles, along]), np.concatenate([costs, further + on[1]])
        firsts = np.sort(np.unique(tiles[:, 1] * self._walkable.shape[1] + tiles[:, 0], return_index=True)[1])
        return tiles[firsts], costs[firsts]

    def set_tile(self, tile: Cell, walkable: bool, door: bool) -> None:
        self.grid.set_tile(tile, walkable, door)
        self._network.walls_changed()

    def apply(self, change: Change) -> None:
        self._network.apply(change)

    def capture(self) -> list[Change]:
        return [{"waypoints": self._network.capture()}]
