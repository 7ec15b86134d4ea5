import math

import pytest
from playing import MOVING_AI, Run, needs_real_maps, patrol, room, vanish_along, world_of

import btstealth

PASSING = """
##############################
########...####.#####...######
########...####.#####...######
#########+#####.######/#######
#............................#
############.#######.#########
############.#######.#########
############.#################
##############################
"""
FORK = """
###################
#######........####
#######.######.####
#######.###########
#.................#
#################.#
#################.#
###################
"""
HALL = """
#####################
###########.....#####
###########.#########
###########.#########
######..........#####
######..........#####
#...................#
######..........###.#
######..........###.#
#####################
"""
CAVE = """
########################
###########.......######
##########...###....####
#########....###########
########...#############
##...##....###.....#####
#...................####
#....................###
##..###....####....#...#
####################...#
########################
"""


def lose(grid, *spots, at, flip=False, seconds=6, **fields):
    """Lose the thief after `spots`. With `flip`, everything is upside down."""
    rows = grid.strip().split("\n")
    mirror = (lambda spot: (spot[0], len(rows) - 1 - spot[1])) if flip else tuple
    world = world_of("\n".join(rows[::-1] if flip else rows), mirror(at), mirror(spots[0]), **fields)
    vanish_along(world, *map(mirror, spots))
    run = Run(world, seconds)
    return run, [mirror(tile) for tile in run.tiles("chase")]


def test_it_goes_to_the_last_seen_tile_and_carries_on_the_same_way():
    run, tiles = lose(room(15, 15), (6, 7.8), (6, 8), at=(1, 8), seconds=3)
    assert run.changes("active")[:2] == ["chase/trail/go to last seen", "chase/trail/follow heading"]
    assert tiles[:10] == [*((x, 8) for x in range(1, 7)), *((6, y) for y in range(9, 13))]


def test_it_follows_a_corridor_round_its_bends():
    _, tiles = lose("#......###\n######.###\n######....\n#########.\n#########.", (3.9, 0), (4, 0), at=(1, 0))
    assert (9, 3) in tiles


@pytest.mark.parametrize("flip", [False, True])
def test_it_peeks_into_doors_and_side_corridors_while_pressing_on(flip):
    run, tiles = lose(PASSING, (4.9, 4), (5, 4), at=(1, 4), flip=flip, seconds=12)
    assert [event["at"][0] for event in run.events("door_checked")] == [9, 22]
    assert [event["at"][0] for event in run.events("corridor_checked")] == [12, 15, 20]
    assert {y for _, y in tiles} == {4}
    assert tiles[-1] == (28, 4)
    assert {"chase/trail/check door", "chase/trail/check side corridor"} <= set(run.each("active"))


@pytest.mark.parametrize("hideout", [(9, 1), (12, 7), (15, 1), (22, 1)])
def test_a_peek_finds_someone_who_went_that_way(hideout):
    world = world_of(PASSING, (1, 4), (4.9, 4))
    vanish_along(world, (4.9, 4), (5, 4))
    world.intruders["thief"].position = hideout
    assert Run(world, 12).events("caught")


def test_a_locked_side_door_is_tried_and_passed():
    run, tiles = lose(PASSING.replace("+", "L"), (4.9, 4), (5, 4), at=(1, 4))
    assert "tries" in run.events("door_checked")[0]["reason"]
    assert (14, 4) in tiles


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize(
    ("grid", "row", "hidden"),
    [(FORK, 4, (7, 1)), (HALL, 6, (11, 1)), (CAVE, 6, (11, 2))],
    ids=["corridor", "room", "cave"],
)
def test_at_a_fork_it_takes_the_branch_that_was_out_of_sight(grid, row, hidden, flip):
    vanished = hidden[0] - 4
    run, tiles = lose(grid, (vanished - 0.1, row), (vanished, row), at=(1, row), flip=flip)
    assert "chase/trail/take hidden branch" in run.each("active")
    assert min(math.dist(tile, hidden) for tile in tiles) <= 1


def test_it_presses_on_when_the_way_ahead_was_out_of_sight_too():
    run, tiles = lose(FORK, (2.9, 4), (3, 4), at=(1, 4), view_range=4)
    assert run.events("corridor_checked")
    assert (17, 4) in tiles
    assert (7, 3) not in tiles


@pytest.mark.parametrize("flip", [False, True])
def test_where_the_way_ahead_is_a_wall_it_takes_the_way_out_that_it_could_not_see_into(flip):
    grid = """
##################
#...............##
#.........#####.##
#.........########
#.........########
#.........########
#...............##
#.........#####.##
##################
"""
    _, tiles = lose(grid, (3.9, 4), (4, 4), at=(1, 4), flip=flip)
    assert (15, 1) in tiles
    assert (11, 6) not in tiles


@pytest.mark.parametrize(("stub", "taken"), [(".", True), ("#", False)])
def test_the_previous_waypoint_is_the_last_junction_passed(stub, taken):
    grid = f"""
############.....#########
#######{stub}####.#############
#######{stub}####.#############
#.........................
"""
    _, tiles = lose(grid, (2.9, 3), (3, 3), at=(1, 3))
    assert ((12, 1) in tiles) is taken


def test_it_does_the_same_whichever_way_the_unseen_intruder_turns():
    grid = "#####.....#\n#####.#####\n#####.#####\n#.....#####\n#####.#####\n#####.#####\n#####.....#"
    traces = []
    for hideout in [(9, 0), (9, 6)]:
        world = world_of(grid, (1, 3), (4, 3))
        vanish_along(world, (4, 3), (4.1, 3))
        world.intruders["thief"].position = hideout
        traces.append(
            [line["guards"] for line in Run(world, 8, until=lambda w: w.guards["hall"].sees).lines[:-1]]
        )
    shortest = min(map(len, traces))
    assert shortest > 50
    assert traces[0][:shortest] == traces[1][:shortest]


def test_after_chase_time_it_searches_where_the_chase_ended():
    world = world_of(room(60, 1), (1, 1), (5, 1), chase_time=5)
    vanish_along(world, (5, 1), (5.1, 1))
    guard = world.guards["hall"]
    Run(world, 9, until=lambda _: guard.orders.top.name == "search")
    assert world.time == pytest.approx(5, abs=0.11)
    assert guard.orders.names == ["stand", "search"]
    assert guard.orders.top.args["at"] == pytest.approx((21, 1), abs=0.6)


def test_at_a_dead_end_it_searches_there():
    run, tiles = lose(room(12, 1), (4.9, 1), (5, 1), at=(1, 1))
    (search,) = run.events("order_pushed", order="search")
    assert "dead end" in search["reason"]
    assert tiles[-1] == (12, 1)


def test_a_search_visits_reachable_spots_in_its_radius_and_looks_around_at_each():
    grid = room(21, 21).split("\n")
    grid[13] = "#" * 23
    world = world_of("\n".join(grid), (11, 11), search_radius=4, search_time=40)
    world.guards["hall"].orders.push("search", at=(11, 11))
    run = Run(world, 42)
    stops = run.tiles("search/try a spot/look_around")
    assert len(set(stops)) >= 6
    assert all(math.dist(stop, (11, 11)) <= 4 and stop[1] < 13 for stop in stops)
    first_stop = [
        line["guards"]["hall"] for line in run.lines if line["guards"]["hall"]["pos"] == list(stops[0])
    ]
    assert len({round(guard["facing"] / 90) % 4 for guard in first_stop}) >= 3
    assert run.events("order_pushed", order="return")[0]["time"] == pytest.approx(40, abs=0.1)
    assert not run.events("blocked")


def test_the_way_to_a_far_search_does_not_use_up_its_time():
    world = world_of(room(40, 1), (1, 1), search_time=5, search_radius=3)
    world.guards["hall"].orders.push("search", at=(36, 1))
    run = Run(world, 15)
    assert run.events("order_ended", order="search")[0]["time"] == pytest.approx(32 / 4 + 5, abs=0.1)
    assert run.tiles("search/try a spot/look_around")


def test_searches_differ_by_seed_and_repeat_with_it():
    def stops(seed):
        world = world_of(room(15, 15), (8, 8), seed=seed)
        world.guards["hall"].orders.push("search", at=(8, 8))
        return Run(world, 12).tiles()

    assert stops(1) == stops(1) != stops(2)


def test_a_locked_door_ends_the_chase_within_two_seconds():
    run = Run(btstealth.load("locked"), 8)
    (blocked, *_) = run.events("blocked")
    assert "(10, 1) is locked" in blocked["reason"]
    ended = run.events("order_ended", order="chase")[0]
    assert (ended["outcome"], ended["time"]) == ("failure", pytest.approx(blocked["time"], abs=0.1))
    assert ended["time"] < (9.2 - 1) / 4 + 2


def test_an_unreachable_target_is_watched_and_tried_at_most_every_ten_seconds():
    world = world_of("#...=...#\n#...=...#\n#...=...#", (1, 0), (6, 0))
    world.step(30)
    world.intruders["thief"].position = (5, 2)
    run = Run(world, 34)
    assert [event["time"] for event in run.events("blocked")] == pytest.approx([10, 20, 30], abs=0.4)
    assert run.changes("orders") == [["stand", "chase"]]
    assert run.each("facing")[-1] == pytest.approx(math.degrees(math.atan2(2, 4)), abs=0.01)


def test_a_watched_target_that_steps_into_the_open_is_run_down_at_once():
    world = world_of("#...=...#\n#...=...#\n#...=...#", (1, 0), (6, 0))
    world.step(30)
    world.intruders["thief"].position = (3, 1)
    assert Run(world, 1.5).events("caught")


def test_it_walks_back_to_its_post_and_facing():
    world = world_of(room(12, 5), (1, 3), (6, 1), facing=350)
    run = Run(world, 8)
    assert run.changes("orders") == [["stand", "chase"], ["stand", "return"], ["stand"]]
    assert max(run.speeds("return")) == pytest.approx(2, abs=1e-3)
    assert (run.each("pos", "return")[-1], run.each("facing")[-1]) == ([1, 3], 350)


@pytest.mark.parametrize("lured_at", [1, 4.7])
def test_lured_off_a_patrol_it_goes_back_to_the_waypoint_it_was_on(lured_at):
    world = world_of(room(15, 9), (1, 1), (-9, -9), order=patrol((9, 1), (9, 9), (1, 9)), view_angle=360)
    world.step(world.ticks_in(lured_at))
    world.intruders["thief"].position = (6, 6)
    run = Run(world, 20)
    assert run.events("caught")
    assert run.tiles(("patrol/leg/look_around", "patrol/on alert/look all round"))[:2] == [(9, 1), (9, 9)]


def test_the_simple_brain_goes_back_when_the_target_is_lost_or_too_far():
    world = world_of(room(60, 1), (1, 1), brain="simple")
    world.add_intruder("thief", (8, 1), run_speed=8, script=[{"run": (60, 1)}])
    run = Run(world, 14)
    assert run.changes("orders") == [["stand", "chase"], ["stand", "return"], ["stand"]]
    assert run.events("lost")[0]["time"] == pytest.approx((16 - 7) / 4 + 0.5, abs=0.1)


def test_a_guard_that_did_not_see_the_arrest_keeps_chasing_until_it_does():
    world = world_of("#..........#\n##########.#\n##########.#\n##########.#", (1, 0), (8, 0))
    world.add_guard("other", (10, 3), brain="classic", facing=270)
    vanish_along(world, (8, 0), (8.1, 0))
    world.intruders["thief"].position = (10, 2.4)
    run = Run(world, 4)
    assert run.events("caught", guard="other")[0]["time"] < 0.2
    assert run.events("order_ended", guard="hall", order="chase", outcome="success")[0]["time"] > 1.5


def test_the_museum_sets_off_every_behaviour():
    world = btstealth.load("museum")
    standing = {guard.orders.top.name for guard in world.guards.values()}
    assert (len(world.guards), standing) == (5, {"patrol", "stand", "walk"})
    assert world.level.width >= 40 and world.level.height >= 25
    run = Run(world, world.settings.seconds)
    classic = [name for name, guard in world.guards.items() if guard.profile.brain == "classic"]
    active = {line["guards"][name]["active"] for line in run.lines for name in classic}
    trail = ["go to last seen", "follow heading", "check door", "check side corridor", "take hidden branch"]
    steps = ["pursue/move_to", "cannot reach/watch", *(f"trail/{step}" for step in trail)]
    assert {f"chase/{step}" for step in steps} | {
        "search/try a spot/look_around",
        "return/walk back",
    } <= active
    for kind in (
        "spotted",
        "lost",
        "blocked",
        "door_opened",
        "door_checked",
        "caught",
        "said",
        "order_resumed",
    ):
        assert run.events(kind), kind


@needs_real_maps
@pytest.mark.parametrize(
    ("name", "route", "thief", "hideout"),
    [
        ("den312d", [(24, 11), (50, 11)], (40, 11), (5, 70)),
        ("den520d", [(110, 158), (150, 158)], (126, 158), (170, 60)),
    ],
)
def test_guards_patrol_chase_search_and_return_on_real_maps(name, route, thief, hideout):
    world = btstealth.load(MOVING_AI / f"{name}.map")
    world.add_guard("hall", route[0], brain="classic", order=patrol(*route))
    script = [{"wait": 5.6}, {"walk": (thief[0] + 1, thief[1])}]
    world.add_intruder("thief", thief, script=script)
    world.step(world.ticks_in(6))
    world.intruders["thief"].position = world.level.nearest_walkable(hideout)
    orders = [stack[-1] for stack in Run(world, 90).changes("orders")]
    assert orders == ["chase", "search", "return", "patrol"]


@pytest.mark.parametrize(("length", "taken"), [(6, False), (20, True)])
def test_a_straight_side_way_is_a_branch_when_it_is_too_long_to_see_down(length, taken):
    run, _ = lose("#" + "." * 30 + "\n#######.#" * length, (3.9, 0), (4, 0), at=(1, 0))
    assert bool(run.events("branch_taken")) is taken


def test_a_target_that_can_be_reached_comes_before_one_that_is_being_watched():
    world = world_of("#.......=..#\n#.......=..#", (2, 0), (9, 0))
    world.step(60)
    world.add_intruder("second", (7, 1))
    assert Run(world, 2).events("caught", target="second")


def test_someone_who_is_at_hand_is_caught_on_the_way_to_another():
    world = world_of(room(12, 3), (1, 2), (9, 2))
    world.step()
    world.add_intruder("second", (5, 2.3))
    assert [event["target"] for event in Run(world, 4).events("caught")] == ["second", "thief"]


def test_it_takes_the_stair_that_the_target_vanished_on():
    world = world_of("#.........#.....#\n###############.#\n###############.#", (1, 0))
    world.level.graph.add_edge((6, 0), (11, 0), weight=1)
    world.add_intruder("thief", (5, 0), script=[{"run": (15, 2)}])
    assert Run(world, 6).events("caught")
