"""The outline of what can be seen from a point."""

import math

import numpy as np

from btstealth.level.barriers import (
    FLAGS,
    NEXT,
    NO_SIDE,
    SIDES,
    SIGHT,
    TILES,
    TURN,
    X0,
    Y0,
    Y1,
    Barriers,
    blocks,
    first_side,
    tile_of,
)
from btstealth.level.heap import drop_least, push
from btstealth.level.jit import light_kernel, subkernel
from btstealth.level.sight import NOTHING, SIDE, TILE, first_barrier
from btstealth.level.tiles import Floats, Ints, Point, tile_at

ARC_STEP = math.radians(5)
BESIDE = 1e-7  # radians between a corner and the rays that pass either side of it
FINEST = 1e-3  # radians to which the place is found where one obstacle or cloud gives way to another
SMOKE_RAYS = 12


def view_polygon(barriers: Barriers, position: Point, facing: float, angle: float, reach: float) -> Floats:
    """The corners of a cone of sight, in clockwise order. A cone narrower than 360° starts at its apex."""
    tile_x, tile_y = tile_at(position)
    height, width = barriers[TILES].shape
    if not (0 <= tile_x < width and 0 <= tile_y < height):
        return np.array([position] * 3, np.float64)
    x, y = position
    reach = float(min(reach, width + height))
    span = math.radians(min(angle, 360))
    first = math.radians(facing % 360) - span / 2
    across = 2 * int(reach) + 4
    room = 2 * min(across, width + 1) * min(across, height + 1) + 4 * across + 80
    count = 0
    while not count:  # obstacles may need more room than tiles can
        points, turns, unused = np.empty((room, 2)), np.empty(room), np.empty(room, np.int32)
        count, room = _outline(barriers, x, y, first, span, reach, turns, unused, points), 4 * room
    points[0] = x, y
    return points[int(angle >= 360) : count].copy()


@subkernel
def _aim(turns: Floats, unused: Ints, size: int, bearing: float, span: float) -> int:
    """Queue a ray on each side of a bearing. A full queue stays full."""
    for side in range(-1, 2, 2):
        turn = (bearing + side * BESIDE) % math.tau
        if turn < span and size < len(turns) - 1:
            size = push(turns, unused, size, turn, size)
    return size


@subkernel
def _aim_beside_corners(
    barriers: Barriers,
    x: float,
    y: float,
    first: float,
    span: float,
    reach: float,
    turns: Floats,
    unused: Ints,
) -> int:
    (tiles, cells, sides, smoke), size = barriers, 0
    for row in range(max(math.floor(y - reach), -1), min(tile_of(y + reach) + 1, tiles.shape[0])):
        for column in range(max(math.floor(x - reach), -1), min(tile_of(x + reach) + 1, tiles.shape[1])):
            a, b = blocks(tiles, SIGHT, column, row), blocks(tiles, SIGHT, column + 1, row)
            c, d = blocks(tiles, SIGHT, column, row + 1), blocks(tiles, SIGHT, column + 1, row + 1)
            dx, dy = column + 0.5 - x, row + 0.5 - y
            if not ((a == b and c == d) or (a == c and b == d) or dx * dx + dy * dy > reach * reach):
                size = _aim(turns, unused, size, math.atan2(dy, dx) - first, span)
            side = first_side(cells, column, row)
            while side != NO_SIDE:
                for end in range(0, 4 if int(sides[side, FLAGS]) & SIGHT else 0, 2):
                    end_x, end_y = sides[side, X0 + end], sides[side, Y0 + end]
                    # The corner at which a polygon's side ends is where the next one starts.
                    if tile_of(end_x) == column and tile_of(end_y) == row and not (end and sides[side, TURN]):
                        size = _aim(turns, unused, size, math.atan2(end_y - y, end_x - x) - first, span)
                side = int(sides[side, NEXT])
    for cloud in range(len(smoke)):
        dx, dy, radius = smoke[cloud, 0] - x, smoke[cloud, 1] - y, smoke[cloud, 2]
        distance = math.sqrt(dx * dx + dy * dy)
        for ray in range(SMOKE_RAYS + 1 if radius < distance < reach + radius else 0):
            turn = math.asin(radius / distance) * math.cos(math.pi * ray / SMOKE_RAYS)
            size = _aim(turns, unused, size, math.atan2(dy, dx) + turn - first, span)
    return size


@light_kernel
def _outline(
    barriers: Barriers,
    x: float,
    y: float,
    first: float,
    span: float,
    reach: float,
    turns: Floats,
    unused: Ints,
    points: Floats,
) -> int:
    """Fill `points` from index 1 with the ends of rays cast past every corner and round the arc.

    Returns the index after the last, or 0 if the arrays are too small.
    """
    size = _aim_beside_corners(barriers, x, y, first, span, reach, turns, unused)
    steps, lines = math.floor(span / ARC_STEP) + 1, 4 * (2 * math.floor(reach) + 3)
    if size + steps + lines + 2 >= len(turns):
        return 0
    for step in range(steps + 1):
        size = push(turns, unused, size, span * step / steps, size)
    for line in range(lines):  # where a wall's face crosses the arc
        upright, centre = line & 1 == 1, x if line & 1 else y
        offset = math.floor(centre - reach) - 0.5 + (line >> 2) - centre
        if abs(offset) < reach:
            along = math.sqrt(reach * reach - offset * offset) * ((line & 2) - 1)
            dx, dy = (offset, along) if upright else (along, offset)
            turn = (math.atan2(dy, dx) - first) % math.tau
            before = blocks(barriers[TILES], SIGHT, math.floor(x + dx + 0.499), math.floor(y + dy + 0.499))
            after = blocks(barriers[TILES], SIGHT, math.floor(x + dx + 0.501), math.floor(y + dy + 0.501))
            if turn < span and before != after:
                size = push(turns, unused, size, turn, size)
    count, last_turn, last_met = 1, 0.0, 0
    while size:
        if count + size + 1 >= len(points):
            return 0
        turn = turns[0]
        dx, dy = math.cos(first + turn) * reach, math.sin(first + turn) * reach
        what, share, which = first_barrier(barriers, SIGHT, x, y, x + dx, y + dy)
        met = 0 if what in (NOTHING, TILE) else which if what == SIDE else -1 - which
        if met != last_met and turn - last_turn > FINEST and not _same_side(barriers[SIDES], met, last_met):
            size = push(turns, unused, size, (last_turn + turn) / 2, size)
            continue
        points[count, 0], points[count, 1] = x + dx * share, y + dy * share
        size, count, last_turn, last_met = drop_least(turns, unused, size), count + 1, turn, met
    return count


@subkernel
def _same_side(sides: Floats, a: int, b: int) -> bool:
    same = a > 0 and b > 0
    for column in range(X0, Y1 + 1):
        same = same and sides[a, column] == sides[b, column]
    return same
