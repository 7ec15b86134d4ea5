"""py_trees' own behaviours inside our trees, with a blackboard, clock and dice for each guard."""

import contextlib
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
from py_trees.blackboard import Blackboard

from .fields import is_same, parameter_fields, snake_case
from .kinds import Kind, Maker
from .node import Decorator, Node, NodeError
from .status import INVALID, RUNNING, Status

_SUPPLIED = ("guard", "name", "child", "children")
_UUID = re.compile(r"[0-9a-f]{8}(?:[_-][0-9a-f]{4}){3}[_-][0-9a-f]{12}")
_PLUMBING = frozenset({"id", "iterator", "parent", "children", "blackboards", "qualified_name", "name"})
_LIST_ITERATOR: type[Iterator[Any]] = type(iter([]))


def behaviour(factory: Callable[..., Behaviour]) -> Maker[...]:
    """Make a node of a py_trees `Behaviour` subclass, or of a function that returns a behaviour or subtree.

    It is called once for each guard. Parameters called `guard`, `name`, `child` and `children` are supplied
    to it; the rest are the node's fields.
    """
    parameters = inspect.signature(factory).parameters
    annotated = factory.__init__ if isinstance(factory, type) else factory  # type: ignore[misc]
    fields = parameter_fields(annotated, (it for name, it in parameters.items() if name not in _SUPPLIED))
    slots = tuple(slot for slot in ("children", "child") if slot in parameters)[:1]
    return Maker(Kind.of(snake_case(factory.__name__), "py_trees", factory, StockNode, fields, slots))


class _GuardStorage(MutableMapping[str, Any]):
    """The guard's blackboard as py_trees addresses it: "/alarm" is `{guard.alarm}`."""

    def __init__(self, node: Node) -> None:
        self.context = node.scope.tree.context
        self.owner = ":".join(map(str, (node.scope.tree.name, *node.blueprint.place)))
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


class StockNode(Decorator):
    """Runs a py_trees subtree, which may have our nodes as its own children."""

    def assemble(self) -> None:
        blueprint, tree = self.blueprint, self.scope.tree
        self.arguments = blueprint.own_constants().copy()
        self.built_with: dict[str, Any] | None = None
        self.children = []
        self._ours = [child.build(self.scope, self) for child in blueprint.children]
        self._ticked: list[Behaviour] = []
        storage = _GuardStorage(self)
        clock = types.SimpleNamespace(time=lambda: tree.now, monotonic=lambda: tree.now)
        dice = types.SimpleNamespace(choices=partial(random.Random.choices, tree.context.random))  # type: ignore[arg-type]
        self._stand_ins: list[tuple[Any, str, Any]] = [
            (Blackboard, "storage", storage),
            (Blackboard, "metadata", storage.registered),
            (Blackboard, "clients", {}),
            (py_trees.timers, "time", clock),
            (py_trees.decorators, "time", clock),
            (py_trees.behaviours, "random", dice),
        ]

    @contextlib.contextmanager
    def _for_this_guard(self) -> Iterator[None]:
        """py_trees reaches its blackboard, clock and dice through globals, so those are swapped meanwhile."""
        originals = [getattr(owner, name) for owner, name, _ in self._stand_ins]
        for owner, name, stand_in in self._stand_ins:
            setattr(owner, name, stand_in)
        try:
            yield
        except NodeError:
            raise
        except Exception as error:
            raise self.error(error) from error
        finally:
            for (owner, name, _), original in zip(self._stand_ins, originals, strict=True):
                setattr(owner, name, original)

    def take(self, values: dict[str, Any]) -> None:
        self.arguments = self.arguments | values

    def setup(self, **kwargs: Any) -> None:
        """Build now, not on the first run, if the fields allow it: then displays show the whole subtree."""
        if self.built_with is None and not self.blueprint.references:
            self._build(self.arguments)

    def _build(self, arguments: dict[str, Any]) -> None:
        factory = self.blueprint.kind.source
        self._shut_down()
        for part in self._ours:
            part.parent = None
        supplied = {"guard": self.scope.tree.agent, "name": self.name, "children": list(self._ours)}
        supplied["child"] = self._ours[0] if self._ours else None
        wanted = {name: it for name, it in supplied.items() if name in inspect.signature(factory).parameters}
        with self._for_this_guard():
            root = factory(**wanted, **arguments)
            if not isinstance(root, Behaviour):
                raise TypeError(f"{factory.__name__} returned {root!r}, not a py_trees behaviour")
            self.children = [root]
            for node in self._stock():
                if vars(node).setdefault("_btstealth_owner", self) is not self:
                    raise ValueError(f"{node.name!r} is in another tree: make a new one at each call")
            root.parent = self
            for node in self._stock():
                node.setup()
        self.built_with = arguments
        self._fixtures = {
            (index, name): value
            for index, node in enumerate(self._stock())
            for name, value in vars(node).items()
            if self._is_fixture(value)
        }

    def _stock(self) -> list[Behaviour]:
        found, waiting = [], list(self.children)
        while waiting:
            if not isinstance(node := waiting.pop(), Node):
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
        return is_code or is_py_trees or value is self.scope.tree.agent

    def run(self) -> Status:
        if self.status is not RUNNING:
            self.refresh()
            if not is_same(self.built_with, self.arguments):
                self._build(self.arguments)
        root: Behaviour = self.children[0]
        self._ticked = []
        with self._for_this_guard():
            for node in root.tick():
                if node.status is INVALID and vars(node).get("_btstealth_owner") is self:
                    raise self.error(f"{node.name!r} did not return SUCCESS, FAILURE or RUNNING")
                self._ticked.append(node)
        last = root.tip() or root
        self.current_child = next((node for node in self._ours if node.tip() is last), None)
        self.feedback_message = _UUID.sub("", f"{last.name}: {last.feedback_message}".removesuffix(": "))
        self.status = root.status
        return self.status

    def stop_children(self, start: int = 0) -> None:
        with self._for_this_guard():
            super().stop_children()

    def tip(self) -> Behaviour | None:
        return None if self.status is INVALID else self.children[0].tip() or self

    def ticked(self) -> list[Behaviour]:
        return [*self._ticked, self]

    def parts(self, into_stock: bool = True) -> list[Node]:
        return self._ours if into_stock else []

    def plan_inside(self, routine: list[Any]) -> bool:
        return False

    def get_state(self) -> dict[str, Any]:
        if self.built_with is None:
            return {}
        stock = self._stock()
        everyone = [*stock, *self._ours]
        bound = {field.attribute: self.built_with[field.attribute] for field, _ in self.blueprint.references}
        state: dict[str, Any] = {"arguments": bound}
        for index, node in enumerate(stock):
            for name, value in vars(node).items():
                if name in _PLUMBING:
                    continue
                if isinstance(value, Behaviour) and value in everyone:
                    state[f"{index} node {node.name}.{name}"] = everyone.index(value)
                elif isinstance(value, _LIST_ITERATOR):
                    state[f"{index} iterator {node.name}.{name}"] = list(copy.copy(value))
                elif self._fixtures.get((index, name), self) is not value:
                    state[f"{index} value {node.name}.{name}"] = value
        return state

    def set_state(self, state: dict[str, Any]) -> None:
        self.take(state["arguments"])
        board = self.scope.tree.context.guard_board
        before = dict(board)
        self._build(self.arguments)
        board.clear()  # what building wrote there has been written, and perhaps changed, already
        board.update(before)
        everyone = [*self._stock(), *self._ours]
        for key, value in state.items():
            if key != "arguments":
                index, form, _ = key.split(" ", 2)
                value = everyone[value] if form == "node" else iter(value) if form == "iterator" else value
                vars(everyone[int(index)])[key.rpartition(".")[2]] = value

    def _shut_down(self) -> None:
        with self._for_this_guard():
            for node in self._stock():
                node.shutdown()
                node.parent = None
            Blackboard.metadata.clear()
            Blackboard.clients.clear()
        self.children = []

    def release(self) -> None:
        self._shut_down()
        self._ticked, self._stand_ins, self._fixtures = [], [], {}
        super().release()
