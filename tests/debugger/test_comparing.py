from pathlib import Path

import pytest
from btstealth.debugger import opening

import btstealth


def first_other_events(one, other):
    return next(one.tick for _ in range(180) if one.step() != other.step())


def test_a_what_if_is_compared_with_the_run_that_it_left(user):
    user.go_to(1)
    original, changed = user.session.moment.world.fork(), user.session.moment.world.fork()
    changed.intruders["thief"].place((1, 1))
    user.drag("character/thief", (1, 1))
    user.point_at("play")
    assert "(thief)" in user.text("level")
    assert "(hall)" not in user.text("level")
    assert "thin: Original" in user.text()
    user.click("difference")
    assert user.session.tick == first_other_events(original, changed)
    assert "Original: saw thief" in user.text("toast")
    assert user.session.ghosts.intruders["thief"].pos == original.intruders["thief"].position
    user.press("r")
    assert "thin: What if 1" in user.text()
    user.press("c")
    assert (user.session.compared, user.session.ghosts) == (None, None)
    user.click("runs", "Compare with What if 1")
    assert user.session.compared is user.session.runs[1]


def test_a_change_that_alters_no_decision_is_said_to(user):
    user.press("d")
    assert "no other run" in user.text("toast")
    user.click((7, 2))
    user.click((7, 2))
    user.press("d")
    assert "make the same decisions" in user.text("toast")


def test_a_scenario_is_compared_with_a_recording_of_other_guards(user):
    world = btstealth.load("corridor.toml")
    world.add_guard("extra", (2, 5))
    with world.record("run.rec"):
        world.step(60)
    opening.compare(user.state, opening.open_file("run.rec"))
    user.press("d")
    assert "in what extra does" in user.text("toast")
    user.point_at("track/extra")
    assert "run.rec: " in user.region("track/extra").tip
    user.go_to(5)
    assert user.session.ghosts is None
    Path("slow.toml").write_text("tick_rate = 10" + Path("corridor.toml").read_text())
    with pytest.raises(btstealth.InputError, match="30 and 10"):
        opening.compare(user.state, opening.open_file("slow.toml"))
