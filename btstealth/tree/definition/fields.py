"""The typed fields of nodes and the parameters of trees."""

import inspect
import math
import re
import reprlib
import types
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta

from ...errors import did_you_mean

Position = tuple[float, float]
Seconds = Annotated[float, Meta(ge=0)]
Count = Annotated[int, Meta(ge=1)]
Key = Annotated[str, Meta(description="A blackboard key to write: name, guard.name or squad.name")]
TreeName = Annotated[str, Meta(description="The name of a tree")]


class Waypoint(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A stop on a route. A node is given it as a dict, with only the keys that were set."""

    at: Position
    wait: Seconds | None = None
    facing: float | None = None


_POSITIONS, _WAYPOINTS = list[Position], list[Position | Waypoint]
REQUIRED: Any = inspect.Parameter.empty

PARAM_TYPES: dict[str, Any] = {
    "number": int | float,
    "integer": int,
    "seconds": Seconds,
    "string": str,
    "boolean": bool,
    "position": Position,
    "positions": _POSITIONS,
    "waypoints": _WAYPOINTS,
    "list": list[Any],
    "object": dict[str, Any],
    "any": Any,
}
_TYPE_NAMES = {
    **{annotation: name for name, annotation in PARAM_TYPES.items()},
    float: "number",
    list: "list",
    dict: "object",
    type(None): "null",
    Waypoint: "{at, wait, facing}",
    Key: "key",
    TreeName: "tree name",
}
_SHAPES = {
    bool: "flag",
    int: "number",
    float: "number",
    str: "text",
    list: "list",
    tuple: "list",
    dict: "map",
    Waypoint: "map",
}
IMMUTABLE = frozenset({str, int, float, bool, tuple, type(None)})
_CONTAINERS = (tuple, list, dict)
_UNIONS = (typing.Union, types.UnionType)


@dataclass(frozen=True)
class Field:
    """A named, typed value. `attribute` is its Python spelling: `as_` for the field `as`."""

    attribute: str
    annotation: Any = Any
    default: Any = REQUIRED
    description: str = ""

    @cached_property
    def name(self) -> str:
        return self.attribute.removesuffix("_")

    @cached_property
    def required(self) -> bool:
        return self.default is REQUIRED

    @cached_property
    def options(self) -> tuple[Any, ...]:
        """The members of a union, or the one type."""
        is_union = typing.get_origin(self.annotation) in _UNIONS
        return typing.get_args(self.annotation) if is_union else (self.annotation,)

    def convert(self, value: Any) -> Any:
        """`value` as this field's type, or a `ValueError` that says what was expected."""
        if type(value) in self._taken_as_is:
            return value
        if type(value) is tuple and self.annotation is Position and _is_point(value):
            return value
        try:
            converted = self._convert(value)
        except (msgspec.ValidationError, TypeError, OverflowError) as error:
            shown = reprlib.repr(value)
            hint = did_you_mean(value, self._words()) if isinstance(value, str) else ""
            if self._has_waypoints and "- at `$" in str(error):
                hint = f": {error}".replace("`$", "`")
            raise ValueError(f"expected {describe(self.annotation)}, got {shown}{hint}") from None
        if self._has_waypoints:
            converted = msgspec.to_builtins(converted)
        if not _is_finite(converted):
            raise ValueError(f"numbers must be finite, got {reprlib.repr(value)}")
        return converted

    def convert_copy(self, value: Any) -> Any:
        """As `convert`, sharing nothing with `value`."""
        converted = self.convert(value)
        is_new = self.annotation is _POSITIONS or self.annotation is Position or self._has_waypoints
        return converted if is_new else copied(converted)

    @cached_property
    def _has_waypoints(self) -> bool:
        return Waypoint in self.options or _WAYPOINTS in self.options

    @cached_property
    def _taken_as_is(self) -> set[type]:
        return {it for it in (str, int, bool, type(None)) if it in self.options or self.annotation is Any}

    def could_hold(self, other: "Field") -> bool:
        """False when no value of the other's type fits this field."""
        ours, theirs = _shapes(self.annotation), _shapes(other.annotation)
        return "any" in ours | theirs or bool(ours & theirs)

    def _convert(self, value: Any) -> Any:
        try:
            return msgspec.convert(value, self.annotation)
        except (msgspec.ValidationError, IndexError):  # the second from a numpy array taken for a mapping
            plain = msgspec.to_builtins(value, enc_hook=_unwrap)
            is_whole = isinstance(plain, float) and plain.is_integer()  # JSON does not tell 2.0 from 2
            return msgspec.convert(int(plain) if is_whole else plain, self.annotation)

    def _words(self) -> list[str]:
        literals = (option for option in self.options if typing.get_origin(option) is Literal)
        return [str(word) for literal in literals for word in typing.get_args(literal)]


def _shapes(annotation: Any) -> set[str]:
    """The kinds of JSON value, null aside, that a type takes."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in _UNIONS or origin is Literal:
        members = map(type, arguments) if origin is Literal else arguments
        return {shape for member in members for shape in _shapes(member)}
    if origin is Annotated:
        return _shapes(arguments[0])
    return set() if annotation is type(None) else {_SHAPES.get(origin or annotation, "any")}


def _unwrap(value: Any) -> Any:
    """Games hand over numpy values and vectors such as pygame's."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def _is_point(value: tuple[Any, ...]) -> bool:
    return len(value) == 2 and type(value[0]) is type(value[1]) is float and math.isfinite(sum(value))


def _is_finite(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, _CONTAINERS):
        for item in value.values() if isinstance(value, dict) else value:
            if not (math.isfinite(item) if type(item) is float else _is_finite(item)):
                return False
    return True


def describe(annotation: Any) -> str:
    """A type in the words that messages and the reference use."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation == Seconds:
        return "seconds (0 or more)"
    if annotation == Position:
        return "position [x, y]"
    for known, name in _TYPE_NAMES.items():
        if annotation == known:
            return name
    if origin in _UNIONS:
        return " or ".join(map(describe, arguments))
    if origin is Literal:
        return " or ".join(msgspec.json.encode(word).decode() for word in arguments)
    if origin is Annotated:
        signs = {"ge": ">=", "gt": ">", "le": "<=", "lt": "<"}
        limits = [(sign, getattr(meta, key, None)) for meta in arguments[1:] for key, sign in signs.items()]
        bounds = " and ".join(f"{sign} {limit:g}" for sign, limit in limits if limit is not None)
        return f"{describe(arguments[0])} {bounds}".strip()
    if origin is list:
        return f"list of {describe(arguments[0])}"
    return str(annotation) if origin else getattr(annotation, "__name__", str(annotation))


def copied(value: Any) -> Any:
    """A copy that shares no list, dict or set with `value`, so one guard cannot change another's."""
    kind = type(value)
    if kind is list or kind is tuple:
        return kind([copied(item) for item in value])
    if kind is dict:
        return {key: copied(item) for key, item in value.items()}
    return set(value) if kind is set else value


def is_same(value: Any, other: Any) -> bool:
    """Whether one can stand in for the other. Unlike `==`, it is safe with arrays and tells 1 from True."""
    if value is other or type(value) is not type(other):
        return value is other
    if type(value) in (list, tuple):
        return len(value) == len(other) and all(map(is_same, value, other))
    if type(value) is dict:
        return value.keys() == other.keys() and all(is_same(item, other[key]) for key, item in value.items())
    return (value == other) is True


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def class_fields(classes: Iterable[type]) -> list[Field]:
    """The annotated public attributes of `classes`, given from base to most derived."""
    fields: dict[str, Field] = {}
    for owner in classes:
        for name, annotation in inspect.get_annotations(owner, eval_str=True).items():
            if not name.startswith("_") and ClassVar not in (annotation, typing.get_origin(annotation)):
                fields[name] = Field(name, annotation, vars(owner).get(name, REQUIRED))
        for name in fields.keys() & vars(owner).keys():
            fields[name] = Field(name, fields[name].annotation, vars(owner)[name])
    return list(fields.values())


def parameter_fields(function: Callable[..., Any], parameters: Iterable[inspect.Parameter]) -> list[Field]:
    """Fields for some parameters of `function`. The guard's annotation is never evaluated."""
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    fields = []
    for parameter in parameters:
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            written = Any if parameter.annotation is parameter.empty else parameter.annotation
            holder = types.SimpleNamespace(__annotations__={"field": written})
            annotation = typing.get_type_hints(holder, namespace, include_extras=True)["field"]
            fields.append(Field(parameter.name, annotation, parameter.default))
    return fields
