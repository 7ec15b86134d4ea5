"""Whole ticks of a thousand hunters on a 256 by 256 level, beside stock py_trees on the reference tree."""

import gc
import itertools
import math
import random
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import get_args

import tree_tick
from generated_levels import main_floor, offices
from timing import best_of, table

import btstealth
from btstealth import Level, World
from btstealth.storage.settings import Movement

BUSY = 100
TICKS = 600
# Makes the one check that a quiet hunter makes, but never joins a chase, so that about a hundred are busy.
BYSTANDER = {"name": "bystander", "root": {"type": "senses_anything"}}


@btstealth.condition
def is_paid(guard: btstealth.Guard) -> bool:
    return False


# A check that does not say how long its answer stands, so its guards are ticked every time.
OWN_BRAIN = btstealth.define_tree("own", is_paid())


def patrolling(level: Level, guards: int, others: str = "hunter", movement: Movement = "free") -> World:
    """Guards on rounds of three nearby waypoints. The first hundred are a squad with radios."""
    rng, world = random.Random(0), World(level.copy(), trees=[BYSTANDER, OWN_BRAIN], movement=movement)
    for number, at in enumerate(rng.sample(main_floor(level), guards)):
        near = level.reachable(at, 20)[0].tolist()
        radio = (
            {"radio": True, "squad": "response", "catch_range": 0}
            if number < BUSY and others != "own"
            else {"hearing": 0, "brain": others}
        )
        world.add_guard(
            f"guard{number}", at, order={"type": "patrol", "route": rng.choices(near, k=3)}, **radio
        )
    # Until everyone has a route and the rounds have drifted out of step.
    world.step(150)
    return world


def alarm(world: World) -> Callable[[], None]:
    """One sighting goes out by radio, and a hundred guards start to hunt within a few ticks."""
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
    for what, others, start in [
        ("patrolling", "hunter", None),
        ("patrolling, never at rest", "own", None),
        ("mass alarm", "hunter", alarm),
        ("mass chase", "bystander", chases),
    ]:
        stocks, runs = [], []
        for _ in range(3):
            stocks += [tree_tick.stock_reference_tick() for _ in range(3)]
            gc.collect()
            times, busy = frames(patrolling(level, 1000, others), start)
            runs.append(sorted(times))
        # The quickest run of each library is compared, and the spikes are those of our worst.
        stock, each = min(stocks), min(map(statistics.fmean, runs)) * 1e3
        spike = max(times[math.ceil(0.99 * TICKS) - 1] / statistics.median(times) for times in runs)
        rows.append(
            {
                "level": name,
                "1,000 guards": what,
                "chasing or hunting": round(busy),
                "µs a guard": each,
                "share of py_trees' tick": f"1/{stock / each:.1f}",
                "99th percentile ÷ median": spike,
                "worst ms": max(times[-1] for times in runs) * 1e3,
            }
        )
    return rows


def seconds_to_run(level: Level, guards: int, ticks: int) -> float:
    world = patrolling(level, guards)
    gc.collect()
    return best_of(lambda: world.step(ticks), 1)


def bytes_held(level: Level, guards: int, ticks: int) -> int:
    gc.collect()
    tracemalloc.start()
    world = patrolling(level, guards)
    for _ in range(ticks):
        world.step()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held


def growth() -> list[dict[str, object]]:
    level, wide, rows = offices(7, 256, 256), offices(7, 810, 810), []
    for what, *runs in [
        ("guards, from 100", (level, 100, TICKS), (level, 1000, TICKS)),
        ("guards, from 300", (level, 300, TICKS), (level, 3000, TICKS)),
        ("guards and tiles, from 1,000", (level, 1000, TICKS), (wide, 10_000, TICKS)),
        ("tiles", (level, 300, TICKS), (wide, 300, TICKS)),
        ("ticks", (level, 300, TICKS), (level, 300, 10 * TICKS)),
    ]:
        # The quickest of three, taken in turns: a shared machine is sometimes slow for seconds on end.
        small, large = map(min, *([seconds_to_run(*run) for run in runs] for _ in range(3)))
        (_, few, _), (_, many, ticks) = runs
        less, more = (bytes_held(*run) for run in runs)
        row = {"10× the": what, "time ×": large / small, "memory ×": more / less}
        row["then ms a tick"] = large / ticks * 1e3
        rows.append(row | {"kB a guard": (more - less) / (many - few) / 1e3 if many > few else ""})
    return rows


def turns() -> list[dict[str, object]]:
    level, rows = offices(7, 256, 256), []
    for movement, guards in itertools.product(("grid4", "grid8"), (100, 1000)):
        world = patrolling(level, guards, movement=movement)
        seconds = best_of(lambda world=world: [world.turn() for _ in range(20)], 3)
        rows.append({"movement": movement, "guards": guards, "ms a turn": seconds / 20 * 1e3})
    return rows


def crossings(folder: Path) -> list[dict[str, object]]:
    """The first hundred trips of each multi-agent set, all at once."""
    rows = []
    for trips, movement in itertools.product(sorted(folder.glob("*-random-1.scen")), get_args(Movement)):
        name = trips.name.removesuffix("-random-1.scen")
        world = btstealth.load(folder / f"{name}.map", movement=movement, tick_rate=15)
        for number, line in enumerate(trips.read_text(encoding="utf-8").splitlines()[1:101]):
            x, y, *goal = map(int, line.split()[4:8])
            world.add_guard(f"guard{number}", (x, y), brain="classic", order={"type": "walk", "to": goal})
        arrivals, blocked = [], 0
        while len(arrivals) < len(world.guards) and world.time < 300:
            for event in world.step():
                blocked += event.kind == "blocked"
                arrivals += [world.time] * (event.kind == "order_ended" and event.outcome == "success")
        row = {"map": name, "movement": movement, "arrive": len(arrivals)}
        rows.append(row | {"mean seconds": statistics.fmean(arrivals), "times blocked": blocked})
    return rows


def main(folder: Path | None = None) -> None:
    rows = whole_ticks(offices(7, 256, 256), "offices")
    if folder:
        rows += whole_ticks(btstealth.load_level(folder / "Berlin_0_256.map"), "Berlin")
    print(table(rows), table(growth()), table(turns()), sep="\n\n")
    if folder:
        print(f"\n{table(crossings(folder))}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
