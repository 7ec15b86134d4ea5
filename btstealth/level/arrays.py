"""Tiles and doors from arrays: of map characters, or of the user's own values."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from btstealth.errors import InputError
from btstealth.level.tiles import (
    DOOR_OF_CHAR,
    TILE_OF_CHAR,
    Bytes,
    Cell,
    Door,
    Tile,
    check_size,
    unknown_character,
)

_TILE_OF_CODE = np.array([TILE_OF_CHAR.get(chr(code), Tile.WALL) for code in range(256)], np.uint8)


def tiles_and_doors(chars: Bytes) -> tuple[Bytes, dict[Cell, Door]]:
    """What an array of map characters' codes draws."""
    tiles = _TILE_OF_CODE[chars]
    ys, xs = np.nonzero(tiles == np.uint8(Tile.DOOR))
    return tiles, {
        (x, y): DOOR_OF_CHAR[chr(chars[y, x])] for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
    }


def chars_of(rows: Any, wall: Any, floor: Any, legend: Mapping[Any, str] | None) -> Bytes:
    """The codes of the map characters that the user's values stand for."""
    if wall is None and floor is None and not legend:
        raise InputError(
            "say which values are which: for example wall=1, or floor=True, or legend={0: '.', 1: '#'}"
        )
    values = _as_grid(rows)
    meanings = dict.fromkeys(_several(wall), "#") | dict.fromkeys(_several(floor), ".")
    if len(meanings) < len(_several(wall)) + len(_several(floor)):
        raise InputError("the same value cannot be both wall and floor")
    others = 0 if (wall is None) == (floor is None) else ord("." if floor is None else "#")
    chars = np.full(values.shape, others, np.uint8)
    for value, char in (meanings | dict(legend or {})).items():
        if not isinstance(char, str) or char not in TILE_OF_CHAR:
            raise InputError(f"legend[{value!r}]: {unknown_character(char)}")
        if values.dtype != object and isinstance(value, str) != (values.dtype.kind == "U"):
            raise InputError(
                f"{value!r} can match nothing in an array of values like {values[0, 0].item()!r}"
            )
        chars[values == value] = ord(char)
    unexplained = (chars == 0) | (values != values)  # NaN is the value that differs from itself
    if unexplained.any():
        y, x = np.argwhere(unexplained)[0].tolist()
        raise InputError(
            f"the value {values[y].tolist()[x]!r} at ({x}, {y}) is neither wall, floor nor in the legend"
        )
    return chars


def _several(values: Any) -> list[Any]:
    if values is None:
        return []
    return (
        list(dict.fromkeys(values))
        if isinstance(values, Collection) and not isinstance(values, str)
        else [values]
    )


def _as_grid(rows: Any) -> Any:
    if isinstance(rows, list | tuple):
        rows = [list(row) if isinstance(row, str) else row for row in rows]
    try:
        values = np.asarray(rows)
    except ValueError:
        raise InputError("the rows of a level must all be the same length") from None
    if values.ndim != 2:
        raise InputError(f"a level is a 2-D array, indexed [y][x]; this one has {values.ndim} dimensions")
    check_size(values.shape[1], values.shape[0])
    return values
