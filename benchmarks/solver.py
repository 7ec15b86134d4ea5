"""The solver's speed, memory and correctness: `python benchmarks/solver.py [LEVELS]`."""

import random
import statistics
import sys
import time
import tracemalloc

import solver_checks as checks
from generated_levels import main_floor, offices
from timing import table

import btstealth
from btstealth.testing import find_crossing, solve


def far_apart(world, rng):
    """A start that nobody sees at first, and the farthest of a few goals."""
    floor = [
        it
        for it in main_floor(world.level)
        if all(guard.distance_to(it) > 3 and not guard.can_see(it) for guard in world.guards.values())
    ]
    start = rng.choice(floor)
    return start, max(
        rng.sample(floor, 5), key=lambda goal: abs(goal[0] - start[0]) + abs(goal[1] - start[1])
    )


def timed(world, start, goal):
    began = time.process_time()
    solution = solve(world, start, goal)
    return time.process_time() - began, solution


def speed(name, world, pairs):
    rng = random.Random(0)
    results = [timed(world, *far_apart(world, rng)) for _ in range(pairs)]
    times, start = [seconds for seconds, _ in results], far_apart(world, rng)[0]
    # No guard's tile can be reached, so this searches the whole level for the whole two minutes.
    sentry = next(guard for guard in world.guards.values() if guard.orders.names == ["stand"])
    return {
        "level": name,
        "crossable": f"{sum(bool(solution) for _, solution in results)} of {pairs}",
        "median s": statistics.median(times),
        "slowest s": max(times),
        "no way, all 120 s searched": min(timed(world, start, sentry.tile)[0] for _ in range(3)),
    }


def memory():
    world = checks.populated(offices(1, 256, 256), 1, 30)
    sentry = next(guard for guard in world.guards.values() if guard.orders.names == ["stand"])
    start = far_apart(world, random.Random(0))[0]
    tracemalloc.start()
    search = find_crossing(world, start, sentry.tile, 300).search
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"256×256, 30 guards, {search.tick / 30:g} s searched: at most {peak / 1e6:.0f} MB allocated"


def main(levels: int = 300) -> None:
    museum = btstealth.load("museum")
    solve(museum, (2, 2), (19, 13))
    print(
        table(
            [
                speed("museum", museum, 20),
                speed("100×100, 30 guards", checks.populated(offices(1, 100, 100), 1, 30), 8),
            ]
        )
    )
    print(memory())
    routes = refuted = faults = crossable = wrong = 0
    for seed in range(levels):
        world, start, goal = checks.generated(seed)
        crossing = find_crossing(world, start, goal, 40)
        routes, refuted = routes + bool(crossing.solution), refuted + bool(crossing.search.bans)
        faults += bool(crossing.solution and checks.replay_faults(world, crossing.solution, start, goal))
    print(
        f"{levels} levels: {routes} routes, of which {faults} fail a replay; {refuted} needed a second search"
    )
    for seed in range(levels // 3):
        solution, ticks = (
            solve(*checks.small(seed), 15, run=seed % 2),
            checks.earliest_by_trying_everything(*checks.small(seed), 15, run=seed % 2),
        )
        crossable, wrong = crossable + bool(ticks), wrong + ((solution and len(solution.positions)) != ticks)
    print(f"{levels // 3} small levels, {crossable} crossable: {wrong} differ from an exhaustive search")
    sys.exit(1 if faults or wrong else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
