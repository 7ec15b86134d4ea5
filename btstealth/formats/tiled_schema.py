"""The parts of Tiled's JSON format that a level needs. XML files are first put into the same shape."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

Pixels = Annotated[float, Meta(ge=-1e9, le=1e9)]
Size = Annotated[int, Meta(ge=0, le=10**9)]
Coordinate = Annotated[int, Meta(ge=-(10**9), le=10**9)]
TileSide = Annotated[int, Meta(ge=1, le=10**6)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TILE_NUMBER = (1 << 28) - 1


class Property(Struct):
    name: str
    value: Any = None
    type: str = "string"


class ObjectId(int):
    """The value of a property that points at an object."""


class Labelled(Struct, kw_only=True):
    name: str = ""
    type: str = ""
    class_: str = field(default="", name="class")
    properties: list[Property] | dict[str, Any] = []

    @property
    def kind(self) -> str:
        """What the editor calls Class, and has saved both as `type` and as `class`."""
        return self.class_ or self.type

    def values(self) -> dict[str, Any]:
        if isinstance(self.properties, dict):
            return self.properties
        return {
            item.name: ObjectId(item.value)
            if item.type == "object" and type(item.value) is int
            else item.value
            for item in self.properties
        }


class Point(Struct):
    x: Pixels
    y: Pixels


class Object(Labelled, kw_only=True):
    id: int = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Gid = 0
    ellipse: bool = False
    polygon: list[Point] = []
    polyline: list[Point] = []
    text: Any = None


class Chunk(Struct):
    data: list[Gid] | str
    width: Size
    height: Size
    x: Coordinate = 0
    y: Coordinate = 0


class Layer(Labelled, kw_only=True):
    offsetx: Pixels = 0
    offsety: Pixels = 0
    width: Size | None = None
    height: Size | None = None
    encoding: str = "csv"
    compression: str = ""
    data: list[Gid] | str | None = None
    chunks: list[Chunk] = []
    objects: list[dict[str, Any]] = []  # checked one by one, once merged with their templates
    layers: list["Layer"] = []

    @property
    def kind(self) -> str:
        return self.class_  # a layer's `type` says whether it holds tiles, objects or layers


class TileEntry(Labelled, kw_only=True):
    id: Size
    imagewidth: Size = 0
    imageheight: Size = 0
    objectgroup: Layer | None = None


class Tileset(Struct):
    firstgid: Gid = 1
    source: str = ""
    tilewidth: Size = 0
    tileheight: Size = 0
    objectalignment: str = "unspecified"
    tileoffset: Point | None = None
    tiles: list[TileEntry] = []


class Template(Struct):
    object: dict[str, Any]
    tileset: Tileset | None = None


class Map(Labelled, kw_only=True):
    tilewidth: TileSide
    tileheight: TileSide
    layers: list[Layer]
    width: Size = 0
    height: Size = 0
    orientation: str = "orthogonal"
    infinite: bool = False
    tilesets: list[Tileset] = []
