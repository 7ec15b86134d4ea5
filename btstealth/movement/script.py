"""The script that moves a stand-in for the player."""

from btstealth.actors.bodies import INTRUDER, Actor, Bodies
from btstealth.actors.factions import INTRUDERS
from btstealth.actors.profile import Radius, Speed
from btstealth.events import DoorOpened, Emit
from btstealth.geometry import Point
from btstealth.level import Cell, Door, Level, tile_at
from btstealth.movement.evasion import Flight, reconsider
from btstealth.movement.grid import Grid
from btstealth.movement.path_follower import PathFollower
from btstealth.movement.path_queue import PathQueue
from btstealth.perception.hearing import Hearing
from btstealth.state import Saved
from btstealth.tree import Clock
from btstealth.validation import Amount, Name, Record, Spot

RETRY_SECONDS = 0.5


class ScriptStep(Record, frozen=True):
    wait: Amount | None = None
    walk: Spot | None = None
    run: Spot | None = None
    noise: Amount | None = None

    def __post_init__(self) -> None:
        self._exactly_one_of("wait", "walk", "run", "noise")


class IntruderSpec(Record, kw_only=True, frozen=True):
    """An intruder, moved by its script or by the game."""

    name: Name | None = None
    at: Spot
    script: list[ScriptStep] = []
    walk_speed: Speed = 2.0
    run_speed: Speed = 4.8
    radius: Radius = 0.3
    faction: Name = INTRUDERS
    visibility: Amount = 1.0
    crouched: bool = False
    # Seconds for which its scent lingers, for guards with that sense.
    scent: Amount = 0.0
    # Whether it breaks off its script to run from guards that it can see.
    evades: bool = False


class ScriptFollower(PathFollower):
    step: Saved[int] = 0
    # Seconds behind the script because ticks are whole; the next wait makes them up.
    lag: Saved[float] = 0.0
    waits_until: Saved[float | None] = None
    avoid: Saved[list[Cell]]
    flight: Saved[Flight | None] = None

    def __init__(
        self, bodies: Bodies, name: str, spec: IntruderSpec, row: int | None, level: Level, clock: Clock,
        grid: Grid | None, waiting: dict[int, None], queue: PathQueue, hearing: Hearing, emit: Emit,
    ) -> None:  # fmt: skip
        super().__init__(bodies, name, INTRUDER, spec.at, row, level, clock, grid, waiting)
        self._spec, self._queue, self._hearing, self._emit = spec, queue, hearing, emit
        self.avoid = []
        self.body.radius, self.body.turn_speed = spec.radius, 1e9

    @property
    def is_playing(self) -> bool:
        return self.step < len(self._spec.script) and not self.body.caught

    def place(self, spot: Point, keep_script: bool) -> None:
        self.body.x, self.body.y = spot
        self.flight = None
        self.halt()
        if not keep_script:
            self.step = len(self._spec.script)

    def act(self) -> bool:
        """Carry out the script for one tick. Returns whether that takes moving."""
        if self._spec.evades and self.is_playing:
            if (flight := reconsider(self, self.flight)) is not self.flight:
                self.flight, self.lag = flight, 0.0
                self.halt()
            if flight is not None:
                self.body.speed, self.body.move_until = self._spec.run_speed, self.clock.tick
                return not flight.has_arrived and (bool(self.course.points) or self._set_out(flight.refuge))
        began = self.clock.now - self.clock.dt
        while self.is_playing:
            step = self._spec.script[self.step]
            if step.wait is not None and self.waits_until is None:
                self.waits_until = began - self.lag + step.wait
            if self.waits_until is not None:
                if began < self.waits_until - 1e-9:
                    return False
                self.lag, self.waits_until = began - self.waits_until, None
            if goal := step.walk or step.run:
                self.body.speed = self._spec.walk_speed if step.walk else self._spec.run_speed
                self.body.move_until = self.clock.tick
                return bool(self.course.points) or self._set_out(goal)
            if step.noise is not None:
                self._hearing.make_noise(self.where, step.noise, "a noise")
            self.step += 1
        return False

    def arrived(self) -> None:
        if self.flight is not None:
            self.flight.has_arrived = True
            return
        self.step, self.lag, self.avoid = self.step + 1, self.lag + self.body.spare, []

    def at_door(self, door: Cell) -> None:
        self.lag += self.body.spare
        if self.level.doors[door] == Door.LOCKED:
            self.halt()
            return
        self.level.set_door(door, Door.OPEN)
        self._emit(DoorOpened, f"opened the door at {door}", at=door, intruder=self.name)

    def off_course(self) -> None:
        self.halt()

    def give_up(self, other: Actor | None) -> None:
        self.avoid = [tile_at(other.where)] if other else []
        self.halt()

    def _set_out(self, goal: Point) -> bool:
        if not self._queue.afford_script_route():
            self.lag += self.clock.dt
            return False
        route = self.route_between(self.where, goal, [*self.level.locked_doors, *self.avoid])
        if route is None:
            self.avoid, self.flight, self.waits_until = [], None, self.clock.now + RETRY_SECONDS
            return False
        self.follow(route)
        if not self.course.points:
            self.arrived()
        return True
