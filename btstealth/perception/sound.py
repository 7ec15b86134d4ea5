"""How far a sound has in effect gone on reaching each tile, with what it loses in walls and doors."""

import math

import numpy as np

from btstealth.level import TALL, Barriers, Tile, kernel, subkernel
from btstealth.level.barriers import (
    CELLS,
    NO_SIDE,
    PROBE_X,
    PROBE_Y,
    TILES,
    WITHIN_TALL,
    first_side,
    on_map,
    tile_of,
)
from btstealth.level.jit import light_kernel, square
from btstealth.level.sight import first_crossing
from btstealth.level.tiles import SOUND_LOSS, Bytes, Floats

OBSTACLE_LOSS = float(SOUND_LOSS[Tile.WALL])


@subkernel
def _is_in_obstacle(barriers: Barriers, x: int, y: int) -> bool:
    return len(barriers[CELLS]) > 0 and barriers[CELLS][y, x, WITHIN_TALL] != 0


@subkernel
def _is_parted(barriers: Barriers, x: float, y: float, tile_x: int, tile_y: int) -> bool:
    return first_crossing(barriers, TALL, x, y, tile_x + PROBE_X, tile_y + PROBE_Y)[1] != NO_SIDE


@light_kernel
def sounding_tile(barriers: Barriers, x: float, y: float) -> tuple[int, int]:
    """The tile that stands for a position: its own, or the nearest whose centre it is not cut off from."""
    if not on_map(barriers[TILES], x, y):
        return -1, -1
    own_x, own_y = tile_of(x), tile_of(y)
    if first_side(barriers[CELLS], own_x, own_y) == NO_SIDE:
        return own_x, own_y
    best_x, best_y, least = own_x, own_y, math.inf
    for index in range(9):
        tile_x, tile_y = own_x + index % 3 - 1, own_y + index // 3 - 1
        gap = square(tile_x - x) + square(tile_y - y)
        is_open = on_map(barriers[TILES], tile_x, tile_y) and (
            index == 4 or not barriers[TILES][tile_y, tile_x] & TALL
        )
        if gap < least and is_open and not _is_parted(barriers, x, y, tile_x, tile_y):
            best_x, best_y, least = tile_x, tile_y, gap
    return best_x, best_y


@kernel
def spread(
    kinds: Bytes, barriers: Barriers, window: tuple[int, int, int, int], x: int, y: int, reach: float
) -> Floats:
    """The distances from tile (x, y) over a window (left, top, width, height), swept until they settle."""
    (left, top, width, height), flags = window, barriers[TILES]
    # For each tile: what a sound loses in leaving it, and a bit for each step that crosses a thin wall.
    losses, walled = np.zeros((height, width)), np.zeros((height, width), np.int16)
    for row in range(height):
        for column in range(width):
            tile_x, tile_y = left + column, top + row
            if flags[tile_y, tile_x] & TALL:
                losses[row, column] = SOUND_LOSS[kinds[tile_y, tile_x]]
            elif _is_in_obstacle(barriers, tile_x, tile_y):
                losses[row, column] = OBSTACLE_LOSS
            for step in range(9 if len(barriers[CELLS]) and not losses[row, column] else 0):
                next_x, next_y = tile_x + step % 3 - 1, tile_y + step // 3 - 1
                if on_map(flags, next_x, next_y) and not _is_in_obstacle(barriers, next_x, next_y):
                    walled[row, column] |= (
                        _is_parted(barriers, tile_x + PROBE_X, tile_y + PROBE_Y, next_x, next_y) << step
                    )
    distance = np.full((height, width), np.inf)
    distance[y - top, x - left] = 0.0
    changed, backwards = True, False
    while changed:
        changed, backwards = False, not backwards
        for index in range(height * width):
            row, column = divmod(height * width - 1 - index if backwards else index, width)
            here = distance[row, column]
            if here >= reach:
                continue
            if here > 0:  # a coin that strikes a wall rings out from it
                here += losses[row, column]
            for next_row in range(max(row - 1, 0), min(row + 2, height)):
                for next_column in range(max(column - 1, 0), min(column + 2, width)):
                    diagonal = next_row != row and next_column != column
                    if diagonal and losses[row, next_column] and losses[next_row, column]:
                        continue
                    there = here + (math.sqrt(2) if diagonal else 1.0)
                    if walled[row, column] >> 3 * (next_row - row) + next_column - column + 4 & 1:
                        there += OBSTACLE_LOSS
                    if there < distance[next_row, next_column] - 1e-9:
                        distance[next_row, next_column], changed = there, True
    return distance
