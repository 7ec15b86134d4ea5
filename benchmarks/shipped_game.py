"""A game to freeze, which uses a little of everything. It reports into the folder that it is given."""

import hashlib
import json
import sys
import time
from pathlib import Path

import pygame

import btstealth
from btstealth import SUCCESS, Status, define_tree
from btstealth import nodes as n
from btstealth.level.jit import progress


@btstealth.action
def whistle(guard) -> Status:
    guard.say("Phweet!")
    return SUCCESS


def play(folder: Path) -> dict[str, object]:
    idle = define_tree("idle", n.sequence(whistle(), n.wait(seconds=2)))
    world = btstealth.load("museum", trees=[idle])
    world.add_guard("whistler", (14, 1), order={"type": "idle"})
    world.step()
    first_tick_at, trace = time.time(), hashlib.sha256()
    screen, overlay = pygame.Surface((640, 480)), btstealth.Overlay(world)
    with world.record(folder / "run.rec"):
        for _ in range(600):
            trace.update(repr(world.step()).encode() + json.dumps(world.state()).encode())
    overlay.draw(screen)
    world.save(folder / "quick.save")
    restored = btstealth.restore(folder / "quick.save", trees=[idle])
    restored.step(30)
    return {
        "first tick at": first_tick_at,
        "trace": trace.hexdigest(),
        "restored": restored.state(),
        "replayed": btstealth.Recording(folder / "run.rec", [idle]).world_at(450).state(),
        "colours drawn": len(set(pygame.image.tobytes(screen, "RGB"))),
        "graph": len(world.level.graph),
        "way in": btstealth.testing.find_crossing("museum", None, (14, 1), 8).headline,
    }


if __name__ == "__main__":
    sys.stdout = sys.stderr = None  # as they are in a windowed game on Windows
    folder, waits = Path(sys.argv[1]), []
    try:
        with progress.watching(waits.append):
            seen = play(folder) | {"compiled": bool(waits), "has numba": "numba" in sys.modules}
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    (folder / "seen.json").write_text(json.dumps(seen))
