"""Catching a target."""

import math

from btstealth.events import Caught, Emit
from btstealth.geometry import label
from btstealth.level import FEET, Level, line_clear, tile_at
from btstealth.movement.crowd import Crowd
from btstealth.perception.perceiver import Perceiver

CONTACT_GAP = 0.1


class Arrests:
    def __init__(self, level: Level, crowd: Crowd) -> None:
        self._level, self._crowd = level, crowd
        self._reaching: list[tuple[Perceiver, str, Emit]] = []

    def reach_for(self, guard: Perceiver, name: str, emit: Emit) -> bool:
        """Catch a target now, or else as soon as this tick's step brings it within reach."""
        if self._catch(guard, name, emit):
            return True
        if name in guard.sees:
            self._reaching.append((guard, name, emit))
        return False

    def complete(self) -> None:
        """Call it after the step."""
        while self._reaching:
            self._catch(*self._reaching.pop(0))

    def _catch(self, guard: Perceiver, name: str, emit: Emit) -> bool:
        """Catch a target that is seen, within reach and not behind glass."""
        if name not in guard.sees:
            return False
        view, here = guard.in_sight[name], guard.actor.where
        target = self._crowd.follower(view.target.row)
        reach, contact = guard.profile.catch_range, guard.actor.body.radius + target.body.radius
        if self._crowd.grid:
            contact = max(contact, self._crowd.grid.longest_step)
        # Bodies that can never come within range still catch on contact, or from the next tile.
        if 0 < reach <= contact:
            reach = contact + CONTACT_GAP
        # One who is pressed into a wall is caught where they show.
        at = target.where if self._level.body_fits(target.where, 0) else view.at
        if not reach or math.dist(here, at) > reach + 1e-9 or target.body.caught:
            return False
        if not line_clear(self._level.barriers, FEET, *here, *at):
            return False
        target.body.caught = True
        target.halt()
        guard.note_caught(name)
        emit(Caught, f"caught {name} at {label(at)}", target=name, at=tile_at(at))
        return True
