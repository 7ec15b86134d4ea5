"""Nodes that choose among several children."""

from typing import Annotated, Any, ClassVar, Literal

import py_trees
from msgspec import Meta

from .fields import Count
from .node import Composite, Node, Step
from .status import FAILURE, INVALID, RUNNING, SUCCESS, Status


class _Chain(Composite):
    """Runs children in order for as long as they give `carry_on`."""

    carry_on: ClassVar[Status]
    memory: bool

    def run(self) -> Status:
        if self.blueprint.references:
            self.refresh()
        children, carry_on = self.children, self.carry_on
        previous = self.current_child
        if self.status is RUNNING and self.memory and previous is not None:
            children = children[children.index(previous) :]
        elif self.status is not RUNNING and previous is not None and carry_on is SUCCESS:
            self.stop_children()
        status, child = carry_on, None
        for child in children:
            status = child.run()
            if status is not carry_on:
                if child is not previous and previous is not None:
                    self.stop_children(self.children.index(child) + 1)
                break
        self.current_child = child
        self.status = status
        return status

    def plan_inside(self, routine: list[Step]) -> bool:
        current: Node | None = self.current_child
        if current is None:
            return False
        if not (self.memory and self.status is RUNNING):
            for child in self.children[: self.children.index(current)]:
                if child.status is not self.carry_on or not child.plan(routine):
                    return False
        return current.plan(routine)


class Sequence(_Chain, py_trees.composites.Sequence):
    """Runs its children in order, until one fails. Succeeds when all have succeeded.

    With `memory` it resumes its running child; without, it starts from the first child every tick.
    """

    carry_on = SUCCESS
    memory: bool = True


class Selector(_Chain, py_trees.composites.Selector):
    """Tries its children in order, until one does not fail. Fails when all have failed.

    It rechecks the earlier children every tick, and they abort a later one, unless it has `memory`.
    """

    carry_on = FAILURE
    memory: bool = False


class Parallel(Composite, py_trees.composites.Parallel):
    """Runs all its unfinished children every tick, until enough have succeeded; then aborts the rest.

    It fails once too few are left to succeed, or sooner if `fail` children have failed.
    """

    succeed: Literal["all", "one"] | Count = "all"
    fail: Literal["all", "one"] | Count = "all"

    @property
    def policy(self) -> py_trees.common.ParallelPolicy.Base:  # type: ignore[override]
        """The nearest py_trees policy, for its displays."""
        policies = py_trees.common.ParallelPolicy
        return policies.SuccessOnAll() if self.succeed == "all" else policies.SuccessOnOne()

    def _count(self, amount: str | int) -> int:
        return amount if isinstance(amount, int) else 1 if amount == "one" else len(self.children)

    def run(self) -> Status:
        self.refresh()
        if self.status is not RUNNING:
            self.stop_children()
        statuses = []
        for child in self.children:
            if child.status is RUNNING or child.status is INVALID:
                self.current_child = child
                child.run()
            statuses.append(child.status)
        needed, failures = self._count(self.succeed), statuses.count(FAILURE)
        if failures > len(statuses) - needed or (failures and failures >= self._count(self.fail)):
            self.status = FAILURE
        else:
            self.status = SUCCESS if statuses.count(SUCCESS) >= needed else RUNNING
        for child in self.children:
            if child.status is RUNNING:
                if self.status is RUNNING:
                    self.current_child = child
                else:
                    child.stop(INVALID)
        return self.status

    def plan_inside(self, routine: list[Step]) -> bool:
        running = [child for child in self.children if child.status is RUNNING]
        for child in running:
            if child is not running[0]:
                routine.append((self._nothing_was_written, True, None))
            # A child that is run whole could finish before `run` has noted that it took part.
            if not child.plan(routine) or (routine and routine[-1][0] == child._run_whole):
                return False
        return self.status is RUNNING

    def _nothing_was_written(self, agent: Any) -> bool:
        """A running child may write a key that the next one reads, which drops the routine."""
        return self.scope.tree.routine is not None


class _Chooser(Composite):
    """A selector that works out for itself which children to try, and in what order."""

    def try_in_order(self, order: list[int]) -> Status:
        previous = self.current_child
        status, child = FAILURE, None
        for index in order:
            child = self.children[index]
            status = child.run()
            if status is not FAILURE:
                break
        if previous is not None and previous is not child and previous.status is RUNNING:
            previous.stop(INVALID)
        self.current_child = child
        self.status = status
        return status

    def one_for_each_child(self, field: str, values: list[float]) -> list[float]:
        if len(values) != len(self.children):
            raise self.error(f"{len(values)} {field} for {len(self.children)} children")
        return values

    def running_index(self) -> int | None:
        child = self.current_child
        return self.children.index(child) if child is not None and child.status is RUNNING else None


class RandomSelector(_Chooser):
    """Tries its children in a random order, until one does not fail.

    `weights` has a number for each child: twice the weight is twice as likely, and 0 is never.
    """

    weights: list[Annotated[float, Meta(ge=0)]] | None = None
    saved = ("untried",)
    untried = ()  # type: tuple[int, ...]

    def run(self) -> Status:
        self.refresh()
        running = self.running_index()
        if running is None:
            order = self._shuffle()
        else:
            order = [running, *(index for index in self.untried if index < len(self.children))]
        status = self.try_in_order(order)
        if status is RUNNING:
            self.untried = tuple(order[order.index(self.children.index(self.current_child)) + 1 :])
        return status

    def _shuffle(self) -> list[int]:
        weights = self.one_for_each_child("weights", self.weights or [1.0] * len(self.children))
        random = self.scope.tree.context.random
        left, order = [index for index, weight in enumerate(weights) if weight > 0], []
        while left:
            mark = random.random() * sum(weights[index] for index in left)
            for index in left:
                mark -= weights[index]
                if mark < 0:
                    break
            left.remove(index)
            order.append(index)
        return order


class UtilitySelector(_Chooser):
    """Tries its children from the highest score down, until one does not fail.

    `scores` has a number or a reference for each child, and is read every tick. The running child's score
    gets `commitment` added, so that two close scores do not make the guard dither.
    """

    scores: list[float]
    commitment: Annotated[float, Meta(ge=0)] = 0.0

    def run(self) -> Status:
        self.refresh()
        scores = list(self.one_for_each_child("scores", self.scores))
        running = self.running_index()
        if running is not None:
            scores[running] += self.commitment
        return self.try_in_order(sorted(range(len(scores)), key=lambda index: -scores[index]))


class Switch(_Chooser):
    """Runs the child whose entry in `cases` equals `value`, checked every tick.

    One child more than there are cases is the default. With no match and no default, it fails.
    """

    value: Any
    cases: list[Any]

    def run(self) -> Status:
        self.refresh()
        matches = (index for index, case in enumerate(self.cases) if equal(case, self.value))
        index = next(matches, len(self.cases))
        return self.try_in_order([index] if index < len(self.children) else [])


def equal(left: Any, right: Any) -> bool:
    """Equality as JSON sees it, where the position (1, 2) is the list [1, 2]."""
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(equal, left, right))
    return bool(left == right)
