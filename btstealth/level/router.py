"""Routing over a level's tiles."""

import copy
import sys
from collections.abc import Collection

import numpy as np

from btstealth.level.edges import DIRECTIONS, Edge, EdgeTable, GraphEdits
from btstealth.level.routes import NOTHING_CLOSED, Path, Route, Workspace, workspace
from btstealth.level.search import DOOR, EDITED, IRREGULAR, NO_GOAL, WALL, search
from btstealth.level.smoothing import smooth
from btstealth.level.tiles import MAX_WALKABLE, Bits, Bytes, Cell, Floats, Ints, Mask, Position, Tile

NO_EDITED_TILES = np.zeros((0, 0), np.bool_)
NO_LIMIT = sys.float_info.max  # removed edges weigh infinity, which is over it


class Router:
    """The level's graph in the form that the kernels search."""

    def __init__(self, tiles: Bytes, edits: GraphEdits) -> None:
        self.edits = edits
        self.height, self.width = tiles.shape
        self.stride: int = self.width + 2
        self.steps = np.array([dx + dy * self.stride for dx, dy in DIRECTIONS], np.int32)
        walls, doors = ~edits.walkable, tiles == np.uint8(Tile.DOOR)
        bits = walls * np.int8(WALL) | doors * np.int8(DOOR)
        self.cells: Bits = np.pad(bits, 1, constant_values=WALL).ravel()
        self.barred: Mask = walls | doors
        self.table = EdgeTable.of(np.empty((0, 2), np.int32), np.empty(0), self.stride)
        self.edited: Mask = NO_EDITED_TILES
        self.stale = True
        self.room = 0

    def copy(self, edits: GraphEdits) -> "Router":
        twin = copy.copy(self)
        twin.edits, twin.cells, twin.barred = edits, self.cells.copy(), self.barred.copy()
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

    def set_tile(self, tile: Cell, wall: bool, door: bool) -> None:
        node = self.node(tile)
        self.cells[node] = self.cells[node] & (EDITED | IRREGULAR) | wall * WALL | door * DOOR
        self.barred[tile[1], tile[0]] = wall or door

    def edited_edges_at(self, tile: Cell) -> list[Edge]:
        if self.stale or self.cells[self.node(tile)] & EDITED:
            return [edge for edge in self.edits.weights if tile in edge]
        return []

    def _compile_edits(self) -> None:
        weights = self.edits.weights
        flat = (number for a, b in weights for number in a + b)
        corners = np.fromiter(flat, np.int32, 4 * len(weights)).reshape(-1, 2, 2)
        ends = (corners[:, :, 1] + 1) * self.stride + corners[:, :, 0] + 1
        self.table = EdgeTable.of(ends, np.fromiter(weights.values(), np.float64), self.stride)
        self.cells &= WALL | DOOR
        self.cells[ends] |= EDITED | IRREGULAR
        for step in self.steps:
            self.cells[ends + step] |= IRREGULAR
        self.edited = NO_EDITED_TILES
        if weights:
            self.edited = np.zeros_like(self.barred)
            self.edited[corners[:, :, 1], corners[:, :, 0]] = True
        self.room = 2 * min(len(self.cells), MAX_WALKABLE) + 3 * len(self.table.weights) + 16
        self.stale = False

    def _search(
        self, start: Cell, goal: Cell | None, closed: Ints, limit: float, body: bool
    ) -> tuple[Workspace, tuple[int, float, int]]:
        if self.stale:
            self._compile_edits()
        table, space = self.table, workspace(len(self.cells), self.room + len(closed))
        target, scale, beyond = NO_GOAL, 0.0, 0.0
        if goal is not None:
            target, scale = self.node(goal), table.scale
            beyond = table.beyond_portals(goal) if table.exits else 0.0
        return space, search(
            self.cells, self.steps, table.ends, table.weights, table.portals, closed,
            self.node(start), target, scale, beyond, limit, body,
            space.stamp, space.notes, space.costs, space.keys, space.heap, space.trail, space.values,
        )  # fmt: skip

    def path(self, start: Cell, goal: Cell, closed: Ints) -> Path | None:
        space, (row, cost, _) = self._search(start, goal, closed, NO_LIMIT, False)
        if row < 0:
            return None
        xs, ys = space.trail[row:].T.tolist()
        return Path(list(zip(xs, ys, strict=True)), cost)

    def route(
        self, start: Position, first: Cell, goal: Position, last: Cell, radius: float, closed: Ints
    ) -> Route | None:
        space, (row, cost, _) = self._search(first, last, closed, NO_LIMIT, True)
        if row < 0:
            return None
        tiles, legs = space.trail[row:].copy(), space.legs
        count = smooth(
            self.barred, self.edited, closed, tiles, space.values[row:],
            float(start[0]), float(start[1]), float(goal[0]), float(goal[1]), float(radius),
            space.spots, space.heap, legs,
        )  # fmt: skip
        return Route(legs[:count, :2].copy(), legs[:count, 2].copy(), tiles, cost)

    def reachable(self, start: Cell, max_cost: float, closed: Ints) -> tuple[Ints, Floats]:
        space, (_, _, count) = self._search(start, None, closed, min(max_cost + 1e-9, NO_LIMIT), False)
        return space.trail[:count].copy(), space.values[:count].copy()
