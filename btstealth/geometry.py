"""Small sums on points and angles. Angles are degrees, 0 east and 90 south."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeGuard

from btstealth.errors import InputError
from btstealth.level import subkernel, tile_at
from btstealth.level.tiles import Point as Point
from btstealth.level.tiles import as_point as as_point


def is_pair(value: Any) -> TypeGuard[list[float]]:
    """Whether a value of unknown type is two numbers, and so may be a position."""
    return (
        isinstance(value, list | tuple) and len(value) == 2 and all(type(it) in (int, float) for it in value)
    )


def as_angle(value: float) -> float:
    try:
        if math.isfinite(value):
            return float(value) % 360
    except (TypeError, OverflowError):
        pass
    raise InputError(f"an angle must be a finite number, not {value!r}")


@subkernel
def length(x: float, y: float) -> float:
    """For kernels: quicker than `hypot`, and rounded the same way on every machine."""
    return math.sqrt(x * x + y * y)


def label(point: Point) -> str:
    """The tile under a point, as messages name it."""
    return str(tile_at(point))


def bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) % 360


@subkernel
def turn_between(start: float, end: float) -> float:
    """The shortest signed turn from one angle to another."""
    return end - start - 360 * math.floor((end - start + 180) / 360)


def ahead(point: Point, angle: float, distance: float) -> Point:
    radians = math.radians(angle)
    # Rounded, so that the four compass directions stay exactly on their row or column.
    return (
        round(point[0] + distance * math.cos(radians), 9),
        round(point[1] + distance * math.sin(radians), 9),
    )


def along_and_across(origin: Point, angle: float, point: Point) -> Point:
    """How far `point` lies ahead of `origin` in a direction, and how far to either side."""
    ux, uy = ahead((0, 0), angle, 1)
    dx, dy = point[0] - origin[0], point[1] - origin[1]
    return dx * ux + dy * uy, abs(dy * ux - dx * uy)


def compass(angle: float) -> str:
    names = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
    return names[round(angle / 45) % 8]


def nearest_on_line(line: Sequence[Point], point: Point) -> Point:
    """The spot on a polyline that is closest to `point`."""
    best, (x, y) = line[0], point
    least = math.dist(best, point)
    for (ax, ay), (bx, by) in pairwise(line):
        dx, dy = bx - ax, by - ay
        share = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1)
        share = 0 if share < 0 else 1 if share > 1 else share
        spot = (ax + share * dx, ay + share * dy)
        if (distance := math.dist(spot, point)) < least:
            best, least = spot, distance
    return best


def distance_to_line(line: Sequence[Point], point: Point) -> float:
    return math.dist(nearest_on_line(line, point), point)


def line_length(line: Sequence[Point]) -> float:
    return sum(math.dist(start, end) for start, end in pairwise(line))
