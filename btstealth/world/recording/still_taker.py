"""Encoding a still after every tick, without encoding again what has stayed the same."""

import enum
from typing import Any

import msgspec

from btstealth.guard.guard import Guard
from btstealth.storage.frames import DEEPEST, MOST_ITEMS
from btstealth.storage.stills import ShownTrees
from btstealth.world.showing import settled_fields, show_trees, take_still
from btstealth.world.simulation import Simulation

_UNCHANGING = frozenset({type(None), bool, int, float, str, bytes, frozenset})


class _Kept(msgspec.Struct):
    """What was last shown of a guard, and how to tell that it still holds."""

    # Its blackboards and its orders' arguments themselves.
    boards: list[Any]
    witness: object
    trees: ShownTrees
    asleep_since: int | None = None


class StillTaker:
    def __init__(self, world: Simulation) -> None:
        self._world = world
        self._encode = msgspec.msgpack.Encoder().encode
        self._guards: dict[str, _Kept] = {}
        self._fields: dict[str, tuple[object, msgspec.Raw]] = {}
        # Each guard's order names, and those that have changed since someone last cleared these.
        self.stacks: dict[str, list[str]] = {}
        self.new_stacks: dict[str, list[str]] = {}

    def take(self, poses: list[float]) -> bytes:
        """The encoded still. The characters' poses are added to `poses`."""
        world = self._world
        still = take_still(world, self._trees, poses)
        if len(self.stacks) != len(world.guards):
            for name in [name for name in self.stacks if name not in world.guards]:
                del self.stacks[name], self._guards[name]
                self.new_stacks[name] = []
        for name in ("zones", "lamps", "stimuli"):  # these can be long
            kept, value = self._fields.get(name), still.world[name]
            if kept is None or kept[0] != value:
                kept = self._fields[name] = value.copy(), msgspec.Raw(self._encode(value))
            still.world[name] = kept[1]
        return self._encode(still)

    def _trees(self, guard: Guard) -> ShownTrees:
        legs, orders, brain = guard.locomotion, guard.orders.children, guard.root.brain
        try:
            kept = self._guards[guard.name]
            is_same = kept.witness == (guard.profile, brain, orders, guard.memory.locked_doors, kept.boards)
        except Exception:  # it is new, or one of the game's values cannot be compared
            is_same = False
        if not is_same:
            kept = self._guards[guard.name] = self._look_closely(guard)
        asleep_since = legs.held_since if legs.holding and guard.context.rests_until else None
        if asleep_since is None or asleep_since != kept.asleep_since:
            kept.asleep_since, kept.trees = asleep_since, show_trees(guard, kept.trees[0])
        return kept.trees

    def _look_closely(self, guard: Guard) -> _Kept:
        fields, orders, brain = settled_fields(guard), guard.orders.children, guard.root.brain
        if self.stacks.get(guard.name) != fields["orders"]:
            self.stacks[guard.name] = self.new_stacks[guard.name] = fields["orders"]
        boards = [guard.context.guard_board, brain.blackboard]
        for order in orders:
            boards += order.args, order.blackboard
        # Whoever goes down or gets up is given an order, so that is witnessed too.
        witness = guard.profile, brain, orders.copy(), guard.memory.locked_doors.copy(), _witness(boards)
        return _Kept(boards, witness, (msgspec.Raw(self._encode(fields)), 0, 0, ""))


def _witness(value: Any, depth: int = DEEPEST + 2) -> Any:
    """Something that equals a value for as long as that stays as it is. If there is no telling, never."""
    kind = type(value)
    if kind in _UNCHANGING or isinstance(value, enum.Enum):
        return value
    if depth and isinstance(value, dict) and len(value) <= MOST_ITEMS:
        return {key: it if type(it) in _UNCHANGING else _witness(it, depth - 1) for key, it in value.items()}
    if kind in (list, tuple, set) and _UNCHANGING.issuperset(map(type, value)):
        return kind(value)
    if depth and kind in (list, tuple) and len(value) <= MOST_ITEMS:
        return kind([_witness(item, depth - 1) for item in value])
    return object()
