"""The movement pass of a turn-based world, in which bodies go from tile to tile in a single tick."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import product

from btstealth.actors.bodies import INTRUDER, NOBODY, is_solid
from btstealth.geometry import Point, bearing
from btstealth.level import Cell, Door, tile_at
from btstealth.level.barriers import FIXED
from btstealth.level.collision import body_clear
from btstealth.movement.path_follower import Course, PathFollower

# Courses in one round that may start into a wall. Each is answered with another, which might do so again.
MOST_WALLS = 2


class Round:
    """Each body whose step is due takes it, after whoever stands on its next tile has taken theirs."""

    def __init__(
        self,
        everyone: Collection[PathFollower],
        is_due: Callable[[PathFollower], bool],
        on_jam: Callable[[PathFollower], None],
    ) -> None:
        self._is_due, self._on_jam = is_due, on_jam
        self._standing: defaultdict[Cell, list[PathFollower]] = defaultdict(list)
        for each in everyone:
            if is_solid(each.body):
                self._standing[tile_at(each.where)].append(each)
        self._widest = max(each.body.radius for each in everyone)
        self.stepped: set[PathFollower] = set()
        # A body that could not step tries again only if it is given another course.
        self._tried: dict[PathFollower, Course] = {}
        self._walls_met: Counter[PathFollower] = Counter()

    def play(self, bodies: Iterable[PathFollower]) -> None:
        for first in bodies:
            # A stack, since a queue can be longer than Python lets calls nest.
            stack, jams = {first: None}, 0
            while stack:
                me = next(reversed(stack))
                other = self._try_step(me) if self._is_ready(me) else None
                if other is None:
                    del stack[me]
                elif other not in stack and self._is_ready(other):
                    stack[other] = None
                elif self._tried.get(me) is not me.course and jams < 3 * len(stack):
                    course, theirs, jams = me.course, other.course, jams + 1
                    self._on_jam(me)
                    if other.course is theirs or other in stack:
                        self._tried[me] = course
                else:
                    self._tried[me] = me.course

    def _is_ready(self, me: PathFollower) -> bool:
        course = me.course
        is_fresh = me not in self.stepped and self._tried.get(me) is not course
        is_fresh = is_fresh and self._walls_met.get(me, 0) < MOST_WALLS
        return bool(course.points) and is_fresh and course.link_ends is None and self._is_due(me)

    def _try_step(self, me: PathFollower) -> PathFollower | None:
        """Step, opening any door on the way; or else return who is in the way, if anyone."""
        body, here, there = me.body, me.where, me.course.points[0]
        if me.grid and body.look_until < me.clock.tick:
            body.facing = me.grid.facing(bearing(here, there))
        if not (me.level.body_clear(here, there, body.radius) or self._opens_the_way(me, there)):
            return None
        if other := self._occupant(me, there):
            body.other, body.bump = other.row, math.dist(here, there) * (other.body.kind == INTRUDER)
            return other
        self._standing[tile_at(here)].remove(me)
        self._standing[tile_at(there)].append(me)
        self.stepped.add(me)
        me.step_to(there)
        return None

    def _opens_the_way(self, me: PathFollower, there: Point) -> bool:
        here, radius, course = me.where, me.body.radius, me.course
        # A wall may have been built since the route was found. An intruder may have been put against one.
        x, y = there if me.body.kind == INTRUDER else here
        if not body_clear(me.level.barriers, FIXED, x, y, there[0], there[1], radius):
            me.body.other, self._tried[me] = NOBODY, course
            self._walls_met[me] += 1
            self._on_jam(me)
            return False
        middle = (here[0] + there[0]) / 2, (here[1] + there[1]) / 2
        for door in self._around(there, radius + 1):
            is_shut = me.level.doors.get(door, Door.OPEN) != Door.OPEN
            # Someone on whom a door has shut can still walk out of it.
            if is_shut and min(_gap(there, door), _gap(middle, door)) < radius <= _gap(here, door):
                me.at_door(door)
        return me.course is course

    def _occupant(self, me: PathFollower, spot: Point) -> PathFollower | None:
        for tile in self._around(spot, me.body.radius + self._widest):
            for other in self._standing.get(tile, ()):
                if other is not me and math.dist(tile, spot) < me.body.radius + other.body.radius:
                    return other
        return None

    def _around(self, spot: Point, reach: float) -> Iterable[Cell]:
        (x, y), span = tile_at(spot), math.ceil(reach) - 1
        return product(range(x - span, x + span + 1), range(y - span, y + span + 1))


def _gap(spot: Point, tile: Cell) -> float:
    return math.hypot(*(max(abs(spot[axis] - tile[axis]) - 0.5, 0) for axis in (0, 1)))
