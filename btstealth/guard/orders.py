"""The order stack: a py_trees composite whose children are the orders' subtrees, bottom first.

Its rules keep it shallow and fresh. An order given again is refreshed in place; a lower priority cannot
interrupt a higher; a new alert supersedes older alerts; and an order that failed cools down before a tree
may give it again.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from btstealth.actors.bodies import is_up
from btstealth.commands import CharacterCommand, Dispatcher
from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.events import Emit, OrderEnded, OrderPushed, OrderRefused, OrderResumed, Outcome
from btstealth.geometry import Point, label
from btstealth.movement.locomotion import Locomotion
from btstealth.state import Document, Saved, Stateful
from btstealth.tree import (
    INVALID,
    RUNNING,
    SUCCESS,
    Composite,
    Context,
    Library,
    Status,
    Tree,
    TreeInstance,
    from_plain,
    to_plain,
)
from btstealth.validation import as_flag, convert, expect, inside, raise_any

SHORTEST_COOLDOWN = 1.0
# Orders that may start in one tick. The cap stops orders that replace each other from hanging the game.
STARTS_PER_TICK = 3
UNCONSCIOUS = "unconscious"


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


class OrderStack(Composite, Stateful):
    """A guard's orders, from the bottom up. Only the top one runs.

    An exception in a node's hook is held until the stack is whole again.
    """

    children: list[Order]  # type: ignore[assignment]
    last_refusal: Saved[str] = ""

    def __init__(
        self, context: Context, library: Library, locomotion: Locomotion, dispatcher: Dispatcher, emit: Emit
    ) -> None:
        super().__init__("orders")
        self.library = library
        self._context, self._clock, self._locomotion = context, context.clock, locomotion
        self._dispatcher, self._attempt, self._emit = dispatcher, dispatcher.held.attempt, emit
        self.is_running = False
        self._queued: list[Callable[[], object]] = []
        # Orders that failed: name, arguments, and when a tree may give them again.
        self.cooling: list[tuple[str, dict[str, Any], float]] = []
        # The tick in which a node last gave a reason for what it does, that reason, and any place in it.
        self.cause: tuple[int, str, Point | None] = (-1, "", None)
        self.brain_name = ""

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
        """The order that is running."""
        return self.children[-1]

    @property
    def names(self) -> list[str]:
        """The orders' names, from the bottom up."""
        return [order.name for order in self.children]

    def push(
        self, order: str, /, *, force: bool = False, expires_in: float | None = None, **args: Any
    ) -> bool:
        """Give an order. False, with an `order_refused` event, if it is outranked and not forced.

        A forced order also outranks the one it overrode. After `expires_in` seconds it is dropped.
        """
        self._locomotion.check_present()
        expect(order, str, "an order is the name of a tree")
        args = self.library.tree(order).check_args(args)
        fields = {"order": order, "args": args, "force": as_flag(force, "force"), "expires_in": expires_in}
        return bool(self._dispatcher.apply(convert({"name": self._context.name, **fields}, Push), self))

    def pop(self) -> None:
        """Cancel the top order."""
        self._locomotion.check_present()
        self._dispatcher.apply(Pop(self._context.name), self)

    def concerns(self, spot: Point) -> bool:
        """Whether the top order was given this position."""
        return spot in self.top.args.values()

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
        tree = self.library.tree(name)
        checked = tree.check_args(args)
        if self._refuses(tree, checked, top, force):
            return False
        self._change(partial(self._add, tree, checked, reason or self._reason(), force, expires))
        return True

    def replace(
        self, name: str, args: Mapping[str, Any], outcome: Outcome, reason: str | None = None
    ) -> None:
        """End the top order and give another, with no tick of the one below in between."""
        tree = self.library.tree(name)
        swap = partial(self._swap, self.top, tree, tree.check_args(args), outcome, reason or self._reason())
        if not self._is_out_cold:
            self._change(swap)

    def end(self, outcome: Outcome, reason: str | None = None) -> None:
        """End the top order."""
        if not self._is_out_cold:
            self._change(partial(self._remove, self.top, outcome, reason or self._reason()))

    def run(self) -> Status:
        if self.children[-1].expires <= self._clock.now:
            self._settle()
        starts = 0
        while True:
            order = self.children[-1]
            if order.slots[0] is INVALID and order.tree.alert and not self._locomotion.queue.afford_alert():
                self._context.wake()
                return RUNNING
            self.is_running = True
            try:
                status = order.run()
            except Exception as error:
                self._dispatcher.held.errors.append(error)
                self._context.wake()
                status = RUNNING if order.status is INVALID else order.status
            finally:
                self.is_running = False
            if status is RUNNING and not self._queued:
                return RUNNING
            self._carry_out_changes(order, status)
            if self.top is order or (starts := starts + 1) > STARTS_PER_TICK:
                return RUNNING

    def attach(self, order: Order) -> None:
        """Put an order on top as it is, with no rule applied and no event."""
        order.parent = self
        self.children.append(order)
        self.current_child, self.status, self._locomotion.priority = order, RUNNING, order.priority
        order.context.wake()

    def capture(self) -> Document:
        stack = [
            {"name": it.name, "args": to_plain(it.args), "cause": it.cause, "priority": it.priority}
            | {"expires": it.expires, "left_off": it.left_off, "tree": it.capture()}
            for it in self.children
        ]
        return super().capture() | {"stack": stack, "cooling": to_plain(self.cooling)}

    def restore(self, state: Document) -> None:
        super().restore(state)
        self.cooling = from_plain(state["cooling"])
        for saved in state["stack"]:
            tree, args = self.library.tree(saved["name"]), from_plain(saved["args"])
            # The saved values themselves, which the tree's blackboard may share.
            args = args if args.keys() == tree.params.keys() else tree.check_args(args) | args
            order = Order(tree, self._context, args, str(saved["cause"]))
            order.priority, order.expires = int(saved["priority"]), float(saved["expires"])
            order.left_off = [(float(x), float(y)) for x, y in saved["left_off"]]
            order.restore(saved["tree"])
            self.attach(order)
        if not self.children:
            raise ValueError(f"{self._context.name} has no orders")

    @property
    def _is_out_cold(self) -> bool:
        return not is_up(self._locomotion.body)

    def _reason(self) -> str:
        if not self._dispatcher.ticking:
            return "ordered by the game"
        tick, cause, at = self.cause
        if tick == self._clock.tick:
            return cause if at is None else f"{cause} at {label(at)}"
        return f"decided by {self.top.name if self.is_running else self.brain_name}"

    def _carry_out_changes(self, order: Order, status: Status) -> None:
        queued, self._queued = self._queued, []
        for change in queued:
            change()
        if status is SUCCESS:
            self._remove(order, "success", "done")
        elif status is not RUNNING and order in self.children:
            self._remove(order, "failure", f"{order.active_path()} failed")
        self._settle()

    def _change(self, change: Callable[[], object]) -> None:
        if self.is_running:
            self._queued.append(change)
        else:
            change()
            self._settle()

    def _refuses(self, tree: Tree, args: dict[str, Any], top: Order | None, force: bool = False) -> bool:
        now, by_tree = self._clock.now, self._dispatcher.ticking
        if self._is_out_cold and tree.name != UNCONSCIOUS:
            reason = "it is out of action"
        elif force:
            return False
        elif top is not None and tree.priority < top.priority:
            reason = f"{tree.name} (priority {tree.priority}) is outranked by {top.name} ({top.priority})"
        elif by_tree and any(
            entry[:2] == (tree.name, args) and now < entry[2] - 1e-9 for entry in self.cooling
        ):
            reason = f"{tree.name} has only just failed"
        else:
            return False
        # A brain asks every tick; once is enough to say no.
        if not by_tree or reason != self.last_refusal:
            self._emit(OrderRefused, reason, order=tree.name)
        self.last_refusal = reason
        return True

    def _add(self, tree: Tree, args: dict[str, Any], reason: str, force: bool, expires: float) -> None:
        order = Order(tree, self._context, args, reason)
        order.expires = expires
        for older in self.children[::-1]:
            if older.name == tree.name or (tree.alert and older.tree.alert):
                self._remove(older, "superseded", f"superseded by {tree.name}")
        if self.children:
            below = self.top
            if force and below.priority > order.priority:
                order.priority = below.priority + 1
            if not below.suspended:
                legs = self._locomotion
                below.left_off = legs.way_ahead() if legs.travelling else [legs.where]
                self._attempt(below.suspend)
        self.attach(order)
        self.last_refusal = ""
        self._emit(OrderPushed, reason, order=tree.name)

    def _swap(self, old: Order, tree: Tree, args: dict[str, Any], outcome: Outcome, reason: str) -> None:
        self._remove(old, outcome, reason)
        if not self._refuses(tree, args, self.top if self.children else None):
            self._add(tree, args, reason, False, math.inf)

    def _remove(self, order: Order, outcome: Outcome, reason: str) -> None:
        if order not in self.children:
            return
        self.children.remove(order)
        self._attempt(order.dispose)
        if outcome == "failure":
            now = self._clock.now
            self.cooling = [entry for entry in self.cooling if entry[2] > now]
            self.cooling.append((order.name, order.args, now + max(order.tree.cooldown, SHORTEST_COOLDOWN)))
        self._emit(OrderEnded, reason, order=order.name, outcome=outcome)

    def _settle(self) -> None:
        """Leave a live order on top."""
        while self.children and self.top.expires <= self._clock.now:
            self._remove(self.top, "expired", "its time ran out")
        if not self.children:
            stand = self.library.tree("stand")
            here = stand.check_args({"at": self._locomotion.where, "facing": self._locomotion.body.facing})
            self._add(stand, here, "no orders left", False, math.inf)
        self.current_child = order = self.top
        self._locomotion.priority = order.priority
        if order.suspended:
            self._attempt(order.resume)
            self._emit(OrderResumed, "nothing above it is left", order=order.name)


class Push(CharacterCommand):
    subject = "orders"
    order: str
    args: dict[str, Any] = {}
    force: bool = False
    expires_in: Annotated[float, Meta(ge=0)] | None = None

    def perform(self, orders: OrderStack) -> bool:
        return orders.give(self.order, self.args, None, self.force, self.expires_in)

    def check(self, library: Library) -> None:
        raise_any(order_faults(library, self.order, self.args, "order"))


class Pop(CharacterCommand):
    subject = "orders"

    def perform(self, orders: OrderStack) -> None:
        orders.end("cancelled", "cancelled")


def order_faults(library: Library, name: str, args: dict[str, Any], place: str) -> Iterator[Fault]:
    if name not in library.trees:
        yield Fault(f"there is no tree named {name!r}{did_you_mean(name, library.trees)}", place=place)
        return
    try:
        library.trees[name].check_args(args)
    except InputError as error:
        yield from (inside(place, Fault(fault.cause, place=fault.place)) for fault in error.faults)
