"""The movement system: routes for those who asked, stairs, one step for everyone, and what that ran into."""

from collections import Counter
from collections.abc import Callable

from btstealth.actors.bodies import GUARD, INTRUDER, Bodies
from btstealth.events import Emit
from btstealth.geometry import Point
from btstealth.level import Level
from btstealth.movement import giving_way
from btstealth.movement.doors import DoorHandling
from btstealth.movement.locomotion import Locomotion
from btstealth.movement.path_follower import PathFollower
from btstealth.movement.path_queue import PathQueue
from btstealth.movement.script import IntruderSpec, ScriptFollower
from btstealth.movement.steering import ARRIVED, AT_DOOR, OFF_COURSE, move_bodies
from btstealth.perception.hearing import Hearing
from btstealth.state import Saved, Stateful
from btstealth.tree import Clock

# Seconds to wait on a stair for its landing to clear: before squeezing past, and before giving up.
LANDING_PATIENCE, LONGEST_ON_LANDING = 0.4, 2.0


class Crowd(Stateful):
    queue: Saved[PathQueue]
    # The rows of the few who need a call every tick, being on a link or standing aside.
    waiting: Saved[dict[int, None]]

    def __init__(self, level: Level, bodies: Bodies, clock: Clock) -> None:
        self._level, self._bodies, self._clock = level, bodies, clock
        self.queue, self.waiting = PathQueue(clock.dt), {}
        self.guards: dict[int, Locomotion] = {}
        self.scripts: dict[int, ScriptFollower] = {}
        self._refuges: Counter[Point] = Counter()

    def add_guard(
        self, name: str, at: Point, row: int | None, doors: DoorHandling, emit: Emit, wake: Callable[[], None]
    ) -> Locomotion:
        shared = self._level, self._clock, self.waiting, self.queue, self._refuges
        guard = Locomotion(self._bodies, name, at, row, *shared, doors, emit, wake)
        self.guards[guard.row] = guard
        return guard

    def add_intruder(
        self, name: str, spec: IntruderSpec, row: int | None, hearing: Hearing, emit: Emit
    ) -> ScriptFollower:
        shared = self._level, self._clock, self.waiting, self.queue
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
        self._bodies.remove(row)

    def move_intruders(self) -> None:
        if any([script.act() for script in self.scripts.values()]):  # noqa: C419 (every script acts)
            self._step(INTRUDER)

    def move_guards(self) -> None:
        self.queue.pay_off()
        self.plan_routes()
        for row in list(self.waiting):
            is_aside = row in self.guards and giving_way.keep_aside(self.guards[row], self.guards)
            if not (self._stays_on_link(self.follower(row)) or is_aside):
                del self.waiting[row]
        self._step(GUARD)

    def plan_routes(self) -> None:
        """Plan for those who have waited longest, runners first, until this tick's share is spent."""
        queue = self.queue
        for guard in sorted(
            map(self.guards.__getitem__, queue.rows), key=lambda it: not (it.trip and it.trip.run)
        ):
            if queue.is_spent:
                break
            del queue.rows[guard.row]
            queue.charge_route(guard.plan())

    def _stays_on_link(self, me: PathFollower) -> bool:
        if me.is_on_link and me.overdue >= 0:
            landing = me.course.points[0]
            if (other := self._bodies.overlapping(landing, me.body.radius, but=me.row)) is None:
                me.leave_link()
            elif self._are_crossing(me, oncoming := self.follower(other.row)):
                if oncoming.overdue >= 0:
                    me.leave_link()
                    oncoming.leave_link()
            elif me.overdue >= LONGEST_ON_LANDING:
                me.give_up(other)
            elif me.overdue >= LANDING_PATIENCE:
                me.leave_link_beside(other)
        return me.is_on_link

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
            elif isinstance(follower, Locomotion):
                giving_way.resolve_jam(follower, self.guards)
            else:
                follower.give_up(bodies.actors.get(body.other))
