"""Tiles, doors, the navigation graph, routes and sight."""

from btstealth.level.geometry import body_clear, body_fits, sight_clear
from btstealth.level.jit import kernel, subkernel
from btstealth.level.level import Level, warm_up
from btstealth.level.obstacles import Obstacle
from btstealth.level.routes import Path, Route
from btstealth.level.tiles import Cell, Door, Position, Tile, tile_at

__all__ = [
    "Cell",
    "Door",
    "Level",
    "Obstacle",
    "Path",
    "Position",
    "Route",
    "Tile",
    "body_clear",
    "body_fits",
    "kernel",
    "sight_clear",
    "subkernel",
    "tile_at",
    "warm_up",
]
