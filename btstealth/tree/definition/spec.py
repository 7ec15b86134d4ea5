"""Nodes written as Python calls."""

import sys
from collections.abc import Callable
from typing import Any, Generic, ParamSpec

from .blueprint import NodeType

P = ParamSpec("P")


class Spec(dict[str, Any]):
    """A node written in Python: its JSON form, and where it was written."""

    def __init__(self, node_type: NodeType, positional: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        super().__init__(type=node_type.name)
        self.node_type = node_type
        self.file, self.line = caller()
        if node_type.slots == ("children",):
            given = {"children": list(positional)} if positional or "children" not in keywords else {}
        else:
            names = node_type.slots or tuple(node_type.fields)
            if len(positional) > len(names):
                raise TypeError(f"{node_type.name} takes at most {len(names)} positional arguments")
            given = dict(zip(names, positional, strict=False))
        for key, value in keywords.items():
            if key.removesuffix("_") in given:
                raise TypeError(f"{node_type.name} got two values for {key!r}")
            if key != "name" or value is not None:
                given[key.removesuffix("_")] = value
        self.update(sorted(given.items(), key=lambda item: (item[0] != "name", item[0] in node_type.slots)))

    def named(self, name: str) -> "Spec":
        """Give the node the name that logs and the debugger show."""
        self["name"] = name
        return self


def caller() -> tuple[str, int]:
    """The file and line of the nearest call from outside this package."""
    frame = sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith("btstealth.tree."):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


class NodeFactory(Generic[P]):
    """Call it with a node's fields to put that node in a tree. `function` is the undecorated original."""

    def __init__(self, node_type: NodeType) -> None:
        self.node_type = node_type
        self.function: Callable[..., Any] = node_type.source
        self.__name__ = node_type.name
        self.__doc__ = node_type.doc

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Spec:
        return Spec(self.node_type, args, kwargs)

    def __repr__(self) -> str:
        return f"<{self.node_type.category} {self.node_type.name}>"
