"""Each tick, guards clear the tiles that they see, and the player spreads into the rest.

A visit is a stretch of ticks for which the player can stand on a tile: a safe interval. A step is checked
when it would end, and only if it would start a new visit, so quiet ground costs nothing.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from btstealth.actors.bodies import GUARD, Table, is_up
from btstealth.actors.factions import is_trespassing
from btstealth.geometry import length
from btstealth.level import kernel, subkernel
from btstealth.level.barriers import TILES, door_flags
from btstealth.level.jit import part, square
from btstealth.level.tiles import Bytes, Floats, Ints, Mask
from btstealth.perception.sight import is_plain_target
from btstealth.perception.visibility import IN_CONE, TOUCH_GAP, TOUCHING, Optics, look, look_at, viewpoint

# How the player gets to a visit. One that it gets to by STAY is the start, or the start of a new leg.
STAY, WALK, RUN, CLIMB = range(4)
NONE, FOREVER = -1, 2**31 - 1
# A tile is closed, free, or a door that the player must open.
CLOSED, FREE, SHUT = range(3)
# Straight ones first. Each is followed by its opposite.
DIRECTIONS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)])
WATCHERS_KEPT = 4
# Tiles. Someone in a shut door shows at its side.
SHUT_DOOR_SLACK = 0.75
_REACH, _NEAR, _X, _Y, _AHEAD_X, _AHEAD_Y, _COSINE, _SINE, _CONE_SIZE = range(9)

VISIT = np.dtype(
    [
        *((name, np.int16) for name in ("x", "y", "watcher")),  # the watcher is the row of who ends it
        *((name, np.int8) for name in ("leg", "pace")),
        *((name, np.int32) for name in ("first", "last", "departure", "parent", "earlier")),
        ("walked", np.float32),
    ]
)
Visits = NDArray[Any]


class Front(NamedTuple):
    latest: Ints  # [leg, y, x]: the last visit, from which `earlier` leads back through the others
    pending: Mask  # [leg, y, x]: the player is not there, but has been there or beside it
    seen: Ints  # [y, x]: the last tick in which it was watched; 0 if it never was, or NONE while out of reach
    watchers: Ints  # [y, x, WATCHERS_KEPT]: the rows of the first guards to keep the player off it


class Moves(NamedTuple):
    steps: Bytes  # [y, x]: a bit for each of DIRECTIONS in which the player's body fits
    links: Ints  # rows of x and y, x and y at the far end, and ticks; each link is there both ways
    ticks: Ints  # [pace, is diagonal]: how long a step takes, or 0 if there is no such pace
    heard: Ints  # [y, x]: the last tick in which footsteps there would have been heard


class History(NamedTuple):
    """The guards in as many ticks as the longest step takes, as rings indexed [tick, row]."""

    eyes: Table
    cones: Floats  # as `_cone_of` gives them, or NaN, which covers nothing
    boxes: Floats  # [row]: left, top, right and bottom

    def with_rows(self, rows: int) -> "History":
        more = (0, 0), (0, rows - len(self.boxes))
        cones = np.pad(self.cones, (*more, (0, 0)), constant_values=math.nan)
        return History(np.pad(self.eyes, more), cones, np.zeros((rows, 4)))


def no_history(ticks: int, player: Table) -> History:
    return History(np.zeros((ticks, 0), player.dtype), np.zeros((ticks, 0, _CONE_SIZE)), np.zeros((0, 4)))


class Scenery(NamedTuple):
    """What stays the same over a stretch of ticks."""

    optics: Optics
    ground: Bytes  # [y, x]: CLOSED, FREE or SHUT
    hostile: Mask
    denied: NDArray[np.int64]  # [y, x]: a bit for each faction that would be trespassing
    player: Table  # a table of one body, which is moved about
    crouches: bool  # whenever it is not running


@subkernel
def _swing(optics: Optics, x: int, y: int, shut: bool) -> None:
    optics[1][TILES][y, x] = door_flags(shut)


@subkernel
def _makes_out(eye: Any, scenery: Scenery, x: float, y: float, pace: int) -> bool:
    """Even a friend must not be bumped into, since that would change where it goes."""
    player = scenery.player[0]
    player.x, player.y = x, y
    if scenery.crouches:
        player.crouched = pace != RUN
    outcome = look_at(eye, scenery.optics, player)[0]
    if outcome < IN_CONE:
        return False
    player.trespassing = is_trespassing(player, scenery.denied)
    return bool(outcome == TOUCHING or is_plain_target(eye, player, scenery.hostile))


@subkernel
def _notices(eye: Any, scenery: Scenery, x0: int, y0: int, x1: int, y1: int, share: float, pace: int) -> bool:
    """Whether a guard notices the player part way through a step, or a door that is held open for it."""
    x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
    if _makes_out(eye, scenery, x, y, pace):
        return True
    ground, optics = scenery.ground, scenery.optics
    if ground[y0, x0] != SHUT and ground[y1, x1] != SHUT:
        return False
    doors, found = ((x0, y0), (x1, y1)), False
    for door_x, door_y in doors:
        if ground[door_y, door_x] == SHUT:
            _swing(optics, door_x, door_y, False)
    found = _makes_out(eye, scenery, x, y, pace)
    for door_x, door_y in doors:
        if ground[door_y, door_x] == SHUT:
            found = found or look(eye, optics, float(door_x), float(door_y), eye.facing)[0] >= IN_CONE
    for door_x, door_y in doors:
        if ground[door_y, door_x] == SHUT:
            _swing(optics, door_x, door_y, True)
    return found


@subkernel
def _cone_of(eye: Any, scenery: Scenery) -> tuple[float, ...]:
    """A broad phase: a circle and a cone that hold all that a guard could see or touch."""
    x, y = viewpoint(scenery.optics[1], eye.x, eye.y, eye.facing)
    touch = eye.radius + TOUCH_GAP + scenery.player[0].radius + abs(x - eye.x) + abs(y - eye.y)
    near = max(eye.near_range, touch)
    facing = math.radians(eye.facing)
    half = math.radians(min(eye.half_angle, 180))
    return (
        max(eye.reach, near),
        near,
        x,
        y,
        math.cos(facing),
        math.sin(facing),
        math.cos(half),
        math.sin(half),
    )


@subkernel
def _may_cover(cone: Any, x: float, y: float, radius: float) -> bool:
    """Whether a cone may reach into a circle."""
    dx, dy, radius = x - cone[_X], y - cone[_Y], radius + 1e-6
    ahead, aside = dx * cone[_AHEAD_X] + dy * cone[_AHEAD_Y], abs(dx * cone[_AHEAD_Y] - dy * cone[_AHEAD_X])
    squared, outside = dx * dx + dy * dy, aside * cone[_COSINE] - ahead * cone[_SINE]
    in_cone = (outside <= radius) & (squared <= square(cone[_REACH] + radius))
    return bool(in_cone | (squared <= square(cone[_NEAR] + radius)))


@subkernel
def _blame(watchers: Ints, x: int, y: int, row: int) -> None:
    for slot in range(WATCHERS_KEPT):
        if watchers[y, x, slot] == NONE or watchers[y, x, slot] == row:
            watchers[y, x, slot] = row
            return


@subkernel
def _clear(front: Front, visits: Visits, x: int, y: int, tick: int, row: int) -> None:
    front.seen[y, x] = tick
    for leg in range(len(front.latest)):
        index = front.latest[leg, y, x]
        if index != NONE and visits[index].last == FOREVER:
            visits[index].last, visits[index].watcher = tick - 1, row
            front.pending[leg, y, x] = True


@kernel
def forbid(front: Front, visits: Visits, tiles: Mask, tick: int) -> None:
    for y in range(tiles.shape[0]):
        for x in range(tiles.shape[1]):
            if tiles[y, x] and front.seen[y, x] != NONE:
                _clear(front, visits, x, y, tick, NONE)


@kernel
def watch(front: Front, visits: Visits, history: History, scenery: Scenery, tick: int) -> None:
    """End the visits to every tile on which the player would be noticed."""
    ground, seen, eyes = scenery.ground, front.seen, history.eyes[tick % len(history.eyes)]
    height, width = ground.shape
    for row in range(len(eyes)):
        eye = eyes[row]
        if eye.kind != GUARD or not is_up(eye):
            continue
        cone = _cone_of(eye, scenery)
        reach = cone[_REACH] + SHUT_DOOR_SLACK
        for y in range(int(max(cone[_Y] - reach + 1, 0)), int(min(cone[_Y] + reach + 1, height))):
            for x in range(int(max(cone[_X] - reach + 1, 0)), int(min(cone[_X] + reach + 1, width))):
                is_wanted = (seen[y, x] != NONE) & (ground[y, x] != CLOSED)
                is_near = is_wanted and _may_cover(cone, x, y, SHUT_DOOR_SLACK * (ground[y, x] == SHUT))
                if is_near and _notices(eye, scenery, x, y, x, y, 0.0, STAY):
                    _clear(front, visits, x, y, tick, row)
                    _blame(front.watchers, x, y, row)


@subkernel
def _visit_at(front: Front, visits: Visits, leg: int, x: int, y: int, tick: int) -> int:
    index: int = front.latest[leg, y, x]
    while index != NONE and visits[index].first > tick:
        index = visits[index].earlier
    return index if index != NONE and visits[index].last >= tick else NONE


@subkernel
def _offer(
    offers: Visits, count: int, visits: Visits, parent: int, x: int, y: int, pace: int, departure: int
) -> int:
    if count < len(offers):
        offer, origin = offers[count], visits[parent]
        offer.x, offer.y, offer.leg, offer.pace = x, y, origin.leg, pace
        offer.parent, offer.departure, offer.watcher = parent, departure, NONE
        offer.walked = origin.walked + length(x - origin.x, y - origin.y)
    return count + 1


@kernel
def propose(front: Front, visits: Visits, offers: Visits, moves: Moves, tick: int, not_before: int) -> int:
    """List, tile by tile, each move that would start a visit now. Returns how many, fit or not."""
    count, (_, height, width), pending = 0, front.pending.shape, np.ravel(front.pending)
    for index in range(len(pending)):
        if not pending[index]:
            continue
        leg, y, x = index // (height * width), index // width % height, index % width
        for way in range(len(DIRECTIONS) if front.seen[y, x] != tick else 0):
            from_x, from_y = x + DIRECTIONS[way, 0], y + DIRECTIONS[way, 1]
            for pace in range(WALK, RUN + 1 if moves.steps[y, x] >> way & 1 else 0):
                departure = tick - moves.ticks[pace, way // 4]
                is_heard = pace == RUN and max(moves.heard[y, x], moves.heard[from_y, from_x]) > departure
                if not_before <= departure < tick and not is_heard:
                    parent = _visit_at(front, visits, leg, from_x, from_y, departure)
                    if parent != NONE:
                        count = _offer(offers, count, visits, parent, x, y, pace, departure)
    for link in range(len(moves.links)):
        from_x, from_y, x, y, ticks = part(moves.links, link)
        for leg in range(len(front.latest) if front.seen[y, x] != tick else 0):
            # A climber stands at the foot until it appears at the head.
            parent = _visit_at(front, visits, leg, from_x, from_y, tick - 1)
            is_due = parent != NONE and max(visits[parent].first, not_before) <= tick - ticks
            if is_due and front.pending[leg, y, x]:
                count = _offer(offers, count, visits, parent, x, y, CLIMB, tick - ticks)
    return count


@kernel
def remember(history: History, eyes: Table, unfooled: Ints, scenery: Scenery, tick: int) -> None:
    """Note this tick's guards, and the box round each that holds its cones in all the ticks that are kept."""
    now, cones, boxes = tick % len(history.eyes), history.cones, history.boxes
    for row in range(len(eyes)):
        history.eyes[now][row] = eye = eyes[row]
        cone = _cone_of(eye, scenery)
        for index in range(_CONE_SIZE):
            cones[now, row, index] = cone[index] if eye.kind == GUARD and is_up(eye) else math.nan
        left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
        for past in range(len(cones)):
            reach = cones[past, row, _REACH] + 1 + SHUT_DOOR_SLACK
            if reach > 0:
                x, y = cones[past, row, _X], cones[past, row, _Y]
                left, top = min(left, x - reach), min(top, y - reach)
                right, bottom = max(right, x + reach), max(bottom, y + reach)
        boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3] = left, top, right, bottom
    for row in unfooled:
        history.eyes[now][row].disguise_range = math.inf


@subkernel
def _stopped_by(
    offer: Any, origin: Any, history: History, scenery: Scenery, first: int, last: int, tick: int
) -> int:
    """The row of a guard who notices a move from tick `first` to `last`; FOREVER if the way is shut."""
    x, y, first = int(offer.x), int(offer.y), max(first, offer.departure + 1)
    if first > last or (offer.pace == CLIMB and last < tick):
        return NONE
    ends = scenery.ground[y, x], scenery.ground[origin.y, origin.x]
    # An open door would let footsteps carry farther than they were found to.
    if CLOSED in ends or (offer.pace == RUN and SHUT in ends):
        return FOREVER
    from_x, from_y, boxes = int(origin.x), int(origin.y), history.boxes
    # The doors at a step's ends may be noticed too.
    slack = math.sqrt(2) if SHUT in ends else 0.0
    for row in range(len(boxes) if offer.pace != CLIMB else 0):
        if not (boxes[row, 0] <= x <= boxes[row, 2] and boxes[row, 1] <= y <= boxes[row, 3]):
            continue
        # Backwards, since a step that is noticed is mostly one that follows a cone too closely.
        for then in range(last, first - 1, -1):
            past, share = then % len(history.eyes), (then - offer.departure) / (tick - offer.departure)
            cone = part(history.cones, (past, row))
            is_near = _may_cover(cone, from_x + (x - from_x) * share, from_y + (y - from_y) * share, slack)
            if is_near and _notices(
                history.eyes[past][row], scenery, from_x, from_y, x, y, share, int(offer.pace)
            ):
                return row
    return NONE


@kernel
def vet(
    front: Front,
    visits: Visits,
    offers: Visits,
    history: History,
    scenery: Scenery,
    first: int,
    last: int,
    tick: int,
) -> None:
    """Mark the offers that are stopped in some ticks. If those end now, the least walk wins each tile."""
    start = 0
    while start < len(offers):
        end, x, y, leg = start, offers[start].x, offers[start].y, offers[start].leg
        while end < len(offers) and (offers[end].x, offers[end].y, offers[end].leg) == (x, y, leg):
            offers[end].first, end = NONE, end + 1
        while True:
            best = NONE
            for index in range(start, end):
                is_open = offers[index].watcher == NONE and offers[index].first == NONE
                if is_open and (best == NONE or offers[index].walked < offers[best].walked):
                    best = index
            if best == NONE:
                break
            offer = offers[best]
            row = _stopped_by(offer, visits[offer.parent], history, scenery, first, last, tick)
            offer.first, offer.watcher = last, NONE if row == NONE else 0
            if row == NONE and last == tick:
                break
            if row != NONE and row != FOREVER:
                _blame(front.watchers, x, y, row)
        start = end


@subkernel
def _wake(front: Front, leg: int, x: int, y: int) -> None:
    if front.latest[leg, y, x] == NONE:
        front.pending[leg, y, x], front.seen[y, x] = True, max(front.seen[y, x], 0)


@subkernel
def _wake_around(front: Front, moves: Moves, leg: int, x: int, y: int) -> None:
    for way in range(len(DIRECTIONS)):
        if moves.steps[y, x] >> way & 1:
            _wake(front, leg, x + DIRECTIONS[way, 0], y + DIRECTIONS[way, 1])
    for link in range(len(moves.links)):
        if moves.links[link, 0] == x and moves.links[link, 1] == y:
            _wake(front, leg, moves.links[link, 2], moves.links[link, 3])


@kernel
def wake_all(front: Front, visits: Visits, moves: Moves) -> None:
    """Take in new moves, after the level has changed."""
    for visit in visits:
        if visit.earlier == NONE:
            _wake_around(front, moves, visit.leg, visit.x, visit.y)


@kernel
def admit(
    front: Front, visits: Visits, count: int, offers: Visits, moves: Moves, stops: Ints, tick: int
) -> int:
    """Make visits of the offers that have won. The end of a leg starts the next. Returns the count."""
    for number in range(len(offers)):
        offer = offers[number]
        x, y, leg = offer.x, offer.y, offer.leg
        while offer.first == tick and offer.watcher == NONE and front.pending[leg, y, x]:
            offer.last, offer.earlier = FOREVER, front.latest[leg, y, x]
            visits[count] = offer
            front.latest[leg, y, x], front.pending[leg, y, x], count = count, False, count + 1
            if offer.earlier == NONE:
                _wake_around(front, moves, leg, x, y)
            if leg + 1 < len(stops) and x == stops[leg, 0] and y == stops[leg, 1]:
                leg += 1
                offer.leg, offer.pace, offer.parent, offer.departure = leg, STAY, count - 1, tick
                _wake(front, leg, x, y)
    return count
