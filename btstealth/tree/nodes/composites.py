"""Nodes that choose among several children."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated, Any, ClassVar, Literal

import py_trees
from msgspec import Meta

from ..definition.blueprint import Blueprint, Endings
from ..definition.fields import IMMUTABLE, Count
from ..runtime.code import Code
from ..runtime.node import NO_CHILD, CompiledNode, Layout
from ..runtime.state import TreeState
from ..status import FAILURE, RUNNING, SUCCESS, Status

_MOST_UNROLLED = 32


class _Composite(CompiledNode):
    """`$current` is the index of the child at which its last tick ended."""

    category = "composite"
    slots = ("children",)
    looks_like: ClassVar[type] = py_trees.composites.Composite

    def __init__(self, layout: Layout, blueprint: Blueprint, parent: CompiledNode | None) -> None:
        super().__init__(layout, blueprint, parent)
        self.slot["current"] = layout.reserve(NO_CHILD)

    def each_child(self, code: Code, first: str = "", otherwise: str = "pass") -> Iterator[int | str]:
        """Write a loop over the children from index `first`, and the line to run if no `break` leaves it.

        A short loop is unrolled, and yields each index. A long one yields the variable that holds it.
        """
        count = len(self.children)
        if count > _MOST_UNROLLED:
            with self.block(code, f"for $index in range(max({first or 0}, 0), {count}):"):
                yield self.snippet(code, "index")
            self.write(code, f"else:\n    {otherwise}")
            return
        with self.block(code, "while True:"):
            for index in range(count):
                may_skip = first and index < count - 1
                with self.block(code, f"if {first} <= {index}:") if may_skip else contextlib.nullcontext():
                    yield index
            self.write(code, f"{otherwise}\nbreak")

    def child_status(self, code: Code, index: int | str) -> str:
        if isinstance(index, int):
            return code.slot(self.children[index].row)
        return f"slots[{code.constant(self)}.children[{index}].row]"

    def emit_stop_after(self, code: Code, index: int | str) -> None:
        if isinstance(index, int):
            self.emit_stop_children(code, index + 1)
        else:
            self.write(code, "$node.stop_children(tree, $index + 1, $current)", index=index)


class _Chain(_Composite):
    """Runs children in order for as long as they give `carry_on`."""

    carry_on: ClassVar[Status]
    memory: bool
    drops_disabled = True

    def emit(self, code: Code) -> None:
        first, count = "", len(self.children)
        if self.blueprint.constants.get("memory", True):
            first = self.snippet(code, "first")
            self.write(code, "$first = $current if $status is RUNNING and $memory else 0")
        if not count:
            self.write(code, f"result = {self.carry_on.name}")
        for index in self.each_child(code, first, otherwise=f"$current = {count - 1}"):
            self.emit_child(code, index, None if index == count - 1 else partial(self._emit_end, code, index))

    def _emit_end(self, code: Code, index: int | str, known: Status | None) -> None:
        """End at this child unless it says to carry on, and abort any later one that had the turn."""
        if known is self.carry_on:
            return
        with (
            contextlib.nullcontext() if known else self.block(code, f"if result is not {self.carry_on.name}:")
        ):
            with self.block(code, "if $current != $index:", index=index):
                with self.block(code, "if $current > $index:", index=index):
                    self.emit_stop_after(code, index)
                self.write(code, "$current = $index", index=index)
            self.write(code, "break")

    @classmethod
    def unreachable(cls, node: Blueprint, below: list[Endings]) -> Iterator[tuple[Blueprint, str]]:
        never = "succeeds" if cls.carry_on is SUCCESS else "fails"
        for index, endings in enumerate(below[:-1]):
            if cls.carry_on not in endings:
                yield node.children[index + 1], f"{node.children[index].name!r} before it never {never}"
                return

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        endings: Endings = frozenset()
        for child_endings in below:
            endings |= child_endings - {cls.carry_on}
            if cls.carry_on not in child_endings:
                return endings
        return endings | {cls.carry_on}

    @classmethod
    def remembers(cls, fields: Mapping[str, Any]) -> bool:
        return bool(fields.get("memory", cls.memory))

    def shown_memory(self, tree: TreeState) -> bool:
        return bool(self.field(tree, "memory"))


class Sequence(_Chain):
    """Runs its children in order, until one fails. Succeeds when all have succeeded.

    With `memory` it resumes its running child; without, it starts from the first child every tick.
    """

    carry_on = SUCCESS
    memory: bool = True
    looks_like = py_trees.composites.Sequence

    def emit(self, code: Code) -> None:
        # py_trees' sequence stops its finished children when it starts again. Only its behaviours can tell.
        if any(self.row < stock.row < self.end for stock in self.layout.disposable):
            self.write(code, "if $status is not RUNNING:\n    $stop_children")
        super().emit(code)


class Selector(_Chain):
    """Tries its children in order, until one does not fail. Fails when all have failed.

    It rechecks the earlier children every tick, and they abort a later one, unless it has `memory`.
    """

    carry_on = FAILURE
    memory: bool = False
    looks_like = py_trees.composites.Selector
    why_another = "took an earlier branch, which comes first"


class SuccessOnCount(py_trees.common.ParallelPolicy.Base):
    """The policy that a `parallel` shows to py_trees when it has none of py_trees' own."""


class Parallel(_Composite):
    """Runs all its unfinished children every tick, until enough have succeeded; then aborts the rest.

    It fails once too few are left to succeed, or sooner if `fail` children have failed.
    """

    succeed: Literal["all", "one"] | Count = "all"
    fail: Literal["all", "one"] | Count = "all"
    concurrent = drops_disabled = True
    looks_like = py_trees.composites.Parallel
    why_skipped = "has its result already"

    def emit(self, code: Code) -> None:
        self.write(code, "if $status is not RUNNING:\n    $stop_children\n$successes = $failures = 0")
        self.write(code, f"$ran = {NO_CHILD}")
        for index in self.each_child(code):
            self.write(code, "result = $last", last=self.child_status(code, index))
            with self.block(code, "if result is RUNNING or result is INVALID:"):
                self.emit_child(code, index)
                self.write(code, "$ran = $index", index=index)
            self.write(
                code,
                """
                if result is RUNNING:
                    $current = $index
                elif result is SUCCESS:
                    $successes += 1
                else:
                    $failures += 1
                """,
                index=index,
            )
        self.write(
            code,
            """
            if $failures > $count - $needed or ($failures and $failures >= $fatal):
                result = FAILURE
            else:
                result = SUCCESS if $successes >= $needed else RUNNING
            if result is not RUNNING:
                $current = $ran
                if $successes + $failures < $count:
                    $node.stop_running(tree)
            """,
            count=len(self.children),
            needed=self._number(code, "succeed"),
            fatal=self._number(code, "fail"),
        )

    def _number(self, code: Code, field: str) -> str:
        words = {"one": 1, "all": len(self.children)}
        if (written := self.blueprint.constants.get(field)) is not None:
            return code.constant(words.get(written, written))
        value = self.field_snippet(code, field)
        return f"{code.constant(words)}.get({value}, {value})"

    def stop_running(self, tree: TreeState) -> None:
        for index, child in enumerate(self.children):
            if tree.slots[child.row] is RUNNING:
                self.stop_children(tree, index, index)

    @classmethod
    def faults(cls, node: Blueprint) -> Iterator[tuple[str, str]]:
        for field in ("succeed", "fail"):
            count = node.constants.get(field)
            if isinstance(count, int) and count > node.written_children:
                yield field, f"{count} is more than its {node.written_children} children"

    def shown_policy(self, tree: TreeState) -> py_trees.common.ParallelPolicy.Base:
        # py_trees' SuccessOnOne fails as soon as any child does, and ticks finished children again.
        on_all = self.field(tree, "succeed") == "all"
        return py_trees.common.ParallelPolicy.SuccessOnAll() if on_all else SuccessOnCount(True)


class _Chooser(_Composite):
    """A selector that works out for itself which children to try, and in what `order`."""

    order: ClassVar[str] = "$node.choose(tree, $running)"

    def emit(self, code: Code) -> None:
        self.write(
            code,
            f"""
            if $status is RUNNING:
                $running = $current
            else:
                $running = {NO_CHILD}
                $stop_children
            result = FAILURE
            $index = {NO_CHILD}
            for $index in {self.order}:
            """,
        )
        with code.indented():
            if len(self.children) > _MOST_UNROLLED:
                self.emit_child(code, self.snippet(code, "index"))
            else:
                for index in range(len(self.children)):
                    with self.block(code, f"{'elif' if index else 'if'} $index == {index}:"):
                        self.emit_child(code, index)
            self.write(code, "if result is not FAILURE:\n    break")
        self.write(
            code,
            """
            if $running != $index:
                $node.moved_on(tree, $running)
            $current = $index
            """,
        )

    def moved_on(self, tree: TreeState, running: int) -> None:
        if self.is_running(tree, running):
            self.stop_children(tree, running, running)

    def is_running(self, tree: TreeState, index: int) -> bool:
        return index != NO_CHILD and tree.slots[self.children[index].row] is RUNNING

    def entries(self, tree: TreeState) -> list[float]:
        values = self.field(tree, self.one_for_each_child)
        if len(values) != len(self.children):
            raise self.error(
                tree, f"{len(values)} {self.one_for_each_child} for {len(self.children)} children"
            )
        return list(values)

    @classmethod
    def faults(cls, node: Blueprint, spare: int = 0) -> Iterator[tuple[str, str]]:
        field, children = cls.one_for_each_child, node.written_children
        values = node.written.get(field)
        if isinstance(values, list | tuple) and not children - spare <= len(values) <= children:
            yield field, f"{len(values)} {field} for {children} children"


class RandomSelector(_Chooser):
    """Tries its children in a random order, until one does not fail.

    `weights` has a number for each child: twice the weight is twice as likely, and 0 is never.
    """

    weights: list[Annotated[float, Meta(ge=0, description="A relative chance")]] | None = None
    one_for_each_child = "weights"
    saved = {"untried": ()}
    order = "($order := $node.choose(tree, $running))"
    why_another = "drew another branch"

    def emit(self, code: Code) -> None:
        super().emit(code)
        self.write(code, "if result is RUNNING:\n    $untried = tuple($order[$order.index($index) + 1 :])")

    def choose(self, tree: TreeState, running: int) -> list[int]:
        if self.is_running(tree, running):
            return [running, *(it for it in tree.slots[self.slot["untried"]] if it < len(self.children))]
        tree.context.wake()
        weights = self.entries(tree) if self.field(tree, "weights") else [1.0] * len(self.children)
        left, order = [index for index, weight in enumerate(weights) if weight > 0], []
        while left:
            mark = tree.context.random.random() * sum(weights[index] for index in left)
            for index in left:
                mark -= weights[index]
                if mark < 0:
                    break
            left.remove(index)
            order.append(index)
        return order

    @classmethod
    def unreachable(cls, node: Blueprint, below: list[Endings]) -> Iterator[tuple[Blueprint, str]]:
        for child, weight in zip(node.children, node.constants.get("weights") or [], strict=False):
            if weight == 0:
                yield child, "its random_selector never picks it"


class UtilitySelector(_Chooser):
    """Tries its children from the highest score down, until one does not fail.

    `scores` has a number or a reference for each child, and is read every tick. The running child's score
    gets `commitment` added, so that two close scores do not make the guard dither.
    """

    scores: list[float]
    commitment: Annotated[float, Meta(ge=0, description="A bonus to a score")] = 0.0
    one_for_each_child = "scores"
    why_another = "chose another branch, with scores = {scores}"

    def choose(self, tree: TreeState, running: int) -> list[int]:
        scores = self.entries(tree)
        if self.is_running(tree, running):
            scores[running] += self.field(tree, "commitment")
        return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)


class Switch(_Chooser):
    """Runs the child whose entry in `cases` equals `value`, which is checked every tick.

    An extra last child is the default. With no match and no default, it fails.
    """

    value: Any
    cases: list[Any]
    one_for_each_child, new_entry = "cases", None
    scratch = {"matches": ()}
    order = "$matches"
    why_another = "chose another branch, with value = {value}"

    def refresh(self, tree: TreeState) -> None:
        super().refresh(tree)
        value, cases = self.field(tree, "value"), self.field(tree, "cases")
        index = next((index for index, case in enumerate(cases) if equal(case, value)), len(cases))
        tree.slots[self.slot["matches"]] = (index,) if index < len(self.children) else ()
        if type(value) not in IMMUTABLE:  # it may be changed in place
            tree.slots[self.slot["stale"]] = True
            tree.context.wake()

    @classmethod
    def faults(cls, node: Blueprint, spare: int = 1) -> Iterator[tuple[str, str]]:
        return super().faults(node, spare)

    @classmethod
    def unreachable(cls, node: Blueprint, below: list[Endings]) -> Iterator[tuple[Blueprint, str]]:
        cases = node.constants.get("cases") or []
        for at, child in enumerate(node.children[: len(cases)]):
            if cases.index(cases[at]) < at:
                yield child, "its switch never picks it"


def equal(left: Any, right: Any) -> bool:
    """Equality as JSON sees it, where the position (1, 2) is the list [1, 2]."""
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(equal, left, right))
    return bool(left == right)
