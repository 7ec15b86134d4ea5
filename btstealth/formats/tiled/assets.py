"""The tilesets and templates that a Tiled map draws on, and the objects that they complete."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.files import read_text
from btstealth.formats.model.outlines import UNIT_CIRCLE, UNIT_SQUARE, Outline
from btstealth.formats.model.parts import MapObject, PlacedTile
from btstealth.formats.tiled.schema import Template, TiledObject, TileEntry, Tileset
from btstealth.formats.tiled.syntax import Part, convert, parse
from btstealth.level.tiles import Floats

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TILE_NUMBER = (1 << 28) - 1
_ANCHORS = {
    **{"topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0)},
    **{"left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5)},
    **{"bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1)},
}


class LoadedTileset(NamedTuple):
    """A tileset as one map numbers it."""

    first: int
    saved: Tileset
    tiles: dict[int, TileEntry]
    path: Path


class Assets:
    """Reads each file once. No image is ever opened."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[Path, type], Any] = {}

    def _open(self, name: object, referrer: Path, kind: type[Part]) -> tuple[Part, Path]:
        path = Path(os.path.normpath(referrer.parent / str(name).replace("\\", "/")))
        if (path, kind) not in self._parsed:
            if not os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it never raises)
                cause = f"its {kind.__name__.lower()} {name!r} is missing: there is no file {str(path)!r}"
                raise InputError(Fault(cause, referrer))
            self._parsed[path, kind] = parse(read_text(path), path, kind)
        return self._parsed[path, kind], path

    def tileset(self, entry: Tileset, referrer: Path) -> LoadedTileset:
        embedded = not entry.source or entry.source.startswith(":/")  # the second is built into the editor
        saved, path = (entry, referrer) if embedded else self._open(entry.source, referrer, Tileset)
        return LoadedTileset(entry.firstgid, saved, {tile.id: tile for tile in saved.tiles}, path)

    def _tile(self, gid: int, tilesets: list[LoadedTileset]) -> tuple[PlacedTile, Floats, Tileset]:
        """A flipped tile with its shapes in pixels from its image's corner, its size, and its tileset."""
        earlier = (each for each in tilesets if each.first <= gid & TILE_NUMBER)
        owner = max(earlier, key=lambda each: each.first, default=LoadedTileset(0, Tileset(), {}, Path()))
        tile, saved = owner.tiles.get((gid & TILE_NUMBER) - owner.first, TileEntry(id=0)), owner.saved
        size = np.array([tile.imagewidth or saved.tilewidth or 1, tile.imageheight or saved.tileheight or 1])
        size, shapes = size[::-1] if gid & FLIP_DIAGONAL else size, []
        for fields in tile.objectgroup.objects if tile.objectgroup else ():
            points, closed = _outline(self._complete(fields, owner.path)[0])
            points = points[:, ::-1] if gid & FLIP_DIAGONAL else points
            shape = Outline(np.where([gid & FLIP_X, gid & FLIP_Y], size - points, points), closed)
            shapes += [shape.moved((saved.tileoffset.x, saved.tileoffset.y))] if len(points) > 1 else []
        return PlacedTile("", tile.kind, tile.values(), shapes=shapes), size, saved

    def placed_tile(self, gid: int, tilesets: list[LoadedTileset], cell: Floats) -> PlacedTile:
        """A big tile stands on its cell's bottom left corner."""
        tile, size, _ = self._tile(gid, tilesets)
        tile.shapes = [shape.moved((0, cell[1] - size[1]), cell) for shape in tile.shapes]
        return tile

    def _complete(self, fields: dict[str, Any], path: Path) -> tuple[TiledObject, list[LoadedTileset]]:
        """An object with what it inherits from its template, and the template's tileset if it shows that."""
        what = f"object {fields['id']}" if str(fields.get("id")).isdecimal() else "an object"
        if not fields.get("template"):
            return convert(fields, TiledObject, path, what), []
        template, source = self._open(fields["template"], path, Template)
        overridden = ("type", "class") if fields.get("type") or fields.get("class") else ()
        inherited = {key: value for key, value in template.object.items() if key not in overridden}
        item = convert(inherited | fields, TiledObject, path, what)
        item.properties = convert(inherited, TiledObject, source, "its object").values() | item.values()
        return item, [
            self.tileset(template.tileset, source)
        ] if template.tileset and "gid" not in fields else []

    def map_object(self, fields: dict[str, Any], path: Path, tilesets: list[LoadedTileset]) -> MapObject:
        """An object in the map's pixels, with what it inherits from its tile."""
        item, own_tileset = self._complete(fields, path)
        form = "line" if item.polygon or item.polyline else "ellipse" if item.ellipse else "box"
        found = MapObject(item.name, item.kind, item.values(), id=item.id, outline=_outline(item))
        found.form, found.rotation = "text" if item.text else form, item.rotation
        if item.gid:
            tile, size, tileset = self._tile(item.gid, own_tileset or tilesets)
            anchor = _ANCHORS.get(tileset.objectalignment, (0, 1))
            scale = np.array([item.width or size[0], item.height or size[1]]) / size
            shapes = (shape.moved(-size * anchor, 1 / scale) for shape in tile.shapes)
            found.shapes = [shape.turned(item.rotation).moved((item.x, item.y)) for shape in shapes]
            found.kind, found.values = item.kind or tile.kind, tile.values | found.values
            found.outline = _outline(item, anchor)
        return found


def _outline(item: TiledObject, anchor: tuple[float, float] = (0, 0)) -> Outline:
    """An object's shape in pixels. `anchor` is where its position lies in its box, from (0, 0) to (1, 1)."""
    if item.polygon or item.polyline:
        points = np.array([(point.x, point.y) for point in item.polygon or item.polyline])
    elif item.width or item.height:
        points = ((UNIT_CIRCLE if item.ellipse else UNIT_SQUARE) - anchor) * (item.width, item.height)
    else:
        points = np.zeros((1, 2))
    return Outline(points, not item.polyline).turned(item.rotation).moved((item.x, item.y))
