"""The solver against two things that share none of its code: a replay, and an exhaustive search."""

import functools
import itertools
import math
import random

import numpy as np
from generated_levels import caves, main_floor, offices

from btstealth import Door, Level, World, tile_at
from btstealth.perception.visibility import IN_CONE, TOUCH_GAP, exposed
from btstealth.testing import Solution

NOTICING = {"glimpsed", "spotted", "heard", "evidence_found", "sensed"}
LEGEND = {char: char for char in "+/L=%,H"}


def populated(level: Level, seed: int, guards: int, tick_rate: float = 30, **profile) -> World:
    """Patrols and sentries of every brain. Their rounds are local, as in a game."""
    rng, world = random.Random(seed), World(level, seed=seed, tick_rate=tick_rate)
    for number, at in enumerate(rng.sample(main_floor(level), guards)):
        near = [tuple(tile) for tile in level.reachable(at, 25)[0].tolist()]
        order = rng.choice([None, *[{"type": "patrol", "route": [*rng.choices(near, k=2), at]}] * 4])
        brain, facing = rng.choice(["simple", "classic", "hunter"]), rng.randrange(360)
        world.add_guard(f"guard{number}", at, brain=brain, facing=facing, order=order, **profile)
    return world


def generated(seed: int) -> tuple[World, tuple[int, int], tuple[int, int]]:
    """A level with doors, darkness, lamps, smoke, cover and a stair; a start; and a goal."""
    rng = random.Random(seed)
    rows = (offices, caves)[seed % 3 == 0](seed, 30, 22).to_text().splitlines()
    level = Level.from_array([row[:9].replace(".", ",") + row[9:] for row in rows], wall="#", legend=LEGEND)
    world = populated(
        level, seed, rng.randint(2, 5), rng.choice([10, 30, 60]), hearing=rng.choice([0.5, 1, 2])
    )
    start, goal, foot, head, lamp = rng.sample(
        [tuple(it) for it in np.argwhere(level.walkable)[:, ::-1].tolist()], 5
    )
    level.graph.add_edge(foot, head, weight=3)
    world.add_lamp(lamp, 6)
    world.add_smoke(head, radius=3, seconds=rng.uniform(1, 9))
    for tile in set(rng.sample(main_floor(level), 12)) - {
        start,
        goal,
        foot,
        head,
        *(it.tile for it in world.guards.values()),
    }:
        level.set_tile(tile, "_")
    world.add_intruder(
        "thief", start, walk_speed=rng.uniform(1.5, 3), faction=rng.choice(["intruders"] * 4 + ["staff"])
    )
    return world, start, goal


def replay_faults(world: World, solution: Solution, start, goal, with_inputs: bool = True) -> list[str]:
    """What is wrong with a route when it is played through the public API, as a game would."""
    world, faults = world.fork(), []
    thief, level = world.intruders[solution.player], world.level
    stride = thief.spec.run_speed / world.settings.tick_rate + 1e-9
    if (solution.positions[0], solution.positions[-1]) != (start, goal):
        faults.append("it does not go from the start to the goal")
    for index, position in enumerate(solution.positions):
        last, thief.position = thief.position, position
        for command in solution.inputs.get(index, ()) if with_inputs else ():
            world.apply(command)
        if math.dist(last, position) > stride and tile_at(position) not in level.links_from(last):
            faults.append(f"it jumps to {position}")
        if with_inputs and not level.body_fits(position, thief.spec.radius):
            faults.append(f"it does not fit at {position}")
        faults += [event.reason for event in world.step() if event.kind in NOTICING]
        faults += [f"{name} is aware" for name, guard in world.guards.items() if guard.memory.awareness]
    return faults


def small(seed: int) -> tuple[World, tuple[int, int], tuple[int, int]]:
    """Small enough to search exhaustively. Its guards are deaf."""
    rng = random.Random(seed)
    rows = [[rng.choice(".........,,,##%H=") for _ in range(9)] for _ in range(5)]
    for y, row in enumerate(rows):
        row[0], row[-1], row[3:6] = ".", ".", "." + (rng.choice("#=+.") if y != 2 else "+") + "."
    level = Level.from_array(rows, wall="#", legend=LEGEND)
    world = populated(level, seed, rng.randint(1, 2), 6, hearing=0, view_range=3, near_range=0.5)
    world.add_intruder("thief", (0, 0))
    return world, (0, 0), (8, 4)


def earliest_by_trying_everything(world: World, start, goal, seconds: float, run: bool) -> int | None:
    """The ticks that the quickest route takes, by following every wait and step through every tick."""
    world, spec = world.fork(), world.intruders["thief"].spec
    world.remove("thief")
    level, visibility = world.level, world.simulation.perception.visibility

    def is_seen(spot) -> bool:
        for guard in world.guards.values():
            shows_at = exposed(level.barriers, *map(float, spot), *guard.position)
            gap = guard.distance_to(shows_at) - guard.profile.radius - spec.radius
            is_touched = gap <= TOUCH_GAP and level.body_clear(guard.position, shows_at, 0)
            if is_touched or visibility.look(guard.locomotion, shows_at)[0] >= IN_CONE:
                return True
        return False

    @functools.cache
    def is_safe(tick: int, a, b, done: int, ticks: int, runs: bool) -> bool:
        spot = tuple(first + (second - first) * (done / ticks) for first, second in zip(a, b, strict=True))
        shut = [tile for tile in {a, b} if level.doors.get(tile) == Door.SHUT]
        if (shut and runs) or is_seen(spot):
            return False
        for door in shut:
            level.set_door(door, Door.OPEN)
        is_noticed = bool(shut) and (
            is_seen(spot) or any(guard.can_see(door) for guard in world.guards.values() for door in shut)
        )
        for door in shut:
            level.set_door(door, Door.SHUT)
        return not is_noticed

    @functools.cache
    def moves_from(a) -> list:
        moves = [(a, a, 0, 1, False)]
        for b, speed in itertools.product(level.graph[a], [spec.walk_speed, spec.run_speed][: 1 + run]):
            if a[0] == b[0] or a[1] == b[1] or not level.doors.keys() & {a, b, (a[0], b[1]), (b[0], a[1])}:
                ticks = math.ceil(math.dist(a, b) / speed * world.settings.tick_rate - 1e-9)
                moves.append((a, b, 0, ticks, speed > spec.walk_speed))
        return moves

    going = [(start, start, 0, 1, False)]
    for tick in range(1, world.ticks_in(seconds) + 1):
        moved = ((a, b, done + 1, ticks, runs) for a, b, done, ticks, runs in going)
        going = [move for move in moved if is_safe(tick, *move)]
        standing = {b for _, b, done, ticks, _ in going if done == ticks}
        if goal in standing:
            return tick
        going = [move for move in going if move[2] < move[3]] + [
            move for a in standing for move in moves_from(a)
        ]
        world.step()
    return None
