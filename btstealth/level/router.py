"""Routing over a level's tiles."""

import copy
import sys
from collections.abc import Collection

import numpy as np

from btstealth.level.edge_table import EdgeTable, Keys
from btstealth.level.edges import DIRECTIONS, Edge, GraphEdits, edge_between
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
        self.table = EdgeTable.empty(self.stride)
        self.edited: Mask = NO_EDITED_TILES
        self.room = 2 * min(len(self.cells), MAX_WALKABLE) + 16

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
        self._catch_up()
        if not self.cells[self.node(tile)] & EDITED:
            return []
        (first,), (after,) = self.table.rows_from(np.array([self.node(tile)], np.int64))
        others = (divmod(node, self.stride) for node in self.table.ends[first:after, 1].tolist())
        return [edge_between(tile, (x - 1, y - 1)) for y, x in others]

    def _catch_up(self) -> None:
        """Take in the edges edited since the last search. The order they come in makes no difference."""
        if not self.edits.touched:
            return
        edges = list(self.edits.touched)
        self.edits.touched.clear()
        corners = np.fromiter((number for a, b in edges for number in a + b), np.int64).reshape(-1, 2, 2)
        ends = (corners[:, :, 1] + 1) * self.stride + corners[:, :, 0] + 1
        weights = np.array([self.edits.weights.get(edge, np.nan) for edge in edges])
        self.table = self.table.updated(ends, weights)
        self._mark_edited(np.unique(ends))

    def _mark_edited(self, nodes: Keys) -> None:
        cells, (first, after) = self.cells, self.table.rows_from(nodes)
        cells[nodes] = cells[nodes] & ~EDITED | (after > first) * EDITED
        block = np.append(self.steps, 0)
        near = np.unique(nodes[:, None] + block)
        beside_edit = (cells.take(near[:, None] + block, mode="clip") & EDITED).any(1)
        cells[near] = cells[near] & ~IRREGULAR | beside_edit * IRREGULAR
        inside = cells.reshape(-1, self.stride)[1:-1, 1:-1]
        self.edited = inside & EDITED != 0 if len(self.table.weights) else NO_EDITED_TILES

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
