"""Where playing stops."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from btstealth.tree import FAILURE, RUNNING, SUCCESS, Status, Visit

from .outline import Origin, OutlineNode, TreePass
from .story import LogEntry

When = Literal["change", "start", "entry", "success", "failure", "order", "event"]
NODE_MOMENTS: dict[When, str] = {
    "change": "changes its result",
    "start": "starts running",
    "success": "succeeds",
    "failure": "fails",
    "entry": "is entered",
}


@dataclass(frozen=True)
class Breakpoint:
    """`on` is a node's origin, an order's name or an event's kind. With no `guard` it is for all of them."""

    when: When
    on: Origin | str
    guard: str | None = None
    node_name: str = field(default="", compare=False)

    def __str__(self) -> str:
        if self.when == "order":
            return f"order {self.on} starts"
        if self.when == "event":
            return f"event {self.on} happens"
        return f"{self.node_name} {NODE_MOMENTS[self.when]} in {self.on[0]}"

    def matches_entry(self, entry: LogEntry) -> bool:
        if self.when == "order":
            return entry.kind == "order_pushed" and entry.order == self.on
        return self.when == "event" and entry.kind == self.on

    def matches_visit(self, visit: Visit, before: Status | None) -> bool:
        """`before` is the node's result in the tick before, if it ran then."""
        if self.when == "change":
            return visit.status is not before
        if self.when in ("start", "entry"):
            return visit.entered and (self.when == "entry" or visit.status is RUNNING)
        return visit.status is (SUCCESS if self.when == "success" else FAILURE)


class BreakpointHit(NamedTuple):
    breakpoint: Breakpoint
    guard: str
    # The tree's name and the node's index, for a breakpoint on a node.
    node: tuple[str, int] | None = None


class Breakpoints:
    def __init__(self) -> None:
        # Whether each is switched on.
        self.all: dict[Breakpoint, bool] = {}

    def toggle(self, breakpoint: Breakpoint) -> None:
        if self.all.pop(breakpoint, None) is None:
            self.all[breakpoint] = True

    def replace(self, old: Breakpoint, new: Breakpoint) -> None:
        self.all = {new if it == old else it: enabled for it, enabled in self.all.items()}

    def switch(self, breakpoint: Breakpoint) -> None:
        self.all[breakpoint] = not self.all[breakpoint]

    def on_nodes(self) -> list[Breakpoint]:
        return [it for it, enabled in self.all.items() if enabled and it.when in NODE_MOMENTS]

    def guards_to_watch(self, everyone: Iterable[str]) -> list[str]:
        wanted = {breakpoint.guard for breakpoint in self.on_nodes()}
        return [name for name in everyone if None in wanted or name in wanted] if wanted else []

    def first_hit(
        self, tick: int, entries: list[LogEntry], passes: Mapping[str, list[TreePass]]
    ) -> BreakpointHit | None:
        """`passes` are each guard's in this tick and the one before."""
        for breakpoint in self.on_nodes():
            for guard, its in passes.items():
                results: dict[OutlineNode, Status] = {}
                for each in its if breakpoint.guard in (None, guard) else ():
                    for visit in each.visits:
                        if (node := each.outline.nodes[visit.index]).origin != breakpoint.on:
                            continue
                        if each.tick < tick:
                            results[node] = visit.status
                        elif breakpoint.matches_visit(visit, results.get(node)):
                            return BreakpointHit(breakpoint, guard, (each.outline.name, visit.index))
        for entry in entries:
            for breakpoint, enabled in self.all.items():
                if enabled and breakpoint.guard in (None, entry.actor) and breakpoint.matches_entry(entry):
                    return BreakpointHit(breakpoint, entry.actor)
        return None
