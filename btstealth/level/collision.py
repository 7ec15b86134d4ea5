"""Round bodies among the level's barriers."""

import math

from btstealth.level.barriers import (
    FEET,
    FLAGS,
    NEXT,
    NO_SIDE,
    TURN,
    WITHIN,
    WITHIN_TALL,
    X0,
    X1,
    Y0,
    Y1,
    Barriers,
    blocks,
    crossing,
    first_side,
    is_within,
    on_map,
    rows_near,
    tile_of,
)
from btstealth.level.jit import light_kernel, square, subkernel
from btstealth.level.tiles import Floats

# A body may touch a wall. This much overlap is forgiven, so that rounding cannot wedge it there.
TOUCH = 1e-9
JUST_OUTSIDE = 0.01


@subkernel
def _line_touches_tile(x: float, y: float, dx: float, dy: float, reach: float) -> bool:
    """Whether the line from (x, y), going (dx, dy), comes within `reach` of the tile centred on (0, 0)."""
    if (
        abs(x + dx / 2) <= 0.5 + abs(dx) / 2
        and abs(y + dy / 2) <= 0.5 + abs(dy) / 2
        and abs(x * dy - y * dx) <= (abs(dx) + abs(dy)) / 2
    ):
        return True
    for end in range(2):
        gap_x, gap_y = max(abs(x + end * dx) - 0.5, 0.0), max(abs(y + end * dy) - 0.5, 0.0)
        if gap_x * gap_x + gap_y * gap_y < reach * reach:
            return True
    length_squared = dx * dx + dy * dy
    for corner in range(4):
        to_x, to_y = (corner & 1) - 0.5 - x, (corner >> 1) - 0.5 - y
        across = to_x * dy - to_y * dx
        if 0 < to_x * dx + to_y * dy < length_squared and across * across < reach * reach * length_squared:
            return True
    return False


@subkernel
def _from_line(x0: float, y0: float, x1: float, y1: float, x: float, y: float) -> tuple[float, float]:
    """The shortest step from a line to a position."""
    dx, dy = x1 - x0, y1 - y0
    share = min(max(((x - x0) * dx + (y - y0) * dy) / max(dx * dx + dy * dy, 1e-300), 0.0), 1.0)
    return x - x0 - share * dx, y - y0 - share * dy


@subkernel
def from_side(sides: Floats, side: int, x: float, y: float) -> tuple[float, float]:
    return _from_line(sides[side, X0], sides[side, Y0], sides[side, X1], sides[side, Y1], x, y)


@subkernel
def _line_touches_side(
    sides: Floats, side: int, x0: float, y0: float, x1: float, y1: float, reach: float
) -> bool:
    for gap_x, gap_y in (
        from_side(sides, side, x0, y0),
        from_side(sides, side, x1, y1),
        _from_line(x0, y0, x1, y1, sides[side, X0], sides[side, Y0]),
        _from_line(x0, y0, x1, y1, sides[side, X1], sides[side, Y1]),
    ):
        if gap_x * gap_x + gap_y * gap_y < reach * reach:
            return True
    return crossing(sides, side, x0, y0, x1, y1) <= 1


@light_kernel
def body_clear(
    barriers: Barriers, heed: int, x0: float, y0: float, x1: float, y1: float, radius: float
) -> bool:
    """Whether a round body can slide from one position to another, or stand on one, and overlap nothing."""
    tiles, cells, sides, _ = barriers
    if not (on_map(tiles, x0, y0) and on_map(tiles, x1, y1)):
        return False
    reach = max(radius - TOUCH, TOUCH)
    for x in range(tile_of(min(x0, x1) - reach), tile_of(max(x0, x1) + reach) + 1):
        top, after = rows_near(x, x0, y0, x1, y1, reach)
        for y in range(top, after):
            if blocks(tiles, heed, x, y) and _line_touches_tile(x0 - x, y0 - y, x1 - x0, y1 - y0, reach):
                return False
            side = first_side(cells, x, y)
            while side != NO_SIDE:
                if int(sides[side, FLAGS]) & heed and _line_touches_side(sides, side, x0, y0, x1, y1, reach):
                    return False
                side = int(sides[side, NEXT])
    return not is_within(barriers, WITHIN, x0, y0)


@light_kernel
def clearance(barriers: Barriers, heed: int, x: float, y: float, reach: float) -> tuple[float, float, float]:
    """How far a position is from the nearest tile or side, up to `reach`, and the step from there to it."""
    tiles, cells, sides, _ = barriers
    least, step_x, step_y = reach * reach, 0.0, 0.0
    for row in range(tile_of(y - reach), tile_of(y + reach) + 1):
        for column in range(tile_of(x - reach), tile_of(x + reach) + 1):
            if blocks(tiles, heed, column, row):
                dx, dy = x - min(max(x, column - 0.5), column + 0.5), y - min(max(y, row - 0.5), row + 0.5)
                if dx * dx + dy * dy < least:
                    least, step_x, step_y = dx * dx + dy * dy, dx, dy
            side = first_side(cells, column, row)
            while side != NO_SIDE:
                dx, dy = from_side(sides, side, x, y)
                if dx * dx + dy * dy < least and int(sides[side, FLAGS]) & heed:
                    least, step_x, step_y = dx * dx + dy * dy, dx, dy
                side = int(sides[side, NEXT])
    return math.sqrt(least), step_x, step_y


@subkernel
def nearest_outside(
    barriers: Barriers, x: float, y: float, towards_x: float, towards_y: float
) -> tuple[float, float]:
    """The nearest open place to a position that is a little way into a tall obstacle."""
    tiles, cells, sides, _ = barriers
    best_x, best_y, least = x, y, math.inf
    for index in range(9):
        side = first_side(cells, tile_of(x) + index % 3 - 1, tile_of(y) + index // 3 - 1)
        while side != NO_SIDE:
            dx, dy = from_side(sides, side, x, y)
            along_x, along_y = sides[side, X1] - sides[side, X0], sides[side, Y1] - sides[side, Y0]
            out = JUST_OUTSIDE * sides[side, TURN] / math.sqrt(max(square(along_x) + square(along_y), 1e-300))
            out_x, out_y = x - dx + along_y * out, y - dy - along_x * out
            depth = math.sqrt(dx * dx + dy * dy) + 1e-6 * math.sqrt(
                square(out_x - towards_x) + square(out_y - towards_y)
            )
            is_nearer = out != 0 and depth < least and not blocks(tiles, FEET, tile_of(out_x), tile_of(out_y))
            if is_nearer and not is_within(barriers, WITHIN_TALL, out_x, out_y):
                best_x, best_y, least = out_x, out_y, depth
            side = int(sides[side, NEXT])
    return best_x, best_y
