"""Writing a recording while the game runs."""

import atexit
import contextlib
import math
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from btstealth.errors import Fault, InputError
from btstealth.files import write_keeping_earlier
from btstealth.storage.containers import RECORDING
from btstealth.storage.frames import shown
from btstealth.storage.recording.layout import RULES, BlockKind, Inputs, Start, Timeline, Trees, pack
from btstealth.storage.recording.packing import Packer
from btstealth.tree import UnsaveableError
from btstealth.world.recording.input_log import InputLog
from btstealth.world.recording.keyframes import Keyframes
from btstealth.world.recording.still_taker import StillTaker
from btstealth.world.simulation import Simulation

# A crowd's stills are written a few at a time, so that no tick takes long.
MOST_BYTES_UNPACKED = 2 * 2**20
# Real seconds between signs of life, and the most of them for which a tick waits to be written.
HEARTBEAT_SECONDS, MOST_BEATS_UNWRITTEN = 0.25, 6


class Recorder:
    """Appends to the file once in each second of game time, until it is closed or the program ends.

    A thread writes what is left when the game stops ticking, and touches the file to show that it lives.

    A file that was there already is kept as NAME.previous, and removed only when this one ends well.
    """

    def __init__(self, world: Simulation, path: Path) -> None:
        self._world, self.path = world, path
        self.closed = False
        self._lock, self._detached = threading.RLock(), threading.Event()
        self._trees: object = None
        self._log = Timeline()
        self._inputs: Inputs = []
        self._breaks = world.dispatcher.breaks
        self._taker = StillTaker(world)
        self._packer = Packer()
        # The first that is yet to be packed.
        self._first_tick = world.clock.tick
        self._keyframes = Keyframes(world)
        # What is left to do of the last keyframe.
        self._packing: Iterator[bytes] = iter(())
        self._blocks = [
            RECORDING.header,
            pack(BlockKind.START, world.clock.tick, world.clock.tick, self._start()),
        ]
        self._keyframe()
        self._blocks += self._packing
        self._note_frame()
        self._pack_ticks()
        self._earlier = write_keeping_earlier(path, b"".join(self._blocks))
        self._blocks = []
        self._file = path.open("ab", buffering=0)
        self._input_log = InputLog(world)
        world.after_tick.append(self._after_tick)
        atexit.register(self._close_at_exit)
        self._process = os.getpid()
        threading.Thread(
            target=self._beat, args=[path.resolve()], name="btstealth recorder", daemon=True
        ).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._finish(ended_well=kind in (None, SystemExit))

    def close(self) -> None:
        """Write the remaining ticks, and stop recording."""
        self._finish(ended_well=True)

    def flush(self) -> None:
        """Write the ticks so far, without waiting for the second to end."""
        try:
            self._write()
        except OSError as error:
            self._detach()
            cause = f"cannot be written: {error.strerror}; the recording stops here"
            raise InputError(Fault(cause, self.path)) from None

    def _write(self) -> None:
        with self._lock:
            self._pack_ticks()
            while not self.closed and (data := b"".join(self._blocks)):
                self._blocks = [data[self._file.write(data) :]]

    def _beat(self, path: Path) -> None:
        seen, waited = (self._first_tick, 0), 0
        while not self._detached.wait(HEARTBEAT_SECONDS):
            before, seen = seen, (self._first_tick, len(self._packer.ticks))
            waited = waited + 1 if seen[0] == before[0] else 0
            # The game's own thread meets any such failure again, and reports it.
            with contextlib.suppress(OSError):
                if seen == before or waited >= MOST_BEATS_UNWRITTEN:
                    self._write()
                os.utime(path)

    def _start(self) -> Start:
        world = self._world
        return Start(
            world.settings, world.level.capture(), world.source.name if world.source else None, RULES
        )

    def _after_tick(self) -> None:
        with self._lock:
            self._note_tick()

    def _note_tick(self) -> None:
        world = self._world
        if self.closed:
            return
        tick, keyframes = world.clock.tick, self._keyframes
        try:
            if self._input_log.problem:
                raise self._input_log.problem
            self._note_frame()
        except UnsaveableError:
            self._finish(ended_well=False)
            raise
        if edits := self._input_log.take_level_edits():
            self._blocks.append(pack(BlockKind.EDITS, tick, tick, [(tick, edit) for edit in edits]))
        for change in self._input_log.take_inputs():
            self._inputs.append((tick, change))
        keyframes.count_tick()
        if world.dispatcher.breaks != self._breaks:
            # Replay cannot get past this tick without its keyframe.
            self._breaks = world.dispatcher.breaks
            self._blocks += self._packing
            self._try_keyframe(cut=True)
            self._blocks += self._packing
        # Otherwise a tick does one long job at most, unless every tick has to write.
        if tick % math.floor(world.settings.tick_rate) == 0 or self._packer.size > MOST_BYTES_UNPACKED:
            is_seldom = len(self._packer.ticks) > 1
            self.flush()
            if is_seldom:
                return
        if (packed := next(self._packing, None)) is not None:
            self._blocks.append(packed)
        elif keyframes.is_due:
            self._try_keyframe(cut=False)

    def _try_keyframe(self, cut: bool) -> None:
        try:
            self._keyframe(cut)
        except UnsaveableError as error:
            # An earlier keyframe and the inputs still lead here, so the game need not stop.
            warnings.warn(f"{self.path}: a keyframe was left out: {error}", RuntimeWarning, stacklevel=4)

    def _keyframe(self, cut: bool = False) -> None:
        world = self._world
        if world.library.trees is not self._trees:
            self._trees = world.library.trees
            self._blocks.append(pack(BlockKind.TREES, world.clock.tick, world.clock.tick, _trees_of(world)))
        self._packing = self._keyframes.take(cut)

    def _note_frame(self) -> None:
        taker, tick = self._taker, self._world.clock.tick
        events = [(tick, event.to_dict()) for event in self._world.events.last_tick]
        still, poses = taker.take()
        if not self._packer.has_room_for(poses):
            self._pack_ticks()
        self._packer.add(still, poses)
        self._log.events += events
        if taker.new_stacks:
            self._log.stacks += [(tick, name, stack) for name, stack in taker.new_stacks.items()]
            taker.new_stacks.clear()

    def _pack_ticks(self) -> None:
        """The frames go last: a reader counts a tick as recorded once it has those."""
        if not self._packer.ticks:
            return
        first, last = self._first_tick, self._first_tick + len(self._packer.ticks) - 1
        if self._log != Timeline():
            self._blocks.append(pack(BlockKind.LOG, first, last, self._log))
        if self._inputs:
            self._blocks.append(pack(BlockKind.INPUTS, self._inputs[0][0], self._inputs[-1][0], self._inputs))
        self._blocks.append(pack(BlockKind.FRAMES, first, last, self._packer.pack()))
        self._first_tick, self._log, self._inputs = last + 1, Timeline(), []

    def _close_at_exit(self) -> None:
        # A forked child inherits the recorder, but the file is its parent's to finish.
        if os.getpid() == self._process:
            self._finish(ended_well=not hasattr(sys, "last_value"))

    def _finish(self, ended_well: bool) -> None:
        if self.closed:
            return
        with self._lock:
            self._pack_ticks()
            self._blocks += self._packing
            tick = self._first_tick
            if inputs := [(tick, change) for change in self._input_log.take_inputs()]:
                self._blocks.append(pack(BlockKind.INPUTS, tick, tick, inputs))
            self._blocks.append(pack(BlockKind.END, tick - 1, tick - 1, None))
        self.flush()
        with contextlib.suppress(OSError):
            os.fsync(self._file.fileno())
            if ended_well and self._earlier:
                self._earlier.unlink()
        self._detach()

    def _detach(self) -> None:
        with self._lock:
            self.closed = True
        self._detached.set()
        atexit.unregister(self._close_at_exit)
        self._world.after_tick.remove(self._after_tick)
        self._input_log.close()
        self._file.close()


def _trees_of(world: Simulation) -> Trees:
    outlines = {}
    for name, tree in world.library.trees.items():
        outlines[name] = [row | _portable(row) for row in tree.outline()]
    return Trees(world.library.documents(), outlines)


def _portable(row: dict[str, Any]) -> dict[str, Any]:
    """Recordings get passed around, so they do not say where on the disk anything was."""
    return {"file": row["file"] and Path(row["file"]).name, "fields": shown(row["fields"])}
