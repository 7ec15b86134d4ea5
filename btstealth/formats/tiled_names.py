"""What the names, classes and properties in a Tiled map mean."""

import itertools
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from btstealth.formats.tiled_drawing import Sheet
from btstealth.formats.tiled_library import Thing

TERRAIN = ("dark", "foliage", "hiding", "glass", "door")  # in the order they are laid down
ROLES = (*TERRAIN, "guard", "intruder", "route", "lamp")

_BLOCKING = {
    *("collision", "collide", "collider", "collidable", "blocking", "blocked", "blocker", "solid"),
    *("obstacle", "impassable", "unwalkable"),
}
_PASSABLE = {"walkable", "passable"}
_NEGATIONS = ("non", "no", "not")
_FILLER = {"layer", "tile", "object", "is", "has", "outer", "inner"}


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """The singular, lower-case words that matter in a name: "OuterWalls_2" is ("wall",)."""
    found = (word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))
    singular = (word if word.endswith("ss") or word in _FILLER else word.removesuffix("s") for word in found)
    return tuple(word for word in singular if word not in _FILLER)


def is_on(value: Any) -> bool:
    return str(value).lower() in ("true", "1", "yes")


def name_blocks(name: str) -> bool | None:
    """True for a name such as "Collisions", False for "props_nonblocking", and None if it does not say."""
    parts = words(name)
    joined = {*parts, *(a + b for a, b in itertools.pairwise(parts))}
    if any(no + word in joined for no in _NEGATIONS for word in _BLOCKING):
        return False
    return (
        True
        if _BLOCKING & joined or any(no + word in joined for no in _NEGATIONS for word in _PASSABLE)
        else None
    )


def properties_block(values: Mapping[str, Any]) -> bool | None:
    """What a property such as `collides = true` or `walkable = false` says, if there is one."""
    for name, value in values.items():
        if len(parts := words(name)) == 1 and str(value).lower() in ("true", "false", "1", "0", "yes", "no"):
            if parts[0] in _BLOCKING or parts[0] == "wall":
                return is_on(value)
            if parts[0] in _PASSABLE and not is_on(value):
                return True
    return None


def label_blocks(name: str, kind: str, values: Mapping[str, Any]) -> bool | None:
    """Whether an object or a tile says of itself that it is a wall."""
    said = properties_block(values)
    for label in (kind, name):
        if said is None:
            said = True if words(label) == ("wall",) else name_blocks(label)
    return said


def sheet_blocks(sheet: Sheet) -> bool | None:
    """Whether a layer, or else the nearest group that says, is marked as blocking."""
    for layer in reversed(sheet.lineage):
        for said in (properties_block(layer.values()), name_blocks(layer.kind), name_blocks(layer.name)):
            if said is not None:
                return said
    return None


def sheet_labels(sheet: Sheet) -> list[str]:
    labels = [label for layer in reversed(sheet.lineage) for label in (layer.kind, layer.name)]
    return [label for label in (*labels, sheet.name) if label]


def role_in(*labels: str) -> str | None:
    """The first label that is the name of a role, such as "Guard", "guard_2" or "Doors"."""
    return next((parts[0] for parts in map(words, labels) if len(parts) == 1 and parts[0] in ROLES), None)


def own_role(thing: Thing) -> str | None:
    """An object's class decides what it is. Without one, its name does."""
    return role_in(thing.kind or thing.item.name)
