"""The leaves that any agent can use."""

import math
import operator
from typing import Any, ClassVar, Literal

from ..definition.blueprint import Blueprint, Endings
from ..definition.fields import IMMUTABLE, Key, Seconds, copied
from ..definition.references import as_text
from ..runtime.code import Code
from ..runtime.node import CompiledNode
from ..status import FAILURE, RUNNING, SUCCESS, Status
from .composites import equal
from .leaves import Leaf, condition

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ALWAYS_SUCCEEDS = frozenset({SUCCESS})


class _Constant(CompiledNode):
    answer: ClassVar[Status]

    def emit(self, code: Code) -> None:
        self.write(code, f"result = {self.answer.name}")

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        return frozenset({cls.answer} - {RUNNING})


class Succeed(_Constant):
    """Succeeds at once."""

    answer = SUCCESS


class Fail(_Constant):
    """Fails at once."""

    answer = FAILURE


class Idle(_Constant):
    """Runs for ever, doing nothing."""

    answer = RUNNING


class Wait(Leaf):
    """Succeeds after `seconds` of game time."""

    seconds: Seconds
    _endings = _ALWAYS_SUCCEEDS

    def enter(self, guard: Any) -> None:
        self.started = self.start_timer()

    def step(self, guard: Any) -> Status:
        return SUCCESS if self._tree.has_elapsed(self.started, self.seconds) else RUNNING

    def stands_for(self, guard: Any, status: Status) -> float:
        return math.inf  # the timer wakes the guard


class Log(Leaf):
    """Writes `message` to the decision log, and succeeds."""

    message: Any
    _endings = _ALWAYS_SUCCEEDS

    def step(self, guard: Any) -> Status:
        self.log(as_text(self.message))
        return SUCCESS


class Set(Leaf):
    """Puts `value` on a blackboard, and succeeds. `key` is `name`, `guard.name` or `squad.name`."""

    key: Key
    value: Any
    _endings = _ALWAYS_SUCCEEDS

    def step(self, guard: Any) -> Status:
        self.write(self.key, copied(self.value))
        return SUCCESS


class Increment(Leaf):
    """Adds `by` to the number at `key`, which counts as 0 while it is unset, and succeeds."""

    key: Key
    by: int | float = 1
    _endings = _ALWAYS_SUCCEEDS

    def step(self, guard: Any) -> Status:
        self.write(self.key, (self._node.scope.read(self._tree, self.key) or 0) + self.by)
        return SUCCESS


def _while_operands_stand(guard: Any, left: Any, op: str, right: Any) -> float:
    """A list can be changed in place, which wakes nobody."""
    return math.inf if type(left) in IMMUTABLE and type(right) in IMMUTABLE else 0


@condition(stands_for=_while_operands_stand)
def compare(
    guard: Any, left: Any, op: Literal["==", "!=", "<", "<=", ">", ">=", "in"] = "==", right: Any = True
) -> bool:
    """Succeeds if `left` `op` `right` holds. An unset key is null, which is neither less nor greater."""
    if op in ("==", "!="):
        return equal(left, right) == (op == "==")
    if op == "in":
        return any(equal(left, item) for item in right or ())
    return left is not None and right is not None and bool(_ORDERINGS[op](left, right))
