"""Pursuers who work together, and intruders who see them coming."""

import math

import pytest
from hunters import hunter_world
from playing import Run, room, walk, world_of

from btstealth.geometry import bearing, turn_between

BLOCK = """
######################
#....................#
#.....##########.....#
#.....##########.#####
#....................#
######################
"""


@pytest.mark.parametrize(("brain", "least", "most"), [("hunter", 1.5, 9), ("classic", 0, 0.7)])
def test_hunters_spread_out_in_the_open(brain, least, most):
    world = world_of(room(60, 13), (4, 7), brain=brain, notice_time=0)
    world.add_guard("second", (2, 7), brain=brain, notice_time=0)
    thief = world.add_intruder("thief", (9, 7), run_speed=3.5, script=[{"run": (59, 7)}])
    world.step(120)
    assert least <= abs(world.guards["second"].position[1] - world.guards["hall"].position[1]) <= most
    world.step(400)
    assert thief.caught


def test_the_second_pursuer_takes_another_way_round():
    world = hunter_world(BLOCK, (7, 4), (14, 4), notice_time=0, catch_range=0)
    second = world.add_guard("second", (3, 4), notice_time=0, view_range=14, catch_range=0)
    world.step(240)
    sides = (bearing((14, 4), it.position) for it in world.guards.values())
    assert abs(turn_between(*sides)) > 120 and second.distance_to((14, 4)) < 2


def test_a_hunter_behind_glass_calls_for_help_from_afar_and_looks_for_a_way():
    grid = "\n".join(["#" + "." * 4 + "=" + "." * 24 + "#"] * 9)
    world = hunter_world(grid, (3, 4), (7, 4), notice_time=0, shout_range=16)
    world.add_guard("mate", (26, 4), run_speed=2)
    run = Run(world, 14)
    assert run.events("told", guard="mate") and run.events("caught", guard="mate")
    assert max(math.dist(it, (3, 4)) for it in run.each("pos", "chase/cannot reach")) >= 3


def test_a_hunter_who_is_looking_for_a_way_takes_one_that_opens():
    world = hunter_world("\n".join(["#....=....#"] * 9), (3, 4), (7, 4), notice_time=0)
    world.step(30)
    world.level.set_tile((5, 8), ".")
    assert Run(world, 6).events("caught")


@pytest.mark.parametrize(("near_range", "noticed_at"), [(0, 0.62), (0.1, 0.9)])
def test_without_a_circle_a_guard_can_be_crept_up_on(near_range, noticed_at):
    world = hunter_world(room(9, 3), (6, 2), (3, 2), near_range=near_range, catch_range=0)
    thief = world.intruders["thief"]
    while not world.guards["hall"].sees and thief.position[0] < 6:
        thief.position = thief.position[0] + 0.02, 2
        world.step()
    assert 6 - thief.position[0] == pytest.approx(noticed_at, abs=0.025)


def test_a_guard_with_no_eyes_notices_whoever_it_walks_into():
    world = hunter_world(room(9, 1), (1, 1), (5, 1), near_range=0, view_range=0, order=walk((9, 1)))
    assert Run(world, 3).events("spotted")


def evader_after(guard_at, seconds, **fields):
    world = hunter_world(BLOCK, guard_at, facing=180, view_range=0, hearing=0)
    thief = world.add_intruder("thief", (2, 4), script=[{"walk": (15, 4)}, {"wait": 60}], **fields)
    world.step(20)
    world = world.fork()
    return world.step(world.ticks_in(seconds)), world.intruders[thief.name].position


def test_an_evader_runs_from_a_guard_that_it_sees_and_from_no_other():
    assert evader_after((12, 4), 2, evades=True)[1][1] < 3.5
    assert evader_after((12, 4), 2)[1][1] == 4
    assert evader_after((10, 1), 6, evades=True)[1] == (15, 4)
