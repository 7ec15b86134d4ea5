"""Maps in the format of the Moving AI pathfinding benchmarks."""

import re
from pathlib import Path

from btstealth.errors import Fault, InputError
from btstealth.formats.text_map import codes_of, level_of, split_lines, unknown_characters
from btstealth.level import Level
from btstealth.level.tiles import check_size

LEGEND = {**dict.fromkeys(".GS", "."), **dict.fromkeys("@OT", "#"), "W": "="}  # W is water


def is_movingai(text: str) -> bool:
    return re.match(r"\s*(type|height|width)\s", text, re.IGNORECASE) is not None


def parse_movingai(text: str, file: str | Path | None = None) -> Level:
    lines = [(number, line) for number, line in enumerate(split_lines(text), 1) if line]
    width, height, header_lines = _header(lines, file)
    check_size(width, height, file)
    body = lines[header_lines:]
    rows = [line.lstrip() for _, line in body]
    if len(rows) != height:
        cause = f"the header gives a height of {height}, but {len(rows)} rows follow"
        raise InputError(Fault(cause, file, lines[-1][0]))
    for (number, _), row in zip(body, rows, strict=True):
        if len(row) > width:
            raise InputError(
                Fault(f"the row has {len(row)} tiles, but the header gives {width}", file, number)
            )
    faults = [
        Fault(
            f"unknown Moving AI map character {char!r}; the known ones are {' '.join(LEGEND)}",
            file,
            body[y][0],
            len(body[y][1]) - len(rows[y]) + x + 1,
        )
        for x, y, char in unknown_characters(rows, LEGEND)
    ]
    if faults:
        raise InputError(*faults)
    legend = str.maketrans(LEGEND)
    return level_of(codes_of([row.translate(legend).ljust(width) for row in rows]), file)


def _header(lines: list[tuple[int, str]], file: str | Path | None) -> tuple[int, int, int]:
    """The width, the height and how many lines the header takes."""
    size: dict[str, int] = {}
    for count, (number, line) in enumerate(lines, 1):
        words = line.lower().split()
        if words == ["map"] and len(size) == 2:
            return size["width"], size["height"], count
        if len(words) == 2 and words[0] in ("width", "height") and re.fullmatch("[0-9]{1,12}", words[1]):
            size[words[0]] = int(words[1])
        elif words[0] != "type":
            cause = f"expected 'height N' and 'width N', then 'map', but found {line.strip()[:40]!r}"
            raise InputError(Fault(cause, file, number))
    raise InputError(Fault("the header does not end in a 'map' line", file))
