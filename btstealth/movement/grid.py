"""The rules of a turn-based world: tile centres, four or eight facings, and the ticks at which steps fall."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from btstealth.geometry import Point
from btstealth.level import Cell, Level, Route, tile_at
from btstealth.level.barriers import FIXED
from btstealth.level.collision import body_clear

# At the usual speeds, a walker covers one tile in this long and a runner two.
TURN_SECONDS = 0.5
# Routes tried, where obstacles leave room in a tile but not at its centre.
MOST_DETOURS = 32


def centre_of(spot: Point) -> Point:
    x, y = tile_at(spot)
    return float(x), float(y)


def can_step(level: Level, start: Point, end: Point, radius: float) -> bool:
    """Whether a body can go straight from one spot to another, if the doors are open."""
    x0, y0, x1, y1 = map(float, (*start, *end))
    return body_clear(level.barriers, FIXED, x0, y0, x1, y1, radius)


class Grid(NamedTuple):
    directions: int
    ticks_a_turn: int

    @property
    def longest_step(self) -> float:
        return math.sqrt(self.directions / 4)

    def facing(self, angle: float) -> float:
        """The allowed facing that is nearest an angle."""
        return math.floor(angle * self.directions / 360 + 0.5) % self.directions * 360 / self.directions

    def steps_due(self, speed: float, tick: int) -> int:
        """Steps fall a quarter and three quarters through a turn, so guards look before and after each."""
        before, now = ((4 * it + self.ticks_a_turn) // (2 * self.ticks_a_turn) for it in (tick - 1, tick))
        stride = speed * TURN_SECONDS / 2
        return math.floor(now * stride + 1e-9) - math.floor(before * stride + 1e-9)

    def route(
        self, level: Level, start: Point, goal: Point, radius: float, avoid: Sequence[Cell], shortcut: bool
    ) -> Route | None:
        """A route whose every leg is a step from one tile's centre to the next, or a link."""
        closed, directions, start = list(avoid), self.directions, centre_of(start)
        for _ in range(MOST_DETOURS):
            route = level.route(start, goal, radius, closed, shortcut=shortcut, directions=directions)
            if route is None:
                break
            points = np.floor(np.vstack([start, route.points]) + 0.5)
            moves = (points[1:] != points[:-1]).any(1)
            route = route._replace(points=points[1:][moves], links=route.links[moves])
            if radius <= 0.5 and not level.obstacles:
                return route
            legs = zip(pairwise([start, *route.points.tolist()]), route.links.tolist(), strict=True)
            barred = [(a, b) for (a, b), link in legs if not can_step(level, b if link else a, b, radius)]
            if not barred:
                return route
            unfit = [tile_at(b) for _, b in barred if not can_step(level, b, b, radius)]
            if unfit or directions == 4:
                closed += unfit or [tile_at(barred[0][1])]
            else:
                directions = 4
        return None
