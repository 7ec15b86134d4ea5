"""Reading a recording: any tick as a frame, and, given the nodes that it used, as a live world."""

import contextlib
import copy
import itertools
import os
import time
from collections.abc import Iterable, Iterator
from numbers import Integral
from pathlib import Path
from typing import Any

import msgspec

from btstealth.errors import Fault, InputError
from btstealth.events import Event, event_from_dict, event_types
from btstealth.guard.library import library_with
from btstealth.level import Level
from btstealth.perception.smoke import Cloud, show_smoke
from btstealth.storage.containers import MALFORMED, RECORDING
from btstealth.storage.frames import Eye, Frame, as_frame
from btstealth.storage.recording.blocks import Blocks
from btstealth.storage.recording.comparing import first_difference
from btstealth.storage.recording.layout import RULES, Block, BlockKind, Inputs, Keyframe, Timeline, Trees
from btstealth.storage.settings import Settings
from btstealth.storage.stills import door_states
from btstealth.tree import Library, Source, as_sources, from_plain
from btstealth.validation import amount, as_path, expect
from btstealth.world.decision_log import actor, describe
from btstealth.world.showing import show_world
from btstealth.world.world import World, rebuild

# Real seconds without a sign of life after which a recording's game has gone.
SILENT_SECONDS = 3.0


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
        self.path = as_path(path)
        self._sources = as_sources(trees)
        self._library: tuple[Block, Library] | None = None
        with self._reading():
            self._blocks = Blocks(self.path.read_bytes())

    @property
    def settings(self) -> Settings:
        """The recorded world's settings, such as its seed and tick rate."""
        return self._blocks.start.settings

    @property
    def source(self) -> str | None:
        """The name of the scenario's file, if the world came from one."""
        return self._blocks.start.source

    @property
    def first_tick(self) -> int:
        """The tick at which recording began."""
        return self._blocks.of_kind[BlockKind.FRAMES][0].first

    @property
    def last_tick(self) -> int:
        """The last tick that has been read from the file."""
        return self._blocks.of_kind[BlockKind.FRAMES][-1].last

    @property
    def finished(self) -> bool:
        """Whether its recorder was closed."""
        return bool(self._blocks.of_kind[BlockKind.END])

    @property
    def being_written(self) -> bool:
        """Whether its game is still there, ticking or not. A recorder touches its file to say so."""
        with contextlib.suppress(OSError):
            return not self.finished and time.time() - self.path.stat().st_mtime < SILENT_SECONDS
        return False

    @property
    def notice(self) -> str | None:
        """Why the recording may hold less than the whole run, if it does."""
        if self.finished:
            return None
        why = "is damaged" if self._blocks.damaged else "is truncated, or still being written,"
        return f"{self.path} {why} after tick {self.last_tick} ({self.time_of(self.last_tick):.2f} s)"

    def time_of(self, tick: int) -> float:
        """The game time of a tick, in seconds."""
        return amount(tick, "a tick") / self.settings.tick_rate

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
        """A tick as it was recorded, with poses rounded to a thousandth of a tile and a tenth of a degree."""
        self._check(tick)
        with self._reading():
            document = self._blocks.document(tick)
            tiles = self._blocks.edited_level(tick).doors
            doors = dict(zip(tiles, door_states(document["doors"]), strict=True))
            # Guards looked from where the tick before had left them.
            earlier = self._blocks.document(max(tick - 1, self.first_tick))["guards"]
            for name, guard in document["guards"].items():
                guard["eye"] = {key: earlier.get(name, guard)[key] for key in Eye.__struct_fields__}
            events = [event for _, event in self.events(tick, tick)]
            return as_frame(document, tick, self.time_of(tick), doors, events)

    def guard_lines(self, tick: int) -> dict[str, dict[str, Any]]:
        """Each guard's `pos`, `facing`, `orders` and `active`, as in a trace line. Quicker than `frame`."""
        self._check(tick)
        with self._reading():
            return {
                name: {"pos": [*it["pos"]], "facing": it["facing"]}
                | {"orders": [*map(str, it["orders"])], "active": str(it["active"])}
                for name, it in self._blocks.document(tick)["guards"].items()
            }

    def level_at(self, tick: int) -> Level:
        """The level after a tick, with doors and smoke. It is for reading; the next call may change it."""
        self._check(tick)
        with self._reading():
            level, document = self._blocks.edited_level(tick), self._blocks.document(tick)
            states = door_states(document["doors"])
            for (tile, state), wanted in zip(list(level.doors.items()), states, strict=True):
                if state != wanted:
                    level.set_door(tile, wanted)
            show_smoke(level, msgspec.convert(document.get("smoke", []), list[Cloud]))
            return level

    def outlines(self, tick: int) -> dict[str, list[dict[str, Any]]]:
        """`Tree.outline()` of every tree in force at a tick, by name."""
        self._check(tick)
        with self._reading():
            return self._blocks.read(self._blocks.latest(BlockKind.TREES, tick), Trees).outlines

    def events(self, first: int = 0, last: int | None = None) -> list[tuple[int, Event]]:
        """Each event, with its tick, from `first` to `last` inclusive."""
        with self._reading():
            logged = self._logged("events", first, last)
            known = event_types(self._library[1].extensions if self._library else ()) if logged else {}
            return [(tick, event_from_dict(fields, known)) for tick, fields in logged]

    def stacks(self, first: int = 0, last: int | None = None) -> list[tuple[int, str, list[str]]]:
        """Tick, guard and order names, at the start and at each change. A guard who has left has none."""
        with self._reading():
            return self._logged("stacks", first, last)

    def inputs(self, first: int = 0, last: int | None = None) -> list[tuple[int, dict[str, Any]]]:
        """What the game did just before each tick, in the form that `World.apply` takes."""
        first, last = self._span(first, last)
        with self._reading():
            entries = itertools.chain(*self._blocks.entries(BlockKind.INPUTS, Inputs, first, last))
            return [(tick, dict(from_plain(change))) for tick, change in entries if first <= tick <= last]

    def world_at(self, tick: int) -> World:
        """A live world as it was after a tick, or a `DivergenceError` if it does not come out as recorded."""
        self._check(tick)
        with self._reading():
            keyframe = self._blocks.latest(BlockKind.KEYFRAME, tick)
        world = self._rebuild(keyframe)
        inputs, events = self.inputs(world.tick + 1, tick)[::-1], []
        with contextlib.suppress(Exception):
            while world.tick < tick:
                while inputs and inputs[-1][0] == world.tick + 1:
                    world.apply(inputs.pop()[1])
                world.step()
                events += [(world.tick, event) for event in world.events]
            if self._are_as_recorded(events, keyframe.first + 1, tick) and not self._difference(world):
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
        expect(world, World, "what is advanced is a World")
        tick = world.tick + 1
        self._check(tick)
        with self._reading():
            keyframe = self._blocks.latest(BlockKind.KEYFRAME, tick)
            is_cut = keyframe.first == tick and self._blocks.read(keyframe, Keyframe).cut
        if is_cut:
            return self._rebuild(keyframe)
        inputs = self.inputs(tick, tick)
        try:
            for _, change in inputs:
                world.apply(change)
            world.step()
        except Exception as error:
            raise self._divergence(tick, str(error)) from error
        if difference := self._difference(world):
            raise self._divergence(tick, difference)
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
        except MALFORMED as error:
            raise InputError(Fault(f"it is damaged: {error}", self.path)) from None

    def _check(self, tick: int) -> None:
        expect(tick, Integral, "a tick is a whole number")
        if not self.first_tick <= tick <= self.last_tick:
            cause = f"has no tick {tick}: it runs from tick {self.first_tick} to {self.last_tick}"
            raise InputError(Fault(cause, self.path))

    def _span(self, first: int, last: int | None) -> tuple[int, int]:
        expect(first, Integral, "a tick is a whole number")
        expect(last, Integral | None, "a tick is a whole number")
        return first, self.last_tick if last is None else last

    def _logged(self, field: str, first: int, last: int | None) -> list[Any]:
        first, last = self._span(first, last)
        last = min(last, self.last_tick)
        logs = self._blocks.entries(BlockKind.LOG, Timeline, first, last)
        return [entry for log in logs for entry in getattr(log, field) if first <= entry[0] <= last]

    def _rebuild(self, block: Block) -> World:
        with self._reading():
            trees_block = self._blocks.latest(BlockKind.TREES, block.first)
            documents, keyframe = (
                self._blocks.read(trees_block, Trees).documents,
                self._blocks.read(block, Keyframe),
            )
            if self._library is None or self._library[0] != trees_block:
                self._library = trees_block, library_with(documents, self._sources)
            level = self.level_at(block.first).copy()
            level.version, level.door_version = keyframe.level_versions
            world = rebuild(self._blocks.state(block.first), level, copy.copy(self._library[1]))
            if world.tick != block.first:
                raise ValueError(f"the keyframe for tick {block.first} holds tick {world.tick}")
        return world

    def _divergence(self, tick: int, difference: str) -> DivergenceError:
        if self._blocks.start.rules < RULES:
            difference += ". An earlier version of btstealth made it, whose guards decided differently"
        return DivergenceError(self.path, tick, self.time_of(tick), difference)

    def _are_as_recorded(self, events: list[tuple[int, Event]], first: int, last: int) -> bool:
        """A field that was not recorded is no difference, and nor is another version's wording."""
        with self._reading():
            recorded = self._logged("events", first, last)
        wording = {"reason": ""} if self._blocks.start.rules != RULES else {}
        return len(events) == len(recorded) and all(
            tick == then and (was | wording).items() <= (event.to_dict() | wording).items()
            for (tick, event), (then, was) in zip(events, recorded, strict=True)
        )

    def _difference(self, world: World) -> str | None:
        """How a world differs from the record of its tick."""
        if not self._are_as_recorded([(world.tick, event) for event in world.events], world.tick, world.tick):
            recorded = [event for _, event in self.events(world.tick, world.tick)]
            was, now = (
                "; ".join(f"{actor(it)} {describe(it)}" for it in its) for its in (recorded, world.events)
            )
            return f"recorded: {was or 'no event'}. Now: {now or 'no event'}"
        with self._reading():
            return first_difference(self._blocks.document(world.tick), show_world(world.simulation))
