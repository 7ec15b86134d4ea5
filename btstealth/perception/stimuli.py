"""What senses yield, and the senses that a game adds."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from msgspec import Struct

from btstealth.errors import InputError
from btstealth.geometry import Point


class Stimulus(Struct):
    """Something that reaches one guard, for one tick.

    Of several of one `kind`, the guard keeps the one with the highest `priority`, and then `strength`.
    """

    kind: str
    at: Point
    strength: float = 1.0
    what: str = ""
    priority: int = 0


class Sense(Protocol):
    def sense(self) -> Iterable[tuple[int, Stimulus]]:
        """This tick's stimuli, each with the body row of the guard that it reaches."""


class SenseFunction:
    """A sense of the game's own, for the guards who name it in `senses`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, function.__name__
        self._arguments = len(inspect.signature(function).parameters)

    def __call__(self, *guard_and_world: object) -> list[Stimulus]:
        found = self.function(*guard_and_world[: self._arguments])
        return [] if found is None else [found] if isinstance(found, Stimulus) else list(found)


def sense(function: Callable[..., Iterable[Stimulus] | Stimulus | None]) -> SenseFunction:
    """Make a sense of `function(guard, world)`, which each tick yields or returns any `Stimulus` it finds."""
    if not inspect.isfunction(function):
        raise InputError(f"a sense is a function, not {function!r}")
    return SenseFunction(function)
