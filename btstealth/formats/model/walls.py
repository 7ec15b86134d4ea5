"""Finding the walls of a map, from the names given or by the conventions that games use, and saying why."""

from collections.abc import Container, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from btstealth.errors import Fault, InputError, counted, did_you_mean
from btstealth.formats.model import words
from btstealth.formats.model.areas import Area
from btstealth.formats.model.parts import FlatLayer, Labelled, MapModel, MapObject
from btstealth.formats.model.words import label_blocks, layer_blocks, layer_has
from btstealth.level.tiles import Mask

TILE_SHAPES = "tile-shapes"
HOW_TO_CHOOSE = (
    'Choose with walls=["NAME", ...] in Python or a scenario, --walls NAME on the command line, '
    "or a map property `walls`"
)
# A tile layer called "walls" is only their picture if collision data covers most of it, and may be more
# walls if collision data covers next to none of it. In between there is no telling.
MOSTLY, HARDLY = 0.75, 0.1


class WallSource(NamedTuple):
    """Something that may be walls. One that is "likely" is taken only if nothing else is."""

    name: str
    what: str
    area: Area
    why: str = ""
    verdict: Literal["sure", "likely", "doubtful", "no"] = "no"
    layer: FlatLayer | None = None

    def __str__(self) -> str:
        return f"{self.name!r} ({self.what}, {counted(int(np.count_nonzero(self.area.mask)), 'tile')})"


def find_walls(model: MapModel, chosen: Sequence[str] | None) -> tuple[Area, list[str]]:
    """The walls, and a line for each thing that was taken for them or left."""
    why = "chosen with `walls`"
    if chosen is None and isinstance(listed := model.values.get("walls"), str | list) and listed != "":
        names = listed.split(",") if isinstance(listed, str) else map(str, listed)
        chosen, why = [name.strip() for name in names if name.strip()], "named in the map's `walls` property"
    judged = _by_convention(model) if chosen is None else [_by_name(model, name, why) for name in chosen]
    taken = [source for source in judged if source.verdict == "sure"]
    walls, listing = _union(model, taken), " and ".join(map(str, taken))
    if chosen and not walls.mask.any():
        _refuse(model, f"there is no wall in {listing}. {_contents(model)}", "; walls=[] means none")
    if (walls.mask | (model.ground == ord("#"))).all():
        _refuse(model, f"no floor is left when the walls are {listing}")
    seen = {source.layer for source in judged}
    if any(source.name == TILE_SHAPES for source in taken):  # those of a layer are as good as the layer
        seen |= {
            layer for layer in model.layers if _has_shapes(layer) and not layer_has(layer, words.OVERHEAD)
        }
    if not any(source.name == TILE_SHAPES for source in judged):
        seen.discard(None)
    left = [*(it for it in judged if it.verdict != "sure"), *_everything(model, seen)]
    notes = [f"Taken for walls: {source}: {source.why}" for source in taken] or ["No walls were asked for"]
    return walls, notes + [f"Left: {it}: {_why_left(it, walls.mask, chosen)}" for it in left]


def _has_shapes(layer: FlatLayer) -> bool:
    return any(figure.shapes for figure in (*layer.tiles.values(), *layer.objects))


def _why_left(source: WallSource, walls: Mask, chosen: Sequence[str] | None) -> str:
    if source.layer and (role := words.role_in(*source.layer.labels)):
        return f"read as {role}"
    if not (source.area.mask & ~walls).any():
        return "it lies wholly on walls"
    if source.why or chosen is not None:
        return source.why or "not chosen"
    return "marked as not blocking" if source.layer and layer_blocks(source.layer) is False else "not marked"


def _refuse(model: MapModel, cause: str, more: str = "") -> None:
    raise InputError(Fault(f"{cause}. {HOW_TO_CHOOSE}{more}", model.path))


def _union(model: MapModel, sources: Sequence[WallSource]) -> Area:
    return sources[0].area if len(sources) == 1 else Area(model, *(source.area for source in sources))


def _wall_objects(layer: FlatLayer) -> list[MapObject]:
    """The walls in a layer of walls. Where some objects are labelled so, other labels mean something else."""
    said = {it: label_blocks(it) for it in layer.objects if not words.own_role(it) and it.form != "text"}
    strict = any(said.values())
    return [
        it for it, says in said.items() if says or (says is None and not (strict and (it.kind or it.name)))
    ]


def _whole_layer(model: MapModel, layer: FlatLayer) -> WallSource:
    area = Area(model).with_tiles(layer).with_outlines(item.outline for item in _wall_objects(layer))
    return WallSource(layer.name, layer.noun, area, layer=layer)


def _shapes(model: MapModel, layers: Sequence[FlatLayer]) -> WallSource:
    area = Area(model)
    for layer in layers:
        area.with_collision_shapes(layer)
    names = ", ".join(repr(layer.name) for layer in layers if _has_shapes(layer))
    return WallSource(TILE_SHAPES, f"the collision shapes of tiles in {names}", area)


def _everything(model: MapModel, but: Container[FlatLayer | None] = ()) -> Iterator[WallSource]:
    """Each layer that has anything in it, and the tiles' shapes, for which None stands in `but`."""
    sources = [_whole_layer(model, layer) for layer in model.layers if layer not in but]
    sources += [] if None in but else [_shapes(model, model.layers)]
    return (source for source in sources if source.area.mask.any())


def _labels(item: Labelled) -> list[str]:
    """Every name by which an object or tile can be chosen."""
    switches = [name for name, value in item.values.items() if value is True or value == "true"]
    return [label for label in (item.kind, item.name, *switches) if label]


def _known_names(model: MapModel) -> set[str]:
    items = [item for layer in model.layers for item in (*layer.objects, *layer.tiles.values())]
    return set().union(*(layer.labels for layer in model.layers), *map(_labels, items))


def _contents(model: MapModel) -> str:
    others = sorted(_known_names(model) - {layer.name for layer in model.layers})
    return "It has " + (", ".join([*map(str, _everything(model)), *map(repr, others)]) or "nothing drawn")


def _by_name(model: MapModel, name: str, why: str) -> WallSource:
    if name == TILE_SHAPES:
        return _shapes(model, model.layers)._replace(why=why, verdict="sure")
    known = _known_names(model)
    wanted = {name} if name in known else {other for other in known if other.casefold() == name.casefold()}
    if not wanted:
        cause = f"walls: nothing in the map is called {name!r}{did_you_mean(name, known)}. {_contents(model)}"
        raise InputError(Fault(cause, model.path))
    wholes = [_whole_layer(model, layer) for layer in model.layers if wanted.intersection(layer.labels)]
    area = Area(model, *(whole.area for whole in wholes))
    for layer in model.layers:
        if not wanted.intersection(layer.labels):
            area.with_outlines(item.outline for item in layer.objects if wanted.intersection(_labels(item)))
            area.with_tiles(layer, lambda tile: wanted.intersection(_labels(tile)))
    what, layer_taken = (wholes[0].what, wholes[0].layer) if wholes else ("objects or tiles", None)
    return WallSource(name, what, area, why, "sure", layer_taken)


def _by_convention(model: MapModel) -> list[WallSource]:
    found = [it for layer in model.layers for it in _marked(model, layer) if it.area.mask.any()]
    found += _pictured(model, found)
    found += _collision_shapes(model, found)
    likely = [source for source in found if source.verdict == "likely"]
    if len(likely) == 1 and not any(source.verdict == "sure" for source in found):
        found = [source._replace(verdict="sure") if source is likely[0] else source for source in found]
    sure = [source for source in found if source.verdict == "sure"]
    walls = _union(model, sure).mask
    found += _solid_looking(model, found, walls)
    doubtful = [source for source in found if source.verdict in ("likely", "doubtful")]
    if any((source.area.mask & ~walls).any() for source in doubtful):
        _refuse(model, f"cannot tell which of these are walls: {', '.join(map(str, sure + doubtful))}")
    if not sure:
        _refuse(model, f"nothing is marked as walls. {_contents(model)}", "; walls=[] means none")
    return found


def _marked(model: MapModel, layer: FlatLayer) -> Iterator[WallSource]:
    """Whatever a layer says in so many words is an obstacle."""
    said, is_value = layer_blocks(layer), layer.noun == "IntGrid value"
    is_called_walls = (layer.objects or is_value) and ("wall",) in map(words.words, layer.labels)
    if said or (said is None and is_called_walls):
        whole = _whole_layer(model, layer)._replace(verdict="sure")
        by_itself = any(label_blocks(each) for each in layer.lineage[:-1])
        if is_value and not by_itself and words.words(layer.name):  # "ladder", in a layer of collisions
            if not words.role_in(layer.name) and not layer_has(layer, words.FLOOR):
                yield whole._replace(why="the one value in a layer marked as blocking", verdict="likely")
            return
        others = {it.kind or it.name for it in layer.objects} - {
            it.kind or it.name for it in _wall_objects(layer)
        }
        but = f", except for {', '.join(map(repr, sorted(others)))}" if (others := others - {""}) else ""
        yield whole._replace(why=("marked as blocking" if said else "called walls") + but)
    elif said is None:
        items = [item for item in layer.objects if label_blocks(item) and not words.own_role(item)]
        marked: list[Labelled] = [*items, *filter(label_blocks, layer.tiles.values())]
        if marked:
            labels = [it for item in marked for it in _labels(item) if label_blocks(Labelled(it))]
            area = Area(model).with_outlines(item.outline for item in items).with_tiles(layer, label_blocks)
            what = f"{'objects' if items else 'tiles'} in layer {layer.name!r}"
            source = WallSource(
                next(iter(labels), layer.name), what, area, "labelled as walls", "sure", layer
            )
            yield source if items else _by_height(source, layer)


def _by_height(source: WallSource, layer: FlatLayer) -> WallSource:
    """A tileset marks a tree as solid, and the same tiles then draw its crown over the player's head."""
    if layer_has(layer, words.OVERHEAD):
        return source._replace(why="drawn above the player", verdict="no")
    return source._replace(verdict="likely") if layer_has(layer, words.PERHAPS_OVERHEAD) else source


def _pictured(model: MapModel, found: list[WallSource]) -> Iterator[WallSource]:
    """Tile layers with "wall" in their names, which may be walls, their picture, or a backdrop."""
    sure = [source for source in found if source.verdict == "sure"]
    declared = _union(model, sure).mask
    # Obstacles stand among walls. Any other collision data claims to be all that there is.
    partial = all(
        it.layer and (layer_has(it.layer, {"obstacle"}) or it.what.startswith("objects in")) for it in sure
    )
    for layer in model.layers:
        is_taken = any(it.layer is layer and it.what == layer.noun for it in found)
        if layer.tiles and not is_taken and layer_blocks(layer) is None and layer_has(layer, {"wall"}):
            whole = _whole_layer(model, layer)
            covered = _share(whole.area.mask, declared)
            is_named = ("wall",) in map(words.words, (layer.name, layer.lineage[0].kind))
            if covered >= MOSTLY:
                yield whole._replace(why=f"the walls' picture: they cover {covered:.0%} of it")
            elif is_named and partial and covered <= HARDLY:
                yield _by_height(whole._replace(why="called walls", verdict="sure"), layer)
            elif not layer_has(layer, words.OVERHEAD) and whole.area.mask.any():
                yield whole._replace(verdict="doubtful")


def _collision_shapes(model: MapModel, found: list[WallSource]) -> Iterator[WallSource]:
    layers = [it for it in model.layers if layer_blocks(it) is None and not words.role_in(*it.labels)]
    layers = [layer for layer in layers if not layer_has(layer, words.OVERHEAD)]
    if not (shapes := _shapes(model, layers)).area.mask.any():
        return
    if not any(source.verdict == "sure" for source in found):
        yield shapes._replace(why="nothing else is marked", verdict="sure")
    elif _goes_by_layers(model):
        yield shapes._replace(why="the map marks its layers, so these are only hit boxes")
    else:
        yield shapes._replace(verdict="doubtful")


def _goes_by_layers(model: MapModel) -> bool:
    return False in map(layer_blocks, model.layers)


def _solid_looking(model: MapModel, found: list[WallSource], walls: Mask) -> Iterator[WallSource]:
    """Unmarked water, pits and the like, where they show and the walls do not cover them."""
    if _goes_by_layers(model) or not any(source.verdict != "no" for source in found):
        return
    only_pictures = all(it.what == "tile layer" and it.why == "called walls" for it in found)
    suspects = words.GAPS | words.PROPS if only_pictures else words.GAPS
    hidden = Area(model)
    for layer in reversed(model.layers):
        is_judged = any(source.layer is layer for source in found) or words.role_in(*layer.labels)
        if not is_judged and layer_has(layer, suspects) and not layer_has(layer, words.OVERHEAD):
            whole = _whole_layer(model, layer)
            if _share(whole.area.mask & ~hidden.tiles, walls) < MOSTLY:
                yield whole._replace(verdict="doubtful")
        if layer.noun == "tile layer":
            hidden.with_tiles(layer)


def _share(part: Mask, covering: Mask) -> float:
    count = int(np.count_nonzero(part))
    return int(np.count_nonzero(part & covering)) / count if count else 1.0
