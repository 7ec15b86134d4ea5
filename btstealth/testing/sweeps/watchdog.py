"""Noticing guards that are stuck, and orders that thrash.

Guards are judged by where they are and what their orders are. What a guard says of itself may add to a
finding, and never excuses one.
"""

import itertools
import math
from collections import deque
from typing import Literal, NamedTuple

from btstealth import Event, Guard, World, events, tile_at
from btstealth.level import Cell
from btstealth.world.checks import DESTINATIONS

# Stuck: it keeps trying to get somewhere for this long, and does not get this many tiles away.
STUCK_SECONDS, STUCK_TILES = 15.0, 2.5
# A longer break than this, between one try and the next, is having given up.
LONGEST_BREAK = 6.0
# Stuck too: it keeps within half a tile for this long, on an order that is meant to end.
FROZEN_SECONDS = 30.0
# Stuck too: it is turned back for one reason this many times, over this long.
REBUFFS, REBUFFED_SECONDS = 4, 30.0
# Stuck too: it has not got to a place that its order names, in this many times the walk and STUCK_SECONDS.
LATENESS = 2.0
# Thrashing: one order starts or resumes this many times in this long.
THRASH_STARTS, THRASH_SECONDS = 6, 10.0


class Trouble(NamedTuple):
    kind: Literal["stuck", "thrashing", "error"]
    guard: str
    order: str
    at: Cell | None
    # When it began.
    time: float
    what: str


class Watchdog:
    """Give it every tick's events, and call `look` a few times a second. It reports each trouble once."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._found: dict[tuple[str, str], Trouble] = {}
        self._starts: dict[tuple[str, str, str], deque[float]] = {}
        self._progress: dict[str, _Progress] = {}

    @property
    def troubles(self) -> list[Trouble]:
        return list(self._found.values())

    def hear(self, happened: list[Event]) -> None:
        ended = (it for it in happened if isinstance(it, events.OrderEnded))
        renewed = {(it.guard, it.order) for it in ended if it.outcome == "superseded"}
        for event in happened:
            guard = self.world.guards.get(event.guard or "")
            if guard and isinstance(event, events.Blocked) and guard.name in self._progress:
                self._progress[guard.name].is_blocked(guard, event.reason)
            elif guard and isinstance(event, events.OrderPushed | events.OrderResumed):
                # An order that follows a moving clue is renewed often, but never with the same arguments.
                args = repr(guard.orders.top.args) if (guard.name, event.order) in renewed else ""
                self._count_start(guard, event, args)

    def forgive(self, name: str) -> None:
        """Judge a guard afresh from now on."""
        self._progress.pop(name, None)
        self._found = {key: it for key, it in self._found.items() if it.guard != name}

    def look(self) -> None:
        for name, guard in self.world.guards.items():
            if name not in self._progress:
                self._progress[name] = _Progress(guard)
            if found := self._progress[name].check(guard):
                self._report(Trouble("stuck", name, guard.orders.top.name, guard.tile, *found))

    def _count_start(self, guard: Guard, event: events.OrderPushed | events.OrderResumed, args: str) -> None:
        times = self._starts.setdefault((guard.name, event.order, args), deque(maxlen=THRASH_STARTS))
        times.append(guard.now)
        if len(times) == THRASH_STARTS and (span := guard.now - times[0]) <= THRASH_SECONDS:
            what = f"started {event.order} {THRASH_STARTS} times in {span:.1f} s: {event.reason}"
            self._report(Trouble("thrashing", guard.name, event.order, guard.tile, times[0], what))

    def _report(self, trouble: Trouble) -> None:
        self._found.setdefault((trouble.kind, trouble.guard), trouble)


def destinations(guard: Guard) -> list[Cell]:
    """The tiles that the top order is to take a guard to."""
    order = guard.orders.top
    if not (given := order.args.get(DESTINATIONS.get(order.name, ""))):
        return []
    spots = given if order.name == "patrol" else [given]
    return [tile_at(spot["at"] if isinstance(spot, dict) else spot) for spot in spots]


class _Progress:
    _trying_since: float | None

    def __init__(self, guard: Guard) -> None:
        self._looked = self._still_since = guard.now
        self._stood_at, self._order = guard.position, guard.orders.top.name
        # For each destination: when and from where it set out.
        self._departures: dict[Cell, tuple[float, Cell]] = {}
        self._allowed = 0.0
        # For each reason for which it was turned back: when first, when last, and how often.
        self._rebuffs: dict[str, tuple[float, float, int]] = {}
        self._start_afresh(guard)

    def is_blocked(self, guard: Guard, reason: str) -> None:
        self._tries(guard.now)
        self._blocked = f": {reason}"
        if not guard.sees:
            first, _, count = self._rebuffs.get(reason, (guard.now, 0, 0))
            self._rebuffs[reason] = first, guard.now, count + 1

    def check(self, guard: Guard) -> tuple[float, str] | None:
        """Since when, and how, the guard has been stuck; or None."""
        now, order = guard.now, guard.orders.top
        elapsed, self._looked = now - self._looked, now
        is_excused = (
            guard.knocked_out
            or guard.caught
            or guard.profile.fixed
            or guard.driven
            or _watches_a_target(guard)
        )
        if is_excused or guard.distance_to(self._stood_at) > 0.5 or order.name != self._order:
            self._stood_at, self._order, self._still_since = guard.position, order.name, now
        if is_excused:
            self._start_afresh(guard)
            self._departures.clear()
            return None
        if order.priority > 0 and (still := now - self._still_since) >= _patience(guard, FROZEN_SECONDS):
            return self._still_since, f"has stood still for {still:.0f} s in {guard.active}"
        return self._is_confined(guard) or self._is_turned_back(now) or self._is_late(guard, elapsed)

    def _is_confined(self, guard: Guard) -> tuple[float, str] | None:
        now, route = guard.now, guard.route
        has_arrived = bool(route) and guard.distance_to(route[-1]) <= 1
        gave_up = now - self._last_try > LONGEST_BREAK
        if has_arrived or gave_up or guard.distance_to(self._anchor) > STUCK_TILES:
            self._start_afresh(guard)
        elif route:
            self._tries(now)
        since = self._trying_since
        if since is None or self._last_try - since < _patience(guard, STUCK_SECONDS):
            return None
        return since, f"no progress for {now - since:.0f} s in {guard.active}{self._blocked}"

    def _is_turned_back(self, now: float) -> tuple[float, str] | None:
        self._rebuffs = {key: it for key, it in self._rebuffs.items() if now - it[1] < 4 * REBUFFED_SECONDS}
        for reason, (first, last, count) in self._rebuffs.items():
            if count >= REBUFFS and last - first >= REBUFFED_SECONDS:
                return first, f"turned back {count} times in {last - first:.0f} s: {reason}"
        return None

    def _is_late(self, guard: Guard, elapsed: float) -> tuple[float, str] | None:
        if not (tiles := destinations(guard)):
            # Whatever takes it away gives it a new walk to make.
            self._departures.clear()
            return None
        near = 1 + guard.profile.radius + guard.profile.walk_speed * elapsed
        away = [tile for tile in tiles if guard.distance_to(tile) > near]
        self._departures = {it: self._departures.get(it, (guard.now, guard.tile)) for it in away}
        tile = min(away, key=self._departures.__getitem__, default=guard.tile)
        since, start = self._departures.get(tile, (guard.now, tile))
        owed = guard.now - since
        if owed <= STUCK_SECONDS:
            self._allowed = 0.0
        elif owed > self._allowed:
            self._allowed = STUCK_SECONDS + LATENESS * _seconds_for(guard, [start, *tiles, tiles[0]])
            if owed > self._allowed:
                return since, f"has not got to {tile} in {owed:.0f} s{self._blocked}"
        return None

    def _tries(self, now: float) -> None:
        self._last_try = now
        if self._trying_since is None:
            self._trying_since = now

    def _start_afresh(self, guard: Guard) -> None:
        self._anchor, self._blocked, self._last_try = guard.position, "", guard.now
        self._trying_since = None


def _seconds_for(guard: Guard, stops: list[Cell]) -> float:
    """How long its order should take it from stop to stop, with its pauses."""
    level, args, length = guard.level, guard.orders.top.args, 0.0
    for start, end in itertools.pairwise(stops):
        way = level.path(start, end) or level.route(start, end)
        length += way.cost if way else math.dist(start, end)
    waits = [it.get("wait") if isinstance(it, dict) else None for it in args.get("route", ())]
    pauses: float = sum(args.get("pause", 0) if wait is None else wait for wait in waits)
    return length / max(guard.profile.walk_speed, 1e-9) + pauses


def _patience(guard: Guard, seconds: float) -> float:
    """Longer for a very slow guard, and at the foot of a long stair, where one who climbs it stands."""
    level, here = guard.level, guard.tile
    climbs = [way.cost for end in level.links_from(here) if (way := level.path(here, end))]
    speed = max(guard.profile.walk_speed, 1e-9)
    return max(seconds, 4 * STUCK_TILES / speed) + max(climbs, default=0) / speed


def _watches_a_target(guard: Guard) -> bool:
    """A chaser may stand only before a target that it is beside, or has no way to."""
    if not guard.sees or guard.orders.top.name != "chase":
        return bool(guard.sees)
    spots = [guard.memory[name].pos for name in guard.sees]
    return any(guard.distance_to(it) <= STUCK_TILES or not guard.level.path(guard.tile, it) for it in spots)
