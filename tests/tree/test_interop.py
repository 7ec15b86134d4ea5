"""py_trees' own parts inside our trees."""

import operator
import random
import sys
import threading
import time

import msgspec
import py_trees
import pytest
from py_trees import behaviours, common, composites, decorators, idioms
from py_trees.blackboard import Blackboard
from tree.spies import agent, calls, node, spy, ticks, tree_of

import btstealth
from btstealth.errors import InputError
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Leaf, NodeError, behaviour


class CountTo(py_trees.behaviour.Behaviour):
    """An ordinary py_trees behaviour, with a blackboard client."""

    def __init__(self, name, limit: int = 3):
        super().__init__(name)
        self.limit = limit
        self.board = self.attach_blackboard_client()
        self.board.register_key("count", common.Access.EXCLUSIVE_WRITE)

    def initialise(self):
        self.board.count = 0

    def update(self):
        self.board.count += 1
        return SUCCESS if self.board.count >= self.limit else RUNNING


def counter(name, ticks=2):
    return behaviours.TickCounter(name, ticks, SUCCESS)


def either_or():
    flag = behaviours.SetBlackboardVariable("flag", "flag", 1, overwrite=True)
    checks = [common.ComparisonExpression("flag", value, operator.eq) for value in (0, 1)]
    return composites.Sequence(
        "both", True, [flag, idioms.either_or(checks, [counter("no"), counter("yes", 4)])]
    )


def for_each():
    items = behaviours.SetBlackboardVariable("items", "items", [1, 2, 3], overwrite=True)
    return composites.Sequence(
        "both", True, [items, decorators.ForEach("each", counter("a", 1), "items", "item")]
    )


STOCK = {
    "timer": lambda: py_trees.timers.Timer("timer", 0.35),
    "timeout": lambda: decorators.Timeout("timeout", behaviours.Running("run"), 0.35),
    "one_shot": lambda: idioms.oneshot(counter("a")),
    "pick_up": lambda: idioms.pick_up_where_you_left_off("pick up", [counter("a"), counter("b")]),
    "either_or": either_or,
    "for_each": for_each,
    "eternal_guard": lambda: decorators.EternalGuard("guard", counter("a"), lambda: True),
    "queue": lambda: behaviours.StatusQueue("queue", [RUNNING, FAILURE, RUNNING], None),
    "dice": lambda: behaviours.ProbabilisticBehaviour("dice"),
    "parallel": lambda: composites.Parallel(
        "all", common.ParallelPolicy.SuccessOnAll(), [counter("a"), counter("b", 3)]
    ),
    "own": lambda: decorators.Repeat("again", CountTo("count"), 2),
}


@pytest.mark.parametrize("name", STOCK)
def test_stock_parts_are_per_guard_repeatable_and_saveable(name):
    tree = tree_of(behaviour(STOCK[name])())
    expected = ticks(tree.build(agent(), dt=0.1), 16)
    assert len(set(expected)) > 1
    first, second, got = tree.build(agent(), dt=0.1), tree.build(agent(), dt=0.1), ""
    for _ in range(16):
        ticks(second, 3)
        saved = msgspec.msgpack.encode(first.capture())
        first = tree.build(agent(), dt=0.1)
        first.restore(msgspec.msgpack.decode(saved))
        got += ticks(first, 1)
    assert got == expected
    assert (Blackboard.storage, Blackboard.metadata, Blackboard.clients) == ({}, {}, {})
    assert (py_trees.timers.time, decorators.time, behaviours.random) == (time, time, random)


@pytest.mark.parametrize(("name", "expected"), [("timer", "RRRRS"), ("timeout", "RRRRF")])
def test_stock_timers_run_on_game_time(name, expected):
    assert ticks(tree_of(behaviour(STOCK[name])()).build(agent(), dt=0.1), 5) == expected


def test_a_behaviour_class_in_a_module_is_a_json_node_on_the_guards_blackboard():
    written = node(
        "sequence", node("count_to", limit="{limit}"), node("compare", left="{guard.count}", right=2)
    )
    tree = tree_of(written, sys.modules[__name__], params={"limit": {"type": "integer"}})
    assert ticks(tree.build(agent(), {"limit": 2}), 2) == "RS"
    with pytest.raises(InputError, match="expected integer"):
        tree_of(node("count_to", limit="two"), CountTo)


def test_our_nodes_work_under_stock_composites():
    @behaviour
    def stock_selector(children):
        return composites.Selector("stock", False, children)

    guard = agent()
    root = tree_of(node("stock_selector", node("check", label="alarm"), spy("a")), stock_selector).build(
        guard
    )
    assert [part.name for part in root.tick()] == ["check", "spy", "stock", "stock_selector", "main"]
    assert root.active_path() == root.tip().name == "spy"
    root.suspend()
    root.resume()
    twin = root.tree.build(guard)
    twin.restore(root.capture())
    guard.results = {"alarm": "S"}
    assert ticks(twin, 1) == "S"
    assert calls(guard, "enter", "exit", "suspend") == ["enter a", "suspend a", "exit a INVALID after 1"]


def test_one_behaviour_object_is_never_shared_between_guards():
    shared = counter("shared")
    with pytest.raises(InputError, match=r"btstealth\.behaviour"):
        tree_of(shared)
    tree = tree_of(behaviour(lambda: shared)())
    tree.build(agent())
    with pytest.raises(NodeError, match="make a new one at each call"):
        tree.build(agent())


def test_an_update_that_returns_nothing_is_an_error():
    class Forgetful(py_trees.behaviour.Behaviour):
        def update(self):
            pass

    with pytest.raises(NodeError, match="node main/forgetful: 'forgetful' did not return"):
        tree_of(node("forgetful"), Forgetful).build(agent()).tick_once()


def test_an_object_that_a_behaviour_holds_is_never_dropped_from_a_save():
    class Holder(CountTo):
        def __init__(self, name):
            super().__init__(name)
            self.dice = random.Random()

    with pytest.raises(InputError, match=r"holder\.dice"):
        tree_of(node("holder"), Holder).build(agent()).capture()


def test_our_tree_is_a_child_like_any_other_but_is_not_edited_in_place():
    ours = tree_of(node("sequence", node("wait", seconds=0.2))).build(agent(), dt=0.1)
    assert ticks(composites.Sequence("theirs", True, [ours, behaviours.Failure("no")]), 3) == "RRF"
    with pytest.raises(TypeError, match="change its definition"):
        ours.children[0].add_child(counter("late"))


def test_our_leaf_under_a_stock_decorator_reaches_the_games_own_blackboard():
    client = py_trees.blackboard.Client(name="game")
    client.register_key("score", common.Access.WRITE)

    class Score(Leaf):
        def step(self, guard):
            client.score = "stepped"
            return RUNNING

        def exit(self, guard, status):
            client.score += " and left"

    @behaviour
    def hurry(child):
        return decorators.Timeout("hurry", child, 0.15)

    root = tree_of(node("hurry", node("score")), hurry, Score).build(agent(), dt=0.1)
    try:
        assert ticks(root, 3) == "RRF"
        assert (Blackboard.storage, root.context.guard_board) == ({"/score": "stepped and left"}, {})
    finally:
        Blackboard.clear()


def test_each_thread_sees_its_own_guard_and_the_game_sees_py_trees_as_it_is():
    inside, seen = threading.Barrier(3, timeout=20), {}

    class Meet(CountTo):
        def __init__(self, name, guard):
            super().__init__(name)
            self.guard = guard

        def update(self):
            self.board.count = self.guard.name
            inside.wait(), inside.wait()
            seen[self.guard.name] = self.board.count, py_trees.timers.time.time()
            return SUCCESS

    tree = tree_of(node("meet"), Meet)
    roots = [tree.build(agent(name), dt=dt) for name, dt in (("a", 1), ("b", 2))]
    storage, threads = Blackboard.storage, [threading.Thread(target=it.tick_once) for it in roots]
    for thread in threads:
        thread.start()
    inside.wait()
    seen["game"] = Blackboard.storage is storage, py_trees.timers.time.time() > 1e9
    inside.wait()
    for thread in threads:
        thread.join()
    assert seen == {"a": ("a", 1), "b": ("b", 2), "game": (True, True)}
    assert (vars(Blackboard)["storage"], py_trees.timers.time) == ({}, time)


@pytest.mark.parametrize(("succeed", "policy"), [("all", "SuccessOnAll"), ("one", "SuccessOnCount")])
def test_a_parallel_claims_a_py_trees_policy_only_if_it_follows_it(succeed, policy):
    root = tree_of(node("parallel", spy("a"), succeed=succeed)).build(agent())
    assert type(root.children[0].policy).__name__ == policy
    assert policy in py_trees.display.dot_tree(root).to_string()


def test_py_trees_looks_at_a_guard_without_ticking_it():
    watched, left_alone = (btstealth.load("post") for _ in range(2))
    (guard,) = watched.guards.values()
    onlooker, snapshot = py_trees.trees.BehaviourTree(guard.root), py_trees.visitors.SnapshotVisitor()
    onlooker.visitors.append(snapshot)
    tips = set()
    for _ in range(300):
        watched.step(), left_alone.step()
        onlooker.tick(), guard.root.tick_once(), guard.root.brain.tick_once(), list(guard.orders.top.tick())
        assert snapshot.visited[guard.root.brain.id] is guard.root.brain.status
        tip = onlooker.tip()
        tips |= {tip.name} if tip.id in snapshot.visited else set()
    assert {"keep_facing", "move_to"} <= tips
    assert watched.to_bytes() == left_alone.to_bytes()
