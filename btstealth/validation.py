"""Checking what games and files hand over, with a fault for each wrong field."""

import contextlib
import os
import re
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta

from btstealth.errors import Fault, InputError, did_you_mean

T = TypeVar("T")
SpecType = TypeVar("SpecType", bound=msgspec.Struct)

# The upper bounds keep out infinity; NaN fails every bound.
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Spot = tuple[Number, Number]
Anywhere = tuple[Finite, Finite]
# A lone surrogate could not be saved.
_UNICODE = "^[^\\ud800-\\udfff]*$"
Text = Annotated[str, Meta(pattern=_UNICODE)]
Name = Annotated[str, Meta(min_length=1, pattern=_UNICODE)]

# What msgspec lets through for a lone surrogate, a vast number and a numpy array taken for a table.
_UNCONVERTIBLE = (UnicodeError, OverflowError, IndexError)
# Fields whose contents are the user's own, or are checked elsewhere.
FREE_FORM = ("blackboard", "order", "args", "values", "fields", "change")


class Record(msgspec.Struct, kw_only=True, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A table in a scenario."""

    def _exactly_one_of(self, *names: str) -> None:
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError(f"needs exactly one of {', '.join(names)}")


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


def descendants(base: type[T]) -> Iterator[type[T]]:
    """Every class derived from one, each before those derived from it."""
    yield from (children := base.__subclasses__())
    for child in children:
        yield from descendants(child)


def expect(value: object, kind: Any, what: str) -> None:
    """Refuse an argument of the wrong class. `what` reads as in "a callback is a function"."""
    if not isinstance(value, kind):
        raise InputError(f"{what}, not {reprlib.repr(value)}")


def raise_any(faults: Iterable[Fault]) -> None:
    if found := list(faults):
        raise InputError(*found)


def convert(fields: Any, kind: type[SpecType]) -> SpecType:
    """A spec from plain data, or an `InputError` with a fault for each wrong field."""
    with contextlib.suppress(msgspec.ValidationError, *_UNCONVERTIBLE):
        return msgspec.convert(fields, kind)
    try:
        return msgspec.convert(fields := _without_vectors(fields), kind)
    except (msgspec.ValidationError, *_UNCONVERTIBLE) as error:
        faults = list(_field_faults(fields, kind)) if isinstance(fields, Mapping) else []
        raise InputError(*faults or [_as_fault(error, "")]) from None


def _without_vectors(value: Any, depth: int = 5) -> Any:
    """Games hand over numpy values, and vectors such as pygame's, in which even a tile is two floats."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not depth or isinstance(value, str | bytes):
        return value
    if isinstance(value, Mapping):
        return {key: it if key in FREE_FORM else _without_vectors(it, depth - 1) for key, it in value.items()}
    if hasattr(value, "__len__") and hasattr(value, "__getitem__"):
        items = (_without_vectors(item, depth - 1) for item in value)
        return [int(it) if isinstance(it, float) and it.is_integer() else it for it in items]
    return value


def amount(value: float, what: str) -> float:
    """`value`, which must be a finite number that is not negative."""
    try:
        if 0 <= value <= 1e15:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{what} must be a finite number, 0 or more (up to 1e15), not {value!r}")


def as_flag(value: object, what: str) -> bool:
    if value is None or (getattr(value, "shape", ()) == () and value in (True, False)):
        return bool(value)
    raise InputError(f"{what} is True or False, not {reprlib.repr(value)}")


def as_list(values: Any) -> Any:
    """A set or a generator as a list, in an order that is the same in every run. Anything else as it is."""
    if isinstance(values, set | frozenset):
        return sorted(values, key=repr)
    return list(values) if isinstance(values, Iterator) else values


def as_path(value: Any) -> Path:
    expect(value, str | os.PathLike, "a file is named by text or a Path")
    if "\0" in (name := os.fsdecode(value)):
        raise InputError(f"{name!r} is not a usable file name")
    return Path(name)


def as_text(value: object) -> str:
    """What a node or a game gave as text, in a form that can be saved."""
    return str(value).encode(errors="replace").decode()


def faulty_keys(fields: Mapping[str, Any], kind: type[msgspec.Struct]) -> list[str]:
    return [key for key in fields if any(fault.place for fault in _field_faults({key: fields[key]}, kind))]


def inside(place: str, fault: Fault) -> Fault:
    """The same fault, as seen from one level farther out."""
    inner = fault.place or ""
    return replace(fault, place=f"{place}{'.' if place and inner[:1] not in ('', '[') else ''}{inner}")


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
                yield from faults_in(entry, entry_type, f"{key}[{index}]")
        elif isinstance(value, Mapping) and isinstance(entry_type, msgspec.StructMeta) and not is_list:
            yield from faults_in(value, entry_type, key)
        else:
            try:
                msgspec.convert(value, known[key].type)
            except (msgspec.ValidationError, *_UNCONVERTIBLE) as error:
                words = get_args(known[key].type) if get_origin(known[key].type) is Literal else ()
                cause = f"{reprlib.repr(value)} is not one of {', '.join(map(str, words))}"
                yield Fault(cause, place=key) if words else _as_fault(error, key)
    yield from (
        Fault(f"{key!r} is missing") for key, field in known.items() if field.required and key not in fields
    )


def faults_in(value: Any, kind: Any, place: str) -> Iterator[Fault]:
    try:
        convert(value, kind)
    except InputError as error:
        yield from (inside(place, fault) for fault in error.faults)


def _as_fault(error: Exception, place: str) -> Fault:
    cause, _, path = str(error).partition(" - at `$")
    words = {
        "float": "a number",
        "int": "a whole number",
        "str": "text",
        "array": "a list",
        "object": "a table",
    }
    cause = re.sub(r"`(\w+)(?: \| null)?`", lambda match: words.get(match[1], match[1]), cause)
    cause = re.sub(r".* regex .*ud800.*", "it is not valid Unicode, so it could not be saved", cause)
    cause = re.sub(r"a number [<>]= \S+e\+308", "a finite number", cause)
    return Fault(cause[:1].lower() + cause[1:], place=place + path.rstrip("`"))
