"""Who is hostile to whom, and who may be where."""

from functools import cached_property
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from btstealth.actors.bodies import Actor, Table
from btstealth.errors import InputError
from btstealth.level import Cell, kernel, subkernel
from btstealth.level.tiles import Mask
from btstealth.state import Saved, Shown, Stateful
from btstealth.validation import Name, Record

GUARDS, INTRUDERS = "guards", "intruders"
# One bit each.
MAX_FACTIONS = 63


class Hostility(Record, frozen=True):
    """Whether two factions take each other for targets."""

    between: tuple[Name, Name]
    hostile: bool = True


class Zone(Record, frozen=True):
    """Tiles on which anyone is a target whose faction is not `allowed`."""

    name: Name
    tiles: Annotated[list[Cell], Meta(min_length=1)]
    allowed: tuple[Name, ...] = (GUARDS,)


@subkernel
def is_trespassing(body: Any, denied: NDArray[np.int64]) -> bool:
    x, y = body.x + 0.5, body.y + 0.5
    on_map = 0 <= x < denied.shape[1] and 0 <= y < denied.shape[0]
    return bool(on_map and denied[int(y), int(x)] >> body.faction & 1)


@kernel
def mark_trespassers(bodies: Table, denied: NDArray[np.int64]) -> None:
    for body in bodies:
        body.trespassing = is_trespassing(body, denied)


class Factions(Stateful):
    """Every faction is hostile to intruders, and at peace with the rest, until the game says otherwise."""

    names: Saved[list[str]]
    relations: Saved[dict[tuple[str, str], bool]]
    zones: Shown[dict[str, Zone]]

    def __init__(self, shape: tuple[int, int]) -> None:
        self._shape = shape
        self.names, self.relations, self.zones = [GUARDS, INTRUDERS], {}, {}

    @cached_property
    def hostile(self) -> Mask:
        """Whether each faction, by number, is hostile to each other."""
        return np.array([[self.are_hostile(first, second) for second in self.names] for first in self.names])

    @cached_property
    def denied(self) -> NDArray[np.int64]:
        """For each tile, a bit for each faction that may not be there."""
        denied = np.zeros(self._shape, np.int64)
        for zone in self.zones.values():
            xs, ys = np.array(zone.tiles).T
            denied[ys, xs] |= ~sum(1 << self.number(name) for name in set(zone.allowed))
        return denied

    def are_hostile(self, first: str, second: str) -> bool:
        default = first != second and INTRUDERS in (first, second)
        return self.relations.get((min(first, second), max(first, second)), default)

    def number(self, name: str) -> int:
        """A name that is new is given the next one."""
        if name not in self.names:
            if len(self.names) == MAX_FACTIONS:
                raise InputError(f"a world has at most {MAX_FACTIONS} factions")
            self.names.append(name)
            vars(self).pop("hostile", None)
        return self.names.index(name)

    def enlist(self, actor: Actor, true: str, worn: str) -> None:
        """`worn` is what others take it for: another faction than its `true` one is a disguise."""
        actor.body.faction, actor.body.true_faction = self.number(worn), self.number(true)
        actor.faction, actor.true_faction = worn, true

    def set_hostile(self, first: str, second: str, hostile: bool) -> None:
        if first == second:
            raise InputError(f"the faction {first!r} cannot be hostile to itself")
        self.relations[min(first, second), max(first, second)] = hostile
        vars(self).pop("hostile", None)

    def put_zone(self, name: str, zone: Zone | None) -> None:
        """Add or replace a zone, or with None remove it."""
        if zone is None:
            del self.zones[name]
        else:
            for faction in zone.allowed:
                self.number(faction)
            self.zones[name] = zone
        vars(self).pop("denied", None)
