"""Following a route, which guards and scripted intruders do alike."""

import math

from msgspec import Struct

from btstealth.actors.bodies import FREE, WINDOW, Body
from btstealth.geometry import Point, as_point
from btstealth.guard.stage import Stage
from btstealth.level import Cell, Route
from btstealth.movement.steering import ARRIVED, AT_DOOR, NOBODY, OFF_COURSE


class Course(Struct):
    """The waypoints still to reach. A link is the length of the stair or vent that leads to one, or 0."""

    points: list[Point] = []
    links: list[float] = []
    link_ends: float | None = None


class Walker:
    """A body and its course. Subclasses decide what to do on arrival, at a door and in a jam."""

    body: Body

    def __init__(self, stage: Stage, name: str, kind: int, at: Point, row: int | None) -> None:
        self.stage = stage
        self.clock = stage.clock
        self.name = name
        self.course = Course()
        self.row = stage.bodies.add(self, row)
        self.body.kind, self.body.other = kind, NOBODY
        self.body.look_until = self.body.move_until = -1
        self.body.x, self.body.y = self.body.from_x, self.body.from_y = at

    @property
    def where(self) -> Point:
        return self.body.x, self.body.y

    def way_ahead(self) -> list[Point]:
        """The line from here to the end of the course."""
        return [self.where, *self.course.points[self.body.cursor :]]

    def drawn_at(self, blend: float) -> Point:
        """A position between the last two ticks, for a game that draws more often than the world ticks."""
        body = self.body
        return body.from_x + (body.x - body.from_x) * blend, body.from_y + (body.y - body.from_y) * blend

    def fits_at(self, spot: Point, among: int = FREE) -> bool:
        """Whether nobody else, of one kind if given, stands too near a spot."""
        return self.stage.bodies.overlapping(spot, self.body.radius, among, self.row) is None

    def check_course(self) -> None:
        """Refuse a saved body that would send the kernels outside their arrays."""
        body, course = self.body, self.course
        as_point(self.where)
        if not 0 <= body.cursor <= body.count <= min(WINDOW, len(course.points), len(course.links)):
            raise ValueError(f"the course of {self.name} does not add up")

    def follow(self, route: Route, start: Point | None = None) -> None:
        """Take up a route, first going to its `start` if it does not begin here."""
        self.course = Course([(x, y) for x, y in route.points.tolist()], route.links.tolist())
        if start is not None and start != self.where:
            self.course.points.insert(0, start)
            self.course.links.insert(0, 0.0)
        self._start_stretch()

    def halt(self) -> None:
        self.course = Course()
        self.body.cursor = self.body.count = 0

    def feed(self) -> None:
        """Hand the movement kernel the waypoints of the current stretch."""
        if count := self.body.count:
            self.stage.bodies.waypoints[self.row, :count] = self.course.points[:count]

    def on_signal(self) -> None:
        body = self.body
        if body.signal == ARRIVED:
            self._pass(body.count)
        elif body.signal == AT_DOOR:
            self.at_door((body.door_x, body.door_y))
        elif body.signal == OFF_COURSE:
            self.off_course()
        else:
            self.jammed()

    def poll(self) -> bool:
        """Called each tick while in `stage.waiting`; returns whether to stay there."""
        course = self.course
        if course.link_ends is None or self.body.move_until < self.clock.tick:
            return False
        if self.clock.now >= course.link_ends - 1e-9 and self.fits_at(course.points[0]):
            self.body.x, self.body.y = self.body.from_x, self.body.from_y = course.points[0]
            course.link_ends = None
            self._pass(1)
        return self.course.link_ends is not None

    def arrived(self) -> None:
        raise NotImplementedError

    def at_door(self, door: Cell) -> None:
        raise NotImplementedError

    def off_course(self) -> None:
        raise NotImplementedError

    def jammed(self) -> None:
        raise NotImplementedError

    def _pass(self, waypoints: int) -> None:
        del self.course.points[:waypoints], self.course.links[:waypoints]
        self._start_stretch()
        if not self.course.points:
            self.arrived()

    def _start_stretch(self) -> None:
        body, course = self.body, self.course
        stair = next(filter(None, course.links), None)
        walked = len(course.links) if stair is None else course.links.index(stair)
        body.cursor, body.count = 0, min(walked, WINDOW)
        self.feed()
        if walked:
            body.closest = math.dist(self.where, course.points[0])
        elif course.points:
            course.link_ends = self.clock.now + course.links[0] / body.speed
            self.stage.waiting[self.row] = self
