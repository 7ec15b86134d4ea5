"""What a level is made of, and how big one may be."""

import math
from collections.abc import Iterator, Mapping
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from btstealth.errors import Fault, InputError

Cell = tuple[int, int]
Point = tuple[float, float]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Bits = NDArray[np.int8]  # signed, because numba turns a mix of signed and unsigned into floats
Ints = NDArray[np.int32]
Floats = NDArray[np.float64]

MAX_SIDE = 4096
MAX_WALKABLE = 1_000_000
USUAL_RADIUS = 0.3  # among obstacles, a level's graph is where a body of this size can go
MAX_RADIUS = 2.0


class Position(Protocol):
    """An x and a y: a tuple, a list, a numpy array or a `pygame.Vector2`."""

    def __getitem__(self, index: int, /) -> float: ...
    def __iter__(self) -> Iterator[float]: ...


class MapSource(NamedTuple):
    """The editor's file that a level was read from, and what in it was taken for walls or left."""

    path: Path
    level: str | None
    notes: tuple[str, ...]


class Tile(IntEnum):
    """The kinds of tile, as stored in `level.tiles`."""

    WALL = 0
    FLOOR = 1
    DOOR = 2
    GLASS = 3
    FOLIAGE = 4
    DARK = 5
    HIDING = 6
    LOW = 7


class Door(IntEnum):
    """The states of a door, as stored in `level.doors`."""

    OPEN = 0
    SHUT = 1
    LOCKED = 2


class TileKind(NamedTuple):
    char: str  # in a text map
    noun: str  # in a message
    stops_feet: bool = False
    stops_sight: bool = False
    is_low: bool = False  # hides someone who crouches close behind it
    is_dark: bool = False  # needs a lamp or a flashlight
    conceals: bool = False  # a hiding place
    sound_loss: float = 6.0  # extra tiles of distance for a sound that crosses it while it is solid
    cover: float = 1.0  # its appeal to someone fleeing


# A door stops feet and sight only while it is shut, which `Level.solid` and `Level.opaque` follow.
TILE_KINDS = {
    Tile.WALL: TileKind("#", "wall", stops_feet=True, stops_sight=True),
    Tile.FLOOR: TileKind(".", "floor"),
    Tile.DOOR: TileKind("+", "shut door", sound_loss=3.0, cover=0.2),
    Tile.GLASS: TileKind("=", "glass", stops_feet=True),
    Tile.FOLIAGE: TileKind("%", "foliage", stops_sight=True, cover=4.0),
    Tile.DARK: TileKind(",", "dark floor", is_dark=True, cover=2.5),
    Tile.HIDING: TileKind("H", "hiding place", conceals=True, cover=12.0),
    Tile.LOW: TileKind("_", "low cover", stops_feet=True, is_low=True, sound_loss=0.0),
}

# The table's columns, indexed by tile value, for numpy and for kernels.
_KINDS = [TILE_KINDS[tile] for tile in sorted(Tile)]
CHAR_OF_TILE = "".join(kind.char for kind in _KINDS)
TILE_NOUNS = tuple(kind.noun for kind in _KINDS)
STOPS_FEET = np.array([kind.stops_feet for kind in _KINDS])
STOPS_SIGHT = np.array([kind.stops_sight for kind in _KINDS])
IS_LOW = np.array([kind.is_low for kind in _KINDS])
IS_DARK = np.array([kind.is_dark for kind in _KINDS])
CONCEALS = np.array([kind.conceals for kind in _KINDS])
SOUND_LOSS = np.array([kind.sound_loss for kind in _KINDS])
COVER = np.array([kind.cover for kind in _KINDS])

DOOR_OF_CHAR = {"/": Door.OPEN, "+": Door.SHUT, "L": Door.LOCKED}
CHAR_OF_DOOR = {door: char for char, door in DOOR_OF_CHAR.items()}
TILE_OF_CHAR = {
    **{kind.char: tile for tile, kind in TILE_KINDS.items()},
    **dict.fromkeys(DOOR_OF_CHAR, Tile.DOOR),
    " ": Tile.WALL,
}


def as_point(value: Position, what: str = "a position") -> Point:
    """Two finite floats from whatever pair the game passed in."""
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{what} must be two finite numbers, not {value!r}")


def tile_at(position: Position) -> Cell:
    """The tile that holds a position. A position on a border belongs to the tile right of or below it."""
    try:
        x, y = position
        return math.floor(x + 0.5), math.floor(y + 0.5)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"a position is two finite numbers, not {position!r}") from None


def nearest_tile(mask: Mask, position: Position, exceptions: Mapping[Cell, bool]) -> Cell | None:
    """The marked tile nearest a position, on the map or off it, leaving out those excepted as False."""
    tile_x, tile_y = tile_at(position)
    height, width = mask.shape
    x, y = (min(max(value, -1e6), 1e6) for value in position)
    tile_x, tile_y = min(max(tile_x, 0), width - 1), min(max(tile_y, 0), height - 1)
    reach = 2
    while True:
        left, top = max(tile_x - reach, 0), max(tile_y - reach, 0)
        ys, xs = np.nonzero(mask[top : tile_y + reach + 1, left : tile_x + reach + 1])
        gaps = np.hypot(xs + left - x, ys + top - y)
        whole_map = reach >= max(width, height)
        for index in np.argsort(gaps, kind="stable"):
            tile = int(xs[index]) + left, int(ys[index]) + top
            if gaps[index] > reach and not whole_map:  # something nearer may lie outside the window
                break
            if exceptions.get(tile, True):
                return tile
        if whole_map:
            return None
        reach *= 4


def check_size(width: int, height: int, file: str | Path | None = None) -> None:
    """Refuse a level that is empty or too big, before any memory is spent on it."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        cause = f"the map is {width} by {height} tiles; each side must be from 1 to {MAX_SIDE:,}"
        raise InputError(Fault(cause, file))


def check_walkable(count: int) -> None:
    if count > MAX_WALKABLE:
        raise InputError(f"the map has {count:,} walkable tiles; the limit is {MAX_WALKABLE:,}")


def unknown_character(char: object) -> str:
    return f"unknown map character {char!r}; the known ones are {' '.join(TILE_OF_CHAR).strip()} and space"
