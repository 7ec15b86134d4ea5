"""A plain `networkx.Graph` that reports each edit before it is made.

Every networkx method ends in a write to one of a few kinds of dictionary, so those are what is watched.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, Self

from btstealth.collector import collector_paused

if TYPE_CHECKING:
    import networkx as nx

    Graph = nx.Graph[Any]
else:
    Graph = Any

# What has attributes: the graph (), a node (node,) or an edge (a, b).
Owner = tuple[Any, ...]
DELETED = object()


class Watcher(Protocol):
    """Told of an edit, which it can refuse by raising. An edge with no weight has a weight of None."""

    def node_changing(self, node: Any, present: bool) -> None: ...
    def edge_weighing(self, a: Any, b: Any, weight: Any) -> float: ...
    def edge_leaving(self, a: Any, b: Any) -> None: ...
    def attribute_changing(self, owner: Owner, key: Any, value: Any) -> None: ...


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


class _Attributes(_Watched):
    __slots__ = ("owner",)  # set, with the watcher, only while the owner is in the graph
    owner: Owner

    def __setitem__(self, key: Any, value: Any) -> None:
        if hasattr(self, "watcher"):
            self.watcher.attribute_changing(self.owner, key, value)
        super().__setitem__(key, value)

    def __delitem__(self, key: Any) -> None:
        if key in self and hasattr(self, "watcher"):
            self.watcher.attribute_changing(self.owner, key, DELETED)
        super().__delitem__(key)


class _Neighbours(_Watched):
    __slots__ = ("node",)
    node: Hashable

    def __setitem__(self, other: Any, data: Any) -> None:
        if hasattr(self, "watcher") and not hasattr(data, "watcher"):
            data["weight"] = self.watcher.edge_weighing(self.node, other, data.get("weight"))
            data.watcher, data.owner = self.watcher, (self.node, other)
            data.update(data)  # networkx fills in a new edge's attributes before it adds the edge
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


class _Nodes(_Watched):
    __slots__ = ()

    def __setitem__(self, node: Any, data: Any) -> None:
        data.watcher, data.owner = self.watcher, (node,)
        super().__setitem__(node, data)

    def __delitem__(self, node: Any) -> None:
        del self[node].watcher
        super().__delitem__(node)


@collector_paused()
def fill_graph(
    graph: Any,
    nodes: Mapping[Any, dict[str, Any]],
    edges: Iterable[tuple[Any, Any, float]],
    attributes: Mapping[Owner, dict[Any, Any]],
    watcher: Watcher,
) -> Graph:
    """Replace the contents of `graph`, or of a new one, and have `watcher` hear its edits."""
    import networkx as nx  # slow to import, and most games never ask for the graph

    adjacency, node_data, own, put = _Adjacency(), _Nodes(), _Attributes(), dict.__setitem__
    adjacency.watcher = node_data.watcher = own.watcher = watcher
    own.owner = ()
    for node, routing in nodes.items():
        neighbours, node_data[node] = _Neighbours(), _Attributes(routing)
        neighbours.watcher, neighbours.node = watcher, node
        put(adjacency, node, neighbours)
    for a, b, weight in edges:
        data = _Attributes(weight=weight)
        data.watcher, data.owner = watcher, (a, b)
        put(adjacency[a], b, data)
        put(adjacency[b], a, data)
    for owner, values in attributes.items():
        data = adjacency[owner[0]][owner[1]] if owner[1:] else node_data[owner[0]] if owner else own
        dict.update(data, values)
    graph = nx.Graph() if graph is None else graph
    graph.adjlist_inner_dict_factory = _Neighbours
    graph.node_attr_dict_factory = graph.edge_attr_dict_factory = _Attributes
    graph.graph, graph._node, graph._adj = own, node_data, adjacency
    return graph  # type: ignore[no-any-return]
