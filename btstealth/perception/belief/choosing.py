"""Where a hunter should go next."""

import math

import numpy as np

from btstealth.level import kernel
from btstealth.level.jit import square
from btstealth.level.tiles import Floats, Ints
from btstealth.perception.belief.ground import LINK, NOWHERE, leads_out, step_length
from btstealth.perception.belief.spreading import FLEEING, HIDING, NEGLIGIBLE, ROAMING, Mass

# Tiles of walking that any trip is charged on top, so that a crumb underfoot does not beat a room next door.
OVERHEAD = 3.0
# Ground within this many tiles of where a squad-mate is heading is mostly left to it.
MATES_GROUND = 10.0
LEFT_TO_MATE = 0.05
# The present goal is kept unless another is this much better.
LOYALTY = 1.6
# Tiles between the goals that are told apart as candidates.
APART = 5


@kernel
def forecast(mass: Mass, costs: Floats, ways: Ints, passes: Floats, per_parent: Floats, count: int) -> Floats:
    """The mass on the first `count` nodes, once those who flee have stopped.

    A guard seldom outruns its target, so it is where the target stops that counts.
    """
    chances = np.zeros(len(costs))
    for node in range(count):
        fleeing = chances[node] + mass[FLEEING, node]
        chances[node] = fleeing
        if fleeing > NEGLIGIBLE:
            for way in range(LINK + 1):
                other = ways[node, way]
                if leads_out(costs, node, other, way):
                    flow = fleeing * per_parent[other] / passes[node]
                    chances[other] += flow * (other < count)
                    chances[node] -= flow
        chances[node] = max(chances[node], 0.0) + mass[HIDING, node] + mass[ROAMING, node]
    return chances


@kernel
def walk_out(
    tiles: Ints, costs: Floats, ways: Ints, count: int, x: float, y: float
) -> tuple[Ints, Ints, Floats]:
    """The nodes in the order a guard at (x, y) reaches them, with the node before each and its distance.

    It covers the first `count` nodes, and any others that are no farther from the sighting than the guard.
    """
    start, nearest = 0, math.inf
    for node in range(len(tiles)):
        gap = square(tiles[node, 0] - x) + square(tiles[node, 1] - y)
        if gap < nearest:
            start, nearest = node, gap
    count = max(count, start + 1)
    order, before = np.empty(count, np.int32), np.full(count, NOWHERE, np.int32)
    distance = np.full(count, math.inf)
    order[0], distance[start], found, done = start, math.sqrt(nearest), 1, 0
    while done < found:
        node = order[done]
        done += 1
        for way in range(LINK + 1):
            other = ways[node, way]
            if 0 <= other < count and distance[other] == math.inf:
                distance[other] = distance[node] + step_length(costs, node, other, way)
                before[other], order[found] = node, other
                found += 1
    return order[:found], before, distance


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
    """For each node, the mass that a trip there promises for each tile walked. It alters `chances`."""
    for claim in range(len(claims)):
        for node in range(len(before)):
            dx, dy = tiles[node, 0] - claims[claim, 0], tiles[node, 1] - claims[claim, 1]
            if dx * dx + dy * dy < MATES_GROUND * MATES_GROUND:
                chances[node] *= LEFT_TO_MATE
    rates, gain = np.zeros(len(before)), np.zeros(len(before))
    for node in order:
        # What a guard passes, it sees: the node and those beside it stand for that.
        near = chances[node]
        for way in range(4):
            if ways[node, way] != NOWHERE:
                near += chances[ways[node, way]]
        gain[node] = near + (gain[before[node]] if before[node] != NOWHERE else 0.0)
        # A goal holds some of the mass itself, or a guard could stand on it for ever beside a hiding place.
        if chances[node] > 0.02 * near:
            rates[node] = gain[node] / (distance[node] + OVERHEAD) * (LOYALTY if node == goal else 1.0)
    return rates


@kernel
def best_apart(scores: Floats, tiles: Ints, most: int) -> list[tuple[int, float]]:
    """The best nodes with their scores, each well away from any better. It wipes those `scores`."""
    found, x, y = [], math.inf, math.inf
    for _ in range(most):
        best, best_score = NOWHERE, 0.0
        for node in range(len(scores)):
            if scores[node] > 0 and abs(tiles[node, 0] - x) + abs(tiles[node, 1] - y) < APART:
                scores[node] = 0.0
            if scores[node] > best_score:
                best, best_score = node, scores[node]
        if best == NOWHERE:
            break
        found.append((best, best_score))
        x, y = float(tiles[best, 0]), float(tiles[best, 1])
    return found
