"""A scenario's guards, lamps and other tables. Which there are, and their keys, come from `Scenario`."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any, get_args, get_origin

from msgspec import UNSET, Struct

from btstealth.actors.profile import Profile
from btstealth.errors import InputError
from btstealth.formats.scenario import Scenario
from btstealth.formats.scenario_documents import pair_with_drawn
from btstealth.geometry import Point, is_pair
from btstealth.level import Cell
from btstealth.tree import TreeName
from btstealth.tree.definition.fields import Field, snake_case

from ..documents.scenario import ScenarioDocument
from ..documents.values import KeyPath, value_at, with_value
from .building import entry_of
from .project import EditorProject
from .properties import Property, argument_properties, fits, struct_fields, tidy


def _entry_type(field: Field) -> type[Struct] | None:
    item = get_args(field.annotation)[0] if get_origin(field.annotation) is list else None
    return item if isinstance(item, type) and issubclass(item, Struct) else None


_FIRST = ("guards", "intruders", "lamps", "zones", "links")
_KEYS = sorted(struct_fields(Scenario), key=lambda it: (*_FIRST, it.name).index(it.name))
_TYPES = {it.name: kind for it in _KEYS if (kind := _entry_type(it))}
TABLES = {table: {key.name: key for key in struct_fields(kind)} for table, kind in _TYPES.items()}


def _shape_key(keys: dict[str, Field]) -> str | None:
    """The key that says where an entry is, if it is anywhere."""
    examples = {"at": [0, 0]} | {key: [[0, 0], [1, 1]] for key in ("tiles", "between", "points")}
    return next((key for key, it in examples.items() if key in keys and fits(keys[key], it)), None)


PLACED_TABLES = {table: key for table, keys in TABLES.items() if (key := _shape_key(keys))}


def noun_of(table: str) -> str:
    return snake_case(_TYPES[table].__name__.removesuffix("Spec").removeprefix("Scheduled")).replace("_", " ")


@dataclass(frozen=True)
class Entry:
    """`number` counts in its table. `index` is its place in the file, or None if only the map has it."""

    table: str
    number: int
    index: int | None
    written: dict[str, Any]
    drawn: dict[str, Any]
    faults: tuple[tuple[str, str], ...] = ()

    @property
    def key(self) -> tuple[str, int]:
        return self.table, self.number

    @property
    def values(self) -> dict[str, Any]:
        return self.drawn | self.written

    @property
    def name(self) -> str:
        return str(
            self.values.get("name")
            or f"{noun_of(self.table)}{' ' * ('name' not in TABLES[self.table])}{self.number + 1}"
        )

    def amount(self, key: str) -> float:
        """A number, or its default if what is written is not one."""
        value = self.values.get(key)
        is_sound = isinstance(value, int | float) and abs(value) < 1e6
        return float(value if is_sound else TABLES[self.table][key].default)  # type: ignore[arg-type]


def entries_of(project: EditorProject) -> list[Entry]:
    faults: dict[tuple[str, int | None], list[tuple[str, str]]] = {}
    for fault in project.faults:
        if fault.file == project.path:
            faults.setdefault(entry_of(fault), []).append(
                ((fault.place or "").partition(".")[2], fault.cause)
            )
    found = []
    for table in TABLES:
        own = project.scenario.data.get(table)
        own = [it if isinstance(it, dict) else {} for it in own] if isinstance(own, list) else []
        for number, (written, drawn) in enumerate(pair_with_drawn(own, project.drawn.get(table, ()))):
            index, its_faults = None if written is None else number, tuple(faults.get((table, number), ()))
            found.append(Entry(table, number, index, written or {}, drawn or {}, its_faults))
    return found


def settings_properties(project: EditorProject) -> list[Property]:
    faults = {entry_of(fault)[0]: fault.cause for fault in project.faults if fault.file == project.path}
    fields = [it for it in _KEYS if it.name not in (*TABLES, "grid", "map")]
    fields.sort(key=lambda it: it.name in ("walls", "level", "trees"))
    data = project.scenario.data
    return [Property((it.name,), it, data.get(it.name, UNSET), faults.get(it.name, "")) for it in fields]


def entry_properties(project: EditorProject, entry: Entry) -> list[Property]:
    found, values, trees = [], entry.values, sorted(project.library.trees)
    known = TABLES[entry.table]
    for key, field in (known | {key: Field(key, Any, None) for key in values if key not in known}).items():
        if key == "order" and key in known:
            order = values["order"] if isinstance(values.get("order"), dict) else {}
            name, args = order.get("type", UNSET), with_value(order, ("type",), UNSET)
            found.append(
                Property(
                    ("order", "type"), Field("order", TreeName, "stand"), name, names=trees, is_closed=True
                )
            )
            for it in argument_properties(project.library, order.get("type", "stand"), ("order",), args):
                is_own = order.get("type", "stand") == "stand" and it.field.name in ("at", "facing")
                own = replace(it.field, default=values.get(it.field.name, 0))
                found.append(replace(it, field=own) if is_own else it)
        else:
            it = Property((key,), field, values.get(key, UNSET))
            found.append(replace(it, names=trees, is_closed=True) if key == "brain" else it)
    if at := next((index for index, it in enumerate(found) if it.path[0] in Profile.__struct_fields__), 0):
        found[at] = replace(found[at], heading="Profile" * (entry.table == "guards"))
    for place, cause in entry.faults:
        path = tuple(place.partition("[")[0].split("."))
        at = max(range(len(found)), key=lambda it: (found[it].path == path[:2], found[it].path[0] == path[0]))
        found[at] = replace(found[at], fault=cause)
    return found


def with_values(
    project: EditorProject, entry: Entry, values: dict[KeyPath, Any]
) -> tuple[ScenarioDocument, int]:
    """The scenario, and the entry's index in it. What a map draws is changed by an entry of its name."""
    document, index = project.scenario, entry.index
    if entry.drawn and ("name" not in entry.drawn or ("name",) in values):
        raise InputError(f"This {noun_of(entry.table)} is drawn in the map. Name it there, and tune it here.")
    if index is None:
        index = len(document.data.get(entry.table, ()))
        document = document.put((entry.table, index), {"name": entry.name})
    for path, value in values.items():
        if len(path) > 1 and value_at(document.data, (entry.table, index, path[0])) is UNSET:
            start = entry.drawn.get(str(path[0]), {"type": "stand"} if path[0] == "order" else UNSET)
            path, value = path[:1], with_value(start, path[1:], value)
        document = document.put((entry.table, index, *path), value)
    return document, index


def new_order(project: EditorProject, entry: Entry, name: Any) -> Any:
    """With the arguments that it shares with the old one, and the guard's own place for those it needs."""
    if name is UNSET:
        return UNSET
    old, tree = value_at(entry.values, ("order",)), project.library.trees.get(name)
    old = old if isinstance(old, dict) else {}
    order = old | {"type": name} if tree is None else {"type": name}
    for key, field in tree.params.items() if tree else ():
        needed = field.required and name != "stand"
        here = Property((key,), field, UNSET).with_place(entry.values.get("at", [0, 0])) if needed else UNSET
        order = with_value(order, (key,), old.get(key, here))
    return order


def moved(project: EditorProject, entry: Entry, path: KeyPath, to: Point) -> dict[KeyPath, Any]:
    """A guard takes with it the post or the waypoint that it stands on."""
    places = [place for it in entry_properties(project, entry) for place in it.places()]
    along = [it for it, spot in places if path == ("at",) and it[0] == "order" and spot == entry.values["at"]]
    return {it: list(to) for it in (path, *along)}


def turned(entry: Entry, to: Point) -> dict[KeyPath, Any]:
    """Its facing towards a point, to the nearest five degrees."""
    x, y = entry.values["at"]
    facing = round(math.degrees(math.atan2(to[1] - y, to[0] - x)) / 5) * 5 % 360
    has_post = value_at(entry.values, ("order", "facing")) is not UNSET
    return dict.fromkeys([("facing",), *([("order", "facing")] if has_post else [])], facing)


def reach(entry: Entry, to: Point) -> float:
    return tidy(round(math.dist(entry.values["at"], to) * 2) / 2)


def rectangle(start: Cell, end: Cell) -> list[Cell]:
    (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return [(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]


def free_name(project: EditorProject, stem: str) -> str:
    taken = {entry.name for entry in entries_of(project)}
    names = (f"{stem.rstrip('0123456789')}{number}" for number in itertools.count(1))
    return next(name for name in names if name not in taken)


def new_entry(project: EditorProject, table: str, start: Cell, end: Cell) -> dict[str, Any]:
    """What a drag from one tile to another draws."""
    keys = TABLES[table]
    values: dict[str, Any] = {"name": free_name(project, noun_of(table))} if "name" in keys else {}
    values = {key: noun_of(table) for key, it in keys.items() if it.required and fits(it, "text")} | values
    shapes = {"at": list(start), "tiles": [list(it) for it in rectangle(start, end)]}
    if shape := PLACED_TABLES.get(table):
        if shape not in shapes and start == end:
            raise InputError(f"Drag from one end of the {noun_of(table)} to the other.")
        values[shape] = shapes.get(shape, [list(start), list(end)])
    if start != end and is_pair(values.get("at")):
        entry = Entry(table, 0, 0, values, {})
        if "facing" in keys:
            values["facing"] = turned(entry, end)["facing",]
        elif is_round(table):
            values["radius"] = reach(entry, end)
    return values


def is_round(table: str) -> bool:
    """Whether its `radius` is a reach, as a lamp's is, and not the size of a body."""
    return "radius" in TABLES[table] and table not in ("guards", "intruders")


def with_stop(project: EditorProject, entry: Entry, tile: Cell) -> dict[KeyPath, Any]:
    """One more place at the end of its route or script. A guard with no route starts to patrol."""
    for it in entry_properties(project, entry):
        is_route = it.path[0] == "order" or entry.table != "guards"
        if is_route and isinstance(longer := it.with_place(list(tile)), list) and not it.is_position:
            is_written = isinstance(it.value, list)
            return {(*it.path, len(it.value)): longer[-1]} if is_written else {it.path: longer}
    if "order" not in TABLES[entry.table]:
        raise InputError(f"A {noun_of(entry.table)} has no route. Select a guard or an intruder first.")
    return {("order",): {"type": "patrol", "route": [entry.values.get("at", list(tile)), list(tile)]}}
