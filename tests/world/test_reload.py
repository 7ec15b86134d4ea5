import json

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
