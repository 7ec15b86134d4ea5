"""Sound: how far it carries through the level, and who gets to hear it first."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from btstealth.actors.bodies import GUARD, Bodies, Table
from btstealth.geometry import Point, length
from btstealth.level import Tile, tile_at
from btstealth.level.jit import kernel
from btstealth.perception.sighting import Sighting

if TYPE_CHECKING:
    from btstealth.guard.stage import Stage

# Extra tiles of distance that a sound loses in crossing one tile of each.
SHUT_DOOR_LOSS = 3.0
WALL_LOSS = 6.0
# The nearest hearers are offered a noise a tick apart, so that one can take it before the rest all come.
OFFERED_IN_TURN = 4
LONGEST_WALK = 40.0
# One sound or call reaches this many guards a second, so that a mass alarm starts over several ticks.
HEARERS_PER_SECOND = 720

_DOOR = int(Tile.DOOR)


class Report(Struct):
    """A sighting called out to a squad."""

    caller: str
    squad: str
    target: str
    sighting: Sighting
    by_radio: bool


class Noise(Struct):
    at: Point
    what: str
    # Those yet to hear it, nearest first: body row, and loudness from 0 to 1.
    hearers: list[tuple[int, float]]
    report: Report | None = None
    repeats: bool = False
    offers: int = 0
    taken_by: str | None = None


@kernel
def _distances(
    tiles: NDArray[np.uint8], solid: NDArray[np.bool_], x: int, y: int, reach: float
) -> NDArray[np.float64]:
    """How far a sound from (x, y) has in effect gone on reaching each tile, by sweeping until it settles."""
    height, width = tiles.shape
    distance = np.full((height, width), np.inf)
    distance[y, x] = 0.0
    changed, backwards = True, False
    while changed:
        changed, backwards = False, not backwards
        for index in range(height * width):
            row, column = divmod(height * width - 1 - index if backwards else index, width)
            here = distance[row, column]
            if here >= reach:
                continue
            # A coin that strikes a wall rings out from it.
            if solid[row, column] and here > 0:
                here += SHUT_DOOR_LOSS if tiles[row, column] == _DOOR else WALL_LOSS
            for next_row in range(max(row - 1, 0), min(row + 2, height)):
                for next_column in range(max(column - 1, 0), min(column + 2, width)):
                    diagonal = next_row != row and next_column != column
                    if diagonal and solid[row, next_column] and solid[next_row, column]:
                        continue
                    there = here + (math.sqrt(2) if diagonal else 1.0)
                    if there < distance[next_row, next_column] - 1e-9:
                        distance[next_row, next_column], changed = there, True
    return distance


@kernel
def _within_earshot(bodies: Table, x: float, y: float, radius: float) -> tuple[list[int], float]:
    """The guards who would hear it if nothing were in the way, and how far the keenest of them hears."""
    rows, reach = [], 0.0
    for row in range(len(bodies)):
        body = bodies[row]
        if (
            body.kind == GUARD
            and not body.ghost
            and length(body.x - x, body.y - y) < radius * body.hearing + 1
        ):
            rows.append(row)
            reach = max(reach, radius * body.hearing)
    return rows, reach


def make_noise(
    stage: Stage, at: Point, radius: float, what: str, report: Report | None = None, repeats: bool = False
) -> None:
    """Start a sound that carries `radius` tiles over open floor. A report may also go out by radio."""
    stage.sounds.append((at, radius, what))
    hearers = _hearers(stage, at, radius)
    if report is None and len(hearers) > 1:
        hearers = _by_walking_distance(stage, at, radius, hearers)
    if report is not None and report.by_radio:
        table = stage.bodies.table
        radios = np.flatnonzero(table["radio"] > table["ghost"]).tolist()
        hearers += [(row, 1.0) for row in radios if stage.bodies.owners[row].guard.squad == report.squad]
    if hearers:
        stage.noises.append(Noise(at, what, hearers, report, repeats))


def _by_walking_distance(
    stage: Stage, at: Point, radius: float, hearers: list[tuple[int, float]]
) -> list[tuple[int, float]]:
    """Whoever hears it best may be behind a wall, with a long way round. Those come last."""
    tiles, _ = stage.level.reachable(stage.level.nearest_walkable(at), min(2 * radius, LONGEST_WALK))

    def turn(hearer: tuple[int, float]) -> int:
        x, y = tile_at(stage.bodies.owners[hearer[0]].where)
        found = np.flatnonzero((tiles[:, 0] == x) & (tiles[:, 1] == y))
        return int(found[0]) if len(found) else len(tiles)

    return sorted(hearers, key=turn)


def _hearers(stage: Stage, at: Point, radius: float) -> list[tuple[int, float]]:
    level, (x, y) = stage.level, tile_at(at)
    rows, reach = _within_earshot(stage.bodies.table, *at, float(radius))
    if not (reach and 0 <= x < level.width and 0 <= y < level.height):
        return []
    margin = math.ceil(reach)
    left, top = max(x - margin, 0), max(y - margin, 0)
    window = np.s_[top : y + margin + 1, left : x + margin + 1]
    distance = _distances(level.tiles[window].copy(), level.solid[window].copy(), x - left, y - top, reach)
    hearers = []
    for row in rows:
        listener = stage.bodies.owners[row]
        column, line = tile_at(listener.where)
        if 0 <= line - top < distance.shape[0] and 0 <= column - left < distance.shape[1]:
            gone, carries = distance.item(line - top, column - left), radius * listener.body.hearing
            if carries and gone <= carries:
                hearers.append((gone, row, 1 - gone / carries))
    return [(row, loudness) for _, row, loudness in sorted(hearers)]


def spread_noises(stage: Stage) -> None:
    """Bring each noise to its next hearers. What a guard hears lasts for this tick only."""
    for noise in stage.noises:
        in_turn = noise.report is None and noise.taken_by is None and noise.offers < OFFERED_IN_TURN
        count = 1 if in_turn else math.ceil(HEARERS_PER_SECOND * stage.clock.dt)
        listeners = [
            (stage.bodies.owners[row].guard.senses, loudness) for row, loudness in noise.hearers[:count]
        ]
        # A guard takes in one noise a tick, so a second waits for the next.
        if in_turn and listeners and listeners[0][0].noise is not None:
            continue
        for senses, loudness in listeners:
            senses.hear(noise, loudness)
        noise.offers += 1
        del noise.hearers[:count]
    stage.noises = [noise for noise in stage.noises if noise.hearers]


def warm_up(bodies: Bodies) -> None:
    _within_earshot(bodies.table, 0.0, 0.0, 0.0)
    _distances(np.zeros((1, 1), np.uint8), np.zeros((1, 1), np.bool_), 0, 0, 0.0)
