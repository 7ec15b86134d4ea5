"""A guard as a scenario or `world.add_guard` describes one."""

from collections.abc import Iterator
from typing import Any

from btstealth.actors.factions import GUARDS
from btstealth.actors.profile import Profile
from btstealth.errors import Fault
from btstealth.guard.orders import order_faults
from btstealth.level import Cell
from btstealth.tree import Library
from btstealth.validation import Name, Number, Spot, Text


class GuardSpec(Profile, kw_only=True, frozen=True):
    """A guard. `order` is a tree's name under `type`, with its arguments; by default it stands."""

    name: Name | None = None
    at: Spot
    facing: Number = 0.0
    brain: str = "hunter"
    order: dict[str, Any] | None = None
    keys: list[Cell] = []
    faction: Name = GUARDS
    # By default, the name of its faction.
    squad: Text | None = None
    # A camera or the like: it never moves, is in nobody's way, and may sit on a wall.
    fixed: bool = False
    senses: list[Name] = []
    blackboard: dict[str, Any] = {}

    def standing_order(self) -> tuple[Any, dict[str, Any]]:
        """Its name and arguments. A post is where, and as, the guard was placed unless it says."""
        args = dict(self.order or {"type": "stand"})
        name = args.pop("type", None)
        return name, ({"at": self.at, "facing": self.facing % 360} if name == "stand" else {}) | args

    def tree_faults(self, library: Library) -> Iterator[Fault]:
        yield from order_faults(library, self.brain, {}, "brain")
        name, args = self.standing_order()
        if isinstance(name, str):
            yield from order_faults(library, name, args, "order")
        else:
            yield Fault('needs a type, such as type = "patrol"', place="order")
