"""The sight pass: which guard has a view of which intruder, and how clear a view it is."""

import math
from typing import Any

import numpy as np

from btstealth.actors.bodies import GUARD, INTRUDER, Table
from btstealth.geometry import length, turn_between
from btstealth.level import Tile, kernel, sight_clear, subkernel
from btstealth.level.tiles import Bytes, Floats, Mask
from btstealth.movement.steering import LONGEST_STEP

# How a view was had, from weakest to strongest. FAR holds a target but does not acquire one.
UNSEEN, FAR, IN_RANGE, TOUCHING = range(4)
# Wider than a step, so that nobody is ever stopped by a body they have not noticed.
TOUCH_GAP = LONGEST_STEP + 0.1
# No two bodies touch from farther apart than this.
TOUCH_RANGE = 1 + TOUCH_GAP

# Clarity is 1 for someone lit, straight ahead, at half the view range. These scale it.
AT_ARMS_LENGTH, AT_VIEW_RANGE = 1.6, 0.4
AT_CONE_EDGE = 0.6
THROUGH_GLASS = 0.7
IN_THE_DARK, IN_FLASHLIGHT = 0.12, 0.7
# Anything less clear than this is never noticed, however long the guard looks.
FAINTEST = 0.1

_DARK = int(Tile.DARK)


@subkernel
def in_cone(eye: Any, angle: float) -> bool:
    return bool(abs(turn_between(eye.facing, angle)) <= eye.half_angle + 1e-9)


@subkernel
def _view(eye: Any, opaque: Mask, x: float, y: float) -> int:
    distance = length(x - eye.x, y - eye.y)
    if distance > eye.near_range and (
        distance > eye.reach or not in_cone(eye, math.degrees(math.atan2(y - eye.y, x - eye.x)))
    ):
        return UNSEEN
    if not sight_clear(opaque, eye.x, eye.y, x, y):
        return UNSEEN
    return IN_RANGE if distance <= max(eye.view_range, eye.near_range) else FAR


@kernel
def is_lit(kinds: Bytes, opaque: Mask, lamps: Floats, x: float, y: float) -> bool:
    """Whether a position on the map is ordinary floor, or dark floor in a lamp's light."""
    if kinds[math.floor(y + 0.5), math.floor(x + 0.5)] != _DARK:
        return True
    for lamp in range(len(lamps)):
        lamp_x, lamp_y = lamps[lamp, 0], lamps[lamp, 1]
        if length(x - lamp_x, y - lamp_y) <= lamps[lamp, 2] and sight_clear(opaque, lamp_x, lamp_y, x, y):
            return True
    return False


@subkernel
def clarity_at(
    eye: Any, kinds: Bytes, opaque: Mask, solid: Mask, lamps: Floats, x: float, y: float, facing: float
) -> float:
    """How plainly a guard facing this way makes out a position that is in its line of sight."""
    distance = length(x - eye.x, y - eye.y)
    turn = abs(turn_between(facing, math.degrees(math.atan2(y - eye.y, x - eye.x))))
    clarity = AT_ARMS_LENGTH + (AT_VIEW_RANGE - AT_ARMS_LENGTH) * min(
        distance / max(eye.view_range, 1e-9), 1.0
    )
    clarity *= 1 - (1 - AT_CONE_EDGE) * min(turn / max(eye.half_angle, 1e-9), 1.0)
    if not is_lit(kinds, opaque, lamps, x, y):
        clarity *= IN_FLASHLIGHT if distance <= eye.flashlight and turn <= eye.half_angle else IN_THE_DARK
    return float(clarity if sight_clear(solid, eye.x, eye.y, x, y) else clarity * THROUGH_GLASS)


@kernel
def view_of(
    bodies: Table, row: int, kinds: Bytes, opaque: Mask, solid: Mask, lamps: Floats, x: float, y: float
) -> tuple[int, float]:
    """How one guard's circle and cone cover a position, and how clearly."""
    eye = bodies[row]
    view = _view(eye, opaque, x, y)
    return view, clarity_at(eye, kinds, opaque, solid, lamps, x, y, eye.facing) if view else 0.0


@subkernel
def _any_near(xs: Floats, ys: Floats, count: int, x: float, y: float, limit: float) -> bool:
    """Most guards have nothing near, and a loop with no branch in it finds that out several times sooner."""
    near = 0
    for index in range(count):
        near += (abs(xs[index] - x) <= limit) & (abs(ys[index] - y) <= limit)
    return near > 0


@kernel
def onlookers(
    bodies: Table, kinds: Bytes, opaque: Mask, solid: Mask, lamps: Floats, xs: Floats, ys: Floats
) -> list[tuple[int, int]]:
    """Each guard's row with the index of each spot that it can make out."""
    found = []
    for row in range(len(bodies)):
        eye = bodies[row]
        eye_x, eye_y, limit = eye.x, eye.y, max(eye.view_range, eye.near_range)
        if eye.kind != GUARD or eye.ghost or not _any_near(xs, ys, len(xs), eye_x, eye_y, limit):
            continue
        for index in range(len(xs)):
            x, y = xs[index], ys[index]
            if max(abs(x - eye_x), abs(y - eye_y)) <= limit:
                view, clarity = view_of(bodies, row, kinds, opaque, solid, lamps, x, y)
                if view == IN_RANGE and clarity >= FAINTEST:
                    found.append((row, index))
    return found


@kernel
def scan(
    bodies: Table, kinds: Bytes, opaque: Mask, solid: Mask, lamps: Floats, dt: float
) -> list[tuple[int, int, int, float]]:
    """Start a tick: measure velocities, then list each view: guard row, intruder row, kind and clarity."""
    # Their positions are copied side by side, since every guard runs through them all.
    xs, ys = np.empty(len(bodies)), np.empty(len(bodies))
    intruders, count = np.empty(len(bodies), np.int64), 0
    for row in range(len(bodies)):
        body = bodies[row]
        body.vx, body.vy = (body.x - body.from_x) / dt, (body.y - body.from_y) / dt
        body.from_x, body.from_y, body.from_facing = body.x, body.y, body.facing
        if body.kind == INTRUDER:
            intruders[count], xs[count], ys[count] = row, body.x, body.y
            count += 1
    views = []
    for row in range(len(bodies)):
        eye = bodies[row]
        if eye.kind != GUARD or eye.ghost:
            continue
        eye_x, eye_y, limit = eye.x, eye.y, max(eye.reach, eye.near_range, TOUCH_RANGE)
        for index in range(count if _any_near(xs, ys, count, eye_x, eye_y, limit) else 0):
            if max(abs(xs[index] - eye_x), abs(ys[index] - eye_y)) > limit:
                continue
            target = intruders[index]
            other = bodies[target]
            view, clarity = view_of(bodies, row, kinds, opaque, solid, lamps, other.x, other.y)
            gap = length(other.x - eye.x, other.y - eye.y) - eye.radius - other.radius
            if gap <= TOUCH_GAP and sight_clear(solid, eye.x, eye.y, other.x, other.y):
                view = TOUCHING
            if view != UNSEEN:
                views.append((row, target, view, clarity))
    return views
