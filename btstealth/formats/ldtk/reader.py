"""An LDtk level as a map model. Each IntGrid value becomes a layer, and each entity an object."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from btstealth.errors import Fault, InputError
from btstealth.formats.ldtk import schema
from btstealth.formats.ldtk.project import find_level
from btstealth.formats.model import words
from btstealth.formats.model.outlines import UNIT_SQUARE, Outline
from btstealth.formats.model.parts import (
    Figure,
    FlatLayer,
    Labelled,
    MapModel,
    MapObject,
    ObjectRef,
    Sprite,
    TileIds,
    check_tile_count,
)
from btstealth.formats.syntax import beside, convert
from btstealth.level.tiles import check_size
from btstealth.validation import snake_case


def read_ldtk(data: Any, path: Path, name: str | None) -> MapModel:
    return _LevelReader(*find_level(data, path, name)).model(path, name)


class _LevelReader:
    def __init__(self, level: schema.LevelEntry, defs: schema.LdtkDefinitions, path: Path) -> None:
        self._level, self._path, self._count = level, path, 0
        self._tilesets = {tileset.uid: tileset for tileset in defs.tilesets}
        self._definitions = {layer.uid: layer for layer in defs.layers}
        what = f"level {level.identifier!r}"
        self._layers = convert(level.layer_instances or [], list[schema.LayerInstance], path, what)
        if not self._layers:
            raise InputError(Fault(f"{what} has no layers", path))
        # Layers can have different grids. A tile is a cell of the one that most likely holds the walls.
        self._cell = max(self._layers, key=lambda it: (it.type == "IntGrid", self._has_walls(it))).grid_size
        self._shape = -(-level.px_hei // self._cell), -(-level.px_wid // self._cell)
        check_size(self._shape[1], self._shape[0], path)

    def model(self, path: Path, name: str | None) -> MapModel:
        stack = [*self._background(), *(flat for it in reversed(self._layers) for flat in self._flatten(it))]
        values = self._fields(self._level.field_instances, self._layers[0])
        ground = np.full(self._shape, ord("."), np.uint8)
        return MapModel(path, ground, stack, values, (self._cell, self._cell), separator="_", level=name)

    def _has_walls(self, layer: schema.LayerInstance) -> bool:
        lineages = (self._lineage(layer, number) for number in set(layer.int_grid_csv) - {0})
        return any(words.label_blocks(each) for lineage in lineages for each in lineage)

    def _lineage(self, layer: schema.LayerInstance, number: int) -> tuple[Labelled, ...]:
        """An IntGrid value, its group and its layer."""
        defined = self._definitions.get(layer.layer_def_uid or 0, schema.LayerDefinition(0))
        value = next((it for it in defined.int_grid_values if it.value == number), schema.IntGridName())
        groups = [
            Labelled(it.identifier or "")
            for it in defined.int_grid_values_groups
            if it.uid == value.group_uid
        ]
        return Labelled(value.identifier or str(number), str(number)), *groups, Labelled(layer.name)

    def _flatten(self, layer: schema.LayerInstance) -> Iterator[FlatLayer]:
        own, opacity = (Labelled(layer.name),), layer.opacity * layer.visible
        if layer.type == "Entities":
            objects = [self._entity(entity, layer) for entity in layer.entity_instances]
            yield FlatLayer(own, "object layer", objects=objects, opacity=opacity)
        if layer.type == "IntGrid":
            yield from self._values(layer)
        if tiles := layer.grid_tiles or layer.auto_layer_tiles:
            rows = np.array([(*tile.px, *tile.src, tile.flips, tile.id) for tile in tiles])
            blocks, sorts = self._into_cells(rows, layer)
            figures = {number: self._tile(layer, *sort) for number, sort in enumerate(sorts, 1)}
            # Rules draw automatic tiles from an IntGrid, so those are only its picture.
            yield FlatLayer(
                own, "tile layer" if layer.grid_tiles else "picture", blocks, figures, opacity=opacity
            )

    def _values(self, layer: schema.LayerInstance) -> Iterator[FlatLayer]:
        if len(layer.int_grid_csv) != layer.columns * layer.rows:
            cause = f"`intGridCsv` does not hold the {layer.columns} by {layer.rows} values that it should"
            raise InputError(Fault(cause, self._path, place=f"layer {layer.name!r}"))
        grid = np.array(layer.int_grid_csv, np.uint32).reshape(layer.rows, layer.columns)
        if (layer.grid_size, layer.offset_x, layer.offset_y) == (self._cell, 0, 0):
            blocks, sorts = [(0, 0, grid)], {it: [0, 0, it] for it in np.unique(grid).tolist() if it}
        else:
            ys, xs = np.nonzero(grid)
            rows = np.column_stack([xs * layer.grid_size, ys * layer.grid_size, grid[ys, xs]])
            blocks, listed = self._into_cells(rows, layer)
            sorts = dict(enumerate(listed, 1))
        layers = {
            value: FlatLayer(self._lineage(layer, value), "IntGrid value", blocks)
            for *_, value in sorts.values()
        }
        for number, (x, y, value) in sorts.items():
            layers[value].tiles[number] = Figure(outline=self._box((x, y), layer.grid_size))
        self._spend(len(layers))
        yield from layers.values()

    def _into_cells(
        self, rows: NDArray[np.int64], layer: schema.LayerInstance
    ) -> tuple[list[tuple[int, int, TileIds]], list[list[int]]]:
        """Rows that start with a pixel's x and y, as blocks of ids from 1, and the row for each id.

        That row's x and y are within its cell. Tiles can be piled up, so there is a block for each height.
        """
        cells, rows[:, :2] = np.divmod(rows[:, :2] + (layer.offset_x, layer.offset_y), self._cell)
        inside = ((cells >= 0) & (cells < self._shape[::-1])).all(1)
        sorts, ids = np.unique(rows[inside], axis=0, return_inverse=True)
        places, ids, blocks = cells[inside, 1] * self._shape[1] + cells[inside, 0], ids.ravel(), []
        while len(places):
            self._spend(1)
            lowest = np.unique(places, return_index=True)[1]
            block = np.zeros(self._shape, np.uint32)
            block.flat[places[lowest]] = ids[lowest] + 1
            blocks.append((0, 0, block))
            places, ids = np.delete(places, lowest), np.delete(ids, lowest)
        return blocks, sorts.tolist()

    def _spend(self, layers: int) -> None:
        self._count += layers * max(self._shape[0] * self._shape[1], 2**14)  # no layer is free
        check_tile_count(self._count, self._path)

    def _box(self, corner: Any, size: Any, flips: int = 0) -> Outline:
        square = np.where([flips & 1, flips & 2], 1 - UNIT_SQUARE, UNIT_SQUARE)
        return Outline(square * size, True).moved(corner, self._cell)

    def _sprite(self, uid: int | None, *crop: int) -> Sprite | None:
        tileset, (x, y, width, height) = self._tilesets.get(uid or 0), crop
        return (
            Sprite(beside(self._path, tileset.rel_path), (x, y, width, height))
            if tileset and tileset.rel_path
            else None
        )

    def _tile(
        self, layer: schema.LayerInstance, x: int, y: int, left: int, top: int, flips: int, number: int
    ) -> Figure:
        tileset = self._tilesets.get(layer.tileset_uid or 0, schema.TilesetDefinition(0, layer.grid_size))
        tags = [tag.enum_value_id for tag in tileset.enum_tags if number in tag.tile_ids]
        side = tileset.tile_grid_size
        sprite = self._sprite(layer.tileset_uid, left, top, side, side)
        return Figure(
            "",
            _role_among(tags),
            dict.fromkeys(tags, True),
            outline=self._box((x, y), side, flips),
            sprite=sprite,
        )

    def _entity(self, entity: schema.EntityInstance, layer: schema.LayerInstance) -> MapObject:
        size = np.array([entity.width, entity.height])
        corner = np.add(entity.px, (layer.offset_x, layer.offset_y)) - size * entity.pivot
        values = dict.fromkeys(entity.tags, True) | self._fields(entity.field_instances, layer)
        name, kind = str(values.pop("name", "")), _role_among([entity.name, *entity.tags]) or entity.name
        item = MapObject(name, kind, values, id=entity.iid, outline=self._box(corner, size))
        if entity.grid:
            item.cell = list(self._tile_at(*entity.grid, layer))
        if tile := entity.tile:
            item.sprite = self._sprite(tile.tileset_uid, tile.x, tile.y, tile.w, tile.h)
        return item

    def _tile_at(self, x: int, y: int, layer: schema.LayerInstance) -> tuple[int, int]:
        """The tile under the middle of one of a layer's cells."""
        size, cell = layer.grid_size, self._cell
        return (x * size + size // 2 + layer.offset_x) // cell, (
            y * size + size // 2 + layer.offset_y
        ) // cell

    def _fields(self, fields: list[schema.FieldInstance], layer: schema.LayerInstance) -> dict[str, Any]:
        """LDtk fills in each field's default, and leaves null or empty one that has none."""
        return {
            snake_case(it.name): self._value(it.value, it, layer)
            for it in fields
            if it.value not in (None, [])
        }

    def _value(self, value: Any, field: schema.FieldInstance, layer: schema.LayerInstance) -> Any:
        if isinstance(value, list):
            return [self._value(part, field, layer) for part in value if part is not None]
        if isinstance(value, dict) and "entityIid" in value:
            return ObjectRef(str(value["entityIid"]))
        if isinstance(value, dict) and "cx" in value:
            point = convert(value, schema.GridPoint, self._path, f"field {field.name!r}")
            return self._tile_at(point.cx, point.cy, layer)
        return snake_case(value) if "Enum." in field.type and isinstance(value, str) else value

    def _background(self) -> Iterator[FlatLayer]:
        if (place := self._level.background) and self._level.bg_rel_path:
            x, y, width, height = map(round, place.crop_rect)
            sprite = Sprite(beside(self._path, self._level.bg_rel_path), (x, y, width, height))
            outline = self._box(place.top_left_px, np.multiply(place.scale, (width, height)))
            yield FlatLayer(
                (Labelled(),), "picture", objects=[MapObject(id="", outline=outline, sprite=sprite)]
            )


def _role_among(labels: list[str]) -> str:
    return next((label for label in labels if words.role_in(label)), "")
