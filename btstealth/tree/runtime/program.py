"""Lays a checked tree out in rows, ready to be compiled."""

import zlib
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, cast

from ..definition.blueprint import Blueprint, NodeType, TreeBlueprint
from ..status import INVALID
from .code import Code
from .node import CompiledNode, Layout
from .state import NodeError, TreeState, Variant

NodeMaker = Callable[[Layout, Blueprint, CompiledNode], CompiledNode]
_TIMERS = {
    name: getattr(TreeState, name) for name in ("time_suspended", "suspended_at", "timer_due", "timer_tick")
}


class _Top(CompiledNode):
    """Row 0: the tree itself, which begins and ends each tick."""

    logic = "$child"

    def emit_function(self, code: Code) -> None:
        if code.variant is Variant.ALONE:
            self.write(
                code,
                """
                clock = context.clock
                clock.tick += 1
                clock.now += clock.dt
                if context.observers:
                    return tree.run()
                """,
            )
            super().emit_function(code)
        else:
            # Sleep is allowed only if this tick leaves every status as it found it: then the next would too.
            statuses = f"slots[:{self.layout.rows}]"
            self.write(code, f"before = context.rests_until and {statuses}")
            super().emit_function(code)
            self.write(code, f"if context.rests_until and before != {statuses}:\n    $restless")
        if self.layout.abortable:
            self.write(code, "if tree.deferred:\n    tree.raise_deferred()")
        self.write(code, "return result")

    def on_error(self, tree: TreeState, error: BaseException, rows: list[int]) -> None:
        try:
            super().on_error(tree, error, rows)
        except NodeError as named:
            tree.deferred = tree.deferred or named
        finally:
            if tree.tracer:
                tree.tracer.leave(0, INVALID, "")
            self.layout.recover(tree)
            first, tree.deferred = tree.deferred, None
        raise first or error

    def get_state(self, tree: TreeState) -> dict[str, Any]:
        state = {name: value for name, start in _TIMERS.items() if (value := getattr(tree, name)) != start}
        state["blackboard"] = tree.slots[self.scope.slot]
        return state

    def set_state(self, tree: TreeState, state: dict[str, Any]) -> None:
        for name, start in _TIMERS.items():
            setattr(tree, name, state.get(name, start))
        tree.slots[self.scope.slot] = state["blackboard"]


class Program(Layout):
    """`stand_ins` makes other nodes for some rows, as tests do."""

    def __init__(self, tree: TreeBlueprint, stand_ins: Mapping[int, NodeMaker]) -> None:
        top = Blueprint(NodeType("tree", _Top, _Top, {}), tree.name, True, (), children=[tree.root])
        super().__init__(_size(top))
        self._stand_ins = stand_ins
        self.top = self._add(top, None)

    def _add(self, blueprint: Blueprint, parent: Any) -> CompiledNode:
        make = self._stand_ins.get(len(self.nodes)) or cast(NodeMaker, blueprint.node_type.rules)
        node = make(self, blueprint, parent)
        for child in blueprint.below:
            node.children.append(self._add(child, node))
        node.end = len(self.nodes)
        return node

    @cached_property
    def shape(self) -> int:
        """A checksum of the types of its nodes, by which saved state is known to fit it."""
        return zlib.crc32(" ".join(node.blueprint.node_type.name for node in self.nodes[1:]).encode())

    @cached_property
    def ways_down(self) -> list[tuple[CompiledNode, int, int, list[int]]]:
        """Each node and row, the slot of its current child, and its children's rows (reversed if no slot)."""
        return [
            (it, it.row, at, [child.row for child in it.children[:: 1 if at else -1]])
            for it in self.nodes
            for at in [it.slot.get("current", 0)]
        ]

    @cached_property
    def saved_rows(self) -> list[tuple[int, int, int, CompiledNode]]:
        """Each row, the slot of its current child, a slot that is None until it has state, and its node.

        A slot is 0 if there is no child to keep, or no state but its status and feedback.
        """
        rows = []
        for it in self.nodes:
            keeps_state = it.saved or type(it).get_state is not CompiledNode.get_state
            holder = it.slot.get("leaf", it.slot["feedback"]) if keeps_state else 0
            rows.append((it.row, it.slot.get("current", 0), holder, it))
        return rows


def _size(top: Blueprint) -> int:
    count, waiting = 0, [top]
    while waiting:
        count += 1
        waiting += waiting.pop().below
    return count
