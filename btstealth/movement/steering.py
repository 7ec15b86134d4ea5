"""The movement pass: turn and step every body towards its waypoint, round others and never into them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from btstealth.actors.bodies import GUARD, LONGEST_STEP, NOBODY, Rows, Table, is_solid
from btstealth.geometry import length, turn_between
from btstealth.level import FEET, Barriers, kernel, subkernel
from btstealth.level.barriers import CELLS, FIXED, NEXT, NO_SIDE, TILES, blocks, crossing, first_side
from btstealth.level.collision import body_clear, from_side
from btstealth.level.jit import part, square
from btstealth.level.tiles import Floats
from btstealth.movement.queueing import NO_GAP, WAITS_AT, gap_ahead, goes_first

# Body.signal
ARRIVED, AT_DOOR, OFF_COURSE, JAMMED = range(1, 5)

LOOK_AHEAD = 0.9
# Seconds without progress: before asking for a new route round a wall, and before calling it a jam.
LOST_SECONDS, JAM_SECONDS = 0.15, 0.4
# Seconds between looks for a gap ahead.
LOOK_FOR_GAP = 0.1
# A second of waiting its turn at a gap counts as this much of one.
QUEUEING = 0.25
# Tiles that one who waits leaves between itself and one who passes.
BERTH = 0.25
PROGRESS = 0.1
ROW_STRIDE = 181
# Physics will not land a driven body exactly on its waypoint.
DRIVEN_TOLERANCE = 0.15
# Right-hand turns come first, so that two bodies meeting head on swerve apart.
_TURNS = np.radians([0.0, 20, -20, 40, -40, 60, -60, 80, -80])
SWERVES = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]).round(12)


@subkernel
def _side_met(barriers: Barriers, body: Any, x: float, y: float) -> bool:
    _, cells, sides, _ = barriers
    reach = max(body.radius, LONGEST_STEP)  # a small body could step right over a thin wall
    for tile_y in range(math.floor(y - reach + 0.5), math.floor(y + reach + 0.5) + 1):
        for tile_x in range(math.floor(x - reach + 0.5), math.floor(x + reach + 0.5) + 1):
            side = first_side(cells, tile_x, tile_y)
            while side != NO_SIDE:
                after = length(*from_side(sides, side, x, y))
                before = length(*from_side(sides, side, body.x, body.y))
                is_deeper = after < body.radius - 1e-6 and after < before - 1e-12
                if is_deeper or crossing(sides, side, body.x, body.y, x, y) <= 1:
                    return True
                side = int(sides[side, NEXT])
    return False


@subkernel
def _wall_met(barriers: Barriers, body: Any, x: float, y: float) -> bool:
    """Whether stepping to (x, y) pushes into an obstacle, or a tile, which is left in door_x, door_y."""
    if len(barriers[CELLS]) and _side_met(barriers, body, x, y):
        body.door_x = body.door_y = -1
        return True
    for tile_y in range(math.floor(y - body.radius + 0.5), math.floor(y + body.radius + 0.5) + 1):
        for tile_x in range(math.floor(x - body.radius + 0.5), math.floor(x + body.radius + 0.5) + 1):
            if not blocks(barriers[TILES], FEET, tile_x, tile_y):
                continue
            after = length(max(abs(x - tile_x) - 0.5, 0.0), max(abs(y - tile_y) - 0.5, 0.0))
            before = length(max(abs(body.x - tile_x) - 0.5, 0.0), max(abs(body.y - tile_y) - 0.5, 0.0))
            # Someone on whom a door has shut can still walk out of it.
            if after < body.radius - 1e-6 and after < before - 1e-12:
                body.door_x, body.door_y = tile_x, tile_y
                return True
    return False


@subkernel
def _body_met(bodies: Table, near: Rows, body: Any, ux: float, uy: float, step: float, ahead: float) -> int:
    """The first body touched by a step in this direction, or due to be within `ahead`."""
    for row in near:
        other = bodies[row]
        dx, dy = other.x - body.x, other.y - body.y
        along = dx * ux + dy * uy
        if along <= 1e-9:
            continue
        # Only colleagues are dodged early: an intruder may be one that nobody has seen.
        oncoming = other.kind == GUARD and other.vx * ux + other.vy * uy < 0.5 * body.speed
        closest = min(along, max(step, ahead) if oncoming else step)
        if length(dx - closest * ux, dy - closest * uy) < body.radius + other.radius + 1e-3:
            return int(row)
    return NOBODY


@subkernel
def _step(bodies: Table, near: Rows, barriers: Barriers, body: Any, x: float, y: float, step: float) -> bool:
    """Move `step` towards (x, y), swerving if need be. False when there is no way to."""
    distance = length(x - body.x, y - body.y)
    wanted_x, wanted_y = (x - body.x) / distance, (y - body.y) / distance
    for ahead in (min(LOOK_AHEAD, distance), 0.0):
        for swerve in range(len(SWERVES)):
            cos, sin = SWERVES[swerve, 0], SWERVES[swerve, 1]
            ux, uy = wanted_x * cos - wanted_y * sin, wanted_x * sin + wanted_y * cos
            met = _body_met(bodies, near, body, ux, uy, step, ahead)
            if met != NOBODY:
                if swerve == 0 or body.other == NOBODY:
                    body.other = met
            elif not _wall_met(barriers, body, body.x + ux * step, body.y + uy * step):
                lands = swerve == 0 and step >= distance
                body.x, body.y = (x, y) if lands else (body.x + ux * step, body.y + uy * step)
                return True
            elif swerve == 0:
                if not blocks(barriers[TILES], FIXED, body.door_x, body.door_y):
                    body.signal = AT_DOOR
                    return False
                # A route is clear of walls, so a swerve or a push has taken the body off it.
                body.signal = OFF_COURSE
    return False


@subkernel
def _turn(body: Any, angle: float, dt: float) -> float:
    """Turn towards `angle` for one tick, and return how far off it was."""
    error = turn_between(body.facing, angle)
    limit = body.turn_speed * dt
    facing = angle if abs(error) <= limit else body.facing + math.copysign(limit, error)
    body.facing = facing - 360 * math.floor(facing / 360)
    return float(abs(error))


@subkernel
def _travel(bodies: Table, near: Rows, barriers: Barriers, body: Any, points: Any, seconds: float) -> None:
    """Follow the waypoints for `seconds`, or until something needs deciding."""
    while body.cursor < body.count:
        x, y = points[body.cursor, 0], points[body.cursor, 1]
        distance = length(x - body.x, y - body.y)
        if distance < body.closest - PROGRESS:
            body.closest, body.stalled = distance, 0.0
        if distance < 1e-9:
            body.cursor += 1
            body.closest = math.inf
            continue
        if seconds <= 1e-12:
            return
        step = min(distance, body.speed * seconds + 1e-10, LONGEST_STEP)
        if not _step(bodies, near, barriers, body, x, y, step):
            body.spare = seconds
            return
        seconds -= step / body.speed
    body.signal, body.spare = ARRIVED, max(seconds, 0.0)


@subkernel
def _let_by(
    bodies: Table, near: Rows, barriers: Barriers, body: Any, row: int, points: Any, seconds: float
) -> None:
    """Stand still for the guard in `row`, whose waypoints these are, or step out of its line."""
    other = bodies[row]
    ux, uy = points[other.cursor, 0] - other.x, points[other.cursor, 1] - other.y
    scale, dx, dy = 1 / max(length(ux, uy), 1e-9), body.x - other.x, body.y - other.y
    across = (dy * ux - dx * uy) * scale
    if dx * ux + dy * uy > 0 and abs(across) < body.radius + other.radius + BERTH:
        side, step = math.copysign(1, across), min(body.speed * seconds, LONGEST_STEP)
        x, y = body.x + (0.2 * ux - side * uy) * scale, body.y + (0.2 * uy + side * ux) * scale
        _step(bodies, near, barriers, body, x, y, step)
        body.closest += step  # the way back is progress
    body.signal, body.other = 0, row


@subkernel
def _may_skip_waypoint(barriers: Barriers, body: Any, points: Any, dt: float) -> bool:
    """Whether a body is near enough to a waypoint that it need not, or cannot, land on."""
    left = length(points[body.cursor, 0] - body.x, points[body.cursor, 1] - body.y)
    is_there = body.driven and left < DRIVEN_TOLERANCE
    if body.cursor + 1 == body.count or not (is_there or (body.other != NOBODY and left < LOOK_AHEAD)):
        return bool(is_there)
    x, y = points[body.cursor + 1, 0], points[body.cursor + 1, 1]
    if is_there:  # its next step must be free, or each new route would start with the same bend
        share = min(body.speed * dt, LONGEST_STEP) / max(length(x - body.x, y - body.y), LONGEST_STEP)
        return not _wall_met(barriers, body, body.x + (x - body.x) * share, body.y + (y - body.y) * share)
    # Routes share their bends, and two guards who both had to touch one would jam there.
    # A leg of one step may be keeping to an edited edge.
    is_long = length(x - points[body.cursor, 0], y - points[body.cursor, 1]) > 1.5
    return is_long and body_clear(barriers, FEET, body.x, body.y, x, y, body.radius)


@subkernel
def _advance(
    bodies: Table,
    near: Rows,
    barriers: Barriers,
    body: Any,
    points: Any,
    after: int,
    theirs: Any,
    dt: float,
    looking: bool,
) -> None:
    """One tick of one moving body, which may have to go `after` someone, whose waypoints are `theirs`."""
    if _may_skip_waypoint(barriers, body, points, dt):
        body.cursor += 1
        body.closest = math.inf
    x, y, aim = body.x, body.y, min(body.cursor, body.count - 1)
    dx, dy = points[aim, 0] - x, points[aim, 1] - y
    seconds, body.other = dt, NOBODY
    if not looking and length(dx, dy) > 1e-9:
        # It does not set off backwards: turning to within a right angle takes time.
        error = _turn(body, math.degrees(math.atan2(dy, dx)), dt)
        seconds -= min(dt, max(error - 90, 0.0) / body.turn_speed)
    # Slow walkers get the time they need to show progress.
    body.stalled += seconds * min(body.speed, 1.0) * (1 if after == NOBODY else QUEUEING)
    cursor = body.cursor
    if after == NOBODY:
        _travel(bodies, near, barriers, body, points, seconds)
    else:
        _let_by(bodies, near, barriers, body, after, theirs, seconds)
    body.intent_x, body.intent_y = (body.x - x) / dt, (body.y - y) / dt
    if body.driven:
        body.x, body.y, body.cursor = x, y, cursor
        if body.signal == ARRIVED and cursor < body.count:
            body.signal = 0
    if body.signal in (0, OFF_COURSE) and body.stalled >= JAM_SECONDS - 1e-9:
        body.signal, body.stalled = JAMMED, 0.0
    elif body.signal == OFF_COURSE and len(near) and body.stalled < LOST_SECONDS:
        body.signal = 0  # after a swerve, sliding along the wall may well bring it back


@subkernel
def _bucket(first: Rows, column: int, line: int) -> int:
    return (column + line * ROW_STRIDE) & (len(first) - 1)


@subkernel
def _gather(crowd: tuple[Rows, Rows, Floats], reach: float, x: float, y: float, but: int, near: Rows) -> int:
    """List the solid bodies who began the tick within `reach` of a position, and return how many."""
    (first, following, places), count, scale = crowd, 0, 1 / reach
    for line in range(int(y * scale) - 1, int(y * scale) + 2):
        other = first[_bucket(first, int(x * scale), line)]
        while other != NOBODY:
            row = near[count] = other // 3
            count += (row != but) & (square(places[row, 0] - x) + square(places[row, 1] - y) < reach * reach)
            other = following[other]
    return count


@kernel
def move_bodies(
    bodies: Table,
    waypoints: NDArray[np.float64],
    barriers: Barriers,
    kind: int,
    tick: int,
    dt: float,
) -> Rows:
    """Move every body of one kind, one after another. Returns the rows that raised a signal."""
    reach, places = WAITS_AT, np.empty((len(bodies), 2))
    for row in range(len(bodies)):
        body = bodies[row]
        reach = max(reach, LOOK_AHEAD + 2 * (body.radius + body.speed * dt))
        places[row, 0], places[row, 1] = body.x if is_solid(body) else math.inf, body.y
    # A spatial hash, whose length is a power of two as the table's is. A body is also listed in the cells to
    # its left and right, which leaves three lists to read.
    first, following, scale = np.full(4 * len(bodies), NOBODY), np.empty(3 * len(bodies), np.int64), 1 / reach
    for row in range(len(bodies)):
        for side in range(3 if places[row, 0] < math.inf else 0):
            bucket = _bucket(first, int(places[row, 0] * scale) + side - 1, int(places[row, 1] * scale))
            following[3 * row + side], first[bucket] = first[bucket], 3 * row + side
    crowd, ticks_a_look = (first, following, places), max(int(LOOK_FOR_GAP / dt + 1e-9), 1)
    near, signalled, signals = np.empty(9 * len(bodies), np.int64), np.empty(len(bodies), np.int64), 0
    for row in range(len(bodies)):
        body = bodies[row]
        if body.kind != kind:
            continue
        body.signal, body.intent_x, body.intent_y = 0, 0.0, 0.0
        looking = body.look_until >= tick
        if looking:
            _turn(body, body.look, dt)
        if body.move_until < tick or body.cursor >= body.count or not is_solid(body):
            continue
        after, points = NOBODY, part(waypoints, row)
        if not body.queues and (body.gap_x != NO_GAP or (tick + row) % ticks_a_look == 0):
            body.gap_x, body.gap_y = gap_ahead(barriers[TILES], body, points)
        if body.gap_x != NO_GAP and kind == GUARD and not body.gives_way:
            count = _gather(crowd, reach, float(body.gap_x), float(body.gap_y), row, near)
            after = goes_first(bodies, waypoints, near[:count], barriers[TILES], body, tick)
        body.queues = after != NOBODY
        count = _gather(crowd, reach, body.x, body.y, row, near)
        theirs = part(waypoints, max(after, 0))
        _advance(bodies, near[:count], barriers, body, points, after, theirs, dt, looking)
        if body.signal:
            signalled[signals] = row
            signals += 1
    return signalled[:signals]
