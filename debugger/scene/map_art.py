"""A map's own art, dimmed, with the level's walls outlined over it so that a wrong guess shows."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray

from btstealth.errors import InputError
from btstealth.formats.levels import read_model
from btstealth.formats.model.parts import Figure, FlatLayer, MapModel, Sprite
from btstealth.level import Level, Tile
from btstealth.level.tiles import MapSource

from ..kit.canvas import Canvas
from .camera import Camera

WALL_OUTLINE = (204, 255, 92)
_OPACITY = 150  # of 255, so that cones and routes stand out
# Beyond these, drawing would stall the window.
_LONGEST_SIDE = 4096
_MOST_TILES = 1_000_000
_MOST_LINES = 20_000


class MapArt:
    """Keeps the art of the last map that it was given, as one picture."""

    def __init__(self) -> None:
        self._source: MapSource | None = None
        self._picture: pygame.Surface | None = None

    def draw(self, canvas: Canvas, camera: Camera, level: Level) -> bool:
        """Whether there was any art."""
        if level.source is not self._source:  # each load has its own, so an edited map is drawn afresh
            self._source, self._picture = level.source, None
            with suppress(InputError):  # the file may have changed since
                if level.source:
                    self._picture = picture_of(read_model(level.source.path, level=level.source.level))
        if self._picture:
            _show(canvas, camera, level, self._picture)
            _outline_walls(canvas, camera, level)
        return self._picture is not None


def picture_of(model: MapModel) -> pygame.Surface | None:
    """Everything that is visible in the editor and whose image can be read, if there is any such thing."""
    shown = [layer for layer in model.stack if layer.opacity > 0 and layer.noun != "IntGrid value"]
    if sum(np.count_nonzero(block) for layer in shown for _, _, block in layer.blocks) > _MOST_TILES:
        return None
    size = np.array(model.ground.shape[::-1])
    cell = np.maximum(np.minimum(model.tile_size, _LONGEST_SIDE // size.max()), 1).astype(int)
    picture, sprites = pygame.Surface((size * cell).tolist(), pygame.SRCALPHA), _Sprites(cell)
    for layer in shown:
        picture.blits(list(sprites.stamps(layer)), False)
    return picture if sprites.found_any else None


class _Sprites:
    def __init__(self, cell: NDArray[np.int64]) -> None:
        self._cell = cell
        self._images: dict[tuple[Path, str], pygame.Surface | None] = {}
        self.found_any = False

    def stamps(self, layer: FlatLayer) -> Iterator[tuple[pygame.Surface, list[int]]]:
        """Each image to draw and where: tiles row by row, then objects."""
        placed = {number: self._place(tile, layer) for number, tile in layer.tiles.items()}
        width, height = self._cell.tolist()
        for left, top, block in layer.blocks if any(placed.values()) else ():
            ys, xs = np.nonzero(block)
            for x, y, number in zip(
                (xs + left).tolist(), (ys + top).tolist(), block[ys, xs].tolist(), strict=True
            ):
                if stamp := placed[number]:
                    yield stamp[0], [x * width + stamp[1][0], y * height + stamp[1][1]]
        yield from filter(None, (self._place(item, layer) for item in layer.objects))

    def _place(self, figure: Figure, layer: FlatLayer) -> tuple[pygame.Surface, list[int]] | None:
        """A figure's sprite, stretched, flipped and turned onto its outline."""
        if not figure.sprite or not (image := self._cut(figure.sprite)):
            return None
        corners = figure.outline.moved(layer.nudge if layer.blocks else 0).points * self._cell
        across, down = corners[1] - corners[0], corners[3] - corners[0]
        size = round(math.hypot(*across)), round(math.hypot(*down))
        if max(size) > _LONGEST_SIDE or abs(corners).max() > 4 * _LONGEST_SIDE:
            return None
        is_mirrored = bool(across[0] * down[1] < across[1] * down[0])
        image = pygame.transform.flip(pygame.transform.scale(image, size), False, is_mirrored)
        image = pygame.transform.rotate(image, -math.degrees(math.atan2(across[1], across[0])))
        image.set_alpha(round(255 * min(layer.opacity, 1)))
        self.found_any = True
        return image, np.floor(corners.mean(0) - np.divide(image.get_size(), 2) + 0.5).astype(int).tolist()

    def _cut(self, sprite: Sprite) -> pygame.Surface | None:
        if (key := (sprite.file, sprite.transparent)) not in self._images:
            self._images[key] = _load(*key)
        if (image := self._images[key]) is None or sprite.crop is None:
            return image
        x, y, width, height = sprite.crop
        columns = (image.get_width() - x + sprite.spacing) // max(width + sprite.spacing, 1)
        row, column = divmod(sprite.place, max(columns, 1))
        x, y = x + column * (width + sprite.spacing), y + row * (height + sprite.spacing)
        fits = 0 <= x < x + width <= image.get_width() and 0 <= y < y + height <= image.get_height()
        return image.subsurface(x, y, width, height) if fits else None


def _load(file: Path, transparent: str) -> pygame.Surface | None:
    with suppress(pygame.error, OSError, ValueError):
        if os.path.isfile(file):
            image = pygame.image.load(file)
            if transparent:
                image.set_colorkey(f"#{transparent[-6:]}")
            # With an alpha channel, whatever the file had. Unlike `convert_alpha`, this needs no window.
            whole = pygame.Surface(image.get_size(), pygame.SRCALPHA)
            whole.blit(image, (0, 0))
            return whole
    return None


def _show(canvas: Canvas, camera: Camera, level: Level, picture: pygame.Surface) -> None:
    """Only the tiles in view are scaled, since the whole map may be far bigger than the window."""
    clip, size = canvas.clip, (level.width, level.height)
    first = np.clip(np.floor(np.add(camera.position((clip.x, clip.y)), 0.5)), 0, size)
    after = np.clip(np.ceil(np.add(camera.position((clip.right, clip.bottom)), 0.5)), 0, size)
    target = canvas.pixels(camera.box(tuple((first + after) / 2 - 0.5), *(after - first)))
    if target.w > 0 and target.h > 0:
        cell = np.floor_divide(picture.get_size(), size)
        part = picture.subsurface(np.concatenate([first * cell, (after - first) * cell]).astype(int).tolist())
        scale = pygame.transform.smoothscale if target.w < part.get_width() else pygame.transform.scale
        part = scale(part, target.size)
        part.set_alpha(_OPACITY)
        canvas.surface.blit(part, target)


def _outline_walls(canvas: Canvas, camera: Camera, level: Level) -> None:
    walls, clip = np.pad(level.tiles == Tile.WALL.value, 1, "edge"), canvas.clip
    across = stretches(walls[1:, 1:-1] != walls[:-1, 1:-1])
    down = stretches((walls[1:-1, 1:] != walls[1:-1, :-1]).T)[:, :, ::-1]
    ends = camera.points(np.concatenate([across, down]) - 0.5)
    shown = ends[((ends.max(1) > (clip.x, clip.y)) & (ends.min(1) < (clip.right, clip.bottom))).all(1)]
    width = canvas.hairline * (1 + (camera.zoom > 12))
    for start, end in (shown * canvas.scale).tolist() if len(shown) <= _MOST_LINES else ():
        pygame.draw.line(canvas.surface, WALL_OUTLINE, start, end, width)


def stretches(edges: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Both ends, as (x, y), of each unbroken stretch in each row."""
    turns = np.argwhere(np.diff(edges, prepend=False, append=False))
    return turns[:, ::-1].reshape(-1, 2, 2).astype(np.float64)
