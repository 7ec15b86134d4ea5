"""The debugger's level layers, drawn over a game's own picture."""

from collections import deque
from collections.abc import Iterable, Sequence

import pygame

from btstealth.errors import InputError, did_you_mean
from btstealth.geometry import as_point
from btstealth.perception.hearing import Sound
from btstealth.storage.frames import Eye
from btstealth.world.showing import take_frame
from btstealth.world.world import World

from .kit.canvas import Canvas
from .model.moment import SOUND_SECONDS
from .scene.beams import Beams
from .scene.camera import Camera
from .scene.easel import Easel
from .scene.painter import Painter
from .scene.scene import LAYERS, USUAL_LAYERS, LevelScene
from .scene.terrain import Terrain

_CHOICE_SECONDS = 3


class Overlay:
    """Make one for a world, and call `draw` after the game has drawn. It only reads the world.

    `layers` is a set that can be changed at any time. Name a guard in `selected` to single it out.
    """

    def __init__(
        self, world: World, layers: Iterable[str] = USUAL_LAYERS, selected: str | None = None
    ) -> None:
        self.world = world
        self.layers = set(layers)
        self.selected = selected
        self._terrain, self._beams = Terrain(), Beams()
        self._sounds: deque[tuple[float, Sound]] = deque(maxlen=64)
        self._check_layers()
        world.on_tick(self._listen)

    def draw(self, surface: pygame.Surface, camera: Sequence[float] = (0, 0), zoom: float = 1) -> None:
        """`camera` is the level's pixel at the surface's top left corner; a `pygame.Rect` will do."""
        self._check_layers()
        if not 0 < zoom <= 1000:
            raise InputError(f"zoom is a number above 0 and at most 1000, not {zoom!r}")
        world, level, (left, top) = self.world, self.world.level, as_point(tuple(camera)[:2], "the camera")
        (x, y), (w, h) = level.to_pixels((0, 0)), level.tile_size
        canvas = Canvas(surface, max(1, round(surface.get_height() / 900 * 4) / 4))
        unit = zoom / canvas.scale
        view = Camera((x - left) * unit, (y - top) * unit, w * unit, h / w)
        frame = take_frame(world.simulation, [self.selected] if self.selected else [])
        for name, guard in frame.guards.items():
            guard.pos = world.guards[name].drawn_at(world.blend)
            guard.facing = world.guards[name].drawn_facing(world.blend)
            guard.eye = Eye(guard.pos, guard.facing, guard.eye.reach)
        ages = ((world.time - made, sound) for made, sound in self._sounds)
        sounds = [(age, sound) for age, sound in ages if age < SOUND_SECONDS]
        if "graph" in self.layers:
            self._terrain.draw_graph(canvas, view, level)
        scene = LevelScene(frame, level, world, self.selected, sounds, names_say_more=True)
        scene.choice = frame.guards[self.selected].choice if self.selected in frame.guards else None
        scene.choice = (
            scene.choice if scene.choice and world.time - scene.choice.time < _CHOICE_SECONDS else None
        )
        Painter(Easel(canvas, view, scene, self._beams)).paint(self.layers)

    def _check_layers(self) -> None:
        for name in sorted(self.layers - LAYERS.keys()):
            hint = did_you_mean(name, LAYERS) or f"; the layers are {', '.join(LAYERS)}"
            raise InputError(f"there is no layer {name!r}{hint}")

    def _listen(self) -> None:
        self._sounds.extend((self.world.time, Sound(*sound)) for sound in self.world.sounds)
