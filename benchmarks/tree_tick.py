"""One tick of the reference tree: btstealth beside bonsai-bt and stock py_trees.

The tree is a selector without memory over four sequences without memory (a false condition, then an action)
and a sequence with memory of two running actions. Every leaf is a Python function. In the restless runs,
another of the five branches takes over every so many ticks.
"""

import itertools
import time
from types import SimpleNamespace

import bonsai_bt
import py_trees
from timing import table

from btstealth.tree import RUNNING, Library, action, condition

INSTANCES = 500
# The branch whose condition holds. The last has none, so all four are false.
LAST = 4
game = SimpleNamespace(branch=LAST)


def _wants(branch):
    def wanted(guard):
        return game.branch == branch

    wanted.__name__ = f"wants_{branch}"
    return condition(wanted)


@action
def work(guard):
    return RUNNING


def ours():
    branches = [
        {"type": "sequence", "memory": False, "children": [{"type": f"wants_{branch}"}, {"type": "work"}]}
        for branch in range(LAST)
    ]
    last = {"type": "sequence", "children": [{"type": "work"}] * 2}
    document = {"name": "reference", "root": {"type": "selector", "children": [*branches, last]}}
    tree = Library([*map(_wants, range(LAST)), work, document]).trees["reference"]
    return _ticker([tree.build(None) for _ in range(INSTANCES)])


def _ticker(roots):
    def tick_all():
        for root in roots:
            root.tick_once()

    return tick_all


def bonsai():
    passed, failed = (bonsai_bt.Status.Success, 0.0), (bonsai_bt.Status.Failure, 0.0)
    running = bonsai_bt.RUNNING

    # One Python call for each leaf, with no second call to dispatch it: the cheapest way to drive bonsai.
    def leaf(arguments, blackboard):
        branch = arguments.action
        return running if branch is None else passed if game.branch == branch else failed

    branches = [
        bonsai_bt.Sequence([bonsai_bt.Action(branch), bonsai_bt.Action(None)], memory=False)
        for branch in range(LAST)
    ]
    last = bonsai_bt.Sequence([bonsai_bt.Action(None)] * 2)
    trees = [bonsai_bt.BT(bonsai_bt.Select([*branches, last], memory=False), None) for _ in range(INSTANCES)]

    def tick_all():
        for tree in trees:
            tree.tick(1 / 30, leaf)

    return tick_all


class _Wants(py_trees.behaviour.Behaviour):
    def __init__(self, branch):
        super().__init__("wants")
        self.branch = branch

    def update(self):
        return (
            py_trees.common.Status.SUCCESS if game.branch == self.branch else py_trees.common.Status.FAILURE
        )


class _Work(py_trees.behaviour.Behaviour):
    def update(self):
        return RUNNING


def stock():
    def root():
        sequence = py_trees.composites.Sequence
        branches = [sequence("branch", False, [_Wants(branch), _Work("work")]) for branch in range(LAST)]
        last = sequence("last", True, [_Work("work"), _Work("work")])
        return py_trees.composites.Selector("reference", False, [*branches, last])

    return _ticker([root() for _ in range(INSTANCES)])


def microseconds_a_tick(tick_all, frames, change_every=None):
    branches = itertools.cycle([2, 0, 3, 1, LAST])
    started = time.process_time()
    for frame in range(frames):
        if change_every and frame % change_every == 0:
            game.branch = next(branches)
        tick_all()
    game.branch = LAST
    return (time.process_time() - started) / frames / INSTANCES * 1e6


def measure(change_every=None, rounds=9):
    """The best time of each engine, taken in turns so that a busy moment does not favour one."""
    lap = 5 * change_every if change_every else 2
    engines = {"btstealth": (ours(), max(lap, 60)), "bonsai-bt": (bonsai(), max(lap, 30))}
    engines["py_trees"] = stock(), lap
    times = [
        {name: microseconds_a_tick(*engine, change_every) for name, engine in engines.items()}
        for _ in range(rounds)
    ]
    return {name: min(round_[name] for round_ in times) for name in engines}


def main():
    rows = []
    for change_every in (None, 30, 10, 1):
        times = measure(change_every, 3 if change_every else 9)
        row = {"changes branch": f"every {change_every} ticks" if change_every else "never"}
        row |= {f"{name} µs": taken for name, taken in times.items()}
        rows.append(row | {f"× {peer}": times[peer] / times["btstealth"] for peer in list(times)[1:]})
    print(table(rows))


if __name__ == "__main__":
    main()
