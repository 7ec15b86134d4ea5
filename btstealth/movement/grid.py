"""The rules of a turn-based world: tile centres, four or eight facings, and the ticks at which steps fall."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from btstealth.geometry import Point
from btstealth.level import Cell, Level, Route, tile_at

# At the usual speeds, a walker covers one tile in this long and a runner two.
TURN_SECONDS = 0.5


def centre_of(spot: Point) -> Point:
    x, y = tile_at(spot)
    return float(x), float(y)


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
        route = level.route(start, goal, radius, avoid, shortcut=shortcut, directions=self.directions)
        if route is None:
            return None
        # Waypoints need not be on centres, and two can share a tile.
        points = np.floor(np.vstack([start, route.points]) + 0.5)
        moves = (points[1:] != points[:-1]).any(1)
        return route._replace(points=points[1:][moves], links=route.links[moves])
