"""An intruder: the game's player, or a stand-in that follows a script."""

import math

from msgspec import Struct

from btstealth.actors.bodies import INTRUDER
from btstealth.actors.profile import read_only_fields
from btstealth.events import DoorOpened
from btstealth.geometry import Point, as_point
from btstealth.guard.stage import Stage
from btstealth.level import Cell, Door, Position, tile_at
from btstealth.movement.path_follower import Walker
from btstealth.perception.hearing import make_noise
from btstealth.world.specs import IntruderSpec

RETRY_SECONDS = 0.5
# Running is judged over a stride this long, so that the game's frame rate makes no difference.
STRIDE_SECONDS = 0.4
FOOTSTEP_RADIUS = 6.0


class Progress(Struct):
    """How far through its script, and through its stride, an intruder is."""

    step: int = 0
    # Seconds behind the script because ticks are whole; the next wait makes them up.
    lag: float = 0.0
    waits_until: float | None = None
    avoid: list[Cell] = []
    stride_began: float = 0.0
    stride_length: float = 0.0


class Intruder(Walker):
    def __init__(self, stage: Stage, name: str, spec: IntruderSpec, row: int | None = None) -> None:
        super().__init__(stage, name, INTRUDER, spec.at, row)
        self.spec = spec
        self.progress = Progress(stride_began=stage.clock.now)
        self.body.radius, self.body.turn_speed = spec.radius, 1e9

    @property
    def position(self) -> Point:
        """Setting it hands the intruder to the game and ends its script. One who is caught stays put."""
        return self.where

    @position.setter
    def position(self, value: Position) -> None:
        self.place(value, keep_script=False)

    @property
    def caught(self) -> bool:
        return bool(self.body.ghost)

    @property
    def scripted(self) -> bool:
        return self.progress.step < len(self.spec.script) and not self.caught

    def place(self, at: Position, keep_script: bool = True) -> None:
        """Put the intruder somewhere; by default its script carries on from there."""
        spot = as_point(at, f"the position of {self.name}")
        if self.caught or (spot == self.where and not self.scripted):
            return
        self.stage.note_input("place", name=self.name, at=spot, keep_script=bool(keep_script))
        self.body.x, self.body.y = spot
        self.halt()
        if not keep_script:
            self.progress.step = len(self.spec.script)

    def release(self) -> None:
        """Let a caught intruder go, as when the player tries again."""
        self.stage.note_input("release", name=self.name)
        self.body.ghost = False

    def act(self) -> bool:
        """Carry out the script for one tick. Returns whether that takes moving."""
        progress, began = self.progress, self.clock.now - self.clock.dt
        while self.scripted:
            step = self.spec.script[progress.step]
            if step.wait is not None and progress.waits_until is None:
                progress.waits_until = began - progress.lag + step.wait
            if progress.waits_until is not None:
                if began < progress.waits_until - 1e-9:
                    return False
                progress.lag, progress.waits_until = began - progress.waits_until, None
            if goal := step.walk or step.run:
                self.body.speed = self.spec.walk_speed if step.walk else self.spec.run_speed
                self.body.move_until = self.clock.tick
                return bool(self.course.points) or self._set_out(goal)
            if step.noise is not None:
                make_noise(self.stage, self.where, step.noise, "a noise")
            progress.step += 1
        return False

    def tread(self) -> None:
        """Make footsteps if the last stride was a run."""
        progress, body, spec = self.progress, self.body, self.spec
        if self.caught:
            return
        progress.stride_length += math.hypot(body.vx, body.vy) * self.clock.dt
        seconds = self.clock.now - progress.stride_began
        if seconds < STRIDE_SECONDS - 1e-9:
            return
        # Faster than anyone runs is the game placing its player, which makes no sound.
        if (spec.walk_speed + spec.run_speed) / 2 < progress.stride_length / seconds < 2 * spec.run_speed:
            make_noise(self.stage, self.where, FOOTSTEP_RADIUS, "footsteps", repeats=True)
        progress.stride_began, progress.stride_length = self.clock.now, 0.0

    def arrived(self) -> None:
        self.progress.step += 1
        self.progress.lag += self.body.spare
        self.progress.avoid = []

    def at_door(self, door: Cell) -> None:
        self.progress.lag += self.body.spare
        if self.stage.level.doors[door] == Door.LOCKED:
            self.halt()
            return
        self.stage.level.set_door(door, Door.OPEN)
        self.stage.events.append(DoorOpened(reason=f"opened the door at {door}", at=door, intruder=self.name))

    def off_course(self) -> None:
        self.halt()

    def jammed(self) -> None:
        other = self.stage.bodies.owners.get(self.body.other)
        self.progress.avoid = [tile_at(other.where)] if other else []
        self.halt()

    def _set_out(self, goal: Point) -> bool:
        level, progress = self.stage.level, self.progress
        if not self.stage.planner.afford_script_route(self.clock.dt):
            progress.lag += self.clock.dt
            return False
        route = level.route(self.where, goal, self.body.radius, [*level.locked_doors, *progress.avoid])
        if route is None:
            progress.avoid, progress.waits_until = [], self.clock.now + RETRY_SECONDS
            return False
        self.follow(route)
        if not self.course.points:
            self.arrived()
        return True


read_only_fields(Intruder, ("walk_speed", "run_speed", "radius"), "that is set when the intruder is added")
