"""Loading a level from a file of any format."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from btstealth.errors import Fault, InputError
from btstealth.files import read_text
from btstealth.formats.movingai import is_movingai, parse_movingai
from btstealth.formats.text_map import parse_grid
from btstealth.level import Level

if TYPE_CHECKING:
    from btstealth.formats.tiled_drawing import Drawing


def load_level(path: str | Path, walls: Sequence[str] | None = None) -> Level:
    """The level in a text, Moving AI or Tiled map. For Tiled, `walls` names what blocks the way."""
    return _read(Path(path), walls)[0]


def read_map(path: str | Path, walls: Sequence[str] | None = None) -> tuple[Level, dict[str, Any]]:
    """A map's level, and the characters, lamps and settings drawn in it, in the shape of a scenario."""
    level, drawing = _read(Path(path), walls)
    if drawing is None:
        return level, {}
    from btstealth.formats.tiled_cast import Cast

    return level, Cast(drawing).scenario()


def _read(path: Path, walls: Sequence[str] | None) -> tuple[Level, "Drawing | None"]:
    text = read_text(path)
    if re.match(r"\s*[<{]", text) or path.suffix.lower() in (".tmx", ".tmj", ".json"):
        # Imported here, so that other maps start without the XML parser.
        from btstealth.formats.tiled import tiled_level
        from btstealth.formats.tiled_drawing import Drawing

        drawing = Drawing(text, path)
        return tiled_level(drawing, [walls] if isinstance(walls, str) else walls), drawing
    if walls is not None:
        raise InputError(Fault("`walls` chooses among a Tiled map's layers, and this is not one", path))
    return parse_movingai(text, path) if is_movingai(text) else parse_grid(text, path), None
