"""The root of a guard's trees: its brain, then its order stack."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from btstealth.guard.orders import Order, OrderStack
from btstealth.tree import RUNNING, Composite, Library, Status, Tree, TreeInstance, Visit


class TreeRun(NamedTuple):
    """One tick of one tree, and the nodes that it visited."""

    tree: Tree
    visits: list[Visit]


class Mind(Composite):
    def __init__(self, name: str, brain: TreeInstance, orders: OrderStack) -> None:
        super().__init__(name)
        self.orders = self.current_child = orders
        self.status = RUNNING
        self._runs: list[TreeRun] | None = None
        self._may_rest = False
        # The last routine found to rule out resting, which need not be looked through again.
        self.restless: object = None
        self._unwatch: dict[TreeInstance, Callable[[], None]] = {}
        self._seat(brain)

    def run(self) -> Status:
        self.brain.run()
        return self.orders.run()

    def watch(self, runs: list[TreeRun] | None, may_rest: bool = False) -> None:
        """Append a `TreeRun` to `runs` whenever the brain or an order ticks, until called with None.

        If the guard `may_rest`, a tick with no runs is one that would have repeated the last that had any.
        """
        for tree, undo in self._unwatch.items():
            if tree.children:
                undo()
                tree.watch(None)
                tree.plans_while_watched = False
        self._unwatch, self._runs, self._may_rest = {}, runs, may_rest
        for tree in (self.brain, *self.orders):
            self.observe(tree)

    def observe(self, tree: TreeInstance) -> None:
        """Include a new tree in what is being watched."""
        if self._runs is not None:
            visits: list[Visit] = []
            tree.watch(visits)
            tree.plans_while_watched = self._may_rest
            self._unwatch = {live: undo for live, undo in self._unwatch.items() if live.children}
            self._unwatch[tree] = tree.intercept(partial(_note_run, self._runs, visits))

    def check_reload(self, library: Library) -> None:
        """Raise `InputError` if the running orders or brain would not fit these trees."""
        library.tree(self.brain.name).check_args({})
        for order in self.orders:
            library.tree(order.name).check_args(_still_wanted(order, library))

    def reload(self, library: Library) -> None:
        """Move to the library's current trees, keeping the state of every unchanged node."""
        watching = self._runs, self._may_rest
        self.watch(None)
        brain = library.tree(self.brain.name).instantiate(self.brain.context)
        brain.adopt(self.brain)
        self._seat(brain)
        olds, self.orders.children = self.orders.children, []
        for old in olds:
            tree = library.tree(old.name)
            order = Order(tree, old.context, tree.check_args(_still_wanted(old, library)), old.cause)
            order.priority += old.priority - old.tree.priority
            order.expires, order.left_off = old.expires, old.left_off
            order.adopt(old)
            self.orders.attach(order)
        self.watch(*watching)

    def dispose(self) -> None:
        self.watch(None)
        for tree in (*self.orders.children[::-1], self.brain):
            tree.dispose()

    def _seat(self, brain: TreeInstance) -> None:
        self.brain = brain
        self.children = [brain, self.orders]
        brain.parent = self.orders.parent = self


def _still_wanted(order: Order, library: Library) -> dict[str, object]:
    params = library.tree(order.name).params
    return {name: value for name, value in order.args.items() if name in params}


def _note_run(runs: list[TreeRun], visits: list[Visit], tree: Any, run: Callable[[], Status]) -> Status:
    tree.routine = None
    try:
        return run()
    finally:
        # A tick in which a node began or ceased to run is unlike the next, so it cannot stand for that.
        if tree.routine and any(visit.entered is (visit.status is RUNNING) for visit in visits):
            tree.routine = None
        runs.append(TreeRun(tree.tree, visits.copy()))
        visits.clear()
