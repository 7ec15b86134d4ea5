"""A real game's frames under default settings: thirty guards with radios hunt one runner on 100 by 100.

Times are in stock py_trees ticks of the reference tree, taken in the same run.
"""

import contextlib
import itertools
import multiprocessing
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import tree_tick
from generated_levels import main_floor, offices
from timing import table

from btstealth import Door, World
from btstealth.level import tile_at

GUARDS, TICKS, SEEDS, REPEATS = 30, 1800, (1, 2, 3), 3
TILES_A_TICK = 4.8 / 30


def manhunt(seed: int) -> World:
    """The game moves a runner from in front of a guard to and fro across the level. Nobody can stop it."""
    rng, level = random.Random(seed), offices(seed, 100, 100)
    world, floor = World(level, seed=seed), main_floor(level)
    for number, at in enumerate(rng.sample(floor, GUARDS)):
        route = rng.choices(level.reachable(at, 20)[0].tolist(), k=3)
        order = {"type": "patrol", "route": route}
        world.add_guard(f"guard{number}", at, order=order, radio=True, catch_range=0)
    world.step(150)
    witness = world.guards["guard0"]
    start = max(filter(witness.can_see, floor), key=witness.clarity)
    legs = itertools.pairwise([start, *rng.sample(floor, 12)])
    corners = np.concatenate([[start], *(level.route(*leg).points for leg in legs)])
    gone = np.r_[0, np.hypot(*np.diff(corners, axis=0).T).cumsum()]
    steps = zip(
        *(np.interp(np.arange(TICKS) * TILES_A_TICK, gone, it).tolist() for it in corners.T), strict=True
    )
    runner = world.add_intruder("runner", start)

    def run_on() -> None:
        runner.position = spot = next(steps, runner.position)
        if (tile := tile_at(spot)) in level.doors and level.doors[tile] != Door.OPEN:
            world.open(tile)

    world.on_tick(run_on)
    return world


def play(world: World, recording: Path | None) -> tuple[list[float], float, float]:
    """Each tick's CPU seconds, those of the whole process, and the mean number of guards on the case."""
    times, busy = [], []
    with world.record(recording) if recording else contextlib.nullcontext():
        began = time.process_time()
        for tick in range(TICKS):
            started = time.thread_time()
            world.step()
            times.append(time.thread_time() - started)
            if tick % 30 == 0:
                busy.append(sum(it.orders.top.name in ("chase", "hunt") for it in world.guards.values()))
        return times, time.process_time() - began, statistics.fmean(busy)


def play_afresh(seed: int, recording: Path | None) -> tuple[list[float], float, float]:
    """In a new process, so that whatever is done only once falls in the run as it would in a game."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(play_seed, seed, recording).result()


def play_seed(seed: int, recording: Path | None) -> tuple[list[float], float, float]:
    return play(manhunt(seed), recording)


def row(seed: int, folder: Path) -> dict[str, object]:
    stocks, plain, recorded = [], [], []
    for _ in range(REPEATS):
        stocks.append(tree_tick.stock_reference_tick() / 1e6)
        plain.append(play_afresh(seed, None))
        recorded.append(play_afresh(seed, folder / "run.rec"))
    stock = min(stocks)
    # Every repeat does the same work in each tick, so the quickest of them is free of the machine's hiccups.
    worst, worst_recorded = (max(map(min, *(it[0] for it in runs))) for runs in (plain, recorded))
    total, total_recorded = (min(it[1] for it in runs) for runs in (plain, recorded))
    return {
        "seed": seed,
        "chasing or hunting": round(plain[0][2]),
        "ms a tick": total / TICKS * 1e3,
        "a guard's tick": total / TICKS / GUARDS / stock,
        "worst tick": worst / stock,
        "recording: mean ×": total_recorded / total,
        "recording: worst tick": worst_recorded / stock,
        "µs a stock tick": stock * 1e6,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(table(row(seed, Path(folder)) for seed in SEEDS))


if __name__ == "__main__":
    main()
