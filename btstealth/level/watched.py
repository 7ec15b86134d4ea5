"""A plain `networkx.Graph` that reports each edit before it is made.

Every networkx method ends in a write to one of a few kinds of dictionary, so those are what is watched.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, Self

if TYPE_CHECKING:
    import networkx as nx

    Graph = nx.Graph[Any]


class Watcher(Protocol):
    """Told of an edit, which it can refuse by raising. An edge with no weight has a weight of None."""

    def node_changing(self, node: Any, present: bool) -> None: ...
    def edge_weighing(self, a: Any, b: Any, weight: Any) -> float: ...
    def edge_leaving(self, a: Any, b: Any) -> None: ...


class _Watched(dict[Any, Any]):
    """Sends every way of changing a dictionary through `__setitem__` and `__delitem__`."""

    __slots__ = ("watcher",)
    watcher: Watcher

    def update(self, *args: Any, **kwargs: Any) -> None:
        for key, value in dict(*args, **kwargs).items():
            self[key] = value

    def __ior__(self, other: Any) -> Self:  # type: ignore[misc]
        self.update(other)
        return self

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, *default: Any) -> Any:
        if key not in self:
            return super().pop(key, *default)
        value = self[key]
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        key = next(reversed(self), None)
        return key, self.pop(key)

    def clear(self) -> None:
        for key in list(self):
            del self[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (), None, None, iter(self.items())  # a copy is no longer the level's graph


class _EdgeData(_Watched):
    __slots__ = ("a", "b")  # set, with the watcher, only while the edge is in the graph
    a: Hashable
    b: Hashable

    def __setitem__(self, key: Any, value: Any) -> None:
        if key == "weight" and hasattr(self, "watcher"):
            self.watcher.edge_weighing(self.a, self.b, value)
        super().__setitem__(key, value)

    def __delitem__(self, key: Any) -> None:
        if key == "weight" and key in self and hasattr(self, "watcher"):
            self.watcher.edge_weighing(self.a, self.b, None)
        super().__delitem__(key)


class _Neighbours(_Watched):
    __slots__ = ("node",)
    node: Hashable

    def __setitem__(self, other: Any, data: Any) -> None:
        if hasattr(self, "watcher") and not hasattr(data, "watcher"):
            data["weight"] = self.watcher.edge_weighing(self.node, other, data.get("weight"))
            data.watcher, data.a, data.b = self.watcher, self.node, other
        super().__setitem__(other, data)

    def __delitem__(self, other: Any) -> None:
        if hasattr(self[other], "watcher"):
            self.watcher.edge_leaving(self.node, other)
            del self[other].watcher
        super().__delitem__(other)


class _Adjacency(_Watched):
    __slots__ = ()

    def __setitem__(self, node: Any, neighbours: Any) -> None:
        self.watcher.node_changing(node, True)
        neighbours.watcher, neighbours.node = self.watcher, node
        super().__setitem__(node, neighbours)

    def __delitem__(self, node: Any) -> None:
        self[node].clear()
        self.watcher.node_changing(node, False)
        super().__delitem__(node)


class _NodeData(_Watched):
    __slots__ = ("moving", "node")
    moving: Callable[[Any, Any], None]
    node: Hashable

    def __setitem__(self, key: Any, value: Any) -> None:
        if key == "pos" and hasattr(self, "moving"):
            self.moving(self.node, value)
        super().__setitem__(key, value)


class _Nodes(_Watched):
    __slots__ = ("moving",)
    moving: Callable[[Any, Any], None]

    def __setitem__(self, node: Any, attributes: Any) -> None:
        attributes.moving, attributes.node = self.moving, node
        super().__setitem__(node, attributes)


def watched_graph(
    nodes: Mapping[Any, dict[str, Any]],
    edges: Iterable[tuple[Any, Any, float]],
    watcher: Watcher,
    moving: Callable[[Any, Any], None] | None = None,
) -> "Graph":
    """A graph whose edits `watcher` hears. `moving` hears a node's new `pos` attribute."""
    import networkx as nx  # slow to import, and most games never ask for the graph

    adjacency, put = _Adjacency(), dict.__setitem__
    adjacency.watcher = watcher
    for node in nodes:
        neighbours = _Neighbours()
        neighbours.watcher, neighbours.node = watcher, node
        put(adjacency, node, neighbours)
    for a, b, weight in edges:
        data = _EdgeData(weight=weight)
        data.watcher, data.a, data.b = watcher, a, b
        put(adjacency[a], b, data)
        put(adjacency[b], a, data)
    graph: Any = nx.Graph()
    graph.adjlist_inner_dict_factory, graph.edge_attr_dict_factory = _Neighbours, _EdgeData
    graph._node, graph._adj = dict(nodes), adjacency
    if moving:
        graph.node_attr_dict_factory, graph._node = _NodeData, _Nodes()
        graph._node.moving = moving
        graph._node.update({node: _NodeData(attributes) for node, attributes in nodes.items()})
    return graph  # type: ignore[no-any-return]
