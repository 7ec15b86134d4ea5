"""What a scenario makes happen, and when."""

from typing import Any

from btstealth.level import Cell
from btstealth.validation import Amount, Record, Spot

DOOR_ACTIONS = ("lock", "unlock", "open", "close")


class ScheduledNoise(Record, frozen=True):
    at: Spot
    radius: Amount


class ScheduledEvent(Record, frozen=True):
    """Something that happens at a set time."""

    time: Amount
    lock: Cell | None = None
    unlock: Cell | None = None
    open: Cell | None = None
    close: Cell | None = None
    noise: ScheduledNoise | None = None
    lamp_on: Cell | None = None
    lamp_off: Cell | None = None
    knock_out: str | None = None
    # Any command, in the form that `World.apply` takes.
    input: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        self._exactly_one_of(*(name for name in self.__struct_fields__ if name != "time"))
