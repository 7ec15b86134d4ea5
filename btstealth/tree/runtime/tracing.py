"""A record of the nodes that each tick visits."""

import time
from typing import Any

import msgspec

from ..status import INVALID, RUNNING, Status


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


class Tracer:
    """Takes down one tick. `finished` has each row as it ends, and the py_trees behaviours among them."""

    def __init__(self) -> None:
        self.visits: list[Visit] = []
        self.finished: list[Any] = []
        self._open: list[tuple[Visit, int, float]] = []

    def enter(self, row: int, status: Status, fields: dict[str, Any]) -> None:
        self.visits.append(visit := Visit(row, status is not RUNNING, fields))
        self._open.append((visit, len(self.visits), time.perf_counter()))

    def leave(self, row: int, status: Status, feedback: str) -> None:
        """Also ends the visits inside this one that an exception has left open."""
        while self._open:
            visit, length, started = self._open.pop()
            visit.seconds, visit.below = time.perf_counter() - started, len(self.visits) - length
            if visit.index == row:
                visit.status, visit.feedback = status, feedback
                self.finished.append(row)
                return
