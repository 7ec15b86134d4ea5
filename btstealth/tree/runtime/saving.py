"""The state of a running tree, to and from plain data."""

from collections.abc import Callable
from typing import Any

from ...errors import InputError
from ..status import INVALID, RUNNING, Status
from .node import NO_CHILD, CompiledNode
from .plain import UnsaveableError, from_plain, to_plain
from .program import Program
from .state import NodeError, TreeState

_DAMAGED = (KeyError, IndexError, TypeError, ValueError, AttributeError)
_STATUSES = {status.value: status for status in Status}


def capture(tree: TreeState, program: Program, top_state: dict[str, Any]) -> dict[str, Any]:
    """A row for each node that has run or holds state: index, status, current child, feedback, state.

    `unset` has the state that running nodes have yet to set, to tell that from what later code has gained.
    """
    rows, unset, slots, feedback_at = [], [], tree.slots, program.rows
    for row, current, holder, node in program.saved_rows:
        status = slots[row]
        if holder and slots[holder] is not None:
            state = node.get_state(tree) if row else top_state
            if not state and status is INVALID:
                continue
            if status is RUNNING and not state.keys() >= node.needed_state():
                unset += [[row, name] for name in sorted(node.needed_state() - state.keys())]
            for name, value in state.items():
                if type(value) is not float:
                    state[name] = _plain(tree, node, name, value)
        elif status is INVALID:
            continue
        else:
            state = {}
        child = slots[current] if current and status is not INVALID and slots[current] != NO_CHILD else None
        rows.append([row, status._value_, child, str(slots[feedback_at + row]), state])
    return {"shape": program.shape, "nodes": rows} | ({"unset": unset} if unset else {})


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
                known = {*plain, *(name for at, name in data.get("unset", ()) if at == row)}
                unfit += [] if _take_if_fit(tree, node, plain, known) else [node]
            elif plain or (status == "RUNNING" and program.saved_rows[row][2]):
                state = {name: from_plain(value) for name, value in plain.items()}
                node.set_state(tree, state) if row else set_top_state(state)
        for node in unfit:
            for slot in node.slot.values():
                slots[slot] = program.blank[slot]
    except InputError:
        raise
    except _DAMAGED as error:
        raise InputError(f"the saved state of the tree {tree.name!r} is damaged: {error!r}") from None


def _take_if_fit(tree: TreeState, node: CompiledNode, plain: dict[str, Any], known: set[str]) -> bool:
    if tree.slots[node.row] is RUNNING and not node.needed_state() <= known:
        return False
    try:
        if plain or tree.slots[node.row] is RUNNING:
            node.set_state(tree, {name: from_plain(value) for name, value in plain.items()})
    except (*_DAMAGED, NodeError):
        return False
    return True
