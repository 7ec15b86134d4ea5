"""Following a route, stairs included, which guards and scripted intruders do alike."""

import math
from collections.abc import Sequence

from msgspec import Struct

from btstealth.actors.bodies import NOBODY, WINDOW, Actor, Bodies
from btstealth.geometry import Point, ahead, bearing
from btstealth.level import Cell, Level, Route
from btstealth.movement.grid import Grid, centre_of
from btstealth.state import Document, Saved
from btstealth.tree import Clock

# Turns from the way on at which to try stepping off a landing that someone stands on.
ROUND_THE_LANDING = (0, 45, -45, 90, -90, 135, -135, 180)


class Course(Struct):
    """The waypoints still to reach. A link is the length of the stair or vent that leads to one, or 0."""

    points: list[Point] = []
    links: list[float] = []
    # When the link that it is on will have been crossed.
    link_ends: float | None = None


class PathFollower(Actor):
    """A body and its course. Subclasses decide what to do on arrival, at a door and in a jam.

    It puts its row in `waiting` while it needs a call every tick.
    """

    course: Saved[Course]

    def __init__(
        self, bodies: Bodies, name: str, kind: int, at: Point, row: int | None, level: Level, clock: Clock,
        grid: Grid | None, waiting: dict[int, None],
    ) -> None:  # fmt: skip
        super().__init__(bodies, name, kind, at, row)
        self.level, self.clock, self._waiting = level, clock, waiting
        self.course, self.grid = Course(), grid

    def way_ahead(self) -> list[Point]:
        """The line from here to the end of the course."""
        return [self.where, *self.course.points[self.body.cursor :]]

    def links_ahead(self) -> list[float]:
        return self.course.links[self.body.cursor :]

    def route_between(
        self, start: Point, goal: Point, avoid: Sequence[Cell] = (), shortcut: bool = False
    ) -> Route | None:
        if self.grid:
            return self.grid.route(self.level, start, goal, self.body.radius, avoid, shortcut)
        return self.level.route(start, goal, self.body.radius, avoid, shortcut=shortcut)

    def follow(self, route: Route, start: Point | None = None) -> None:
        """Take up a route, first going to its `start` if it does not begin here."""
        old, self.course = (
            self.course,
            Course([(x, y) for x, y in route.points.tolist()], route.links.tolist()),
        )
        points, links = self.course.points, self.course.links
        if start is not None and start != self.where:
            points.insert(0, start)
            links.insert(0, 0.0)
        # A new route by the same stair does not start it again, or one after a moving goal would never end.
        ahead_by = int(points[:1] == [self.where])
        is_crossing = (
            old.link_ends is not None and points[ahead_by:][:1] == old.points[:1] and links[ahead_by]
        )
        if is_crossing:
            del points[:ahead_by], links[:ahead_by]
        self.body.queues = False  # the gap that it waited at may not be on this route
        self._start_stretch()
        if is_crossing:
            self.course.link_ends = old.link_ends

    def halt(self) -> None:
        self.course = Course()
        self.body.cursor = self.body.count = 0

    def pass_waypoints(self, count: int) -> None:
        self.course.link_ends = None
        del self.course.points[:count], self.course.links[:count]
        self._start_stretch()
        if not self.course.points:
            self.arrived()

    @property
    def is_on_link(self) -> bool:
        return self.course.link_ends is not None and self.body.move_until >= self.clock.tick

    @property
    def overdue(self) -> float:
        """Seconds since it should have come off its link; negative until then."""
        return self.clock.now - (self.course.link_ends or 0) + 1e-9

    def leave_link(self) -> None:
        self._appear_at(self.course.points[0])
        self.pass_waypoints(1)

    def leave_link_beside(self, other: Actor) -> None:
        """Step off next to someone who stands on the landing, near enough to touch, if there is room."""
        landing, *onward = self.course.points
        way_on = bearing(landing, onward[0]) if onward else 0.0
        for turn in ROUND_THE_LANDING:
            angle, gap = way_on + turn, self.body.radius + other.body.radius + 0.05
            spot = ahead(other.where, angle, gap)
            if self.grid:
                spot = centre_of(ahead(other.where, self.grid.facing(angle), math.ceil(gap)))
            if self.fits_at(spot) and self.level.body_clear(landing, spot, self.body.radius):
                self._appear_at(spot)
                self.halt()
                self.off_course()
                return

    def step_to(self, spot: Point) -> None:
        """On a grid, take the next step of the course."""
        self.body.x, self.body.y, self.body.other = *spot, NOBODY
        self.pass_waypoints(1)

    def arrived(self) -> None:
        raise NotImplementedError

    def at_door(self, door: Cell) -> None:
        raise NotImplementedError

    def off_course(self) -> None:
        raise NotImplementedError

    def give_up(self, other: Actor | None) -> None:
        """There is no getting past someone, or with None a wall."""
        raise NotImplementedError

    def restore(self, state: Document) -> None:
        super().restore(state)
        body, course = self.body, self.course
        # A damaged save must not send the kernels outside their arrays.
        if not 0 <= body.cursor <= body.count <= min(WINDOW, len(course.points), len(course.links)):
            raise ValueError(f"the course of {self.name} does not add up")
        self._feed()

    def _appear_at(self, spot: Point) -> None:
        self.body.x, self.body.y = self.body.from_x, self.body.from_y = spot

    def _feed(self) -> None:
        """Hand the movement kernel the waypoints of the current stretch."""
        if count := self.body.count:
            self.bodies.waypoints[self.row, :count] = self.course.points[:count]

    def _start_stretch(self) -> None:
        body, course = self.body, self.course
        stair = next(filter(None, course.links), None)
        walked = len(course.links) if stair is None else course.links.index(stair)
        body.cursor, body.count = 0, 0 if self.grid else min(walked, WINDOW)
        self._feed()
        if walked:
            body.closest = math.dist(self.where, course.points[0])
        elif course.points:
            # On a grid, the last tile of its length is the step that ends it.
            course.link_ends = self.clock.now + (course.links[0] - (0.9 if self.grid else 0)) / body.speed
            self._waiting[self.row] = None
