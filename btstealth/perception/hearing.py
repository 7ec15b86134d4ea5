"""The sense of hearing: how far a sound carries through the level, and who gets to hear it first."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from btstealth.actors.bodies import GUARD, Bodies, Table, is_up
from btstealth.geometry import Point, length
from btstealth.level import Cell, Level, kernel, tile_at
from btstealth.level.tiles import MAX_SIDE
from btstealth.perception.sighting import Sighting
from btstealth.perception.sound import sounding_tile, spread
from btstealth.perception.stimuli import Stimulus
from btstealth.state import Saved, Stateful
from btstealth.tree import Clock

# The nearest hearers are offered a noise a tick apart, so that one can take it before the rest all come.
OFFERED_IN_TURN = 4
LONGEST_WALK = 40.0
# One sound or call reaches this many guards a second, so that a mass alarm starts over several ticks.
HEARERS_PER_SECOND = 240
# Seconds: for a guard who is busy with other noises to get to one, and for any to reach all who hear it.
LONGEST_WAIT, LONGEST_SPREAD = 0.25, 1.0
# The same noise from the same tile within this many seconds is familiar, and gives way to any that is not.
FAMILIAR_SECONDS = 1.0


class Sound(Struct):
    """A sound as it was made, whether or not anyone heard it."""

    at: Point
    radius: float
    what: str


class SquadCall(Struct):
    """A sighting called out to a squad."""

    caller: str
    # None if it is meant for whoever it reaches.
    squad: str | None
    target: str
    sighting: Sighting
    is_alarm: bool = False


class Noise(Struct):
    """A sound on its way to those who hear it."""

    at: Point
    what: str
    # Those yet to hear it, nearest first: body row, and loudness from 0 to 1.
    hearers: list[tuple[int, float]]
    report: SquadCall | None = None
    repeats: bool = False
    offers: int = 0
    taken_by: str | None = None
    radius: float = 0.0
    is_familiar: bool = False
    # Ticks for which it has been on its way, and for which its next hearer has been busy.
    age: int = 0
    waited: int = 0


class Audible(Stimulus, kw_only=True):
    """A noise, or a call, as one guard hears it. Its strength is the loudness."""

    noise: Noise


@kernel
def _within_earshot(bodies: Table, x: float, y: float, radius: float) -> tuple[list[int], float]:
    """The guards who would hear it if nothing were in the way, and how far the keenest of them hears."""
    rows, reach = [], 0.0
    for row in range(len(bodies)):
        body = bodies[row]
        if body.kind == GUARD and is_up(body) and length(body.x - x, body.y - y) < radius * body.hearing + 1:
            rows.append(row)
            reach = max(reach, radius * body.hearing)
    return rows, reach


class Hearing(Stateful):
    noises: Saved[list[Noise]]
    # When each noise of the last second was last made.
    recent: Saved[dict[tuple[str, Cell], float]]
    made: Saved[list[Sound]]

    def __init__(self, level: Level, bodies: Bodies, clock: Clock) -> None:
        self._level, self._bodies, self._clock = level, bodies, clock
        self.noises, self.recent, self.made = [], {}, []

    def make_noise(self, at: Point, radius: float, what: str, repeats: bool = False) -> None:
        """Start a sound that carries `radius` tiles over open floor."""
        self.made.append(Sound(at, radius, what))
        is_familiar = (key := (what, tile_at(at))) in self.recent
        self.recent[key] = self._clock.now
        if is_familiar and any((it.at, it.what, it.radius) == (at, what, radius) for it in self.noises):
            return
        if len(hearers := self._hearers(at, radius)) > 1:
            hearers = self._by_walking_distance(at, radius, hearers)
        if hearers:
            self.noises.append(
                Noise(at, what, hearers, repeats=repeats, radius=radius, is_familiar=is_familiar)
            )

    def call_out(self, at: Point, radius: float, call: SquadCall, radios: Sequence[int]) -> None:
        """Shout, and tell the guards in the rows `radios` as well."""
        self.made.append(Sound(at, radius, "a shout"))
        if hearers := self._hearers(at, radius) + [(row, 1.0) for row in radios]:
            self.noises.append(Noise(at, "a shout", hearers, call))

    def send(self, call: SquadCall, rows: Sequence[int]) -> None:
        """Tell these guards alone, without a sound."""
        if rows:
            self.noises.append(Noise(call.sighting.pos, "a call", [(row, 1.0) for row in rows], call))

    def earshot(self, at: Point, reach: float) -> tuple[tuple[slice, slice], NDArray[np.float64]]:
        """A window on the level, and how far a sound has in effect gone on reaching each of its tiles."""
        level, (x, y), margin = self._level, self._tile_for(at), math.ceil(min(reach, MAX_SIDE))
        if not (0 <= x < level.width and 0 <= y < level.height):
            return np.s_[0:0, 0:0], np.zeros((0, 0))
        left, top = max(x - margin, 0), max(y - margin, 0)
        right, bottom = min(x + margin + 1, level.width), min(y + margin + 1, level.height)
        gone = spread(
            level.tiles, level.barriers, (left, top, right - left, bottom - top), x, y, float(reach)
        )
        return np.s_[top:bottom, left:right], gone

    def distances(self, at: Point, reach: float, spots: Sequence[Point]) -> list[float]:
        """How far a sound has in effect gone on reaching each spot; past `reach`, that may be infinity."""
        (rows, columns), gone = self.earshot(at, reach)
        height, width = gone.shape
        cells = ((row - rows.start, column - columns.start) for column, row in map(self._tile_for, spots))
        return [
            gone.item(cell) if 0 <= cell[0] < height and 0 <= cell[1] < width else math.inf for cell in cells
        ]

    def _tile_for(self, spot: Point) -> Cell:
        level = self._level
        return (
            sounding_tile(level.barriers, float(spot[0]), float(spot[1]))
            if level.obstacles
            else tile_at(spot)
        )

    def sense(self) -> Iterator[tuple[int, Stimulus]]:
        """Bring each noise to its next hearers."""
        if self.recent:
            since = self._clock.now - FAMILIAR_SECONDS
            self.recent = {key: time for key, time in self.recent.items() if time >= since}
        if not self.noises:
            return
        busy: set[int] = set()
        for noise in sorted(self.noises, key=_importance):
            kind, priority = "report" if noise.report else "noise", not noise.is_familiar
            for row, loudness in self._next_hearers(noise, busy):
                yield row, Audible(kind, noise.at, loudness, noise.what, priority, noise=noise)
        self.noises = [noise for noise in self.noises if noise.hearers]

    def forget_hearer(self, row: int) -> None:
        for noise in self.noises:
            noise.hearers = [hearer for hearer in noise.hearers if hearer[0] != row]
        self.noises = [noise for noise in self.noises if noise.hearers]

    def _next_hearers(self, noise: Noise, busy: set[int]) -> list[tuple[int, float]]:
        dt, noise.age = self._clock.dt, noise.age + 1
        if noise.report is not None or noise.taken_by is not None or noise.offers >= OFFERED_IN_TURN:
            ticks_left = max(LONGEST_SPREAD / dt - noise.age, 1)
            count = math.ceil(max(HEARERS_PER_SECOND * dt, len(noise.hearers) / ticks_left))
        elif noise.hearers[0][0] in busy and noise.waited * dt < LONGEST_WAIT:
            # A guard takes in one noise a tick, so a lesser one waits a little.
            noise.waited += 1
            return []
        else:
            count = 1
        hearers, noise.hearers, noise.offers = noise.hearers[:count], noise.hearers[count:], noise.offers + 1
        if noise.report is None:
            busy.update(row for row, _ in hearers)
        return hearers

    def _hearers(self, at: Point, radius: float) -> list[tuple[int, float]]:
        rows, reach = _within_earshot(self._bodies.table, *at, float(radius))
        if not reach:
            return []
        actors, hearers = self._bodies.actors, []
        for row, gone in zip(
            rows, self.distances(at, reach, [actors[row].where for row in rows]), strict=True
        ):
            if (carries := radius * actors[row].body.hearing) and gone <= carries:
                hearers.append((gone, row, 1 - gone / carries))
        return [(row, loudness) for _, row, loudness in sorted(hearers)]

    def _by_walking_distance(
        self, at: Point, radius: float, hearers: list[tuple[int, float]]
    ) -> list[tuple[int, float]]:
        """Whoever hears it best may be behind a wall, with a long way round. Those come last."""
        level = self._level
        tiles, _ = level.reachable(level.nearest_walkable(at), min(2 * radius, LONGEST_WALK))

        def turn(hearer: tuple[int, float]) -> int:
            x, y = tile_at(self._bodies.actors[hearer[0]].where)
            found = np.flatnonzero((tiles[:, 0] == x) & (tiles[:, 1] == y))
            return int(found[0]) if len(found) else len(tiles)

        return sorted(hearers, key=turn)


def _importance(noise: Noise) -> tuple[bool, float]:
    """Calls keep their order. Noises go new before familiar, and loud before faint."""
    return noise.is_familiar, 0.0 if noise.report or not noise.hearers else -noise.hearers[0][1]


def warm_up(level: Level, bodies: Bodies) -> None:
    _within_earshot(bodies.table, 0.0, 0.0, 0.0)
    spread(level.tiles, level.barriers, (0, 0, 1, 1), *sounding_tile(level.barriers, 0.0, 0.0), 0.0)
