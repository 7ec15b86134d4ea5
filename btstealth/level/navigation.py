"""Where a guard can go: the part of a level that owns the graph and answers for routes over it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

from btstealth.errors import InputError
from btstealth.level.routes import Path, Route
from btstealth.level.tiles import Cell, Floats, Ints, Mask, Position

if TYPE_CHECKING:
    from btstealth.level.watched import Graph

Change = dict[str, Any]


def ignore(change: Change) -> None:
    """The listener of a navigation that no level is using."""


class Navigation(ABC):
    """`changed` is called with a plain description of each graph edit, which `apply` replays."""

    def __init__(self) -> None:
        self.changed: Callable[[Change], None] = ignore

    @abstractmethod
    def copy(self, walkable: Mask) -> Self:
        """The same navigation, for the copy of a level that owns `walkable`."""

    @property
    @abstractmethod
    def graph(self) -> "Graph": ...

    @abstractmethod
    def path(self, start: Any, goal: Any, locked: frozenset[Cell]) -> Path | None: ...

    @abstractmethod
    def route(
        self, start: Position, goal: Position, radius: float, closed: Collection[Cell]
    ) -> Route | None: ...

    @abstractmethod
    def reachable(
        self, start: Position, max_cost: float, closed: Collection[Cell]
    ) -> tuple[Ints, Floats]: ...

    def links_from(self, tile: Cell) -> list[Cell]:
        return []

    @abstractmethod
    def set_tile(self, tile: Cell, walkable: bool, door: bool) -> None:
        """Follow a change of tile. This is what writes the level's `walkable` array."""

    @abstractmethod
    def apply(self, change: Change) -> None: ...

    @abstractmethod
    def capture(self) -> list[Change]:
        """The changes that rebuild the graph on a fresh level with the same tiles."""


def checked_weight(a: object, b: object, weight: object) -> float:
    if not (isinstance(weight, Real) and 0 <= float(weight) < math.inf):
        raise InputError(
            f"the edge from {a} to {b} cannot weigh {weight!r}: a weight is a finite number that is not "
            "negative; to bar the way, remove the edge"
        )
    return float(weight)
