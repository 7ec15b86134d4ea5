"""A guard's legs: turns "go there", said afresh each tick, into routes, opened doors, arrival or failure."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, product

from msgspec import Struct

from btstealth.actors.bodies import BODY_FIELDS, GUARD, NOBODY, Actor, Bodies
from btstealth.actors.profile import Profile
from btstealth.events import Blocked, Emit, GaveWay
from btstealth.geometry import Point, as_point, bearing, label, line_length, turn_between
from btstealth.level import FEET, Cell, Level, Position, Route
from btstealth.level.collision import body_clear
from btstealth.movement.doors import TRY_AGAIN_AFTER, DoorHandling
from btstealth.movement.grid import Grid, centre_of
from btstealth.movement.path_follower import PathFollower
from btstealth.movement.path_queue import PathQueue
from btstealth.movement.steering import DRIVEN_TOLERANCE
from btstealth.state import Document, Saved
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Clock, Status

# A goal that drifts less than this keeps its route.
REPLAN_DISTANCE = 1.0
# A failed goal goes on failing for this long, so that a tree that insists does not plan every tick.
FAILURE_STANDS = 1.0
# The tick until which a held intent stands.
HELD = 2**62
_AROUND = sorted(product(range(-8, 9), repeat=2), key=lambda it: math.hypot(*it))
_PROFILE_IN_BODY = [name for name in Profile.__struct_fields__ if name in BODY_FIELDS]


class Trip(Struct):
    goal: Point
    run: bool
    asked: int
    planned_for: Point | None = None
    # The goal that the course now ends at.
    leads_to: Point | None = None
    # Tiles where someone stood in the way.
    avoid: list[Cell] = []
    # Whether it may cut across clear floor, off a waypoint graph.
    shortcut: bool = False
    # The least that it has had left to walk at any jam, and the jams since then.
    nearest: float = math.inf
    setbacks: int = 0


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


class Jam(Struct):
    at: Point
    since: float
    # When someone was last in the way.
    met: float = 0.0


class Aside(Struct):
    """A guard getting out of the way of the one in row `winner`, until that one has gone by."""

    winner: int
    # Who it makes room for at first hand, and the right of way that it inherits.
    asker: int
    rank: float
    refuge: Point
    # The winner's way, and how near that comes to the refuge.
    way: list[Point]
    clearance: float
    until: float
    # That of its own order when it stepped aside. A more urgent order does not wait.
    priority: int
    # Towards the winner's way, until it has turned so.
    facing: float | None = None


class Locomotion(PathFollower):
    """`wake` is called when a node's answer may change."""

    trip: Saved[Trip | None] = None
    result: Saved[Result | None] = None
    pace: Saved[Pace]
    jam: Saved[Jam | None] = None
    aside: Saved[Aside | None] = None
    profile: Profile

    def __init__(
        self, bodies: Bodies, name: str, at: Point, row: int | None, level: Level, clock: Clock,
        grid: Grid | None, waiting: dict[int, None], queue: PathQueue,
        doors: DoorHandling, emit: Emit, wake: Callable[[], None],
    ) -> None:  # fmt: skip
        super().__init__(bodies, name, GUARD, at, row, level, clock, grid, waiting)
        self.queue, self.doors, self._emit, self._wake = queue, doors, emit, wake
        self.pace = Pace()
        # That of its top order, which settles who gives way.
        self.priority = 0
        self._stares_until, self._watches = -1, (-1, at)
        # The last tick in which it stood by someone else, with no place of its own.
        self.followed = -1
        self.holding, self.held_since = False, 0

    def fit(self, profile: Profile) -> None:
        self.profile = profile
        for name in _PROFILE_IN_BODY:
            setattr(self.body, name, getattr(profile, name))
        if self.grid:
            self.body.turn_speed = 1e9
        self._take_pace()

    @property
    def travelling(self) -> bool:
        return self.trip is not None and self.clock.tick - self.trip.asked <= 1

    @property
    def is_walking(self) -> bool:
        """A trip that has lapsed leaves its course behind, which nobody is following."""
        return bool(self.course.points) and (self.travelling or self.aside is not None)

    @property
    def is_follower(self) -> bool:
        return self.followed == self.clock.tick

    @property
    def keeps_its_place(self) -> bool:
        """Whether it is going nowhere, and would come back to this spot if it were moved."""
        return not (self.travelling or self.aside or self.is_follower)

    @property
    def rank(self) -> float:
        """Its right of way: by its order, and then by who was added first."""
        return self.aside.rank if self.aside else self.priority * 1e6 - self.row

    def move_to(self, to: Position, run: bool = False, shortcut: bool = False) -> Status:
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
        return self._set_out(as_point(to), run, shortcut)

    def nearest_facing(self, angle: float) -> float:
        return self.grid.facing(angle) if self.grid else angle

    def face(self, angle: float) -> None:
        if self._stares_until < self.clock.tick and (self.aside is None or not self.course.points):
            self.body.look, self.body.look_until = self.nearest_facing(angle), self.clock.tick
        else:
            self._wake()  # so that it is asked again

    def keep_facing(self, spot: Point) -> None:
        self._watches = self.clock.tick, spot
        if spot != self.where:
            self.face(bearing(self.where, spot))

    def step_to(self, spot: Point) -> None:
        super().step_to(spot)
        # A whole tile's step would take what it watches out of its cone.
        tick, watched = self._watches
        if tick == self.body.look_until == self.clock.tick:
            self.keep_facing(watched)
            self.body.facing = self.body.look

    def stare(self, angle: float) -> None:
        """Face this way, and ignore whatever else is asked for in this tick."""
        self.body.look = self.nearest_facing(angle)
        self.body.look_until = self._stares_until = self.clock.tick

    def hold(self, moves: bool, looks: bool) -> None:
        """Keep this tick's intents from lapsing, while the guard's trees are not ticked."""
        self.holding, self.held_since = True, self.clock.tick
        if moves and self.trip is not None:
            self.trip.asked = self.body.move_until = HELD
        if looks:
            self.body.look_until = HELD

    def let_go(self, tick: int) -> None:
        """Leave held intents as if they had been stated in every tick up to this one."""
        body, self.holding = self.body, False
        if body.move_until == HELD:
            body.move_until = tick
        if body.look_until == HELD:
            body.look_until = tick
        if self.trip is not None and self.trip.asked == HELD:
            self.trip.asked = tick
        self._wake()

    def place(self, spot: Point) -> None:
        """Put the guard at a spot, or on the nearest free floor if that is in a wall."""
        level, body, spot = self.level, self.body, centre_of(spot) if self.grid else spot
        has_room = level.nearest_fit(spot, body.radius) == spot if self.grid else level.is_walkable(spot)
        if not (has_room or body.fixed):
            spot = self._free_floor_near(spot)
        jumped = not body.driven or math.dist(self.where, spot) > REPLAN_DISTANCE
        body.x, body.y = spot
        self._wake()
        if jumped:
            body.from_x, body.from_y = spot
            self.carry_on()

    def stand_up(self) -> None:
        """Be solid again, beside anyone who has stepped over the guard meanwhile."""
        self.body.knocked_out = self.body.caught = False
        if not (self.body.fixed or self.fits_at(self.where, GUARD)):
            self.place(self._free_floor_near(self.where))

    def get_out_of_walls(self) -> None:
        """Move to the nearest free floor if a wall has been built on any part of the guard."""
        if not (self.body.fixed or self.level.body_fits(self.where, max(self.body.radius - 1e-5, 0))):
            self.place(self._free_floor_near(self.where))

    def leave_link(self) -> None:
        super().leave_link()
        self._wake()
        self.get_out_of_walls()  # A wide body may not fit exactly on the landing.

    def _free_floor_near(self, spot: Point) -> Point:
        level = self.level
        x, y = nearest = level.nearest_walkable(spot)
        # On plain tiles, and for a body that fits one, these are the tiles' centres.
        near = [spot] if level.obstacles or self.body.radius > 0.5 else []
        # Last come those beyond a wall, in case it is shut into a nook that it does not fit.
        places = chain(
            near, level.reachable(nearest, 8)[0].tolist(), ((x + dx, y + dy) for dx, dy in _AROUND)
        )
        spots = filter(None, (level.nearest_fit(it, self.body.radius) for it in places))
        spots = filter(lambda it: not self.grid or it == centre_of(it), spots)
        return next((it for it in spots if self.fits_at(it, GUARD)), as_point(nearest))

    def is_at(self, spot: Point) -> bool:
        result = self.result
        if result is not None and spot == result.goal and not result.blocked_by:
            spot = result.at
        spot = centre_of(spot) if self.grid else spot
        return math.dist(self.where, spot) <= (2 * DRIVEN_TOLERANCE if self.body.driven else 1e-6)

    def take_lag(self) -> float:
        """Seconds by which whatever starts now is late."""
        idle = self.clock.now - self.pace.noted
        return min(self.pace.lag + idle, 1.0) if idle <= 2.5 * self.clock.dt else 0.0

    def owe(self, seconds: float) -> None:
        self.pace = Pace(seconds, self.clock.now)

    def replan(self) -> None:
        if self.travelling:
            self.queue.rows[self.row] = None

    def plan(self) -> int:
        """Find the route for the current trip. Returns its length in tiles, which the queue charges for."""
        trip = self.trip
        if trip is None or not self.travelling or self.aside is not None:
            return 0
        setting_out = trip.planned_for is None
        self.doors.review_locks(self, setting_out)
        route = self.route_to(trip.goal, trip.avoid)
        if route is None and trip.avoid:
            trip.avoid = []
            route = self.route_to(trip.goal)
        if route is None and setting_out and self.doors.forget_locks(TRY_AGAIN_AFTER):
            route = self.route_to(trip.goal)
        if route is None:
            self._fail(*self.doors.explain_no_route(self, trip.goal))
            return 0
        self.take(route)
        return len(route.tiles)

    def route_to(self, goal: Point, avoid: Sequence[Cell] = ()) -> Route | None:
        """The best route by what this guard believes about doors."""
        return self.route_between(self.where, goal, avoid, bool(self.trip and self.trip.shortcut))

    def route_between(
        self, start: Point, goal: Point, avoid: Sequence[Cell] = (), shortcut: bool = False
    ) -> Route | None:
        return super().route_between(start, goal, [*self.doors.known_locked, *avoid], shortcut)

    def take(self, route: Route, start: Point | None = None) -> None:
        if self.trip is not None:
            self.trip.planned_for = self.trip.leads_to = self.trip.goal
            self.follow(route, start)
            if not self.course.points:
                self.arrived()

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
        if not self.doors.open(door):
            self.carry_on()

    def off_course(self) -> None:
        # With someone in the way as well, it is a jam, which a new route would not clear.
        if self.body.other != NOBODY and self.course.points:
            return
        if self.aside is None:
            self.replan()
        elif route := self.route_to(self.aside.refuge):
            self.follow(route)

    def seconds_jammed(self, by_someone: bool) -> float:
        """Note another jam, and say how long it has lasted. A wall is not blamed for time lost to people."""
        if self.jam is None or math.dist(self.where, self.jam.at) > 1:
            self.jam = Jam(self.where, self.clock.now)
        if by_someone:
            self.jam.met = self.clock.now
        return self.clock.now - (self.jam.since if by_someone else max(self.jam.since, self.jam.met))

    def count_setback(self) -> int:
        """Note another jam, and say how many there have been since the goal last came nearer."""
        if (trip := self.trip) is None or self.aside is not None:
            return 0
        if (left := line_length(self.way_ahead())) < trip.nearest - 1:
            trip.nearest, trip.setbacks = left, 0
        trip.setbacks += 1
        return trip.setbacks

    def retreat(self, route: Route, start: Point, speed: float) -> None:
        """Set off for a refuge, as near to this speed as the guard can."""
        self.body.speed = max(self.profile.walk_speed, min(speed, self.profile.run_speed))
        self.restart_stall_timer()
        self.follow(route, start)

    def restart_stall_timer(self) -> None:
        self.body.stalled = 0.0

    def stand_aside(self, aside: Aside, for_whom: str) -> None:
        if self.aside is None:
            self._emit(GaveWay, f"steps aside to {label(aside.refuge)} for {for_whom}", to=for_whom)
        self.aside, self.body.gives_way, self._waiting[self.row] = aside, True, None
        self.keep_moving()
        self._wake()

    def keep_moving(self) -> None:
        """Move in this tick, whether or not a node has asked to."""
        self.body.move_until = max(self.body.move_until, self.clock.tick)

    def watch_the_way(self, aside: Aside) -> None:
        """Having got to its refuge, turn round, unless it has something else to look at."""
        body = self.body
        if aside.facing is not None and body.look_until < self.clock.tick:
            body.look, body.look_until = self.nearest_facing(aside.facing), self.clock.tick
            if abs(turn_between(body.facing, body.look)) < 1e-6:
                aside.facing = None

    def carry_on(self) -> None:
        """Stop standing aside, and go back to any trip."""
        self.aside, self.body.gives_way = None, False
        if self.trip is not None:
            self.trip.avoid = []
        self.halt()
        self._take_pace()
        self.replan()
        self._wake()

    def give_up(self, other: Actor | None) -> None:
        if self.aside is not None:
            self.carry_on()
        if not self.travelling:
            self.jam = None
        elif other is None:
            self._fail("wall", f"cannot get past {label(self.where)}")
        else:
            self._fail(other.name, f"{other.name} is in the way at {label(other.where)}", other.where)

    def capture(self) -> Document:
        self.let_go(self.clock.tick)
        return super().capture()

    def _take_pace(self) -> None:
        if self.trip is not None:
            self.body.speed = self.profile.run_speed if self.trip.run else self.profile.walk_speed

    def _fail(self, blocker: str, reason: str, person: Point | None = None) -> None:
        self._emit(Blocked, f"blocked: {reason}", by=blocker)
        self._finish(blocker, person)

    def _finish(self, blocked_by: str | None = None, person: Point | None = None) -> None:
        if self.trip is not None:
            self.result = Result(self.trip.goal, self.where, self.clock.tick, blocked_by, person)
        self.trip = self.jam = None
        self._wake()
        self.halt()

    def _set_out(self, goal: Point, run: bool, shortcut: bool) -> Status:
        if self.result is not None and self._just_failed(goal, self.result):
            self._wake()
            return FAILURE
        if self.is_at(goal):
            return SUCCESS
        if self.body.fixed:
            return FAILURE
        self._wake()
        body, trip, profile = self.body, self.trip, self.profile
        body.move_until = self.clock.tick
        if self.aside is None:
            body.speed = profile.run_speed if run else profile.walk_speed
        if trip is not None and self.travelling and math.dist(goal, trip.goal) <= 2 * REPLAN_DISTANCE:
            if shortcut and not trip.shortcut and self.level.uses_waypoints:
                self.replan()
            trip.run, trip.asked, trip.shortcut = run, self.clock.tick, shortcut
            self._shift_goal(trip, goal)
            return RUNNING
        self.trip, self.jam, body.stalled = Trip(goal, run, self.clock.tick, shortcut=shortcut), None, 0.0
        self.owe(self.take_lag())
        if self.aside is None:
            self.halt()
            self.replan()
        return RUNNING

    def _just_failed(self, goal: Point, result: Result) -> bool:
        if not result.blocked_by:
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
        drift = REPLAN_DISTANCE / 2 if self.grid else REPLAN_DISTANCE
        if trip.planned_for is None or math.dist(goal, trip.planned_for) > drift:
            trip.nearest = math.inf
            self.replan()
        on_last_leg = self.aside is None and body.cursor + 1 == body.count == len(points)
        if on_last_leg and body_clear(self.level.barriers, FEET, *(here := self.where), *goal, body.radius):
            body.closest += math.dist(here, goal) - math.dist(here, points[-1])
            points[-1] = trip.leads_to = goal
            self.bodies.waypoints[self.row, body.cursor] = goal
