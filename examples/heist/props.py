"""The game's own objects in the map. btstealth reads the walls, doors, lamps and characters."""

from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pygame

MAP = Path(__file__).with_name("gallery.tmx")
TILE = 40

Point = tuple[float, float]
Cell = tuple[int, int]


class Prop(NamedTuple):
    name: str
    look: str
    # In pixels.
    box: pygame.Rect

    @property
    def at(self) -> Point:
        return self.box.centerx / TILE - 0.5, self.box.centery / TILE - 0.5


@cache
def props(layer: str) -> list[Prop]:
    """The objects of a layer that have a `look` property."""
    return [
        Prop(
            each.get("name", ""),
            look.attrib["value"],
            pygame.Rect([round(float(each.get(key, 0))) for key in ("x", "y", "width", "height")]),
        )
        for each in ElementTree.parse(MAP).iterfind(f"objectgroup[@name='{layer}']/object")
        if (look := each.find("properties/property[@name='look']")) is not None
    ]
