"""Throws that might draw off the guards who close a gap. They are guesses, and never all that there are."""

import math
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from msgspec import Meta

from btstealth.level import Cell, Level
from btstealth.level.tiles import Mask
from btstealth.testing.solver.gap import Gap
from btstealth.testing.solver.search import Search, Throw
from btstealth.validation import Amount, Record

# Seconds to wait, after first getting to the gap, before a throw.
DELAYS = (0, 5, 12)
# A guard is drawn towards each of this many points of the compass.
SECTORS = 8
LEAST_LURE = 2.0


class Coins(Record, frozen=True):
    """How many there are, how far they are thrown and heard, and their seconds in the air."""

    count: Annotated[int, Meta(ge=0, le=100)] = 1
    reach: Amount = 6.0
    radius: Amount = 7.0
    flight: Amount = 0.45


def throws_at(search: Search, gap: Gap, coins: Coins) -> Iterator[Throw]:
    """Soonest first, and then those that land farthest from the player's way."""
    problem, scout = search.problem, Search(search.problem, search.throws, search.bans)
    first = max(gap.tick, *(throw.lands + 1 for throw in search.throws), 1)
    for thrown in (problem.next_move(first + math.ceil(delay * problem.rate)) for delay in DELAYS):
        lands = problem.next_move(thrown + max(math.ceil(coins.flight * problem.rate), 1))
        if lands >= problem.ticks:
            return
        scout.reachable_at(lands - 1)
        standing, found = scout.reachable_at(thrown, gap.leg), dict[Cell, Mask]()
        for name in gap.guards:
            found |= dict(_lures(scout, name, standing, coins))
        way = gap.closest, problem.stops[gap.leg]
        for spot in sorted(found, key=lambda it: -min(math.dist(it, tile) for tile in way)):
            yield Throw(thrown, found[spot], lands, spot, coins.radius)


def _lures(scout: Search, name: str, standing: Mask, coins: Coins) -> Iterator[tuple[Cell, Mask]]:
    """In each direction from a guard, the farthest tile that a coin can reach and be heard from."""
    world = scout.world
    if (guard := world.guards.get(name)) is None:
        return
    reach = coins.radius * guard.locomotion.body.hearing
    (rows, columns), distances = world.simulation.perception.hearing.earshot(guard.position, reach)
    spots = np.argwhere((distances <= reach) & ~world.level.solid[rows, columns])
    spots += rows.start, columns.start
    (guard_x, guard_y), taken = guard.position, set()
    for y, x in sorted(spots.tolist(), key=lambda spot: -guard.distance_to(spot[::-1])):
        sector = round(math.atan2(y - guard_y, x - guard_x) / math.tau * SECTORS) % SECTORS
        if sector not in taken and guard.distance_to((x, y)) >= LEAST_LURE:
            origins = _origins(world.level, standing, (x, y), coins.reach)
            if origins.any():
                taken.add(sector)
                yield (x, y), origins


def _origins(level: Level, standing: Mask, spot: Cell, reach: float) -> Mask:
    origins, tiles = np.zeros_like(standing), np.argwhere(standing)
    for y, x in tiles[np.hypot(*(tiles - spot[::-1]).T) <= reach].tolist():
        origins[y, x] = level.body_clear((x, y), spot, 0.05)
    return origins
