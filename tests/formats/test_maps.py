"""Text maps, Moving AI maps and arrays."""

from pathlib import Path

import numpy as np
import pytest
from playing import MOVING_AI

from btstealth import InputError
from btstealth.formats.levels import load_level
from btstealth.formats.text_map import parse_grid
from btstealth.level import Level

TEXT = "#######\n#.+/L.#\n#=%,H##\n#######\n"
OCTILE = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nTW.O\n"
HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "blank lines": lambda text: f"\n  \n{text}\n\n",
    "no last newline": str.rstrip,
    "indented": lambda text: "".join("    " + line for line in text.splitlines(True)),
    "tabbed": lambda text: "".join("\t" + line for line in text.splitlines(True)),
    "short rows": lambda text: text.replace("H##", "H").replace(".O", "."),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(("text", "expected"), [(TEXT, TEXT.strip()), (OCTILE, "...#\n#=.#")])
def test_files_as_people_save_them(tmp_path, habit, text, expected):
    path = tmp_path / "Musée d'été.MAP"
    path.write_bytes(HABITS[habit](text).encode())
    assert load_level(path).to_text() == expected


@pytest.mark.parametrize("call", [(None,), (7,), (b"m",), ("m\0",), ("m", 1), ("m", [None]), ("m", {"a": 1})])
def test_a_bad_call_is_an_input_error(call):
    with pytest.raises(InputError, match=r"path of its file|usable file name|list of"):
        load_level(*call)


def test_a_space_is_wall():
    assert parse_grid("  .\n. .").to_text() == "##.\n.#."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n  ###\n  #é#", "m:3:4: unknown map character 'é'"),
        ("\n \n", "m:1: the map is empty"),
        ("##", "m: the map has no floor"),
        ("." * 4097, "m: the map is 4097 by 1 tiles"),
        (("." * 1001 + "\n") * 1000, "m: the map has 1,001,000 walkable tiles"),
        (OCTILE.replace("TW", "T?"), "m:6:2: unknown Moving AI map character '\\?'"),
        (OCTILE.replace("height 2", "height 3"), "height of 3, but 2 rows"),
        (OCTILE.replace("width 4", "width 3"), "m:5: the row has 4 tiles"),
        (OCTILE.replace("width 4", "width four"), "m:3: expected"),
        (OCTILE.replace("width 4", "width 999999999"), "each side must be"),
    ],
    ids=range(10),
)
def test_a_fault_has_its_place_and_cause(tmp_path, text, message):
    (tmp_path / "m").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_level(tmp_path / "m")


def test_breaking_a_wall_cannot_pass_the_limit_on_floor():
    level = parse_grid(("." * 1000 + "#\n") * 1000)
    with pytest.raises(InputError, match="limit"):
        level.set_tile((1000, 0), ".")
    assert level.path((0, 0), (999, 999)).cost == pytest.approx(999 * 2**0.5)


@pytest.mark.parametrize(
    ("rows", "meaning", "text"),
    [
        ([[0, 1, 2]], {"wall": 1}, ".#."),
        ([[0, 1, 2]], {"floor": 1}, "#.#"),
        ([[0, 1, 2]], {"wall": {1, 2}}, ".##"),
        ([[0, 1, 2]], {"wall": 1, "legend": {2: "L"}}, ".#L"),
        (np.array([[True], [False]]), {"floor": True}, ".\n#"),
        (np.array([[True], [False]]), {"wall": 0}, ".\n#"),
        (["X-", "-X"], {"wall": "X"}, "#.\n.#"),
    ],
)
def test_a_level_from_an_array(rows, meaning, text):
    assert Level.from_array(rows, **meaning).to_text() == text


@pytest.mark.parametrize(
    ("rows", "meaning", "cause"),
    [
        ([[0, 1]], {}, "say which values"),
        ([[0, 1, 2]], {"wall": 1, "floor": 0}, r"value 2 at \(2, 0\)"),
        ([[0, np.nan]], {"wall": 1}, "value nan"),
        ([[0, 1], [0]], {"wall": 1}, "same length"),
        ([0, 1], {"wall": 1}, "2-D"),
        ([["0", "1"]], {"wall": 1}, "can match nothing"),
        ([[1]], {"wall": 1}, "no floor"),
    ],
)
def test_an_unclear_array_is_refused(rows, meaning, cause):
    with pytest.raises(InputError, match=cause):
        Level.from_array(rows, **meaning)


def test_pixels_count_from_a_tile_s_corner():
    level = Level.from_array([[0]], wall=1, tile_size=(16, 8))
    assert level.to_pixels((2, 1)) == (40, 12) and level.from_pixels((40, 12)) == (2, 1)


@pytest.mark.parametrize("scenario", sorted(MOVING_AI.glob("*.scen")), ids=lambda path: path.name)
def test_published_lengths(scenario):
    rows = [line.split() for line in scenario.read_text().splitlines()[1:] if line.strip()]
    level = load_level(MOVING_AI / Path(rows[0][1]).name)
    for row in rows[:: len(rows) // 60]:
        x0, y0, x1, y1 = map(int, row[4:8])
        assert level.path((x0, y0), (x1, y1)).cost == pytest.approx(float(row[8]), abs=0.01)
