"""Drawing in interface units on a surface of any density."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import pygame

from . import sprites, text, theme
from .box import Box, Point
from .theme import Colour

LINE_HEIGHT = 17
_CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 97)])


class Canvas:
    def __init__(self, surface: pygame.Surface, scale: float) -> None:
        self.surface = surface
        self.scale = scale
        self.whole = Box(0, 0, surface.get_width() / scale, surface.get_height() / scale)
        self.clip = Box(*(side / scale for side in surface.get_clip()))
        self.hairline = max(1, math.floor(scale + 0.25))

    def pixels(self, box: Box) -> pygame.Rect:
        """Edges are rounded, not sizes, so that boxes which touch leave no seam."""
        scale, (x, y, w, h) = self.scale, box
        left, top = round(x * scale), round(y * scale)
        return pygame.Rect(left, top, round((x + w) * scale) - left, round((y + h) * scale) - top)

    @contextmanager
    def within(self, box: Box) -> Iterator[None]:
        outer, outer_pixels = self.clip, self.surface.get_clip()
        self.clip = box.clipped(outer)
        self.surface.set_clip(self.pixels(self.clip))
        try:
            yield
        finally:
            self.clip = outer
            self.surface.set_clip(outer_pixels)

    def fill(self, box: Box, colour: Colour) -> None:
        self.surface.fill(colour, self.pixels(box).clip(self.surface.get_clip()))

    def shade(self, box: Box, colour: Colour, opacity: float) -> None:
        area = self.pixels(box.clipped(self.clip))
        film = pygame.Surface(area.size, pygame.SRCALPHA)
        film.fill((*colour, round(255 * opacity)))
        self.surface.blit(film, area)

    def rule(self, start: Point, end: Point, colour: Colour = theme.LINE, weight: int = 1) -> None:
        """A crisp line that runs right or down."""
        scale, thickness = self.scale, self.hairline * weight
        left, top = round(start[0] * scale), round(start[1] * scale)
        size = round(end[0] * scale) - left + thickness, round(end[1] * scale) - top + thickness
        area = pygame.Rect((left - thickness // 2, top - thickness // 2), size)
        self.surface.fill(colour, area.clip(self.surface.get_clip()))

    def plate(
        self,
        box: Box,
        fill: Colour | None,
        border: Colour | None = None,
        radius: float = 5,
        weight: float = 1,
    ) -> None:
        area = self.pixels(box)
        if area.w > 0 and area.h > 0:
            shape = sprites.rounded(area.w, area.h, radius * self.scale, fill, border, self.hairline * weight)
            self.surface.blit(shape, area)

    def stamp(self, image: pygame.Surface, centre: Point) -> None:
        w, h = image.get_size()
        self.surface.blit(
            image, (round(centre[0] * self.scale - w / 2), round(centre[1] * self.scale - h / 2))
        )

    def disc(
        self,
        centre: Point,
        radius: float,
        fill: Colour | None,
        border: Colour | None = None,
        weight: float = 1,
    ) -> None:
        across = max(2, round(2 * radius * self.scale))
        self.stamp(sprites.rounded(across, across, across, fill, border, weight * self.scale), centre)

    def icon(self, name: str, centre: Point, colour: Colour, size: float = 16, stroke: float = 1.5) -> None:
        self.stamp(sprites.icon(name, max(1, round(size * self.scale)), colour, stroke), centre)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        corners = [(x * self.scale, y * self.scale) for x, y in points]
        pygame.draw.polygon(self.surface, colour, corners)
        pygame.draw.aalines(self.surface, colour, True, corners)

    def line(self, points: Sequence[Point], colour: Colour, weight: float = 1) -> None:
        """A smooth line, made of parallel strands one pixel wide."""
        scale, strands = self.scale, max(1, round(weight * self.scale * 1.4 - 0.6))
        area = self.surface.get_clip().inflate(8, 8)
        for (x0, y0), (x1, y1) in pairwise((x * scale, y * scale) for x, y in points):
            if not (area.collidepoint(x0, y0) and area.collidepoint(x1, y1)):
                if not (ends := area.clipline(x0, y0, x1, y1)):
                    continue
                (x0, y0), (x1, y1) = ends
            length = math.hypot(x1 - x0, y1 - y0) or 1
            for strand in range(strands):
                shift = (strand - (strands - 1) / 2) * 0.7 / length
                dx, dy = (y0 - y1) * shift, (x1 - x0) * shift
                pygame.draw.aaline(self.surface, colour, (x0 + dx, y0 + dy), (x1 + dx, y1 + dy))

    def ring(self, box: Box, colour: Colour) -> None:
        """A thin ellipse of any size."""
        step = 1 if box.w * self.scale > 300 else 3
        points = _CIRCLE[::step] * (box.w / 2, box.h / 2) + box.centre
        if box.w < self.whole.w:
            pygame.draw.aalines(self.surface, colour, False, (points * self.scale).tolist())
        else:
            self.line(points.tolist(), colour)

    def width(self, words: str, size: float = 12, bold: bool = False) -> float:
        return text.width(words, round(size * self.scale), bold) / self.scale

    def wrap(self, words: str, room: float, size: float = 12, most: int = 0) -> tuple[str, ...]:
        """With `most` lines, the last holds all the rest, to be shortened when it is drawn."""
        lines = text.wrapped(words, round(room * self.scale), round(size * self.scale), False)
        return (*lines[: most - 1], " ".join(lines[most - 1 :])) if 0 < most < len(lines) else lines

    def text(
        self,
        words: str,
        box: Box,
        colour: Colour = theme.TEXT,
        size: float = 12,
        bold: bool = False,
        align: float = 0,
    ) -> Box:
        """One line, shortened to fit. `align` runs from 0, left, to 1, right. Returns the room it took."""
        scale, points = self.scale, round(size * self.scale)
        shown = text.shortened(words, round(box.w * scale), points, bold)
        image = text.image(shown, points, bold, colour)
        w, h = image.get_size()
        x, middle = box.x + (box.w - w / scale) * align, box.y + box.h / 2
        self.surface.blit(image, (round(x * scale), round(middle * scale - h / 2)))
        taken = Box(x, middle - size / 2, w / scale, size)
        self.wrote(words, shown, taken)
        return taken

    def wrote(self, words: str, shown: str, box: Box) -> None:
        """Told of each line of text that is drawn."""

    def paragraph(
        self, words: str, box: Box, colour: Colour = theme.TEXT, size: float = 12, most: int = 0
    ) -> float:
        """Wrapped text from the top of a box. Returns its height."""
        lines = self.wrap(words, box.w, size, most)
        for index, line in enumerate(lines):
            row = Box(box.x, box.y + index * LINE_HEIGHT, box.w, LINE_HEIGHT)
            if row.overlaps(self.clip):
                self.text(line, row, colour, size)
        return len(lines) * LINE_HEIGHT
