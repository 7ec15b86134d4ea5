"""One of our trees, in which every leaf that needs a guard is a stub whose result the user sets."""

import contextlib
import copy
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from btstealth.errors import InputError
from btstealth.testing.alone import Call, blackboards_of, with_stubs
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Library, Status, Tree, Visit
from btstealth.tree.definition.fields import Field

from ..outline import Origin, OutlineNode, TreeOutline, outline_of
from ..sections import RESULTS
from ..story import EDIT, LogEntry
from ..wording import show
from .history import HistoryRun

TICKS_A_SECOND, SECONDS = 30, 10
# The first of these that fits stands in for a value that a guard or a level would have given.
_EXAMPLES: tuple[Any, ...] = (1, "someone", True, (1, 1), [(1, 1), (5, 1)], {})


class StubbedRun(HistoryRun):
    """Any change runs the tree again from its first tick, which is cheap with nothing else to simulate."""

    def __init__(self, load: Callable[[], tuple[Tree, Library]]) -> None:
        self._load = load
        # By the tick from which each holds: the results of stubs, and values for the blackboard.
        self._results: dict[Origin, dict[int, Status]] = {}
        self._values: dict[int, dict[str, Any]] = {}
        self._edits: dict[tuple[int, object], str] = {}
        tree, library = load()
        super().__init__(tree.name, TICKS_A_SECOND)
        self.ends = TICKS_A_SECOND * SECONDS
        self.use(tree, library)

    def reload(self) -> None:
        self.use(*self._load())

    def use(self, tree: Tree, library: Library) -> None:
        """Start again with another version of the tree, keeping what the user has set."""
        self.tree, self.library, self._definition = tree.name, library, tree
        self._start()

    def is_stub(self, node: OutlineNode) -> bool:
        written = self.library.nodes.get(node.type)
        return bool(node.index) and not (
            node.children or (written and written.source.__module__.startswith("btstealth.tree."))
        )

    def result_of(self, node: OutlineNode, tick: int) -> Status:
        """Until it is set, a condition fails, an action that finds something succeeds, and any other runs."""
        results = self._results.get(node.origin, {})
        if since := max((it for it in results if it <= max(1, tick)), default=0):
            return results[since]
        return FAILURE if node.category == "condition" else SUCCESS if self._outputs(node) else RUNNING

    def set_result(self, node: OutlineNode, tick: int, result: Status) -> None:
        tick = max(1, tick)
        self._results.setdefault(node.origin, {})[tick] = result
        self._edits[tick, node.origin] = f"set {node.title} to {RESULTS[result]}"
        self._start()

    def set_value(self, key: str, tick: int, value: Any) -> None:
        tick = max(1, tick)
        if param := self._definition.params.get(key):
            try:
                value = param.convert(value)
            except ValueError as error:
                raise InputError(str(error)) from None
        self._values.setdefault(tick, {})[key] = value
        self._edits[tick, key] = f"set {key} to {show(value)}"
        self._start()

    def _start(self) -> None:
        tree = self._definition
        args = {name: _example(param) for name, param in tree.params.items() if param.required}
        stubs = {it.index: partial(self._answer, it) for it in self._outline().nodes if self.is_stub(it)}
        self._root = with_stubs(tree, stubs).build(
            SimpleNamespace(name=tree.name), args, dt=1 / TICKS_A_SECOND
        )
        self._root.context.log = lambda text: self.story.add(LogEntry(self.last, self.tree, "said", text))
        self._visits: list[Visit] = []
        self._root.watch(self._visits)
        self._begin()

    def _outline(self) -> TreeOutline:
        return outline_of(self._definition, self.library)

    def _blackboard(self) -> dict[str, Any]:
        return blackboards_of(self._root)

    def _tick(self, visits: list[Visit]) -> None:
        for (tick, _), text in self._edits.items():
            if tick == self.last:
                self.story.add(LogEntry(tick, "you", EDIT, text))
        try:
            for key, value in self._values.get(self.last, {}).items():
                self._root.write(key, copy.deepcopy(value))
            self._root.tick_once()
        finally:
            visits += self._visits
            self._visits.clear()

    def _answer(self, node: OutlineNode, call: Call) -> Status:
        if (result := self.result_of(node, self.last)) is SUCCESS:
            for key in self._outputs(node):
                call.write(key, self._value_for(key))
        return result

    def _outputs(self, node: OutlineNode) -> list[str]:
        """The blackboard keys that the real node would write."""
        node_type = self.library.nodes.get(node.type)
        return [key for key in node_type.keys_written(node.fields) if "{" not in key] if node_type else []

    def _value_for(self, key: str) -> Any:
        """What the user has given a key, or else something that the nodes which read it will take."""
        if given := [
            values[key]
            for tick, values in sorted(self._values.items())
            if tick <= self.last and key in values
        ]:
            return given[-1]
        readers = [
            self.library.nodes[node.type].fields[name]
            for node in self._outline().nodes
            for name, written in node.fields.items()
            if written == f"{{{key}}}" and node.type in self.library.nodes
        ]
        return _example(*readers)


def _example(*fields: Field) -> Any:
    for value in _EXAMPLES:
        with contextlib.suppress(ValueError):
            for field in fields:
                field.convert(value)
            return copy.deepcopy(value)
    return None
