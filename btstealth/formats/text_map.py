"""Maps drawn in text, a character a tile."""

import os
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.level import Door, Level, Tile
from btstealth.level.tiles import (
    DOOR_OF_CHAR,
    STOPS_FEET,
    TILE_OF_CHAR,
    Bytes,
    check_size,
    check_walkable,
    unknown_character,
)

MOST_FAULTS = 20


def parse_grid(text: str, file: str | Path | None = None, first_line: int = 1) -> Level:
    """The level that `text` draws. `first_line` is the line of `file` on which the text starts."""
    lines = split_lines(text)
    drawn = [number for number, line in enumerate(lines) if line]
    if not drawn:
        raise InputError(Fault("the map is empty", file, first_line))
    rows = lines[drawn[0] : drawn[-1] + 1]
    margins = [row[: len(row) - len(row.lstrip())] for row in rows if row]
    indent = len(os.path.commonprefix(margins))  # noqa: RUF071 (by character, as wanted)
    rows = [row[indent:] for row in rows]
    check_size(max(map(len, rows)), len(rows), file)
    if faults := unknown_characters(rows, TILE_OF_CHAR):
        raise InputError(
            *(
                Fault(unknown_character(char), file, first_line + drawn[0] + y, indent + x + 1)
                for x, y, char in faults
            )
        )
    tiles = tiles_of(rows, TILE_OF_CHAR)
    check_floor(tiles, file)
    doors: dict[tuple[int, int], Door] = {
        (x, y): DOOR_OF_CHAR[rows[y][x]] for y, x in np.argwhere(tiles == np.uint8(Tile.DOOR)).tolist()
    }
    return Level(tiles, doors)


def split_lines(text: str) -> list[str]:
    """The lines as an editor numbers them, without the white space at their ends."""
    return [line.rstrip() for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))]


def unknown_characters(rows: list[str], legend: Mapping[str, Tile]) -> list[tuple[int, int, str]]:
    """The first few characters that are not in the legend, as (x, y, character)."""
    unknown = re.compile(f"[^{re.escape(''.join(legend))}]")
    found = ((match.start(), y, match[0]) for y, row in enumerate(rows) for match in unknown.finditer(row))
    return list(islice(found, MOST_FAULTS))


def tiles_of(rows: list[str], legend: Mapping[str, Tile]) -> Bytes:
    """The tiles of rows that hold only known characters. What a short row leaves out is wall."""
    width = max(map(len, rows))
    table = bytes(legend.get(chr(code), Tile.WALL) for code in range(256))
    flat = "".join(row.ljust(width) for row in rows).encode().translate(table)
    return np.frombuffer(flat, np.uint8).reshape(len(rows), width)


def check_floor(tiles: Bytes, file: str | Path | None) -> None:
    count = tiles.size - int(np.count_nonzero(STOPS_FEET[tiles]))
    if not count:
        raise InputError(Fault("the map has no floor", file))
    check_walkable(count, file)
