"""The sense of sight: one pass that finds which guard has a view of which target."""

from collections.abc import Iterator

import numpy as np

from btstealth.actors.bodies import FREE, GUARD, Actor, Bodies, Table, is_up
from btstealth.actors.factions import Factions
from btstealth.level import kernel, subkernel
from btstealth.level.tiles import MAX_RADIUS, Floats, Mask
from btstealth.perception.stimuli import Stimulus
from btstealth.perception.visibility import FAR, TOUCH_GAP, Optics, Visibility, look_at

# Tiles: farther than someone in a wall can be from where they show, and than two bodies can touch.
MARGIN = 2 * MAX_RADIUS + TOUCH_GAP


class View(Stimulus, kw_only=True):
    """A view of a target. Its strength is the clarity."""

    target: Actor
    outcome: int


@subkernel
def any_near(xs: Floats, ys: Floats, count: int, x: float, y: float, limit: float) -> bool:
    """Most guards have nothing near, and a loop with no branch in it finds that out several times sooner."""
    near = 0
    for index in range(count):
        near += (abs(xs[index] - x) <= limit) & (abs(ys[index] - y) <= limit)
    return near > 0


@kernel
def scan(bodies: Table, optics: Optics, hostile: Mask) -> list[tuple[int, int, int, float, float, float]]:
    """Each view: the guard's row, the target's row, and what `look_at` gave."""
    is_sought, is_present = np.zeros(len(hostile), np.bool_), np.zeros(len(hostile), np.bool_)
    for body in bodies:
        body.eye_x, body.eye_y, body.eye_facing, body.eye_reach = body.x, body.y, body.facing, body.reach
        if body.kind == GUARD and not is_present[body.faction]:
            is_present[body.faction] = True
            for faction in range(len(hostile)):
                is_sought[faction] |= hostile[body.faction, faction]
    # Targets' positions are copied side by side, since every guard runs through them all.
    xs, ys = np.empty(len(bodies)), np.empty(len(bodies))
    targets, count = np.empty(len(bodies), np.int64), 0
    for row in range(len(bodies)):
        body = bodies[row]
        if body.kind != FREE and is_sought[body.faction]:
            targets[count], xs[count], ys[count] = row, body.x, body.y
            count += 1
    views = []
    for row in range(len(bodies)):
        eye = bodies[row]
        if eye.kind != GUARD or not is_up(eye):
            continue
        eye_x, eye_y, limit = eye.x, eye.y, max(eye.reach, eye.near_range) + MARGIN
        for index in range(count if any_near(xs, ys, count, eye_x, eye_y, limit) else 0):
            other = bodies[targets[index]]
            is_near = max(abs(xs[index] - eye_x), abs(ys[index] - eye_y)) <= limit
            if is_near and hostile[eye.faction, other.faction]:
                outcome, clarity, x, y = look_at(eye, optics, other)
                if outcome >= FAR:
                    views.append((row, targets[index], outcome, clarity, x, y))
    return views


class Sight:
    def __init__(self, bodies: Bodies, factions: Factions, visibility: Visibility) -> None:
        self._bodies, self._factions, self._visibility = bodies, factions, visibility

    def sense(self) -> Iterator[tuple[int, Stimulus]]:
        actors = self._bodies.actors
        views = scan(self._bodies.table, self._visibility.optics(), self._factions.hostile)
        for row, target, outcome, clarity, x, y in views:
            yield row, View("sight", (x, y), clarity, target=actors[target], outcome=outcome)
