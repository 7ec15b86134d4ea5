"""The people and the small things, each drawn at a place on the screen."""

import math
from functools import lru_cache

import pygame
from pygame import Rect, Surface, Vector2, draw

from .style import GOLD, INK, PAPER, RED, TEAL, Colour, shade, write

UNIFORM, JUMPER, OVERALLS = (70, 104, 190), shade(TEAL, 0.75), (226, 222, 204)
SKIN, FUR, STEEL = (232, 190, 156), (176, 120, 62), (176, 184, 204)
# Sprites are drawn this many times too big and scaled down, which smooths them.
OVERSIZE = 3


@lru_cache(maxsize=64)
def _person(coat: Colour, stride: int) -> Surface:
    """Seen from above, facing east."""
    image = Surface((132, 132), pygame.SRCALPHA)
    is_guard = coat == UNIFORM
    for y, swing in (44, stride), (70, -stride):
        draw.ellipse(image, INK, (50 + swing * 6, y, 36, 18))
    if is_guard:
        draw.rect(image, PAPER, (84, 84, 30, 12), border_radius=4)
    draw.ellipse(image, INK, (38, 22, 54, 88))
    draw.ellipse(image, coat, (42, 26, 46, 80))
    draw.circle(image, SKIN, (76, 66), 19)
    if is_guard:
        draw.ellipse(image, INK, (70, 48, 32, 36))
    draw.circle(image, shade(UNIFORM, 0.55) if is_guard else shade(JUMPER, 0.3), (66, 66), 21)
    if is_guard:
        draw.circle(image, GOLD, (78, 66), 5)
    return image


@lru_cache(maxsize=8)
def _dog(stride: int) -> Surface:
    image = Surface((132, 132), pygame.SRCALPHA)
    for x, y, swing in (36, 50, stride), (36, 82, -stride), (76, 50, -stride), (76, 82, stride):
        draw.circle(image, shade(FUR, 0.7), (x + swing * 3, y), 7)
    draw.line(image, FUR, (28, 66), (4, 66 + stride * 4), 7)
    draw.ellipse(image, INK, (19, 45, 78, 42))
    draw.ellipse(image, FUR, (22, 48, 72, 36))
    draw.ellipse(image, shade(FUR, 0.4), (30, 55, 46, 22))
    draw.circle(image, RED, (92, 66), 15)
    draw.circle(image, FUR, (99, 66), 15)
    draw.ellipse(image, FUR, (100, 58, 27, 16))
    draw.circle(image, INK, (125, 66), 5)
    for y in 47, 73:
        draw.ellipse(image, shade(FUR, 0.4), (88, y, 17, 12))
    return image


@lru_cache(maxsize=2)
def _camera(on: bool) -> Surface:
    image, case = Surface((132, 132), pygame.SRCALPHA), shade(STEEL, 1 if on else 0.45)
    draw.circle(image, shade(case, 0.5), (66, 66), 24)
    draw.polygon(image, shade(case, 0.7), [(100, 66), (126, 48), (126, 84)])
    draw.rect(image, case, (48, 49, 62, 34), border_radius=6)
    draw.circle(image, RED if on else INK, (66, 66), 8)
    return image


def person(screen: Surface, at: Vector2, facing: float, coat: Colour, gait: float, alpha: int = 255) -> None:
    _place(screen, _person(coat, round(3 * math.sin(gait))), at, facing, alpha)


def dog(screen: Surface, at: Vector2, facing: float, gait: float) -> None:
    _place(screen, _dog(round(3 * math.sin(gait))), at, facing)


def camera(screen: Surface, at: Vector2, facing: float, on: bool) -> None:
    _place(screen, _camera(on), at, facing)


def _place(screen: Surface, sprite: Surface, at: Vector2, facing: float, alpha: int = 255) -> None:
    image = pygame.transform.rotozoom(sprite, -facing, 1 / OVERSIZE)
    image.set_alpha(alpha)
    screen.blit(image, image.get_rect(center=at))


def sleeper(screen: Surface, at: Vector2, time: float) -> None:
    draw.rect(screen, INK, (at.x - 21, at.y - 6, 18, 12), border_radius=3)
    draw.rect(screen, shade(UNIFORM, 0.8), (at.x - 10, at.y - 9, 21, 18), border_radius=6)
    draw.circle(screen, SKIN, (at.x + 14, at.y), 6)
    write(screen, "z z", 20, PAPER, center=(at.x + 16, at.y - 14 - time * 8 % 10))


def awareness(screen: Surface, at: Vector2, amount: float, mark: str, colour: Colour) -> None:
    """A badge that fills as a guard grows sure."""
    draw.circle(screen, INK, at, 13)
    if amount > 0.02:
        rim = [at + Vector2(0, -12).rotate(360 * amount * part / 24) for part in range(25)]
        draw.polygon(screen, RED if amount >= 1 else GOLD, [at, *rim])
        draw.circle(screen, INK, at, 8)
    write(screen, mark, 22, colour, center=(at.x, at.y + 1))


def door(screen: Surface, at: Vector2, upright: bool, is_open: bool, locked: bool) -> None:
    colour = (196, 70, 66) if locked else (200, 140, 76)
    along = Vector2(0, 1) if upright else Vector2(1, 0)
    for offset, length in [(-17, 6), (17, 6)] if is_open else [(0, 40)]:
        box = Rect((0, 0), (14, length) if upright else (length, 14))
        box.center = round(at.x + along.x * offset), round(at.y + along.y * offset)
        draw.rect(screen, colour, box)
        draw.rect(screen, shade(colour, 0.5), box, 1)
    if not is_open:
        draw.circle(screen, GOLD if locked else shade(colour, 0.5), at, 3)


def lamp(screen: Surface, at: Vector2, on: bool) -> None:
    draw.circle(screen, (150, 116, 60), at, 11)
    draw.circle(screen, (255, 250, 220) if on else (52, 52, 68), at, 8)


def scent(screen: Surface, at: Vector2, freshness: float) -> None:
    for angle in 0, 120, 240:
        draw.circle(
            screen, shade(TEAL, 0.3 + 0.3 * freshness), at + Vector2(0, 9 - 5 * freshness).rotate(angle), 2
        )


def alarm_panel(screen: Surface, at: Vector2, on: bool, flashing: bool) -> None:
    draw.rect(
        screen, shade(RED, 0.8) if on else shade(STEEL, 0.4), (at.x - 12, at.y - 13, 24, 26), border_radius=4
    )
    draw.circle(screen, PAPER if on else INK, at, 8)
    if on:
        draw.circle(screen, RED, at, 4)
    if on and flashing:
        draw.circle(screen, RED, at, 22, 3)


def loot(screen: Surface, at: Vector2, look: str, time: float) -> None:
    draw.circle(screen, INK, at, 15)
    draw.circle(screen, TEAL if look == "diamond" else GOLD, at, 17 + 2 * math.sin(time * 4), 1)
    if look == "key":
        draw.circle(screen, GOLD, (at.x - 6, at.y), 5, 2)
        draw.lines(screen, GOLD, False, [(at.x - 2, at.y), (at.x + 9, at.y), (at.x + 9, at.y + 5)], 3)
    elif look == "overalls":
        half = [(3, -9), (11, -5), (9, -1), (6, -2), (6, 11), (2, 11), (0, 3)]
        draw.polygon(screen, OVERALLS, [at + each for each in half + [(-x, y) for x, y in half[::-1]]])
    elif look == "diamond":
        corners = [at + corner for corner in [(-11, -3), (-6, -9), (6, -9), (11, -3), (0, 11)]]
        draw.polygon(screen, TEAL, corners)
        draw.polygon(screen, PAPER, corners[:4])
    else:
        crown = [(-8, 6), (-9, -6), (-4, 0), (0, -8), (4, 0), (9, -6), (8, 6)]
        draw.polygon(screen, GOLD, [at + corner for corner in crown])
