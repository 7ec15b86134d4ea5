"""Routing on a counted budget, so that a mass alarm spreads over ticks instead of dropping a frame."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from btstealth.movement.locomotion import Motion

# Work is counted from a route's length, never from time or from nodes searched: a faster router
# or a faster machine must not move a decision.
WORK_PER_SECOND = 120_000
WORK_PER_ROUTE = 60
WORK_PER_TILE = 1
# Scripted intruders have an allowance of their own, so that they never hold up a guard.
SCRIPT_ROUTES_PER_SECOND = 480


class Planner:
    def __init__(self) -> None:
        self.queue: dict[int, Motion] = {}
        self.debt = 0.0
        self.script_routes = 0

    def request(self, motion: Motion) -> None:
        self.queue[motion.row] = motion

    def afford_script_route(self, dt: float) -> bool:
        affordable = self.script_routes < SCRIPT_ROUTES_PER_SECOND * dt
        self.script_routes += affordable
        return affordable

    def pay_off(self, dt: float) -> None:
        self.debt, self.script_routes = max(0.0, self.debt - WORK_PER_SECOND * dt), 0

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
