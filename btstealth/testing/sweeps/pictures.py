"""Heat maps of a level, as PNG."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from btstealth.level import Cell, Level
from btstealth.level.tiles import Mask
from btstealth.testing.floor_plans import (
    BACKGROUND,
    FLOOR,
    LEAST_MARKED,
    MARGIN,
    TEXT,
    WARNING,
    draw_plan,
    png,
    tile_pixels,
)

# From least to most. Lightness rises all the way, so it reads without colour too.
RAMP = np.array([(48, 62, 120), (38, 120, 142), (53, 183, 121), (253, 231, 37)])
HEADING = 84


def as_grid(counts: Counter[Cell], level: Level, scale: float = 1.0) -> NDArray[np.float64]:
    grid = np.zeros(level.tiles.shape)
    for (x, y), count in counts.items():
        if 0 <= x < level.width and 0 <= y < level.height:
            grid[y, x] = count * scale
    return grid


def heat_map(
    level: Level, values: NDArray[np.float64], title: str, unit: str, never: Mask | None = None
) -> bytes:
    """Tiles coloured by value on a logarithmic scale. Those in `never` are crossed in red."""
    size, colours = tile_pixels(level), np.full((*values.shape, 3), FLOOR)
    positive = values[values > 0]
    least, most = (positive.min(), positive.max()) if positive.size else (0.0, 0.0)
    if positive.size:
        colours[values > 0] = _ramp(np.log(positive / least) / (np.log(most / least) or 1) + (most == least))
    if never is not None:
        colours[never] = WARNING
    pen = ImageDraw.Draw(tiles := draw_plan(level, colours))
    for y, x in np.argwhere(never).tolist() if never is not None and size >= LEAST_MARKED else ():
        _cross(pen, x * size, y * size, size)
    picture = Image.new(
        "RGB", (max(tiles.width, 560) + 2 * MARGIN, tiles.height + HEADING + MARGIN), BACKGROUND
    )
    picture.paste(tiles, (MARGIN, HEADING))
    scale = f"{least:.2g} to {most:,.0f} {unit}" if most >= 10 else f"{least:.2g} to {most:.2g} {unit}"
    _draw_heading(picture, title, scale if positive.size else "none", never is not None)
    return png(picture)


def _ramp(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    stops = np.linspace(0, 1, len(RAMP))
    return np.stack([np.interp(shares, stops, channel) for channel in RAMP.T], axis=-1)


def _cross(pen: ImageDraw.ImageDraw, left: int, top: int, size: int) -> None:
    near, far = size // 3, size - 1 - size // 3
    pen.line((left + near, top + near, left + far, top + far), BACKGROUND)
    pen.line((left + near, top + far, left + far, top + near), BACKGROUND)


def _draw_heading(picture: Image.Image, title: str, scale: str, has_never: bool) -> None:
    pen, small = ImageDraw.Draw(picture), ImageFont.load_default(14)
    pen.text((MARGIN, MARGIN), title, TEXT, ImageFont.load_default(20))
    bar = _ramp(np.linspace(0, 1, 140))[None].repeat(16, axis=0)
    picture.paste(Image.fromarray(bar.astype(np.uint8)), (MARGIN, 52))
    pen.text((MARGIN + 150, 52), scale, TEXT, small)
    if has_never:
        left = MARGIN + 180 + int(pen.textlength(scale, small))
        pen.rectangle((left, 52, left + 15, 67), WARNING)
        _cross(pen, left, 52, 16)
        pen.text((left + 24, 52), "never", TEXT, small)
