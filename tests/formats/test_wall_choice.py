"""No silent guess about walls: what is unclear is refused, and the rest is reported."""

import pytest
from tiled_maps import GIDS, WALLS, item, layer, objects, properties, tileset
from typer.testing import CliRunner

from btstealth import InputError, load_level
from btstealth.cli.app import app

CORNER = [0] * 11 + [1]
SOLID = tileset(f'<tile id="0">{properties(collides=("bool", "true"))}</tile>', '<tile id="1" class="wall"/>')
SHAPED = tileset(
    *(f'<tile id="{n}">{objects("", item("""width="16" height="16" """))}</tile>' for n in (0, 1))
)


@pytest.mark.parametrize(
    ("body", "candidates"),
    [
        (layer("Water", CORNER) + layer("collision"), "'collision'.*'Water'"),
        (
            layer("walls") + layer("trees", [0, 1] + [0] * 10) + layer("lava", CORNER),
            "'walls'.*'lava'.*'trees'",
        ),
        (layer("Wall", CORNER) + layer("collision"), "'collision'.*'Wall'"),
        (SOLID + layer("Wall", [0] * 11 + [3]) + layer("world"), "'collides'.*'Wall'"),
        (SOLID + layer("world") + layer("Foreground", CORNER), "in layer 'world'.*in layer 'Foreground'"),
        ("".join(layer(f"wall part {n}", CORNER) for n in range(40)), "'wall part 0'.*'wall part 39'"),
    ],
    ids=range(6),
)
def test_every_candidate_is_named(tmx, body, candidates):
    with pytest.raises(InputError, match=f"cannot tell which of these are walls: .*{candidates}"):
        load_level(tmx(body))


@pytest.mark.parametrize(
    ("body", "note"),
    [
        (
            SOLID + layer("World") + layer("Above Player", CORNER),
            "'Above Player', 1 tile): drawn above the player",
        ),
        (SHAPED + layer("ground") + layer("Roofs", CORNER), "Left: 'Roofs' (tile layer, 1 tile)"),
        (SOLID + layer("Foreground"), "(tiles in layer 'Foreground', 2 tiles): labelled as walls"),
        (layer("sea", [1] * 12) + layer("land", [1] * 12) + layer("collision"), "Left: 'sea'"),
        (layer("water") + layer("collision"), "Left: 'water' (tile layer, 2 tiles): it lies wholly on walls"),
        (layer("collision") + layer("trees", CORNER), "Left: 'trees' (tile layer, 1 tile): not marked"),
    ],
    ids=range(6),
)
def test_what_is_clear_is_taken_and_explained(tmx, body, note):
    level = load_level(tmx(body))
    assert level.to_text() == WALLS and note in "\n".join(level.source.notes)


@pytest.mark.parametrize(
    "empty", [layer("c", [0] * 12), objects("c", item('x="-90" width="16" height="16"'))]
)
def test_a_choice_that_yields_no_wall_is_refused(tmx, empty):
    with pytest.raises(InputError, match=r"there is no wall in 'c'.*It has 'rocks'.*walls=\[\] means none"):
        load_level(tmx(empty + layer("rocks")), ["c"])
    assert load_level(tmx(empty + layer("rocks")), ["c", "rocks"]).to_text() == WALLS


def test_check_says_what_was_taken_and_what_was_left(tmx):
    path = tmx(layer("floor", [1] * 12) + layer("Collision", GIDS))
    assert CliRunner().invoke(app, ["check", str(path)]).output.splitlines() == [
        f"{path}: Taken for walls: 'Collision' (tile layer, 2 tiles): marked as blocking",
        f"{path}: Left: 'floor' (tile layer, 12 tiles): not marked",
        "No faults found.",
    ]
