"""The crowd phase: one plan that clears a guard's way, by priority inheritance with backtracking.

Whoever is in the way is given a route to a refuge, and inherits the right of way: whoever is on that route is
moved in turn. If someone down the line has nowhere to go, the one before tries another refuge. The last
choice to be undone is the first: the guard itself backs off, and lets the others out past it.

This is PIBT (Okumura et al. 2019) with routes in place of single steps, so it serves any body, on a grid or
off it. A plan takes only guards into account, since an intruder may be one that nobody has seen.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from btstealth.actors.bodies import Actor
from btstealth.geometry import Point, bearing, distance_to_line, line_length, nearest_on_line
from btstealth.level import Cell, Route, tile_at
from btstealth.level.tiles import Floats
from btstealth.movement.lanes import guards_in, lane_along, spots_off
from btstealth.movement.locomotion import Aside, Locomotion
from btstealth.perception.visibility import TOUCH_GAP

# Seconds in one place: before a queue is treated as a deadlock, and before giving up on a crowd or a wall.
QUEUE_SECONDS, CROWD_SECONDS, WALL_SECONDS = 1.5, 8.0, 1.0
# Tiles: the extra walk that is better than disturbing someone, and how far one goes to make way.
SHORT_DETOUR, SIDESTEP, SHORT_RETREAT, LONG_RETREAT = 4.0, 3.0, 12.0, 60.0
# Jams in a row, with the goal no nearer, after which a guard is going round in circles.
MOST_SETBACKS = 12
# The refuges that each guard tries, and the searches that one plan may take.
REFUGES_TRIED, MOST_SEARCHES = 2, 250


def resolve_jam(me: Locomotion, guards: Mapping[int, Locomotion]) -> None:
    bodies = me.bodies
    # Wedged between a wall and someone, it may not have touched them in this very tick.
    other = bodies.actors.get(me.body.other) or bodies.overlapping(
        me.where, me.body.radius + TOUCH_GAP, but=me.row
    )
    waited = me.seconds_jammed(other is not None)
    if other is None and waited <= WALL_SECONDS:
        me.replan()
    elif other is None or waited > CROWD_SECONDS:
        me.give_up(other)
    elif other.row in guards:
        if not _get_past(me, guards[other.row], guards, waited):
            me.give_up(other)
    elif me.grid and not waited:
        return  # It has yet to feel who is there.
    elif (other.body.vx == other.body.vy == 0 or waited > WALL_SECONDS) and not _go_round(me, other):
        me.give_up(other)


def _get_past(me: Locomotion, other: Locomotion, guards: Mapping[int, Locomotion], waited: float) -> bool:
    """Queue, go round or clear a way, whichever disturbs least. False if there is no hope."""
    is_idle, is_patient = not (other.travelling or other.aside), waited < QUEUE_SECONDS
    # One who is waiting its turn at a gap is not what stops the other, and hurries only if it is more urgent.
    takes_turns = me.body.queues and waited < QUEUE_SECONDS * (1 if me.priority > other.priority else 3)
    if other.is_walking and (takes_turns or (is_patient and other.body.other != me.row)):
        return True
    if _holds_goal_of(other, me) or me.count_setback() > MOST_SETBACKS:
        return False
    # On a grid there is no swerving, so a short way round is the first resort.
    if (is_idle or me.grid) and _go_round(me, other, SHORT_DETOUR):
        return True
    pairs = [(me, other), *([] if is_idle else [(other, me)])]
    pairs.sort(key=lambda pair: (pair[0].is_follower, -pair[0].rank))
    reach = SHORT_RETREAT if other.keeps_its_place else LONG_RETREAT
    return (
        any(_Plan(it, guards, reach).push(by) for it, by in pairs)
        or _go_round(me, other)
        or any(_Plan(it, guards, LONG_RETREAT).let_out(by) for it, by in pairs)
        or (is_patient and not is_idle)
    )


def _holds_goal_of(other: Locomotion, me: Locomotion) -> bool:
    if me.trip is None or me.aside is not None or not other.keeps_its_place:
        return False
    return math.dist(other.where, me.trip.goal) < _contact(me, other)


def _contact(me: Locomotion, other: Actor) -> float:
    """How near the two can come. On a grid they may just touch."""
    return me.body.radius + other.body.radius + (0 if me.grid else 0.01)


def _go_round(me: Locomotion, other: Actor, extra: float = math.inf) -> bool:
    """Take a detour, and keep off the tile where someone stands still for the rest of the trip."""
    trip, tile = me.trip, tile_at(other.where)
    if trip is None or me.aside is not None or tile in trip.avoid:
        return False
    start, closed = _back_from(other, me)
    route = start and me.route_between(start, trip.goal, [*trip.avoid, *closed])
    if not route or route.cost > line_length(me.way_ahead()) * 1.1 + extra:
        return False
    if not (isinstance(other, Locomotion) and other.is_walking):
        trip.avoid = [*trip.avoid[-7:], tile]
    me.take(route, start)
    return True


def _back_from(other: Actor, me: Locomotion) -> tuple[Point | None, list[Cell]]:
    """Where to set off from and what to keep off. That is a tile back when `other` is half in this one."""
    here, closed = tile_at(me.where), _tiles_barred(other, other.where, me)
    if here not in closed and math.dist(other.where, here) >= _contact(me, other):
        return me.where, closed
    dx, dy = me.body.x - other.body.x, me.body.y - other.body.y
    leads = {(x, y): (x - me.body.x) * dx + (y - me.body.y) * dy for x, y in _beside(here)}
    backs = [it for it in leads if leads[it] > 0 and it not in closed and me.level.is_walkable(it)]
    if me.body.radius > 0.5 or me.level.obstacles:
        width = me.body.radius if me.grid else max(me.body.radius - 0.25, 0)  # off a grid, it can slide
        backs = [it for it in backs if me.level.body_clear(me.where, it, width)]
    if me.body.radius > 0.5:
        return max(backs, key=leads.__getitem__, default=me.where), closed
    return max(backs, key=leads.__getitem__, default=None), [*closed, here]


def _beside(tile: Cell) -> list[Point]:
    return [(tile[0] + dx, tile[1] + dy) for dx, dy in ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))]


def _tiles_barred(other: Actor, at: Point, me: Locomotion) -> list[Cell]:
    """The tiles that `me` must keep off with `other` at a spot. The router widens them for a wide body."""
    (x, y), radius = tile_at(at), me.body.radius
    if radius + other.body.radius < 1:
        return [(x, y)]
    reach, own = (other.body.radius + 0.3, radius + 0.5) if radius > 0.5 else (other.body.radius + radius, 0)
    span = range(-math.ceil(reach), math.ceil(reach) + 1)
    tiles = ((x + dx, y + dy) for dx in span for dy in span if dx or dy)
    return [(x, y), *(it for it in tiles if math.dist(it, at) < reach and math.dist(it, me.where) > own)]


class _Move(NamedTuple):
    start: Point
    route: Route
    lane: Floats
    asker: Locomotion


_Moves = dict[Locomotion, _Move]


class _Plan:
    """A search for the moves that clear the way of `leader`. Nobody stirs unless all of them are found."""

    def __init__(self, leader: Locomotion, guards: Mapping[int, Locomotion], reach: float) -> None:
        self._leader, self._guards, self._reach, self._searches = leader, guards, reach, 0
        self._waits_at = leader.where
        # A leader who is itself making way passes on the right of way that it inherited.
        aside, lane = leader.aside, lane_along(leader.way_ahead(), leader.links_ahead(), leader.body.radius)
        self._way = aside.way if aside else leader.way_ahead()
        self._lanes = [lane, lane_along(aside.way, [], leader.body.radius)] if aside else [lane]

    def push(self, blocker: Locomotion) -> bool:
        """Clear the way from where the leader stands."""
        return self._carry_out(self._move(blocker, self._leader, {}))

    def let_out(self, blocker: Locomotion) -> bool:
        """Back the leader off, no farther than it must for everyone in its way to get out."""
        leader, goal = self._leader, self._way[-1]
        start, closed = _back_from(blocker, leader)
        if leader.trip is None or (leader.aside and leader.aside.winner != leader.row) or start is None:
            return False
        for route in self._refuges(leader, start, closed, []):
            spot = [start, *_points(route)][-1]
            if (onward := leader.route_between(spot, goal)) is None:
                return False
            self._way, self._waits_at = [spot, *_points(onward)], spot
            self._lanes = [lane_along(self._way, onward.links.tolist(), leader.body.radius)]
            # The deepest is moved first, so that those before it inherit and go farther.
            blockers = self._in_the_way(self._lanes[0], leader)[::-1]
            if any(_holds_goal_of(it, leader) for it in blockers):
                return False
            blockers = [it for it in blockers if math.dist(it.where, spot) <= self._reach]
            moves = {leader: _Move(start, route, self._lanes[0], blockers[0])} if blockers else None
            if moves and self._carry_out(self._move_all(blockers, None, moves)):
                return True
        return False

    def _move_all(
        self, blockers: Iterable[Locomotion], asker: Locomotion | None, moves: _Moves
    ) -> _Moves | None:
        for blocker in blockers:
            if blocker not in moves:
                if (more := self._move(blocker, asker, moves)) is None:
                    return None
                moves = more
        return moves

    def _move(self, me: Locomotion, asker: Locomotion | None, moves: _Moves) -> _Moves | None:
        """`moves` with a refuge for `me`, and for all who are in its way; or None."""
        start, closed = _back_from(asker, me) if asker else (me.where, [])
        if start is None:
            return None
        closed += _tiles_barred(self._leader, self._waits_at, me)
        # Retreating past the leader's goal would only put the leader in the way on the walk back.
        if not me.is_follower:
            closed.append(tile_at(self._way[-1]))
        behind = asker or self._leader
        while behind is not self._leader and (behind := moves[behind].asker) is not self._leader:
            closed += _tiles_barred(behind, behind.where, me)
        lanes = [*self._lanes, *(move.lane for move in moves.values())]
        for route in islice(self._refuges(me, start, closed, lanes), REFUGES_TRIED):
            way = [me.where, start, *_points(route)]
            lane = lane_along(way, [0.0, *route.links.tolist()], me.body.radius)
            # The stronger are not moved: they settle the matter their own way if the two should meet.
            blockers = [it for it in self._in_the_way(lane, me) if self._must_move(it, me)]
            mine = _Move(start, route, lane, asker or self._leader)
            if (more := self._move_all(blockers, me, moves | {me: mine})) is not None:
                return more
        return None

    def _must_move(self, guard: Locomotion, asker: Locomotion) -> bool:
        if guard is self._leader or ((guard.travelling or guard.aside) and guard.rank > self._leader.rank):
            return False
        (x, y), (to_x, to_y) = guard.where, guard.way_ahead()[guard.is_walking]
        return (to_x - x) * (x - asker.body.x) + (to_y - y) * (y - asker.body.y) <= 0

    def _in_the_way(self, lane: Floats, of: Locomotion) -> list[Locomotion]:
        return [self._guards[row] for row in guards_in(of.bodies.table, lane).tolist() if row != of.row]

    def _refuges(
        self, me: Locomotion, start: Point, closed: list[Cell], lanes: list[Floats]
    ) -> Iterator[Route]:
        """Routes to the tiles that are off some lanes, nearest first."""
        level, radius, seen = me.level, me.body.radius, 0
        keep_clear = np.concatenate(lanes) if lanes else np.empty((0, 5))
        # It has been trying to reach this one, and the leader is what stops it.
        pinned = me.aside and me.body.other == self._leader.row and me.aside.refuge
        for reach in (it for it in (SIDESTEP, SHORT_RETREAT, LONG_RETREAT) if it <= self._reach):
            tiles = level.reachable(start, reach, [*me.doors.known_locked, *closed], radius=radius)[0]
            spots = spots_off(tiles[seen:], keep_clear, radius)
            for spot in ((float(x), float(y)) for x, y in map(np.ndarray.tolist, spots)):
                if spot != pinned and spot not in level.doors and level.body_fits(spot, radius):
                    self._searches += 1
                    if self._searches > MOST_SEARCHES:
                        return
                    if route := me.route_between(start, spot, closed, shortcut=True):
                        yield route
            if seen == len(tiles):
                return
            seen = len(tiles)

    def _carry_out(self, moves: _Moves | None) -> bool:
        if moves is None:
            return False
        leader = self._leader
        winner, rank = leader.aside.winner if leader.aside else leader.row, leader.rank
        for guard, move in moves.items():
            guard.retreat(move.route, move.start, leader.body.speed)
        leader.restart_stall_timer()
        walk = 2 + (1 + (leader in moves)) * max(move.route.cost for move in moves.values())
        slowest = min(it.body.speed or math.inf for it in chain([leader], moves))
        for order, (guard, move) in enumerate(moves.items()):
            refuge, until = guard.way_ahead()[-1], guard.clock.now + 3 + (walk + len(moves) - 1) / slowest
            passes_at = nearest_on_line(self._way, refuge)
            place = refuge, self._way, math.dist(passes_at, refuge)
            facing = bearing(refuge, self._way[:2][-1] if guard is leader else passes_at)
            inherited = rank if guard is leader else rank - 0.001 * (order + 1)
            guard.stand_aside(
                Aside(winner, move.asker.row, inherited, *place, until, guard.priority, facing),
                move.asker.name,
            )
        return True


def _points(route: Route) -> list[Point]:
    return [(x, y) for x, y in route.points.tolist()]


def may_carry_on(me: Locomotion, aside: Aside, guards: Mapping[int, Locomotion]) -> bool:
    """Whether the one that a guard stands aside for has gone by."""
    winner, asker = guards.get(aside.winner), guards.get(aside.asker)
    if winner is None:
        return True
    is_asker_aside = asker is not None and asker.aside is not None and asker.aside.winner == aside.winner
    if winner is me:
        # It backed off to let the asker out.
        return not (asker and is_asker_aside and asker.course.points)
    if is_asker_aside or (winner.aside and winner.aside.winner == winner.row) or winner.row in me.queue.rows:
        return False
    if asker and asker is not winner and _goes_back_first(asker, me, aside.way):
        return False
    # The winner's way ahead draws no nearer to the refuge once it has gone by.
    nearest = distance_to_line(winner.way_ahead(), aside.refuge) if winner.travelling else math.inf
    return nearest >= aside.clearance + 0.3


def _goes_back_first(deeper: Locomotion, me: Locomotion, way: list[Point]) -> bool:
    """One whose post is on the way must get ahead again, or the two would have to pass a second time."""
    if not (deeper.trip and deeper.travelling and distance_to_line(way, deeper.trip.goal) < 0.5):
        return False
    is_ahead = math.dist(deeper.where, way[-1]) < math.dist(me.where, way[-1])
    return not (is_ahead and distance_to_line(way, deeper.where) < 0.5)
