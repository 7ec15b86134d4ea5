"""A run that can be looked at at any tick, whether it is simulated or recorded."""

import math
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import py_trees

import btstealth
from btstealth.guard.guard import Guard
from btstealth.guard.root import TreeRun
from btstealth.level import Level
from btstealth.perception.hearing import Sound
from btstealth.storage.frames import Frame
from btstealth.storage.settings import Settings
from btstealth.tree import NodeError
from btstealth.world.showing import take_frame
from btstealth.world.world import World

from .outline import TreeOutline, TreePass, outline_of
from .story import Story

# Ticks of one guard's node visits that are kept.
KEPT_PASSES = 1500
# Going further ahead than this, it is quicker to start from a saved state.
NEAR = 120
# Calls in these folders only lead to the user's code, so a traceback leaves them out.
_ENGINES = {Path(btstealth.__file__).parent / "tree", Path(py_trees.__file__).parent, Path(__file__).parent}


class TickContents(NamedTuple):
    """One tick. The level and world are for reading, until the run is next asked for anything."""

    frame: Frame
    level: Level
    outline: Callable[[str], TreeOutline]
    # None for a recording that cannot be simulated again.
    world: World | None

    @classmethod
    def of(cls, world: World, guard: str | None) -> "TickContents":
        frame, library = take_frame(world.simulation, [guard] if guard else []), world.library
        return cls(frame, world.level, lambda name: outline_of(library.tree(name), library), world)


@dataclass
class Crash:
    """An exception that ended a run. `node` is set when a node raised it."""

    tick: int
    summary: str
    traceback: str
    node: NodeError | None

    @classmethod
    def of(cls, tick: int, error: Exception) -> "Crash":
        node = error if isinstance(error, NodeError) else None
        cause = (node.__cause__ or node) if node else error
        report = traceback.TracebackException.from_exception(cause)
        report.stack[:] = [call for call in report.stack if not _is_in_an_engine(call.filename)]
        if node:
            report.stack[:] = report.stack if node.__cause__ else []
            node = NodeError(*node.args)  # without its traceback, which holds the whole world
        # Lines of carets are left out, since they line up only in a terminal.
        lines = [line for line in "".join(report.format()).splitlines() if line.strip(" ~^")]
        return cls(tick, node.cause if node else f"{type(error).__name__}: {error}", "\n".join(lines), node)


def _is_in_an_engine(file: str) -> bool:
    return file.startswith("<btstealth") or not _ENGINES.isdisjoint(Path(file).parents)


class Run(ABC):
    """Nothing is stored for each tick: a world is brought to it, and watched on the way."""

    def __init__(self, name: str, settings: Settings, source: Path | None, story: Story) -> None:
        self.name = name
        self.settings = settings
        self.source = source
        self.story = story
        self.first = self.last = 0
        # The tick at which playing stops, though a live run can be played on.
        self.ends = 0
        # The furthest tick that the user has been to.
        self.seen = 0
        self.has_branches = False
        self.crash: Crash | None = None
        # Something that the user should know about this run.
        self.warning = ""
        self._world: World | None = None
        self._watched: dict[Guard, list[TreeRun]] = {}
        self._passes: dict[tuple[str, int], list[TreePass]] = {}
        self._sounds: dict[int, list[Sound]] = {}

    @property
    def planned(self) -> int:
        """The tick at which the timeline ends."""
        return max(self.last, self.ends)

    @property
    def goes_on(self) -> bool:
        """Whether ticks past the last can be simulated."""
        return self.crash is None

    def extend_to(self, tick: int) -> int:
        """The nearest tick that the run has, after simulating up to it if it can."""
        return max(self.first, min(tick, self.last))

    def look_ahead(self, until: int, seconds: float = math.inf) -> bool:
        """Simulate towards a tick for at most this much real time. Returns whether there was any to do."""
        return False

    @abstractmethod
    def look(self, tick: int, guard: str | None) -> TickContents:
        """A tick, with the detail of at least this guard."""

    @abstractmethod
    def world_at(self, tick: int) -> World:
        """A new world as it was after a tick."""

    @abstractmethod
    def inputs(self, last: int) -> list[tuple[int, dict[str, Any]]]:
        """What was done to the world before tick `last`, each with the tick that it followed."""

    @abstractmethod
    def _advance(self, world: World) -> World:
        """The world a tick later."""

    def just_after(self, tick: int) -> World:
        """A new world that has itself run a tick, and so still has what lasts only for that one."""
        return self._advance(self.world_at(tick - 1))

    def passes(self, guards: Collection[str], first: int, last: int) -> dict[str, list[TreePass]]:
        """What some guards' trees did from one tick to another, oldest first."""
        ticks = range(max(first, self.first + 1), last + 1)
        if missing := [tick for tick in ticks for guard in guards if (guard, tick) not in self._passes]:
            self._reach(missing[0] - 1)
            self._reach(missing[-1], guards)
        found: dict[str, list[TreePass]] = {guard: [] for guard in guards}
        for guard in guards:
            for tick in ticks:
                self._passes[guard, tick] = self._passes.pop((guard, tick), [])  # now the newest
                found[guard] += self._passes[guard, tick]
        if len(self._passes) > 2 * KEPT_PASSES:
            self._passes = dict(list(self._passes.items())[-KEPT_PASSES:])
        return found

    def sounds(self, first: int, last: int) -> list[tuple[int, Sound]]:
        """The sounds made from one tick to another, each with its tick."""
        ticks = range(max(first, self.first + 1), last + 1)
        if len(self._sounds) > KEPT_PASSES:
            self._sounds = {tick: made for tick, made in self._sounds.items() if tick in ticks}
        if missing := [tick for tick in ticks if tick not in self._sounds]:
            self._reach(missing[0] - 1)
            for tick in missing:
                self._reach(tick)
        return [(tick, sound) for tick in ticks for sound in self._sounds.get(tick, ())]

    def _reach(self, tick: int, guards: Collection[str] = ()) -> World:
        """Bring the run's own world to a tick, keeping the passes of these guards."""
        world = self._world
        if world is None or tick < world.tick or (tick > world.tick + NEAR and not guards):
            self._world, self._watched = None, {}
            world = self.world_at(tick)
        self._world = None  # until it is sound again
        while world.tick < tick and not (self.crash and world.tick >= self.crash.tick):
            self._watch([world.guards[name] for name in guards if name in world.guards])
            world = self._advance(world)
            self._sounds[world.tick] = [Sound(*sound) for sound in world.sounds]
            for guard, runs in self._watched.items():
                self._passes[guard.name, world.tick] = [
                    TreePass(world.tick, outline_of(run.tree, world.library), run.visits) for run in runs
                ]
                runs.clear()
        self._world = world
        return world

    def _watch(self, guards: list[Guard]) -> None:
        for guard in self._watched.keys() - guards:
            guard.root.watch(None)
            del self._watched[guard]
        for guard in guards:
            if guard not in self._watched:
                guard.root.watch(self._watched.setdefault(guard, []))
