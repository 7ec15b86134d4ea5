"""A tree that is not ticked while it says that it may sleep runs as one that is always ticked."""

import math
import random

import pytest
from tree import spies
from tree.spies import INNER, RESULTS, agent, changing_results, node, random_node, tree_of

from btstealth.tree import SUCCESS, Blackboard, Context, action, condition


class Spy(spies.Spy):
    def step(self, guard):
        return RESULTS[guard.results.get(self.label, "R")]

    def stands_for(self, guard, status):
        return math.inf


class Note(spies.Note):
    def stands_for(self, guard, status):
        return math.inf


@action(stands_for=math.inf)
def act(guard, label: str, extra: str | None = None):
    guard.extras[label] = extra
    return RESULTS[guard.results.get(label, "R")]


@condition(stands_for=lambda guard, label: 0.2)
def check(guard, label: str):
    return RESULTS[guard.results.get(label, "R")] is SUCCESS


def start(tree):
    guard = agent()
    guard.extras = {}
    return tree.instantiate(Context(guard, guard_board=Blackboard()))


def tick_unless_asleep(root):
    context = root.context
    context.clock.tick += 1
    context.clock.now = context.clock.tick / 30
    if is_awake := context.rests_until <= context.clock.now:
        context.rests_until, context.polled = math.inf, None
        root.run()
        if context.polled:
            context.wake()
    return is_awake


def outcome(root):
    hooks = [call for call in root.agent.calls if not call.startswith("step")]
    return root.capture(), root.context.random.state, root.context.guard_board, root.agent.extras, hooks


def test_random_trees_do_the_same_asleep():
    slept, params = 0, {key: {"type": "string", "default": "unset"} for key in ("note", "item")}
    for seed in range(150):
        tree = tree_of(
            random_node(dice := random.Random(seed), 3), INNER, Spy, Note, act, check, params=params
        )
        sleeper, waker = start(tree), start(tree)
        for results in changing_results(seed, 12):
            shared = dice.choice("pq")
            for root in (sleeper, waker):
                root.context.guard_board["shared"] = shared
                if root.agent.results != results:
                    root.agent.results = results
                    root.context.wake()
            for _ in range(dice.randrange(12)):
                waker.context.wake()
                slept += tick_unless_asleep(waker) - tick_unless_asleep(sleeper)
            assert outcome(sleeper) == outcome(waker), seed
    assert slept > 3000


@pytest.mark.parametrize(
    ("root", "most_ticks"),
    [
        (node("repeat", node("force", node("timeout", node("idle"), seconds=2))), 25),
        (node("cooldown", node("succeed"), seconds=2), 25),
        (node("repeat", node("delay", node("wait", seconds=1), seconds=1)), 45),
        (node("while", node("compare", left="{guard.alarm}", right=None), node("idle")), 2),
    ],
)
def test_timers_and_shared_keys_let_a_tree_sleep(root, most_ticks):
    root = start(tree_of(root))
    assert sum(tick_unless_asleep(root) for _ in range(300)) <= most_ticks


def test_a_leaf_that_says_nothing_is_called_every_tick():
    root = start(tree_of(node("sequence", node("succeed"), spies.spy("a"))))
    assert all(tick_unless_asleep(root) for _ in range(20))
