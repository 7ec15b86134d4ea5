"""The solver's speed, memory and correctness: `python benchmarks/solver.py [LEVELS]`."""

import random
import resource
import statistics
import sys
import time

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


def timed(world, start, goal, seconds=120):
    began = time.process_time()
    crossing = find_crossing(world, start, goal, seconds)
    return time.process_time() - began, crossing


def worst_case(world, seconds=120):
    """A sentry's own tile cannot be reached, so this searches all that can be, for all the time."""
    sentry, rng = next(it for it in world.guards.values() if it.orders.names == ["stand"]), random.Random(0)
    while True:
        taken, crossing = timed(world, far_apart(world, rng)[0], sentry.tile, seconds)
        if crossing.search.tick == world.ticks_in(seconds):
            return taken


def speed(name, world, pairs):
    rng = random.Random(0)
    results = [timed(world, *far_apart(world, rng)) for _ in range(pairs)]
    times = [taken for taken, crossing in results if crossing.solution]
    return {
        "level": name,
        "routes": len(times),
        "median s": statistics.median(times),
        "slowest s": max(times),
        "no way, all 120 s searched": min(worst_case(world) for _ in range(2)),
    }


def memory():
    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )

    world = checks.populated(offices(1, 256, 256), 1, 30)
    before, taken = peak(), worst_case(world, 300)
    return (
        f"256×256, 30 guards, 300 s: {taken:.1f} s; the process grows from {before:.0f} MB to {peak():.0f} MB"
    )


def main(levels: int = 240) -> None:
    museum = btstealth.load("museum")
    solve(museum, (2, 2), (19, 13))
    print(memory())
    print(
        table(
            [
                speed("museum", museum, 20),
                speed("100×100, 30 guards", checks.populated(offices(1, 100, 100), 1, 30), 8),
            ]
        )
    )
    routes = refuted = faults = crossable = hedged = wrong = 0
    for seed in range(levels):
        world, start, goal = checks.generated(seed)
        crossing = find_crossing(world, start, goal, 25)
        routes, refuted = routes + bool(crossing.solution), refuted + bool(crossing.search.bans)
        faults += bool(crossing.solution and checks.replay_faults(world, crossing.solution, start, goal))
    print(
        f"{levels} levels: {routes} routes, of which {faults} fail a replay; {refuted} needed a second search"
    )
    for seed in range(levels // 3):
        crossing = find_crossing(*checks.small(seed), 15, run=seed % 2)
        ticks = checks.earliest_by_trying_everything(*checks.small(seed), 15, run=seed % 2)
        differs = (crossing.solution and len(crossing.solution.positions)) != ticks
        crossable, hedged = crossable + bool(ticks), hedged + (not crossing.is_exhaustive)
        wrong += differs and crossing.is_exhaustive
    print(f"{levels // 3} small levels, {crossable} crossable: {wrong} differ from an exhaustive search,")
    print(f"leaving out {hedged} where the replay refuted a route and the answer says so")
    sys.exit(1 if faults or wrong else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
