"""The base of every node: a py_trees behaviour whose logic is one direct call, `run`."""

import uuid
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

import py_trees
from py_trees.behaviour import Behaviour

from .fields import is_same
from .references import Scope
from .status import INVALID, RUNNING, Status

if TYPE_CHECKING:
    from .blueprint import Blueprint

# A call to make with the agent, the answer it gave last tick, and the node to hand a new answer to.
Step = tuple[Callable[[Any], Any], Any, "Node | None"]

_TICKS_RUN_WHOLE = 16


class NodeError(RuntimeError):
    """A node raised or misbehaved. `index` is its row in `tree.outline()`; `__cause__` is what it raised."""

    def __init__(self, guard: str, tick: int, tree: str, path: str, index: int, cause: str) -> None:
        super().__init__(guard, tick, tree, path, index, cause)
        self.guard, self.tick, self.tree = guard, tick, tree
        self.path, self.index, self.cause = path, index, cause

    def __str__(self) -> str:
        return f"guard {self.guard!r}, tick {self.tick}, node {self.path}: {self.cause}"


class _BuiltOnDemand:
    """A node's children. Most branches of a tree never run, so each is made when it is first asked for."""

    def __get__(self, node: "Node | None", owner: type) -> Any:
        if node is None:
            return self
        node.children, node.unbuilt = node.build_children(), False
        return node.children


class Node(Behaviour):
    """Implement `run`; py_trees' `tick`, `tip`, visitors and displays follow from it.

    What py_trees makes up front for every node (id, logger, generator) is made here only if asked for.
    """

    slots: ClassVar[tuple[str, ...]] = ()
    saved: ClassVar[tuple[str, ...]] = ()
    """The attributes that hold this node's state between ticks."""

    blueprint: "Blueprint"
    scope: Scope
    current_child: Any = None
    feedback_message = ""
    blackbox_level = py_trees.common.BlackBoxLevel.NOT_A_BLACKBOX
    children: list[Any] = _BuiltOnDemand()  # type: ignore[assignment]
    unbuilt = False
    fields_version = -1

    def __init__(self, name: str) -> None:
        self.name = name
        self.parent = None
        self.status = INVALID
        self.children = []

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

    def run(self) -> Status:
        """Tick this node: set `status` and return it."""
        raise NotImplementedError

    def update(self) -> Status:
        return self.status

    def tick_once(self) -> None:
        self.run()

    def tick(self) -> Iterator[Behaviour]:
        visited: list[Behaviour] = []
        undo = [node.intercept(partial(_note_visit, visited)) for node in self.walk(into_stock=False)]
        try:
            self.run()
        finally:
            for restore in undo:
                restore()
        yield from visited

    def tip(self) -> Behaviour | None:
        if self.status is INVALID:
            return None
        return (self.current_child and self.current_child.tip()) or self

    def stop(self, new_status: Status = INVALID) -> None:
        """Abort whatever is running from here down."""
        if hasattr(self, "scope"):
            self.scope.tree.drop_routine()
        self.stop_children()
        self.current_child = None
        self.status = new_status

    def stop_children(self, start: int = 0) -> None:
        for child in self.children[start:]:
            if child.status is not INVALID:
                child.stop(INVALID)

    def parts(self, into_stock: bool = True) -> list["Node"]:
        """The children that are our nodes."""
        return self.children

    def walk(self, into_stock: bool = True) -> list["Node"]:
        """This node and all below it, parents first: the order of `tree.outline()`."""
        found, waiting = [], [self]
        while waiting:
            found.append(node := waiting.pop())
            waiting += node.parts(into_stock)[::-1]
        return found

    def built(self, row: int = 0) -> list[tuple[int, "Node"]]:
        """As `walk`, with each node's row in the outline, leaving out the branches that are not made yet."""
        found = [(row, self)]
        for child in () if self.unbuilt else self.parts():
            found += child.built(row + child.blueprint.offset)
        return found

    def intercept(self, around: Callable[["Node", Callable[[], Status]], Status]) -> Callable[[], None]:
        """Send each `run` of this node through `around(node, run)`. Returns what undoes it."""
        inner = self.run
        setattr(self, "run", partial(around, self, inner))  # noqa: B010
        if isinstance(inner, partial):
            return partial(setattr, self, "run", inner)
        return partial(delattr, self, "run")

    def ticked(self) -> list[Behaviour]:
        """What py_trees' visitors are shown once this node has run."""
        return [self]

    def assemble(self) -> None:
        """Finish a node that its blueprint has just made."""
        self.take(self.blueprint.own_constants())
        self.unbuilt = True

    def build_children(self) -> list["Node"]:
        return [child.build(self.scope, self) for child in self.blueprint.children]

    def take(self, values: dict[str, Any]) -> None:
        """Receive the values of fields."""
        for attribute, value in values.items():
            setattr(self, attribute, value)

    def refresh(self) -> None:
        """Bring the fields that hold references up to date."""
        if self.is_stale():
            try:
                self.take(self.blueprint.read_references(self.scope))
            except ValueError as error:
                raise self.error(str(error)) from None
        self.fields_version = self.scope.version

    def is_stale(self) -> bool:
        """Whether a key that its fields read may have changed since they were read."""
        blueprint, scope = self.blueprint, self.scope
        if not blueprint.references:
            return False
        return blueprint.shared or (
            self.fields_version != scope.version
            and (self.fields_version < scope.only_since or scope.only_key in blueprint.keys)
        )

    def plan(self, routine: list[Step]) -> bool:
        """Add the calls that decide whether the next tick only repeats the last. False if there are none.

        A tick in which each of those calls answers as before changes nothing in the nodes above them,
        so the tree can make just those calls.
        """
        length = len(routine)
        if self.status is not INVALID and not self.is_stale() and self.plan_inside(routine):
            return True
        del routine[length:]
        if self.status is RUNNING:
            routine.append((self._run_whole, RUNNING, self))
        return self.status is RUNNING

    def plan_inside(self, routine: list[Step]) -> bool:
        """As `plan`, for a node that can do better than being run whole."""
        return False

    def _run_whole(self, agent: Any) -> Status:
        tree = self.scope.tree
        # What kept this node from being planned may have passed.
        if tree.clock.tick - tree.planned_at >= _TICKS_RUN_WHOLE:
            tree.drop_routine()
        return self.run()

    def settle(self, answer: Any) -> Status:
        """Finish a tick for which the planned call has been made already."""
        return self.status

    def get_state(self) -> dict[str, Any]:
        """What differs from a node that has never run, so that one that is not made yet saves alike."""
        state = {attribute: getattr(self, attribute) for attribute in self.saved}
        return {name: it for name, it in state.items() if not is_same(it, getattr(type(self), name))}

    def set_state(self, state: dict[str, Any]) -> None:
        for attribute in self.saved:
            setattr(self, attribute, state.get(attribute, getattr(type(self), attribute)))

    def pause(self, paused: bool) -> None:
        """The tree was suspended or resumed while this node was running."""

    def release(self) -> None:
        """Drop the links that make cycles, so that a finished tree is freed without the collector."""
        self.parent = None

    def path(self) -> str:
        """The names of the nodes from the tree down to this one."""
        names, node = [self.name], self
        while node is not self.scope.tree and node.parent is not None:
            node = node.parent  # type: ignore[assignment]
            names.append(node.name)
        return "/".join(reversed(names))

    def error(self, cause: str | Exception) -> NodeError:
        tree = self.scope.tree
        if isinstance(cause, Exception):
            cause = f"{type(cause).__name__}: {cause}"
        index = tree.walk().index(self)
        return NodeError(tree.context.name, tree.context.clock.tick, tree.name, self.path(), index, cause)


def _note_visit(visited: list[Behaviour], node: Node, run: Callable[[], Status]) -> Status:
    status = run()
    visited += node.ticked()
    return status


class Composite(Node, py_trees.composites.Composite):
    """A node with any number of children. Its `run` sets `current_child` to the one that it is on."""

    slots: ClassVar[tuple[str, ...]] = ("children",)

    def _refuse_edit(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError(f"the children of {self.name!r} cannot be edited in place: change its definition")

    add_child = insert_child = prepend_child = remove_child = remove_all_children = _refuse_edit


class Decorator(Node, py_trees.decorators.Decorator):
    """A node with one child."""

    slots: ClassVar[tuple[str, ...]] = ("child",)

    @property
    def decorated(self) -> Node:  # type: ignore[override]
        child: Node = self.children[-1]
        return child

    def run_child(self) -> Status:
        child: Node = self.children[-1]
        self.current_child = child
        return child.run()

    def skip_child(self, status: Status) -> Status:
        """Give `status` without running the child, which is aborted if it was running."""
        self.stop_children()
        self.current_child = None
        self.status = status
        return status

    def plan_inside(self, routine: list[Step]) -> bool:
        child = self.decorated
        return child.status is RUNNING and child.plan(routine)
