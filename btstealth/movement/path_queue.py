"""Time slicing for routes, so that a mass alarm spreads over ticks instead of dropping a frame."""

from btstealth.state import Saved, Stateful

# Work is counted from a route's length, never from time or from nodes searched: a faster router
# or a faster machine must not move a decision.
WORK_PER_SECOND = 120_000
WORK_PER_ROUTE = 60
WORK_PER_TILE = 1
# Each edge that is cheaper than its length, such as a vent, makes every search on the level wider.
WORK_PER_SHORTCUT, MOST_SHORTCUTS = 3, 200
# Scripted intruders have an allowance of their own, so that they never hold up a guard.
SCRIPT_ROUTES_PER_SECOND = 480
# An alert's first tick costs as much as several later ones.
ALERTS_PER_SECOND = 600


class PathQueue(Stateful):
    # The rows of those who want a route, longest waiting first.
    rows: Saved[dict[int, None]]
    debt: Saved[float] = 0.0

    def __init__(self, dt: float) -> None:
        self.rows = {}
        self._share, self._dt = WORK_PER_SECOND * dt, dt
        self._script_routes = self._alerts = 0

    @property
    def is_spent(self) -> bool:
        return self.debt >= self._share

    def charge_route(self, tiles: int, shortcuts: int) -> None:
        self.debt += WORK_PER_ROUTE + WORK_PER_TILE * tiles
        self.debt += WORK_PER_SHORTCUT * min(shortcuts, MOST_SHORTCUTS)

    def afford_script_route(self) -> bool:
        self._script_routes += 1
        return self._script_routes - 1 < SCRIPT_ROUTES_PER_SECOND * self._dt

    def afford_alert(self) -> bool:
        self._alerts += 1
        return self._alerts - 1 < ALERTS_PER_SECOND * self._dt

    def afford(self, work: float) -> bool:
        """Charge for other heavy thinking, unless half of this tick's share is spent."""
        affordable = self.debt < self._share / 2
        self.debt += work * affordable
        return affordable

    def pay_off(self) -> None:
        self.debt = max(0.0, self.debt - self._share)
        self._script_routes = self._alerts = 0
