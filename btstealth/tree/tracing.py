"""A record of the nodes that each tick visits."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from .fields import copied
from .node import Node
from .references import resolve
from .status import INVALID, RUNNING, Status


class Visit(msgspec.Struct, array_like=True, gc=False):
    """One run of one node. Visits are listed as they begin, so parents come before their children."""

    index: int
    """The node's row in `tree.outline()`."""
    entered: bool
    """Whether the node started afresh, as opposed to carrying on."""
    fields: dict[str, Any]
    """The fields that were written for it, with references resolved. Visits may share one dict."""
    status: Status = INVALID
    """INVALID if the node raised."""
    feedback: str = ""
    seconds: float = 0.0
    """Real time taken, children included. It differs from run to run."""
    below: int = 0
    """How many of the visits that follow happened inside this one."""


def watch(tree: Node, visits: list[Visit]) -> Callable[[], None]:
    """Start recording, and return what stops it."""
    undo = [node.intercept(partial(_record, visits, index, {})) for index, node in enumerate(tree.walk())]

    def unwatch() -> None:
        for restore in undo:
            restore()

    return unwatch


def _fields_of(node: Node, latest: dict[int, dict[str, Any]]) -> dict[str, Any]:
    """The node's fields, worked out again only when something that they may refer to has changed."""
    blueprint = node.blueprint
    version = node.scope.version if blueprint.references else 0
    if version not in latest or blueprint.shared:
        latest.clear()
        latest[version] = copied(resolve(blueprint.written, node.scope.read))
    return latest[version]


def _record(
    visits: list[Visit], index: int, latest: dict[int, dict[str, Any]], node: Node, run: Callable[[], Status]
) -> Status:
    fields = _fields_of(node, latest) if index else {}
    visit = Visit(index, node.status is not RUNNING, fields)
    visits.append(visit)
    length, started = len(visits), time.perf_counter()
    try:
        visit.status = run()
    finally:
        visit.seconds = time.perf_counter() - started
        visit.below = len(visits) - length
        visit.feedback = node.feedback_message
    return visit.status
