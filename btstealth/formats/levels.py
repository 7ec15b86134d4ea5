"""Loading a map file of any format."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from btstealth.errors import Fault, InputError
from btstealth.files import read_text
from btstealth.formats.ldtk.reader import read_ldtk
from btstealth.formats.model.parts import MapModel
from btstealth.formats.model.scenario_mapper import ScenarioMapper
from btstealth.formats.model.terrain import build_level
from btstealth.formats.movingai import is_movingai, read_movingai
from btstealth.formats.syntax import parse_json
from btstealth.formats.text_map import read_grid
from btstealth.formats.tiled.reader import read_tiled
from btstealth.formats.value_grid import is_value_grid, read_values
from btstealth.level import Level

_LDTK, _TILED = (".ldtk", ".ldtkl"), (".tmx", ".tmj", ".json")


def load_level(
    path: str | os.PathLike[str], walls: Sequence[str | int] | None = None, level: str | None = None
) -> Level:
    """The level in a text, CSV, Moving AI, Tiled or LDtk map.

    `walls` names the layers, objects or values that block the way. `level` chooses among an LDtk project's.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a map is given as the path of its file, not {path!r}")
    given = [walls] if isinstance(walls, str) else walls
    if not isinstance(given, list | tuple | set | None) or not all(
        isinstance(it, str | int) for it in given or ()
    ):
        raise InputError(f"`walls` is a list of names or values, not {walls!r}")
    if not isinstance(level, str | None):
        raise InputError(f"`level` is the name of a level, not {level!r}")
    names = _as_names(given)
    return build_level(read_model(Path(path), names, level), names)


def read_map(
    path: Path, spec: type[Struct], walls: Sequence[str | int] | None = None, level: str | None = None
) -> tuple[Level, dict[str, Any]]:
    """A map's level, and whatever else it draws that `spec`, a scenario's type, has a key for."""
    names = _as_names(walls)
    model = read_model(path, names, level)
    built = build_level(model, names)
    return built, ScenarioMapper(model, built, spec).scenario()


def _as_names(walls: Iterable[str | int] | None) -> list[str] | None:
    return None if walls is None else [str(it) for it in walls]


def read_model(path: Path, walls: Sequence[str] | None = None, level: str | None = None) -> MapModel:
    text, suffix = read_text(path), path.suffix.lower()
    if not text.strip():
        raise InputError(Fault("the map is empty", path, 1))
    try:
        if suffix in _LDTK or (re.match(r"\s*\{", text) and '"layerInstances"' in text):
            return read_ldtk(parse_json(text, path), path, level)
        if level is not None:
            raise InputError(
                Fault("`level` chooses among an LDtk project's levels, and this is not one", path)
            )
        if suffix in _TILED or re.match(r"\s*[<{]", text):
            return read_tiled(text, path)
    except RecursionError:
        raise InputError(Fault("is nested too deeply", path)) from None
    if is_movingai(text):
        if walls is not None:
            raise InputError(Fault("a Moving AI map has its own walls, so it takes no `walls`", path))
        return read_movingai(text, path)
    if walls is not None or is_value_grid(text, path):
        return read_values(text, path, walls)
    return read_grid(text, path)
