"""What a guard knows. Everything here came from its own senses or was told to it."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from btstealth.geometry import Point
from btstealth.level import Cell, tile_at
from btstealth.level.openings import Opening
from btstealth.perception.belief.state import Belief
from btstealth.perception.sighting import Sighting
from btstealth.state import Saved, Shown, Stateful


class Clue(Struct):
    """The last glimpse or noise."""

    pos: Point
    time: float
    is_noise: bool


class Claim(Struct):
    """A place that a guard has chosen, which its mates leave to it for a while."""

    at: Point
    until: float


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


class Memory(Stateful, Mapping[str, Sighting]):
    """As a mapping, the last sighting of each target, by name."""

    targets: Shown[dict[str, Sighting]]
    # How close each target in or lately in view is to being recognised, from 0 to 1.
    awareness: Shown[dict[str, float]]
    wary_until: Shown[float] = 0.0
    clue: Shown[Clue | None] = None
    # Doors found locked, and when.
    locked_doors: Saved[dict[Cell, float]]
    # Lines that it has said lately, and when it may repeat them.
    not_again_until: Saved[dict[str, float]]
    claim: Saved[Claim | None] = None
    trail: Saved[Trail | None] = None
    # Where the target being hunted may be.
    belief: Saved[Belief | None] = None
    # The hiding place that the guard is holding open, and until when.
    opened: Saved[tuple[Cell, float] | None] = None

    def __init__(self) -> None:
        self.targets, self.awareness, self.locked_doors, self.not_again_until = {}, {}, {}, {}

    def __getitem__(self, target: str) -> Sighting:
        return self.targets[target]

    def __iter__(self) -> Iterator[str]:
        return iter(self.targets)

    def __len__(self) -> int:
        return len(self.targets)

    def __repr__(self) -> str:
        return repr(self.targets)

    def forget(self, target: str) -> None:
        self.targets.pop(target, None)
        self.awareness.pop(target, None)

    def has_open(self, spot: Point, now: float) -> bool:
        return self.opened is not None and self.opened[0] == tile_at(spot) and now <= self.opened[1]
