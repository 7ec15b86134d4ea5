"""A map's objects and properties in the shape of a scenario.

The scenario's type says what can be drawn: each of its lists of tables is a kind of object, and each key
is a property. So a key that scenarios gain needs no change here.
"""

import difflib
import tomllib
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec import inspect as types

from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.formats.model import words
from btstealth.formats.model.outlines import tiles_under
from btstealth.formats.model.parts import MapModel, MapObject, ObjectRef
from btstealth.level import Level, tile_at

MAX_TILES_LISTED = 2**20
MISSPELT = 0.85  # how like one of our keys a property must be to count as a slip, and not as the game's own
# Properties that say briefly what a guard's `order` or an intruder's `script` would.
_SHORTHANDS = {"guard": ("route",), "intruder": ("route", "wait", "run")}
_FILES = "grid", "map", "walls", "level", "trees"  # the keys that say what to read, which a map cannot
_COMPOUND = types.CollectionType, types.TupleType, types.DictType, types.StructType
Keys = dict[str, types.Type]


class ScenarioMapper:
    def __init__(self, model: MapModel, level: Level, spec: type[Struct]) -> None:
        self._model, self._level, self._keys = model, level, _keys_of(types.type_info(spec))
        # The table and the type of row for each role. The type's name serves for an irregular plural.
        self._tables = {
            role: (table, row)
            for table, kind in self._keys.items()
            if isinstance(kind, types.ListType) and isinstance(row := kind.item_type, types.StructType)
            for role in map(words.phrase, (table, row.cls.__name__.removesuffix("Spec")))
            if not words.name_blocks(role)  # obstacles are in the level already
        }
        roles = {*words.ROLES, *self._tables}
        self._roles = {it: words.role_of(it, layer, roles) for layer in model.layers for it in layer.objects}
        self._called: dict[ObjectRef | str, list[MapObject]] = {}
        for item in self._roles:
            self._called[ObjectRef(item.id)] = [item]
            self._called.setdefault(item.name, []).append(item)
        stops = (item for item, role in self._roles.items() if role == "waypoint")
        self._waypoints = {tile_at(self._spots(item)[0]): item for item in stops}
        self._faults: list[Fault] = []
        self._tiles_listed = 0.0

    def scenario(self) -> dict[str, Any]:
        own = {key: kind for key, kind in self._keys.items() if key not in _FILES}
        found = self._ours(self._model.values, own, "the map")
        drawn: dict[str, list[dict[str, Any]]] = {}
        for item, role in self._roles.items():
            if role in self._tables and (entry := self._entry(item, role, self._tables[role][1])):
                drawn.setdefault(self._tables[role][0], []).append(entry)
        found |= {table: [*found.get(table, ()), *_joined(entries)] for table, entries in drawn.items()}
        if self._faults:
            raise InputError(*self._faults)
        return found

    def _fault(self, owner: object, cause: str) -> None:
        self._faults.append(Fault(cause, self._model.path, place=str(owner)))

    def _entry(self, item: MapObject, role: str, row: types.StructType) -> dict[str, Any] | None:
        keys = _keys_of(row)
        drawn = self._drawn(item, role, keys)
        is_whole = all(field.encode_name in drawn for field in row.fields if field.required)
        if not is_whole and keys.keys().isdisjoint(item.values):
            return None  # games have events of their own
        settable = {key: kind for key, kind in keys.items() if key not in ("name", "at")}
        settable |= dict.fromkeys(_SHORTHANDS.get(role, ()), types.AnyType())
        entry = drawn | self._ours(item.values, settable, item)
        entry.pop("route", None)
        if role == "guard":
            route = self._route(item)
            route = route[:-1] if len(route) > 1 and route[0] == route[-1] else route
            if route and isinstance(order := entry.get("order", {}), dict):
                entry["order"] = {"type": "patrol", "route": [self._waypoint(tile) for tile in route]} | order
        elif role == "intruder":
            gait = "run" if words.is_on(entry.pop("run", False)) else "walk"
            script = [{"wait": entry.pop("wait")}] if "wait" in entry else []
            if script := script + [{gait: tile} for tile in self._route(item)]:
                entry.setdefault("script", script)
        return entry

    def _drawn(self, item: MapObject, role: str, keys: Keys) -> dict[str, Any]:
        """What an object's shape and name say, for whichever of these keys its table has."""
        corners = self._spots(item)
        drawn: dict[str, Any] = {
            "at": item.outline.centre if role == "lamp" and not item.cell else corners[0]
        }
        # An object called just "guard" has a label, not a name, and several may share it.
        if item.name and item.name.lower() != role:
            drawn["name"] = item.name
        if item.rotation:
            drawn["facing"] = item.rotation
        if item.form == "line":
            drawn["between"] = [list(tile_at(corners[0])), list(tile_at(corners[-1]))]
        if role not in _SHORTHANDS and item.form == "ellipse" and item.outline.radius:
            drawn["radius"] = item.outline.radius
        if "tiles" in keys:
            drawn["tiles"] = self._tiles_of(item)
        return {key: value for key, value in drawn.items() if key in keys}

    def _tiles_of(self, item: MapObject) -> list[list[int]]:
        width, height = np.ptp(item.outline.points.clip(0, size := self._model.ground.shape[::-1]), axis=0)
        self._tiles_listed += width * height
        if self._tiles_listed > MAX_TILES_LISTED:
            cause = f"with it, the map's zones and keys cover over {MAX_TILES_LISTED:,} tiles"
            raise InputError(Fault(cause, self._model.path, place=str(item)))
        return tiles_under(item.outline, 0, size)

    def _ours(self, values: Mapping[str, Any], keys: Keys, owner: MapObject | str) -> dict[str, Any]:
        """The properties meant for us, with `order.to` put inside `order`. The rest are the game's."""
        found: dict[str, Any] = {}
        for name, value in sorted(values.items(), key=lambda pair: pair[0] not in keys):
            key, dot, member = name.partition(self._model.separator)
            if name in keys or not isinstance(keys.get(key), types.DictType | types.StructType):
                key, dot = name, ""
            if key not in keys:
                if close := difflib.get_close_matches(name.lower(), keys, 1, MISSPELT):
                    self._fault(owner, f"unknown property {name!r}; did you mean {close[0]!r}?")
            elif not dot:
                found[key] = self._value(value, keys[key], owner, name)
            elif isinstance(table := found.setdefault(key, {}), dict):
                kind = _keys_of(keys[key]).get(member)
                # An order's arguments have no known types here, so a list among them shows by its brackets.
                if key == "order" and isinstance(value, str) and value.lstrip().startswith("["):
                    kind = types.ListType(types.AnyType())
                table[member] = self._value(value, kind, owner, name)
        return found

    def _value(self, value: Any, kind: types.Type | None, owner: MapObject | str, key: str) -> Any:
        """A property as the type that its key has. Editors lack most types, so text stands in for them."""
        if isinstance(value, str) and isinstance(kind, _COMPOUND):
            if value.lstrip().startswith(("[", "{")):
                try:
                    return tomllib.loads(f"value = {value.strip()}")["value"]
                except (ValueError, RecursionError) as error:
                    self._fault(owner, f"{key!r} is not a value as a scenario would write it: {error}")
            elif isinstance(kind, types.CollectionType | types.TupleType):
                value = [part.strip() for part in value.split(",") if part.strip()]
            elif key == "order":
                return {"type": value} if value else {}
        if isinstance(kind, types.CollectionType):
            parts = value if isinstance(value, list) else [value]
            if not isinstance(kind.item_type, types.TupleType):
                return [self._value(part, kind.item_type, owner, key) for part in parts]
            return [tile for part in parts if part for tile in self._covered(owner, key, part)]
        if isinstance(value, dict):
            members = _keys_of(kind)
            return {name: self._value(it, members.get(name), owner, key) for name, it in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(part, None, owner, key) for part in value]
        if isinstance(value, ObjectRef) and (target := self._target(owner, key, value)):
            if isinstance(kind, types.StrType):
                return target.name
            return self._spots(target) if target.form == "line" else self._spots(target)[0]
        return value

    def _covered(self, owner: MapObject | str, key: str, place: Any) -> list[list[int]]:
        if isinstance(place, tuple):
            return [list(place)]
        target = self._target(owner, key, place)
        return self._tiles_of(target) if target else []

    def _target(self, owner: MapObject | str, key: str, reference: Any) -> MapObject | None:
        """The object that a property points at, or names."""
        reference = ObjectRef(reference) if isinstance(reference, int) else reference
        matches = self._called.get(reference if isinstance(reference, ObjectRef) else str(reference), [])
        matches = [item for item in matches if item is not owner] or matches
        if len(matches) == 1:
            return matches[0]
        wanted = reference.id if isinstance(reference, ObjectRef) else reference
        hint = "" if matches else did_you_mean(str(wanted), {item.name for item in self._roles})
        self._fault(owner, f"{key!r}: {len(matches) or 'no'} objects are called {wanted!r}{hint}")
        return None

    def _route(self, item: MapObject) -> list[list[float]]:
        """The line or the points that a character is given, else its own line or the one with its name."""
        given = item.values.get("route")
        # LDtk's samples call it "patrol".
        if given is None and isinstance(patrol := item.values.get("patrol"), list):
            given = patrol if all(isinstance(part, tuple | ObjectRef) for part in patrol) else None
        if not given:
            namesakes = [it for it in self._called[item.name] if item.name and self._roles[it] == "route"]
            lines = [item] if item.form == "line" else namesakes[:1]
            return [tile for line in lines for tile in self._spots(line)]
        parts = given if isinstance(given, list) else [given]
        # LDtk draws a path of points from the entity that owns it.
        route = self._spots(item) if isinstance(parts[0], tuple) else []
        for part in parts:
            target = None if isinstance(part, tuple) else self._target(item, "route", part)
            route += self._spots(target) if target else [list(part)] if isinstance(part, tuple) else []
        return [tile for tile, _ in groupby(route)]

    def _spots(self, item: MapObject) -> list[list[float]]:
        """The tiles of a line's corners, or the one that any other object stands on."""
        drawn = (
            (item.outline.points - 0.5).round(6).tolist() if item.form == "line" else [item.outline.centre]
        )
        return [spot for spot, _ in groupby(self._spot(point, item.cell) for point in drawn)]

    def _spot(self, point: list[float], cell: list[int] | None) -> list[float]:
        """Where an obstacle takes the tile's centre, or lies on the way to it, the point stays as drawn."""
        tile, level = cell or tile_at(point), self._level
        is_barred = level.obstacles and level.is_walkable(tile) and not level.body_clear(point, tile, 0.01)
        return point if is_barred else list(tile)

    def _waypoint(self, tile: list[float]) -> Any:
        """A waypoint object that stands on a route's corner says what to do there."""
        if (item := self._waypoints.get(tile_at(tile))) is None:
            return tile
        turned = {"facing": item.rotation} if item.rotation else {}
        stop = turned | self._ours(item.values, dict.fromkeys(("wait", "facing"), types.AnyType()), item)
        return {"at": tile} | stop if stop else tile


def _joined(entries: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Areas that differ only in their tiles are parts of one."""
    joined: dict[object, dict[str, Any]] = {}
    for number, entry in enumerate(entries):
        key = repr(entry | {"tiles": None}) if isinstance(entry.get("tiles"), list) else number
        if (first := joined.setdefault(key, entry)) is not entry:
            first["tiles"] += entry["tiles"]
    return list(joined.values())


def _keys_of(kind: types.Type | None) -> Keys:
    """A table's keys and their types, leaving out `None`. Any other type has no keys."""
    fields = kind.fields if isinstance(kind, types.StructType) else ()
    return {field.encode_name: _plain(field.type) for field in fields}


def _plain(kind: types.Type) -> types.Type:
    if isinstance(kind, types.UnionType) and len(kind.types) == 2 and kind.includes_none:
        kind = next(each for each in kind.types if not isinstance(each, types.NoneType))
    return kind.type if isinstance(kind, types.Metadata) else kind
