"""Nodes that change when their child runs, or what its result means."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

import py_trees
from msgspec import Meta

from ..definition.blueprint import EITHER, Blueprint, Endings
from ..definition.fields import IMMUTABLE, Count, Key, Seconds, TreeName, is_same
from ..definition.references import is_shared
from ..runtime.code import Code
from ..runtime.node import CompiledNode, Layout
from ..runtime.state import TreeState
from ..status import FAILURE, RUNNING, SUCCESS, Status

Result = Literal["success", "failure"]


class _Decorator(CompiledNode):
    category = "decorator"
    slots: ClassVar[tuple[str, ...]] = ("child",)
    looks_like = py_trees.decorators.Decorator


class Invert(_Decorator):
    """Fails when its child succeeds, and succeeds when it fails."""

    logic = """
        $child
        if result is not RUNNING:
            result = SUCCESS if result is FAILURE else FAILURE
    """

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        return frozenset(SUCCESS if ending is FAILURE else FAILURE for ending in below[0])


class Force(_Decorator):
    """Runs its child, and returns `result` when the child finishes, whether it succeeded or failed."""

    result: Result = "success"
    logic = """
        $child
        if result is not RUNNING:
            result = SUCCESS if $result == "success" else FAILURE
    """

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        result = node.constants.get("result")
        return frozenset({Status[result.upper()]} if below[0] else ()) if result else EITHER


class _Loop(_Decorator):
    """Starts its child again, on the next tick, each time that it gives the result `again`."""

    again: ClassVar[Status]
    times: Count | None = None
    saved = {"passes": 0}
    logic = """
        if $status is not RUNNING:
            $passes = 0
        $child
        if result is $again:
            $restless
            $passes += 1
            if $times is None or $passes < $times:
                tree.carry_timer_over()
                result = RUNNING
    """

    def emit(self, code: Code) -> None:
        self.write(code, self.logic, again=self.again.name)

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        return below[0] - {cls.again} if node.constants.get("times", 1) is None else below[0]


class Repeat(_Loop):
    """Runs its child again each time it succeeds, `times` in all or for ever. Fails when it fails."""

    again = SUCCESS


class Retry(_Loop):
    """Runs its child again each time it fails, for `times` tries in all or for ever."""

    again = FAILURE


class Until(_Decorator):
    """Runs its child again and again until it gives `result`, then succeeds."""

    result: Result = "success"
    saved = _Loop.saved

    def emit(self, code: Code) -> None:
        again = f"(FAILURE if {self.snippet(code, 'result')} == 'success' else SUCCESS)"
        self.write(code, _Loop.logic, again=again, times=None)
        self.write(code, "if result is not RUNNING:\n    result = SUCCESS")

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        return frozenset({SUCCESS})


class ForEach(_Decorator):
    """Runs its child for each of `items`, with the item in the key `as`. Fails when the child fails.

    It moves on to the next item in the same tick. An empty list runs nothing and succeeds. With `ping_pong`,
    it then comes back through the items between the last and the first.
    """

    items: list[Any]
    as_: Key = "item"
    mode: Literal["loop", "ping_pong"] = "loop"
    saved = {"position": 0}
    # Whether the key may have come to hold something other than the item.
    scratch = {"due": True}
    why_skipped = "has no item for it"
    logic = """
        if $status is not RUNNING:
            $position, $due = 0, True
        while not $due or $node.offer_item(tree):
            $child
            if result is not SUCCESS:
                break
            $restless
            $position, $due = $position + 1, True
        else:
            result = SUCCESS
    """

    def __init__(self, layout: Layout, blueprint: Blueprint, parent: CompiledNode | None) -> None:
        super().__init__(layout, blueprint, parent)
        self.key = blueprint.constants["as_"]
        self.scope.readers.setdefault(self.key, []).append(self.slot["due"])

    def refresh(self, tree: TreeState) -> None:
        super().refresh(tree)
        tree.slots[self.slot["due"]] = True

    def offer_item(self, tree: TreeState) -> bool:
        """Put the current item in its key. False if there is none left."""
        items, position = self.field(tree, "items"), tree.slots[self.slot["position"]]
        turns_back = self.field(tree, "mode") == "ping_pong" and len(items) > 1
        stops = 2 * len(items) - 2 if turns_back else len(items)
        if position >= stops:
            if not stops or tree.slots[self.children[0].row] is RUNNING:
                self.stop_children(tree)
            return False
        item = items[position if position < len(items) else stops - position]
        # Writing a list is always a change, so one that is there already is left alone.
        if type(item) in IMMUTABLE or not is_same(self.scope.read(tree, self.key), item):
            self.scope.write(tree, self.key, item)
        elif is_shared(self.key):
            tree.context.wake()
        tree.slots[self.slot["due"]] = is_shared(self.key)
        return True


class Timeout(_Decorator):
    """Aborts its child and fails if the child is still running after `seconds`."""

    seconds: Seconds
    saved = {"started": 0.0}
    why_skipped = "ran out of time"
    logic = """
        if $status is RUNNING and tree.has_elapsed($started, $seconds):
            $feedback = "timed out after %g s" % $seconds
            $stop_children
            result = FAILURE
        else:
            if $status is not RUNNING:
                $started = tree.start_timer()
                $feedback = ""
            $child
    """


class Delay(_Decorator):
    """Waits for `seconds`, then runs its child."""

    seconds: Seconds
    saved = {"started": 0.0}
    why_skipped = "is still waiting"
    logic = """
        if $status is not RUNNING:
            $started = tree.start_timer()
            $stop_children
        if $child_status is RUNNING or tree.has_elapsed($started, $seconds):
            $child
        else:
            result = RUNNING
    """

    def emit(self, code: Code) -> None:
        self.write(code, self.logic, child_status=code.slot(self.children[0].row))

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        return below[0]


class Cooldown(_Decorator):
    """Runs its child, then fails without running it for `seconds` after it finishes or is aborted.

    With `after` set to "success", a child that failed or was aborted may run again at once.
    """

    seconds: Seconds
    after: Literal["any", "success"] = "any"
    saved = {"ended": None}
    why_skipped = "is cooling down"
    logic = """
        if $status is not RUNNING and $ended is not None and not tree.is_past($ended + $seconds):
            $feedback = "cooling down"
            $stop_children
            result = FAILURE
        else:
            $feedback = ""
            $child
            if result is SUCCESS or (result is FAILURE and $after == "any"):
                $restless
                $ended = tree.now
    """

    def abort(self, tree: TreeState) -> None:
        if tree.slots[self.row] is RUNNING and self.field(tree, "after") != "success":
            tree.slots[self.slot["ended"]] = tree.now


class Once(_Decorator):
    """Runs its child to completion once. After that, returns the same result, or `then`, without running it.

    A run that is aborted does not count.
    """

    then: Result | None = None
    saved = {"outcome": RUNNING}
    why_skipped = "has run it already"
    logic = """
        if $outcome is RUNNING:
            $child
            $outcome = result
        else:
            $stop_children
            result = $outcome if $then is None else SUCCESS if $then == "success" else FAILURE
    """


class Chance(_Decorator):
    """Runs its child with this `probability`, drawn each time it starts; otherwise fails."""

    probability: Annotated[float, Meta(ge=0, le=1)]
    why_skipped = "drew against it"
    logic = """
        if $status is RUNNING or $node.draws_for_it(tree):
            $child
        else:
            $stop_children
            result = FAILURE
    """

    def draws_for_it(self, tree: TreeState) -> bool:
        tree.context.wake()
        return bool(tree.context.random.random() < self.field(tree, "probability"))

    @classmethod
    def unreachable(cls, node: Blueprint, below: list[Endings]) -> Iterator[tuple[Blueprint, str]]:
        for child in node.children if node.constants.get("probability") == 0 else ():
            yield child, "its chance never picks it"


class While(_Decorator):
    """Runs its child while `condition` holds. When the condition fails, it aborts the child and fails."""

    slots = ("condition", "child")
    carry_on, concurrent = SUCCESS, True

    def emit(self, code: Code) -> None:
        self.emit_child(code, 0)
        with self.block(code, "if result is FAILURE:"):
            self.emit_stop_children(code, 1)
        self.write(
            code,
            """
            else:
                $child
                if result is not RUNNING and $condition is RUNNING:
                    $node.stop_children(tree, 0, 0)
            """,
            condition=code.slot(self.children[0].row),
        )


class Subtree(_Decorator):
    """Runs another tree, with its own blackboard. `args` sets its parameters, and keeps them up to date."""

    slots = ()
    tree: TreeName
    args: dict[str, Any] = {}  # each node gets a copy
    # Whether the subtree's parameters may have come to differ from the arguments that were passed.
    scratch = {"overwritten": True, "passed": {}}
    logic = """
        if $overwritten and $status is not RUNNING:
            $node.pass_arguments(tree)
        $child
    """

    def __init__(self, layout: Layout, blueprint: Blueprint, parent: CompiledNode | None) -> None:
        super().__init__(layout, blueprint, parent)
        self.inner_scope = layout.new_scope()
        for name in blueprint.subtree.params:
            self.inner_scope.readers[name] = [self.slot["overwritten"]]

    def refresh(self, tree: TreeState) -> None:
        super().refresh(tree)
        tree.slots[self.slot["overwritten"]] = True
        if tree.slots[self.row] is RUNNING:
            self.pass_arguments(tree)

    def pass_arguments(self, tree: TreeState) -> None:
        """All of them on entry; after that only those that change, so the subtree's own writes stand."""
        slots, is_running = tree.slots, tree.slots[self.row] is RUNNING
        try:
            arguments = self.blueprint.subtree.check_args(self.field(tree, "args"))
        except ValueError as error:
            slots[self.slot["stale"]] = True
            raise self.error(tree, str(error)) from None
        held = slots[self.slot["passed"] if is_running else self.inner_scope.slot]
        for name, value in arguments.items():
            if name not in held or not is_same(held[name], value):
                self.inner_scope.write(tree, name, value)
        slots[self.slot["passed"]] = arguments
        slots[self.slot["overwritten"]] = is_running or not IMMUTABLE.issuperset(
            map(type, arguments.values())
        )

    def get_state(self, tree: TreeState) -> dict[str, Any]:
        board = tree.slots[self.inner_scope.slot]
        return {"blackboard": board, "passed": tree.slots[self.slot["passed"]]} if board else {}

    def set_state(self, tree: TreeState, state: dict[str, Any]) -> None:
        tree.slots[self.inner_scope.slot] = state.get("blackboard", {})
        tree.slots[self.slot["passed"]] = state.get("passed", {})

    @classmethod
    def endings(cls, node: Blueprint, below: list[Endings]) -> Endings:
        return below[0]
