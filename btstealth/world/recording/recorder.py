"""Writing a recording while the game runs."""

from __future__ import annotations

import atexit
import contextlib
import itertools
import math
import os
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from btstealth.errors import Fault, InputError
from btstealth.events import Reloaded
from btstealth.files import write_file
from btstealth.storage.containers import RECORDING
from btstealth.storage.frames import shown, take_frame
from btstealth.storage.recording.layout import Inputs, Kind, Log, Start, Trees, pack
from btstealth.storage.recording.packing import Flat, Flattener, pack_frames
from btstealth.tree import UnsaveableError
from btstealth.world.recording.input_log import InputLog
from btstealth.world.recording.keyframes import Keyframes
from btstealth.world.recording.replay import is_recording

if TYPE_CHECKING:
    from btstealth.world.world import World

# A seek to a frame applies no more patches than this.
TICKS_BETWEEN_WHOLE_FRAMES = 450


class Recorder:
    """Appends to the file once in each second of game time, until it is closed or the program ends.

    A file that was there already is kept as NAME.previous, and removed only when this one ends well.
    """

    def __init__(self, world: World, path: Path) -> None:
        self.world, self.path = world, path
        self.closed = False
        self._trees: object = None
        self._stacks: dict[str, list[str]] = {}
        self._log = Log()
        self._inputs: Inputs = []
        self._flattener = Flattener()
        self._flats: list[Flat] = []
        self._written: Flat | None = None
        self._first_tick = self._whole_frame_due = world.tick
        self._keyframes = Keyframes(world)
        self._blocks = [RECORDING.header, pack(Kind.START, world.tick, world.tick, self._start())]
        self._keyframe()
        self._note_frame()
        self._pack_ticks()
        _refuse_other_files(path)
        self._earlier = _replace_keeping_earlier(path, b"".join(self._blocks))
        self._blocks = []
        self._file = path.open("ab", buffering=0)
        self._input_log = InputLog(world)
        world.observers.append(self._after_tick)
        atexit.register(self._close_at_exit)
        self._process = os.getpid()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._finish(ended_well=kind in (None, SystemExit))

    def close(self) -> None:
        self._finish(ended_well=True)

    def flush(self) -> None:
        """Write the ticks so far without waiting for the second to end, as when the game pauses."""
        self._pack_ticks()
        data, self._blocks = memoryview(b"".join(self._blocks)), []
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self._detach()
            cause = f"cannot be written: {error.strerror}; the recording stops here"
            raise InputError(Fault(cause, self.path)) from None

    def _start(self) -> Start:
        world = self.world
        return Start(world.settings, world.level.capture(), world.source.name if world.source else None)

    def _after_tick(self) -> None:
        world = self.world
        if problem := self._input_log.problem:
            self._finish(ended_well=False)
            raise problem
        if edits := [(world.tick, edit) for edit in self._input_log.take_level_edits()]:
            self._blocks.append(pack(Kind.EDITS, world.tick, world.tick, edits))
        tick = self._first_tick + len(self._flats)
        # A tick in which a node raised never ended. If the game carries on, the frame before stands for it.
        if (missed := world.tick - tick) and (last := self._flats[-1] if self._flats else self._written):
            self._flats += [last] * missed
        cut = missed > 0 or any(isinstance(event, Reloaded) for event in world.events)
        if self._keyframes.is_due_after_tick() or cut:
            try:
                self._keyframe(cut)
            except UnsaveableError as error:
                # An earlier keyframe and the inputs still lead here, so the game need not stop.
                warnings.warn(f"{self.path}: a keyframe was left out: {error}", RuntimeWarning, stacklevel=3)
        self._inputs += [(tick, change) for change in self._input_log.take_inputs()]
        self._note_frame()
        if world.tick % math.floor(world.settings.tick_rate) == 0:
            self.flush()

    def _keyframe(self, cut: bool = False) -> None:
        world = self.world
        if world.library.trees is not self._trees:
            self._trees = world.library.trees
            self._blocks.append(pack(Kind.TREES, world.tick, world.tick, _trees_of(world)))
        self._blocks.append(self._keyframes.take(cut))

    def _note_frame(self) -> None:
        frame = take_frame(self.world)
        flat, tick = self._flattener.flatten(frame), frame.tick
        if self._flats and len(flat.poses) != len(self._flats[0].poses):
            self._pack_ticks()
        self._flats.append(flat)
        self._log.events += [(tick, event.to_dict()) for event in frame.events]
        stacks = {name: guard.orders for name, guard in frame.guards.items()}
        if stacks != self._stacks:
            changed = (name for name in self._stacks | stacks if stacks.get(name) != self._stacks.get(name))
            self._log.stacks += [(tick, name, stacks.get(name, [])) for name in changed]
            self._stacks = stacks

    def _pack_ticks(self) -> None:
        """The frames go last: a reader counts a tick as recorded once it has those."""
        if not self._flats:
            return
        first, last = self._first_tick, self._first_tick + len(self._flats) - 1
        if self._log != Log():
            self._blocks.append(pack(Kind.LOG, first, last, self._log))
        if self._inputs:
            self._blocks.append(pack(Kind.INPUTS, self._inputs[0][0], self._inputs[-1][0], self._inputs))
        if first >= self._whole_frame_due:
            self._written, self._whole_frame_due = None, first + TICKS_BETWEEN_WHOLE_FRAMES
        self._blocks.append(pack(Kind.FRAMES, first, last, pack_frames(self._flats, self._written)))
        self._written, self._first_tick = self._flats[-1], last + 1
        self._flats, self._log, self._inputs = [], Log(), []

    def _close_at_exit(self) -> None:
        # A forked child inherits the recorder, but the file is its parent's to finish.
        if os.getpid() == self._process:
            self._finish(ended_well=not hasattr(sys, "last_value"))

    def _finish(self, ended_well: bool) -> None:
        if self.closed:
            return
        self._pack_ticks()
        # If a node raised, these lead a re-simulation to the same exception.
        tick = self._first_tick
        if inputs := [(tick, change) for change in self._input_log.take_inputs()]:
            self._blocks.append(pack(Kind.INPUTS, tick, tick, inputs))
        self._blocks.append(pack(Kind.END, tick - 1, tick - 1, None))
        self.flush()
        with contextlib.suppress(OSError):
            os.fsync(self._file.fileno())
            if ended_well and self._earlier:
                self._earlier.unlink()
        self._detach()

    def _detach(self) -> None:
        self.closed = True
        atexit.unregister(self._close_at_exit)
        # A new list, since the world may be going through the old one.
        self.world.observers = [call for call in self.world.observers if call != self._after_tick]
        self._input_log.close()
        self._file.close()


def _trees_of(world: World) -> Trees:
    outlines = {}
    for name, tree in world.library.trees.items():
        outlines[name] = [row | _portable(row) for row in tree.outline()]
    return Trees(world.library.documents(), outlines)


def _portable(row: dict[str, Any]) -> dict[str, Any]:
    """Recordings get passed around, so they do not say where on the disk anything was."""
    return {"file": row["file"] and Path(row["file"]).name, "fields": shown(row["fields"])}


def _refuse_other_files(path: Path) -> None:
    """One slip on a command line must not turn a scenario into a recording."""
    has_content = os.path.isfile(path) and path.stat().st_size  # noqa: PTH113
    if has_content and path.suffix.lower() != ".rec" and not is_recording(path):
        raise InputError(Fault("exists and is not a recording; choose another name", path))


def _replace_keeping_earlier(path: Path, content: bytes) -> Path | None:
    """Write a file. Returns where the one that it replaces now is, if there was one."""
    path = path.resolve()
    if not os.path.lexists(path):
        write_file(path, content)
        return None
    if not path.is_file():
        raise InputError(Fault("cannot be written: it is not an ordinary file", path))
    names = (f"{path}.previous{f'-{number}' if number > 1 else ''}" for number in itertools.count(1))
    earlier = Path(next(name for name in names if not os.path.lexists(name)))
    try:
        path.rename(earlier)
    except OSError as error:
        raise InputError(Fault(f"cannot be replaced: {error.strerror}", path)) from None
    try:
        write_file(path, content)
    except BaseException:
        earlier.replace(path)
        raise
    return earlier
