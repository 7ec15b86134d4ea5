"""What a guard knows. Everything here came from its own senses or was told to it."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from btstealth.geometry import Point
from btstealth.level import Cell, tile_at
from btstealth.level.openings import Opening
from btstealth.perception.alarms import AlertLevel, level_at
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


class NoiseSource(Struct):
    """A place that a noise has come from, as loud as `radius`, and how many times."""

    at: Point
    what: str
    radius: float
    last_heard: float
    times: int = 1
    # When the guard last set off to look into it.
    looked_into: float | None = None


class Landing(Struct):
    """A lone noise, such as something thrown would make, and where the guard stood."""

    at: Point
    time: float
    heard_from: Point


class Lesson(Struct):
    """A hunt that ended with the target found in this hiding place, or else gone among hiding places."""

    time: float
    found_in: Cell | None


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
    alarm_until: Shown[float] = 0.0
    # Those whom no disguise hides from this guard.
    unmasked: Shown[list[str]]
    # Where it last saw each of those whom its nodes have looked for.
    colleagues: Shown[dict[str, Point]]
    # For each kind of stimulus, the priority of the last one that it took up.
    taken: Saved[dict[str, int]]
    # Kinds of stimulus that are no news to it before a time.
    dismissed: Saved[dict[str, float]]
    # Alarm panels that it will not try again before a time.
    dead_panels: Saved[dict[Cell, float]]
    # What it says in place of every line, if it cannot speak.
    voice: Saved[str | None] = None
    clue: Shown[Clue | None] = None
    # Doors found locked, and when.
    locked_doors: Saved[dict[Cell, float]]
    # Lines that it has said lately, and when it may repeat them.
    not_again_until: Saved[dict[str, float]]
    # What it has learnt, oldest first.
    noise_sources: Shown[tuple[NoiseSource, ...]] = ()
    landings: Saved[tuple[Landing, ...]] = ()
    lessons: Shown[tuple[Lesson, ...]] = ()
    claim: Saved[Claim | None] = None
    trail: Saved[Trail | None] = None
    # Where the target being hunted may be.
    belief: Saved[Belief | None] = None
    # The hiding place that the guard is holding open, and until when.
    opened: Saved[tuple[Cell, float] | None] = None

    def __init__(self) -> None:
        self.targets, self.awareness, self.locked_doors, self.not_again_until = {}, {}, {}, {}
        self.unmasked, self.colleagues, self.taken, self.dead_panels = [], {}, {}, {}
        self.dismissed = {}

    def __getitem__(self, target: str) -> Sighting:
        return self.targets[target]

    def __iter__(self) -> Iterator[str]:
        return iter(self.targets)

    def __len__(self) -> int:
        return len(self.targets)

    def __repr__(self) -> str:
        return repr(self.targets)

    def forget(self, target: str) -> None:
        """Drop the last sighting of a target, and all awareness of it."""
        self.targets.pop(target, None)
        self.awareness.pop(target, None)
        self.unmasked = [name for name in self.unmasked if name != target]

    def unmask(self, target: str) -> None:
        if target not in self.unmasked:
            self.unmasked.append(target)

    def alert_level(self, now: float) -> AlertLevel:
        return level_at(now, self.alarm_until, self.wary_until)

    def has_open(self, spot: Point, now: float) -> bool:
        return self.opened is not None and self.opened[0] == tile_at(spot) and now <= self.opened[1]
