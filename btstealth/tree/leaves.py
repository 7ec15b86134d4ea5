"""Leaves: `@condition` and `@action` for functions, and `Leaf` for a class with state and hooks."""

import copy
import dataclasses
import inspect
import reprlib
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Concatenate, NamedTuple, dataclass_transform

from .context import Random
from .fields import class_fields, is_same, parameter_fields, snake_case
from .kinds import Kind, Maker, P, Spec
from .node import Node, Step
from .status import FAILURE, INVALID, RUNNING, SUCCESS, Status


def _not_a_status(node: Node, answer: Any) -> Exception:
    return node.error(f"returned {reprlib.repr(answer)}, not SUCCESS, FAILURE or RUNNING")


def _bound(function: Any, arguments: dict[str, Any]) -> Callable[[Any], Any]:
    """As `partial`. A copy of a plain function, with the arguments as its defaults, is quicker to call."""
    if type(function) is FunctionType and not function.__dict__:
        code = function.__code__
        names = code.co_varnames[1 : code.co_argcount]
        if arguments.keys() == set(names) and not code.co_kwonlyargcount:
            defaults = tuple(map(arguments.__getitem__, names))
            return FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    return partial(function, **arguments)


class _Childless(Node):
    children: list[Any] = []  # all leaves share it

    def stop(self, new_status: Status = INVALID) -> None:
        self.scope.tree.drop_routine()
        self.status = new_status


class ActionNode(_Childless):
    """Runs a function that returns a status."""

    call: Callable[[Any], Any]
    arguments: dict[str, Any] = {}  # replaced, never changed

    def assemble(self) -> None:
        blueprint = self.blueprint
        self.call = blueprint.kind.source
        if blueprint.references:
            self.arguments = blueprint.own_constants()  # bound with the rest, before its first call
        elif blueprint.constants:
            self.take(blueprint.own_constants())

    def take(self, values: dict[str, Any]) -> None:
        self.arguments = {**self.arguments, **values}
        self.call = _bound(self.blueprint.kind.source, self.arguments)

    def run(self) -> Status:
        if self.blueprint.references:
            self.refresh()
        try:
            answer = self.call(self.scope.tree.agent)
        except Exception as error:
            raise self.error(error) from error
        return self.settle(answer)

    def settle(self, answer: Any) -> Status:
        if answer is not RUNNING and answer is not SUCCESS and answer is not FAILURE:
            raise _not_a_status(self, answer)
        self.status = answer
        return self.status

    def last_answer(self) -> Any:
        return self.status

    def plan(self, routine: list[Step]) -> bool:
        call = self._refresh_and_call if self.blueprint.references and self.is_stale() else self.call
        routine.append((call, self.last_answer(), self))
        return self.status is not INVALID

    def _refresh_and_call(self, agent: Any) -> Any:
        self.refresh()
        return self.call(agent)


class ConditionNode(ActionNode):
    """Runs a function that returns a bool."""

    def settle(self, answer: Any) -> Status:
        # Any other value is refused: a forgotten `return` is falsy, and FAILURE is truthy.
        if answer is not False and answer is not True and getattr(answer, "dtype", None) != "bool":
            raise self.error(f"returned {reprlib.repr(answer)}, not True or False")
        self.status = status = SUCCESS if answer else FAILURE
        return status

    def last_answer(self) -> Any:
        return self.status is SUCCESS


def _function_kind(function: Callable[..., Any], category: str, node_class: type[Node]) -> Kind:
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters:
        raise TypeError(f"{function.__name__} must take the guard as its first argument")
    fields = parameter_fields(function, parameters[1:])
    return Kind.of(function.__name__, category, function, node_class, fields)


def condition(function: Callable[Concatenate[Any, P], bool]) -> Maker[P]:
    """Make a node of `function(guard, field=...)`, which succeeds when it returns True."""
    return Maker(_function_kind(function, "condition", ConditionNode))


def action(function: Callable[Concatenate[Any, P], Status]) -> Maker[P]:
    """Make a node of `function(guard, field=...)`, which returns SUCCESS, FAILURE or RUNNING."""
    return Maker(_function_kind(function, "action", ActionNode))


@dataclass_transform(kw_only_default=True, eq_default=False)
class Leaf:
    """A node with state. Annotated attributes are its fields; whatever else a hook sets is its state.

    Calling the class, as in `MoveTo(to=(3, 1))`, puts the node in a tree. Each guard gets an object of
    its own when the node first runs.
    """

    __slots__ = ("__dict__", "_node")
    _kind: ClassVar[Kind]
    _has_hooks: ClassVar[bool]
    _mutable_attributes: ClassVar[tuple[str, ...]]

    if TYPE_CHECKING:
        _node = Node("")

        def named(self, name: str) -> Spec: ...

    else:

        def __new__(cls, *args, **kwargs):
            return Spec(cls._kind, args, kwargs)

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
        cls._kind = Kind.of(snake_case(cls.__name__), "action", cls, LeafNode, fields)
        cls._has_hooks = cls.enter is not Leaf.enter or cls.exit is not Leaf.exit
        variables = (name for name in dir(cls) if not name.isupper() and not name.endswith("__"))
        cls._mutable_attributes = tuple(
            name for name in variables if isinstance(getattr(cls, name, None), list | dict | set)
        )

    def enter(self, guard: Any) -> None:
        """Called before the first `step` of each run."""

    def step(self, guard: Any) -> Status:
        """Called every tick, until it returns SUCCESS or FAILURE."""
        raise NotImplementedError(f"{type(self).__name__} has no step(self, guard)")

    def exit(self, guard: Any, status: Status) -> None:
        """Called once for each `enter`. `status` is INVALID when the node was aborted."""

    def suspend(self, guard: Any) -> None:
        """Called if another order interrupts this node's order."""

    def resume(self, guard: Any) -> None:
        """Called when the order carries on, before the next `step`."""

    @property
    def now(self) -> float:
        """The tree's game time, which stands still while its order is suspended."""
        return self._node.scope.tree.now

    @property
    def random(self) -> Random:
        """The guard's own random stream."""
        return self._node.scope.tree.context.random

    @property
    def feedback_message(self) -> str:
        """Why the node gave its result, for the debugger."""
        return self._node.feedback_message

    @feedback_message.setter
    def feedback_message(self, message: str) -> None:
        self._node.feedback_message = message

    def write(self, key: str, value: Any) -> None:
        """Set the blackboard key that a `Key` field names."""
        self._node.scope.write(key, value)

    def log(self, message: str) -> None:
        self._node.scope.tree.context.log(message)

    def start_timer(self) -> float:
        """A starting time for `has_elapsed`. Timers that follow each other this way do not drift."""
        return self._node.scope.tree.start_timer()

    def has_elapsed(self, started: float, seconds: float) -> bool:
        return self._node.scope.tree.has_elapsed(started, seconds)


class _AfterWriting(NamedTuple):
    """Ends a routine whatever the answer, since the nodes after this one may read what it wrote."""

    answer: Any


class LeafNode(_Childless):
    """Runs a `Leaf`, pairing each `enter` with one `exit`."""

    leaf: Leaf = None  # type: ignore[assignment]

    def assemble(self) -> None:
        """Most leaves of an order never run, so the `Leaf` is made when it is first needed."""

    def _make_leaf(self) -> None:
        leaf_class = self.blueprint.kind.source
        self.leaf = leaf = object.__new__(leaf_class)
        leaf._node = self
        for attribute in leaf_class._mutable_attributes:
            setattr(leaf, attribute, copy.deepcopy(getattr(leaf_class, attribute)))
        self.take(self.blueprint.own_constants())

    def take(self, values: dict[str, Any]) -> None:
        for attribute, value in values.items():
            setattr(self.leaf, attribute, value)

    def run(self) -> Status:
        if self.leaf is None:
            self._make_leaf()
        if self.blueprint.references:
            self.refresh()
        agent = self.scope.tree.agent
        try:
            if self.status is not RUNNING:
                self.status = RUNNING
                self.feedback_message = ""
                self.leaf.enter(agent)
            answer = self.leaf.step(agent)
        except Exception as error:
            raise self.error(error) from error
        return RUNNING if answer is RUNNING else self.settle(answer)

    def settle(self, answer: Any) -> Status:
        if type(answer) is _AfterWriting:
            answer = answer.answer
        self.status = RUNNING
        if answer is SUCCESS or answer is FAILURE:
            self.status = answer
            if self.leaf._has_hooks:
                self._call_hook(self.leaf.exit, answer)
        elif answer is not RUNNING:
            raise _not_a_status(self, answer)
        return self.status

    def stop(self, new_status: Status = INVALID) -> None:
        was_running = self.status is RUNNING
        super().stop(new_status)
        if was_running:
            self._call_hook(self.leaf.exit, new_status)

    def pause(self, paused: bool) -> None:
        self._call_hook(self.leaf.suspend if paused else self.leaf.resume)

    def _call_hook(self, hook: Callable[..., None], *arguments: Any) -> None:
        if self.is_stale():
            self._refresh_if_valid()
        try:
            hook(self.scope.tree.agent, *arguments)
        except Exception as error:
            raise self.error(error) from error

    def _refresh_if_valid(self) -> None:
        """A key is often cleared to abort the node that reads it, which then exits with the last value."""
        try:
            values = self.blueprint.read_references(self.scope)
        except ValueError:
            return
        self.take(values)

    def plan(self, routine: list[Step]) -> bool:
        if (
            self.status is INVALID
            or self.leaf is None
            or (self.status is not RUNNING and self.leaf._has_hooks)
        ):
            return False
        is_direct = self.status is RUNNING and not self.is_stale()
        routine.append((self.leaf.step if is_direct else self._step_again, self.status, self))
        return True

    def _step_again(self, agent: Any) -> Any:
        if self.blueprint.shared or self.fields_version != self.scope.version:
            self.refresh()
        if self.status is RUNNING:
            return self.leaf.step(agent)
        self.feedback_message = ""
        answer = self.leaf.step(agent)
        return _AfterWriting(answer) if self.scope.tree.routine is None else answer

    def get_state(self) -> dict[str, Any]:
        if self.leaf is None:
            return {}
        constants = self.blueprint.constants
        return {
            attribute: value
            for attribute, value in vars(self.leaf).items()
            if attribute not in constants or not is_same(value, constants[attribute])
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self._make_leaf()
        self.take(state)

    def release(self) -> None:
        self.parent = self.leaf = None  # type: ignore[assignment]
