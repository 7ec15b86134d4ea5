"""One guard's trees at one tick: its brain and orders, each with its nodes' results."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from btstealth.storage.frames import TreeFrame
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Visit

from .outline import OutlineNode, TreeOutline, TreePass
from .run import TickContents
from .wording import show_fields

Role = Literal["brain", "running", "suspended", "ended", "alone"]
RESULTS = {SUCCESS: "success", FAILURE: "failure", RUNNING: "running"}
VERBS = {
    "success": "succeeded",
    "failure": "failed",
    "running": "is running",
    "pending": "has begun",
    "raised": "raised an exception",
}
# Nodes whose fields say nothing about their result.
_PLAIN = ("sequence", "selector", "subtree")


@dataclass(eq=False)
class Section:
    """An order that ended in this tick has no `frame`."""

    role: Role
    outline: TreeOutline
    frame: TreeFrame | None
    # Oldest first, up to and including this tick's.
    passes: list[TreePass]
    now: dict[int, Visit] = field(default_factory=dict)
    # While stepping by node: those that have begun and not yet answered.
    pending: set[int] = field(default_factory=set)
    # The node at the end of the lit path.
    active: OutlineNode | None = None
    tick: int = 0
    # Whether the tick stands in this tree: the top order, or wherever stepping by node has got to.
    is_current: bool = False

    @property
    def key(self) -> str:
        return f"brain {self.outline.name}" if self.role == "brain" else self.outline.name

    @cached_property
    def before(self) -> dict[int, tuple[int, Visit]]:
        """Each node's last visit before this tick, with its tick."""
        found: dict[int, tuple[int, Visit]] = {}
        for each in self.passes:
            if each.tick < self.tick:
                found.update(each.latest)
        return found

    @cached_property
    def lit(self) -> set[int]:
        return {node.index for node in self.active.lineage()} if self.active else set()

    @cached_property
    def choosers(self) -> dict[int, str]:
        """The results, however old, that led to the active node. They follow from where it is in the tree."""
        found: dict[int, str] = {}

        def note(nodes: list[OutlineNode], parent: OutlineNode) -> None:
            if parent.rules.carry_on and not parent.rules.concurrent:
                for node in nodes:
                    found[node.index] = RESULTS[parent.rules.carry_on]
                    note(node.children if node.type == parent.type else [], node)

        for node in self.active.lineage()[:-1] if self.active and self.role != "brain" else ():
            if node.parent:
                note(node.parent.children[: node.parent.children.index(node)], node.parent)
        return found

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        return sum((each.costs for each in self.passes), np.zeros((len(self.outline.nodes), 2)))

    def result(self, index: int) -> str | None:
        """What a node gave in this tick."""
        if index in self.pending:
            return "pending"
        if visit := self.now.get(index):
            return RESULTS.get(visit.status, "raised")
        if index in self.lit and not self.now and self.role != "brain":
            return "suspended" if self.role == "suspended" else "running"
        return None

    def tried(self, node: OutlineNode) -> list[OutlineNode]:
        return [child for child in node.children if child.index in self.now]

    def deciders(self, node: OutlineNode) -> list[OutlineNode]:
        """The deepest nodes whose results made this one's."""
        tried = self.tried(node)
        if not tried or (node.type == "timeout" and self.now[node.index].feedback):
            return [node]
        result = self.result(node.index)
        if node.rules.carry_on is SUCCESS:
            tried = tried if result == "success" else tried[-1:]
        elif alike := [child for child in tried if self.result(child.index) == result]:
            tried = alike
        return [decider for child in tried for decider in self.deciders(child)]

    def outcome(self, node: OutlineNode, brief: bool = False) -> str:
        """What a node that ran in this tick gave, in words."""
        visit, result = self.now[node.index], self.result(node.index) or ""
        verb = VERBS[result]
        if node.category == "condition" and result in ("success", "failure"):
            verb = "is true" if result == "success" else "is false"
        if brief:
            return f"{node.title} {verb}"
        values = f"({show_fields(visit.fields)})" if visit.fields and node.type not in _PLAIN else ""
        feedback = f": {visit.feedback}" if visit.feedback and result != "pending" else ""
        return f"{node.title}{values} {verb}{feedback}"

    def summary(self, node: OutlineNode) -> str:
        """In a few words, what decided a branch in this tick."""
        if node.index not in self.now or node.index in self.pending:
            return ""
        *others, last = self.deciders(node)
        return self.outcome(last, brief=True) + (f", and {len(others)} more" if others else "")


def sections_of(sight: TickContents, guard: str, passes: list[TreePass], steps: int | None) -> list[Section]:
    """The brain, then the orders from the top down. `steps` is how many of the tick's visits have begun."""
    detail, tick = sight.frame.guards[guard].detail, sight.frame.tick
    if detail is None or not detail.orders:
        return []
    stack = {order.name for order in detail.orders} | {detail.brain.name}
    ended = dict.fromkeys(it.outline for it in passes if it.tick == tick and it.outline.name not in stack)
    sections = [Section("brain", sight.outline(detail.brain.name), detail.brain, [])]
    sections += [Section("ended", outline, None, []) for outline in ended]
    for depth, order in enumerate(reversed(detail.orders)):
        sections.append(Section("suspended" if depth else "running", sight.outline(order.name), order, []))
    by_outline = {section.outline: section for section in sections}
    for section in sections:
        section.tick = tick
        if section.frame and section.frame.node and (steps is None or section.role == "suspended"):
            section.active = section.outline.nodes[section.frame.node]
    for each in passes:
        if (owner := by_outline.get(each.outline)) is not None:
            _take_pass(owner, each, None if each.tick < tick else steps)
        if steps is not None and each.tick == tick:
            steps -= len(each.visits)
    stepped = [section for section in sections if section.now and steps is not None]
    (stepped[-1] if stepped else next(it for it in sections if it.role == "running")).is_current = True
    return sections


def section_alone(contents: TickContents, tree: str, passes: list[TreePass], steps: int | None) -> Section:
    section = Section("alone", contents.outline(tree), None, [], tick=contents.frame.tick, is_current=True)
    for each in passes:
        if each.outline is section.outline:
            _take_pass(section, each, steps)
    return section


def _take_pass(section: Section, each: TreePass, steps: int | None) -> None:
    if section.role not in ("brain", "alone") and each.visits[0].entered:
        section.passes.clear()  # they were of an earlier order of the same name
    section.passes.append(each)
    if each.tick < section.tick or (steps is not None and steps <= 0):
        return
    begun = each.visits[:steps]
    section.now = {visit.index: visit for visit in begun}
    section.pending = {visit.index for at, visit in enumerate(begun) if at + visit.below >= len(begun)}
    if section.active is None or begun[0].status not in RESULTS or steps is not None:
        section.active = section.outline.nodes[begun[-1].index]
