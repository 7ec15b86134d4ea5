"""The same seeded random trees, built of our nodes and of py_trees' own, must behave alike."""

import random

import pytest
from py_trees import behaviour, common, composites, decorators, visitors
from py_trees.trees import BehaviourTree
from tree.spies import LABELS, agent, answer, changing_results, node, spy, tree_of

from btstealth.tree import FAILURE, RUNNING, SUCCESS


class StockLeaf(behaviour.Behaviour):
    def __init__(self, written, guard):
        super().__init__(written["name"])
        self.kind, self.label, self.guard = written["type"], written["label"], guard
        self.steps = None

    def initialise(self):
        if self.kind == "spy":
            self.steps = 0
            self.guard.calls.append(f"enter {self.label}")

    def update(self):
        status = answer(self.guard, self.label)
        if self.kind == "spy":
            self.steps += 1
        return FAILURE if self.kind == "check" and status is RUNNING else status

    def terminate(self, new_status):
        if self.steps is not None:  # py_trees also terminates what has finished already
            self.guard.calls.append(f"exit {self.label} {new_status.name} after {self.steps}")
            self.steps = None


def stock(written, guard):
    kind, name = written["type"], written["name"]
    if "label" in written:
        return StockLeaf(written, guard)
    if "children" in written:
        children = [stock(child, guard) for child in written["children"]]
        if kind == "parallel":
            return composites.Parallel(name, common.ParallelPolicy.SuccessOnAll(), children)
        return getattr(composites, kind.title())(name, written["memory"], children)
    child = stock(written["child"], guard)
    match kind:
        case "repeat":
            return decorators.Repeat(name, child, written["times"] or -1)
        case "retry":
            return decorators.Retry(name, child, written["times"])
        case "until":
            return decorators.Condition(name, child, common.Status[written["result"].upper()])
        case "once":
            return decorators.OneShot(name, child, common.OneShotPolicy.ON_COMPLETION)
        case "force" if written["result"] == "success":
            return decorators.FailureIsSuccess(name, child)
        case "force":
            return decorators.SuccessIsFailure(name, child)
    return decorators.Inverter(name, child)


def random_common_node(dice, depth):
    name = f"n{dice.getrandbits(32)}"
    if depth == 0 or dice.random() < 0.2:
        return node(dice.choice(["spy", "act", "check"]), name=name, label=dice.choice(LABELS))
    if dice.random() < 0.7:
        children = [random_common_node(dice, depth - 1) for _ in range(dice.choice([0, 1, 2, 2, 3, 3, 4]))]
        kind = dice.choice(["sequence", "sequence", "selector", "selector", "parallel"])
        return node(
            kind, *children, name=name, **({} if kind == "parallel" else {"memory": dice.random() < 0.5})
        )
    result = {"result": dice.choice(["success", "failure"])}
    kinds = {
        "invert": {},
        "once": {},
        "force": result,
        "until": result,
        "retry": {"times": dice.choice([1, 3])},
    }
    kind, fields = dice.choice([*kinds.items(), ("repeat", {"times": dice.choice([None, 2])})])
    return node(kind, random_common_node(dice, depth - 1), name=name, **fields)


def running(root):
    return [part.name for part in root.iterate() if part.status is RUNNING]


@pytest.mark.parametrize("through_visitors", [False, True])
def test_random_trees_match_stock_py_trees(through_visitors):
    seen = set()
    for seed in range(60 if through_visitors else 300):
        written = random_common_node(random.Random(seed), 4)
        us, them = agent(), agent()
        ours, theirs = tree_of(written).build(us), stock(written, them)
        for tick, results in enumerate(changing_results(seed, 40)):
            us.results = them.results = results
            visited = [part.name for part in theirs.tick()]
            if through_visitors:
                assert [part.name for part in ours.tick()] == [*visited, "main"], (seed, tick)
            else:
                ours.tick_once()
            assert (ours.status, us.calls) == (theirs.status, them.calls), (seed, tick)
            assert running(ours.children[0]) == running(theirs), (seed, tick)
            seen.add(ours.status)
    assert seen == {SUCCESS, FAILURE, RUNNING}


def test_behaviour_tree_visitors_and_displays_work():
    from py_trees import display

    root = tree_of(node("selector", node("check", label="a"), node("parallel", spy("b", name="walk")))).build(
        agent()
    )
    snapshot = visitors.SnapshotVisitor()
    tree = BehaviourTree(root)
    tree.visitors.append(snapshot)
    tree.setup()
    tree.tick()
    assert {part.name: snapshot.visited[part.id] for part in root.iterate()} == {
        "check": FAILURE,
        **dict.fromkeys(["walk", "parallel", "selector", "main"], RUNNING),
    }
    assert tree.tip().name == "walk"
    assert "--> walk [*]" in display.ascii_tree(root, show_status=True)
    assert "walk" in display.dot_tree(root).to_string()
