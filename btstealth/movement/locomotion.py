"""A guard's legs: turns "go there", said afresh each tick, into routes, opened doors, arrival or failure."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from btstealth.actors.bodies import GUARD
from btstealth.events import Blocked
from btstealth.geometry import Point, as_point
from btstealth.guard.stage import Stage
from btstealth.level import Cell, Position, Route, body_clear, body_fits
from btstealth.movement import doors
from btstealth.movement import giving_way as traffic
from btstealth.movement.path_follower import Walker
from btstealth.movement.steering import DRIVEN_TOLERANCE, NOBODY
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Status

if TYPE_CHECKING:
    from btstealth.guard.guard import Guard

# A goal that drifts less than this keeps its route.
REPLAN_DISTANCE = 1.0
# A failed goal goes on failing for this long, so that a tree that insists does not plan every tick.
FAILURE_STANDS = 1.0
# The tick until which a held intent stands.
HELD = 2**62


class Trip(Struct):
    goal: Point
    run: bool
    asked: int
    planned_for: Point | None = None
    # The goal that the course now ends at.
    leads_to: Point | None = None
    # Tiles where someone stood in the way.
    avoid: list[Cell] = []


class Result(Struct):
    """How the last trip ended."""

    goal: Point
    at: Point
    tick: int
    blocked_by: str | None = None
    # Where the someone stood who was in the way.
    person: Point | None = None

    @property
    def by_people(self) -> bool:
        return self.person is not None


class Pace(Struct):
    """Time lost to ticks being whole. The next pause makes it up, so a patrol keeps time at any tick rate."""

    lag: float = 0.0
    noted: float = 0.0


class Motion(Walker):
    def __init__(self, guard: Guard, stage: Stage, at: Point, row: int | None) -> None:
        super().__init__(stage, guard.name, GUARD, at, row)
        self.guard = guard
        self.trip: Trip | None = None
        self.result: Result | None = None
        self.pace = Pace()
        self._stares_until = -1
        self.holding = False
        self.jam: traffic.Jam | None = None
        self.aside: traffic.Aside | None = None

    def stand_aside(self, aside: traffic.Aside | None) -> None:
        """Claim a refuge, or with None give it up."""
        refuges = self.stage.refuges
        if self.aside is not None:
            refuges[self.aside.refuge].remove(self)
            if not refuges[self.aside.refuge]:
                del refuges[self.aside.refuge]
        if aside is not None:
            refuges.setdefault(aside.refuge, []).append(self)
        self.aside = aside

    @property
    def travelling(self) -> bool:
        return self.trip is not None and self.clock.tick - self.trip.asked <= 1

    def move_to(self, to: Position, run: bool = False) -> Status:
        trip, tick = self.trip, self.clock.tick
        if trip is not None and to == trip.goal and run == trip.run and tick - trip.asked <= 1:
            trip.asked = self.body.move_until = tick
            return RUNNING
        result, body = self.result, self.body
        if (
            result is not None
            and to == result.goal
            and result.at == (body.x, body.y)
            and not result.blocked_by
        ):
            return SUCCESS
        return self._set_out(as_point(to), run)

    def face(self, angle: float) -> None:
        if self._stares_until < self.clock.tick and (self.aside is None or not self.course.points):
            self.body.look, self.body.look_until = angle, self.clock.tick

    def stare(self, angle: float) -> None:
        """Face this way, and ignore whatever else is asked for in this tick."""
        self.body.look = angle
        self.body.look_until = self._stares_until = self.clock.tick

    def hold(self, moves: bool, looks: bool) -> None:
        """Keep this tick's intents from lapsing, while the guard's trees are not ticked."""
        self.holding = True
        if moves and self.trip is not None:
            self.trip.asked = self.body.move_until = HELD
        if looks:
            self.body.look_until = HELD

    def let_go(self, tick: int) -> None:
        """Leave held intents as if they had been stated in every tick up to this one."""
        body, self.holding = self.body, False
        body.move_until, body.look_until = min(body.move_until, tick), min(body.look_until, tick)
        if self.trip is not None:
            self.trip.asked = min(self.trip.asked, tick)
        self.guard.context.wake()

    def place(self, spot: Point) -> None:
        """Put the guard at a spot, or on the nearest free floor if that is in a wall."""
        level, body = self.stage.level, self.body
        if not level.is_walkable(spot):
            spot = self._free_floor_near(spot)
        for evidence in self.stage.scene.evidence if body.ghost else ():
            if evidence.victim == self.name:
                evidence.at = spot
        jumped = not body.driven or math.dist(self.where, spot) > REPLAN_DISTANCE
        body.x, body.y = spot
        self.guard.context.wake()
        if jumped:
            body.from_x, body.from_y = spot
            self.stand_aside(None)
            self.halt()
            self.replan()

    def stand_up(self) -> None:
        """Be solid again, beside anyone who has stepped over the guard meanwhile."""
        self.body.ghost = False
        if not self.fits_at(self.where, GUARD):
            self.place(self._free_floor_near(self.where))

    def get_out_of_walls(self) -> None:
        """Move to the nearest free floor if a wall has been built on any part of the guard."""
        body = self.body
        if not body_fits(self.stage.level.solid, body.x, body.y, body.radius - 1e-5):
            self.place(self._free_floor_near(self.where))

    def _free_floor_near(self, spot: Point) -> Point:
        level = self.stage.level
        nearest = level.nearest_walkable(spot)
        tiles = level.reachable(nearest, 8)[0].tolist()
        return as_point(next((tile for tile in tiles if self.fits_at(tile, GUARD)), nearest))

    def is_at(self, spot: Point) -> bool:
        result = self.result
        if result is not None and spot == result.goal and not result.blocked_by:
            spot = result.at
        return math.dist(self.where, spot) <= (2 * DRIVEN_TOLERANCE if self.body.driven else 1e-6)

    def take_lag(self) -> float:
        """Seconds by which whatever starts now is late."""
        idle = self.clock.now - self.pace.noted
        return min(self.pace.lag + idle, 1.0) if idle <= 2.5 * self.clock.dt else 0.0

    def owe(self, seconds: float) -> None:
        self.pace = Pace(seconds, self.clock.now)

    def replan(self) -> None:
        if self.travelling:
            self.stage.planner.request(self)

    def plan(self) -> int:
        """Find the route for the current trip. Returns its length in tiles, which the planner charges for."""
        trip = self.trip
        if trip is None or not self.travelling or self.aside is not None:
            return 0
        setting_out = trip.planned_for is None
        doors.review_locks(self.guard, setting_out)
        route = self.route_to(trip.goal, trip.avoid)
        if route is None and trip.avoid:
            trip.avoid = []
            route = self.route_to(trip.goal)
        if route is None and setting_out and doors.forget_locks(self.guard, doors.TRY_AGAIN_AFTER):
            route = self.route_to(trip.goal)
        if route is None:
            self.fail(*doors.explain_no_route(self.guard, trip.goal))
            return 0
        self.take(route)
        return len(route.tiles)

    def route_to(self, goal: Point, avoid: Sequence[Cell] = ()) -> Route | None:
        """The best route by what this guard believes about doors."""
        closed = [*self.guard.memory.known.locked_doors, *avoid]
        chasing = bool(self.trip and self.trip.run and self.guard.sees)
        return self.stage.level.route(self.where, goal, self.body.radius, closed, shortcut=chasing)

    def take(self, route: Route, start: Point | None = None) -> None:
        if self.trip is not None:
            self.trip.planned_for = self.trip.leads_to = self.trip.goal
            self.follow(route, start)
            if not self.course.points:
                self.arrived()

    def fail(self, blocker: str, reason: str, person: Point | None = None) -> None:
        self.guard.emit(Blocked, f"blocked: {reason}", by=blocker)
        self._finish(blocker, person)

    def arrived(self) -> None:
        trip = self.trip
        if trip is None or self.aside is not None:
            return
        if trip.leads_to != trip.goal:
            self.replan()
            return
        self.pace = Pace(self.pace.lag + self.body.spare, self.clock.now + self.clock.dt)
        self._finish()

    def at_door(self, door: Cell) -> None:
        self.pace.lag += self.body.spare
        if not doors.try_door(self.guard, door):
            self.stand_aside(None)
            self.halt()
            self.replan()

    def off_course(self) -> None:
        # With someone in the way as well, it is a jam, which a new route would not clear.
        if self.body.other != NOBODY:
            return
        if self.aside is None:
            self.replan()
        elif route := self.route_to(self.aside.refuge):
            self.follow(route)

    def jammed(self) -> None:
        traffic.resolve_jam(self)

    def poll(self) -> bool:
        standing_aside = traffic.keep_aside(self)
        return (self.course.link_ends is not None and super().poll()) or standing_aside

    def _finish(self, blocked_by: str | None = None, person: Point | None = None) -> None:
        if self.trip is not None:
            self.result = Result(self.trip.goal, self.where, self.clock.tick, blocked_by, person)
        self.trip = self.jam = None
        self.guard.context.wake()
        self.halt()

    def _set_out(self, goal: Point, run: bool) -> Status:
        if self._just_failed(goal):
            self.guard.context.wake()
            return FAILURE
        if self.is_at(goal):
            return SUCCESS
        self.guard.context.wake()
        body, trip, profile = self.body, self.trip, self.guard.profile
        body.move_until = self.clock.tick
        if self.aside is None:
            body.speed = profile.run_speed if run else profile.walk_speed
        if trip is not None and self.travelling and math.dist(goal, trip.goal) <= 2 * REPLAN_DISTANCE:
            if run and not trip.run and self.stage.level.uses_waypoints:  # a chase may take a shortcut
                self.replan()
            trip.run, trip.asked = run, self.clock.tick
            self._shift_goal(trip, goal)
            return RUNNING
        self.trip, self.jam, body.stalled = Trip(goal, run, self.clock.tick), None, 0.0
        self.owe(self.take_lag())
        if self.aside is None:
            self.halt()
            self.replan()
        return RUNNING

    def _just_failed(self, goal: Point) -> bool:
        result = self.result
        if result is None or not result.blocked_by:
            return False
        ticks = self.clock.tick - result.tick
        if ticks <= 1:
            # A moving goal has shifted a little by the time its leaf asks again.
            return math.dist(goal, result.goal) <= REPLAN_DISTANCE
        return goal == result.goal and ticks * self.clock.dt < FAILURE_STANDS

    def _shift_goal(self, trip: Trip, goal: Point) -> None:
        """Keep up with a moving goal: bend the last leg towards it, and plan again once it has gone far."""
        trip.goal = goal
        body, points = self.body, self.course.points
        if trip.planned_for is None or math.dist(goal, trip.planned_for) > REPLAN_DISTANCE:
            self.replan()
        on_last_leg = self.aside is None and body.cursor + 1 == body.count == len(points)
        if on_last_leg and body_clear(self.stage.level.solid, body.x, body.y, *goal, body.radius):
            body.closest += math.dist(self.where, goal) - math.dist(self.where, points[-1])
            points[-1] = trip.leads_to = goal
            self.stage.bodies.waypoints[self.row, body.cursor] = goal
