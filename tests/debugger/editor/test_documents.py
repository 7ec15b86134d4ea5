"""An edit changes only the lines that it concerns."""

import difflib
import random
import tomllib

import pytest
from btstealth.debugger.editor.documents.scenario import ScenarioDocument
from btstealth.debugger.editor.documents.text_map import MapDocument
from btstealth.debugger.editor.documents.values import with_value
from btstealth.debugger.editor.model.properties import Property
from msgspec import UNSET

from btstealth import InputError
from btstealth.formats.scenario import BUNDLED
from btstealth.tree.definition.fields import PARAM_TYPES, Field


def changed(before, after):
    return [it for it in difflib.ndiff(before.splitlines(), after.splitlines()) if it[0] in "+-"]


@pytest.mark.parametrize(
    ("path", "value", "lines"),
    [
        (("guards", 0, "at"), [2, 1], ["- at = [1, 1]  # by the door", "+ at = [2, 1]  # by the door"]),
        (("guards", 0, "view_range"), 5, ["+ view_range = 5"]),
        (("guards", 1, "view_range"), 5, ["+ view_range = 5"]),
        (("guards", 1, "order", "facing"), 90, ["+ facing = 90"]),
        (("seed",), 3, ["+ seed = 3"]),
        (("seconds",), UNSET, ["- seconds = 2"]),
        (("lamps", 0), UNSET, ["- [[lamps]]", "- at = [3, 2]", "- "]),
        (("lamps", 1), {"at": [1, 2]}, ["+ ", "+ [[lamps]]", "+ at = [1, 2]"]),
        (("intruders", 0, "script", 2), {"wait": 1}, ["+     { wait = 1 },"]),
        (
            ("intruders", 0, "script", 1, "walk"),
            [9, 3],
            ["-     { walk = [8, 3] },", "+     { walk = [9, 3] },"],
        ),
        (
            ("guards", 0, "order", "pause"),
            2,
            [
                '- order = { type = "rounds", post = [4, 3] }',
                '+ order = { type = "rounds", post = [4, 3], pause = 2 }',
            ],
        ),
    ],
)
@pytest.mark.parametrize("windows", [False, True])
def test_only_the_lines_concerned_change(vault, path, value, lines, windows):
    text = vault()["vault.toml"].decode()
    text = "\ufeff" + text.replace("\n", "\r\n") if windows else text
    edited = ScenarioDocument(text).put(path, value).text
    assert sorted(changed(text, edited)) == sorted(lines)
    assert edited.count("\r\n") == edited.count("\n") * windows


def test_a_table_takes_its_own_comment_with_it_and_no_other(vault):
    text = ScenarioDocument(vault()["vault.toml"].decode()).put(("guards", 0), UNSET).text
    assert "# Walks the hall." not in text
    assert "# Never moves.\n[[guards]]" in text


@pytest.mark.parametrize(
    "text",
    [
        'guards = [{ name = "a", at = [1, 1] }]',
        'seed = 1\n[[guards]]\nname = "a"\nat = [1, 1]',
        '[[guards]]\nname = "a"\nat = [\n[1],\n]\norder.type = "stand"\n# the end',
        '  [[ "guards" ]] # one\n  name = """\n[[lamps]]\n#"""\n',
    ],
)
def test_any_layout_can_be_edited(text):
    document, expected = ScenarioDocument(text), tomllib.loads(text)
    for path, value in [
        (("guards", 0, "facing"), 90),
        (("guards", 1), {"name": 'b"\\é', "at": [2, 2]}),
        (("guards", 0, "order"), {"type": "walk"}),
        (("seconds",), 5),
        (("lamps", 0), {"at": [1, 1]}),
        (("guards", 0), UNSET),
    ]:
        document, expected = document.put(path, value), with_value(expected, path, value)
        assert tomllib.loads(document.text) == expected


@pytest.mark.parametrize("entry", ["1", "[1, 1]"])
def test_an_entry_that_is_no_table_is_replaced_by_one(entry):
    edited = ScenarioDocument(f"lamps = [{entry}]").put(("lamps", 0, "at"), [2, 3])
    assert edited.data == {"lamps": [{"at": [2, 3]}]}


def test_painting_a_grid_changes_one_line_of_each_bundled_scenario():
    for path in sorted(BUNDLED.glob("*.toml")):
        document = ScenarioDocument(text := path.read_text(encoding="utf-8"))
        assert len(changed(text, document.painted({(0, 1): "="}).text)) == 2, path


def test_a_map_keeps_its_margin_and_line_ends_and_grows_inside_walls():
    painted = MapDocument("\r\n  ###\r\n  #.#\r\n  ###\r\n\r\n").painted(
        {(2, 1): "+", (3, 1): ".", (1, 3): "#", (-1, 0): "."}
    )
    assert painted.text == "\r\n  #####\r\n  #.+.#\r\n  #####\r\n  #####\r\n\r\n"


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        ("position", "3, 4", [3, 4]),
        ("position", "[3,4.5]", [3, 4.5]),
        ("position", "{post}", "{post}"),
        ("positions", "[1, 2]", [[1, 2]]),
        ("positions", "[[1, 2], [3, 4]]", [[1, 2], [3, 4]]),
        ("string", "12", "12"),
        ("any", "12", 12),
        ("any", '"12"', "12"),
        ("list", "a, b", ["a", "b"]),
        ("object", "{ a = 1 }", {"a": 1}),
        ("seconds", " ", UNSET),
    ],
)
def test_what_is_typed_is_read_by_its_type_and_shown_so_that_it_reads_the_same(kind, typed, value):
    found = Property(("it",), Field("it", PARAM_TYPES[kind]), UNSET, references=[])
    assert found.parse(typed) == value
    assert found.parse(found.spell(value)) == value


def test_any_typing_is_a_value_or_an_input_error():
    rng, refused = random.Random(1), 0
    pieces = [*'[]{}",.-= 1a\\', "nan", "1e999", "null", "true", "2020-01-01", "9" * 400]
    for _ in range(600):
        found = Property(("it",), Field("it", rng.choice(list(PARAM_TYPES.values()))), UNSET)
        try:
            found.spell(found.parse("".join(rng.choices(pieces, k=rng.randint(1, 4)))))
        except InputError:
            refused += 1
    assert 100 < refused < 550
