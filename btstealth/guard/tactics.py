"""Where a guard should stand, and which way it should come at a target, given what its mates are doing."""

import math

import numpy as np

from btstealth.choices import Choice
from btstealth.geometry import Point, ahead, as_point, bearing, turn_between
from btstealth.guard.guard import Guard
from btstealth.movement.places import Query, best_places, gaps_to
from btstealth.perception.memory import Claim
from btstealth.perception.sighting import Sighting

# Planner work for one query.
QUERY_WORK = 500
CLAIM_SECONDS = 5.0
# Seconds for which a sighting is fresh enough to flank, and the tiles within which a guard just closes in.
FRESH, CLOSE = 1.5, 2.5
# A mate whose bearing from the target is within this many degrees of the guard's is on the same side.
SAME_SIDE = 50.0
# How far out to the side a flanker runs, at most, and the seconds ahead of a moving target that it aims.
WIDEST, LEAD_SECONDS = 3.0, 0.5
# Another way round may be this many times as long as the direct one, and this many tiles more.
DETOUR_FACTOR, DETOUR_TILES = 1.5, 10.0


def choose(guard: Guard, query: Query) -> Point | None:
    """The best place, which the guard claims. The best few are left in `guard.choice`."""
    claims = {}
    for mate in guard.perception.squads.mates_in_contact(guard.perceiver):
        claim = mate.memory.claim
        claims[mate.actor.name] = claim.at if claim and guard.now < claim.until else mate.actor.where
    best = best_places(guard.level, guard.position, list(guard.memory.locked_doors), query, claims)
    guard.choice = Choice(query.what, guard.now, best)
    guard.memory.claim = Claim(best[0].at, guard.now + CLAIM_SECONDS) if best else None
    return best[0].at if best else None


def pursuers_ahead(guard: Guard, target: str) -> list[Point]:
    """Where the mates in contact are who are after the same target, and between it and the guard."""
    at, here, found = guard.memory[target].pos, guard.position, []
    for mate in guard.perception.squads.mates_in_contact(guard.perceiver):
        theirs, there = mate.memory.targets.get(target), mate.actor.where
        if (
            theirs is not None
            and guard.now - theirs.time < FRESH
            and math.dist(there, at) < math.dist(here, at)
            and abs(turn_between(bearing(at, here), bearing(at, there))) < SAME_SIDE
        ):
            found.append(there)
    return found


def open_flank(guard: Guard, sighting: Sighting, leaders: list[Point]) -> Point | None:
    """A spot abreast of the target, on the side that the leaders leave free, if there is room for that."""
    level, here, radius, at = guard.level, guard.position, guard.profile.radius, sighting.pos
    line = bearing(here, at)
    # Those nearer the target have had their pick of sides, and the leader runs straight.
    crowded = turn_between(line, bearing(here, leaders[0]))
    side = -90 if crowded > 0 else 90
    aim = ahead(at, sighting.heading, sighting.speed * LEAD_SECONDS)
    for turn in (side, -side):
        spot = ahead(aim, line + turn, min(WIDEST, 0.6 * math.dist(here, at)))
        if level.body_clear(here, spot, radius) and level.body_clear(spot, at, radius):
            return spot
    return None


def way_round(guard: Guard, sighting: Sighting) -> list[Point]:
    """Spots on a way to the target that does not end as the direct one does. Empty if it would be long."""
    legs, goal = guard.locomotion, as_point(guard.level.nearest_walkable(sighting.pos))
    if not legs.queue.afford(QUERY_WORK) or (direct := legs.route_to(goal)) is None:
        return []
    # A band across the last stretch of the direct way shuts a corridor or a doorway, but not a room.
    stretch = direct.tiles[-8:]
    band = np.concatenate([stretch + step for step in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))])
    band = band[(gaps_to(band, goal) > 1.5) & (gaps_to(band, guard.position) > 1.5)]
    other = legs.route_to(goal, band.tolist())
    if other is None or not direct.cost < other.cost <= DETOUR_FACTOR * direct.cost + DETOUR_TILES:
        return []
    spots = [as_point(other.tiles[int(share * len(other.tiles))]) for share in (0.4, 0.75)]
    is_apart = any(gaps_to(direct.tiles, spot).min() > WIDEST for spot in spots)
    return spots if is_apart else []
