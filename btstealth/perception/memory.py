"""What a guard knows. Everything here came from its own senses or was told to it."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from btstealth.geometry import Point
from btstealth.level import Cell
from btstealth.level.openings import Opening
from btstealth.perception.belief.state import Belief
from btstealth.perception.sighting import Sighting


class Clue(Struct):
    """The last glimpse or noise."""

    pos: Point
    time: float
    is_noise: bool


class Trail(Struct):
    """How far a chase has got since its target vanished."""

    heading: float
    # The last junction passed, or the spot where the target vanished.
    waypoint: Point
    # Places the guard has looked round from, oldest first; the last is where it stands.
    stops: list[Point]
    walked: list[Point]
    doors_checked: list[Cell] = []
    # Openings beside the next stop, and those beside this one that are still to be looked into.
    coming: list[Opening] = []
    to_check: list[Opening] = []
    branch: Opening | None = None
    next_stop: Point | None = None


class Knowledge(Struct, omit_defaults=True):
    """The whole of a guard's memory as plain data, which is all that a save needs."""

    targets: dict[str, Sighting] = {}
    # Doors found locked, and when.
    locked_doors: dict[Cell, float] = {}
    awareness: dict[str, float] = {}
    wary_until: float = 0.0
    # Lines that it has said lately, and when it may repeat them.
    not_again_until: dict[str, float] = {}
    clue: Clue | None = None
    trail: Trail | None = None
    belief: Belief | None = None
    # The hiding place that the guard is holding open, and until when.
    opened: tuple[Cell, float] | None = None

    def note_clue(self, pos: Point, time: float, is_noise: bool) -> None:
        self.clue = Clue(pos, time, is_noise)

    def has_open(self, tile: Cell, now: float) -> bool:
        return self.opened is not None and self.opened[0] == tile and now <= self.opened[1]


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

    @property
    def awareness(self) -> Mapping[str, float]:
        """How close each target in or lately in view is to being recognised, from 0 to 1."""
        return self.known.awareness

    @property
    def belief(self) -> Belief | None:
        """Where the target being hunted may be."""
        return self.known.belief

    def forget(self, target: str) -> None:
        self.known.targets.pop(target, None)
        self.known.awareness.pop(target, None)
