"""The order stack: a py_trees composite whose children are the orders' subtrees, bottom first.

Its rules keep it shallow and fresh. An order given again is refreshed in place; a lower priority cannot
interrupt a higher; a new alert supersedes older alerts; and an order that failed cools down before a tree
may give it again.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from btstealth.errors import InputError
from btstealth.events import OrderEnded, OrderPushed, OrderRefused, OrderResumed, Outcome
from btstealth.geometry import Point
from btstealth.tree import RUNNING, SUCCESS, Composite, Context, Status, Tree, TreeInstance

if TYPE_CHECKING:
    from btstealth.guard.guard import Guard

SHORTEST_COOLDOWN = 1.0
# Orders that may start in one tick. The cap stops orders that replace each other from hanging the game.
STARTS_PER_TICK = 3


class Order(TreeInstance):
    """A running tree, with why it was given."""

    def __init__(self, tree: Tree, context: Context, args: dict[str, Any], cause: str) -> None:
        super().__init__(tree, context, args)
        self.cause = cause
        self.priority = tree.priority
        self.expires = math.inf
        # Where the guard was, and was about to walk, when this order was interrupted.
        self.left_off: list[Point] = []

    @property
    def suspended(self) -> bool:
        return self.suspended_at is not None

    @property
    def errand(self) -> Point | None:
        """The position that an alert is about, if it has an `at`."""
        at = self.args.get("at")
        return at if self.tree.alert and isinstance(at, tuple) else None

    def was_given(self, args: Mapping[str, Any]) -> bool:
        # A brain repeats itself every tick, mostly with arguments that need no checking again.
        return {**self.tree.defaults, **args} == self.args or self.tree.check_args(args) == self.args

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={value!r}' for key, value in self.args.items())})"


class OrderStack(Composite):
    children: list[Order]  # type: ignore[assignment]

    def __init__(self, guard: Guard) -> None:
        super().__init__("orders")
        self._guard = guard
        self._clock = guard.context.clock
        self.is_running = False
        self._queued: list[Callable[[], object]] = []
        # Orders that failed: name, arguments, and when a tree may give them again.
        self.cooling: list[tuple[str, dict[str, Any], float]] = []
        self.last_refusal = ""

    def __iter__(self) -> Iterator[Order]:
        return iter(self.children)

    def __len__(self) -> int:
        return len(self.children)

    def __getitem__(self, index: int) -> Order:
        return self.children[index]

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return repr(self.children)

    @property
    def top(self) -> Order:
        return self.children[-1]

    @property
    def names(self) -> list[str]:
        return [order.name for order in self.children]

    def push(
        self, order: str, /, *, force: bool = False, expires_in: float | None = None, **args: Any
    ) -> bool:
        """Give an order. False, with an `order_refused` event, if it is outranked and not forced.

        A forced order also outranks the one it overrode. After `expires_in` seconds it is dropped.
        """
        if expires_in is not None and not expires_in >= 0:
            raise InputError(f"expires_in is a number of seconds, 0 or more, not {expires_in!r}")
        stage, name = self._guard.motion.stage, self._guard.name
        args = stage.library.tree(order).check_args(args)
        stage.note_input("push", name=name, order=order, args=args, force=bool(force), expires_in=expires_in)
        return self.give(order, args, None if stage.ticking else "ordered by the game", force, expires_in)

    def pop(self) -> None:
        """Cancel the top order."""
        self._guard.motion.stage.note_input("pop", name=self._guard.name)
        self.end("cancelled", "cancelled")

    def give(
        self,
        name: str,
        args: Mapping[str, Any],
        reason: str | None = None,
        force: bool = False,
        expires_in: float | None = None,
    ) -> bool:
        """As `push`, with the arguments in a mapping and a reason for the log."""
        expires = math.inf if expires_in is None else self._clock.now + expires_in
        top = self.children[-1] if self.children else None
        if top is not None and top.name == name and top.was_given(args):
            top.expires = expires
            top.context.wake()
            return True
        tree = self._guard.motion.stage.library.tree(name)
        checked = tree.check_args(args)
        if not force and self._refuses(tree, checked, top):
            return False
        self._change(partial(self._add, tree, checked, reason or self._guard.cause, force, expires))
        return True

    def replace(
        self, name: str, args: Mapping[str, Any], outcome: Outcome, reason: str | None = None
    ) -> None:
        """End the top order and give another, with no tick of the one below in between."""
        tree = self._guard.motion.stage.library.tree(name)
        self._change(
            partial(self._swap, self.top, tree, tree.check_args(args), outcome, reason or self._guard.cause)
        )

    def end(self, outcome: Outcome, reason: str | None = None) -> None:
        """End the top order."""
        self._change(partial(self._remove, self.top, outcome, reason or self._guard.cause))

    def run(self) -> Status:
        order = self.children[-1]
        if order.expires <= self._clock.now:
            self._settle()
            order = self.children[-1]
        self.is_running = True
        try:
            status = order.run()
        finally:
            self.is_running = False
        if status is not RUNNING or self._queued:
            self._carry_out_changes(order, status)
        return RUNNING

    def attach(self, order: Order) -> None:
        """Put an order on top as it is, with no rule applied and no event."""
        order.parent = self
        self.children.append(order)
        self.current_child, self.status = order, RUNNING
        order.context.wake()

    def _carry_out_changes(self, order: Order, status: Status) -> None:
        for start in range(STARTS_PER_TICK + 1):
            queued, self._queued = self._queued, []
            for change in queued:
                change()
            if status is SUCCESS:
                self._remove(order, "success", "done")
            elif status is not RUNNING and order in self.children:
                self._remove(order, "failure", f"{order.active_path()} failed")
            self._settle()
            if self.top is order or start == STARTS_PER_TICK:
                return
            order, self.is_running = self.top, True
            try:
                status = order.run()
            finally:
                self.is_running = False

    def _change(self, change: Callable[[], object]) -> None:
        if self.is_running:
            self._queued.append(change)
        else:
            change()
            self._settle()

    def _refuses(self, tree: Tree, args: dict[str, Any], top: Order | None) -> bool:
        now, by_tree = self._clock.now, self._guard.motion.stage.ticking
        if top is not None and tree.priority < top.priority:
            reason = f"{tree.name} (priority {tree.priority}) is outranked by {top.name} ({top.priority})"
        elif by_tree and any(
            entry[:2] == (tree.name, args) and now < entry[2] - 1e-9 for entry in self.cooling
        ):
            reason = f"{tree.name} has only just failed"
        else:
            return False
        # A brain asks every tick; once is enough to say no.
        if not by_tree or reason != self.last_refusal:
            self._guard.emit(OrderRefused, reason, order=tree.name)
        self.last_refusal = reason
        return True

    def _add(self, tree: Tree, args: dict[str, Any], reason: str, force: bool, expires: float) -> None:
        order = Order(tree, self._guard.context, args, reason)
        order.expires = expires
        for older in self.children[::-1]:
            if older.name == tree.name or (tree.alert and older.tree.alert):
                self._remove(older, "superseded", f"superseded by {tree.name}")
        if self.children:
            below = self.top
            if force and below.priority > order.priority:
                order.priority = below.priority + 1
            if not below.suspended:
                motion = self._guard.motion
                below.left_off = motion.way_ahead() if motion.travelling else [motion.where]
                below.suspend()
        self.attach(order)
        self.last_refusal = ""
        self._guard.emit(OrderPushed, reason, order=tree.name)

    def _swap(self, old: Order, tree: Tree, args: dict[str, Any], outcome: Outcome, reason: str) -> None:
        self._remove(old, outcome, reason)
        if not self._refuses(tree, args, self.top if self.children else None):
            self._add(tree, args, reason, False, math.inf)

    def _remove(self, order: Order, outcome: Outcome, reason: str) -> None:
        if order not in self.children:
            return
        self.children.remove(order)
        order.dispose()
        if outcome == "failure":
            now = self._clock.now
            self.cooling = [entry for entry in self.cooling if entry[2] > now]
            self.cooling.append((order.name, order.args, now + max(order.tree.cooldown, SHORTEST_COOLDOWN)))
        self._guard.emit(OrderEnded, reason, order=order.name, outcome=outcome)

    def _settle(self) -> None:
        """Leave a live order on top."""
        guard = self._guard
        while self.children and self.top.expires <= self._clock.now:
            self._remove(self.top, "expired", "its time ran out")
        if not self.children:
            stand = guard.motion.stage.library.tree("stand")
            here = stand.check_args({"at": guard.position, "facing": guard.facing})
            self._add(stand, here, "no orders left", False, math.inf)
        self.current_child = order = self.top
        if order.suspended:
            order.resume()
            guard.emit(OrderResumed, "nothing above it is left", order=order.name)
