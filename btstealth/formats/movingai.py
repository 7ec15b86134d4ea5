"""Maps in the format of the Moving AI pathfinding benchmarks."""

import re
from pathlib import Path

from btstealth.errors import Fault, InputError
from btstealth.formats.model.parts import MapModel
from btstealth.formats.text_map import check_characters, codes_of, split_lines
from btstealth.level.tiles import check_size

LEGEND = {**dict.fromkeys(".GS", "."), **dict.fromkeys("@OT", "#"), "W": "="}  # W is water


def is_movingai(text: str) -> bool:
    return re.match(r"\s*(type|height|width)\s", text, re.IGNORECASE) is not None


def read_movingai(text: str, file: Path) -> MapModel:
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
    check_characters(rows, LEGEND, _unknown, file, lambda y: (body[y][0], len(body[y][1]) - len(rows[y])))
    legend = str.maketrans(LEGEND)
    return MapModel(file, codes_of([row.translate(legend).ljust(width) for row in rows]))


def _unknown(char: str) -> str:
    return f"unknown Moving AI map character {char!r}; the known ones are {' '.join(LEGEND)}"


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
