"""Tactical queries: scoring the ground near someone by how it lies to a position, such as a threat's."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from btstealth.choices import MOST_CANDIDATES, Candidate
from btstealth.geometry import Point
from btstealth.level import Cell, Level
from btstealth.level.tiles import COVER, Floats, Ints

# The tiles that a query looks at, nearest first.
MOST_TILES = 1000
# A place this near someone else's is theirs, and one this near a place that has been tried is no new one.
ELBOW_ROOM, TRIED = 1.5, 3.0
# Scores are in tiles of walking. The cost of another's place, and of each tile that the way comes too near.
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
    # What a place scores for each tile of the focus's walk to it, and for its tile's cover.
    distance_weight: float = 0.0
    cover_weight: float = 0.0
    # What a line of sight to the focus takes off.
    exposure_cost: float = 0.0
    # The way there should not come nearer to the focus than this.
    berth: float = 2.0
    tried: Sequence[Point] = ()


def flight_from(threat: Point, cover_weight: float = 0.0) -> Query:
    return Query("where to flee", threat, 15, distance_weight=2, cover_weight=cover_weight, exposure_cost=4)


def best_places(
    level: Level, start: Point, closed: Collection[Cell], query: Query, claims: Mapping[str, Point]
) -> tuple[Candidate, ...]:
    """The best few, best first. `claims` are the places of others, by name."""
    tiles, walks = level.reachable(start, query.within, closed)
    tiles, walks = tiles[:MOST_TILES], walks[:MOST_TILES]
    gaps = gaps_to(tiles, query.focus)
    theirs = _walks_from(level, query.focus, tiles, gaps)
    # How near the way there comes to the focus: exact among corridors, and a little under in the open.
    approach = (theirs[:1] + theirs - walks) / 2
    too_near = np.maximum(np.minimum(query.berth, theirs[:1]) - approach, 0)
    scores = query.distance_weight * (theirs - theirs[:1]) - walks - TOO_NEAR * too_near
    scores += query.cover_weight * (COVER[level.tiles[tiles[:, 1], tiles[:, 0]]] - 1)
    for spot in claims.values():
        scores -= CLAIMED * (gaps_to(tiles, spot) < ELBOW_ROOM)
    is_suitable = (query.nearest <= gaps) & (gaps <= query.farthest)
    for spot in query.tried:
        is_suitable &= gaps_to(tiles, spot) >= TRIED
    suitable = np.flatnonzero(is_suitable)
    best: list[Candidate] = []
    # Sight lines are the dear part, so they are traced best first, and only until the rest cannot win.
    for index in suitable[np.argsort(-scores[suitable], kind="stable")].tolist():
        if len(best) == MOST_CANDIDATES and scores[index] <= best[-1].score:
            break
        x, y = tiles[index].tolist()
        spot = float(x), float(y)
        in_sight = level.line_of_sight(spot, query.focus)
        if query.in_sight not in (None, in_sight) or (x, y) in level.doors or not level.body_fits(spot, 0):
            continue
        note = f"{walks[index]:.0f} to walk, {gaps[index]:.0f} off, {'in' if in_sight else 'out of'} sight"
        owner = next((name for name, at in claims.items() if math.dist(at, spot) < ELBOW_ROOM), "")
        best.append(
            Candidate(spot, round(float(scores[index]) - query.exposure_cost * in_sight, 2), note, owner)
        )
        best = sorted(best, key=lambda it: -it.score)[:MOST_CANDIDATES]
    return tuple(best)


def gaps_to(tiles: Ints, spot: Point) -> Floats:
    gaps: Floats = np.sqrt(((tiles - np.array(spot)) ** 2).sum(1))
    return gaps


def _walks_from(level: Level, focus: Point, tiles: Ints, gaps: Floats) -> Floats:
    """How far it is from the focus to each tile on foot; or straight, if it is far off or walled off."""
    reach = min(2 * gaps.max(initial=0), 40)
    reached, costs = level.reachable(level.nearest_walkable(focus), reach)
    keys, wanted = (it[:, 1] * level.width + it[:, 0] for it in (reached, tiles))
    _, here, there = np.intersect1d(wanted, keys, return_indices=True)
    if 0 not in here:
        return gaps
    walks = np.maximum(gaps, reach)
    walks[here] = costs[there]
    return walks
