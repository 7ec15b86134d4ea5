"""A lane is the floor that a body sweeps on its way: rows of (x0, y0, x1, y1, radius)."""

import math
from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np

from btstealth.actors.bodies import GUARD, Rows, Table, is_solid
from btstealth.geometry import Point, length
from btstealth.level import kernel, subkernel
from btstealth.level.tiles import Floats, Ints

# Tiles between a guard who stands aside and one who passes.
ELBOW_ROOM = 0.1


def lane_along(way: Sequence[Point], links: Sequence[float], radius: float) -> Floats:
    """A leg that is a link sweeps only its landing."""
    legs = zip_longest(pairwise(way), links)
    return np.array([(*way[0], *way[0], radius), *((*(b if it else a), *b, radius) for (a, b), it in legs)])


@subkernel
def _entry(lane: Floats, x: float, y: float, radius: float, margin: float) -> float:
    """How far along the lane a body at (x, y) is in it, in legs; or infinity."""
    for leg in range(len(lane)):
        dx, dy = lane[leg, 2] - lane[leg, 0], lane[leg, 3] - lane[leg, 1]
        to_x, to_y, contact = x - lane[leg, 0], y - lane[leg, 1], radius + lane[leg, 4]
        share = min(max((to_x * dx + to_y * dy) / max(dx * dx + dy * dy, 1e-18), 0.0), 1.0)
        # The next tile is far enough for any two bodies that fit in a tile each.
        needed = min(contact + margin, max(contact, 1 - 1e-9))
        if length(to_x - share * dx, to_y - share * dy) < needed:
            return leg + share
    return math.inf


@subkernel
def _box(lane: Floats, margin: float) -> tuple[float, float, float, float]:
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for row in range(len(lane)):
        left, right = min(left, lane[row, 2]), max(right, lane[row, 2])
        top, bottom = min(top, lane[row, 3]), max(bottom, lane[row, 3])
    return left - margin, top - margin, right + margin, bottom + margin


@kernel
def guards_in(bodies: Table, lane: Floats) -> Rows:
    """The rows of the guards who stand in a lane, from its start to its end."""
    rows, places, count = np.empty(len(bodies), np.int64), np.empty(len(bodies)), 0
    left, top, right, bottom = _box(lane, 4.0)
    for row in range(len(bodies)):
        body = bodies[row]
        if left < body.x < right and top < body.y < bottom and body.kind == GUARD and is_solid(body):
            place, at = _entry(lane, body.x, body.y, body.radius, 0.0), count
            if place < math.inf:
                while at and places[at - 1] > place:
                    rows[at], places[at], at = rows[at - 1], places[at - 1], at - 1
                rows[at], places[at], count = row, place, count + 1
    return rows[:count]


@kernel
def spots_off(tiles: Ints, lane: Floats, radius: float) -> Ints:
    """The tiles at which a body is out of a lane."""
    spots, count = np.empty_like(tiles), 0
    for index in range(len(tiles)):
        if _entry(lane, float(tiles[index, 0]), float(tiles[index, 1]), radius, ELBOW_ROOM) == math.inf:
            spots[count, 0], spots[count, 1] = tiles[index, 0], tiles[index, 1]
            count += 1
    return spots[:count]
