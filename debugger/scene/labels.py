"""Captions on the level, placed so that they never cover each other or anybody."""

from typing import NamedTuple

import pygame

from ..kit import theme
from ..kit.box import Box, Point
from ..kit.canvas import Canvas
from ..kit.theme import Colour

_HEIGHT, _WIDEST, _MOST = 16, 300, 40


class Caption(NamedTuple):
    """Those of lower `rank` are placed first, and one that finds no room is left out."""

    rank: int
    text: str
    at: Point
    clearance: float
    colour: Colour


def draw_captions(canvas: Canvas, captions: list[Caption], bodies: list[Box]) -> None:
    taken, clip = [pygame.Rect(body) for body in bodies], canvas.clip
    shown = sorted((caption for caption in captions if clip.holds(caption.at)), key=lambda it: it.rank)
    for _, text, (x, y), clearance, colour in shown[:_MOST]:
        w = min(canvas.width(text, 11) + 10, _WIDEST)
        across, down = clearance + w / 2 + 2, clearance + _HEIGHT / 2 + 2
        for dx, dy in ((0, -down), (0, down), (across, 0), (-across, 0), (0, -down - 18), (0, down + 18)):
            box = Box.around((x + dx, y + dy), w, _HEIGHT).moved_into(clip.inset(2, 2))
            if pygame.Rect(box).inflate(2, 2).collidelist(taken) < 0:
                taken.append(pygame.Rect(box))
                canvas.plate(box, theme.VOID, radius=4)
                canvas.text(text, box.inset(4), colour, 11, align=0.5)
                break
