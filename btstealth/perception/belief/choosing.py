"""Where a hunter should go next."""

import math

import numpy as np

from btstealth.level import kernel
from btstealth.level.jit import square
from btstealth.level.tiles import Floats, Ints
from btstealth.perception.belief.ground import LINK, NOWHERE, step_length

# Tiles of walking that any trip is charged on top, so that a crumb underfoot does not beat a room next door.
OVERHEAD = 4.0
# Ground within this many tiles of where a squad-mate is heading is mostly left to it.
MATES_GROUND = 10.0
LEFT_TO_MATE = 0.15
# The present goal is kept unless another is this much better.
LOYALTY = 1.8
# Tiles between the goals that are told apart as candidates.
APART = 5


@kernel
def walk_out(tiles: Ints, costs: Floats, ways: Ints, x: float, y: float) -> tuple[Ints, Ints, Floats]:
    """The nodes in the order a guard at (x, y) reaches them, with the node before each and its distance."""
    start, nearest = 0, math.inf
    for node in range(len(tiles)):
        gap = square(tiles[node, 0] - x) + square(tiles[node, 1] - y)
        if gap < nearest:
            start, nearest = node, gap
    order, before = np.empty(len(tiles), np.int32), np.full(len(tiles), NOWHERE, np.int32)
    distance = np.full(len(tiles), math.inf)
    order[0], distance[start], count, done = start, math.sqrt(nearest), 1, 0
    while done < count:
        node = order[done]
        done += 1
        for way in range(LINK + 1):
            other = ways[node, way]
            if other != NOWHERE and distance[other] == math.inf:
                distance[other] = distance[node] + step_length(costs, node, other, way)
                before[other], order[count] = node, other
                count += 1
    return order[:count], before, distance


@kernel
def rates_of_return(
    chances: Floats,
    tiles: Ints,
    ways: Ints,
    order: Ints,
    before: Ints,
    distance: Floats,
    claims: Floats,
    goal: int,
) -> Floats:
    """For each node, the mass that a trip there promises for each tile walked."""
    here = np.copy(chances)
    for node in range(len(tiles)):
        for claim in range(len(claims)):
            dx, dy = tiles[node, 0] - claims[claim, 0], tiles[node, 1] - claims[claim, 1]
            if dx * dx + dy * dy < MATES_GROUND * MATES_GROUND:
                here[node] *= LEFT_TO_MATE
    rates, gain = np.zeros(len(tiles)), np.zeros(len(tiles))
    for node in order:
        # What a guard passes, it sees: the node and those beside it stand for that.
        near = here[node]
        for way in range(4):
            if ways[node, way] != NOWHERE:
                near += here[ways[node, way]]
        gain[node] = near + (gain[before[node]] if before[node] != NOWHERE else 0.0)
        rate = gain[node] / (distance[node] + OVERHEAD) * (LOYALTY if node == goal else 1.0)
        # A goal holds some of the mass itself, or a guard could stand on it for ever beside a hiding place.
        if here[node] > 0.02 * near:
            rates[node] = rate
    return rates


@kernel
def best_apart(scores: Floats, tiles: Ints, order: Ints, most: int) -> list[tuple[int, float]]:
    """The best nodes with their scores, each well away from any better. Ties go by `order`."""
    found, rates = [], np.copy(scores)
    for _ in range(most):
        best, best_rate = NOWHERE, 0.0
        for node in order:
            if rates[node] > best_rate:
                best, best_rate = node, rates[node]
        if best == NOWHERE:
            break
        found.append((best, best_rate))
        for node in order:
            if abs(tiles[node, 0] - tiles[best, 0]) + abs(tiles[node, 1] - tiles[best, 1]) < APART:
                rates[node] = 0.0
    return found
