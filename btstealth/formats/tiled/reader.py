"""A Tiled map flattened onto one grid: groups opened, templates applied, tilesets read, offsets added."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.formats.model.parts import FlatLayer, Labelled, MapModel
from btstealth.formats.tiled.assets import Assets
from btstealth.formats.tiled.schema import Chunk, TiledLayer, TiledMap
from btstealth.formats.tiled.syntax import decode, parse
from btstealth.level.tiles import MAX_SIDE, check_size

MAX_TILES_IN_ALL_LAYERS = 64 * 2**20  # 256 MB once unpacked


def read_tiled(text: str, path: Path) -> MapModel:
    saved = parse(text, path, TiledMap)
    if saved.orientation != "orthogonal":
        cause = f"the map is {saved.orientation!r}; only orthogonal (square grid) maps can be used"
        raise InputError(Fault(cause, path))
    if not saved.infinite:
        check_size(saved.width, saved.height, path)
    if not (layers := list(_flat_layers(saved, path))):
        raise InputError(Fault("the map has no tile layer or object layer", path))
    left, top, right, bottom = _bounds(saved, layers)
    # The editor's tile that becomes the level's (0, 0). What lies between it and the drawing is wall.
    x, y = (left, top) if max(right, bottom) > MAX_SIDE else (min(left, 0), min(top, 0))
    check_size(right - x, bottom - y, path)
    ground = np.full((bottom - y, right - x), ord("#"), np.uint8)
    ground[top - y :, left - x :] = ord(".")
    size = saved.tilewidth, saved.tileheight
    for layer in layers:
        layer.blocks = [(at_x - x, at_y - y, block) for at_x, at_y, block in layer.blocks]
        for item in layer.objects:
            item.move((-x * size[0], -y * size[1]), size)
    return MapModel(path, ground, layers, saved.values(), size, (x * size[0], y * size[1]))


def _flat_layers(saved: TiledMap, path: Path) -> Iterator[FlatLayer]:
    """With their objects still in the editor's pixels."""
    assets, room = Assets(), MAX_TILES_IN_ALL_LAYERS
    tilesets = [assets.tileset(entry, path) for entry in saved.tilesets]
    cell = np.array([saved.tilewidth, saved.tileheight], np.float64)
    for lineage in _lineages(saved.layers, ()):
        layer = lineage[0]
        flat = FlatLayer(tuple(Labelled(each.name, each.class_, each.values()) for each in lineage))
        offset = np.array([(each.offsetx, each.offsety) for each in lineage], np.float64).sum(0)
        shift_x, shift_y = np.floor(offset / cell + 0.5).astype(int).tolist()
        whole = layer.data and Chunk(layer.data, layer.width or saved.width, layer.height or saved.height)
        for chunk in [whole] if whole else layer.chunks:
            check_size(chunk.width, chunk.height, path)
            if (room := room - chunk.width * chunk.height) < 0:
                raise InputError(
                    Fault(f"the layers hold over {MAX_TILES_IN_ALL_LAYERS:,} tiles in all", path)
                )
            flat.blocks.append((chunk.x + shift_x, chunk.y + shift_y, decode(chunk, layer, path)))
        gids = {gid for _, _, block in flat.blocks for gid in np.unique(block).tolist()}
        flat.tiles = {gid: assets.placed_tile(gid, tilesets, cell) for gid in sorted(gids - {0})}
        flat.objects = [assets.map_object(fields, path, tilesets) for fields in layer.objects]
        for item in flat.objects:
            item.move(offset)
        yield flat


def _lineages(layers: list[TiledLayer], above: tuple[TiledLayer, ...]) -> Iterator[tuple[TiledLayer, ...]]:
    for layer in layers:
        if layer.type == "group":
            yield from _lineages(layer.layers, (layer, *above))
        elif layer.type != "imagelayer":
            yield (layer, *above)


def _bounds(saved: TiledMap, layers: list[FlatLayer]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom: for an infinite map, of its tiles or failing that its objects."""
    corners = []
    if saved.infinite:
        for x, y, block in (entry for layer in layers for entry in layer.blocks if entry[2].any()):
            xs, ys = np.flatnonzero(block.any(0)), np.flatnonzero(block.any(1))
            corners += [(x + xs[0], y + ys[0]), (x + xs[-1] + 1, y + ys[-1] + 1)]
        points = (point for layer in layers for item in layer.objects for point in item.outline.points)
        corners = corners or [point / (saved.tilewidth, saved.tileheight) for point in points]
    spread = np.array(corners or [(0, 0), (saved.width, saved.height)])
    (left, top), (right, bottom) = np.floor(spread.min(0)), np.ceil(spread.max(0))
    return int(left), int(top), int(right), int(bottom)
