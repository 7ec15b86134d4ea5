"""The parts of Tiled's JSON format that we read. XML files are first put into the same shape."""

from functools import cached_property
from typing import Annotated, Any

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from btstealth.formats.syntax import Coordinate, Extent, Pixels, TileSide

Gid = Annotated[int, Meta(ge=0, lt=2**32)]


class TiledProperty(Struct):
    """A property, a member of a class, or an item of a list."""

    name: str = ""
    value: Any = None
    type: str = "string"
    # Maps spell it one way and projects the other.
    propertytype: str = ""
    property_type: str = field(default="", name="propertyType")

    @property
    def custom_type(self) -> str:
        return self.propertytype or self.property_type


class TiledElement(Struct, kw_only=True):
    name: str = ""
    type: str = ""
    class_: str = field(default="", name="class")
    properties: list[TiledProperty] | dict[str, Any] = []
    visible: bool = True

    @property
    def kind(self) -> str:
        """What the editor calls Class, and has saved both as `type` and as `class`."""
        return self.class_ or self.type


class Pictured(TiledElement, kw_only=True):
    image: str = ""
    imagewidth: Extent = 0
    imageheight: Extent = 0
    transparentcolor: str = ""


class TiledPoint(Struct, frozen=True):
    x: Pixels = 0
    y: Pixels = 0


class TiledObject(TiledElement, kw_only=True):
    id: int = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Gid = 0
    ellipse: bool = False
    capsule: bool = False
    polygon: list[TiledPoint] = []
    polyline: list[TiledPoint] = []
    text: Any = None


class Chunk(Struct):
    data: list[Gid] | str
    width: Extent
    height: Extent
    x: Coordinate = 0
    y: Coordinate = 0


class TiledLayer(Pictured, kw_only=True):
    opacity: Pixels = 1
    offsetx: Pixels = 0
    offsety: Pixels = 0
    width: Extent | None = None
    height: Extent | None = None
    encoding: str = "csv"
    compression: str = ""
    data: list[Gid] | str | None = None
    chunks: list[Chunk] = []
    objects: list[dict[str, Any]] = []  # checked one by one, once merged with their templates
    layers: list["TiledLayer"] = []


class TileEntry(Pictured, kw_only=True):
    """`x`, `y`, `width` and `height` cut it out of its image."""

    id: Extent = 0
    x: Extent = 0
    y: Extent = 0
    width: Extent = 0
    height: Extent = 0
    objectgroup: TiledLayer | None = None


class Tileset(Pictured, kw_only=True, dict=True):
    firstgid: Gid = 1
    source: str = ""
    tilewidth: Extent = 0
    tileheight: Extent = 0
    margin: Extent = 0
    spacing: Extent = 0
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tileoffset: TiledPoint = TiledPoint()
    # Before Tiled 1.2, JSON kept tiles by their ids, and their properties apart.
    tiles: list[TileEntry] | dict[int, TileEntry] = []
    tileproperties: dict[int, dict[str, Any]] = {}

    @cached_property
    def entries(self) -> dict[int, TileEntry]:
        found = dict(self.tiles) if isinstance(self.tiles, dict) else {tile.id: tile for tile in self.tiles}
        for number, properties in self.tileproperties.items():
            found.setdefault(number, TileEntry()).properties = properties
        return {number: replace(tile, id=number) for number, tile in found.items()}


class Template(Struct):
    object: dict[str, Any]
    tileset: Tileset | None = None


class TiledMap(TiledElement, kw_only=True):
    tilewidth: TileSide
    tileheight: TileSide
    layers: list[TiledLayer]
    width: Extent = 0
    height: Extent = 0
    orientation: str = "orthogonal"
    infinite: bool = False
    tilesets: list[Tileset] = []


class CustomType(Struct, rename="camel"):
    """A class, with `members`, or an enum, with `values`."""

    name: str
    members: list[TiledProperty] = []
    values: list[str] = []
    values_as_flags: bool = False


class Project(Struct, rename="camel"):
    property_types: list[CustomType] = []
    object_types_file: str = ""


class ObjectType(Struct):
    name: str
    properties: list[TiledProperty] = []


class Objecttypes(Struct):
    objecttypes: list[ObjectType] = []
