"""Leaves: `@condition` and `@action` for functions, and `Leaf` for a class with state and hooks."""

import contextlib
import copy
import dataclasses
import dis
import inspect
import itertools
import math
import reprlib
from collections.abc import Callable
from functools import lru_cache, partial
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Concatenate, Protocol, dataclass_transform, overload

from ...errors import InputError
from ..definition.blueprint import EITHER, Blueprint, Endings, NodeType
from ..definition.fields import class_fields, copied, is_same, parameter_fields, snake_case
from ..definition.spec import NodeFactory, P, Spec
from ..runtime.code import Code
from ..runtime.context import Random
from ..runtime.node import CompiledNode
from ..runtime.state import NodeError, TreeState, Variant
from ..status import FAILURE, INVALID, RUNNING, SUCCESS, Status

StandsFor = float | Callable[..., float]


class _LeafNode(CompiledNode):
    def not_a_status(self, tree: TreeState, answer: Any) -> NodeError:
        return self.error(tree, f"returned {reprlib.repr(answer)}, not SUCCESS, FAILURE or RUNNING")

    def emit_sleep(self, code: Code, seconds: str) -> None:
        if code.variant is not Variant.ALONE:
            self.write(code, "if context.rests_until:\n    context.rest_for($seconds)", seconds=seconds)


class _ActionNode(_LeafNode):
    """Runs a function that returns a status."""

    logic = """
        result = $call
        if result is not RUNNING and result is not SUCCESS and result is not FAILURE:
            raise $node.not_a_status(tree, result)
    """

    def emit(self, code: Code) -> None:
        node_type = self.blueprint.node_type
        self.write(code, self.logic, call=self._call(code, node_type.source))
        if callable(stands_for := node_type.stands_for):
            self.emit_sleep(code, self._call(code, stands_for))
        elif not stands_for:
            self.emit_unpromised(code)
        elif stands_for < math.inf:
            self.emit_sleep(code, code.constant(stands_for))

    def emit_unpromised(self, code: Code) -> None:
        self.emit_restless(code)

    def _call(self, code: Code, function: Callable[..., Any]) -> str:
        """The names of the fields are those of a Python signature, never text from a tree."""
        names = tuple(field.attribute for field in self.blueprint.node_type.fields.values())
        values = [self.field_snippet(code, name) for name in names]
        plain = function.__code__ if type(function) is FunctionType else None
        if not plain or plain.co_varnames[1 : plain.co_argcount] != names:  # by position is quicker
            values = [f"{name}={value}" for name, value in zip(names, values, strict=True)]
        return f"{code.constant(function)}({', '.join(['agent', *values])})"


class _ConditionNode(_ActionNode):
    """Runs a function that returns a bool."""

    category = "condition"
    logic = "result = $call"
    outcomes = (
        ("if result is False or (result is not True and not $node.as_bool(tree, result)):", FAILURE),
        ("else:", SUCCESS),
    )

    def emit_unpromised(self, code: Code) -> None:
        if code.variant is not Variant.ALONE:
            self.write(code, "context.polled = tree")

    def as_bool(self, tree: TreeState, answer: Any) -> bool:
        # Any other value is refused: a forgotten `return` is falsy, and FAILURE is truthy.
        if getattr(answer, "dtype", None) != "bool":
            raise self.error(tree, f"returned {reprlib.repr(answer)}, not True or False")
        return bool(answer)


def _factory(rules: type[_ActionNode], stands_for: StandsFor, function: Any) -> Any:
    if not callable(stands_for) and not (isinstance(stands_for, int | float) and stands_for >= 0):
        raise InputError(
            f"stands_for is a number of seconds or a function that gives one, not {stands_for!r}"
        )
    if function is ...:
        return partial(_factory, rules, stands_for)
    if not (callable(function) and hasattr(function, "__name__")):
        raise InputError(f"a node is made of a function with a name, not {function!r}")
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters:
        raise TypeError(f"{function.__name__} must take the guard as its first argument")
    fields = parameter_fields(function, parameters[1:])
    return NodeFactory(NodeType.of(function.__name__, function, rules, fields, stands_for=stands_for))


class _FunctionDecorator(Protocol):
    def __call__(self, function: Callable[Concatenate[Any, P], bool | Status], /) -> NodeFactory[P]: ...


@overload
def condition(function: Callable[Concatenate[Any, P], bool]) -> NodeFactory[P]: ...
@overload
def condition(*, stands_for: StandsFor) -> _FunctionDecorator: ...
def condition(function: Any = ..., *, stands_for: StandsFor = 0) -> Any:
    """Make a node of `function(guard, field=...)`, which succeeds when it returns True.

    `stands_for` is for how many seconds it would give the same answer, unless the guard is woken: a number,
    or a function with the same arguments that gives one. Only then may the guard sleep.
    """
    return _factory(_ConditionNode, stands_for, function)


@overload
def action(function: Callable[Concatenate[Any, P], Status]) -> NodeFactory[P]: ...
@overload
def action(*, stands_for: StandsFor) -> _FunctionDecorator: ...
def action(function: Any = ..., *, stands_for: StandsFor = 0) -> Any:
    """Make a node of `function(guard, field=...)`, which returns SUCCESS, FAILURE or RUNNING.

    `stands_for` is as for a `condition`.
    """
    return _factory(_ActionNode, stands_for, function)


@dataclass_transform(kw_only_default=True, eq_default=False)
class Leaf:
    """A node with state. Annotated attributes are its fields; whatever else a hook sets is its state.

    Calling the class, as in `MoveTo(to=(3, 1))`, puts the node in a tree. Each guard gets an object of
    its own when the node first runs.
    """

    __slots__ = ("__dict__", "_node", "_tree")
    _node_type: ClassVar[NodeType]
    _mutable_attributes: ClassVar[tuple[str, ...]]

    if TYPE_CHECKING:
        _node: CompiledNode = dataclasses.field(init=False)
        _tree: TreeState = dataclasses.field(init=False)

        def named(self, name: str) -> Spec: ...

    else:

        def __new__(cls, *args, **kwargs):
            return Spec(cls._node_type, args, kwargs)

    def __init_subclass__(cls) -> None:
        if unwanted := vars(cls).keys() & {"__init__", "__slots__"}:
            raise TypeError(
                f"{cls.__name__} cannot have {min(unwanted)}: annotate fields, and set state in enter()"
            )
        owners = [owner for owner in reversed(cls.__mro__) if owner not in (Leaf, object)]
        fields = class_fields(owners)
        for field in fields:
            if field.attribute in vars(Leaf):
                raise TypeError(f"{cls.__name__} cannot have a field called {field.name!r}: Leaf uses it")
            if isinstance(field.default, dataclasses.Field):
                raise TypeError(f"give {cls.__name__}.{field.name} a plain default: each guard gets a copy")
        cls._node_type = NodeType.of(snake_case(cls.__name__), cls, _ClassNode, fields)
        variables = (name for name in dir(cls) if not name.isupper() and not name.endswith("__"))
        cls._mutable_attributes = tuple(
            name for name in variables if isinstance(getattr(cls, name, None), list | dict | set)
        )

    def enter(self, guard: Any) -> None:
        """Called before the first `step` of each run."""

    def step(self, guard: Any) -> Status:
        """Called every tick, until it returns SUCCESS or FAILURE."""
        raise NotImplementedError(f"{type(self).__name__} has no step(self, guard)")

    def stands_for(self, guard: Any, status: Status) -> float:
        """For how many seconds `step` would do just as it has done, unless the guard is woken.

        The guard may sleep for that long. A subclass that has its own `step` must say so again.
        """
        return 0.0

    def exit(self, guard: Any, status: Status) -> None:
        """Called once for each `enter`. `status` is INVALID when the node was aborted."""

    def suspend(self, guard: Any) -> None:
        """Called if another order interrupts this node's order."""

    def resume(self, guard: Any) -> None:
        """Called when the order carries on, before the next `step`."""

    @property
    def now(self) -> float:
        """The tree's game time, which stands still while its order is suspended."""
        return self._tree.now

    @property
    def random(self) -> Random:
        """The guard's own random stream."""
        return self._tree.context.random

    @property
    def feedback_message(self) -> str:
        """Why the node gave its result, for the debugger."""
        message: str = self._tree.slots[self._node.slot["feedback"]]
        return message

    @feedback_message.setter
    def feedback_message(self, message: str) -> None:
        self._tree.slots[self._node.slot["feedback"]] = message

    def write(self, key: str, value: Any) -> None:
        """Set the blackboard key that a `Key` field names."""
        self._node.scope.write(self._tree, key, value)

    def log(self, message: str) -> None:
        """Write to the decision log."""
        self._tree.context.log(message)

    def start_timer(self) -> float:
        """A starting time for `has_elapsed`. Timers that follow each other this way do not drift."""
        return self._tree.start_timer()

    def has_elapsed(self, started: float, seconds: float) -> bool:
        """Whether the time is up. If not, the guard will be awake when it is."""
        return self._tree.has_elapsed(started, seconds)


class _ClassNode(_LeafNode):
    """Runs a `Leaf`, pairing each `enter` with one `exit`. The object is made when it is first needed."""

    scratch = {"leaf": None}
    fields_in_slots = False

    def emit(self, code: Code) -> None:
        source = self.blueprint.node_type.source
        with self.block(code, "if $status is not RUNNING:"):
            self.write(code, '$feedback = ""')
            if source.enter is not Leaf.enter or self.is_abortable():
                self.write(code, "$status = RUNNING\n$restless\n$leaf.enter(agent)")
        self.write(code, _ActionNode.logic, call=f"{self.snippet(code, 'leaf')}.step(agent)")
        nearest = next(it for it in source.__mro__ if vars(it).keys() & {"step", "stands_for"})
        if "stands_for" in vars(nearest):
            self.emit_sleep(code, f"{self.snippet(code, 'leaf')}.stands_for(agent, result)")
        else:
            self.emit_restless(code)
        if self.is_abortable():
            self.write(code, "if result is not RUNNING:\n    $node.abort(tree, result)")

    def is_abortable(self) -> bool:
        return self.blueprint.node_type.source.exit is not Leaf.exit

    def abort(self, tree: TreeState, status: Status = INVALID) -> None:
        if tree.slots[self.row] is RUNNING:
            tree.slots[self.row] = status
            self.call_hook(tree, self._for_hook(tree).exit, tree.agent, status)

    def pause(self, tree: TreeState, paused: bool) -> None:
        leaf = self._for_hook(tree)
        self.call_hook(tree, leaf.suspend if paused else leaf.resume, tree.agent)

    def _for_hook(self, tree: TreeState) -> Leaf:
        if tree.slots[self.slot["stale"]]:
            # A key is often cleared to abort the node that reads it, which then exits with the last value.
            with contextlib.suppress(NodeError):
                self.refresh(tree)
        return self._leaf(tree)

    def _leaf(self, tree: TreeState) -> Leaf:
        leaf: Leaf | None = tree.slots[self.slot["leaf"]]
        if leaf is None:
            source = self.blueprint.node_type.source
            tree.slots[self.slot["leaf"]] = leaf = object.__new__(source)
            leaf._node, leaf._tree = self, tree
            for name in source._mutable_attributes:
                setattr(leaf, name, copy.deepcopy(getattr(source, name)))
            for name, value in self.blueprint.constants.items():
                setattr(leaf, name, copied(value) if name in self.mutable_fields else value)
        return leaf

    def take(self, tree: TreeState, values: dict[str, Any]) -> None:
        leaf = self._leaf(tree)
        for name, value in values.items():
            setattr(leaf, name, value)

    def get_state(self, tree: TreeState) -> dict[str, Any]:
        if (leaf := tree.slots[self.slot["leaf"]]) is None:
            return {}
        state: dict[str, Any] = vars(leaf).copy()
        for name, constant in self.blueprint.constants.items():
            if name in state and (state[name] is constant or is_same(state[name], constant)):
                del state[name]
        return state

    def needed_state(self) -> frozenset[str]:
        return _state_names(self.blueprint.node_type.source)

    def set_state(self, tree: TreeState, state: dict[str, Any]) -> None:
        self.take(tree, state)

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        return vars(node.node_type.source).get("_endings", EITHER)  # type: ignore[no-any-return]


@lru_cache(maxsize=1024)
def _state_names(leaf: type[Leaf]) -> frozenset[str]:
    """The attributes of `self` that a leaf's methods use, and that are no field and have no default."""
    members = (it for owner in leaf.__mro__ if owner not in (Leaf, object) for it in vars(owner).values())
    methods = (it.fget if isinstance(it, property) else it for it in members)
    names: set[str] = set()
    for method in (inspect.unwrap(it).__code__ for it in methods if isinstance(it, FunctionType)):
        waiting = [method]
        while waiting:
            code = waiting.pop()
            waiting += (it for it in code.co_consts if isinstance(it, CodeType))
            for before, step in itertools.pairwise(dis.get_instructions(code)):
                loaded = before.argval[-1:] if isinstance(before.argval, tuple) else (before.argval,)
                if (
                    step.opname in ("STORE_ATTR", "LOAD_ATTR", "LOAD_METHOD")
                    and loaded == method.co_varnames[:1]
                ):
                    names.add(step.argval)
    return frozenset(names - {*dir(leaf), *(it.attribute for it in leaf._node_type.fields.values())})
