"""Checks on the shape of whole trees: cycles, limits, children that do not add up or can never run."""

from collections.abc import Iterable, Iterator

from ..errors import Fault
from .blueprint import Blueprint, Tree
from .decorators import RESULTS
from .definition import MAX_DEPTH, MAX_NODES, TOO_DEEP
from .status import FAILURE, SUCCESS, Status

_EITHER = frozenset({SUCCESS, FAILURE})
Endings = frozenset[Status]


class _TooDeepError(Exception):
    pass


class Structure:
    """Measures each tree once, however often it is used as a subtree."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        self.faults: list[Fault] = []
        self._measured: dict[Tree, tuple[int, int, Endings]] = {}
        self._open: list[Tree] = []
        for tree in trees:
            try:
                self._tree(tree, 0)
            except _TooDeepError:
                self._open.clear()
                self.faults.append(tree.definition.fault(("root",), f"with its subtrees it is {TOO_DEEP}"))
                return

    def _tree(self, tree: Tree, above: int) -> tuple[int, int, Endings]:
        """The tree's size and depth once expanded, and the results with which it can end."""
        if tree not in self._measured:
            self._open.append(tree)
            size, depth, endings = self._node(tree.root, above) if tree.root else (0, 0, _EITHER)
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
        offset = 1
        for child in node.children:
            below.append(self._node(child, above + 1))
            child.offset, offset = offset, offset + below[-1][0]
        depth = 1 + max((depth for _, depth, _ in below), default=0)
        if above + depth > MAX_DEPTH:
            raise _TooDeepError
        endings = _EITHER
        if node.kind.source.__module__.startswith(f"{__package__}."):
            for field, cause in _miscounts(node):
                self._report((*node.place, field), cause)
            for child in _never_chosen(node):
                self._report(child.place, f"can never run: its {node.kind.name} never picks it", warning=True)
            endings = self._endings(node, [endings for _, _, endings in below])
        return 1 + sum(size for size, _, _ in below), depth, endings

    def _endings(self, node: Blueprint, below: list[Endings]) -> Endings:
        kind, first = node.kind.name, below[0] if below else _EITHER
        constant = node.constants.get
        match kind:
            case "sequence" | "selector":
                return self._chain_endings(node, below, SUCCESS if kind == "sequence" else FAILURE)
            case "succeed" | "wait" | "log" | "set" | "increment":
                return frozenset({SUCCESS})
            case "fail":
                return frozenset({FAILURE})
            case "idle":
                return frozenset()
            case "invert":
                return frozenset(SUCCESS if ending is FAILURE else FAILURE for ending in first)
            case "force" if constant("result"):
                return frozenset({RESULTS[node.constants["result"]]} if first else ())
            case "repeat" | "retry" if constant("times", 1) is None:
                return first - {SUCCESS if kind == "repeat" else FAILURE}
            case "until":
                return frozenset({SUCCESS})
            case "subtree" | "delay" | "repeat" | "retry":
                return first
        return _EITHER

    def _chain_endings(self, node: Blueprint, below: list[Endings], carry_on: Status) -> Endings:
        endings: Endings = frozenset()
        for index, child_endings in enumerate(below):
            endings |= child_endings - {carry_on}
            if carry_on not in child_endings:
                if index + 1 < len(below):
                    never = "succeeds" if carry_on is SUCCESS else "fails"
                    cause = f"can never run: {node.children[index].name!r} before it never {never}"
                    self._report(node.children[index + 1].place, cause, warning=True)
                return endings
        return endings | {carry_on}

    def _report(self, place: tuple[str | int, ...], cause: str, warning: bool = False) -> None:
        self.faults.append(self._open[-1].definition.fault(place, cause, warning))


def _miscounts(node: Blueprint) -> Iterator[tuple[str, str]]:
    children = node.written_children
    for field in ("weights", "scores", "cases"):
        values = node.written.get(field)
        allowed = (children, children - 1) if field == "cases" else (children,)
        if isinstance(values, list | tuple) and len(values) not in allowed:
            yield field, f"{len(values)} {field} for {children} children"
    for field in ("succeed", "fail"):
        count = node.constants.get(field)
        if isinstance(count, int) and count > children:
            yield field, f"{count} is more than its {children} children"


def _never_chosen(node: Blueprint) -> list[Blueprint]:
    if node.constants.get("probability") == 0:
        return node.children
    weights, cases = node.constants.get("weights") or [], node.constants.get("cases") or []
    never = [weight == 0 for weight in weights] or [case in cases[:at] for at, case in enumerate(cases)]
    return [child for child, is_never in zip(node.children, never, strict=False) if is_never]
