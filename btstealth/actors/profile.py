"""What makes one guard differ from another."""

import math
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from btstealth.level.tiles import MAX_RADIUS
from btstealth.validation import Amount, Record

Speed = Annotated[float, Meta(gt=0, le=1000)]
Radius = Annotated[float, Meta(gt=0, le=MAX_RADIUS)]


class DifficultyPreset(NamedTuple):
    """What a difficulty does to a hunter."""

    # How much faster it notices, and how much farther it hears.
    keenness: float
    ears: float
    # How much longer than `search_time` it hunts, and for how many seconds of that it runs.
    patience: float
    running_seconds: float
    # The chance that it thinks of any one hiding place among many, until it has been tricked.
    thoroughness: float


Difficulty = Literal["forgiving", "easy", "normal", "hard", "relentless"]
DIFFICULTY_PRESETS: dict[Difficulty, DifficultyPreset] = {
    "forgiving": DifficultyPreset(0.4, 0.5, 0.5, 0.0, 0.12),
    "easy": DifficultyPreset(0.7, 0.75, 0.9, 5.0, 0.22),
    "normal": DifficultyPreset(1.0, 1.0, 1.5, 12.0, 0.34),
    "hard": DifficultyPreset(1.5, 1.25, 2.25, 25.0, 0.65),
    "relentless": DifficultyPreset(2.5, 1.5, 3.5, math.inf, 1.0),
}


class Profile(Record, kw_only=True, frozen=True):
    """A guard's tuning values. Distances are in tiles, angles in degrees and times in seconds."""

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
    opens_doors: bool = True
    disguise_range: Amount = 0.0
    difficulty: Difficulty = "normal"

    @property
    def preset(self) -> DifficultyPreset:
        return DIFFICULTY_PRESETS[self.difficulty]
