"""A value that can be edited. How it is typed, picked and completed follows from its type."""

import contextlib
import json
import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec import inspect as types

from btstealth.errors import InputError
from btstealth.geometry import is_pair
from btstealth.tree import Library, TreeName
from btstealth.tree.definition.fields import REQUIRED, Field, describe

from ..documents.values import KeyPath

_NUMBERS = (types.IntType, types.FloatType)


@dataclass(frozen=True)
class Property:
    """`value` is as it is written, or `UNSET`. `references` is None where `{name}` has no meaning."""

    path: KeyPath
    field: Field
    value: Any
    fault: str = ""
    names: Sequence[str] = ()
    references: Sequence[str] | None = None
    indent: int = 0
    # A heading to put over it.
    heading: str = ""
    # Whether only its `names` will do.
    is_closed: bool = False

    @cached_property
    def kinds(self) -> list[types.Type]:
        try:
            return _members(types.type_info(self.field.annotation))
        except TypeError:
            return [types.AnyType()]

    def _is(self, *kinds: type) -> bool:
        return all(isinstance(it, kinds) for it in self.kinds)

    @property
    def is_flag(self) -> bool:
        return self._is(types.BoolType) and not isinstance(self.value, str)

    @property
    def is_number(self) -> bool:
        return self._is(*_NUMBERS) and not isinstance(self.value, str)

    @property
    def is_position(self) -> bool:
        return any(map(_is_position, self.kinds))

    @property
    def shown(self) -> Any:
        """Its value, or else its default."""
        if self.value is not UNSET or self.field.required:
            return self.value
        return json.loads(json.dumps(self.field.default, default=str))

    @property
    def text(self) -> str:
        return self.spell(self.value)

    @property
    def hint(self) -> str:
        return self.spell(self.shown) if self.shown not in (UNSET, None, [], {}, "") else self.type_name

    @property
    def type_name(self) -> str:
        if self.is_position:
            return "x, y"
        if self.with_place([0, 0]) is not UNSET:
            return "places on the map"
        plain = re.sub(
            r" or null| and <= 1000000000.0| >= -1000000000.0", "", describe(self.field.annotation)
        )
        return "" if "[" in plain else plain

    def spell(self, value: Any) -> str:
        if value is UNSET:
            return ""
        if isinstance(value, str) and self._read(value) == value:
            return value
        text = json.dumps(value, ensure_ascii=False, default=str)
        return text[1:-1] if isinstance(value, list) and value and self._read(text[1:-1]) == value else text

    def parse(self, text: str) -> Any:
        """What typing this means: `UNSET` for nothing, and an `InputError` if it is not of this type."""
        if not text.strip():
            return UNSET
        value = self._read(text)
        if self.references is None or not re.search(r"\{[\w.]+\}", text):
            try:
                self.field.convert(value)
            except ValueError as error:
                raise InputError(str(error).replace(" and <= 1000000000.0", "")) from None
        return value

    def _read(self, text: str) -> Any:
        if self._is(types.StrType):
            return text
        is_list = self._is(types.CollectionType, types.TupleType)
        words = ", ".join(json.dumps(it.strip()) for it in text.split(",") if it.strip())
        spellings = [f"[{text}]", text, f"[{words}]"] if is_list else [text, f"[{text}]"]
        values = [value for it in spellings if (value := _literal(it)) is not UNSET]
        if re.fullmatch(r"\{[\w.]+\}", text.strip()):
            return text.strip()
        return next((it for it in [*values, text] if fits(self.field, it)), values[0] if values else text)

    @property
    def choices(self) -> list[str]:
        words = [str(word) for it in self.kinds if isinstance(it, types.LiteralType) for word in it.values]
        return [*self.names, *words, *(("true", "false") if self._is(types.BoolType) else ())]

    def completions(self, text: str) -> list[str]:
        """Whole texts that this one may be the start of."""
        if unclosed := self.references is not None and re.search(r"\{([\w.]*)$", text):
            start = text[: unclosed.start()]
            return [f"{start}{{{it}}}" for it in self.references or () if unclosed[1] in it]
        known = [*self.choices, *(f"{{{it}}}" for it in self.references or () if not text)]
        found = known if text in known else [it for it in known if text.lower() in it.lower()]
        return sorted(found, key=lambda it: (it != text, not it.startswith(text)))

    def with_place(self, tile: list[int]) -> Any:
        """Its value once a tile has been picked for it, or `UNSET` if it takes none."""
        if self.is_position:
            return tile
        items = [
            it for kind in self.kinds if isinstance(kind, types.ListType) for it in _members(kind.item_type)
        ]
        keys = [
            field.encode_name
            for it in items
            if isinstance(it, types.StructType)
            for field in it.fields
            if any(map(_is_position, _members(field.type)))
        ]
        added = tile if any(map(_is_position, items)) else {keys[0]: tile} if keys else None
        return [*(self.value if isinstance(self.value, list) else ()), added] if added else UNSET

    def places(self) -> list[tuple[KeyPath, list[float]]]:
        """Each position in its value, with its path."""
        has_places = self._is(types.TupleType) or self.with_place([0, 0]) is not UNSET
        return list(_pairs(self.path, self.value)) if has_places else []

    def nudged(self, start: Any, steps: int) -> Any:
        """A number some steps from `start`, within its limits."""
        kind, start = self.kinds[0], start if type(start) in (int, float) else 0
        size = 1 if self._is(types.IntType) or abs(start) >= 20 else 0.1 if abs(start) >= 1 else 0.05
        value = round(start + steps * size, 2)
        for limit, within, inwards in (("ge", max, 0), ("gt", max, size), ("le", min, 0), ("lt", min, -size)):
            if (bound := getattr(kind, limit, None)) is not None:
                value = within(value, round(bound + inwards, 2))
        return tidy(value)


def fits(field: Field, value: Any) -> bool:
    with contextlib.suppress(ValueError):
        field.convert(value)
        return True
    return False


def tidy(number: float) -> float:
    """Whole numbers are written without a point."""
    return int(number) if number == int(number) else number


def struct_fields(struct: type[msgspec.Struct]) -> list[Field]:
    """A table's keys, with its own before those that it inherits."""
    inherited = getattr(struct.__base__, "__struct_fields__", ())
    fields = []
    for it in sorted(msgspec.structs.fields(struct), key=lambda it: it.name in inherited):
        default = it.default if it.default_factory is msgspec.NODEFAULT else it.default_factory()
        fields.append(Field(it.encode_name, it.type, REQUIRED if it.required else default))
    return fields


def argument_properties(
    library: Library, tree: Any, path: KeyPath, given: Any, references: Sequence[str] | None = None
) -> list[Property]:
    """The parameters of a tree that is named as an order or a subtree, and whatever else it is given."""
    params = dict(library.trees[tree].params) if isinstance(tree, str) and tree in library.trees else {}
    given = given if isinstance(given, dict) else {}
    params |= {key: Field(key, Any, None) for key in given if key not in params}
    return [
        Property((*path, key), field, given.get(key, UNSET), references=references, indent=1)
        for key, field in params.items()
    ]


def with_tree_names(found: Property, library: Library) -> Property:
    return (
        replace(found, names=sorted(library.trees), is_closed=True)
        if TreeName in found.field.options
        else found
    )


def _members(kind: types.Type) -> list[types.Type]:
    """The types of a union, without null and without their descriptions."""
    if isinstance(kind, types.Metadata):
        return _members(kind.type)
    if isinstance(kind, types.UnionType):
        return [member for it in kind.types for member in _members(it) if not isinstance(it, types.NoneType)]
    return [kind]


def _is_position(kind: types.Type) -> bool:
    items = kind.item_types if isinstance(kind, types.TupleType) else ()
    return len(items) == 2 and all(isinstance(it, _NUMBERS) for item in items for it in _members(item))


def _pairs(path: KeyPath, value: Any) -> Iterator[tuple[KeyPath, list[float]]]:
    if is_pair(value) and all(abs(it) < 1e6 for it in value):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _pairs((*path, key), item)


def _literal(text: str) -> Any:
    """As JSON or as TOML would read it."""

    def finite(spelt: str) -> float:
        if not math.isfinite(number := float(spelt)):
            raise ValueError(spelt)
        return number

    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text, parse_float=finite, parse_constant=finite)
    with contextlib.suppress(ValueError, RecursionError, TypeError):
        return json.loads(json.dumps(tomllib.loads(f"value = {text}", parse_float=finite)["value"]))
    return UNSET
