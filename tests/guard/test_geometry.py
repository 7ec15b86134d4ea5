"""Guards among obstacles, low cover and smoke, and guards wider than a tile."""

import math

import numpy as np
import pytest
from playing import assert_bodies_are_sound, room, world_of

import btstealth
from btstealth import InputError, Level, World
from btstealth.formats.text_map import parse_grid

FENCE = [(5.5, -1), (5.5, 6.2)]


def hall(*obstacles, tile=btstealth.Tile.FLOOR, **options):
    level = Level(np.full((9, 12), tile, np.uint8))
    for points in obstacles:
        level.add_obstacle(points, **options)
    return World(level)


def play(world, seconds):
    events = []
    for _ in range(world.ticks_in(seconds)):
        events += world.step()
        assert_bodies_are_sound(world)
    return events


def kinds(events):
    return [event.kind for event in events]


@pytest.mark.parametrize("radius", [0.05, 0.3, 0.9])
def test_a_guard_walks_round_a_thin_wall_that_appears_in_its_way(radius):
    world = hall()
    guard = world.add_guard("g", (1, 2), radius=radius, order={"type": "walk", "to": (10, 2)})
    play(world, 0.5)
    world.level.add_obstacle(FENCE)
    lowest = max((play(world, 0.2), guard.position[1])[1] for _ in range(60))
    assert guard.position == (10, 2) and lowest > 6.2


def test_an_obstacle_dropped_on_a_guard_moves_it_out():
    world = hall()
    guard = world.add_guard("g", (5, 4))
    world.level.add_obstacle([(3, 2), (7.2, 6)], shape="ellipse")
    play(world, 0.1)
    assert 2 < math.dist(guard.position, (5, 4)) < 3.2


def test_a_place_in_an_obstacle_is_refused_with_one_that_is_not():
    with pytest.raises(InputError, match=r"the nearest floor is \(5.4, 4.0\)"):
        hall([(4, 3), (5.1, 5)], shape="rectangle").add_guard("g", (5, 4))


def test_nobody_is_seen_touched_or_caught_through_a_thin_wall():
    world = hall([(5.5, -1), (5.5, 9)])
    world.add_guard("g", (5.2, 2))
    world.add_intruder("thief", (5.8, 2))
    assert not {"glimpsed", "spotted", "caught"} & {*kinds(play(world, 2))}


@pytest.mark.parametrize("y", [2.5, 3, 3.01])
def test_someone_pressed_into_an_obstacle_is_seen_from_the_open_side_only(y):
    world = hall([(5, -1), (7, 3)], [(5, 3), (7, 9)], shape="rectangle")
    near, far = world.add_guard("near", (1, 3)), world.add_guard("far", (10, 3), facing=180)
    world.add_intruder("thief", (3, 3)).position = (5.1, y)
    play(world, 1)
    assert near.sees and not far.sees


def test_a_thin_wall_muffles_sound_as_a_wall_does_and_low_cover_does_not():
    def gone(*obstacles, **options):
        hearing = hall(*obstacles, **options).simulation.perception.hearing
        return hearing.distances((4.9, 2), 20, [(8, 2), (2, 2)])

    wall = [(5, -1), (5, 9)]
    assert gone(wall) == pytest.approx([10, 2], abs=1) and gone(wall, low=True) == gone() == [3, 3]
    assert gone([(5.5, -1), (6.5, 9)], shape="rectangle") == [9, 3]


def test_an_obstacle_casts_a_lamp_s_shadow():
    world = hall([(5, 3.8), (5, 4.2)], tile=btstealth.Tile.DARK)
    world.add_lamp((4, 4))
    is_lit = world.simulation.perception.visibility.is_lit
    assert not is_lit((7, 4)) and is_lit((7, 5))


@pytest.mark.parametrize("brain", ["classic", "hunter"])
def test_a_guard_chases_round_a_wall_and_finds_whoever_stays_behind_it(brain):
    world = hall(FENCE)
    world.add_guard("g", (1, 7.5), brain=brain)
    world.add_intruder("thief", (5, 7.5), script=[{"wait": 1}, {"run": (6.2, 4)}])
    assert "caught" in kinds(play(world, 15))


def test_a_belief_does_not_leak_through_a_thin_wall_even_after_a_save():
    world = hall(FENCE)
    guard = world.add_guard("g", (1, 1), brain="hunter", catch_range=0)
    thief = world.add_intruder("thief", (5, 1))
    play(world, 1)
    world.remove(thief.name)
    while guard.memory.belief is None and world.time < 10:
        world.step()
    for twin in (world, btstealth.restore(world.to_bytes())):
        tiles, _, ways, *_ = twin.guards["g"].memory.belief.ground
        steps = [(tiles[node], tiles[other]) for node, row in enumerate(ways) for other in row if other >= 0]
        assert len(steps) > 300 and all(world.level.line_of_sight(a, b) for a, b in steps if a[1] < 6)


def test_crouching_hides_someone_only_close_behind_low_cover():
    for at, crouched, hidden in ((5, 1), True, True), ((5, 1), False, False), ((7, 1), True, False):
        world = World(parse_grid("\n".join(["...._...."] * 3)))
        guard = world.add_guard("g", (0, 1))
        world.add_intruder("thief", at).crouched = crouched
        play(world, 2)
        assert bool(guard.sees) != hidden


def test_a_hunter_goes_round_low_cover_to_look_behind_it():
    rows = ["." * 14] * 2 + ["........_....."] * 5 + ["." * 14] * 2
    world = World(parse_grid("\n".join(rows)))
    world.add_guard("g", (1, 4), brain="hunter")
    thief = world.add_intruder("thief", (9, 4))
    while "spotted" not in kinds(world.step()):
        assert world.time < 5
    thief.crouched = True
    events = play(world, 15)
    assert [it.cause for it in events if it.kind == "lost"][:1] == ["low cover at (8, 4)"]
    assert "caught" in kinds(events)


def test_smoke_stops_sight_for_a_time_and_is_saved_forked_and_recorded(tmp_path):
    world = hall()
    guard = world.add_guard("g", (1, 4), walk_speed=0.01, run_speed=0.01)
    world.add_intruder("thief", (6, 4))
    text = world.level.to_text()
    with world.record(tmp_path / "smoke.rec"):
        play(world, 1.5)
        world.add_smoke((4, 4), radius=1, seconds=2)
        (lost,) = [event for event in play(world, 1) if event.kind == "lost"]
        twins = [world.fork(), btstealth.restore(world.to_bytes())]
        assert lost.cause == "smoke at (3, 4)"
        play(world, 2)
    assert guard.sees and world.level.to_text() == text
    for twin in twins:
        assert not twin.level.line_of_sight((1, 4), (6, 4))
        play(twin, 2)
        assert twin.to_bytes() == world.to_bytes()
    recording = btstealth.Recording(tmp_path / "smoke.rec")
    seen = [recording.level_at(tick).line_of_sight((1, 4), (6, 4)) for tick in (45, 46, 105, 106)]
    assert seen == [True, False, False, True]


def test_a_wide_guard_opens_a_double_door_and_is_blocked_by_a_narrow_one():
    rows = [".....#.....", ".....+.....", ".....+.....", ".....#.....", ".....#....."]
    world = World(parse_grid("\n".join(rows)))
    brute = world.add_guard("brute", (1, 4), radius=0.9, order={"type": "walk", "to": (9, 3)})
    assert brute.position == pytest.approx((1, 3.6))
    play(world, 8)
    assert brute.position == (9, 3)
    world.level.set_tile((5, 1), "#")
    brute.orders.push("walk", to=(1, 3))
    assert "blocked" in kinds(play(world, 1)) and brute.position == (9, 3)


def test_a_guard_of_the_greatest_radius_catches_on_contact_and_needs_room():
    world = hall()
    world.add_guard("giant", (2, 4), radius=2)
    world.add_intruder("thief", (8, 4))
    assert "caught" in kinds(play(world, 5))
    with pytest.raises(InputError, match="no room at"):
        World(parse_grid("...")).add_guard("giant", (1, 0), radius=0.9)
    with pytest.raises(InputError, match="radius"):
        hall().add_guard("giant", (5, 4), radius=2.1)


@pytest.mark.parametrize(("movement", "radius"), [("grid4", 0.3), ("free", 0.49)])
def test_a_guard_who_is_walled_into_a_nook_that_it_does_not_fit_is_put_outside(movement, radius):
    world = world_of(room(5, 5), (1, 1), movement=movement, radius=radius)
    world.level.add_obstacle([(0, 2.35), (2.35, 0)])
    world.step()
    assert world.level.body_fits(world.guards["hall"].position, radius)


def test_a_wide_searcher_tries_only_spots_that_it_can_get_to():
    grid = "\n".join(f"#.....{it}.....#" for it in "##.##")
    world = world_of(grid, (3, 2), radius=0.7)
    world.guards["hall"].orders.push("search", at=(4, 2))
    assert "blocked" not in [it.kind for it in world.step(600)]
