"""Translucent shapes on the floor: beams of sight and light, and heat maps."""

from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray

from ..kit import sprites, theme
from ..kit.box import Box, Point
from ..kit.canvas import Canvas
from ..kit.theme import Colour
from .camera import Camera

# Between these radii in pixels a beam fades with distance. Smaller it would not show; larger, cost too much.
_FADES_FROM, _FADES_TO = 40, 1100


@lru_cache(maxsize=8)
def _falloff(radius: int) -> pygame.Surface:
    across = np.linspace(-1, 1, 128)
    alpha = 255 * (1 - 0.72 * np.minimum(np.hypot(across, across[:, None]), 1))
    small = sprites.tinted(alpha.astype(np.uint8), theme.WHITE)
    return pygame.transform.smoothscale(small, (2 * radius + 8, 2 * radius + 8))


def beam(
    canvas: Canvas, points: NDArray[np.float64], source: Point, reach: float, colour: Colour, opacity: float
) -> None:
    """Fill an outline, brightest at its source."""
    corners = points * canvas.scale
    (left, top), (right, bottom) = corners.min(0).tolist(), corners.max(0).tolist()
    area = pygame.Rect(left, top, right - left + 2, bottom - top + 2).clip(canvas.surface.get_clip())
    if len(corners) < 3 or not (area.w and area.h):
        return
    radius = round(reach * canvas.scale)
    fades = _FADES_FROM <= radius <= _FADES_TO
    film, outline = pygame.Surface(area.size, pygame.SRCALPHA), (corners - area.topleft).tolist()
    pygame.draw.polygon(film, (*colour, round(255 * opacity * (1 if fades else 0.6))), outline)
    if fades:
        falloff = _falloff(radius)
        centre = source[0] * canvas.scale - area.x, source[1] * canvas.scale - area.y
        film.blit(falloff, falloff.get_rect(center=centre), special_flags=pygame.BLEND_RGBA_MULT)
    canvas.surface.blit(film, area)


def outline(canvas: Canvas, points: NDArray[np.float64], colour: Colour) -> None:
    if len(points) > 1:
        pygame.draw.aalines(canvas.surface, colour, True, (points * canvas.scale).tolist())


def heat(
    canvas: Canvas, camera: Camera, tiles: NDArray[np.int32], weights: NDArray[np.float64], opacity: float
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
    canvas.surface.blit(pygame.transform.scale(sprites.tinted(alpha, theme.INTRUDER), area.size), area)
