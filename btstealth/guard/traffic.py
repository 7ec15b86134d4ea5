"""Jams that swerving cannot clear: who queues, who goes round, who steps aside and who gives up.

Of two guards, the one with the weaker order steps aside. While it does, it carries the other's right of
way, so everyone behind it backs off too and the strongest in any jam always gets through.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from msgspec import Struct

from btstealth.guard.bodies import GUARD
from btstealth.guard.events import GaveWay
from btstealth.guard.geometry import Point, distance_to_line, label, line_length
from btstealth.level import Cell, tile_at

if TYPE_CHECKING:
    from btstealth.guard.motion import Motion
    from btstealth.guard.walker import Walker

# Seconds in one place: before a queue is treated as a deadlock, and before giving up on a crowd or a wall.
QUEUE_SECONDS = 1.5
CROWD_SECONDS = 8.0
WALL_SECONDS = 1.0
# Tiles: the extra walk that is better than disturbing someone, and how far one goes to make way.
SHORT_DETOUR = 4.0
IDLE_RETREAT = 12.0
LONG_RETREAT = 60.0
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Jam(Struct):
    at: Point
    since: float


class Aside(Struct):
    """A guard getting out of the way of the one in row `winner`, until that one has gone by."""

    winner: int
    rank: float
    refuge: Point
    keep_clear: list[list[Point]]
    until: float


def resolve_jam(me: Motion) -> None:
    if me.jam is None or math.dist(me.where, me.jam.at) > 1:
        me.jam = Jam(me.where, me.clock.now)
    waited = me.clock.now - me.jam.since
    other = me.stage.bodies.owners.get(me.body.other)
    if other is None:
        if waited > WALL_SECONDS:
            _give_up(me, None)
        else:
            me.replan()
    elif waited > CROWD_SECONDS:
        _give_up(me, other)
    elif other.body.kind == GUARD:
        _meet_colleague(me, other, waited)
    elif (other.body.vx == other.body.vy == 0 or waited > WALL_SECONDS) and not _go_round(
        me, other, math.inf
    ):
        _give_up(me, other)


def keep_aside(me: Motion) -> bool:
    """One tick of standing aside. False once there is no more need to."""
    aside = me.aside
    if aside is None:
        return False
    winner = me.stage.bodies.owners.get(aside.winner)
    if winner is not None and winner.body.kind == GUARD and winner.travelling and me.clock.now < aside.until:
        # Its way ahead draws no nearer to the refuge once it has gone by.
        passed = distance_to_line(winner.way_ahead(), aside.refuge)
        if passed < distance_to_line(aside.keep_clear[0], aside.refuge) + 0.3:
            me.body.move_until = me.clock.tick
            return True
    _carry_on(me)
    return False


def _meet_colleague(me: Motion, other: Motion, waited: float) -> None:
    moving = bool(other.course.points) and (other.travelling or other.aside is not None)
    if moving and other.body.other != me.row and waited < QUEUE_SECONDS:
        return
    idle = not other.travelling and other.aside is None
    if idle and me.aside is None and me.trip is not None:
        if math.dist(other.where, me.trip.goal) < me.body.radius + other.body.radius + 0.01:
            _give_up(me, other)
            return
        if _go_round(me, other, SHORT_DETOUR):
            return
    loser, winner = (other, me) if idle or _rank(me) > _rank(other) else (me, other)
    if _step_aside(loser, winner) or (not idle and _step_aside(winner, loser)):
        return
    if not _go_round(me, other, math.inf) and (idle or waited > QUEUE_SECONDS):
        _give_up(me, other)


def _rank(motion: Motion) -> float:
    if motion.aside is not None:
        return motion.aside.rank
    return motion.guard.orders.top.priority * 1e6 - motion.row


def _go_round(me: Motion, other: Walker, extra: float) -> bool:
    trip, tile = me.trip, tile_at(other.where)
    if trip is None or me.aside is not None or tile in trip.avoid or tile == tile_at(me.where):
        return False
    route = me.route_to(trip.goal, [*trip.avoid, tile])
    if route is None or route.cost > line_length(me.way_ahead()) * 1.1 + extra:
        return False
    trip.avoid = [*trip.avoid[-7:], tile]
    me.take(route)
    return True


def _step_aside(loser: Motion, asker: Motion) -> bool:
    """Send `loser` to the nearest spot that is off the way of `asker` and of whoever that is yielding to."""
    chain = asker.aside
    if chain is not None and chain.winner == loser.row:
        # The one it was yielding to is now in its way, so the right of way changes hands.
        _carry_on(asker)
        return _step_aside(loser, asker)
    keep_clear = [*(chain.keep_clear[:3] if chain else ()), asker.way_ahead()]
    # Retreating past the winner's goal would only put the winner in the way on the walk back.
    closed = [*_tiles_barred_by(asker, loser), tile_at(keep_clear[0][-1])]
    refuge = _find_refuge(loser, asker, keep_clear, closed)
    route = loser.route_to(refuge, closed) if refuge else None
    if refuge is None or route is None:
        return False
    winner = chain.winner if chain else asker.row
    if loser.aside is None:
        loser.guard.emit(GaveWay, f"steps aside to {label(refuge)} for {asker.name}", to=asker.name)
    loser.body.speed = max(
        loser.guard.profile.walk_speed, min(asker.body.speed, loser.guard.profile.run_speed)
    )
    seconds = 3 + (route.cost + 2) / min(loser.body.speed, asker.body.speed or math.inf)
    loser.aside = Aside(winner, _rank(asker) - 0.01, refuge, keep_clear, loser.clock.now + seconds)
    loser.body.stalled = asker.body.stalled = 0.0
    loser.follow(route)
    loser.stage.waiting[loser.row] = loser
    return True


def _tiles_barred_by(other: Walker, me: Walker) -> list[Cell]:
    """The tile that `other` stands on or, when the two share one, its neighbours on the far side."""
    x, y = tile_at(other.where)
    if (x, y) != tile_at(me.where):
        return [(x, y)]
    dx, dy = other.body.x - me.body.x, other.body.y - me.body.y
    return [(x + step_x, y + step_y) for step_x, step_y in STEPS if step_x * dx + step_y * dy > 0.1]


def _find_refuge(
    loser: Motion, asker: Motion, keep_clear: list[list[Point]], closed: list[Cell]
) -> Point | None:
    level, gap = loser.stage.level, loser.body.radius + asker.body.radius + 0.1
    closed = [*loser.guard.memory.known.locked_doors, *closed]
    claimed = [other.aside.refuge for other in _standing_aside(loser) if other.aside]
    for reach in (3.0, LONG_RETREAT if loser.travelling else IDLE_RETREAT):
        for x, y in level.reachable(loser.where, reach, closed)[0].tolist():
            spot = (float(x), float(y))
            if (x, y) in level.doors or spot in claimed:
                continue
            clear = all(distance_to_line(line, spot) >= gap for line in keep_clear)
            if clear and loser.fits_at(spot, GUARD):
                return spot
    return None


def _standing_aside(me: Motion) -> list[Motion]:
    owners = me.stage.bodies.owners
    return [owners[row] for row in me.stage.waiting if row != me.row and owners[row].body.kind == GUARD]


def _carry_on(me: Motion) -> None:
    me.aside = None
    me.halt()
    if me.trip is not None:
        me.body.speed = me.guard.profile.run_speed if me.trip.run else me.guard.profile.walk_speed
        me.replan()


def _give_up(me: Motion, other: Walker | None) -> None:
    if me.aside is not None:
        me.jam = None
        _carry_on(me)
    elif other is None:
        me.fail("wall", f"cannot get past {label(me.where)}")
    else:
        me.fail(other.name, f"{other.name} is in the way at {label(other.where)}", by_people=True)
