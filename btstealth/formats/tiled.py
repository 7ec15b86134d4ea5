"""Tiled maps, in XML or JSON, as levels and scenarios."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from btstealth.formats import tiled_names as names
from btstealth.formats.text_map import level_of
from btstealth.formats.tiled_cast import role_of
from btstealth.formats.tiled_drawing import Drawing, Sheet
from btstealth.formats.tiled_library import TileType
from btstealth.formats.tiled_walls import find_walls
from btstealth.level import Level
from btstealth.level.tiles import Bytes, Mask

_CHARS = {"dark": ",", "foliage": "%", "hiding": "H", "glass": "=", "door": "+"}
_WALL, _FLOOR = np.uint8(ord("#")), np.uint8(ord("."))


def tiled_level(drawing: Drawing, walls: Sequence[str] | None) -> Level:
    if walls is None and isinstance(listed := drawing.map.values().get("walls"), str):
        walls = [name.strip() for name in listed.split(",") if name.strip()]
    chars = np.full(drawing.shape, _WALL)
    chars[drawing.drawn] = np.where(find_walls(drawing, walls), _WALL, _FLOOR)[drawing.drawn]
    for role in names.TERRAIN:
        for sheet in drawing.sheets:
            _lay(chars, drawing, sheet, role)
    level = level_of(chars, drawing.path)
    level.tile_size = width, height = drawing.map.tilewidth, drawing.map.tileheight
    level.origin = drawing.corner[0] * width, drawing.corner[1] * height
    return level


def _char(role: str | None, values: Mapping[str, Any]) -> str | None:
    if role == "door" and names.is_on(values.get("locked")):
        return "L"
    return "/" if role == "door" and names.is_on(values.get("open")) else _CHARS.get(role or "")


def _lay(chars: Bytes, drawing: Drawing, sheet: Sheet, role: str) -> None:
    """Doors and glass replace the wall that they are drawn over. Shadows, bushes and lockers do not."""
    replaces_walls = role in ("door", "glass")
    for char, mask in _tile_masks(drawing, sheet, role):
        chars[mask if replaces_walls else mask & (chars != _WALL)] = ord(char)
    for thing in sheet.things:
        if role_of(thing, sheet) == role:
            # Games keep exits to other maps in a layer of "doors", and those must not breach the wall.
            breaches = role == "glass" or (replaces_walls and names.own_role(thing) is not None)
            for x, y in drawing.tiles_under(thing):
                if breaches or chars[y, x] != _WALL:
                    chars[y, x] = ord(_char(role, sheet.lineage[-1].values() | thing.values) or ".")


def _tile_masks(drawing: Drawing, sheet: Sheet, role: str) -> Iterator[tuple[str, Mask]]:
    def char_of(tile: TileType) -> str | None:
        is_one = names.role_in(tile.kind, *names.sheet_labels(sheet)) == role
        return _char(role, sheet.lineage[-1].values() | tile.values) if is_one else None

    def shows(char: str, tile: TileType) -> bool:
        return char_of(tile) == char

    for char in sorted({char for gid in sheet.gids if (char := char_of(drawing.tile_type(gid)))}):
        yield char, drawing.tiles_in(sheet, partial(shows, char))
