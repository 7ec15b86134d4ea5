"""A map's shapes as a level's obstacles, with an opening wherever a door or a window is drawn over one."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

import numpy as np

from btstealth.formats.model.outlines import MARGIN, Outline, box_tiles, paint, tiles_under
from btstealth.level import Obstacle
from btstealth.level.obstacles import FARTHEST
from btstealth.level.tiles import Floats, Mask


def split_shapes(outlines: Iterable[Outline], openings: Mask, low: bool) -> tuple[Mask, list[Obstacle]]:
    """The shapes that are better as whole tiles, and the rest. `openings` are the doors and the glass."""
    tiles, obstacles = np.zeros_like(openings), []
    size, has_openings = openings.shape[::-1], openings.any()
    for whole in outlines:
        if (whole.points.max(0) < 0).any() or (whole.points.min(0) > size).any():
            continue
        is_cut = has_openings and not whole.closed and _is_beside(whole, openings)
        for outline in (
            [Outline(np.array(ends), False) for ends in pairwise(whole.points)] if is_cut else [whole]
        ):
            if outline.is_on_grid or abs(outline.points).max() >= FARTHEST:
                paint(tiles, outline)
            elif not (has_openings and _is_beside(outline, openings)):
                obstacles += _obstacle(outline.points, outline, low)
            elif (axis := _axis_of(outline)) is not None:
                obstacles += [
                    it for box in _pieces(outline, axis, openings) for it in _obstacle(box, outline, low)
                ]
            elif any(openings[y, x] for x, y in tiles_under(outline, 0, size)):
                paint(tiles, outline)
            else:
                obstacles += _obstacle(outline.points, outline, low)
    return tiles & ~openings, obstacles


def _obstacle(points: Floats, like: Outline, low: bool) -> list[Obstacle]:
    corners = [corner for corner, _ in groupby(map(tuple, (points - 0.5).round(6).tolist()))]
    if len(set(corners)) < 2:
        return []
    if like.is_box or len(set(corners)) == 2:
        (left, top), (right, bottom) = min(corners), max(corners)
        is_box = like.is_box and left != right and top != bottom
        return [Obstacle([(left, top), (right, bottom)], "rectangle" if is_box else "line", low)]
    return [Obstacle(corners, "polygon" if like.closed else "line", low)]


def _is_beside(outline: Outline, openings: Mask) -> bool:
    left, top, right, bottom = (max(side, 0) for side in np.add(box_tiles(outline), (-1, -1, 1, 1)))
    return bool(openings[top:bottom, left:right].any())


def _axis_of(outline: Outline) -> int | None:
    """Which way a straight wall runs, if it follows one row or column of tiles."""
    extent, (left, top, right, bottom) = np.ptp(outline.points, axis=0), box_tiles(outline)
    axis = int(extent[1] > extent[0])
    is_straight = outline.is_box or extent[1 - axis] == 0
    return axis if is_straight and (bottom - top, right - left)[axis] == 1 else None


def _pieces(wall: Outline, axis: int, openings: Mask) -> Iterator[Floats]:
    """What is left between the openings. A door is a whole tile, so a wall that stops just short meets it."""
    rows, row = openings.T if axis else openings, box_tiles(wall)[1 - axis]
    low, high = wall.points.min(0), wall.points.max(0)
    start, end = float(low[axis]), float(high[axis])
    stretches = []
    for tile in np.flatnonzero(rows[row]).tolist() if 0 <= row < len(rows) else ():
        if start - MARGIN <= tile + 1 and tile <= end + MARGIN:
            stretches.append((start, tile))
            start = tile + 1
    for first, last in [*stretches, (start, end)]:
        if first < last:
            corners = np.array([low, high])
            corners[:, axis] = first, last
            yield corners
