"""Our nodes as py_trees behaviours. They are views of a tree's slots, made when someone asks for them."""

import functools
import uuid
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import py_trees
from py_trees.behaviour import Behaviour

from ..status import INVALID, Status
from .node import CompiledNode
from .stand_ins import with_originals
from .state import TreeState


class LightBehaviour(Behaviour):
    """What py_trees makes up front for every node (id, logger, generator) is made here only if asked for."""

    current_child: Any = None
    blackbox_level = py_trees.common.BlackBoxLevel.NOT_A_BLACKBOX

    @cached_property
    def id(self) -> uuid.UUID:  # type: ignore[override]
        return uuid.uuid4()

    @cached_property
    def logger(self) -> py_trees.logging.Logger:  # type: ignore[override]
        return py_trees.logging.Logger(self.name)

    @cached_property
    def blackboards(self) -> list[py_trees.blackboard.Client]:  # type: ignore[override]
        return []

    @cached_property
    def qualified_name(self) -> str:  # type: ignore[override]
        return f"{type(self).__qualname__}/{self.name}"

    def update(self) -> Status:
        return self.status

    def tip(self) -> Behaviour | None:
        if self.status is INVALID:
            return None
        return (self.current_child and self.current_child.tip()) or self

    def _refuse_edit(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError(f"the children of {self.name!r} cannot be edited in place: change its definition")

    add_child = insert_child = prepend_child = remove_child = remove_all_children = _refuse_edit


class Composite(LightBehaviour, py_trees.composites.Composite):
    """Holds whole trees, which its owner ticks by calling `run`. py_trees' `tick` only looks at them."""

    feedback_message = ""

    def __init__(self, name: str) -> None:
        self.name = name
        self.parent = None
        self.status = INVALID
        self.children = []

    def tick(self) -> Iterator[Behaviour]:
        return holding_results(self)

    def stop(self, new_status: Status = INVALID) -> None:
        for child in self.children:
            child.stop(INVALID)


def holding_results(behaviour: Behaviour) -> Iterator[Behaviour]:
    """The behaviours that have a result, children first as in a tick. Suspended trees are left out."""
    if behaviour.status is not INVALID and getattr(behaviour, "suspended_at", None) is None:
        for child in behaviour.children:
            yield from holding_results(child)
        yield behaviour


class NodeView(LightBehaviour):
    """One row of one running tree."""

    _tree: TreeState
    _node: CompiledNode

    def __init__(self, tree: TreeState, node: CompiledNode) -> None:
        self._tree, self._node, self.name = tree, node, node.blueprint.name

    @property
    def status(self) -> Status:
        status: Status = self._tree.slots[self._node.row]
        return status

    @status.setter
    def status(self, status: Status) -> None:
        self._tree.slots[self._node.row] = status

    @property
    def feedback_message(self) -> str:  # type: ignore[override]
        return str(self._tree.slots[self._node.slot["feedback"]])

    @cached_property
    def parent(self) -> Behaviour | None:  # type: ignore[override]
        return self._tree.view(self._node.parent.row) if self._node.parent else None

    @property
    def children(self) -> list[Behaviour]:  # type: ignore[override]
        return self._node.view_children(self._tree)

    @property
    def current_child(self) -> Behaviour | None:
        if self._node.category == "py_trees":
            return next(iter(self.children), None)
        child = self._node.current_child(self._tree)
        return self._tree.view(child.row) if child else None

    @property
    def decorated(self) -> Behaviour:
        return self.children[-1]

    def tick(self) -> Iterator[Behaviour]:
        with_originals(self._node.tick(self._tree.variant), self._tree)
        yield self

    def stop(self, new_status: Status = INVALID) -> None:
        """Abort whatever is running from here down."""
        self._tree.context.wake()
        with_originals(self._node.layout.stop, self._tree, self._node.row, self._node.end)
        self.status = new_status
        if self.parent is None or isinstance(self.parent, LightBehaviour):
            self._tree.raise_deferred()


def view_of(tree: TreeState, node: CompiledNode) -> NodeView:
    return _view_class(type(node))(tree, node)  # type: ignore[arg-type]


@functools.cache
def _view_class(rules: type[CompiledNode]) -> type[NodeView]:
    def shown(name: str) -> property:
        return property(lambda view: getattr(view._node, f"shown_{name}")(view._tree))

    attributes = {name: shown(name) for name in ("memory", "policy") if hasattr(rules, f"shown_{name}")}
    return type(rules.__name__.lstrip("_"), (NodeView, rules.looks_like or Behaviour), attributes)
