"""Leaves that choose where to stand. They take positions, so they serve for a threat or a colleague."""

import math
from typing import Annotated, Any

import msgspec

from btstealth.events import Emitted
from btstealth.geometry import Point, bearing
from btstealth.guard import tactics
from btstealth.guard.guard import Guard
from btstealth.movement.places import Query, flight_from
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Position, Status, action
from btstealth.tree.definition.references import as_text
from btstealth.validation import Amount

Reach = Annotated[float, msgspec.Meta(ge=0, le=60)]
# A guard on its way chooses again once the position that it chose by has moved this far.
MOVED = 1.5
# Seconds between a flanker's looks at its mates, and that a guard stays where it hoped for a way in.
REVIEW_SECONDS, PEER_SECONDS = 0.4, 1.0


def _write_best(leaf: Leaf, key: str, guard: Guard, query: Query) -> Status:
    if not guard.locomotion.queue.afford(tactics.QUERY_WORK):
        return RUNNING
    if (spot := tactics.choose(guard, query)) is None:
        return FAILURE
    leaf.write(key, spot)
    return SUCCESS


# The position that a place was chosen by, and the place.
Plan = tuple[Point, Point]


def _go_to_best(guard: Guard, plan: Plan | None, query: Query, run: bool) -> tuple[Plan | None, Status]:
    """Follow a plan, and make another when it is carried out or out of date. Fails if nowhere is better."""
    legs = guard.locomotion
    is_stale = plan is None or math.dist(plan[0], query.focus) > MOVED or legs.is_at(plan[1])
    if is_stale and legs.queue.afford(tactics.QUERY_WORK):
        if (spot := tactics.choose(guard, query)) is None or legs.is_at(spot):
            return None, FAILURE
        plan = query.focus, spot
    return plan, FAILURE if plan and legs.move_to(plan[1], run) is FAILURE else RUNNING


def _line_of_sight(guard: Guard, to: Point, nearest: float, farthest: float | None, within: float) -> Query:
    farthest = guard.profile.view_range if farthest is None else farthest
    return Query("where to see it from", to, within, nearest, farthest, in_sight=True, berth=nearest)


class FindCover(Leaf):
    """Find a nearby spot that a threat cannot see, avoiding routes past the threat. Fails if none."""

    threat: Position
    into: Key
    within: Reach = 10

    def step(self, guard: Guard) -> Status:
        query = Query("where to take cover", self.threat, self.within, nearest=2, in_sight=False)
        return _write_best(self, self.into, guard, query)


class FindLineOfSight(Leaf):
    """Find a nearby spot with a view of a position, between `nearest` and `farthest` from it.

    `farthest` is `view_range` by default.
    """

    to: Position
    into: Key
    nearest: Amount = 0
    farthest: Amount | None = None
    within: Reach = 15

    def step(self, guard: Guard) -> Status:
        query = _line_of_sight(guard, self.to, self.nearest, self.farthest, self.within)
        return _write_best(self, self.into, guard, query)


class KeepDistance(Leaf):
    """Close in or back off until in sight of a position, and `nearest` to `farthest` away from it.

    `farthest` is `view_range` by default. Fails if there is no such place.
    """

    to: Position
    nearest: Amount = 0
    farthest: Amount | None = None
    run: bool = False
    within: Reach = 15

    def enter(self, guard: Guard) -> None:
        self.plan: Plan | None = None

    def step(self, guard: Guard) -> Status:
        query = _line_of_sight(guard, self.to, self.nearest, self.farthest, self.within)
        gap = guard.distance_to(self.to)
        is_in_range = query.nearest <= gap <= query.farthest
        if self.plan is None or guard.locomotion.is_at(self.plan[1]):
            if is_in_range and guard.level.line_of_sight(guard.position, self.to):
                return SUCCESS
            if gap > query.farthest + self.within / 2:
                status = guard.locomotion.move_to(guard.level.nearest_walkable(self.to), self.run)
                return RUNNING if status is RUNNING else FAILURE
        self.plan, status = _go_to_best(guard, self.plan, query, self.run)
        return status


class Flee(Leaf):
    """Run from a threat, out of its sight if possible, until `distance` away. Fails when cornered."""

    threat: Position
    distance: Amount = 12

    def enter(self, guard: Guard) -> None:
        self.plan: Plan | None = None

    def step(self, guard: Guard) -> Status:
        if guard.distance_to(self.threat) >= self.distance:
            return SUCCESS
        self.plan, status = _go_to_best(guard, self.plan, flight_from(self.threat), run=True)
        return status


class Flank(Leaf):
    """While a squad-mate is closer behind a target, run out to one side or take another route.

    It fails once there is no need or no room for that, so put the direct route after it in a selector.
    """

    target: str

    def enter(self, guard: Guard) -> None:
        self.spots: list[Point] = []
        self.review_at = self.now

    def step(self, guard: Guard) -> Status:
        sighting = guard.memory.targets.get(self.target)
        if sighting is None or sighting.caught or guard.distance_to(sighting.pos) < tactics.CLOSE:
            return FAILURE
        if self.now >= self.review_at:
            self.spots, self.review_at = [], self.now + REVIEW_SECONDS
            is_fresh = guard.now - sighting.time < tactics.FRESH
            if is_fresh and (leaders := tactics.pursuers_ahead(guard, self.target)):
                if spot := tactics.open_flank(guard, sighting, leaders):
                    self.spots = [spot]
                else:
                    self.spots, self.review_at = tactics.way_round(guard, sighting), math.inf
                    self.goal = sighting.pos
        # A way round is kept to, unless the target has since been seen well away from where it leads.
        if self.review_at == math.inf and math.dist(self.goal, sighting.pos) > tactics.DETOUR_TILES:
            return FAILURE
        if self.spots and guard.distance_to(self.spots[0]) < 1:
            self.spots = self.spots[1:]
        if not self.spots or guard.locomotion.move_to(self.spots[0], run=True) is not RUNNING:
            return FAILURE
        if self.target in guard.sees:
            guard.locomotion.face(bearing(guard.position, sighting.pos))
        return RUNNING


class LookForWay(Leaf):
    """Walk between spots with a view of an unreachable target. Fails once there is a route to it."""

    target: str

    def enter(self, guard: Guard) -> None:
        self.tried, self.leaves_at = [guard.position], self.now + PEER_SECONDS

    def step(self, guard: Guard) -> Status:
        legs, sighting = guard.locomotion, guard.memory.targets.get(self.target)
        if sighting is None:
            return FAILURE
        if self.leaves_at == math.inf:
            if legs.move_to(self.tried[-1]) is not RUNNING:
                self.leaves_at = self.now + PEER_SECONDS
        elif self.now >= self.leaves_at and legs.queue.afford(tactics.QUERY_WORK):
            if legs.route_to(sighting.pos) is not None:
                sighting.unreachable_at = None
                return FAILURE
            what, self.leaves_at = "where to look for a way in", self.now + PEER_SECONDS
            query = Query(what, sighting.pos, 6, farthest=guard.profile.view_range, in_sight=True, berth=0)
            if spot := tactics.choose(guard, query._replace(tried=self.tried)):
                self.tried, self.leaves_at = [*self.tried[-4:], spot], math.inf
        return RUNNING


@action
def emit(guard: Guard, event: str, data: dict[str, Any] | None = None) -> Status:
    """Send the game an `emitted` event whose `name` is `event`. `data` arrives as plain JSON values."""
    # In that form already, so that the event is the same in a replay or after a restore.
    plain = msgspec.json.decode(msgspec.json.encode(data or {}))
    details = ", ".join(f"{key} {as_text(value)}" for key, value in plain.items())
    guard.emit(Emitted, f"{event}: {details}" if details else event, name=event, data=plain)
    return SUCCESS
