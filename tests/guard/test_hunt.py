"""The belief of where a lost target is, and the hunt that follows it."""

import math

import networkx as nx
import pytest
from hunters import ROOMS, hunter_world, lose_in
from playing import Run, any_movement, room, world_of

import btstealth


def test_a_belief_spreads_at_the_targets_speed_favouring_its_heading():
    world = hunter_world(
        "#" + "." * 61 + "#\n" + "#" * 31 + "." + "#" * 31 + ("\n" + "#" * 31 + ".") * 5, (31, 6), (31, 0)
    )
    world.tune_guard("hall", run_speed=0.01, walk_speed=0.01)
    world.guards["hall"].facing = 270
    lose_in(world, (31, 0), (31.15, 0))
    world.step(90)
    tiles, chances = world.guards["hall"].memory.belief.chances()
    east, west = chances[tiles[:, 0] > 31].sum(), chances[tiles[:, 0] < 31].sum()
    assert chances.sum() == pytest.approx(1)
    assert east > 4 * west > 0
    assert 10 < abs(tiles[chances > 0][:, 0] - 31).max() <= 4.5 * 3 + 1.5


def test_a_belief_favours_cover_and_is_cleared_only_where_the_target_would_be_noticed():
    grid = room(9, 5).split("\n")
    grid[2] = "#....,..H.#"
    grid[4] = "#.....%...#"
    world = hunter_world("\n".join(grid), (1, 3), (4, 3), flashlight=0, view_range=12, view_angle=200)
    world.level.set_tile((9, 5), ",")
    lose_in(world, (4, 3), (4.1, 3))
    world.tune_guard("hall", notice_time=0.6, walk_speed=0.01, run_speed=0.01)
    world.step(150)
    tiles, chances = world.guards["hall"].memory.belief.chances()
    chance = dict(zip(map(tuple, tiles.tolist()), chances, strict=True))
    assert min(chance[8, 2], chance[6, 4], chance[9, 5]) > 20 * max(chance[5, 3], chance[6, 1])


def test_a_belief_follows_the_graphs_links():
    world = hunter_world("#......#...#", (1, 0), (5, 0))
    world.level.graph.add_edge((6, 0), (8, 0), weight=1)
    lose_in(world, (5, 0), (5.1, 0))
    world.intruders["thief"].position = (10, 0)
    assert Run(world, 8).events("caught")


def test_a_beliefs_size_follows_the_area_searched_not_the_map():
    sizes = set()
    for side in (150, 500):
        world = hunter_world(room(side, side), (70, 70), (75, 70))
        lose_in(world, (75, 70), (75.1, 70))
        world.step(30)
        sizes.add(len(world.guards["hall"].memory.belief.chances()[0]))
    assert len(sizes) == 1


@pytest.mark.parametrize("hideout", [(11, 1), (13, 7), (23, 7), (23, 2)])
def test_a_hunt_finds_the_thief_in_any_room_and_opens_the_hiding_place(hideout):
    world = hunter_world(ROOMS, (1, 4), (8, 4))
    lose_in(world, (8, 4), (8.15, 4))
    world.intruders["thief"].position = hideout
    run = Run(world, 25)
    assert run.events("caught")
    assert hideout != (23, 2) or run.events("hiding_place_opened", at=[23, 2])


def test_a_hunt_gives_up_in_time_even_when_a_locked_door_hides_the_rest():
    world = hunter_world("#......L......#", (1, 0), (5, 0))
    lose_in(world, (5, 0), (5.1, 0))
    run = Run(world, 45)
    assert run.events("order_ended", order="hunt")[0]["time"] == pytest.approx(30, abs=0.2)
    assert len(run.events("blocked")) <= 3
    assert run.each("orders")[-1] == ["stand"]


def test_a_door_seen_shut_or_wrongly_open_changes_the_odds_behind_it():
    def chance_in_the_north_room(door, opened=False):
        grid = f"#.......#\n#.......#\n####{door}####\n.........\n####/####\n#.......#\n#.......#"
        world = hunter_world(grid, (0, 3), (4, 3))
        world.guards["hall"].driven = True
        lose_in(world, (4, 3))
        if opened:
            world.open((4, 2))
        world.step(90)
        tiles, chances = world.guards["hall"].memory.belief.chances()
        return chances[tiles[:, 1] < 2].sum() / chances[tiles[:, 1] > 4].sum()

    odds = [chance_in_the_north_room("+"), chance_in_the_north_room("/"), chance_in_the_north_room("+", True)]
    assert 1.25 * odds[0] < odds[1] < odds[2] / 2


def test_a_noise_during_a_hunt_moves_the_belief_there():
    world = hunter_world(ROOMS, (1, 4), (8, 4))
    lose_in(world, (8, 4), (8.15, 4))
    world.step(90)
    world.noise((2, 7), 30)
    world.step(7)  # a hunter thinks five times a second
    guard = world.guards["hall"]
    assert (guard.orders.top.name, guard.memory.belief.origin) == ("hunt", (2, 7))


def test_opening_a_hiding_place_shows_whoever_is_in_it_at_once():
    world = hunter_world("#.......H#", (1, 0), (4, 0))
    lose_in(world, (4, 0))
    world.tune_guard("hall", notice_time=30)
    world.step(16)
    world.intruders["thief"].position = (8, 0)
    run = Run(world, 6)
    assert run.events("spotted")[0]["time"] - run.events("hiding_place_opened")[0]["time"] < 0.05


def test_a_hunter_who_is_told_of_a_target_that_it_cannot_reach_tries_only_now_and_then():
    world = hunter_world("#....=....#\n#....=....#", (2, 0), (8, 0))
    world.add_guard("mate", (1, 1), facing=180, view_range=0)
    assert 0 < len(Run(world, 25).events("blocked", guard="mate")) <= 4


def test_a_hunter_stops_pushing_at_a_sentry_who_cannot_make_way():
    world = hunter_world(room(30, 1), (4, 1), (8, 1))
    world.add_guard("sentry", (14, 1), brain="classic")
    lose_in(world, (8, 1), (8.1, 1))
    assert 0 < len(Run(world, 25).events("blocked", guard="hall")) <= 3


def test_a_hunter_too_wide_for_the_door_neither_keeps_trying_nor_freezes():
    grid = "\n".join("......" + ("." if y == 3 else "#") + "." * 20 for y in range(7))
    world = hunter_world(grid, (2, 3), (8, 3), radius=0.7, tick_rate=10)
    lose_in(world, (5, 3), (5.4, 3))
    run = Run(world, 25)
    assert 0 < len(run.events("blocked")) <= 15
    assert len({*map(tuple, run.each("pos")[-100:])}) > 10


def test_the_hunter_at_hand_finds_a_thief_near_the_sighting_though_far_mates_make_for_it_too():
    (caught,) = Run(btstealth.load("alarm"), 12).events("caught")
    assert caught["guard"] == "sentry"


def test_a_brief_look_does_not_rule_out_someone_who_takes_longer_to_glimpse():
    def chance_left_in_view(notice_time):
        world = hunter_world(room(21, 1), (6, 1), (11, 1), view_range=30, view_angle=0, near_range=0)
        guard = world.guards["hall"]
        guard.driven = True
        lose_in(world, (11, 1))
        world.tune_guard("hall", view_range=0, notice_time=notice_time)
        world.step(120)
        world.tune_guard("hall", view_range=30, view_angle=360)
        world.step(6)
        return guard.memory.belief.mass.sum()

    assert chance_left_in_view(0) < 1e-3 and chance_left_in_view(0.6) > 0.05


@pytest.mark.parametrize("mates", [0, 1])
def test_a_hunt_opens_each_locker_of_a_small_room_once(mates):
    profile = {"difficulty": "relentless", "radio": True}
    world = hunter_world("#H...H#\n#.....#\n#.....#\n#H...H#", (1, 1), (4, 2), **profile)
    for _ in range(mates):
        world.add_guard("mate", (1, 2), **profile)
    lose_in(world, (4, 2))
    opened = [(it["guard"], *it["at"]) for it in Run(world, 40).events("hiding_place_opened")]
    assert len({it[1:] for it in opened}) == 4
    assert len(set(opened)) == len(opened) <= 4 + mates


def test_a_hunter_who_has_cleared_a_small_room_does_not_run_to_and_fro_in_it():
    world = hunter_world(room(8, 6), (1, 1), (4, 2), difficulty="relentless")
    lose_in(world, (4, 2))
    world.step(150)
    spots = Run(world, 30).each("pos")
    assert world.guards["hall"].orders.top.name == "hunt"
    assert 5 < sum(map(math.dist, spots, spots[1:])) < 50


def test_a_hunter_clears_a_short_dead_end_before_it_runs_on_down_a_long_corridor():
    rows = ["." * 70] + ["#" * 12 + "." + "#" * 57] * 2 + ["#" * 6 + "." * 7 + "#" * 57]
    world = hunter_world("\n".join(rows), (4, 0), (10, 0), difficulty="relentless")
    lose_in(world, (10, 0), (10.15, 0))
    world.intruders["thief"].position = 6, 3
    assert Run(world, 5).events("spotted")


def test_a_hunter_runs_to_far_news_past_lockers_and_changes_course_only_when_it_moves_far():
    rows = room(70, 9).split("\n")
    rows[4] = "#" + "." * 9 + "H." * 4 + "." * 53 + "#"
    world = hunter_world("\n".join(rows), (1, 5), (5, 5), difficulty="relentless")
    lose_in(world, (5, 5), (5.15, 5))
    world.step(33)
    leads = []
    for spot in [(40, 5), (40, 7), (42, 3), (44, 5), (68, 5), (68, 7)]:
        world.report("thief", spot)
        assert not Run(world, 0.6).events("hiding_place_opened")
        leads.append(world.guards["hall"].memory.belief.lead)
    assert leads[1:] == [(40, 5)] * 3 + [(68, 5)] * 2


@pytest.mark.parametrize("seed", range(3))
def test_a_hunter_who_casts_about_keeps_out_of_the_lockers_that_it_overlooks(seed):
    rows = "#HHHHHH#\n#......#\n#......#\n#......#\n#HHHHHH#"
    world = hunter_world(rows, (1, 2), (4, 2), seed=seed, difficulty="forgiving", search_time=80)
    lose_in(world, (4, 2))
    spots = Run(world, 35).each("pos")
    assert sum(map(math.dist, spots, spots[1:])) > 15
    assert all(0.5 < y < 3.5 for _, y in spots)


@pytest.mark.parametrize("end", [(40, 4), (40, 17), (32, 32), (17, 40)])
@pytest.mark.parametrize("has_link", [False, True])
def test_a_belief_spreads_along_a_waypoint_graph_at_any_angle_and_through_its_links(end, has_link):
    level = btstealth.Level.from_array([[0] * 42] * 42, wall=1)
    for tile in range(6 * has_link):
        level.set_tile((tile, 5 - tile), "#")
    level.use_waypoints(nx.path_graph([(0, 0), (1, 1), (4, 4), end]))
    world = btstealth.World(level)
    guard = world.add_guard("hall", (0, 0), facing=225, view_range=1, near_range=0)
    guard.driven = True
    world.add_intruder("thief", (-50, -50))
    world.report("thief", (1, 1))
    world.step(150)
    tiles, chances = guard.memory.belief.chances()
    assert chances[(tiles**2).sum(1) > 15**2].sum() > 0.17


@any_movement
def test_a_hunter_keeps_its_goal_while_it_is_between_the_edges_of_a_waypoint_graph(movement):
    world = world_of(room(21, 21), (11, 8), brain="hunter", movement=movement, view_range=2, run_speed=1)
    world.level.use_waypoints(nx.path_graph([(1, 12), (1, 1), (21, 1), (21, 12)]))
    world.add_intruder("thief", (1, 21))
    world.report("thief", (11, 1))
    world.step(10)
    goals = set()
    for _ in range(25):
        world.step(6)
        goals.add(world.guards["hall"].memory.belief.goal)
    assert len(goals) == 1 and -1 not in goals


def test_hunters_find_no_exit_to_cover_on_a_slanting_waypoint_edge():
    world = world_of(room(40, 40), (30, 31), brain="hunter", radio=True)
    world.level.use_waypoints(nx.path_graph([(1, 1), (40, 40)]))
    world.add_guard("mate", (33, 33), brain="hunter", radio=True)
    world.add_intruder("thief", (40, 1))
    world.report("thief", (20, 20))
    world.step(90)
    assert [it.orders.top.name for it in world.guards.values()] == ["hunt", "hunt"]
