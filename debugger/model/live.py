"""A run that is simulated here, and the what-ifs that branch from any run."""

import copy
import math
import time
from collections.abc import Callable, Collection
from typing import Any

from btstealth.errors import InputError
from btstealth.perception.hearing import Sound
from btstealth.storage.saves import encode_state
from btstealth.tree import Library
from btstealth.world.world import World

from .checkpoints import Checkpoints
from .outline import TreePass
from .run import Crash, Run, TickContents
from .story import EDIT, LogEntry, Story

# Something done between two ticks: an input for `World.apply`, or a move to other trees.
Change = dict[str, Any] | Library
UNREPEATABLE = (
    "This run came out differently when replayed: a node uses the clock, global random or outside state."
)


class LiveRun(Run):
    """Checkpoints, and the changes made between ticks. Before tick `origin` it is its parent."""

    def __init__(self, name: str, world: World, parent: Run | None = None, *, may_step: bool = False) -> None:
        """Unless it `may_step` the world, it leaves that as it is and works on copies."""
        story = parent.story.copy_until(world.tick) if parent else Story()
        super().__init__(name, world.settings, parent.source if parent else world.source, story)
        self.parent = parent
        self.origin = self.last = self.seen = world.tick
        self.first = parent.first if parent else world.tick
        self.changes: dict[int, list[Change]] = {}
        self.checkpoints = Checkpoints()
        self.checkpoints.save(world)
        if parent is None and not self.checkpoints.kept:
            encode_state(world.simulation)  # to raise why there would be no way back to the start
        self.ends = parent.ends if parent else world.tick + world.ticks_in(world.settings.seconds)
        self._spacing = min(300, max(30, len(world.guards)))
        self._scout = world if may_step else None
        self._present: set[str] = set()
        self._note_orders(world, world.guards)

    def extend_to(self, tick: int) -> int:
        if tick > self.last + 1:
            self.look_ahead(tick)
        elif tick > self.last and not self.crash:
            self._reach(tick, [guard.name for guard in self._watched])
        return super().extend_to(tick)

    def look_ahead(self, until: int, seconds: float = math.inf) -> bool:
        if self.crash or self.last >= until:
            return False
        deadline = time.perf_counter() + seconds
        if self._scout is None or self._scout.tick != self.last:
            self._scout = self.world_at(self.last)
        while self.last < until and not self.crash and time.perf_counter() < deadline:
            self._advance(self._scout)
        return True

    def look(self, tick: int, guard: str | None) -> TickContents:
        if self.parent and tick < self.origin:
            return self.parent.look(tick, guard)
        return TickContents.of(self._reach(tick), guard)

    def passes(self, guards: Collection[str], first: int, last: int) -> dict[str, list[TreePass]]:
        own = super().passes(guards, max(first, self.origin + 1), last)
        if self.parent is None or first > self.origin:
            return own
        earlier = self.parent.passes(guards, first, min(last, self.origin))
        return {guard: earlier[guard] + own[guard] for guard in guards}

    def sounds(self, first: int, last: int) -> list[tuple[int, Sound]]:
        earlier = self.parent.sounds(first, min(last, self.origin)) if self.parent else []
        coming = [
            (last, Sound(change["at"], change["radius"], change["what"]))
            for change in self.changes.get(last, ())
            if isinstance(change, dict) and change["kind"] == "noise"
        ]
        return earlier + super().sounds(max(first, self.origin + 1), last) + coming

    def world_at(self, tick: int) -> World:
        if self.parent and tick < self.origin:
            return self.parent.world_at(tick)
        if checkpoint := self.checkpoints.before(tick):
            world = checkpoint.rebuild()
        else:
            assert self.parent
            world = self.parent.world_at(self.origin)
        self._repeat_changes(world)
        while world.tick < tick and not (self.crash and world.tick >= self.crash.tick):
            self._advance(world)
        return world

    def just_after(self, tick: int) -> World:
        return (
            self.parent.just_after(tick) if self.parent and tick <= self.origin else super().just_after(tick)
        )

    def inputs(self, last: int) -> list[tuple[int, dict[str, Any]]]:
        # A live parent's changes at the origin are part of this run; a recording's come after the branch.
        shared = self.origin + isinstance(self.parent, LiveRun)
        earlier = self.parent.inputs(min(last, shared)) if self.parent else []
        own = ((tick, change) for tick, changes in self.changes.items() for change in changes)
        return earlier + [(tick, change) for tick, change in own if tick < last and isinstance(change, dict)]

    def edit(self, tick: int, label: str, action: Callable[[World], object]) -> bool:
        """Do something to the world after a tick, in place of all that followed. False if it did nothing."""
        world = self._reach(tick)
        changes: list[Change] = []
        trees, self._world = world.library.trees, None
        listeners = world.simulation.dispatcher.after
        listeners.append(lambda command: changes.append(copy.deepcopy(command.to_dict())))
        action(world)
        listeners.pop()
        self._world = world
        if world.library.trees is not trees:
            changes.append(copy.copy(world.library))
        if changes:
            self._end_at(tick)
            self.changes.setdefault(tick, []).extend(changes)
            if label:
                self.story.add(LogEntry(tick, "you", EDIT, label))
        return bool(changes)

    def _end_at(self, tick: int) -> None:
        if tick < self.last:
            self.story.end_at(tick)
            self.checkpoints.end_at(tick)
            self._passes = {key: passes for key, passes in self._passes.items() if key[1] <= tick}
            self._sounds = {}
        self.last, self.seen, self.crash, self._scout = tick, min(self.seen, tick), None, None

    def _advance(self, world: World) -> World:
        try:
            world.step()
        except Exception as error:
            self._note_crash(world, error)
            return world
        self._tell(world)
        if world.tick % self._spacing == 0:
            self.checkpoints.save(world)
        self._repeat_changes(world)
        return world

    def _note_crash(self, world: World, error: Exception) -> None:
        if world.tick < self.last:
            self._end_at(world.tick)
        if world.tick > self.last:
            self._tell(world)
        self.crash = Crash.of(world.tick, error)

    def _tell(self, world: World) -> None:
        """Add a new tick to the story, or check a repeated one against it."""
        tick, story = world.tick, self.story
        entries = [LogEntry.of(tick, event) for event in world.events]
        if tick <= self.last:
            remembered = story.entries and story.entries[0].tick < tick
            if remembered and entries != [entry for entry in story.at(tick) if entry.kind != EDIT]:
                self.warning = UNREPEATABLE
            return
        self.last = tick
        for entry in entries:
            story.add(entry)
        if self._present != world.guards.keys():
            self._note_orders(world, [*story.lanes, *world.guards])
        elif entries:
            self._note_orders(world, [it.actor for it in entries if it.order and it.actor in world.guards])

    def _note_orders(self, world: World, names: Collection[str]) -> None:
        self._present = set(world.guards)
        for name in names:
            orders = world.guards[name].orders.names if name in world.guards else []
            self.story.note_order(world.tick, name, orders[-1] if orders else "")

    def _repeat_changes(self, world: World) -> None:
        for change in self.changes.get(world.tick, ()):
            if isinstance(change, dict):
                world.apply(copy.deepcopy(change))
            else:
                world.simulation.move_to(copy.copy(change))


def reload_trees(world: World) -> None:
    """Move a world to the tree files as they are now, or raise what is wrong with them."""
    pending = len(world.simulation.events.pending)
    if not world.reload() and len(world.simulation.events.pending) > pending:
        raise InputError(world.simulation.events.pending[-1].reason.removeprefix("kept the old trees: "))
