"""What can be done to a tree and its nodes."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from btstealth.errors import InputError
from btstealth.tree import TREE, TreeDocument
from btstealth.tree.definition.blueprint import NodeType
from btstealth.tree.definition.fields import PARAM_TYPES
from btstealth.tree.definition.json_text import node_text
from btstealth.tree.export.drawing import signature

from ..kit import clipboard, theme
from ..kit.controls import Form, TextField
from ..kit.palette import Palette, PaletteRow
from .documents.values import value_at
from .model import entries, nodes
from .model.project import new_tree
from .state import Editor

LOOKS = {
    "composite": ("branch", theme.VIOLET),
    "decorator": ("diamond", theme.TEAL),
    "condition": ("ring", theme.AMBER),
    "action": ("square", theme.BLUE),
}


def look_of(node_type: NodeType | None) -> tuple[str, theme.Colour]:
    if node_type is None:
        return "warning", theme.RED
    icon, colour = LOOKS.get(node_type.category, LOOKS["action"])
    return theme.NODE_ICONS.get(node_type.name, icon), colour


def _title(editor: Editor) -> str:
    node = editor.document[editor.node]
    return str(node.fields.get("name") or node.type)


# Trees


def show_trees(editor: Editor) -> None:
    """At first, the order of the selected guard."""
    order = value_at(editor.entry.values, ("order", "type")) if editor.entry else None
    if not editor.tree:
        editor.select(tree=order if isinstance(order, str) else next(iter(editor.project.tree_files), ""))
    editor.select(tab="Trees")


def open_tree(editor: Editor, name: str) -> None:
    editor.select(tab="Trees", tree=name, node=TREE)


def choose_tree(editor: Editor) -> None:
    project, rows = editor.project, []
    for name in sorted({*project.library.trees, *project.tree_files}):
        if tree := project.tree(name):
            note = tree.path.name if tree.path else "Python" if tree.is_python else "bundled"
            about = str(tree.document[TREE].fields.get("description", ""))
            rows.append(PaletteRow(name, partial(open_tree, editor, name), note, about, "tree"))
    rows.sort(key=lambda row: row.note == "bundled")
    editor.palette = Palette("Open a tree", rows)


def open_subtree(editor: Editor) -> None:
    name = nodes.tree_named_by(editor.document[editor.node])
    if not (isinstance(name, str) and editor.project.tree(name)):
        raise InputError("This node names no tree to open.")
    open_tree(editor, name)


def _ask_name(editor: Editor, title: str, about: str, first: str, make: Callable[[str], None]) -> None:
    def submit(typed: dict[str, str]) -> None:
        if not re.fullmatch(r"\w{1,80}", name := typed["name"].strip()):
            raise InputError("A name is made of letters, digits and underscores.")
        if name in editor.project.library.nodes or editor.project.tree(name):
            raise InputError(f"There is a tree or a node called {name} already.")
        make(name)

    editor.state.ask(Form(title, about, {"name": TextField(first)}, "Create", submit))


def create_order(editor: Editor) -> None:
    guard = editor.entry if editor.entry and editor.entry.table == "guards" else None

    def make(name: str) -> None:
        project, gesture = editor.project, object()
        editor.edit(
            f"New tree {name}",
            project.with_new_tree(TreeDocument.new(new_tree(name), project.library)),
            gesture,
        )
        if guard:
            scenario = entries.with_values(project, guard, {("order",): {"type": name}})[0]
            editor.edit(f"New order {name}", {project.path: scenario}, gesture)
        open_tree(editor, name)
        editor.select(node=max(editor.document.nodes))

    about = (
        f"It becomes the standing order of {guard.name}."
        if guard
        else "Use it as an order, a brain or a subtree."
    )
    _ask_name(editor, "New tree", about, "", make)


def copy_as_json(editor: Editor) -> None:
    project, document = editor.project, editor.document
    is_python = editor.tree and editor.tree.is_python
    written = (
        project.library.tree(editor.selection.tree).to_json() if is_python else document.definition.document
    )

    def make(name: str) -> None:
        editor.edit(
            f"Copy to {name}",
            project.with_new_tree(TreeDocument.new(written | {"name": name}, project.library)),
        )
        open_tree(editor, name)

    _ask_name(editor, "Save as JSON", "The copy is yours to edit.", f"{editor.selection.tree}_copy", make)


def extract(editor: Editor) -> None:
    if (node := editor.node) == TREE:
        raise InputError("Select a branch to extract.")

    def make(name: str) -> None:
        document, subtree = nodes.extracted(editor.document, node, name)
        editor.edit_tree(f"Extract {name}", document, also=editor.project.with_new_tree(subtree))
        editor.select(node=document.added)

    first = re.sub(r"\W+", "_", str(editor.document[node].fields.get("name", "")))
    _ask_name(editor, "Extract a subtree", "The branch moves to a file of its own.", first, make)


def add_parameter(editor: Editor) -> None:
    def make(kind: str, typed: dict[str, str]) -> None:
        name = typed["name"].strip()
        if not name.isidentifier() or name in nodes.references_in(editor.document):
            raise InputError("A name is made of letters, digits and underscores, and is not yet in use.")
        param = {"type": kind, "default": nodes.FIRST_DEFAULTS.get(kind)}
        editor.edit_tree(f"Add parameter {name}", editor.document.set_param(name, param))
        editor.select(node=TREE)

    def ask(kind: str) -> None:
        about = "Nodes read it as {name}, and each guard can give its own."
        editor.state.ask(
            Form(f"New parameter: {kind}", about, {"name": TextField()}, "Add", partial(make, kind))
        )

    editor.palette = Palette("The parameter's type", [PaletteRow(it, partial(ask, it)) for it in PARAM_TYPES])


# Nodes


def _choose_type(
    editor: Editor, hint: str, use: Callable[[str], None], fits: Callable[[NodeType], bool] = bool
) -> None:
    rows = []
    for name, node_type in editor.document.library.nodes.items():
        if fits(node_type):
            about = "\n".join([node_type.plain_doc, "", *map(signature, node_type.fields.values())])
            is_bundled = node_type.source.__module__.startswith("btstealth.")
            note = node_type.category if is_bundled else f"your {node_type.category}"
            rows.append(PaletteRow(name, partial(use, name), note, about, *look_of(node_type)))
    editor.palette = Palette(hint, sorted(rows, key=lambda row: not row.note.startswith("your")))


def _select_new(editor: Editor, node: int) -> None:
    """Then on to the first value that it cannot do without."""
    editor.select(node=node)
    editor.folded[editor.selection.tree].discard(editor.document[node].parent or TREE)
    editor.type_in_first_missing()


def _put_in(editor: Editor, name: str, written: dict[str, Any]) -> None:
    editor.edit_tree(name, document := nodes.inserted(editor.document, editor.node, written))
    _select_new(editor, document.added)


def insert(editor: Editor) -> None:
    _choose_type(editor, "Insert a node", lambda name: _put_in(editor, f"Insert {name}", {"type": name}))


def wrap(editor: Editor) -> None:
    def use(name: str) -> None:
        editor.edit_tree(
            f"Wrap {_title(editor)} in {name}", document := editor.document.wrap(editor.node, name)
        )
        _select_new(editor, document.added)

    _choose_type(editor, f"Wrap {_title(editor)} in", use, lambda it: bool(it.slots))


def unwrap(editor: Editor) -> None:
    children = editor.document[editor.node].children
    editor.edit_tree(f"Unwrap {_title(editor)}", editor.document.unwrap(editor.node))
    editor.select(node=children[0])


def change_type(editor: Editor) -> None:
    def use(name: str) -> None:
        editor.edit_tree(f"Change {_title(editor)} to {name}", editor.document.change_type(editor.node, name))
        _select_new(editor, editor.node)

    count = len(editor.document[editor.node].children)
    _choose_type(
        editor,
        f"Change {_title(editor)} to",
        use,
        lambda it: "children" in it.slots or len(it.slots) >= count,
    )


def delete(editor: Editor, verb: str = "Delete") -> None:
    document, node = editor.document, editor.node
    parent = document[node].parent or TREE
    siblings = document[parent].children
    editor.edit_tree(f"{verb} {_title(editor)}", shorter := document.delete(node))
    left = shorter[parent].children
    editor.select(node=left[min(siblings.index(node), len(left) - 1)] if left else parent)


def copy(editor: Editor) -> None:
    if editor.node == TREE:
        raise InputError("Select a node to copy.")
    clipboard.copy(node_text(editor.document[editor.node].written))


def cut(editor: Editor) -> None:
    copy(editor)
    delete(editor, "Cut")


def paste(editor: Editor) -> None:
    try:
        written = json.loads(clipboard.paste())
        name = f"Paste {written['type']}"
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError('The clipboard holds no node, such as {"type": "wait", "seconds": 1}.') from None
    _put_in(editor, name, written)


def duplicate(editor: Editor) -> None:
    document, node = editor.document, editor.document[editor.node]
    if node.parent is None:
        raise InputError("Select a node to duplicate.")
    if "children" not in document[node.parent].slots:
        document = document.wrap(node.id, "sequence")
    parent = document[document[node.id].parent or TREE]
    document = document.insert(parent.id, node.written, parent.children.index(node.id) + 1)
    editor.edit_tree(f"Duplicate {_title(editor)}", document)
    editor.select(node=document.added)


def toggle_disabled(editor: Editor) -> None:
    was = editor.document[editor.node].disabled
    editor.edit_tree(
        f"{'Enable' if was else 'Disable'} {_title(editor)}",
        editor.document.set_disabled(editor.node, not was),
    )


def drop(editor: Editor, target: int, where: str) -> None:
    """Move the selected node "before", "after" or "into" another."""
    document, node = editor.document, editor.node
    if target != node:
        is_inside = where == "into"
        moved = (
            document.move(node, target)
            if is_inside
            else nodes.moved_beside(document, node, target, where == "after")
        )
        editor.edit_tree(f"Move {_title(editor)}", moved)
        editor.folded[editor.selection.tree].discard(moved[node].parent or TREE)


def _neighbour(editor: Editor, by: int) -> int | None:
    siblings = editor.document[editor.document[editor.node].parent or TREE].children
    index = siblings.index(editor.node) + by if editor.node in siblings else -1
    return siblings[index] if 0 <= index < len(siblings) else None


def reorder(editor: Editor, by: int) -> None:
    if neighbour := _neighbour(editor, by):
        drop(editor, neighbour, "after" if by > 0 else "before")


def indent(editor: Editor) -> None:
    if neighbour := _neighbour(editor, -1):
        drop(editor, neighbour, "into")


def outdent(editor: Editor) -> None:
    document, above = editor.document, editor.document[editor.node].parent
    while above and "children" not in document[document[above].parent or TREE].slots:
        above = document[above].parent
    if above:
        drop(editor, above, "after")


# Moving about


def rows_in_sight(editor: Editor) -> dict[int, int]:
    """Each node that no fold hides, with its depth."""
    folded, depths = editor.folded[editor.selection.tree], dict[int, int]()
    for node in editor.document.nodes.values():
        if node.parent is None or (node.parent in depths and node.parent not in folded):
            depths[node.id] = 0 if node.parent is None else depths[node.parent] + 1
    return depths


def select_next(editor: Editor, by: int) -> None:
    rows = list(rows_in_sight(editor))
    index = rows.index(editor.node) + by if editor.node in rows else 0
    editor.select(node=rows[max(0, min(index, len(rows) - 1))])


def fold(editor: Editor) -> None:
    node, folded = editor.document[editor.node], editor.folded[editor.selection.tree]
    if node.children and node.id not in folded and node.id != TREE:
        folded.add(node.id)
    else:
        editor.select(node=node.parent or TREE)


def unfold(editor: Editor) -> None:
    editor.folded[editor.selection.tree].discard(editor.node)
