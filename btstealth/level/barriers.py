"""Whatever stops feet or sight, in the form that kernels read: tiles, the sides of obstacles, and smoke.

Everything off the map is wall.
"""

import math
from typing import Final

from btstealth.level.jit import light_kernel, subkernel
from btstealth.level.tiles import Bytes, Floats, Ints

# What a tile or a side is. Each routine is told which of these to heed.
FEET = 1  # stops feet now
SIGHT = 2  # stops sight now
LOW = 4  # stops feet, and can be seen over
TALL = 8  # stops feet now, and is not low
FIXED = 16  # stops feet, and is no door
BARRED = 32  # is fixed or any door: what a route's straight legs keep clear of

# Columns of the cells: a tile's first side, and how many obstacles, and tall ones, cover its probe.
FIRST, WITHIN, WITHIN_TALL = range(3)
# A tile's probe is this far from its centre, where nobody would draw a side.
PROBE_X, PROBE_Y = math.pi / 997, math.e / 613
# Columns of the sides. TURN is 0 for a thin wall, and for a polygon tells which side is inside.
X0, Y0, X1, Y1, NEXT, FLAGS, TURN, TILE_X, TILE_Y, OBSTACLE = range(10)
NO_SIDE = 0

# numba takes in a plain tuple several times faster than a named one. Its items are:
TILES: Final = 0  # the flags of each tile
CELLS: Final = 1  # (height, width, 3), or empty if there has never been an obstacle
SIDES: Final = 2  # a row for each tile that each side touches, in a linked list for each tile
CLOUDS: Final = 3  # smoke: rows of x, y, radius
Barriers = tuple[Bytes, Ints, Floats, Floats]


@subkernel
def door_flags(shut: bool) -> int:
    return BARRED | FEET | TALL | SIGHT if shut else BARRED


@subkernel
def blocks(tiles: Bytes, heed: int, x: int, y: int) -> bool:
    return x < 0 or y < 0 or y >= tiles.shape[0] or x >= tiles.shape[1] or tiles[y, x] & heed != 0


@subkernel
def on_map(tiles: Bytes, x: float, y: float) -> bool:
    return -0.5 <= x < tiles.shape[1] - 0.5 and -0.5 <= y < tiles.shape[0] - 0.5


@subkernel
def tile_of(value: float) -> int:
    return math.floor(value + 0.5)


@subkernel
def first_side(cells: Ints, x: int, y: int) -> int:
    return int(cells[y, x, FIRST]) if 0 <= y < cells.shape[0] and 0 <= x < cells.shape[1] else NO_SIDE


@subkernel
def rows_near(column: int, x0: float, y0: float, x1: float, y1: float, reach: float) -> tuple[int, int]:
    """The range of rows in which a column's tiles may be within `reach` of a line."""
    enters, leaves = y0, y1
    if abs(x1 - x0) > 1:  # only the stretch of a long line that is near this column matters
        enters = y0 + (y1 - y0) * min(max((column - 0.5 - reach - x0) / (x1 - x0), 0.0), 1.0)
        leaves = y0 + (y1 - y0) * min(max((column + 0.5 + reach - x0) / (x1 - x0), 0.0), 1.0)
    return tile_of(min(enters, leaves) - reach), tile_of(max(enters, leaves) + reach) + 1


@subkernel
def offsets(sides: Floats, side: int, x0: float, y0: float, x1: float, y1: float) -> tuple[float, ...]:
    """Their signs say on which hand a line's ends lie from a side, and then the side's from the line."""
    ax, ay, bx, by = sides[side, X0], sides[side, Y0], sides[side, X1], sides[side, Y1]
    return (
        (bx - ax) * (y0 - ay) - (by - ay) * (x0 - ax),
        (bx - ax) * (y1 - ay) - (by - ay) * (x1 - ax),
        (x1 - x0) * (ay - y0) - (y1 - y0) * (ax - x0),
        (x1 - x0) * (by - y0) - (y1 - y0) * (bx - x0),
    )


@subkernel
def crossing(sides: Floats, side: int, x0: float, y0: float, x1: float, y1: float) -> float:
    """How far along a line, from 0 to 1, it crosses a side, or infinity. A line may start or end on one."""
    start, end, a, b = offsets(sides, side, x0, y0, x1, y1)
    return start / (start - end) if start * end < 0 and a * b <= 0 else math.inf


@light_kernel
def is_within(barriers: Barriers, column: int, x: float, y: float) -> bool:
    """Whether a position is inside an obstacle. `column` is WITHIN, or WITHIN_TALL to leave out low ones."""
    cells, sides, tile_x, tile_y = barriers[CELLS], barriers[SIDES], tile_of(x), tile_of(y)
    if not (0 <= tile_y < cells.shape[0] and 0 <= tile_x < cells.shape[1]):
        return False
    x, y = x + PROBE_X * 1e-7, y + PROBE_Y * 1e-7  # off the joint of two obstacles, and so into one
    count, side = int(cells[tile_y, tile_x, column]), first_side(cells, tile_x, tile_y)
    while side != NO_SIDE:
        start, end, a, b = offsets(sides, side, tile_x + PROBE_X, tile_y + PROBE_Y, x, y)
        if (
            (start > 0) != (end > 0)
            and (a > 0) != (b > 0)
            and (column == WITHIN or int(sides[side, FLAGS]) & TALL)
        ):
            count += int(sides[side, TURN]) * (1 if end > 0 else -1)
        side = int(sides[side, NEXT])
    return count != 0
