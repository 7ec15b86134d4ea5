"""A map's own art under the debugger's layers."""

import json
from pathlib import Path

import pygame
import pytest
from btstealth.debugger.scene.map_art import WALL_OUTLINE, picture_of
from tiled_maps import item, layer, objects

from btstealth.formats.levels import read_model

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def write_map(body):
    """Its second tile is blue, with a red top left quarter and a green top right one."""
    sheet = pygame.Surface((36, 18))
    for colour, area in ((BLUE, (19, 1, 16, 16)), (RED, (19, 1, 8, 8)), (GREEN, (27, 1, 8, 8))):
        sheet.fill(colour, area)
    pygame.image.save(sheet, "sheet.png")
    sizes = 'tilewidth="16" tileheight="16"'
    tiles = f'<tileset firstgid="1" {sizes} margin="1" spacing="2"><image source="sheet.png"/></tileset>'
    Path("map.tmx").write_text(f'<map width="4" height="3" {sizes}>{tiles}{body}</map>')
    return Path("map.tmx")


def first_cell(path):
    picture = picture_of(read_model(path))
    return [tuple(picture.get_at(point)) for point in ((4, 4), (12, 4), (4, 12), (12, 12))]


def one_tile(gid):
    return layer("art", [gid] + [0] * 11)


@pytest.mark.parametrize(
    ("body", "quarters"),
    [
        (one_tile(2), [RED, GREEN, BLUE, BLUE]),
        (one_tile(2 | 1 << 31), [GREEN, RED, BLUE, BLUE]),
        (one_tile(2 | 1 << 29), [RED, BLUE, GREEN, BLUE]),
        (one_tile(2 | 1 << 29 | 1 << 31), [BLUE, RED, BLUE, GREEN]),
        (objects("art", item('gid="2" rotation="90"')), [BLUE, RED, BLUE, GREEN]),
        (one_tile(2).replace("name=", 'offsety="-8" name='), [BLUE, BLUE, CLEAR, CLEAR]),
        (one_tile(2) + one_tile(1).replace("name=", 'visible="0" name='), [RED, GREEN, BLUE, BLUE]),
    ],
    ids=range(7),
)
def test_tiles_are_drawn_as_tiled_draws_them(debug, body, quarters):
    assert first_cell(write_map(body)) == quarters


def test_ldtk_s_tiles_are_drawn(debug):
    write_map("")
    tiles = {"__tilesetDefUid": 1, "autoLayerTiles": [{"px": [0, 0], "src": [19, 1], "f": 2}]}
    layers = [{"__identifier": "Art", "__type": "AutoLayer", "__gridSize": 16} | tiles]
    level = {"identifier": "L", "pxWid": 32, "pxHei": 32, "layerInstances": layers}
    defs = {"tilesets": [{"uid": 1, "relPath": "sheet.png"}]}
    Path("w.ldtk").write_text(json.dumps({"defs": defs, "levels": [level]}))
    assert first_cell(Path("w.ldtk")) == [BLUE, BLUE, RED, GREEN]


def test_the_debugger_shows_the_art_and_says_what_it_took_for_walls(debug):
    user = debug(str(write_map(layer("floor", [2] * 12) + layer("collision"))))

    def colour(position):
        return user.surface.get_at(user.pixel(position))

    def is_outlined():
        return any(colour((2.5 + step / 100, 1))[:3] == WALL_OUTLINE for step in range(-3, 4))

    assert colour((0.75, 1.75)).r > 150 and is_outlined()
    user.click("walls")
    assert "Taken for walls: 'collision'" in user.text() and "Left: 'floor'" in user.text()
    user.click("toast/close", "layers", "Map art")
    user.press("escape")
    assert colour((0.75, 1.75)).r < 80 and not is_outlined()


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"not an image")])
def test_a_missing_image_is_no_error(debug, damage):
    path = write_map(layer("walls", [2] + [0] * 11))
    damage(Path("sheet.png"))
    assert picture_of(read_model(path)) is None and debug(str(path)).region("walls")
