"""Obstacles: walls and furniture that are shapes, and not whole tiles."""

import math
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from btstealth.errors import InputError, did_you_mean
from btstealth.level.tiles import Floats

Shape = Literal["polygon", "line", "rectangle", "ellipse"]
ELLIPSE_ERROR = 0.01  # tiles between an ellipse and the polygon that stands for it
FARTHEST = 1e6


class Obstacle(NamedTuple):
    """A blocking shape that need not line up with the tiles. If `low`, it does not block sight.

    A polygon of two points is a thin wall, and a `line` is a chain of thin walls. A rectangle or an ellipse
    is given by two opposite corners of its bounding box.
    """

    points: Any
    shape: Shape = "polygon"
    low: bool = False

    @property
    def is_closed(self) -> bool:
        """Whether the last corner joins the first."""
        return self.shape != "line" and (self.shape != "polygon" or len(self.points) > 2)

    def checked(self) -> "Obstacle":
        """The same obstacle with its points as a tuple of pairs, or an `InputError`."""
        if not isinstance(self.shape, str) or self.shape not in get_args(Shape):
            hint = did_you_mean(str(self.shape), get_args(Shape))
            raise InputError(f"a shape is one of {', '.join(get_args(Shape))}, not {self.shape!r}{hint}")
        if not isinstance(self.low, bool | np.bool_):
            raise InputError(f"`low` is True or False, not {self.low!r}")
        try:
            points = tuple((float(+x), float(+y)) for x, y in self.points)
        except (TypeError, ValueError, OverflowError):
            points = ()
        if len(set(points)) < 2 or not all(abs(x) <= FARTHEST >= abs(y) for x, y in points):
            raise InputError(
                f"an obstacle is two or more different (x, y) positions, not {self.points!r:.200}"
            )
        if self.shape in ("rectangle", "ellipse") and len(points) != 2:
            raise InputError(f"give two opposite corners of the {self.shape}, not {len(points)} points")
        return Obstacle(points, self.shape, bool(self.low))

    def outline(self) -> Floats:
        """The corners. Those of a closed shape end with the first one again."""
        points = np.array(self.points, np.float64)
        if self.shape == "rectangle":
            points = np.column_stack([points[[0, 1, 1, 0], 0], points[[0, 0, 1, 1], 1]])
        elif self.shape == "ellipse":
            centre, radii = points.mean(0), abs(points[1] - points[0]) / 2
            count = 4 * math.ceil(math.pi / 4 * math.sqrt(max(radii.max(), 0.1) / (2 * ELLIPSE_ERROR)))
            turns = [math.tau * step / count for step in range(count)]
            # Rounded, so that every machine's sine gives the same corners.
            points = centre + radii * [(round(math.cos(turn), 9), round(math.sin(turn), 9)) for turn in turns]
        return np.concatenate([points, points[:1]]) if self.is_closed else points
