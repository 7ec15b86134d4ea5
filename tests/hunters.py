"""Worlds and measures that the tests of the hunter brain share."""

import math

from playing import room, vanish_along, world_of

ROOMS = """
#########################
#.....#.....#.....#.....#
#.....#.....#.....#....H#
###.#####.#####.#####.###
#.......................#
###.#####.#####.#####.###
#.....#.....#.....#.....#
#.....#.....#.....#.....#
#########################
"""
# Stands and lets its awareness fill.
STATUE = {"trees": [{"name": "statue", "root": {"type": "fail"}}], "brain": "statue"}


def hunter_world(grid, at=None, thief=None, **fields):
    return world_of(grid, at, thief, **{"brain": "hunter"} | fields)


def seconds_to_notice(grid=None, thief=(5, 5), pace=0.0, prepare=None, **fields):
    world = world_of(grid or room(12, 9), (1, 5), thief, **STATUE | fields)
    if prepare:
        prepare(world)
    while world.time < 20:
        world.intruders["thief"].position = (thief[0], thief[1] + pace / 30 * (world.tick % 2))
        if any(event.kind == "spotted" for event in world.step()):
            return world.time
    return math.inf


def lose_in(world, *spots):
    for guard in world.guards.values():
        world.tune_guard(guard.name, notice_time=0)
    vanish_along(world, *spots)
