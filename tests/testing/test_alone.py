"""One tree with no map, and tree coverage."""

import json

import pytest
from testing.games import hall

import btstealth
from btstealth import FAILURE, RUNNING, SUCCESS, InputError
from btstealth.testing import TreeCoverage, tick_alone

SENTRY = {
    "name": "sentry",
    "params": {"post": {"type": "position"}},
    "root": {
        "type": "selector",
        "children": [
            {
                "type": "sequence",
                "name": "challenge",
                "children": [
                    {"type": "choose_target", "into": "who"},
                    {"type": "log", "message": "Halt, {who}!"},
                    {"type": "wait", "seconds": 1},
                ],
            },
            {"type": "move_to", "name": "go to post", "to": "{post}"},
        ],
    },
}


def choose(call):
    if call.tick >= 4:
        call.write(call.fields["into"], "thief")
    return call.tick >= 4


def sentry(ticks, **stubs):
    return tick_alone(SENTRY, ticks, stubs=stubs, args={"post": (3, 1)}, dt=0.25)


def test_outputs_are_listed_tick_by_tick():
    assert sentry(8, choose_target=choose, move_to=RUNNING).text() == (
        "tree sentry\n"
        "ticks 1-3: RUNNING at go to post\n"
        '    choose_target(into="who") FAILURE\n'
        "    go to post(to=[3.0, 1.0]) RUNNING\n"
        "tick 4: RUNNING at challenge/wait\n"
        '    choose_target(into="who") SUCCESS\n'
        '    log(message="Halt, thief!") SUCCESS\n'
        "    wait(seconds=1) RUNNING\n"
        '    {who} = "thief"\n'
        '    logs "Halt, thief!"\n'
        "ticks 5-7: RUNNING at challenge/wait\n"
        "    wait(seconds=1) RUNNING\n"
        "tick 8: SUCCESS at challenge/wait\n"
        "    wait(seconds=1) SUCCESS\n"
    )


def test_a_list_goes_by_call_and_a_dict_by_tick_and_a_branch_can_be_stubbed():
    run = sentry(5, challenge={1: False, 2: True, 4: False}, move_to=[RUNNING, FAILURE])
    assert run.statuses == [RUNNING, SUCCESS, SUCCESS, FAILURE, FAILURE]
    assert run.active[:2] == ["go to post", "challenge"]


def test_a_name_beats_a_type():
    assert sentry(1, **{"challenge": False, "move_to": True, "go to post": False}).statuses == [FAILURE]


def test_mistakes_are_named():
    with pytest.raises(InputError, match="no node 'move_too' to stub; did you mean 'move_to'"):
        sentry(1, move_too=True)
    with pytest.raises(btstealth.NodeError, match=r"choose_target.*stub this node, or pass agent="):
        sentry(1)
    with pytest.raises(btstealth.NodeError, match="its stub gave None"):
        sentry(1, choose_target=lambda call: None)
    with pytest.raises(btstealth.NodeError, match="says nothing of tick 1"):
        sentry(1, choose_target={2: True})
    with pytest.raises(InputError, match="ticks is a whole number"):
        sentry(0)


def test_coverage_counts_bundled_trees_that_never_ran_although_they_were_loaded_before():
    trees = hall().library.trees
    with TreeCoverage().measuring() as coverage:
        hall().step()
    assert {site.tree for site in coverage.sites()} == trees.keys()


def test_coverage_lists_nodes_never_reached_and_results_never_returned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sentry.json").write_text(json.dumps(SENTRY, indent=1))
    (tmp_path / "forgotten.json").write_text('{"root": {"type": "idle"}}')
    with TreeCoverage().measuring() as coverage:
        world = hall(trees="sentry.json")
        world.guards["hall"].orders.push("sentry", post=(4, 1))
        world.step(60)
    assert coverage.report([tmp_path]).splitlines() == [
        "4 of 6 nodes reached (66%)",
        "Never loaded:",
        "  forgotten.json",
        "Never reached:",
        "  sentry.json:19: sentry: log",
        "  sentry.json:23: sentry: wait",
        "Never returned:",
        "  sentry.json:15: sentry: choose_target: SUCCESS",
        '  sentry.json:29: sentry: move_to "go to post": FAILURE',
    ]
    assert coverage.sites() == coverage.sites([tmp_path])
    world = hall(trees="sentry.json", brain="simple")
    world.guards["hall"].orders.push("sentry", post=(10, 2))
    world.step(200)
    assert len(coverage.never_reached()) == 2, "it went on measuring"


def test_coverage_adds_up_a_subtree_s_uses_and_changes_no_decision():
    inner = {
        "name": "inner",
        "params": {"up": {"type": "boolean"}},
        "root": {"type": "compare", "left": "{up}"},
    }
    uses = [{"type": "subtree", "tree": "inner", "args": {"up": up}} for up in (True, False)]
    outer = {"name": "outer", "root": {"type": "sequence", "children": uses}}
    with TreeCoverage().measuring() as coverage:
        btstealth.load_tree(outer, trees=[inner]).build().tick_once()
        (measured := hall()).step(300)
    assert (len(coverage.sites()), coverage.never_reached(), coverage.never_returned()) == (4, [], [])
    (plain := hall()).step(300)
    assert measured.state() == plain.state()
