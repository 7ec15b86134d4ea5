"""Encoding a still after every tick, without encoding again what has stayed the same."""

import enum
from collections.abc import Mapping
from typing import Any

import msgspec

from btstealth.guard.guard import Guard
from btstealth.state import Document
from btstealth.storage.frames import DEEPEST, MOST_ITEMS, shown_board
from btstealth.storage.recording.packing import Encoded
from btstealth.storage.stills import Active, Settled
from btstealth.world.showing import active_nodes, settled_fields, take_still
from btstealth.world.simulation import Simulation

_UNCHANGING = frozenset({type(None), bool, int, float, str, bytes, frozenset})
# Those of the world's that can be long, and that hold only frozen records.
_LONG_FIELDS = ("zones", "lamps", "stimuli")


class _Kept(msgspec.Struct):
    """What was last shown of a guard, and how to tell that it still holds."""

    # Its blackboards and its orders' arguments themselves; and for each, a witness and how it was shown.
    boards: list[Mapping[str, Any]] = []
    witnesses: list[object] = []
    shown: list[object] = []
    # A witness of everything in `settled`.
    witness: object = None
    settled: msgspec.Raw = msgspec.Raw()
    active: Active = (0, 0, "")
    asleep_since: int | None = None


class StillTaker:
    def __init__(self, world: Simulation) -> None:
        self._world = world
        self._encode = msgspec.msgpack.Encoder().encode
        self._guards: dict[str, _Kept] = {}
        self._long_fields: Document = {}
        # Empty when it has to be encoded again.
        self._settled = b""
        # Each guard's order names, and those that have changed since someone last cleared these.
        self._stacks: dict[str, list[str]] = {}
        self.new_stacks: dict[str, list[str]] = {}

    def take(self) -> tuple[Encoded, list[float]]:
        """The settled part and the still, encoded; and the poses."""
        guards = self._world.guards
        still, poses = take_still(self._world, self._look_at)
        if len(self._guards) != len(guards):
            for name in [name for name in self._guards if name not in guards]:
                del self._stacks[name], self._guards[name]
                self.new_stacks[name], self._settled = [], b""
        for name in _LONG_FIELDS:
            if self._long_fields.get(name) != (value := still.world.pop(name)):
                self._long_fields[name], self._settled = value.copy(), b""
        if not self._settled:
            self._settled = self._encode(
                Settled(self._long_fields, [self._guards[it].settled for it in guards])
            )
        return (self._settled, self._encode(still)), poses

    def _look_at(self, guard: Guard) -> Active:
        legs, orders, brain = guard.locomotion, guard.orders.children, guard.root.brain
        try:
            kept = self._guards[guard.name]
            is_same = kept.witness == (guard.profile, brain, orders, guard.memory.locked_doors, kept.boards)
        except Exception:  # it is new, or one of the game's values cannot be compared
            is_same = False
        if not is_same:
            kept = self._guards[guard.name] = self._look_closely(
                guard, self._guards.get(guard.name) or _Kept()
            )
        asleep_since = legs.held_since if legs.holding and guard.context.rests_until else None
        if asleep_since is None or asleep_since != kept.asleep_since:
            kept.asleep_since, kept.active = asleep_since, active_nodes(guard)
        return kept.active

    def _look_closely(self, guard: Guard, old: _Kept) -> _Kept:
        kept, places = _Kept(), {id(board): place for place, board in enumerate(old.boards)}

        def show(board: Mapping[str, Any]) -> object:
            place = places.get(id(board))
            try:
                is_same = place is not None and old.witnesses[place] == board
            except Exception:
                is_same = False
            kept.boards.append(board)
            kept.witnesses.append(old.witnesses[place or 0] if is_same else _witness(board))
            kept.shown.append(old.shown[place or 0] if is_same else shown_board(board))
            return kept.shown[-1]

        fields, orders, doors = (
            settled_fields(guard, True, show),
            guard.orders.children,
            guard.memory.locked_doors,
        )
        kept.witness = guard.profile, guard.root.brain, orders.copy(), doors.copy(), kept.witnesses
        kept.settled, self._settled = msgspec.Raw(self._encode(fields)), b""
        if self._stacks.get(guard.name) != fields["orders"]:
            self._stacks[guard.name] = self.new_stacks[guard.name] = fields["orders"]
        return kept


def _witness(value: Any, depth: int = DEEPEST + 1) -> Any:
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
