"""What a guard knows. Everything here came from its own senses or was told to it."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from btstealth.guard.geometry import Point
from btstealth.level import Cell
from btstealth.level.openings import Opening


class Sighting(Struct):
    """Where a target was last seen, when, and which way it was moving."""

    pos: Point
    heading: float
    time: float
    speed: float = 0.0
    # Where the guard stood at the time.
    seen_from: Point = (0.0, 0.0)
    # False until the target has been out of sight for longer than a flicker.
    lost: bool = False
    caught: bool = False
    # When the guard last found that it had no way to get there.
    unreachable_at: float | None = None


class Trail(Struct):
    """How far a chase has got since its target vanished."""

    heading: float
    # The last junction passed, or the spot where the target vanished.
    waypoint: Point
    # Places the guard has looked round from, oldest first; the last is where it stands.
    stops: list[Point]
    walked: list[Point]
    doors_checked: list[Cell] = []
    to_check: list[Opening] = []
    branch: Opening | None = None
    next_stop: Point | None = None


class Knowledge(Struct):
    """The whole of a guard's memory as plain data, which is all that a save needs."""

    targets: dict[str, Sighting] = {}
    # Doors found locked, and when.
    locked_doors: dict[Cell, float] = {}
    # How close each target in or lately in view is to being recognised, from 0 to 1.
    awareness: dict[str, float] = {}
    trail: Trail | None = None


class Memory(Mapping[str, Sighting]):
    """The last sighting of each target, by name. `known` holds the rest."""

    __slots__ = ("known",)

    def __init__(self) -> None:
        self.known = Knowledge()

    def __getitem__(self, target: str) -> Sighting:
        return self.known.targets[target]

    def __iter__(self) -> Iterator[str]:
        return iter(self.known.targets)

    def __len__(self) -> int:
        return len(self.known.targets)

    def __repr__(self) -> str:
        return repr(self.known.targets)

    def forget(self, target: str) -> None:
        self.known.targets.pop(target, None)
        self.known.awareness.pop(target, None)
