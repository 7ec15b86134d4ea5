"""The parts of Tiled's JSON format that a level needs. XML files are first put into the same shape."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from btstealth.formats.model.parts import ObjectRef

Pixels = Annotated[float, Meta(ge=-1e9, le=1e9)]
Extent = Annotated[int, Meta(ge=0, le=10**9)]
Coordinate = Annotated[int, Meta(ge=-(10**9), le=10**9)]
TileSide = Annotated[int, Meta(ge=1, le=10**6)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]


class TiledProperty(Struct):
    name: str
    value: Any = None
    type: str = "string"


class TiledElement(Struct, kw_only=True):
    name: str = ""
    type: str = ""
    class_: str = field(default="", name="class")
    properties: list[TiledProperty] | dict[str, Any] = []

    @property
    def kind(self) -> str:
        """What the editor calls Class, and has saved both as `type` and as `class`."""
        return self.class_ or self.type

    def values(self) -> dict[str, Any]:
        if isinstance(self.properties, dict):
            return self.properties
        return {
            item.name: ObjectRef(item.value)
            if item.type == "object" and type(item.value) is int
            else item.value
            for item in self.properties
            if (item.type, item.value) != ("object", 0)  # a reference that is not set
        }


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
    polygon: list[TiledPoint] = []
    polyline: list[TiledPoint] = []
    text: Any = None


class Chunk(Struct):
    data: list[Gid] | str
    width: Extent
    height: Extent
    x: Coordinate = 0
    y: Coordinate = 0


class TiledLayer(TiledElement, kw_only=True):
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


class TileEntry(TiledElement, kw_only=True):
    id: Extent
    imagewidth: Extent = 0
    imageheight: Extent = 0
    objectgroup: TiledLayer | None = None


class Tileset(Struct):
    firstgid: Gid = 1
    source: str = ""
    tilewidth: Extent = 0
    tileheight: Extent = 0
    objectalignment: str = "unspecified"
    tileoffset: TiledPoint = TiledPoint()
    tiles: list[TileEntry] = []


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
