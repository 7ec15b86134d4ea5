"""Guards who meet: passing, queueing and giving way."""

import itertools
import random

import networkx as nx
import pytest
from playing import (
    MOVING_AI,
    Run,
    any_movement,
    assert_bodies_are_sound,
    floor_of,
    needs_real_maps,
    patrol,
    room,
    walk,
    world_of,
)

import btstealth

DOORWAY = "#...#...#\n#...+...#\n#...#...#"
CORRIDOR = "#...#######...#\n#.............#\n#...#######...#"
ALCOVE = "######.######\n#...........#"
DEAD_END = "#.....###########\n" * 2 + "#...............#\n" + "#.....###########\n" * 2


def walk_crowd(world, trips, seconds, check_every=1, **profile):
    """Send a guard on each trip, and return the names of those who did not get there."""
    waiting = {
        world.add_guard(f"g{number}", start, brain="classic", order=walk(goal), **profile).name
        for number, (start, goal) in enumerate(trips)
    }
    for tick in range(world.ticks_in(seconds)):
        waiting -= {
            event.guard
            for event in world.step()
            if event.kind == "order_ended" and event.outcome == "success"
        }
        if tick % check_every == 0:
            assert_bodies_are_sound(world)
        if not waiting:
            break
    return waiting


@any_movement
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("grid", "trips"),
    [
        (DOORWAY, [((1, 1), (7, 1)), ((7, 1), (1, 1))]),
        (DOORWAY, [((2, 0), (7, 2)), ((2, 2), (7, 0))]),
        (DOORWAY, [((1, y), (7, y)) for y in range(3)] + [((6, y), (2, y)) for y in range(3)]),
        (CORRIDOR, [((1, 1), (13, 1)), ((13, 1), (1, 1))]),
        (CORRIDOR, [((1, 1), (13, 0)), ((2, 1), (13, 2)), ((13, 1), (1, 0)), ((12, 1), (1, 2))]),
        (ALCOVE, [((1, 1), (11, 1)), ((11, 1), (1, 1))]),
        (ALCOVE, [((7, 1), (11, 1)), ((11, 1), (1, 1))]),
        (room(9, 9), [((1, 5), (9, 5)), ((5, 1), (5, 9)), ((9, 5), (1, 5)), ((5, 9), (5, 1))]),
    ],
)
def test_guards_who_meet_all_get_through_without_overlapping(grid, trips, order, movement):
    assert not walk_crowd(world_of(grid, movement=movement), trips[::order], 30)


@pytest.mark.parametrize("order", [1, -1])
def test_two_who_make_for_one_spot_never_overlap(order):
    assert len(walk_crowd(world_of(room(5, 1)), [((1, 1), (3, 1)), ((5, 1), (3, 1))][::order], 20)) == 1


@any_movement
def test_an_idle_guard_steps_aside_and_goes_back(movement):
    world = world_of(ALCOVE, (1, 1), order=walk((11, 1)), movement=movement)
    idler = world.add_guard("idler", (5, 1), brain="classic", facing=90)
    run = Run(world, 12)
    assert run.events("gave_way", guard="idler", to="hall")
    assert (run.each("pos")[-1], idler.position, idler.facing) == ([11, 1], (5, 1), 90)


@any_movement
def test_someone_who_cannot_make_way_is_named_within_two_seconds_and_the_patrol_goes_on(movement):
    world = world_of(room(9, 1), (1, 1), order=patrol((9, 1), (2, 1)), movement=movement)
    world.add_guard("idler", (5, 1), brain="classic")
    run = Run(world, 6)
    (blocked, *_) = run.events("blocked", by="idler")
    assert "idler is in the way" in blocked["reason"]
    assert blocked["time"] < 1.7 + 2
    assert run.tiles("patrol/leg/look_around")[0] == (2, 1)


def test_a_walk_tries_again_when_only_people_blocked_it_but_not_for_ever():
    for leaves, outcome in [(True, "success"), (False, "failure")]:
        world = world_of(room(9, 1), (1, 1), order=walk((9, 1)))
        world.add_guard("idler", (5, 1), brain="classic")
        assert Run(world, 4).events("blocked")
        if leaves:
            world.remove("idler")
        assert Run(world, 20).events("order_ended", order="walk")[0]["outcome"] == outcome


def test_an_intruder_who_is_not_chased_is_gone_round_or_named():
    calm = {"trees": [{"name": "calm", "root": {"type": "fail"}}], "brain": "calm"}
    ring = "#.......#\n#.#####.#\n#.......#"
    assert Run(world_of(ring, (1, 0), (4, 0), order=walk((7, 0)), **calm), 10).each("pos")[-1] == [7, 0]
    assert Run(world_of(room(7, 1), (1, 1), (4, 1), order=walk((7, 1)), **calm), 3).events(
        "blocked", by="thief"
    )


def test_state_stays_bounded_when_blocked_for_ten_thousand_ticks():
    world = world_of("#...L..#....#", (1, 0), order=patrol((6, 0), (5, 0)))
    world.add_guard("queuer", (9, 0), brain="classic", order={"type": "stand", "at": (11, 0)})
    world.add_guard("idler", (10, 0), brain="classic")
    world.step(1000)
    early = len(world.to_bytes())
    assert sum(event.kind == "blocked" for event in world.step(10_000)) > 100
    assert len(world.to_bytes()) < early + 200


@needs_real_maps
@any_movement
@pytest.mark.parametrize("name", ["room-32-32-4", "maze-32-32-2", "warehouse-10-20-10-2-1"])
def test_forty_guards_all_arrive_on_the_multi_agent_sets(name, movement):
    rows = (MOVING_AI / f"{name}-random-1.scen").read_text().splitlines()[1:41]
    trips = [tuple(itertools.pairwise(map(int, row.split()[4:8])))[::2] for row in rows]
    world = btstealth.load(MOVING_AI / f"{name}.map", movement=movement)
    assert not walk_crowd(world, trips, 200, check_every=60)


def test_a_short_way_round_is_better_than_disturbing_someone():
    world = world_of("####...####\n####.#.####\n#.........#", (1, 2), order=walk((9, 2)))
    world.add_guard("idler", (5, 2), brain="classic")
    run = Run(world, 9)
    assert run.each("pos")[-1] == [9, 2]
    assert not run.events("gave_way")


def test_a_guard_who_is_stepping_aside_stops_for_something_urgent():
    world = world_of("##########.##\n#...........#", (1, 1), order=walk((11, 1)))
    idler = world.add_guard("idler", (3, 1), brain="classic")
    assert Run(world, 1.5).events("gave_way")
    idler.orders.push("search", at=(11, 1))
    world.step(2)
    assert idler.locomotion.aside is None


def test_a_guard_who_is_pushed_behind_a_wall_finds_its_way_on_at_once():
    world = world_of("#.#......#\n#........#", (1, 1), order=walk((8, 1)))
    world.step()
    body = world.guards["hall"].locomotion.body
    body.x, body.y = 1.2, 0.0
    run = Run(world, 8)
    assert run.events("order_ended", outcome="success")[0]["time"] < 8.1 / 2 + 0.2


def test_a_sentry_gets_past_another_to_a_post_in_a_dead_end():
    world = world_of("#...#######\n#.........#\n#...#######", (2, 1), order={"type": "stand", "at": (9, 1)})
    front = world.add_guard("front", (7, 1), brain="classic")
    world.step(330)
    assert (world.guards["hall"].position, front.position) == ((9, 1), (7, 1))


@any_movement
@pytest.mark.parametrize("posts", [range(10, 15), range(14, 5, -2)])
def test_five_sentries_file_out_of_a_dead_end_once_and_go_back(posts, movement):
    world = world_of(DEAD_END, (1, 2), order=walk((15, 2)), movement=movement)
    sentries = [world.add_guard(f"s{x}", (x, 2), facing=180) for x in posts]
    events = []
    for _ in range(75):
        events += [it.kind for it in world.step(10)]
        assert_bodies_are_sound(world)
    assert world.guards["hall"].position == (15, 2)
    assert [(it.position, it.facing) for it in sentries] == [((x, 2), 180) for x in posts]
    assert (events.count("gave_way"), events.count("blocked")) == (6, 0)


@any_movement
def test_nobody_stirs_unless_there_is_room_for_the_whole_line(movement):
    world = world_of("#.########\n#.########\n#........#", (2, 2), order=walk((8, 2)), movement=movement)
    sentries = [world.add_guard(f"s{x}", (x, 2)) for x in range(4, 8)]
    run = Run(world, 4)
    assert run.events("blocked", by="s4")
    assert [it.position for it in sentries] == [(x, 2) for x in range(4, 8)]


@any_movement
def test_a_run_with_giving_way_is_the_same_without_sleep_and_after_a_restore(movement):
    world = world_of(DEAD_END, (1, 2), order=walk((15, 2)), movement=movement, tick_rate=10)
    for x in range(10, 14):
        world.add_guard(f"s{x}", (x, 2), order=patrol((x, 2), (x - 9, 0)) if x % 2 else None)
    twin = world.fork()
    for tick in range(300):
        twin = twin.fork() if tick % 37 == 0 else twin
        for guard in twin.guards.values():
            guard.context.wake()
        assert (world.step(), world.state()) == (twin.step(), twin.state())


@any_movement
def test_an_unseen_intruder_does_not_change_where_a_guard_steps_aside(movement):
    def first_refuge(thief):
        world = world_of(
            "########.##.#\n#...........#", (1, 1), thief, order=walk((11, 1)), movement=movement
        )
        world.add_guard("idler", (4, 1), facing=180)
        return Run(world, 2).events("gave_way")[0]["reason"]

    assert first_refuge((8, 0)) == first_refuge(None)


@any_movement
@pytest.mark.parametrize("length", [1, 4])
def test_files_of_guards_pass_on_a_stair_with_a_sentry_on_its_landing(length, movement):
    world = world_of("#....#....#\n" * 3, movement=movement)
    world.level.graph.add_edge((4, 1), (6, 1), weight=length)
    sentry = world.add_guard("sentry", (6, 1))
    assert not walk_crowd(world, [((2, y), (9, y)) for y in (0, 2)] + [((8, y), (1, y)) for y in (0, 2)], 30)
    world.step(90)
    assert sentry.position == (6, 1)


def hall(width, room, far_side="."):
    """Two square rooms and a corridor ten long, or with a `far_side` of wall, one room and a dead end."""
    rows = ("." if abs(y - room // 2) <= width // 2 else "#" for y in range(room))
    return "\n".join("#" + "." * room + it * 10 + far_side * room + "#" for it in rows)


@any_movement
@pytest.mark.parametrize(
    ("grid", "cast"),
    [
        (hall(3, 11), [((5, 5), (27, 5), 0.9), ((27, 5), (5, 5), 0.9)]),
        (hall(3, 11), [((27, 5), (5, 5), 0.3), ((16, 5), (16, 5), 1.4)]),
        (hall(5, 15), [((7, 7), (33, 7), 2), ((33, 7), (7, 7), 2)]),
        (hall(3, 11, "#"), [((5, 5), (20, 5), 1.2), ((17, 5), (17, 5), 1.2), ((14, 5), (14, 5), 1.2)]),
    ],
    ids=["pair", "idle giant", "giants", "dead end"],
)
def test_wide_bodies_give_way(grid, cast, movement):
    world = world_of(grid, movement=movement, tick_rate=10)
    goals = {world.add_guard(str(at), at, order=walk(to), radius=size): to for at, to, size in cast}
    for _ in range(60):
        assert "blocked" not in [it.kind for it in world.step(5)]
        assert_bodies_are_sound(world)
    assert all(guard.distance_to(goal) < 1e-6 for guard, goal in goals.items())


@any_movement
def test_sentries_leave_a_dead_end_of_thin_walls_by_its_mouth(movement):
    world = world_of(room(14, 7), (6, 4), order=walk((12, 4)), movement=movement, tick_rate=10)
    world.level.add_obstacle([(5.5, 3.5), (12.5, 3.5), (12.5, 4.5), (5.5, 4.5)], shape="line")
    sentries = [world.add_guard(f"s{x}", (x, 4)) for x in range(7, 12)]
    assert "blocked" not in [it.kind for it in world.step(200)]
    assert all(it.distance_to((x, 4)) < 1e-6 for x, it in enumerate([*sentries, world.guards["hall"]], 7))


@any_movement
def test_a_guard_steps_off_a_waypoint_graph_to_give_way(movement):
    world = world_of(DOORWAY, movement=movement)
    world.level.use_waypoints(nx.path_graph([(1, 1), (7, 1)]))
    assert not walk_crowd(world, [((1, 1), (7, 1)), ((7, 1), (1, 1))], 10)


@any_movement
@pytest.mark.parametrize("seed", range(8, 14))
def test_in_a_sliding_puzzle_every_walk_ends_or_says_that_it_is_blocked(seed, movement):
    rng, world = (
        random.Random(seed),
        world_of("#.##.##.#\n#.......#\n#.##.##.#", movement=movement, tick_rate=10),
    )
    starts, goals = (rng.sample(floor_of(world.level), 7) for _ in range(2))
    for start, goal in zip(starts, goals, strict=True):
        world.add_guard(str(start), start, order=walk(goal))
    told = {it.guard for it in world.step(600) if it.kind in ("blocked", "order_ended")}
    assert told == set(world.guards)


@any_movement
def test_a_guard_who_waits_in_an_alcove_faces_out_of_it(movement):
    world = world_of(ALCOVE, (1, 1), order=walk((11, 1)), walk_speed=0.5, movement=movement)
    world.add_guard("idler", (3, 1))
    run = Run(world, 14, "idler")
    assert ([6, 0], pytest.approx(90, abs=5)) in zip(run.each("pos"), run.each("facing"), strict=True)


def test_two_who_trade_places_do_not_wait_for_each_other():
    world = world_of("#....######\n#.........#\n#....######")
    assert not walk_crowd(world, [((5, 1), (9, 1)), ((9, 1), (5, 1))], seconds=8)


def test_a_crowd_of_scripted_intruders_sets_out_over_ticks():
    world = world_of(room(20, 40))
    crowd = [world.add_intruder(f"extra{y}", (1, y), script=[{"walk": (20, y)}]) for y in range(1, 41)]
    moving = []
    for _ in range(3):
        world.step()
        moving.append(sum(extra.position[0] > 1 for extra in crowd))
    assert moving == [16, 32, 40]


def test_a_guard_whose_walk_was_cut_short_makes_way_like_any_other_who_stands():
    pause = {"name": "pause", "priority": 1, "root": {"type": "wait", "seconds": 60}}
    world = world_of("#.....#\n###.###\n#.....#\n#.....#", trees=[pause])
    idler = world.add_guard("idler", (3.25, 1.93), order=walk((3, 0)), facing=90)
    world.step()
    idler.orders.push("pause")
    world.step(3)
    world.add_guard("hall", (2.82, 1.505), order=walk((1, 3)))
    assert "blocked" not in [it.kind for it in world.step(120)]
    assert world.guards["hall"].position == (1, 3)


@any_movement
def test_an_escort_goes_ahead_of_its_charge_down_a_corridor_with_no_room_to_pass(movement):
    world = world_of(room(24, 1), (2, 1), brain="escort", blackboard={"charge": "envoy"}, movement=movement)
    envoy = world.add_guard("envoy", (4, 1), order=patrol((22, 1), (4, 1)))
    places = []
    for _ in range(64):
        assert "blocked" not in [it.kind for it in world.step(15)]
        places.append(envoy.position)
    visits = [at for at, _ in itertools.groupby(it for it in places if it in [(4, 1), (22, 1)])]
    assert visits[-3:] == [(22, 1), (4, 1), (22, 1)]
    assert envoy.distance_to(world.guards["hall"].position) < 3


def test_a_guard_who_waits_at_a_doorway_leaves_at_once_when_it_is_sent_elsewhere():
    world = world_of("\n".join(f"#......{it}......#" for it in "###.###"))
    waiter = world.add_guard("waiter", (5, 2), order=walk((12, 3)))
    world.add_guard("passer", (7.5, 3), facing=180, order=walk((1, 6)), walk_speed=0.8)
    world.step(20)
    waited_at = waiter.position
    world.step(5)
    assert waiter.position == waited_at
    waiter.orders.push("walk", to=(5, 0))
    world.step(20)
    assert waiter.distance_to(waited_at) > 0.5


def test_a_guard_who_meets_someone_at_a_bend_still_goes_round_a_removed_edge():
    world = world_of(room(4, 4))
    world.level.graph.remove_edges_from([((2, 1), (3, 1)), ((2, 1), (3, 2))])
    walker = world.add_guard("walker", (2, 1), facing=90, order=walk((3, 1)))
    world.add_guard("idler", (1.55, 2.2))
    tiles = [walker.tile for _ in range(90) if world.step() is not None]
    assert tiles[-1] == (3, 1)
    assert all(a == b or world.level.graph.has_edge(a, b) for a, b in itertools.pairwise(tiles))


@pytest.mark.parametrize("movement", ["grid4", "grid8"])
def test_on_a_grid_a_guard_gets_to_a_tile_where_it_just_touches_a_wide_sentry(movement):
    world = world_of(room(7, 5), (4, 3), radius=0.7, movement=movement)
    walker = world.add_guard("walker", (1, 3), order=walk((5, 3)))
    assert "blocked" not in [it.kind for it in world.step(150)]
    assert walker.position == (5, 3)


def test_a_guard_cuts_a_bend_on_which_someone_stands():
    world = world_of("#........#\n" * 3 + "####.....#\n" * 4)
    walker = world.add_guard("walker", (1, 0), order=walk((4, 6)))
    world.step()
    x, y = walker.route[1]
    world.add_guard("idler", (x + 0.3, y - 0.2))
    events = [it.kind for it in world.step(120)]
    assert walker.position == (4, 6) and "gave_way" not in events


def test_a_guard_waits_at_a_doorway_for_a_short_file_to_come_through():
    world = world_of("\n".join(f"#......{it}......#" for it in "###.###"))
    world.add_guard("waiter", (4, 3), order=walk((9, 6)))
    for number in range(5):
        world.add_guard(str(number), (8 + 1.2 * number, 3), order=walk((1 + number, 0)), walk_speed=1.6)
    events = [it.kind for it in world.step(400)]
    assert (events.count("order_ended"), events.count("gave_way")) == (6, 0)


@pytest.mark.parametrize("seed", range(12))
def test_guards_who_reach_a_doorway_together_take_turns_and_nobody_has_to_go_back(seed):
    rng, world = random.Random(seed), world_of("\n".join(f"#......{it}......#" for it in "###+###"))
    for side in (-1, 1):
        at = 7 + side * rng.uniform(2.5, 3), rng.uniform(1.5, 4.5)
        world.add_guard(str(side), at, order=walk((7 - 5 * side, rng.randrange(7))))
    events = [it.kind for it in world.step(210)]
    assert (events.count("order_ended"), events.count("gave_way"), events.count("blocked")) == (2, 0, 0)
