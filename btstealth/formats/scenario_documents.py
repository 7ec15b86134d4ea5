"""A scenario as plain data, for the tools that write one scenario from another."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, time
from pathlib import Path
from typing import Any, NoReturn

import msgspec
import tomli_w

from btstealth.errors import InputError
from btstealth.files import read_text
from btstealth.formats.toml_text import parse_toml
from btstealth.level import Level

Document = dict[str, Any]


def read_document(source: Path, level: Level | None = None) -> Document:
    """A file that is known to load, with `level` chosen. A map alone is an otherwise empty scenario."""
    found = (
        parse_toml(read_text(source), source) if source.suffix.lower() == ".toml" else {"map": source.name}
    )
    return found | ({"level": level.source.level} if level and level.source and level.source.level else {})


def level_document(level: Level) -> Document:
    """A level's tiles and obstacles, written out so that no map file is needed."""
    obstacles = [obstacle._asdict() for obstacle in level.obstacles.values()]
    return {"grid": level.to_text() + "\n", "obstacles": obstacles}


def pair_with_drawn(written: Iterable[Any], drawn: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    """Each entry of a scenario's table with the map's of the same name, or None; then the map's others."""
    left, by_name = dict(enumerate(drawn)), dict[str | None, int]()
    for index, entry in left.items():
        by_name.setdefault(_name_of(entry), index)
    by_name.pop(None, None)
    for entry in written:
        yield entry, left.pop(by_name.pop(_name_of(entry), -1), None)
    yield from ((None, entry) for entry in left.values())


def _name_of(entry: Any) -> str | None:
    return str(entry["name"]) if isinstance(entry, dict) and "name" in entry else None


def laid_over(written: Any, drawn: Any) -> Any:
    """One entry from a pair. The scenario's keys win."""
    return written if drawn is None else drawn if written is None else drawn | written


def input_event(tick: int, tick_rate: float, command: Document) -> Document:
    """The event that applies a command after a tick, and before the events of the next."""
    return {"time": round(tick / tick_rate + 1e-4, 6), "input": command}


def to_toml(scenario: Document) -> str:
    text = tomli_w.dumps(
        {key: value for key, value in _plain(scenario).items() if value != []}, multiline_strings=True
    )
    # tomli_w gives every number of a position a line of its own.
    return re.sub(r"\[\n +(-?[\d.]+),\n +(-?[\d.]+),\n *\]", r"[\1, \2]", text)


def _plain(value: Any) -> Any:
    """As TOML can hold it. It has no null, but a key that is left out reads as one."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.to_builtins(value, enc_hook=_refuse)
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float | date | time) else _refuse(value)


def _refuse(value: object) -> NoReturn:
    raise InputError(f"a scenario cannot hold the value {value!r}")
