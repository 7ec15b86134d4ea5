"""Tiles tinted by a weight."""

import numpy as np
import pygame
from numpy.typing import NDArray

from ..kit import sprites, theme
from ..kit.box import Box
from ..kit.canvas import Canvas
from .camera import Camera


def heat(
    canvas: Canvas,
    camera: Camera,
    tiles: NDArray[np.int32],
    weights: NDArray[np.float64],
    opacity: float,
    colour: theme.Colour = theme.INTRUDER,
) -> None:
    """Tint each tile by its weight, from 0 to 1."""
    low, high = camera.position(canvas.clip[:2]), camera.position((canvas.clip.right, canvas.clip.bottom))
    shown = ((tiles + 1 > low) & (tiles - 1 < high)).all(1) & (weights > 0)
    if not shown.any():
        return
    strength, tiles = np.sqrt(weights[shown]), tiles[shown]
    (left, top), (w, h) = tiles.min(0).tolist(), (np.ptp(tiles, axis=0) + 1).tolist()
    alpha = np.zeros((h, w), np.uint8)
    alpha[tiles[:, 1] - top, tiles[:, 0] - left] = 255 * opacity * strength
    area = canvas.pixels(Box(*camera.point((left - 0.5, top - 0.5)), *camera.box((0, 0), w, h)[2:]))
    canvas.surface.blit(pygame.transform.scale(sprites.tinted(alpha, colour), area.size), area)
