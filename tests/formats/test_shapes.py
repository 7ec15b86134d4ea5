"""Shapes reach the level as they were drawn."""

from pathlib import Path

import numpy as np
import pytest
from tiled_maps import item, layer, objects, tileset

import btstealth
from btstealth import InputError, Tile, load_level
from btstealth.formats.levels import read_model
from btstealth.level import Obstacle
from btstealth.testing.sweeps.plan import make_plan

REAL = Path(__file__).parents[3] / "shared" / "data" / "tiled" / "games" / "kidscancode" / "level1.tmx"
FENCE = item('x="0" y="46" width="112" height="4"')
LINE = item('x="0" y="48"', '<polyline points="0,0 112,0 112,8"/>')


@pytest.mark.parametrize(
    ("shape", "obstacle"),
    [
        (item('x="20" y="8" width="8" height="4"'), Obstacle(((0.75, 0), (1.25, 0.25)), "rectangle")),
        (item('x="16" y="0" height="32"'), Obstacle(((0.5, -0.5), (0.5, 1.5)), "line")),
        (item('x="8" y="8"', '<polygon points="0,0 32,0 0,16"/>'), Obstacle(((0, 0), (2, 0), (0, 1)))),
        (
            item('x="8" y="8"', '<polyline points="0,0 32,0 0,16"/>'),
            Obstacle(((0, 0), (2, 0), (0, 1)), "line"),
        ),
        (item('x="40" y="8"', '<polyline points="0,0 -32,16"/>'), Obstacle(((0, 1), (2, 0)), "line")),
    ],
)
def test_a_shape_is_exact(tmx, shape, obstacle):
    level = load_level(tmx(objects("walls", shape)))
    assert list(level.obstacles.values()) == [obstacle] and (level.tiles == Tile.FLOOR).all()


def test_shapes_that_are_whole_tiles_stay_tiles(tmx):
    corner = item("", '<polygon points="0,0 48,0 48,48 32,48 32,16 0,16"/>')
    level = load_level(tmx(objects("walls", corner, item('x="0.0001" y="32" width="16" height="16"'))))
    assert level.to_text() == "###.\n..#.\n#.#." and not level.obstacles


def test_each_tile_has_its_collision_shape_flipped_and_offset(tmx):
    post = tileset(
        *(f'<tile id="{n}">{objects("", item("""width="4" height="8" """))}</tile>' for n in (0, 1))
    )
    level = load_level(tmx(post + layer("ground").replace("name=", 'offsety="4" name=')))
    assert [it.points for it in level.obstacles.values()] == [
        ((-0.5, -0.25), (-0.25, 0.25)),
        ((2.25, 0.75), (2.5, 1.25)),
    ]


@pytest.mark.parametrize(
    "walls",
    [
        FENCE,
        LINE,
        item('x="-2" y="46" width="120" height="20"'),
        item('x="0" y="46" width="45" height="4"') + item('x="67" y="46" width="45" height="4"'),
        item("", '<polygon points="0,50 112,50 112,60 0,62"/>'),
    ],
    ids=["thin", "line", "sloppy", "gap", "polygon"],
)
def test_a_door_opens_a_shape_and_seals_it(tmx, walls):
    door = item('class="door" x="46" y="46" width="20" height="4"')
    level = load_level(tmx(objects("walls", walls, door), (7, 6)))
    assert list(level.doors) == [(3, 3)] and level.route((0, 0), (0, 5)) is not None
    assert level.route((0, 0), (0, 5), closed=[(3, 3)]) is None
    assert not any(level.line_of_sight((x, 0), (x, 5)) for x in np.arange(0, 6, 0.05))
    level.set_door((3, 3), btstealth.Door.OPEN)
    assert level.line_of_sight((3, 0), (3, 5))


def test_too_many_shapes_are_rounded_and_that_is_reported(tmx):
    post = tileset(f'<tile id="0">{objects("", item("""x="1" y="1" width="14" height="14" """))}</tile>')
    level = load_level(tmx(post + layer("ground", [1, 1, 0] * 30_000), (300, 300)))
    assert not level.obstacles and level.walkable.sum() == 30_000
    assert level.source.notes[-1].startswith("Rounded to whole tiles: 60,000 shapes")


def test_low_cover(tmx):
    crates = (
        item('class="LowCover" x="16" y="36" width="24" height="8"'),
        item('class="low cover" x="56" y="8"'),
    )
    hedge = item('x="16" y="0" width="16" height="16"', low=("bool", "true"))
    level = load_level(
        tmx(
            objects("walls", item('width="16" height="16"'), hedge, *crates)
            + layer("low_cover", [0] * 11 + [1])
        )
    )
    assert level.to_text() == "#_._\n....\n..._"
    assert list(level.obstacles.values()) == [Obstacle(((0.5, 1.75), (2, 2.25)), "rectangle", low=True)]


def test_a_guard_stays_on_its_side_of_a_thin_wall(tmx):
    wall = item('x="0" y="36" width="64" height="0"')
    guards = item('class="guard" name="near" x="8" y="33"'), item('class="guard" name="far" x="41" y="7"')
    world = btstealth.load(tmx(objects("walls", wall, *guards), (4, 5)))
    world.step(30)
    assert world.guards["far"].position == (2, 0) and world.guards["near"].position[1] < 1.75


def test_a_scenario_has_obstacles_and_a_sweep_keeps_them_with_the_map_s(tmx, tmp_path):
    path, own = (
        tmp_path / "s.toml",
        'obstacles = [{ points = [[1, 0], [2, 1]], shape = "ellipse", low = true }]',
    )
    path.write_text(f'map = "{tmx(objects("walls", FENCE), (7, 6)).name}"\n{own}', "utf-8")
    world = btstealth.load(path)
    assert [(it.shape, it.low) for it in world.level.obstacles.values()] == [
        ("rectangle", False),
        ("ellipse", True),
    ]
    plan = make_plan(world, (), None, 1, 1, False)
    assert plan.load(plan.scenario).level.obstacles == world.level.obstacles
    path.write_text('grid = "..."\n[[obstacles]]\npoints = [[1, 0]]')
    with pytest.raises(InputError, match=r"s\.toml:2: obstacles\[0\]: an obstacle is two or more"):
        btstealth.load(path)


@pytest.mark.skipif(not REAL.exists(), reason="other people's maps are not here")
def test_sight_on_a_real_level_agrees_with_its_rectangles():
    level, rng = load_level(REAL), np.random.default_rng(0)
    walls = [
        it.outline.points - 0.5
        for layer in read_model(REAL).layers
        for it in layer.objects
        if it.name == "wall"
    ]
    low, high = np.array([it.min(0) for it in walls]), np.array([it.max(0) for it in walls])
    starts = rng.uniform(0, (49, 29), (3000, 2))
    agreed = []
    for a, b in zip(starts, np.clip(starts + rng.uniform(-8, 8, starts.shape), 0, (49, 29)), strict=True):
        if not any(((low < end) & (end < high)).all(1).any() for end in (a, b)):
            enters, leaves = np.sort([(low - a) / (b - a), (high - a) / (b - a)], 0)
            is_hidden = (np.maximum(enters.max(1), 0) < np.minimum(leaves.min(1), 1)).any()
            agreed.append(level.line_of_sight(a, b) != is_hidden)
    assert len(walls) == 58 and len(agreed) > 2000 and np.mean(agreed) >= 0.995
