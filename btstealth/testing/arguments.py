"""Refusing an argument of the wrong type at the door, before it fails somewhere obscure."""

import os
from collections.abc import Iterable
from pathlib import Path
from types import UnionType
from typing import Any

from btstealth.errors import InputError
from btstealth.formats.scenario import load
from btstealth.validation import expect
from btstealth.world.world import World

FilePath = str | os.PathLike[str]
Paths = FilePath | Iterable[FilePath]


def one_or_several(name: str, value: Any, kind: type | UnionType, meant: str) -> list[Any]:
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    for item in items:
        expect(item, kind, f"{name} is {meant}, or a list of them")
    return items


def as_paths(name: str, value: Paths) -> list[Path]:
    return [Path(it) for it in one_or_several(name, value, str | os.PathLike, "a path")]


def whole_number(name: str, value: object, least: int, most: int) -> None:
    if not (isinstance(value, int) and least <= value <= most):
        raise InputError(f"{name} is a whole number from {least} to {most:,}, not {value!r}")


def as_world(subject: World | FilePath, **loading: Any) -> World:
    if not isinstance(subject, World):
        return load(subject, **loading)
    for name, value in loading.items():
        if value is not None and not (name == "trees" and not value):
            raise InputError(f"{name} is for loading a scenario, and this world is loaded")
    return subject
