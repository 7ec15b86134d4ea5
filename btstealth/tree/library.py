"""The nodes and trees that one world can use."""

import contextlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import Fault, InputError, did_you_mean
from .definition.blueprint import NodeRules, NodeType
from .definition.definition import Definition
from .definition.structure import Structure
from .definition.validation import Validator
from .nodes import basics, composites, decorators
from .overrides import keep_what_fits
from .runtime.instance import Tree
from .runtime.node import CompiledNode
from .sources import Bundled, Findings, Source, anchored, as_sources, stamp

_BUILT_IN = [
    value.as_node_type()
    for module in (composites, decorators, basics)
    for name, value in vars(module).items()
    if isinstance(value, type) and issubclass(value, CompiledNode)
    if value.__module__ == module.__name__ and not name.startswith("_")
]
_RULES = {it.name: it.rules for it in _BUILT_IN}


def rules_of(type_name: str) -> type[NodeRules]:
    """What the generic node of this name says of itself. It serves outlines, which a recording holds too."""
    return _RULES.get(type_name, NodeRules)


def _validate(definitions: dict[str, Definition], found: Findings) -> tuple[dict[str, Tree], list[Fault]]:
    trees = {name: Tree(it, outdated=found.placeholder is not None) for name, it in definitions.items()}
    validators = [Validator(it, found, trees) for it in definitions.values()]
    for validator in validators:
        validator.read_header()
    for validator in validators:
        validator.read_nodes()
    faults = [fault for validator in validators for fault in validator.faults]
    return trees, faults + Structure({tree: tree.definition for tree in trees.values()}).faults


class Library:
    """The generic nodes, and the nodes and trees of `sources`, all checked together.

    A source is a path (JSON, Python or a folder), a module, a node, or a tree. A later one replaces an
    earlier one of the same name. Any fault is an `InputError` that lists them all.

    The subclasses and instances of `extension_types` among the sources are listed in `extensions`.

    The trees of an `outdated` library are only for restoring old state into, so that others can `adopt` it.
    They take whatever state they can, and have placeholders for nodes that no longer fit.
    """

    def __init__(
        self,
        sources: Iterable[Source] = (),
        allow_python: bool = True,
        extension_types: tuple[type, ...] = (),
        outdated: bool = False,
    ) -> None:
        self.outdated = outdated
        self.extension_types = extension_types
        self.extensions: list[Any] = []
        self.sources = as_sources(sources)
        self.allow_python = allow_python
        self.nodes: dict[str, NodeType] = {}
        self.trees: dict[str, Tree] = {}
        self.warnings: list[Fault] = []
        self._folder = Path.cwd()
        self._stamp = list(stamp(self.sources, allow_python).values())
        self._load()

    def _load(self) -> None:
        found = Findings(self.allow_python, self.extension_types)
        found.placeholder = CompiledNode if self.outdated else None
        found.add([Bundled([*_BUILT_IN, basics]), *self.sources])
        trees, faults = _validate(found.definitions, found)
        if not all(fault.warning for fault in faults):
            warnings = keep_what_fits(found)
            trees, faults = _validate(found.definitions, found)
            faults += warnings
        faults = [*found.faults, *faults]
        faults.sort(key=lambda fault: (str(fault.file or ""), fault.line or 0))
        if not all(fault.warning for fault in faults):
            raise InputError(*faults)
        self.nodes, self.trees, self.warnings = found.node_types, trees, faults
        self.extensions = list(found.extensions.values())
        self._found = found

    def faults_in(self, definition: Definition) -> list[Fault]:
        """What would be wrong with the library if this tree were added to it. Nothing is changed."""
        others = {name: tree.definition for name, tree in self.trees.items() if name != definition.name}
        return _validate({definition.name: definition} | others, self._found)[1]

    def tree(self, name: str) -> Tree:
        """The tree of that name, or an `InputError` that suggests one."""
        if not isinstance(name, str) or name not in self.trees:
            hint = did_you_mean(str(name), self.trees) or f"; the trees are {', '.join(sorted(self.trees))}"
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
