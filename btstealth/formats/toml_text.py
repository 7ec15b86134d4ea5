"""Parsing TOML, and finding the line that a fault's place, such as `guards[1].at`, refers to."""

import re
import tomllib
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any

from btstealth.errors import Fault, InputError

_HEADER_OR_KEY = re.compile(r"""\[\[?\s*(\w+)\s*\]|["']?([^"'=.]+)(?:["']\s*)?[=.]""")


def parse_toml(text: str, path: Path | None = None) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at line ")
        numbers = map(int, re.findall(r"\d+", place)[:2])
        line, column = next(numbers, text.rstrip().count("\n") + 1), next(numbers, None)
        raise InputError(Fault(f"not valid TOML: {cause}", path, line, column)) from None


def line_of(text: str, place: str) -> int | None:
    """The line of the innermost part of `place` that starts a line; tomllib keeps no positions."""
    table, index, key = re.match(r"([^.\[]*)(?:\[(\d+)\])?\.?([^.\[]*)", place).groups()  # type: ignore[union-attr]
    lines, number = _line_numbers(text), int(index or 0)
    return lines.get((table, number, key)) or lines.get((table, number, "")) or lines.get(("", 0, table))


@lru_cache(maxsize=1)
def _line_numbers(text: str) -> dict[tuple[str, int, str], int]:
    """By a table's name, its index and a key in it. The top table has no name, and a header no key."""
    lines: dict[tuple[str, int, str], int] = {}
    table, counts = ("", 0), Counter[str]()
    for number, line in enumerate(text.split("\n"), 1):
        if found := _HEADER_OR_KEY.match(line.lstrip()):
            if name := found[1]:
                table, counts[name] = (name, counts[name]), counts[name] + 1
            lines.setdefault((*table, (found[2] or "").strip()), number)
    return lines
