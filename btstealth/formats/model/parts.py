"""What a map holds, whichever editor drew it. Distances are in tiles from the level's top left corner."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from btstealth.formats.model.outlines import Outline, paint, tiles_under
from btstealth.level.tiles import Bytes, Mask

TileIds = NDArray[np.uint32]


class ObjectRef(NamedTuple):
    """The value of a property that points at an object."""

    id: int | str


@dataclass(eq=False)
class Labelled:
    """Anything that a map's author can name. `kind` is its class, and `values` are its properties."""

    name: str = ""
    kind: str = ""
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class PlacedTile(Labelled):
    """A tile as it stands in a cell. Its collision shapes are measured from that cell's corner."""

    shapes: list[Outline] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class MapObject(Labelled):
    """`form` is "box", "ellipse", "line" (a polygon too) or "text". `shapes` are its tile's."""

    id: int | str
    outline: Outline
    form: str = "box"
    rotation: float = 0
    shapes: list[Outline] = field(default_factory=list)

    def move(self, by: ArrayLike, unit: ArrayLike = 1.0) -> None:
        self.outline, *self.shapes = (shape.moved(by, unit) for shape in (self.outline, *self.shapes))

    def __str__(self) -> str:
        return f"object {self.id}" + (f" {self.name!r}" if self.name else "")


@dataclass(eq=False)
class FlatLayer:
    """Tiles or objects. `lineage` is the layer's own labels, then those of each group round it."""

    lineage: tuple[Labelled, ...]
    blocks: list[tuple[int, int, TileIds]] = field(default_factory=list)  # each with its x and y
    tiles: dict[int, PlacedTile] = field(default_factory=dict)  # what each id in the blocks stands for
    objects: list[MapObject] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.lineage[0].name or "unnamed"

    @property
    def labels(self) -> list[str]:
        return [*(label for each in self.lineage for label in (each.kind, each.name) if label), self.name]


@dataclass(eq=False)
class MapModel:
    """`ground` holds the codes of a text map's characters. A text map has no `layers` to lay over it."""

    path: str | Path | None
    ground: Bytes
    layers: list[FlatLayer] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    tile_size: tuple[float, float] = (32, 32)
    origin: tuple[float, float] = (0, 0)

    def blank(self) -> Mask:
        return np.zeros(self.ground.shape, np.bool_)

    def union(self, masks: Iterable[Mask]) -> Mask:
        return reduce(np.logical_or, masks, self.blank())

    def covered_by(self, outlines: Iterable[Outline]) -> Mask:
        mask = self.blank()
        for outline in outlines:
            if len(outline.points) > 1:
                paint(mask, outline)
        return mask

    def tiles_under(self, item: MapObject) -> list[list[int]]:
        return tiles_under(item.outline, (0, 0), self.ground.shape[::-1])

    def tiles_in(self, layer: FlatLayer, wanted: Callable[[PlacedTile], object] = bool) -> Mask:
        """Where a layer has a tile, or a wanted one."""
        return self._stamp(
            self.blank(), layer, [it for it, tile in layer.tiles.items() if wanted(tile)], 0, 0
        )

    def collision_shapes_in(self, layer: FlatLayer) -> Mask:
        """The tiles covered by the collision shapes of a layer's tiles and tile objects."""
        mask = self.covered_by(shape for item in layer.objects for shape in item.shapes)
        by_step: dict[tuple[int, int], list[int]] = {}
        for number, tile in layer.tiles.items():
            for dx, dy in (step for it in tile.shapes for step in tiles_under(it, (-16, -16), (17, 17))):
                by_step.setdefault((dx, dy), []).append(number)
        for (dx, dy), numbers in by_step.items():
            self._stamp(mask, layer, numbers, dx, dy)
        return mask

    def _stamp(self, mask: Mask, layer: FlatLayer, numbers: list[int], dx: int, dy: int) -> Mask:
        height, width = mask.shape
        for x, y, block in layer.blocks if numbers else ():
            left, top = x + dx, y + dy
            part = block[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
            window = mask[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]]
            window |= np.isin(part, numbers)
        return mask
