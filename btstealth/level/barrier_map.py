"""Keeping a level's `Barriers` in step with its tiles, doors, obstacles and smoke."""

import copy
import math

import numpy as np

from btstealth.errors import InputError
from btstealth.level.barriers import (
    BARRED,
    FEET,
    FIRST,
    FIXED,
    FLAGS,
    LOW,
    NEXT,
    OBSTACLE,
    PROBE_X,
    PROBE_Y,
    SIGHT,
    TALL,
    TILE_X,
    TILE_Y,
    TURN,
    WITHIN,
    WITHIN_TALL,
    X0,
    X1,
    Y0,
    Y1,
    Barriers,
    door_flags,
    is_within,
    rows_near,
    tile_of,
)
from btstealth.level.jit import light_kernel
from btstealth.level.obstacles import Obstacle
from btstealth.level.tiles import (
    IS_LOW,
    STOPS_FEET,
    STOPS_SIGHT,
    Bytes,
    Cell,
    Floats,
    Ints,
    Position,
    Tile,
    as_point,
    tile_at,
)

Box = tuple[int, int, int, int]  # tiles: left, top, and the column and row after the last

MOST_SIDES = 2_000_000  # counting a side once for each tile that it touches
LOW_OBSTACLE, TALL_OBSTACLE = FEET | FIXED | BARRED | LOW, FEET | FIXED | BARRED | TALL | SIGHT
_FLAGS = STOPS_FEET * np.where(IS_LOW, LOW_OBSTACLE, TALL_OBSTACLE & ~SIGHT) | STOPS_SIGHT * SIGHT
_FLAGS[Tile.DOOR] = BARRED
_GRAZE = 1e-6  # a side on the border of two tiles is listed in both
_RUN = 32


@light_kernel
def _lay(cells: Ints, sides: Floats, row: int, outline: Floats, flags: int, turn: int, number: int) -> int:
    """List an outline's sides in their tiles, from `row` on, and return the next free row.

    With no `sides`, it only counts.
    """
    for corner in range(len(outline) - 1):
        x0, y0, x1, y1 = (
            outline[corner, 0],
            outline[corner, 1],
            outline[corner + 1, 0],
            outline[corner + 1, 1],
        )
        left, right = tile_of(min(x0, x1) - _GRAZE), tile_of(max(x0, x1) + _GRAZE)
        for x in range(max(left, 0), min(right + 1, cells.shape[1])):
            top, after = rows_near(x, x0, y0, x1, y1, _GRAZE)
            for y in range(max(top, 0), min(after, cells.shape[0])):
                if len(sides):
                    sides[row, X0], sides[row, Y0], sides[row, X1], sides[row, Y1] = x0, y0, x1, y1
                    sides[row, FLAGS], sides[row, TURN], sides[row, OBSTACLE] = flags, turn, number
                    sides[row, TILE_X], sides[row, TILE_Y], sides[row, NEXT] = x, y, cells[y, x, FIRST]
                    cells[y, x, FIRST] = row
                row += 1
        if row > 2 * MOST_SIDES:
            break
    return row


@light_kernel
def _fill(cells: Ints, outline: Floats, left: int, top: int, changes: Ints, tall: bool, count: int) -> None:
    """Add `count` for each time that an outline winds round a probe. `changes` is zeros over its box."""
    height, width = changes.shape
    for corner in range(len(outline) - 1):
        x0, y0 = outline[corner, 0] - PROBE_X - left, outline[corner, 1] - PROBE_Y - top
        x1, y1 = outline[corner + 1, 0] - PROBE_X - left, outline[corner + 1, 1] - PROBE_Y - top
        for y in range(max(math.ceil(min(y0, y1)), 0), min(math.ceil(max(y0, y1)), height)):
            x = max(math.ceil(x0 + (y - y0) / (y1 - y0) * (x1 - x0)), 0)
            if x < width:
                changes[y, x] += count if y1 < y0 else -count
    for y in range(height):
        winding = 0
        for x in range(width):
            winding += changes[y, x]
            cells[top + y, left + x, WITHIN] += winding
            cells[top + y, left + x, WITHIN_TALL] += winding * tall


def _turn(obstacle: Obstacle, outline: Floats) -> int:
    area = math.fsum(outline[:-1, 0] * outline[1:, 1] - outline[1:, 0] * outline[:-1, 1])
    return obstacle.is_closed * (1 if area >= 0 else -1)


class BarrierMap:
    """Each tile lists its sides newest first, so its answers do not depend on what has been removed."""

    def __init__(self, tiles: Bytes) -> None:
        self.tiles: Bytes = _FLAGS.astype(np.uint8)[tiles]
        self.cells: Ints = np.zeros((0, 0, 3), np.int32)
        self.sides: Floats = np.zeros((1, OBSTACLE + 1))
        self.clouds: Floats = np.zeros((0, 3))
        self.obstacles: dict[int, Obstacle] = {}
        self.next_number = 1
        self.revision = 0  # rises when a tile or an obstacle changes
        self._rows: dict[int, range] = {}
        self._used, self._unlisted = 1, 0

    @property
    def barriers(self) -> Barriers:
        return self.tiles, self.cells, self.sides, self.clouds

    def copy(self) -> "BarrierMap":
        twin = copy.copy(self)
        twin.tiles, twin.cells, twin.sides = self.tiles.copy(), self.cells.copy(), self.sides.copy()
        twin.obstacles, twin._rows = dict(self.obstacles), dict(self._rows)
        return twin

    def set_tile(self, tile: Cell, kind: Tile) -> None:
        self.tiles[tile[1], tile[0]] = _FLAGS[kind]
        self.revision += 1

    def set_door(self, tile: Cell, shut: bool) -> None:
        self.tiles[tile[1], tile[0]] = door_flags(shut)

    def is_wall(self, tile: Cell) -> bool:
        """Whether a tile is off the map, or of a kind that stops feet."""
        (x, y), (height, width) = tile, self.tiles.shape
        return not (0 <= x < width and 0 <= y < height) or self.tiles.item(y, x) & FIXED != 0

    def is_inside(self, position: Position) -> bool:
        """Whether a position is in such a tile, or in an obstacle."""
        if self.is_wall(tile_at(position)):
            return True
        return bool(self.obstacles) and is_within(self.barriers, WITHIN, *as_point(position))

    def add(self, number: int, obstacle: Obstacle) -> list[Box]:
        """Add a checked obstacle, and return boxes that hold all of it."""
        tiles, cells, sides, _ = self.barriers
        cells, outline = cells if cells.size else np.zeros((*tiles.shape, 3), np.int32), obstacle.outline()
        count = _lay(cells, sides[:0], 0, outline, 0, 0, 0)
        if self._used - self._unlisted + count > MOST_SIDES:
            raise InputError(f"the obstacles' sides touch more than {MOST_SIDES:,} tiles, which is the limit")
        if self._used + count > len(sides):
            sides = np.concatenate([sides, np.zeros((len(sides) // 2 + count, sides.shape[1]))])
        self.cells, self.sides = cells, sides
        flags = LOW_OBSTACLE if obstacle.low else TALL_OBSTACLE
        first, self._used = (
            self._used,
            _lay(cells, sides, self._used, outline, flags, _turn(obstacle, outline), number),
        )
        self.obstacles[number], self._rows[number] = obstacle, range(first, self._used)
        self.next_number = max(self.next_number, number + 1)
        return self._cover(obstacle, outline, self._rows[number], 1)

    def remove(self, number: int) -> list[Box]:
        obstacle, rows, (_, cells, sides, _) = (
            self.obstacles.pop(number),
            self._rows.pop(number),
            self.barriers,
        )
        for row in reversed(rows):
            x, y, after = sides[row, [TILE_X, TILE_Y, NEXT]].astype(int)
            if (before := cells[y, x, FIRST]) == row:
                cells[y, x, FIRST] = after
                continue
            while sides[before, NEXT] != row:
                before = int(sides[before, NEXT])
            sides[before, NEXT] = after
        boxes = self._cover(obstacle, obstacle.outline(), rows, -1)
        self._unlisted += len(rows)
        if self._unlisted > max(self._used // 2, 4096):
            self._lay_again()
        return boxes

    def _lay_again(self) -> None:
        self.cells.fill(0)
        self._used, self._unlisted = 1, 0
        for number, obstacle in self.obstacles.items():
            self.add(number, obstacle)

    def _cover(self, obstacle: Obstacle, outline: Floats, rows: range, count: int) -> list[Box]:
        """Count a closed shape in or out of the tiles that it covers."""
        _, cells, sides, _ = self.barriers
        self.revision += 1
        if not obstacle.is_closed:  # a long, slanting wall changes little of its box
            touched = sides[rows.start : rows.stop, TILE_X : TILE_Y + 1]
            return [self._box(touched[first : first + _RUN]) for first in range(0, len(rows), _RUN)]
        left, top, right, bottom = box = self._box(outline)
        changes = np.zeros((bottom - top, right - left), np.int32)
        _fill(cells, outline, left, top, changes, not obstacle.low, count * _turn(obstacle, outline))
        return [box] if changes.size else []

    def _box(self, points: Floats) -> Box:
        height, width = self.tiles.shape
        (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
        left, right = (min(max(x, 0), width) for x in (tile_of(left), tile_of(right) + 1))
        top, bottom = (min(max(y, 0), height) for y in (tile_of(top), tile_of(bottom) + 1))
        return left, top, right, bottom
