"""Intruders made up from a seed, in the styles in which people play."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from btstealth.errors import InputError
from btstealth.level import Cell, Tile
from btstealth.level.tiles import Ints, Mask
from btstealth.movement.script import IntruderSpec
from btstealth.tree import Random
from btstealth.world.world import World

Step = dict[str, Any]
# Tiles between an intruder's start and the nearest guard, where the level has room for that.
HEAD_START = 6.0
# Seconds. Starting late meets the patrols at other points of their rounds.
LATEST_START = 12.0
MISSION_SECONDS = (5.0, 25.0)


class GeneratedIntruder(NamedTuple):
    """An intruder's style, its entry in a scenario, and when it has done what it came for."""

    style: str
    entry: dict[str, Any]
    leaves_at: float | None


def guarded_floor(world: World) -> Mask:
    """The floor that is joined to where some guard stands, whatever the doors."""
    floor = np.zeros_like(world.level.walkable)
    for guard in world.guards.values():
        if not floor[guard.tile[::-1]]:
            tiles = world.level.reachable(guard.position, math.inf)[0]
            floor[tiles[:, 1], tiles[:, 0]] = True
    return floor


class IntruderGenerator:
    """Writes intruders for a world that is at its start."""

    def __init__(self, world: World) -> None:
        if not world.guards:
            raise InputError("the scenario has no guards, so there is nothing to sweep")
        self.world, self.level = world, world.level
        self.locked = world.level.locked_doors
        floor = guarded_floor(world) & (world.level.tiles != Tile.DOOR.value)
        self._starts = np.argwhere(floor)[:, ::-1].astype(np.int32)

    def write(self, given: dict[str, Any], seed: int) -> GeneratedIntruder:
        rng = Random(seed, f"sweep {given['name']}")
        build = {key: given[key] for key in ("walk_speed", "run_speed", "radius") if key in given}
        spec = IntruderSpec(at=(0, 0), **build)
        style, start = rng.choice(list(STYLES)), self._start(rng, spec.radius)
        writer = _ScriptWriter(self, rng, spec, start)
        script, length = [writer.wait(0, LATEST_START)], writer.time + rng.uniform(*MISSION_SECONDS)
        while writer.time < length:
            script += STYLES[style](writer)
        entry = (
            given | {"at": list(start), "script": script} | ({"evades": True} if style == "evader" else {})
        )
        return GeneratedIntruder(style, entry, round(writer.time + 1, 1))

    def _start(self, rng: Random, radius: float) -> Cell:
        """Out of sight, away from the guards and not locked in; or the best of some tries."""
        guards = self.world.guards.values()
        tries = []
        for _ in range(30):
            tile = _pick(rng, self._starts)
            gap = min(guard.distance_to(tile) for guard in guards)
            is_free = (
                self.level.path(tile, min(guards, key=lambda it: it.distance_to(tile)).position) is not None
            )
            score = (
                self.level.body_fits(tile, radius),
                is_free,
                not any(guard.can_see(tile) for guard in guards),
                min(gap, HEAD_START),
            )
            if score == (True, True, True, HEAD_START):
                return tile
            tries.append((score, tile))
        return max(tries)[1]


def _pick(rng: Random, tiles: Ints) -> Cell:
    x, y = tiles[int(rng.random() * len(tiles))].tolist()
    return x, y


class _ScriptWriter:
    """Makes steps, and keeps track of where they lead and about how long they take."""

    def __init__(self, generator: IntruderGenerator, rng: Random, spec: IntruderSpec, start: Cell) -> None:
        self.level, self._locked, self.rng, self._spec = generator.level, generator.locked, rng, spec
        self.start = self.here = start
        self.time, self._grid = 0.0, generator.world.simulation.crowd.grid

    def wait(self, least: float, most: float) -> Step:
        seconds = round(self.rng.uniform(least, most), 1)
        self.time += seconds
        return {"wait": seconds}

    def go(self, pace: str, tile: Cell) -> Step:
        grid, speed = self._grid, self._spec.run_speed if pace == "run" else self._spec.walk_speed
        if grid:
            route = grid.route(self.level, self.here, tile, self._spec.radius, list(self._locked), False)
            self.time += (len(route.points) if route else 0) / speed
        elif path := self.level.path(self.here, tile):
            self.time += path.cost / speed
        self.here = tile
        return {pace: list(tile)}

    def spot(self, within: float, score: Callable[[Cell], float] = lambda tile: 0) -> Cell:
        """The best of a few tiles that it can reach."""
        tiles = self.level.reachable(self.here, within, self._locked)[0]
        best_first = sorted((_pick(self.rng, tiles) for _ in range(8)), key=score, reverse=True)
        return next(filter(self._has_room_on_the_way, best_first), self.here)

    def _has_room_on_the_way(self, tile: Cell) -> bool:
        """An obstacle can cover a tile's centre, and a wide intruder does not fit everywhere."""
        level = self.level
        return level.is_walkable(tile) and level.route(self.here, tile, self._spec.radius) is not None

    def cover(self, tile: Cell) -> float:
        x, y = tile
        if self.level.tiles[y, x] in (Tile.HIDING, Tile.DARK, Tile.FOLIAGE):
            return 20
        walls = np.count_nonzero(~self.level.walkable[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2])
        return 0 if self.narrowness(tile) else int(walls)

    def narrowness(self, tile: Cell) -> float:
        (x, y), is_open = tile, self.level.is_walkable
        across, down = (
            [is_open((x + dx * way, y + dy * way)) for way in (1, -1)] for dx, dy in ((1, 0), (0, 1))
        )
        return {tuple(across), tuple(down)} == {(True, True), (False, False)}

    def distance(self, tile: Cell) -> float:
        return (tile[0] - self.here[0]) ** 2 + (tile[1] - self.here[1]) ** 2


def _sneak(writer: _ScriptWriter) -> Iterator[Step]:
    """From cover to cover."""
    yield writer.wait(1, 6)
    yield writer.go("walk", writer.spot(12, writer.cover))


def _thief(writer: _ScriptWriter) -> Iterator[Step]:
    """To something far away, and back out at a run."""
    yield writer.go("walk", writer.spot(40, writer.distance))
    yield writer.wait(1, 3)
    yield writer.go("run", writer.start)


def _sprinter(writer: _ScriptWriter) -> Iterator[Step]:
    """Outruns whoever sees it, which makes guards lose it, follow its trail and search."""
    yield writer.wait(0.1, 1.5)
    yield writer.go("run", writer.spot(40, writer.distance))


def _decoy(writer: _ScriptWriter) -> Iterator[Step]:
    """Makes a noise, and is somewhere else when they come."""
    yield writer.wait(2, 8)
    yield {"noise": round(writer.rng.uniform(6, 16))}
    yield writer.go(writer.rng.choice(["walk", "run"]), writer.spot(20, writer.cover))


def _peeker(writer: _ScriptWriter) -> Iterator[Step]:
    """In and out of cover, again and again, which tempts guards to dither."""
    home = writer.spot(20, writer.cover)
    yield writer.go("walk", home)
    out = writer.spot(4, writer.distance)
    for _ in range(3 + int(writer.rng.random() * 5)):
        yield writer.go("walk", out)
        yield writer.wait(0.1, 0.8)
        yield writer.go("run", home)
        yield writer.wait(0.5, 3)


def _loiterer(writer: _ScriptWriter) -> Iterator[Step]:
    """Stands about in doorways and corridors, in everyone's way."""
    yield writer.go("walk", writer.spot(25, writer.narrowness))
    yield writer.wait(5, 20)


def _evader(writer: _ScriptWriter) -> Iterator[Step]:
    """Crosses the level, and runs for cover from any guard that it sees coming."""
    yield writer.go("walk", writer.spot(40, writer.distance))
    yield writer.wait(2, 6)


STYLES: dict[str, Callable[[_ScriptWriter], Iterator[Step]]] = {
    style.__name__.removeprefix("_"): style
    for style in (_sneak, _thief, _sprinter, _decoy, _peeker, _loiterer, _evader)
}
