"""What a search returns."""

from typing import Any, NamedTuple

from btstealth.level.tiles import Floats, Ints


class Path(NamedTuple):
    """A cheapest path through the graph, with both ends."""

    nodes: list[Any]  # tiles, or the nodes of a waypoint graph
    cost: float


class Route(NamedTuple):
    """A way for a body to go."""

    points: Floats  # (n, 2): the waypoints after the start
    links: Floats  # (n,): 0 where the leg into a point is walked, else the weight of the link it crosses
    tiles: Ints  # (m, 2): the tile path, with both ends
    cost: float
