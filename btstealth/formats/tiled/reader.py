"""A Tiled map flattened onto one grid: groups opened, templates applied, tilesets read, offsets added."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.formats.model.outlines import UNIT_SQUARE, Outline
from btstealth.formats.model.parts import FlatLayer, Labelled, MapModel, MapObject, check_tile_count
from btstealth.formats.tiled.assets import Assets, sprite_of
from btstealth.formats.tiled.schema import Chunk, TiledLayer, TiledMap
from btstealth.formats.tiled.syntax import decode, parse
from btstealth.level.tiles import MAX_SIDE, check_size


def read_tiled(text: str, path: Path) -> MapModel:
    saved = parse(text, path, TiledMap)
    if saved.orientation != "orthogonal":
        cause = f"the map is {saved.orientation!r}; only orthogonal (square grid) maps can be used"
        raise InputError(Fault(cause, path))
    if not saved.infinite:
        check_size(saved.width, saved.height, path)
    assets = Assets(saved, path)
    if not (layers := list(_flat_layers(saved, assets, path))):
        raise InputError(Fault("the map has no layers", path))
    left, top, right, bottom = _bounds(saved, [layer for layer in layers if layer.noun != "picture"])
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
    return MapModel(
        path, ground, layers, assets.types.values(saved.class_, saved), size, (x * size[0], y * size[1])
    )


def _flat_layers(saved: TiledMap, assets: Assets, path: Path) -> Iterator[FlatLayer]:
    """With their objects still in the editor's pixels."""
    count = 0
    for lineage in _lineages(saved.layers, ()):
        layer = lineage[0]
        labels = (Labelled(it.name, it.class_, assets.types.values(it.class_, it)) for it in lineage)
        flat = FlatLayer(tuple(labels), "tile layer" if layer.data or layer.chunks else "object layer")
        flat.opacity = math.prod(each.opacity * each.visible for each in lineage)
        offset = np.array([(each.offsetx, each.offsety) for each in lineage], np.float64).sum(0)
        shift_x, shift_y = shift = np.floor(offset / assets.cell + 0.5).astype(int).tolist()
        flat.nudge = tuple((offset / assets.cell - shift).tolist())
        whole = layer.data and Chunk(layer.data, layer.width or saved.width, layer.height or saved.height)
        for chunk in [whole] if whole else layer.chunks:
            check_size(chunk.width, chunk.height, path)
            check_tile_count(count := count + chunk.width * chunk.height, path)
            flat.blocks.append((chunk.x + shift_x, chunk.y + shift_y, decode(chunk, layer, path)))
        gids = {gid for _, _, block in flat.blocks for gid in np.unique(block).tolist()}
        flat.tiles = {gid: assets.tile_in_cell(gid) for gid in sorted(gids - {0})}
        flat.objects = [assets.map_object(fields) for fields in layer.objects]
        if layer.type == "imagelayer":
            outline = Outline(UNIT_SQUARE * (layer.imagewidth, layer.imageheight), True)
            flat.noun = "picture"
            flat.objects = [MapObject(id=0, outline=outline, sprite=sprite_of(layer, path))]
        for item in flat.objects:
            item.move(offset)
        yield flat


def _lineages(layers: list[TiledLayer], above: tuple[TiledLayer, ...]) -> Iterator[tuple[TiledLayer, ...]]:
    for layer in layers:
        if layer.type == "group":
            yield from _lineages(layer.layers, (layer, *above))
        else:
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
