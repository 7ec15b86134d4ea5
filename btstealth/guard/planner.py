"""Routing on a counted budget, so that a mass alarm spreads over ticks instead of dropping a frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from btstealth.guard.motion import Motion

# Work is counted from a route's length, never from time or from nodes searched: a faster router
# or a faster machine must not move a decision.
WORK_PER_SECOND = 120_000
WORK_PER_ROUTE = 60
WORK_PER_TILE = 1


class Planner:
    def __init__(self) -> None:
        self.queue: dict[int, Motion] = {}
        self.debt = 0.0

    def request(self, motion: Motion) -> None:
        self.queue[motion.row] = motion

    def pay_off(self, dt: float) -> None:
        self.debt = max(0.0, self.debt - WORK_PER_SECOND * dt)

    def afford(self, work: float, dt: float) -> bool:
        """Charge for other heavy thinking, unless this tick's share is spent."""
        affordable = self.debt < WORK_PER_SECOND * dt / 2
        self.debt += work * affordable
        return affordable

    def serve(self, dt: float) -> None:
        """Plan for those who have waited longest, runners first, until this tick's share is spent."""
        share = WORK_PER_SECOND * dt
        for motion in sorted(self.queue.values(), key=lambda motion: not (motion.trip and motion.trip.run)):
            if self.debt >= share:
                break
            del self.queue[motion.row]
            self.debt += WORK_PER_ROUTE + WORK_PER_TILE * motion.plan()
