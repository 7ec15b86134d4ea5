"""What a map holds, whichever editor drew it. Distances are in tiles from the level's top left corner."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from btstealth.errors import Fault, InputError
from btstealth.formats.model.outlines import Outline
from btstealth.level.tiles import Bytes

TileIds = NDArray[np.uint32]
MAX_TILES_IN_ALL_LAYERS = 64 * 2**20  # 256 MB once unpacked
MAX_LAYERS_TIMES_TILES = 256 * 2**20  # each layer gets a mask of the whole map


@dataclass(frozen=True)
class ObjectRef:
    """The value of a property that points at an object. A tuple is one that points at a tile."""

    id: int | str


class Sprite(NamedTuple):
    """A rectangle of an image, or all of it. `transparent` is a colour, in hex, that is not drawn.

    In a sheet of tiles, `crop` is the first and `place` counts from it, since only the image knows its width.
    """

    file: Path
    crop: tuple[int, int, int, int] | None = None
    transparent: str = ""
    place: int = 0
    spacing: int = 0


@dataclass(eq=False)
class Labelled:
    """Anything that a map's author can name. `kind` is its class, and `values` are its properties."""

    name: str = ""
    kind: str = ""
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class Figure(Labelled):
    """A tile, measured from its cell's corner, or an object. `shapes` are a tile's collision shapes.

    The corners of a sprite go on those of the outline, clockwise from its top left, so flips need no flags.
    """

    outline: Outline
    shapes: list[Outline] = field(default_factory=list)
    sprite: Sprite | None = None

    def move(self, by: ArrayLike, unit: ArrayLike = 1.0) -> None:
        self.outline, *self.shapes = (shape.moved(by, unit) for shape in (self.outline, *self.shapes))


@dataclass(eq=False, kw_only=True)
class MapObject(Figure):
    """A polygon's `form` is "line". `cell` is the tile it stands on, where the editor says."""

    id: int | str
    form: Literal["box", "ellipse", "line", "text"] = "box"
    rotation: float = 0
    cell: list[int] | None = None

    def __str__(self) -> str:
        return f"object {self.id}" + (f" {self.name!r}" if self.name else "")


@dataclass(eq=False)
class FlatLayer:
    """Tiles or objects. `lineage` is the layer's own labels, then those of each group round it."""

    lineage: tuple[Labelled, ...]
    noun: Literal["tile layer", "object layer", "IntGrid value", "picture"]
    blocks: list[tuple[int, int, TileIds]] = field(default_factory=list)  # each with its x and y
    tiles: dict[int, Figure] = field(default_factory=dict)  # what the ids in the blocks stand for
    objects: list[MapObject] = field(default_factory=list)
    opacity: float = 1  # 0 for a hidden layer, which still counts
    nudge: tuple[float, float] = (0, 0)  # what is left of its offset once its tiles are put in cells

    @property
    def name(self) -> str:
        return self.lineage[0].name or "unnamed"

    @property
    def labels(self) -> list[str]:
        return [*(label for each in self.lineage for label in (each.kind, each.name) if label), self.name]

    def cells_of(self, number: int) -> NDArray[np.intp]:
        """The [x, y] of each cell that holds a tile."""
        found = [np.argwhere(block == number)[:, ::-1] + np.array([x, y]) for x, y, block in self.blocks]
        return np.concatenate(found)


@dataclass(eq=False)
class MapModel:
    """`ground` holds the codes of a text map's characters, and `stack` what lies over it, bottom first.

    `separator` joins a key to its member in a property's name, as in `order.to`. `notes` say what the
    reader took for walls, if it chose them itself. `level` says which of a file's levels this is.
    """

    path: str | Path | None
    ground: Bytes
    stack: list[FlatLayer] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    tile_size: tuple[float, float] = (32, 32)
    origin: tuple[float, float] = (0, 0)
    separator: str = "."
    level: str | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def layers(self) -> list[FlatLayer]:
        """Those that can mean something."""
        return [layer for layer in self.stack if layer.noun != "picture"]


def check_tile_count(count: int, path: Path) -> None:
    if count > MAX_TILES_IN_ALL_LAYERS:
        raise InputError(Fault(f"the layers hold over {MAX_TILES_IN_ALL_LAYERS:,} tiles in all", path))


def check_coverage(model: MapModel) -> None:
    """A few bytes can describe a layer or an object that covers the whole map."""
    if (count := len(model.layers)) > (most := MAX_LAYERS_TIMES_TILES // model.ground.size):
        raise InputError(f"it has {count:,} layers; a map of this size can have {most:,}")
    outlines = [item.outline.points for layer in model.layers for item in layer.objects]
    boxes = np.array([(points.min(0), points.max(0)) for points in outlines]).reshape(-1, 2, 2)
    if np.diff(boxes.clip(0, model.ground.shape[::-1]), axis=1).prod(2).sum() > MAX_TILES_IN_ALL_LAYERS:
        raise InputError(f"the boxes round its objects cover over {MAX_TILES_IN_ALL_LAYERS:,} tiles in all")
