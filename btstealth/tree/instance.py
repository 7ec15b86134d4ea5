"""One agent's running copy of a tree."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from . import adopting, saving, tracing
from .context import Context
from .node import Decorator, Node, NodeError, Step
from .references import Scope
from .status import INVALID, RUNNING, Status

if TYPE_CHECKING:
    from .blueprint import Tree

# Sums of tick lengths are inexact, and a timer must not end a tick late for that.
_TIME_TOLERANCE = 1e-7
_MOST_TICKS_BETWEEN_PLANS = 16


class TreeInstance(Decorator):
    """The py_trees behaviour at the top of a running tree, named after the tree.

    Most ticks repeat the one before: the same conditions fail and the same leaf is still running. So after
    a full tick the nodes list those calls as a `routine`, and `run` makes only them until one answers
    differently. Then it runs the tree in full, handing the nodes the answers that they already gave.
    """

    saved = ("time_suspended", "suspended_at", "timer_due", "timer_tick")
    time_suspended = 0.0
    suspended_at: float | None = None
    timer_due = 0.0
    timer_tick = -1
    has_run = False
    visits: list[tracing.Visit] | None = None
    _ticks_until_plan = 0
    planned_at = 0
    _wasted_plans = 0
    _interceptions = 0
    plans_while_watched = False
    """For an onlooker who wants to know the routine, and who drops it before each tick."""
    _unwatch: Callable[[], None] | None = None

    def __init__(self, tree: "Tree", context: Context, args: dict[str, Any]) -> None:
        self.routine: list[Step] | None = None
        self.agent = context.agent
        self.status = INVALID
        self.clock = context.clock
        self.name = tree.name
        self.parent = None
        self.tree = tree
        self.context = context
        self.args = args
        self.scope = Scope(self, args.copy())
        self.children = [tree.root.build(self.scope, self)]

    @property
    def root(self) -> "TreeInstance":
        return self

    @property
    def blackboard(self) -> Mapping[str, Any]:
        """The tree's parameters and keys. Change one with `scope.write`."""
        return self.scope.values

    def run(self) -> Status:
        """One tick."""
        routine = self.routine
        if routine is None:
            self.has_run = True
            self.status = self.run_child()
            self._plan()
            return self.status
        agent = self.agent
        try:
            for call, expected, node in routine:  # noqa: B007
                if (answer := call(agent)) is not expected:
                    break
            else:
                return self.status
        except NodeError:
            self.routine = None
            raise
        except Exception as error:
            self.routine = None
            raise (node or self).error(error) from error
        return self._depart_from(routine, call, node, answer)

    def _plan(self) -> None:
        if self._ticks_until_plan:
            self._ticks_until_plan -= 1
        elif self.plans_while_watched or not self._interceptions:
            routine: list[Step] = []
            if self.children[0].plan(routine):
                self.routine, self.planned_at = routine, self.clock.tick
            else:
                self._plan_less_often()

    def _plan_less_often(self) -> None:
        """A plan that fails, or is never followed, only adds work."""
        self._ticks_until_plan = min(self._wasted_plans, _MOST_TICKS_BETWEEN_PLANS)
        self._wasted_plans += 1

    def _depart_from(
        self, routine: list[Step], last_call: Any, last_node: Node | None, answer: Any
    ) -> Status:
        self.routine = None
        if self.clock.tick == self.planned_at + 1:
            self._plan_less_often()
        else:
            self._wasted_plans = 0
        answered: dict[Node, Any] = {}
        for call, expected, node in routine:
            is_last = call is last_call and node is last_node
            if node is not None:
                answered[node] = answer if is_last else expected
                setattr(node, "run", partial(_settle_once, node, answered))  # noqa: B010
            if is_last:
                break
        try:
            self.status = self.run_child()
        finally:
            for node in answered:
                del node.run
        self._plan()
        return self.status

    def drop_routine(self) -> None:
        """Something has changed that the routine takes for granted."""
        self.routine = None
        self.context.wake()

    def intercept(self, around: Callable[[Node, Callable[[], Status]], Status]) -> Callable[[], None]:
        """While anything is looking on, every tick is run in full."""
        restore = super().intercept(around)
        self.drop_routine()
        self._interceptions += 1

        def undo() -> None:
            self._interceptions -= 1
            restore()

        return undo

    @property
    def now(self) -> float:
        """Game time, less the time that this tree has spent suspended."""
        return (self.clock.now if self.suspended_at is None else self.suspended_at) - self.time_suspended

    def is_past(self, time: float) -> bool:
        return self.now >= time - _TIME_TOLERANCE

    def start_timer(self) -> float:
        """Now; or, straight after another timer, the moment between ticks at which that one was due."""
        if self.timer_tick == self.clock.tick:
            return max(self.timer_due, self.now - 2 * self.clock.dt)
        return self.now

    def has_elapsed(self, started: float, seconds: float) -> bool:
        if self.clock.now - self.time_suspended < started + seconds - _TIME_TOLERANCE:
            return False
        self.timer_due, self.timer_tick = started + seconds, self.clock.tick
        return True

    def carry_timer_over(self) -> None:
        """A loop starts its next pass a tick late, which its timers make up for."""
        if self.timer_tick == self.clock.tick:
            self.timer_tick += 1

    def abort(self) -> None:
        """Give every running node its exit. The next tick starts from the top."""
        self._stop_all(self.built())

    def _stop_all(self, nodes: list[tuple[int, Node]]) -> None:
        self.stop(INVALID)
        for _, node in nodes:  # a tick that raised leaves running nodes under parents that are not
            if node.status is RUNNING:
                node.stop(INVALID)

    def suspend(self) -> None:
        """Stop the tree's clock and tell its running nodes."""
        if self.suspended_at is None:
            self.suspended_at = self.clock.now
            self._pause_running(self, True)

    def resume(self) -> None:
        if self.suspended_at is not None:
            self.time_suspended += self.clock.now - self.suspended_at
            self.suspended_at = None
            self._pause_running(self, False)

    def _pause_running(self, parent: Node, paused: bool) -> None:
        for node in () if parent.unbuilt else parent.parts():
            if node.status is RUNNING:
                node.pause(paused)
                self._pause_running(node, paused)

    def dispose(self) -> None:
        """Abort, and take the tree apart so that it is freed at once. It cannot run again."""
        self.watch(None)
        self._stop_all(nodes := self.built())
        for _, node in nodes:
            node.release()
        self.children = []
        del self.scope

    def set_args(self, args: Mapping[str, Any]) -> None:
        """Change the tree's arguments without restarting it."""
        self.args = self.tree.check_args(args)
        self.scope.values.update(self.args)
        self.scope.changed()

    def active_row(self) -> int:
        """The row, in the tree's outline, of the node at which the last tick ended."""
        row, node = 0, self.current_child
        while node is not None:
            row, node = row + node.blueprint.offset, node.current_child
        return row

    def active_path(self) -> str:
        """The names down to that node, such as "pursue/move_to", without unnamed nodes on the way."""
        names, node = [], self.current_child
        while node is not None:
            below = node.current_child
            if below is None or node.blueprint.named:
                names.append(node.name)
            node = below
        return "/".join(names)

    def watch(self, visits: list[tracing.Visit] | None) -> None:
        """Append a `Visit` to `visits` for each node that runs, until called with None."""
        if self._unwatch:
            self._unwatch()
        self.visits = visits
        self._unwatch = None if visits is None else tracing.watch(self, visits)

    def capture(self) -> dict[str, Any]:
        """All of the tree's state, as plain data."""
        return saving.capture(self)

    def restore(self, data: dict[str, Any]) -> None:
        """Take on the state that `capture` gave. No hook is called."""
        saving.restore(self, data)

    def adopt(self, old: "TreeInstance") -> None:
        """Take over from a running instance of an earlier version of this tree, and dispose of that."""
        adopting.adopt(self, old)

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"blackboard": self.scope.values}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        self.has_run = True
        self.scope.values = state["blackboard"]
        self.scope.changed()


def _settle_once(node: Node, answered: dict[Node, Any]) -> Status:
    del node.run
    return node.settle(answered.pop(node))


class Standalone(TreeInstance):
    """A tree with no world. Its clock and random stream are its own, so they are saved with it."""

    def tick_once(self) -> None:
        clock = self.clock
        clock.tick += 1
        clock.now += clock.dt
        self.run()

    def tick(self) -> Any:
        self.clock.tick += 1
        self.clock.now += self.clock.dt
        return super().tick()

    def get_state(self) -> dict[str, Any]:
        context = self.context
        own = (
            self.clock.now,
            self.clock.tick,
            context.random.state,
            context.guard_board,
            context.squad_board,
        )
        return super().get_state() | {"context": own}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        context = self.context
        own = state["context"]
        self.clock.now, self.clock.tick, context.random.state, context.guard_board, context.squad_board = own
