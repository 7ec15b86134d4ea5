import base64
import gzip
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
import zstandard
from msgspec import Struct
from tiled_maps import GIDS, WALLS, as_json, item, layer, objects, properties, tileset

import btstealth
from btstealth import InputError
from btstealth.formats import levels
from btstealth.formats.levels import load_level
from btstealth.formats.scenario import Scenario

REAL = Path(__file__).parents[3] / "shared" / "data" / "tiled"
needs_real_maps = pytest.mark.skipif(not REAL.is_dir(), reason="other people's maps are not here")
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def read_map(path):
    return levels.read_map(path, Scenario)


def packed(compression, gids=GIDS):
    return base64.b64encode(PACKERS[compression](np.array(gids, "<u4").tobytes())).decode()


@pytest.mark.parametrize("compression", PACKERS)
def test_every_compression_in_both_syntaxes(tmx, tmp_path, compression):
    data = f'<data encoding="base64" compression="{compression}">\n  {packed(compression)}\n</data>'
    assert load_level(tmx(f'<layer name="Walls">{data}</layer>')).to_text() == WALLS
    fields = {"name": "Walls", "encoding": "base64", "compression": compression, "data": packed(compression)}
    assert load_level(as_json(tmp_path, [fields])).to_text() == WALLS


BOXES = item('x="0" y="0" width="16" height="16"'), item('x="32" y="16" width="16" height="16"')
SHAPE = objects("", item('x="0" y="0" width="16" height="16"'))
GROUND = [gid or 3 for gid in GIDS]
YES = properties(collides=("bool", "true"))
CONVENTIONS = {
    "csv": layer("walls"),
    "xml tiles": '<layer name="walls"><data>'
    + "".join(f'<tile gid="{gid}"/>' for gid in GIDS)
    + "</data></layer>",
    "collision layer": layer("ground", [3] * 12) + layer("CollisionLayer"),
    "blocking": layer("a_blocking") + layer("walls_nonblocking", [1] * 12) + layer("No collision", [1] * 12),
    "layer property": layer("rocks", inside=YES),
    "group": f'<group name="Collisions"><group name="inner">{layer("rocks")}</group></group>',
    "offsets": f'<group offsetx="16">{layer("walls").replace("name=", """offsetx="-15" name=""")}</group>',
    "two layers": layer("walls", [1] + [0] * 11) + layer("obstacles", [0, *GIDS[1:]]),
    "object layer": objects("Collisions", *BOXES),
    "named objects": objects(
        "Obstacles",
        *(box.replace("x=", 'name="wall" x=') for box in BOXES),
        item('name="hero" width="64" height="9"'),
    ),
    "object class": objects(
        "things", BOXES[0].replace("x=", 'class="Wall" x='), BOXES[1].replace("x=", 'type="solid" x=')
    ),
    "picture of walls": layer("walls", [1] + [0] * 11) + objects("collision", *BOXES),
    "tile property": tileset(f'<tile id="0">{YES}</tile>', '<tile id="1" class="wall"/>')
    + layer("ground", GROUND),
    "tile shapes": tileset(*(f'<tile id="{number}">{SHAPE}</tile>' for number in (0, 1)))
    + layer("ground", GROUND),
    "tile objects": objects(
        "walls", *(item(f'gid="1" x="{x}" y="{y}" width="16" height="16"') for x, y in ((0, 16), (32, 32)))
    ),
    "map property": properties(walls=("string", "rocks")) + layer("rocks"),
}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_walls_by_convention(tmx, convention):
    assert load_level(tmx(CONVENTIONS[convention])).to_text() == WALLS


@pytest.mark.parametrize(
    ("shape", "text"),
    [
        (item('x="16" y="14" width="32" height="3"'), ".##.\n....\n...."),
        (item('x="32" y="0" width="32" height="16" rotation="90"'), ".#..\n.#..\n...."),
        (item('x="8" y="8"', '<polyline points="0,0 32,0 32,32"/>'), "###.\n..#.\n..#."),
        (item('x="0" y="0"', '<polygon points="0,0 48,0 0,48"/>'), "###.\n##..\n#..."),
        (item('x="0" y="0"', '<polygon points="0,0 48,0 48,48 32,48 32,16 0,16"/>'), "###.\n..#.\n..#."),
        (item('x="4" y="4" width="40" height="40"', "<ellipse/>"), "###.\n###.\n###."),
        (
            item('x="-900000" y="-900000"', '<polygon points="0,0 900016,0 900016,9e6 5,9e6"/>'),
            "#...\n#...\n#...",
        ),
    ],
)
def test_the_tiles_that_a_shape_covers(tmx, shape, text):
    assert load_level(tmx(objects("dark", shape)), walls=[]).to_text() == text.replace("#", ",")


@pytest.mark.parametrize(
    ("flips", "text"), [(0, "....\n#...\n...."), (1 << 31, "....\n.#..\n...."), (1 << 30, "#...\n....\n....")]
)
def test_a_big_tile_s_shape_follows_its_flips(tmx, flips, text):
    trunk = objects("", item('x="0" y="16" width="16" height="16"'))
    tree = tileset(f'<tile id="0"><image width="32" height="32" source="no.png"/>{trunk}</tile>')
    assert load_level(tmx(tree + layer("trees", [0, 0, 0, 0, 1 | flips] + [0] * 7))).to_text() == text
    as_object = objects("trees", item(f'gid="{1 | flips}" x="0" y="32" width="32" height="32"'))
    assert load_level(tmx(tree + as_object)).to_text() == text


def test_an_infinite_map_keeps_its_pixels(tmp_path):
    chunks = [
        {"x": x, "y": -1, "width": 2, "height": 2, "data": data}
        for x, data in ((-2, [0, 1, 0, 0]), (0, [0, 0, 0, 1]), (64, [0] * 4))
    ]
    level = load_level(as_json(tmp_path, [{"name": "walls", "chunks": chunks}], infinite=True))
    assert level.to_text() == "#..\n..#" and level.to_pixels((0, 0)) == (-8, -8)


def test_external_tilesets_and_templates_in_the_other_syntax(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/set.tsx").write_text(
        '<tileset objectalignment="topleft"><tile id="4" type="wall"/></tileset>'
    )
    (tmp_path / "art/crate.tx").write_text(
        '<template><tileset firstgid="1" source="set.tsx"/>'
        '<object gid="5" width="16" height="16"/></template>'
    )
    layers = [
        {"name": "ground", "data": [14] + [0] * 11},
        {"name": "things", "objects": [{"template": "art/crate.tx", "x": 32, "y": 16}]},
    ]
    path = as_json(tmp_path, layers, tilesets=[{"firstgid": 10, "source": "art/set.tsx"}])
    assert load_level(path).to_text() == WALLS
    (tmp_path / "art/set.tsx").unlink()
    with pytest.raises(InputError, match=r"tileset 'art/set\.tsx' is missing"):
        load_level(path)


HALF_COVERED = layer("walls") + objects("collision", BOXES[0])


@pytest.mark.parametrize(
    ("body", "extra", "walls", "message"),
    [
        (
            HALF_COVERED,
            "",
            None,
            r"cannot tell.*'collision' \(object layer.*'walls' \(tile layer, 2 tiles\).*walls=\[",
        ),
        (CONVENTIONS["tile shapes"] + objects("collision", BOXES[0]), "", None, "cannot tell.*'tile-shapes'"),
        (layer("Tile Layer 1"), "", None, "nothing is marked as walls. It has 'Tile Layer 1'"),
        (layer("ground", [1] * 12), "", ["ground"], "no floor is left when the walls are 'ground'"),
        (layer("rocks"), "", ["rock"], "did you mean 'rocks'"),
        (layer("walls"), 'orientation="isometric"', None, "is 'isometric'"),
        (layer("walls"), 'orientation="hexagonal"', None, "is 'hexagonal'"),
        (layer("walls", [1, 2]), "", None, "layer 'walls': its tile data is damaged"),
        ("\n<layer>", "", None, r"TMX:3:\d+: not valid XML"),
        ("<group>" * 3000 + "</group>" * 3000, "", None, "nested too deeply"),
        (objects("walls", item('id="7" x="nan"')), "", None, "object 7"),
    ],
    ids=range(11),
)
def test_a_refusal_says_what_to_do(tmx, body, extra, walls, message):
    with pytest.raises(InputError, match=message):
        load_level(tmx(body, extra=extra), walls)


def test_a_choice_settles_it(tmx):
    assert load_level(tmx(HALF_COVERED), ["Walls"]).to_text() == WALLS
    assert load_level(tmx(HALF_COVERED), ["collision"]).walkable.sum() == 11
    assert load_level(tmx(HALF_COVERED), []).walkable.all()
    assert load_level(tmx(layer("")), ["unnamed"]).to_text() == WALLS


@pytest.mark.parametrize("compression", ["zlib", "zstd"])
def test_sizes_are_refused_before_they_are_unpacked(tmx, compression, monkeypatch):
    monkeypatch.setattr("btstealth.formats.model.parts.MAX_TILES_IN_ALL_LAYERS", 2**21)
    bomb = (
        f'<data encoding="base64" compression="{compression}">{packed(compression, np.zeros(2**20))}</data>'
    )
    with pytest.raises(InputError, match="does not hold the 4 by 3"):
        load_level(tmx(f'<layer name="walls">{bomb}</layer>'))
    with pytest.raises(InputError, match="each side"):
        load_level(tmx("", (10**8, 10**8)))
    with pytest.raises(InputError, match="tiles in all"):
        load_level(tmx(f'<layer name="walls">{bomb}</layer>' * 3, (1024, 1024)))


SCENE = (
    properties(seed=("int", 7), music=("string", "calm"))
    + layer("walls", [0, 0, 0, 1, 0, 0] * 3)
    + layer("dark", [0, 0, 1, 1, 0, 0] + [0] * 12)
    + objects(
        "cast",
        item('id="1" name="gate" class="door" x="48" y="16" width="16" height="16"', locked=("bool", "true")),
        item('id="2" x="8" y="8"', '<polyline points="0,0 0,32 80,32"/>'),
        item(
            'id="3" name="Zoé" type="guard" x="9" y="7" rotation="90"',
            route=("object", 2),
            keys=("string", "gate"),
            view_range=("float", 5),
            hp=("int", 3),
        ),
        item('id="4" name="guard" x="24" y="24"', order=("string", "walk"), **{"order.to": ("object", 6)}),
        item(
            'id="5" name="thief" class="Intruder" x="88" y="8"',
            '<polyline points="0,0 -16,0"/>',
            wait=("float", 2),
        ),
        item('id="6" class="lamp" x="8" y="8" width="64" height="64"', "<ellipse/>"),
    )
)


def test_a_tiled_file_is_a_whole_scenario(tmx):
    level, drawn = read_map(tmx(SCENE, (6, 3)))
    assert level.to_text() == "..,#..\n...L..\n...#.."
    patrol = {"type": "patrol", "route": [[0, 0], [0, 2], [5, 2]]}
    assert drawn == {
        "seed": 7,
        "guards": [
            {"name": "Zoé", "at": [0, 0], "facing": 90, "view_range": 5, "keys": [[3, 1]], "order": patrol},
            {"at": [1, 1], "order": {"type": "walk", "to": [2, 2]}},
        ],
        "intruders": [
            {"name": "thief", "at": [5, 0], "script": [{"wait": 2}, {"walk": [5, 0]}, {"walk": [4, 0]}]}
        ],
        "lamps": [{"at": [2, 2], "radius": 2}],
    }
    world = btstealth.load(tmx(SCENE, (6, 3)))
    assert "door_opened" in [event.kind for event in world.step(300)]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (
            "view_range",
            "view_rang",
            "object 3 'Zoé': unknown property 'view_rang'; did you mean 'view_range'",
        ),
        ('value="gate"', 'value="gat"', "'keys': no objects are called 'gat'; did you mean 'gate'"),
    ],
)
def test_a_slip_in_an_object_is_named(tmx, right, wrong, message):
    with pytest.raises(InputError, match=message):
        read_map(tmx(SCENE.replace(right, wrong), (6, 3)))


def test_any_key_of_any_scenario_can_be_drawn(tmx):
    class Dog(Struct):
        at: tuple[float, float]
        senses: list[str] = []
        master: str | None = None
        tricks: list[dict[str, int]] = []

    class Kennels(Struct):
        weather: str = "dry"
        guard_dogs: list[Dog] = []

    values = {"senses": ("string", "scent, fear"), "master": ("object", 2), "tricks": ("string", "[{sit=2}]")}
    dog = item('id="1" class="GuardDog" x="24" y="8"', **values)
    body = properties(weather=("string", "wet")) + layer("walls") + objects("", dog, item('id="2" name="Al"'))
    assert levels.read_map(tmx(body), Kennels)[1] == {
        "weather": "wet",
        "guard_dogs": [{"at": [1, 0], "senses": ["scent", "fear"], "master": "Al", "tricks": [{"sit": 2}]}],
    }


@needs_real_maps
def test_every_real_map_loads_or_says_how_to():
    paths = [
        path
        for path in REAL.rglob("*")
        if path.suffix in (".tmx", ".tmj", ".json")
        and "tileset" not in str(path.relative_to(REAL)).replace("external_tileset", "")
    ]
    assert len(paths) == 19
    for path in paths:
        try:
            assert read_map(path)[0].walkable.any()
        except InputError as error:
            assert "Choose with walls=" in str(error)
            assert load_level(path, walls=[]).walkable.any()
    encoded = [path for path in paths if re.fullmatch("tiled_(csv|base64(_[a-z]+)?)", path.stem)]
    assert len(encoded) == 5 and len({load_level(path, ["Tile Layer 1"]).to_text() for path in encoded}) == 1


@needs_real_maps
@pytest.mark.parametrize(
    ("name", "walls"),
    [
        ("kidscancode/level1.tmx", ["wall"]),
        ("kidscancode/level1.tmx", ["Obstacles"]),
        ("community-rpg/maps/farmhouse.json", ["walls_blocking", "furniture_blocking"]),
        ("community-rpg/maps/dungeon_lvl_three_maze.json", ["walls_blocking"]),
    ],
)
def test_real_games_get_the_walls_that_they_collide_with(name, walls):
    path = REAL / "games" / name
    assert load_level(path).to_text() == load_level(path, walls).to_text()


@needs_real_maps
@pytest.mark.parametrize(
    ("name", "post"),
    [
        ("kidscancode/level1.tmx", (9, 10)),
        ("community-rpg/maps/farmhouse.json", (3, 6)),
        ("community-rpg/maps/dungeon_lvl_three_maze.json", (30, 17)),
    ],
)
def test_guards_patrol_and_chase_on_real_game_levels(name, post):
    world = btstealth.load(REAL / "games" / name)
    tiles = world.level.reachable(post, 14)[0].tolist()
    world.add_guard(
        "g", at=tiles[0], order={"type": "patrol", "route": [tiles[0], tiles[-1]]}, brain="classic"
    )
    world.add_intruder("thief", at=tiles[-1])
    events = []
    for _ in range(30 * 15):
        events += world.step()
        assert world.level.is_walkable(world.guards["g"].position)
    assert {"spotted", "caught"} <= {event.kind for event in events}


def test_a_plain_rectangle_in_a_layer_of_glass_replaces_the_wall(tmx):
    pane = item('id="1" x="32" y="16" width="16" height="16"')
    assert load_level(tmx(layer("walls") + objects("Glass", pane))).to_text() == "#...\n..=.\n...."


def test_a_fault_in_a_drawn_guard_names_its_object(tmx):
    guard = item('id="1" name="Finch" class="guard" x="8" y="8"', "<point/>")
    with pytest.raises(InputError, match=r"the map's guard 'Finch'\.at: \(0, 0\) is in a wall"):
        btstealth.load(tmx(layer("walls") + objects("cast", guard)))


def test_links_events_and_settings_are_drawn_and_the_game_s_own_are_left(tmx):
    stair = item('class="link" x="24" y="8"', '<polyline points="0,0 32,32"/>', length=("float", 0.5))
    bang = item(
        'name="bang" class="event"',
        time=("float", 0.1),
        **{"noise.at": ("object", 9), "noise.radius": ("int", 9)},
    )
    own = item('id="9" name="Link" x="24" y="40"'), item('class="event"', script=("string", "intro"))
    cast = objects("", stair, bang, *own, item('class="guard" name="g" x="8" y="24"'))
    body = properties(difficulty=("string", "hard"), trees=("int", 30)) + layer("walls") + cast
    world = btstealth.load(tmx(body))
    assert world.level.links_from((1, 0)) == [(3, 2)] and world.guards["g"].profile.difficulty == "hard"
    assert "heard" in [event.kind for event in world.step(9)]
    with pytest.raises(InputError, match=r"the map's link with between = \[\[0, 0\], \[2, 2\]\].*in a wall"):
        btstealth.load(tmx(body.replace('x="24" y="8"', 'x="8" y="8"')))


def test_a_waypoint_says_what_to_do_at_its_corner(tmx):
    line = '<polyline points="0,0 0,16 48,16"/>'
    guard = item('class="guard" name="g" x="8" y="24"', line, **{"order.mode": ("string", "ping_pong")})
    stop = item('class="waypoint" x="3" y="44" rotation="270"', wait=("float", 2))
    world = btstealth.load(tmx(layer("walls") + objects("", guard, stop)))
    route = [[0, 1], {"at": [0, 2], "wait": 2, "facing": 270}, [3, 2]]
    order = read_map(world.source)[1]["guards"][0]["order"]
    assert order == {"type": "patrol", "route": route, "mode": "ping_pong"}
    world.step(90)
    assert (*world.guards["g"].position, world.guards["g"].facing) == pytest.approx((0, 2, 270), abs=0.1)


def test_zones_panels_cameras_and_factions_are_drawn(tmx):
    staff = {"allowed": ("string", "guards, staff")}
    cast = objects(
        "cast",
        item('class="zone" name="vault" x="16" width="32" height="32"', **staff),
        item('class="zone" name="vault" x="48" width="16" height="16"', **staff),
        item('name="Alarm panel" x="8" y="40"'),
        item('class="hostility" x="0"', between=("string", "guards, bandits")),
        item(
            'class="stimulus" x="24" y="40"', kind=("string", "scent"), radius=("int", 3), seconds=("int", 9)
        ),
        item(
            'class="guard" name="eye" x="8" y="8" rotation="90"',
            brain=("string", "camera"),
            fixed=("bool", "true"),
        ),
        item(
            'class="guard" name="rex" x="56" y="40"',
            senses=("string", "scent"),
            faction=("string", "bandits"),
        ),
        item('class="intruder" name="t" x="56" y="8"', visibility=("float", 0.5), crouched=("bool", "true")),
    )
    path = tmx(layer("walls") + cast + objects("Zones", item('x="0" width="9" height="9"')))
    drawn = read_map(path)[1]
    tiles = [[1, 0], [2, 0], [1, 1], [2, 1], [3, 0]]
    assert drawn["zones"] == [{"name": "vault", "tiles": tiles, "allowed": ["guards", "staff"]}]
    assert drawn["alarm_panels"] == [{"at": [0, 2]}] and drawn["hostilities"] == [
        {"between": ["guards", "bandits"]}
    ]
    assert drawn["stimuli"] == [{"at": [1, 2], "kind": "scent", "radius": 3, "seconds": 9}]
    world = btstealth.load(path)
    eye, rex, thief = world.guards["eye"], world.guards["rex"], world.intruders["t"]
    assert (eye.position, eye.facing, eye.profile.fixed) == ((0, 0), 90, True)
    assert (rex.profile.senses, rex.profile.faction, thief.visibility, thief.crouched) == (
        ["scent"],
        "bandits",
        0.5,
        True,
    )
