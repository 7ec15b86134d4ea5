"""The sight pass: which guard has a clear view of which intruder."""

import math

import numpy as np
from numpy.typing import NDArray

from btstealth.guard.bodies import GUARD, INTRUDER, Table
from btstealth.guard.steering import LONGEST_STEP
from btstealth.level import sight_clear
from btstealth.level.jit import kernel

# How a view was had, from weakest to strongest. FAR holds a target but does not acquire one.
UNSEEN, FAR, IN_RANGE, TOUCHING = range(4)
# Wider than a step, so that nobody is ever stopped by a body they have not noticed.
TOUCH_GAP = LONGEST_STEP + 0.1
# No two bodies touch from farther apart than this.
TOUCH_RANGE = 1 + TOUCH_GAP


@kernel
def view_of(bodies: Table, row: int, opaque: NDArray[np.bool_], x: float, y: float) -> int:
    """How well one guard's circle and cone cover a point."""
    eye = bodies[row]
    distance = math.hypot(x - eye.x, y - eye.y)
    if distance > eye.near_range:
        if distance > eye.reach:
            return UNSEEN
        angle = math.degrees(math.atan2(y - eye.y, x - eye.x))
        if abs((angle - eye.facing + 180) % 360 - 180) > eye.half_angle + 1e-9:
            return UNSEEN
    if not sight_clear(opaque, eye.x, eye.y, x, y):
        return UNSEEN
    return IN_RANGE if distance <= max(eye.view_range, eye.near_range) else FAR


@kernel
def scan(
    bodies: Table, opaque: NDArray[np.bool_], solid: NDArray[np.bool_], dt: float
) -> list[tuple[int, int, int]]:
    """Start a tick: measure velocities, then list (guard row, intruder row, view) for every view."""
    intruders = []
    for row in range(len(bodies)):
        body = bodies[row]
        body.vx, body.vy = (body.x - body.from_x) / dt, (body.y - body.from_y) / dt
        body.from_x, body.from_y = body.x, body.y
        if body.kind == INTRUDER:
            intruders.append(row)
    views = []
    for row in range(len(bodies)):
        eye = bodies[row]
        if eye.kind != GUARD or eye.ghost:
            continue
        limit = max(eye.reach, eye.near_range, TOUCH_RANGE)
        for target in intruders:
            other = bodies[target]
            if abs(other.x - eye.x) > limit or abs(other.y - eye.y) > limit:
                continue
            gap = math.hypot(other.x - eye.x, other.y - eye.y) - eye.radius - other.radius
            if gap <= TOUCH_GAP and sight_clear(solid, eye.x, eye.y, other.x, other.y):
                view = TOUCHING
            else:
                view = view_of(bodies, row, opaque, other.x, other.y)
            if view != UNSEEN:
                views.append((row, target, view))
    return views
