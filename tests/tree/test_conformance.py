"""What every registered node must do. A node that is added later is covered with no change here."""

import itertools
import typing
from collections import Counter
from contextlib import suppress

import pytest
from tree.spies import node

import btstealth
from btstealth import Key, Leaf, Position, TreeName
from btstealth.formats.text_map import parse_grid
from btstealth.guard.library import guard_library
from btstealth.tree import RUNNING, SUCCESS
from btstealth.tree.export.catalogue import python_name

KINDS = guard_library().nodes
HOOKS = ("enter", "exit", "suspend", "resume")
GRID = "###########\n#.....+...#\n#.....#...#\n#.....#...#\n###########"


class Busy(Leaf):
    """The child of each composite and decorator."""

    def enter(self, guard):
        self.left = 4

    def step(self, guard):
        self.left -= 1
        return RUNNING if self.left else SUCCESS


def sample(field):
    """A value for a required field, from its type."""
    known = [(Key, "result"), (TreeName, "rest"), (Position, [5, 1]), (str, "thief")]
    for annotation, value in known:
        if annotation in field.options:
            return value
    words = [typing.get_args(it)[0] for it in field.options if typing.get_origin(it) is typing.Literal]
    for value in (*words, 1, 0.5, True, [1, 2], [[5, 1], [1, 3]], ["thief"], {}, "thief"):
        with suppress(ValueError):
            field.convert(value)
            return value
    raise AssertionError(f"add a sample value of the type {field.annotation}")


def written_form(kind):
    fields = {name: sample(field) for name, field in kind.fields.items() if field.required}
    slots = {slot: [node("busy")] * 2 if slot == "children" else node("busy") for slot in kind.slots}
    return {"type": kind.name, **fields, **slots}


@pytest.fixture(scope="module")
def library():
    def again_and_again(kind):
        lead_in = node("force", node("go_to_last_seen", target="thief"))
        loop = node("repeat", node("force", written_form(kind)))
        return node("sequence", lead_in, loop) if kind.source.__module__.endswith("trailing") else loop

    trees = [{"name": f"try {name}", "root": again_and_again(kind)} for name, kind in KINDS.items()]
    rest = {"name": "rest", "priority": 99, "root": node("idle")}
    return guard_library([Busy, rest, {"name": "alert", "root": node("notices_at_once")}, *trees])


def world_running(library, name, at=(1, 1)):
    world = btstealth.World(parse_grid(GRID), trees=library, tick_rate=10)
    world.add_intruder("thief", (4, 1))
    world.add_guard("hall", at, brain="alert", order={"type": f"try {name}"})
    return world


def play(world, ticks):
    lines = []
    for _ in range(ticks):
        if world.tick == 2:
            world.intruders["thief"].position = (9, 3)
        world.step()
        lines.append(world.state())
    return lines


@pytest.fixture
def hooks(monkeypatch, name):
    """The hooks called on the node, or on its children, by the object they were called on."""
    called = {}
    source = KINDS[name].source
    for leaf_class in {Busy, source if isinstance(source, type) and issubclass(source, Leaf) else Busy}:
        for hook in HOOKS:

            def spy(self, *arguments, hook=hook, real=getattr(leaf_class, hook)):  # noqa: B008
                called.setdefault(self, []).append(hook)
                real(self, *arguments)

            monkeypatch.setattr(leaf_class, hook, spy)
    return called


@pytest.mark.parametrize("name", KINDS)
class TestEveryNode:
    def test_hooks_pair_up_through_suspension_and_abort(self, library, name, hooks):
        for cached in ("program", "tick_function"):  # compiled before the leaves had these hooks
            vars(library.trees[f"try {name}"]).pop(cached, None)
        world = world_running(library, name)
        orders = world.guards["hall"].orders
        subject = orders[0]
        for ticks in (1, 2, 9):
            play(world, ticks)
            orders.push("rest", force=True)
            before = Counter(itertools.chain(*hooks.values()))
            play(world, 2)
            assert Counter(itertools.chain(*hooks.values())) == before
            orders.pop()
        play(world, 1)
        parts = subject.walk()
        world.remove("hall")
        assert RUNNING not in [part.status for part in parts]
        follows = {
            "enter": "suspend exit",
            "suspend": "resume exit",
            "resume": "suspend exit",
            "exit": "enter",
        }
        for called in hooks.values():
            assert called[-1] == "exit"
            assert all(later in follows[earlier] for earlier, later in itertools.pairwise(["exit", *called]))

    def test_guards_share_no_state_and_a_fork_carries_on_alike(self, library, name):
        alone = play(world_running(library, name), 16)
        world, other, lines = world_running(library, name), world_running(library, name, at=(2, 3)), []
        for ticks in (1, 5, 10):
            play(other, 3)
            lines += play(world, ticks)
            world = world.fork()
        assert lines == alone

    def test_it_is_documented_and_python_spells_it_like_json(self, name):
        assert KINDS[name].doc.endswith(".")
        written = written_form(KINDS[name])
        fields = {python_name(key): value for key, value in written.items() if key != "type"}
        assert getattr(btstealth.nodes, python_name(name))(**fields) == written
