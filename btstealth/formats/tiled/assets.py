"""The tilesets and templates that a Tiled map draws on, and the tiles and objects that they complete."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from btstealth.formats.model.outlines import UNIT_CIRCLE, UNIT_SQUARE, Outline, capsule
from btstealth.formats.model.parts import Figure, MapObject, Sprite
from btstealth.formats.syntax import Part, beside, convert, read_beside
from btstealth.formats.tiled.project import CustomTypes
from btstealth.formats.tiled.schema import Pictured, Template, TiledMap, TiledObject, TileEntry, Tileset
from btstealth.formats.tiled.syntax import parse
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
    """Reads each file once. No image is opened."""

    def __init__(self, saved: TiledMap, path: Path) -> None:
        self.types, self._path = CustomTypes(path), path
        self.cell = np.array([saved.tilewidth, saved.tileheight], np.float64)
        self._parsed: dict[tuple[Path, object, type], Any] = {}
        self._in_cells: dict[int, Figure] = {}
        self._tilesets = [self._tileset(entry, path) for entry in saved.tilesets]

    def _open(self, name: object, referrer: Path, kind: type[Part]) -> tuple[Part, Path]:
        if (key := (referrer, str(name), kind)) not in self._parsed:
            text, path = read_beside(referrer, str(name), kind.__name__.lower())
            self._parsed[key] = parse(text, path, kind), path
        found: tuple[Part, Path] = self._parsed[key]
        return found

    def _tileset(self, entry: Tileset, referrer: Path) -> LoadedTileset:
        embedded = not entry.source or entry.source.startswith(":/")  # the second is built into the editor
        saved, path = (entry, referrer) if embedded else self._open(entry.source, referrer, Tileset)
        return LoadedTileset(entry.firstgid, saved, saved.entries, path)

    def tile_in_cell(self, gid: int) -> Figure:
        """A tile of a layer, in tiles. A big one stands on its cell's bottom left corner."""
        if gid not in self._in_cells:
            owner, entry = _look_up(gid, self._tilesets)
            size = self.cell if owner.saved.tilerendersize == "grid" else self._size(owner, entry)
            tile = self._in_cells[gid] = self._draw(gid, owner, entry, size)
            tile.values = self.types.values(entry.kind, entry)
            tile.move((0, self.cell[1] - size[0 if gid & FLIP_DIAGONAL else 1]), self.cell)
        return self._in_cells[gid]

    def _size(self, owner: LoadedTileset, entry: TileEntry) -> Floats:
        width = entry.width or entry.imagewidth or owner.saved.tilewidth or self.cell[0]
        return np.array(
            [width, entry.height or entry.imageheight or owner.saved.tileheight or self.cell[1]], float
        )

    def _draw(self, gid: int, owner: LoadedTileset, entry: TileEntry, box: Floats) -> Figure:
        """A tile flipped and scaled to a box, in pixels from the box's top left corner."""
        saved, size = owner.saved, self._size(owner, entry)
        scale = np.full(2, min(box / size)) if saved.fillmode == "preserve-aspect-fit" else box / size
        order = [1, 0] if gid & FLIP_DIAGONAL else [0, 1]
        signs = np.where([gid & FLIP_X, gid & FLIP_Y], -1, 1)
        centre = box[order] / 2 + scale * (saved.tileoffset.x, saved.tileoffset.y)
        drawn = [
            self._complete(it, owner.path)[0]
            for it in (entry.objectgroup.objects if entry.objectgroup else ())
        ]
        outline, *shapes = (
            Outline(((points - size / 2) * scale)[:, order] * signs + centre, closed)
            for points, closed in (Outline(UNIT_SQUARE * size, True), *map(_outline, drawn))
            if len(points) > 1
        )
        return Figure(
            kind=entry.kind, outline=outline, shapes=shapes, sprite=_tile_sprite(owner, entry, size)
        )

    def _complete(
        self, fields: dict[str, Any], path: Path
    ) -> tuple[TiledObject, list[TiledObject], list[LoadedTileset]]:
        """An object, the template that it inherits from, and the tilesets that its tile is among."""
        what = f"object {fields['id']}" if str(fields.get("id")).isdecimal() else "an object"
        if not fields.get("template"):
            return convert(fields, TiledObject, path, what), [], self._tilesets
        template, source = self._open(fields["template"], path, Template)
        overridden = ("type", "class") if fields.get("type") or fields.get("class") else ()
        inherited = {key: value for key, value in template.object.items() if key not in overridden}
        base = convert(inherited, TiledObject, source, "its object")
        own = [self._tileset(template.tileset, source)] if template.tileset and "gid" not in fields else []
        return convert(inherited | fields, TiledObject, path, what), [base], own or self._tilesets

    def map_object(self, fields: dict[str, Any]) -> MapObject:
        """An object in the map's pixels, with what it inherits from its template, tile and class."""
        item, bases, tilesets = self._complete(fields, self._path)
        owner, entry = _look_up(item.gid, tilesets if item.gid else [])
        kind = item.kind or entry.kind
        values = self.types.values(kind, entry, *bases, item)
        found = MapObject(item.name, kind, values, id=item.id, outline=_outline(item), rotation=item.rotation)
        if item.text:
            found.form = "text"
        elif item.polygon or item.polyline:
            found.form = "line"
        elif item.ellipse or item.capsule:
            found.form = "ellipse"
        if item.gid:
            box = np.where([item.width, item.height], [item.width, item.height], self._size(owner, entry))
            tile = self._draw(item.gid, owner, entry, box)
            tile.move(-box * _ANCHORS.get(owner.saved.objectalignment, (0, 1)))
            placed = (it.turned(item.rotation).moved((item.x, item.y)) for it in (tile.outline, *tile.shapes))
            found.outline, *found.shapes = placed
            found.sprite = tile.sprite if item.visible else None
        return found


def _look_up(gid: int, tilesets: list[LoadedTileset]) -> tuple[LoadedTileset, TileEntry]:
    earlier = [each for each in tilesets if each.first <= gid & TILE_NUMBER]
    owner = max(earlier, key=lambda each: each.first) if earlier else LoadedTileset(0, Tileset(), {}, Path())
    number = (gid & TILE_NUMBER) - owner.first
    return owner, owner.tiles.get(number) or TileEntry(id=number)


def sprite_of(
    holder: Pictured, referrer: Path, crop: tuple[int, int, int, int] | None = None
) -> Sprite | None:
    return Sprite(beside(referrer, holder.image), crop, holder.transparentcolor) if holder.image else None


def _tile_sprite(owner: LoadedTileset, entry: TileEntry, size: Floats) -> Sprite | None:
    saved, (width, height) = owner.saved, map(int, size)
    if entry.image:
        return sprite_of(entry, owner.path, (entry.x, entry.y, width, height) if entry.width else None)
    first = sprite_of(saved, owner.path, (saved.margin, saved.margin, width, height))
    return first and first._replace(place=entry.id, spacing=saved.spacing)


def _outline(item: TiledObject) -> Outline:
    """The shape of an object that is not a tile, in pixels."""
    if item.polygon or item.polyline:
        points = np.array([(point.x, point.y) for point in item.polygon or item.polyline])
    elif item.capsule and item.width and item.height:
        points = capsule(item.width, item.height)
    elif item.width or item.height:
        points = (UNIT_CIRCLE if item.ellipse else UNIT_SQUARE) * (item.width, item.height)
    else:
        points = np.zeros((1, 2))
    return Outline(points, not item.polyline).turned(item.rotation).moved((item.x, item.y))
