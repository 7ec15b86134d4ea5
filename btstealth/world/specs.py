"""A scenario as plain, checked data: who is where, and what happens when."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from btstealth.actors.profile import Amount, Name, Radius, Speed, Spot
from btstealth.level import Cell


class Spec(Struct, kw_only=True, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    def _exactly_one_of(self, *names: str) -> None:
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError(f"needs exactly one of {', '.join(names)}")


class Step(Spec, frozen=True):
    """One line of an intruder's script."""

    wait: Amount | None = None
    walk: Spot | None = None
    run: Spot | None = None
    noise: Amount | None = None

    def __post_init__(self) -> None:
        self._exactly_one_of("wait", "walk", "run", "noise")


class IntruderSpec(Spec, kw_only=True, frozen=True):
    """An intruder, moved by its script or by the game."""

    name: Name | None = None
    at: Spot
    script: list[Step] = []
    walk_speed: Speed = 2.0
    run_speed: Speed = 4.8
    radius: Radius = 0.3


class NoiseSpec(Spec, frozen=True):
    at: Spot
    radius: Amount


class Link(Spec, frozen=True):
    """A stair, ladder or vent between two tiles, which takes as long as walking `length` tiles."""

    between: tuple[Cell, Cell]
    length: Annotated[float, Meta(gt=0, le=1e9)] = 1.0


class Cue(Spec, frozen=True):
    """Something that happens at a set time."""

    time: Amount
    lock: Cell | None = None
    unlock: Cell | None = None
    open: Cell | None = None
    close: Cell | None = None
    noise: NoiseSpec | None = None
    lamp_on: Cell | None = None
    lamp_off: Cell | None = None
    knock_out: str | None = None
    # Anything else that a game can do, in the form that `World.apply` takes.
    input: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        self._exactly_one_of(*(name for name in self.__struct_fields__ if name != "time"))


class Settings(Spec, frozen=True):
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] = 0
    seconds: Amount = 30.0
    tick_rate: Annotated[float, Meta(ge=1, le=1000)] = 30.0
