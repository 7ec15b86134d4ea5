"""The mapping between positions in a level and points of the interface."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from btstealth.level import Level

from ..kit.box import Box, Point, clamp

LEAST_ZOOM, MOST_ZOOM = 0.05, 160.0
_MOST_FITTED_ZOOM = 56.0


class Camera(NamedTuple):
    """Position (0, 0) is drawn at (x, y), and a tile is `zoom` wide and `zoom * aspect` tall."""

    x: float
    y: float
    zoom: float
    aspect: float = 1.0

    @classmethod
    def fitting(cls, level: Level, box: Box) -> "Camera":
        zoom = clamp(
            min((box.w - 12) / level.width, (box.h - 12) / level.height), LEAST_ZOOM, _MOST_FITTED_ZOOM
        )
        return cls(0, 0, zoom).putting(((level.width - 1) / 2, (level.height - 1) / 2), box.centre)

    def point(self, position: Point) -> Point:
        return self.x + position[0] * self.zoom, self.y + position[1] * self.zoom * self.aspect

    def points(self, positions: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(positions * (self.zoom, self.zoom * self.aspect) + (self.x, self.y), np.float64)

    def position(self, point: Point) -> Point:
        return (point[0] - self.x) / self.zoom, (point[1] - self.y) / (self.zoom * self.aspect)

    def box(self, position: Point, w: float = 1, h: float = 1) -> Box:
        """An area of this many tiles, centred on a position."""
        return Box.around(self.point(position), w * self.zoom, h * self.zoom * self.aspect)

    def putting(self, position: Point, at: Point) -> "Camera":
        x, y = self.point(position)
        return self.moved((at[0] - x, at[1] - y))

    def moved(self, by: Point) -> "Camera":
        return self._replace(x=self.x + by[0], y=self.y + by[1])

    def zoomed(self, factor: float, about: Point) -> "Camera":
        closer = self._replace(zoom=clamp(self.zoom * factor, LEAST_ZOOM, MOST_ZOOM))
        return closer.putting(self.position(about), about)
