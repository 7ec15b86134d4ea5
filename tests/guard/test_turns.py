import itertools
import math
import random

import networkx as nx
import pytest
from playing import assert_bodies_are_sound, floor_of, patrol, room, rooms_and_doors, walk, world_of

import btstealth
from btstealth import InputError
from btstealth.movement.path_follower import Course
from btstealth.movement.stepping import Round

on_grids = pytest.mark.parametrize("movement", ["grid4", "grid8"])


def places(world, turns, name="hall"):
    return [(world.turn(), world.guards[name].position)[1] for _ in range(turns)]


def kinds(world, turns):
    return [event.kind for _ in range(turns) for event in world.turn()]


@pytest.mark.parametrize("tick_rate", [1, 5, 30, 61])
@pytest.mark.parametrize(("speed", "xs"), [(1, [1, 2, 2, 3]), (2, [2, 3, 4, 5]), (4, [3, 5, 7, 9])])
def test_speed_is_tiles_in_two_turns_at_any_tick_rate(speed, xs, tick_rate):
    world = world_of(
        room(12, 1), (1, 1), order=walk((12, 1)), walk_speed=speed, movement="grid4", tick_rate=tick_rate
    )
    assert places(world, 4) == [(x, 1) for x in xs]


@pytest.mark.parametrize(("movement", "turns"), [("grid4", 8), ("grid8", 5)])
def test_a_room_is_crossed_in_the_fewest_steps_to_the_tile_of_the_goal(movement, turns):
    world = world_of(room(8, 5), (1.2, 0.9), order=walk((6.3, 4.2)), facing=100, movement=movement)
    assert (world.guards["hall"].position, world.guards["hall"].facing) == ((1, 1), 90)
    assert places(world, turns + 2).index((6, 4)) == turns - 1
    assert world.guards["hall"].orders.names == ["stand"]


@pytest.mark.parametrize("seed", range(3))
def test_grid4_routes_are_the_shortest_that_the_graph_has_without_diagonals(seed):
    rng, level = random.Random(seed), world_of(rooms_and_doors(seed)).level
    level.graph.remove_edges_from(rng.sample(sorted(level.graph.edges), 150))
    if seed:
        level.graph.add_edge((1, 1), (19, 13), weight=24)
    square = nx.subgraph_view(level.graph, filter_edge=lambda a, b: math.dist(a, b) != math.sqrt(2))
    lengths = nx.single_source_dijkstra_path_length(square, (1, 1))
    for goal in floor_of(level):
        route = level.route((1, 1), goal, directions=4)
        assert (route and route.cost) == lengths.get(goal)


@pytest.mark.parametrize(("movement", "seed"), [("grid4", 0), ("grid4", 1), ("grid8", 2), ("grid8", 3)])
def test_every_brain_keeps_to_the_grid_in_every_tick(movement, seed):
    rng, world = random.Random(seed), world_of(rooms_and_doors(seed), movement=movement, tick_rate=10)
    floor = floor_of(world.level)
    thief, *posts = rng.sample(floor, 9)
    for number, at in enumerate(posts):
        brain = ["simple", "classic", "hunter", "gunman"][number % 4]
        world.add_guard(f"g{number}", at, brain=brain, order=patrol(*rng.sample(floor, 3)), catch_range=0)
    world.add_intruder("thief", thief, script=[{"run": spot} for spot in rng.sample(floor, 9)])
    walked = 0
    for _ in range(400):
        before = [guard.position for guard in world.guards.values()]
        world.step()
        for (x, y), guard in zip(before, world.guards.values(), strict=True):
            step = abs(guard.position[0] - x), abs(guard.position[1] - y)
            assert step in [(0, 0), (0, 1), (1, 0), *[(1, 1)] * (movement == "grid8")]
            assert guard.facing % (90 if movement == "grid4" else 45) == 0
            walked += any(step)
        assert_bodies_are_sound(world)
    assert walked > 200


@on_grids
def test_a_file_moves_as_one_whoever_was_added_first(movement):
    world = world_of(room(12, 1), movement=movement)
    file = [world.add_guard(f"g{x}", (x, 1), order=walk((x + 6, 1))) for x in (2, 1, 4, 3, 5)]
    world.turn()
    assert [guard.position[0] for guard in file] == [3, 2, 5, 4, 6]


@on_grids
def test_two_who_meet_in_a_room_pass_without_losing_a_turn_to_waiting(movement):
    world = world_of(room(9, 3), (1, 2), order=walk((9, 2)), movement=movement)
    other = world.add_guard("other", (8, 2), order=walk((1, 2)))
    assert not {"blocked", "gave_way"} & {*kinds(world, 10)}
    assert (world.guards["hall"].position, other.position) == ((9, 2), (1, 2))


@on_grids
def test_a_catch_is_made_from_the_next_tile(movement):
    world = world_of(room(6, 4), (1, 1), (5, 3), movement=movement)
    assert any("caught" in kinds(world, 1) for _ in range(3))
    assert 1 <= world.guards["hall"].distance_to((5, 3)) <= (1 if movement == "grid4" else 1.5)


@on_grids
def test_a_guard_feels_whom_it_walks_into_but_not_someone_at_its_back(movement):
    world = world_of(room(9, 1), (2, 1), (1, 1), near_range=0, view_range=0, movement=movement)
    assert "spotted" not in kinds(world, 3)
    world.intruders["thief"].position = (5, 1)
    world.guards["hall"].orders.push("walk", to=(9, 1))
    assert [it for it in kinds(world, 4) if it in ("spotted", "blocked")] == ["spotted"]


def test_a_grid4_route_over_open_floor_turns_once():
    world = world_of(room(9, 7), (1, 1), order=walk((8, 6)), movement="grid4")
    facings = [(world.turn(), world.guards["hall"].facing)[1] for _ in range(12)]
    assert len(list(itertools.groupby(facings))) == 2


def test_a_guard_steps_out_of_a_door_locked_on_top_of_it():
    world = world_of("#../..#", (2, 0), order=walk((5, 0)), movement="grid4")
    world.turn()
    world.lock((3, 0))
    assert places(world, 2) == [(4, 0), (5, 0)]


def test_a_wall_built_ahead_is_not_stepped_into_while_the_new_route_is_awaited():
    world = world_of(room(6, 2), (1, 1), order=walk((6, 1)), movement="grid4")
    world.turn()
    world.simulation.crowd.queue.debt = 100_000
    world.level.set_tile((3, 1), "#")
    way = places(world, 9)
    assert (way[0], way[-1]) == ((2, 1), (6, 1))


def test_a_guard_is_only_ever_put_where_it_fits_at_a_centre():
    world = world_of(room(5, 3), (1, 1), movement="grid8")
    world.level.add_obstacle([(3.1, 0), (3.4, 2.2)], shape="rectangle")
    with pytest.raises(InputError, match=r"no room at the centre of \(3, 2\)"):
        world.add_guard("other", (3, 2))
    guard = world.guards["hall"]
    guard.position = (2.8, 2)
    assert guard.position == guard.tile and world.level.body_fits(guard.position)


@on_grids
def test_a_wide_guard_catches_someone_who_stands_where_it_does_not_fit(movement):
    world = world_of(room(9, 5), (2, 3), (7, 1), radius=0.9, movement=movement)
    assert "caught" in kinds(world, 5)


@on_grids
@pytest.mark.parametrize("at", [(7, 1), (7, 7), (6, 2), (5, 6)])
def test_a_chaser_keeps_its_target_in_sight_from_step_to_step(at, movement):
    seen = kinds(world_of(room(9, 7), (1, 4), at, movement=movement), 5)
    assert [it for it in seen if it in ("spotted", "lost", "caught")][:2] == ["spotted", "caught"]


def test_a_door_costs_no_turn_and_a_lock_is_found_by_trying_it():
    world = world_of("#..+..L.#", (1, 0), order=walk((7, 0)), movement="grid4")
    assert places(world, 4) == [(x, 0) for x in range(2, 6)]
    assert [it for it in kinds(world, 2) if it in ("found_locked", "blocked")] == ["found_locked", "blocked"]


@pytest.mark.parametrize("weight", [1, 3])
def test_a_stair_takes_as_many_turns_as_it_weighs(weight):
    world = world_of("#..#..#", (1, 0), order=walk((5, 0)), movement="grid4")
    world.level.graph.add_edge((2, 0), (4, 0), weight=weight)
    assert places(world, weight + 2) == [(2, 0)] * weight + [(4, 0), (5, 0)]


@on_grids
def test_a_player_on_the_landing_is_met(movement):
    world = world_of("#...#...#\n" * 3, (1, 1), (5, 1), order=walk((7, 1)), movement=movement)
    world.level.graph.add_edge((3, 1), (5, 1), weight=1)
    assert "caught" in kinds(world, 8)


@on_grids
def test_obstacles_are_gone_round_by_tile_centres(movement):
    world = world_of(room(9, 5), (1, 1), order=walk((9, 1)), movement=movement)
    world.level.add_obstacle([(3.5, 0.5), (3.5, 3.5)])
    world.level.add_obstacle([(5.9, 0.9), (6.1, 3.1)], shape="rectangle")
    way = [(1, 1), *places(world, 16)]
    assert way[-1] == (9, 1)
    assert all(world.level.body_clear(*step) for step in itertools.pairwise(way))


@pytest.mark.parametrize(("stride", "heard"), [(1, False), (2, True)])
def test_two_tiles_in_a_turn_are_a_run(stride, heard):
    world = world_of(room(12, 5), (6, 1), (1, 4), facing=270, brain="hunter", movement="grid4")
    events = []
    for turn in range(1, 5):
        world.intruders["thief"].position = (1 + turn * stride, 4)
        events += kinds(world, 1)
    assert ("heard" in events) is heard


def test_a_player_is_remembered_as_walking_the_way_that_it_stepped():
    world = world_of(room(9, 5), (1, 3), (7, 3), run_speed=0.1, movement="grid4")
    world.turn()
    world.intruders["thief"].position = (7, 4)
    world.turn()
    sighting = world.guards["hall"].memory["thief"]
    assert (sighting.heading, sighting.speed) == pytest.approx((90, 2))


def test_a_scenario_in_turns_is_saved_recorded_and_replayed(tmp_path):
    (tmp_path / "s.toml").write_text(
        f'movement = "grid4"\ngrid = """\n{room(9, 5)}\n"""\n'
        '[[guards]]\nname = "hall"\nat = [1, 1]\norder = { type = "patrol", route = [[9, 5], [1, 1]] }\n'
    )
    world = btstealth.load(tmp_path / "s.toml")
    with world.record(tmp_path / "s.rec"):
        player = world.add_intruder("player", (9, 1))
        for y in range(1, 5):
            player.position = (9, y)
            world.turn()
        world.step(7)
    twins = btstealth.restore(world.to_bytes()), btstealth.Recording(tmp_path / "s.rec").world_at(world.tick)
    expected = kinds(world, 9), world.state()
    assert world.tick == 13 * 15
    assert [(kinds(twin, 9), twin.state()) for twin in twins] == [expected] * 2


def test_what_makes_no_sense_is_refused():
    with pytest.raises(InputError, match="grid4"):
        world_of(room(3, 3)).turn()
    with pytest.raises(InputError, match="movement"):
        world_of(room(3, 3), movement="hex")
    with pytest.raises(InputError, match="position"):
        world_of(room(3, 3), (1, 1), movement="grid8").guards["hall"].driven = True


def test_a_round_of_steps_ends_though_every_new_course_leads_into_a_wall():
    world, jams = world_of(room(3, 1), movement="grid4"), itertools.count()
    back, front = (world.add_guard(str(x), (x, 1)).locomotion for x in (1, 2))
    back.course, front.course = Course([(2.0, 1.0)], [0.0]), Course([(2.0, 0.0)], [0.0])

    def send_into_the_wall(_):
        assert next(jams) < 20
        front.course = Course([(2.0, 0.0)], [0.0])

    Round([back, front], lambda _: True, send_into_the_wall).play([back])
    assert (back.where, front.where) == ((1, 1), (2, 1))
