"""What one running tree holds, and what its nodes can ask of it."""

import enum
from collections.abc import Callable, Sequence
from typing import Any

from ..definition.fields import IMMUTABLE
from .context import Context, changes
from .tracing import Tracer

# Sums of tick lengths are inexact, and a timer must not end a tick late for that.
_TIME_TOLERANCE = 1e-7


class NodeError(RuntimeError):
    """A node raised or misbehaved. `index` is its row in `tree.outline()`; `__cause__` is what it raised."""

    def __init__(self, guard: str, tick: int, tree: str, path: str, index: int, cause: str) -> None:
        super().__init__(guard, tick, tree, path, index, cause)
        self.guard, self.tick, self.tree = guard, tick, tree
        self.path, self.index, self.cause = path, index, cause

    def __str__(self) -> str:
        return f"guard {self.guard!r}, tick {self.tick}, node {self.path}: {self.cause}"


class Variant(enum.IntEnum):
    """The functions that are made from one statement of the nodes' logic."""

    PLAIN = 0
    ALONE = 1
    """Advances the tree's own clock first, and has no one to put to sleep."""
    COUNTED = 2
    """Notes each node's result for observers."""
    TRACED = 3
    """Does that, and takes down a `Visit` for each node."""


class TreeState:
    """All that its nodes keep between ticks is in the list `slots`, which starts with each row's status."""

    name: str
    slots: list[Any]
    context: Context
    agent: Any
    time_suspended = 0.0
    suspended_at: float | None = None
    timer_due = 0.0
    timer_tick = -1
    variant = Variant.PLAIN
    tracer: Tracer | None = None
    tallies: Sequence[Any] = ()
    deferred: NodeError | None = None
    """The first error of the work in hand, which is raised once that work is finished."""
    view: Callable[[int], Any]
    """The py_trees behaviour that stands for a row."""

    @property
    def now(self) -> float:
        """Game time, less the time that this tree has spent suspended."""
        now = self.context.clock.now if self.suspended_at is None else self.suspended_at
        return now - self.time_suspended

    def is_past(self, time: float) -> bool:
        """Whether the tree's clock has reached a time. If not, the agent will be awake when it does."""
        context = self.context
        now = context.clock.now - self.time_suspended
        if now >= time - _TIME_TOLERANCE:
            return True
        if context.rests_until:
            context.rest_for(time - now)
        return False

    def start_timer(self) -> float:
        """Now; or, straight after another timer, the moment between ticks at which that one was due."""
        clock = self.context.clock
        self.context.rests_until = 0.0
        if self.timer_tick == clock.tick:
            return max(self.timer_due, self.now - 2 * clock.dt)
        return clock.now - self.time_suspended

    def has_elapsed(self, started: float, seconds: float) -> bool:
        if not self.is_past(started + seconds):
            return False
        self.timer_due, self.timer_tick = started + seconds, self.context.clock.tick
        self.context.rests_until = 0.0
        return True

    def carry_timer_over(self) -> None:
        """A loop starts its next pass a tick late, which its timers make up for."""
        if self.timer_tick == self.context.clock.tick:
            self.timer_tick += 1

    def raise_deferred(self) -> None:
        if (error := self.deferred) is not None:
            self.deferred = None
            raise error


class Scope:
    """Where the blackboard of one tree or subtree is among the slots, and which nodes read each key."""

    def __init__(self, slot: int) -> None:
        self.slot = slot
        self.readers: dict[str, list[int]] = {}
        """The slots to set to True when a key changes."""

    def locate(self, tree: TreeState, key: str) -> tuple[dict[str, Any], str]:
        if "." not in key:
            return tree.slots[self.slot], key
        owner, _, name = key.rpartition(".")
        return tree.context.guard_board if owner == "guard" else tree.context.squad_board, name

    def read(self, tree: TreeState, key: str) -> Any:
        """The value at `name`, `guard.name` or `squad.name`; None while it is unset."""
        board, name = self.locate(tree, key)
        return board.get(name)

    def write(self, tree: TreeState, key: str, value: Any) -> None:
        if tree.slots[self.slot].get(key, self) is value and type(value) in IMMUTABLE:
            return
        board, name = self.locate(tree, key)
        if changes(board, name, value):
            for slot in self.readers.get(key, ()):
                tree.slots[slot] = True
            tree.context.wake()
        elif board is not tree.slots[self.slot]:
            tree.context.depend_on(board)
        board[name] = value
