"""A long seeded run on generated levels, with the game meddling, that checks every invariant."""

import itertools
import math
import random
import sys
from collections.abc import Iterator

from generated_levels import caves, main_floor, offices

import btstealth
from btstealth import Guard, World
from btstealth.level import body_fits

GUARDS = 12
# The standing order, an order from the game and one alert.
DEEPEST_STACK = 3
# Seconds that a guard may mean to move and get nowhere, without saying that it is blocked.
STUCK_SECONDS = 20
TICKS_A_LEVEL = 50_000


class Meddler:
    """Does, at random, everything that a game can do between ticks."""

    def __init__(self, world: World, seed: int) -> None:
        self.world, self.rng = world, random.Random(seed)
        self.floor = main_floor(world.level)
        self.names = itertools.count()
        self.built: list[tuple[int, int]] = []
        for _ in range(GUARDS):
            self.swap_guard()

    def meddle(self) -> None:
        deeds = [
            self.swap_guard,
            self.swap_intruder,
            self.work_door,
            self.change_wall,
            self.distract,
            self.order,
        ]
        self.rng.choice(deeds)()

    def spots(self, count: int) -> list[tuple[int, int]]:
        return self.rng.sample(
            [spot for spot in self.rng.sample(self.floor, count + 9) if spot not in self.built], count
        )

    def swap_guard(self) -> None:
        world, rng = self.world, self.rng
        if len(world.guards) >= GUARDS:
            world.remove(rng.choice(list(world.guards)))
        at, *route = self.spots(4)
        if all(guard.distance_to(at) > 1 for guard in world.guards.values()):
            order = rng.choice(
                [None, {"type": "walk", "to": route[0]}, *[{"type": "patrol", "route": route}] * 3]
            )
            brain = rng.choice(["simple", "classic", "hunter", "hunter"])
            world.add_guard(
                f"guard{next(self.names)}", at, brain=brain, order=order, radio=rng.random() < 0.3
            )

    def swap_intruder(self) -> None:
        world, rng = self.world, self.rng
        if len(world.intruders) >= 2:
            world.remove(rng.choice(list(world.intruders)))
        at, *route = self.spots(6)
        script = [{rng.choice(["walk", "run"]): spot} for spot in route]
        world.add_intruder(f"thief{next(self.names)}", at, script=script)

    def work_door(self) -> None:
        world = self.world
        if world.level.doors:
            deed = self.rng.choice([world.lock, world.unlock, world.unlock, world.open, world.close])
            deed(self.rng.choice(list(world.level.doors)))

    def change_wall(self) -> None:
        if len(self.built) >= 8:
            self.world.level.set_tile(self.built.pop(0), ".")
        self.built += self.spots(1)
        self.world.level.set_tile(self.built[-1], self.rng.choice("#=%"))

    def distract(self) -> None:
        world, guard = self.world, self.rng.choice(list(self.world.guards.values()))
        world.noise(self.spots(1)[0], 10)
        if guard.knocked_out:
            world.revive(guard.name)
        elif self.rng.random() < 0.2:
            world.knock_out(guard.name)

    def order(self) -> None:
        self.rng.choice(list(self.world.guards.values())).orders.push("walk", to=self.spots(1)[0])


def broken_invariants(
    world: World, last_progress: dict[Guard, tuple[tuple[float, float], float]]
) -> Iterator[str]:
    walls, standing = (
        ~world.level.walkable,
        [guard for guard in world.guards.values() if not guard.knocked_out],
    )
    blocked = {event.guard for event in world.events if event.kind == "blocked"}
    for guard in set(last_progress).difference(standing):
        del last_progress[guard]
    for guard in standing:
        if not body_fits(walls, *guard.position, guard.profile.radius - 1e-4):
            yield f"{guard} is in a wall"
        if len(guard.orders) > DEEPEST_STACK:
            yield f"{guard} has too many orders"
        at, since = last_progress.get(guard, (guard.position, world.time))
        if guard.distance_to(at) > 1 or not guard.locomotion.travelling or guard.name in blocked:
            at, since = guard.position, world.time
        last_progress[guard] = (at, since)
        if world.time - since > STUCK_SECONDS:
            yield f"{guard} is stuck in {guard.active}"
    for first, second in itertools.combinations(standing, 2):
        if math.dist(first.position, second.position) < first.profile.radius + second.profile.radius - 1e-6:
            yield f"{first} and {second} overlap"


def soak(seed: int, ticks: int) -> tuple[list[str], list[int]]:
    """What went wrong first, if anything, and the size of the world's state at ten points in the run."""
    world = btstealth.World((offices, caves)[seed % 2](seed), seed=seed)
    meddler, last_progress, sizes = Meddler(world, seed), {}, []
    for tick in range(1, ticks + 1):
        if meddler.rng.random() < 1 / 40:
            meddler.meddle()
        world.step()
        if broken := list(broken_invariants(world, last_progress)):
            return [f"seed {seed}, tick {tick}: {fault}" for fault in broken], sizes
        if tick % (ticks // 10) == 0:
            sizes.append(len(world.to_bytes()))
    return [], sizes


def main(ticks: int = 1_000_000) -> None:
    faults = []
    for seed in range(max(1, ticks // TICKS_A_LEVEL)):
        found, sizes = soak(seed, min(ticks, TICKS_A_LEVEL))
        faults += found
        kilobytes = " ".join(f"{size / 1000:.0f}" for size in sizes)
        print(
            f"level {seed}: state {kilobytes} kB; {sys.getallocatedblocks():,} blocks allocated",
            *found,
            sep="\n",
        )
    sys.exit(f"{len(faults)} invariants broken" if faults else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
