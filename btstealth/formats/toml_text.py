"""Finding the line of a TOML file that a fault's place, such as `guards[1].at`, refers to."""

import re


def line_of(text: str, place: str) -> int | None:
    """The line of the innermost part of `place` that starts a line; tomllib keeps no positions."""
    table, index, key = re.match(r"([^.\[]*)(?:\[(\d+)\])?\.?([^.\[]*)", place).groups()  # type: ignore[union-attr]
    lines = text.split("\n")
    headers = [number for number, line in enumerate(lines) if re.match(r"\s*\[\[?\s*\w+\s*\]", line)]
    name = re.escape(table)
    mine = [number for number in headers if re.match(rf"\s*\[\[?\s*{name}\s*\]", lines[number])]
    if len(mine) <= int(index or 0):
        return _key_line(lines, table, 0, len(lines))
    start = mine[int(index or 0)]
    end = next((number for number in headers if number > start), len(lines))
    return _key_line(lines, key, start, end) or start + 1


def _key_line(lines: list[str], key: str, start: int, end: int) -> int | None:
    pattern = re.compile(rf"""\s*["']?{re.escape(key)}["']?\s*[=.]""")
    return next((number + 1 for number in range(start, end) if key and pattern.match(lines[number])), None)
