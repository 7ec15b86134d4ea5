"""How often an intruder who breaks away, and gets into a hiding place unseen, goes free.

The guards have the default profile. They keep what they have learnt as the trick is played on them again.
"""

import argparse
import itertools
import random
import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from search_quality import (
    Episode,
    Scene,
    Script,
    away,
    is_in_hiding_place,
    open_scene,
    stage_scene,
    with_interval,
)

from btstealth import Level, Tile
from btstealth.actors.profile import DIFFICULTY_PRESETS
from btstealth.level import Cell

TUNING, HELD_OUT = ("lockers-1", "lockers-2"), ("lockers-101", "lockers-102", "lockers-103")
TRICKS = 3


def duck_in(level: Level, rng: random.Random, start: Cell, guard: Cell) -> Script:
    places = [(x, y) for x, y in away(level, rng, start, guard, 5, 20) if level.tiles[y, x] == Tile.HIDING]
    return [{"run": place} for place in places[:1]]


@cache
def scene_for(level: str, guards: int, attempt: int) -> Scene:
    return stage_scene(Episode(level, "duck in", guards, attempt), None, duck_in)


def seconds_hidden(level: str, guards: int, seed: int, difficulty: str) -> Iterator[float | None]:
    """For one trick after another: how long the intruder lasted inside, or None if it went free."""
    lessons = [()] * guards
    for attempt in itertools.count(1000 * seed):
        scene = scene_for(level, guards, attempt)
        world, hid_at = open_scene(scene, attempt, "hunter", difficulty=difficulty), None
        squad = list(world.guards.values())
        for guard, learnt in zip(squad, lessons, strict=True):
            guard.memory.lessons = learnt
        is_found = False
        while not is_found and any(guard.orders.top.priority >= 30 for guard in squad):
            if hid_at is None and is_in_hiding_place(world):
                hid_at = world.time
            is_found = any(event.kind == "spotted" for event in world.step())
        if hid_at is not None:
            lessons = [guard.memory.lessons for guard in squad]
            yield world.time - hid_at if is_found else None


def play(job: tuple[str, int, int, str]) -> list[float | None]:
    return list(itertools.islice(seconds_hidden(*job), TRICKS if job[-1] == "normal" else 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=15, help="episodes for each level and squad size")
    parser.add_argument("--tuning", action="store_true", help="use the levels that the hunter was tuned on")
    parser.add_argument("--jobs", type=int, help="processes; by default, one for each core")
    options = parser.parse_args()
    print("| difficulty | trick | n | goes free | from 1 guard | from 3 | median time inside, if found |")
    print("|---" * 7 + "|")
    with ProcessPoolExecutor(options.jobs) as pool:
        for difficulty in DIFFICULTY_PRESETS:
            levels = TUNING if options.tuning else HELD_OUT
            jobs = list(itertools.product(levels, (1, 3), range(options.seeds), [difficulty]))
            for trick, times in enumerate(zip(*pool.map(play, jobs, chunksize=5), strict=True), 1):
                free = [
                    [100.0 * (time is None) for time, job in zip(times, jobs, strict=True) if job[1] in sizes]
                    for sizes in ((1, 3), (1,), (3,))
                ]
                shares = " | ".join(with_interval(it, "%") for it in free)
                median = statistics.median([time for time in times if time is not None] or [float("nan")])
                print(f"| {difficulty} | {trick} | {len(times)} | {shares} | {median:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
