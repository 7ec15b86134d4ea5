"""Finding the walls of a map: from the names given, or by the conventions that games use."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.formats.model.parts import FlatLayer, Labelled, MapModel, MapObject
from btstealth.formats.model.words import label_blocks, layer_blocks, own_role, role_in, words
from btstealth.level.tiles import Mask

TILE_SHAPES = "tile-shapes"
HOW_TO_CHOOSE = (
    'Choose with walls=["NAME", ...] in Python or a scenario, --walls NAME on the command line, '
    "or a map property `walls`"
)
# A tile layer called "walls" is only their picture if collision data covers most of it, and is more walls
# if collision data covers next to none of it. In between there is no telling.
MOSTLY, HARDLY = 0.75, 0.1


class WallSource(NamedTuple):
    name: str
    what: str
    mask: Mask

    def __str__(self) -> str:
        return f"{self.name!r} ({self.what}, {int(self.mask.sum()):,} tiles)"


def find_walls(model: MapModel, chosen: Sequence[str] | None) -> Mask:
    if chosen is None and isinstance(listed := model.values.get("walls"), str):
        chosen = [name.strip() for name in listed.split(",") if name.strip()]
    sources = _by_convention(model) if chosen is None else [_by_name(model, name) for name in chosen]
    walls = model.union(source.mask for source in sources)
    if (walls | (model.ground == ord("#"))).all():
        cause = f"no floor is left when the walls are {' and '.join(map(str, sources))}. {HOW_TO_CHOOSE}"
        raise InputError(Fault(cause, model.path))
    return walls


def _wall_objects(layer: FlatLayer) -> list[MapObject]:
    """The walls in a layer of walls. Where some objects are labelled so, other labels mean something else."""
    said = {it: label_blocks(it) for it in layer.objects if not own_role(it) and it.form != "text"}
    strict = any(said.values())
    return [
        it for it, says in said.items() if says or (says is None and not (strict and (it.kind or it.name)))
    ]


def _whole_layer(model: MapModel, layer: FlatLayer) -> WallSource:
    if layer.blocks:
        return WallSource(layer.name, "tile layer", model.tiles_in(layer))
    return WallSource(layer.name, "object layer", model.covered_by(it.outline for it in _wall_objects(layer)))


def _shapes(model: MapModel, layers: Sequence[FlatLayer]) -> WallSource:
    mask = model.union(map(model.collision_shapes_in, layers))
    return WallSource(TILE_SHAPES, "the tiles' collision shapes", mask)


def _labels(item: Labelled) -> list[str]:
    """Every name by which an object or tile can be chosen."""
    switches = [name for name, value in item.values.items() if value is True or value == "true"]
    return [label for label in (item.kind, item.name, *switches) if label]


def _by_name(model: MapModel, name: str) -> WallSource:
    if name == TILE_SHAPES:
        return _shapes(model, model.layers)
    known = _known_names(model)
    wanted = {name} if name in known else {other for other in known if other.casefold() == name.casefold()}
    if not wanted:
        cause = f"walls: nothing in the map is called {name!r}{did_you_mean(name, known)}. {_contents(model)}"
        raise InputError(Fault(cause, model.path))
    mask, what = model.blank(), "objects or tiles"
    for layer in model.layers:
        mask |= model.covered_by(item.outline for item in layer.objects if wanted.intersection(_labels(item)))
        mask |= model.tiles_in(layer, lambda tile: not wanted.isdisjoint(_labels(tile)))
        if wanted.intersection(layer.labels):
            _, what, whole = _whole_layer(model, layer)
            mask |= whole
    return WallSource(name, what, mask)


def _known_names(model: MapModel) -> set[str]:
    items = [item for layer in model.layers for item in (*layer.objects, *layer.tiles.values())]
    return set().union(*(layer.labels for layer in model.layers), *map(_labels, items))


def _contents(model: MapModel) -> str:
    layers = [_whole_layer(model, layer) for layer in model.layers[:30]]
    listed = [str(each) for each in (*layers, _shapes(model, model.layers)) if each.mask.any()]
    others = sorted(_known_names(model) - {layer.name for layer in model.layers})
    return "It has " + (", ".join(listed + [repr(name) for name in others[:20]]) or "nothing drawn")


def _declared(model: MapModel) -> Iterator[WallSource]:
    """Whatever the map says in so many words is an obstacle."""
    for layer in model.layers:
        said = layer_blocks(layer)
        if said or (said is None and layer.objects and ("wall",) in map(words, layer.labels)):
            yield _whole_layer(model, layer)
        elif said is None:
            if items := [item for item in layer.objects if label_blocks(item) and not own_role(item)]:
                label = next(iter(_labels(items[0])), layer.name)
                yield WallSource(label, "objects", model.covered_by(item.outline for item in items))
            if tiles := [tile for tile in layer.tiles.values() if label_blocks(tile)]:
                label = next((it for it in _labels(tiles[0]) if label_blocks(Labelled(it))), layer.name)
                yield WallSource(label, f"tiles in layer {layer.name!r}", model.tiles_in(layer, label_blocks))


def _by_convention(model: MapModel) -> list[WallSource]:
    sure, unsure = [source for source in _declared(model) if source.mask.any()], []
    declared = model.union(source.mask for source in sure)
    unmarked = [layer for layer in model.layers if layer_blocks(layer) is None]
    for layer in unmarked:
        if layer.tiles and any("wall" in words(label) for label in layer.labels):
            whole = _whole_layer(model, layer)
            covered = (whole.mask & declared).sum() / max(whole.mask.sum(), 1)
            if covered <= HARDLY and ("wall",) in map(words, (layer.name, layer.lineage[0].kind)):
                sure.append(whole)
            elif covered < MOSTLY:
                unsure.append(whole)
    # A map that marks layers as not blocking goes by its layers, and its tiles' shapes are only hit boxes.
    if not (sure and False in map(layer_blocks, model.layers)):
        shapes = _shapes(model, [layer for layer in unmarked if not role_in(*layer.labels)])
        if shapes.mask.any():
            (unsure if sure else sure).append(shapes)
    walls = model.union(source.mask for source in sure)
    if unsure := [source for source in unsure if (source.mask & ~walls).any()]:
        cause = f"cannot tell which of these are walls: {', '.join(map(str, sure + unsure))}. {HOW_TO_CHOOSE}"
        raise InputError(Fault(cause, model.path))
    if not sure:
        cause = f"nothing is marked as walls. {_contents(model)}. {HOW_TO_CHOOSE}; walls=[] means none"
        raise InputError(Fault(cause, model.path))
    return sure
