"""An intruder played from the keyboard."""

import math
from dataclasses import dataclass

from btstealth.actors.bodies import GUARD
from btstealth.geometry import Point
from btstealth.level import Door, tile_at
from btstealth.world.intruder import Intruder
from btstealth.world.world import World


@dataclass
class IntruderDriver:
    name: str
    direction: tuple[int, int] = (0, 0)
    running: bool = False

    def take_over(self, world: World) -> None:
        intruder = world.intruders[self.name]
        if intruder.caught:
            intruder.release()
        intruder.position = intruder.position

    def move(self, world: World) -> None:
        """One tick's step. It slides along walls, rounds the edges of doorways and opens unlocked doors."""
        intruder, (dx, dy) = world.intruders.get(self.name), self.direction
        if intruder is None or intruder.caught:
            return
        (x, y), spec = intruder.position, intruder.spec
        stride = (spec.run_speed if self.running else spec.walk_speed) / world.settings.tick_rate
        for door in (tile_at((x + dx * 0.8, y)), tile_at((x, y + dy * 0.8))):
            if world.level.doors.get(door) == Door.SHUT:
                world.open(door)
        share = stride / (math.hypot(dx, dy) or 1)
        tries = [(x + dx * share, y + dy * share), (x + dx * stride, y), (x, y + dy * stride)]
        column, row = tile_at((x, y))
        if world.level.body_fits((column + dx, row + dy), spec.radius):
            tries.append((x + max(-stride, min(column - x, stride)), y + max(-stride, min(row - y, stride))))
        spots = (
            (round(to_x, 4), round(to_y, 4)) for to_x, to_y in tries if (dx or dy) and (to_x, to_y) != (x, y)
        )
        intruder.position = next((spot for spot in spots if _is_free(world, intruder, spot)), (x, y))


def _is_free(world: World, intruder: Intruder, spot: Point) -> bool:
    here, radius, level = intruder.position, intruder.spec.radius, world.level
    if not level.body_fits(here, radius):  # a door has shut on it, so any way out will do
        return world.level.is_walkable(spot)
    return level.body_clear(here, spot, radius) and not world.simulation.bodies.overlapping(
        spot, radius, GUARD
    )
