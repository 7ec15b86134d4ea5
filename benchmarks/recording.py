"""An hour's recording of 20 guards: its size, what it costs to write, and how long a seek takes.

The game moves its player every tick, along routes to random tiles, at a walk or a run. A caught player is
put somewhere else and released five seconds later, so guards chase and hunt again and again.
Then a minute of the manhunt, with the cost of saving it.
Times are CPU time, and include any pass of the garbage collector that falls in them.
"""

import math
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from manhunt import manhunt

import btstealth
from btstealth.formats.text_map import parse_grid
from btstealth.world.replay import Recording

GUARDS, ROOMS, ROOM = 20, (8, 6), 9
SEEKS = 100


def building(dice):
    across, down = ROOMS
    grid = [
        ["#" if x % ROOM == 0 or y % ROOM == 0 else "." for x in range(across * ROOM + 1)]
        for y in range(down * ROOM + 1)
    ]
    for x in range(0, across * ROOM, ROOM):
        for y in range(0, down * ROOM, ROOM):
            if x:
                grid[y + dice.randint(1, ROOM - 1)][x] = dice.choice("+..")
            if y:
                grid[y][x + dice.randint(1, ROOM - 1)] = dice.choice("+..")
            grid[y + dice.randint(3, 6)][x + dice.randint(3, 6)] = dice.choice("#%H")
    return parse_grid("\n".join(map("".join, grid)))


def game(dice):
    """The world, and a generator that moves its player on by one tick."""
    level = building(dice)
    floor = [(x, y) for y in range(level.height) for x in range(level.width) if level.tiles[y, x] == 1]
    world = btstealth.World(level)
    for number, at in enumerate(dice.sample(floor, GUARDS)):
        near = [tile for tile in floor if math.dist(tile, at) < 14]
        world.add_guard(f"guard{number}", at, order={"type": "patrol", "route": dice.sample(near, 4)})
    return world, moves(world, world.add_intruder("player", dice.choice(floor)), floor, dice)


def moves(world, player, floor, dice):
    while True:
        stride = dice.choice([2.0, 2.0, 4.8]) / 30
        for goal in world.level.route(player.position, dice.choice(floor)).points.tolist():
            while not player.caught and (gap := math.dist(player.position, goal)) > 1e-9:
                share = min(stride / gap, 1)
                player.position = [a + (b - a) * share for a, b in zip(player.position, goal, strict=True)]
                yield
        if player.caught:
            yield from range(150)
            player.release()
            player.position = dice.choice(floor)


def play(ticks, path=None):
    """CPU seconds, and the share of the guards' time that went on something other than their patrols."""
    world, player = game(random.Random(1))
    recorder, alert, started = path and world.record(path), 0, time.process_time()
    for tick in range(ticks):
        next(player)
        world.step()
        if tick % 30 == 0:
            alert += sum(len(guard.orders) > 1 for guard in world.guards.values())
    if recorder:
        recorder.close()
    return time.process_time() - started, alert / GUARDS / (ticks / 30)


def milliseconds(call, *arguments):
    started = time.process_time()
    call(*arguments)
    return (time.process_time() - started) * 1000


def run(minutes=60):
    """Rows of (what, value, unit, target)."""
    ticks = round(minutes * 60 * 30)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hour.rec")
        (plain, alert), (recorded, _) = play(ticks), play(ticks, path)
        opening, recording = milliseconds(Recording, path), Recording(path)
        size = path.stat().st_size
    recording.world_at(0)
    seeks = random.Random(2).sample(range(ticks), 2 * SEEKS)
    frames = [milliseconds(recording.frame, tick) for tick in seeks[:SEEKS]]
    worlds = [milliseconds(recording.world_at, tick) for tick in seeks[SEEKS:]]
    return [
        ("guards' time spent off patrol", alert * 100, "%", None),
        ("size of an hour", size / 1e6 * 60 / minutes, "MB", 20),
        ("recording, per tick", (recorded - plain) / ticks * 1000, "ms", None),
        ("opening", opening, "ms", None),
        ("seek to a frame, median", statistics.median(frames), "ms", 100),
        (f"seek to a frame, worst of {SEEKS}", max(frames), "ms", 100),
        ("seek to a live world, median", statistics.median(worlds), "ms", 100),
        ("seek to a live world, 95th percentile", statistics.quantiles(worlds, n=20)[-1], "ms", 100),
        (f"seek to a live world, worst of {SEEKS}", max(worlds), "ms", 100),
    ]


def manhunt_minute():
    """Such rows for thirty guards who all hunt."""
    world, saves, restores, forks = manhunt(1), [], [], []
    with tempfile.TemporaryDirectory() as folder:
        with world.record(path := Path(folder, "manhunt.rec")):
            for _ in range(10):
                world.step(180)
                saves.append(milliseconds(world.to_bytes))
                restores.append(milliseconds(btstealth.restore, world.to_bytes()))
                forks.append(milliseconds(world.fork))
        recording, size = Recording(path), path.stat().st_size
    recording.world_at(world.tick)
    seeks = random.Random(2).sample(range(recording.first_tick, world.tick), 30)
    return [
        ("manhunt: size of a minute", size / 1e6, "MB", None),
        (
            "manhunt: seek to a world, worst of 30",
            max(milliseconds(recording.world_at, it) for it in seeks),
            "ms",
            100,
        ),
        ("manhunt: save, worst of 10", max(saves), "ms", 16),
        ("manhunt: restore, median", statistics.median(restores), "ms", None),
        ("manhunt: fork, median", statistics.median(forks), "ms", None),
    ]


def main():
    for what, value, unit, target in run(*map(float, sys.argv[1:])) + manhunt_minute():
        print(f"{what:<40}{value:>9.2f} {unit:<3}" + (f" (target: under {target})" if target else ""))


if __name__ == "__main__":
    main()
