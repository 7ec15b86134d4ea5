"""Obstacles and wide bodies: how closely sight and routes follow the shapes, and what they cost.

`python benchmarks/obstacles.py [MAP]`. MAP is any map with shapes; without one, a generated yard is used.
The truth is worked out here, from the outlines, with numpy alone.
"""

import random
import sys
import time
from itertools import pairwise

import networkx as nx
import numpy as np

import btstealth
from btstealth import Level, Obstacle
from btstealth.level import warm_up

FINE = 8  # points a tile, each way, of the lattice that says where a body can get to


def yard(side, seed=0, thin=False, tiles_each=10):
    rng, obstacles = random.Random(seed), []
    for _ in range(side * side // tiles_each):
        x, y, reach = rng.uniform(0, side - 1), rng.uniform(0, side - 1), 4 if thin else 2.5
        far = x + rng.uniform(-reach, reach), y + rng.uniform(-reach, reach)
        obstacles.append(Obstacle([(x, y), far], "line" if thin else rng.choice(["rectangle", "ellipse"])))
    return Level(np.ones((side, side), np.uint8), obstacles=obstacles)


def outlines(level, low):
    """Of the obstacles and the wall tiles."""
    walls = np.argwhere(level.tiles == btstealth.Tile.WALL)[:, ::-1]
    shapes = [*level.obstacles.values(), *(Obstacle([it - 0.5, it + 0.5], "rectangle") for it in walls)]
    return [(it.outline(), it.is_closed) for it in shapes if low or not it.low]


def gaps(level, points, reach):
    """How far each point is from anything, up to `reach`; 0 inside it."""
    least = (
        np.minimum(points + 0.5, np.array([level.width, level.height]) - 0.5 - points).min(1).clip(0, reach)
    )
    for outline, closed in outlines(level, low=True):
        rows = np.flatnonzero(((points > outline.min(0) - reach) & (points < outline.max(0) + reach)).all(1))
        near, inside = points[rows], np.zeros(len(rows), bool)
        for a, b in pairwise(outline):
            share = np.clip((near - a) @ (b - a) / max((b - a) @ (b - a), 1e-30), 0, 1)
            least[rows] = np.minimum(least[rows], np.linalg.norm(near - a - share[:, None] * (b - a), axis=1))
            if closed and a[1] != b[1]:
                crossing = a[0] + (near[:, 1] - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
                inside ^= (crossing > near[:, 0]) & ((a[1] > near[:, 1]) != (b[1] > near[:, 1]))
        least[rows[inside]] = 0
    return least


def sight_agreement(level, count=5000, reach=10):
    rng, size = np.random.default_rng(0), np.array([level.width, level.height])
    starts = rng.uniform(-0.5, size - 0.5, (count * 3, 2))
    ends = starts + rng.uniform(-reach, reach, starts.shape)
    open_air = np.flatnonzero((gaps(level, starts, 1) > 0) & (gaps(level, ends, 1) > 0))[:count]
    p, q = np.concatenate([np.stack([it[:-1], it[1:]]) for it, _ in outlines(level, low=False)], axis=1)

    def hand(a, b, c):
        return (b - a)[..., 0] * (c - a)[..., 1] > (b - a)[..., 1] * (c - a)[..., 0]

    agree = [
        level.line_of_sight(a, b)
        != ((hand(a, b, p) != hand(a, b, q)) & (hand(p, q, a) != hand(p, q, b))).any()
        for a, b in zip(starts[open_air], ends[open_air], strict=True)
    ]
    return sum(agree), len(agree)


def route_faults(level, radius, count=300):
    """Of trips that the lattice shows to be possible: how many were tried, not found, and not clear."""
    lattice = np.mgrid[0 : level.width * FINE, 0 : level.height * FINE].reshape(2, -1).T
    roomy = set(map(tuple, lattice[gaps(level, lattice / FINE - 0.5, 3) > radius + 0.01].tolist()))
    floor = nx.Graph(
        (a, b) for a in sorted(roomy) for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in roomy
    )
    rng, routes = random.Random(0), []
    for region in map(sorted, nx.connected_components(floor)):
        stops = np.array(rng.choices(region, k=1 + count * len(region) // len(roomy))) / FINE - 0.5
        routes += [(start, level.route(start, goal, radius)) for start, goal in pairwise(stops)]
    legs = [leg for start, route in routes if route for leg in pairwise([start, *route.points])]
    overlaps = gaps(level, np.concatenate([np.linspace(*leg, 60) for leg in legs]), 3) < radius - 1e-6
    return len(routes), sum(route is None for _, route in routes), int(overlaps.reshape(-1, 60).any(1).sum())


def passages_missed(slanting, count=150):
    """Of passages 0.62 to 1 tile wide and six long, between two thin walls."""
    rng, missed = random.Random(0), 0
    for _ in range(count):
        left, slant = rng.uniform(3, 4), rng.uniform(-3, 3) * slanting
        right = left + rng.uniform(0.62, 1) * np.hypot(1, slant / 6)
        walls = [[(end, 2), (x, 2), (x + slant, 8), (end, 8)] for end, x in ((-1, left), (11, right))]
        level = Level(np.ones((11, 10), np.uint8), obstacles=[Obstacle(it, "line") for it in walls])
        missed += level.route((4, 0), (4, 10)) is None
    return missed, count


def seconds(call, *arguments):
    started = time.process_time()
    call(*arguments)
    return time.process_time() - started


def costs(side):
    rng, made = random.Random(0), seconds(yard, side, 0, False, 30)
    level, plain = yard(side, tiles_each=30), Level(np.ones((side, side), np.uint8))
    spots = [(rng.uniform(9, side - 10), rng.uniform(9, side - 10)) for _ in range(200)]
    trips = [(at, (at[0] + rng.uniform(-9, 9), at[1] + rng.uniform(-9, 9))) for at in spots]
    cases = {
        "a sight line": lambda it: [it.line_of_sight(*trip) for trip in trips],
        "a cone": lambda it: [it.view_polygon(at, 0, 90, 10) for at in spots],
        "a route": lambda it: [it.route(*trip) for trip in trips],
        "adding and removing a tree": lambda it: [
            it.remove_obstacle(it.add_obstacle([at, np.add(at, 1)], shape="ellipse")) for at in spots
        ],
    }
    print(f"{side}x{side} with {len(level.obstacles):,} obstacles, made in {made * 1e3:.0f} ms")
    for name, case in cases.items():
        among, without = (
            min(seconds(case, it) for _ in range(3)) / len(spots) * 1e6 for it in (level, plain)
        )
        print(f"  {name}: {among:.1f} µs; on bare floor, {without:.1f} µs")
    print(f"  the first route of a new radius, 0.9: {seconds(level.route, *trips[0], 0.9) * 1e3:.0f} ms")


def main(file=None):
    warm_up()
    levels = {file: btstealth.load_level(file)} if file else {}
    for name, level in (levels | {"solid shapes": yard(40), "thin walls": yard(40, thin=True)}).items():
        print("{}: {:,} of {:,} sight lines agree".format(name, *sight_agreement(level)))
        for radius in (0.3, 0.6):
            print(
                "  radius {}: {} trips, {} not found, {} legs overlap".format(
                    radius, *route_faults(level, radius)
                )
            )
    for name in ("square", "slanting"):
        print("narrow {} passages: {} of {} missed".format(name, *passages_missed(name == "slanting")))
    thickets = sum(np.array(route_faults(yard(20, seed, True, 4), 0.3, 200)) for seed in range(10))
    print("a thin wall to every four tiles: {} trips, {} not found, {} legs overlap".format(*thickets))
    for side in (100, 316):
        costs(side)


if __name__ == "__main__":
    main(*sys.argv[1:])
