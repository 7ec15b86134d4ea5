import itertools
import math
import random

import networkx as nx
import pytest
from playing import Run, assert_bodies_are_sound, floor_of, patrol, room, rooms_and_doors, walk, world_of

import btstealth

TWO_DOORS = """
#########
#...L...#
#.#####.#
#...+...#
#########
"""


def test_an_open_room_is_crossed_in_a_straight_line_at_walking_speed():
    run = Run(world_of(room(12, 6), (1, 1), order=walk((11, 5))), 7)
    assert run.events("order_ended")[0]["time"] == pytest.approx(math.hypot(10, 4) / 2, abs=0.07)
    assert max(run.speeds()) == pytest.approx(2, abs=1e-3)
    assert run.each("facing")[-1] == pytest.approx(math.degrees(math.atan2(4, 10)), abs=0.01)


def test_a_chase_is_run_at_twice_the_walk_and_ends_in_a_catch():
    world = world_of(room(12, 1), (1, 1), (9, 1))
    run = Run(world, 3)
    assert max(run.speeds("chase")) == pytest.approx(4, abs=1e-3)
    assert run.events("caught")[0]["time"] == pytest.approx((8 - 0.7) / 4, abs=0.08)
    assert world.intruders["thief"].caught


@pytest.mark.parametrize(("radius", "catch_range", "caught"), [(0.45, 0.7, True), (0.3, 0, False)])
def test_a_stout_guard_catches_on_contact_and_a_range_of_zero_never_does(radius, catch_range, caught):
    world = world_of(room(6, 3), (1, 2), (4, 2), radius=radius, catch_range=catch_range)
    world.step(90)
    assert world.intruders["thief"].caught is caught


def test_a_guard_turns_no_faster_than_its_turn_speed():
    facings = Run(world_of(room(9, 1), (9, 1), order=walk((1, 1)), turn_speed=90), 3).each("facing")
    assert max(abs((b - a + 180) % 360 - 180) for a, b in itertools.pairwise(facings)) == pytest.approx(3)
    assert facings[-1] == 180


@pytest.mark.parametrize(("speed", "tick_rate"), [(2, 1), (50, 10), (1000, 30)])
def test_a_step_longer_than_the_path_lands_on_the_spot_and_stays(speed, tick_rate):
    run = Run(world_of(TWO_DOORS, (1, 1), order=walk((2.5, 3)), walk_speed=speed, tick_rate=tick_rate), 8)
    positions = run.each("pos")
    assert all(position == [2.5, 3] for position in positions[positions.index([2.5, 3]) :])


def test_a_patrol_visits_its_waypoints_in_order_for_ever():
    route = [(5, 1), (5, 3), (1, 3)]
    run = Run(world_of(room(5, 3), (1, 1), order=patrol(*route)), 22)
    assert run.tiles("patrol/leg/look_around")[:6] == route * 2


def test_a_shut_door_is_opened_on_coming_to_it():
    world = world_of(TWO_DOORS, (1, 3), order=walk((7, 3)))
    run = Run(world, 4)
    (opened,) = run.events("door_opened")
    assert (opened["at"], opened["time"]) == ([4, 3], pytest.approx(1.1, abs=0.11))
    assert run.each("pos")[-1] == [7, 3]


def test_a_key_unlocks_a_door():
    world = world_of(TWO_DOORS, (1, 1), order=walk((7, 1)), keys=[(4, 1)])
    run = Run(world, 4)
    assert "unlocked" in run.events("door_opened")[0]["reason"]
    assert run.each("pos")[-1] == [7, 1]


def test_a_lock_is_learnt_by_coming_to_it_and_then_gone_round():
    run = Run(world_of(TWO_DOORS, (1, 1), order=walk((7, 1))), 10)
    assert run.tiles()[:5] == [(1, 1), (2, 1), (3, 1), (2, 1), (1, 1)]
    assert run.each("pos")[-1] == [7, 1]
    assert run.events("found_locked")
    assert not run.events("blocked")


def test_with_no_way_round_a_locked_door_a_patrol_says_so_and_goes_on():
    run = Run(world_of("#....L..#", (1, 0), order=patrol((7, 0), (2, 0))), 5)
    (blocked, *_) = run.events("blocked")
    assert "door at (5, 0) is locked" in blocked["reason"]
    assert blocked["time"] < 1.6 + 2
    assert run.tiles("patrol/leg/look_around")[0] == (2, 0)


def test_two_far_apart_locked_doors_do_not_send_a_guard_back_and_forth():
    grid = "\n".join(["." * 30, "L" + "#" * 28 + "L", "." * 30])
    world = world_of(grid, (0, 0), order=walk((1, 2)), walk_speed=0.4, tick_rate=5)
    assert Run(world, 90).events("order_ended", outcome="failure")


def test_a_door_is_tried_again_once_the_belief_is_old():
    world = world_of("#....L..#", (1, 0), order=patrol((7, 0), (2, 0)))
    world.step(90)
    world.unlock((5, 0))
    run = Run(world, 20)
    assert run.events("door_opened")[0]["time"] > 11
    assert (7, 0) in run.tiles()


def test_a_guard_walks_out_of_a_door_locked_on_top_of_it():
    world = world_of("#../..#", (1, 0), order=walk((5, 0)))
    world.step(30)
    world.lock((3, 0))
    assert Run(world, 3).each("pos")[-1] == [5, 0]


def test_a_link_added_to_the_graph_is_taken_and_takes_its_weight():
    world = world_of("#...#...#", (1, 0), order=walk((7, 0)))
    world.level.graph.add_edge((3, 0), (5, 0), weight=4)
    run = Run(world, 6)
    assert run.events("order_ended", outcome="success")[0]["time"] == pytest.approx(4, abs=0.15)
    assert (4, 0) not in run.tiles()


def test_a_wide_guard_comes_off_a_link_clear_of_the_wall():
    world = world_of("#.....#.....#\n" * 5, (2, 2), order=walk((10, 2)), radius=0.7)
    graph = nx.path_graph([(2, 2), (4, 2), (7, 2), (10, 2)])
    world.level.use_waypoints(graph)
    for _ in range(200):
        world.step()
        assert_bodies_are_sound(world)
    assert world.guards["hall"].tile == (10, 2)


def test_a_removed_edge_or_a_new_wall_changes_the_route_under_way():
    for edit in (
        lambda level: level.graph.remove_edge((5, 3), (6, 3)),
        lambda level: level.set_tile((6, 3), "#"),
    ):
        world = world_of(TWO_DOORS.replace("L", "."), (2, 3), order=walk((7, 3)))
        world.step(10)
        edit(world.level)
        run = Run(world, 8)
        assert (4, 1) in run.tiles()
        assert run.each("pos")[-1] == [7, 3]


@pytest.mark.parametrize("at", [(2, 2), (1.4, 2), (2.6, 2.6)])
def test_a_wall_built_on_a_guard_puts_it_beside_the_wall(at):
    world = world_of(room(3, 3), at)
    world.level.set_tile((2, 2), "#")
    world.step()
    assert_bodies_are_sound(world)


@pytest.mark.parametrize("seed", range(4))
def test_nobody_enters_a_wall_or_another_body_on_random_levels(seed):
    rng = random.Random(seed)
    world = world_of(rooms_and_doors(seed), tick_rate=rng.choice([10, 30]))
    floor = floor_of(world.level)
    for number, at in enumerate(rng.sample(floor, 8)):
        order = patrol(*rng.sample(floor, 3))
        world.add_guard(f"g{number}", at, brain="classic", order=order, radius=rng.choice([0.2, 0.3, 0.45]))
    world.add_intruder("thief", rng.choice(floor), script=[{"run": spot} for spot in rng.sample(floor, 9)])
    for _ in range(world.ticks_in(25)):
        world.step()
        assert_bodies_are_sound(world)


@pytest.mark.parametrize("grip", [1, 0.7])
def test_a_driven_guard_gets_round_the_end_of_a_thin_wall_in_a_tight_gap(grip):
    level = btstealth.Level.from_array([".....", ".....", "##.##", ".....", "....."], wall="#")
    level.add_obstacle([(3.958, 2.844), (2.117, 1.706)])
    world = btstealth.World(level)
    guard = world.add_guard("hall", (1.803, 1.661), order=walk((1, 3)))
    guard.driven = True
    for _ in range(90):
        world.step()
        (x, y), (vx, vy) = guard.position, guard.intent
        guard.position = (x + grip * vx / 30, y + grip * vy / 30)
    assert guard.distance_to((1, 3)) < 0.2


def test_a_driven_guard_goes_where_the_games_physics_takes_it():
    world = world_of(TWO_DOORS, (1, 1), order=walk((7, 3)), facing=90)
    guard = world.guards["hall"]
    guard.driven = True
    world.step(10)
    assert (guard.position, guard.intent) == ((1, 1), pytest.approx((2, 0), abs=1e-6))
    events = []
    for _ in range(300):
        events += world.step()
        (x, y), (vx, vy) = guard.position, guard.intent
        guard.position = (x + 0.7 * vx / 30, y + 0.7 * vy / 30)
    assert guard.distance_to((7, 3)) < 0.2
    assert [event.outcome for event in events if isinstance(event, btstealth.events.OrderEnded)] == [
        "success"
    ]


@pytest.mark.parametrize("scenario", ["patrol", "post", "locked", "glass", "simple", "fork"])
def test_the_same_events_come_at_the_same_times_at_any_tick_rate(scenario):
    def timeline(tick_rate):
        world = btstealth.load(scenario, tick_rate=tick_rate)
        events = []
        for _ in range(world.ticks_in(world.settings.seconds)):
            events += [(event.kind, world.time) for event in world.step()]
        return list(zip(*events, strict=True))

    kinds, times = timeline(144)
    for tick_rate in (10, 30):
        slow_kinds, slow_times = timeline(tick_rate)
        assert slow_kinds == kinds
        assert slow_times == pytest.approx(times, abs=0.2 + 1e-9)


def test_a_long_patrol_does_not_drift_between_tick_rates():
    def place_after_two_minutes(tick_rate):
        world = world_of(room(9, 5), (1, 1), order=patrol((8, 2), (3, 5), (1, 1)), tick_rate=tick_rate)
        world.step(world.ticks_in(121))
        return world.guards["hall"].position

    assert math.dist(place_after_two_minutes(10), place_after_two_minutes(144)) <= 2 * 0.2


def test_a_mass_of_routes_is_spread_over_ticks_by_game_time_with_runners_first():
    def started_after(seconds, tick_rate):
        world = world_of(room(200, 150), tick_rate=tick_rate)
        for y in range(1, 150):
            world.add_guard(f"g{y}", (1, y), brain="classic", order=walk((200, y)))
        world.add_guard("runner", (1, 150), brain="classic", order={"type": "search", "at": (200, 150)})
        world.step(world.ticks_in(seconds))
        return [name for name, guard in world.guards.items() if guard.route]

    first = started_after(0.03, 30)
    assert "runner" in first and 5 < len(first) < 40
    assert abs(len(started_after(0.2, 10)) - len(started_after(0.2, 60))) <= 2
    assert len(started_after(0.5, 30)) == 150


@pytest.mark.parametrize(("vents", "ticks"), [(1, 1), (100, 3)])
def test_routes_are_spread_over_ticks_when_many_vents_make_them_dear(vents, ticks):
    world = world_of(room(60, 60))
    world.level.graph.add_edges_from(((1 + it % 50, 30 + it // 50), (1 + it % 50, 60)) for it in range(vents))
    guards = [world.add_guard(str(x), (x, 1), order=walk((x, 20))) for x in range(1, 31)]
    while not all(it.route for it in guards):
        world.step()
    assert world.tick == ticks
