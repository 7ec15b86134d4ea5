"""Whole ticks of a thousand hunters on a 256 by 256 level, beside stock py_trees on the reference tree."""

import gc
import math
import random
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import tree_tick
from generated_levels import main_floor, offices
from timing import best_of, table

import btstealth
from btstealth import Level, World

BUSY = 100
TICKS = 600
# Makes the one check that a quiet hunter makes, but never joins a chase, so that about a hundred are busy.
BYSTANDER = {"name": "bystander", "root": {"type": "senses_anything"}}


def patrolling(level: Level, guards: int, others: str = "hunter") -> World:
    """Guards on rounds of three nearby waypoints. The first hundred are a squad with radios."""
    rng, world = random.Random(0), World(level.copy(), trees=[BYSTANDER])
    for number, at in enumerate(rng.sample(main_floor(level), guards)):
        near = level.reachable(at, 20)[0].tolist()
        radio = (
            {"radio": True, "squad": "response", "catch_range": 0}
            if number < BUSY
            else {"hearing": 0, "brain": others}
        )
        world.add_guard(
            f"guard{number}", at, order={"type": "patrol", "route": rng.choices(near, k=3)}, **radio
        )
    # Until everyone has a route and the rounds have drifted out of step.
    world.step(150)
    return world


def alarm(world: World) -> Callable[[], None]:
    """One sighting goes out by radio, and a hundred guards start to hunt in the same tick."""
    witness = world.guards["guard0"]
    world.add_intruder("ghost", witness.position)
    return lambda: world.remove("ghost") if "ghost" in world.intruders and witness.sees else None


def chases(world: World) -> Callable[[], None]:
    """A hundred intruders appear in the same tick, each just ahead of a guard, and run across the level.

    A guard who has finished with its intruder is given another.
    """
    rng, level, guards = random.Random(1), world.level, list(world.guards.values())
    floor = main_floor(level)

    def send_runners() -> None:
        for guard in guards[:BUSY] if world.tick % 3 == 0 else ():
            if guard.orders.top.name not in ("chase", "hunt"):
                name, goal = f"runner from {guard.name}", max(rng.sample(floor, 4), key=guard.distance_to)
                way = level.path(guard.tile, goal).nodes[:6]
                start = next(tile for tile in way[::-1] if level.line_of_sight(guard.position, tile))
                if guard.distance_to(start) < 3:
                    continue
                if name in world.intruders:
                    world.remove(name)
                world.add_intruder(name, start, script=[{"run": goal}], run_speed=4)

    eager = {"notice_time": 0, "view_angle": 360, "catch_range": 0.7}
    for guard in guards[:BUSY]:
        world.tune_guard(guard.name, radio=False, shout_range=0, hearing=0, **eager)
    send_runners()
    return send_runners


def frames(world: World, start: Callable[[World], Callable[[], None]] | None) -> tuple[list[float], float]:
    """Seconds for each tick, and the mean number of guards chasing or hunting."""
    between_ticks = start(world) if start else lambda: None
    times, busy = [], []
    for tick in range(TICKS):
        started = time.perf_counter()
        world.step()
        times.append(time.perf_counter() - started)
        between_ticks()
        if tick % 7 == 6:
            busy.append(sum(guard.orders.top.name in ("chase", "hunt") for guard in world.guards.values()))
    return times, statistics.fmean(busy)


def whole_ticks(level: Level, name: str) -> list[dict[str, object]]:
    rows = []
    for what, start in [("patrolling", None), ("mass alarm", alarm), ("mass chase", chases)]:
        stock = min(tree_tick.microseconds_a_tick(tree_tick.stock(), 2) for _ in range(3))
        gc.collect()
        times, busy = frames(patrolling(level, 1000, "bystander" if start is chases else "hunter"), start)
        each, median = statistics.fmean(times) * 1e3, statistics.median(times)
        rows.append(
            {
                "level": name,
                "1,000 guards": what,
                "chasing or hunting": round(busy),
                "µs a guard": each,
                "share of py_trees' tick": f"1/{stock / each:.1f}",
                "median ms": median * 1e3,
                "99th percentile ÷ median": sorted(times)[math.ceil(0.99 * TICKS) - 1] / median,
                "worst ms": max(times) * 1e3,
            }
        )
    return rows


def cost(level: Level, guards: int, ticks: int) -> tuple[float, int]:
    """Seconds to run, and the bytes that the world holds afterwards."""
    world = patrolling(level, guards)
    # The quickest of several runs, since a shared machine is sometimes slow for seconds on end.
    seconds = best_of(lambda: world.step(ticks))
    gc.collect()
    tracemalloc.start()
    world = patrolling(level, guards)
    for _ in range(ticks):
        world.step()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return seconds, held


def growth() -> list[dict[str, object]]:
    level, wide = offices(7, 256, 256), offices(7, 810, 810)
    base, rows = cost(level, 300, 150), []
    for what, inputs in [
        ("guards", (level, 3000, 150)),
        ("tiles", (wide, 300, 150)),
        ("ticks", (level, 300, 1500)),
    ]:
        seconds, held = cost(*inputs)
        each = f"{(held - base[1]) / 2700 / 1e3:.1f}" if what == "guards" else ""
        rows.append(
            {"10× the": what, "time ×": seconds / base[0], "memory ×": held / base[1], "kB a guard": each}
        )
    return rows


def main(folder: Path | None = None) -> None:
    rows = whole_ticks(offices(7, 256, 256), "offices")
    if folder:
        rows += whole_ticks(btstealth.load_level(folder / "Berlin_0_256.map"), "Berlin")
    print(table(rows), table(growth()), sep="\n\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
