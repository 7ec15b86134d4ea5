"""A map model as a level: its walls, doors, glass, shadows and cover."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.formats.model import words
from btstealth.formats.model.areas import Area
from btstealth.formats.model.obstacles import split_shapes
from btstealth.formats.model.outlines import window_under
from btstealth.formats.model.parts import FlatLayer, MapModel, check_coverage
from btstealth.formats.model.walls import find_walls
from btstealth.level import Level, Obstacle
from btstealth.level.arrays import tiles_and_doors
from btstealth.level.tiles import Bytes, MapSource, Mask

_WALL, _LOW = np.uint8(ord("#")), np.uint8(ord(words.TERRAIN["low cover"]))
MOST_SHAPES = 50_000  # about five seconds of loading
_OPENINGS = list(b"+/L=")


def build_level(model: MapModel, walls: Sequence[str] | None = None) -> Level:
    try:
        chars, obstacles, notes = _flatten(model, walls) if model.stack else (model.ground, [], model.notes)
        level = Level(*tiles_and_doors(chars), model.tile_size, model.origin, obstacles=obstacles)
    except InputError as error:
        raise error.in_file(model.path) from None
    if not level.walkable.any():
        raise InputError(Fault("the map has no floor", model.path))
    if model.path and notes:
        level.source = MapSource(Path(model.path).absolute(), model.level, tuple(notes))
    return level


def _flatten(model: MapModel, chosen: Sequence[str] | None) -> tuple[Bytes, list[Obstacle], list[str]]:
    check_coverage(model)
    walls, notes = find_walls(model, chosen)
    is_exact = (count := walls.shape_count) <= MOST_SHAPES
    if not is_exact:
        notes.append(
            f"Rounded to whole tiles: {count:,} shapes, since at most {MOST_SHAPES:,} are kept exact"
        )
    chars = np.where(walls.tiles if is_exact else walls.mask, _WALL, model.ground)
    for role in words.TERRAIN:
        for layer in model.layers:
            _lay(chars, model, layer, role, walls.mask)
    cover = [
        it.outline
        for layer in model.layers
        for it in layer.objects
        if words.role_of(it, layer) == "low cover"
    ]
    obstacles: list[Obstacle] = []
    for outlines, char in ((list(walls.outlines()) if is_exact else [], _WALL), (cover, _LOW)):
        if outlines:
            tiles, exact = split_shapes(outlines, np.isin(chars, _OPENINGS), low=bool(char == _LOW))
            chars[tiles & (chars != _WALL)] = char
            obstacles += exact
    return chars, obstacles, notes


def _lay(chars: Bytes, model: MapModel, layer: FlatLayer, role: str, walls: Mask) -> None:
    """Doors and glass replace the wall that they are drawn over. Shadows, bushes and lockers do not."""
    replaces_walls = role in ("door", "glass")
    tiles = [tile for tile in layer.tiles.values() if words.role_in(tile.kind, *layer.labels) == role]
    drawn = {tile: _char(role, layer.lineage[0].values | tile.values) for tile in tiles}
    for char in sorted(set(drawn.values())):
        mask = (
            Area(model).with_tiles(layer, {tile for tile in tiles if drawn[tile] == char}.__contains__).tiles
        )
        chars[mask if replaces_walls else mask & (chars != _WALL)] = ord(char)
    for item in layer.objects:
        is_a_shape = role == "low cover" and len(item.outline.points) > 1
        if not is_a_shape and words.role_of(item, layer) == role:
            rows, columns, covered = window_under(item.outline, 0, chars.shape[::-1])
            near = chars[rows, columns]
            # Games keep exits to other maps in a layer of "doors", and those must not breach the wall.
            if role == "door" and words.own_role(item) is None:
                covered &= (near != _WALL) & (~walls[rows, columns] | np.isin(near, _OPENINGS))
            elif not replaces_walls:
                covered &= near != _WALL
            near[covered] = ord(_char(role, layer.lineage[0].values | item.values))


def _char(role: str, values: Mapping[str, Any]) -> str:
    if role == "door" and words.is_on(values.get("locked")):
        return "L"
    return "/" if role == "door" and words.is_on(values.get("open")) else words.TERRAIN[role]
