"""A kind of node: the one signature behind its JSON form, checks, schema and reference entry."""

import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, ParamSpec

from .fields import Field

if TYPE_CHECKING:
    from .node import Node

P = ParamSpec("P")
COMMON_KEYS = ("type", "name", "comment")


@dataclass(frozen=True, eq=False)
class Kind:
    """`source` is the function or class as written; `slots` are the keys that hold other nodes."""

    name: str
    category: str
    source: Any
    node_class: type["Node"]
    fields: dict[str, Field]
    slots: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        name: str,
        category: str,
        source: Any,
        node_class: type["Node"],
        fields: Iterable[Field],
        slots: tuple[str, ...] = (),
    ) -> "Kind":
        by_name = {field.name: field for field in fields}
        for reserved in (*COMMON_KEYS, "child", "children"):
            if reserved in by_name:
                raise TypeError(f"{name} cannot have a field called {reserved!r}: every node has that key")
        return cls(name.removesuffix("_"), category, source, node_class, by_name, slots)

    @property
    def inline(self) -> bool:
        """Whether it was made from a lambda, and so has no name by which to find it."""
        return not self.source.__name__.isidentifier()

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.source.__doc__ or "")


class Spec(dict[str, Any]):
    """A node written in Python: its JSON form, and where it was written."""

    def __init__(self, kind: Kind, positional: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        super().__init__(type=kind.name)
        self.kind = kind
        self.file, self.line = caller()
        if kind.slots == ("children",):
            given = {"children": list(positional)} if positional or "children" not in keywords else {}
        else:
            names = kind.slots or tuple(kind.fields)
            if len(positional) > len(names):
                raise TypeError(f"{kind.name} takes at most {len(names)} positional arguments")
            given = dict(zip(names, positional, strict=False))
        for key, value in keywords.items():
            if key.removesuffix("_") in given:
                raise TypeError(f"{kind.name} got two values for {key!r}")
            if key != "name" or value is not None:
                given[key.removesuffix("_")] = value
        self.update(sorted(given.items(), key=lambda item: (item[0] != "name", item[0] in kind.slots)))

    def named(self, name: str) -> "Spec":
        """Give the node the name that logs and the debugger show."""
        self["name"] = name
        return self


def caller() -> tuple[str, int]:
    """The file and line of the nearest call from outside this package."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


class Maker(Generic[P]):
    """Call it with a node's fields to put that node in a tree. `function` is the undecorated original."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.function: Callable[..., Any] = kind.source
        self.__name__ = kind.name
        self.__doc__ = kind.doc

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Spec:
        return Spec(self.kind, args, kwargs)

    def __repr__(self) -> str:
        return f"<{self.kind.category} {self.kind.name}>"
