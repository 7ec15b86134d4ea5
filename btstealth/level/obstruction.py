"""Naming what is in the way of a look."""

import math
from typing import NamedTuple

from btstealth.level.barriers import LOW, SIGHT, Barriers, on_map
from btstealth.level.sight import NOTHING, SIDE, TILE, cover_between, first_barrier, line_clear
from btstealth.level.tiles import TILE_NOUNS, Bytes, Cell, Point, Tile, tile_at


class Obstruction(NamedTuple):
    """What is in the way of a look, such as "wall" or "smoke", and the tile in which the look meets it."""

    what: str
    tile: Cell


def find_obstruction(
    kinds: Bytes, barriers: Barriers, eye: Point, target: Point, crouched: bool
) -> Obstruction | None:
    if line_clear(barriers, SIGHT, *eye, *target):
        hidden = crouched and cover_between(barriers, *eye, *target) < math.inf
        return _first_met(kinds, barriers, LOW, target, eye) if hidden else None
    if not on_map(kinds, *eye):
        return Obstruction(TILE_NOUNS[Tile.WALL], tile_at(eye))
    # A line that shaves a corner can round differently from its other end.
    return _first_met(kinds, barriers, SIGHT, eye, target) or _first_met(kinds, barriers, SIGHT, target, eye)


def _first_met(kinds: Bytes, barriers: Barriers, heed: int, a: Point, b: Point) -> Obstruction | None:
    what, share, which = first_barrier(barriers, heed, *a, *b)
    if what == TILE:
        y, x = (it - 1 for it in divmod(which, kinds.shape[1] + 2))
        return Obstruction(TILE_NOUNS[kinds[y, x] if on_map(kinds, x, y) else Tile.WALL], (x, y))
    noun = "smoke" if what != SIDE else TILE_NOUNS[Tile.LOW if heed == LOW else Tile.WALL]
    share += 1e-6  # a side on a border is named by the tile behind it
    tile = tile_at((a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share))
    return None if what == NOTHING else Obstruction(noun, tile)
