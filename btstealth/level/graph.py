"""A level's graph as plain data, which follows every edit of the networkx graph that the user is handed."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from btstealth.errors import InputError
from btstealth.level.watched import DELETED, Graph, Owner, fill_graph
from btstealth.tree import UnsaveableError, from_plain, to_plain
from btstealth.validation import amount

Change = dict[str, Any]


class LevelGraph(ABC):
    """`changed` is given a plain description of each edit, which `apply` replays."""

    def __init__(self) -> None:
        self.changed: Callable[[Change], None] | None = None
        self.attributes: dict[Owner, dict[Any, Any]] = {}  # the user's own
        self._networkx: Graph | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_networkx": None}  # a copied graph is not watched, so the copy makes its own

    @abstractmethod
    def as_node(self, value: Any) -> Hashable:
        """The node that a value stands for. In a save, tuples come back as lists."""

    @abstractmethod
    def has(self, owner: Owner) -> bool: ...

    @abstractmethod
    def contents(self) -> tuple[dict[Any, dict[str, Any]], Iterable[tuple[Any, Any, float]]]:
        """Each node with the attributes that routing reads, and each edge with its weight."""

    @abstractmethod
    def node_changing(self, node: Any, present: bool) -> None: ...

    @abstractmethod
    def edge_weighing(self, a: Any, b: Any, weight: Any) -> float: ...

    @abstractmethod
    def edge_leaving(self, a: Any, b: Any) -> None: ...

    @property
    def networkx(self) -> Graph:
        if self._networkx is None:
            self._networkx = fill_graph(None, *self.contents(), self.attributes, self)
        return self._networkx

    def _report(self, change: Change) -> None:
        try:
            if self.changed:
                self.changed(change)
        except BaseException:  # from the game's callback, which leaves networkx half way through its edit
            if self._networkx is not None:
                fill_graph(self._networkx, *self.contents(), self.attributes, self)
            raise

    def owner(self, *nodes: Any) -> Owner:
        return tuple(sorted(map(self.as_node, nodes), key=repr))

    def attribute_changing(self, owner: Owner, key: Any, value: Any) -> None:
        if key == "weight" and len(owner) == 2:
            self.edge_weighing(owner[0], owner[1], None if value is DELETED else value)
            return
        owner = self.owner(*owner)
        if value is DELETED:
            self.attributes.get(owner, {}).pop(key, None)
        else:
            self.attributes.setdefault(owner, {})[key] = value
        for change in attribute_changes(owner, {key: value}, strict=False):
            self._report(change)

    def apply(self, change: Change) -> None:
        """Repeat a change. networkx reports an edit of nodes or edges back, as nothing new."""
        match change:
            case {"attribute": name, "of": [*nodes]} if len(nodes) <= 2 and isinstance(
                from_plain(name), Hashable
            ):
                owner, key = self.owner(*nodes), from_plain(name)
            case _:
                raise InputError(f"this level cannot make the change {change!r}")
        value = from_plain(change["value"]) if "value" in change else DELETED
        to_plain([key, change.get("value")])  # refuses what no save could hold
        if not self.has(owner):
            raise InputError(f"the graph has no {_describe(owner)}")
        if (graph := self._networkx) is None:
            self.attribute_changing(owner, key, value)
            return
        data = (
            graph.edges[owner[0], owner[1]] if owner[1:] else graph.nodes[owner[0]] if owner else graph.graph
        )
        data.pop(key, None) if value is DELETED else data.update({key: value})

    def capture(self, strict: bool = True) -> list[Change]:
        """The changes that rebuild the graph on a fresh level with the same tiles."""
        owners = sorted(self.attributes, key=repr)
        return [change for it in owners for change in attribute_changes(it, self.attributes[it], strict)]

    def copy_attributes(self, other: "LevelGraph") -> None:
        self.attributes = {owner: dict(data) for owner, data in other.attributes.items()}
        for data in self.attributes.values():
            for key, value in data.items():
                with contextlib.suppress(UnsaveableError):  # a sprite is shared
                    data[key] = from_plain(to_plain(value))


def _describe(owner: Owner) -> str:
    return ("graph", "node {!r}", "edge from {!r} to {!r}")[len(owner)].format(*owner)


def attribute_changes(owner: Owner, values: dict[Any, Any], strict: bool) -> Iterator[Change]:
    """Only a save is `strict`: a game that never saves may keep its sprites on the graph."""
    for key, value in values.items():
        try:
            change = {"attribute": to_plain(key), "of": list(owner)}
            yield change if value is DELETED else change | {"value": to_plain(value)}
        except UnsaveableError as error:
            if strict:
                raise UnsaveableError(f"{key!r} of the level's {_describe(owner)}: {error}") from None


def checked_weight(a: object, b: object, weight: Any) -> float:
    try:
        return amount(weight, "a weight")
    except InputError as error:
        raise InputError(
            f"the edge from {a} to {b} cannot weigh that: {error}; to bar the way, remove it"
        ) from None
