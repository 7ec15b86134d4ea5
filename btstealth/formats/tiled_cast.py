"""Guards, intruders, routes and lamps drawn as Tiled objects, in the shape of a scenario."""

import difflib
import math
from collections.abc import Collection, Mapping
from itertools import groupby
from typing import Any

from btstealth.actors.profile import GuardSpec
from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.formats import tiled_names as names
from btstealth.formats.tiled_drawing import Drawing, Sheet
from btstealth.formats.tiled_library import Thing
from btstealth.formats.tiled_schema import ObjectId
from btstealth.perception.lamps import Lamp
from btstealth.world.specs import IntruderSpec, Settings

LAMP_RADIUS = Lamp((0, 0)).radius
MISSPELT = 0.85  # how like one of our keys a property must be to count as a slip, and not as the game's own


def role_of(thing: Thing, sheet: Sheet) -> str | None:
    """What an object is: by its class or name, else by its layer, where a line among guards is a route."""
    if thing.item.text:
        return None
    if (own := names.own_role(thing)) or thing.kind:
        return own
    role = names.role_in(*names.sheet_labels(sheet))
    return "route" if role in ("guard", "intruder") and _is_line(thing) else role


def _is_line(thing: Thing) -> bool:
    return bool(thing.item.polyline or thing.item.polygon)


class Cast:
    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self._roles = {thing: role_of(thing, sheet) for sheet in drawing.sheets for thing in sheet.things}
        self._by_id = {thing.item.id: thing for thing in drawing.things}
        self._by_name: dict[str, list[Thing]] = {}
        for thing in drawing.things:
            self._by_name.setdefault(thing.item.name, []).append(thing)
        self._faults: list[Fault] = []

    def scenario(self) -> dict[str, Any]:
        found = self._ours(self._drawing.map.values(), Settings.__struct_fields__, "the map")
        for role, read in (("guard", self._guard), ("intruder", self._intruder), ("lamp", self._lamp)):
            if entries := [read(thing) for thing, its_role in self._roles.items() if its_role == role]:
                found[f"{role}s"] = entries
        if self._faults:
            raise InputError(*self._faults)
        return found

    def _fault(self, owner: object, cause: str) -> None:
        self._faults.append(Fault(cause, self._drawing.path, place=str(owner)))

    def _ours(self, values: Mapping[str, Any], keys: Collection[str], owner: object) -> dict[str, Any]:
        """The properties that are meant for us. The rest are the game's."""
        for name in values:
            if name not in keys and (close := difflib.get_close_matches(name.lower(), keys, 1, MISSPELT)):
                self._fault(owner, f"unknown property {name!r}; did you mean {close[0]!r}?")
        return {name: value for name, value in values.items() if name in keys}

    def _centre(self, thing: Thing) -> list[float]:
        points = self._drawing.in_tiles(thing.outline).points
        return [round(value - 0.5, 6) for value in ((points.min(0) + points.max(0)) / 2).tolist()]

    def _tiles(self, thing: Thing) -> list[list[int]]:
        """The tiles of a line's corners, or the one that any other object stands on."""
        if not _is_line(thing):
            return [[math.floor(value + 0.5) for value in self._centre(thing)]]
        corners = self._drawing.in_tiles(thing.outline).points.tolist()
        return [tile for tile, _ in groupby([math.floor(x + 1e-6), math.floor(y + 1e-6)] for x, y in corners)]

    def _target(self, owner: Thing, key: str, reference: Any) -> Thing | None:
        """The object that a property points at, or names."""
        if isinstance(reference, int):
            matches = [self._by_id[reference]] if reference in self._by_id else []
        else:
            matches = self._by_name.get(str(reference), [])
            matches = [thing for thing in matches if thing is not owner] or matches
        if len(matches) == 1:
            return matches[0]
        hint = "" if matches else did_you_mean(str(reference), self._by_name)
        self._fault(owner, f"{key!r}: {len(matches) or 'no'} objects are called {reference!r}{hint}")
        return None

    def _route(self, thing: Thing, reference: Any) -> list[list[int]]:
        """The line that a character points at, is, or shares its name with."""
        if reference:
            line = self._target(thing, "route", reference)
        elif _is_line(thing):
            line = thing
        else:
            namesakes = self._by_name[thing.item.name] if thing.item.name else []
            line = next((other for other in namesakes if self._roles[other] == "route"), None)
        return self._tiles(line) if line else []

    def _character(self, thing: Thing, keys: Collection[str]) -> dict[str, Any]:
        entry = self._ours(thing.values, [key for key in keys if key not in ("name", "at")], thing)
        # An object called just "guard" has a label, not a name, and several may share it.
        if thing.item.name and thing.item.name.lower() != self._roles[thing]:
            entry["name"] = thing.item.name
        return entry | {"at": self._tiles(thing)[0]}

    def _guard(self, thing: Thing) -> dict[str, Any]:
        entry = self._character(thing, [*GuardSpec.__struct_fields__, "route"])
        if thing.item.rotation:
            entry.setdefault("facing", thing.item.rotation)
        route = self._route(thing, entry.pop("route", None))
        route = route[:-1] if len(route) > 1 and route[0] == route[-1] else route
        order: dict[str, Any] = {"type": "patrol", "route": route} if route else {}
        if given := entry.pop("order", None):
            order |= given if isinstance(given, dict) else {"type": given}
        if order := order | self._dotted(thing, "order."):
            entry["order"] = order
        if blackboard := self._dotted(thing, "blackboard."):
            entry["blackboard"] = blackboard
        if "keys" in entry:
            entry["keys"] = self._keys(thing, entry["keys"])
        return entry

    def _dotted(self, thing: Thing, prefix: str) -> dict[str, Any]:
        """Properties such as `order.to`. One that points at an object stands for its tile, or its line."""
        found = {}
        for name, value in thing.values.items():
            if name.startswith(prefix):
                if isinstance(value, ObjectId) and (target := self._target(thing, name, value)):
                    value = self._tiles(target) if _is_line(target) else self._tiles(target)[0]
                found[name.removeprefix(prefix)] = value
        return found

    def _keys(self, thing: Thing, value: Any) -> list[list[int]]:
        references = [value] if isinstance(value, int) else [name.strip() for name in str(value).split(",")]
        doors = [self._target(thing, "keys", reference) for reference in references if reference]
        return [tile for door in doors if door for tile in self._drawing.tiles_under(door)]

    def _intruder(self, thing: Thing) -> dict[str, Any]:
        keys = [key for key in IntruderSpec.__struct_fields__ if key != "script"]
        entry = self._character(thing, [*keys, "route", "wait", "run"])
        gait = "run" if names.is_on(entry.pop("run", False)) else "walk"
        script = [{"wait": entry.pop("wait")}] if "wait" in entry else []
        script += [{gait: tile} for tile in self._route(thing, entry.pop("route", None))]
        return entry | {"script": script} if script else entry

    def _lamp(self, thing: Thing) -> dict[str, Any]:
        drawn = max(thing.item.width, thing.item.height) / 2 / self._drawing.map.tilewidth
        lamp = {
            "at": self._centre(thing),
            "radius": drawn if thing.item.ellipse and drawn else LAMP_RADIUS,
            "on": True,
        }
        return lamp | self._ours(thing.values, ("radius", "on"), thing)
