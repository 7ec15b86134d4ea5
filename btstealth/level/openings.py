"""The ways out of sight from a spot: doors, side corridors, bends and the far end of the view.

They are found from what is hidden, not from the shape of the walls, so corridors, rooms and caves need no
separate rules. Only fixed tiles are read: every door counts as shut, so nothing here gives away its state.
"""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from btstealth.level import TALL, Barriers, Level, Tile, kernel
from btstealth.level.barriers import NO_SIDE
from btstealth.level.jit import light_kernel, square
from btstealth.level.sight import first_crossing, tiles_clear
from btstealth.level.tiles import STOPS_FEET, STOPS_SIGHT, Bytes

# How far into each opening the survey follows it.
DEPTH = 12

_SEE_THROUGH = ~(STOPS_FEET | STOPS_SIGHT)
_SEE_THROUGH[Tile.DOOR] = False
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_UNVISITED = -1
# What stops sight in a window on the level, the whole level's barriers, and the window's left and top.
_View = tuple[Bytes, Barriers, int, int]


class Opening(Struct, frozen=True):
    """`mouth` is the last tile in view, `first` the hidden one after it and `inside` one a little way in."""

    mouth: tuple[int, int]
    first: tuple[int, int]
    inside: tuple[int, int]
    is_door: bool
    # Whether some of it stays hidden even from its mouth, or is too far in to see.
    leads_on: bool
    tiles: int


@light_kernel
def _in_view(view: _View, x0: float, y0: float, x1: float, y1: float) -> bool:
    opaque, barriers, left, top = view
    return (
        tiles_clear(opaque, 1, x0 - left, y0 - top, x1 - left, y1 - top)
        and first_crossing(barriers, TALL, x0, y0, x1, y1)[1] == NO_SIDE
    )


@kernel
def _flood(
    walkable: NDArray[np.bool_], flips: Bytes, view: _View, x: int, y: int, reach: float
) -> NDArray[np.int64]:
    """Rows of (x, y, steps out of view, parent row): the tiles in view, then the hidden ones by depth."""
    opaque, _, left, top = view
    row_at = np.full(walkable.shape, _UNVISITED)
    rows = np.empty((walkable.shape[0] * walkable.shape[1], 4), np.int64)
    rows[0, 0], rows[0, 1], rows[0, 2], rows[0, 3] = x, y, 0, 0
    row_at[y, x], count = 0, 1
    for hidden in (False, True):
        parent = 0
        while parent < count and rows[parent, 2] < DEPTH:
            for way, (dx, dy) in enumerate(_STEPS):
                next_x, next_y = rows[parent, 0] + dx, rows[parent, 1] + dy
                if not (0 <= next_y < walkable.shape[0] and 0 <= next_x < walkable.shape[1]):
                    continue
                if not walkable[next_y, next_x] or row_at[next_y, next_x] != _UNVISITED:
                    continue
                if len(flips) and flips[top + rows[parent, 1], left + rows[parent, 0]] >> 2 * way & 1:
                    continue
                if hidden or (
                    math.sqrt(square(next_x - x) + square(next_y - y)) <= reach
                    and not opaque[next_y, next_x]
                    and _in_view(
                        view, float(left + x), float(top + y), float(left + next_x), float(top + next_y)
                    )
                ):
                    rows[count, 0], rows[count, 1] = next_x, next_y
                    rows[count, 2], rows[count, 3] = rows[parent, 2] + hidden, parent
                    row_at[next_y, next_x] = count
                    count += 1
            parent += 1
    return rows[:count]


class Survey:
    """The fixed layout round one tile, out to `reach` and some way beyond."""

    def __init__(self, level: Level, tile: tuple[int, int], reach: float) -> None:
        margin = int(reach) + DEPTH
        self._left, self._top = max(tile[0] - margin, 0), max(tile[1] - margin, 0)
        window = np.s_[self._top : tile[1] + margin + 1, self._left : tile[0] + margin + 1]
        self._tiles = level.tiles[window]
        self._walkable = level.walkable[window].copy()
        opaque = (~_SEE_THROUGH[self._tiles]).view(np.uint8)
        self._eye, self._reach = (tile[0] - self._left, tile[1] - self._top), reach
        opaque[self._eye[1], self._eye[0]] = False
        self._view, self._flips = (opaque, level.barriers, self._left, self._top), level.flipped_steps

    def in_view(self, start: tuple[float, float], end: tuple[float, float]) -> bool:
        return _in_view(self._view, float(start[0]), float(start[1]), float(end[0]), float(end[1]))

    def openings(self) -> list[Opening]:
        """Every opening deep enough to hide someone."""
        rows = _flood(self._walkable, self._flips, self._view, *self._eye, float(self._reach))
        first_hidden = int(np.searchsorted(rows[:, 2], 1))
        table: list[list[int]] = (rows + np.array([self._left, self._top, 0, 0])).tolist()
        region_of = self._group_frontier(table, first_hidden)
        regions: dict[int, list[int]] = {}
        for row in range(first_hidden, len(table)):
            if row not in region_of:
                region_of[row] = region_of[table[row][3]]
            regions.setdefault(region_of[row], []).append(row)
        found = (self._describe(table, region) for region in regions.values())
        return [opening for opening in found if opening]

    def _is_door(self, x: int, y: int) -> bool:
        return bool(self._tiles[y - self._top, x - self._left] == Tile.DOOR.value)

    def _group_frontier(self, table: list[list[int]], first_hidden: int) -> dict[int, int]:
        """Join the hidden tiles that border the view into touching groups, doors apart from the rest."""
        frontier = {}
        for row in range(first_hidden, len(table)):
            x, y, depth, _ = table[row]
            if depth > 1:
                break
            frontier[x, y, self._is_door(x, y)] = row
        group_of = {}
        while frontier:
            start = next(iter(frontier))
            group = frontier.pop(start)
            group_of[group], pending = group, [start]
            for x, y, is_door in pending:
                for dx in (-1, 0, 1):
                    for dy in (-1, 0, 1):
                        if (key := (x + dx, y + dy, is_door)) in frontier:
                            group_of[frontier.pop(key)] = group
                            pending.append(key)
        return group_of

    def _describe(self, table: list[list[int]], region: list[int]) -> Opening | None:
        is_door = self._is_door(*table[region[0]][:2])
        # A wide, shallow region is only the shadow of a pillar or of a bump in a cave wall.
        is_wide = len(region) > 3 and table[region[3]][2] == 1
        depth = min(2, table[region[-1]][2]) if is_door else 2 + is_wide
        inside = next((row for row in region if table[row][2] == depth), None)
        if inside is None:
            return None
        first = inside
        while table[first][2] > 1:
            first = table[first][3]
        mouth, first_tile, inside_tile = (
            (table[row][0], table[row][1]) for row in (table[first][3], first, inside)
        )
        beyond = (table[row] for row in reversed(region))
        outruns_survey = table[region[-1]][2] == DEPTH
        leads_on = is_door or outruns_survey or any(not self.in_view(mouth, (x, y)) for x, y, _, _ in beyond)
        return Opening(mouth, first_tile, inside_tile, is_door, leads_on, len(region))
