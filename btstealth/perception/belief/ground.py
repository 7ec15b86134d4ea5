"""The patch of the graph that a belief covers, and how likely a target is to make for each tile of it.

Nodes are numbered by rising cost from the sighting. A fleeing target takes a shortest way to somewhere that
appeals to it, so it flows outwards and divides at each node in proportion to the appeal that lies beyond.
"""

import math
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from btstealth.geometry import Point, length
from btstealth.level import Cell, Level, kernel, subkernel
from btstealth.level.jit import light_kernel, square
from btstealth.level.tiles import COVER, Bytes, Floats, Ints, Mask

# The patch is bounded, so its cost does not grow with the map.
FARTHEST = 60.0
MOST_NODES = 1600
# Tiles over which a destination's appeal falls to about a third.
APPEAL_FALLS = 11.0
# How much less likely a way straight back is than one straight on.
AGAINST_HEADING = 0.1
CHARTS_KEPT = 4

NOWHERE = -1
# Four straight steps, then the diagonal between each and the next. The ninth way is a link, such as a stair.
STEP_X, STEP_Y = np.array([1, 0, -1, 0, 1, -1, -1, 1]), np.array([0, 1, 0, -1, 1, 1, -1, -1])
LINK = 8
# A power of two, and wider than the patch.
_SPAN = 128


class Ground(NamedTuple):
    tiles: Ints
    costs: Floats
    # For each node and way, the node it leads to.
    ways: Ints
    # The share of all fleeing targets that stop at each node, that pass it, and that come from each parent.
    stops: Floats
    passes: Floats
    per_parent: Floats
    appeal: NDArray[np.float32]
    links: list[tuple[int, int]]
    # Each node's entry in `Level.flipped_steps`, or none on a level of plain tiles.
    cuts: Bytes


@subkernel
def step_length(costs: Floats, node: int, other: int, way: int) -> float:
    return float(abs(costs[other] - costs[node])) if way == LINK else 1.0 if way < 4 else math.sqrt(2)


@subkernel
def leads_out(costs: Floats, node: int, other: int, way: int) -> bool:
    """Whether a step lies on a shortest way from the sighting."""
    return other > node and costs[other] - costs[node] >= step_length(costs, node, other, way) - 1e-3


@subkernel
def _is_wall(walkable: Mask, x: int, y: int) -> bool:
    return 0 <= y < walkable.shape[0] and 0 <= x < walkable.shape[1] and not walkable[y, x]


@kernel
def _connect(tiles: Ints, costs: Floats, cuts: Bytes) -> tuple[Ints, list[int]]:
    """The grid steps between the nodes, and the nodes that no such step leads out to."""
    nodes = np.full((_SPAN, _SPAN), NOWHERE, np.int32)
    for node in range(len(tiles) - 1, -1, -1):
        nodes[tiles[node, 1] & _SPAN - 1, tiles[node, 0] & _SPAN - 1] = node
    ways, orphans = np.full((len(tiles), LINK + 1), NOWHERE, np.int32), []
    for node in range(len(tiles)):
        has_parent, beside = node == 0, 0
        for way in range(LINK):
            x, y = tiles[node, 0] + STEP_X[way], tiles[node, 1] + STEP_Y[way]
            other = nodes[y & _SPAN - 1, x & _SPAN - 1]
            if other == NOWHERE or tiles[other, 0] != x or tiles[other, 1] != y:
                continue
            beside |= 1 << way
            if way >= 4 and not beside >> way - 4 & beside >> ((way - 3) & 3) & 1:
                continue
            if len(cuts) and cuts[node] >> (2 * (way & 3) + (way >> 2)) & 1:
                continue
            ways[node, way] = other
            has_parent = has_parent or leads_out(costs, other, node, way)
        if not has_parent:
            orphans.append(node)
    return ways, orphans


@light_kernel
def cost_by_steps(costs: Floats, ways: Ints) -> None:
    """Cost each node from its earlier neighbours. One with none, such as a link's far end, keeps its turn."""
    dearest = 0.0
    for node in range(1, len(costs)):
        least = math.inf
        for way in range(LINK):
            if 0 <= ways[node, way] < node:
                least = min(least, costs[ways[node, way]] + step_length(costs, node, node, way))
        costs[node] = least if least < math.inf else max(costs[node], dearest)
        dearest = max(dearest, costs[node])


@kernel
def _appeal(
    tiles: Ints, costs: Floats, ways: Ints, kinds: Bytes, walkable: Mask, heading_x: float, heading_y: float
) -> NDArray[np.float32]:
    """How good each tile is to run to: near, enclosed, covered, and the way that the target was going."""
    appeal, on_course = np.empty(len(tiles), np.float32), np.ones(len(tiles))
    for node in range(len(tiles)):
        x, y = tiles[node, 0], tiles[node, 1]
        if 0 < costs[node] <= 3:
            dx, dy = x - tiles[0, 0], y - tiles[0, 1]
            ahead = (1 + (dx * heading_x + dy * heading_y) / max(length(dx, dy), 1.0)) / 2
            on_course[node] = AGAINST_HEADING + (1 - AGAINST_HEADING) * square(ahead)
        walls = 0
        for way in range(LINK + 1):
            other = ways[node, way]
            if other != NOWHERE and leads_out(costs, other, node, way) and costs[node] > 3:
                on_course[node] = on_course[other]
            if way < LINK and _is_wall(walkable, x + STEP_X[way], y + STEP_Y[way]):
                walls += 1
        cover = COVER[kinds[y, x]] * (1 + walls / 2)
        appeal[node] = cover * on_course[node] * math.exp(-costs[node] / APPEAL_FALLS)
    return appeal


@kernel
def _share_out(costs: Floats, ways: Ints, stops: Floats) -> tuple[Floats, Floats]:
    passes, per_parent, parents = np.copy(stops), np.zeros(len(costs)), np.empty(LINK + 1, np.int32)
    for node in range(len(costs) - 1, 0, -1):
        count = 0
        for way in range(LINK + 1):
            other = ways[node, way]
            if other != NOWHERE and leads_out(costs, other, node, way):
                parents[count] = other
                count += 1
        for index in range(count):
            per_parent[node] = passes[node] / count
            passes[parents[index]] += per_parent[node]
    return passes, per_parent


@light_kernel
def node_at(tiles: Ints, x: int, y: int) -> int:
    for node in range(len(tiles)):
        if tiles[node, 0] == x and tiles[node, 1] == y:
            return node
    return NOWHERE


class Charts:
    """The latest few patches, since everyone who hears one call needs the same. They are never changed."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._chart = lru_cache(CHARTS_KEPT)(lambda version, *query: chart(level, *query))

    def round(self, origin: Point, heading: float | None, closed: tuple[Cell, ...]) -> Ground:
        return self._chart(self._level.version, self._level.nearest_walkable(origin), heading, closed)


def chart(level: Level, start: Cell, heading: float | None, closed: Collection[Cell]) -> Ground:
    """The ground round a sighting."""
    # A short flood shows how open the ground is, and so how far the patch needs to go.
    tiles, costs = level.reachable(start, FARTHEST / 4, closed)
    farthest = FARTHEST / 4 * 1.2 * math.sqrt(MOST_NODES / max(len(tiles), 1))
    tiles, costs = level.reachable(start, min(farthest, FARTHEST), closed)
    if level.uses_waypoints:
        tiles, costs = _as_strips(level, tiles, costs, closed)
    tiles, costs = tiles[:MOST_NODES].copy(), costs[:MOST_NODES].copy()
    cuts = _cuts(level, tiles)
    ways, orphans = _connect(tiles, costs, cuts)
    links = []
    for node in orphans[:16]:
        route = level.route(start, tiles[node].tolist(), closed=closed)
        if route is not None and len(route.tiles) > 1:
            links += [(int(parent), node) for parent in np.flatnonzero((tiles == route.tiles[-2]).all(1))]
    _add_links(ways, links)
    angle, pull = math.radians(heading or 0), float(heading is not None)
    appeal = _appeal(
        tiles, costs, ways, level.tiles, level.walkable, pull * math.cos(angle), pull * math.sin(angle)
    )
    return _ground(tiles, costs, ways, appeal, links, cuts)


def _cuts(level: Level, tiles: Ints) -> Bytes:
    flips = level.flipped_steps
    return flips[tiles[:, 1], tiles[:, 0]] if flips.size else flips.ravel()


def _as_strips(level: Level, tiles: Ints, costs: Floats, closed: Collection[Cell]) -> tuple[Ints, Floats]:
    """A waypoint graph's tiles with those beside them, costed by grid steps, so that mass can flow along."""
    beside = tiles[:, None] + np.stack([STEP_X[:4], STEP_Y[:4]], 1)
    tiles = np.concatenate([tiles, beside.reshape(-1, 2)]).astype(np.int32)
    costs = np.concatenate([costs, np.repeat(costs + 1, 4)])
    x, y = tiles.clip(0, (level.width - 1, level.height - 1)).T
    is_open = level.walkable[y, x] & (x == tiles[:, 0]) & (y == tiles[:, 1])
    numbers = y * level.width + x
    is_open[1:] &= ~np.isin(numbers[1:], [row * level.width + column for column, row in closed])
    order = np.argsort(costs, kind="stable")
    order = order[is_open[order]]
    order = order[np.sort(np.unique(numbers[order], return_index=True)[1])[:MOST_NODES]]
    tiles, costs = tiles[order], costs[order]
    cost_by_steps(costs, _connect(tiles, costs, _cuts(level, tiles))[0])
    order = np.argsort(costs, kind="stable")
    return tiles[order], costs[order]


def lay_out(tiles: bytes, costs: bytes, appeal: bytes, links: list[tuple[int, int]], cuts: bytes) -> Ground:
    """The ground again, from the parts of it that a belief saves."""
    node_tiles = np.frombuffer(tiles, np.int32).reshape(-1, 2).copy()
    node_costs, node_appeal = np.frombuffer(costs).copy(), np.frombuffer(appeal, np.float32)
    if not len(node_tiles) == len(node_costs) == len(node_appeal) > 0 or len(cuts) not in (
        0,
        len(node_tiles),
    ):
        raise ValueError("the ground of a belief does not add up")
    node_cuts = np.frombuffer(cuts, np.uint8).copy()
    ways = _connect(node_tiles, node_costs, node_cuts)[0]
    _add_links(ways, links)
    return _ground(node_tiles, node_costs, ways, node_appeal, links, node_cuts)


def _ground(
    tiles: Ints,
    costs: Floats,
    ways: Ints,
    appeal: NDArray[np.float32],
    links: list[tuple[int, int]],
    cuts: Bytes,
) -> Ground:
    stops = appeal.astype(np.float64)
    stops /= np.cumsum(stops)[-1]  # added in order, so alike on every machine
    return Ground(tiles, costs, ways, stops, *_share_out(costs, ways, stops), appeal, links, cuts)


def _add_links(ways: Ints, links: list[tuple[int, int]]) -> None:
    for parent, node in links:
        ways[parent, LINK], ways[node, LINK] = node, parent
