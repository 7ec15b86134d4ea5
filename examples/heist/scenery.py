"""The parts of the level that never change, painted once."""

import random

import pygame
from pygame import Rect, Surface, draw

import btstealth
from btstealth import Tile

from .props import TILE, props
from .style import Colour, shade

FLOORS = {
    "grass": (74, 122, 78),
    "paving": (138, 136, 132),
    "boards": (158, 116, 78),
    "marble": (176, 172, 164),
    "carpet": (146, 54, 62),
    "steel": (118, 138, 156),
}
WALL, WOOD, LEAF, STONE = (9, 10, 17), (128, 88, 54), (40, 98, 66), (190, 194, 208)
WALL_EDGE, STRIPE = (96, 102, 140), (204, 84, 78)
BOOKS = [(150, 62, 62), (66, 104, 140), (176, 146, 76), (74, 122, 92)]


def tile_box(x: int, y: int) -> Rect:
    return Rect(x * TILE, y * TILE, TILE, TILE)


def paint_floor(world: btstealth.World) -> Surface:
    """Everything that light falls on."""
    level = world.level
    image, dice = Surface((level.width * TILE, level.height * TILE)), random.Random(1)
    for room in props("Rooms"):
        for box in _tiles_of(room.box):
            _floor_tile(image, box, room.look, dice)
        if room.look == "carpet":
            draw.rect(image, (196, 150, 84), room.box.inflate(-8, -8), 2)
    for zone in world.zones.values():
        for box in (tile_box(x, y) for x, y in zone.tiles):
            draw.line(image, STRIPE, box.bottomleft, box.topright, 2)
    for steps in props("Reinforcements"):
        for x in range(steps.box.x - 14, steps.box.x + 60, 8):
            image.fill(shade(STONE, 0.4), (x, steps.box.y - 16, 4, 32))
    for box in _boxes(level, Tile.WALL):
        image.fill((170, 170, 185), (box.x, box.bottom, TILE, 7), pygame.BLEND_MULT)
    return image


def paint_fixtures(level: btstealth.Level) -> Surface:
    """Everything that stands on the floor."""
    image, dice = Surface((level.width * TILE, level.height * TILE), pygame.SRCALPHA), random.Random(2)
    furniture = [(box, each.look) for each in props("Furniture (solid)") for box in _tiles_of(each.box)]
    walls = {box.topleft for box in _boxes(level, Tile.WALL)} - {box.topleft for box, _ in furniture}
    for x, y in walls:
        _wall(image, Rect(x, y, TILE, TILE), walls)
    for box, look in furniture:
        _furniture(image, box, look, dice)
    for box in _boxes(level, Tile.GLASS):
        draw.rect(image, (130, 200, 240, 80), box)
        draw.rect(image, (150, 210, 240, 170), box, 1)
        draw.line(image, (225, 245, 255, 170), (box.x + 9, box.y + 22), (box.x + 22, box.y + 9), 2)
    for box in _boxes(level, Tile.HIDING):
        _wardrobe(image, box.inflate(-4, -4))
    for box in _boxes(level, Tile.FOLIAGE):
        _bush(image, box, dice)
    _van(image, props("Getaway")[0].box.inflate(-10, -14))
    # Mostly clear, so run-length coding makes it cheap to draw.
    image.set_alpha(255, pygame.RLEACCEL)
    return image


def _boxes(level: btstealth.Level, kind: Tile) -> list[Rect]:
    return [tile_box(x, y) for y, x in zip(*(level.tiles == kind).nonzero(), strict=True)]


def _tiles_of(box: Rect) -> list[Rect]:
    return [
        Rect(x, y, TILE, TILE) for y in range(box.y, box.bottom, TILE) for x in range(box.x, box.right, TILE)
    ]


def _floor_tile(image: Surface, box: Rect, look: str, dice: random.Random) -> None:
    colour = FLOORS[look]
    chequer = 0.9 if look == "marble" and (box.x + box.y) // TILE % 2 else 1
    image.fill(shade(colour, chequer * dice.uniform(0.98, 1.02)), box)
    if look == "boards":
        for y in range(box.y, box.bottom, 10):
            image.fill(shade(colour, dice.uniform(0.93, 1.05)), (box.x, y, TILE, 9))
            image.fill(shade(colour, 0.82), (box.x, y + 9, TILE, 1))
    elif look == "grass":
        for _ in range(5):
            x, y = box.x + dice.randrange(TILE), box.y + dice.randrange(4, TILE)
            draw.line(image, shade(colour, 1.25), (x, y), (x + 1, y - 4))
    elif look != "carpet":
        draw.rect(image, shade(colour, 0.86), box, 1)


def _wall(image: Surface, box: Rect, walls: set[tuple[int, int]]) -> None:
    image.fill(WALL, box)
    edges = {
        (0, -TILE): ((box.x, box.y, TILE, 2), 1.0),
        (-TILE, 0): ((box.x, box.y, 2, TILE), 1.0),
        (TILE, 0): ((box.right - 2, box.y, 2, TILE), 1.0),
        (0, TILE): ((box.x, box.bottom - 11, TILE, 11), 0.7),
    }
    for (x, y), (edge, light) in edges.items():
        if (box.x + x, box.y + y) not in walls:
            image.fill(shade(WALL_EDGE, light), edge)


def _furniture(image: Surface, box: Rect, look: str, dice: random.Random) -> None:
    colour: Colour = shade(STONE, 0.5) if look == "statue" else shade(WOOD, 0.75)
    draw.rect(image, colour, box, border_radius=3)
    draw.rect(image, shade(colour, 0.6), box, 3, border_radius=3)
    if look == "statue":
        draw.ellipse(image, shade(STONE, 0.75), box.inflate(-12, -24))
        draw.circle(image, STONE, box.center, 7)
    elif look == "crate":
        inner = box.inflate(-8, -8)
        draw.line(image, shade(colour, 0.7), inner.topleft, inner.bottomright, 3)
        draw.line(image, shade(colour, 0.7), inner.topright, inner.bottomleft, 3)
    else:
        for x in range(box.x + 5, box.right - 6, 6):
            image.fill(shade(dice.choice(BOOKS), 0.8), (x, box.y + 6, 5, dice.randrange(20, 29)))


def _wardrobe(image: Surface, box: Rect) -> None:
    draw.rect(image, (58, 44, 86), box, border_radius=5)
    draw.rect(image, (150, 122, 206), box, 2, border_radius=5)
    draw.line(image, (150, 122, 206), box.midtop, (box.centerx, box.bottom - 1))
    for side in (-5, 5):
        draw.circle(image, (214, 196, 250), (box.centerx + side, box.centery), 2)


def _bush(image: Surface, box: Rect, dice: random.Random) -> None:
    for light, radius, count in (0.6, 15, 6), (0.85, 9, 6), (1.15, 4, 5):
        for _ in range(count):
            centre = box.centerx + dice.randint(-11, 11), box.centery + dice.randint(-11, 11)
            draw.circle(image, shade(LEAF, light), centre, radius)


def _van(image: Surface, box: Rect) -> None:
    for y in box.y + 20, box.bottom - 44:
        draw.rect(image, (10, 10, 14), (box.x - 4, y, box.width + 8, 24), border_radius=4)
    draw.rect(image, (42, 118, 122), box, border_radius=12)
    draw.rect(image, (20, 34, 48), (box.x + 7, box.y + 22, box.width - 14, 20), border_radius=5)
    draw.rect(
        image, (58, 146, 148), (box.x + 7, box.y + 48, box.width - 14, box.height - 56), border_radius=5
    )
    for x in box.x + 8, box.right - 22:
        draw.rect(image, (250, 236, 180), (x, box.y + 2, 14, 5), border_radius=2)
