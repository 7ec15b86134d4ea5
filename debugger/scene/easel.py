"""One picture of a level while it is being drawn: what all of its layers share."""

from btstealth.level import Tile

from ..kit.box import Box, Point, clamp
from ..kit.canvas import Canvas
from .beams import Beams
from .camera import Camera
from .labels import Caption
from .scene import LevelScene
from .terrain import TILE_COLOURS

FLOOR = TILE_COLOURS[Tile.FLOOR]


class Easel:
    def __init__(self, canvas: Canvas, camera: Camera, scene: LevelScene, beams: Beams) -> None:
        self.canvas, self.camera, self.scene = canvas, camera, scene
        self.frame, self.level = scene.frame, scene.level
        self.icon_size = clamp(camera.zoom * 0.8, 9, 24)
        clip = canvas.clip
        self._corners = camera.position(clip[:2]), camera.position((clip.right, clip.bottom))
        self.beams = beams
        beams.begin(canvas, camera, scene.sensed_level or scene.level, scene.frame)
        # Captions go on last, where they cover none of `bodies`.
        self.captions: list[Caption] = []
        self.bodies: list[Box] = []
        # The legend's symbols that have been drawn, and the chance that the brightest tile stands for.
        self.drawn: set[str] = set()
        self.greatest_belief = 0.0

    def shows(self, position: Point, reach: float = 1) -> bool:
        (left, top), (right, bottom) = self._corners
        return left - reach < position[0] < right + reach and top - reach < position[1] < bottom + reach
