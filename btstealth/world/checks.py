"""Checking specs against a level and a library of trees."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from btstealth.errors import Fault, nobody_called
from btstealth.geometry import Point, label
from btstealth.guard.spec import GuardSpec
from btstealth.level import Cell, Level, tile_at
from btstealth.movement.script import IntruderSpec
from btstealth.tree import Library

# The arguments of the standing orders that name somewhere to go.
DESTINATIONS = {"patrol": "route", "stand": "at", "walk": "to"}
_ROUTES_BEFORE_A_FLOOD = 40


class Connectivity:
    """Whether a body can get from place to place. After some routes, one flood answers for most others."""

    def __init__(self, level: Level) -> None:
        self.level, self._routes = level, 0
        self._joined = np.zeros(level.tiles.shape, np.bool_)

    def joins(self, start: Point, goal: Point, radius: float) -> bool:
        self._routes += 1
        if self._routes == _ROUTES_BEFORE_A_FLOOD and not self.level.obstacles:
            xs, ys = self.level.reachable(start, math.inf)[0].T
            self._joined[ys, xs] = True
        is_known = radius <= 0.5 and all(self._joined[tile_at(it)[::-1]] for it in (start, goal))
        return is_known or self.level.route(start, goal, radius) is not None


def name_used_twice(name: str) -> Fault:
    return Fault(f"the name {name!r} is used twice", place="name")


def standing_place(level: Level, spec: GuardSpec) -> Point | None:
    """Where a new guard stands: `at` may be too near an obstacle, or a wall if the guard is wide."""
    is_free = not (level.obstacles or spec.radius > 0.5) or spec.fixed
    return spec.at if is_free else level.nearest_fit(spec.at, spec.radius)


def guard_faults(level: Level, library: Library, spec: GuardSpec) -> Iterator[Fault]:
    yield from (faults := list((map_faults if spec.fixed else floor_faults)(level, spec.at, "at")))
    if not (faults or standing_place(level, spec)):
        yield Fault(f"there is no room at {label(spec.at)} for a body of radius {spec.radius:g}", place="at")
    for index, key in enumerate(spec.keys):
        yield from door_faults(level, key, f"keys[{index}]")
    yield from spec.tree_faults(library)


def destination_faults(ways: Connectivity, library: Library, spec: GuardSpec) -> Iterator[Fault]:
    """Places in a guard's standing order that it could not reach even with every door open."""
    name = (spec.order or {}).get("type", "")
    if spec.fixed or (key := DESTINATIONS.get(name)) is None:
        return
    value = library.trees[name].check_args(spec.standing_order()[1]).get(key)
    if value is None:
        return
    if not value:
        yield Fault("needs at least one waypoint", place=f"order.{key}")
    spots = {f"[{index}]": spot for index, spot in enumerate(value)} if key == "route" else {"": value}
    for index, spot in spots.items():
        at = spot["at"] if isinstance(spot, dict) else spot
        yield from _route_faults(ways, spec.at, at, spec.radius, f"order.{key}{index}")


def script_faults(ways: Connectivity, spec: IntruderSpec) -> Iterator[Fault]:
    yield from (start := list(floor_faults(ways.level, spec.at, "at")))
    for index, step in enumerate(() if start else spec.script):
        if goal := step.walk or step.run:
            yield from _route_faults(
                ways, spec.at, goal, spec.radius, f"script[{index}].{'walk' if step.walk else 'run'}"
            )


def squad_faults(squad: str | None, squads: Collection[str]) -> Iterator[Fault]:
    if squad is not None and (not isinstance(squad, str) or squad not in squads):
        yield Fault(nobody_called(squad, "squad", squads))


def map_faults(level: Level, spot: Point, place: str) -> Iterator[Fault]:
    if not (-0.5 <= spot[0] < level.width - 0.5 and -0.5 <= spot[1] < level.height - 0.5):
        yield Fault(f"{label(spot)} is off the map, which is {level.width} by {level.height}", place=place)


def floor_faults(level: Level, spot: Point, place: str) -> Iterator[Fault]:
    if not level.is_walkable(spot):
        on_map = -0.5 <= spot[0] < level.width - 0.5 and -0.5 <= spot[1] < level.height - 0.5
        where = "in a wall" if on_map else f"off the map, which is {level.width} by {level.height}"
        floor: Point = level.nearest_walkable(spot)
        if not level.is_walkable(floor):  # an obstacle covers that tile's centre
            x, y = level.nearest_fit(floor) or floor
            floor = round(x, 2), round(y, 2)
        yield Fault(f"{label(spot)} is {where}; the nearest floor is {floor}", place=place)


def door_faults(level: Level, tile: Cell, place: str) -> Iterator[Fault]:
    if tile not in level.doors:
        nearest = min(
            level.doors, key=lambda door: abs(door[0] - tile[0]) + abs(door[1] - tile[1]), default=None
        )
        yield Fault(
            f"there is no door at {tile}" + (f"; the nearest is {nearest}" if nearest else ""), place=place
        )


def _route_faults(
    ways: Connectivity, start: Point, goal: Point, radius: float, place: str
) -> Iterator[Fault]:
    yield from (faults := list(floor_faults(ways.level, goal, place)))
    if not faults and not ways.joins(start, goal, radius):
        yield Fault(f"{label(goal)} cannot be reached from {label(start)}: walls are in the way", place=place)
