"""What is not made of tiles: obstacles and smoke."""

import numpy as np
import pygame
from numpy.typing import NDArray

from btstealth.level import Level
from btstealth.perception.smoke import Cloud

from ..kit.canvas import Canvas
from ..kit.theme import Colour
from .camera import Camera
from .legend import SMOKE

Outline = NDArray[np.float64]


class Obstacles:
    """Keeps their outlines until the level changes."""

    def __init__(self) -> None:
        self._for: object = None
        self._outlines: list[tuple[Outline, bool, bool]] = []

    def on_screen(self, canvas: Canvas, camera: Camera, level: Level) -> list[tuple[Outline, bool, bool]]:
        """Each one's corners, whether it is closed, and whether it is low."""
        if self._for != (level, level.version):
            self._for = level, level.version
            self._outlines = [(it.outline(), it.is_closed, it.low) for it in level.obstacles.values()]
            self._boxes = np.array([(it.min(0), it.max(0)) for it, _, _ in self._outlines]).reshape(-1, 2, 2)
        corners, clip = camera.points(self._boxes), canvas.clip
        shown = ((corners[:, 1] >= (clip.x, clip.y)) & (corners[:, 0] <= (clip.right, clip.bottom))).all(1)
        chosen = (self._outlines[index] for index in np.flatnonzero(shown))
        return [(camera.points(outline), closed, low) for outline, closed, low in chosen]


def fill_obstacle(canvas: Canvas, corners: Outline, colour: Colour) -> None:
    # pygame visits every row of a polygon, on the screen or not.
    pygame.draw.polygon(canvas.surface, colour, (corners * canvas.scale).clip(-3e4, 3e4).tolist())


def draw_cloud(canvas: Canvas, camera: Camera, cloud: Cloud) -> None:
    box = camera.box(cloud.at, 2 * cloud.radius, 2 * cloud.radius)
    whole = canvas.pixels(box)
    area = whole.clip(canvas.surface.get_clip())
    film = pygame.Surface(area.size, pygame.SRCALPHA)
    pygame.draw.ellipse(film, (*SMOKE, 96), whole.move(-area.x, -area.y))
    canvas.surface.blit(film, area)
    canvas.ring(box, SMOKE)
