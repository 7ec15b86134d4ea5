"""The movement system: routes for those who asked, stairs, one step for everyone, and what that ran into."""

import math
from collections.abc import Callable

from btstealth.actors.bodies import GUARD, INTRUDER, Bodies, is_solid, measure_velocities
from btstealth.events import Emit
from btstealth.geometry import Point
from btstealth.level import Level, tile_at
from btstealth.movement import giving_way
from btstealth.movement.doors import DoorHandling
from btstealth.movement.grid import TURN_SECONDS, Grid
from btstealth.movement.locomotion import Locomotion
from btstealth.movement.path_follower import PathFollower
from btstealth.movement.path_queue import PathQueue
from btstealth.movement.script import IntruderSpec, ScriptFollower
from btstealth.movement.steering import ARRIVED, AT_DOOR, OFF_COURSE, move_bodies
from btstealth.movement.stepping import Round
from btstealth.perception.hearing import Hearing
from btstealth.state import Saved, Stateful
from btstealth.tree import Clock

# Seconds between looks at whether one who stands aside may carry on.
LOOK_SECONDS = 0.2
# Seconds to wait on a stair for its landing to clear: before squeezing past, and before giving up.
LANDING_PATIENCE, LONGEST_ON_LANDING = 0.4, 2.0


class Crowd(Stateful):
    queue: Saved[PathQueue]
    # The rows of the few who need a call every tick, being on a link or standing aside.
    waiting: Saved[dict[int, None]]
    # On a grid: the tick, row and velocity of each move that an intruder has made within a turn.
    _strides: Saved[list[tuple[int, int, float, float]]]

    def __init__(self, level: Level, bodies: Bodies, clock: Clock, grid: Grid | None) -> None:
        self._level, self._bodies, self._clock, self.grid = level, bodies, clock, grid
        self._strides = []
        self.queue, self.waiting = PathQueue(clock.dt), {}
        self.guards: dict[int, Locomotion] = {}
        self.scripts: dict[int, ScriptFollower] = {}

    def add_guard(
        self, name: str, at: Point, row: int | None, doors: DoorHandling, emit: Emit, wake: Callable[[], None]
    ) -> Locomotion:
        shared = self._level, self._clock, self.grid, self.waiting, self.queue
        guard = Locomotion(self._bodies, name, at, row, *shared, doors, emit, wake)
        self.guards[guard.row] = guard
        return guard

    def add_intruder(
        self, name: str, spec: IntruderSpec, row: int | None, hearing: Hearing, emit: Emit
    ) -> ScriptFollower:
        shared = self._level, self._clock, self.grid, self.waiting, self.queue
        script = ScriptFollower(self._bodies, name, spec, row, *shared, hearing, emit)
        self.scripts[script.row] = script
        return script

    def follower(self, row: int) -> PathFollower:
        return self.guards.get(row) or self.scripts[row]

    def remove(self, row: int) -> None:
        """Forget a body, so that whoever gets its row next inherits nothing."""
        if row in self.guards:
            self.guards[row].carry_on()
        for table in (self.guards, self.scripts, self.waiting, self.queue.rows):
            table.pop(row, None)
        self._strides = [it for it in self._strides if it[1] != row]
        self._bodies.remove(row)

    def move_intruders(self) -> None:
        if self.scripts and any([script.act() for script in self.scripts.values()]):  # noqa: C419 (every script acts)
            self._step(INTRUDER)
        measure_velocities(self._bodies.table, self._clock.dt)
        if self.grid:
            self._average_velocities(self.grid.ticks_a_turn)

    def _average_velocities(self, ticks: int) -> None:
        """Spread each move over a turn, so that one tile is seen and heard as a walk, and two as a run."""
        tick, dt = self._clock.tick, self._clock.dt
        self._strides = [it for it in self._strides if it[0] > tick - ticks]
        for row, script in self.scripts.items():
            body = script.body
            if (body.vx or body.vy) and tile_at(script.where) not in self._level.links_from(
                (body.x - body.vx * dt, body.y - body.vy * dt)
            ):
                self._strides.append((tick, row, body.vx / ticks, body.vy / ticks))
            body.vx = body.vy = 0
        for _, row, vx, vy in self._strides:
            body = self.scripts[row].body
            body.vx, body.vy = body.vx + vx, body.vy + vy

    def move_guards(self) -> None:
        self.queue.pay_off()
        self.plan_routes()
        tick, ticks = self._clock.tick, math.ceil(LOOK_SECONDS / self._clock.dt - 1e-9)
        for row in list(self.waiting):
            guard, looks = self.guards.get(row), (tick + row) % ticks == 0
            me = guard or self.scripts[row]
            if me.course.link_ends is not None and me.is_on_link and not self.grid:
                self._try_landing(me, looks)
            if not ((guard and self._stays_aside(guard, looks)) or me.is_on_link):
                del self.waiting[row]
        self._step(GUARD)

    def plan_routes(self) -> None:
        """Plan for those who have waited longest, runners first, until this tick's share is spent."""
        if not (queue := self.queue).rows:
            return
        for guard in sorted(
            map(self.guards.__getitem__, queue.rows), key=lambda it: not (it.trip and it.trip.run)
        ):
            if queue.is_spent:
                break
            del queue.rows[guard.row]
            queue.charge_route(guard.plan(), self._level.shortcuts)

    def _stays_aside(self, me: Locomotion, looks: bool) -> bool:
        if (aside := me.aside) is None:
            return False
        if looks and giving_way.may_carry_on(me, aside, self.guards):
            # Only this is progress: after any other end to it, the jam's clock runs on towards `blocked`.
            me.jam = None
        elif me.priority <= aside.priority and self._clock.now < aside.until:
            if not me.holding:
                me.keep_moving()
            if aside.facing is not None and not me.course.points:
                me.watch_the_way(aside)
            return True
        me.carry_on()
        return False

    def _try_landing(self, me: PathFollower, settles: bool) -> None:
        """Come off a link if it is time to, and the landing is clear."""
        if me.overdue < 0:
            return
        if (other := self._bodies.overlapping(me.course.points[0], me.body.radius, but=me.row)) is None:
            me.leave_link()
        elif self._are_crossing(me, oncoming := self.follower(other.row)):
            if oncoming.overdue >= 0:
                me.leave_link()
                oncoming.leave_link()
        elif isinstance(me, Locomotion) and other.row in self.guards:
            me.body.other = other.row
            if settles:
                self._settle(me)
        elif me.overdue >= LONGEST_ON_LANDING:
            me.give_up(other)
        elif me.overdue >= LANDING_PATIENCE:
            me.leave_link_beside(other)

    def _are_crossing(self, me: PathFollower, other: PathFollower) -> bool:
        """Whether the two are on links towards each other, and each is all that stands in the other's way."""
        return other.is_on_link and all(
            self._bodies.overlapping(one.course.points[0], one.body.radius, but=two.row) in (None, one)
            and self._bodies.overlapping(one.course.points[0], one.body.radius, but=one.row) is two
            for one, two in ((me, other), (other, me))
        )

    def _step(self, kind: int) -> None:
        bodies, level, clock = self._bodies, self._level, self._clock
        rows = move_bodies(bodies.table, bodies.waypoints, level.barriers, kind, clock.tick, clock.dt)
        # Jams are settled last, once it is known who has arrived.
        for follower in sorted(map(self.follower, rows.tolist()), key=lambda it: it.body.signal):
            body = follower.body
            if body.signal == ARRIVED:
                follower.pass_waypoints(body.count)
            elif body.signal == AT_DOOR:
                follower.at_door((body.door_x, body.door_y))
            elif body.signal == OFF_COURSE:
                follower.off_course()
            else:
                self._settle(follower)
        if self.grid and self.grid.steps_due(2 / TURN_SECONDS, clock.tick):
            self._step_on_grid(self.grid, kind)

    def _step_on_grid(self, grid: Grid, kind: int) -> None:
        tick, everyone = self._clock.tick, [*self.guards.values(), *self.scripts.values()]
        movers = self.guards.values() if kind == GUARD else self.scripts.values()

        def is_due(me: PathFollower) -> bool:
            body = me.body
            is_willing = body.kind == kind and body.move_until >= tick and is_solid(body)
            return is_willing and grid.steps_due(body.speed, tick) > taken

        taken, table = 0, self._bodies.table
        table["bump"][table["kind"] == kind] = 0
        while due := [it for it in movers if it.course.points and is_due(it)]:
            one_round = Round(everyone, is_due, self._settle)
            one_round.play(due)
            for me in [it for it in due if it.is_on_link and it not in one_round.stepped]:
                if me.is_on_link:
                    self._try_landing(me, True)
            taken += 1

    def _settle(self, me: PathFollower) -> None:
        if isinstance(me, Locomotion):
            giving_way.resolve_jam(me, self.guards)
        else:
            me.give_up(self._bodies.actors.get(me.body.other))
