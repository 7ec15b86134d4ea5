"""A tree that has settled into repeating one tick still notices every change."""

import pytest
from tree.spies import agent, calls, node, spy, ticks, tree_of

from btstealth.tree import INVALID, RUNNING, SUCCESS, Context, action


def settled(root, *sources, board, **results):
    built = tree_of(root, *sources).build(agent(**results), dt=0.1)
    built.context.guard_board.update(board)
    ticks(built, 5)
    calls(built.agent)
    return built


def test_a_running_leaf_follows_the_guards_blackboard_in_every_hook():
    root = settled(spy("{guard.job}"), board={"job": "a"})
    for job, happen in (("b", root.tick_once), ("c", root.suspend), (None, root.abort)):
        root.context.guard_board["job"] = job
        happen()
    assert calls(root.agent) == ["step b", "suspend c", "exit c INVALID after 6"]


def test_a_decorator_follows_the_guards_blackboard():
    root = settled(node("timeout", spy("a"), seconds="{guard.patience}"), board={"patience": 9})
    root.context.guard_board["patience"] = 0.1
    assert ticks(root, 1) == "F"


def test_a_loop_puts_back_an_item_that_was_overwritten():
    root = settled(node("for_each", spy("{guard.job}"), items=["a"], **{"as": "guard.job"}), board={})
    root.context.guard_board["job"] = "other"
    ticks(root, 1)
    assert calls(root.agent) == ["step a"]


def test_a_subtree_starts_each_run_from_its_arguments():
    @action
    def report(guard, it: str):
        guard.calls.append(it)
        return SUCCESS

    steps = node("sequence", node("report", it="{it}"), node("note", label="x", into="it"))
    inner = {"name": "inner", "params": {"it": {"default": "given"}}, "root": steps}
    root = settled(node("subtree", tree="inner"), inner, report, board={}, x="S")
    ticks(root, 20)
    assert calls(root.agent) == ["given", "step x"] * 20


def test_a_delay_waits_each_time_that_it_starts():
    assert ticks(tree_of(node("delay", node("succeed"), seconds=0.2)).build(dt=0.1), 6) == "RRSRRS"


def test_a_sequence_clears_the_results_of_its_last_run():
    root = settled(node("sequence", spy("a"), spy("b")), board={}, a="S", b="S")
    root.agent.results = {}
    ticks(root, 1)
    assert [leaf.status for leaf in root.children[0].children] == [RUNNING, INVALID]


def test_suspensions_add_up():
    context = Context(agent())
    root = tree_of(spy("a")).instantiate(context)
    for _ in range(3):
        context.clock.now += 1
        root.suspend()
        context.clock.now += 10
        root.resume()
    assert root.now == pytest.approx(3)
