"""Stimuli that a game leaves in the world as data, such as a scent, as a sense."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from btstealth.actors.bodies import Actor
from btstealth.geometry import Point
from btstealth.level import Cell, Level, tile_at
from btstealth.level.barriers import FEET, TILES
from btstealth.level.tiles import Floats, Ints
from btstealth.perception.hearing import Hearing
from btstealth.perception.perceiver import Perceiver
from btstealth.perception.stimuli import Stimulus
from btstealth.perception.visibility import IN_CONE, Visibility
from btstealth.state import Saved, Shown, Stateful
from btstealth.tree import Clock
from btstealth.validation import Amount, Name, Record, Spot

Travels = Literal["air", "sight", "sound"]


class StimulusSpec(Record, frozen=True):
    """What guards with a sense for its `kind` perceive within `radius`, for `seconds` or for good."""

    kind: Name
    at: Spot
    radius: Amount = 3.0
    seconds: Amount | None = None
    travels: Travels = "air"


class Emitter(Struct, frozen=True):
    kind: str
    at: Point
    radius: float
    travels: Travels
    until: float | None
    # Counts up, so that a guard can tell the fresher of two.
    serial: int


class Emitters(Stateful):
    """`having_sense` gives the guards who perceive each kind."""

    stimuli: Shown[list[Emitter]]
    made: Saved[int] = 0

    def __init__(
        self,
        visibility: Visibility,
        hearing: Hearing,
        clock: Clock,
        having_sense: Mapping[str, Mapping[int, Perceiver]],
    ) -> None:
        self._level = visibility.level
        self._visibility = visibility
        self._hearing = hearing
        self._clock = clock
        self._having_sense = having_sense
        self.stimuli = []
        self._air: dict[tuple[int, int, int], set[Cell]] = {}

    def add(self, spec: StimulusSpec) -> None:
        self.made += 1
        until = None if spec.seconds is None else self._clock.now + spec.seconds
        self.stimuli.append(Emitter(spec.kind, spec.at, spec.radius, spec.travels, until, self.made))
        vars(self).pop("_columns", None)

    def discard(self, kind: str, tile: Cell) -> None:
        self._keep([it for it in self.stimuli if (it.kind, tile_at(it.at)) != (kind, tile)])

    def sense(self) -> Iterator[tuple[int, Stimulus]]:
        """For each guard and kind, the freshest that reaches it."""
        if not self.stimuli:
            return
        if self._columns[3].min() < (now := self._clock.now - 1e-9):
            self._keep([it for it in self.stimuli if it.until is None or it.until >= now])
        xs, ys, radii, _ = self._columns
        for kind, perceivers in self._having_sense.items():
            for row, perceiver in perceivers.items():
                x, y = perceiver.actor.where
                for index in np.flatnonzero(np.hypot(xs - x, ys - y) <= radii)[::-1].tolist():
                    it = self.stimuli[index]
                    if it.kind == kind and (gone := self._distance(it, perceiver.actor)) <= it.radius:
                        yield row, Stimulus(kind, it.at, 1 - gone / (it.radius or 1), priority=it.serial)
                        break

    @cached_property
    def _columns(self) -> Floats:
        rows = [(*it.at, it.radius, math.inf if it.until is None else it.until) for it in self.stimuli]
        return np.array(rows, np.float64).reshape(-1, 4).T

    def _keep(self, stimuli: list[Emitter]) -> None:
        self.stimuli = stimuli
        vars(self).pop("_columns", None)

    def _distance(self, emitter: Emitter, actor: Actor) -> float:
        """How far it has gone on reaching a guard, or infinity if it does not."""
        if emitter.travels == "sound":
            return self._hearing.distances(emitter.at, emitter.radius, [actor.where])[0]
        if emitter.travels == "sight":
            reaches = self._visibility.look(actor, emitter.at)[0] >= IN_CONE
        else:
            reaches = self._level.body_clear(emitter.at, actor.where, 0) or tile_at(
                actor.where
            ) in self._aired(emitter)
        return math.dist(emitter.at, actor.where) if reaches else math.inf

    def _aired(self, emitter: Emitter) -> set[Cell]:
        level = self._level
        if (key := (emitter.serial, level.version, level.door_version)) not in self._air:
            if len(self._air) > 2 * len(self.stimuli):
                self._air.clear()
            tiles = aired_tiles(level, emitter.at, emitter.radius)
            self._air[key] = {(x, y) for x, y in tiles.tolist()}
        return self._air[key]


def aired_tiles(level: Level, at: Point, radius: float) -> Ints:
    """Where air carries something: round corners, but not through a shut door."""
    start = level.nearest_walkable(at)
    xs, ys = level.reachable(start, radius)[0].T
    is_shut = level.barriers[TILES][ys, xs] & FEET != 0
    return level.reachable(start, radius, list(zip(xs[is_shut].tolist(), ys[is_shut].tolist(), strict=True)))[
        0
    ]
