"""Recording an unchanged game for `btstealth attach`, which names the file in the environment."""

import math
import os
import sys
import time
from pathlib import Path
from weakref import WeakSet

from btstealth.errors import InputError
from btstealth.world.recording.recorder import Recorder
from btstealth.world.simulation import Simulation

VARIABLE = "BTSTEALTH_ATTACH"
# Real seconds for which the world that is followed must have stood still before an older one takes its place.
STILL_SECONDS = 0.5


class Attachment:
    """Follows the world that the game plays in, and not the forks that it tries things on."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._world: Simulation | None = None
        self._recorder: Recorder | None = None
        self._stepped_at = -math.inf
        self._unrecordable: WeakSet[Simulation] = WeakSet()

    def before_step(self, world: Simulation) -> None:
        is_its_turn = world.clock.tick == 0 or time.monotonic() - self._stepped_at > STILL_SECONDS
        if world is not self._world and is_its_turn and world not in self._unrecordable:
            self._follow(world)
        if world is self._world:
            self._stepped_at = time.monotonic()

    def _follow(self, world: Simulation) -> None:
        os.environ.pop(VARIABLE, None)  # or the game's own child processes would write the file too
        try:
            if self._recorder:
                self._recorder.close()
            self._world, self._recorder = world, _UnobtrusiveRecorder(world, self._path)
        except InputError as error:
            self._world = self._recorder = None
            self._unrecordable.add(world)
            _report(error)


class _UnobtrusiveRecorder(Recorder):
    """What cannot be recorded ends the recording, and not the game."""

    def _after_tick(self) -> None:
        try:
            super()._after_tick()
        except InputError as error:
            _report(error)


def _report(error: InputError) -> None:
    print(f"btstealth attach cannot follow this world: {error}", file=sys.stderr)


attachment = Attachment(Path(os.environ[VARIABLE])) if os.environ.get(VARIABLE) else None
