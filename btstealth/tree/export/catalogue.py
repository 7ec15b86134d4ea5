"""The node reference, generated from the nodes' signatures: for a terminal, a manual or a type checker."""

import keyword
import textwrap
import typing
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from ...errors import printable
from ..definition.blueprint import NodeType
from ..definition.fields import Field, Position, describe
from ..definition.json_text import literal
from ..runtime.instance import Tree
from .drawing import signature

_HEADINGS = {
    "composite": "Composites",
    "decorator": "Decorators",
    "condition": "Conditions",
    "action": "Actions",
    "py_trees": "py_trees behaviours",
}
_MARKDOWN_INTRODUCTION = """\
# Node reference

Every node also takes `name`, `comment` and `disabled`. Any field can be a reference such as `"{post}"`; see
[Trees](trees.md). In Python the same nodes are in `btstealth.nodes`, where `while` and `as` are spelled
`while_` and `as_`.

A node described with "whether" succeeds if that is true, and fails otherwise. A node that finds something
writes it to the blackboard key that `into` names.

This page is the output of `btstealth nodes --format markdown`. Add `--trees PATH` to list your own too.
"""
_STUB_HEADER = """\
# The output of `btstealth nodes --format stub`, which lets editors complete and check `btstealth.nodes`.
# fmt: off
# ruff: noqa
import builtins
from typing import Any, Literal

from .tree import Leaf, Position, Spec
"""


def _by_category(node_types: Iterable[NodeType]) -> dict[str, list[NodeType]]:
    ordered = sorted(node_types, key=lambda node_type: node_type.name)
    groups = {
        title: [node_type for node_type in ordered if node_type.category == key]
        for key, title in _HEADINGS.items()
    }
    return {title: group for title, group in groups.items() if group}


def as_text(node_types: Iterable[NodeType]) -> str:
    lines = []
    for heading, group in _by_category(node_types).items():
        lines += [heading, ""]
        for node_type in group:
            parameters = [*node_type.slots, *map(signature, node_type.fields.values())]
            lines.append(f"  {node_type.name}({', '.join(parameters)})")
            lines += [
                *textwrap.wrap(node_type.doc, 100, initial_indent=" " * 6, subsequent_indent=" " * 6),
                "",
            ]
    return "\n".join(map(printable, lines)).rstrip()


def as_markdown(node_types: Iterable[NodeType], trees: Iterable[Tree]) -> str:
    lines = [_MARKDOWN_INTRODUCTION]
    for heading, group in _by_category(node_types).items():
        lines += [f"## {heading}", ""]
        for node_type in group:
            lines += _entry(node_type.name, node_type.doc, node_type.slots, node_type.fields.values())
    if trees := sorted(trees, key=lambda tree: tree.name):
        lines += ["## Trees", ""]
    for tree in trees:
        about = f"{tree.description} Priority {tree.priority}{', an alert' if tree.alert else ''}."
        lines += _entry(tree.name, about.strip(), (), tree.params.values())
    return "\n".join(lines).rstrip()


def _entry(name: str, doc: str, slots: tuple[str, ...], fields: Iterable[Field]) -> list[str]:
    rows = [(slot, "list of nodes" if slot == "children" else "node", "required") for slot in slots]
    for field in fields:
        default = "required" if field.required else f"`{literal(field.default)}`"
        rows.append((field.name, describe(field.annotation), default))
    table = [" | ".join(cell.replace("|", "\\|") for cell in (f"`{row[0]}`", *row[1:])) for row in rows]
    header = ["| field | type | default |", "|---|---|---|"]
    return [f"### `{name}`", "", doc, "", *([*header, *(f"| {row} |" for row in table), ""] if rows else [])]


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def as_stub(node_types: Iterable[NodeType]) -> str:
    return "\n".join([_STUB_HEADER, *sorted(map(_stub, node_types))]).rstrip()


def _stub(node_type: NodeType) -> str:
    parameters = [f"{'*' * (slot == 'children')}{slot}: Spec | Leaf" for slot in node_type.slots]
    keyword_only = node_type.slots == ("children",)
    follows_default = False
    for field in node_type.fields.values():
        if not keyword_only and (node_type.slots or (follows_default and field.required)):
            parameters.append("*")
            keyword_only = True
        follows_default |= not field.required
        default = "" if field.required else f" = {_python_default(field.default)}"
        parameters.append(f"{python_name(field.name)}: {_python_type(field.annotation)}{default}")
    parameters += [*([] if keyword_only else ["*"]), "name: str | None = None", "comment: str = ..."]
    doc = textwrap.indent(node_type.doc.replace("\\", "\\\\").replace('"', '\\"'), "    ").strip()
    return f'def {python_name(node_type.name)}({", ".join(parameters)}) -> Spec:\n    """{doc}"""\n'


def _python_default(value: Any) -> str:
    return repr(value) if type(value) in (str, int, float, bool, type(None)) else "..."


def _python_type(annotation: Any) -> str:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    options = Field("", annotation).options
    if annotation == Position:
        return "Position"
    if len(options) > 1:
        return " | ".join(map(_python_type, options))
    if origin is Annotated:
        return _python_type(arguments[0])
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, arguments))}]"
    if origin in (list, dict):
        return f"builtins.{origin.__name__}[{', '.join(map(_python_type, arguments))}]"
    if annotation is type(None):
        return "None"
    return str(annotation.__name__) if annotation in (str, int, float, bool) else "Any"
