"""What hunters tell each other, and how they share the work."""

import itertools
import math

import pytest
from hunters import ROOMS, hunter_world, lose_in
from playing import Run, room, vanish_along


@pytest.mark.parametrize(
    ("fields", "x", "told"),
    [({}, 9, True), ({}, 55, False), ({"radio": True}, 55, True), ({"squad": "cooks"}, 9, False)],
)
def test_a_sighting_is_passed_on_by_shout_or_radio_with_its_original_time(fields, x, told):
    world = hunter_world(room(60, 1), (5, 1), (1, 1), facing=180, radio=True)
    mate = world.add_guard("mate", (x, 1), **fields)
    world.tune_guard("hall", notice_time=0)
    vanish_along(world, (1, 1))
    world.step(60)
    assert (mate.orders.top.name == "hunt") is told
    assert not told or mate.memory["thief"].time == pytest.approx(1 / 30)


def test_a_squad_cannot_alarm_itself_for_ever_and_gives_up_one_by_one():
    world = hunter_world(ROOMS, (1, 4), (8, 4), radio=True, search_time=6)
    for name, at in [("b", (2, 1)), ("c", (2, 7))]:
        world.add_guard(name, at, radio=True, search_time=6)
    lose_in(world, (8, 4), (8.15, 4))
    run = Run(world, 40)
    ends = [event["time"] for event in run.events("order_ended", order="hunt")]
    assert len(ends) == 3
    assert all(later - earlier > 1 for earlier, later in itertools.pairwise(ends))
    assert all(guard.orders.names == ["stand"] for guard in world.guards.values())


def test_hunters_in_contact_split_the_ground():
    def share_of_time_with_one_goal(**contact):
        world = hunter_world(room(41, 41), (19, 20), (22, 20), **contact)
        mate = world.add_guard("mate", (18, 20), **contact)
        lose_in(world, (22, 20), (22.15, 20))
        goals = []
        for _ in range(20):
            world.step(10)
            beliefs = [guard.memory.belief for guard in (mate, world.guards["hall"])]
            goals += [math.dist(*(belief.spot(belief.goal) for belief in beliefs))] if all(beliefs) else []
        return sum(gap < 8 for gap in goals[6:]) / len(goals[6:])

    assert share_of_time_with_one_goal(radio=True) < 0.1 < share_of_time_with_one_goal(shout_range=0)


@pytest.mark.parametrize("radio", [False, True])
def test_hunters_share_what_they_have_ruled_out_only_in_contact(radio):
    world = hunter_world(room(41, 1), (14, 1), (21, 1), radio=radio, shout_range=0)
    mate = world.add_guard("mate", (28, 1), facing=180, radio=radio, shout_range=0)
    lose_in(world, (21, 1))
    for guard in world.guards.values():
        guard.driven = True
    world.step(180)
    tiles, chances = mate.memory.belief.chances()
    seen_only_by_hall = chances[(tiles[:, 0] > 14) & (tiles[:, 0] < 19)].sum()
    assert (seen_only_by_hall < 0.01) == radio


def test_a_guard_who_is_told_cuts_the_target_off_at_a_choke_point_and_covers_it():
    grid = ["#" + "." * 20 + "#" + "." * 20] * 9
    grid[4] = "#" + "." * 41
    world = hunter_world("\n".join(grid), (1, 4), (5, 4), radio=True)
    world.add_guard("mate", (26, 8), radio=True)
    lose_in(world, (5, 4), (5.15, 4))
    run = Run(world, 5, "mate")
    assert math.dist(run.each("pos", "hunt/cut off/cover exit")[0], (21, 4)) <= 1


def test_a_target_that_keeps_ducking_out_of_sight_is_not_shouted_at_each_time():
    world, said = hunter_world(room(60, 1), (1, 1), (7, 1), notice_time=0), []
    world.on("said", lambda event: said.append(event.text))
    for _ in range(5):
        vanish_along(world, (world.guards["hall"].position[0] + 1.4, 1))
        world.step(40)
    assert said == ["Stop right there!", "You can't have gone far."]


def test_a_shout_is_passed_on_once_and_no_farther():
    world = hunter_world(room(60, 1), (5, 1), (1, 1), facing=180, notice_time=0)
    line = [world.add_guard(f"at {x}", (x, 1)) for x in (15, 25, 35)]
    vanish_along(world, (1, 1))
    world.step(10)
    assert [guard.orders.top.name for guard in line] == ["hunt", "hunt", "stand"]


def test_a_call_to_a_large_squad_spreads_over_ticks_and_another_squad_does_not_hold_it_up():
    world = hunter_world(room(90, 6), (5, 1), (1, 1), facing=180, radio=True, notice_time=0)
    for number in range(200):
        squad = "cooks" if number < 100 else "guards"
        at = (40 + number % 50, 1 + number // 50)
        world.add_guard(f"mate{number}", at, radio=True, squad=squad, shout_range=0)
    vanish_along(world, (1, 1))
    told = [sum(event.kind == "told" for event in world.step()) for _ in range(15)]
    assert (sum(told), max(told)) == (100, 8)


def test_several_who_see_one_target_take_turns_on_the_radio():
    world = hunter_world(room(70, 9), (5, 3), (9, 5), radio=True, notice_time=0, run_speed=0.1)
    world.add_guard("second", (5, 7), radio=True, notice_time=0.5, run_speed=0.1)
    listener = world.add_guard("listener", (69, 5), radio=True, run_speed=0.1)
    reports = set()
    for _ in range(150):
        world.step()
        reports |= {it.time for it in listener.memory.values()}
    assert all(guard.sees for guard in world.guards.values() if guard is not listener)
    assert len(reports) >= 4
    assert min(later - earlier for earlier, later in itertools.pairwise(sorted(reports))) >= 0.9


def test_a_distant_hunter_runs_to_each_fresh_report_and_searches_once_they_stop():
    world = hunter_world(
        room(90, 21), (5, 3), (9, 3), radio=True, notice_time=0, view_angle=360, catch_range=0
    )
    far = world.add_guard("far", (89, 3), radio=True)
    for tick in range(150):
        world.intruders["thief"].position = (9, 3 + tick / 10)
        world.step()
    assert far.route[-1] == far.memory.belief.lead
    assert math.dist(far.route[-1], far.memory["thief"].pos) < 0.3 * far.distance_to(far.route[-1])
    world.remove("thief")
    world.step(120)
    assert far.memory.belief.origin == far.memory["thief"].pos
    assert far.memory.belief.steps > 10
