"""One step of a belief: the target moves on, and the guard rules out what it can see."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from btstealth.actors.bodies import Table
from btstealth.geometry import length, turn_between
from btstealth.level import FEET, SIGHT, kernel, line_clear, subkernel
from btstealth.level.barriers import WITHIN_TALL, is_within
from btstealth.level.jit import part, square
from btstealth.level.tiles import CONCEALS, Floats, Ints
from btstealth.perception.belief.ground import LINK, NOWHERE, leads_out, step_length
from btstealth.perception.visibility import IN_CONE, TOUCH_GAP, Optics, exposed, is_covered, is_lit, look

STEP_SECONDS = 0.2
# Rows of a belief's mass: what the target is doing.
FLEEING, HIDING, ROAMING = range(3)
# Of those who reach their tile, the share that stays there.
STAYS = 0.75
# Shares per step: of the hidden who move on, and of roamers who have slipped off to anywhere in reach.
RESTLESS = 0.002
SLIPS = 0.01
# The chance that the target got to a tile by some way that the guard thinks it would have seen.
UNEXPLAINED = 0.025
NEGLIGIBLE = 1e-12
# The share of roamers that takes each straight step, and any link, for each tile of the stride.
DRIFTS, _DRIFT_WAYS = 0.19, (0, 1, 2, 3, LINK)
# The directions that a guard tells apart, and what a look is worth in its own and the next two.
SECTORS, _ACROSS_CONE = 16, (1.2, 1.0, 0.7)
# The degrees of turning that halve a look's worth.
HALVED_BY_TURN = 180.0
# What lies ahead can be seen later, so a look to the side or back is worth this much more.
LAST_CHANCE = 3.0

Mass = NDArray[np.float32]


@subkernel
def _on(mass: Mass, node: int) -> float:
    """All the mass on a node. Starting from 0.0 makes it a sum in float64."""
    return float(0.0 + mass[FLEEING, node] + mass[HIDING, node] + mass[ROAMING, node])


@kernel
def spread(
    mass: Mass,
    costs: Floats,
    ways: Ints,
    stops: Floats,
    passes: Floats,
    per_parent: Floats,
    stride: float,
    before: int,
    count: int,
) -> None:
    """Move the mass on by `stride` tiles, which brings the first `count` nodes in reach, up from `before`."""
    roaming, slipped, appeal_in_reach = np.copy(part(mass, ROAMING)), 0.0, 0.0
    # Farthest first, so that nothing is moved twice.
    for node in range(count - 1, -1, -1):
        fleeing, wandering, stopping = 0.0 + mass[FLEEING, node], 0.0 + roaming[node], 0.0
        if fleeing > NEGLIGIBLE:
            gone = stopping = fleeing * min(stride, 1.0) * stops[node] / passes[node]
            for way in range(LINK + 1):
                other = ways[node, way]
                if node < other < count and leads_out(costs, node, other, way):
                    moved = min(stride / max(step_length(costs, node, other, way), 1e-6), 1.0)
                    flow = fleeing * moved * per_parent[other] / passes[node]
                    mass[FLEEING, other] += flow
                    gone += flow
            mass[FLEEING, node] = max(fleeing - gone, 0.0)
        restless, drifting = RESTLESS * mass[HIDING, node], wandering * min(stride, 1.0) * DRIFTS
        gained = (1 - STAYS) * stopping + restless - SLIPS * wandering
        for way in _DRIFT_WAYS:
            other = ways[node, way]
            if 0 <= other < count:
                mass[ROAMING, other] += drifting
                gained -= drifting
        mass[HIDING, node] += STAYS * stopping - restless
        mass[ROAMING, node] += gained
        slipped, appeal_in_reach = slipped + SLIPS * wandering, appeal_in_reach + stops[node]
    slipped /= appeal_in_reach
    for node in range(count):
        mass[ROAMING, node] += slipped * stops[node]
    for node in range(before, count):
        mass[HIDING, node] += UNEXPLAINED * stops[node]


@kernel
def weigh_beyond(mass: Mass, costs: Floats, ways: Ints, gate: int, factor: float) -> None:
    """Scale the mass on each node by `factor`, as far as the shortest ways to it pass through `gate`."""
    through = np.zeros(len(costs))
    through[gate] = 1.0
    for node in range(gate + 1, len(costs)):
        parents = 0
        for way in range(LINK + 1):
            other = ways[node, way]
            if other != NOWHERE and leads_out(costs, other, node, way):
                through[node] += through[other]
                parents += 1
        through[node] /= max(parents, 1)
        for layer in range(3):
            mass[layer, node] *= 1 + (factor - 1) * through[node]


@subkernel
def _would_show(eye: Any, optics: Optics, from_x: float, from_y: float, x: float, y: float) -> bool:
    """Whether a guard who looked at a position from another would see anyone there."""
    distance = length(x - from_x, y - from_y)
    return bool(
        distance <= max(eye.view_range, eye.near_range)
        and line_clear(optics[1], SIGHT, from_x, from_y, x, y)
        and (distance <= max(eye.flashlight, eye.near_range) or is_lit(optics, x, y))
        and not is_covered(eye, optics[1], x, y)
    )


@kernel
def rule_out(
    mass: Mass, tiles: Ints, bodies: Table, row: int, optics: Optics, keenness: float
) -> tuple[float, float]:
    """Thin the mass where a target would have been noticed.

    Returns the share of it that went, and the angle most worth a look or NaN.
    `keenness` is how many times over one step would do to glimpse someone who stood in plain view.
    """
    eye, barriers, sectors, total, gone = bodies[row], optics[1], np.zeros(SECTORS), 0.0, 0.0
    # The head turns for where the guard will be, so that it rounds a corner already looking.
    next_x, next_y = eye.x + eye.intent_x * STEP_SECONDS, eye.y + eye.intent_y * STEP_SECONDS
    if not line_clear(barriers, FEET, eye.x, eye.y, next_x, next_y):
        next_x, next_y = eye.x, eye.y
    reach = max(eye.view_range, eye.near_range) + 1
    for node in range(len(tiles)):
        here, x, y = _on(mass, node), float(tiles[node, 0]), float(tiles[node, 1])
        total += here
        if square(x - eye.x) + square(y - eye.y) > reach * reach or here < NEGLIGIBLE:
            continue
        conceals = CONCEALS[optics[0][tiles[node, 1], tiles[node, 0]]]
        felt = length(x - eye.x, y - eye.y) <= 2 * eye.radius + (0 if conceals else TOUCH_GAP)
        if is_within(barriers, WITHIN_TALL, x, y):  # only part of the tile is floor
            x, y = exposed(barriers, x, y, eye.x, eye.y)
        outcome, clarity = look(eye, optics, x, y, eye.facing)
        noticed = 0.0
        if felt and line_clear(barriers, FEET, eye.x, eye.y, x, y):
            noticed = 1.0
        elif outcome >= IN_CONE and not is_covered(eye, barriers, x, y):
            noticed = 1 - math.exp(-clarity * keenness)
        if noticed < 1 and not conceals and _would_show(eye, optics, next_x, next_y, x, y):
            sector = round(math.atan2(y - next_y, x - next_x) / math.tau * SECTORS) % SECTORS
            sectors[sector] += here * (1 - noticed)
        if noticed:
            gone += here * noticed
            for layer in range(3):
                mass[layer, node] *= 1 - noticed
    best, most = math.nan, total * 0.002
    if eye.intent_x or eye.intent_y:
        course = math.atan2(eye.intent_y, eye.intent_x)
        for sector in range(SECTORS):
            sectors[sector] *= 1 + LAST_CHANCE * min(1 - math.cos(sector * math.tau / SECTORS - course), 1.0)
    for sector in range(SECTORS):
        angle, seen = sector * 360 / SECTORS, 0.0
        for side in range(-2, 3):
            seen += _ACROSS_CONE[abs(side)] * sectors[(sector + side) % SECTORS]
        seen /= 1 + abs(turn_between(eye.facing, angle)) / HALVED_BY_TURN
        if seen > most:
            best, most = angle, seen
    return gone / max(total, NEGLIGIBLE), best
