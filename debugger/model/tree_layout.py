"""Where each node of a tree goes: left to right, with a node's first child on its own row."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from .outline import OutlineNode, TreeOutline
from .sections import Section

GAP = 12
# Room after a folded node, for the count of what it hides.
FOLD_TAG = 36


class PlacedNode(NamedTuple):
    node: OutlineNode
    x: float
    w: float
    row: int
    folded: bool


class TreeLayout(NamedTuple):
    rows: list[list[PlacedNode]]
    by_index: dict[int, PlacedNode]
    width: float


def lay_out(
    outline: TreeOutline, folded: Collection[int], width_of: Callable[[OutlineNode], float]
) -> TreeLayout:
    """No two nodes overlap, since a row holds one chain of first children. The tree's own row is left out."""
    rows: list[list[PlacedNode]] = [[]]
    by_index = {}
    waiting = [(outline.nodes[1], 0.0)]
    while waiting:
        node, x = waiting.pop()
        by_index[node.index] = placed = PlacedNode(
            node, x, width_of(node), len(rows) - 1, node.index in folded
        )
        rows[-1].append(placed)
        if node.children and not placed.folded:
            waiting += [(child, x + placed.w + GAP) for child in reversed(node.children)]
        elif waiting:
            rows.append([])
    return TreeLayout(rows, by_index, max(row[-1].x + row[-1].w + FOLD_TAG * row[-1].folded for row in rows))


def foldings(section: Section, needed: set[int], unfold_all: bool) -> Iterator[frozenset[int]]:
    """Ever tighter sets of branches to fold: idle subtrees, then all that are idle, then all not needed."""
    if unfold_all:
        yield frozenset()
        return
    spare = section.outline.branches - needed
    not_now = spare.difference(section.now)
    idle = not_now.difference(section.before)
    yield frozenset(index for index in idle if section.outline.nodes[index].type == "subtree")
    yield from (idle, not_now, spare)
