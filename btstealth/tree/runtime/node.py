"""The base of every node type: a node that writes its own part of the function that ticks its tree."""

import contextlib
import functools
import re
import textwrap
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from ..definition.blueprint import Blueprint, NodeRules, NodeType
from ..definition.fields import IMMUTABLE, class_fields, copied, is_same, snake_case
from ..definition.references import is_shared, resolve
from ..status import INVALID, RUNNING, Status
from .code import Code, Tick
from .state import NodeError, Scope, TreeState, Variant

# Past either of these, a branch gets a function of its own, which is compiled when it first runs.
# Python allows 20 nested blocks in a function, and a node may open one.
_MOST_DEPTH, _MOST_NODES = 14, 400
# Up to this many rows are cleared by the function itself.
_MOST_ROWS_CLEARED = 64
NO_CHILD = -1
# Writes what follows a node, given its result if that is known at this point in the code.
Then = Callable[[Status | None], None]


class Layout:
    """A tree's nodes by row, and the slots that a running copy of it starts with."""

    def __init__(self, rows: int) -> None:
        self.nodes: list[CompiledNode] = []
        self.blank: list[Any] = [INVALID] * rows + [""] * rows
        """A status for each row, then a feedback message for each, then whatever the nodes reserve."""
        self.rows = rows
        self.scopes: list[Scope] = []
        self.abortable: list[int] = []
        """The rows that have something to do when they are aborted."""
        self.disposable: list[CompiledNode] = []

    def reserve(self, value: Any) -> int:
        self.blank.append(value)
        return len(self.blank) - 1

    def new_scope(self) -> Scope:
        self.scopes.append(Scope(self.reserve(None)))
        return self.scopes[-1]

    def new_slots(self) -> list[Any]:
        slots = self.blank.copy()
        for scope in self.scopes:
            slots[scope.slot] = {}
        return slots

    def abortable_in(self, start: int, end: int) -> list[int]:
        return self.abortable[bisect_left(self.abortable, start) : bisect_left(self.abortable, end)]

    def stop(self, tree: TreeState, start: int, end: int) -> None:
        """Abort whatever is running in these rows, and forget their results."""
        slots = tree.slots
        for row in self.abortable_in(start, end) if self.abortable else ():
            if slots[row] is not INVALID:
                self.nodes[row].abort(tree)
        slots[start:end] = self.blank[start:end]

    def recover(self, tree: TreeState) -> None:
        """After a tick that raised, abort the nodes that it started and their parents know nothing of."""
        tree.context.wake()
        slots = tree.slots
        for parent in self.nodes:
            status, current = slots[parent.row], parent.current_child(tree)
            for child in parent.children:
                may_run = status is RUNNING and (parent.concurrent or child is current)
                if slots[child.row] is not INVALID and (
                    status is INVALID or (slots[child.row] is RUNNING and not may_run)
                ):
                    self.stop(tree, child.row, child.end)


class CompiledNode(NodeRules):
    """One row of a tree, shared by every agent that runs it. Annotated attributes are its fields.

    `logic` is its tick, as Python that leaves a status in `result`. It can use `tree`, `agent`,
    `context` and these placeholders; any other `$name` is a local variable:

        $status, $feedback   its status before this tick, and its feedback message
        $seconds, $started   any of its fields, and anything in `saved` or `scratch`
        $node                this object, for whatever is better said in a method
        $child               on a line of its own: tick the last child, which sets `result`
        $stop_children       on a line of its own: abort the children
        $restless            on a line of its own: the next tick will differ, so the agent may not sleep

    A node that needs more overrides `emit`.
    """

    logic: ClassVar[str] = ""
    outcomes: ClassVar[tuple[tuple[str, Status | None], ...]] = (("", None),)
    """If `logic` ends in a choice of known results: each branch's opening line, and its result."""
    saved: ClassVar[dict[str, Any]] = {}
    """Its state between ticks, with the starting values."""
    scratch: ClassVar[dict[str, Any]] = {}
    """State that is not saved, since `refresh` works it out."""
    fields_in_slots: ClassVar[bool] = True
    """False for a node whose `take` keeps the values of its fields elsewhere."""
    looks_like: ClassVar[type | None] = None
    """The py_trees class that displays take it for. `shown_memory` or `shown_policy` may go with it."""

    def __init__(self, layout: Layout, blueprint: Blueprint, parent: "CompiledNode | None") -> None:
        self.layout, self.blueprint, self.parent = layout, blueprint, parent
        self.scope: Scope = parent.inner_scope if parent else layout.new_scope()
        self.inner_scope: Scope = self.scope
        self.children: list[CompiledNode] = []
        self.index = len(parent.children) if parent else 0
        """Its place among its parent's children."""
        self.row = self.end = len(layout.nodes)
        """Its branch is the rows from `row` up to, but not including, `end`."""
        self.slot = {"status": self.row, "feedback": layout.rows + self.row}
        self.shared_keys = [key for key in blueprint.keys if is_shared(key)]
        self.mutable_fields = [
            name for name, it in blueprint.constants.items() if isinstance(it, list | dict | set)
        ]
        self._ticks: dict[Variant, Tick] = {}
        for name, value in (self.saved | self.scratch).items():
            self.slot[name] = layout.reserve(value)
        varying = (*self.mutable_fields, *(field.attribute for field, _ in blueprint.references))
        for name in varying if self.fields_in_slots else ():
            self.slot[f".{name}"] = layout.reserve(None)
        if self.scratch or varying:
            self.slot["stale"] = layout.reserve(True)
            for key in blueprint.keys:
                self.scope.readers.setdefault(key, []).append(self.slot["stale"])
        if self.is_abortable():
            layout.abortable.append(self.row)
        layout.nodes.append(self)

    @classmethod
    def as_node_type(cls) -> NodeType:
        owners = [it for it in reversed(cls.__mro__) if issubclass(it, CompiledNode)][1:]
        return NodeType.of(snake_case(cls.__name__), cls, cls, class_fields(owners), slots=cls.slots)

    # What a node type may override.

    def emit(self, code: Code) -> None:
        self.write(code, self.logic)

    def is_abortable(self) -> bool:
        return type(self).abort is not CompiledNode.abort

    def abort(self, tree: TreeState) -> None:
        """Its parent has stopped it. It has a status, though maybe not RUNNING."""

    def pause(self, tree: TreeState, paused: bool) -> None:
        """The tree was suspended or resumed while this node was running."""

    def prepare(self, tree: TreeState) -> None:
        """For a node in `layout.disposable`: the tree has been built to run alone."""

    def release(self, tree: TreeState) -> None:
        """For a node in `layout.disposable`: the tree's state is about to be dropped."""

    def current_child(self, tree: TreeState) -> "CompiledNode | None":
        """The child at which its last tick ended."""
        slots = tree.slots
        if "current" in self.slot:
            index = slots[self.slot["current"]]
            return None if index == NO_CHILD or slots[self.row] is INVALID else self.children[index]
        for child in reversed(self.children):
            if slots[child.row] is not INVALID:
                return child
        return None

    def set_current_child(self, tree: TreeState, child: "CompiledNode") -> None:
        if "current" in self.slot:
            tree.slots[self.slot["current"]] = child.index

    def view_children(self, tree: TreeState) -> list[Any]:
        return [tree.view(child.row) for child in self.children]

    def get_state(self, tree: TreeState) -> dict[str, Any]:
        """What differs from a node that has never run."""
        state = {}
        for name, start in self.saved.items():
            if not is_same(value := tree.slots[self.slot[name]], start):
                state[name] = value
        return state

    def needed_state(self) -> frozenset[str]:
        """The names that its code may expect to find in its state while it runs."""
        return frozenset()

    def set_state(self, tree: TreeState, state: dict[str, Any]) -> None:
        for name, start in self.saved.items():
            tree.slots[self.slot[name]] = state.get(name, start)

    def take(self, tree: TreeState, values: dict[str, Any]) -> None:
        """Receive the new values of the fields that hold references."""
        for name, value in values.items():
            tree.slots[self.slot[f".{name}"]] = value

    def refresh(self, tree: TreeState) -> None:
        """Bring the fields up to date. Called before its first tick, and when a key of theirs changes."""
        slots = tree.slots
        for name in self.mutable_fields if self.fields_in_slots else ():  # each agent gets a copy
            if slots[self.slot[f".{name}"]] is None:
                slots[self.slot[f".{name}"]] = copied(self.blueprint.constants[name])
        # The guard's and the squad's blackboards can change at any time.
        for key in self.shared_keys if tree.context.rests_until else ():
            board, name = self.scope.locate(tree, key)
            if type(tree.context.depend_on(board).get(name)) not in IMMUTABLE:
                tree.context.wake()
        try:
            values = self.blueprint.read_references(self._reader(tree))
        except ValueError as error:
            raise self.error(tree, str(error)) from None
        slots[self.slot["stale"]] = bool(self.shared_keys)
        self.take(tree, values)

    # What its methods can use.

    def _reader(self, tree: TreeState) -> Callable[[str], Any]:
        if self.shared_keys:
            return functools.partial(self.scope.read, tree)
        values: dict[str, Any] = tree.slots[self.scope.slot]
        return values.get

    def field(self, tree: TreeState, name: str) -> Any:
        slot = self.slot.get(f".{name}")
        return self.blueprint.constants[name] if slot is None else tree.slots[slot]

    def written_fields(self, tree: TreeState) -> dict[str, Any]:
        """The fields that were written for it, with references resolved, as a `Visit` shows them."""
        if not self.blueprint.references:
            return self._fixed_fields
        fields: dict[str, Any] = self._fixed_fields.copy()
        for field, written in self.blueprint.references:
            fields[field.name] = copied(resolve(written, self._reader(tree)))
        return fields

    @functools.cached_property
    def _fixed_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = resolve(self.blueprint.written, str)
        return fields

    def path(self) -> str:
        """The names of the nodes from the tree down to this one."""
        return f"{self.parent.path()}/{self.blueprint.name}" if self.parent else self.blueprint.name

    @functools.cached_property
    def active_path(self) -> str:
        """As `path`, without the tree and the unnamed nodes on the way."""
        names, node = [self.blueprint.name] if self.row else [], self.parent
        while node and node.row:
            names += [node.blueprint.name] if node.blueprint.named else []
            node = node.parent
        return "/".join(reversed(names))

    def error(self, tree: TreeState, cause: str | Exception) -> NodeError:
        if isinstance(cause, NodeError):
            return cause
        said = cause if isinstance(cause, str) else f"{type(cause).__name__}: {cause}"
        error = NodeError(tree.context.name, tree.context.clock.tick, tree.name, self.path(), self.row, said)
        if isinstance(cause, Exception):
            error.__cause__ = cause
        return error

    def call_hook(self, tree: TreeState, hook: Callable[..., object], *arguments: Any) -> None:
        """Call the game's code where an exception must not keep other nodes from their own hooks."""
        try:
            hook(*arguments)
        except Exception as error:
            tree.deferred = tree.deferred or self.error(tree, error)

    def stop_children(self, tree: TreeState, first: int = 0, last: int = -1) -> None:
        if self.children[first : first + 1]:
            self.layout.stop(tree, self.children[first].row, self.children[last].end)

    def tick(self, variant: Variant) -> Tick:
        """The function that ticks this branch."""
        if variant not in self._ticks:
            code = Code(variant, self.row)
            self.write(code, "slots = tree.slots\nagent = tree.agent\ncontext = tree.context")
            self.emit_function(code)
            self._ticks[variant] = code.function()
        return self._ticks[variant]

    # Writing the function.

    def emit_function(self, code: Code) -> None:
        with self.block(code, "try:"):
            self._emit_whole(code)
        self.write(
            code,
            "except BaseException as error:\n    $node.on_error(tree, error, $rows)",
            rows=code.constant(code.rows),
        )
        if self.row:
            self.write(code, "return result")

    def on_error(self, tree: TreeState, error: BaseException, rows: list[int]) -> None:
        """Raise what the function caught, in the name of the node whose line it came from."""
        if isinstance(error, Exception) and error.__traceback__:
            raise self.layout.nodes[rows[error.__traceback__.tb_lineno - 1]].error(tree, error)
        raise error

    def _emit_whole(self, code: Code, then: Then | None = None) -> None:
        code.depth, code.nodes_written = code.depth + 1, code.nodes_written + 1
        if code.variant is Variant.TRACED:
            self.write(code, "tree.tracer.enter($node.row, $status, $node.written_fields(tree))")
        if "stale" in self.slot:
            self.write(code, "if $stale:\n    $node.refresh(tree)")
        self.emit(code)
        for test, status in self.outcomes:
            with self.block(code, test) if test else contextlib.nullcontext():
                self._emit_ending(code, status)
                if then:
                    code.depth -= 1
                    then(status)
                    code.depth += 1
        code.depth -= 1

    def _emit_ending(self, code: Code, status: Status | None) -> None:
        self.write(code, f"$status = result = {status.name}" if status else "$status = result")
        if code.variant is Variant.TRACED:
            self.write(code, "tree.tracer.leave($node.row, result, $feedback)")
        if code.variant >= Variant.COUNTED:
            self.write(code, "for results in tree.tallies:\n    results[$node.blueprint].add(result._value_)")

    def write(self, code: Code, template: str, /, **snippets: object) -> None:
        """Add a template's lines. `snippets` are code, to put in place of the placeholders of their names."""
        for indent, pieces in _parse(template):
            if len(pieces) == 3 and not pieces[0] and not pieces[2]:
                with code.indented(indent):
                    getattr(self, f"emit_{pieces[1]}")(code)
                continue
            line = list(pieces)
            for at in range(1, len(line), 2):
                line[at] = str(snippets[line[at]]) if line[at] in snippets else self.snippet(code, line[at])
            code.add(self.row, indent + "".join(line))

    @contextlib.contextmanager
    def block(self, code: Code, opening: str, /, **snippets: object) -> Iterator[None]:
        self.write(code, opening, **snippets)
        with code.indented():
            yield

    def snippet(self, code: Code, name: str) -> str:
        if name in self.slot:
            return code.slot(self.slot[name])
        if name == "node":
            return code.constant(self)
        if name in self.blueprint.constants or f".{name}" in self.slot:
            return self.field_snippet(code, name)
        return f"{name}_{code.depth}"

    def field_snippet(self, code: Code, name: str) -> str:
        slot = self.slot.get(f".{name}")
        return code.constant(self.blueprint.constants[name]) if slot is None else code.slot(slot)

    def emit_restless(self, code: Code) -> None:
        if code.variant is not Variant.ALONE:
            code.add(self.row, "context.rests_until = 0.0")

    def emit_child(self, code: Code, index: int | str = -1, then: Then | None = None) -> None:
        """Tick a child. `index` is a number, or the code that gives one. `then` writes what follows."""
        if isinstance(index, int) and code.depth < _MOST_DEPTH and code.nodes_written < _MOST_NODES:
            self.children[index]._emit_whole(code, then)
        else:
            call = "result = $node.children[$index].tick($variant)(tree)"
            self.write(code, call, index=index, variant=code.constant(code.variant))
            if then:
                then(None)

    def emit_stop_children(self, code: Code, first: int = 0) -> None:
        """Abort the children from index `first` on."""
        start, end = self.children[first].row if first < len(self.children) else self.end, self.end
        if end - start > _MOST_ROWS_CLEARED or self.layout.abortable_in(start, end):
            self.write(code, "$node.stop_children(tree, $first)", first=first)
        elif end - start > 6:
            rows, blank = code.constant(slice(start, end)), code.constant((INVALID,) * (end - start))
            self.write(code, "slots[$rows] = $blank", rows=rows, blank=blank)
        else:
            for row in range(start, end):
                code.add(self.row, f"{code.slot(row)} = INVALID")


@functools.lru_cache(maxsize=1024)
def _parse(template: str) -> list[tuple[str, list[str]]]:
    """Each line's indent, and its text split so that every second piece is a placeholder's name."""
    lines = [line for line in textwrap.dedent(template).splitlines() if line.strip()]
    return [(line[: -len(line.lstrip())], re.split(r"\$(\w+)", line.lstrip())) for line in lines]
