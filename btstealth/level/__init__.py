"""Tiles, doors, the navigation graph, routes and sight."""

from btstealth.level.barriers import FEET, SIGHT, TALL, Barriers
from btstealth.level.jit import kernel, subkernel
from btstealth.level.level import Level, warm_up
from btstealth.level.obstacles import Obstacle
from btstealth.level.routes import Path, Route
from btstealth.level.sight import line_clear
from btstealth.level.tiles import Cell, Door, Position, Tile, tile_at

__all__ = [
    "FEET",
    "SIGHT",
    "TALL",
    "Barriers",
    "Cell",
    "Door",
    "Level",
    "Obstacle",
    "Path",
    "Position",
    "Route",
    "Tile",
    "kernel",
    "line_clear",
    "subkernel",
    "tile_at",
    "warm_up",
]
