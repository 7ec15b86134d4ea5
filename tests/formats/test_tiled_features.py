"""Where Tiled draws a tile, and what a property is once its class and project are applied."""

import json

import numpy as np
import pytest
from tiled_maps import WALLS, as_json, item, layer, objects, properties, tileset

import btstealth
from btstealth import InputError, Tile, load_level
from btstealth.formats.levels import read_map
from btstealth.formats.scenario import Scenario


def box(side):
    return objects("", item(f'width="{side}" height="{side}"'))


def tiles(side, attributes="", inside=""):
    return f'<tileset firstgid="1" tilewidth="{side}" tileheight="{side}" {attributes}>{inside}</tileset>'


def at_2_3(name, gid=1):
    return layer(name, [gid if number == 3 * 8 + 2 else 0 for number in range(64)])


def stamp(attributes):
    return objects("things", item(f'gid="1" x="32" y="64" {attributes}'))


WALL = '<tile id="0" type="wall"/>'
TALL = '<tileset firstgid="1" tilewidth="16" tileheight="48"/>'
ATLAS = '<image source="atlas.png" width="64" height="64"/>'
PLACES = {
    "oversized": (tiles(32) + at_2_3("collision"), (2, 2, 3, 3)),
    "undersized": (tiles(8) + at_2_3("collision"), (2, 3, 2, 3)),
    "tall": (TALL + at_2_3("collision"), (2, 1, 2, 3)),
    "tall and turned": (TALL + at_2_3("collision", 1 | 1 << 29), (2, 3, 4, 3)),
    "offset tile": (tiles(16, "", '<tileoffset x="-16" y="32"/>') + at_2_3("collision"), (1, 5, 1, 5)),
    "offset object": (tiles(32, "", f'<tileoffset x="32" y="16"/>{WALL}') + stamp(""), (4, 3, 5, 4)),
    "scaled offset": (
        tiles(16, "", f'<tileoffset x="16"/>{WALL}') + stamp('width="32" height="16"'),
        (4, 3, 5, 3),
    ),
    "no size": (tiles(32, "", WALL) + stamp(""), (2, 2, 3, 3)),
    "centred": (tiles(32, 'objectalignment="center"', WALL) + stamp(""), (1, 3, 2, 4)),
    "grid size": (
        tiles(64, 'tilerendersize="grid"', f'<tile id="0">{box(64)}</tile>') + at_2_3("x"),
        (2, 3, 2, 3),
    ),
    "cut from an atlas": (
        tiles(16, "", f'<tile id="0" x="16" y="16" width="16" height="16">{ATLAS}{box(16)}</tile>')
        + at_2_3("x"),
        (2, 3, 2, 3),
    ),
    "aspect kept": (
        tiles(16, 'fillmode="preserve-aspect-fit"', f'<tile id="0">{box(16)}</tile>')
        + stamp('width="96" height="32"'),
        (4, 2, 5, 3),
    ),
}


@pytest.mark.parametrize("case", PLACES)
def test_a_tile_blocks_where_tiled_draws_it(tmx, case):
    body, (left, top, right, bottom) = PLACES[case]
    expected = np.zeros((8, 8), bool)
    expected[top : bottom + 1, left : right + 1] = True
    assert ((load_level(tmx(body, (8, 8))).tiles == Tile.WALL) == expected).all()


def test_a_capsule_has_round_ends_and_straight_sides(tmx):
    level = load_level(
        tmx(objects("walls", item('x="16" y="16" width="256" height="128"', "<capsule/>")), (18, 10))
    )
    assert level.line_of_sight((0, 2), (2, 0)) and level.line_of_sight((17, 7), (15, 9))
    assert not any(level.is_walkable((x, y)) for x in range(5, 13) for y in (1, 8))


def test_json_from_before_tiled_1_2(tmp_path):
    old = {"firstgid": 1, "tiles": {"1": {"type": "wall"}}, "tileproperties": {"0": {"collides": True}}}
    ground = {"name": "ground", "data": [1, 3, 3, 3, 3, 3, 2, 3, 3, 3, 3, 3]}
    assert load_level(as_json(tmp_path, [ground], tilesets=[old])).to_text() == WALLS


def guard_in(path):
    return read_map(path, Scenario)[1]["guards"][0]


def scene(inside):
    return layer("walls") + objects(
        "things",
        item('id="1" class="door" name="a" x="16" width="16" height="16"'),
        item('id="2" class="door" name="b" x="32" width="32" height="16"'),
        item('id="3" x="56" y="40"'),
        f'<object id="4" class="Guard" x="8" y="24"><properties>{inside}</properties></object>',
    )


def listed(name, kind, *values):
    items = "".join(f'<item type="{kind}" value="{value}"/>' for value in values)
    return f'<property name="{name}" type="list">{items}</property>'


ORDER = properties(type=("string", "walk"), to=("object", 3))
SAID = {
    listed("keys", "object", 1, 0, 2): {"keys": [[1, 0], [2, 0], [3, 0]]},
    listed("keys", "string", "a"): {"keys": [[1, 0]]},
    listed("blackboard.codes", "int", 4, 2): {"blackboard": {"codes": [4, 2]}},
    listed("route", "object", 3, 1): {"order": {"type": "patrol", "route": [[3, 2], [1, 0]]}},
    '<property name="keys" value="[[1, 0]]"/>': {"keys": [[1, 0]]},
    '<property name="blackboard">{ mood = "dull" }\n</property>': {"blackboard": {"mood": "dull"}},
    f'<property name="order" type="class">{ORDER}</property>': {"order": {"type": "walk", "to": [3, 2]}},
    "".join(f'<property name="{key}" type="object" value="0"/>' for key in ("route", "keys", "order.to")): {},
    '<property name="order.angles" value="[45, 135]"/>': {"order": {"angles": [45, 135]}},
    '<property name="order_index" value="1"/><property name="patrol" value="yes"/>': {},
}


@pytest.mark.parametrize("said", SAID, ids=range(len(SAID)))
def test_each_type_of_property(tmx, said):
    assert guard_in(tmx(scene(said))) == {"at": [0, 1]} | SAID[said]


def member(name, kind, value, custom=""):
    return {"name": name, "type": kind, "value": value, "propertyType": custom}


TYPES = [
    {"name": "Mood", "type": "enum", "values": ["easy", "hard"], "storageType": "int"},
    {"name": "Errand", "members": [member("type", "string", "walk"), member("to", "object", 0)]},
    {"name": "door", "members": [member("locked", "bool", True)]},
    {"name": "Crate", "members": [member("collides", "bool", True)]},
    {"name": "Night", "members": [member("seed", "int", 9)]},
    {
        "name": "Guard",
        "members": [
            member("view_range", "float", 3),
            member("hearing", "float", 2),
            member("brain", "string", ""),
            member("route", "object", 0),
            member("difficulty", "int", 1, "Mood"),
        ],
    },
]


def write_project(folder, types=TYPES, name="game", **fields):
    (folder / f"{name}.tiled-project").write_text(json.dumps({"propertyTypes": types} | fields))


def test_classes_have_the_defaults_of_the_project_above_the_map(tmp_path):
    write_project(tmp_path)
    (tmp_path / "maps").mkdir()
    own = [
        {"name": "hearing", "type": "float", "value": 0.5},
        {"name": "order", "type": "class", "propertytype": "Errand", "value": {"to": 2}},
        {"name": "keys", "type": "list", "value": [{"type": "object", "value": 2}]},
    ]
    things = [
        {"id": 1, "type": "Guard", "name": "g", "x": 8, "y": 24, "properties": own},
        {"id": 2, "type": "door", "x": 48, "y": 32, "width": 16, "height": 16},
        {"id": 3, "type": "Crate", "x": 32, "y": 16, "width": 16, "height": 16},
    ]
    layers = [{"class": "Crate", "data": [1] + [0] * 11}, {"objects": things}]
    path = as_json(tmp_path / "maps", layers, **{"class": "Night"})
    level, drawn = read_map(path, Scenario)
    assert level.to_text() == "#...\n..#.\n...L" and drawn["seed"] == 9
    assert drawn["guards"][0]["order"] == {"type": "walk", "to": [3, 2]}
    spec = btstealth.load(path).guards["g"].profile
    assert (spec.view_range, spec.hearing, spec.brain, spec.difficulty) == (3, 0.5, "hunter", "hard")
    assert spec.keys == [(3, 2)]


@pytest.mark.parametrize("name", ["game.tiled-project", "GAME.TILED-PROJECT"])
def test_a_tile_has_its_class_s_defaults_under_its_own_properties(tmx, tmp_path, name):
    write_project(tmp_path)
    (tmp_path / "game.tiled-project").rename(tmp_path / name)
    soft = properties(collides=("bool", "false"))
    crates = tileset('<tile id="0" type="Crate"/>', f'<tile id="1" type="Crate">{soft}</tile>')
    assert load_level(tmx(crates + layer("ground"))).to_text() == "#...\n....\n...."


def test_the_object_types_file_of_an_older_project(tmx, tmp_path):
    write_project(tmp_path, [], objectTypesFile="types.xml")
    kind = '<objecttype name="Guard"><property name="view_range" type="float" default="3"/></objecttype>'
    (tmp_path / "types.xml").write_text(f"<objecttypes>{kind}</objecttypes>")
    assert guard_in(tmx(scene("")))["view_range"] == 3


def test_an_unclear_project_is_refused(tmx, tmp_path):
    path = tmx(scene(""))
    write_project(tmp_path, [{"name": "Guard", "members": [member("twin", "class", {}, "Guard")]}])
    with pytest.raises(InputError, match="'Guard' is nested too deeply or holds itself"):
        load_level(path)
    write_project(tmp_path, name="other")
    with pytest.raises(InputError, match=r"other\.tiled-project: it and game\.tiled-project define 'Guard'"):
        load_level(path)
    (tmp_path / "game.tiled-project").write_text("{")
    with pytest.raises(InputError, match=r"game\.tiled-project:1:2: not valid JSON"):
        load_level(path)
