"""One tick of the reference tree: btstealth beside bonsai-bt and stock py_trees.

The tree is a selector without memory over four sequences without memory (a false condition, then an action)
and a sequence with memory of two running actions. Every leaf is a Python function.
"""

import time

import bonsai_bt
import py_trees

from btstealth.tree import RUNNING, Library, action, condition

INSTANCES = 500


@condition
def never(guard):
    return False


@action
def work(guard):
    return RUNNING


def ours():
    branch = {"type": "sequence", "memory": False, "children": [{"type": "never"}, {"type": "work"}]}
    last = {"type": "sequence", "children": [{"type": "work"}] * 2}
    document = {"name": "reference", "root": {"type": "selector", "children": [branch] * 4 + [last]}}
    tree = Library([never, work, document]).trees["reference"]
    return _ticker([tree.build(None) for _ in range(INSTANCES)])


def _ticker(roots):
    def tick_all():
        for root in roots:
            root.tick_once()

    return tick_all


def bonsai():
    failed = (bonsai_bt.Status.Failure, 0.0)
    running = bonsai_bt.RUNNING

    # One Python call for each leaf, with no second call to dispatch it: the cheapest way to drive bonsai.
    def leaf(arguments, blackboard):
        return running if arguments.action else failed

    branch = bonsai_bt.Sequence([bonsai_bt.Action(False), bonsai_bt.Action(True)], memory=False)
    last = bonsai_bt.Sequence([bonsai_bt.Action(True)] * 2)
    trees = [
        bonsai_bt.BT(bonsai_bt.Select([branch] * 4 + [last], memory=False), None) for _ in range(INSTANCES)
    ]

    def tick_all():
        for tree in trees:
            tree.tick(1 / 30, leaf)

    return tick_all


class _Never(py_trees.behaviour.Behaviour):
    def update(self):
        return py_trees.common.Status.FAILURE


class _Work(py_trees.behaviour.Behaviour):
    def update(self):
        return RUNNING


def stock():
    def root():
        sequence = py_trees.composites.Sequence
        branches = [sequence("branch", False, [_Never("never"), _Work("work")]) for _ in range(4)]
        last = sequence("last", True, [_Work("work"), _Work("work")])
        return py_trees.composites.Selector("reference", False, [*branches, last])

    return _ticker([root() for _ in range(INSTANCES)])


def microseconds_a_tick(tick_all, frames):
    started = time.process_time()
    for _ in range(frames):
        tick_all()
    return (time.process_time() - started) / frames / INSTANCES * 1e6


def measure(rounds=9):
    """The best time of each engine, taken in turns so that a busy moment does not favour one."""
    engines = {"btstealth": (ours(), 60), "bonsai-bt": (bonsai(), 30), "py_trees": (stock(), 2)}
    times = [{name: microseconds_a_tick(*engine) for name, engine in engines.items()} for _ in range(rounds)]
    return {name: min(round_[name] for round_ in times) for name in engines}


def main():
    times = measure()
    for name, taken in times.items():
        print(f"{name:10} {taken:7.2f} µs a tick  {taken / times['btstealth']:6.1f}x btstealth's time")


if __name__ == "__main__":
    main()
