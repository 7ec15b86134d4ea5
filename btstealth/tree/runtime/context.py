"""What a running tree is given from outside: its agent, time, chance and shared blackboards."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakSet

from ..definition.blueprint import Blueprint, TreeBlueprint
from ..definition.fields import IMMUTABLE, is_same
from .tracing import Visit

T = TypeVar("T")
_MASK = 2**64 - 1


@dataclass(slots=True)
class Clock:
    """Game time. Its owner advances `now` and `tick` together; trees only read it."""

    now: float = 0.0
    dt: float = 1 / 30
    tick: int = 0


class Random:
    """A SplitMix64 stream, whose whole state is one integer. Each `name` gives a stream of its own."""

    __slots__ = ("state",)

    def __init__(self, seed: int = 0, name: str = "") -> None:
        digest = hashlib.blake2b(f"{seed}:{name}".encode(errors="replace"), digest_size=8).digest()
        self.state = int.from_bytes(digest)

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        self.state = bits = (self.state + 0x9E3779B97F4A7C15) & _MASK
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
        return ((bits ^ (bits >> 31)) >> 11) / 2**53

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]


class Blackboard(dict[str, Any]):
    """A dict that wakes the agents who went to sleep on what it held."""

    __slots__ = ("readers",)

    def __init__(self, *values: Any, **more: Any) -> None:
        super().__init__(*values, **more)
        self.readers: WeakSet[Context] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def __setitem__(self, key: str, value: Any) -> None:
        if self.readers and changes(self, key, value):
            self.wake_readers()
        super().__setitem__(key, value)

    def wake_readers(self) -> None:
        for context in self.readers or ():
            context.wake()
        self.readers = None


def _waking(method: Callable[..., Any]) -> Callable[..., Any]:
    def change(board: Blackboard, /, *arguments: Any, **keywords: Any) -> Any:
        board.wake_readers()
        return method(board, *arguments, **keywords)

    return change


for _name in ("__delitem__", "__ior__", "clear", "pop", "popitem", "setdefault", "update"):
    setattr(Blackboard, _name, _waking(getattr(dict, _name)))


def changes(board: dict[str, Any], key: str, value: Any) -> bool:
    """Whether writing this is news. A list may have been changed in place, so writing one always is."""
    return type(value) not in IMMUTABLE or key not in board or not is_same(board[key], value)


@dataclass(eq=False, slots=True)
class Observer:
    """Someone who looks on at all the trees of a `Context`, and changes nothing."""

    on_tick: Callable[[TreeBlueprint, list[Visit]], None] | None = None
    """Called after each tick of a tree, with the nodes that it visited."""
    results: defaultdict[Blueprint, set[str]] | None = None
    """Collects the results that each node has given, which costs far less than visits."""


def _discard(message: str) -> None:
    pass


@dataclass(eq=False, slots=True, weakref_slot=True)
class Context:
    """One agent's surroundings, shared by all of its trees. Leaves get `agent` as their guard."""

    agent: Any
    name: str = "agent"
    clock: Clock = field(default_factory=Clock)
    random: Random = field(default_factory=Random)
    guard_board: dict[str, Any] = field(default_factory=dict)
    squad_board: dict[str, Any] = field(default_factory=dict)
    log: Callable[[str], None] = _discard
    observers: list[Observer] = field(default_factory=list)
    rests_until: float = 0.0
    """The game time before which ticking the trees would only repeat their last tick.

    The owner sets it to the latest time that suits it, and ticks them. They bring it forward, to 0 if the
    tick changed anything or called an action that does not say how long its answer stands.
    """
    polled: Any = None
    """The last tree to call a condition that does not say so. It must be ticked again; others may rest."""
    bells: bytearray = field(default_factory=lambda: bytearray(1))
    seat: int = 0
    """`wake` sets this byte of `bells`, so that an owner of many contexts need not read each one."""

    def wake(self) -> None:
        self.rests_until, self.bells[self.seat] = 0.0, 1

    def rest_for(self, seconds: float) -> None:
        """Sleep for no longer than this."""
        # Waking a tick early is harmless, so rounding is made to err that way.
        self.rests_until = min(self.rests_until, self.clock.now + seconds - 1e-6) if seconds > 0 else 0.0

    def depend_on(self, board: dict[str, Any]) -> dict[str, Any]:
        """`board`, whose next change will end the sleep that this tick may lead to."""
        if self.rests_until:
            if isinstance(board, Blackboard):
                board.readers = board.readers or WeakSet()
                board.readers.add(self)
            else:
                self.wake()
        return board
