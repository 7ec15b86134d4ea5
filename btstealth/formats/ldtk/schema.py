"""The parts of LDtk's JSON format that a level needs."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from btstealth.formats.syntax import Coordinate, Extent, Pixels, TileSide

IntGridNumber = Annotated[int, Meta(ge=0, lt=2**31)]


class LdtkPart(Struct, kw_only=True, rename="camel"):
    pass


class FieldInstance(LdtkPart):
    name: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Any = field(default=None, name="__value")


class GridPoint(LdtkPart):
    cx: Coordinate
    cy: Coordinate


class TilesetRect(LdtkPart):
    tileset_uid: int
    x: Extent
    y: Extent
    w: Extent
    h: Extent


class EntityInstance(LdtkPart):
    name: str = field(name="__identifier")
    px: tuple[Pixels, Pixels]
    width: Extent = 0
    height: Extent = 0
    iid: str = ""
    grid: tuple[Coordinate, Coordinate] | None = field(default=None, name="__grid")
    pivot: tuple[Pixels, Pixels] = field(default=(0, 0), name="__pivot")
    tags: list[str] = field(default=[], name="__tags")
    tile: TilesetRect | None = field(default=None, name="__tile")
    field_instances: list[FieldInstance] = []


class TileInstance(LdtkPart, gc=False):
    px: tuple[Coordinate, Coordinate]
    src: tuple[Extent, Extent] = (0, 0)
    flips: Annotated[int, Meta(ge=0, le=3)] = field(default=0, name="f")
    id: Extent = field(default=0, name="t")


class LayerInstance(LdtkPart):
    name: str = field(name="__identifier")
    type: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = field(name="__type")
    grid_size: TileSide = field(name="__gridSize")
    columns: Extent = field(default=0, name="__cWid")
    rows: Extent = field(default=0, name="__cHei")
    offset_x: Coordinate = field(default=0, name="__pxTotalOffsetX")
    offset_y: Coordinate = field(default=0, name="__pxTotalOffsetY")
    opacity: Pixels = field(default=1, name="__opacity")
    tileset_uid: int | None = field(default=None, name="__tilesetDefUid")
    layer_def_uid: int | None = None
    visible: bool = True
    int_grid_csv: list[IntGridNumber] = []
    auto_layer_tiles: list[TileInstance] = []
    grid_tiles: list[TileInstance] = []
    entity_instances: list[EntityInstance] = []


class BackgroundPlace(LdtkPart):
    top_left_px: tuple[Pixels, Pixels]
    scale: tuple[Pixels, Pixels]
    crop_rect: tuple[Pixels, Pixels, Pixels, Pixels]


class LevelEntry(LdtkPart):
    identifier: str
    px_wid: Extent
    px_hei: Extent
    iid: str = ""
    external_rel_path: str | None = None
    bg_rel_path: str | None = None
    background: BackgroundPlace | None = field(default=None, name="__bgPos")
    field_instances: list[FieldInstance] = []
    layer_instances: list[Any] | None = None  # checked only in the level that is read


class IntGridName(LdtkPart):
    """A value, or a group of them."""

    identifier: str | None = None
    value: int = 0
    uid: int = 0
    group_uid: int = 0


class LayerDefinition(LdtkPart):
    uid: int
    int_grid_values: list[IntGridName] = []
    int_grid_values_groups: list[IntGridName] = []


class EnumTag(LdtkPart):
    enum_value_id: str
    tile_ids: list[int] = []


class TilesetDefinition(LdtkPart):
    uid: int
    tile_grid_size: TileSide = 16
    rel_path: str | None = None
    enum_tags: list[EnumTag] = []


class LdtkDefinitions(LdtkPart):
    layers: list[LayerDefinition] = []
    tilesets: list[TilesetDefinition] = []


class LdtkWorld(LdtkPart):
    levels: list[LevelEntry] = []


class LdtkProject(LdtkWorld):
    defs: LdtkDefinitions = field(default_factory=LdtkDefinitions)
    worlds: list[LdtkWorld] = []
