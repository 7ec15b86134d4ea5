"""What the names, classes and properties in a map mean."""

import itertools
import re
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Any

from btstealth.formats.model.parts import FlatLayer, Labelled, MapObject

# Each with its character in a text map, in the order they are laid down.
TERRAIN = {"dark": ",", "foliage": "%", "hiding": "H", "low cover": "_", "glass": "=", "door": "+"}
ROLES = (*TERRAIN, "guard", "intruder", "route", "waypoint", "lamp")

_BLOCKING = {
    *("collision", "collide", "collider", "collidable", "blocking", "blocked", "blocker", "solid"),
    *("obstacle", "impassable", "unwalkable"),
}
_PASSABLE = {"walkable", "passable"}
# Words in a layer's name that make it suspect, or clear it.
OVERHEAD = {"above", "overhead", "roof", "ceiling", "canopy"}
PERHAPS_OVERHEAD = {"foreground", "fg", "front", "fringe", "over", "overlay", "top", "upper"}
GAPS = {"water", "lava", "sea", "ocean", "lake", "river", "pond", "pit", "chasm", "cliff"}
PROPS = {"tree", "rock", "fence", "furniture", "building", "house", "crate", "pillar"}
FLOOR = {"floor", "empty", "path", "walkable", "passable"}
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


@lru_cache(maxsize=4096)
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


def label_blocks(item: Labelled) -> bool | None:
    """Whether an object or a tile says of itself that it is a wall."""
    said = properties_block(item.values)
    for label in (item.kind, item.name):
        if said is None:
            said = True if words(label) == ("wall",) else name_blocks(label)
    return said


def layer_blocks(layer: FlatLayer) -> bool | None:
    """Whether a layer, or else the nearest group that says, is marked as blocking."""
    for each in layer.lineage:
        for said in (properties_block(each.values), name_blocks(each.kind), name_blocks(each.name)):
            if said is not None:
                return said
    return None


def layer_has(layer: FlatLayer, wanted: set[str]) -> bool:
    return any(wanted.intersection(words(label)) for label in layer.labels)


def phrase(label: str) -> str:
    return " ".join(words(label))


def role_in(*labels: str, roles: Container[str] = ROLES) -> str | None:
    """The first label that is the name of a role, such as "Guard", "guard_2" or "Doors"."""
    return next((role for role in map(phrase, labels) if role in roles), None)


def own_role(item: Labelled, roles: Container[str] = ROLES) -> str | None:
    """An object's class decides what it is. Without one, its name does."""
    return role_in(item.kind or item.name, roles=roles) or (
        "low cover" if is_on(item.values.get("low")) else None
    )


def role_of(item: MapObject, layer: FlatLayer, roles: Container[str] = ROLES) -> str | None:
    """What an object is: by its class or name, else by its layer, where a line among guards is a route."""
    if item.form == "text":
        return None
    if (own := own_role(item, roles)) or item.kind:
        return own
    role = role_in(*layer.labels, roles=roles)
    return "route" if role in ("guard", "intruder") and item.form == "line" else role
