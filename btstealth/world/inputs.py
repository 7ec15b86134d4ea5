"""What a game can do between ticks, in the plain form that recordings hold and `World.apply` takes."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from btstealth.actors.profile import Amount, GuardSpec, Name
from btstealth.errors import Fault, InputError, did_you_mean, nobody_called
from btstealth.perception.lamps import LAMP_RADIUS
from btstealth.validation import convert, faults_in
from btstealth.world import checks
from btstealth.world.specs import IntruderSpec

if TYPE_CHECKING:
    from btstealth.world.world import World

Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Point = tuple[Finite, Finite]
# The names of the guards and of the intruders that there may be.
Cast = Mapping[str, Collection[str]]


class Input(Struct, forbid_unknown_fields=True):
    """Unless it says otherwise, an input is a call of the world's method that has the name of its kind."""

    def apply(self, world: World, kind: str) -> None:
        getattr(world, kind)(**asdict(self))

    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        """What is sure to be wrong with it, whenever it comes."""
        yield from ()


def _name_faults(name: str, role: str, known: Collection[str]) -> Iterator[Fault]:
    if name not in known:
        yield Fault(nobody_called(name, role, known), place="name")


class Noise(Input):
    at: Point
    radius: Amount
    what: str = "a noise"


class AddEvidence(Input):
    at: Point
    what: str


class RemoveEvidence(Input):
    at: Point


class AddLamp(Input):
    at: Point
    radius: Amount = LAMP_RADIUS
    on: bool = True


class Remove(Input):
    name: str

    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        return _name_faults(self.name, "guard or intruder", [*cast["guard"], *cast["intruder"]])


class Add(Input):
    name: Name
    at: Point
    fields: dict[str, Any] = {}

    def apply(self, world: World, kind: str) -> None:
        getattr(world, kind)(self.name, self.at, **self.fields)


class AddGuard(Add):
    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        fields = {"at": self.at} | self.fields
        yield from (faults := list(faults_in(fields, GuardSpec, "fields")))
        if not faults:
            yield from checks.tree_faults(world.library, convert(fields, GuardSpec))


class AddIntruder(Add):
    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        return faults_in({"at": self.at} | self.fields, IntruderSpec, "fields")


class ChangeLevel(Input):
    change: dict[str, Any]

    def apply(self, world: World, kind: str) -> None:
        world.level.apply(self.change)


class ToIntruder(Input):
    name: str

    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        return _name_faults(self.name, "intruder", cast["intruder"])


class Place(ToIntruder):
    at: Point
    keep_script: bool = False

    def apply(self, world: World, kind: str) -> None:
        world.intruder(self.name).place(self.at, self.keep_script)


class Release(ToIntruder):
    def apply(self, world: World, kind: str) -> None:
        world.intruder(self.name).release()


class ToGuard(Input):
    name: str

    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        return _name_faults(self.name, "guard", cast["guard"])


class MoveGuard(ToGuard):
    at: Point

    def apply(self, world: World, kind: str) -> None:
        world.guard(self.name).position = self.at


class TurnGuard(ToGuard):
    facing: Finite

    def apply(self, world: World, kind: str) -> None:
        world.guard(self.name).facing = self.facing


class DriveGuard(ToGuard):
    driven: bool

    def apply(self, world: World, kind: str) -> None:
        world.guard(self.name).driven = self.driven


class TuneGuard(ToGuard):
    values: dict[str, Any]

    def apply(self, world: World, kind: str) -> None:
        world.tune_guard(self.name, **self.values)

    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        yield from super().faults(world, cast)
        yield from checks.tuning_faults(self.values)
        yield from faults_in({"at": (0, 0)} | self.values, GuardSpec, "values")


class Push(ToGuard):
    order: str
    args: dict[str, Any] = {}
    force: bool = False
    expires_in: Annotated[float, Meta(ge=0)] | None = None

    def apply(self, world: World, kind: str) -> None:
        world.guard(self.name).orders.push(
            self.order, force=self.force, expires_in=self.expires_in, **self.args
        )

    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        yield from super().faults(world, cast)
        yield from checks.order_faults(world.library, self.order, self.args, "order")


class Pop(ToGuard):
    def apply(self, world: World, kind: str) -> None:
        world.guard(self.name).orders.pop()


class EditBlackboard(Input):
    """Set `values` and drop the keys in `unset`: of a squad, of a guard, or of one of that guard's trees."""

    name: str | None = None
    squad: str | None = None
    tree: str | None = None
    values: dict[str, Any] = {}
    unset: list[str] = []

    def __post_init__(self) -> None:
        if (self.name is None) == (self.squad is None) or (self.squad is not None and self.tree is not None):
            raise ValueError("needs either a guard's name, with or without a tree, or a squad")

    def apply(self, world: World, kind: str) -> None:
        if self.name is None:
            self._edit(world.stage.squad_boards.setdefault(self.squad or "", {}))
        elif self.tree is None:
            self._edit(world.guard(self.name).blackboard)
        else:
            self._edit_tree(world, self.name)
        world.stage.note_input(kind, **{key: it for key, it in asdict(self).items() if it is not None})

    def faults(self, world: World, cast: Cast) -> Iterator[Fault]:
        if self.name is not None:
            yield from _name_faults(self.name, "guard", cast["guard"])

    def _edit(self, board: dict[str, Any]) -> None:
        board.update(self.values)
        for key in self.unset:
            board.pop(key, None)

    def _edit_tree(self, world: World, name: str) -> None:
        guard = world.guard(name)
        tree = next((tree for tree in (guard.root.brain, *guard.orders) if tree.name == self.tree), None)
        if tree is None:
            raise InputError(f"{name} is not running a tree called {self.tree!r}")
        if args := {key: value for key, value in self.values.items() if key in tree.tree.params}:
            tree.set_args(tree.args | args)
        for key in [key for key in self.values if key not in args]:
            tree.write(key, self.values[key])


KINDS: dict[str, type[Input]] = {
    **{"noise": Noise, "add_evidence": AddEvidence, "remove_evidence": RemoveEvidence, "add_lamp": AddLamp},
    **{"add_guard": AddGuard, "add_intruder": AddIntruder, "remove": Remove, "level": ChangeLevel},
    **{"place": Place, "release": Release, "knock_out": ToGuard, "revive": ToGuard},
    **{"move_guard": MoveGuard, "turn_guard": TurnGuard, "drive_guard": DriveGuard, "tune_guard": TuneGuard},
    **{"push": Push, "pop": Pop, "blackboard": EditBlackboard},
}


def parse(change: Mapping[str, Any]) -> Input:
    fields = dict(change)
    if not isinstance(kind := fields.pop("kind", None), str) or kind not in KINDS:
        raise InputError(f"there is no input of kind {kind!r}{did_you_mean(str(kind), KINDS)}")
    return convert(fields, KINDS[kind])


def apply(world: World, change: Mapping[str, Any]) -> None:
    try:
        parse(change).apply(world, change["kind"])
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"the input {change!r} cannot be applied: {error!r}") from None
