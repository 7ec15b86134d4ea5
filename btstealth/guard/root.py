"""The root of a guard's trees: its brain, then its order stack."""

from functools import partial
from typing import Any, NamedTuple

from btstealth.errors import HeldErrors
from btstealth.guard.orders import Order, OrderStack
from btstealth.tree import RUNNING, Composite, Library, Observer, Tree, TreeInstance, Visit


class TreeRun(NamedTuple):
    """One tick of one tree, and the nodes that it visited."""

    tree: Tree
    visits: list[Visit]


class GuardRoot(Composite):
    def __init__(self, name: str, brain: TreeInstance, orders: OrderStack) -> None:
        super().__init__(name)
        self.orders = self.current_child = orders
        self.status = RUNNING
        self.is_running = False
        self.was_nudged = False
        """Whether an intent has come from outside its trees since it last tried to sleep."""
        self._observer: Observer | None = None
        self._seat(brain)

    def watch(self, runs: list[TreeRun] | None, may_rest: bool = False) -> None:
        """Append a `TreeRun` to `runs` whenever the brain or an order ticks, until called with None.

        If the guard `may_rest`, a tick with no runs is one that would have repeated the last that had any.
        """
        context = self.brain.context
        if self._observer:
            context.observers.remove(self._observer)
        self._observer = None if runs is None else Observer(partial(self._note_run, runs, may_rest))
        if self._observer:
            context.observers.append(self._observer)
            context.wake()

    def _note_run(self, runs: list[TreeRun], may_rest: bool, tree: Any, visits: list[Visit]) -> None:
        runs.append(TreeRun(tree, visits))
        if not may_rest:
            self.brain.context.wake()

    def check_reload(self, library: Library) -> None:
        """Raise `InputError` if the running orders or brain would not fit these trees."""
        library.tree(self.brain.name).check_args({})
        for order in self.orders:
            library.tree(order.name).check_args(_still_wanted(order, library))

    def reload(self, library: Library, held: HeldErrors) -> None:
        """Move to the library's current trees, keeping the state of every unchanged node."""
        self.orders.library = library
        brain = library.tree(self.brain.name).instantiate(self.brain.context)
        held.attempt(brain.adopt, self.brain)
        self._seat(brain)
        olds, self.orders.children = self.orders.children, []
        for old in olds:
            tree = library.tree(old.name)
            order = Order(tree, old.context, tree.check_args(_still_wanted(old, library)), old.cause)
            order.priority += old.priority - old.tree.priority
            order.expires, order.left_off = old.expires, old.left_off
            held.attempt(order.adopt, old)
            self.orders.attach(order)

    def dispose(self, held: HeldErrors) -> None:
        self.watch(None)
        for tree in (*self.orders.children[::-1], self.brain):
            held.attempt(tree.dispose)

    def _seat(self, brain: TreeInstance) -> None:
        self.brain = brain
        self.children = [brain, self.orders]
        brain.parent = self.orders.parent = self


def _still_wanted(order: Order, library: Library) -> dict[str, object]:
    params = library.tree(order.name).params
    return {name: value for name, value in order.args.items() if name in params}
