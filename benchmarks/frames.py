"""A real game's frames under default settings: thirty guards with radios hunt one runner on 100 by 100.

Times are in stock py_trees ticks of the reference tree, taken in the same run.
"""

import contextlib
import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import tree_tick
from manhunt import TICKS, manhunt
from timing import table

from btstealth import World

GUARDS, SEEDS, REPEATS = 30, (1, 2, 3), 3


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
    return play(manhunt(seed, GUARDS), recording)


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
