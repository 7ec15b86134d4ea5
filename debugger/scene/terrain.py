"""The parts of a level that seldom change: tiles and the navigation graph."""

from collections.abc import Collection

import numpy as np
import pygame
from numpy.typing import NDArray

from btstealth.level import Level, Tile

from ..kit import theme
from ..kit.canvas import Canvas
from .camera import Camera
from .map_art import WALL_OUTLINE, MapArt
from .shapes import Obstacles, fill_obstacle

# A kind of tile with no colour of its own is grey.
TILE_COLOURS = dict.fromkeys(Tile, (70, 74, 84)) | {
    Tile.WALL: (16, 19, 26),
    Tile.FLOOR: (37, 43, 57),
    Tile.DOOR: (37, 43, 57),
    Tile.GLASS: (40, 78, 98),
    Tile.FOLIAGE: (38, 78, 58),
    Tile.DARK: (24, 25, 44),
    Tile.HIDING: (62, 52, 88),
    Tile.LOW: (74, 62, 44),
}
RIMS = {Tile.WALL: (98, 110, 140), Tile.GLASS: (104, 186, 214), Tile.FOLIAGE: (72, 140, 100)}
RIMS |= {Tile.HIDING: (138, 116, 196), Tile.LOW: (168, 138, 88)}
_RIM, _GRID, _FAINT_RIM = len(Tile), 2 * len(Tile), 3 * len(Tile)
_PALETTE = [
    *(TILE_COLOURS[tile] for tile in Tile),
    *(RIMS.get(tile, TILE_COLOURS[tile]) for tile in Tile),
    *(theme.mix(TILE_COLOURS[tile], theme.WHITE, 0.0 if tile in RIMS else 0.03) for tile in Tile),
    theme.EDGE,
]
_HAS_RIM = np.array([tile in RIMS for tile in Tile])
_SMALLEST_DETAILED_TILE = 5
# Beyond these, building the graph would stall the window, and drawing it would show only a wash of colour.
MOST_GRAPH_TILES = 150_000
_MOST_EDGES_SHOWN = 12_000


class Terrain:
    """Keeps its last picture, which serves until the camera or the level changes."""

    def __init__(self) -> None:
        self._picture: tuple[object, pygame.Surface] | None = None
        self._art = MapArt()
        self._obstacles = Obstacles()
        self._kinds: tuple[object, list[Tile]] | None = None
        self._edges: tuple[object, NDArray[np.float64]] | None = None

    def draw_tiles(self, canvas: Canvas, camera: Camera, level: Level, layers: Collection[str]) -> None:
        area = canvas.pixels(canvas.clip)
        with_art, with_graph = "art" in layers, "graph" in layers
        key = (level, level.version, camera, tuple(area), canvas.scale, with_art, with_graph)
        if self._picture and self._picture[0] == key:
            canvas.surface.blit(self._picture[1], area)
        elif area.w and area.h:
            canvas.surface.blit(_tiles(canvas, camera, level, area), area)
            obstacles = self._obstacles.on_screen(canvas, camera, level)
            for corners, closed, low in obstacles:
                if closed:
                    fill_obstacle(canvas, corners, TILE_COLOURS[Tile.LOW if low else Tile.WALL])
            rim = WALL_OUTLINE if with_art and self._art.draw(canvas, camera, level) else RIMS[Tile.WALL]
            for corners, closed, low in obstacles:
                canvas.line(corners.tolist(), RIMS[Tile.LOW] if low else rim, 1 if closed else 2.5)
            if with_graph:
                self.draw_graph(canvas, camera, level)
            self._picture = key, canvas.surface.subsurface(area.clip(canvas.surface.get_rect())).copy()

    def kinds_in(self, level: Level) -> list[Tile]:
        if self._kinds is None or self._kinds[0] != (level, level.version):
            shapes = {Tile.LOW if it.low else Tile.WALL for it in level.obstacles.values()}
            kinds = [tile for tile in Tile if tile in shapes or (level.tiles == tile.value).any()]
            self._kinds = (level, level.version), kinds
        return self._kinds[1]

    def draw_graph(self, canvas: Canvas, camera: Camera, level: Level) -> None:
        key = (level.version, level.tiles.tobytes())
        if self._edges is None or self._edges[0] != key:
            self._edges = key, _edges_of(level)
        positions, clip = self._edges[1], canvas.clip
        ends = camera.points(positions)
        shown = ((ends.max(1) > (clip.x, clip.y)) & (ends.min(1) < (clip.right, clip.bottom))).all(1)
        is_step = np.abs(positions[:, 0] - positions[:, 1]).max(1) <= 1
        if len(steps := ends[shown & is_step] * canvas.scale) <= _MOST_EDGES_SHOWN:
            for start, end in steps.tolist():
                pygame.draw.line(canvas.surface, (52, 88, 104), start, end)
        for link in ends[shown & ~is_step].tolist():
            canvas.line(link, theme.TEAL, 1.5)
            for end in link:
                canvas.disc(end, 3, theme.TEAL)


def _edges_of(level: Level) -> NDArray[np.float64]:
    """Both ends of each edge. The graph is a copy's, so that looking at it changes nothing."""
    if np.count_nonzero(level.walkable) > MOST_GRAPH_TILES:
        return np.empty((0, 2, 2))
    graph = level.copy().graph
    where = {
        node: data.get("pos", node) if level.uses_waypoints else node for node, data in graph.nodes(data=True)
    }
    return np.array([(where[a], where[b]) for a, b in graph.edges], np.float64).reshape(-1, 2, 2)


def _tiles(canvas: Canvas, camera: Camera, level: Level, area: pygame.Rect) -> pygame.Surface:
    scale, size = canvas.scale, camera.zoom * canvas.scale
    rim = canvas.hairline * (1 + (size > 30 * canvas.hairline))
    columns, across = _under_pixels(area.left, area.right, camera.x * scale, size, rim, level.width)
    rows, down = _under_pixels(
        area.top, area.bottom, camera.y * scale, size * camera.aspect, rim, level.height
    )
    kinds = np.pad(level.tiles, 3)
    if size >= _SMALLEST_DETAILED_TILE:
        kinds = _in_thirds(kinds[rows[0] - 1 : rows[-1] + 2, columns[0] - 1 : columns[-1] + 2])
        rows, columns = (rows - rows[0]) * 3 + down, (columns - columns[0]) * 3 + across
    pixels = kinds.take(columns, 1).take(rows, 0)
    if size < _SMALLEST_DETAILED_TILE:
        _outline_walls(pixels)
    picture = pygame.image.frombytes(pixels.tobytes(), area.size, "P")
    picture.set_palette(_PALETTE)
    return picture


def _outline_walls(pixels: NDArray[np.uint8]) -> None:
    """For tiles too small to have rims: pick out the pixels of wall that touch anything else."""
    is_open = pixels != Tile.WALL.value
    touches = is_open[:-2, 1:-1] | is_open[2:, 1:-1] | is_open[1:-1, :-2] | is_open[1:-1, 2:]
    pixels[1:-1, 1:-1][touches & ~is_open[1:-1, 1:-1]] = _FAINT_RIM


def _under_pixels(
    first: int, end: int, origin: float, size: float, rim: int, count: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Along one axis: each pixel's tile in a level padded by three, and which third of it the pixel shows."""
    tiles, into = np.divmod(np.arange(first, end) + 0.5 - origin + size / 2, size)
    return np.clip(tiles, -2, count + 1).astype(np.intp) + 3, np.digitize(into, (rim, max(rim, size - rim)))


def _in_thirds(padded: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Three by three palette entries for each tile, with a rim where it borders another kind."""
    kinds = padded[1:-1, 1:-1]
    h, w = kinds.shape
    fine, has_rim = np.empty((3 * h, 3 * w), np.uint8), _HAS_RIM[kinds]
    for down in range(3):
        for across in range(3):
            beside = (padded[down : down + h, 1:-1], padded[1:-1, across : across + w])
            corner = padded[down : down + h, across : across + w]
            borders = has_rim & ((beside[0] != kinds) | (beside[1] != kinds) | (corner != kinds))
            fine[down::3, across::3] = kinds + np.where(borders, _RIM, 0 if down and across else _GRID)
    return fine
