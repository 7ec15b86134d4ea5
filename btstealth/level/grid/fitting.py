"""Where a body fits among obstacles and walls.

A tile's spot is the place in it where the body stands, which is its centre wherever there is room. A step
between two tiles is a way from spot to spot, which may bend round corners so long as it stays in those tiles.
"""

import math

import numpy as np

from btstealth.level.barriers import (
    FIXED,
    FLAGS,
    NEXT,
    NO_SIDE,
    TILES,
    WITHIN,
    X0,
    Y0,
    Barriers,
    blocks,
    first_side,
    is_within,
    on_map,
    tile_of,
)
from btstealth.level.collision import TOUCH, body_clear, clearance
from btstealth.level.grid.search import DIRECTIONS
from btstealth.level.jit import light_kernel, square, subkernel
from btstealth.level.sight import line_clear
from btstealth.level.tiles import Floats

HALF_DIAGONAL = math.sqrt(0.5)
INSIDE = 1e-6  # a tile's right and bottom borders belong to the next tiles
PUSHES = 10
# A way bends at the points of a polygon drawn one radius round a corner. It is flat along both axes, so a gap
# that is square to them need be no wider than the body; any other must be wider by 2%.
_TURNS = (np.arange(16) + 0.5) * math.tau / 16
RING = (np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) / math.cos(math.pi / 16)).round(12)
MOST_BENDS = 96
# The turns, from straight away from a wall, at which to look for ways out. Two of them run along it.
_ROUND_FROM_WALL = tuple(
    (round(math.cos(it * math.pi / 8), 12), round(math.sin(it * math.pi / 8), 12)) for it in range(-7, 8)
)
# Columns of the scratch array in which `find_way` searches.
X, Y, COST, ONWARD = range(4)
NO_WAY, SETTLED = -1, -1.0


@subkernel
def _push_out(
    barriers: Barriers, radius: float, x: float, y: float, centre_x: float, centre_y: float, half: float
) -> tuple[bool, float, float]:
    """Push a body off what it overlaps, keeping within `half` of a centre, until it fits."""
    for push in range(PUSHES):
        gap, step_x, step_y = clearance(barriers, FIXED, x, y, max(radius, 0.25))
        if is_within(barriers, WITHIN, x, y):
            gap = -gap
        if gap >= radius - TOUCH / 2:
            return True, x, y
        if abs(step_x) + abs(step_y) < TOUCH:
            break
        # In a wedge, pushes that only just clear each wall would go on for ever.
        scale = (radius + square(max(push - 2, 0)) * 0.002) / gap - 1
        x = min(max(x + step_x * scale, centre_x - half), centre_x + half - INSIDE)
        y = min(max(y + step_y * scale, centre_y - half), centre_y + half - INSIDE)
    return False, x, y


@subkernel
def _need(barriers: Barriers, radius: float, x: float, y: float, tile_x: float, tile_y: float) -> int:
    """A place's claim to be its tile's spot: most in a passage, then in a nook, least at a room's edge."""
    gap, out_x, out_y = clearance(barriers, FIXED, x, y, 1.0)
    out_x, out_y, openings, was_open = out_x / gap, out_y / gap, 0, False
    for cos, sin in _ROUND_FROM_WALL:
        is_open = line_clear(
            barriers, FIXED, x, y, x + cos * out_x - sin * out_y, y + sin * out_x + cos * out_y
        )
        openings, was_open = openings + (is_open > was_open), is_open
    for dx, dy in DIRECTIONS:
        if body_clear(barriers, FIXED, tile_x + dx, tile_y + dy, x, y, radius):
            return 2 * openings
    return 2 * openings + 1


@light_kernel
def find_spot(
    barriers: Barriers, radius: float, x: float, y: float, for_tile: bool
) -> tuple[float, float, float]:
    """A place near a position where a body fits: its clearance there, or 0 if there is none, then x and y.

    A tile's spot is within the tile. Any other is within the body's radius, with no wall between.
    """
    half = 0.5 if for_tile else max(radius, 0.5)
    if not (
        -1 - half <= x <= barriers[TILES].shape[1] + half
        and -1 - half <= y <= barriers[TILES].shape[0] + half
    ):
        return 0.0, x, y
    in_wall = blocks(barriers[TILES], FIXED, tile_of(x), tile_of(y))
    if in_wall and for_tile:
        return 0.0, x, y
    gap = clearance(barriers, FIXED, x, y, radius + HALF_DIAGONAL)[0]
    buried = in_wall or is_within(barriers, WITHIN, x, y)
    # A small body may have room on both sides of a thin wall.
    if gap >= radius - TOUCH / 2 and not (buried or (for_tile and gap + radius < half)):
        return gap, x, y
    if (-gap if buried else gap) + 2 * half * HALF_DIAGONAL < radius:
        return 0.0, x, y
    least, best_x, best_y, can_divide = math.inf, x, y, for_tile and radius < HALF_DIAGONAL
    span = 2 if for_tile and radius < 0.25 else 1  # tries each way from the centre, which comes first
    row, apart = 2 * span + 1, 0.9 * half / span
    for index in range(row * row):
        dx, dy = ((index + span) % row - span) * apart, ((index // row + span) % row - span) * apart
        fits, spot_x, spot_y = _push_out(barriers, radius, x + dx, y + dy, x, y, half)
        if not fits or not (for_tile or buried or line_clear(barriers, FIXED, x, y, spot_x, spot_y)):
            continue
        cost = square(spot_x - x) + square(spot_y - y)
        gain, has_rival = 0, can_divide and least < math.inf
        # Where a thin wall divides a tile, only one part can have the spot.
        if has_rival and not body_clear(barriers, FIXED, best_x, best_y, spot_x, spot_y, radius):
            gain = _need(barriers, radius, spot_x, spot_y, x, y) - _need(
                barriers, radius, best_x, best_y, x, y
            )
        if gain > 0 or (gain == 0 and cost < least - TOUCH):
            least, best_x, best_y = cost, spot_x, spot_y
        if index == 0 and not can_divide:
            break
    return radius if least < math.inf else 0.0, best_x, best_y


@subkernel
def _add_bends(
    barriers: Barriers,
    heed: int,
    radius: float,
    x: float,
    y: float,
    box: tuple[float, ...],
    nodes: Floats,
    count: int,
) -> int:
    """Add the places in a box at which a body can turn round the corner at (x, y)."""
    for index in range(len(RING)):
        bend_x, bend_y = x + RING[index, 0] * radius, y + RING[index, 1] * radius
        is_new = count < MOST_BENDS and box[0] <= bend_x <= box[2] and box[1] <= bend_y <= box[3]
        for other in range(count if is_new else 0):
            is_new = is_new and (nodes[other, X] != bend_x or nodes[other, Y] != bend_y)
        if is_new and body_clear(barriers, heed, bend_x, bend_y, bend_x, bend_y, radius):
            nodes[count, X], nodes[count, Y], nodes[count, COST] = bend_x, bend_y, math.inf
            count += 1
    return count


@light_kernel
def find_way(
    barriers: Barriers,
    heed: int,
    radius: float,
    x0: float,
    y0: float,
    x1: float,
    y1: float,
    nodes: Floats,
) -> bool:
    """Whether a body can get between two places, within the box round their tiles.

    The way is left in `nodes`. It starts at row 0, each row names the next, and it ends at row 1.
    """
    nodes[0, X], nodes[0, Y], nodes[0, COST], nodes[0, ONWARD] = x0, y0, math.inf, 1
    nodes[1, X], nodes[1, Y], nodes[1, COST] = x1, y1, 0.0
    if body_clear(barriers, heed, x0, y0, x1, y1, radius):
        return True
    tiles, cells, sides, _ = barriers
    if not (on_map(tiles, x0, y0) and on_map(tiles, x1, y1)):
        return False
    count, half, reach = 2, 0.5 + TOUCH, 1.02 * radius
    box = (
        tile_of(min(x0, x1)) - half, tile_of(min(y0, y1)) - half,
        tile_of(max(x0, x1)) + half, tile_of(max(y0, y1)) + half,
    )  # fmt: skip
    for y in range(tile_of(box[1] - reach), tile_of(box[3] + reach) + 1):
        for x in range(tile_of(box[0] - reach), tile_of(box[2] + reach) + 1):
            walls = 0
            for corner in range(4):
                walls += blocks(tiles, heed, x + (corner & 1), y + (corner >> 1))
            if walls == 1:
                count = _add_bends(barriers, heed, radius, x + 0.5, y + 0.5, box, nodes, count)
            side = first_side(cells, x, y)
            while side != NO_SIDE:
                for end in range(0, 4 if int(sides[side, FLAGS]) & heed else 0, 2):
                    end_x, end_y = sides[side, X0 + end], sides[side, Y0 + end]
                    if abs(end_x - x) <= 0.5 and abs(end_y - y) <= 0.5:
                        count = _add_bends(barriers, heed, radius, end_x, end_y, box, nodes, count)
                side = int(sides[side, NEXT])
    here = 1
    while here > 0:  # Dijkstra's algorithm, from the far end
        cost, x, y, least, nearest = nodes[here, COST], nodes[here, X], nodes[here, Y], math.inf, NO_WAY
        nodes[here, COST] = SETTLED
        for other in range(count):
            through = cost + math.sqrt(square(nodes[other, X] - x) + square(nodes[other, Y] - y))
            if through < nodes[other, COST] and body_clear(
                barriers, heed, nodes[other, X], nodes[other, Y], x, y, radius
            ):
                nodes[other, COST], nodes[other, ONWARD] = through, here
            if SETTLED < nodes[other, COST] < least:
                least, nearest = nodes[other, COST], other
        here = nearest
    return here == 0


@light_kernel
def find_entry(barriers: Barriers, radius: float, x: float, y: float, nodes: Floats) -> tuple[int, int]:
    """The tile whose spot a body at a position can get to, or -1 for none."""
    room, x, y = find_spot(barriers, radius, x, y, False)
    own_x, own_y, best_x, best_y, least = tile_of(x), tile_of(y), NO_WAY, NO_WAY, math.inf
    for index in range(9 if room else 0):
        tile_x, tile_y = own_x + (index + 1) % 3 - 1, own_y + (index // 3 + 1) % 3 - 1
        room, spot_x, spot_y = find_spot(barriers, radius, float(tile_x), float(tile_y), True)
        cost = square(spot_x - x) + square(spot_y - y)
        if room and cost < least and find_way(barriers, FIXED, radius, x, y, spot_x, spot_y, nodes):
            best_x, best_y, least = tile_x, tile_y, cost
            if index == 0:
                break
    return best_x, best_y
