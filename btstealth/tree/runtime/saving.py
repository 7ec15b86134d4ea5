"""The state of a running tree, to and from plain data."""

from collections.abc import Callable
from typing import Any

from ...errors import InputError
from ..status import INVALID, RUNNING, Status
from .node import CompiledNode
from .plain import UnsaveableError, from_plain, to_plain
from .program import Program
from .state import NodeError, TreeState

_DAMAGED = (KeyError, IndexError, TypeError, ValueError, AttributeError)
_STATUSES = {status.value: status for status in Status}


def capture(tree: TreeState, program: Program, top_state: dict[str, Any]) -> dict[str, Any]:
    """A row for each node that has run or holds state: index, status, current child, feedback, state."""
    rows, slots, feedback_at = [], tree.slots, program.rows
    for node, status, keeps_state in zip(program.nodes, slots, program.keeps_state, strict=False):
        if status is INVALID and not keeps_state:
            continue
        state = {} if not keeps_state else node.get_state(tree) if node.row else top_state
        if state:
            state = {name: _plain(tree, node, name, value) for name, value in state.items()}
        elif status is INVALID:
            continue
        child = node.current_child(tree) if node.children else None
        rows.append(
            [node.row, status._value_, child and child.index, str(slots[feedback_at + node.row]), state]
        )
    return {"shape": program.shape, "nodes": rows}


def _plain(tree: TreeState, node: CompiledNode, attribute: str, value: Any) -> Any:
    try:
        return to_plain(value)
    except UnsaveableError as error:
        if attribute == "blackboard":
            for key, item in value.items():
                _plain(tree, node, f"{{{key}}}", item)
        raise UnsaveableError(
            f"guard {tree.context.name!r}, node {node.path()}, attribute {attribute!r}: {error}"
        ) from None


def restore(
    tree: TreeState,
    program: Program,
    data: dict[str, Any],
    set_top_state: Callable[[dict[str, Any]], None],
    outdated: bool,
) -> None:
    """If the state may be `outdated`, each node that cannot carry on from it is left to start afresh."""
    try:
        rows = data["nodes"]
        if data["shape"] != program.shape:
            if not outdated:
                raise InputError(f"the tree {tree.name!r} has changed since its state was saved")
            rows = [[0, INVALID.value, None, "", rows[0][-1]]]
        for node in program.disposable:
            node.release(tree)
        tree.slots = slots = program.new_slots()
        unfit = []
        for row, status, current, feedback, plain in rows:
            node = program.nodes[row]
            slots[node.row], slots[program.rows + node.row] = _STATUSES[status], feedback
            if current is not None:
                node.set_current_child(tree, node.children[current])
            if outdated and row:
                unfit += [] if _take_if_fit(tree, node, plain) else [node]
            elif plain or (slots[node.row] is RUNNING and program.keeps_state[row]):
                state = {name: from_plain(value) for name, value in plain.items()}
                node.set_state(tree, state) if row else set_top_state(state)
        for node in unfit:
            for slot in node.slot.values():
                slots[slot] = program.blank[slot]
    except InputError:
        raise
    except _DAMAGED as error:
        raise InputError(f"the saved state of the tree {tree.name!r} is damaged: {error!r}") from None


def _take_if_fit(tree: TreeState, node: CompiledNode, plain: dict[str, Any]) -> bool:
    if tree.slots[node.row] is RUNNING and not node.needed_state() <= plain.keys():
        return False
    try:
        if plain or tree.slots[node.row] is RUNNING:
            node.set_state(tree, {name: from_plain(value) for name, value in plain.items()})
    except (*_DAMAGED, NodeError):
        return False
    return True
