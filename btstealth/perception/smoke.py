"""Smoke, which stops sight and light for a time."""

from collections.abc import Iterable

from msgspec import Struct

from btstealth.errors import InputError
from btstealth.geometry import Point
from btstealth.level import Level
from btstealth.state import Document, Shown, Stateful

MOST_CLOUDS = 1000


class Cloud(Struct, frozen=True):
    at: Point
    radius: float
    until: float


def show_smoke(level: Level, clouds: Iterable[Cloud]) -> None:
    level.set_smoke((*cloud.at, cloud.radius) for cloud in clouds)


class SmokeScreen(Stateful):
    """It keeps the level's sight lines up to date with its clouds."""

    smoke: Shown[list[Cloud]]

    def __init__(self, level: Level) -> None:
        self._level = level
        self._set([])

    def add(self, cloud: Cloud) -> None:
        if len(self.smoke) >= MOST_CLOUDS:
            raise InputError(f"a world holds at most {MOST_CLOUDS:,} clouds of smoke at once")
        self._set([*self.smoke, cloud])

    def thin(self, now: float) -> None:
        if self.smoke and len(left := [it for it in self.smoke if it.until >= now - 1e-9]) < len(self.smoke):
            self._set(left)

    def restore(self, state: Document) -> None:
        super().restore(state)
        self._set(self.smoke)

    def _set(self, clouds: list[Cloud]) -> None:
        self.smoke = clouds
        show_smoke(self._level, clouds)
