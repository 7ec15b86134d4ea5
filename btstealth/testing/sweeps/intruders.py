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


class Part(NamedTuple):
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


class Casting:
    """Writes intruders for a world that is at its start."""

    def __init__(self, world: World) -> None:
        if not world.guards:
            raise InputError("the scenario has no guards, so there is nothing to sweep")
        self.world, self.level = world, world.level
        self.locked = world.level.locked_doors
        floor = guarded_floor(world) & (world.level.tiles != Tile.DOOR.value)
        self._starts = np.argwhere(floor)[:, ::-1].astype(np.int32)

    def write(self, role: dict[str, Any], seed: int) -> Part:
        dice = Random(seed, f"sweep {role['name']}")
        style, start = dice.choice(list(STYLES)), self._start(dice)
        speeds = {key: role[key] for key in ("walk_speed", "run_speed") if key in role}
        actor = _Actor(self, dice, IntruderSpec(at=start, **speeds), start)
        script, length = [actor.wait(0, LATEST_START)], actor.time + dice.uniform(*MISSION_SECONDS)
        while actor.time < length:
            script += STYLES[style](actor)
        entry = role | {"at": list(start), "script": script} | ({"evades": True} if style == "evader" else {})
        return Part(style, entry, round(actor.time + 1, 1))

    def _start(self, dice: Random) -> Cell:
        """Out of sight, away from the guards and not locked in; or the best of some tries."""
        guards = self.world.guards.values()
        tries = []
        for _ in range(30):
            tile = _pick(dice, self._starts)
            gap = min(guard.distance_to(tile) for guard in guards)
            is_free = (
                self.level.path(tile, min(guards, key=lambda it: it.distance_to(tile)).position) is not None
            )
            score = is_free, not any(guard.can_see(tile) for guard in guards), min(gap, HEAD_START)
            if score == (True, True, HEAD_START):
                return tile
            tries.append((score, tile))
        return max(tries)[1]


def _pick(dice: Random, tiles: Ints) -> Cell:
    x, y = tiles[int(dice.random() * len(tiles))].tolist()
    return x, y


class _Actor:
    """Makes steps, and keeps track of where they lead and about how long they take."""

    def __init__(self, casting: Casting, dice: Random, spec: IntruderSpec, start: Cell) -> None:
        self.level, self._locked, self.dice, self._spec = casting.level, casting.locked, dice, spec
        self.start = self.here = start
        self.time = 0.0

    def wait(self, least: float, most: float) -> Step:
        seconds = round(self.dice.uniform(least, most), 1)
        self.time += seconds
        return {"wait": seconds}

    def go(self, pace: str, tile: Cell) -> Step:
        path = self.level.path(self.here, tile)
        self.time += (path.cost if path else 0) / (
            self._spec.run_speed if pace == "run" else self._spec.walk_speed
        )
        self.here = tile
        return {pace: list(tile)}

    def spot(self, within: float, score: Callable[[Cell], float] = lambda tile: 0) -> Cell:
        """The best of a few tiles that it can reach."""
        tiles = self.level.reachable(self.here, within, self._locked)[0]
        return max((_pick(self.dice, tiles) for _ in range(8)), key=score)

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


def _sneak(actor: _Actor) -> Iterator[Step]:
    """From cover to cover."""
    yield actor.wait(1, 6)
    yield actor.go("walk", actor.spot(12, actor.cover))


def _thief(actor: _Actor) -> Iterator[Step]:
    """To something far away, and back out at a run."""
    yield actor.go("walk", actor.spot(40, actor.distance))
    yield actor.wait(1, 3)
    yield actor.go("run", actor.start)


def _sprinter(actor: _Actor) -> Iterator[Step]:
    """Outruns whoever sees it, which makes guards lose it, follow its trail and search."""
    yield actor.wait(0.1, 1.5)
    yield actor.go("run", actor.spot(40, actor.distance))


def _decoy(actor: _Actor) -> Iterator[Step]:
    """Makes a noise, and is somewhere else when they come."""
    yield actor.wait(2, 8)
    yield {"noise": round(actor.dice.uniform(6, 16))}
    yield actor.go(actor.dice.choice(["walk", "run"]), actor.spot(20, actor.cover))


def _peeker(actor: _Actor) -> Iterator[Step]:
    """In and out of cover, again and again, which tempts guards to dither."""
    home = actor.spot(20, actor.cover)
    yield actor.go("walk", home)
    out = actor.spot(4, actor.distance)
    for _ in range(3 + int(actor.dice.random() * 5)):
        yield actor.go("walk", out)
        yield actor.wait(0.1, 0.8)
        yield actor.go("run", home)
        yield actor.wait(0.5, 3)


def _loiterer(actor: _Actor) -> Iterator[Step]:
    """Stands about in doorways and corridors, in everyone's way."""
    yield actor.go("walk", actor.spot(25, actor.narrowness))
    yield actor.wait(5, 20)


def _evader(actor: _Actor) -> Iterator[Step]:
    """Crosses the level, and runs for cover from any guard that it sees coming."""
    yield actor.go("walk", actor.spot(40, actor.distance))
    yield actor.wait(2, 6)


STYLES: dict[str, Callable[[_Actor], Iterator[Step]]] = {
    style.__name__.removeprefix("_"): style
    for style in (_sneak, _thief, _sprinter, _decoy, _peeker, _loiterer, _evader)
}
