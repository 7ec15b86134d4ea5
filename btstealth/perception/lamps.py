"""Lamps, which light dark floor within their radius and in their line of sight."""

import numpy as np
from msgspec import Struct

from btstealth.actors.profile import Amount, Spot
from btstealth.geometry import Point
from btstealth.level import Cell, tile_at

LAMP_RADIUS = 4.0


class Lamp(Struct, frozen=True, forbid_unknown_fields=True):
    at: Spot
    radius: Amount = LAMP_RADIUS
    on: bool = True


class Lamps(dict[Cell, Lamp]):
    """The lamps by tile. `lit` has a row of x, y and radius for each that is on."""

    def __init__(self) -> None:
        self.lit = np.empty((0, 3))

    def put(self, lamp: Lamp) -> None:
        self[tile_at(lamp.at)] = lamp
        rows: list[tuple[float, float, float]] = [
            (*each.at, each.radius) for each in self.values() if each.on
        ]
        self.lit = np.array(rows, np.float64).reshape(-1, 3)

    def at(self, spot: Point) -> Lamp | None:
        return self.get(tile_at(spot))
