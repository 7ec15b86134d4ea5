"""The classes and enums of a Tiled project, and properties as they stand once those are applied."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from btstealth.errors import Fault, InputError
from btstealth.files import read_text
from btstealth.formats.model.parts import ObjectRef
from btstealth.formats.syntax import convert
from btstealth.formats.tiled.schema import CustomType, Objecttypes, Project, TiledElement, TiledProperty
from btstealth.formats.tiled.syntax import parse

_DEEPEST = 8  # classes within classes
_MOST_MEMBERS = 10_000


class CustomTypes:
    """Those of the nearest project in or above a map's folder. Maps are saved without their defaults."""

    def __init__(self, map_path: Path) -> None:
        self._path, self._room = map_path, 0
        self._types: dict[str, CustomType] = {}
        files = next(filter(None, map(_projects_in, Path(os.path.abspath(map_path)).parents)), [])  # noqa: PTH100 (it also removes "..")
        for file in files:
            project = parse(read_text(file), file, Project)
            for custom in (*_object_types(file.parent / project.object_types_file), *project.property_types):
                if self._types.setdefault(custom.name, custom) != custom and len(files) > 1:
                    cause = (
                        f"it and {files[0].name} define {custom.name!r} differently; keep one project here"
                    )
                    raise InputError(Fault(cause, file))
                self._types[custom.name] = custom

    def values(self, kind: str, *owners: TiledElement) -> dict[str, Any]:
        """The defaults of a class, under the properties of each owner in turn."""
        self._room = _MOST_MEMBERS
        given: dict[str, TiledProperty] = {}
        for owner in owners:
            listed = owner.properties
            listed = [TiledProperty(*pair) for pair in listed.items()] if isinstance(listed, dict) else listed
            given |= {item.name: item for item in listed}
        return self._members(kind, given, 0)

    def _members(self, kind: str, given: Mapping[str, TiledProperty], depth: int) -> dict[str, Any]:
        members = self._types[kind].members if kind in self._types else []
        self._room -= len(members)
        if depth > _DEEPEST or self._room < 0:
            raise InputError(Fault(f"the class {kind!r} is nested too deeply or holds itself", self._path))
        # Every member has a default, so empty text is how a class leaves one unset.
        items = {member.name: member for member in members if member.value != ""} | dict(given)
        found = {name: self._value(item, depth) for name, item in items.items()}
        return {name: value for name, value in found.items() if value is not None}

    def _value(self, item: TiledProperty, depth: int) -> Any:
        value, custom = item.value, self._types.get(item.custom_type)
        if item.type == "object" and type(value) is int:
            return ObjectRef(value) if value else None
        if item.type == "list" and isinstance(value, list):
            parts = convert(value, list[TiledProperty], self._path, f"property {item.name!r}")
            return [it for part in parts if (it := self._value(part, depth + 1)) is not None]
        if item.type == "class":
            return self._members(item.custom_type, self._typed(value, custom), depth + 1)
        if custom and custom.values and type(value) is int:
            if custom.values_as_flags:
                return [name for bit, name in enumerate(custom.values) if value >> bit & 1]
            return custom.values[value] if 0 <= value < len(custom.values) else value
        return value

    def _typed(self, value: Any, custom: CustomType | None) -> dict[str, TiledProperty]:
        """The members that a class value sets. XML gives their types; in JSON only the class knows them."""
        if not isinstance(value, dict):
            return {
                it.name: it for it in convert(value or [], list[TiledProperty], self._path, "a class value")
            }
        known = {member.name: member for member in (custom.members if custom else ())}
        members = {name: known.get(name, TiledProperty()) for name in value}
        return {
            name: TiledProperty(name, value[name], it.type, it.custom_type) for name, it in members.items()
        }


def _projects_in(folder: Path) -> list[Path]:
    try:
        files = folder.glob("[!.]*")
        return sorted(file for file in files if file.suffix.lower() == ".tiled-project" and file.is_file())
    except OSError:  # a folder that we may not list holds no project of this user's
        return []


def _object_types(file: Path) -> list[CustomType]:
    """Before Tiled 1.9, classes of objects were kept in a file that the project names."""
    if not os.path.isfile(file):
        return []
    return [
        CustomType(it.name, it.properties) for it in parse(read_text(file), file, Objecttypes).objecttypes
    ]
