"""How a hunter comes to notice someone."""

import math

import pytest
from hunters import STATUE, hunter_world, seconds_to_notice
from playing import Run, room, vanish_along, world_of


def test_hunter_is_the_default_brain():
    assert world_of(room(3, 3)).add_guard("hall", (1, 1)).root.brain.name == "hunter"


def test_a_lit_walker_straight_ahead_at_half_range_takes_notice_time():
    assert seconds_to_notice(pace=2) == pytest.approx(0.6, abs=0.05)
    assert seconds_to_notice(pace=2, notice_time=2) == pytest.approx(2, abs=0.05)


def test_awareness_fills_with_closeness_movement_and_place_in_the_cone():
    standing = seconds_to_notice()
    assert seconds_to_notice(thief=(3, 5)) < standing < seconds_to_notice(thief=(8, 5))
    assert seconds_to_notice(pace=4.8) < seconds_to_notice(pace=2) < standing
    assert standing < seconds_to_notice(thief=(4, 7.6))


def test_dark_lamps_flashlights_and_glass_all_count():
    dark = room(12, 9).replace(".", ",")
    lit, far = seconds_to_notice(), (7, 5)
    assert lit < seconds_to_notice(dark) < seconds_to_notice(dark, flashlight=0)
    assert seconds_to_notice(dark, far) == math.inf
    assert seconds_to_notice(dark, far, prepare=lambda w: w.add_lamp((8, 5))) == seconds_to_notice(thief=far)
    assert seconds_to_notice(dark, far, prepare=lambda w: w.add_lamp((8, 5), on=False)) == math.inf
    assert lit < seconds_to_notice(prepare=lambda world: world.level.set_tile((3, 5), "=")) < math.inf


def test_a_lamp_does_not_shine_through_a_wall_and_can_be_switched():
    world = world_of("#,,#,,#")
    world.add_lamp((1, 0), radius=9)
    assert (world.is_lit((2, 0)), world.is_lit((4, 0))) == (True, False)
    world.switch_lamp((1, 0), on=False)
    assert not world.is_lit((2, 0))


def test_every_brain_loses_someone_who_runs_into_the_dark():
    for brain in ("hunter", "classic", "simple"):
        world = world_of("#....=" + "," * 9, (1, 0), (4, 0), brain=brain, notice_time=0, run_speed=0.1)
        world.step(2)
        world.intruders["thief"].position = (9, 0)
        assert [it.cause for it in world.step(30) if it.kind == "lost"] == ["too dark to make anyone out"]


def test_awareness_drains():
    world = world_of(room(12, 9), (1, 5), (5, 5), **STATUE)
    vanish_along(world, *[(5, 5)] * 15)
    awareness = world.guards["hall"].memory.awareness
    peak = awareness["thief"]
    world.step(15)
    assert 0 < awareness["thief"] < peak < 1
    world.step(90)
    assert not awareness


def test_a_glimpse_brings_a_look_then_an_investigation():
    world = hunter_world(room(12, 9), (1, 5), (6, 7))
    vanish_along(world, *[(6, 7)] * 20)
    assert not world.guards["hall"].sees
    run = Run(world, 14)
    assert [stack[-1] for stack in run.changes("orders")] == ["look", "investigate", "return", "stand"]
    assert run.each("facing", "look")[-1] == pytest.approx(math.degrees(math.atan2(2, 5)), abs=0.01)
    assert math.dist(run.each("pos", "investigate")[-1], (6, 7)) < 1.3
    assert run.events("said")


def test_guards_stay_warier_after_an_alert():
    def alert(world):
        vanish_along(world, (1.7, 5))
        world.step(150)

    assert seconds_to_notice(prepare=alert) - 151 / 30 < seconds_to_notice() * 0.8


def test_a_guard_who_is_looking_around_keeps_its_eyes_on_a_glimpse():
    world = hunter_world(room(9, 9), (5, 5), notice_time=3)
    world.guards["hall"].orders.push("investigate", at=(5, 6))
    world.add_intruder("thief", (7, 5))
    world.guards["hall"].memory.awareness["thief"] = 0.4
    assert Run(world, 2.3).events("spotted")
