"""What a running tree is given from outside: its agent, time, chance and shared blackboards."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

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


def _discard(message: str) -> None:
    pass


@dataclass(slots=True)
class Context:
    """One agent's surroundings, shared by all of its trees. Leaves get `agent` as their guard."""

    agent: Any
    name: str = "agent"
    clock: Clock = field(default_factory=Clock)
    random: Random = field(default_factory=Random)
    guard_board: dict[str, Any] = field(default_factory=dict)
    squad_board: dict[str, Any] = field(default_factory=dict)
    log: Callable[[str], None] = _discard
    rests_until: float = 0.0
    """The game time before which its owner need not tick its trees. Whatever disturbs them calls `wake`."""

    def wake(self) -> None:
        self.rests_until = 0.0
