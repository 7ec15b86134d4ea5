"""Checking specs, alone and against a level, and reporting every fault at once."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args, get_origin

import msgspec

from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.guard.geometry import Point, label
from btstealth.guard.profile import GuardSpec
from btstealth.level import Cell, Door, Level, Position, tile_at
from btstealth.tree import Library
from btstealth.world import inputs
from btstealth.world.specs import Cue, IntruderSpec

SpecType = TypeVar("SpecType", bound=msgspec.Struct)

# The arguments of the standing orders that name somewhere to go.
DESTINATIONS = {"patrol": "route", "stand": "at", "walk": "to"}


def convert(fields: Any, kind: type[SpecType]) -> SpecType:
    """A spec from plain data, or an `InputError` with a fault for each wrong field."""
    try:
        return msgspec.convert(_without_numpy(fields), kind)
    except msgspec.ValidationError as error:
        faults = list(_field_faults(fields, kind)) if isinstance(fields, Mapping) else []
        raise InputError(*faults or [_as_fault(error, "")]) from None


def _without_numpy(fields: Any) -> Any:
    if not isinstance(fields, dict):
        return fields
    return {key: value.tolist() if hasattr(value, "tolist") else value for key, value in fields.items()}


def amount(value: float, what: str) -> float:
    """`value`, which must be a finite number that is not negative."""
    try:
        if 0 <= value <= 1e15:
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise InputError(f"{what} must be a finite number, 0 or more (up to 1e15), not {value!r}")


def door_state(level: Level, door: Position) -> Door:
    if faults := list(door_faults(level, tile_at(door), "")):
        raise InputError(*faults)
    return level.doors[tile_at(door)]


def faulty_keys(fields: Mapping[str, Any], kind: type[msgspec.Struct]) -> list[str]:
    return [key for key in fields if any(fault.place for fault in _field_faults({key: fields[key]}, kind))]


def inside(place: str, fault: Fault) -> Fault:
    """The same fault, as seen from one level farther out."""
    inner = fault.place or ""
    return replace(fault, place=f"{place}{'.' if place and inner[:1] not in ('', '[') else ''}{inner}")


def guard_faults(level: Level, library: Library, spec: GuardSpec) -> Iterator[Fault]:
    yield from floor_faults(level, spec.at, "at")
    for index, key in enumerate(spec.keys):
        yield from door_faults(level, key, f"keys[{index}]")
    yield from _tree_faults(library, spec.brain, {}, "brain")
    name = (spec.order or {"type": "stand"}).get("type")
    if isinstance(name, str):
        yield from _tree_faults(library, name, order_arguments(spec), "order")
    else:
        yield Fault('needs a type, such as type = "patrol"', place="order")


def order_arguments(spec: GuardSpec) -> dict[str, Any]:
    """Those of the guard's standing order. A post is where, and as, the guard was placed unless it says."""
    args = dict(spec.order or {"type": "stand"})
    post = {"at": spec.at, "facing": spec.facing % 360} if args.pop("type", None) == "stand" else {}
    return post | args


def destination_faults(level: Level, library: Library, spec: GuardSpec) -> Iterator[Fault]:
    """Places in a guard's standing order that it could not reach even with every door open."""
    name = (spec.order or {}).get("type", "")
    if (key := DESTINATIONS.get(name)) is None:
        return
    value = library.trees[name].check_args(order_arguments(spec)).get(key)
    if value is None:
        return
    if not value:
        yield Fault("needs at least one waypoint", place=f"order.{key}")
    spots = {f"[{index}]": spot for index, spot in enumerate(value)} if key == "route" else {"": value}
    for index, spot in spots.items():
        yield from _route_faults(level, spec.at, spot, f"order.{key}{index}")


def script_faults(level: Level, spec: IntruderSpec) -> Iterator[Fault]:
    yield from (start := list(floor_faults(level, spec.at, "at")))
    for index, step in enumerate(() if start else spec.script):
        if goal := step.walk or step.run:
            yield from _route_faults(
                level, spec.at, goal, f"script[{index}].{'walk' if step.walk else 'run'}"
            )


def cue_faults(level: Level, cue: Cue) -> Iterator[Fault]:
    if cue.input is not None and (kind := cue.input.get("kind")) not in inputs.KINDS:
        yield Fault(
            f"there is no input of kind {kind!r}{did_you_mean(str(kind), inputs.KINDS)}", place="input"
        )
    for action in ("lock", "unlock", "open", "close"):
        if door := getattr(cue, action):
            yield from door_faults(level, door, action)


def floor_faults(level: Level, spot: Point, place: str) -> Iterator[Fault]:
    if not level.is_walkable(spot):
        on_map = -0.5 <= spot[0] < level.width - 0.5 and -0.5 <= spot[1] < level.height - 0.5
        where = "in a wall" if on_map else f"off the map, which is {level.width} by {level.height}"
        yield Fault(
            f"{label(spot)} is {where}; the nearest floor is {level.nearest_walkable(spot)}", place=place
        )


def door_faults(level: Level, tile: Cell, place: str) -> Iterator[Fault]:
    if tile not in level.doors:
        nearest = min(
            level.doors, key=lambda door: abs(door[0] - tile[0]) + abs(door[1] - tile[1]), default=None
        )
        yield Fault(
            f"there is no door at {tile}" + (f"; the nearest is {nearest}" if nearest else ""), place=place
        )


def _route_faults(level: Level, start: Point, goal: Point, place: str) -> Iterator[Fault]:
    yield from (faults := list(floor_faults(level, goal, place)))
    if not faults and level.route(start, goal) is None:
        yield Fault(f"{label(goal)} cannot be reached from {label(start)}: walls are in the way", place=place)


def _tree_faults(library: Library, name: str, args: dict[str, Any], place: str) -> Iterator[Fault]:
    if name not in library.trees:
        yield Fault(f"there is no tree named {name!r}{did_you_mean(name, library.trees)}", place=place)
        return
    try:
        library.trees[name].check_args(args)
    except InputError as error:
        yield from (inside(place, Fault(fault.cause, place=fault.place)) for fault in error.faults)


def _field_faults(fields: Mapping[str, Any], kind: type[msgspec.Struct]) -> Iterator[Fault]:
    known = {field.name: field for field in msgspec.structs.fields(kind)}
    for key, value in fields.items():
        if key not in known:
            yield Fault(f"unknown key {key!r}{did_you_mean(str(key), known)}", place=str(key) or '""')
            continue
        entry_type = next(iter(get_args(known[key].type)), None)
        is_list = get_origin(known[key].type) is list
        if isinstance(value, list) and isinstance(entry_type, msgspec.StructMeta) and is_list:
            for index, entry in enumerate(value):
                yield from _faults_in(entry, entry_type, f"{key}[{index}]")
        elif isinstance(value, Mapping) and isinstance(entry_type, msgspec.StructMeta) and not is_list:
            yield from _faults_in(value, entry_type, key)
        else:
            try:
                msgspec.convert(value, known[key].type)
            except msgspec.ValidationError as error:
                yield _as_fault(error, key)
    yield from (
        Fault(f"{key!r} is missing") for key, field in known.items() if field.required and key not in fields
    )


def _faults_in(value: Any, kind: Any, place: str) -> Iterator[Fault]:
    try:
        convert(value, kind)
    except InputError as error:
        yield from (inside(place, fault) for fault in error.faults)


def _as_fault(error: msgspec.ValidationError, place: str) -> Fault:
    cause, _, path = str(error).partition(" - at `$")
    words = {
        "float": "a number",
        "int": "a whole number",
        "str": "text",
        "array": "a list",
        "object": "a table",
    }
    cause = re.sub(r"`(\w+)(?: \| null)?`", lambda match: words.get(match[1], match[1]), cause)
    return Fault(cause[:1].lower() + cause[1:], place=place + path.rstrip("`"))
