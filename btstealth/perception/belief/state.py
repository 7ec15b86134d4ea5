"""A belief as a guard's memory holds it."""

from bisect import bisect_right
from functools import cached_property
from typing import Self

import numpy as np
from msgspec import Struct

from btstealth.geometry import Point
from btstealth.level.tiles import Cell, Floats, Ints
from btstealth.perception.belief.ground import NOWHERE, Ground, lay_out
from btstealth.perception.belief.spreading import FLEEING, STEP_SECONDS, Mass


class Belief(Struct, dict=True):
    """The chance that a target is on each tile near where it was last known to be, at `time`."""

    target: str
    origin: Point
    time: float
    speed: float
    tile_bytes: bytes
    cost_bytes: bytes
    appeal_bytes: bytes
    links: list[tuple[int, int]]
    # Never scaled back up to 1, so that two hunters' beliefs can be compared tile by tile.
    mass_bytes: bytearray
    steps: int = 0
    # The node being made for, and the step at which it was chosen.
    goal: int = NOWHERE
    chosen_at: int = -1
    # The doors whose state has yet to be taken into account: node, tile and cost.
    unread_doors: list[tuple[int, Cell, float]] = []
    # The nodes of hiding places that the guard has thought of, and of those that it has not.
    hiding_places: list[tuple[int, Cell]] = []
    overlooked: list[int] = []
    # When it, or a mate, opened each that it has no reason to open again yet.
    opened: dict[int, float] = {}
    # The time before which it keeps to open ground.
    opens_from: float = 0.0
    # Tiles where someone would not let the guard by.
    barred: list[Cell] = []
    # When it last found no way to a goal, for the latest few.
    rebuffs: list[float] = []
    # The angle most worth a look from where the guard stands.
    look: float | None = None
    # Whether the guard has got as far as the ground that it covers.
    is_reached: bool = False
    cut_bytes: bytes = b""
    # When it next moves on. Until then its guard may sleep.
    thinks_at: float = 0.0
    # Where newer news puts the target, while that is too far off to be worth a belief of its own.
    lead: Point | None = None

    @classmethod
    def over(cls, ground: Ground, target: str, origin: Point, time: float, speed: float) -> Self:
        """A belief that the target is just setting out from the ground's first node."""
        tiles, costs, appeal = ground.tiles.tobytes(), ground.costs.tobytes(), ground.appeal.tobytes()
        belief = cls(
            target, origin, time, speed, tiles, costs, appeal, ground.links, bytearray(3 * len(appeal))
        )
        belief.ground, belief.cut_bytes = ground, ground.cuts.tobytes()
        belief.mass[FLEEING, 0] = 1
        return belief

    @cached_property
    def ground(self) -> Ground:
        return lay_out(self.tile_bytes, self.cost_bytes, self.appeal_bytes, self.links, self.cut_bytes)

    @cached_property
    def mass(self) -> Mass:
        return np.frombuffer(self.mass_bytes, np.float32).reshape(3, len(self.ground.tiles))

    def reach(self, steps: float) -> float:
        """How far the target can have gone after so many steps."""
        return self.speed * STEP_SECONDS * steps + 1.5

    def nodes_within(self, cost: float) -> int:
        """How many nodes are this near the origin. They come first, so work on them can stop there."""
        return bisect_right(self.ground.costs.data, cost)

    def spot(self, node: int) -> Point:
        x, y = self.ground.tiles[node].tolist()
        return float(x), float(y)

    def chances(self) -> tuple[Ints, Floats]:
        """Tiles as rows of (x, y), and the probability of each."""
        mass = self.mass.sum(0, np.float64)
        return self.ground.tiles, mass / (mass.sum() or 1)
