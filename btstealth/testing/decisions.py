"""A run as one line for each decision. Snapshots and `btstealth diff` both compare these lines."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from btstealth.errors import InputError, printable
from btstealth.events import Event, OrderEnded
from btstealth.testing.arguments import one_or_several
from btstealth.world.decision_log import actor, describe

Detail = Literal["orders", "nodes", "positions"]
# Each guard's part of a trace line; `orders`, `active`, `pos` and `facing` are what is read.
Guards = Mapping[str, Mapping[str, Any]]


class Decision(NamedTuple):
    """One line of a snapshot: what a guard was doing in a tick, and why."""

    tick: int
    time: float
    guard: str
    orders: tuple[str, ...]
    active: str
    # Position and facing, at the detail "positions".
    where: str
    reason: str

    def __str__(self) -> str:
        # The active node is in the top order, which the column before has named.
        node = self.active.removeprefix(f"{self.orders[-1]}/") if self.orders else ""
        return _row(f"{self.time:.2f}", self.guard, " > ".join(self.orders), node, self.where, self.reason)


def heading(detail: Detail) -> str:
    return _row("time", "guard", "orders", "active node", "at" * (detail == "positions"), "reason")


def _row(time: str, guard: str, orders: str, node: str, where: str, reason: str) -> str:
    """Widths are fixed, so that one long name does not change every line of a snapshot."""
    cells = f"{time:>7}", f"{guard:<8}", f"{orders:<20}", f"{node:<24}", where and f"{where:<18}", reason
    return printable("  ".join(filter(None, cells))).rstrip()


class DecisionLog:
    """Turns ticks into decisions: events at any detail, changes of node, and positions once a second."""

    def __init__(self, detail: Detail = "nodes", guards: Collection[str] | None = None) -> None:
        if detail not in get_args(Detail):
            raise InputError(f"detail is one of {', '.join(get_args(Detail))}, not {detail!r}")
        self.detail = detail
        self.guards = None if guards is None else one_or_several("guards", guards, str, "a name")
        self._active: dict[str, str] = {}
        self._where: dict[str, str] = {}
        self._second = 0

    def follows(self, name: str) -> bool:
        return self.guards is None or name in self.guards

    def take(
        self,
        tick: int,
        time: float,
        guards: Guards,
        events: Sequence[Event],
        why: Callable[[str], str] = lambda guard: "",
    ) -> list[Decision]:
        """One tick's decisions, by guard's name. `why` explains a change of node that no event does."""
        reasons: dict[str, list[Event]] = {}
        for event in events:
            reasons.setdefault(actor(event), []).append(event)
        new_second, self._second = int(time) > self._second, int(time)
        decisions = []
        for name in sorted(filter(self.follows, guards.keys() | reasons.keys())):
            guard = guards.get(name)
            if guard is None:
                decisions.append(Decision(tick, time, name, (), "", "", _tell(reasons[name])))
                continue
            new_node = self.detail != "orders" and self._active.get(name) != guard["active"]
            self._active[name] = guard["active"]
            noted = new_node or name in reasons
            where = _where(guard) if self.detail == "positions" and (noted or new_second) else ""
            if noted or (where and where != self._where.get(name)):
                self._where[name] = where
                reason = _tell(reasons[name]) if name in reasons else why(name) if new_node else ""
                stack = tuple(guard["orders"])
                decisions.append(Decision(tick, time, name, stack, guard["active"], where, reason))
        return decisions


def _where(guard: Mapping[str, Any]) -> str:
    """Rounded first as a recording is, so that a recording and a trace of one run agree."""
    x, y = (round(round(value * 1000) / 1000, 1) + 0.0 for value in guard["pos"])
    return f"({x:.1f}, {y:.1f}) {round(round(guard['facing'] * 10) / 10) % 360}°"


def _tell(events: list[Event]) -> str:
    """What happened to one guard in one tick, giving a reason that two events share only once."""
    parts = []
    for event, following in itertools.pairwise([*events, None]):
        assert event is not None
        text = describe(event)
        is_repeated = following and following.reason == event.reason and describe(following) != text
        if isinstance(event, OrderEnded) and event.outcome == "superseded":
            text = printable(f"ends {event.order} (superseded)")
        elif is_repeated:
            text = text.removesuffix(printable(event.reason)).removesuffix(": ")
        parts.append(text)
    return "; ".join(filter(None, parts))
