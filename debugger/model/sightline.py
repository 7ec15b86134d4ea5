"""Why a guard does or does not see a spot."""

import math
from typing import NamedTuple

from btstealth.geometry import Point, bearing, turn_between
from btstealth.level import Cell, Level, Tile, tile_at
from btstealth.storage.frames import GuardFrame

_BLOCKERS = {Tile.DOOR: "shut door", Tile.FOLIAGE: "foliage"}


class Sightline(NamedTuple):
    seen: bool
    reasons: list[str]
    blocker: Cell | None


def sightline(level: Level, guard: GuardFrame, spot: Point, clarity: float | None = None) -> Sightline:
    """Every reason that the spot is hidden, or else how it is seen. `clarity` is the guard's, if known."""
    distance = math.dist(guard.pos, spot)
    off_centre = abs(turn_between(guard.facing, bearing(guard.pos, spot)))
    outside = off_centre - guard.view_angle / 2
    reasons = ["the guard is knocked out"] if guard.down else []
    if blocker := level.sight_blocker(guard.pos, spot):
        reasons.append(f"{_BLOCKERS.get(tile_kind(level, blocker), 'wall')} at {blocker}")
    if distance > guard.near_range:
        if outside > 1e-9:
            reasons.append(f"{outside:.{0 if outside >= 1 else 1}f}° outside the cone")
        if distance > guard.reach:
            reasons.append(f"{distance - guard.reach:.1f} tiles beyond its range of {guard.reach:g}")
    if reasons:
        return Sightline(False, reasons, blocker)
    if distance <= guard.near_range:
        reasons = [f"in the circle, {distance:.1f} tiles away"]
    else:
        reasons = [f"in the cone, {distance:.1f} tiles away and {off_centre:.0f}° off centre"]
    if clarity == 0:
        return Sightline(False, ["too dark to make anyone out", *reasons], None)
    if clarity is not None:
        reasons.append(f"clarity {clarity:.2f}")
    if distance > max(guard.view_range, guard.near_range):
        reasons.append(f"past view_range {guard.view_range:g}: a target is held here, but not noticed")
    if tile_kind(level, tile_at(spot)) == Tile.HIDING:
        reasons.append("a hiding place: someone who got in unseen is not noticed")
    return Sightline(True, reasons, None)


def tile_kind(level: Level, tile: Cell) -> Tile:
    x, y = tile
    return Tile(level.tiles[y, x]) if 0 <= x < level.width and 0 <= y < level.height else Tile.WALL
