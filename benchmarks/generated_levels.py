"""Seeded levels for benchmarks, as text maps."""

import itertools
import random

import numpy as np

from btstealth import Level
from btstealth.formats.text_map import parse_grid


def offices(seed: int, width: int = 48, height: int = 36) -> Level:
    """A floor split again and again into rooms, with doors, archways, pillars and a few hiding places."""
    rng = random.Random(seed)
    grid = np.full((height, width), "#")
    grid[1:-1, 1:-1] = "."
    walls, rooms = [], [(1, 1, width - 2, height - 2)]
    while rooms:
        left, top, right, bottom = rooms.pop()
        upright = right - left > bottom - top
        low, high = (left, right) if upright else (top, bottom)
        if high - low < rng.randint(8, 14):
            grid[rng.randint(top + 1, bottom - 1), rng.randint(left + 1, right - 1)] = rng.choice("##%H..")
            continue
        cut = rng.randint(low + 3, high - 3)
        if upright:
            walls.append([(cut, y) for y in range(top, bottom + 1)])
            rooms += [(left, top, cut - 1, bottom), (cut + 1, top, right, bottom)]
        else:
            walls.append([(x, cut) for x in range(left, right + 1)])
            rooms += [(left, top, right, cut - 1), (left, cut + 1, right, bottom)]
    for x, y in itertools.chain(*walls):
        grid[y, x] = "#"
    for wall in walls:
        gaps = [
            (x, y)
            for x, y in wall
            if "." == grid[y, x - 1] == grid[y, x + 1] or "." == grid[y - 1, x] == grid[y + 1, x]
        ]
        for x, y in rng.sample(gaps, min(len(gaps), 1 + len(wall) // 14)):
            grid[y, x] = rng.choice("+.")
    return parse_grid("\n".join(map("".join, grid)))


def locker_rooms(seed: int, count: int = 24) -> Level:
    """Offices with many more hiding places, which stand against walls."""
    level, rng = offices(seed), random.Random(seed)
    beside_wall = [(x, y) for x, y in main_floor(level) if not level.walkable[y - 1, x - 1 : x + 2].any()]
    for tile in rng.sample(beside_wall, count):
        level.set_tile(tile, "H")
    return level


def maze(seed: int, cells: int = 11) -> Level:
    """Corridors two tiles wide, dug depth first, with no loop."""
    rng, grid = random.Random(seed), np.full((3 * cells + 1, 3 * cells + 1), "#")
    trail = [(1, 1)]
    while trail:
        x, y = trail[-1]
        steps = (x + 3, y), (x - 3, y), (x, y + 3), (x, y - 3)
        if undug := [it for it in steps if min(it) > 0 and max(it) < 3 * cells and grid[it[::-1]] == "#"]:
            trail.append(to := rng.choice(undug))
            grid[min(y, to[1]) : max(y, to[1]) + 2, min(x, to[0]) : max(x, to[0]) + 2] = "."
        else:
            trail.pop()
    return parse_grid("\n".join(map("".join, grid)))


def caves(seed: int, width: int = 56, height: int = 44) -> Level:
    """Random rock, smoothed by a cellular automaton."""
    rng = random.Random(seed)
    rock = np.array([[rng.random() < 0.46 for _ in range(width)] for _ in range(height)])
    for _ in range(4):
        padded = np.pad(rock, 1, constant_values=True)
        around = sum(padded[y : y + height, x : x + width].astype(int) for y in range(3) for x in range(3))
        rock = around >= 5
    return parse_grid("\n".join(map("".join, np.where(np.pad(rock, 1, constant_values=True), "#", "."))))


def main_floor(level: Level) -> list[tuple[int, int]]:
    """The plain floor tiles of the largest connected part."""
    rng, best = random.Random(0), np.empty((0, 2), int)
    spots = np.argwhere(level.walkable)[:, ::-1].tolist()
    for spot in rng.sample(spots, min(len(spots), 6)):
        best = max(best, level.reachable(spot, 1e9)[0], key=len)
    return sorted((x, y) for x, y in best.tolist() if level.tiles[y, x] == 1)
