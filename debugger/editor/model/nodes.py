"""Edits of a tree that take more than one step of its document, and the properties of its nodes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from msgspec import UNSET

from btstealth.errors import InputError
from btstealth.tree import TREE, DocumentNode, Key, TreeDocument, TreeName
from btstealth.tree.definition.fields import PARAM_TYPES, Field
from btstealth.tree.definition.validation import HEADER

from ..documents.values import KeyPath, value_at, with_value
from .properties import Property, argument_properties, with_tree_names

_REFERENCE = re.compile(r"\{((?:guard\.|squad\.)?\w+)\}")
# A new parameter has a default, so that the guards who run its tree carry on.
FIRST_DEFAULTS = {
    "number": 1, "integer": 1, "seconds": 1, "string": "", "boolean": False,
    "position": [1, 1], "positions": [], "list": [], "object": {}, "any": None,
}  # fmt: skip


def has_room(document: TreeDocument, node: int) -> bool:
    slots = document[node].slots
    return "children" in slots or len(document[node].children) < len(slots)


def inserted(document: TreeDocument, at: int, written: dict[str, Any]) -> TreeDocument:
    """Inside a node if it has room, and otherwise after it, in a new sequence if need be."""
    if has_room(document, at):
        return document.insert(at, written)
    node = document[at if at != TREE else document[TREE].children[0]]
    parent = document[node.parent or TREE]
    if "children" in parent.slots:
        return document.insert(parent.id, written, parent.children.index(node.id) + 1)
    if has_room(document, parent.id):
        return document.insert(parent.id, written)
    wrapped = document.wrap(node.id, "sequence")
    return wrapped.insert(wrapped.added, written)


def moved_beside(document: TreeDocument, node: int, neighbour: int, after: bool) -> TreeDocument:
    parent = document[document[neighbour].parent or TREE]
    if neighbour == TREE or "children" not in parent.slots:
        raise InputError(
            f"This {parent.type} has no room for another child. Wrap its child in a sequence first."
        )
    siblings = [it for it in parent.children if it != node]
    return document.move(node, parent.id, siblings.index(neighbour) + after)


def _params(document: TreeDocument) -> dict[str, Any]:
    params = document[TREE].fields.get("params")
    return params if isinstance(params, dict) else {}


def _keys_written(nodes: Iterable[DocumentNode]) -> list[str]:
    return [key for it in nodes if it.node_type for key in it.node_type.keys_written(it.fields)]


def references_in(document: TreeDocument) -> list[str]:
    """Its parameters, the keys that its nodes write, and the shared keys that it reads."""
    shared = [key for key in _REFERENCE.findall(document.text) if "." in key]
    return list(dict.fromkeys([*_params(document), *_keys_written(document.nodes.values()), *shared]))


def extracted(document: TreeDocument, node: int, name: str) -> tuple[TreeDocument, TreeDocument]:
    """The tree with a subtree in a branch's place, and that subtree, which takes what the branch read."""
    branch = [document[it] for it in document.branch(node)]
    written = _keys_written(branch)
    read = dict.fromkeys(key for it in branch for key in _REFERENCE.findall(str(it.fields)))
    taken = [key for key in read if "." not in key and key not in written]
    declared = {key: _params(document).get(key, {"type": "any"}) for key in taken}
    subtree = {"name": name} | ({"params": declared} if taken else {}) | {"root": document[node].written}
    call = {"type": "subtree", "tree": name} | (
        {"args": {key: f"{{{key}}}" for key in taken}} if taken else {}
    )
    return document.replace(node, call), TreeDocument.new(subtree, document.library)


def tree_named_by(node: DocumentNode) -> Any:
    """What a subtree or an order's node gives as its tree, or None."""
    fields = node.node_type.fields.items() if node.node_type else ()
    return next((node.fields.get(name) for name, field in fields if TreeName in field.options), None)


def node_properties(document: TreeDocument, id_: int) -> list[Property]:
    node, library, references = document[id_], document.library, references_in(document)
    own = list(HEADER) if id_ == TREE else list(node.node_type.fields.values()) if node.node_type else []
    labels = [Field(key, str, "") for key in ("name", "comment") if id_ != TREE]
    known = ["params", "disabled", "$schema", *(it.name for it in (*own, *labels))]
    found: list[Property] = []
    for field in (*own, *(Field(key, Any, None) for key in node.fields if key not in known), *labels):
        value, can_refer = node.fields.get(field.name, UNSET), id_ != TREE and field not in labels
        if field.name == "args" and not isinstance(value, str):
            found += argument_properties(library, tree_named_by(node), ("args",), value, references)
        else:
            names = references if Key in field.options else ()
            it = Property(
                (field.name,),
                field,
                value,
                names=names,
                references=references if can_refer and not names else None,
            )
            found.append(with_tree_names(it, library))
    for name, param in _params(document).items() if id_ == TREE else ():
        kind, path = value_at(param, ("type",)), ("params", name)
        found.append(
            Property(
                (*path, "type"),
                Field(f"{{{name}}}", str, "any"),
                kind,
                names=list(PARAM_TYPES),
                is_closed=True,
                heading="Parameters" * (name == next(iter(_params(document)))),
            )
        )
        default = Field("default", PARAM_TYPES.get(str(kind), Any) | None)
        found.append(Property((*path, "default"), default, value_at(param, ("default",)), indent=1))
    for fault in document.faults.get(id_, ()):
        if at := [index for index, it in enumerate(found) if it.path[0] == fault.key]:
            found[at[0]] = replace(found[at[0]], fault=fault.cause)
    return found


def with_property(document: TreeDocument, node: int, path: KeyPath, value: Any) -> TreeDocument:
    """A parameter goes with its type."""
    key = str(path[0])
    whole = with_value(document[node].fields.get(key, UNSET), path[1:], value)
    if node == TREE and key == "params":
        param = whole[name := str(path[1])]
        if path[2] == "type" and value in FIRST_DEFAULTS and "default" in param:
            param = param | {"default": FIRST_DEFAULTS[value]}
        return document.set_param(name, None if path[2] == "type" and value is UNSET else param)
    is_gone = whole is UNSET or (len(path) > 1 and whole == {})
    return document.clear_field(node, key) if is_gone else document.set_field(node, key, whole)
