"""Taking turns at a gap one tile wide, such as a doorway: the nearest goes first, and the rest keep back."""

import math
from typing import Any

from btstealth.actors.bodies import GUARD, NOBODY, Rows, Table
from btstealth.geometry import length
from btstealth.level import subkernel
from btstealth.level.barriers import FIXED, blocks, tile_of
from btstealth.level.tiles import Bytes, Floats

# Tiles from the middle of a gap at which a guard waits, which leaves room to come out and go round it.
WAITS_AT = 1.6
# How much farther off stepping out of someone's line may take it.
SIDESTEP = 0.8
NO_GAP = -1


@subkernel
def _is_between_walls(tiles: Bytes, x: int, y: int, dx: int, dy: int) -> bool:
    return blocks(tiles, FIXED, x - dx, y - dy) and blocks(tiles, FIXED, x + dx, y + dy)


@subkernel
def gap_ahead(tiles: Bytes, body: Any, points: Floats) -> tuple[int, int]:
    """The gap that a body is about to enter, unless it is in one already."""
    x, y, cursor = body.x, body.y, body.cursor
    for sample in range(5):
        column, row = tile_of(x), tile_of(y)
        if _is_between_walls(tiles, column, row, 1, 0) or _is_between_walls(tiles, column, row, 0, 1):
            return column if sample else NO_GAP, row
        if cursor == body.count:
            break
        dx, dy = points[cursor, 0] - x, points[cursor, 1] - y
        share = WAITS_AT / 4 / max(length(dx, dy), WAITS_AT / 4)
        x, y, cursor = x + share * dx, y + share * dy, cursor + (share == 1)
    return NO_GAP, NO_GAP


@subkernel
def goes_first(bodies: Table, waypoints: Floats, near: Rows, tiles: Bytes, body: Any, tick: int) -> int:
    """The guard, if any, whom a body must let through its gap before it goes any nearer."""
    x, y = body.gap_x, body.gap_y
    out_x, out_y = 1 if body.x > x else -1, 0
    if _is_between_walls(tiles, x, y, 1, 0):
        out_x, out_y = 0, 1 if body.y > y else -1
    if _is_between_walls(tiles, x + 2 * out_x, y + 2 * out_y, out_y, out_x):
        return NOBODY  # where corridors cross there is no room to wait
    mine, first, least = length(body.x - x, body.y - y), NOBODY, math.inf
    for row in near:
        other = bodies[row]
        theirs, is_walking = (
            length(other.x - x, other.y - y),
            other.move_until >= tick and other.cursor < other.count,
        )
        # Nobody waits for one who is bound for another gap, so no two can wait for each other.
        is_elsewhere = other.gap_x != NO_GAP and (other.gap_x != x or other.gap_y != y)
        if other.kind != GUARD or not is_walking or is_elsewhere or theirs >= min(mine, WAITS_AT):
            continue
        to_x, to_y = waypoints[row, other.cursor, 0] - other.x, waypoints[row, other.cursor, 1] - other.y
        apart, kept = length(other.x - body.x, other.y - body.y), WAITS_AT + SIDESTEP * body.queues
        if to_x * out_x + to_y * out_y <= 0:
            # One who is going the same way is only kept behind, and matters less than any who is coming.
            is_on_this_side = (other.x - x) * out_x + (other.y - y) * out_y > 0
            apart, kept = apart + 2 * WAITS_AT, (theirs + body.radius + other.radius) * is_on_this_side
        if mine < kept and apart < least:
            first, least = int(row), apart
    return first
