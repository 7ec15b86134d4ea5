"""Sight, bodies and cones against slow, plain geometry."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from btstealth.formats.text_map import parse_grid
from btstealth.level import Door, Level

HALF = Fraction(1, 2)


def random_level(rng):
    return Level.from_array([[rng.random() < 0.2 for _ in range(8)] for _ in range(8)], wall=True)


def spot(rng):
    return rng.uniform(-0.5, 7.49), rng.uniform(-0.5, 7.49)


def exactly_clear(level, a, b):
    """In fractions: the line enters no wall, and passes no corner that has a wall on both sides."""
    a, b = [Fraction(value) for value in a], [Fraction(value) for value in b]
    times = {Fraction(0), Fraction(1)}
    for start, end in zip(a, b, strict=True):
        times |= {t for k in range(8) if start != end and 0 < (t := (k + HALF - start) / (end - start)) < 1}
    times = sorted(times)
    middles = [(s + t) / 2 for s, t in itertools.pairwise(times)]
    tiles = [[math.floor(p + t * (q - p) + HALF) for p, q in zip(a, b, strict=True)] for t in middles]
    steps = itertools.pairwise(tiles)
    slips = any(level.opaque[y0, x1] and level.opaque[y1, x0] for (x0, y0), (x1, y1) in steps)
    return len(tiles) == 1 or not (slips or any(level.opaque[y, x] for x, y in tiles))


def test_sight_is_exact_and_symmetric():
    rng, seen = random.Random(0), 0
    for _ in range(30):
        level = random_level(rng)
        for _ in range(60):
            a, b = ([rng.randrange(8) + rng.choice([0, 0, 0, 0.25, -0.25]) for _ in "xy"] for _ in "ab")
            clear = exactly_clear(level, a, b)
            assert level.line_of_sight(a, b) == level.line_of_sight(b, a) == clear
            blocker = level.sight_blocker(a, b)
            assert blocker is None if clear else level.opaque[blocker[::-1]]
            seen += clear
    assert 300 < seen < 1500


def test_sight_is_symmetric_where_rounding_decides():
    rng = random.Random(1)
    level = random_level(rng)
    for _ in range(3000):
        a, corner, beyond = spot(rng), [rng.randrange(7) + 0.5 for _ in "xy"], rng.random()
        b = [c + (c - p) * beyond for p, c in zip(a, corner, strict=True)]
        assert level.line_of_sight(a, b) == level.line_of_sight(b, a)


def test_neither_sight_nor_a_body_slips_between_walls_that_touch_at_a_corner():
    level, rng = parse_grid(".#\n#."), random.Random(2)
    assert level.path((0, 0), (1, 1)) is None
    for a, b in [((0, 0), (1, 1)), ((0.25, 0.25), (0.5, 0.5))] + [
        ([rng.uniform(-0.5, 0.49) for _ in "xy"], [rng.uniform(0.5, 1.49) for _ in "xy"]) for _ in range(200)
    ]:
        assert not level.line_of_sight(a, b)
        assert not level.body_clear(a, b, 0)
    assert parse_grid(".#\n..").line_of_sight((0, 0), (1, 1))


@pytest.mark.parametrize(
    ("char", "sees", "walks"), list(zip("#.+/L=%,H_", "nynynynyyy", "nyyynnyyyn", strict=True))
)
def test_what_each_tile_stops(char, sees, walks):
    level = parse_grid(f".{char}.")
    assert level.line_of_sight((0, 0), (2, 0)) == level.line_of_sight((0, 0), (1, 0)) == (sees == "y")
    assert (level.path((0, 0), (2, 0)) is not None) == (walks == "y")


def test_a_door_stops_sight_and_feet_until_it_opens():
    level = parse_grid(".+.#.")
    assert level.sight_blocker((0, 0), (4, 0)) == (1, 0) and level.sight_blocker((4, 0), (0, 0)) == (3, 0)
    assert level.solid[0, 1] and level.walkable[0, 1]
    level.set_door((1, 0), Door.OPEN)
    assert level.line_of_sight((0, 0), (2, 0)) and not level.solid[0, 1]


@pytest.mark.parametrize("outside", [(-0.6, 0.0), (0.0, 1e300)])
def test_off_the_map_is_wall(outside):
    level = parse_grid("..")
    assert not level.body_fits(outside, 0.1) and not level.line_of_sight((0, 0), outside)


def test_a_swept_body_matches_its_measured_distance_from_the_walls():
    rng, clear = random.Random(3), 0
    for _ in range(20):
        level = random_level(rng)
        walls = np.argwhere(np.pad(level.solid, 1, constant_values=True))[:, ::-1] - 1
        for _ in range(40):
            a, radius = spot(rng), rng.uniform(0.02, 0.7)
            b = rng.choice([a, spot(rng), tuple(np.clip(np.add(a, spot(rng)) / 2, 0, 7))])
            gaps = np.maximum(abs(np.linspace(a, b, 400)[:, None] - walls) - 0.5, 0)
            gap = math.sqrt((gaps**2).sum(2).min())
            if abs(gap - radius) > 0.015:
                assert level.body_clear(a, b, radius) == (gap > radius)
                clear += gap > radius
    assert clear > 80


def is_inside(polygon, x, y):
    (x0, y0), (x1, y1) = polygon.T, np.roll(polygon, 1, 0).T
    crosses = (y0 > y) != (y1 > y)
    return (x0[crosses] + (y - y0[crosses]) / (y1 - y0)[crosses] * (x1 - x0)[crosses] > x).sum() % 2 == 1


def test_a_cone_holds_just_what_can_be_seen():
    rng, seen = random.Random(4), 0
    for _ in range(120):
        level = random_level(rng)
        eye = rng.choice([spot(rng), (rng.randrange(8), rng.randrange(8))])
        facing, angle, reach = (
            rng.uniform(-400, 400),
            rng.choice([30, 90, 200, 360]),
            rng.choice([1.5, 4, 1e6]),
        )
        polygon = level.view_polygon(eye, facing, angle, reach)
        for x, y in (spot(rng) for _ in range(60)):
            turn = (math.degrees(math.atan2(y - eye[1], x - eye[0])) - facing + 180) % 360 - 180
            distance = math.dist(eye, (x, y))
            if abs(distance / reach - 1) > 0.002:  # the arc is drawn as chords
                visible = distance < reach and abs(turn) < angle / 2 and level.line_of_sight(eye, (x, y))
                assert is_inside(polygon, x, y) == visible
                seen += visible
    assert seen > 300
