"""What each generic node does."""

import logging
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from tree.spies import agent, calls, node, spy, ticks, tree_of

from btstealth.errors import InputError
from btstealth.tree import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Context,
    Leaf,
    NodeError,
    Position,
    Random,
    action,
    condition,
)

S, F, IDLE = node("succeed"), node("fail"), node("idle")


def wait(seconds):
    return node("wait", seconds=seconds)


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        (node("sequence"), "SS"),
        (node("selector"), "FF"),
        (node("parallel", wait(0.1), wait(0.2)), "RRSRRS"),
        (node("parallel", wait(0.1), IDLE, succeed="one"), "RS"),
        (node("parallel", F, wait(0.1), S, succeed=2), "RS"),
        (node("parallel", F, F, IDLE, succeed=2), "F"),
        (node("parallel", F, IDLE, succeed="one"), "RR"),
        (node("parallel", F, IDLE, succeed="one", fail="one"), "F"),
        (node("repeat", S, times=3), "RRSRRS"),
        (node("repeat", F), "F"),
        (node("retry", F, times=2.0), "RFRF"),
        (node("until", F, result="failure"), "S"),
        (node("timeout", IDLE, seconds=0.3), "RRRF"),
        (node("timeout", wait(0.1), seconds=0.3), "RS"),
        (node("delay", F, seconds=0.2), "RRF"),
        (node("cooldown", S, seconds=0.3), "SFFSFFS"),
        (node("once", wait(0.1)), "RSSS"),
        (node("once", S, then="failure"), "SFF"),
        (node("chance", S, probability=1), "SSSS"),
        (node("switch", F, S, value=[1, 2], cases=[0, [1, 2]]), "S"),
        (node("switch", F, S, value="other", cases=["a"]), "S"),
        (node("switch", S, value="other", cases=["a"]), "F"),
        (node("sequence", node("increment", key="n"), node("compare", left="{n}", op=">", right=2)), "FFS"),
        (node("compare", left="{guard.unset}", op="<", right=1), "F"),
        (node("compare", left="{guard.unset}", right=None), "S"),
        (node("compare", left=[1, 2], op="in", right=[[0, 0], [1, 2]]), "S"),
        (node("compare", left=1, op="!=", right=1), "F"),
        (wait(0), "S"),
    ],
    ids=lambda value: value if isinstance(value, str) else value["type"],
)
def test_results_tick_by_tick(root, expected):
    assert ticks(tree_of(root).build(agent(), dt=0.1), len(expected)) == expected


@pytest.mark.parametrize("rate", [10, 30, 144])
def test_timers_keep_game_time_at_any_tick_rate(rate):
    lap = node(
        "sequence",
        wait(0.25),
        node("force", node("timeout", IDLE, seconds=0.33)),
        node("delay", S, seconds=0.07),
    )
    root = tree_of(node("repeat", lap, times=40)).build(agent(), dt=1 / rate)
    ticks(root, 1)
    began = root.now
    while root.status is RUNNING:
        root.tick_once()
    assert 40 * 0.65 - 1e-6 <= root.now - began < 40 * 0.65 + 1 / rate


def test_no_time_passes_while_paused_or_suspended():
    guard = agent()
    context = Context(guard)
    root = tree_of(node("timeout", spy("a"), seconds=1)).instantiate(context)
    assert ticks(root, 100) == "R" * 100
    context.clock.now = 0.5
    root.suspend()
    context.clock.now = 60.5
    root.resume()
    assert calls(guard, "suspend", "resume") == ["suspend a", "resume a"]
    context.clock.now = 60.9
    assert root.run() is RUNNING
    context.clock.now = 61
    assert root.run() is FAILURE


def test_two_guards_and_two_uses_of_a_subtree_share_no_state():
    counter = {
        "name": "counter",
        "root": node("sequence", node("increment", key="n"), node("log", message="{n}")),
    }
    use = node("subtree", tree="counter")
    tree, said = tree_of(node("sequence", use, use), counter), []
    first, second = (tree.instantiate(Context(agent(), log=said.append)) for _ in range(2))
    ticks(first, 2)
    ticks(second, 1)
    assert said == ["1", "1", "2", "2", "1", "1"]


def test_lists_in_fields_and_class_attributes_belong_to_one_guard():
    class Hoard(Leaf):
        given: list
        kept = []

        def step(self, guard):
            self.given.append(1)
            self.kept.append(1)
            guard.calls.append((len(self.given), len(self.kept)))
            return RUNNING

    tree = tree_of(node("hoard", given=[]), Hoard)
    first, second = tree.build(agent()), tree.build(agent())
    ticks(first, 2)
    second.restore(first.capture())
    third = tree.build(agent())
    assert ticks(second, 1) + ticks(third, 1) == "RR"
    assert (second.agent.calls, third.agent.calls) == ([(3, 3)], [(1, 1)])


def test_blackboards_are_scoped_by_subtree_guard_and_squad():
    keys = ("here", "guard.here", "squad.here")
    writer = {
        "name": "writer",
        "root": node("sequence", *(node("set", key=key, value="inner") for key in keys)),
    }
    report = node("log", message="{here} {guard.here} {squad.here} {{braces}}")
    squad, said = {}, []
    for middle in (node("subtree", tree="writer"), S):
        tree = tree_of(node("sequence", node("set", key="here", value="outer"), middle, report), writer)
        tree.instantiate(Context(agent(), squad_board=squad, log=said.append)).run()
    assert said == ["outer inner inner {braces}", "outer None inner {braces}"]


def test_an_interrupted_one_shot_completes_once():
    guard = agent(alarm="F")
    root = tree_of(node("selector", node("check", label="alarm"), node("once", spy("a")))).build(guard)
    for guard.results in ({}, {"alarm": "S"}, {}, {"a": "S"}, {"a": "S"}, {"alarm": "S"}, {}):
        root.tick_once()
    assert calls(guard, "exit") == ["exit a INVALID after 1", "exit a SUCCESS after 2"]


@pytest.mark.parametrize(("after", "entries"), [("any", 1), ("success", 2)])
def test_a_cooldown_holds_when_its_branch_is_left_and_entered_again(after, entries):
    guard = agent()
    cooling = node("cooldown", spy("a"), seconds=5, after=after)
    root = tree_of(node("selector", node("check", label="alarm"), cooling)).build(guard)
    for guard.results in ({}, {"alarm": "S"}, {}, {}):
        root.tick_once()
    assert len(calls(guard, "enter")) == entries


@pytest.mark.parametrize("items", [[], ["x", "x", "y"]])
def test_a_loop_feeds_a_subtree_each_item(items):
    inner = {"name": "inner", "params": {"it": {"type": "string"}}, "root": spy("{it}")}
    loop = node("for_each", node("subtree", tree="inner", args={"it": "{item}"}), items=items)
    guard = agent(x="S", y="S")
    assert ticks(tree_of(loop, inner).build(guard), 1) == "S"
    assert calls(guard, "enter") == [f"enter {item}" for item in items]


def test_new_arguments_reach_a_running_leaf_without_restarting_it():
    params = {"it": {"type": "string"}}
    inner = {"name": "inner", "params": params, "root": spy("{it}")}
    root = tree_of(node("subtree", tree="inner", args={"it": "{it}"}), inner, params=params).build(
        agent(), {"it": "x"}
    )
    ticks(root, 5)
    calls(root.agent)
    root.set_args({"it": "y"})
    ticks(root, 1)
    assert calls(root.agent) == ["step y"]


def test_while_aborts_its_child_when_the_condition_fails():
    guard = agent(fit="S")
    root = tree_of(node("while", node("check", label="fit"), spy("a"))).build(guard)
    ticks(root, 4)
    guard.results = {}
    assert ticks(root, 1) == "F"
    assert calls(guard, "exit") == ["exit a INVALID after 4"]
    assert root.active_path() == "check"


def test_random_selector_follows_its_weights_and_the_guards_stream():
    tree = tree_of(node("random_selector", *map(spy, "abc"), weights=[1, 3, 0]))
    runs = []
    for seed in (1, 1, 2):
        guard = agent(a="S", b="S", c="S")
        ticks(tree.build(guard, seed=seed), 1000)
        runs.append(calls(guard, "step"))
    assert runs[0] == runs[1] != runs[2]
    assert Counter(runs[0]) == {"step a": pytest.approx(250, abs=45), "step b": pytest.approx(750, abs=45)}


def test_random_selector_tries_each_child_once():
    failing = [node("sequence", wait(0.1), node("act", label=label)) for label in "abc"]
    guard = agent(a="F", b="F", c="F")
    assert ticks(tree_of(node("random_selector", *failing)).build(guard, dt=0.1), 4) == "RRRF"
    assert sorted(calls(guard)) == ["step a", "step b", "step c"]


def test_utility_selector_changes_its_mind_only_past_its_commitment():
    root = tree_of(
        node("utility_selector", spy("a"), spy("b"), scores=[1, "{guard.fear}"], commitment=0.5)
    ).build(agent())
    for fear in (0, 1.4, 1.6, 0.6, 0.4):
        root.context.guard_board["fear"] = fear
        root.tick_once()
    assert calls(root.agent, "step") == [f"step {label}" for label in "aabba"]


def test_chance_is_drawn_once_for_each_start():
    assert ticks(tree_of(node("chance", S, probability=0.2)).build(agent()), 1000).count(
        "S"
    ) == pytest.approx(200, abs=40)
    assert "RF" not in ticks(tree_of(node("chance", IDLE, probability=0.2)).build(agent()), 100)


def test_active_path_leaves_out_unnamed_nodes_above_the_leaf():
    root = tree_of(
        node("repeat", node("sequence", node("timeout", spy("a"), seconds=9), name="pursue"))
    ).build(agent())
    root.tick_once()
    assert root.active_path() == "pursue/spy" == root.tree.outline()[-1]["path"]


def test_a_watched_tick_says_why():
    root = tree_of(node("selector", node("compare", left="{guard.fear}", op=">", right=3), spy("a"))).build(
        agent()
    )
    root.context.guard_board["fear"] = 2
    root.watch(visits := [])
    ticks(root, 2)
    root.watch(None)
    ticks(root, 2)
    assert [(it.index, it.status, it.entered, it.below) for it in visits[4:]] == [
        (0, RUNNING, False, 3),
        (1, RUNNING, False, 2),
        (2, FAILURE, True, 0),
        (3, RUNNING, False, 0),
    ]
    assert visits[2].fields == {"left": 2, "op": ">", "right": 3}


@pytest.mark.parametrize("good_ticks", [0, 5])
@pytest.mark.parametrize("leaf", ["function", "test", "stateful"])
@pytest.mark.parametrize(
    ("fault", "cause"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: None, "returned None")]
)
def test_a_bad_leaf_names_the_guard_the_tick_and_its_path(leaf, good_ticks, fault, cause):
    @action
    def function(guard):
        return fault() if guard.broken else RUNNING

    @condition
    def test(guard):
        return fault() if guard.broken else np.True_

    class Stateful(Leaf):
        def step(self, guard):
            return fault() if guard.broken else RUNNING

    guard = agent()
    guard.broken = False
    root = tree_of(node("sequence", node(leaf), name="work"), function, test, Stateful).build(guard)
    ticks(root, good_ticks)
    guard.broken = True
    with pytest.raises(
        NodeError, match=f"guard 'ada', tick {good_ticks + 1}, node main/work/{leaf}: {cause}"
    ) as caught:
        root.tick_once()
    assert caught.value.index == 2
    assert isinstance(caught.value.__cause__, ZeroDivisionError) == (cause == "ZeroDivisionError")


def test_a_condition_may_not_return_a_status_which_would_always_be_true():
    root = tree_of(condition(lambda guard: FAILURE)()).build(agent())
    with pytest.raises(NodeError, match="not True or False"):
        root.tick_once()


def test_a_leaf_that_raised_still_gets_its_exit():
    guard = agent(a="no such result")
    root = tree_of(node("sequence", spy("a"))).build(guard)
    with pytest.raises(NodeError):
        root.tick_once()
    root.abort()
    assert calls(guard, "exit") == ["exit a INVALID after 1"]


def test_references_are_converted_and_checked_as_they_are_read():
    @action
    def go(guard, to: Position):
        guard.calls.append(to)
        return SUCCESS

    root = tree_of(node("go", to="{guard.post}"), go).build(agent())
    with pytest.raises(NodeError, match=r"field 'to': \{guard.post\} is not set"):
        root.tick_once()
    root.context.guard_board["post"] = np.array([1, 2])
    root.tick_once()
    assert root.agent.calls == [(1.0, 2.0)]
    root.context.guard_board["post"] = (1, float("nan"))
    with pytest.raises(NodeError, match="must be finite"):
        root.tick_once()


def test_arguments_are_converted_and_all_their_faults_reported():
    params = {"route": {"type": "list", "items": "position"}, "pause": {"type": "seconds", "default": 2}}
    tree = tree_of(S, params=params)
    assert tree.check_args({"route": [[1, 2]]}) == {"route": [(1.0, 2.0)], "pause": 2.0}
    with pytest.raises(InputError) as caught:
        tree.check_args({"rout": [], "pause": -1})
    assert str(caught.value).splitlines() == [
        "'main' has no parameter 'rout'; did you mean 'route'?",
        "'main' needs the argument 'route'",
        "argument 'pause' of 'main': expected seconds (0 or more), got -1",
    ]


def test_with_no_world_the_log_goes_to_logging(caplog):
    with caplog.at_level(logging.INFO, "btstealth"):
        tree_of(node("log", message="100% here")).build().tick_once()
    assert caplog.messages == ["100% here"]


def test_random_is_splitmix64():
    random = Random()
    random.state = 1234567
    assert random.random() == (6457827717110365317 >> 11) / 2**53


def test_it_imports_in_a_windowed_game_with_no_stdout():
    subprocess.run([sys.executable, "-c", "import sys; sys.stdout = None; import btstealth.tree"], check=True)
