"""Whichever hook raises, every other node still gets its hooks, and the tree carries on."""

import itertools
import random
import re

import msgspec
import py_trees
import pytest
from tree.spies import INNER, agent, answer, changing_results, node, random_node, spy, tree_of

from btstealth.tree import INVALID, RUNNING, Leaf, NodeError, behaviour

_numbers = itertools.count()


def hook(guard, number, name):
    guard.hooks.setdefault(number, []).append(name)
    if guard.dice.random() < guard.odds:
        guard.raised.append(message := f"{name} {next(_numbers)}")
        raise KeyError(message)


class Spy(Leaf):
    """Each run has a number, under which its hooks are listed."""

    label: str

    def enter(self, guard):
        self.number = next(_numbers)
        hook(guard, self.number, "enter")

    def step(self, guard):
        hook(guard, self.number, "step")
        return answer(guard, self.label)

    def exit(self, guard, status):
        hook(guard, self.number, "exit")

    def suspend(self, guard):
        hook(guard, self.number, "suspend")

    def resume(self, guard):
        hook(guard, self.number, "resume")


class StockSpy(py_trees.behaviour.Behaviour):
    def __init__(self, name, guard):
        super().__init__(name)
        self.guard, self.number = guard, None

    def initialise(self):
        self.number = next(_numbers)
        hook(self.guard, self.number, "enter")

    def update(self):
        hook(self.guard, self.number, "step")
        return answer(self.guard, self.name)

    def terminate(self, new_status):
        number, self.number = self.number, None
        if number is not None:  # py_trees also terminates what has finished already
            hook(self.guard, number, "exit")


@behaviour
def stock(guard, child):
    policy = py_trees.common.ParallelPolicy.SuccessOnAll()
    steps = py_trees.composites.Sequence("steps", True, [StockSpy("b", guard), StockSpy("c", guard)])
    return py_trees.composites.Parallel("all", policy, [StockSpy("a", guard), child, steps])


def tree_for(seed):
    dice = random.Random(seed)
    first, second = (random_node(dice, 3) for _ in range(2))
    root = node(
        dice.choice(["parallel", "selector"]), first, node("stock", second) if seed % 2 else second, spy("h")
    )
    params = {key: {"type": "string", "default": "unset"} for key in ("note", "item")}
    return tree_of(root, INNER, Spy, stock, params=params)


def attempt(guard, call, *arguments):
    """It raises the first exception of the game's, if there was any."""
    guard.raised = []
    try:
        call(*arguments)
    except NodeError as error:
        assert error.__cause__.args == (guard.raised[0],)
    else:
        assert not guard.raised


@pytest.mark.parametrize("seed", range(40))
def test_hooks_stay_paired_and_the_first_error_is_raised(seed):
    guard, trees = agent(), [tree_for(seed), tree_for(seed + 2)]
    guard.hooks, guard.dice, guard.odds = {}, random.Random(seed), 0.1
    root = trees[0].build(guard)
    for tick, guard.results in enumerate(changing_results(seed, 80)):
        attempt(guard, root.tick_once)
        deed = guard.dice.random()
        if deed < 0.1:
            attempt(guard, root.suspend)
            attempt(guard, root.resume)
        elif deed < 0.15:
            attempt(guard, root.abort)
            assert {it.status for it in root.walk()} == {INVALID}
        elif deed < 0.25:
            root, old = guard.dice.choice(trees).build(guard), root
            attempt(guard, root.adopt, old)
        elif deed < 0.35:
            saved = msgspec.msgpack.encode(root.capture())
            root = root.tree.build(guard)
            root.restore(msgspec.msgpack.decode(saved))
        assert all(it.parent.status is RUNNING for it in root.walk()[1:] if it.status is RUNNING), tick
    attempt(guard, root.dispose)
    assert guard.hooks
    for hooks in guard.hooks.values():
        assert re.fullmatch(r"enter( step| suspend resume)* exit", " ".join(hooks))


def test_a_condition_that_raises_once_does_not_disturb_the_running_branch():
    root = tree_of(node("selector", node("check", label="alarm"), spy("a"))).build(guard := agent())
    root.tick_once()
    guard.results = {"alarm": "no such result"}
    with pytest.raises(NodeError):
        root.tick_once()
    guard.results = {}
    root.tick_once()
    assert [call for call in guard.calls if call.endswith(" a")] == ["enter a", "step a", "step a"]
