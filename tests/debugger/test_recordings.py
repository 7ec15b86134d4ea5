import os
import shutil
import time
from pathlib import Path

import pytest
from btstealth.debugger import opening

import btstealth
from btstealth.world.recording import recorder

PRIVATE = """
import btstealth

@btstealth.action
def brood(guard):
    return btstealth.RUNNING

hunter = btstealth.define_tree("hunter", brood())
"""


def record(ticks=120, **options):
    world = btstealth.load("corridor.toml", **options)
    with world.record("run.rec"):
        world.step(10)
        world.open((7, 2))
        world.step(ticks - 10)
    return world


def test_a_recording_plays_steps_and_answers_why(debug):
    world = record()
    user = debug("run.rec")
    user.press("Space")
    user.wait(5)
    assert (user.session.tick, user.session.playing) == (120, False)
    assert user.session.moment.frame.guards["hall"].pos == pytest.approx(
        world.guards["hall"].position, abs=0.01
    )
    user.go_to(1)
    user.click(user.node("brain classic", "push_order"))
    assert "notices_at_once is false" in user.text("inspector")


def test_a_recording_stops_at_breakpoints(debug):
    record()
    user = debug("run.rec")
    user.press("Right")
    user.click(user.node("brain classic", "choose_target"))
    user.press("b", "Space")
    user.wait(5)
    assert "spotted" in [event.kind for event in user.session.moment.frame.events]


def test_a_recording_is_resumed_as_a_what_if_and_saved_as_a_test(debug):
    record()
    user = debug("run.rec")
    user.go_to(1)
    user.drag("character/thief", (11, 5))
    user.go_to(5)
    expected = user.session.moment.world.state()
    assert expected["intruders"]["thief"]["caught"]
    user.press("t", "Return")
    world = btstealth.load("corridor_1.toml")
    world.step(150)
    assert world.state() == expected


def test_a_recording_opens_without_its_python_nodes_and_says_what_is_missing(debug):
    Path("private.py").write_text(PRIVATE)
    record(trees=["private.py"])
    user = debug("run.rec")
    user.go_to(1)
    user.wait(0.1)
    assert "--trees" in user.text("toast")
    assert user.state.node_in_question()[1].title == "move_to"
    user.press("Down", "Tab", "Escape")
    user.click((7, 2))
    assert "brood" in user.text("toast")
    assert len(user.session.runs) == 1


def test_following_keeps_up_with_a_game_and_with_its_restart(debug):
    world = btstealth.load("corridor.toml")
    with world.record("run.rec") as recording:
        recording.flush()
        user = debug("run.rec", follow=True)
        user.press("Space")
        for _ in range(3):
            world.step(30)
            recording.flush()
            user.wait(1.2)
            assert (user.session.tick, user.session.playing) == (world.tick, True)
        assert "Following a live game" in user.text()
    record(ticks=20, seed=5)
    user.wait(1)
    assert (user.session.run.last, user.session.tick) == (20, 20)


def test_a_time_that_a_recording_lacks_is_refused(debug):
    record()
    with pytest.raises(btstealth.InputError, match=r"runs from 0\.00 s to 4\.00 s"):
        opening.go_to(opening.open_file("run.rec"), 9, None)


def test_a_game_that_builds_its_own_world_can_be_saved_as_a_test(debug):
    world = btstealth.World(btstealth.Level.from_array([[0] * 12] * 3, wall=1), seed=4)
    world.add_guard("hall", (0, 1), order={"type": "patrol", "route": [(5, 1), (0, 1)]}, view_range=5)
    player = world.add_intruder("player", (11, 1))
    world.add_lamp((3, 1))
    with world.record("run.rec"):
        for tick in range(90):
            player.position = (11 - tick / 30, 1)
            world.step()
    debug("run.rec").press("End", "t", "Return")
    twin = btstealth.load("run_1.toml")
    twin.step(90)
    assert twin.state() == world.state()
    assert twin.guards["hall"].memory


def test_following_shows_the_last_ticks_of_a_game_that_stops_and_says_when_it_has_gone(debug, monkeypatch):
    monkeypatch.setattr(recorder, "HEARTBEAT_SECONDS", 0.01)
    world = btstealth.load("corridor.toml")
    with world.record("run.rec") as recording:
        user = debug("run.rec", follow=True)
        user.press("Space")
        while not world.intruders["thief"].caught:
            world.step()
        deadline = time.monotonic() + 20
        while user.session.tick < world.tick and time.monotonic() < deadline:
            user.wait(0.1)
        assert user.session.moment.frame.intruders["thief"].caught
        assert "Following a live game" in user.text()
        # What a killed game leaves: no last block, and a file that nobody touches.
        shutil.copy(recording.path, "killed.rec")
    user.wait(0.1)
    assert "The game has ended" in user.text()
    user = debug("killed.rec", follow=True)
    assert "Following a live game" in user.text()
    os.utime("killed.rec", (time.time() - 4,) * 2)
    assert user.debugger.update(1 / 30)
    user.look()
    assert "The game has gone" in user.text()


def test_following_catches_up_with_a_game_that_has_run_ahead(debug):
    world = btstealth.load("corridor.toml")
    with world.record("run.rec"):
        user = debug("run.rec", follow=True)
        user.session.keep_up()
        for ticks in (150, 30):
            world.step(ticks)
            user.wait(0.1)
        assert user.session.tick > 150
