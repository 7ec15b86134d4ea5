import json
import sys
import types

import pytest
from playing import Run, room, vanish_along, world_of


@pytest.fixture
def edit(tmp_path):
    def edit(*steps, **header):
        document = {"name": "errand", "root": {"type": "sequence", "children": steps}, **header}
        (tmp_path / "errand.json").write_text(json.dumps(document))
        return tmp_path

    return edit


WAIT = {"type": "wait", "seconds": 2}


def say(text):
    return {"type": "say", "text": text}


def test_an_edit_applies_and_guards_keep_their_place_memory_orders_and_timers(edit):
    world = world_of(
        room(12, 1), (1, 1), (8, 1), trees=edit(WAIT, say("old")), order={"type": "errand"}, brain="simple"
    )
    world.intruders["thief"].position = (-9, -9)
    world.step(30)
    vanish_along(world, (8, 1), (8, 1))
    before = world.state()["guards"]
    assert not world.reload()
    edit(WAIT, say("brand new"))
    assert world.reload()
    assert world.state()["guards"] == before
    run = Run(world, 9)
    assert run.events("reloaded", ok=True)
    resumed, said = run.events("order_resumed")[0], run.events("said", text="brand new")[0]
    assert said["time"] - resumed["time"] == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("steps", "header", "why"),
    [
        ([{"type": "wiat"}], {}, "did you mean 'wait'"),
        ([WAIT], {"params": {"post": {"type": "position"}}}, "'post'"),
    ],
)
def test_a_broken_edit_leaves_the_old_tree_running_and_says_why(edit, steps, header, why):
    world = world_of(room(3, 3), (1, 1), trees=edit(WAIT, say("old")), order={"type": "errand"})
    world.step(30)
    edit(*steps, **header)
    assert not world.reload()
    run = Run(world, 2)
    assert why in run.events("reloaded", ok=False)[0]["reason"]
    assert run.events("said", text="old")


NODES = """
import btstealth, reload_game, reload_lines

@btstealth.action
def recite(guard):
    mood = guard.blackboard.setdefault("mood", reload_lines.Mood.CALM)
    guard.say(f"{reload_lines.LINE} {mood is reload_lines.Mood.CALM} {reload_game.SCORE}")
    return btstealth.RUNNING

speech = btstealth.define_tree("speech", recite())
"""


def test_what_a_node_file_imports_is_reloaded_unless_it_is_the_game_s(tmp_path, monkeypatch):
    (tmp_path / "reciting.py").write_text(NODES)
    lines = "import enum\nfrom reload_words.first import LINE\nMood = enum.Enum('Mood', 'CALM')"
    (tmp_path / "reload_lines.py").write_text(lines)
    (tmp_path / "reload_words").mkdir()
    (words := tmp_path / "reload_words" / "first.py").write_text("LINE = 'old'")
    (tmp_path / "reload_game.py").write_text("SCORE = 0")
    game = types.SimpleNamespace(SCORE=7, __file__=str(tmp_path / "reload_game.py"))
    monkeypatch.setitem(sys.modules, "reload_game", game)
    world = world_of(room(3, 3), (1, 1), trees=tmp_path / "reciting.py", order={"type": "speech"})
    assert world.step()[-1].text == "old True 7"
    (tmp_path / "reload_game.py").write_text("SCORE = 100")
    assert not world.reload()
    words.write_text("LINE = ")
    assert not world.reload()
    assert "first.py" in world.step()[0].reason
    words.write_text("LINE = 'new'")
    assert world.reload() and not world.reload()
    assert world.step()[-1].text == "new True 7"
