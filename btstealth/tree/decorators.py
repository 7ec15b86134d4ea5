"""Nodes that change when their child runs, or what its result means."""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from .fields import Count, Key, Seconds, TreeName, is_same
from .node import Decorator, Node, Step
from .references import Scope
from .status import FAILURE, INVALID, RUNNING, SUCCESS, Status

Result = Literal["success", "failure"]
RESULTS = {"success": SUCCESS, "failure": FAILURE}


class _Stateless(Decorator):
    """A decorator whose result depends on nothing but its child's."""

    def plan_inside(self, routine: list[Step]) -> bool:
        return self.decorated.plan(routine)


class Invert(_Stateless):
    """Fails when its child succeeds, and succeeds when it fails."""

    def run(self) -> Status:
        status = self.run_child()
        self.status = RUNNING if status is RUNNING else SUCCESS if status is FAILURE else FAILURE
        return self.status


class Force(_Stateless):
    """Gives `result` when its child finishes, however that went."""

    result: Result = "success"

    def run(self) -> Status:
        self.refresh()
        self.status = RUNNING if self.run_child() is RUNNING else RESULTS[self.result]
        return self.status


class _Loop(Decorator):
    """Starts its child again, on the next tick, each time that it gives the result `again`."""

    saved = ("passes",)
    passes = 0

    def loop(self, again: Status, times: int | None) -> Status:
        if self.status is not RUNNING:
            self.passes = 0
        status = self.run_child()
        if status is again:
            self.passes += 1
            if times is None or self.passes < times:
                self.scope.tree.carry_timer_over()
                status = RUNNING
        self.status = status
        return status


class Repeat(_Loop):
    """Runs its child again each time it succeeds, `times` in all or for ever. Fails when it fails."""

    times: Count | None = None

    def run(self) -> Status:
        self.refresh()
        return self.loop(SUCCESS, self.times)


class Retry(_Loop):
    """Runs its child again each time it fails, for `times` tries in all or for ever."""

    times: Count | None = None

    def run(self) -> Status:
        self.refresh()
        return self.loop(FAILURE, self.times)


class Until(_Loop):
    """Runs its child again and again until it gives `result`, then succeeds."""

    result: Result = "success"

    def run(self) -> Status:
        self.refresh()
        if self.loop(FAILURE if self.result == "success" else SUCCESS, None) is not RUNNING:
            self.status = SUCCESS
        return self.status


class ForEach(Decorator):
    """Runs its child for each of `items`, with the item in the key `as`. Fails when the child fails.

    It moves on to the next item in the same tick. An empty list runs nothing and succeeds.
    """

    items: list[Any]
    as_: Key = "item"
    saved = ("position",)
    position = 0

    def run(self) -> Status:
        self.refresh()
        if self.status is not RUNNING:
            self.position = 0
        if self.position >= len(self.items):
            return self.skip_child(SUCCESS)
        status = SUCCESS
        while status is SUCCESS and self.position < len(self.items):
            item = self.items[self.position]
            if self._differs(item):
                self.scope.write(self.as_, item)
            status = self.run_child()
            self.position += status is SUCCESS
        self.status = status
        return status

    def _differs(self, item: Any) -> bool:
        held = self.scope.read(self.as_)
        return not is_same(held, item)

    def plan_inside(self, routine: list[Step]) -> bool:
        undisturbed = self.status is RUNNING and not self._differs(self.items[self.position])
        return undisturbed and "." not in self.as_ and super().plan_inside(routine)


class _Timed(Decorator):
    seconds: Seconds
    saved = ("started",)
    started = 0.0

    def is_time_up(self, agent: Any = None) -> bool:
        return self.scope.tree.has_elapsed(self.started, self.seconds)


class Timeout(_Timed):
    """Aborts its child and fails if the child is still running after `seconds`."""

    def run(self) -> Status:
        self.refresh()
        if self.status is not RUNNING:
            self.started = self.scope.tree.start_timer()
            self.feedback_message = ""
        elif self.is_time_up():
            self.feedback_message = f"timed out after {self.seconds:g} s"
            return self.skip_child(FAILURE)
        self.status = self.run_child()
        return self.status

    def plan_inside(self, routine: list[Step]) -> bool:
        routine.append((self.is_time_up, False, None))
        return super().plan_inside(routine)


class Delay(_Timed):
    """Waits for `seconds`, then runs its child."""

    def run(self) -> Status:
        self.refresh()
        if self.status is not RUNNING:
            self.started = self.scope.tree.start_timer()
            self.current_child = None
        if self.current_child is None and not self.is_time_up():
            return self.skip_child(RUNNING)
        self.status = self.run_child()
        return self.status


class Cooldown(Decorator):
    """Runs its child, then fails without running it for `seconds` after it finishes or is aborted.

    With `after` set to "success", a child that failed or was aborted may run again at once.
    """

    seconds: Seconds
    after: Literal["any", "success"] = "any"
    saved = ("ended",)
    ended = None  # type: float | None

    def is_cooling(self, agent: Any = None) -> bool:
        return self.ended is not None and not self.scope.tree.is_past(self.ended + self.seconds)

    def run(self) -> Status:
        self.refresh()
        if self.status is not RUNNING and self.is_cooling():
            self.feedback_message = "cooling down"
            return self.skip_child(FAILURE)
        self.feedback_message = ""
        self.status = self.run_child()
        if self.status is SUCCESS or (self.status is FAILURE and self.after == "any"):
            self.ended = self.scope.tree.now
        return self.status

    def stop(self, new_status: Status = INVALID) -> None:
        if self.status is RUNNING and self.after == "any":
            self.ended = self.scope.tree.now
        super().stop(new_status)

    def plan_inside(self, routine: list[Step]) -> bool:
        if self.current_child is None:
            routine.append((self.is_cooling, True, None))
            return True
        return super().plan_inside(routine)


class Once(Decorator):
    """Runs its child to the end one time; from then on gives the same result, or `then`, without it.

    A run that is aborted does not count.
    """

    then: Result | None = None
    saved = ("outcome",)
    outcome = RUNNING  # type: Status

    def run(self) -> Status:
        self.refresh()
        if self.outcome is not RUNNING:
            return self.skip_child(RESULTS[self.then] if self.then else self.outcome)
        self.status = self.outcome = self.run_child()
        return self.status

    def plan_inside(self, routine: list[Step]) -> bool:
        return self.current_child is None or super().plan_inside(routine)


class Chance(Decorator):
    """Runs its child with this `probability`, drawn each time it starts; otherwise fails."""

    probability: Annotated[float, Meta(ge=0, le=1)]

    def run(self) -> Status:
        self.refresh()
        if self.status is not RUNNING and self.scope.tree.context.random.random() >= self.probability:
            return self.skip_child(FAILURE)
        self.status = self.run_child()
        return self.status


class While(Decorator):
    """Runs its child while `condition` holds. When the condition fails, it aborts the child and fails."""

    slots: ClassVar[tuple[str, ...]] = ("condition", "child")

    def run(self) -> Status:
        condition: Node = self.children[0]
        if condition.run() is FAILURE:
            self.stop_children(1)
            self.current_child = condition
            self.status = FAILURE
            return FAILURE
        self.status = self.run_child()
        if self.status is not RUNNING and condition.status is RUNNING:
            condition.stop(INVALID)
        return self.status

    def plan_inside(self, routine: list[Step]) -> bool:
        condition: Node = self.children[0]
        if condition.status is RUNNING or not condition.plan(routine):
            return False
        return condition.status is FAILURE or self.decorated.plan(routine)


class Subtree(_Stateless):
    """Runs another tree, with a blackboard of its own. `args` gives its parameters, and follows changes."""

    slots: ClassVar[tuple[str, ...]] = ()
    tree: TreeName
    args: dict[str, Any] = {}  # each node gets a copy

    def assemble(self) -> None:
        super().assemble()
        self.inner = Scope(self.scope.tree, {})
        self.passed: dict[str, Any] = {}

    def build_children(self) -> list[Node]:
        return [self.blueprint.subtree.root.build(self.inner, self)]

    def run(self) -> Status:
        if self.status is not RUNNING or self.is_stale():
            self.refresh()
            self._pass_arguments()
        self.status = self.run_child()
        return self.status

    def is_stale(self) -> bool:
        return self.fields_version < 0 or super().is_stale()  # a reload can change even constant arguments

    def plan_inside(self, routine: list[Step]) -> bool:
        held = self.inner.values
        settled = self.status is RUNNING or all(is_same(held[key], it) for key, it in self.passed.items())
        return settled and super().plan_inside(routine)

    def _pass_arguments(self) -> None:
        """All of them on entry; after that only those that change, so the subtree's own writes stand."""
        try:
            arguments = self.blueprint.subtree.check_args(self.args)
        except ValueError as error:
            raise self.error(str(error)) from None
        held = self.passed if self.status is RUNNING else self.inner.values
        for name, value in arguments.items():
            if name not in held or not is_same(held[name], value):
                self.inner.write(name, value)
        self.passed = arguments

    def get_state(self) -> dict[str, Any]:
        return {"blackboard": self.inner.values, "passed": self.passed} if self.inner.values else {}

    def set_state(self, state: dict[str, Any]) -> None:
        self.inner.values, self.passed = state.get("blackboard", {}), state.get("passed", {})
        self.inner.changed()
