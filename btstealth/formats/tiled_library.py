"""The tilesets and templates that a Tiled map draws on, and the objects that they complete."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.files import read_text
from btstealth.formats.tiled_schema import TILE_NUMBER, Object, Template, Tileset
from btstealth.formats.tiled_shapes import Outline, flipped, outline_of, placed
from btstealth.formats.tiled_syntax import Part, convert, parse
from btstealth.level.tiles import Floats

_ANCHORS = {
    **{"topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0)},
    **{"left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5)},
    **{"bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1)},
}


@dataclass(eq=False)
class TileType:
    """What a tileset says of one tile. Its shapes are in pixels from its image's top left corner."""

    kind: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    shapes: list[Outline] = field(default_factory=list)
    size: Floats = field(default_factory=lambda: np.ones(2))
    offset: Floats = field(default_factory=lambda: np.zeros(2))


@dataclass(eq=False)
class Thing:
    """An object. Its outline and its tile's collision shapes are in the map's pixels."""

    item: Object
    kind: str
    values: dict[str, Any]
    outline: Outline
    shapes: list[Outline]

    def __str__(self) -> str:
        return f"object {self.item.id}" + (f" {self.item.name!r}" if self.item.name else "")


class Tiles(NamedTuple):
    """A tileset as one map numbers it."""

    first: int
    types: dict[int, TileType]
    anchor: tuple[float, float]


_PLAIN = TileType()


def look_up(gid: int, tilesets: list[Tiles]) -> tuple[TileType, tuple[float, float]]:
    """A tile's type, and where an object that shows it has its position."""
    number = gid & TILE_NUMBER
    owner = max(
        (tiles for tiles in tilesets if tiles.first <= number), key=lambda tiles: tiles.first, default=None
    )
    return (owner.types.get(number - owner.first, _PLAIN), owner.anchor) if owner else (_PLAIN, (0, 1))


class Library:
    """Reads each file once. No image is ever opened."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[Path, type], Any] = {}
        self._types: dict[Path, dict[int, TileType]] = {}

    def _open(self, name: object, referrer: Path, kind: type[Part]) -> tuple[Part, Path]:
        path = Path(os.path.normpath(referrer.parent / str(name).replace("\\", "/")))
        if (path, kind) not in self._parsed:
            if not os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it never raises)
                cause = f"its {kind.__name__.lower()} {name!r} is missing: there is no file {str(path)!r}"
                raise InputError(Fault(cause, referrer))
            self._parsed[path, kind] = parse(read_text(path), path, kind)
        return self._parsed[path, kind], path

    def tileset(self, entry: Tileset, referrer: Path) -> Tiles:
        if not entry.source or entry.source.startswith(":/"):  # the second is built into the editor
            tileset, types = entry, self._tile_types(entry, referrer)
        else:
            tileset, path = self._open(entry.source, referrer, Tileset)
            if path not in self._types:
                self._types[path] = {}  # a template in one of its tiles may lead back here
                self._types[path] = self._tile_types(tileset, path)
            types = self._types[path]
        return Tiles(entry.firstgid, types, _ANCHORS.get(tileset.objectalignment, (0, 1)))

    def _tile_types(self, tileset: Tileset, path: Path) -> dict[int, TileType]:
        shift = tileset.tileoffset
        offset = np.array((shift.x, shift.y) if shift else (0, 0), np.float64)
        types = {}
        for tile in tileset.tiles:
            things = [
                self.thing(fields, path, [])
                for fields in (tile.objectgroup.objects if tile.objectgroup else ())
            ]
            shapes = [thing.outline for thing in things if len(thing.outline.points) > 1]
            size = (tile.imagewidth or tileset.tilewidth or 1, tile.imageheight or tileset.tileheight or 1)
            types[tile.id] = TileType(tile.kind, tile.values(), shapes, np.array(size, np.float64), offset)
        return types

    def thing(self, fields: dict[str, Any], path: Path, tilesets: list[Tiles]) -> Thing:
        """An object with what it inherits from its template and its tile."""
        what = f"object {fields['id']}" if str(fields.get("id")).isdecimal() else "an object"
        inherited: dict[str, Any] = {}
        if fields.get("template"):
            template, source = self._open(fields["template"], path, Template)
            inherited = convert(template.object, Object, source, "its object").values()
            if "gid" not in fields and template.tileset:
                tilesets = [self.tileset(template.tileset, source)]
            overridden = ("type", "class") if fields.get("type") or fields.get("class") else ()
            fields = {key: value for key, value in template.object.items() if key not in overridden} | fields
        item = convert(fields, Object, path, what)
        if not item.gid:
            return Thing(item, item.kind, inherited | item.values(), outline_of(item), [])
        tile, anchor = look_up(item.gid, tilesets)
        shapes = []
        for shape in tile.shapes:
            points, size = flipped(shape.points, tile.size, item.gid)
            points = ((points + tile.offset) / size - anchor) * (
                item.width or size[0],
                item.height or size[1],
            )
            shapes.append(Outline(placed(points, item), shape.closed))
        values = tile.values | inherited | item.values()
        return Thing(item, item.kind or tile.kind, values, outline_of(item, anchor), shapes)
