"""Every wait ends in passing, meeting or `blocked`, and no give-up time runs out on the way."""

import random

import pytest
from playing import room, vanish_along, walk, world_of

FLOORS = "\n".join(["#" * 15, *["#.....#.......#"] * 3, "#" * 15])
CORRIDORS = "#" * 15 + "\n#.....#.......#\n" + "#" * 15
LONG_WAY = "\n".join(
    ["#" * 72, *["#" + "." * 70 + "#"] * 2, "##=" + "#" * 67 + ".#", *["#" + "." * 70 + "#"] * 2, "#" * 72]
)


def kinds(world, seconds):
    return [event.kind for event in world.step(world.ticks_in(seconds))]


@pytest.mark.parametrize("seed", range(12))
def test_everyone_on_a_stair_arrives_or_says_that_it_is_blocked(seed):
    rng = random.Random(seed)
    rows, row = [(FLOORS, 2), (CORRIDORS, 1)][seed % 2]
    world = world_of(rows)
    world.level.graph.add_edge((5, row), (7, row), weight=rng.choice([1, 3, 8]))
    west, east = ([(x, row) for x in xs] for xs in (range(1, 6), range(7, 14)))
    starts = rng.sample(west, 2) + rng.sample(east, 2)
    goals = dict(zip("abcd", rng.sample(east[2:], 2) + rng.sample(west[:3], 2), strict=True))
    for (name, goal), start in zip(goals.items(), starts, strict=True):
        world.add_guard(name, start, order=walk(goal))
    events = world.step(world.ticks_in(90))
    ended = {it.guard: it.outcome for it in events if it.kind == "order_ended" and it.order == "walk"}
    blocked = {it.guard for it in events if it.kind == "blocked"}
    assert all(ended.get(name) == "success" or (name in ended and name in blocked) for name in goals), ended
    assert rows is CORRIDORS or set(ended.values()) == {"success"}


@pytest.mark.parametrize("far_side", [".", "#"])
def test_a_player_on_the_landing_is_met_or_is_named_as_in_the_way(far_side):
    world = world_of(f"...#.{far_side}", (0, 0), (4, 0), order=walk((4, 0)), near_range=0, view_range=0)
    world.level.graph.add_edge((2, 0), (4, 0), weight=1)
    assert ("spotted" if far_side == "." else "blocked") in kinds(world, 6)


def test_a_route_that_keeps_changing_does_not_start_a_long_stair_again():
    world = world_of(FLOORS, (4, 2), order=walk((13, 2)))
    world.level.graph.add_edge((5, 2), (7, 2), weight=10)
    for second in range(12):
        world.level.set_tile((1, 1), ",."[second % 2])
        world.step(30)
    assert world.guards["hall"].tile == (13, 2)


@pytest.mark.parametrize("brain", ["classic", "hunter"])
def test_a_chase_the_long_way_round_is_not_given_up_on_the_way(brain):
    world = world_of(LONG_WAY, (2, 1), (2, 5), facing=90, brain=brain)
    assert "caught" in kinds(world, 60)


def test_a_search_is_timed_from_where_it_starts():
    world = world_of(LONG_WAY, (2, 1), search_time=5)
    world.guards["hall"].orders.push("search", at=(2, 5))
    while world.guards["hall"].orders.top.name == "search":
        world.step(10)
    x, y = world.guards["hall"].position
    assert x < 12 and y > 3


def test_a_hunter_who_cannot_set_out_still_gives_up():
    world = world_of(room(9, 3).replace("#....", "#...="), (1, 2), (6, 2), brain="hunter", notice_time=0)
    vanish_along(world, (6, 2))
    kinds(world, 60)
    assert world.guards["hall"].orders.names == ["stand"]
