"""Any py_trees tree, ticked only when the user goes past its last tick."""

import inspect
import time
from typing import Any

from py_trees import composites
from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard
from py_trees.trees import BehaviourTree
from py_trees.visitors import VisitorBase

from btstealth.errors import InputError
from btstealth.guard.root import GuardRoot
from btstealth.tree import RUNNING, TreeInstance, Visit

from ..outline import TreeOutline
from .history import HistoryRun

TICKS_A_SECOND = 10
_COMPOSITES = {
    composites.Sequence: "sequence",
    composites.Selector: "selector",
    composites.Parallel: "parallel",
}


class _Visitor(VisitorBase):
    """Notes each behaviour as it answers, with the time since the one before did."""

    def __init__(self) -> None:
        super().__init__(full=False)
        self.initialise()

    def initialise(self) -> None:
        self.answers: dict[Behaviour, tuple[Any, str, float]] = {}
        self._since = time.perf_counter()

    def run(self, behaviour: Behaviour) -> None:
        self.answers[behaviour] = (
            behaviour.status,
            behaviour.feedback_message,
            time.perf_counter() - self._since,
        )
        self._since = time.perf_counter()


class PyTreesRun(HistoryRun):
    def __init__(self, tree: Behaviour | BehaviourTree) -> None:
        self._tree = tree if isinstance(tree, BehaviourTree) else BehaviourTree(tree)
        if isinstance(self._tree.root, GuardRoot):
            raise InputError("a guard's trees are ticked by its world, so give `debug` the world")
        super().__init__(self._tree.root.name, TICKS_A_SECOND)
        self._shape: tuple[list[tuple[Behaviour, int]], TreeOutline] | None = None
        self._begin()

    def _outline(self) -> TreeOutline:
        """A new one whenever behaviours have been added or removed."""
        walked = self._walk()
        if self._shape is None or self._shape[0] != walked:
            top: dict[str, Any] = {
                "parent": None,
                "type": "tree",
                "category": "tree",
                "name": self.tree,
                "fields": {},
            }
            rows = [top, *(_row(behaviour) | {"parent": parent} for behaviour, parent in walked)]
            places = ["", *(str(behaviour.id) for behaviour, _ in walked)]
            written = {"named": True, "tree": self.tree, "file": None}
            docs = {type(it).__name__: (inspect.getdoc(it) or "").partition("\n")[0] for it, _ in walked}
            rows = [row | written | {"place": place} for row, place in zip(rows, places, strict=True)]
            self._shape = walked, TreeOutline(rows, docs)
        return self._shape[1]

    def _blackboard(self) -> dict[str, Any]:
        own = root.blackboard if isinstance(root := self._tree.root, TreeInstance) else {}
        return dict(sorted(Blackboard.storage.items())) | dict(own)

    def _tick(self, visits: list[Visit]) -> None:
        was_running = {behaviour for behaviour, _ in self._walk() if behaviour.status is RUNNING}
        self._tree.visitors.append(visitor := _Visitor())
        try:
            self._tree.tick()
        finally:
            self._tree.visitors.remove(visitor)
            visits += self._visits(visitor, was_running)

    def _visits(self, visitor: _Visitor, was_running: set[Behaviour]) -> list[Visit]:
        """From the last row to the first, so that each parent has heard from its children."""
        walked = [(self._tree.root, 0), *self._walk()]
        found: dict[int, Visit] = {}
        for index, (behaviour, parent) in reversed(list(enumerate(walked))):
            if index in found or behaviour in visitor.answers:
                visit = found.setdefault(index, Visit(index, True, {}))
                visit.entered = behaviour not in was_running
                visit.status, visit.feedback, seconds = visitor.answers.get(behaviour, (visit.status, "", 0))
                if index:
                    visit.seconds += seconds
                    above = found.setdefault(parent, Visit(parent, True, {}))
                    above.seconds, above.below = above.seconds + visit.seconds, above.below + visit.below + 1
        return [found[index] for index in sorted(found)]

    def _walk(self) -> list[tuple[Behaviour, int]]:
        """Each behaviour, parents first, with its parent's row. Row 0 is the tree itself."""
        walked: list[tuple[Behaviour, int]] = []
        waiting = [(self._tree.root, 0)]
        while waiting:
            walked.append(waiting.pop())
            waiting += [(child, len(walked)) for child in reversed(walked[-1][0].children)]
        return walked


def _row(behaviour: Behaviour) -> dict[str, Any]:
    known = next((name for kind, name in _COMPOSITES.items() if isinstance(behaviour, kind)), None)
    return {
        "type": known or type(behaviour).__name__,
        "category": "composite" if known else "decorator" if behaviour.children else "action",
        "name": behaviour.name.replace("\n", " "),
        "fields": {"memory": behaviour.memory} if known and hasattr(behaviour, "memory") else {},
    }
