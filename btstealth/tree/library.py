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


def _unaffected(checked: dict[str, Tree], definitions: dict[str, Definition], found: Findings) -> set[str]:
    """The trees whose file is as it was, and in which every name still means the same."""
    names = {
        name
        for name, tree in checked.items()
        if (now := definitions.get(name))
        and (now.file, now.text, now.document)
        == (tree.definition.file, tree.definition.text, tree.definition.document)
        and all(found.named(written, now) is meant for written, meant in tree.node_types.items())
    }
    while affected := {name for name in names if not checked[name].linked <= names}:
        names -= affected
    return names


def _validate(
    definitions: dict[str, Definition], found: Findings, checked: dict[str, Tree]
) -> tuple[dict[str, Tree], list[Fault]]:
    kept, outdated = _unaffected(checked, definitions, found), found.placeholder is not None
    trees = {name: checked[name] if name in kept else Tree(it, outdated) for name, it in definitions.items()}
    validators = [Validator(it, found, trees) for name, it in definitions.items() if name not in kept]
    for validator in validators:
        validator.read_header()
    for validator in validators:
        validator.read_nodes()
    faults = [fault for validator in validators for fault in validator.faults]
    return trees, faults + Structure({it.tree: it.definition for it in validators}).faults


class Library:
    """The generic nodes, and the nodes and trees of `sources`, all checked together.

    A source is a path (JSON, Python or a folder), a module, a node, or a tree. A later one replaces an
    earlier one of the same name. Any fault is an `InputError` that lists them all.

    The subclasses and instances of `extension_types` among the sources are listed in `extensions`.

    The trees of an `outdated` library are only for restoring old state into, so that others can `adopt` it.
    They take whatever state they can, and have placeholders for nodes that no longer fit.

    `checked` are faultless trees from JSON files, out of another library. Each that the sources do not affect
    is shared, and so is neither checked nor compiled again.
    """

    def __init__(
        self,
        sources: Iterable[Source] = (),
        allow_python: bool = True,
        extension_types: tuple[type, ...] = (),
        outdated: bool = False,
        checked: Iterable[Tree] = (),
    ) -> None:
        self.outdated = outdated
        self._checked = {} if outdated else {tree.name: tree for tree in checked}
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
        trees, faults = _validate(found.definitions, found, self._checked)
        if not all(fault.warning for fault in faults):
            warnings = keep_what_fits(found)
            trees, faults = _validate(found.definitions, found, self._checked)
            faults += warnings
        faults = [*found.faults, *faults]
        faults.sort(key=lambda fault: (str(fault.file or ""), fault.line or 0))
        if not all(fault.warning for fault in faults):
            raise InputError(*faults)
        self.nodes, self.trees, self.warnings = found.node_types, trees, faults
        self.extensions = list(found.extensions.values())
        self._found = found
        self._looked_ahead: set[str] = set()

    def compile_ahead(self, *names: str) -> None:
        """Compile these trees and every order that they can lead to, so that no tick waits for it."""
        waiting, to_compile = list(names), set(names)
        while waiting:
            if (name := waiting.pop()) not in self._looked_ahead:
                self._looked_ahead.add(name)
                waiting += self.trees[name].linked
                to_compile |= self.trees[name].linked_orders
        for name in to_compile:
            _ = self.trees[name].tick_function

    def faults_in(self, definition: Definition) -> list[Fault]:
        """What would be wrong with the library if this tree were added to it. Nothing is changed."""
        others = {name: tree.definition for name, tree in self.trees.items() if name != definition.name}
        return _validate({definition.name: definition} | others, self._found, self._checked)[1]

    def tree(self, name: str) -> Tree:
        """The tree of that name, or an `InputError` that suggests one."""
        if not isinstance(name, str) or name not in self.trees:
            hint = did_you_mean(str(name), self.trees) or f"; the trees are {', '.join(sorted(self.trees))}"
            raise InputError(f"unknown tree {name!r}{hint}")
        return self.trees[name]

    def documents(self) -> list[dict[str, Any]]:
        """Every tree that has a JSON form, in that form, for reading. They are sources, as in a save."""
        documents = []
        for tree in self.trees.values():
            with contextlib.suppress(InputError):
                documents.append(tree.json_form)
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
