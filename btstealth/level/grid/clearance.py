"""The grid that the search kernel walks, as it is for a body of one size."""

import copy
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from btstealth.level.barrier_map import Box
from btstealth.level.barriers import BARRED, FIXED, TILES, Barriers, blocks
from btstealth.level.collision import body_clear
from btstealth.level.grid.fitting import MOST_BENDS, ONWARD, find_spot, find_way
from btstealth.level.grid.search import ANY_WAY, DIRECTIONS, SHAPED, WALL, plain_step, way_between
from btstealth.level.jit import light_kernel, square, subkernel
from btstealth.level.tiles import Bits, Bytes, Floats, Ints

BLOCK = 128  # tiles a side that are fitted at once
_STEP_X, _STEP_Y = np.array(DIRECTIONS).T.copy()


def scratch() -> Floats:
    return np.empty((MOST_BENDS, ONWARD + 1))


@subkernel
def _goes_round(ways: Bytes, x: int, y: int, way: int) -> bool:
    """Whether two straight steps lead where a diagonal one would."""
    for turn in (-1, 1):
        first, second = way + turn, way - turn
        if ways[y, x] >> first & ways[y + _STEP_Y[first], x + _STEP_X[first]] >> second & 1:
            return True
    return False


@subkernel
def _spot(barriers: Barriers, radius: float, centred: bool, x: int, y: int) -> tuple[float, float, float]:
    """A tile's spot, as `find_spot` gives it. A `centred` body stands on the tile's centre or not at all."""
    at_x, at_y = float(x), float(y)
    if not centred:
        return find_spot(barriers, radius, at_x, at_y, True)
    return radius if body_clear(barriers, FIXED, at_x, at_y, at_x, at_y, radius) else 0.0, at_x, at_y


@subkernel
def _passes_door(tiles: Bytes, x: int, y: int, dx: int, dy: int) -> bool:
    return dx * dy != 0 and (blocks(tiles, BARRED, x + dx, y) or blocks(tiles, BARRED, x, y + dy))


@light_kernel
def _find_steps(
    barriers: Barriers,
    radius: float,
    centred: bool,
    left: int,
    top: int,
    spots: Floats,
    ways: Bytes,
    nodes: Floats,
) -> None:
    """For a box of tiles, fill in each spot, and a bit for each step that stays within the box."""
    height, width = ways.shape
    for y in range(height):
        for x in range(width):
            spots[y, x, 0], spots[y, x, 1], spots[y, x, 2] = _spot(
                barriers, radius, centred, left + x, top + y
            )
    ample = math.sqrt(radius * radius + 0.5) + 1e-6
    for way in (0, 2, 1, 3):
        dx, dy = _STEP_X[way], _STEP_Y[way]
        for y in range(height - dy):
            for x in range(max(-dx, 0), width - max(dx, 0)):
                room = min(spots[y, x, 0], spots[y + dy, x + dx, 0])
                x0, y0, x1, y1 = (
                    spots[y, x, 1],
                    spots[y, x, 2],
                    spots[y + dy, x + dx, 1],
                    spots[y + dy, x + dx, 2],
                )
                if room == 0 or room >= ample:
                    is_step = room > 0
                elif centred:
                    is_step = not _passes_door(barriers[TILES], left + x, top + y, dx, dy)
                    is_step = is_step and body_clear(barriers, FIXED, x0, y0, x1, y1, radius)
                elif way & 1 and _goes_round(ways, x, y, way):  # as on plain tiles, it cuts no corner
                    is_step = body_clear(barriers, FIXED, x0, y0, x1, y1, radius)
                else:
                    is_step = find_way(barriers, FIXED, radius, x0, y0, x1, y1, nodes)
                ways[y, x] |= is_step << way
                ways[y + dy, x + dx] |= is_step << way + 4


@light_kernel
def _write(cells: Bits, flips: Bytes, steps: Ints, corner: int, spots: Floats, ways: Bytes) -> None:
    """Enter what `_find_steps` found, but for its border. `corner` is the node of the box's first tile."""
    height, width = ways.shape
    for phase in range(2):
        for y in range(1, height - 1):
            for x in range(1, width - 1):
                node = corner + y * steps[2] + x
                if phase == 0:
                    cells[node] = cells[node] & ~WALL | WALL * (spots[y, x, 0] == 0)
                else:
                    flips[node] = ways[y, x]
                    for way in range(8):
                        flips[node] ^= plain_step(cells, steps, node, way) << way
    for y in range(height):
        for x in range(width):
            node, near = corner + y * steps[2] + x, False
            for way in range(8):
                near |= 0 <= node + steps[way] < len(flips) and flips[node + steps[way]] != 0
            cells[node] = cells[node] & ~SHAPED | SHAPED * near


@light_kernel
def tiles_under(barriers: Barriers, radius: float, centred: bool, closed: Ints, found: Ints) -> int:
    """List the nodes in `closed`, and those on whose spots a body would overlap one. Returns how many."""
    stride, reach, count = barriers[TILES].shape[1] + 2, math.ceil(radius), 0
    for node in closed:
        x, y = node % stride - 1, node // stride - 1
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1):
                room, spot_x, spot_y = _spot(barriers, radius, centred, x + dx, y + dy)
                gap_x, gap_y = max(abs(spot_x - x) - 0.5, 0.0), max(abs(spot_y - y) - 0.5, 0.0)
                if (dx == 0 and dy == 0) or (room and square(gap_x) + square(gap_y) < radius * radius - 1e-6):
                    found[count] = node + dy * stride + dx
                    count += 1
    return count


@light_kernel
def weights_for_body(
    usual: Bits,
    usual_flips: Bytes,
    cells: Bits,
    flips: Bytes,
    steps: Ints,
    ends: Ints,
    weights: Floats,
    is_wide: bool,
) -> None:
    """Take out the edited steps that a body does not fit, and links with no room for it at an end."""
    for edge in range(len(ends)):
        a, b = ends[edge, 0] + 0, ends[edge, 1] + 0
        walked = way_between(usual, usual_flips, steps, a, b) != ANY_WAY
        cramped = (cells[a] | cells[b]) & WALL and (is_wide or not (usual[a] | usual[b]) & WALL)
        if cramped or (walked and way_between(cells, flips, steps, a, b) == ANY_WAY):
            weights[edge] = math.inf


class ClearanceGrid:
    """A cell is WALL if the body has no spot there. `flips` marks each step that is not as on plain tiles."""

    def __init__(self, cells: Bits, steps: Ints, radius: float, centred: bool = False) -> None:
        self.cells, self.steps, self.radius, self.centred = cells, steps, radius, centred
        self.flips: Bytes = np.zeros(len(cells), np.uint8)
        self.stale: list[Box] = []  # where the barriers have changed since `refit`
        self.weights: Floats | None = None  # those of the edited edges, for this body

    def copy(self) -> "ClearanceGrid":
        twin = copy.copy(self)
        twin.cells, twin.flips, twin.stale = self.cells.copy(), self.flips.copy(), list(self.stale)
        return twin

    def as_rows(self, array: NDArray[Any]) -> NDArray[Any]:
        """`cells` or `flips`, indexed [y, x]."""
        return array.reshape(-1, self.steps[2])[1:-1, 1:-1]

    def blocks_near(self, boxes: list[Box]) -> Iterator[Box]:
        """Boxes of a handy size, which hold every tile whose spot or steps depend on what is in `boxes`."""
        (height, width), margin = self.as_rows(self.cells).shape, math.ceil(self.radius) + 2
        near = [
            (
                max(left - margin, 0),
                max(top - margin, 0),
                min(right + margin, width),
                min(bottom + margin, height),
            )
            for left, top, right, bottom in boxes
        ]
        if sum((right - left) * (bottom - top) for left, top, right, bottom in near) > width * height:
            near = [(0, 0, width, height)]
        for left, top, right, bottom in near:
            for y in range(top, bottom, BLOCK):
                for x in range(left, right, BLOCK):
                    yield x, y, min(x + BLOCK, right), min(y + BLOCK, bottom)

    def refit(self, barriers: Barriers, box: Box) -> None:
        left, top, right, bottom = box
        size = bottom - top + 2, right - left + 2
        spots, ways = np.empty((*size, 3)), np.zeros(size, np.uint8)
        _find_steps(barriers, self.radius, self.centred, left - 1, top - 1, spots, ways, scratch())
        _write(self.cells, self.flips, self.steps, top * int(self.steps[2]) + left, spots, ways)
