"""Routing over a level's tiles."""

import copy
import sys
from collections.abc import Collection

import numpy as np

from btstealth.level.grid.edge_table import EdgeTable, Keys
from btstealth.level.grid.graph import DIRECTIONS, GridGraph
from btstealth.level.grid.search import DOOR, EDITED, IRREGULAR, NO_GOAL, WALL, search
from btstealth.level.grid.smoothing import smooth
from btstealth.level.routes import NOTHING_CLOSED, Path, Route, Workspace, workspace
from btstealth.level.tiles import (
    MAX_WALKABLE,
    Bits,
    Bytes,
    Cell,
    Floats,
    Ints,
    Mask,
    Point,
    Tile,
    nearest_tile,
    tile_at,
)

NO_EDITED_TILES = np.zeros((0, 0), np.bool_)
NO_LIMIT = sys.float_info.max  # removed edges weigh infinity, which is over it


class Router:
    """The level's graph in the form that the kernels search."""

    def __init__(self, tiles: Bytes, graph: GridGraph) -> None:
        self.graph = graph
        self.height, self.width = tiles.shape
        self.stride: int = self.width + 2
        self.steps = np.array([dx + dy * self.stride for dx, dy in DIRECTIONS], np.int32)
        walls, doors = ~graph.walkable, tiles == np.uint8(Tile.DOOR)
        bits = walls * np.int8(WALL) | doors * np.int8(DOOR)
        self.cells: Bits = np.pad(bits, 1, constant_values=WALL).ravel()
        self.barred: Mask = walls | doors
        self.table = EdgeTable.empty(self.stride)
        self.edited: Mask = NO_EDITED_TILES
        self.room = 2 * min(len(self.cells), MAX_WALKABLE) + 16
        self._locked: tuple[frozenset[Cell], Ints] = frozenset(), NOTHING_CLOSED

    def copy(self, walkable: Mask) -> "Router":
        twin = copy.copy(self)
        twin.graph, twin.cells, twin.barred = self.graph.copy(walkable), self.cells.copy(), self.barred.copy()
        twin.edited = self.edited.copy()
        return twin

    def node(self, tile: Cell) -> int:
        return (tile[1] + 1) * self.stride + tile[0] + 1

    def nodes(self, tiles: Collection[Cell]) -> Ints:
        """The nodes of those tiles that are on the map."""
        if not len(tiles):
            return NOTHING_CLOSED
        width, height, stride = self.width, self.height, self.stride
        inside = [(y + 1) * stride + x + 1 for x, y in tiles if 0 <= x < width and 0 <= y < height]
        return np.array(inside, np.int32)

    def set_tile(self, tile: Cell, walkable: bool, door: bool) -> None:
        """Follow a change of tile. This is what writes the level's `walkable` array."""
        node, wall = self.node(tile), not walkable
        self.cells[node] = self.cells[node] & (EDITED | IRREGULAR) | wall * WALL | door * DOOR
        self.barred[tile[1], tile[0]] = wall or door
        if self.graph.walkable[tile[1], tile[0]] != walkable:
            self.graph.set_walkable(tile, walkable)

    def _catch_up(self) -> None:
        """Take in the edges edited since the last search. The order they come in makes no difference."""
        if not self.graph.touched:
            return
        edges = list(self.graph.touched)
        self.graph.touched.clear()
        corners = np.fromiter((number for a, b in edges for number in a + b), np.int64).reshape(-1, 2, 2)
        ends = (corners[:, :, 1] + 1) * self.stride + corners[:, :, 0] + 1
        weights = np.array([self.graph.weights.get(edge, np.nan) for edge in edges])
        self.table = self.table.updated(ends, weights)
        self._mark_edited(np.unique(ends))

    def _mark_edited(self, nodes: Keys) -> None:
        cells, (first, after) = self.cells, self.table.rows_from(nodes)
        cells[nodes] = cells[nodes] & ~EDITED | (after > first) * EDITED
        block = np.append(self.steps, 0)
        near = np.unique(nodes[:, None] + block)
        beside_edit = (cells.take(near[:, None] + block, mode="clip") & EDITED).any(1)
        cells[near] = cells[near] & ~IRREGULAR | beside_edit * IRREGULAR
        if not (len(self.table.weights) and self.edited.size):
            self.edited = (
                np.zeros(self.barred.shape, np.bool_) if len(self.table.weights) else NO_EDITED_TILES
            )
        if self.edited.size:
            self.edited[nodes // self.stride - 1, nodes % self.stride - 1] = after > first

    def _search(
        self, start: Cell, goal: Cell | None, closed: Ints, limit: float, body: bool
    ) -> tuple[Workspace, tuple[int, float, int]]:
        self._catch_up()
        table = self.table
        space = workspace(len(self.cells), self.room + 3 * len(table.weights) + len(closed))
        target, scale, beyond = NO_GOAL, 0.0, 0.0
        if goal is not None:
            target, scale = self.node(goal), table.scale
            beyond = table.beyond_portals(goal) if table.exits else 0.0
        return space, search(
            self.cells, self.steps, table.ends, table.weights, table.portals, closed,
            self.node(start), target, scale, beyond, limit, body,
            space.stamp, space.notes, space.costs, space.keys, space.heap, space.trail, space.values,
        )  # fmt: skip

    def path(self, start: Point, goal: Point, locked: frozenset[Cell]) -> Path | None:
        first, last = tile_at(start), tile_at(goal)
        if not (self.graph.has_node(first) and self.graph.has_node(last)):
            return None
        if locked is not self._locked[0]:
            self._locked = locked, self.nodes(locked)
        space, (row, cost, _) = self._search(first, last, self._locked[1], NO_LIMIT, False)
        if row < 0:
            return None
        xs, ys = space.trail[row:].T.tolist()
        return Path(list(zip(xs, ys, strict=True)), cost)

    def _way_in(self, start: Point) -> Cell | None:
        """The node that a body sets out from. One that is in a wall first steps out of it."""
        graph, tile = self.graph, tile_at(start)
        return tile if graph.has_node(tile) else nearest_tile(graph.walkable, start, graph.nodes)

    def route(self, start: Point, goal: Point, radius: float, closed: Collection[Cell]) -> Route | None:
        first, last, shut = self._way_in(start), tile_at(goal), self.nodes(closed)
        if first is None or not self.graph.has_node(last):
            return None
        space, (row, cost, _) = self._search(first, last, shut, NO_LIMIT, True)
        if row < 0:
            return None
        tiles, legs = space.trail[row:].copy(), space.legs
        count = smooth(
            self.barred, self.edited, shut, tiles, space.values[row:], *start, *goal, radius,
            space.spots, space.heap, legs,
        )  # fmt: skip
        return Route(legs[:count, :2].copy(), legs[:count, 2].copy(), tiles, cost)

    def reachable(self, start: Point, max_cost: float, closed: Collection[Cell]) -> tuple[Ints, Floats]:
        first, limit = self._way_in(start), min(max_cost + 1e-9, NO_LIMIT)
        if first is None:
            return np.empty((0, 2), np.int32), np.empty(0)
        space, (_, _, count) = self._search(first, None, self.nodes(closed), limit, False)
        return space.trail[:count].copy(), space.values[:count].copy()
