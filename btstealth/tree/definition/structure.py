"""Checks on the shape of whole trees: cycles, limits, children that do not add up or can never run."""

from collections.abc import Mapping

from ...errors import Fault
from .blueprint import EITHER, Blueprint, Endings, Place, TreeBlueprint
from .definition import MAX_DEPTH, MAX_NODES, TOO_DEEP, Definition


class _TooDeepError(Exception):
    pass


class Structure:
    """Measures each tree once, however often it is used as a subtree."""

    def __init__(self, trees: Mapping[TreeBlueprint, Definition]) -> None:
        self.faults: list[Fault] = []
        self._definitions = trees
        self._measured: dict[TreeBlueprint, tuple[int, int, Endings]] = {}
        self._open: list[TreeBlueprint] = []
        for tree, definition in trees.items():
            try:
                self._tree(tree, 0)
            except _TooDeepError:
                self.faults.append(definition.fault(("root",), f"with its subtrees it is {TOO_DEEP}"))
                return

    def _tree(self, tree: TreeBlueprint, above: int) -> tuple[int, int, Endings]:
        """The tree's size and depth once expanded, and the results with which it can end."""
        if tree not in self._measured:
            self._open.append(tree)
            size, depth, endings = self._node(tree.root, above) if tree.root else (0, 0, EITHER)
            if size > MAX_NODES:
                self._report(
                    ("root",), f"with its subtrees it has {size:,} nodes; the limit is {MAX_NODES:,}"
                )
                size = 0  # the trees that use this one need no fault of their own
            self._measured[self._open.pop()] = size, depth, endings
        return self._measured[tree]

    def _node(self, node: Blueprint, above: int) -> tuple[int, int, Endings]:
        if above >= MAX_DEPTH:
            raise _TooDeepError
        below = []
        if node.subtree in self._open:
            cycle = [*self._open[self._open.index(node.subtree) :], node.subtree]
            self._report(node.place, f"subtrees include each other: {' -> '.join(t.name for t in cycle)}")
        elif node.subtree:
            below.append(self._tree(node.subtree, above + 1))
        for child in node.children:
            below.append(self._node(child, above + 1))
        depth = 1 + max((depth for _, depth, _ in below), default=0)
        if above + depth > MAX_DEPTH:
            raise _TooDeepError
        rules, endings = node.node_type.rules, [endings for _, _, endings in below]
        for field, cause in rules.faults(node):
            self._report((*node.place, field), cause)
        for child, cause in rules.unreachable(node, endings):
            self._report(child.place, f"can never run: {cause}", warning=True)
        if not below and rules.category == "decorator":  # its child has a fault of its own
            endings = [EITHER]
        return 1 + sum(size for size, _, _ in below), depth, rules.endings(node, endings)

    def _report(self, place: Place, cause: str, warning: bool = False) -> None:
        self.faults.append(self._definitions[self._open[-1]].fault(place, cause, warning))
