"""Maps drawn in text, a character a tile."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from btstealth.errors import Fault, InputError
from btstealth.formats.model.parts import MapModel
from btstealth.formats.model.terrain import build_level
from btstealth.level import Level
from btstealth.level.tiles import TILE_OF_CHAR, Bytes, check_size, unknown_character

MOST_FAULTS = 20
Starts = Callable[[int], tuple[int, int]]  # a row's line in the file, and its indentation


def parse_grid(text: str, file: str | Path | None = None, first_line: int = 1) -> Level:
    """The level that `text` draws. `first_line` is the line of `file` on which the text starts."""
    return build_level(read_grid(text, file, first_line))


def drawn_rows(text: str, file: str | Path | None, first_line: int = 1) -> tuple[list[str], int, int]:
    """The rows without the blank lines round them, the line of the first, and the indentation taken off."""
    lines = split_lines(text)
    drawn = [number for number, line in enumerate(lines) if line]
    if not drawn:
        raise InputError(Fault("the map is empty", file, first_line))
    rows = lines[drawn[0] : drawn[-1] + 1]
    margins = [row[: len(row) - len(row.lstrip())] for row in rows if row]
    indent = len(os.path.commonprefix(margins))  # noqa: RUF071 (by character, as wanted)
    return [row[indent:] for row in rows], first_line + drawn[0], indent


def read_grid(text: str, file: str | Path | None, first_line: int = 1) -> MapModel:
    rows, line, indent = drawn_rows(text, file, first_line)
    check_size(max(map(len, rows)), len(rows), file)
    check_characters(rows, TILE_OF_CHAR, unknown_character, file, lambda y: (line + y, indent))
    return MapModel(file, codes_of(rows))


def split_lines(text: str) -> list[str]:
    """The lines as an editor numbers them, without the white space at their ends."""
    return [line.rstrip() for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))]


def check_characters(
    rows: list[str],
    legend: Iterable[str],
    cause: Callable[[str], str],
    file: str | Path | None,
    starts: Starts,
) -> None:
    """Refuse the first few characters that are not in the legend."""
    unknown = re.compile(f"[^{re.escape(''.join(legend))}]")
    found = ((match, *starts(y)) for y, row in enumerate(rows) for match in unknown.finditer(row))
    faults = (Fault(cause(match[0]), file, line, indent + match.end()) for match, line, indent in found)
    if first := list(islice(faults, MOST_FAULTS)):
        raise InputError(*first)


def codes_of(rows: list[str]) -> Bytes:
    """Rows of known characters as an array of their codes. Short rows are filled out with spaces."""
    width = max(map(len, rows))
    flat = "".join(row.ljust(width) for row in rows).encode()
    return np.frombuffer(flat, np.uint8).reshape(len(rows), width)
