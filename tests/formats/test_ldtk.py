import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import btstealth
from btstealth import InputError, load_level
from btstealth.cli.app import app
from btstealth.formats.levels import read_map
from btstealth.formats.scenario import Scenario
from btstealth.testing.sweeps.plan import make_plan

REAL = Path(__file__).parents[3] / "shared" / "data" / "ldtk"
GRID = [1, 0, 0, 1, 0, 0, 2, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 3]


def field(name, value, kind="String"):
    return {"__identifier": name, "__type": kind, "__value": value}


def entity(name, iid, x, y, *fields, **more):
    place = {"px": [16 * x, 16 * y], "__grid": [x, y], "width": 16, "height": 16}
    return {"__identifier": name, "iid": iid, "fieldInstances": fields} | place | more


def layer(name, kind, size=16, **fields):
    shape = {"__gridSize": size, "__cWid": 96 // size, "__cHei": 48 // size}
    return {"__identifier": name, "__type": kind} | shape | fields


def int_grid(name="Ground", grid=GRID, **fields):
    return layer(name, "IntGrid", layerDefUid=1, intGridCsv=grid, **fields)


def level(name, *layers, **fields):
    return {
        "identifier": name,
        "iid": f"id-{name}",
        "pxWid": 96,
        "pxHei": 48,
        "layerInstances": layers,
    } | fields


@pytest.fixture
def ldtk(tmp_path):
    def write(*levels, names=("walls", "Dark", "grass"), groups=(), **fields):
        values = [{"value": n, "identifier": name, "groupUid": n // 2} for n, name in enumerate(names, 1)]
        tilesets = [{"uid": 5, "tileGridSize": 16, "enumTags": [{"enumValueId": "Solid", "tileIds": [4]}]}]
        defs = {
            "layers": [{"uid": 1, "intGridValues": values, "intGridValuesGroups": groups}],
            "tilesets": tilesets,
        }
        (tmp_path / "Château.ldtk").write_text(
            json.dumps({"defs": defs, "levels": levels} | fields, indent=1)
        )
        return tmp_path / "Château.ldtk"

    return write


CAST = [
    entity("Door", "d", 3, 1, field("locked", True, "Bool")),
    entity(
        "Enemy",
        "g",
        1,
        0,
        field("Name", "Zoé"),
        field("viewRange", 5, "Float"),
        field("difficulty", "Hard", "LocalEnum.Difficulty"),
        field("squad", None),
        field("patrol", [{"cx": 1, "cy": 2}, {"cx": 5, "cy": 2}], "Array<Point>"),
        field("keys", [{"entityIid": "d"}, None], "Array<EntityRef>"),
        field("life", 10, "Int"),
        __tags=["guard"],
    ),
    entity(
        "Guard",
        "h",
        2,
        2,
        field("order", "Walk", "LocalEnum.Order"),
        field("order_to", {"entityIid": "l"}, "EntityRef"),
        field("blackboard_post", {"cx": 0, "cy": 2}, "Point"),
        px=[40, 48],
        height=40,
        __pivot=[0.5, 1],
    ),
    entity("Lamp", "l", 1, 1, field("radius", 2, "Int")),
    entity("Chest", "c", 5, 0, field("opens", {"entityIid": "elsewhere"}, "EntityRef")),
]
HALL = level(
    "Hall", layer("Cast", "Entities", entityInstances=CAST), int_grid(), fieldInstances=[field("seed", 7)]
)
CELLAR = level("Cellar", int_grid(grid=[0] * 17 + [1]))


def test_a_level_is_a_whole_scenario(ldtk):
    found, drawn = read_map(ldtk(HALL), Scenario)
    assert found.to_text() == "#..#..\n,..L..\n...#.." and found.tile_size == (16, 16)
    patrol = {"type": "patrol", "route": [[1, 0], [1, 2], [5, 2]]}
    assert drawn == {
        "seed": 7,
        "guards": [
            {
                "name": "Zoé",
                "at": [1, 0],
                "view_range": 5,
                "difficulty": "hard",
                "keys": [[3, 1]],
                "order": patrol,
            },
            {"at": [2, 2], "order": {"type": "walk", "to": [1, 1]}, "blackboard": {"post": [0, 2]}},
        ],
        "lamps": [{"at": [1, 1], "radius": 2}],
    }
    assert "door_opened" in [event.kind for event in btstealth.load(ldtk(HALL)).step(300)]


def test_choosing_a_level(ldtk):
    path = ldtk(worlds=[{"levels": [HALL]}, {"levels": [CELLAR]}])
    assert load_level(path).doors
    for name in ("Cellar", "cellar", "id-Cellar"):
        assert load_level(path, level=name).walkable.sum() == 17
    with pytest.raises(
        InputError, match=r"no level is called 'Celar'; did you mean 'Cellar'\?. It has 'Hall'"
    ):
        load_level(path, level="Celar")
    with pytest.raises(InputError, match="2 levels are called 'Hall'; give an iid"):
        load_level(ldtk(HALL, HALL), level="Hall")


def test_the_chosen_level_reaches_scenarios_commands_and_sweeps(ldtk, tmp_path):
    path = ldtk(CELLAR, HALL)
    (tmp_path / "s.toml").write_text(f'map = "{path.name}"\nlevel = "Hall"', "utf-8")
    assert "Zoé" in btstealth.load(tmp_path / "s.toml").guards
    assert "Zoé" in CliRunner().invoke(app, ["run", str(path), "--level", "Hall", "--seconds", "9"]).output
    plan = make_plan(btstealth.load(path, level="Hall"), (), None, 1, 1, False)
    assert "Zoé" in plan.load(plan.scenario).guards


def test_a_level_in_its_own_file(ldtk, tmp_path):
    project = ldtk(level("Cellar", layerInstances=None, externalRelPath="Château/Cellar.ldtkl"))
    with pytest.raises(InputError, match=r"its level 'Château/Cellar\.ldtkl' is missing"):
        load_level(project)
    (tmp_path / "Château").mkdir()
    (own := tmp_path / "Château/Cellar.ldtkl").write_text(json.dumps(CELLAR))
    assert load_level(project).walkable.sum() == load_level(own).walkable.sum() == 17


@pytest.mark.parametrize(
    ("name", "names", "walls", "count"),
    [
        ("Collisions", (None, None, None), None, 6),
        ("Collisions", ("stone", "floor", "door"), None, 4),
        ("Collisions", ("stone", "ladder", "dirt"), ["stone", "Dirt"], 5),
        ("Ground", ("a", "b", "c"), [1, 2], 5),
        ("Ground", ("a", "b", "c"), ["Ground"], 6),
    ],
)
def test_which_values_are_walls(ldtk, name, names, walls, count):
    assert (~load_level(ldtk(level("L", int_grid(name)), names=names), walls).walkable).sum() == count


@pytest.mark.parametrize(
    ("name", "names"), [("Collisions", ("walls", "ladder", "dirt")), ("Ground", ("walls", "water", "pit"))]
)
def test_unclear_values_are_all_named(ldtk, name, names):
    with pytest.raises(InputError, match="cannot tell") as refusal:
        load_level(ldtk(level("L", int_grid(name)), names=names))
    assert all(f"{value!r} (IntGrid value" in str(refusal.value) for value in names)


def test_a_layer_of_an_unknown_type_is_not_left_out_in_silence(ldtk):
    with pytest.raises(InputError, match=r"'Intgrid' - at `\$\[1\].__type`"):
        load_level(ldtk(level("L", int_grid(), layer("Collisions", "Intgrid"))))


def test_a_group_of_values_can_block(ldtk):
    path = ldtk(level("L", int_grid()), names="abc", groups=[{"uid": 1, "identifier": "Solid"}])
    assert load_level(path).to_text() == "......\n#.....\n.....#"


def test_tagged_tiles_block_under_others_but_automatic_ones_are_a_picture(ldtk):
    piled = [{"px": [16, 0], "t": 4}, {"px": [16, 0], "t": 1}, {"px": [32, 0], "t": 1}]
    props = layer("Props", "Tiles", __tilesetDefUid=5, gridTiles=piled, __pxTotalOffsetY=16)
    tops = layer("Walls", "AutoLayer", __tilesetDefUid=5, autoLayerTiles=[{"px": [0, 0], "t": 4}])
    assert load_level(ldtk(level("L", props, tops))).to_text() == "......\n.#....\n......"


def test_the_walls_grid_is_the_level_s(ldtk):
    fine = layer("Foliage", "IntGrid", 8, intGridCsv=[0, 0, 1, 1] + [0] * 68)
    cast = layer("Cast", "Entities", 8, entityInstances=[entity("Guard", "g", 5, 3)])
    found, drawn = read_map(ldtk(level("L", cast, fine, int_grid())), Scenario)
    assert found.to_text() == "#%.#..\n,..#..\n...#.." and drawn["guards"] == [{"at": [2, 1]}]


@pytest.mark.skipif(not REAL.is_dir(), reason="other people's maps are not here")
def test_ldtk_s_own_samples():
    found = load_level(REAL / "Typical_TopDown_example.ldtk")
    assert (found.width, found.height, (~found.walkable).sum()) == (32, 16, 200) and found.doors
    assert load_level(REAL / "Entities.ldtk").locked_doors
    apart = load_level(REAL / "SeparateLevelFiles.ldtk", level="World_Level_2")
    assert apart.to_text() == load_level(REAL / "SeparateLevelFiles/World_Level_2.ldtkl").to_text()
