"""A tree that is ready to run, and one agent's running copy of it."""

import dataclasses
import logging
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import cached_property
from typing import Any

import msgspec
import py_trees
from py_trees.behaviour import Behaviour

from ...errors import InputError
from ..definition.blueprint import TreeBlueprint
from ..definition.definition import Definition
from ..definition.references import KEY
from ..status import INVALID, RUNNING, Status
from . import hot_reload, saving
from .behaviours import Composite, NodeView, holding_results, view_of
from .code import Tick
from .context import Clock, Context, Observer, Random
from .node import NO_CHILD, CompiledNode
from .plain import one_graph
from .program import NodeMaker, Program
from .state import TreeState, Variant
from .tracing import Tracer, Visit


class Tree(TreeBlueprint):
    """A tree that is ready to run, as an order, as a brain or alone."""

    def __init__(self, definition: Definition, outdated: bool = False) -> None:
        super().__init__(definition.name, file=str(definition.file) if definition.file else None)
        self.definition, self.outdated = definition, outdated

    @cached_property
    def program(self) -> Program:
        return Program(self, {})

    @cached_property
    def tick_function(self) -> Tick:
        return self.program.top.tick(Variant.PLAIN)

    @cached_property
    def _standalone(self) -> type["Standalone"]:
        """A class whose `tick_once` is the compiled function itself, which saves a call in each tick."""
        return type("Standalone", (Standalone,), {"tick_once": self.program.top.tick(Variant.ALONE)})

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: param.default for name, param in self.params.items() if not param.required}

    def with_stand_ins(self, stand_ins: Mapping[int, NodeMaker]) -> "Tree":
        """A copy in which other nodes run in place of some rows."""
        copy = Tree(self.definition)
        vars(copy).update({it.name: getattr(self, it.name) for it in dataclasses.fields(self)})
        copy.program = Program(self, stand_ins)
        return copy

    def instantiate(self, context: Context, args: Mapping[str, Any] | None = None) -> "TreeInstance":
        """A copy of the tree, with state of its own, for one agent."""
        if not isinstance(context, Context):
            raise InputError(f"a tree is instantiated with a Context, not {context!r}")
        return TreeInstance(self, context, self.check_args({} if args is None else args))

    def build(
        self, agent: Any = None, args: Mapping[str, Any] | None = None, *, dt: float = 1 / 30, seed: int = 0
    ) -> "Standalone":
        """The tree with no world: a py_trees behaviour whose clock advances by `dt` with each tick."""
        if not (hasattr(dt, "__float__") and 0 <= dt < float("inf")):
            raise InputError(f"dt must be a finite number of seconds, 0 or more, not {dt!r}")
        name = str(getattr(agent, "name", "agent"))
        log = logging.getLogger("btstealth").info
        context = Context(agent, name, Clock(dt=float(dt)), Random(seed, name), log=log)
        return self._standalone(self, context, self.check_args({} if args is None else args))

    def to_json(self) -> dict[str, Any]:
        """The tree's JSON form, whichever way it was written."""
        return deepcopy(self.json_form)

    @cached_property
    def json_form(self) -> dict[str, Any]:
        """As `to_json`, but shared, and so only for reading."""
        try:
            if any(node_type.inline for node_type in self.definition.node_types_used()):
                raise ValueError("it uses a lambda, which has no name; write it with def")
            document: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self.definition.document))
        except (TypeError, ValueError) as error:
            raise InputError(self.definition.fault((), f"{self.name!r} has no JSON form: {error}")) from None
        return {"name": self.name} | document


class TreeInstance(NodeView, TreeState, py_trees.decorators.Decorator):  # type: ignore[override]
    """The py_trees behaviour at the top of a running tree, named after the tree.

    A hook that raises does not keep the other nodes from theirs: each method here finishes its work, and
    then raises the first `NodeError`.
    """

    parent: Any = None
    disposed = False
    _watching: tuple[Observer, list[Visit]] | None = None

    def __init__(self, tree: Tree, context: Context, args: dict[str, Any]) -> None:
        program = tree.program
        self.slots = program.new_slots()
        self.slots[program.top.scope.slot].update(args)
        self.agent, self.context, self.clock = context.agent, context, context.clock
        self.name, self.tree, self.args = tree.name, tree, args
        self._node, self.tick_unobserved = program.top, tree.tick_function
        self.deferred = None

    @property
    def _tree(self) -> TreeState:  # type: ignore[override]
        return self

    @property
    def root(self) -> "TreeInstance":
        return self

    @property
    def blackboard(self) -> Mapping[str, Any]:
        """The tree's parameters and keys. Change one with `write`."""
        board: dict[str, Any] = self.slots[self._node.scope.slot]
        return board

    def write(self, key: str, value: Any) -> None:
        """Set `name`, `guard.name` or `squad.name`."""
        if not (isinstance(key, str) and KEY.fullmatch(key)):
            raise InputError(f"{key!r} is not a key: write name, guard.name or squad.name")
        self._node.scope.write(self, key, value)

    def set_args(self, args: Mapping[str, Any]) -> None:
        """Change the tree's arguments without restarting it."""
        self.args = self.tree.check_args(args)
        for key, value in self.args.items():
            self._node.scope.write(self, key, value)

    def run(self) -> Status:
        """One tick."""
        if self.context.observers and not self.disposed:
            return self._run_observed(None)
        return self.tick_unobserved(self)

    def _run_observed(self, tracer: Tracer | None) -> Status:
        observers = self.context.observers
        listeners = [it.on_tick for it in observers if it.on_tick]
        self.tallies = [it.results for it in observers if it.results is not None]
        self.tracer = tracer = tracer or (Tracer() if listeners or self._watching else None)
        self.variant = Variant.TRACED if tracer else Variant.COUNTED
        try:
            return self._node.tick(self.variant)(self)
        finally:
            self.tracer, self.variant = None, Variant.PLAIN
            if tracer:
                if self._watching:
                    self._watching[1].extend(tracer.visits)
                for listener in listeners:
                    listener(self.tree, tracer.visits)

    def watch(self, visits: list[Visit] | None) -> None:
        """Append a `Visit` to `visits` for each node that runs, until called with None."""
        if not isinstance(visits, list | None):
            raise InputError(f"watch takes a list to fill, or None, not {visits!r}")
        if self._watching:
            self.context.observers.remove(self._watching[0])
        self._watching = None if visits is None else (Observer(), visits)
        if self._watching:
            self.context.observers.append(self._watching[0])
            self.context.wake()

    def tick_once(self) -> None:
        """Tick the tree, unless it belongs to a guard: only its world ticks that."""
        if not isinstance(self.parent, Composite):
            self.run()

    def tick(self) -> Iterator[Behaviour]:
        """py_trees' tick. A guard's trees are ticked by its world, so for them it only looks."""
        if isinstance(self.parent, Composite):
            yield from holding_results(self)
            return
        self._check_alive()
        self._run_observed(tracer := Tracer())
        yield from (self.view(it) if isinstance(it, int) else it for it in tracer.finished)

    def view(self, row: int) -> NodeView:
        """The py_trees behaviour for a row of the tree's outline."""
        if row and row not in self._views:
            self._views[row] = view_of(self, self._node.layout.nodes[row])
        return self._views[row] if row else self

    @cached_property
    def _views(self) -> dict[int, NodeView]:
        return {}

    def walk(self) -> list[NodeView]:
        """A behaviour for each row of the tree's outline."""
        return list(map(self.view, range(self._node.end)))

    def active_node(self) -> CompiledNode:
        """The node at which the last tick ended: `current_child` all the way down, for a recorder's pace."""
        slots, ways = self.slots, self.tree.program.ways_down
        node, row, current, below = ways[0]
        while below:
            if current:
                if slots[row] is INVALID or slots[current] == NO_CHILD:
                    break
                row = below[slots[current]]
            else:
                for row in below:
                    if slots[row] is not INVALID:
                        break
                else:
                    break
            node, row, current, below = ways[row]
        return node

    def active_row(self) -> int:
        """The row, in the tree's outline, of the node at which the last tick ended."""
        return self.active_node().row

    def active_path(self) -> str:
        """The names down to that node, such as "pursue/move_to", without unnamed nodes on the way."""
        return self.active_node().active_path

    def abort(self) -> None:
        """Give every running node its exit. The next tick starts from the top."""
        self.stop(INVALID)

    def stop(self, new_status: Status = INVALID) -> None:
        self.context.wake()
        self._node.layout.stop(self, 0, self._node.end)
        self.status = new_status
        self.raise_deferred()

    def suspend(self) -> None:
        """Stop the tree's clock and tell its running nodes."""
        if self.suspended_at is None:
            self.suspended_at = self.clock.now
            self._pause_running(True)

    def resume(self) -> None:
        if self.suspended_at is not None:
            self.time_suspended += self.clock.now - self.suspended_at
            self.suspended_at = None
            self._pause_running(False)

    def _pause_running(self, paused: bool) -> None:
        self.context.wake()
        for node, status in zip(self._node.layout.nodes, self.slots, strict=False):
            if status is RUNNING:
                node.pause(self, paused)
        self.raise_deferred()

    def dispose(self) -> None:
        """Abort, and take the tree apart so that it is freed at once. It cannot run again."""
        layout = self._node.layout
        if self._watching:
            self.watch(None)
        self.context.wake()
        if self.context.polled is self:
            self.context.polled = None
        if layout.abortable:
            layout.stop(self, 0, layout.rows)
        for node in layout.disposable:
            node.release(self)
        self.slots, self.disposed, self.tick_unobserved = layout.new_slots(), True, TreeInstance._check_alive
        vars(self).pop("_views", None)
        self.raise_deferred()

    def _check_alive(self: Any) -> Any:
        if self.disposed:
            raise InputError(f"the tree {self.name!r} has been disposed of, and cannot run again")

    def capture(self) -> dict[str, Any]:
        """All of the tree's state, as plain data."""
        with one_graph():
            return saving.capture(self, self.tree.program, self.get_state())

    def restore(self, data: dict[str, Any]) -> None:
        """Take on the state that `capture` gave. No hook is called."""
        self.context.wake()
        with one_graph():
            saving.restore(self, self.tree.program, data, self.set_state, self.tree.outdated)
        self.raise_deferred()

    def adopt(self, old: "TreeInstance") -> None:
        """Take over from a running instance of an earlier version of this tree, and dispose of that."""
        if not isinstance(old, TreeInstance) or old.disposed or old is self:
            raise InputError(f"a tree takes over from another that is running, not {old!r}")
        self.context.wake()
        self.set_state(hot_reload.top_state(old, old.get_state(), old.args, self.args))
        hot_reload.take_over(self, self._node, old, old._node)
        old.deferred, self.deferred = self.deferred, None
        old.dispose()

    def get_state(self) -> dict[str, Any]:
        return self._node.get_state(self)

    def set_state(self, state: dict[str, Any]) -> None:
        self._node.set_state(self, state)


class Standalone(TreeInstance):
    """A tree with no world. Its clock and random stream are its own, so they are saved with it."""

    def __init__(self, tree: Tree, context: Context, args: dict[str, Any]) -> None:
        super().__init__(tree, context, args)
        for node in tree.program.disposable:
            node.prepare(self)

    def tick(self) -> Iterator[Behaviour]:
        self.clock.tick += 1
        self.clock.now += self.clock.dt
        return super().tick()

    def dispose(self) -> None:
        self.__class__ = Standalone
        super().dispose()

    def get_state(self) -> dict[str, Any]:
        clock, context = self.clock, self.context
        own = (clock.now, clock.tick, context.random.state, context.guard_board, context.squad_board)
        return super().get_state() | {"context": own}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        clock, context = self.clock, self.context
        clock.now, clock.tick, context.random.state, context.guard_board, context.squad_board = state[
            "context"
        ]
