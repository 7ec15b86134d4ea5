"""Rectangles in interface units, which the canvas scales to pixels."""

from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> "Box":
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.x + self.w and self.y <= point[1] < self.y + self.h

    def overlaps(self, other: "Box") -> bool:
        x, y, w, h = other
        return self.x < x + w and x < self.x + self.w and self.y < y + h and y < self.y + self.h

    def inset(self, dx: float, dy: float = 0) -> "Box":
        return Box(self.x + dx, self.y + dy, self.w - 2 * dx, self.h - 2 * dy)

    def clipped(self, other: "Box") -> "Box":
        (x, y, w, h), (left, top, across, down) = self, other
        if left <= x <= x + w <= left + across and top <= y <= y + h <= top + down:
            return self
        right, bottom, x, y = min(x + w, left + across), min(y + h, top + down), max(x, left), max(y, top)
        return Box(x, y, max(0, right - x), max(0, bottom - y))

    def moved_into(self, other: "Box") -> "Box":
        x, y = min(self.x, other.right - self.w), min(self.y, other.bottom - self.h)
        return Box(max(x, other.x), max(y, other.y), self.w, self.h)

    def cut_top(self, h: float, gap: float = 0) -> tuple["Box", "Box"]:
        """The piece cut off, and the rest. The other cuts answer in the same order."""
        return Box(self.x, self.y, self.w, h), Box(self.x, self.y + h + gap, self.w, self.h - h - gap)

    def cut_bottom(self, h: float, gap: float = 0) -> tuple["Box", "Box"]:
        return Box(self.x, self.bottom - h, self.w, h), Box(self.x, self.y, self.w, self.h - h - gap)

    def cut_left(self, w: float, gap: float = 0) -> tuple["Box", "Box"]:
        return Box(self.x, self.y, w, self.h), Box(self.x + w + gap, self.y, self.w - w - gap, self.h)

    def cut_right(self, w: float, gap: float = 0) -> tuple["Box", "Box"]:
        return Box(self.right - w, self.y, w, self.h), Box(self.x, self.y, self.w - w - gap, self.h)


def clamp(value: float, low: float, high: float) -> float:
    value = high if high < value else value
    return value if value > low else low
