"""Darkness, lamps and the guards' cones, drawn from the same shapes that the guards see by."""

import pygame
from pygame import Surface

import btstealth

from .camera import Camera
from .props import TILE
from .scenery import paint_floor
from .style import Colour, shade

NIGHT, INDOORS, LAMPLIGHT = (74, 84, 130), (232, 224, 208), (255, 226, 170)
# Light is worked out at this many pixels a tile; scaling it up softens its edges.
GRAIN = 10
LAMP_BANDS, CONE_BANDS = 12, 5


class Lighting:
    def __init__(self, world: btstealth.World, size: tuple[int, int]) -> None:
        self._world, self._level = world, world.level
        self._floor = paint_floor(world)
        self._beams = Surface(size)
        self._lit_for: object = None
        self._light = self._lit_floor = self._floor

    def draw(self, screen: Surface, camera: Camera, eyes: list[tuple[btstealth.Guard, Colour]]) -> None:
        """Draw the floor, and a cone for each guard in its colour."""
        if self._lit_for != (state := (self._level.door_version, list(self._world.lamps.values()))):
            self._lit_for = state
            self._relight()
        screen.blit(self._lit_floor, (0, 0), camera.box)
        self._beams.fill((0, 0, 0))
        # A guard sees far where there is light, and in the dark only as far as its flashlight.
        for guard, colour in eyes:
            self._cone(camera, guard, guard.profile.view_range, shade(colour, 0.3))
        self._beams.blit(self._light, (0, 0), camera.box, pygame.BLEND_MULT)
        for guard, colour in eyes:
            self._cone(camera, guard, guard.profile.flashlight, shade(colour, 0.42))
        screen.blit(self._beams, (0, 0), special_flags=pygame.BLEND_ADD)

    def _cone(self, camera: Camera, guard: btstealth.Guard, reach: float, tint: Colour) -> None:
        for band in range(CONE_BANDS):
            outline = guard.cone(self._world.blend, reach * (1 - band / CONE_BANDS))
            corners = [camera.to_screen(corner) for corner in outline]
            pygame.draw.polygon(self._beams, shade(tint, 0.75 + 0.08 * band), corners)

    def _relight(self) -> None:
        level = self._level
        light = Surface((level.width * GRAIN, level.height * GRAIN))
        light.fill(NIGHT)
        lamps = [lamp for lamp in self._world.lamps.values() if lamp.on]
        for band in range(LAMP_BANDS):
            inwards = band / LAMP_BANDS
            for lamp in lamps:
                outline = level.view_polygon(lamp.at, 0, 360, lamp.radius * (1 - inwards))
                corners = ((outline + 0.5) * GRAIN).tolist()
                pygame.draw.polygon(light, shade(LAMPLIGHT, 0.68 + 0.4 * inwards), corners)
        for y, x in zip(*(level.tiles == btstealth.Tile.FLOOR).nonzero(), strict=True):
            light.fill(shade(INDOORS, 0.85), (x * GRAIN, y * GRAIN, GRAIN, GRAIN))
        self._light = pygame.transform.smoothscale(light, (level.width * TILE, level.height * TILE))
        self._lit_floor = self._floor.copy()
        self._lit_floor.blit(self._light, (0, 0), special_flags=pygame.BLEND_MULT)
