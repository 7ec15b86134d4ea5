"""The search: it plays a world with no player in it, and keeps track of everywhere that one could be."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from btstealth.events import Event
from btstealth.level import Cell
from btstealth.level.barriers import CLOUDS
from btstealth.level.jit import with_fixed_types
from btstealth.level.tiles import Bytes, Mask
from btstealth.perception.stimuli import Stimulus
from btstealth.testing.solver import wavefront
from btstealth.testing.solver.moves import Earshot, ground_of, moves_in
from btstealth.testing.solver.problem import Problem
from btstealth.testing.solver.scent import ScentForecast
from btstealth.testing.solver.wavefront import CLOSED, FOREVER, NONE, STAY, VISIT, Front, Scenery, Visits
from btstealth.world.world import World

# It is given what is being done, and the share of that which is done.
Progress = Callable[[str, float], object]
TICKS_BETWEEN_REPORTS = 256
_NO_ZONES = np.zeros((0, 0), np.int64)


def no_progress(what: str, share: float) -> None:
    pass


class Throw(NamedTuple):
    """A coin. The player must be on one of the tiles in `origins` in the tick `thrown`."""

    thrown: int
    origins: Mask
    lands: int
    at: Cell
    radius: float


class Ban(NamedTuple):
    """A tile that the player is to keep off for some ticks."""

    tile: Cell
    first: int
    last: int


class Search:
    """Ticks count from 1. The search joins its world as a sense, so that it looks when the guards do."""

    def __init__(self, problem: Problem, throws: Sequence[Throw] = (), bans: Sequence[Ban] = ()) -> None:
        self.problem, self.throws, self.bans = problem, throws, bans
        self.world = world = problem.undisturbed()
        self.tick = 0
        # How many events of each kind each guard has had, with no player about.
        self.events: Counter[tuple[str, str | None]] = Counter()
        self.names = {guard.locomotion.row: name for name, guard in world.guards.items()}
        shape, (x, y) = world.level.tiles.shape, problem.start
        self._stops = np.array(problem.stops or [(NONE, NONE)], np.int32)
        self.front = Front(
            np.full((len(self._stops), *shape), NONE, np.int32),
            np.zeros((len(self._stops), *shape), np.bool_),
            np.full(shape, NONE, np.int32),
            np.full((*shape, wavefront.WATCHERS_KEPT), NONE, np.int32),
        )
        self.front.pending[0, y, x], self.front.seen[y, x] = True, 0
        self._visits, self._count, self._offers = np.zeros(1024, VISIT), 0, np.zeros(1024, VISIT)
        self._earshot = Earshot(world.level, world.simulation.perception.hearing)
        self.moves = moves_in(world.level, problem, self._earshot.heard)
        self._level_version = world.level.version
        actor = problem.world.intruders[problem.player].actor
        knowing = (it for it in problem.world.guards.values() if problem.player in it.memory.unmasked)
        self._unfooled = np.array([guard.locomotion.row for guard in knowing], np.int32)
        self._scent = None
        if problem.scent:
            self._scent = ScentForecast(problem.undisturbed(), world.ticks_in(problem.scent), self._play)
        self._player = actor.bodies.table[actor.row : actor.row + 1].copy()
        self._longest_step = int(self.moves.ticks.max())
        self._history = wavefront.no_history(self._longest_step, self._player)
        # Each scenery that a step under way may have been in, with its first tick.
        self._sceneries: list[tuple[int, Scenery]] = []
        self._scenery_key: tuple[object, object] = None, None
        self._not_before = 1
        self.ever_open = np.zeros(shape, np.bool_)
        self._remember, self._watch = with_fixed_types(wavefront.remember), with_fixed_types(wavefront.watch)
        self._propose, self._vet = with_fixed_types(wavefront.propose), with_fixed_types(wavefront.vet)
        self._admit = with_fixed_types(wavefront.admit)
        world.simulation.perception.senses.append(self)

    @property
    def visits(self) -> Visits:
        return self._visits[: self._count]

    @property
    def ground(self) -> Bytes:
        return self._sceneries[-1][1].ground

    def run(self, progress: Progress = no_progress, until: int = FOREVER) -> Visits | None:
        """The visits along the earliest route, or None if there is none in time."""
        (x, y), arrivals = self.problem.stops[-1], self.front.latest[-1]
        while self.tick < min(self.problem.ticks, until):
            self.step()
            if arrivals[y, x] != NONE:
                return self.route_to_goal()
            if self.tick % TICKS_BETWEEN_REPORTS == 1:
                progress("Searching", self.tick / self.problem.ticks)
                if self.has_died_out():
                    break
        return None

    def route_to_goal(self) -> Visits:
        """The visits that lead to the first one to the goal, which must have been reached."""
        (x, y), visits = self.problem.stops[-1], self.visits
        chain = [np.argmax((visits["x"] == x) & (visits["y"] == y) & (visits["leg"] == len(self._stops) - 1))]
        while (parent := visits[chain[-1]]["parent"]) != NONE:
            chain.append(parent)
        return visits[chain[::-1]]

    def has_died_out(self) -> bool:
        return not (self.visits["last"] >= self.tick - self._longest_step).any()

    def step(self) -> None:
        self.tick += 1
        for event in self._play(self.world, self.tick):
            self.events[event.kind, event.guard] += 1

    def _play(self, world: World, tick: int) -> list[Event]:
        for throw in self.throws:
            if throw.lands == tick:
                world.noise(throw.at, throw.radius, "a coin")
        return world.step()

    def reachable_at(self, tick: int, leg: int = 0) -> Mask:
        """Where the player could be standing, unnoticed so far. It searches on if need be."""
        while self.tick < tick:
            self.step()
        visits, mask = self.visits, np.zeros(self.front.seen.shape, np.bool_)
        now = visits[(visits["first"] <= tick) & (tick <= visits["last"]) & (visits["leg"] >= leg)]
        mask[now["y"], now["x"]] = True
        return mask

    def sense(self) -> Iterable[tuple[int, Stimulus]]:
        eyes, tick, front = self.world.simulation.bodies.table, self.tick, self.front
        is_new = self._note_scenery()
        if len(self._history.boxes) < len(eyes):
            self._history = self._history.with_rows(len(eyes))
        self._remember(self._history, eyes, self._unfooled, self._sceneries[-1][1], tick)
        if self.moves.ticks[wavefront.RUN, 0]:
            self._earshot.update(eyes, tick, is_new)
        self._watch(front, self._visits, self._history, self._sceneries[-1][1], tick)
        if is_new or self.throws or self.bans or self._scent:
            self._keep_off(is_new)
        if len(offers := self._offer_start() if tick == 1 else self._offer_moves()):
            if len(self._visits) < (most := self._count + len(offers) * len(self._stops)):
                self._visits.resize(most + len(self._visits) // 4, refcheck=False)
            self._count = self._admit(front, self._visits, self._count, offers, self.moves, self._stops, tick)
        return ()

    def _note_scenery(self) -> bool:
        level, factions = self.world.level, self.world.simulation.factions
        optics = self.world.simulation.perception.visibility.optics()
        # Lamps, smoke, relations and zones are arrays that are replaced when they change.
        arrays = (
            optics[2],
            optics[1][CLOUDS],
            factions.hostile,
            factions.denied if factions.zones else _NO_ZONES,
        )
        if (key := (level.version, level.door_version, *map(id, arrays))) == self._scenery_key[0]:
            return False
        ended = sum(first <= self.tick - self._longest_step + 1 for first, _ in self._sceneries[1:])
        ground = ground_of(level, self.problem)
        scenery = Scenery(copy.deepcopy(optics), ground, *arrays[2:], self._player, self.problem.crouches)
        self.ever_open |= scenery.ground != CLOSED
        self._sceneries, self._scenery_key = [*self._sceneries[ended:], (self.tick, scenery)], (key, arrays)
        if level.version != self._level_version:
            self.moves = moves_in(level, self.problem, self._earshot.heard)
            self._level_version = level.version
            wavefront.wake_all(self.front, self.visits, self.moves)
        return True

    def _keep_off(self, scenery_is_new: bool) -> None:
        masks = [self.ground == CLOSED] if scenery_is_new else []
        masks += [self._scent.tiles_to_avoid(self.tick)] if self._scent else []
        for throw in self.throws:
            if throw.thrown == self.tick:
                masks.append(~throw.origins)
            elif throw.thrown == self.tick - 1:
                self._not_before = throw.thrown
        for (x, y), first, last in self.bans:
            if first <= self.tick <= last:
                masks.append(np.zeros(self.ground.shape, np.bool_))
                masks[-1][y, x] = True
        for mask in masks:
            wavefront.forbid(self.front, self._visits, mask, self.tick)

    def _offer_start(self) -> Visits:
        offers, (x, y) = np.zeros(1, VISIT), self.problem.start
        offers[["x", "y", "pace", "first", "departure", "parent", "watcher"]] = x, y, STAY, 1, 1, NONE, NONE
        return offers[: int(self.front.seen[y, x] != 1)]

    def _offer_moves(self) -> Visits:
        front, visits, tick, moves = self.front, self._visits, self.tick, self.moves
        if self.problem.next_move(tick) != tick:
            return self._offers[:0]
        if self.problem.grid:  # the player is put on the next tile at once, and spends the turn there
            moves = moves._replace(ticks=np.sign(moves.ticks))
        while (count := self._propose(front, visits, self._offers, moves, tick, self._not_before)) > len(
            self._offers
        ):
            self._offers = np.zeros(2 * count, VISIT)
        offers = self._offers[:count]
        for index, (first, scenery) in enumerate(self._sceneries if count else ()):
            last = self._sceneries[index + 1][0] - 1 if index + 1 < len(self._sceneries) else tick
            if last > tick - self._longest_step:
                self._vet(front, visits, offers, self._history, scenery, first, last, tick)
        return offers
