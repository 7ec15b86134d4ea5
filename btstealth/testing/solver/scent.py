"""Where the player's scent would be picked up, found by playing a second world as far ahead as it lingers."""

import functools
from collections.abc import Callable

import numpy as np

from btstealth.level import Cell
from btstealth.level.tiles import Ints, Mask
from btstealth.perception.emitters import StimulusSpec, aired_tiles
from btstealth.world.world import World

SCENT = StimulusSpec(kind="scent", at=(0, 0))
# Tiles by which the player keeps out of range, since neither it nor the guard is at a tile's centre.
SCENT_MARGIN = 1.5


class ScentForecast:
    """`step(world, tick)` plays a tick of `scout`, a world with no player in it."""

    def __init__(self, scout: World, lingers: int, step: Callable[[World, int], object]) -> None:
        self._scout, self._lingers, self._step, self._tick = scout, lingers, step, 0
        # The last tick in which each tile is within range of a guard who can smell.
        self._sniffed = np.zeros(scout.level.tiles.shape, np.int32)
        self._range_of = functools.lru_cache(1024)(self._find_range)

    def tiles_to_avoid(self, tick: int) -> Mask:
        scout, level = self._scout, self._scout.level
        while self._tick < tick + self._lingers:
            self._tick += 1
            self._step(scout, self._tick)
            for perceiver in scout.simulation.perception.having_sense.get(SCENT.kind, {}).values():
                if not (guard := scout.guards[perceiver.actor.name]).knocked_out:
                    tiles = self._range_of(guard.tile, level.version, level.door_version)
                    self._sniffed[tiles[:, 1], tiles[:, 0]] = self._tick
        return self._sniffed >= tick

    def _find_range(self, tile: Cell, *versions: int) -> Ints:
        return aired_tiles(self._scout.level, tile, SCENT.radius + SCENT_MARGIN)
