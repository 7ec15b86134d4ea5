"""Heat maps of a level, as PNG."""

import io
from collections import Counter

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from btstealth.level import Cell, Level, Tile
from btstealth.level.tiles import Mask

BACKGROUND, WALL, GLASS, FLOOR = (18, 20, 26), (74, 80, 94), (140, 146, 160), (32, 35, 44)
TEXT, WARNING = (226, 229, 236), (214, 64, 69)
# From least to most. Lightness rises all the way, so it reads without colour too.
RAMP = np.array([(48, 62, 120), (38, 120, 142), (53, 183, 121), (253, 231, 37)])
WIDEST, MARGIN, HEADING = 1100, 16, 84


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
    size = min(max(WIDEST // max(level.width, level.height), 1), 32)
    colours = np.where(level.walkable[..., None], FLOOR, WALL)
    colours[level.tiles == Tile.GLASS.value] = GLASS
    positive = values[values > 0]
    least, most = (positive.min(), positive.max()) if positive.size else (0.0, 0.0)
    if positive.size:
        colours[values > 0] = _ramp(np.log(positive / least) / (np.log(most / least) or 1) + (most == least))
    if never is not None:
        colours[never] = WARNING
    tiles = Image.fromarray(colours.astype(np.uint8).repeat(size, axis=0).repeat(size, axis=1))
    _mark_tiles(ImageDraw.Draw(tiles), level, never, size)
    picture = Image.new(
        "RGB", (max(tiles.width, 560) + 2 * MARGIN, tiles.height + HEADING + MARGIN), BACKGROUND
    )
    picture.paste(tiles, (MARGIN, HEADING))
    scale = f"{least:.2g} to {most:,.0f} {unit}" if most >= 10 else f"{least:.2g} to {most:.2g} {unit}"
    _draw_heading(picture, title, scale if positive.size else "none", never is not None)
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _ramp(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    stops = np.linspace(0, 1, len(RAMP))
    return np.stack([np.interp(shares, stops, channel) for channel in RAMP.T], axis=-1)


def _mark_tiles(pen: ImageDraw.ImageDraw, level: Level, never: Mask | None, size: int) -> None:
    if size < 6:
        return
    for x, y in level.doors:
        pen.rectangle((x * size + 1, y * size + 1, (x + 1) * size - 2, (y + 1) * size - 2), outline=TEXT)
    for y, x in np.argwhere(never).tolist() if never is not None else ():
        _cross(pen, x * size, y * size, size)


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
