"""Shapes as outlines, and the tiles that an outline covers.

A shape covers a tile when it reaches the tile's middle half, so a rectangle drawn a few pixels over the line
does not eat a corridor. A shape too thin to reach any middle, such as a fence, covers the tiles it lies on.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from btstealth.level.tiles import Floats, Mask

UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
_TURNS = np.linspace(0, math.tau, 32, endpoint=False)
UNIT_CIRCLE = (np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) + 1) / 2
MARGIN = 0.25
SAMPLES_A_TILE = 8


class Outline(NamedTuple):
    points: Floats
    closed: bool

    def moved(self, by: ArrayLike, unit: ArrayLike = 1.0) -> "Outline":
        return Outline((self.points + np.asarray(by)) / np.asarray(unit), self.closed)

    def turned(self, degrees: float) -> "Outline":
        cos, sin = (round(part(math.radians(degrees)), 12) for part in (math.cos, math.sin))
        return Outline(self.points @ np.array([[cos, sin], [-sin, cos]]), self.closed)

    @property
    def centre(self) -> list[float]:
        """As a position, in which whole numbers are the centres of tiles."""
        return [round(value - 0.5, 6) for value in ((self.points.min(0) + self.points.max(0)) / 2).tolist()]

    @property
    def is_box(self) -> bool:
        """Whether it is a rectangle that is square to the grid."""
        corners = self.points.tolist() if self.closed and len(self.points) == 4 else []
        return bool(corners) and all(
            a[0] == b[0] or a[1] == b[1] for a, b in pairwise([*corners, corners[0]])
        )

    @property
    def is_on_grid(self) -> bool:
        """Whether it encloses whole tiles and nothing else, give or take what editors round."""
        corners = self.points.round()
        if not self.closed or abs(self.points - corners).max() > 1e-3:
            return False
        return bool((corners == np.roll(corners, 1, 0)).any(1).all() and np.ptp(corners, axis=0).all())

    @property
    def radius(self) -> float:
        return round(float(np.hypot(*(self.points - 0.5 - self.centre).T).max()), 5)


def capsule(width: float, height: float) -> Floats:
    """A box with half a circle for each of its short sides."""
    across = min(abs(width), abs(height))
    slack = np.array([width - across, height - across])
    # Each quarter of the circle goes to its own corner.
    quarters = (np.roll(UNIT_CIRCLE, -8 * n, 0)[:9] * across + slack * UNIT_SQUARE[n - 2] for n in range(4))
    points = np.concatenate(list(quarters))
    return np.compress((points != np.roll(points, 1, 0)).any(1), points, 0)


def box_tiles(outline: Outline) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of the tiles that an outline's bounding box covers."""
    xs, ys = outline.points.T.tolist()
    (left, right), (top, bottom) = _span(min(xs), max(xs)), _span(min(ys), max(ys))
    return left, top, right, bottom


def window_under(outline: Outline, first: ArrayLike, after: ArrayLike) -> tuple[slice, slice, Mask]:
    """The rows and columns round an outline, between two corners, and the tiles there that it covers."""
    low = np.clip(np.floor(outline.points.min(0)), first, after).astype(int)
    high = np.clip(np.floor(outline.points.max(0)) + 1, first, after).astype(int)
    covered = np.zeros((high - low)[::-1], np.bool_)
    paint(covered, outline.moved(-low))
    return slice(low[1], high[1]), slice(low[0], high[0]), covered


def tiles_under(outline: Outline, first: ArrayLike, after: ArrayLike) -> list[list[int]]:
    """The [x, y] of each tile, between two corners, that an outline covers. A point covers its tile."""
    rows, columns, covered = window_under(outline, first, after)
    tiles: list[list[int]] = (np.argwhere(covered)[:, ::-1] + np.array([columns.start, rows.start])).tolist()
    return tiles


def paint(mask: Mask, outline: Outline) -> None:
    """Mark the tiles that an outline covers. It is measured in tiles from the mask's top left corner."""
    points = outline.points
    low, high = points.min(0), points.max(0)
    if outline.is_box or (high - low).max() <= 2 * MARGIN:
        left, top, right, bottom = (max(side, 0) for side in box_tiles(outline))
        mask[top:bottom, left:right] = True
        return
    ends = np.roll(points, -1, 0)
    if not outline.closed:
        points, ends = points[:-1], ends[:-1]
    samples = np.concatenate([_samples(a, b, mask) for a, b in zip(points, ends, strict=True)])
    area = abs((points[:, 0] * ends[:, 1] - points[:, 1] * ends[:, 0]).sum()) / 2
    if outline.closed and 2 * area > 2 * MARGIN * np.hypot(*(ends - points).T).sum():
        _fill(mask, points, ends)
        samples = samples[(abs(samples % 1 - 0.5) < 0.5 - MARGIN).all(1)]
    else:  # an edge that lies on a grid line goes to the side that the shape is on
        samples += np.sign((low + high) / 2 - samples) * 1e-6
    tiles = np.floor(samples).astype(int)
    tiles = tiles[((tiles >= 0) & (tiles < mask.shape[::-1])).all(1)]
    mask[tiles[:, 1], tiles[:, 0]] = True


def _span(low: float, high: float) -> tuple[int, int]:
    first, after = math.floor(low + MARGIN), math.ceil(high - MARGIN)
    if after <= first:
        first = math.floor((low + high) / 2)
        after = first + 1
    return first, after


def _samples(a: Floats, b: Floats, mask: Mask) -> Floats:
    """Points close together along the part of an edge that is near the mask."""
    first, last = 0.0, 1.0
    for start, run, side in zip(a.tolist(), (b - a).tolist(), mask.shape[::-1], strict=True):
        if run:
            enters, leaves = sorted(((-1 - start) / run, (side + 1 - start) / run))
            first, last = max(first, enters), min(last, leaves)
    count = math.ceil(math.dist(a, b) * (last - first) * SAMPLES_A_TILE) + 1 if first <= last else 0
    return a + np.linspace(min(first, 1), max(last, 0), count)[:, None] * (b - a)


def _fill(mask: Mask, starts: Floats, ends: Floats) -> None:
    """Mark the tiles whose centres are inside: those with an odd number of edges to their left."""
    left, top = np.clip(np.floor(starts.min(0)), 0, mask.shape[::-1]).astype(int)
    right, bottom = np.clip(np.ceil(starts.max(0)), 0, mask.shape[::-1]).astype(int)
    crossed = np.zeros((bottom - top, right - left + 1), np.bool_)
    centres = np.arange(top, bottom) + 0.5
    for (x0, y0), (x1, y1) in zip(starts.tolist(), ends.tolist(), strict=True):
        rows = np.flatnonzero((y0 <= centres) != (y1 <= centres))
        if len(rows):
            xs = x0 + (centres[rows] - y0) / (y1 - y0) * (x1 - x0)
            crossed[rows, np.clip(np.ceil(xs - 0.5) - left, 0, right - left).astype(int)] ^= True
    mask[top:bottom, left:right] |= np.logical_xor.accumulate(crossed, axis=1)[:, :-1]
