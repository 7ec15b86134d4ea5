"""Painting the tiles of a text map."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from btstealth.level import Cell, Tile
from btstealth.level.tiles import TILE_KINDS, check_size

_WALL = TILE_KINDS[Tile.WALL].char


class MapDocument(NamedTuple):
    text: str

    def painted(self, tiles: Mapping[Cell, str]) -> "MapDocument":
        """With these characters. Painting past the right or bottom edge makes the map larger."""
        mark = "\ufeff" * self.text.startswith("\ufeff")
        parts = re.split(r"(\r\n?|\n)", self.text.removeprefix(mark))
        lines, ends = parts[::2], [*parts[1::2], ""]
        drawn = [number for number, line in enumerate(lines) if line.strip()]
        first, last = drawn[0], drawn[-1]
        margins = [lines[it].removesuffix(lines[it].lstrip()) for it in drawn]
        margin = os.path.commonprefix(margins)  # noqa: RUF071 (by character, as wanted)
        rows = [list(line[len(margin) :].rstrip()) for line in lines[first : last + 1]]
        tiles = {(x, y): char for (x, y), char in tiles.items() if x >= 0 and y >= 0}
        width, height = max(map(len, rows)), len(rows)
        # What is painted outside gets a wall round it.
        wider = max([width, *(x + 1 + (char != _WALL) for (x, _), char in tiles.items() if x >= width)])
        taller = max([height, *(y + 1 + (char != _WALL) for (_, y), char in tiles.items() if y >= height)])
        check_size(wider, taller, None)
        rows += [[] for _ in range(taller - height)]
        lines[last + 1 : last + 1] = [""] * (taller - height)
        ends[last:last] = [ends[0] or "\n"] * (taller - height)
        changed = range(taller) if wider > width else {*range(height, taller), *(y for _, y in tiles)}
        for y in changed:
            rows[y] += _WALL * (wider - len(rows[y]))
        for (x, y), char in tiles.items():
            rows[y][x] = char
        for y in changed:
            lines[first + y] = margin + "".join(rows[y])
        return MapDocument(mark + "".join(line + end for line, end in zip(lines, ends, strict=True)))
