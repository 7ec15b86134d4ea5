"""Lamps, which light dark floor within their radius and in their line of sight."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from msgspec import Struct

from btstealth.level import Cell, tile_at
from btstealth.level.tiles import Floats
from btstealth.state import Saved, Stateful
from btstealth.validation import Amount, Spot

LAMP_RADIUS = 4.0


class Lamp(Struct, frozen=True, forbid_unknown_fields=True):
    """It lights the dark floor that is within `radius` and in its line of sight."""

    at: Spot
    radius: Amount = LAMP_RADIUS
    on: bool = True


class Lamps(Stateful):
    by_tile: Saved[dict[Cell, Lamp]]

    def __init__(self, lamps: Iterable[Lamp] = ()) -> None:
        self.by_tile = {tile_at(lamp.at): lamp for lamp in lamps}

    @cached_property
    def lit(self) -> Floats:
        """A row of x, y and radius for each lamp that is on."""
        rows = [(*lamp.at, lamp.radius) for lamp in self.by_tile.values() if lamp.on]
        return np.array(rows, np.float64).reshape(-1, 3)

    def put(self, lamp: Lamp) -> None:
        self.by_tile[tile_at(lamp.at)] = lamp
        vars(self).pop("lit", None)
