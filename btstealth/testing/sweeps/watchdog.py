"""Noticing guards that are stuck, and orders that thrash."""

import math
from collections import deque
from typing import Literal, NamedTuple

from btstealth.events import Blocked, Event, OrderEnded, OrderPushed, OrderResumed
from btstealth.geometry import Point
from btstealth.guard.guard import Guard
from btstealth.level import Cell
from btstealth.world.world import World

# Stuck: it keeps trying to get somewhere for this long, and neither arrives nor gets this many tiles away.
STUCK_SECONDS, STUCK_TILES = 15.0, 2.5
# A longer break than this, between one try and the next, is having given up.
LONGEST_BREAK = 6.0
# Stuck too: it stands this long, seeing nobody, on an order that is meant to move or to end.
FROZEN_SECONDS = 30.0
# Stuck too: it is turned back from one place this many times, over this long, without once getting there.
REBUFFS, REBUFFED_SECONDS = 4, 30.0
# Thrashing: one order starts or resumes this many times in this long.
THRASH_STARTS, THRASH_SECONDS = 6, 10.0


class Trouble(NamedTuple):
    kind: Literal["stuck", "thrashing", "error"]
    guard: str
    order: str
    at: Cell
    # When it began.
    time: float
    what: str


class Watchdog:
    """Give it every tick's events, and call `look` a few times a second. It reports each trouble once."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._found: dict[tuple[str, str], Trouble] = {}
        self._starts: dict[tuple[str, str, str], deque[float]] = {}
        self._progress: dict[str, _Progress] = {}

    @property
    def troubles(self) -> list[Trouble]:
        return list(self._found.values())

    def hear(self, events: list[Event]) -> None:
        renewed = {
            (it.guard, it.order) for it in events if isinstance(it, OrderEnded) and it.outcome == "superseded"
        }
        for event in events:
            guard = self._world.guards.get(event.guard or "")
            if guard and isinstance(event, Blocked) and guard.name in self._progress:
                self._progress[guard.name].is_blocked(guard, event.reason)
            elif guard and isinstance(event, OrderPushed | OrderResumed):
                # An order that follows a moving clue is renewed often, but never with the same arguments.
                args = repr(guard.orders.top.args) if (guard.name, event.order) in renewed else ""
                self._count_start(guard, event, args)

    def look(self) -> None:
        for name, guard in self._world.guards.items():
            if name not in self._progress:
                self._progress[name] = _Progress(guard)
            if found := self._progress[name].check(guard):
                self._report(Trouble("stuck", name, guard.orders.top.name, guard.tile, *found))

    def _count_start(self, guard: Guard, event: OrderPushed | OrderResumed, args: str) -> None:
        times = self._starts.setdefault((guard.name, event.order, args), deque(maxlen=THRASH_STARTS))
        times.append(guard.now)
        if len(times) == THRASH_STARTS and (span := guard.now - times[0]) <= THRASH_SECONDS:
            what = f"started {event.order} {THRASH_STARTS} times in {span:.1f} s: {event.reason}"
            self._report(Trouble("thrashing", guard.name, event.order, guard.tile, times[0], what))

    def _report(self, trouble: Trouble) -> None:
        self._found.setdefault((trouble.kind, trouble.guard), trouble)


class _Progress:
    _trying_since: float | None
    # Why it last failed to get through.
    _blocked: str

    def __init__(self, guard: Guard) -> None:
        self._result = guard.motion.result
        self._stood_at: Point = guard.position
        self._order = guard.orders.top.name
        self._still_since = guard.now
        # For each goal that it has failed to reach: since when, and how often.
        self._rebuffs: dict[Point, tuple[float, int]] = {}
        self._rebuffed: tuple[float, str] | None = None
        self._start_afresh(guard)

    def is_blocked(self, guard: Guard, reason: str) -> None:
        self._tries(guard.now)
        self._blocked = reason
        if (result := guard.motion.result) and not guard.sees:
            since, count = self._rebuffs.get(result.goal, (guard.now, 0))
            self._rebuffs[result.goal] = since, count + 1
            if count + 1 >= REBUFFS and guard.now - since >= REBUFFED_SECONDS:
                self._rebuffed = (
                    since,
                    f"turned back {count + 1} times in {guard.now - since:.0f} s: {reason}",
                )

    def check(self, guard: Guard) -> tuple[float, str] | None:
        """Since when, and how, the guard has been stuck; or None."""
        motion, now, here = guard.motion, guard.now, guard.position
        is_excused = bool(guard.sees or motion.body.ghost or guard.driven)
        arrived = motion.result is not self._result and not (motion.result and motion.result.blocked_by)
        self._result = motion.result
        self._rebuffs = {goal: it for goal, it in self._rebuffs.items() if math.dist(here, goal) > 1}
        gave_up = now - self._last_try > LONGEST_BREAK
        if is_excused or arrived or gave_up or math.dist(here, self._anchor) > STUCK_TILES:
            self._start_afresh(guard)
        if motion.travelling:
            self._tries(now)
        if is_excused or here != self._stood_at or guard.orders.top.name != self._order:
            self._stood_at, self._order, self._still_since = here, guard.orders.top.name, now
        since = self._trying_since
        if since is not None and self._last_try - since >= max(
            STUCK_SECONDS, 4 * STUCK_TILES / guard.spec.walk_speed
        ):
            how = self._blocked or f"it walks in {guard.active} and gets nowhere"
            return since, f"no progress for {now - since:.0f} s: {how}"
        if now - self._still_since >= FROZEN_SECONDS and now - self._still_since >= _patience(guard):
            return self._still_since, f"has stood still for {now - self._still_since:.0f} s in {guard.active}"
        return self._rebuffed

    def _tries(self, now: float) -> None:
        self._last_try = now
        if self._trying_since is None:
            self._trying_since = now

    def _start_afresh(self, guard: Guard) -> None:
        self._anchor, self._blocked, self._last_try = guard.position, "", guard.now
        self._trying_since = None


def _patience(guard: Guard) -> float:
    """How long the top order may keep a guard standing: for ever, if it has nowhere to go."""
    order = guard.orders.top
    pause, route = order.args.get("pause"), order.args.get("route")
    has_a_round = isinstance(route, list) and any(waypoint != route[0] for waypoint in route)
    if order.priority <= 0 and not has_a_round and order.name != "walk":
        return math.inf
    return FROZEN_SECONDS + (2 * pause if isinstance(pause, int | float) else 0)
