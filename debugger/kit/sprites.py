"""Smooth-edged icons and rounded shapes, made at the exact size asked for. pygame's own are jagged."""

from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from .theme import Colour

# Strokes on a 16 by 16 grid: line, filled polygon, ring, disc, and arc with its two angles.
ICONS = {
    "play": "F 4.5 2.8 13.2 8 4.5 13.2",
    "pause": "F 4 3 6.8 3 6.8 13 4 13; F 9.2 3 12 3 12 13 9.2 13",
    "stop": "F 4.5 4.5 11.5 4.5 11.5 11.5 4.5 11.5",
    "end": "F 1.5 4 7 8 1.5 12; F 7 4 12.5 8 7 12; L 13.5 4 13.5 12",
    "next_tick": "F 3.5 3.5 10.5 8 3.5 12.5; L 12.2 4 12.2 12",
    "next_node": "L 2 8 7.5 8; L 5 5 8 8 5 11; D 12.3 8 2.3",
    "next_decision": "L 1.5 8 6.5 8; L 4 5 7 8 4 11; F 12 4 15.7 8 12 12 8.6 8",
    "check": "L 3.2 8.6 6.6 12 12.8 4.4",
    "cross": "L 4.2 4.2 11.8 11.8; L 11.8 4.2 4.2 11.8",
    "dots": "D 3 8 1.5; D 8 8 1.5; D 13 8 1.5",
    "dot": "D 8 8 2.4",
    "disc": "D 8 8 5",
    "ring": "O 8 8 4.4",
    "diamond": "F 8 2 14 8 8 14 2 8",
    "warning": "L 8 2 14.5 13.5 1.5 13.5 8 2; L 8 6.5 8 9; D 8 11.3 0.9",
    "plus": "L 8 3.2 8 12.8; L 3.2 8 12.8 8",
    "minus": "L 3.2 8 12.8 8",
    "right": "L 6 3.5 10.5 8 6 12.5",
    "down": "L 3.8 6 8 10.2 12.2 6",
    "push": "L 8 13 8 3.2; L 4 7 8 3 12 7",
    "resume": "L 6 3 2.8 6.2 6 9.4; L 3 6.2 9.6 6.2; A 9.6 9.6 3.4 270 450; L 9.6 13 6.5 13",
    "reload": "A 8 8 5 10 320; L 12.8 2.2 12.8 5.6 9.4 5.6",
    "barred": "O 8 8 5.4; L 4.3 11.7 11.7 4.3",
    "eye": "A 8 12 7.6 212 328; A 8 4 7.6 32 148; D 8 8 2.1",
    "question": "A 8 5.6 3 180 400; L 10.2 7.6 8 9.2 8 10.2; D 8 13.2 1.1",
    "sound": "D 3.2 8 1.7; A 3 8 5.2 315 405; A 3 8 9.4 322 398",
    "lock": "F 3.5 7 12.5 7 12.5 14 3.5 14; A 8 5.2 2.7 180 360; L 5.3 5.2 5.3 7; L 10.7 5.2 10.7 7",
    "flag": "L 4 14 4 2.5; F 4 2 13.5 5.7 4 9.4",
    "speech": "L 2.5 3 13.5 3 13.5 10.5 8 10.5 5 13.5 5 10.5 2.5 10.5 2.5 3",
    "branch": "D 4.5 13 1.9; D 4.5 3 1.9; D 12 4.5 1.9; L 4.5 3 4.5 13; L 12 5 12 7 10.5 8.6 4.5 10",
    "door": "L 4 13.6 4 2.4 12 2.4 12 13.6; L 2 13.6 14 13.6; D 9.4 8.3 1",
    "pointer": "F 3.5 1.5 13 9 9 9.6 11 13.8 9 14.7 7 10.5 3.5 13.3",
    "keys": "L 1.5 4 14.5 4 14.5 12.5 1.5 12.5 1.5 4; D 4.8 7 0.9; D 8 7 0.9; D 11.2 7 0.9;"
    "L 5.5 9.8 10.5 9.8",
    "layers": "L 8 2.3 14 6 8 9.7 2 6 8 2.3; L 2 10 8 13.7 14 10",
    "fit": "L 2.5 6 2.5 2.5 6 2.5; L 10 2.5 13.5 2.5 13.5 6; L 13.5 10 13.5 13.5 10 13.5;"
    "L 6 13.5 2.5 13.5 2.5 10",
    "target": "O 8 8 4.2; D 8 8 1.3; L 8 1.3 8 3.5; L 8 12.5 8 14.7; L 1.3 8 3.5 8; L 12.5 8 14.7 8",
    "search": "O 7 7 4.2; L 10.3 10.3 13.6 13.6",
    "flask": "L 5.5 2.2 10.5 2.2; L 6.4 2.4 6.4 6.5 2.8 13.6 13.2 13.6 9.6 6.5 9.6 2.4; L 4.8 10.2 11.2 10.2",
    "pencil": "L 3 13 3.6 10 10.8 2.8 13.2 5.2 6 12.4 3 13",
    "unfold": "L 4.5 6 8 2.5 11.5 6; L 4.5 10 8 13.5 11.5 10",
    "person": "D 8 4.8 2.7; F 2.8 14 3.6 10.6 6 8.8 10 8.8 12.4 10.6 13.2 14",
    "cone": "F 1.5 8 13 2.5 14.5 8 13 13.5",
    "route": "D 3 12.5 1.9; D 13 3.5 1.9; L 3 12.5 5.5 6 10.5 10 13 3.5",
    "mesh": "L 3 3 13 3 13 13 3 13 3 3 13 13; L 13 3 3 13",
    "lamp": "D 8 8 2.8; L 8 1.5 8 3; L 8 13 8 14.5; L 1.5 8 3 8; L 13 8 14.5 8; L 3.4 3.4 4.4 4.4;"
    "L 11.6 11.6 12.6 12.6; L 12.6 3.4 11.6 4.4; L 3.4 12.6 4.4 11.6",
    "gauge": "A 8 8 5 270 510; D 8 8 1.6",
    "heat": "F 2 2 7.3 2 7.3 7.3 2 7.3; F 8.7 8.7 14 8.7 14 14 8.7 14; D 11.4 4.6 1.6; D 4.6 11.4 1.1",
    "bell": "F 2.5 12 4.4 9.5 4.6 6 6 3.4 8 2.5 10 3.4 11.4 6 11.6 9.5 13.5 12; D 8 13.4 1.6",
    "exclamation": "L 8 3 8 9; D 8 13 1.5",
    "waves": "L 2 6.5 5 4 8 6 11 4 14 6.5; L 2 12 5 9.5 8 11.5 11 9.5 14 12",
    "ghost": "A 8 8 5 15 75; A 8 8 5 105 165; A 8 8 5 195 255; A 8 8 5 285 345",
    "square": "L 3.5 3.5 12.5 3.5 12.5 12.5 3.5 12.5 3.5 3.5",
    "memory": "F 4 2 12 2 12 14 8 10.5 4 14",
    "label": "L 3.5 3.5 12.5 3.5; L 8 3.5 8 13",
    "sequence": "L 2.5 8 13 8; L 9 4 13.2 8 9 12",
    "parallel": "L 2.5 5 13 5; L 10.5 2.5 13.2 5 10.5 7.4; L 2.5 11 13 11; L 10.5 8.6 13.2 11 10.5 13.5",
    "save": "L 2.8 2.8 11 2.8 13.2 5 13.2 13.2 2.8 13.2 2.8 2.8; L 5.5 13 5.5 9 10.5 9 10.5 13",
    "bin": "L 2.8 4.5 13.2 4.5; L 6.2 4.3 6.2 2.5 9.8 2.5 9.8 4.3; L 4.2 4.7 4.8 13.5 11.2 13.5 11.8 4.7",
    "copy": "L 6 6 13.3 6 13.3 13.3 6 13.3 6 6; L 2.7 10 2.7 2.7 10 2.7",
    "link": "O 4 12 2; O 12 4 2; L 5.8 10.2 10.2 5.8",
    "tree": "D 3.2 8 2.1; D 12.6 3.6 2.1; D 12.6 12.4 2.1; L 3 8 8 8; L 12 3.6 8 3.6 8 12.4 12 12.4",
}
_MIRRORED = {
    "redo": "resume",
    "start": "end",
    "left": "right",
    "previous_tick": "next_tick",
    "previous_node": "next_node",
    "previous_decision": "next_decision",
}
_SAMPLES = 6


def tinted(alpha: NDArray[np.uint8], colour: Colour) -> pygame.Surface:
    """One colour, as opaque at each pixel as `alpha[y, x]` says."""
    surface = pygame.Surface(alpha.shape[::-1], pygame.SRCALPHA)
    surface.fill(colour)
    pygame.surfarray.pixels_alpha(surface)[:] = alpha.T
    return surface


@lru_cache(maxsize=1024)
def icon(name: str, size: int, colour: Colour, stroke: float = 1.5) -> pygame.Surface:
    if name in _MIRRORED:
        return pygame.transform.flip(icon(_MIRRORED[name], size, colour, stroke), True, False)
    mask = Image.new("L", (size * _SAMPLES, size * _SAMPLES))
    for part in ICONS[name].split(";"):
        kind, *numbers = part.split()
        _stroke(ImageDraw.Draw(mask), kind, list(map(float, numbers)), size * _SAMPLES / 16, stroke / 2)
    return tinted(np.asarray(mask.reduce(_SAMPLES)), colour)


def _stroke(pen: ImageDraw.ImageDraw, kind: str, numbers: list[float], unit: float, half: float) -> None:
    def square(x: float, y: float, radius: float) -> list[float]:
        return [(x - radius) * unit, (y - radius) * unit, (x + radius) * unit, (y + radius) * unit]

    scaled, thickness = [number * unit for number in numbers], round(2 * half * unit)
    if kind == "F":
        pen.polygon(scaled, 255)
    elif kind == "D":
        pen.ellipse(square(*numbers), 255)
    elif kind == "L":
        pen.line(scaled, 255, thickness)
        for x, y in zip(numbers[::2], numbers[1::2], strict=True):
            pen.ellipse(square(x, y, half), 255)
    else:
        x, y, radius, *angles = numbers
        start, end = angles or (0, 360)
        pen.arc(square(x, y, radius + half), start, end, 255, thickness)


@lru_cache(maxsize=600)
def rounded(
    w: int, h: int, radius: float, fill: Colour | None, border: Colour | None, thickness: float
) -> pygame.Surface:
    """A rounded rectangle, or with a large enough radius a pill or a circle."""
    radius = min(radius, w / 2, h / 2)
    across = np.abs(np.arange(w, dtype=np.float32) - (w - 1) / 2) - (w / 2 - radius)
    down = np.abs(np.arange(h, dtype=np.float32) - (h - 1) / 2)[:, None] - (h / 2 - radius)
    depth = radius - np.hypot(np.maximum(across, 0), np.maximum(down, 0))
    depth -= np.minimum(np.maximum(across, down), 0)
    outer, inner = np.clip(depth + 0.5, 0, 1), np.clip(depth + 0.5 - thickness, 0, 1)
    surface = tinted(((outer if fill else outer - inner) * 255).astype(np.uint8), border or fill or (0, 0, 0))
    if fill and border:
        surface.blit(tinted((inner * 255).astype(np.uint8), fill), (0, 0))
    return surface


@lru_cache(maxsize=16)
def fade(w: int, h: int, colour: Colour, downwards: bool) -> pygame.Surface:
    alpha = np.linspace(*((255, 0) if downwards else (0, 255)), h).astype(np.uint8)
    return tinted(np.repeat(alpha[:, None], w, axis=1), colour)
