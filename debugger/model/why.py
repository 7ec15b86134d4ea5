"""Why a node did or did not run in a tick, down to the conditions that decided it."""

from collections.abc import Iterator
from typing import NamedTuple

from btstealth.geometry import label

from .moment import Moment
from .outline import OutlineNode
from .sections import RESULTS, VERBS, Section
from .wording import grounds, show, show_fields

MOST_CAUSES = 8


class Sentence(NamedTuple):
    """A sentence. One about a single node has that node and its result."""

    text: str
    node: OutlineNode | None = None
    result: str | None = None


def explain(moment: Moment, section: Section, node: OutlineNode) -> list[Sentence]:
    """The first line is the answer, and the rest are its grounds."""
    why = _Why(moment, section)
    lines = list(why.ran(node) if node.index in section.now else why.did_not_run(node))
    way = list(why.way_to(node)) if node.index in section.now else []
    return [*lines, *why.evidence([node, *(line.node for line in lines + way if line.node)]), *way]


class _Why:
    def __init__(self, moment: Moment, section: Section) -> None:
        self.moment, self.section = moment, section
        self.result = section.result

    def ran(self, node: OutlineNode) -> Iterator[Sentence]:
        result = self.result(node.index)
        yield Sentence(f"In this tick, {self.section.outcome(node)}.")
        if result != "pending" and (causes := [it for it in self.section.deciders(node) if it is not node]):
            yield Sentence("It is waiting on:" if result == "running" else "That was decided by:")
            yield from self._lines(causes)

    def way_to(self, node: OutlineNode) -> Iterator[Sentence]:
        if gates := self._gates(node):
            yield Sentence("The way here was decided by, latest first:")
            yield from self._lines(gates[::-1])

    def did_not_run(self, node: OutlineNode) -> Iterator[Sentence]:
        section, lineage = self.section, node.lineage()
        parent = next((it for it in lineage if it.index in section.now), None)
        if parent is None:
            yield Sentence(self._tree_did_not_run(node))
        elif parent.index in section.pending:
            yield Sentence(f"It has not run so far in this tick: {_called(parent)} is still deciding.")
        else:
            yield from self._passed_over(parent, lineage[lineage.index(parent) - 1])
        if earlier := section.before.get(node.index):
            ticks, result = section.tick - earlier[0], RESULTS.get(earlier[1].status, "raised")
            ago = ticks * self.moment.frame.time / section.tick
            yield Sentence(f"It last ran {ago:.2f} s ago, and {VERBS[result].replace('is ', 'was ')}.")
        if chose := section.choosers.get(node.index):
            yield Sentence(f"The branch that is now active was reached because it {VERBS[chose]}.")

    def _tree_did_not_run(self, node: OutlineNode) -> str:
        section = self.section
        if section.role == "suspended":
            top = next(it for it in self.moment.sections if it.role == "running")
            cause = f" ({top.frame.cause})" if top.frame else ""
            there = " It will carry on from here." if node is section.active else ""
            return (
                f"It did not run: {section.outline.name} is suspended under {top.outline.name}{cause}.{there}"
            )
        if not self.moment.visit_count:
            return "No node results are known for this tick."
        return f"It has not run: {section.outline.name} has had no turn in this tick."

    def _passed_over(self, parent: OutlineNode, branch: OutlineNode) -> Iterator[Sentence]:
        tried, visit = self.section.tried(parent), self.section.now[parent.index]
        called, rules = _called(parent), parent.rules
        if not tried or _is_parallel(parent):
            said = rules.why_skipped or visit.feedback or "did not run it"
            values = f" ({show_fields(visit.fields)})" if visit.fields else ""
            yield Sentence(f"It did not run: {called}{values} {said}.")
            return
        last = tried[-1]
        if rules.why_another and not rules.carry_on:
            shown = {key: show(value) for key, value in visit.fields.items()}
            yield Sentence(f"It did not run: {called} {rules.why_another.format_map(shown)}.")
        elif last.index > branch.index:
            yield Sentence(
                f"It did not run: {called} is past it, and has memory, so it carries on where it was."
            )
        elif rules.why_another:
            yield Sentence(f"It did not run: {called} {rules.why_another}.")
            yield from self._lines(
                [it for it in self._gates(self.section.deciders(last)[-1]) if it.index > last.index]
            )
        elif self.result(last.index) == "running":
            yield Sentence(f"It did not run: {called} has not got that far.")
        else:
            yield Sentence(f"It did not run: {called} stopped before it.")
        yield from self._lines(self.section.deciders(last))

    def _gates(self, node: OutlineNode) -> list[OutlineNode]:
        """What decided, earlier in this tick, that the way led here."""
        earlier = [
            sibling
            for step in reversed(node.lineage())
            if step.parent and not _is_parallel(step.parent)
            for sibling in self.section.tried(step.parent)
            if sibling.index < step.index
        ]
        return [decider for sibling in earlier for decider in self.section.deciders(sibling)]

    def _lines(self, nodes: list[OutlineNode]) -> Iterator[Sentence]:
        distinct = {self.section.outcome(node): node for node in nodes}
        for text, node in list(distinct.items())[:MOST_CAUSES]:
            yield Sentence(text, node, self.result(node.index))
        if len(distinct) > MOST_CAUSES:
            yield Sentence(f"and {len(distinct) - MOST_CAUSES} more.")

    def evidence(self, nodes: list[OutlineNode]) -> Iterator[Sentence]:
        """What the guard has sensed of each target that these nodes were asked about."""
        frame, guard = self.moment.frame, self.moment.guard
        visits = (self.section.now.get(node.index) for node in nodes)
        values = [
            value for visit in visits if visit for value in visit.fields.values() if isinstance(value, str)
        ]
        for name in dict.fromkeys(
            value
            for value in values
            if guard and (value in frame.intruders or (value in frame.guards and value in guard.memory))
        ):
            assert guard
            view = self.moment.sight.of_target(self.moment.name, name)
            state = (
                "in sight"
                if name in guard.sees
                else "in view, not recognised"
                if view.seen
                else "out of sight"
            )
            text = f"{name} is {state}: {grounds(view)}."
            if (seen := guard.memory.get(name)) and name not in guard.sees:
                text += f" Last seen {frame.time - seen.time:.1f} s ago at {label(seen.pos)}."
            yield Sentence(text)


def _is_parallel(node: OutlineNode) -> bool:
    return node.rules.concurrent and not node.rules.carry_on


def _called(node: OutlineNode) -> str:
    return f"the {node.type} “{node.name}”" if node.named else f"the {node.type} above it"
