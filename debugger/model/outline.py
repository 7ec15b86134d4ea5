"""A tree's shape, and one tick's pass through it."""

import builtins
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from btstealth.tree import Library, Tree, Visit, rules_of
from btstealth.tree.definition.blueprint import NodeRules

# Where a node was written: its tree and its place there. Every use of a subtree shares it.
Origin = tuple[str, str]


@dataclass(eq=False, slots=True)
class OutlineNode:
    index: int
    parent: "OutlineNode | None"
    type: str
    category: str
    name: str
    named: bool
    fields: dict[str, Any]
    origin: Origin
    file: str | None
    doc: str
    children: list["OutlineNode"] = field(default_factory=list)
    # This node and all below it.
    size: int = 1

    @property
    def title(self) -> str:
        return str(self.fields["tree"]) if self.type == "subtree" and not self.named else self.name

    @property
    def has_memory(self) -> bool:
        """Whether it carries on from its running child, where the others start from their first."""
        return self.rules.remembers(self.fields)

    @property
    def rules(self) -> builtins.type[NodeRules]:
        return rules_of(self.type)

    def lineage(self) -> list["OutlineNode"]:
        """From this node up to the tree itself."""
        found = [self]
        while found[-1].parent is not None:
            found.append(found[-1].parent)
        return found


class TreeOutline:
    """`nodes[0]` is the tree itself, and a node's index is its row in `Tree.outline()`."""

    def __init__(self, rows: list[dict[str, Any]], docs: Mapping[str, str]) -> None:
        self.name: str = rows[0]["name"]
        self.nodes: list[OutlineNode] = []
        for index, row in enumerate(rows):
            parent = self.nodes[row["parent"]] if index else None
            written = (row[key] for key in ("type", "category", "name", "named", "fields"))
            kind, category, name, named, fields = written
            origin, doc = (row["tree"], row["place"]), docs.get(kind, "")
            self.nodes.append(
                OutlineNode(index, parent, kind, category, name, named, fields, origin, row["file"], doc)
            )
            if parent:
                parent.children.append(self.nodes[-1])
        for node in reversed(self.nodes):
            if node.parent:
                node.parent.size += node.size
        self.branches = frozenset(node.index for node in self.nodes[1:] if node.children)


_outlines: WeakKeyDictionary[Tree, TreeOutline] = WeakKeyDictionary()


def outline_of(tree: Tree, library: Library) -> TreeOutline:
    if tree not in _outlines:
        docs = {name: kind.plain_doc.partition("\n")[0] for name, kind in library.nodes.items()}
        _outlines[tree] = TreeOutline(tree.outline(), docs | {"tree": tree.description})
    return _outlines[tree]


@dataclass(eq=False)
class TreePass:
    """The nodes that one tree visited in one tick, in the order in which they began."""

    tick: int
    outline: TreeOutline
    visits: list[Visit]

    @cached_property
    def latest(self) -> dict[int, tuple[int, Visit]]:
        return {visit.index: (self.tick, visit) for visit in self.visits}

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        """For each node: its calls, and their seconds."""
        indices, count = [visit.index for visit in self.visits], len(self.outline.nodes)
        seconds = np.bincount(indices, [visit.seconds for visit in self.visits], count)
        return np.stack([np.bincount(indices, minlength=count), seconds], axis=1)
