"""Leaves that report what happens to them, and random trees made of them."""

import random
from types import SimpleNamespace

from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Library, Status, action, condition

RESULTS = {"S": SUCCESS, "F": FAILURE, "R": RUNNING}


def agent(name="ada", **results):
    """`results` says what each spy returns, by label: "S", "F" or (the default) "R"."""
    return SimpleNamespace(name=name, calls=[], results=results)


def answer(guard, label):
    guard.calls.append(f"step {label}")
    return RESULTS[guard.results.get(label, "R")]


class Spy(Leaf):
    """Reports every hook."""

    label: str

    def enter(self, guard):
        self.steps = 0
        guard.calls.append(f"enter {self.label}")

    def step(self, guard):
        self.steps += 1
        return answer(guard, self.label)

    def exit(self, guard, status):
        guard.calls.append(f"exit {self.label} {status.name} after {self.steps}")

    def suspend(self, guard):
        guard.calls.append(f"suspend {self.label}")

    def resume(self, guard):
        guard.calls.append(f"resume {self.label}")


class Note(Leaf):
    """Has no hooks, and writes a key that changes now and then."""

    label: str
    into: Key = "note"

    def step(self, guard):
        self.write(self.into, guard.results.get("note", "none"))
        return answer(guard, self.label)


@action
def act(guard, label: str, extra: str | None = None) -> Status:
    if extra is not None:
        guard.calls.append(f"extra {extra}")
    return answer(guard, label)


@condition
def check(guard, label: str) -> bool:
    return answer(guard, label) is SUCCESS


SPIES = [Spy, Note, act, check]


def node(type_, *children, **fields):
    written = {"type": type_, **fields}
    if type_ == "while":
        return written | {"condition": children[0], "child": children[1]}
    if type_ in ("sequence", "selector", "parallel", "switch") or type_.endswith("_selector"):
        return written | {"children": list(children)}
    return written | ({"child": children[0]} if children else {})


def spy(label, **fields):
    return node("spy", label=label, **fields)


def tree_of(root, *sources, **header):
    return Library([*SPIES, *sources, {"name": "main", "root": root, **header}]).trees["main"]


def ticks(root, count):
    """The statuses of some ticks, as letters."""
    letters = ""
    for _ in range(count):
        root.tick_once()
        letters += root.status.name[0]
    return letters


def calls(guard, *prefixes):
    """Take the calls made so far."""
    taken = [call for call in guard.calls if call.startswith(prefixes or "")]
    guard.calls.clear()
    return taken


LABELS = "abcdefgh"
INNER = {
    "name": "inner",
    "params": {"given": {"type": "string", "default": None}},
    "root": node("selector", node("check", label="a"), node("act", label="b", extra="{given}"), spy("c")),
}


def random_node(dice, depth):
    """Any of the generic nodes, with spies for leaves."""
    label, seconds = dice.choice(LABELS), dice.choice([0, 0.1, 0.25])
    if depth == 0 or dice.random() < 0.15:
        extra = dice.choice([None, "{note}", "{item}", "{guard.shared}"])
        return dice.choice(
            [
                spy(label),
                node("check", label=label),
                node("act", label=label, extra=extra),
                node("note", label=label, into=dice.choice(["note", "item", "guard.shared"])),
                node("wait", seconds=seconds),
                node("subtree", tree="inner", args={"given": extra}),
            ]
        )
    a, b, c = (random_node(dice, depth - 1 - (index and dice.randrange(depth))) for index in range(3))
    a, b, c = dice.sample([a, b, c], 3)
    chains = [
        node(kind, a, b, c, memory=memory) for kind in ("sequence", "selector") for memory in (True, False)
    ]
    others = [
        node("parallel", a, b, c, succeed=dice.choice(["all", "one", 2])),
        node("random_selector", a, b, c, weights=[1, 2, 3]),
        node("utility_selector", a, b, scores=[1, 2]),
        node("switch", a, b, c, value="{note}", cases=["x", "y"]),
        node("while", a, b),
        node("for_each", a, items=["p", "q"]),
        node("chance", a, probability=0.6),
        node("force", a, result="failure"),
        *(node(kind, a) for kind in ("invert", "until", "once")),
        *(node(kind, a, times=dice.choice([None, 2])) for kind in ("repeat", "retry")),
        *(node(kind, a, seconds=seconds) for kind in ("timeout", "delay", "cooldown")),
    ]
    return dice.choice(chains * 3 + others)


def random_tree(seed):
    params = {key: {"type": "string", "default": "unset"} for key in ("note", "item")}
    return tree_of(random_node(random.Random(seed), 4), INNER, params=params)


def changing_results(seed, count):
    """Results for each tick. They change seldom, so that trees settle into a routine and then leave it."""
    dice = random.Random(seed)
    results = {label: dice.choice("SFR") for label in LABELS}
    for _ in range(count):
        if dice.random() < 0.3:
            results = results | {dice.choice(LABELS): dice.choice("SFR") for _ in range(2)}
        if dice.random() < 0.1:
            results = results | {"note": dice.choice("xyz")}
        yield results
