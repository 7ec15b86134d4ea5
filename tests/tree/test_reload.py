"""Editing a tree while it runs."""

import json

import pytest
from tree.spies import SPIES, agent, calls, node, spy, ticks, tree_of

from btstealth.errors import InputError
from btstealth.tree import Library

A, B, C, NEW = map(spy, ("a", "b", "c", "new"))


def adopted(old, tree):
    new = tree.build(old.agent, dt=old.clock.dt)
    new.adopt(old)
    return new


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (node("sequence", NEW, A, B, C), ["step b"]),
        (node("sequence", B, A, C), ["step b"]),
        (node("sequence", A, B | {"name": "renamed"}), ["step b"]),
        (node("sequence", A, NEW, C), ["exit b INVALID after 3", "enter new", "step new"]),
        (node("sequence", A, C), ["exit b INVALID after 3", "enter c", "step c"]),
        (NEW, ["exit b INVALID after 3", "enter new", "step new"]),
    ],
)
def test_unchanged_nodes_carry_on_and_removed_ones_exit(edited, expected):
    old = tree_of(node("sequence", A, B, C)).build(agent(a="S"))
    ticks(old, 3)
    calls(old.agent)
    new = adopted(old, tree_of(edited))
    ticks(new, 1)
    assert calls(new.agent) == expected


def test_a_changed_timeout_keeps_its_start_and_its_child():
    old = tree_of(node("timeout", A, seconds=9)).build(agent(), dt=1)
    ticks(old, 3)
    new = adopted(old, tree_of(node("timeout", A, seconds=4)))
    assert ticks(new, 2) == "RF"
    assert calls(new.agent, "enter", "exit") == ["enter a", "exit a INVALID after 4"]


def test_changed_arguments_reach_a_running_subtree():
    inner = {"name": "inner", "params": {"it": {}}, "root": spy("{it}")}
    old = tree_of(node("subtree", tree="inner", args={"it": "a"}), inner).build(agent())
    ticks(old, 3)
    new = adopted(old, tree_of(node("subtree", tree="inner", args={"it": "b"}), inner))
    ticks(new, 1)
    assert calls(new.agent)[-2:] == ["step a", "step b"]


def test_a_good_edit_applies_and_a_broken_one_leaves_the_old_tree(tmp_path):
    file = tmp_path / "main.json"
    file.write_text(json.dumps({"root": A}))
    library = Library([*SPIES, tmp_path])
    before = library.trees["main"]
    assert not library.reload()
    file.write_text(json.dumps({"root": node("spi")}))
    with pytest.raises(InputError, match="did you mean 'spy'"):
        library.reload()
    assert not library.reload()
    assert library.trees["main"] is before
    file.write_text(json.dumps({"root": NEW}))
    (tmp_path / "added.json").write_text(json.dumps({"root": A}))
    assert library.reload()
    assert library.trees["main"].outline()[1]["fields"] == {"label": "new"}
    assert "added" in library.trees


COUNTER = """
from btstealth.tree import RUNNING, Leaf, define_tree

class Counter(Leaf):
    def enter(self, guard):
        self.count = 0

    def step(self, guard):
        self.count += 1
        guard.calls.append(self.count)
        return RUNNING

main = define_tree("main", Counter())
"""


def test_a_python_node_keeps_its_state_until_its_own_code_changes(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(COUNTER)
    library = Library([file])
    root = library.trees["main"].build(agent())
    ticks(root, 2)
    for text in ("# a new first line" + COUNTER, COUNTER.replace("+= 1", "+= 10")):
        file.write_text(text)
        assert library.reload()
        root = adopted(root, library.trees["main"])
        ticks(root, 1)
    assert root.agent.calls == [1, 2, 3, 10]


def test_an_edit_applies_to_a_node_that_another_file_in_the_folder_imports(tmp_path):
    (tmp_path / "a_counter.py").write_text(nodes := COUNTER.split("main =")[0])
    (tmp_path / "b_tree.py").write_text(
        "from a_counter import Counter, define_tree\nmain = define_tree('main', Counter())"
    )
    library = Library([tmp_path])
    (tmp_path / "a_counter.py").write_text(nodes.replace("+= 1", "+= 10"))
    assert library.reload()
    root = library.trees["main"].build(agent())
    ticks(root, 1)
    assert root.agent.calls == [10]


MOODY = """
import enum
from btstealth.tree import RUNNING, Leaf, define_tree

class Mood(enum.Enum):
    CALM = 1

class Moody(Leaf):
    def enter(self, guard):
        self.mood = Mood.CALM

    def step(self, guard):
        guard.calls.append(self.mood is Mood.CALM)
        return RUNNING

main = define_tree("main", Moody())
"""


def test_an_enum_in_a_nodes_state_stays_itself_through_other_loads_and_reloads(tmp_path):
    file = tmp_path / "moody.py"
    file.write_text(MOODY)
    library = Library([file])
    root = library.trees["main"].build(agent())
    ticks(root, 1)
    Library([file])
    root.restore(root.capture())
    ticks(root, 1)
    file.write_text(MOODY + "# edited")
    assert library.reload()
    ticks(adopted(root, library.trees["main"]), 1)
    assert root.agent.calls == [True, True, True]


def test_a_python_file_that_exits_is_a_broken_edit(tmp_path):
    (tmp_path / "leave.py").write_text("raise SystemExit(1)")
    with pytest.raises(InputError, match=r"leave\.py:1: SystemExit"):
        Library([tmp_path / "leave.py"])
