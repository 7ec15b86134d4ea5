"""A frozen game's size and starts, with and without numba; the first `demo`; and what the lean build carries.

It needs PyInstaller. `python benchmarks/shipping.py [builds] [compiling] [lean]` runs only the parts named.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from manhunt import manhunt
from timing import table

GAME = Path(__file__).with_name("shipped_game.py")
LEAN = ("--exclude-module", "numba", "--exclude-module", "llvmlite")
BUILDS = {"usual": (), "lean": LEAN}


def freeze(folder: Path, *options: str) -> Path:
    """Run PyInstaller in a new folder, and return the executable."""
    folder.mkdir()
    command = [sys.executable, "-m", "PyInstaller", "--log-level", "ERROR", *options, GAME]
    subprocess.run(command, cwd=folder, check=True)
    return next(file for file in folder.glob(f"dist/**/{GAME.stem}*") if file.is_file())


def megabytes(executable: Path) -> float:
    files = (file for file in executable.parent.rglob("*") if file.is_file() and not file.is_symlink())
    return sum(file.stat().st_size for file in files) / 1e6


def play(*command: str | Path, **environment: str) -> tuple[float, dict[str, Any]]:
    """The seconds from the start to the first tick, and what the game saw."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.time()
        environment = os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"} | environment
        subprocess.run([*command, folder], cwd=folder, env=environment, check=True)
        seen = json.loads(Path(folder, "seen.json").read_text())
    return seen.pop("first tick at") - started, seen


def builds() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor() as pool:
            games = list(pool.map(lambda name: freeze(Path(folder, name), *BUILDS[name]), BUILDS))
        rows = [
            {
                "build": name,
                "MB": megabytes(game),
                "first start, s": play(game)[0],
                "later starts, s": min(play(game)[0] for _ in range(2)),
            }
            for name, game in zip(BUILDS, games, strict=True)
        ]
    print(table(rows))


def compiling() -> None:
    """`demo` with an empty cache and no real screen, until it has drawn its first picture and its museum."""
    code = """
import os, time, pygame
from btstealth.cli.debugging import demo
from btstealth.debugger import screen
screen.has_display = lambda: pygame.display.init() or True
def flip():
    print(time.time(), flush=True)
    if "museum" in pygame.display.get_caption()[0]:
        os._exit(0)
pygame.display.flip = flip
demo()
"""
    rows = []
    with tempfile.TemporaryDirectory() as cache:
        settings = {"NUMBA_CACHE_DIR": cache, "SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        for name in "first", "second":
            started = time.time()
            output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | settings)
            times = [float(line) - started for line in output.split()]
            rows.append({"demo": name, "window, s": times[0], "playing, s": times[-1]})
    print(table(rows))


def lean() -> None:
    if os.environ.get("NUMBA_DISABLE_JIT") == "1":
        print(table(lean_ticks(count, hunt) for hunt, count in LEAN_CROWDS))
    else:
        subprocess.run(
            [sys.executable, __file__, "lean"], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True
        )


def lean_ticks(count: int, hunt: bool) -> dict[str, object]:
    """Twenty seconds of the manhunt, or of its patrols with nobody to find."""
    world, times = manhunt(1, count), []
    if not hunt:
        world.set_hostile("guards", "intruders", False)
    for _ in range(600):
        started = time.process_time()
        world.step()
        times.append((time.process_time() - started) * 1e3)
    times.sort()
    return {
        "lean build": f"{count} {'hunting' if hunt else 'patrolling'}",
        "mean tick, ms": sum(times) / len(times),
        "99th percentile": times[len(times) * 99 // 100],
        "worst": times[-1],
    }


LEAN_CROWDS = [(False, 30), (False, 100), (False, 300), (True, 5), (True, 10), (True, 30)]

if __name__ == "__main__":
    for part in builds, compiling, lean:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
            print(flush=True)
