"""Where each value stands in a JSON text, and how a tree is laid out as text."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

SLOTS = ("condition", "child", "children")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}]|[^\s\[\]{},:"]+')


@dataclass(eq=False, slots=True)
class Span:
    """A value at `text[start:end]`. As a member of an object, it begins earlier, with its key."""

    key: str | int
    begins: int
    start: int
    end: int
    items: list["Span"] = field(default_factory=list)

    def get(self, key: str | int) -> "Span | None":
        if isinstance(key, int):
            return self.items[key] if key < len(self.items) else None
        return next((item for item in reversed(self.items) if item.key == key), None)


def spans_of(text: str) -> Span:
    """The spans of a text that is known to be JSON. The `json` module keeps no positions."""
    open_spans = [outside := Span(0, 0, 0, 0)]
    key = None
    for token in _TOKEN.finditer(text):
        parent, start = open_spans[-1], token.start()
        if text[start] in "]}":
            open_spans.pop().end = token.end()
        elif key is None and parent is not outside and text[parent.start] == "{":
            key = token
        else:
            name, begins = (json.loads(key[0]), key.start()) if key else (len(parent.items), start)
            parent.items.append(span := Span(name, begins, start, token.end()))
            open_spans += [span] if text[start] in "[{" else []
            key = None
    return outside.items[0]


class Verbatim(str):
    """A node's text, to be laid out as it is. Its later lines are indented from its first."""


def literal(value: Any) -> str:
    """A value as it is written in a tree file, on one line."""
    text = json.dumps(value, ensure_ascii=False, default=lambda it: msgspec.to_builtins(it, enc_hook=repr))
    return (
        text if text.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    )


def indented(text: str, indent: str) -> str:
    """With every line but the first moved in."""
    return text.replace("\n", f"\n{indent}")


def node_text(node: Any, step: str = "  ") -> str:
    """A line for each node, and one to close each that has lines below it."""
    if not isinstance(node, dict):
        return node if isinstance(node, Verbatim) else literal(node)
    members, closing = [], "}"
    for key, value in node.items():
        text, closing = f" {literal(value)}" if key not in SLOTS else "", "}"
        if key == "children" and isinstance(value, list | tuple) and value:
            lines = ",\n".join([node_text(child, step) for child in value])
            text = " [" + indented(f"\n{lines}", step) + "\n]"
        elif key in SLOTS:
            text = node_text(value, step)
            text, closing = (indented(f"\n{text}", step), "\n}") if "\n" in text else (f" {text}", "}")
        members.append(f"{literal(str(key))}:{text}")
    return "{" + ", ".join(members) + closing


def tree_text(tree: dict[str, Any]) -> str:
    """A whole file, as the bundled trees are laid out."""

    def value_text(key: str, value: Any) -> str:
        if key == "params" and isinstance(value, dict) and len(value) > 1:
            return _a_line_each({name: literal(it) for name, it in value.items()})
        return node_text(value) if key == "root" else literal(value)

    return _a_line_each({key: value_text(key, value) for key, value in tree.items()})


def _a_line_each(members: dict[str, str]) -> str:
    lines = ",\n".join(f"{literal(key)}: {text}" for key, text in members.items())
    return "{" + indented(f"\n{lines}", "  ") + "\n}"
