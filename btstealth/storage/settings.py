"""What is fixed for the whole of a run."""

from typing import Annotated, Literal

from msgspec import Meta

from btstealth.actors.profile import Difficulty
from btstealth.validation import Amount, Record

Movement = Literal["free", "grid4", "grid8"]


class Settings(Record, frozen=True):
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] = 0
    seconds: Amount = 30.0
    tick_rate: Annotated[float, Meta(ge=1, le=1000)] = 30.0
    # For every guard that does not set its own.
    difficulty: Difficulty = "normal"
    movement: Movement = "free"
