"""The record of one target, which a guard keeps and may pass on."""

from msgspec import Struct

from btstealth.geometry import Point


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
    # How many tellings away from its witness this is.
    hops: int = 0
    # Seconds since `time` that do not count towards giving up, as the guard was still on its way there.
    delay: float = 0.0
    # The disguise that it wore, if any.
    disguise: str = ""
    # Whether whoever told of it had it in sight as they spoke.
    watched: bool = False

    def age(self, now: float) -> float:
        """Seconds for which the guard has been looking for the target."""
        return now - self.time - self.delay

    def hold_age(self, now: float, at_most: float) -> None:
        self.delay = max(self.delay, now - self.time - at_most)

    def is_barred(self, now: float, seconds: float = 10.0) -> bool:
        """Whether the guard found no way to it in the last so many seconds."""
        return self.unreachable_at is not None and now - self.unreachable_at < seconds - 1e-9
