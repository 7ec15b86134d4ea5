"""One step of a belief: the target moves on, and the guard rules out what it can see."""

import math

import numpy as np
from numpy.typing import NDArray

from btstealth.actors.bodies import Table
from btstealth.geometry import length, turn_between
from btstealth.level import FEET, kernel, line_clear, subkernel
from btstealth.level.barriers import WITHIN_TALL, is_within
from btstealth.level.jit import part
from btstealth.level.tiles import CONCEALS, Floats, Ints
from btstealth.perception.belief.ground import LINK, NOWHERE, leads_out, step_length
from btstealth.perception.visibility import IN_CONE, TOUCH_GAP, Optics, exposed, is_covered, look

STEP_SECONDS = 0.2
# Rows of a belief's mass: what the target is doing.
FLEEING, HIDING, ROAMING = range(3)
# Of those who reach their tile, the share that stays there.
STAYS = 0.75
# Shares per step: of the hidden who move on, and of roamers who have slipped off to anywhere in reach.
RESTLESS = 0.002
SLIPS = 0.01
# The chance that the target got to a tile by some way that the guard thinks it would have seen.
UNEXPLAINED = 0.05
# With less than this left, the guard has been wrong somewhere and starts over on all the ground in reach.
EXHAUSTED = 1e-5
SECTORS = 16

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
    reach: float,
) -> None:
    """Move the mass on by `stride` tiles. `reach` is the farthest that the target can have gone so far."""
    roaming, slipped, appeal_in_reach, total, count = np.copy(part(mass, ROAMING)), 0.0, 0.0, 0.0, 0
    while count < len(costs) and costs[count] <= reach:
        count += 1
    # Farthest first, so that nothing is moved twice.
    for node in range(count - 1, -1, -1):
        fleeing, wandering = mass[FLEEING, node], roaming[node]
        total += _on(mass, node)
        restless = RESTLESS * mass[HIDING, node]
        stopping = fleeing * min(stride, 1.0) * stops[node] / passes[node]
        mass[FLEEING, node] -= stopping
        mass[HIDING, node] += STAYS * stopping - restless
        mass[ROAMING, node] += (1 - STAYS) * stopping + restless - SLIPS * wandering
        slipped, appeal_in_reach = slipped + SLIPS * wandering, appeal_in_reach + stops[node]
        for way in range(LINK + 1):
            other = ways[node, way]
            if other == NOWHERE or other >= count:
                continue
            moved = min(stride / max(step_length(costs, node, other, way), 1e-6), 1.0)
            if fleeing > 1e-12 and leads_out(costs, node, other, way):
                flow = fleeing * moved * per_parent[other] / passes[node]
                mass[FLEEING, node] -= flow
                mass[FLEEING, other] += flow
            mass[ROAMING, node] -= wandering * moved / 10
            mass[ROAMING, other] += wandering * moved / 10
    for node in range(count):
        mass[ROAMING, node] += slipped * stops[node] / appeal_in_reach
        if costs[node] > reach - stride:
            mass[HIDING, node] += UNEXPLAINED * stops[node]
        elif total < EXHAUSTED:
            mass[HIDING, node] += 100 * EXHAUSTED * stops[node] / appeal_in_reach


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


@kernel
def rule_out(mass: Mass, tiles: Ints, bodies: Table, row: int, optics: Optics, keenness: float) -> float:
    """Thin the mass where a target would have been noticed. Returns the angle most worth a look, or NaN.

    `keenness` is the chance of noticing, in one step, someone who is in plain view.
    """
    eye, sectors, total = bodies[row], np.zeros(SECTORS), 0.0
    reach = max(eye.view_range, eye.near_range, 1.0)
    for node in range(len(tiles)):
        here = _on(mass, node)
        total += here
        x, y = float(tiles[node, 0]), float(tiles[node, 1])
        distance = length(x - eye.x, y - eye.y)
        if distance > reach or here < 1e-12:
            continue
        noticed = 0.0
        if is_within(optics[1], WITHIN_TALL, x, y):  # only part of the tile is floor
            x, y = exposed(optics[1], x, y, eye.x, eye.y)
        angle = math.degrees(math.atan2(y - eye.y, x - eye.x))
        felt = 2 * eye.radius + (0 if CONCEALS[optics[0][tiles[node, 1], tiles[node, 0]]] else TOUCH_GAP)
        if distance <= felt and line_clear(optics[1], FEET, eye.x, eye.y, x, y):
            noticed = 1.0
        elif look(eye, optics, x, y, angle)[0] >= IN_CONE and not is_covered(eye, optics[1], x, y):
            noticed = min(look(eye, optics, x, y, eye.facing)[1] * keenness, 1.0)
            sectors[round(angle / 360 * SECTORS) % SECTORS] += here * (1 - noticed)
        for layer in range(3):
            mass[layer, node] *= 1 - noticed
    best, most = math.nan, total * 0.002
    for sector in range(SECTORS):
        angle = sector * 360 / SECTORS
        turn = abs(turn_between(eye.facing, angle))
        seen = (sectors[sector - 1] + 1.2 * sectors[sector] + sectors[(sector + 1) % SECTORS]) / (
            1 + turn / 90
        )
        if seen > most:
            best, most = angle, seen
    return best
