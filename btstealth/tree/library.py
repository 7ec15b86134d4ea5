"""The nodes and trees that one world can use."""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import Fault, InputError, did_you_mean
from . import basics, composites, decorators
from .blueprint import Tree
from .checking import Checker
from .fields import class_fields, snake_case
from .kinds import Kind
from .node import Composite, Node
from .sources import Findings, Source, anchored, stamp
from .structure import Structure


def _built_in(node_class: type[Node]) -> Kind:
    modules = (composites.__name__, decorators.__name__)
    fields = class_fields(owner for owner in reversed(node_class.__mro__) if owner.__module__ in modules)
    category = "composite" if issubclass(node_class, Composite) else "decorator"
    return Kind.of(
        snake_case(node_class.__name__), category, node_class, node_class, fields, node_class.slots
    )


_BUILT_IN = [
    _built_in(value)
    for module in (composites, decorators)
    for name, value in vars(module).items()
    if isinstance(value, type) and value.__module__ == module.__name__ and not name.startswith("_")
]


class Library:
    """The generic nodes, and the nodes and trees of `sources`, all checked together.

    A source is a path (JSON, Python or a folder), a module, a node, or a tree. A later one replaces an
    earlier one of the same name. Any fault is an `InputError` that lists them all.

    The subclasses and instances of `extension_types` among the sources are listed in `extensions`.
    """

    def __init__(
        self,
        sources: Iterable[Source] = (),
        allow_python: bool = True,
        extension_types: tuple[type, ...] = (),
    ) -> None:
        self.extension_types = extension_types
        self.extensions: list[Any] = []
        self.sources = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
        self.allow_python = allow_python
        self.nodes: dict[str, Kind] = {}
        self.trees: dict[str, Tree] = {}
        self.warnings: list[Fault] = []
        self._folder = Path.cwd()
        self._stamp = list(stamp(self.sources, allow_python).values())
        self._load()

    def _load(self) -> None:
        found = Findings(self.allow_python, self.extension_types)
        found.add([*_BUILT_IN, basics, *self.sources])
        trees: dict[str, Tree] = {}
        checkers = [Checker(each, found, trees) for each in found.definitions.values()]
        for checker in checkers:
            checker.read_header()
            trees[checker.tree.name] = checker.tree
        for checker in checkers:
            checker.read_nodes()
        faults = [*found.faults, *(fault for checker in checkers for fault in checker.faults)]
        faults += Structure(trees.values()).faults
        faults.sort(key=lambda fault: (str(fault.file or ""), fault.line or 0))
        if not all(fault.warning for fault in faults):
            raise InputError(*faults)
        self.nodes, self.trees, self.warnings = found.kinds, trees, faults
        self.extensions = list(found.extensions.values())

    def tree(self, name: str) -> Tree:
        """The tree of that name, or an `InputError` that suggests one."""
        if name not in self.trees:
            hint = did_you_mean(name, self.trees) or f"; the trees are {', '.join(sorted(self.trees))}"
            raise InputError(f"unknown tree {name!r}{hint}")
        return self.trees[name]

    def documents(self) -> list[dict[str, Any]]:
        """Every tree that has a JSON form, in that form. They are sources too, so a save can carry them."""
        documents = []
        for tree in self.trees.values():
            with contextlib.suppress(InputError):
                documents.append(tree.to_json())
        return documents

    def reload(self) -> bool:
        """Read the sources again if a file has changed, and say whether one had.

        A broken edit raises `InputError`, once, and leaves `trees` and `nodes` as they were.
        """
        if Path.cwd() != self._folder:
            self.sources = [anchored(source, self._folder) for source in self.sources]
        current = list(stamp(self.sources, self.allow_python).values())
        if current == self._stamp:
            return False
        self._stamp = current
        self._load()
        return True
