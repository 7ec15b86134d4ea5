"""A level seen from above, for the pictures that sweeps and the solver draw."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from btstealth.level import Level
from btstealth.level.tiles import STOPS_FEET

BACKGROUND, WALL, GLASS, FLOOR = (18, 20, 26), (74, 80, 94), (140, 146, 160), (32, 35, 44)
TEXT, WARNING = (226, 229, 236), (235, 84, 88)
WIDEST, MARGIN = 1100, 16
# Pixels. A smaller tile has no room for a mark.
LEAST_MARKED = 6


def tile_pixels(level: Level) -> int:
    return min(max(WIDEST // max(level.width, level.height), 1), 32)


def draw_plan(level: Level, floor_colours: NDArray[Any]) -> Image.Image:
    size, solid_colours = tile_pixels(level), np.where(level.opaque[..., None], WALL, GLASS)
    colours = np.where(~STOPS_FEET[level.tiles][..., None], floor_colours, solid_colours).astype(np.uint8)
    plan = Image.fromarray(colours.repeat(size, axis=0).repeat(size, axis=1))
    pen = ImageDraw.Draw(plan)
    for obstacle in level.obstacles.values():
        corners = ((obstacle.outline() + 0.5) * size).ravel().tolist()
        colour = GLASS if obstacle.low else WALL
        if obstacle.is_closed:
            pen.polygon(corners, colour)
        pen.line(corners, colour, max(size // 8, 1))
    for x, y in level.doors if size >= LEAST_MARKED else ():
        pen.rectangle((x * size + 1, y * size + 1, (x + 1) * size - 2, (y + 1) * size - 2), outline=TEXT)
    return plan


def png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
