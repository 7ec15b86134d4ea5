"""Straight lines through the level's barriers."""

import math

from btstealth.level.barriers import (
    CELLS,
    CLOUDS,
    FLAGS,
    LOW,
    NEXT,
    NO_SIDE,
    SIDES,
    SIGHT,
    TILES,
    Barriers,
    blocks,
    crossing,
    first_side,
    on_map,
    rows_near,
    tile_of,
)
from btstealth.level.jit import light_kernel, square, subkernel
from btstealth.level.tiles import Bytes, Floats

# What a line meets.
NOTHING, TILE, SIDE, SMOKE = range(4)
# Low cover hides someone who crouches up to this far behind it, measured along the line of sight.
CLOSE_BEHIND = 1.5


@subkernel
def first_tile(tiles: Bytes, heed: int, x0: float, y0: float, x1: float, y1: float) -> tuple[bool, int, int]:
    """Whether any tile stops a line that starts on the map, and the first that does."""
    x, y, end_x, end_y = tile_of(x0), tile_of(y0), tile_of(x1), tile_of(y1)
    if x == end_x and y == end_y:
        return False, x, y
    step_x = 1 if x1 > x0 else -1
    step_y = 1 if y1 > y0 else -1
    while not blocks(tiles, heed, x, y):
        if x == end_x and y == end_y:
            return False, x, y
        # Which side of the line the next corner lies on. It has no division, so corners are exact.
        side = abs(x + 0.5 * step_x - x0) * abs(y1 - y0) - abs(y + 0.5 * step_y - y0) * abs(x1 - x0)
        if y == end_y or (side < 0 and x != end_x):
            x += step_x
        elif x == end_x or side > 0:
            y += step_y
        elif blocks(tiles, heed, x + step_x, y) and blocks(tiles, heed, x, y + step_y):
            return True, x + step_x, y
        else:
            x += step_x
            y += step_y
    return True, x, y


@subkernel
def first_crossing(
    barriers: Barriers, heed: int, x0: float, y0: float, x1: float, y1: float
) -> tuple[float, int]:
    """How far along a line it first crosses a side, or infinity, and which side."""
    cells, sides, least, met = barriers[CELLS], barriers[SIDES], math.inf, NO_SIDE
    for x in range(max(tile_of(min(x0, x1)), 0), min(tile_of(max(x0, x1)) + 1, cells.shape[1])):
        top, after = rows_near(x, x0, y0, x1, y1, 0.0)
        for y in range(max(top, 0), min(after, cells.shape[0])):
            side = first_side(cells, x, y)
            while side != NO_SIDE:
                share = crossing(sides, side, x0, y0, x1, y1)
                if share < least and int(sides[side, FLAGS]) & heed:
                    least, met = share, side
                side = int(sides[side, NEXT])
    return least, met


@subkernel
def _first_smoke(smoke: Floats, x0: float, y0: float, x1: float, y1: float) -> tuple[float, int]:
    """How far along a line it is first in smoke, or infinity, and in which cloud."""
    dx, dy, least, met = x1 - x0, y1 - y0, math.inf, 0
    for cloud in range(len(smoke)):
        to_x, to_y = smoke[cloud, 0] - x0, smoke[cloud, 1] - y0
        outside, ahead = to_x * to_x + to_y * to_y - square(smoke[cloud, 2]), to_x * dx + to_y * dy
        share, depth = 0.0 if outside < 0 else math.inf, ahead * ahead - outside * (dx * dx + dy * dy)
        if outside >= 0 and ahead > 0 and depth > 0:
            share = outside / (ahead + math.sqrt(depth))
        if share < min(least, 1.0):
            least, met = share, cloud
    return least, met


@subkernel
def _share_at_tile(x: int, y: int, x0: float, y0: float, x1: float, y1: float) -> float:
    to_x, to_y = (x - x0) * math.copysign(1.0, x1 - x0), (y - y0) * math.copysign(1.0, y1 - y0)
    run_x, run_y = max(abs(x1 - x0), 1e-12), max(abs(y1 - y0), 1e-12)
    if x == tile_of(x0) and y == tile_of(y0):  # in foliage, sight ends at its edge
        return min((to_x + 0.5) / run_x, (to_y + 0.5) / run_y)
    return max((to_x - 0.5) / run_x, (to_y - 0.5) / run_y, 0.0)


@light_kernel
def first_barrier(
    barriers: Barriers, heed: int, x0: float, y0: float, x1: float, y1: float
) -> tuple[int, float, int]:
    """What a line that starts on the map first meets, how far along it from 0 to 1, and which one that is.

    A tile is numbered as in a grid with a border all round.
    """
    blocked, x, y = first_tile(barriers[TILES], heed, x0, y0, x1, y1)
    what, least, which = NOTHING, math.inf, 0
    if blocked:
        what, least = TILE, _share_at_tile(x, y, x0, y0, x1, y1)
        which = (y + 1) * (barriers[TILES].shape[1] + 2) + x + 1
    share, side = first_crossing(barriers, heed, x0, y0, x1, y1)
    if share < least:
        what, least, which = SIDE, share, side
    share, cloud = _first_smoke(barriers[CLOUDS], x0, y0, x1, y1)
    if share < least and heed & SIGHT:
        what, least, which = SMOKE, share, cloud
    return what, min(least, 1.0), which


@subkernel
def _in_order(x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
    """Always walking a line the same way makes sight exactly symmetric."""
    return (x1, y1, x0, y0) if x1 < x0 or (x1 == x0 and y1 < y0) else (x0, y0, x1, y1)


@light_kernel
def tiles_clear(tiles: Bytes, heed: int, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether no tile lies between two positions, as none does between two in the same tile."""
    if not (on_map(tiles, x0, y0) and on_map(tiles, x1, y1)):
        return False
    return not first_tile(tiles, heed, *_in_order(x0, y0, x1, y1))[0]


@light_kernel
def line_clear(barriers: Barriers, heed: int, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether nothing lies between two positions."""
    x0, y0, x1, y1 = _in_order(x0, y0, x1, y1)
    return (
        tiles_clear(barriers[TILES], heed, x0, y0, x1, y1)
        and first_crossing(barriers, heed, x0, y0, x1, y1)[1] == NO_SIDE
        and (heed & SIGHT == 0 or _first_smoke(barriers[CLOUDS], x0, y0, x1, y1)[0] >= 1)
    )


@light_kernel
def cover_between(barriers: Barriers, eye_x: float, eye_y: float, x: float, y: float) -> float:
    """How far from someone crouched at (x, y) the low cover is that hides them from an eye, or infinity."""
    distance = math.sqrt(square(eye_x - x) + square(eye_y - y))
    part = min(CLOSE_BEHIND / max(distance, 1e-9), 1.0)
    what, share, _ = first_barrier(barriers, LOW, x, y, x + (eye_x - x) * part, y + (eye_y - y) * part)
    return share * part * distance if what != NOTHING and share < 1 else math.inf
