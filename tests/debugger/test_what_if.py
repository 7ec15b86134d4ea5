import json
from pathlib import Path

import numpy as np
import pytest

import btstealth
from btstealth import Door
from btstealth.testing import Play, player_reach

FRAGILE = """
import btstealth

@btstealth.action
def fret(guard):
    if guard.now > 1 and {broken}:
        raise ValueError("no tea")
    return btstealth.RUNNING

hunter = btstealth.define_tree("hunter", fret())
"""
WALK = {"order": "walk", "args": {"to": [8, 1]}}


def frame(user):
    return user.session.moment.frame


def state_at(user, seconds):
    user.go_to(seconds)
    return user.session.moment.world.state()


def test_dragging_the_thief_plays_on_differently_and_keeps_the_original(user):
    original = state_at(user, 3)
    user.go_to(1)
    user.drag("character/thief", (11, 5))
    assert frame(user).intruders["thief"].pos == pytest.approx((11, 5), abs=0.05)
    user.press("Space")
    user.wait(0.2)
    assert frame(user).guards["hall"].sees == ["thief"]
    changed = state_at(user, 3)
    assert changed != original
    assert state_at(user, 0.5)["intruders"]["thief"]["pos"][0] < 6
    assert state_at(user, 3) == changed
    user.click("runs", "Original")
    assert state_at(user, 3) == original


def test_a_guard_dropped_on_a_wall_lands_on_the_floor(user):
    user.drag("character/post", (17, 2))
    assert frame(user).guards["post"].pos == (16, 2)


def test_a_drop_outside_the_level_changes_nothing(user):
    user.drag("character/post", "inspector")
    assert len(user.session.runs) == 1


def test_doors_open_on_a_click_and_lock_from_the_menu(user):
    user.click((7, 2))
    assert frame(user).doors[7, 2] == Door.OPEN
    user.right_click((7, 2))
    user.click("Lock the door")
    user.go_to(2)
    assert frame(user).doors[7, 2] == Door.LOCKED
    assert len(user.session.runs) == 2


def test_a_lamp_switches_on_a_click(debug):
    user = debug("museum")
    lamp = frame(user).lamps[0]
    user.click(lamp.at)
    assert frame(user).lamps[0].on != lamp.on


def test_a_noise_is_heard(user):
    user.click("noise", (12, 1))
    user.press("Space")
    user.wait(0.5)
    assert "heard a noise at (12, 1)" in user.text("log")
    assert not user.view.making_noise


def test_an_order_is_pushed_from_a_form_that_refuses_bad_arguments(user):
    user.click("push_order", "walk")
    user.press(*"NaN, 1", "Return")
    assert "not a finite number" in user.text("form")
    user.press("ctrl+a", *"soon", "Return")
    assert "expected position" in user.text("form")
    assert len(user.session.runs) == 1
    user.press("ctrl+a", *"12, 22", "Backspace")
    user.click("form/submit")
    top = frame(user).guards["hall"].detail.orders[-1]
    assert (top.name, top.args["to"]) == ("walk", [12, 2])
    user.click("push_order", "Cancel the top order")
    assert frame(user).guards["hall"].orders == ["patrol"]


def test_a_guard_is_knocked_out_from_its_menu(user):
    user.right_click("character/hall")
    user.click("Knock out")
    user.go_to(3)
    assert frame(user).guards["hall"].pos == (16, 5)


def test_blackboard_values_are_edited_and_marked(user):
    user.go_to(1)
    user.click("tab/Blackboard", "value/Order patrol/pause")
    user.press("7", "Return")
    assert "pause 7 was 1.5" in user.text("inspector")
    user.wheel("inspector", -9)
    user.click("add/Guard hall")
    user.press(*"mood", "Tab", *"grim", "Return", "Page Down")
    assert user.session.moment.world.guards["hall"].blackboard == {"mood": "grim"}


def test_going_back_in_a_what_if_branches_again_and_loses_nothing(user):
    user.click((7, 2))
    first = state_at(user, 2)
    user.go_to(1)
    user.drag("character/thief", (12, 2))
    assert frame(user).doors[7, 2] == Door.OPEN
    assert [run.name for run in user.session.runs] == ["Original", "What if 1", "What if 2"]
    user.press("r", "r")
    assert state_at(user, 2) == first
    user.click("runs", "Discard What if 1")
    assert [run.name for run in user.session.runs] == ["Original", "What if 2"]


def play_through_the_door(user):
    user.press("i")
    with user.holding("Right"):
        user.wait(2.5)
    with user.holding("Left Shift"), user.holding("w"):
        user.wait(0.5)
    user.press("Escape")


def test_the_intruder_is_played_from_the_keyboard(user):
    play_through_the_door(user)
    x, y = frame(user).intruders["thief"].pos
    assert (x, y) == (pytest.approx(9, abs=0.01), pytest.approx(0.9, abs=0.11))
    assert frame(user).doors[7, 2] == Door.OPEN
    assert (user.session.playing, len(user.session.runs)) == (False, 2)


def test_one_key_saves_manual_play_as_a_scenario_and_a_snapshot(user):
    Path("tests").mkdir()
    play_through_the_door(user)
    user.right_click((12, 1))
    user.click("Order hall to search here")
    expected = state_at(user, 5)
    user.press("t", "Return")
    assert "pytest tests/test_corridor_1.py" in user.text("toast").replace("\\", "/")
    world = btstealth.load("tests/corridor_1.toml")
    world.step(world.ticks_in(world.settings.seconds))
    assert world.state() == expected
    snapshot = Path("tests/__snapshots__/test_corridor_1/test_corridor_1.txt").read_text("utf-8")
    assert snapshot == Play("tests/corridor_1.toml").run().text()
    user.click("save_test", "form/submit")
    assert Path("tests/corridor_2.toml").exists()


def write_brain(words):
    say = {"type": "once", "child": {"type": "say", "text": words}}
    Path("hunter.json").write_text(json.dumps({"name": "hunter", "root": say if words else {"type": "sya"}}))


def test_a_saved_tree_reloads_and_a_broken_one_is_reported(debug):
    write_brain("one")
    user = debug(trees=[Path("hunter.json")])
    user.go_to(1)
    write_brain("")
    user.wait(0.3)
    assert "hunter.json" in user.text("toast")
    assert "did you mean 'say'" in user.text("toast")
    assert len(user.session.runs) == 1
    Path("hunter.json").write_text(
        json.dumps({"name": "hunter", "root": {"type": "log", "message": "second"}})
    )
    user.wait(0.3)
    assert "second" in user.text("log")
    for seconds, logged in ((0.5, False), (1.5, True), (4, True), (1.1, True)):
        assert ("second" in str(state_at(user, seconds)["events"])) == logged
    assert not user.session.run.warning


def test_an_exception_pauses_on_its_node_until_the_file_is_fixed(debug):
    Path("fragile.py").write_text(FRAGILE.format(broken=True))
    user = debug(trees=[Path("fragile.py")])
    user.press("Space")
    user.wait(2)
    assert (user.session.tick, user.session.playing, user.session.guard) == (31, False, "post")
    assert user.state.node_in_question()[1].title == "fret"
    assert 'fragile.py", line 7, in fret' in user.text("traceback")
    assert user.text("traceback").count("File") == 1
    assert "ValueError: no tea" in user.text("traceback")
    user.press("Right", "Left", "Left", "End", "t", "Return")
    assert user.session.tick == 31
    assert "ends in an exception" in user.text("form")
    user.press("Escape")
    Path("fragile.py").write_text(FRAGILE.format(broken=False))
    user.wait(0.3)
    user.press("End")
    assert (user.session.tick, user.session.crash) == (180, None)


def test_a_value_that_cannot_be_saved_does_not_stop_rewinding(debug):
    Path("odd.py").write_text(FRAGILE.format(broken="guard.blackboard.update(odd=object())"))
    user = debug(trees=[Path("odd.py")])
    earlier = state_at(user, 2)
    user.go_to(5)
    assert state_at(user, 2) == earlier
    user.click((7, 2))
    assert state_at(user, 3)["tick"] == 90


def test_a_run_that_would_not_replay_is_not_saved(debug):
    write_brain("one")
    user = debug(trees=[Path("hunter.json")])
    user.go_to(1)
    Path("hunter.json").write_text(json.dumps({"name": "hunter", "root": {"type": "push_order", **WALK}}))
    user.wait(0.3)
    user.press("Page Down", "t", "Return")
    assert "nothing was saved" in user.text("form")
    user.press("Escape")
    assert not list(Path().glob("*_1*"))
    user.press("Home", "F5", "Page Down", "t", "Return")
    assert "Saved corridor_1.toml" in user.text("toast")


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def test_an_edited_scenario_runs_again_from_its_start_and_can_be_saved_as_a_test(user):
    user.go_to(1)
    edit("corridor.toml", "at = [16, 1]", "at = [12, 1]")
    user.press("Home", "F5")
    assert frame(user).guards["post"].pos == (12, 1)
    user.press("Page Down", "t", "Return")
    assert "Saved corridor_1.toml" in user.text("toast")
    edit("corridor.toml", "at = [12, 1]", "at = [12, 1")
    user.wait(0.3)
    assert "not valid TOML" in user.text("toast")
    edit("corridor.toml", "at = [12, 1", "at = [11, 1]")
    user.wait(1)
    assert (user.session.tick, frame(user).guards["post"].pos) == (30, (11, 1))
    assert [run.name for run in user.session.runs] == ["Original", "Edited"]


def test_an_edited_map_is_reloaded(debug):
    Path("room.txt").write_text("....\n")
    Path("room.toml").write_text('map = "room.txt"\n[[guards]]\nat = [0, 0]\n')
    user = debug("room.toml")
    edit("room.txt", "....", "..#.")
    user.wait(0.3)
    assert not user.session.moment.level.is_walkable((2, 0))
    user.press("F5")
    assert "already has" in user.text("toast")


def test_saving_a_test_asks_for_a_name_and_replaces_nothing(user):
    before = Path("corridor.toml").read_text()
    user.press("Page Down", "t", *"corridor", "Return")
    assert "choose another name" in user.text("form")
    user.press("ctrl+a", *"../up", "Return")
    assert "a name is" in user.text("form")
    user.press("ctrl+a", *"door ajar", "Return")
    assert "pytest test_door_ajar.py" in user.text("toast")
    assert (Path("door ajar.toml").exists(), Path("corridor.toml").read_text()) == (True, before)


def test_the_players_reach_grows_with_time_and_starts_again_from_a_what_if(debug):
    def reach(seconds):
        user.go_to(seconds)
        while user.debugger.update(0):
            pass
        return user.state.reach.at(user.session.run, user.session.tick)

    user = debug()
    user.view.layers.add("reach")
    assert np.argwhere(reach(0)).tolist() == [[2, 4]]
    assert (reach(3) == player_reach(btstealth.load("corridor.toml")).reachable_at(90)).all()
    user.drag("character/thief", (9, 2))
    assert np.argwhere(reach(3)).tolist() == [[2, 9]]
    Path("empty.txt").write_text("...\n")
    user = debug("empty.txt")
    user.view.layers.add("reach")
    user.wait(0.1)
    assert "reach" not in user.view.layers
    assert user.view.toast
