"""Leaves that give, end and ask about orders."""

import math
from typing import Any, Literal

from btstealth.geometry import nearest_on_line
from btstealth.guard.guard import Guard
from btstealth.tree import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Key,
    Leaf,
    Position,
    Seconds,
    Status,
    TreeName,
    action,
    condition,
)


@action
def push_order(
    guard: Guard,
    order: TreeName,
    args: dict[str, Any] | None = None,
    reason: str | None = None,
    force: bool = False,
    expires_in: Seconds | None = None,
) -> Status:
    """Put an order on top of the stack. Fails if it is outranked, or has only just failed."""
    return SUCCESS if guard.orders.give(order, args or {}, reason, force, expires_in) else FAILURE


@action
def replace_order(
    guard: Guard,
    order: TreeName,
    args: dict[str, Any] | None = None,
    outcome: Literal["replaced", "success", "failure"] = "replaced",
    reason: str | None = None,
) -> Status:
    """End the top order with `outcome` and give another at once. Nothing after it in that order runs."""
    guard.orders.replace(order, args or {}, outcome, reason)
    return RUNNING if guard.orders.is_running else SUCCESS


@action
def end_order(
    guard: Guard, outcome: Literal["success", "failure"] = "success", reason: str | None = None
) -> Status:
    """End the top order, so that the one below carries on. Nothing after it in that order runs."""
    guard.orders.end(outcome, reason)
    return RUNNING if guard.orders.is_running else SUCCESS


@condition
def order_is(guard: Guard, order: TreeName) -> bool:
    """Whether this order is on top of the stack."""
    return guard.orders.top.name == order


@condition
def has_order(guard: Guard, order: TreeName) -> bool:
    """Whether this order is anywhere on the stack."""
    return order in guard.orders.names


@condition
def would_accept(guard: Guard, order: TreeName) -> bool:
    """Whether an order's priority is at least that of the top order."""
    return guard.orders.library.tree(order).priority >= guard.orders.top.priority


@condition
def order_has(guard: Guard, argument: str, value: Any) -> bool:
    """Whether the top order was given this value for an argument."""
    return bool(guard.orders.top.args.get(argument) == value)


@condition
def order_is_near(guard: Guard, at: Position, within: float = 3) -> bool:
    """Whether the top order is an alert whose `at` is near a position. Use it to avoid repeating one."""
    errand = guard.orders.top.errand
    return errand is not None and math.dist(errand, at) <= within


class FindWayBack(Leaf):
    """Find where to resume the interrupted order: its post, or the nearest point on its patrol leg."""

    into: Key

    def step(self, guard: Guard) -> Status:
        left_off = guard.orders[-2].left_off if len(guard.orders) > 1 else []
        spot = nearest_on_line(left_off or [guard.position], guard.position)
        # A leg that takes a stair is a line through walls.
        self.write(self.into, spot if guard.level.is_walkable(spot) else left_off[0])
        return SUCCESS
