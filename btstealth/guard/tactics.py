"""Tactical queries: scoring the ground near a guard by how it lies to a position, such as a threat's."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from btstealth.choices import MOST_CANDIDATES, Candidate, Choice
from btstealth.geometry import Point
from btstealth.guard.guard import Guard
from btstealth.level.tiles import Floats, Ints
from btstealth.perception.memory import Claim

# Planner work for one query, and the tiles that it looks at, nearest first.
QUERY_WORK = 500
MOST_TILES = 1000
# A spot is a mate's while it stands, or has lately chosen to stand, this near.
ELBOW_ROOM, CLAIM_SECONDS = 1.5, 5.0
# Scores are in tiles of walking. The cost of a mate's spot, and of each tile that the way comes too near.
CLAIMED, TOO_NEAR = 8.0, 6.0


class Query(NamedTuple):
    """A place is wanted between `nearest` and `farthest` from `focus`, at most `within` tiles' walk away."""

    what: str
    focus: Point
    within: float
    nearest: float = 0.0
    farthest: float = math.inf
    # True or False rules out places that do not, or do, have a line of sight to the focus.
    in_sight: bool | None = None
    # What each tile of the focus's walk to the place adds to its score, and what a line of sight takes off.
    distance_weight: float = 0.0
    exposure_cost: float = 0.0
    # The way there should not come nearer to the focus than this.
    berth: float = 2.0


def choose(guard: Guard, query: Query) -> Point | None:
    """The best place, which the guard claims. The best few are left in `guard.choice`."""
    level, focus, locked = guard.level, query.focus, list(guard.memory.locked_doors)
    tiles, walks = level.reachable(guard.position, query.within, locked)
    tiles, walks = tiles[:MOST_TILES], walks[:MOST_TILES]
    gaps = _gaps(tiles, focus)
    theirs = _walks_from(guard, focus, tiles, gaps)
    # How near the way there comes to the focus: exact among corridors, and a little under in the open.
    approach = (theirs[:1] + theirs - walks) / 2
    too_near = np.maximum(np.minimum(query.berth, theirs[:1]) - approach, 0)
    scores = query.distance_weight * (theirs - theirs[:1]) - walks - TOO_NEAR * too_near
    claims = _claims(guard)
    for spot in claims.values():
        scores -= CLAIMED * (_gaps(tiles, spot) < ELBOW_ROOM)
    suitable = np.flatnonzero((query.nearest <= gaps) & (gaps <= query.farthest))
    best: list[Candidate] = []
    # Sight lines are the dear part, so they are traced best first, and only until the rest cannot win.
    for index in suitable[np.argsort(-scores[suitable], kind="stable")].tolist():
        if len(best) == MOST_CANDIDATES and scores[index] <= best[-1].score:
            break
        x, y = tiles[index].tolist()
        spot = float(x), float(y)
        in_sight = level.line_of_sight(spot, focus)
        if (x, y) in level.doors or query.in_sight not in (None, in_sight):
            continue
        note = f"{walks[index]:.0f} to walk, {gaps[index]:.0f} off, {'in' if in_sight else 'out of'} sight"
        mate = next((name for name, at in claims.items() if math.dist(at, spot) < ELBOW_ROOM), "")
        score = round(float(scores[index]) - query.exposure_cost * in_sight, 2)
        best = sorted([*best, Candidate(spot, score, note, mate)], key=lambda it: -it.score)[:MOST_CANDIDATES]
    guard.choice = Choice(query.what, guard.now, tuple(best))
    guard.memory.claim = Claim(best[0].at, guard.now + CLAIM_SECONDS) if best else None
    return best[0].at if best else None


def _gaps(tiles: Ints, spot: Iterable[float]) -> Floats:
    gaps: Floats = np.sqrt(((tiles - np.array(spot)) ** 2).sum(1))
    return gaps


def _walks_from(guard: Guard, focus: Point, tiles: Ints, gaps: Floats) -> Floats:
    """How far it is from the focus to each tile on foot; or straight, if it is far off or walled off."""
    level, reach = guard.level, min(2 * gaps.max(initial=0), 40)
    reached, costs = level.reachable(level.nearest_walkable(focus), reach)
    keys, wanted = (it[:, 1] * level.width + it[:, 0] for it in (reached, tiles))
    _, here, there = np.intersect1d(wanted, keys, return_indices=True)
    if 0 not in here:
        return gaps
    walks = np.maximum(gaps, reach)
    walks[here] = costs[there]
    return walks


def _claims(guard: Guard) -> dict[str, Point]:
    """Where each mate in contact has said that it is going, or else where it stands."""
    claims = {}
    for mate in guard.perception.squads.mates_in_contact(guard.perceiver):
        claim = mate.memory.claim
        claims[mate.actor.name] = claim.at if claim and guard.now < claim.until else mate.actor.where
    return claims
