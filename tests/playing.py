"""Small worlds for tests, and what happened in them."""

import itertools
import math
import random
from pathlib import Path

import pytest

import btstealth
from btstealth.formats.text_map import parse_grid
from btstealth.level.barriers import FIXED
from btstealth.level.collision import body_clear

MOVING_AI = Path(__file__).resolve().parents[2] / "shared" / "data" / "movingai"
needs_real_maps = pytest.mark.skipif(not MOVING_AI.is_dir(), reason="the Moving AI maps are not here")
any_movement = pytest.mark.parametrize("movement", ["free", "grid4", "grid8"])


def room(width, height):
    return "\n".join(["#" * (width + 2), *["#" + "." * width + "#"] * height, "#" * (width + 2)])


def world_of(grid, at=None, thief=None, *, seed=0, tick_rate=30, trees=(), movement="free", **guard):
    """A world with a classic guard called "hall" and an intruder called "thief", if given places."""
    world = btstealth.World(parse_grid(grid), seed=seed, tick_rate=tick_rate, trees=trees, movement=movement)
    if at is not None:
        world.add_guard("hall", at, **{"brain": "classic"} | guard)
    if thief is not None:
        world.add_intruder("thief", thief)
    return world


def patrol(*route):
    return {"type": "patrol", "route": route}


def walk(to):
    return {"type": "walk", "to": to}


def vanish_along(world, *spots):
    """Show the thief at each spot for a tick, then take it off the map."""
    for spot in spots:
        world.intruders["thief"].position = spot
        world.step()
    world.intruders["thief"].position = (-50, -50)


class Run:
    """The trace lines of some seconds of play, seen from one guard."""

    def __init__(self, world, seconds, guard="hall", until=None):
        self.lines, self.guard = [], guard
        for _ in range(world.ticks_in(seconds)):
            world.step()
            self.lines.append(world.state())
            if until and until(world):
                break

    def events(self, kind, **fields):
        return [
            event | {"time": line["time"]}
            for line in self.lines
            for event in line["events"]
            if event["kind"] == kind and fields.items() <= event.items()
        ]

    def each(self, key, during=""):
        guards = (line["guards"][self.guard] for line in self.lines)
        return [guard[key] for guard in guards if guard["active"].startswith(during)]

    def changes(self, key):
        return [value for value, _ in itertools.groupby(self.each(key))]

    def tiles(self, during=""):
        tiles = ((round(x), round(y)) for x, y in self.each("pos", during))
        return [tile for tile, _ in itertools.groupby(tiles)]

    def speeds(self, during=""):
        return [math.dist(*pair) / self.dt for pair in itertools.pairwise(self.each("pos", during))]

    @property
    def dt(self):
        return self.lines[0]["time"] / self.lines[0]["tick"]


def assert_bodies_are_sound(world):
    guards = list(world.guards.values())
    walls = world.level.barriers
    for guard in guards:
        assert body_clear(walls, FIXED, *guard.position, *guard.position, guard.profile.radius - 1e-4), guard
    for first, second in itertools.combinations(guards, 2):
        assert (
            math.dist(first.position, second.position) >= first.profile.radius + second.profile.radius - 1e-6
        )


def rooms_and_doors(seed, across=4, down=3, size=5):
    """A random level of rooms, with a door, a gap or glass in each wall between two."""
    rng, step = random.Random(seed), size + 1
    grid = [
        ["#" if x % step == 0 or y % step == 0 else "." for x in range(across * step + 1)]
        for y in range(down * step + 1)
    ]
    for column, row in itertools.product(range(across), range(down)):
        x, y = column * step, row * step
        if column:
            grid[y + rng.randint(1, size)][x] = rng.choice("++./")
        if row:
            grid[y][x + rng.randint(1, size)] = rng.choice("+.L=")
        grid[y + rng.randint(2, size - 1)][x + rng.randint(2, size - 1)] = rng.choice("#%H,")
    return "\n".join(map("".join, grid))


def floor_of(level):
    tiles = itertools.product(range(level.width), range(level.height))
    return [(x, y) for x, y in tiles if level.tiles[y, x] == btstealth.Tile.FLOOR]
