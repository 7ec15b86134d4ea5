"""A checked tree, shared by every guard that runs it."""

import logging
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from ..errors import Fault, InputError, did_you_mean
from .context import Clock, Context, Random
from .definition import Definition
from .fields import Field, copied
from .instance import Standalone, TreeInstance
from .kinds import Kind
from .node import Node
from .references import Scope, keys_in, resolve
from .status import INVALID

_new = object.__new__


@dataclass(eq=False, slots=True)
class Blueprint:
    """One node of a tree. `written` has its fields as written; `constants` those with no reference."""

    kind: Kind
    name: str
    named: bool
    place: tuple[str | int, ...]
    written: dict[str, Any] = field(default_factory=dict)
    constants: dict[str, Any] = field(default_factory=dict)
    references: list[tuple[Field, Any]] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    """The keys that its references read."""
    shared: bool = False
    """Whether a reference reads the guard's or the squad's blackboard, which can change at any time."""
    mutable: bool = False
    children: list["Blueprint"] = field(default_factory=list)
    written_children: int = 0
    """How many children it was given, faulty ones included."""
    subtree: "Tree" = None  # type: ignore[assignment]
    offset: int = 1
    """How many rows below its parent it stands in an outline."""

    @property
    def below(self) -> list["Blueprint"]:
        """Its children once subtrees are expanded."""
        return [self.subtree.root] if self.subtree else self.children

    def build(self, scope: Scope, parent: Node) -> Node:
        node = _new(self.kind.node_class)
        node.blueprint = self
        node.scope = scope
        node.parent = parent
        node.name = self.name
        node.status = INVALID
        node.assemble()
        return node

    def own_constants(self) -> dict[str, Any]:
        return copied(self.constants) if self.mutable else self.constants

    def read_references(self, scope: Scope) -> dict[str, Any]:
        values = {}
        for declared, written in self.references:
            try:
                values[declared.attribute] = declared.convert(resolve(written, scope.read))
            except ValueError as error:
                unset = [key for key in keys_in(written) if scope.read(key) is None]
                cause = f"{{{unset[0]}}} is not set" if unset else f"{written!r}: {error}"
                raise ValueError(f"field {declared.name!r}: {cause}") from None
        return values


@dataclass(eq=False)
class Tree:
    """A tree that is ready to run, as an order, as a brain or alone."""

    name: str
    definition: Definition = field(repr=False)
    description: str = ""
    priority: int = 0
    alert: bool = False
    cooldown: float = 0.0
    params: dict[str, Field] = field(default_factory=dict)
    root: Blueprint = field(default=None, repr=False)  # type: ignore[assignment]

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: param.default for name, param in self.params.items() if not param.required}

    @cached_property
    def shape(self) -> int:
        """A checksum of the kinds of its nodes, by which saved state is known to fit it."""
        return zlib.crc32(" ".join(row["type"] for row in self.outline()[1:]).encode())

    def check_args(self, args: Mapping[str, Any]) -> dict[str, Any]:
        """`args` converted to the parameters' types, with defaults filled in."""
        checked, causes = {}, self.misnamed_args(args)
        for name, param in self.params.items():
            try:
                if name in args:
                    checked[name] = copied(param.convert(args[name]))
                elif not param.required:
                    checked[name] = copied(param.default)
            except ValueError as error:
                causes.append((name, f"argument {name!r} of {self.name!r}: {error}"))
        if causes:
            raise InputError(*(Fault(cause) for _, cause in causes))
        return checked

    def misnamed_args(self, args: Mapping[str, Any]) -> list[tuple[str, str]]:
        """The name of each unknown or missing argument, with what is wrong."""
        causes = []
        for name in args:
            if name not in self.params:
                hint = did_you_mean(str(name), self.params) or f"; it has {', '.join(self.params) or 'none'}"
                causes.append((name, f"{self.name!r} has no parameter {name!r}{hint}"))
        for name, param in self.params.items():
            if param.required and name not in args:
                causes.append((name, f"{self.name!r} needs the argument {name!r}"))
        return causes

    def instantiate(self, context: Context, args: Mapping[str, Any] | None = None) -> TreeInstance:
        """A copy of the tree, with state of its own, for one agent."""
        return TreeInstance(self, context, self.check_args(args or {}))

    def build(
        self, agent: Any = None, args: Mapping[str, Any] | None = None, *, dt: float = 1 / 30, seed: int = 0
    ) -> Standalone:
        """The tree with no world: a py_trees behaviour whose clock advances by `dt` with each tick."""
        if not 0 <= dt < float("inf"):
            raise InputError(f"dt must be a finite number of seconds, 0 or more, not {dt!r}")
        name = str(getattr(agent, "name", "agent"))
        context = Context(
            agent, name, Clock(dt=dt), Random(seed, name), log=logging.getLogger("btstealth").info
        )
        root = Standalone(self, context, self.check_args(args or {}))
        for node in root.walk():
            node.setup()
        return root

    def to_json(self) -> dict[str, Any]:
        """The tree's JSON form, whichever way it was written."""
        try:
            if any(kind.inline for kind in self.definition.kinds_used()):
                raise ValueError("it uses a lambda, which has no name; write it with def")
            document: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self.definition.document))
        except (TypeError, ValueError) as error:
            raise InputError(self.definition.fault((), f"{self.name!r} has no JSON form: {error}")) from None
        return {"name": self.name} | document

    def outline(self) -> list[dict[str, Any]]:
        """The tree with its subtrees expanded: a row for each node, parents first. Row 0 is the tree.

        `path` is the form that `active_path` gives. `tree`, `file` and `place` say where it was written.
        """
        top = {"index": 0, "parent": None, "type": "tree", "category": "tree", "name": self.name}
        rows = [top | {"named": True, "path": "", "fields": {}} | self._origin(())]
        waiting = [(self.root, self, 0, "")]
        while waiting:
            node, owner, parent, prefix = waiting.pop()
            index, path = len(rows), prefix + node.name
            row = {"index": index, "parent": parent, "type": node.kind.name, "category": node.kind.category}
            row |= {"name": node.name, "named": node.named, "path": path, "fields": copied(node.written)}
            rows.append(row | owner._origin(node.place))
            inner = f"{path}/" if node.named else prefix
            waiting += [(child, node.subtree or owner, index, inner) for child in reversed(node.below)]
        return rows

    def _origin(self, place: tuple[str | int, ...]) -> dict[str, Any]:
        file = self.definition.file
        return {"tree": self.name, "file": file and str(file), "place": Definition.spell(place)}
