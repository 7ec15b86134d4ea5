"""What makes one guard differ from another."""

import math
from collections.abc import Iterable
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from btstealth.level import Cell

# The upper bounds keep out infinity; NaN fails every bound.
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Speed = Annotated[float, Meta(gt=0, le=1000)]
Radius = Annotated[float, Meta(gt=0, lt=0.5)]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Spot = tuple[Number, Number]
Name = Annotated[str, Meta(min_length=1)]


class Temper(NamedTuple):
    """What a difficulty does to a hunter."""

    # How much faster it notices, and how much farther it hears.
    keenness: float
    ears: float
    # How much longer than `search_time` it hunts, and for how many seconds of that it runs.
    patience: float
    running_seconds: float
    # The chance that it thinks of any one hiding place.
    thoroughness: float


Difficulty = Literal["forgiving", "easy", "normal", "hard", "relentless"]
TEMPERS: dict[Difficulty, Temper] = {
    "forgiving": Temper(0.4, 0.5, 0.5, 0.0, 0.35),
    "easy": Temper(0.7, 0.75, 0.9, 5.0, 0.65),
    "normal": Temper(1.0, 1.0, 1.5, 12.0, 1.0),
    "hard": Temper(1.5, 1.25, 2.25, 25.0, 1.0),
    "relentless": Temper(2.5, 1.5, 3.5, math.inf, 1.0),
}


class Profile(Struct, kw_only=True, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Distances are tiles, speeds are per second, angles are degrees and times are seconds."""

    walk_speed: Speed = 2.0
    run_speed: Speed = 4.0
    turn_speed: Annotated[float, Meta(gt=0, le=1e9)] = 360.0
    radius: Radius = 0.3
    view_range: Amount = 8.0
    view_angle: Annotated[float, Meta(ge=0, le=360)] = 90.0
    near_range: Amount = 1.5
    give_up_range: Amount = 16.0
    catch_range: Amount = 0.7
    chase_time: Amount = 12.0
    search_radius: Amount = 8.0
    search_time: Amount = 20.0
    hearing: Amount = 1.0
    notice_time: Amount = 0.6
    flashlight: Amount = 4.0
    shout_range: Amount = 12.0
    radio: bool = False
    difficulty: Difficulty = "normal"

    @property
    def temper(self) -> Temper:
        return TEMPERS[self.difficulty]


class GuardSpec(Profile, kw_only=True, frozen=True):
    """A guard. `order` is a tree's name under `type`, with its arguments; by default it stands."""

    name: Name | None = None
    at: Spot
    facing: Number = 0.0
    brain: str = "hunter"
    order: dict[str, Any] | None = None
    keys: list[Cell] = []
    squad: str = "guards"
    blackboard: dict[str, Any] = {}


def read_only_fields(owner: type, names: Iterable[str], advice: str) -> None:
    """Show some of `spec` as attributes that refuse to be set, since setting one would do nothing."""

    def refuse(self: object, value: object) -> None:
        raise AttributeError(advice)

    for name in names:
        setattr(owner, name, property(attrgetter(f"spec.{name}"), refuse))
