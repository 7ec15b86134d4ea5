"""Setting the results and the blackboard of a tree that runs alone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from btstealth.errors import InputError
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Status

from .kit import theme
from .kit.controls import MenuItem
from .model.alone.stubbed import StubbedRun
from .model.outline import OutlineNode
from .model.sections import RESULTS
from .state import DebuggerState


def result_of(state: DebuggerState, node: OutlineNode) -> Status | None:
    """What a stub gives at the tick on screen. None for any other node."""
    run = state.session.run
    return (
        run.result_of(node, state.session.tick) if isinstance(run, StubbedRun) and run.is_stub(node) else None
    )


def cycle_result(state: DebuggerState, node: OutlineNode) -> None:
    if result := result_of(state, node):
        results = _results(node)
        set_result(state, node, results[(results.index(result) + 1) % len(results)])


def result_items(state: DebuggerState, node: OutlineNode) -> list[MenuItem]:
    if result_of(state, node) is None:
        return []
    return [MenuItem(f"From this tick on, {node.title} gives")] + [
        MenuItem(RESULTS[it], partial(set_result, state, node, it), *theme.STATUSES[RESULTS[it]])
        for it in _results(node)
    ]


def set_result(state: DebuggerState, node: OutlineNode, result: Status) -> None:
    _change(state, lambda run, tick: run.set_result(node, tick, result))


def set_value(state: DebuggerState, key: str, value: Any) -> None:
    _change(state, lambda run, tick: run.set_value(key, tick, value))


def _results(node: OutlineNode) -> tuple[Status, ...]:
    return (SUCCESS, FAILURE) if node.category == "condition" else (SUCCESS, FAILURE, RUNNING)


def _change(state: DebuggerState, change: Callable[[StubbedRun, int], None]) -> None:
    session = state.session
    if not isinstance(session.run, StubbedRun):
        raise InputError("Only a tree with stubs can be changed this way.")
    change(session.run, session.tick)
    session.look_again(max(1, session.tick))
