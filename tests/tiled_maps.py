"""Pieces of Tiled maps, for tests to put together."""

import json

GIDS = [1, 0, 0, 0, 0, 0, 2 | 1 << 31, 0, 0, 0, 0, 0]
WALLS = "#...\n..#.\n...."


def layer(name, gids=GIDS, inside=""):
    return f'<layer name="{name}">{inside}<data encoding="csv">\n{",".join(map(str, gids))}\n</data></layer>'


def objects(name, *items):
    return f'<objectgroup name="{name}">{"".join(items)}</objectgroup>'


def item(attributes, inside="", **values):
    return f"<object {attributes}>{properties(**values)}{inside}</object>"


def properties(**values):
    rows = (
        f'<property name="{key}" type="{kind}" value="{value}"/>' for key, (kind, value) in values.items()
    )
    return f"<properties>{''.join(rows)}</properties>"


def tileset(*tiles):
    return f'<tileset firstgid="1" tilewidth="16" tileheight="16">{"".join(tiles)}</tileset>'


def as_json(folder, layers, **fields):
    path = folder / "map.tmj"
    path.write_text(
        json.dumps({"width": 4, "height": 3, "tilewidth": 16, "tileheight": 16, "layers": layers} | fields)
    )
    return path
