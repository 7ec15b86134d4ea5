"""Finding the walls of a Tiled map: from the names given, or by the conventions that games use."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.formats import tiled_names as names
from btstealth.formats.tiled_drawing import Drawing, Sheet
from btstealth.formats.tiled_library import Thing, TileType
from btstealth.level.tiles import Mask

TILE_SHAPES = "tile-shapes"
HOW_TO_CHOOSE = (
    'Choose with walls=["NAME", ...] in Python or a scenario, --walls NAME on the command line, '
    "or a map property `walls`"
)
# A tile layer called "walls" is only their picture if collision data covers most of it, and is more walls
# if collision data covers next to none of it. In between there is no telling.
MOSTLY, HARDLY = 0.75, 0.1


class Candidate(NamedTuple):
    name: str
    what: str
    mask: Mask

    def __str__(self) -> str:
        return f"{self.name!r} ({self.what}, {int(self.mask.sum()):,} tiles)"


def find_walls(drawing: Drawing, chosen: Sequence[str] | None) -> Mask:
    sources = _by_convention(drawing) if chosen is None else [_by_name(drawing, name) for name in chosen]
    walls = _union(drawing, sources)
    if walls[drawing.drawn].all():
        cause = f"no floor is left when the walls are {' and '.join(map(str, sources))}. {HOW_TO_CHOOSE}"
        raise InputError(Fault(cause, drawing.path))
    return walls


def _union(drawing: Drawing, sources: Sequence[Candidate]) -> Mask:
    mask = drawing.blank()
    for source in sources:
        mask |= source.mask
    return mask


def _says(thing: Thing) -> bool | None:
    return names.label_blocks(thing.item.name, thing.kind, thing.values)


def _wall_things(sheet: Sheet) -> list[Thing]:
    """The walls in a layer of walls. Where some objects are labelled so, other labels mean something else."""
    things = [thing for thing in sheet.things if not (names.own_role(thing) or thing.item.text)]
    if any(_says(thing) for thing in things):
        return [
            thing
            for thing in things
            if _says(thing) or not (thing.kind or thing.item.name or _says(thing) is False)
        ]
    return [thing for thing in things if _says(thing) is not False]


def _whole_sheet(drawing: Drawing, sheet: Sheet) -> Candidate:
    if sheet.blocks:
        return Candidate(sheet.name, "tile layer", drawing.tiles_in(sheet))
    return Candidate(
        sheet.name, "object layer", drawing.covered_by(thing.outline for thing in _wall_things(sheet))
    )


def _shapes(drawing: Drawing, sheets: Sequence[Sheet]) -> Candidate:
    mask = drawing.blank()
    for sheet in sheets:
        mask |= drawing.collision_shapes_in(sheet)
    return Candidate(TILE_SHAPES, "the tiles' collision shapes", mask)


def _labels(item: Thing | TileType) -> list[str]:
    """Every name by which an object or tile can be chosen."""
    switches = [name for name, value in item.values.items() if value is True or value == "true"]
    return [
        label for label in (item.kind, item.item.name if isinstance(item, Thing) else "", *switches) if label
    ]


def _by_name(drawing: Drawing, name: str) -> Candidate:
    if name == TILE_SHAPES:
        return _shapes(drawing, drawing.sheets)
    known = _known_names(drawing)
    wanted = {name} if name in known else {other for other in known if other.casefold() == name.casefold()}
    if not wanted:
        cause = (
            f"walls: nothing in the map is called {name!r}{did_you_mean(name, known)}. {_contents(drawing)}"
        )
        raise InputError(Fault(cause, drawing.path))
    mask = drawing.covered_by(
        thing.outline for thing in drawing.things if wanted.intersection(_labels(thing))
    )
    what = "objects or tiles"
    for sheet in drawing.sheets:
        if wanted.intersection(names.sheet_labels(sheet)):
            _, what, whole = _whole_sheet(drawing, sheet)
            mask |= whole
        else:
            mask |= drawing.tiles_in(sheet, lambda tile: not wanted.isdisjoint(_labels(tile)))
    return Candidate(name, what, mask)


def _known_names(drawing: Drawing) -> set[str]:
    tiles = [drawing.tile_type(gid) for sheet in drawing.sheets for gid in sheet.gids]
    items: list[Thing | TileType] = [*drawing.things, *tiles]
    layers = {label for sheet in drawing.sheets for label in names.sheet_labels(sheet)}
    return layers | {label for item in items for label in _labels(item)}


def _contents(drawing: Drawing) -> str:
    layers = [_whole_sheet(drawing, sheet) for sheet in drawing.sheets[:30]]
    listed = [str(each) for each in (*layers, _shapes(drawing, drawing.sheets)) if each.mask.any()]
    others = sorted(_known_names(drawing) - {sheet.name for sheet in drawing.sheets})
    return "It has " + (", ".join(listed + [repr(name) for name in others[:20]]) or "nothing drawn")


def _declared(drawing: Drawing) -> Iterator[Candidate]:
    """Whatever the map says in so many words is an obstacle."""
    for sheet in drawing.sheets:
        said, labels = names.sheet_blocks(sheet), names.sheet_labels(sheet)
        if said or (said is None and sheet.things and ("wall",) in map(names.words, labels)):
            whole = _whole_sheet(drawing, sheet)
            by_own_name = [thing for thing in sheet.things if _says(thing)]
            all_named = by_own_name and by_own_name == _wall_things(sheet)
            yield (
                whole._replace(what="objects in this layer that are labelled as walls")
                if all_named
                else whole
            )
        elif said is None:
            things = [thing for thing in sheet.things if _says(thing) and not names.own_role(thing)]
            if things:
                label = next(iter(_labels(things[0])), sheet.name)
                yield Candidate(label, "objects", drawing.covered_by(thing.outline for thing in things))
            if tiles := [tile for tile in map(drawing.tile_type, sheet.gids) if _tile_blocks(tile)]:
                label = next(
                    (label for label in _labels(tiles[0]) if names.label_blocks("", label, {})), sheet.name
                )
                yield Candidate(
                    label, f"tiles in layer {sheet.name!r}", drawing.tiles_in(sheet, _tile_blocks)
                )


def _tile_blocks(tile: TileType) -> bool:
    return bool(names.label_blocks("", tile.kind, tile.values))


def _by_convention(drawing: Drawing) -> list[Candidate]:
    sure = [source for source in _declared(drawing) if source.mask.any()]
    declared = _union(drawing, sure)
    unmarked = [sheet for sheet in drawing.sheets if names.sheet_blocks(sheet) is None]
    unsure = []
    for sheet in unmarked:
        labels = [names.words(label) for label in names.sheet_labels(sheet)]
        if sheet.gids and any("wall" in label for label in labels):
            layer = _whole_sheet(drawing, sheet)
            covered = (layer.mask & declared).sum() / max(layer.mask.sum(), 1)
            if covered <= HARDLY and ("wall",) in map(names.words, (sheet.name, sheet.lineage[-1].kind)):
                sure.append(layer)
            elif covered < MOSTLY:
                unsure.append(layer)
    # A map that marks layers as not blocking goes by its layers, and its tiles' shapes are only hit boxes.
    if not (sure and any(names.sheet_blocks(sheet) is False for sheet in drawing.sheets)):
        shapes = _shapes(
            drawing, [sheet for sheet in unmarked if not names.role_in(*names.sheet_labels(sheet))]
        )
        if shapes.mask.any():
            (unsure if sure else sure).append(shapes)
    walls = _union(drawing, sure)
    if unsure := [source for source in unsure if (source.mask & ~walls).any()]:
        cause = f"cannot tell which of these are walls: {', '.join(map(str, sure + unsure))}. {HOW_TO_CHOOSE}"
        raise InputError(Fault(cause, drawing.path))
    if not sure:
        cause = f"nothing is marked as walls. {_contents(drawing)}. {HOW_TO_CHOOSE}; walls=[] means none"
        raise InputError(Fault(cause, drawing.path))
    return sure
