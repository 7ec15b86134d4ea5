"""A tree as text, JSON, Graphviz dot or Mermaid. Whatever is in its names stays text in each of them."""

from collections.abc import Callable
from typing import Any

from ...errors import printable
from ..definition.fields import Field, describe
from ..definition.json_text import literal, tree_text
from ..runtime.instance import Tree

Row = dict[str, Any]
_DOT_SHAPES = {"tree": "tab", "composite": "box", "decorator": "hexagon", "condition": "ellipse"}
_MERMAID_SHAPES = {"tree": "[[]]", "composite": "[]", "decorator": "{{}}", "condition": "([])"}


def signature(field: Field) -> str:
    default = "" if field.required else f" = {literal(field.default)}"
    return f"{field.name}: {describe(field.annotation)}{default}"


def _label(row: Row, tree: Tree) -> list[str]:
    """The node's title, then a line for each field."""
    if row["parent"] is None:
        return [printable(line) for line in (tree.name, *map(signature, tree.params.values()))]
    title = row["type"] if row["name"] == row["type"] else f"{row['name']} ({row['type']})"
    fields = (f"{name}={literal(value)}" for name, value in row["fields"].items())
    return [printable(line) for line in (title, *fields)]


def as_text(tree: Tree) -> str:
    rows = tree.outline()
    last_child = {row["parent"]: row["index"] for row in rows}
    indents, lines = {0: ""}, []
    for row in rows:
        branch = ""
        if row["parent"] is not None:
            is_last, above = last_child[row["parent"]] == row["index"], indents[row["parent"]]
            branch = above + ("`- " if is_last else "|- ")
            indents[row["index"]] = above + ("   " if is_last else "|  ")
        lines.append(branch + "  ".join(_label(row, tree)))
    return "\n".join(lines)


def as_json(tree: Tree) -> str:
    return tree_text(tree.to_json())


def as_dot(tree: Tree) -> str:
    lines = ["digraph tree {", "  ordering=out;", '  node [fontname="Helvetica"];']
    for row in tree.outline():
        escaped = (
            it.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for it in _label(row, tree)
        )
        label = "\\n".join(escaped)
        shape = _DOT_SHAPES.get(row["category"], "box, style=rounded")
        lines.append(f'  n{row["index"]} [label="{label}", shape={shape}];')
        if row["parent"] is not None:
            lines.append(f"  n{row['parent']} -> n{row['index']};")
    return "\n".join([*lines, "}"])


def as_mermaid(tree: Tree) -> str:
    lines = ["flowchart TD"]
    for row in tree.outline():
        escaped = (
            "".join(c if c.isalnum() or c in " .,=" else f"#{ord(c)};" for c in it)
            for it in _label(row, tree)
        )
        brackets = _MERMAID_SHAPES.get(row["category"], "()")
        half = len(brackets) // 2
        lines.append(f'  n{row["index"]}{brackets[:half]}"{"<br>".join(escaped)}"{brackets[half:]}')
        if row["parent"] is not None:
            lines.append(f"  n{row['parent']} --> n{row['index']}")
    return "\n".join(lines)


FORMATS: dict[str, Callable[[Tree], str]] = {
    "text": as_text,
    "json": as_json,
    "dot": as_dot,
    "mermaid": as_mermaid,
}
