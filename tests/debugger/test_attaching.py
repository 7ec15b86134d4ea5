import sys
import time
from pathlib import Path

import pytest
from btstealth.debugger import attaching, window

import btstealth
from btstealth.world import loop
from btstealth.world.recording import attaching as following

GAME = """
import os, time, btstealth
world = btstealth.load("corridor.toml")
while not world.intruders["thief"].caught:
    world.step()
    world.fork().step(2)
while not os.path.exists("quit"):
    time.sleep(0.05)
raise SystemExit(7)
"""


def test_attach_follows_an_unchanged_game_to_its_last_tick(debug, monkeypatch):
    def watch(state):
        user, deadline = debug(state), time.monotonic() + 60
        while not user.session.moment.frame.intruders["thief"].caught and time.monotonic() < deadline:
            user.wait(0.1)
        seen.append((user.session.moment.frame.intruders["thief"].caught, user.session.following))
        Path("quit").touch()

    seen = []
    monkeypatch.setattr(window, "show", watch)
    assert attaching.attach_to([sys.executable, "-c", GAME], [], Path("kept.rec")) == 7
    assert seen == [(True, True)]
    recording = btstealth.Recording("kept.rec")
    assert (recording.first_tick, recording.finished) == (0, True)


@pytest.mark.parametrize(
    ("command", "output", "cause"),
    [
        (["./no-such-game"], None, "cannot be run"),
        ([sys.executable, "-c", "raise SystemExit(3)"], None, "ended, with status 3"),
        ([sys.executable, "-c", ""], Path("corridor.toml"), "is not a recording"),
    ],
)
def test_attach_says_why_it_has_nothing_to_follow(debug, command, output, cause):
    with pytest.raises(btstealth.InputError, match=cause):
        attaching.attach_to(command, [], output)


def test_the_world_that_is_played_is_followed_and_none_is_disturbed(debug, monkeypatch, capsys):
    monkeypatch.setattr(loop, "attachment", following.Attachment(Path("game.rec")))
    first, second = (btstealth.load("corridor.toml", seed=seed) for seed in (1, 2))
    first.step(5)
    second.step(5)
    assert btstealth.Recording("game.rec").settings.seed == 2
    monkeypatch.setattr(following, "STILL_SECONDS", -1)
    first.step(5)
    assert btstealth.Recording("game.rec").first_tick == 5
    first.guards["hall"].blackboard["sprite"] = object()
    first.step(5)
    assert (first.tick, "'sprite'" in capsys.readouterr().err) == (15, True)
