"""A Tiled map flattened onto one grid: groups opened, templates applied, tilesets read, offsets added."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.formats.tiled_library import Library, Thing, TileType, look_up
from btstealth.formats.tiled_schema import Chunk, Layer, Map
from btstealth.formats.tiled_shapes import Outline, flipped, paint
from btstealth.formats.tiled_syntax import Gids, decode, parse
from btstealth.level.tiles import MAX_SIDE, Mask, check_size

MAX_TILES_IN_ALL_LAYERS = 64 * 2**20  # 256 MB once unpacked


@dataclass(eq=False)
class Sheet:
    """A tile layer or an object layer. `lineage` is the groups it is in, then the layer itself."""

    lineage: tuple[Layer, ...]
    blocks: list[tuple[int, int, Gids]] = field(default_factory=list)  # (x, y) in the editor's tiles
    things: list[Thing] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.lineage[-1].name or "unnamed"

    @cached_property
    def gids(self) -> list[int]:
        """The distinct tiles in use, with their flips."""
        used = [np.unique(block) for _, _, block in self.blocks]
        return [gid for gid in np.unique(np.concatenate(used)).tolist() if gid] if used else []


class Drawing:
    """`corner` is the editor's tile that is the level's (0, 0), and `drawn` the part that is not padding."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.map = parse(text, path, Map)
        if self.map.orientation != "orthogonal":
            cause = f"the map is {self.map.orientation!r}; only orthogonal (square grid) maps can be used"
            raise InputError(Fault(cause, path))
        if not self.map.infinite:
            check_size(self.map.width, self.map.height, path)
        self.tile_size = np.array([self.map.tilewidth, self.map.tileheight], np.float64)
        self._library = Library()
        self._tilesets = [self._library.tileset(entry, path) for entry in self.map.tilesets]
        self._tiles_left = MAX_TILES_IN_ALL_LAYERS
        self.sheets = [self._sheet(lineage) for lineage in _lineages(self.map.layers, ())]
        self.things = [thing for sheet in self.sheets for thing in sheet.things]
        left, top, right, bottom = self._bounds()
        self.corner = (left, top) if max(right, bottom) > MAX_SIDE else (min(left, 0), min(top, 0))
        self.shape = bottom - self.corner[1], right - self.corner[0]
        check_size(self.shape[1], self.shape[0], path)
        self.drawn = np.s_[top - self.corner[1] :, left - self.corner[0] :]

    def _sheet(self, lineage: tuple[Layer, ...]) -> Sheet:
        layer, sheet = lineage[-1], Sheet(lineage)
        offset = np.array([(each.offsetx, each.offsety) for each in lineage], np.float64).sum(0)
        shift_x, shift_y = np.floor(offset / self.tile_size + 0.5).astype(int).tolist()
        chunks = layer.chunks
        if layer.data:
            chunks = [Chunk(layer.data, layer.width or self.map.width, layer.height or self.map.height)]
        for chunk in chunks:
            check_size(chunk.width, chunk.height, self.path)
            self._tiles_left -= chunk.width * chunk.height
            if self._tiles_left < 0:
                raise InputError(
                    Fault(f"the layers hold over {MAX_TILES_IN_ALL_LAYERS:,} tiles in all", self.path)
                )
            sheet.blocks.append((chunk.x + shift_x, chunk.y + shift_y, decode(chunk, layer, self.path)))
        for fields in layer.objects:
            thing = self._library.thing(fields, self.path, self._tilesets)
            thing.outline = thing.outline.moved(offset)
            thing.shapes = [shape.moved(offset) for shape in thing.shapes]
            sheet.things.append(thing)
        return sheet

    def _bounds(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom: for an infinite map, of its tiles or failing that its objects."""
        corners = []
        if self.map.infinite:
            for x, y, block in (entry for sheet in self.sheets for entry in sheet.blocks if entry[2].any()):
                xs, ys = np.flatnonzero(block.any(0)), np.flatnonzero(block.any(1))
                corners += [(x + xs[0], y + ys[0]), (x + xs[-1] + 1, y + ys[-1] + 1)]
            corners = corners or [
                point for thing in self.things for point in thing.outline.points / self.tile_size
            ]
        spread = np.array(corners or [(0, 0), (self.map.width, self.map.height)])
        (left, top), (right, bottom) = np.floor(spread.min(0)), np.ceil(spread.max(0))
        return int(left), int(top), int(right), int(bottom)

    def tile_type(self, gid: int) -> TileType:
        return look_up(gid, self._tilesets)[0]

    def in_tiles(self, outline: Outline) -> Outline:
        """An outline measured in tiles from the level's top left corner."""
        return outline.moved(-self.tile_size * self.corner, 1 / self.tile_size)

    def blank(self) -> Mask:
        return np.zeros(self.shape, np.bool_)

    def covered_by(self, outlines: Iterable[Outline]) -> Mask:
        mask = self.blank()
        for outline in outlines:
            if len(outline.points) > 1:
                paint(mask, self.in_tiles(outline))
        return mask

    def tiles_under(self, thing: Thing) -> list[list[int]]:
        """The [x, y] of each tile that an object covers. A point covers the tile it is in."""
        outline = self.in_tiles(thing.outline)
        low = np.clip(np.floor(outline.points.min(0)), 0, self.shape[::-1]).astype(int)
        high = np.clip(np.floor(outline.points.max(0)) + 1, 0, self.shape[::-1]).astype(int)
        near = np.zeros((high - low)[::-1], np.bool_)
        paint(near, outline.moved(-low.astype(np.float64)))
        tiles: list[list[int]] = (np.argwhere(near)[:, ::-1] + low).tolist()
        return tiles

    def tiles_in(self, sheet: Sheet, wanted: Callable[[TileType], bool] | None = None) -> Mask:
        """Where a layer has a tile, or a tile of a wanted type."""
        mask = self.blank()
        gids = None if wanted is None else [gid for gid in sheet.gids if wanted(self.tile_type(gid))]
        self._stamp(mask, sheet, gids, 0, 0)
        return mask

    def collision_shapes_in(self, sheet: Sheet) -> Mask:
        """The tiles covered by the collision shapes of a layer's tiles and tile objects."""
        mask = self.covered_by(shape for thing in sheet.things for shape in thing.shapes)
        by_step: dict[tuple[int, int], list[int]] = {}
        for gid in sheet.gids:
            for step in self._footprint(gid):
                by_step.setdefault(step, []).append(gid)
        for (dx, dy), gids in by_step.items():
            self._stamp(mask, sheet, gids, dx, dy)
        return mask

    def _footprint(self, gid: int) -> list[tuple[int, int]]:
        """The steps from a tile's cell to those that its shapes cover. A big tile stands on its cell."""
        tile, reach = self.tile_type(gid), 16
        if not tile.shapes:
            return []
        near = np.zeros((2 * reach + 1, 2 * reach + 1), np.bool_)
        for shape in tile.shapes:
            points, size = flipped(shape.points, tile.size, gid)
            points = (points + tile.offset - (0, size[1])) / self.tile_size + (reach, reach + 1)
            paint(near, Outline(points, shape.closed))
        return [(x - reach, y - reach) for y, x in np.argwhere(near).tolist()]

    def _stamp(self, mask: Mask, sheet: Sheet, gids: list[int] | None, dx: int, dy: int) -> None:
        for x, y, block in sheet.blocks if gids != [] else ():
            left, top = x + dx - self.corner[0], y + dy - self.corner[1]
            part = block[
                max(-top, 0) : max(self.shape[0] - top, 0), max(-left, 0) : max(self.shape[1] - left, 0)
            ]
            window = mask[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]]
            window |= part != 0 if gids is None else np.isin(part, gids)


def _lineages(layers: list[Layer], above: tuple[Layer, ...]) -> Iterator[tuple[Layer, ...]]:
    for layer in layers:
        if layer.type == "group":
            yield from _lineages(layer.layers, (*above, layer))
        elif layer.type != "imagelayer":
            yield (*above, layer)
