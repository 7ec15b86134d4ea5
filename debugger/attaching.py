"""Running a game with the debugger following its world."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from btstealth.errors import InputError
from btstealth.files import check_replaceable
from btstealth.guard.library import guard_library
from btstealth.storage.containers import RECORDING
from btstealth.world.recording.attaching import VARIABLE

from . import opening, window


def attach_to(command: Sequence[str], trees: Sequence[Path], output: Path | None) -> int:
    """Returns the game's exit status, once it has ended and the window has been closed."""
    guard_library(trees)
    with tempfile.TemporaryDirectory(prefix="btstealth-", ignore_cleanup_errors=True) as folder:
        path = (output or Path(folder, "game.rec")).resolve()
        check_replaceable(path, RECORDING.header)
        earlier = _written_at(path)
        try:
            game = subprocess.Popen(command, env=os.environ | {VARIABLE: str(path)})
        except OSError as error:
            raise InputError(f"{command[0]!r} cannot be run: {error.strerror}") from None
        with game:
            print("The debugger opens at the game's first tick.", file=sys.stderr)
            while game.poll() is None and _written_at(path) in (None, earlier):
                time.sleep(0.05)
            if _written_at(path) in (None, earlier):
                raise InputError(
                    f"the game ended, with status {game.returncode}, before any world could be followed"
                )
            state = opening.open_file(str(path), trees, follow=True)
            state.session.keep_up()
            window.show(state)
        return game.returncode


def _written_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
