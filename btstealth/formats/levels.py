"""Loading a level from a file of any format."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from btstealth.errors import Fault, InputError, read_text
from btstealth.formats.movingai import is_movingai, parse_movingai
from btstealth.formats.text_map import parse_grid
from btstealth.level import Level


def load_level(path: str | Path, walls: Sequence[str] | None = None) -> Level:
    """The level in a text, Moving AI or Tiled map. For Tiled, `walls` names the layers or objects that block."""
    return read_map(path, walls)[0]


def read_map(path: str | Path, walls: Sequence[str] | None = None) -> tuple[Level, dict[str, Any]]:
    """A map's level, and the characters, lamps and settings drawn in it, in the shape of a scenario."""
    path = Path(path)
    text = read_text(path)
    if walls is not None:
        raise InputError(
            Fault("`walls` chooses among a Tiled map's layers, and this is not a Tiled map", path)
        )
    return parse_movingai(text, path) if is_movingai(text) else parse_grid(text, path), {}
