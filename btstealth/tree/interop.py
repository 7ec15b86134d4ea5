"""py_trees' own behaviours inside our trees, with a blackboard, clock and dice for each guard."""

import copy
import enum
import inspect
import random
import re
import types
from collections.abc import Callable, Iterator, MutableMapping
from functools import partial
from typing import Any

import py_trees
from py_trees.behaviour import Behaviour

from ..errors import InputError
from .definition.blueprint import Blueprint, NodeType
from .definition.fields import copied, is_same, parameter_fields, snake_case
from .definition.spec import NodeFactory
from .runtime.behaviours import LightBehaviour
from .runtime.node import NO_CHILD, CompiledNode, Layout
from .runtime.stand_ins import standing_in
from .runtime.state import TreeState
from .status import INVALID, RUNNING, Status

_SUPPLIED = ("guard", "name", "child", "children")
_UUID = re.compile(r"[0-9a-f]{8}(?:[_-][0-9a-f]{4}){3}[_-][0-9a-f]{12}")
_PLUMBING = frozenset(
    {"id", "iterator", "parent", "children", "blackboards", "qualified_name", "name"}
    | {"initialise", "terminate", "_btstealth_owner"}
)
_LIST_ITERATOR: type[Iterator[Any]] = type(iter([]))


def behaviour(factory: Callable[..., Behaviour]) -> NodeFactory[...]:
    """Make a node of a py_trees `Behaviour` subclass, or of a function that returns a behaviour or subtree.

    It is called once for each guard. Parameters called `guard`, `name`, `child` and `children` are supplied
    to it; the rest are the node's fields.
    """
    if not (callable(factory) and hasattr(factory, "__name__")):
        raise InputError(f"behaviour takes a py_trees class, or a function that makes one, not {factory!r}")
    parameters = inspect.signature(factory).parameters
    annotated = factory.__init__ if isinstance(factory, type) else factory  # type: ignore[misc]
    fields = parameter_fields(annotated, (it for name, it in parameters.items() if name not in _SUPPLIED))
    slots = tuple(slot for slot in ("children", "child") if slot in parameters)[:1]
    return NodeFactory(NodeType.of(snake_case(factory.__name__), factory, _StockNode, fields, slots=slots))


class _GuardStorage(MutableMapping[str, Any]):
    """The guard's blackboard as py_trees addresses it: "/alarm" is `{guard.alarm}`."""

    def __init__(self, tree: TreeState, node: CompiledNode) -> None:
        self.context = tree.context
        self.owner = ":".join(map(str, (tree.name, *node.blueprint.place)))
        self.registered: dict[str, Any] = {}

    def _name(self, key: str) -> str:
        if match := _UUID.search(key):  # idioms put one in their keys, and a save must outlive it
            known = list(dict.fromkeys(_UUID.findall(" ".join((*self.registered, key)))))
            key = key.replace(match[0], f"{self.owner}:{known.index(match[0])}")
        return key.removeprefix("/")

    def __getitem__(self, key: str) -> Any:
        return self.context.guard_board[self._name(key)]

    def __setitem__(self, key: str, value: Any) -> None:
        self.context.guard_board[self._name(key)] = value

    def __delitem__(self, key: str) -> None:
        del self.context.guard_board[self._name(key)]

    def __iter__(self) -> Iterator[str]:
        return (f"/{key}" for key in self.context.guard_board)

    def __len__(self) -> int:
        return len(self.context.guard_board)


class _StockTree:
    """One guard's py_trees subtree, which may have our nodes as its own children."""

    def __init__(self, tree: TreeState, node: CompiledNode) -> None:
        self.tree, self.node = tree, node
        self.arguments = copied(node.blueprint.constants)
        self.built_with: dict[str, Any] | None = None
        self.roots: list[Behaviour] = []
        self.ours = [tree.view(child.row) for child in node.children]
        self._fixtures: dict[tuple[int, str], Any] = {}
        self._just_initialised: set[Behaviour] = set()
        storage = _GuardStorage(tree, node)
        self._stand_ins: dict[str, Any] = {
            "storage": storage,
            "metadata": storage.registered,
            "clients": {},
            "time": types.SimpleNamespace(time=lambda: tree.now, monotonic=lambda: tree.now),
            "random": types.SimpleNamespace(choices=partial(random.Random.choices, tree.context.random)),  # type: ignore[arg-type]
        }

    def build(self) -> None:
        factory = self.node.blueprint.node_type.source
        self.shut_down()
        for part in self.ours:
            part.parent = None
        supplied = {"guard": self.tree.agent, "name": self.node.blueprint.name, "children": list(self.ours)}
        supplied["child"] = self.ours[0] if self.ours else None
        wanted = {name: it for name, it in supplied.items() if name in inspect.signature(factory).parameters}
        try:
            with standing_in(self._stand_ins):
                self._take_in(factory(**wanted, **self.arguments))
        except Exception as error:
            raise self.node.error(self.tree, error)  # noqa: B904
        self.built_with = self.arguments
        self._fixtures = {
            (index, name): value
            for index, node in enumerate(self._stock(self.roots))
            for name, value in vars(node).items()
            if self._is_fixture(value)
        }

    def _take_in(self, root: Any) -> None:
        if not isinstance(root, Behaviour):
            source = self.node.blueprint.node_type.source
            raise TypeError(f"{source.__name__} returned {root!r}, not a py_trees behaviour")
        for node in self._stock([root]):
            if vars(node).setdefault("_btstealth_owner", self) is not self:
                raise ValueError(f"{node.name!r} is in another tree: make a new one at each call")
            vars(node)["initialise"] = partial(self._initialise, node, node.initialise)
            vars(node)["terminate"] = partial(self._terminate, node, node.terminate)
        self.roots, root.parent = [root], self.tree.view(self.node.row)
        for node in self._stock(self.roots):
            node.setup()

    def _initialise(self, node: Behaviour, initialise: Callable[[], None]) -> None:
        self._just_initialised.add(node)
        initialise()

    def _terminate(self, node: Behaviour, terminate: Callable[[Status], None], new_status: Status) -> None:
        self._just_initialised.discard(node)
        self.node.call_hook(self.tree, terminate, new_status)

    def _stock(self, roots: list[Behaviour]) -> list[Behaviour]:
        found, waiting = [], list(roots)
        while waiting:
            if not isinstance(node := waiting.pop(), LightBehaviour):
                found.append(node)
                waiting += node.children[::-1]
        return found

    def _is_fixture(self, value: Any) -> bool:
        """Whether this is part of how a behaviour was put together, which building it again brings back."""
        if isinstance(value, list | tuple):
            return bool(value) and all(map(self._is_fixture, value))
        if isinstance(value, str):
            return bool(_UUID.search(value))
        if value is None or isinstance(value, enum.Enum):
            return False
        is_code = inspect.isroutine(value) or isinstance(value, type | partial | types.ModuleType)
        is_py_trees = isinstance(value, Behaviour) or type(value).__module__.startswith("py_trees.")
        return is_code or is_py_trees or value is self.tree.agent

    def run(self) -> Status:
        tree, slots, slot = self.tree, self.tree.slots, self.node.slot
        if slots[self.node.row] is not RUNNING and not is_same(self.built_with, self.arguments):
            self.build()
        root = self.roots[0]
        try:
            with standing_in(self._stand_ins):
                for node in root.tick():
                    if node.status is INVALID and vars(node).get("_btstealth_owner") is self:
                        raise self.node.error(
                            tree, f"{node.name!r} did not return SUCCESS, FAILURE or RUNNING"
                        )
                    if tree.tracer and not isinstance(node, LightBehaviour):
                        tree.tracer.finished.append(node)
        except Exception as error:
            # py_trees' composites cannot carry on from half a tick, so the subtree starts afresh.
            tree.deferred = tree.deferred or self.node.error(tree, error)
            for node in self._just_initialised:
                node.status = RUNNING
            self.stop()
            self.node.layout.stop(tree, self.node.row, self.node.end)
            raise
        self._just_initialised.clear()
        last = root.tip() or root
        slots[slot["current"]] = next((at for at, it in enumerate(self.ours) if it.tip() is last), NO_CHILD)
        slots[slot["feedback"]] = _UUID.sub("", f"{last.name}: {last.feedback_message}".removesuffix(": "))
        return root.status

    def stop(self) -> None:
        with standing_in(self._stand_ins):
            for node in self._stock(self.roots):
                if node.status is RUNNING or (node in self.roots and node.status is not INVALID):
                    self.node.call_hook(self.tree, node.stop, INVALID)

    def get_state(self) -> dict[str, Any]:
        if self.built_with is None:
            return {}
        stock = self._stock(self.roots)
        places = {id(node): place for place, node in enumerate([*stock, *self.ours])}
        bound = {it.attribute: self.built_with[it.attribute] for it, _ in self.node.blueprint.references}
        state: dict[str, Any] = {"arguments": bound}
        for index, node in enumerate(stock):
            for name, value in vars(node).items():
                if name in _PLUMBING:
                    continue
                if id(value) in places:
                    state[f"{index} node {node.name}.{name}"] = places[id(value)]
                elif isinstance(value, _LIST_ITERATOR):
                    state[f"{index} iterator {node.name}.{name}"] = list(copy.copy(value))
                elif self._fixtures.get((index, name), self) is not value:
                    state[f"{index} value {node.name}.{name}"] = value
        return state

    def set_state(self, state: dict[str, Any]) -> None:
        self.arguments = self.arguments | state["arguments"]
        board = self.tree.context.guard_board
        before = dict(board)
        try:
            self.build()
        finally:
            board.clear()  # what building wrote there has been written, and perhaps changed, already
            board.update(before)
        everyone = [*self._stock(self.roots), *self.ours]
        for key, value in state.items():
            if key != "arguments":
                index, form, _ = key.split(" ", 2)
                value = everyone[value] if form == "node" else iter(value) if form == "iterator" else value
                vars(everyone[int(index)])[key.rpartition(".")[2]] = value

    def shut_down(self) -> None:
        with standing_in(self._stand_ins):
            for node in self._stock(self.roots):
                self.node.call_hook(self.tree, node.shutdown)
                node.parent = None
        self._stand_ins["metadata"].clear()
        self._stand_ins["clients"].clear()
        self.roots, self._fixtures, self.built_with = [], {}, None


class _StockNode(CompiledNode):
    """Runs a `_StockTree`."""

    category = "py_trees"
    scratch = {"stock": None}
    concurrent, fields_in_slots = True, False
    looks_like = py_trees.decorators.Decorator
    logic = """
        $restless
        result = $stock.run()
    """

    def __init__(self, layout: Layout, blueprint: Blueprint, parent: CompiledNode | None) -> None:
        super().__init__(layout, blueprint, parent)
        self.slot["current"] = layout.reserve(NO_CHILD)
        layout.disposable.append(self)

    def _stock_tree(self, tree: TreeState) -> _StockTree:
        stock: _StockTree = tree.slots[self.slot["stock"]] or _StockTree(tree, self)
        tree.slots[self.slot["stock"]] = stock
        return stock

    def refresh(self, tree: TreeState) -> None:
        if tree.slots[self.row] is not RUNNING:  # its fields are read on entry
            super().refresh(tree)

    def take(self, tree: TreeState, values: dict[str, Any]) -> None:
        stock = self._stock_tree(tree)
        stock.arguments = stock.arguments | values

    def prepare(self, tree: TreeState) -> None:
        """Build now, not on the first run, if the fields allow it: then displays show the whole subtree."""
        if not self.blueprint.references:
            self._stock_tree(tree).build()

    def abort(self, tree: TreeState) -> None:
        self._stock_tree(tree).stop()

    def release(self, tree: TreeState) -> None:
        if stock := tree.slots[self.slot["stock"]]:
            stock.shut_down()

    def view_children(self, tree: TreeState) -> list[Any]:
        return self._stock_tree(tree).roots

    def get_state(self, tree: TreeState) -> dict[str, Any]:
        return self._stock_tree(tree).get_state() if tree.slots[self.slot["stock"]] else {}

    def set_state(self, tree: TreeState, state: dict[str, Any]) -> None:
        self._stock_tree(tree).set_state(state)
