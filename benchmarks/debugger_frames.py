"""Frames a second in the debugger, and with the argument `memory`, its memory over a long run.

Each frame lets a sixtieth of a second pass, playing at normal speed with nothing simulated ahead, and draws
the whole window. Times are CPU time, and leave out handing the picture to the screen.
"""

import gc
import random
import statistics
import sys
import time
import tracemalloc

import numpy as np
import pygame
from btstealth.debugger import opening
from btstealth.debugger.app import Debugger

import btstealth

SIZES = ((1280, 720), (1920, 1080), (3840, 2160))
FRAMES = 300
ROOM = 16


def rooms(side, seed=1):
    """Square rooms, with a door or a gap in every wall and a few pillars."""
    rng, tiles = random.Random(seed), np.full((side, side), btstealth.Tile.FLOOR, np.uint8)
    tiles[::ROOM] = tiles[:, ::ROOM] = tiles[-1] = tiles[:, -1] = btstealth.Tile.WALL
    for y in range(0, side, ROOM):
        for x in range(0, side, ROOM):
            if x:
                tiles[y + rng.randint(2, 12), x] = rng.choice((btstealth.Tile.DOOR, btstealth.Tile.FLOOR))
            if y:
                tiles[y, x + rng.randint(2, 12)] = rng.choice((btstealth.Tile.DOOR, btstealth.Tile.FLOOR))
            for _ in range(4):
                tiles[y + 2 * rng.randint(1, 6) + 1, x + 2 * rng.randint(1, 6) + 1] = btstealth.Tile.WALL
    return btstealth.Level(tiles)


def crowd(guards=100, side=256):
    """Hunters on patrol between rooms, and ten intruders running among them."""
    world, rng = btstealth.World(rooms(side), seed=1, seconds=60), random.Random(2)
    middles = [(x + 8, y + 8) for y in range(0, side, ROOM) for x in range(0, side, ROOM)]
    for number, at in enumerate(rng.sample(middles, guards)):
        order = {"type": "patrol", "route": rng.sample(middles, 3)}
        world.add_guard(f"guard{number}", at, brain="hunter", order=order)
    for number, (x, y) in enumerate(rng.sample(middles, 10)):
        world.add_intruder(
            f"thief{number}", (x - 4, y - 4), script=[{"run": it} for it in rng.sample(middles, 5)]
        )
    return opening.open_world(world)


def big_tree():
    """One guard whose order has over 300 nodes, unfolded, all of which run in every tick."""
    checks = [{"type": "compare", "left": number, "op": "<", "right": 99} for number in range(3)]
    branch = {"type": "sequence", "children": [*checks, {"type": "fail"}]}
    root = {"type": "selector", "children": [*[branch] * 60, {"type": "look_around", "seconds": 999}]}
    world = btstealth.World(rooms(48), trees=[{"name": "big", "root": root}], seconds=60)
    world.add_guard("thinker", (24, 24), order={"type": "big"})
    state = opening.open_world(world)
    state.view.unfold_all = True
    return state


def frame_times(state, size, pan=False, frames=FRAMES):
    debugger, surface, times = Debugger(state), pygame.Surface(size, depth=32), []
    debugger.draw(surface)
    if pan:
        state.view.camera, state.view.follow_guard = state.camera._replace(zoom=12), True
    state.session.play()
    gc.freeze()  # as the window does
    for _ in range(frames):
        started = time.process_time()
        debugger.update(1 / 60)
        debugger.draw(surface)
        times.append(time.process_time() - started)
    gc.unfreeze()
    return times


def megabytes_held(minutes=(10, 20, 40)):
    """Python's memory after each of these lengths of the museum, looked at every ten seconds."""
    state, held = opening.open_file("museum"), []
    debugger, surface = Debugger(state), pygame.Surface(SIZES[0], depth=32)
    tracemalloc.start()
    for minute in minutes:
        while state.session.tick < minute * 60 * state.session.tick_rate:
            state.session.go_to(state.session.tick + 300)
            debugger.draw(surface)
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0] / 2**20)
    tracemalloc.stop()
    return dict(zip(minutes, held, strict=True))


def run():
    cases = (
        ("100 guards, 256x256, all in view", crowd, False),
        ("100 guards, 256x256, following one", crowd, True),
        ("a 300-node tree, unfolded", big_tree, False),
        ("the museum", lambda: opening.open_file("museum"), False),
    )
    rows = []
    for name, make, pan in cases:
        for size in SIZES:
            times = frame_times(make(), size, pan)
            rows.append(
                {
                    "case": name,
                    "window": "{}x{}".format(*size),
                    "frames_a_second": 1 / statistics.fmean(times),
                    "slowest_percent_ms": 1e3 * statistics.quantiles(times, n=100)[-1],
                }
            )
    return rows


def main():
    for row in run():
        speed = f"{row['frames_a_second']:5.0f} frames/s, 99% within {row['slowest_percent_ms']:.1f} ms"
        print(f"{row['case']:36} {row['window']:>9} {speed}")
    for minutes, megabytes in megabytes_held().items() if "memory" in sys.argv else ():
        print(f"after {minutes} minutes of the museum: {megabytes:.1f} MB")


if __name__ == "__main__":
    main()
