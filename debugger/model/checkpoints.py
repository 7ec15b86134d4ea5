"""Saved states of a live run, from which any of its ticks can be simulated again."""

import copy
from bisect import bisect_right, insort
from dataclasses import dataclass
from operator import attrgetter

from btstealth.level import Cell, Door, Level
from btstealth.storage.saves import encode_state
from btstealth.tree import Library, UnsaveableError
from btstealth.world.world import World, rebuild

from .story import by_tick

MOST_CHECKPOINTS = 200
MOST_BYTES = 32 * 2**20


@dataclass
class Checkpoint:
    tick: int
    state: bytes
    # Shared by every checkpoint until a tile or the graph changes, so the doors are kept apart.
    level: Level
    doors: dict[Cell, Door]
    door_version: int
    library: Library

    def rebuild(self) -> World:
        level = self.level.copy()
        for door, state in self.doors.items():
            level.set_door(door, state)
        level.door_version = self.door_version
        return rebuild(self.state, level, copy.copy(self.library))


class Checkpoints:
    """A bounded set: close together near the tick last saved, and ever sparser away from it."""

    def __init__(self) -> None:
        self.kept: list[Checkpoint] = []

    def before(self, tick: int) -> Checkpoint | None:
        """The latest one at or before a tick."""
        index = bisect_right(self.kept, tick, key=by_tick)
        return self.kept[index - 1] if index else None

    def save(self, world: World) -> None:
        earlier, level = self.before(world.tick), world.level
        if earlier and earlier.tick == world.tick:
            return
        try:
            state = encode_state(world.simulation)
        except UnsaveableError:
            return  # the tick can still be reached from an earlier one
        versions = attrgetter("version", "attribute_version")
        shared = earlier.level if earlier and versions(earlier.level) == versions(level) else level.copy()
        doors, library = level.doors.copy(), copy.copy(world.library)
        saved = Checkpoint(world.tick, state, shared, doors, level.door_version, library)
        insort(self.kept, saved, key=by_tick)
        while len(self.kept) > MOST_CHECKPOINTS or (len(self.kept) > 8 and self._bytes() > MOST_BYTES):
            del self.kept[self._least_missed(world.tick)]

    def end_at(self, tick: int) -> None:
        del self.kept[bisect_right(self.kept, tick, key=by_tick) :]

    def _bytes(self) -> int:
        levels = {id(it.level): it.level for it in self.kept}
        grids = sum(8 * level.width * level.height for level in list(levels.values())[1:])
        return grids + sum(len(it.state) + 40 * len(it.doors) for it in self.kept)

    def _least_missed(self, near: int) -> int:
        ticks = [checkpoint.tick for checkpoint in self.kept]
        return min(
            range(1, len(ticks) - 1),
            key=lambda index: (ticks[index + 1] - ticks[index - 1]) / (abs(ticks[index] - near) + 1) ** 0.5,
        )
