"""CSV files, and grids of digits or letters."""

import pytest

import btstealth
from btstealth import InputError, load_level

ROWS = [["1", "7", "1", "1"], ["0", "0", "2", "1"], ["1", "0", "0", "7"]]


def joined(mark, end="\n", spell="{}"):
    return "".join(mark.join(map(spell.format, row)) + end for row in ROWS)


FORMS = {
    "a.csv": joined(","),
    "excel.CSV": "\ufeffsep=;\r\n" + joined(";", ";;\r\n", "{},0") + ";;;;;\r\n",
    "quoted.csv": joined(", ", spell='"{}"'),
    "tiled.txt": joined(",", ",\n").removesuffix(",\n"),
    "spaced.csv": joined(",", "\n\n\n"),
    "a.tsv": joined("\t"),
    "numpy.txt": joined(" ", spell="{}.000e+00"),
    "aligned.txt": joined("", spell="{:>3}"),
    "digits.txt": "\n" + joined("", "  \n"),
    "indented": "".join(f"\t{line}\n" for line in joined("").split()),
    "digits.csv": joined(""),
}


@pytest.mark.parametrize("name", FORMS)
def test_grids_as_people_save_them(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name].encode())
    assert load_level(tmp_path / name, walls=["1", 7, "9"]).to_text() == "####\n...#\n#..#"
    with pytest.raises(InputError) as refusal:
        load_level(tmp_path / name)
    [fault] = refusal.value.faults
    assert "'0' (4 tiles), '1' (5 tiles), '2' (1 tile), '7' (2 tiles). Choose with walls=" in fault.cause


@pytest.mark.parametrize(
    ("name", "text", "walls", "expected"),
    [
        ("m.txt", "WWWW\nW  E\nW", ["W"], "####\n#...\n#..."),
        ("m.txt", "1111\n1  1\n1  1\n1111", ["1"], "####\n#..#\n#..#\n####"),
        ("m.txt", "1..1\n1P,1", ["1"], "#..#\n#..#"),
        ("m.csv", "x,,x\n,,\nx,,", ["x"], "#.#\n...\n#.."),
        ("m.csv", "-1,12\n-1,-1", ["12"], ".#\n.."),
        ("m.csv", '#,+,#\n.,",",.', None, "#+#\n.,."),
        ("m.csv", "0,1", [], ".."),
    ],
)
def test_what_is_not_chosen_is_floor(tmp_path, name, text, walls, expected):
    (tmp_path / name).write_text(text)
    assert load_level(tmp_path / name, walls).to_text() == expected


@pytest.mark.parametrize(
    ("text", "walls", "message"),
    [
        (joined(","), ["5"], "`walls` leaves no wall. It has '0'"),
        (joined(","), list("0127"), "`walls` leaves no floor"),
        (joined(",") + "1,1\n", ["1"], "m.csv:4: the row has 2 values, but most have 4"),
        ("a,b,c,d\n" + joined(","), ["1"], "m.csv:1: this row looks like a heading"),
        ("Level 1,,,\n" + joined(","), ["1"], "m.csv:1: this row looks like a heading"),
        ("0,1,2,3\n" + joined(","), ["1"], "m.csv:1: this row looks like a heading"),
        ("1,0\n1,#REF!", ["1"], r"the tile at \(1, 1\) holds '#REF!'"),
        (",,\n,,", ["1"], "each side must be"),
        ("0," * 5000, ["1"], "each side must be"),
    ],
    ids=range(9),
)
def test_a_refusal_has_its_cause(tmp_path, text, walls, message):
    (tmp_path / "m.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        load_level(tmp_path / "m.csv", walls)


def test_a_scenario_on_a_grid_of_values(tmp_path):
    (tmp_path / "m.csv").write_text(joined(","))
    (tmp_path / "s.toml").write_text('map = "m.csv"\nwalls = ["1", "7"]\n[[guards]]\nat = [2, 1]')
    level = btstealth.load(tmp_path / "s.toml").level
    assert level.source.notes[1] == "Left: '0' (4 tiles), '2' (1 tile): not chosen"


@pytest.mark.parametrize("cell", ["NaN", "n/a", "#N/A", "-inf", "Infinity", "#DIV/0!"])
def test_a_cell_that_holds_an_error_is_not_taken_for_floor(tmp_path, cell):
    (path := tmp_path / "level.csv").write_text(f"1,1,1\n1,0,1\n1,{cell},1\n")
    with pytest.raises(InputError, match=r"the tile at \(1, 2\) holds"):
        load_level(path, walls=["1"])
