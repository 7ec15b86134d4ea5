"""A still: all that one tick shows, in the form that is quickest to take. Whoever looks does the rest."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from btstealth.level import Cell, Door
from btstealth.state import Document, Fields

_DOOR_DIGITS = bytes.maketrans(bytes(Door), "".join(str(int(door)) for door in Door).encode())

# The active rows of a guard's brain and top order, and the path to the latter.
Active = tuple[int, int, str]


class Settled(NamedTuple):
    """The part of a still that seldom changes, which a recording holds only when it has."""

    world: Document
    guards: list[Any]


class Still(NamedTuple):
    """It has no poses, tick or events, which recordings keep apart."""

    world: Document
    # The names of what a guard's systems declare as `Shown`.
    columns: list[str]
    # For each guard: where its trees are, its route and reach, whether it is down, and its `columns`.
    guards: list[tuple[Active, Any, float, int, Any]]

    def document(self, settled: Settled) -> Document:
        """Every value under its name. It uses `settled` up."""
        guards, columns = {}, ["memory" if name == "targets" else name for name in self.columns]
        for guard, row in zip(settled.guards, self.guards, strict=True):
            (brain_row, order_row, path), guard["route"], guard["reach"], down, values = row
            top = guard["orders"][-1]
            guard["active"], guard["down"] = f"{top}/{path}" if path else top, down > 0
            guard.update(zip(columns, values, strict=True))
            if detail := guard["detail"]:
                detail["brain"]["node"], detail["orders"][-1]["node"] = brain_row, order_row
            guards[guard.pop("name")] = guard
        return Fields(self.world | settled.world, guards=guards)


def door_digits(doors: Mapping[Cell, Door]) -> str:
    """One character a door, in the order of the level's rows, from which their tiles are known."""
    return bytes(doors.values()).translate(_DOOR_DIGITS).decode()


def door_states(digits: str) -> list[Door]:
    states = list(Door)
    return [states[int(digit)] for digit in digits]


def characters(document: Document) -> list[Document]:
    """In the order of their poses."""
    return [*document["guards"].values(), *document["intruders"].values()]


def set_poses(document: Document, poses: list[float]) -> None:
    """`poses` has each character's x, y and facing in turn."""
    for character, x, y, facing in zip(
        characters(document), poses[::3], poses[1::3], poses[2::3], strict=True
    ):
        character["pos"], character["facing"] = (x, y), facing
