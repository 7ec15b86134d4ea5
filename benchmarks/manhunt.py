"""A scene that benchmarks and tests share: guards with radios hunt one runner on 100 by 100."""

import itertools
import random

import numpy as np
from generated_levels import main_floor, offices

from btstealth import Door, World
from btstealth.level import tile_at

TICKS = 1800
TILES_A_TICK = 4.8 / 30


def manhunt(seed: int, guards: int = 30) -> World:
    """The game moves a runner from in front of a guard to and fro across the level. Nobody can stop it."""
    rng, level = random.Random(seed), offices(seed, 100, 100)
    world, floor = World(level, seed=seed), main_floor(level)
    for number, at in enumerate(rng.sample(floor, guards)):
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
