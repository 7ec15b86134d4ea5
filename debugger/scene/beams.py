"""Translucent beams on the floor: lamplight, and where guards can make someone out."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from btstealth.level import Level, Tile
from btstealth.level.tiles import CONCEALS, IS_DARK
from btstealth.perception.lamps import Lamp
from btstealth.perception.visibility import viewpoint
from btstealth.storage.frames import Frame, GuardFrame

from ..kit import sprites, theme
from ..kit.box import Point
from ..kit.canvas import Canvas
from ..kit.theme import Colour
from .camera import Camera
from .map_art import stretches
from .terrain import TILE_COLOURS

_KEEP, _ERASE = (255, 255, 255, 255), (0, 0, 0, 0)
# Between these radii in pixels a beam fades with distance. Smaller it would not show; larger, cost too much.
_FADES_FROM, _FADES_TO = 40, 1100


@lru_cache(maxsize=8)
def _falloff(radius: int) -> pygame.Surface:
    across = np.linspace(-1, 1, 128)
    alpha = 255 * (1 - 0.72 * np.minimum(np.hypot(across, across[:, None]), 1))
    small = sprites.tinted(alpha.astype(np.uint8), theme.WHITE)
    return pygame.transform.smoothscale(small, (2 * radius + 8, 2 * radius + 8))


@lru_cache(maxsize=2)
def _has_cover(level: Level, version: int) -> bool:
    return bool((IS_DARK | CONCEALS)[level.tiles].any())


def _rim_colour(colour: Colour, strength: float) -> Colour:
    return theme.mix(TILE_COLOURS[Tile.FLOOR], colour, strength)


class Film(NamedTuple):
    """A beam, ready to be laid on the picture, with the corners of its rim unless that is part of it."""

    image: pygame.Surface
    area: pygame.Rect
    rim: list[list[float]]


class Beams:
    """Keeps the last picture's films: lamps and sentries stand still, and a tick is often drawn again."""

    def __init__(self) -> None:
        self._setting: object = None
        self._films: dict[object, Film | None] = {}
        self._lit: dict[Lamp, NDArray[np.float64]] = {}

    def begin(self, canvas: Canvas, camera: Camera, level: Level, frame: Frame) -> None:
        self.canvas, self.camera, self.level, self.lamps = canvas, camera, level, frame.lamps
        # In pixels: where the level starts, and the size of a tile.
        self._origin: NDArray[np.float64] = np.multiply(camera.point((0, 0)), canvas.scale)
        self._tile: NDArray[np.float64] = np.multiply(camera.box((0, 0))[2:], canvas.scale)
        setting = (
            camera,
            canvas.clip,
            canvas.scale,
            level,
            level.version,
            level.door_version,
            frame.lamps,
            frame.smoke,
        )
        self._earlier, self._films = self._films if setting == self._setting else {}, {}
        if setting != self._setting:
            self._lit = {}
        self._setting = setting

    def draw_sight(self, guard: GuardFrame, colour: Colour, opacity: float, edge: float) -> None:
        """From the pose in which it sensed. Hiding places and unlit dark floor are left out."""
        facing, reach = guard.eye.facing, guard.eye.reach
        at = viewpoint(self.level.barriers, *guard.eye.pos, facing)
        if reach > guard.view_range:
            self.draw(at, facing, guard.view_angle, reach, colour, opacity / 3, 0, guard.flashlight)
        self.draw(
            at,
            facing,
            guard.view_angle,
            min(reach, guard.view_range),
            colour,
            opacity,
            edge,
            guard.flashlight,
        )
        if guard.near_range * self.camera.zoom > 6:
            self.draw(at, 0, 360, guard.near_range, colour, opacity / 2, edge / 2, math.inf)

    def draw(
        self, at: Point, facing: float, angle: float, reach: float, colour: Colour, opacity: float,
        edge: float = 0, in_the_dark: float | None = None,
    ) -> None:  # fmt: skip
        """Brightest at its source. For a beam of sight, `in_the_dark` is how far it goes over unlit floor."""
        key = (at, facing, angle, reach, colour, opacity, edge, in_the_dark)
        film = self._films[key] = self._earlier[key] if key in self._earlier else self._film(*key)
        if film:
            self.canvas.surface.blit(film.image, film.area)
        if film and film.rim:
            pygame.draw.aalines(self.canvas.surface, _rim_colour(colour, edge), True, film.rim)

    def _film(
        self, at: Point, facing: float, angle: float, reach: float, colour: Colour, opacity: float,
        edge: float, in_the_dark: float | None,
    ) -> Film | None:  # fmt: skip
        canvas, camera = self.canvas, self.camera
        corners = self._pixels(at, facing, angle, reach)
        xs, ys = corners.T.tolist()
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        area = pygame.Rect(left - 1, top - 1, right - left + 4, bottom - top + 4).clip(
            canvas.surface.get_clip()
        )
        if len(corners) < 3 or not (area.w and area.h):
            return None
        radius = round(reach * camera.zoom * max(1, camera.aspect) * canvas.scale)
        fades = _FADES_FROM <= radius <= _FADES_TO
        film, outline = pygame.Surface(area.size, pygame.SRCALPHA), (corners - area.topleft).tolist()
        pygame.draw.polygon(film, (*colour, round(255 * opacity * (1 if fades else 0.6))), outline)
        if fades:
            centre = np.multiply(camera.point(at), canvas.scale) - area.topleft
            falloff = _falloff(radius)
            film.blit(falloff, falloff.get_rect(center=centre.tolist()), special_flags=pygame.BLEND_RGBA_MULT)
        if stencil := in_the_dark is not None and self._stencil(area, at, reach, in_the_dark):
            if edge:
                pygame.draw.lines(film, _rim_colour(colour, edge), True, outline)
            film.blit(stencil, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
        return Film(film, area, corners.tolist() if edge and not stencil else [])

    def _pixels(self, at: Point, facing: float, angle: float, reach: float) -> NDArray[np.float64]:
        return self.level.view_polygon(at, facing, angle, reach) * self._tile + self._origin

    def _stencil(
        self, area: pygame.Rect, at: Point, reach: float, in_the_dark: float
    ) -> pygame.Surface | None:
        """Clear wherever someone would go unnoticed. None if that is nowhere within reach."""
        if not _has_cover(self.level, self.level.version):
            return None
        left, top = (max(0, math.floor(axis - reach)) for axis in at)
        kinds = self.level.tiles[
            top : max(0, math.ceil(at[1] + reach) + 1), left : max(0, math.ceil(at[0] + reach) + 1)
        ]
        dark, hiding = IS_DARK[kinds] & (in_the_dark < reach), CONCEALS[kinds]
        if not (dark.any() or hiding.any()):
            return None
        stencil = pygame.Surface(area.size, pygame.SRCALPHA)
        stencil.fill(_KEEP)

        def erase(tiles: NDArray[np.bool_]) -> None:
            for (first, y), (end, _) in stretches(tiles).tolist():
                box = self.camera.box((left + (first + end - 1) / 2, top + y), end - first)
                stencil.fill(_ERASE, self.canvas.pixels(box).move(-area.x, -area.y).clip(stencil.get_rect()))

        if dark.any():
            erase(dark)
            lamps = [it for it in self.lamps if it.on and math.dist(it.at, at) < reach + it.radius]
            for lamp in {*lamps} - self._lit.keys():
                self._lit[lamp] = self._pixels(lamp.at, 0, 360, lamp.radius)
            for outline in (*map(self._lit.__getitem__, lamps), self._pixels(at, 0, 360, in_the_dark)):
                pygame.draw.polygon(stencil, _KEEP, (outline - area.topleft).tolist())
        if hiding.any():
            erase(hiding)
        return stencil
