"""The node reference, generated from the nodes' signatures: for a terminal, a manual or a type checker."""

import keyword
import textwrap
import typing
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from ..errors import printable
from .blueprint import Tree
from .drawing import literal, signature
from .fields import Field, Position, describe
from .kinds import Kind

_HEADINGS = {
    "composite": "Composites",
    "decorator": "Decorators",
    "condition": "Conditions",
    "action": "Actions",
    "py_trees": "py_trees behaviours",
}
_MARKDOWN_INTRODUCTION = """\
# Node reference

Every node also takes `name` and `comment`. Any field can be a reference such as `"{post}"`; see
[Trees](trees.md). In Python the same nodes are in `btstealth.nodes`, where `while` and `as` are spelled
`while_` and `as_`.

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


def _by_category(kinds: Iterable[Kind]) -> dict[str, list[Kind]]:
    ordered = sorted(kinds, key=lambda kind: kind.name)
    groups = {title: [kind for kind in ordered if kind.category == key] for key, title in _HEADINGS.items()}
    return {title: group for title, group in groups.items() if group}


def as_text(kinds: Iterable[Kind]) -> str:
    lines = []
    for heading, group in _by_category(kinds).items():
        lines += [heading, ""]
        for kind in group:
            lines.append(f"  {kind.name}({', '.join([*kind.slots, *map(signature, kind.fields.values())])})")
            lines += [*textwrap.wrap(kind.doc, 100, initial_indent=" " * 6, subsequent_indent=" " * 6), ""]
    return "\n".join(map(printable, lines)).rstrip()


def as_markdown(kinds: Iterable[Kind], trees: Iterable[Tree]) -> str:
    lines = [_MARKDOWN_INTRODUCTION]
    for heading, group in _by_category(kinds).items():
        lines += [f"## {heading}", ""]
        for kind in group:
            lines += _entry(kind.name, kind.doc, kind.slots, kind.fields.values())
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


def as_stub(kinds: Iterable[Kind]) -> str:
    return "\n".join([_STUB_HEADER, *sorted(map(_stub, kinds))]).rstrip()


def _stub(kind: Kind) -> str:
    parameters = [f"{'*' * (slot == 'children')}{slot}: Spec | Leaf" for slot in kind.slots]
    keyword_only = kind.slots == ("children",)
    follows_default = False
    for field in kind.fields.values():
        if not keyword_only and (kind.slots or (follows_default and field.required)):
            parameters.append("*")
            keyword_only = True
        follows_default |= not field.required
        default = "" if field.required else f" = {_python_default(field.default)}"
        parameters.append(f"{python_name(field.name)}: {_python_type(field.annotation)}{default}")
    parameters += [*([] if keyword_only else ["*"]), "name: str | None = None", "comment: str = ..."]
    doc = textwrap.indent(kind.doc.replace("\\", "\\\\").replace('"', '\\"'), "    ").strip()
    return f'def {python_name(kind.name)}({", ".join(parameters)}) -> Spec:\n    """{doc}"""\n'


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
