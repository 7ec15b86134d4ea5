"""Routing over a level's tiles."""

import copy
import math
import struct
import sys
from collections.abc import Collection
from itertools import product

import numpy as np

from btstealth.level.barrier_map import BarrierMap, Box
from btstealth.level.barriers import FIXED, first_side
from btstealth.level.collision import body_clear
from btstealth.level.grid.clearance import ClearanceGrid, scratch, tiles_under, weights_for_body
from btstealth.level.grid.edge_table import EdgeTable, Keys
from btstealth.level.grid.fitting import find_entry
from btstealth.level.grid.graph import GridGraph
from btstealth.level.grid.search import DIRECTIONS, DOOR, EDITED, IRREGULAR, NO_GOAL, SMALL_SIDE, WALL, search
from btstealth.level.grid.smoothing import smooth
from btstealth.level.grid.workspace import Workspace, workspace
from btstealth.level.jit import with_fixed_types
from btstealth.level.routes import Path, Route
from btstealth.level.tiles import (
    MAX_WALKABLE,
    STOPS_FEET,
    USUAL_RADIUS,
    Bytes,
    Cell,
    Floats,
    Ints,
    Mask,
    Point,
    Tile,
    as_point,
    nearest_tile,
    tile_at,
)

NO_EDITED_TILES = np.zeros((0, 0), np.uint8)
NOTHING_CLOSED = np.empty(0, np.int32)
NO_LIMIT = sys.float_info.max  # removed edges weigh infinity, which is over it
LEAST_RADIUS = 0.01  # among obstacles; a point would slip between two that touch
MOST_CELLS_KEPT = 2**26  # in the grids for bodies of other sizes than the usual one
MOST_STALE = 256

# On a small map, these take most of a query's time.
_search, _smooth = with_fixed_types(search), with_fixed_types(smooth)
_tiles_in, _new_tuple = struct.Struct("ii").iter_unpack, tuple.__new__
_SMALL_TILES = np.fromiter(product(range(SMALL_SIDE), repeat=2), object)  # by number, so that none is made


class Router:
    """The level's graph in the form that the kernels search. It writes the level's `walkable` array."""

    def __init__(self, tiles: Bytes, barrier_map: BarrierMap, walkable: Mask) -> None:
        self.barrier_map, self.graph = barrier_map, GridGraph(walkable)
        self.height, self.width = tiles.shape
        self._is_small = max(tiles.shape) <= SMALL_SIDE
        self.stride: int = self.width + 2
        self.steps = np.array([dx + dy * self.stride for dx, dy in DIRECTIONS], np.int32)
        bits = STOPS_FEET[tiles] * np.int8(WALL) | (tiles == np.uint8(Tile.DOOR)) * np.int8(DOOR)
        self.usual = ClearanceGrid(np.pad(bits, 1, constant_values=WALL).ravel(), self.steps, USUAL_RADIUS)
        self._by_body: dict[tuple[float, bool], ClearanceGrid] = {}
        self.table = EdgeTable.empty(self.stride)
        self.edited: Bytes = NO_EDITED_TILES
        self.size = len(self.usual.cells)
        self.room = 2 * min(self.size, MAX_WALKABLE) + 1024
        self._locked: tuple[frozenset[Cell], Ints] = frozenset(), NOTHING_CLOSED
        if barrier_map.obstacles:
            self.refit([(0, 0, self.width, self.height)])

    def copy(self, barrier_map: BarrierMap, walkable: Mask) -> "Router":
        twin = copy.copy(self)
        twin.barrier_map, twin.graph, twin.edited = barrier_map, self.graph.copy(walkable), self.edited.copy()
        twin.usual = self.usual.copy()
        twin._by_body = {body: grid.copy() for body, grid in self._by_body.items()}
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

    def set_tile(self, tile: Cell, kind: Tile) -> None:
        (x, y), cells, node, wall = tile, self.usual.cells, self.node(tile), bool(STOPS_FEET[kind])
        cells[node] = cells[node] & ~DOOR | (kind == Tile.DOOR) * DOOR
        if self.barrier_map.obstacles:
            self.refit([(x, y, x + 1, y + 1)])
            return
        if self.graph.walkable[y, x] == wall:
            cells[node] ^= WALL
            self.graph.reshape(x, y, np.array([[not wall]]))
        self._outdate([(x, y, x + 1, y + 1)])

    def refit(self, boxes: list[Box]) -> None:
        """Follow a change to the barriers within some boxes."""
        grid = self.usual
        blocks = list(grid.blocks_near(boxes))
        for block in blocks:
            grid.refit(self.barrier_map.barriers, block)
        for left, top, right, bottom in blocks:
            cells, flips = (grid.as_rows(array)[top:bottom, left:right] for array in (grid.cells, grid.flips))
            self.graph.reshape(left, top, cells & WALL == 0, flips)
        self._outdate(boxes)

    def _outdate(self, boxes: list[Box]) -> None:
        for grid in self._by_body.values():
            grid.stale += boxes
            if len(grid.stale) > MOST_STALE:
                grid.stale = [(0, 0, self.width, self.height)]

    def _grid_for(self, radius: float, centred: bool) -> ClearanceGrid:
        """The grid for a body of some size, which is worked out when first needed."""
        usual, grids = self.usual, self._by_body
        if (body := (radius, centred)) == (usual.radius, False):
            return usual
        if body not in grids:
            if len(grids) >= min(MOST_CELLS_KEPT // len(usual.cells), 64):
                del grids[next(iter(grids))]
            grids[body] = ClearanceGrid(usual.cells.copy(), self.steps, *body)
            grids[body].stale = [(0, 0, self.width, self.height)]
        grid = grids[body]
        for block in grid.blocks_near(grid.stale) if grid.stale else ():
            grid.refit(self.barrier_map.barriers, block)
        if grid.stale or grid.weights is None:
            grid.stale, grid.weights = [], self.table.weights.copy()
            weights_for_body(
                usual.cells, usual.flips, grid.cells, grid.flips, self.steps, self.table.ends, grid.weights,
                radius > 0.5,
            )  # fmt: skip
        return grid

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

    @property
    def shortcuts(self) -> int:
        self._catch_up()
        return self.table.shortcuts

    def _mark_edited(self, nodes: Keys) -> None:
        (first, after), block = self.table.rows_from(nodes), np.append(self.steps, 0)
        near = np.unique(nodes[:, None] + block)
        for grid in (self.usual, *self._by_body.values()):
            cells, grid.weights = grid.cells, None
            cells[nodes] = cells[nodes] & ~EDITED | (after > first) * EDITED
            beside_edit = (cells.take(near[:, None] + block, mode="clip") & EDITED).any(1)
            cells[near] = cells[near] & ~IRREGULAR | beside_edit * IRREGULAR
        if not (len(self.table.weights) and self.edited.size):
            self.edited = (
                np.zeros((self.height, self.width), np.uint8) if len(self.table.weights) else NO_EDITED_TILES
            )
        if self.edited.size:
            self.edited[nodes // self.stride - 1, nodes % self.stride - 1] = after > first

    def _search(
        self, grid: ClearanceGrid, start: Cell, goal: Cell | None, closed: Ints, limit: float, body: bool,
        diagonals: bool = True,
    ) -> tuple[Workspace, tuple[int, float, int]]:  # fmt: skip
        if self.graph.touched:
            self._catch_up()
        table, stride = self.table, self.stride
        space = workspace(self.size, self.room + table.room + len(closed))
        target, scale, beyond = NO_GOAL, 0.0, 0.0
        if goal is not None:
            target, scale = (goal[1] + 1) * stride + goal[0] + 1, table.scale
            beyond = table.beyond_portals(goal) if table.exits else 0.0
        weights = table.weights if grid.weights is None else grid.weights
        return space, _search(
            grid.cells, grid.flips, self.steps, table.ends, weights, table.portals, closed,
            (start[1] + 1) * stride + start[0] + 1, target, scale, beyond, limit, body, diagonals,
            space.stamp, space.notes, space.costs, space.keys, space.heap, space.trail, space.values,
            space.numbers,
        )  # fmt: skip

    def tile_for(self, position: Point) -> Cell:
        """The tile that holds a position, or one beside it if an obstacle cuts the position off."""
        tile, barrier_map = tile_at(position), self.barrier_map
        if barrier_map.obstacles and tile != as_point(position) and first_side(barrier_map.cells, *tile):
            return self._entry(as_point(position), USUAL_RADIUS) or tile
        return tile

    def _entry(self, position: Point, radius: float) -> Cell | None:
        x, y = find_entry(self.barrier_map.barriers, radius, *position, scratch())
        return (x, y) if x >= 0 else None

    def path(self, start: Point, goal: Point, locked: frozenset[Cell]) -> Path | None:
        tile_for = self.tile_for if self.barrier_map.obstacles else tile_at
        first, last = tile_for(start), tile_for(goal)
        if not (self.graph.has_node(first) and self.graph.has_node(last)):
            return None
        if locked is not self._locked[0]:
            self._locked = locked, self.nodes(locked)
        space, (row, cost, _) = self._search(self.usual, first, last, self._locked[1], NO_LIMIT, False)
        if row < 0:
            return None
        if self._is_small:
            return _new_tuple(Path, (_SMALL_TILES[space.numbers[row:]].tolist(), cost))
        return _new_tuple(Path, ([*_tiles_in(space.trail_bytes[8 * row :])], cost))

    def _way_in(self, start: Point) -> Cell | None:
        """The node that a body sets out from. One that is in a wall first steps out of it."""
        graph, tile = self.graph, self.tile_for(start)
        return tile if graph.has_node(tile) else nearest_tile(graph.walkable, start, graph.nodes)

    def route(
        self, start: Point, goal: Point, radius: float, closed: Collection[Cell], directions: int = 0
    ) -> Route | None:
        if directions:
            return self._by_centres(start, goal, radius, closed, directions == 8)
        route = self._smoothed(start, goal, radius, closed)
        if route is None and radius < USUAL_RADIUS and self.barrier_map.obstacles:
            # A crack that only a small body fits may have taken a tile's spot from a wider passage.
            return self._smoothed(start, goal, USUAL_RADIUS, closed)
        return route

    def _ends(
        self, start: Point, goal: Point, radius: float, shaped: bool
    ) -> tuple[Cell | None, Cell | None]:
        nodes, last, walls = self.graph.nodes, tile_at(goal), self.barrier_map
        if not shaped:
            return self._way_in(start), last if self.graph.has_node(last) else None
        first = tile_at(start) if nodes.get(tile_at(start)) else self._entry(start, radius)
        if (first is None and walls.is_inside(start)) or not nodes.get(first or (-1, -1), True):
            first = self._way_in(start)
        if last in nodes or walls.is_wall(last):
            return first, last if nodes.get(last) else None
        return first, self._entry(goal, radius)

    def _smoothed(self, start: Point, goal: Point, radius: float, closed: Collection[Cell]) -> Route | None:
        barriers, (grid, shut, shaped) = self.barrier_map.barriers, self._for_body(radius, closed)
        radius = grid.radius if shaped else radius
        first, last = self._ends(start, goal, radius, shaped)
        if first is None or last is None:
            return None
        space, (row, cost, _) = self._search(grid, first, last, shut, NO_LIMIT, not shaped)
        if row < 0:
            return None
        tiles, legs = space.trail[row:].copy(), space.legs
        count = _smooth(
            barriers, self.edited, self.nodes(closed) if shaped else shut, tiles, space.values[row:],
            *start, *goal, radius, shaped, space.spots, space.heap, legs,
        )  # fmt: skip
        return Route(legs[:count, :2].copy(), legs[:count, 2].copy(), tiles, cost)

    def _for_body(
        self, radius: float, closed: Collection[Cell], centred: bool = False
    ) -> tuple[ClearanceGrid, Ints, bool]:
        """The grid and closed nodes for a body, and whether its size or any obstacle has shaped them."""
        shut = self.nodes(closed)
        if radius <= 0.5 and not self.barrier_map.obstacles:
            return self.usual, shut, False
        self._catch_up()
        grid = self._grid_for(radius := max(radius, LEAST_RADIUS), centred)
        under = np.empty(len(shut) * (2 * math.ceil(radius) + 1) ** 2, np.int32)
        count = tiles_under(self.barrier_map.barriers, radius, centred, shut, under) if len(shut) else 0
        return grid, under[:count], True

    def _nearest_centre(self, goal: Point, radius: float) -> Cell | None:
        """The nearest tile at whose centre a body fits, with no wall between that and the goal."""
        barriers, (x, y), span = self.barrier_map.barriers, tile_at(goal), math.ceil(radius)
        tiles = product(range(x - span, x + span + 1), range(y - span, y + span + 1))
        for tile in sorted(tiles, key=lambda it: math.dist(it, goal)):
            left, top = as_point(tile)
            fits = self.graph.has_node(tile) and body_clear(barriers, FIXED, left, top, left, top, radius)
            if fits and body_clear(barriers, FIXED, left, top, goal[0], goal[1], 0.0):
                return tile
        return None

    def _by_centres(
        self, start: Point, goal: Point, radius: float, closed: Collection[Cell], diagonals: bool
    ) -> Route | None:
        """Tile by tile. A body may have room in a tile, and yet none at its centre."""
        grid, shut, shaped = self._for_body(radius, closed, centred=True)
        first, last = self._ends(start, goal, grid.radius, shaped)
        if shaped and last is not None:
            first = self._nearest_centre(start, grid.radius) or first
            last = self._nearest_centre(goal, grid.radius)
        if first is None or last is None:
            return None
        space, (row, cost, _) = self._search(grid, first, last, shut, NO_LIMIT, not shaped, diagonals)
        if row < 0:
            return None
        tiles = space.trail[row:].copy()
        onward = 0 if shaped and first != tile_at(start) else min(1, len(tiles) - 1)
        return Route(tiles[onward:].astype(float), space.values[row + onward :].copy(), tiles, round(cost, 6))

    def reachable(
        self, start: Point, max_cost: float, closed: Collection[Cell], radius: float = USUAL_RADIUS
    ) -> tuple[Ints, Floats]:
        first, limit = self._way_in(start), min(max_cost + 1e-9, NO_LIMIT)
        grid, shut = self.usual, self.nodes(closed)
        if radius != USUAL_RADIUS:
            grid, shut, shaped = self._for_body(radius, closed)
            first = self._entry(start, radius) if shaped else first
        if first is None:
            return np.empty((0, 2), np.int32), np.empty(0)
        space, (_, _, count) = self._search(grid, first, None, shut, limit, False)
        return space.trail[:count].copy(), space.values[:count].copy()
