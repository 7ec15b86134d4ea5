"""Loading a map file of any format."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from btstealth.errors import Fault, InputError
from btstealth.files import read_text
from btstealth.formats.model.cast import Cast
from btstealth.formats.model.parts import MapModel
from btstealth.formats.model.terrain import build_level
from btstealth.formats.movingai import is_movingai, read_movingai
from btstealth.formats.text_map import read_grid
from btstealth.level import Level


def load_level(path: str | os.PathLike[str], walls: Sequence[str] | None = None) -> Level:
    """The level in a text, Moving AI or Tiled map. For Tiled, `walls` names what blocks the way."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a map is given as the path of its file, not {path!r}")
    walls = [walls] if isinstance(walls, str) else walls
    if not isinstance(walls, list | tuple | set | None) or not all(isinstance(it, str) for it in walls or ()):
        raise InputError(f"`walls` is a list of names, not {walls!r}")
    return build_level(_read(Path(path), walls), walls)


def read_map(
    path: Path, spec: type[Struct], walls: Sequence[str] | None = None
) -> tuple[Level, dict[str, Any]]:
    """A map's level, and whatever else it draws that `spec`, a scenario's type, has a key for."""
    model = _read(path, walls)
    return build_level(model, walls), Cast(model, spec).scenario()


def _read(path: Path, walls: Sequence[str] | None) -> MapModel:
    text = read_text(path)
    if re.match(r"\s*[<{]", text) or path.suffix.lower() in (".tmx", ".tmj", ".json"):
        from btstealth.formats.tiled.reader import read_tiled  # so that other maps start without XML

        return read_tiled(text, path)
    if walls is not None:
        raise InputError(Fault("`walls` chooses among a Tiled map's layers, and this is not one", path))
    return read_movingai(text, path) if is_movingai(text) else read_grid(text, path)
