"""Where each node of a tree goes: left to right, with a node's first child on its own row."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from .outline import Node, Outline
from .sections import Section

GAP = 12
# Room after a folded node, for the count of what it hides.
FOLD_TAG = 36


class Placed(NamedTuple):
    node: Node
    x: float
    w: float
    row: int
    folded: bool


class Layout(NamedTuple):
    rows: list[list[Placed]]
    by_index: dict[int, Placed]
    width: float


def lay_out(outline: Outline, folded: Collection[int], width_of: Callable[[Node], float]) -> Layout:
    """No two nodes overlap, since a row holds one chain of first children. The tree's own row is left out."""
    rows: list[list[Placed]] = [[]]
    by_index = {}
    waiting = [(outline.nodes[1], 0.0)]
    while waiting:
        node, x = waiting.pop()
        by_index[node.index] = placed = Placed(node, x, width_of(node), len(rows) - 1, node.index in folded)
        rows[-1].append(placed)
        if node.children and not placed.folded:
            waiting += [(child, x + placed.w + GAP) for child in reversed(node.children)]
        elif waiting:
            rows.append([])
    return Layout(rows, by_index, max(row[-1].x + row[-1].w + FOLD_TAG * row[-1].folded for row in rows))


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
