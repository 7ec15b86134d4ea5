"""What guards saw in one tick, and why. An answer is the guard's own, or that of the rule that it uses."""

import math

from btstealth.events import DoorClosed, DoorOpened
from btstealth.geometry import Point
from btstealth.level import Door, Level
from btstealth.perception.visibility import Verdict
from btstealth.storage.frames import Eye, Frame


class SightAtTick:
    """`level` is as they saw it: before they went on to open or shut any door."""

    def __init__(self, frame: Frame, level: Level) -> None:
        used = [it for it in frame.events if isinstance(it, DoorOpened | DoorClosed) and it.guard]
        self.frame, self.level = frame, level.copy() if used else level
        for event in reversed(used):
            self.level.set_door(event.at, Door.SHUT if isinstance(event, DoorOpened) else Door.OPEN)
        for guard in frame.guards.values():
            if math.dist(guard.eye.pos, guard.pos) > 1:  # it has been put somewhere else since it looked
                guard.eye = Eye(guard.pos, guard.facing, guard.reach)

    def of_spot(self, guard: str, spot: Point) -> Verdict:
        return self.frame.explain_view(self.level, guard, spot)

    def of_target(self, guard: str, target: str) -> Verdict:
        """What the guard sensed, if it kept that; or else why it had no view."""
        if verdict := self.frame.guards[guard].views.get(target):
            return verdict
        if (intruder := self.frame.intruders.get(target)) is None:
            other = self.frame.guards[target]
            verdict = self.of_spot(guard, other.pos)
            return (
                Verdict(False, "it is out of action" if other.down else "it is no target")
                if verdict.seen
                else verdict
            )
        if (verdict := self.frame.explain_view(self.level, guard, intruder.pos, target)).seen:
            return Verdict(
                False, "it is caught already" if intruder.caught else "it is not a target of this guard's"
            )
        return verdict
