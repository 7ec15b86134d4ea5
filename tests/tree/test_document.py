"""Editing a tree file, finished or not."""

import difflib
import json
import random
from pathlib import Path

import pytest
from tree.spies import SPIES, agent, node, spy, ticks, tree_of

from btstealth.errors import InputError
from btstealth.guard.library import guard_library
from btstealth.tree import TREE, Library, TreeDocument

FOLDER = Path(__file__).parents[2] / "trees"
LIBRARY = guard_library(SPIES)
CHASE = json.loads((FOLDER / "chase.json").read_text())
STYLES = {
    "as bundled": (FOLDER / "chase.json").read_text(),
    "one line": json.dumps(CHASE),
    "tabs, CRLF and a BOM": "\ufeff" + json.dumps(CHASE, indent="\t").replace("\n", "\r\n"),
}


def named(document, name):
    return next(it.id for it in document.nodes.values() if it.fields.get("name") == name and it.id)


def changed_lines(before, after):
    lines = difflib.ndiff(before.text.splitlines(), after.text.splitlines())
    return [line for line in lines if line[0] in "+-"]


def document_of(root, **header):
    return TreeDocument.new({"name": "main", **header, "root": root}, LIBRARY)


@pytest.mark.parametrize("style", STYLES)
def test_an_unchanged_or_restored_document_has_the_same_bytes(style, tmp_path):
    (file := tmp_path / "chase.json").write_bytes(original := STYLES[style].encode())
    document = TreeDocument.read(file, LIBRARY)
    assert (document.to_bytes(), document.faults) == (original, {})
    pursue = named(document, "pursue")
    parent = document[pursue].parent
    position = document[parent].children.index(pursue)
    longer = document.insert(pursue, node("sequence", node("idle")), 1)
    assert longer.delete(longer.added).to_bytes() == original
    assert document.set_disabled(pursue).set_disabled(pursue, False).to_bytes() == original
    assert document.move(pursue, parent, 0).move(pursue, parent, position).to_bytes() == original
    wrapped = document.wrap(pursue, "invert")
    assert wrapped.unwrap(wrapped.added).to_bytes() == original


def test_an_edit_changes_only_its_own_lines():
    document = TreeDocument(STYLES["as bundled"], LIBRARY)
    pursue = named(document, "pursue")
    assert changed_lines(document, document.insert(pursue, node("wait", seconds=1), 1)) == [
        '+         {"type": "wait", "seconds": 1},'
    ]
    assert changed_lines(document, document.change_type(pursue, "parallel"))[1:] == [
        '+       {"type": "parallel", "name": "pursue", "children": ['
    ]
    assert changed_lines(document, document.set_field(TREE, "cooldown", 2)) == ['+   "cooldown": 2,']
    assert changed_lines(document, document.set_param("target", {"type": "any"}))[1:] == [
        '+     "target": {"type": "any"},'
    ]


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.json")), ids=lambda file: file.stem)
def test_a_new_document_is_as_compact_as_a_bundled_tree(file):
    written = TreeDocument.new(json.loads(text := file.read_text()), LIBRARY).text
    assert json.loads(written) == json.loads(text)
    assert written.count("\n") <= text.count("\n") + 1


def test_a_tree_is_built_from_nothing_with_each_fault_on_its_node():
    document = TreeDocument.new({"name": "main"}, LIBRARY)
    assert [fault.cause for fault in document.faults[TREE]] == ['the tree has no "root"']
    document = document.insert(TREE, {"type": "sequence"})
    document = document.insert(top := document.added, {"type": "timeout", "seconds": -1})
    document = document.insert(top, {"type": "wiat"}, 0).insert(top, node("idle"))
    typo, timeout, _ = document[top].children
    assert {id_: [fault.key for fault in faults] for id_, faults in document.faults.items()} == {
        typo: ["type"],
        timeout: ["seconds", None],
    }
    assert not document.can_run
    document = (
        document.change_type(typo, "succeed").set_field(timeout, "seconds", 1).insert(timeout, spy("a"))
    )
    assert document.can_run
    assert ticks(Library([*SPIES, document.definition]).tree("main").build(agent(), dt=1), 2) == "RF"


def test_what_an_edit_breaks_in_another_tree_is_a_fault_of_this_one():
    document = TreeDocument.read(FOLDER / "hunt.json", LIBRARY).set_param("pace", {"type": "number"})
    assert all("needs the argument 'pace'" in fault.cause for fault in document.faults[TREE])


def test_a_child_keeps_its_case():
    document = document_of(node("switch", *map(spy, "abc"), value="x", cases=["a", "b", "c"]))
    a, b, _ = document[1].children
    edited = document.move(a, 1).delete(b).insert(1, spy("d"), 1)
    assert [edited[it].fields["label"] for it in edited[1].children] == ["c", "d", "a"]
    assert edited[1].fields["cases"] == ["c", None, "a"]


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        (node("sequence", node("no such node", disabled=True), node("succeed")), "S"),
        (node("selector", node("succeed", disabled=True), node("idle", disabled=False)), "R"),
        (node("parallel", node("succeed", disabled=True), node("idle"), succeed="one"), "R"),
        (node("switch", node("idle", disabled=True), node("succeed"), value=1, cases=[1]), "F"),
        (node("invert", node("idle", disabled=True)), "S"),
    ],
)
def test_a_disabled_branch_is_left_out_or_else_fails(root, expected):
    assert ticks(tree_of(root).build(), 1) == expected


def test_an_edit_that_would_lose_something_is_refused():
    document = document_of(node("sequence", node("invert", spy("a")), spy("b")))
    for edit in (
        lambda: document.change_type(1, "invert"),
        lambda: document.move(1, 2),
        lambda: document.insert(2, spy("c")),
        lambda: document.insert(1, spy("c"), 3),
        lambda: document.set_field(1, "children", []),
        lambda: document.set_field(3, "label", float("nan")),
        lambda: document.delete(TREE),
        lambda: document.delete(99),
        lambda: TreeDocument("[]", LIBRARY),
    ):
        with pytest.raises(InputError):
            edit()


@pytest.mark.parametrize("style", STYLES)
def test_every_node_keeps_its_id_through_any_edits(style):
    document, dice, made = TreeDocument(STYLES[style], LIBRARY), random.Random(style), 0
    for id_ in list(document.nodes)[1:]:
        document = document.set_field(id_, "comment", id_)
    types = ["sequence", "switch", "while", "force", "wait", "subtree"]
    for step in range(200):
        one, other = dice.choices(list(document.nodes), k=2)
        edit, *arguments = dice.choice(
            [
                ("insert", one, {"type": dice.choice([*types, "unknown"])}),
                ("move", one, other, dice.choice([None, 0])),
                ("wrap", one, dice.choice(types)),
                ("change_type", one, dice.choice(types)),
                ("set_field", one, dice.choice(["name", "cases"]), dice.choice(['"}\n\ud800', [1, {}]])),
                ("set_disabled", one, dice.random() < 0.3),
                ("unwrap", one),
                ("delete", one if len(document.branch(one)) < 4 else TREE),
            ]
        )
        try:
            edited = getattr(document, edit)(*arguments)
        except InputError:
            continue
        lost = {"delete": document.branch(one), "unwrap": [one]}.get(edit, [])
        new = [edited.added] if edit in ("insert", "wrap") else []
        assert sorted(edited.nodes) == sorted({*document.nodes, *new} - {*lost})
        document, made = edited.set_field(new[0], "comment", new[0]) if new else edited, made + 1
        assert all(it.fields["comment"] == it.id for it in document.nodes.values() if it.id)
        assert json.loads(document.to_bytes()) == document[TREE].written
        assert step % 10 or document.faults.keys() <= document.nodes.keys()
    assert made > 80
