"""The leaves that any agent can use."""

import operator
from typing import Any, Literal

from .composites import equal
from .fields import Key, Seconds, copied
from .leaves import Leaf, action, condition
from .references import as_text
from .status import FAILURE, RUNNING, SUCCESS, Status

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@action
def succeed(guard: Any) -> Status:
    """Succeeds at once."""
    return SUCCESS


@action
def fail(guard: Any) -> Status:
    """Fails at once."""
    return FAILURE


@action
def idle(guard: Any) -> Status:
    """Runs for ever, doing nothing."""
    return RUNNING


class Wait(Leaf):
    """Succeeds after `seconds` of game time."""

    seconds: Seconds

    def enter(self, guard: Any) -> None:
        self.started = self.start_timer()

    def step(self, guard: Any) -> Status:
        return SUCCESS if self._node.scope.tree.has_elapsed(self.started, self.seconds) else RUNNING


class Log(Leaf):
    """Writes `message` to the decision log, and succeeds."""

    message: Any

    def step(self, guard: Any) -> Status:
        self.log(as_text(self.message))
        return SUCCESS


class Set(Leaf):
    """Puts `value` on a blackboard, and succeeds. `key` is `name`, `guard.name` or `squad.name`."""

    key: Key
    value: Any

    def step(self, guard: Any) -> Status:
        self.write(self.key, copied(self.value))
        return SUCCESS


class Increment(Leaf):
    """Adds `by` to the number at `key`, which counts as 0 while it is unset, and succeeds."""

    key: Key
    by: int | float = 1

    def step(self, guard: Any) -> Status:
        self.write(self.key, (self._node.scope.read(self.key) or 0) + self.by)
        return SUCCESS


@condition
def compare(
    guard: Any, left: Any, op: Literal["==", "!=", "<", "<=", ">", ">=", "in"] = "==", right: Any = True
) -> bool:
    """Succeeds if `left` `op` `right` holds. An unset key is null, which is neither less nor greater."""
    if op in ("==", "!="):
        return equal(left, right) == (op == "==")
    if op == "in":
        return any(equal(left, item) for item in right or ())
    return left is not None and right is not None and bool(_ORDERINGS[op](left, right))
