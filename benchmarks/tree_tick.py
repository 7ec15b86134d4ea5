"""One tick of a tree, beside bonsai-bt and stock py_trees; and the cost of starting and copying one.

Each tree is written once, in our JSON form, and translated for the peers. Every leaf is a Python function
that looks its answer up. A run is refused unless all engines call the same leaves in the same order.
"""

import itertools
import random
import time
from types import SimpleNamespace

import bonsai_bt
import py_trees
from py_trees import composites, decorators
from timing import table

from btstealth.guard.library import guard_library
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Context, Library, action, condition

INSTANCES = 500
BONSAI_ANSWERS = {
    **dict.fromkeys((True, SUCCESS), (bonsai_bt.Status.Success, 0.0)),
    **dict.fromkeys((False, FAILURE), (bonsai_bt.Status.Failure, 0.0)),
    RUNNING: bonsai_bt.RUNNING,
}
# What each leaf answers, by its number, in each engine's own terms.
game = SimpleNamespace(ours=[], bonsai=[], stock=[])


@condition
def check(guard, number: int):
    return game.ours[number]


@action
def act(guard, number: int):
    return game.ours[number]


@action
def act_on(guard, number: int, target: str, speed: float = 1.0):
    return game.ours[number]


def node(type_, *children, **fields):
    below = (
        {"children": list(children)}
        if type_ in ("sequence", "selector")
        else {"child": children[0]}
        if children
        else {}
    )
    return {"type": type_, **fields, **below}


def guarded(*children):
    return node("sequence", *children, memory=False)


def reference():
    """Four guarded branches and a fallback. Each of the five takes over in turn."""
    work = node("act", number=4)
    branches = [guarded(node("check", number=branch), work) for branch in range(4)]
    root = node("selector", *branches, node("sequence", work, work))
    return [{"name": "main", "root": root}], [
        [*(it == on for it in range(4)), RUNNING] for on in (2, 0, 3, 1, 4)
    ]


def nested():
    """Three uses of a subtree with parameters and decorators, eight deep. Seven branches take turns."""
    on = {"target": "{target}"}
    close_in = guarded(
        node("check", number="{near}"),
        node("invert", node("check", number=6)),
        node("force", node("act_on", number=7, **on)),
        node("act_on", number=8, speed=2, **on),
    )
    search = node("sequence", node("act_on", number=8, **on), node("act", number=7))
    respond = {
        "name": "respond",
        "params": {"target": {"type": "string"}, "near": {"type": "integer"}},
        "root": node("timeout", node("selector", close_in, search), seconds=1e6),
    }
    uses = [
        guarded(node("check", number=it), node("subtree", tree="respond", args=on | {"near": 3 + it}))
        for it in range(3)
    ]
    root = node("selector", *uses, node("act", number=8))
    main = {"name": "main", "params": {"target": {"type": "string", "default": "thief"}}, "root": root}
    turns = [{2, 5}, {0}, {1, 4}, {1}, set(), {0, 3}, {2}]
    return [main, respond], [[*(it in true for it in range(7)), SUCCESS, RUNNING] for true in turns]


def bundled(name):
    """A bundled tree's shape, with stubs for the leaves that need a guard, and seeded answers."""
    library, choices = guard_library(), []

    def stubbed(written):
        type_, category = written["type"], library.nodes[written["type"]].category
        if type_ == "switch":  # py_trees has none, so the hunter's case stands in its place
            return stubbed(written["children"][0])
        if type_ == "cooldown":  # nor has it this
            return stubbed(written["child"])
        if category in ("condition", "action"):
            is_check = category == "condition"
            choices.append([True, False] if is_check else [SUCCESS, SUCCESS, FAILURE, RUNNING])
            on = {} if is_check else {"target": "{target}"}
            return node("check" if is_check else "act_on", number=len(choices) - 1, **on)
        slots = {key: stubbed(written[key]) for key in ("condition", "child") if key in written}
        slots |= {"children": list(map(stubbed, written["children"]))} if "children" in written else {}
        return written | slots | ({"seconds": 1e6} if type_ == "timeout" else {})

    params = {"target": {"type": "string", "default": "thief"}}
    main = {"name": "main", "params": params, "root": stubbed(library.tree(name).to_json()["root"])}
    dice = random.Random(0)
    return [main], [[dice.choice(options) for options in choices] for _ in range(10)]


def translate(documents, makers):
    """The tree for a peer. It gets its subtrees expanded and its references resolved beforehand."""

    def make(written, args):
        if written["type"] == "subtree":
            inner = next(it for it in documents if it["name"] == written["tree"])
            return make(inner["root"], {f"{{{key}}}": it for key, it in written["args"].items()})
        if "number" in written:
            return makers["leaf"](args.get(written["number"], written["number"]))
        below = written.get("children") or [written[it] for it in ("condition", "child") if it in written]
        return makers[written["type"]](written, [make(child, args) for child in below])

    return make(documents[0]["root"], {})


class _StockLeaf(py_trees.behaviour.Behaviour):
    def __init__(self, number):
        super().__init__("leaf")
        self.number = number

    def update(self):
        return game.stock[self.number]


STOCK = {
    "leaf": _StockLeaf,
    "sequence": lambda it, below: composites.Sequence("", it.get("memory", True), below),
    "selector": lambda it, below: composites.Selector("", it.get("memory", False), below),
    "while": lambda it, below: composites.Sequence("", False, below),
    "parallel": lambda it, below: composites.Parallel(
        "", py_trees.common.ParallelPolicy.SuccessOnAll(), below
    ),
    "invert": lambda it, below: decorators.Inverter("", *below),
    "force": lambda it, below: decorators.FailureIsSuccess("", *below),
    "timeout": lambda it, below: decorators.Timeout("", *below, it["seconds"]),
    "until": lambda it, below: decorators.Condition("", *below, SUCCESS),
    "repeat": lambda it, below: decorators.Repeat("", *below, -1),
}
BONSAI = {
    "leaf": bonsai_bt.Action,
    "sequence": lambda it, below: bonsai_bt.Sequence(below, memory=it.get("memory", True)),
    "selector": lambda it, below: bonsai_bt.Select(below, memory=it.get("memory", False)),
    "invert": lambda it, below: bonsai_bt.Invert(*below),
    "force": lambda it, below: bonsai_bt.AlwaysSucceed(*below),
    "timeout": lambda it, below: bonsai_bt.Timeout(it["seconds"], *below),
}


def _tree(documents):
    return Library([check, act, act_on, *documents]).tree("main")


def _ticker(roots):
    def tick_all():
        for root in roots:
            root.tick_once()

    return tick_all


def ours(documents, count):
    tree = _tree(documents)
    return _ticker([tree.build(None) for _ in range(count)])


def stock(documents, count):
    return _ticker([translate(documents, STOCK) for _ in range(count)])


def bonsai(documents, count):
    # One Python call for each leaf, with no second call to dispatch it: the cheapest way to drive bonsai.
    def leaf(arguments, blackboard):
        return game.bonsai[arguments.action]

    trees = [bonsai_bt.BT(translate(documents, BONSAI), None) for _ in range(count)]

    def tick_all():
        for tree in trees:
            tree.tick(1 / 30, leaf)

    return tick_all


def set_answers(answers, kind=list):
    game.ours = kind(answers)
    game.bonsai = kind(BONSAI_ANSWERS[it] for it in answers)
    game.stock = kind({True: SUCCESS, False: FAILURE}.get(it, it) for it in answers)


def leaves_called(tick, turns):
    called = []

    class Noting(list):
        def __getitem__(self, number):
            called.append(number)
            return super().__getitem__(number)

    for answers in turns * 2:
        set_answers(answers, Noting)
        tick()
        tick()
    return called


def microseconds_a_tick(tick_all, count, turns, ticks_a_turn, steady):
    """The mean over all turns. If `steady`, the tick in which the branch changes is not timed."""
    taken = 0
    for answers in turns:
        set_answers(answers)
        if steady:
            tick_all()
        started = time.process_time()
        for _ in range(ticks_a_turn):
            tick_all()
        taken += time.process_time() - started
    return taken / len(turns) / ticks_a_turn / count * 1e6


def stock_reference_tick():
    """py_trees' microseconds on the reference tree, with all four conditions false."""
    documents, turns = reference()
    return microseconds_a_tick(stock(documents, INSTANCES), INSTANCES, turns[-1:], 2, True)


def tick_rows(name, documents, turns, peers, rounds=9):
    engines = {"btstealth": ours, **peers}
    calls = [leaves_called(make(documents, 1), turns) for make in engines.values()]
    if any(it != calls[0] for it in calls):
        raise SystemExit(f"the engines do not agree on the {name} tree")
    counts = {engine: INSTANCES // 25 if make is stock else INSTANCES for engine, make in engines.items()}
    tickers = {engine: make(documents, counts[engine]) for engine, make in engines.items()}
    for changes, *how in [("never", 10, True), ("every 10 ticks", 10, False), ("every tick", 1, False)]:
        # The best time of each engine, taken in turns so that a busy moment does not favour one.
        best = dict.fromkeys(engines, float("inf"))
        for _, engine in itertools.product(range(rounds), engines):
            best[engine] = min(
                best[engine], microseconds_a_tick(tickers[engine], counts[engine], turns, *how)
            )
        ratios = {
            f"× {it}": best[it] / best["btstealth"] if it in best else "" for it in ("bonsai-bt", "py_trees")
        }
        yield {"tree": name, "changes branch": changes, "µs a tick": best["btstealth"]} | ratios


def microseconds_a_call(call, times=300, rounds=9):
    best = float("inf")
    for _ in range(rounds):
        started = time.process_time()
        for _ in range(times):
            call()
        best = min(best, time.process_time() - started)
    return best / times * 1e6


def lifetime_row(name, documents, turns):
    tree, context = _tree(documents), Context(None)
    running = tree.instantiate(context)
    for answers in turns:
        set_answers(answers)
        running.run()

    def start():
        order = tree.instantiate(context)
        order.run()
        order.dispose()

    def copy():
        twin = tree.instantiate(context)
        twin.restore(running.capture())
        twin.dispose()

    return {
        "tree": name,
        "µs to start, tick once and end": microseconds_a_call(start),
        "µs to capture and restore": microseconds_a_call(copy),
    }


def main():
    trees = {"reference": reference(), "nested": nested(), "chase": bundled("chase"), "hunt": bundled("hunt")}
    rows = []
    for name, tree in trees.items():
        # bonsai-bt has no like-for-like form of the bundled trees, which finish and start again.
        peers = {"bonsai-bt": bonsai} if name in ("reference", "nested") else {}
        rows += tick_rows(name, *tree, peers | {"py_trees": stock})
    print(table(rows), table(lifetime_row(name, *tree) for name, tree in trees.items()), sep="\n\n")


if __name__ == "__main__":
    main()
