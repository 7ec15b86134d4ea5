"""Grids of a game's own values: CSV files, rows of numbers, and text with a character a tile."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from btstealth.errors import Fault, InputError, counted
from btstealth.formats.model.parts import MapModel
from btstealth.formats.text_map import MOST_FAULTS, drawn_rows, split_lines
from btstealth.level.tiles import TILE_OF_CHAR, check_size

_TABLES = (".csv", ".tsv")
_MOST_LISTED = 200
_HOW_TO_CHOOSE = (
    'Choose with walls=["VALUE", ...] in Python or a scenario, or --walls VALUE on the command line'
)
# As numpy and spreadsheets write errors.
_NOT_A_VALUE = re.compile(r"nan|-?inf(inity)?|#?n/a|#[a-z/0]+[!?]", re.IGNORECASE)
NumberedRows = list[tuple[int, list[str]]]  # each with its line


def is_value_grid(text: str, path: Path) -> bool:
    """Whether a file has values of its own, and is not a text map with a few slips in it."""
    unknown = len(text.translate(dict.fromkeys(map(ord, [*TILE_OF_CHAR, *"\r\n\t\ufeff"]))))
    return path.suffix.lower() in _TABLES or unknown > (MOST_FAULTS if "#" in text else 0)


def read_values(text: str, path: Path, walls: Sequence[str] | None) -> MapModel:
    rows = _cells(text, path)
    check_size(max(map(len, rows), default=0), len(rows), path)
    spellings = Counter(chain.from_iterable(rows))
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[_plain(spelling)] += count
    if broken := next((it for it in spellings if _NOT_A_VALUE.fullmatch(it.strip())), None):
        x, y = next((row.index(broken), y) for y, row in enumerate(rows) if broken in row)
        raise InputError(Fault(f"the tile at ({x}, {y}) holds {broken!r}, which is not a value", path))
    if walls is None and counts.keys() <= {"", *TILE_OF_CHAR}:  # a text map, kept in a spreadsheet
        codes, notes = {it: ord(_plain(it) or " ") for it in spellings}, []
    else:
        chosen = {_plain(value) for value in walls or ()}
        taken, left = ([it for it in counts if (it in chosen) == is_wall] for is_wall in (True, False))
        if walls is None or (walls and not taken) or not left:
            lack = (
                f"`walls` leaves no {'wall' if left else 'floor'}" if walls else "say which values are walls"
            )
            raise InputError(
                Fault(f"{lack}. It has {_listing(list(counts), counts)}. {_HOW_TO_CHOOSE}", path)
            )
        codes = {it: ord("#" if _plain(it) in chosen else ".") for it in spellings}
        notes = [f"Taken for walls: {_listing(taken, counts)}: chosen with `walls`"] if taken else []
        notes.append(f"Left: {_listing(left, counts)}: not chosen")
    ground = np.fromiter(map(codes.__getitem__, chain.from_iterable(rows)), np.uint8, spellings.total())
    return MapModel(path, ground.reshape(len(rows), -1), notes=notes)


def _plain(value: str) -> str:
    """One spelling for each number, since spreadsheets and numpy write 1 as 1.0 or 1.000e+00."""
    try:
        return f"{float(value.replace(',', '.')) + 0:.15g}"
    except ValueError:
        return value.strip()


def _listing(values: list[str], counts: Counter[str]) -> str:
    common = sorted(sorted(values, key=counts.__getitem__)[-_MOST_LISTED:], key=lambda it: (len(it), it))
    listed = ", ".join(f"{it!r} ({counted(counts[it], 'tile')})" for it in common)
    return listed + (f" and {len(values) - len(common):,} rarer values" if len(values) > len(common) else "")


def _cells(text: str, path: Path) -> Sequence[Sequence[str]]:
    """Rows of equal length. Only a table, or a file of numbers, can have separators."""
    rows = drawn_rows(text, path)[0]
    if path.suffix.lower() in _TABLES or not re.search(r"[^\d\s,;.eE+-]", text):
        filled = sorted(filter(None, rows), key=len)
        middle = filled[len(filled) // 2]
        if mark := next((mark for mark in "\t;," if mark in middle.strip()), None):
            return _table(_split(text, mark, path), path)
        # A space can also be a tile, as in "1  1", but then few rows have the same number of parts.
        parts = Counter(len(row.split()) for row in filled).most_common(1)[0]
        if parts[0] > 1 and parts[1] > len(filled) * 0.7 and len(rows[0].split()) > 1:
            return _table([(line, row.split()) for line, row in enumerate(split_lines(text), 1) if row], path)
    check_size(width := max(map(len, rows)), len(rows), path)
    return [row.ljust(width) for row in rows]


def _split(text: str, mark: str, path: Path) -> NumberedRows:
    reader = csv.reader(text.splitlines(), delimiter=mark, skipinitialspace=True)
    try:
        rows = [(reader.line_num, row) for row in reader if len(row) > 1 or "".join(row).strip()]
    except csv.Error as error:
        raise InputError(Fault(f"not valid CSV: {error}", path, reader.line_num)) from None
    rows = [(line, row) for line, row in rows if not row[0].lower().startswith("sep=")]  # Excel's note
    trimmed = [(line, row.copy()) for line, row in rows]
    for _, row in trimmed:
        while row and not row[-1].strip():
            row.pop()
    # Empty cells at the ends are padding, unless the grid has others.
    has_gaps = any(not cell.strip() for _, row in trimmed for cell in set(row))
    return rows if has_gaps else [(line, row) for line, row in trimmed if row]


def _table(rows: NumberedRows, path: Path) -> list[list[str]]:
    if len(rows) > 1 and _is_heading(rows[0][1], [row for _, row in rows[1:]]):
        raise InputError(
            Fault("this row looks like a heading; the file must hold only the grid", path, rows[0][0])
        )
    lengths = Counter(len(row) for _, row in rows)
    for line, row in rows if len(lengths) > 1 else ():
        if len(row) != (usual := lengths.most_common(1)[0][0]):
            raise InputError(Fault(f"the row has {len(row)} values, but most have {usual}", path, line))
    return [row for _, row in rows]


def _is_heading(row: list[str], others: list[list[str]]) -> bool:
    """Words over numbers, or the numbers of the columns, as pandas writes them."""
    cells = [_plain(cell) for cell in row if cell.strip()]
    counts_up = len(cells) > 3 and cells in (
        [str(it + first) for it in range(len(cells))] for first in (0, 1)
    )
    if not counts_up and not (cells and all(map(_has_letter, cells))):
        return False
    below = set(map(_plain, set(chain.from_iterable(other[1:] for other in others))))
    return (
        cells[-1] not in below
        if counts_up
        else any(map(str.isdigit, below)) and not any(map(_has_letter, below))
    )


def _has_letter(value: str) -> bool:
    return any(map(str.isalpha, value))
