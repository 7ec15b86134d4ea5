from pathlib import Path

import pytest
from btstealth.debugger import opening
from btstealth.debugger.model.why import explain

import btstealth
from btstealth.geometry import label

WAIT = {"type": "wait", "name": "it", "seconds": 9}
NO = {"type": "compare", "left": 1, "op": ">", "right": 2}
YES = {"type": "compare", "left": 3, "op": ">", "right": 2}
IDLE = {"type": "idle"}


def before_idling(node):
    return {"type": "selector", "children": [node, IDLE]}


@pytest.mark.parametrize(
    ("root", "answer"),
    [
        (
            before_idling({"type": "sequence", "name": "gate", "children": [YES, NO, WAIT]}),
            "the sequence “gate” stopped before it. compare(left=1, op=>, right=2) is false",
        ),
        (
            {"type": "selector", "children": [{"type": "while", "condition": YES, "child": IDLE}, WAIT]},
            "an earlier branch, which comes first. compare(left=3, op=>, right=2) is true idle is running",
        ),
        ({"type": "sequence", "children": [IDLE, WAIT]}, "has not got that far. idle is running"),
        (
            {"type": "sequence", "children": [WAIT | {"seconds": 0.1}, IDLE]},
            "so it carries on where it was. idle is running It last ran 0.87 s ago, and succeeded.",
        ),
        ({"type": "switch", "value": "b", "cases": ["a", "b"], "children": [WAIT, IDLE]}, "with value = b"),
        ({"type": "delay", "seconds": 5, "child": WAIT}, "(seconds=5) is still waiting"),
        (
            before_idling({"type": "cooldown", "seconds": 5, "child": {"type": "fail", "name": "it"}}),
            "cooling down",
        ),
        ({"type": "sequence", "memory": False, "children": [YES, WAIT]}, "it(seconds=9) is running"),
    ],
)
def test_why_names_the_deciding_condition_and_its_values(debug, root, answer):
    world = btstealth.load("corridor.toml", trees=[{"name": "trial", "root": root}])
    world.guards["hall"].orders.push("trial")
    state = opening.open_world(world)
    state.session.seek(30)
    section = next(it for it in state.session.moment.sections if it.key == "trial")
    node = next(node for node in section.outline.nodes if node.name == "it")
    assert answer in " ".join(line.text for line in explain(state.session.moment, section, node))


def test_clicking_a_node_asks_why_and_clicking_a_cause_follows_it(user):
    user.go_to(1)
    user.click(user.node("brain classic", "push_order"))
    assert "It did not run: the sequence “chase on sight” stopped before it." in user.text("inspector")
    user.click("cause/1")
    assert "In this tick, notices_at_once is false." in user.text("inspector")


def test_a_suspended_order_says_what_is_above_it(user):
    user.press("/", *"starts chase", "Return", "shift+Right", "Right")
    user.click("section/chase")
    user.click(user.node("patrol", "move_to"))
    assert "patrol is suspended under chase (saw thief at" in user.text("inspector")


def test_every_node_of_every_bundled_tree_has_an_answer(debug):
    session, roles = debug("museum").session, set()
    session.look_ahead(10)
    for entry in [entry for entry in session.run.story.entries if entry.kind == "order_ended"][:14]:
        session.select(entry.actor)
        session.seek(entry.tick)
        for section in session.moment.sections:
            roles.add(section.role)
            for node in section.outline.nodes:
                answer = explain(session.moment, section, node)[0].text
                assert answer.startswith("In this tick") == (node.index in section.now)
    assert roles == {"brain", "running", "suspended", "ended"}


def test_memory_marks_what_has_just_changed(user):
    user.press("/", *"caught", "Return", "shift+Right")
    user.click("tab/Memory")
    assert "state caught was in sight" in user.text("inspector")
    user.press("Right")
    assert "was in sight" not in user.text("inspector")


def test_timing_counts_each_nodes_calls(user):
    user.go_to(1)
    user.click("tab/Timing")
    assert "30 classic / notices_at_once" in user.text("inspector")
    assert "30 calls" in user.text("tree/brain classic")


def test_a_run_that_does_not_repeat_is_reported(debug):
    Path("dice.py").write_text(
        "import itertools, btstealth\n"
        "calls = itertools.count()\n"
        "@btstealth.action\n"
        "def mutter(guard):\n"
        "    guard.say(str(next(calls)))\n"
        "    return btstealth.RUNNING\n"
        "hunter = btstealth.define_tree('hunter', mutter())\n"
    )
    user = debug(trees=[Path("dice.py")])
    user.press("Page Down", "Left")
    user.wait(0.1)
    assert "came out differently when replayed" in user.text("toast")


def test_a_hunters_goal_is_explained_by_its_candidates_and_their_claims(debug):
    user, claims = debug("squad"), set()
    user.session.select("witness")
    for seconds in range(3, 10):
        user.go_to(seconds)
        guard, choice = user.session.moment.world.guards["witness"], user.session.moment.choice
        first, *others = choice.candidates
        assert all(first.score >= it.score for it in others)
        assert guard.memory.belief.goal < 0 or first.at == guard.memory.belief.spot(guard.memory.belief.goal)
        assert f"{label(first.at)} scores {first.score:g}" in user.text("inspector")
        claims |= {it.claimed_by for it in choice.candidates}
    assert claims > {""}
    user.go_to(25)
    assert user.session.moment.choice is None


def test_the_log_says_once_what_superseded_an_order(debug):
    session = debug("museum").session
    session.look_ahead(10)
    assert "ends search (superseded by chase)" in [it.text for it in session.run.story.entries]
