"""What the player can do in a level, whoever is watching: its steps, its stairs, and where it can run."""

import functools
import math

import numpy as np

from btstealth.actors.bodies import GUARD, Table, is_up
from btstealth.level import Level, kernel
from btstealth.level.barriers import BARRED, FEET, FIXED, TILES, Barriers
from btstealth.level.collision import body_clear
from btstealth.level.jit import part, with_fixed_types
from btstealth.level.tiles import Bytes, Floats, Ints, Mask
from btstealth.perception.hearing import Hearing
from btstealth.testing.solver.problem import Problem
from btstealth.testing.solver.wavefront import CLOSED, DIRECTIONS, FOREVER, FREE, RUN, SHUT, WALK, Moves
from btstealth.world.intruder import FOOTSTEP_RADIUS

# Tiles by which a runner keeps out of earshot, since a footstep falls only at the end of a stride.
EARSHOT_MARGIN = 1.5
AREAS_KEPT = 8192


def moves_in(level: Level, problem: Problem, heard: Ints) -> Moves:
    spec = problem.world.intruders[problem.player].spec

    def ticks(length: float, speed: float) -> int:
        # One that takes longer than the whole search is as good as none.
        return max(math.ceil(min(length / speed * problem.rate - 1e-9, problem.ticks + 1)), 1)

    paces = np.zeros((RUN + 1, 2), np.int32)
    paces[WALK] = [ticks(length, spec.walk_speed) for length in (1, math.sqrt(2))]
    if problem.may_run and spec.run_speed > spec.walk_speed:
        paces[RUN] = [ticks(length, spec.run_speed) for length in (1, math.sqrt(2))]
    steps, links = _steps(level.barriers, spec.radius), []
    if grid := problem.grid:
        paces[WALK] = grid.ticks_a_turn
        steps &= 2**grid.directions - 1
    ways = [tuple(way) for way in DIRECTIONS.tolist()]
    for one, other, weight in level.edited_edges():
        for (x, y), end in ((one, other), (other, one)):
            step = end[0] - x, end[1] - y
            if weight == math.inf and step in ways:
                steps[y, x] &= 255 ^ 1 << ways.index(step)
            elif weight < math.inf and not (step in ways and steps[y, x] >> ways.index(step) & 1):
                links.append((x, y, *end, ticks(weight, spec.walk_speed)))
    return Moves(steps, np.array(links, np.int32).reshape(-1, 5), paces, heard)


def ground_of(level: Level, problem: Problem) -> Bytes:
    ground = np.where(level.walkable, FREE, CLOSED).astype(np.uint8)
    ground[level.walkable & (level.barriers[TILES] & FEET != 0)] = SHUT
    for x, y in level.locked_doors:
        ground[y, x] = SHUT if (x, y) in problem.keys else CLOSED
    return ground


@kernel
def _steps(barriers: Barriers, radius: float) -> Bytes:
    """Doors are gone through squarely, and never brushed past."""
    steps: Bytes = np.zeros(barriers[0].shape, np.uint8)
    for y in range(steps.shape[0]):
        for x in range(steps.shape[1]):
            for way in range(0, len(DIRECTIONS), 2):
                to_x = x + DIRECTIONS[way, 0]
                to_y = y + DIRECTIONS[way, 1]
                heed = FIXED if way < 4 else BARRED
                if body_clear(barriers, heed, float(x), float(y), float(to_x), float(to_y), radius):
                    steps[y, x] |= 1 << way
                    steps[to_y, to_x] |= 2 << way
    return steps


def walking_ticks(moves: Moves, is_open: Mask, x: int, y: int) -> Floats:
    """How long the walk between each tile and one takes, with nobody to keep away from."""
    ticks = np.full(is_open.shape, math.inf)
    ticks[y, x] = 0 if is_open[y, x] else math.inf
    _relax(moves, is_open, ticks, np.full(is_open.size + 1, y * is_open.shape[1] + x), np.zeros_like(is_open))
    return ticks


@kernel
def _relax(moves: Moves, is_open: Mask, ticks: Floats, queue: Ints, is_queued: Mask) -> None:
    """Spread from the first tile in a ring, and again from any whose time improves."""
    head, tail, width = 0, 1, ticks.shape[1]
    while head != tail:
        y, x = divmod(queue[head], width)
        head, is_queued[y, x] = (head + 1) % len(queue), False
        for way in range(len(DIRECTIONS) + len(moves.links)):
            if way < len(DIRECTIONS):
                is_way = moves.steps[y, x] >> way & 1 == 1
                to_x = x + DIRECTIONS[way, 0]
                to_y = y + DIRECTIONS[way, 1]
                takes = moves.ticks[WALK, way // 4]
            else:
                link = part(moves.links, way - len(DIRECTIONS))
                is_way, to_x, to_y, takes = link[0] == x and link[1] == y, link[2], link[3], link[4]
            if is_way and is_open[to_y, to_x] and ticks[y, x] + takes < ticks[to_y, to_x]:
                ticks[to_y, to_x] = ticks[y, x] + takes
                if not is_queued[to_y, to_x]:
                    queue[tail] = to_y * width + to_x
                    tail = (tail + 1) % len(queue)
                    is_queued[to_y, to_x] = True


@kernel
def _moved_ears(eyes: Table, ears: Floats) -> list[int]:
    """The rows whose tile or hearing is not what `ears` has, which is brought up to date."""
    rows = []
    for row in range(len(eyes)):
        eye = eyes[row]
        x = math.floor(eye.x + 0.5)
        y = math.floor(eye.y + 0.5)
        hearing = eye.hearing * (eye.kind == GUARD and is_up(eye))
        if (ears[row, 0], ears[row, 1], ears[row, 2]) != (x, y, hearing):
            ears[row, 0], ears[row, 1], ears[row, 2] = x, y, hearing
            rows.append(row)
    return rows


class Earshot:
    """Keeps `heard`: for each tile, the last tick in which some guard might have heard footsteps on it."""

    def __init__(self, level: Level, hearing: Hearing) -> None:
        self.heard = np.zeros(level.tiles.shape, np.int32)
        self._hearing, self._listeners = hearing, np.zeros(level.tiles.shape, np.int32)
        self._level, self._version, self._flags = level, level.version, level.barriers[TILES].copy()
        self._ears = np.zeros((0, 3))
        self._areas: dict[int, tuple[Mask, int, int]] = {}
        self._area_round = functools.lru_cache(AREAS_KEPT)(self._find_area)
        self._moved_ears, self._count = with_fixed_types(_moved_ears), with_fixed_types(_count)

    def update(self, eyes: Table, tick: int, scenery_changed: bool) -> None:
        if self._version != self._level.version or len(self._ears) != len(eyes):
            self._version, self._ears = self._level.version, np.full((len(eyes), 3), np.nan)
        if scenery_changed:
            self._forget_ears_near_doors()
        for row in self._moved_ears(eyes, self._ears):
            if row in self._areas:
                self._count(self._listeners, self.heard, *self._areas.pop(row), -1, tick)
            x, y, hearing = self._ears[row].tolist()
            if hearing:
                reach = FOOTSTEP_RADIUS * hearing + EARSHOT_MARGIN
                near = tuple(slice(max(int(it - reach) - 2, 0), max(int(it + reach) + 3, 0)) for it in (y, x))
                self._areas[row] = self._area_round(
                    x, y, reach, self._version, hash(self._flags[near].tobytes())
                )
                self._count(self._listeners, self.heard, *self._areas[row], 1, tick)

    def _forget_ears_near_doors(self) -> None:
        """Those within earshot of one that has been opened or shut."""
        before, self._flags = self._flags, self._level.barriers[TILES].copy()
        reaches = FOOTSTEP_RADIUS * self._ears[:, 2] + EARSHOT_MARGIN + 2
        for index in np.flatnonzero(before != self._flags).tolist():
            door = divmod(index, before.shape[1])[::-1]
            self._ears[abs(self._ears[:, :2] - door).max(1) <= reaches] = np.nan

    def _find_area(self, x: float, y: float, reach: float, *surroundings: int) -> tuple[Mask, int, int]:
        """Sound goes as well one way as the other, so this spreads it from the listener."""
        (rows, columns), distances = self._hearing.earshot((x, y), reach)
        return distances <= reach, columns.start, rows.start


@kernel
def _count(listeners: Ints, heard: Ints, area: Mask, left: int, top: int, change: int, tick: int) -> None:
    for y in range(top, top + area.shape[0]):
        for x in range(left, left + area.shape[1]):
            if area[y - top, x - left]:
                listeners[y, x] += change
                heard[y, x] = FOREVER if listeners[y, x] else tick - 1
