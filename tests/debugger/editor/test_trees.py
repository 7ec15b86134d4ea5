"""Editing trees, with the keyboard alone where that can be done."""

import json
from pathlib import Path

import pytest

import btstealth

NODES = '''
import btstealth
from btstealth import nodes as n

@btstealth.condition
def is_hungry(guard, after: float = 60) -> bool:
    """Whether it is time for lunch."""
    return guard.now > after

lunch = btstealth.define_tree("lunch", root=n.sequence(is_hungry(), n.wait(2)))
'''


@pytest.fixture
def author(designer):
    """With the tree's `move_to` selected."""
    designer.press("down", "ctrl+2", "down", "down", "down")
    return designer


def shape(node):
    below = node.get("children") or [node[it] for it in ("child",) if it in node]
    return node["type"] + (f"({' '.join(map(shape, below))})" if below else "")


def running(user, name="rounds"):
    return user.session.moment.world.library.trees[name].to_json()["root"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["a", *"look ar", "return"], "move_to look_around wait selector(say)"),
        (["ctrl+d"], "move_to move_to wait selector(say)"),
        (["delete"], "wait selector(say)"),
        (["alt+down"], "wait move_to selector(say)"),
        (["alt+down", "alt+down", "alt+right"], "wait selector(say move_to)"),
        (["down", "down", "down", "alt+up", "q", "up", "q"], "move_to wait say"),
        (["ctrl+x", "down", "ctrl+v", "alt+left"], "wait selector(say) move_to"),
        (["w", *"retry", "return"], "retry(move_to) wait selector(say)"),
        (["down", "y", *"look_around", "return"], "move_to look_around selector(say)"),
    ],
)
def test_each_edit_is_made_and_undone_from_the_keyboard(author, keys, expected):
    before = author.editor.document.text
    author.press(*keys)
    assert shape(running(author)) == f"repeat(sequence({expected}))"
    author.press(*["ctrl+z"] * 3)
    assert author.editor.document.text == before


def test_a_disabled_branch_stays_in_the_file_and_does_not_run(author):
    author.press("x")
    author.go_to(1)
    assert author.session.moment.frame.guards["ada"].pos == (1, 1)
    assert '"disabled": true' in author.editor.document.text


def test_nodes_are_dragged_to_reorder_and_reparent(author):
    author.drag("outline/4", "outline/3", by=(0, -8))
    author.drag("outline/3", "outline/5")
    assert shape(running(author)) == "repeat(sequence(wait selector(say move_to)))"


def test_a_fault_shows_on_its_node_while_the_last_good_tree_runs(author):
    author.press("return", *"{pst}")
    assert "did you mean 'post'" in author.text("outline/3") + author.region("outline/3").tip
    assert running(author)["child"]["children"][0]["to"] == "{post}"
    author.press("ctrl+a", *"{p", "return")
    assert not author.project.faults


def test_a_bundled_tree_goes_on_running_when_its_first_edit_is_faulty(designer):
    before = running(designer, "stand")
    designer.press("ctrl+o", *"stand", "return", "down", "w", *"timeout", "return")
    assert designer.project.faults
    assert running(designer, "stand") == before


def test_half_a_reference_is_not_an_edit(author):
    author.press("return", "{", "escape")
    assert not author.project.workspace.done


def test_a_position_is_picked_on_the_map(author):
    author.press("a", *"look_at", "return")
    author.click((5, 2))
    assert running(author)["child"]["children"][1] == {"type": "look_at", "at": [5, 2]}


def test_an_extracted_subtree_takes_what_it_read_and_runs_the_same(author):
    log = [it.text for it in author.session.run.story.entries]
    author.press("up", "e", *"leg", "return", "ctrl+s", "o")
    assert author.editor.selection.tree == "leg"
    assert running(author)["child"] == {"type": "subtree", "tree": "leg", "args": {"post": "{post}"}}
    assert json.loads(Path("trees/leg.json").read_text())["params"] == {"post": {"type": "position"}}
    assert [it.text for it in author.session.run.story.entries] == log
    world = btstealth.load("vault.toml")
    world.step(90)
    assert world.guards["ada"].position == pytest.approx((4, 3), abs=0.2)


def test_a_parameter_becomes_a_property_of_the_guard(author):
    author.press("p", *"seconds", "return", *"rest", "return", "ctrl+1")
    author.click("property/order.rest")
    author.press("4", "return")
    assert author.session.moment.world.guards["ada"].orders[0].args["rest"] == 4


def test_a_python_tree_is_read_only_and_can_be_saved_as_json(edit):
    Path("nodes.py").write_text(NODES)
    user = edit(trees=["nodes.py"])
    user.press("ctrl+o", *"lunch", "return", "down", "down", "ctrl+c", "delete")
    assert "nodes.py:10" in user.text()
    assert "read-only" in user.text("toast")
    user.press("j", "return", "down", "ctrl+v", "a", *"lunch")
    assert "your condition" in user.text("palette")
    assert "Whether it is time for lunch." in user.text("palette")
    user.press("escape", "ctrl+s")
    assert (
        shape(json.loads(Path("trees/lunch_copy.json").read_text())["root"])
        == "sequence(is_hungry wait is_hungry)"
    )


def test_a_tree_alone_is_started_and_reopened_with_its_subtrees(edit):
    user = edit("nap.json")
    user.press("down", "down", "a", *"wait", "return", "2", "return", "e", *"doze", "return", "ctrl+s")
    assert "wait" in [it.type for it in user.session.moment.sections[0].outline.nodes]
    assert not edit("nap.json").project.faults


def test_a_broken_tree_opens_and_can_be_mended(edit):
    path = Path("trees/rounds.json")
    path.write_text(path.read_text().replace('"wait"', '"wiat"'))
    user = edit()
    user.click("status")
    user.press("y", *"wait", "return")
    assert shape(running(user)) == "repeat(sequence(move_to wait selector(say)))"
