"""A scenario as plain data, for the tools that write one scenario from another."""

import re
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from btstealth.files import read_text
from btstealth.level import Level

Document = dict[str, Any]


def read_document(source: Path, level: Level | None = None) -> Document:
    """A file that is known to load, with `level` chosen. A map alone is an otherwise empty scenario."""
    found = tomllib.loads(read_text(source)) if source.suffix.lower() == ".toml" else {"map": source.name}
    return found | ({"level": level.source.level} if level and level.source and level.source.level else {})


def level_document(level: Level) -> Document:
    """A level's tiles and obstacles, written out so that no map file is needed."""
    obstacles = [obstacle._asdict() for obstacle in level.obstacles.values()]
    return {"grid": level.to_text() + "\n", "obstacles": obstacles}


def to_toml(scenario: Document) -> str:
    text = tomli_w.dumps(
        {key: value for key, value in _without_nulls(scenario).items() if value != []}, multiline_strings=True
    )
    # tomli_w gives every number of a position a line of its own.
    return re.sub(r"\[\n +(-?[\d.]+),\n +(-?[\d.]+),\n *\]", r"[\1, \2]", text)


def _without_nulls(value: Any) -> Any:
    """TOML has no null, but a key that is left out reads as one."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value
