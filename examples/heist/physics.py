"""The game's own collisions, in tiles."""

import math

from pygame import Vector2

import btstealth

from .props import Point


def slide(level: btstealth.Level, at: Point, step: Vector2, radius: float) -> Point:
    """Move a round body by a step shorter than its radius, sliding along whatever is solid."""
    body = at + step
    column, row = btstealth.tile_at((body.x, body.y))
    around = [(column + x, row + y) for x in (0, -1, 1) for y in (0, -1, 1)]
    # Nearest first, so that the joins in a flat wall do not catch.
    for x, y in sorted(around, key=body.distance_to):
        if level.solid[y, x]:
            gap = body - (min(max(body.x, x - 0.5), x + 0.5), min(max(body.y, y - 0.5), y + 0.5))
            if 0 < gap.length() < radius:
                body += gap * (radius / gap.length() - 1)
    return body.x, body.y


def skirt(at: Point, step: Vector2, other: Point, room: float) -> Vector2:
    """Take from a step whatever part of it leads towards someone who would then be within `room`."""
    towards = Vector2(other) - at
    if step.distance_to(towards) >= room or step.dot(towards) <= 0:
        return step
    return step - step.project(towards)


def landing(level: btstealth.Level, start: Point, throw: Vector2) -> Point:
    """Where something thrown comes down: at the end of the throw, or short of the first solid tile."""
    spot, steps = start, math.ceil(throw.length() / 0.2)
    for step in range(1, steps + 1):
        x, y = start + throw * step / steps
        column, row = btstealth.tile_at((x, y))
        if level.solid[row, column]:
            break
        spot = x, y
    return spot
