"""Which part of the level is on the screen."""

import math

import pygame
from pygame import Vector2

import btstealth

from .props import TILE, Point

# How quickly the camera closes on its target, per second.
EAGERNESS = 6.0


class Camera:
    def __init__(self, level: btstealth.Level, size: tuple[int, int], at: Point) -> None:
        self._level = level
        self._centre = Vector2(level.to_pixels(at))
        # In the level's pixels.
        self.box = pygame.Rect((0, 0), size)
        self.follow(at, 0)

    def follow(self, at: Point, dt: float) -> None:
        self._centre = self._centre.lerp(self._level.to_pixels(at), 1 - math.exp(-EAGERNESS * dt))
        self.box.center = round(self._centre.x), round(self._centre.y)
        self.box.clamp_ip(pygame.Rect(0, 0, self._level.width * TILE, self._level.height * TILE))

    def to_screen(self, at: Point) -> Vector2:
        return Vector2(self._level.to_pixels(at)) - self.box.topleft

    def to_tiles(self, pixel: Point) -> Vector2:
        return Vector2(self._level.from_pixels((pixel[0] + self.box.x, pixel[1] + self.box.y)))
