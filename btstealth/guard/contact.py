"""What a guard does to someone else by hand: an arrest, or bringing a colleague round."""

import math
from collections.abc import Callable

from btstealth.actors.bodies import Bodies, is_up
from btstealth.events import Caught, Emit, Revived
from btstealth.geometry import label
from btstealth.level import FEET, Level, line_clear, tile_at
from btstealth.movement.crowd import Crowd
from btstealth.perception.perceiver import Perceiver

CONTACT_GAP = 0.1


class Contact:
    """`put_out` and `bring_round` change another guard's orders, so they are called only after the step."""

    def __init__(
        self,
        level: Level,
        bodies: Bodies,
        crowd: Crowd,
        put_out: Callable[[str], None],
        bring_round: Callable[[str], bool],
    ) -> None:
        self._level, self._crowd, self._put_out, self._bring_round = level, crowd, put_out, bring_round
        self._bodies = bodies
        self._caught: list[str] = []
        self._reviving: list[tuple[str, Emit]] = []
        self._reaching: list[tuple[Perceiver, str, Emit]] = []

    def reach_for(self, guard: Perceiver, name: str, emit: Emit) -> bool:
        """Catch a target now, or else as soon as this tick's step brings it within reach."""
        if name not in guard.sees or not guard.profile.catch_range:
            return False
        if self._catch(guard, name, emit):
            return True
        self._reaching.append((guard, name, emit))
        return False

    def revive(self, name: str, emit: Emit) -> bool:
        body = self._bodies.named[name].body
        if is_revivable := bool(body.knocked_out and not body.out_for_good):
            self._reviving.append((name, emit))
        return is_revivable

    def complete(self) -> None:
        """Call it after the step."""
        while self._reaching:
            self._catch(*self._reaching.pop(0))
        while self._caught:
            self._put_out(self._caught.pop(0))
        while self._reviving:
            name, emit = self._reviving.pop(0)
            if self._bring_round(name):
                emit(Revived, f"woke {name}", who=name)

    def _catch(self, guard: Perceiver, name: str, emit: Emit) -> bool:
        """Catch a target that is seen, within reach and not behind glass."""
        if name not in guard.sees:
            return False
        view, body = guard.in_sight[name], guard.actor.body
        other = view.target.body
        here, at = (body.x, body.y), (other.x, other.y)
        reach, contact = guard.profile.catch_range, body.radius + other.radius
        if self._crowd.grid:
            contact = math.ceil(contact) * self._crowd.grid.longest_step
        # Bodies that can never come within range still catch on contact, or from the next tile.
        if 0 < reach <= contact:
            reach = contact + CONTACT_GAP
        # One who is pressed into a wall is caught where they show.
        if at != view.at and not self._level.body_fits(at, 0):
            at = view.at
        if not reach or math.dist(here, at) > reach + 1e-9 or other.caught or not is_up(body):
            return False
        if not line_clear(self._level.barriers, FEET, *here, *at):
            return False
        other.caught = True
        self._crowd.follower(view.target.row).halt()
        self._caught.append(name)
        guard.note_caught(name)
        emit(Caught, f"caught {name} at {label(at)}", target=name, at=tile_at(at))
        return True
