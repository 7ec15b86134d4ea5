"""Maps drawn in text, a character a tile."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.level import Level
from btstealth.level.arrays import tiles_and_doors
from btstealth.level.tiles import TILE_OF_CHAR, Bytes, check_size, unknown_character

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
    return level_of(codes_of(rows), file)


def split_lines(text: str) -> list[str]:
    """The lines as an editor numbers them, without the white space at their ends."""
    return [line.rstrip() for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))]


def unknown_characters(rows: list[str], legend: Iterable[str]) -> list[tuple[int, int, str]]:
    """The first few characters that are not in the legend, as (x, y, character)."""
    unknown = re.compile(f"[^{re.escape(''.join(legend))}]")
    found = ((match.start(), y, match[0]) for y, row in enumerate(rows) for match in unknown.finditer(row))
    return list(islice(found, MOST_FAULTS))


def codes_of(rows: list[str]) -> Bytes:
    """Rows of known characters as an array of their codes. Short rows are filled out with spaces."""
    width = max(map(len, rows))
    flat = "".join(row.ljust(width) for row in rows).encode()
    return np.frombuffer(flat, np.uint8).reshape(len(rows), width)


def level_of(chars: Bytes, file: str | Path | None) -> Level:
    """The level that an array of map characters' codes draws."""
    try:
        level = Level(*tiles_and_doors(chars))
    except InputError as error:
        raise error.in_file(file) from None
    if not level.walkable.any():
        raise InputError(Fault("the map has no floor", file))
    return level
