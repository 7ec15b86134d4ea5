"""Jams that swerving cannot clear: who queues, who goes round, who steps aside and who gives up.

Of two guards, the one with the weaker order steps aside. While it does, it carries the other's right of
way, so everyone behind it backs off too and the strongest in any jam always gets through.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from btstealth.actors.bodies import GUARD, Actor
from btstealth.geometry import Point, distance_to_line, line_length
from btstealth.level import Cell, Level, Route, tile_at
from btstealth.movement.locomotion import Aside, Locomotion
from btstealth.perception.visibility import TOUCH_GAP

# Seconds in one place: before a queue is treated as a deadlock, and before giving up on a crowd or a wall.
QUEUE_SECONDS = 1.5
CROWD_SECONDS = 8.0
WALL_SECONDS = 1.0
# Seconds between looks at whether the winner has gone by.
LOOK_SECONDS = 0.2
# Tiles: the extra walk that is better than disturbing someone, and how far one goes to make way.
SHORT_DETOUR = 4.0
IDLE_RETREAT = 12.0
LONG_RETREAT = 60.0
SIDE_WAYS_TRIED = 4
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def resolve_jam(me: Locomotion, guards: Mapping[int, Locomotion]) -> None:
    waited, bodies = me.seconds_jammed(), me.bodies
    # Wedged between a wall and someone, it may not have touched them in this very tick.
    other = bodies.actors.get(me.body.other) or bodies.overlapping(
        me.where, me.body.radius + TOUCH_GAP, but=me.row
    )
    if other is None and waited <= WALL_SECONDS:
        me.replan()
    elif other is None or waited > CROWD_SECONDS:
        me.give_up(other)
    elif other.row in guards:
        _meet_colleague(me, guards[other.row], waited)
    elif (other.body.vx == other.body.vy == 0 or waited > WALL_SECONDS) and not _go_round(
        me, other, math.inf
    ):
        me.give_up(other)


def keep_aside(me: Locomotion, guards: Mapping[int, Locomotion]) -> bool:
    """One tick of standing aside. False once there is no more need to."""
    if (aside := me.aside) is None:
        return False
    winner = guards.get(aside.winner)
    if (
        winner is None
        or me.clock.now >= aside.until
        or me.priority > aside.priority
        or _has_passed(winner, me, aside)
    ):
        me.carry_on()
        return False
    me.keep_moving()
    return True


def _has_passed(winner: Locomotion, me: Locomotion, aside: Aside) -> bool:
    if winner.aside is not None and winner.aside.winner == me.row:
        # Trading places: the one who backed off goes first, once the other is in the side way.
        if _rank(winner) < aside.rank:
            return False
        if not winner.course.points:
            return True
    elif not winner.travelling:
        return True
    if me.clock.now < aside.next_look or winner.row in me.queue.rows:
        return False
    aside.next_look = me.clock.now + LOOK_SECONDS - 1e-9
    # Its way ahead draws no nearer to the refuge once it has gone by.
    return distance_to_line(winner.way_ahead(), aside.refuge) >= aside.clearance + 0.3


def _meet_colleague(me: Locomotion, other: Locomotion, waited: float) -> None:
    moving = bool(other.course.points) and (other.travelling or other.aside is not None)
    if moving and other.body.other != me.row and waited < QUEUE_SECONDS:
        return
    idle = not other.travelling and other.aside is None
    if idle and me.aside is None and me.trip is not None:
        if math.dist(other.where, me.trip.goal) < me.body.radius + other.body.radius + 0.01:
            me.give_up(other)
            return
        if _go_round(me, other, SHORT_DETOUR):
            return
    # Of two who are making way for the same guard, the one in front goes farther.
    loser, winner = (other, me) if idle or _rank(me) >= _rank(other) else (me, other)
    if _step_aside(loser, winner):
        return
    if not idle and (_step_aside(winner, loser) or _trade_places(loser, winner)):
        return
    if _go_round(me, other, math.inf) or (idle and _trade_places(loser, winner)):
        return
    if idle or waited > QUEUE_SECONDS:
        me.give_up(other)


def _rank(guard: Locomotion) -> float:
    if guard.aside is not None:
        return guard.aside.rank
    return guard.priority * 1e6 - guard.row


def _go_round(me: Locomotion, other: Actor, extra: float) -> bool:
    trip, tile = me.trip, tile_at(other.where)
    if trip is None or me.aside is not None or tile in trip.avoid:
        return False
    closed = [*me.doors.known_locked, *trip.avoid, tile]
    start = _clear_of(other, me, closed)
    route = start and me.level.route(start, trip.goal, me.body.radius, closed)
    if not route or route.cost > line_length(me.way_ahead()) * 1.1 + extra:
        return False
    me.go_round(tile, route, start)
    return True


def _step_aside(loser: Locomotion, asker: Locomotion) -> bool:
    """Send `loser` to the nearest spot that is off the way of `asker` and of whoever that is yielding to."""
    chain = asker.aside
    if chain is not None and chain.winner == loser.row:
        # The one it was yielding to is now in its way, so the right of way changes hands.
        asker.carry_on()
        asker.plan()
        return _step_aside(loser, asker)
    keep_clear = [*(chain.keep_clear[:3] if chain else ()), asker.way_ahead()]
    # Retreating past the winner's goal would only put the winner in the way on the walk back.
    closed = [*loser.doors.known_locked, tile_at(asker.where), tile_at(keep_clear[0][-1])]
    if (way_out := _way_out(loser, asker, keep_clear, closed)) is None:
        return False
    start, refuge, route = way_out
    is_pinned = loser.aside is not None and loser.aside.refuge == refuge and loser.body.other == asker.row
    if is_pinned:
        return False
    _retreat(loser, asker, chain.winner if chain else asker.row, keep_clear, route, start)
    return True


def _trade_places(loser: Locomotion, winner: Locomotion) -> bool:
    """With no room behind either, the winner backs off to let the loser into a side way behind it."""
    if loser.aside or winner.aside:
        return False
    level, locked = loser.level, list(loser.doors.known_locked)
    spots = _refuges(loser, loser.where, winner, [winner.way_ahead(), loser.way_ahead()], locked)
    side_ways = (spot for spot in spots if any(len(_exits(level, t)) > 2 for t in _exits(level, spot)))
    return any(_trade_at(refuge, loser, winner) for refuge in islice(side_ways, SIDE_WAYS_TRIED))


def _trade_at(refuge: Point, loser: Locomotion, winner: Locomotion) -> bool:
    if (route := loser.route_to(refuge)) is None:
        return False
    way = [loser.where, *((x, y) for x, y in route.points.tolist())]
    closed = [*loser.doors.known_locked, tile_at(loser.where)]
    # The winner has to come back past the refuge, so its way out must not lead through it.
    if (way_out := _way_out(winner, loser, [way], closed, avoid=[tile_at(refuge)])) is None:
        return False
    start, _, back = way_out
    _retreat(loser, winner, winner.row, [[*way[::-1][1:], *winner.way_ahead()]], route, loser.where)
    _retreat(winner, loser, loser.row, [way], back, start)
    if loser.aside and winner.aside:
        loser.aside.until += winner.aside.until - winner.clock.now
    return True


def _way_out(
    me: Locomotion,
    other: Locomotion,
    keep_clear: list[list[Point]],
    closed: list[Cell],
    avoid: Sequence[Cell] = (),
) -> tuple[Point, Point, Route] | None:
    """Where to set off from, the nearest refuge off the lines to keep clear, and the route between them."""
    start = _clear_of(other, me, closed)
    refuge = start and next(_refuges(me, start, other, keep_clear, closed), None)
    if not (start and refuge):
        return None
    route = me.level.route(start, refuge, me.body.radius, [*closed, *avoid])
    return (start, refuge, route) if route else None


def _retreat(
    me: Locomotion, asker: Locomotion, winner: int, keep_clear: list[list[Point]], route: Route, start: Point
) -> None:
    me.retreat(route, start, asker.body.speed)
    asker.restart_stall_timer()
    refuge = me.way_ahead()[-1]
    until = me.clock.now + (3 + (route.cost + 2) / min(me.body.speed, asker.body.speed or math.inf))
    clearance = distance_to_line(keep_clear[0], refuge)
    me.stand_aside(
        Aside(winner, _rank(asker) - 0.01, refuge, keep_clear, clearance, until, me.priority), asker.name
    )


def _exits(level: Level, spot: Point) -> list[Cell]:
    x, y = tile_at(spot)
    return [(x + dx, y + dy) for dx, dy in STEPS if level.is_walkable((x + dx, y + dy))]


def _clear_of(other: Actor, me: Locomotion, closed: list[Cell]) -> Point | None:
    """Where to set off from: here, or a tile back when `other` is half in this one, which is then closed."""
    x, y = tile_at(me.where)
    centre_is_free = math.dist(other.where, (x, y)) >= me.body.radius + other.body.radius + 0.01
    if centre_is_free and tile_at(other.where) != (x, y):
        return me.where
    closed.append((x, y))
    dx, dy = me.body.x - other.body.x, me.body.y - other.body.y
    for step_x, step_y in sorted(STEPS, key=lambda step: -step[0] * dx - step[1] * dy):
        back = (x + step_x, y + step_y)
        leads_away = (back[0] - me.body.x) * dx + (back[1] - me.body.y) * dy > 0
        if leads_away and back not in closed and me.level.is_walkable(back):
            return float(back[0]), float(back[1])
    return None


def _refuges(
    loser: Locomotion, start: Point, asker: Locomotion, keep_clear: list[list[Point]], closed: list[Cell]
) -> Iterator[Point]:
    """Free tiles off the lines to keep clear, nearest first."""
    level, gap = loser.level, loser.body.radius + asker.body.radius + 0.1
    for reach in (3.0, LONG_RETREAT if loser.travelling else IDLE_RETREAT):
        for x, y in level.reachable(start, reach, closed)[0].tolist():
            spot = (float(x), float(y))
            if (x, y) in level.doors or not loser.can_claim(spot):
                continue
            clear = all(distance_to_line(line, spot) >= gap for line in keep_clear)
            if clear and loser.fits_at(spot, GUARD):
                yield spot
