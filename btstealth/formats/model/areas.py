"""The ground that some of a map's tiles and objects cover."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from btstealth.formats.model.outlines import Outline, box_tiles, paint, tiles_under
from btstealth.formats.model.parts import Figure, FlatLayer, MapModel
from btstealth.level.tiles import Mask

_REACH = 16  # how many tiles from its cell a collision shape is followed, when it is rounded to tiles
_OWN_CELL = (0, 0, 1, 1)


class Area:
    """Whole `tiles`, and exact shapes. `mask` is all of it, rounded to tiles."""

    def __init__(self, model: MapModel, *parts: "Area") -> None:
        self.tiles: Mask = np.zeros(model.ground.shape, np.bool_)
        self._outlines: list[Outline] = []
        # A layer can repeat a tile's shape a million times, so the copies are made only if asked for.
        self._repeated: list[tuple[FlatLayer, int, Outline]] = []
        for part in parts:
            self.tiles |= part.tiles
            self._outlines += part._outlines
            self._repeated += part._repeated

    def with_outlines(self, outlines: Iterable[Outline]) -> "Area":
        self._outlines += [outline for outline in outlines if len(outline.points) > 1]
        return self

    def with_tiles(self, layer: FlatLayer, wanted: Callable[[Figure], object] = bool) -> "Area":
        """A layer's tiles, or the wanted ones. Each covers the cells that it is drawn on."""
        self._add_boxes(layer, [(number, it.outline) for number, it in layer.tiles.items() if wanted(it)])
        return self

    def with_collision_shapes(self, layer: FlatLayer) -> "Area":
        shapes = [
            (number, it.moved(layer.nudge)) for number, tile in layer.tiles.items() for it in tile.shapes
        ]
        boxes = []
        for number, shape in shapes:
            if shape.is_box and shape.is_on_grid:
                boxes.append((number, shape))
            else:
                self._repeated.append((layer, number, shape))
        self._add_boxes(layer, boxes)
        return self.with_outlines(shape for item in layer.objects for shape in item.shapes)

    @property
    def shape_count(self) -> int:
        return len(self._outlines) + sum(len(layer.cells_of(number)) for layer, number, _ in self._repeated)

    def outlines(self) -> Iterator[Outline]:
        yield from self._outlines
        for layer, number, shape in self._repeated:
            yield from map(shape.moved, layer.cells_of(number))

    @cached_property
    def mask(self) -> Mask:
        mask = self.tiles.copy()
        for outline in self._outlines:
            paint(mask, outline)
        by_step: dict[tuple[FlatLayer, int, int], list[int]] = {}
        for layer, number, shape in self._repeated:
            for dx, dy in tiles_under(shape, -_REACH, _REACH + 1):
                by_step.setdefault((layer, dx, dy), []).append(number)
        for (layer, dx, dy), numbers in by_step.items():
            _stamp(mask, layer, numbers, dx, dy)
        return mask

    def _add_boxes(self, layer: FlatLayer, boxes: list[tuple[int, Outline]]) -> None:
        spans = [(number, box_tiles(box)) for number, box in boxes]
        _stamp(self.tiles, layer, [number for number, span in spans if span == _OWN_CELL], 0, 0)
        if others := [
            np.tile(layer.cells_of(number), 2) + span for number, span in spans if span != _OWN_CELL
        ]:
            # Summing marks at the corners costs the same however big the boxes are.
            height, width = self.tiles.shape
            left, top, right, bottom = np.clip(np.concatenate(others), 0, (width, height) * 2).T
            marks = np.zeros((height + 1, width + 1), np.int32)
            for ys, xs, sign in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
                np.add.at(marks, (ys, xs), sign)
            self.tiles |= marks.cumsum(0, np.int32).cumsum(1, np.int32)[:-1, :-1] > 0


def _stamp(mask: Mask, layer: FlatLayer, numbers: list[int], dx: int, dy: int) -> None:
    height, width = mask.shape
    for x, y, block in layer.blocks if numbers else ():
        left, top = x + dx, y + dy
        part = block[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
        window = mask[max(top, 0) :, max(left, 0) :][: part.shape[0], : part.shape[1]]
        window |= part == numbers[0] if len(numbers) == 1 else np.isin(part, numbers)
