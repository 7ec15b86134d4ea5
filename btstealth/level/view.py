"""The outline of what can be seen from a point."""

import math

import numpy as np

from btstealth.level.geometry import blocks, first_blocker
from btstealth.level.heap import drop_least, push
from btstealth.level.jit import kernel, subkernel
from btstealth.level.tiles import Floats, Ints, Mask, Point, tile_at

ARC_STEP = math.radians(5)
BESIDE = 1e-7  # radians between a corner and the rays that pass either side of it


def view_polygon(opaque: Mask, position: Point, facing: float, angle: float, reach: float) -> Floats:
    """The corners of a cone of sight, in clockwise order. A cone narrower than 360° starts at its apex."""
    tile_x, tile_y = tile_at(position)
    height, width = opaque.shape
    if not (0 <= tile_x < width and 0 <= tile_y < height):
        return np.array([position] * 3, np.float64)
    x, y = position
    reach = float(min(reach, width + height))
    span = math.radians(min(angle, 360))
    first = math.radians(facing % 360) - span / 2
    across = 2 * int(reach) + 4
    room = 2 * min(across, width + 1) * min(across, height + 1) + 4 * across + 80
    points = np.empty((room, 2))
    count = _outline(opaque, x, y, first, span, reach, np.empty(room), np.empty(room, np.int32), points)
    points[0] = x, y
    return points[int(angle >= 360) : count].copy()


@subkernel
def _ray_length(opaque: Mask, x: float, y: float, dx: float, dy: float, reach: float) -> float:
    blocked, tile_x, tile_y = first_blocker(opaque, x, y, x + dx * reach, y + dy * reach)
    if not blocked:
        return reach
    to_x = (tile_x - x) * math.copysign(1.0, dx)
    to_y = (tile_y - y) * math.copysign(1.0, dy)
    run_x, run_y = max(abs(dx), 1e-12), max(abs(dy), 1e-12)
    if tile_x == math.floor(x + 0.5) and tile_y == math.floor(y + 0.5):  # in foliage, sight ends at its edge
        return min((to_x + 0.5) / run_x, (to_y + 0.5) / run_y)
    return max((to_x - 0.5) / run_x, (to_y - 0.5) / run_y, 0.0)


@subkernel
def _aim_beside_corners(
    opaque: Mask, x: float, y: float, first: float, span: float, reach: float, turns: Floats, unused: Ints
) -> int:
    size = 0
    for row in range(max(math.floor(y - reach), -1), min(math.floor(y + reach) + 1, opaque.shape[0])):
        for column in range(max(math.floor(x - reach), -1), min(math.floor(x + reach) + 1, opaque.shape[1])):
            a, b = blocks(opaque, column, row), blocks(opaque, column + 1, row)
            c, d = blocks(opaque, column, row + 1), blocks(opaque, column + 1, row + 1)
            dx, dy = column + 0.5 - x, row + 0.5 - y
            if (a == b and c == d) or (a == c and b == d) or dx * dx + dy * dy > reach * reach:
                continue
            bearing = math.atan2(dy, dx) - first
            for side in range(-1, 2, 2):
                turn = (bearing + side * BESIDE) % math.tau
                if turn < span:
                    size = push(turns, unused, size, turn, size)
    return size


@kernel
def _outline(
    opaque: Mask,
    x: float,
    y: float,
    first: float,
    span: float,
    reach: float,
    turns: Floats,
    unused: Ints,
    points: Floats,
) -> int:
    """Fill `points` from index 1 with the ends of rays cast past every corner and round the arc."""
    size = _aim_beside_corners(opaque, x, y, first, span, reach, turns, unused)
    steps = math.floor(span / ARC_STEP) + 1
    for step in range(steps + 1):
        size = push(turns, unused, size, span * step / steps, size)
    for line in range(4 * (2 * math.floor(reach) + 3)):  # where a wall's face crosses the arc
        upright, centre = line & 1 == 1, x if line & 1 else y
        offset = math.floor(centre - reach) - 0.5 + (line >> 2) - centre
        if abs(offset) < reach:
            along = math.sqrt(reach * reach - offset * offset) * ((line & 2) - 1)
            dx, dy = (offset, along) if upright else (along, offset)
            turn = (math.atan2(dy, dx) - first) % math.tau
            before = blocks(opaque, math.floor(x + dx + 0.499), math.floor(y + dy + 0.499))
            after = blocks(opaque, math.floor(x + dx + 0.501), math.floor(y + dy + 0.501))
            if turn < span and before != after:
                size = push(turns, unused, size, turn, size)
    count = size + 1
    for index in range(1, count):
        dx, dy = math.cos(first + turns[0]), math.sin(first + turns[0])
        size = drop_least(turns, unused, size)
        length = _ray_length(opaque, x, y, dx, dy, reach)
        points[index, 0] = x + dx * length
        points[index, 1] = y + dy * length
    return count
