"""The sense of sight: one pass that finds which guard has a view of which target."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from btstealth.actors.bodies import FREE, GUARD, Actor, Bodies, Table, is_up
from btstealth.actors.factions import Factions, mark_trespassers
from btstealth.geometry import length
from btstealth.level import kernel, subkernel
from btstealth.level.tiles import MAX_RADIUS, Floats, Mask
from btstealth.perception.stimuli import Stimulus
from btstealth.perception.visibility import FAR, IN_CONE, TOUCH_GAP, Optics, Visibility, look_at

# Tiles: farther than someone in a wall can be from where they show, and than two bodies can touch.
MARGIN = 2 * MAX_RADIUS + TOUCH_GAP


class View(Stimulus, kw_only=True):
    """A view of a target. Its strength is the clarity."""

    target: Actor
    outcome: int
    # Whether any guard of this one's faction would take it for a target; else only one who knows it would.
    is_plain: bool


@subkernel
def any_near(xs: Floats, ys: Floats, count: int, x: float, y: float, limit: float) -> bool:
    """Most guards have nothing near, and a loop with no branch in it finds that out several times sooner."""
    near = 0
    for index in range(count):
        near += (abs(xs[index] - x) <= limit) & (abs(ys[index] - y) <= limit)
    return near > 0


@subkernel
def is_plain_target(eye: Any, other: Any, hostile: Mask) -> bool:
    """Whether a guard who makes someone out takes them for a target, without knowing who they are."""
    if other.true_faction == eye.true_faction:
        return False
    is_unmasked = hostile[eye.faction, other.true_faction] and (
        length(other.x - eye.x, other.y - eye.y) < eye.disguise_range
    )
    return bool(hostile[eye.faction, other.faction] or other.trespassing or is_unmasked)


@kernel
def made_out(bodies: Table, row: int, optics: Optics) -> list[tuple[float, int]]:
    """The distance and row of everyone whom one guard makes out."""
    eye, found = bodies[row], []
    limit = max(eye.view_range, eye.near_range) + MARGIN
    for other_row in range(len(bodies)):
        other = bodies[other_row]
        is_near = abs(other.x - eye.x) <= limit and abs(other.y - eye.y) <= limit
        if is_near and other.kind != FREE and other_row != row and not other.fixed:  # noqa: SIM102
            if look_at(eye, optics, other)[0] >= IN_CONE:
                found.append((length(other.x - eye.x, other.y - eye.y), other_row))
    return found


@kernel
def scan(
    bodies: Table, optics: Optics, hostile: Mask
) -> list[tuple[int, int, int, float, float, float, bool]]:
    """Each view of a possible target: both rows, what `look_at` gave, and `is_plain_target`."""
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
        may_be_target = (
            is_sought[body.faction] or is_sought[body.true_faction] or body.trespassing or body.suspect
        )
        if body.kind != FREE and may_be_target and not body.fixed:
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
            if not is_near or other.true_faction == eye.true_faction:
                continue
            is_plain = is_plain_target(eye, other, hostile)
            if is_plain or other.suspect or hostile[eye.faction, other.true_faction]:
                outcome, clarity, x, y = look_at(eye, optics, other)
                if outcome >= FAR:
                    views.append((row, targets[index], outcome, clarity, x, y, is_plain))
    return views


class Sight:
    def __init__(self, bodies: Bodies, factions: Factions, visibility: Visibility) -> None:
        self._bodies, self._factions, self._visibility = bodies, factions, visibility

    def sense(self) -> Iterator[tuple[int, Stimulus]]:
        actors = self._bodies.actors
        if self._factions.zones:
            mark_trespassers(self._bodies.table, self._factions.denied)
        views = scan(self._bodies.table, self._visibility.optics(), self._factions.hostile)
        for row, target, outcome, clarity, x, y, is_plain in views:
            yield (
                row,
                View("sight", (x, y), clarity, target=actors[target], outcome=outcome, is_plain=is_plain),
            )
