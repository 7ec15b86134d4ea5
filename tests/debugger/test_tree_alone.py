import gc
import json
import random
from pathlib import Path

import py_trees
import pygame
import pytest
from btstealth.debugger import launching, opening, window
from btstealth.debugger.commands import COMMANDS
from py_trees import behaviours, composites

import btstealth
from btstealth.guard.library import guard_library

SEES = {"type": "can_see", "target": "{target}"}
SENTRY = {
    "name": "sentry",
    "params": {"target": {"type": "string"}},
    "root": {
        "type": "selector",
        "children": [
            {"type": "sequence", "memory": False, "children": [SEES, {"type": "idle", "name": "first"}]},
            {"type": "sequence", "memory": False, "children": [SEES, {"type": "idle", "name": "second"}]},
            {
                "type": "sequence",
                "children": [
                    {"type": "read_profile", "value": "search_time", "into": "seconds"},
                    {"type": "wait", "seconds": "{seconds}"},
                    {"type": "look_around", "seconds": 2},
                ],
            },
        ],
    },
}


@pytest.fixture
def sentry(debug):
    Path("sentry.json").write_text(json.dumps(SENTRY))
    return debug("sentry.json")


def active(user, seconds=None):
    if seconds is not None:
        user.go_to(seconds)
    return user.session.moment.sections[0].active.title


def test_a_click_sets_one_stubs_result_from_that_tick_on(sentry):
    assert [active(sentry, 0.5), active(sentry, 2)] == ["wait", "look_around"]
    sentry.click(sentry.node("sentry", "can_see", 1))
    assert active(sentry) == "second"
    assert "you set can_see to success" in sentry.text("log")
    sentry.go_to(3)
    sentry.right_click(sentry.node("sentry", "can_see"))
    sentry.click("success")
    assert [active(sentry, it) for it in (1.9, 2.5, 3, 9)] == ["look_around", "second", "first", "first"]


def test_the_blackboard_of_a_tree_alone_is_set_and_checked(sentry):
    sentry.click("tab/Blackboard", "value/Blackboard/seconds")
    sentry.press("4", "Return")
    assert [active(sentry, it) for it in (3.9, 4.2)] == ["wait", "look_around"]
    sentry.click("value/Blackboard/target")
    sentry.press("4", "Return")
    assert "expected string" in sentry.text("form")


def test_a_tree_alone_follows_its_file_and_keeps_its_stubs(sentry):
    sentry.click(sentry.node("sentry", "can_see"))
    Path("sentry.json").write_text(json.dumps(SENTRY).replace("first", "renamed"))
    sentry.wait(0.3)
    assert active(sentry) == "renamed"


def test_every_bundled_tree_runs_alone(debug):
    library = guard_library()
    for tree in library.trees.values():
        session = opening.open_tree(lambda tree=tree: (tree, library)).session
        session.go_to(40)
        assert (session.tick, session.crash) == (40, None), tree.name


class Count(py_trees.behaviour.Behaviour):
    """Counts its ticks, and cannot get past five."""

    calls = 0

    def update(self):
        self.calls += 1
        py_trees.blackboard.Blackboard.set("calls", self.calls)
        assert self.calls <= 5, "too many"
        return btstealth.RUNNING if self.calls < 3 else btstealth.FAILURE


@pytest.fixture
def plain(debug):
    work = composites.Sequence("work", True, [behaviours.Success("ready"), count := Count("count")])
    root = composites.Selector("root", False, [work, behaviours.Running("rest")])
    yield debug(opening.open_py_trees(root)), root, count
    py_trees.blackboard.Blackboard.clear()


def test_a_py_trees_tree_is_ticked_once_for_each_step_and_keeps_its_history(plain):
    user, root, count = plain
    user.wait(1)
    user.press("Right", "Right", "Right", "Left", "Right", "Left")
    assert (count.calls, active(user)) == (3, "count")
    user.click(user.node("root", "rest"))
    assert "took an earlier branch" in user.text("inspector")
    user.click("tab/Blackboard")
    assert "/calls 2 was 1" in user.text("inspector")
    titles = [(user.press("Down"), user.state.node_in_question()[1].title)[1] for _ in range(5)]
    assert titles == ["root", "root", "work", "count", "rest"]
    root.insert_child(behaviours.Failure("added"), 0)
    user.press("Right")
    assert "added failed" in user.text("log")
    user.press("Space")
    user.wait(1)
    assert (user.session.tick, count.calls) == (6, 6)
    assert "too many" in user.text("traceback")


def test_random_use_never_breaks_a_tree_alone(sentry, plain):
    rng = random.Random(2)
    keys = [it.keys[0].replace("Shift", "shift").replace("Ctrl", "ctrl") for it in COMMANDS.values()]
    keys.remove("ctrl++")
    for user, some in ((sentry, keys[::2]), (plain[0], keys[1::2])):
        for key in some:
            user.press(key)
            rng.choice([user.click, user.right_click])(rng.choice([it.key for it in user.ui.regions]))
            user.press("Escape")
            user.wait(0.1)
        assert user.overlapping_text() == []


def test_debug_opens_a_fork_of_a_world_and_gives_the_game_its_window_back(debug, monkeypatch):
    def use(debugger):
        debugger.state.session.go_to(90)
        seen.append(debugger.state.session.moment.world.state())

    world, seen = btstealth.load("corridor.toml"), []
    world.step(30)
    screen = pygame.display.set_mode((200, 100))
    pygame.display.set_caption("my game")
    monkeypatch.setattr(launching, "missing", lambda window: None)
    monkeypatch.setattr(window, "_loop", use)
    btstealth.debug(world)
    assert (world.tick, screen.get_size(), pygame.display.get_caption()[0]) == (30, (200, 100), "my game")
    world.step(60)
    assert seen == [world.state()]
    with pytest.raises(btstealth.InputError, match="not str"):
        btstealth.debug("museum")
    with pytest.raises(btstealth.InputError, match="the world"):
        btstealth.debug(world.guards["hall"].root)


@pytest.mark.parametrize(("frozen", "expected"), [(375, ["freeze", "unfreeze"]), (90_000, [])])
def test_debug_leaves_the_collector_frozen_or_not_as_the_game_had_it(debug, monkeypatch, frozen, expected):
    calls = []
    monkeypatch.setattr(launching, "missing", lambda window: None)
    monkeypatch.setattr(window, "_loop", lambda debugger: None)
    monkeypatch.setattr(gc, "get_freeze_count", lambda: frozen)
    monkeypatch.setattr(gc, "freeze", lambda: calls.append("freeze"))
    monkeypatch.setattr(gc, "unfreeze", lambda: calls.append("unfreeze"))
    btstealth.debug(btstealth.load("corridor.toml"))
    assert calls == expected
