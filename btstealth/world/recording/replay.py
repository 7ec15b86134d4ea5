"""Reading a recording: any tick as a frame, and, given the nodes that it used, as a live world."""

import contextlib
import copy
import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from btstealth.errors import Fault, InputError
from btstealth.events import Event, event_from_dict
from btstealth.guard.library import guard_library
from btstealth.level import Level
from btstealth.storage.containers import RECORDING
from btstealth.storage.frames import Frame, take_frame
from btstealth.storage.recording.blocks import Blocks
from btstealth.storage.recording.layout import Block, Inputs, Keyframe, Kind, Log, Trees
from btstealth.storage.recording.packing import (
    Flattener,
    door_states,
    first_difference,
    guard_lines,
    unflatten,
)
from btstealth.tree import Library, NodeError, Source, as_sources, from_plain
from btstealth.world import saved_state
from btstealth.world.specs import Settings
from btstealth.world.trace import actor, describe
from btstealth.world.world import World

_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


class DivergenceError(InputError):
    """Simulating a recording again gave something else. `tick` is the first that differs."""

    def __init__(self, file: Path, tick: int, time: float, difference: str) -> None:
        cause = f"the simulation departs from the recording at tick {tick} ({time:.2f} s): {difference}"
        super().__init__(Fault(cause, file))
        self.tick, self.difference = tick, difference


def is_recording(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a recording, going by its content."""
    try:
        with Path(path).open("rb") as file:
            return file.read(len(RECORDING.signature)) == RECORDING.signature
    except (OSError, ValueError):
        return False


class Recording:
    """A recording, finished or still being written. `trees` supplies Python nodes, for simulating."""

    def __init__(self, path: str | os.PathLike[str], trees: Source | Iterable[Source] = ()) -> None:
        self.path = Path(path)
        self._sources = as_sources(trees)
        self._library: tuple[Block, Library] | None = None
        with self._reading():
            self._blocks = Blocks(self.path.read_bytes())

    @property
    def settings(self) -> Settings:
        return self._blocks.start.settings

    @property
    def source(self) -> str | None:
        """The name of the scenario's file, if the world came from one."""
        return self._blocks.start.source

    @property
    def first_tick(self) -> int:
        return self._blocks.of_kind[Kind.FRAMES][0].first

    @property
    def last_tick(self) -> int:
        return self._blocks.of_kind[Kind.FRAMES][-1].last

    @property
    def finished(self) -> bool:
        """Whether its recorder was closed."""
        return bool(self._blocks.of_kind[Kind.END])

    @property
    def notice(self) -> str | None:
        """Why the recording may hold less than the whole run, if it does."""
        if self.finished:
            return None
        why = "is damaged" if self._blocks.damaged else "is truncated, or still being written,"
        return f"{self.path} {why} after tick {self.last_tick} ({self.time_of(self.last_tick):.2f} s)"

    def time_of(self, tick: int) -> float:
        return tick / self.settings.tick_rate

    def refresh(self) -> bool:
        """Take in what has been written since. True if anything was, or a new recording has replaced it."""
        try:
            with self.path.open("rb") as file:
                file.seek(self._blocks.size - len(self._blocks.ending))
                if file.read(len(self._blocks.ending)) == self._blocks.ending:
                    data, is_new = file.read(), False
                else:
                    file.seek(0)
                    data, is_new = file.read(), True
        except FileNotFoundError:
            return False
        with self._reading():
            if is_new:
                self._blocks = Blocks(data)
            return is_new or self._blocks.take(data)

    def frame(self, tick: int) -> Frame:
        """A tick as it was recorded, with numbers rounded to about a thousandth."""
        self._check(tick)
        with self._reading():
            doors = list(self._blocks.edited_level(tick).doors)
            events = [event for _, event in self.events(tick, tick)]
            return unflatten(self._blocks.flat(tick), tick, self.time_of(tick), doors, events)

    def guard_lines(self, tick: int) -> dict[str, dict[str, Any]]:
        """Each guard's `pos`, `facing`, `orders` and `active`, as in a trace line. Quicker than `frame`."""
        self._check(tick)
        with self._reading():
            return guard_lines(self._blocks.flat(tick))

    def level_at(self, tick: int) -> Level:
        """The level, doors included, after a tick. It is for reading, and the next call may change it."""
        self._check(tick)
        with self._reading():
            level = self._blocks.edited_level(tick)
            states = door_states(self._blocks.flat(tick))
            for (tile, state), wanted in zip(list(level.doors.items()), states, strict=True):
                if state != wanted:
                    level.set_door(tile, wanted)
            return level

    def outlines(self, tick: int) -> dict[str, list[dict[str, Any]]]:
        """`Tree.outline()` of every tree in force at a tick, by name."""
        self._check(tick)
        with self._reading():
            return self._blocks.read(self._blocks.latest(Kind.TREES, tick), Trees).outlines

    def events(self, first: int = 0, last: int | None = None) -> list[tuple[int, Event]]:
        """Each event, with its tick, from `first` to `last` inclusive."""
        with self._reading():
            return [(tick, event_from_dict(fields)) for tick, fields in self._logged("events", first, last)]

    def stacks(self, first: int = 0, last: int | None = None) -> list[tuple[int, str, list[str]]]:
        """Tick, guard and order names, at the start and at each change. A guard who has left has none."""
        with self._reading():
            return self._logged("stacks", first, last)

    def inputs(self, first: int = 0, last: int | None = None) -> list[tuple[int, dict[str, Any]]]:
        """What the game did just before each tick, in the form that `World.apply` takes."""
        last = self.last_tick if last is None else last
        with self._reading():
            entries = itertools.chain(*self._blocks.entries(Kind.INPUTS, Inputs, first, last))
            return [(tick, dict(from_plain(change))) for tick, change in entries if first <= tick <= last]

    def world_at(self, tick: int) -> World:
        """A live world as it was after a tick, or a `DivergenceError` if it does not come out as recorded."""
        self._check(tick)
        with self._reading():
            keyframe = self._blocks.latest(Kind.KEYFRAME, tick)
        world = self._rebuild(keyframe)
        inputs, events = self.inputs(world.tick + 1, tick)[::-1], []
        with contextlib.suppress(InputError, NodeError):
            while world.tick < tick:
                while inputs and inputs[-1][0] == world.tick + 1:
                    world.apply(inputs.pop()[1])
                happened = world.step()
                events += [(world.tick, event) for event in happened]
            if events == self.events(keyframe.first + 1, tick) and not self._difference(world):
                return world
        # Again, this time checking every tick, to find the first that is wrong.
        world = self._rebuild(keyframe)
        while world.tick < tick:
            world = self.advance(world)
        return world

    def advance(self, world: World) -> World:
        """Play the next recorded tick in a world from `world_at`, and check it.

        Use the world that is returned: it is a new one where the trees were reloaded.
        """
        tick = world.tick + 1
        self._check(tick)
        with self._reading():
            keyframe = self._blocks.latest(Kind.KEYFRAME, tick)
            is_cut = keyframe.first == tick and self._blocks.read(keyframe, Keyframe).cut
        if is_cut:
            return self._rebuild(keyframe)
        inputs = self.inputs(tick, tick)
        try:
            for _, change in inputs:
                world.apply(change)
            world.step()
        except (InputError, NodeError) as error:
            raise DivergenceError(self.path, tick, self.time_of(tick), str(error)) from error
        if difference := self._difference(world):
            raise DivergenceError(self.path, tick, self.time_of(tick), difference)
        return world

    def verify(self) -> None:
        """Simulate it all again from the first tick. A `DivergenceError` says where that differs."""
        world = self.world_at(self.first_tick)
        while world.tick < self.last_tick:
            world = self.advance(world)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        """Whatever is wrong with the file's content becomes an `InputError` that names the file."""
        try:
            yield
        except InputError as error:
            raise error.in_file(self.path) from None
        except OSError as error:
            raise InputError(Fault(f"cannot be read: {error.strerror}", self.path)) from None
        except (msgspec.MsgspecError, *_MALFORMED) as error:
            raise InputError(Fault(f"it is damaged: {error}", self.path)) from None

    def _check(self, tick: int) -> None:
        if not self.first_tick <= tick <= self.last_tick:
            cause = f"has no tick {tick}: it runs from tick {self.first_tick} to {self.last_tick}"
            raise InputError(Fault(cause, self.path))

    def _logged(self, field: str, first: int, last: int | None) -> list[Any]:
        last = self.last_tick if last is None else min(last, self.last_tick)
        logs = self._blocks.entries(Kind.LOG, Log, first, last)
        return [entry for log in logs for entry in getattr(log, field) if first <= entry[0] <= last]

    def _rebuild(self, block: Block) -> World:
        with self._reading():
            trees_block = self._blocks.latest(Kind.TREES, block.first)
            documents, keyframe = (
                self._blocks.read(trees_block, Trees).documents,
                self._blocks.read(block, Keyframe),
            )
            if self._library is None or self._library[0] != trees_block:
                self._library = trees_block, guard_library([documents[:], *self._sources, documents])
            level = self.level_at(block.first).copy()
            level.version, level.door_version = keyframe.level_versions
            world = saved_state.rebuild(self._blocks.state(block.first), level, copy.copy(self._library[1]))
            if world.tick != block.first:
                raise ValueError(f"the keyframe for tick {block.first} holds tick {world.tick}")
        world.saved_trees = world.library.sources[-1]
        return world

    def _difference(self, world: World) -> str | None:
        """How a world differs from the record of its tick."""
        recorded = [event for _, event in self.events(world.tick, world.tick)]
        if recorded != world.events:
            was, now = (
                "; ".join(f"{actor(it)} {describe(it)}" for it in its) for its in (recorded, world.events)
            )
            return f"recorded: {was or 'no event'}. Now: {now or 'no event'}"
        simulated = Flattener().flatten(take_frame(world))
        with self._reading():
            return first_difference(self._blocks.flat(world.tick), simulated)
