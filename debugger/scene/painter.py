"""Draws a scene's layers, from the floor up."""

import math
from collections.abc import Collection

import numpy as np

from btstealth.geometry import ahead
from btstealth.level import Door, Tile
from btstealth.storage.frames import GuardFrame, IntruderFrame

from ..kit import sprites, theme
from ..kit.box import Box, Point, clamp
from ..kit.canvas import Canvas
from ..kit.theme import Colour
from ..model.moment import SOUND_SECONDS
from ..model.wording import is_position, show
from . import glow
from .beams import Beams
from .camera import Camera
from .labels import Caption, draw_captions
from .legend import DOOR, LAMPLIGHT
from .scene import LevelScene
from .shapes import draw_cloud
from .terrain import TILE_COLOURS

_FLOOR = TILE_COLOURS[Tile.FLOOR]
_DOORS = {Door.OPEN: (96, 82, 70), Door.SHUT: DOOR, Door.LOCKED: theme.RED}
# With more guards than this, only the selected one's name and memories are drawn.
_CROWD = 16
_CLUE_SECONDS = 6
# The corners of the mark that shows a guard's facing: an angle from it, and a share of the radius.
_DART = ((0, 0.8), (142, 0.66), (180, 0.18), (218, 0.66))


def colour_of(guard: GuardFrame) -> Colour:
    return theme.FAINT if guard.down or not guard.orders else theme.order_colour(guard.orders[-1])


def _colour_of_any(character: GuardFrame | IntruderFrame) -> Colour:
    if isinstance(character, GuardFrame):
        return colour_of(character)
    return theme.DIM if character.caught else theme.INTRUDER


def body_radius(camera: Camera, radius: float) -> float:
    """True to scale, except that nobody gets too small to see."""
    return max(radius * camera.zoom, clamp(camera.zoom * 0.42, 3.5, 7.5))


class Painter:
    def __init__(self, canvas: Canvas, camera: Camera, scene: LevelScene) -> None:
        self.canvas, self.camera, self.scene = canvas, camera, scene
        self.frame, self.level = scene.frame, scene.level
        self.icon_size = clamp(camera.zoom * 0.8, 9, 24)
        # The legend's symbols that have been drawn, and the chance that the brightest tile stands for.
        self.drawn: set[str] = set()
        self.greatest_belief = 0.0
        self._beams = Beams(canvas, camera, scene.sensed_level or scene.level, scene.frame.lamps)
        self._captions: list[Caption] = []
        self._bodies: list[Box] = []

    def paint(self, layers: Collection[str]) -> None:
        for name, draw in (
            ("light", self._light),
            ("reach", self._reach),
            ("belief", self._belief),
            ("sight", self._sight),
            ("", self._smoke),
            ("doors", self._doors),
            ("routes", self._routes),
            ("candidates", self._candidates),
            ("noise", self._noise),
            ("evidence", self._evidence),
            ("memory", self._clues),
            ("memory", self._memory),
            ("", self._ghosts),
            ("", self._characters),
            ("awareness", self._awareness),
            ("names", self._names),
        ):
            if not name or name in layers:
                draw()
        draw_captions(self.canvas, self._captions, self._bodies)

    def _shows(self, position: Point, reach: float = 1) -> bool:
        return self.camera.box(position, 2 * reach, 2 * reach).overlaps(self.canvas.clip)

    def _is_of_note(self, guard: str) -> bool:
        return guard == self.scene.selected or len(self.frame.guards) <= _CROWD

    def _light(self) -> None:
        for lamp in self.frame.lamps:
            if self._shows(lamp.at, lamp.radius + 1):
                self.drawn.add("lamp" if lamp.on else "lamp off")
                if lamp.on:
                    self._beams.draw(lamp.at, 0, 360, lamp.radius, LAMPLIGHT, 0.24)
                colour = LAMPLIGHT if lamp.on else theme.FAINT
                self.canvas.icon(
                    "lamp" if lamp.on else "barred", self.camera.point(lamp.at), colour, self.icon_size
                )

    def _reach(self) -> None:
        if self.scene.reach is not None:
            self.drawn.add("could be here")
            tiles = np.argwhere(self.scene.reach)[:, ::-1].astype(np.int32)
            glow.heat(self.canvas, self.camera, tiles, np.ones(len(tiles)), 0.24, theme.GREEN)

    def _belief(self) -> None:
        """The selected guard's or, if it is not hunting, those of the others."""
        guards = self.scene.world.guards if self.scene.world else {}
        beliefs = {name: it.memory.belief for name, it in guards.items() if it.memory.belief is not None}
        shown = [self.scene.selected] if self.scene.selected in beliefs else filter(self._is_of_note, beliefs)
        chances = [beliefs[name].chances() for name in shown if name]
        self.greatest_belief = max((float(weights.max()) for _, weights in chances), default=0)
        for tiles, weights in chances if self.greatest_belief else ():
            self.drawn.add("belief")
            glow.heat(
                self.canvas, self.camera, tiles, weights / self.greatest_belief, 0.7 / len(chances) ** 0.5
            )

    def _sight(self) -> None:
        for name, guard in self.frame.guards.items():
            if guard.down or not self._shows(guard.pos, max(guard.eye.reach, guard.near_range) + 1):
                continue
            self.drawn.add("sight")
            colour, chosen = colour_of(guard), name == self.scene.selected
            opacity, edge = (0.5, 0.8) if chosen else (0.36, 0.4 * (self.camera.zoom > 6))
            self._beams.draw_sight(guard, colour, opacity, edge)
            if guard.eye.reach > guard.view_range:
                self.drawn.add("far sight")

    def _smoke(self) -> None:
        for cloud in self.frame.smoke:
            if self._shows(cloud.at, cloud.radius):
                self.drawn.add("smoke")
                draw_cloud(self.canvas, self.camera, cloud)

    def _doors(self) -> None:
        camera, clip = self.camera, self.canvas.clip
        (left, top), (right, bottom) = camera.position(clip[:2]), camera.position((clip.right, clip.bottom))
        for (x, y), state in self.frame.doors.items():
            if left - 1 < x < right + 1 and top - 1 < y < bottom + 1:
                self._door(x, y, state)

    def _door(self, x: int, y: int, state: Door) -> None:
        canvas, camera, colour = self.canvas, self.camera, _DOORS[state]
        self.drawn.add(f"{Door(state).name.lower()} door")
        if camera.zoom < 6:
            side = max(1, round(camera.zoom * canvas.scale))
            canvas.stamp(sprites.rounded(side, side, 0, colour, None, 0), camera.point((x, y)))
        elif state == Door.OPEN:
            is_upright = self.level.is_walkable((x - 1, y)) and self.level.is_walkable((x + 1, y))
            for edge in (-0.42, 0.42):
                post = ((x, y + edge), 0.6, 0.16) if is_upright else ((x + edge, y), 0.16, 0.6)
                canvas.fill(camera.box(*post), _DOORS[Door.SHUT])
        else:
            self._bodies.append(box := camera.box((x, y)))
            canvas.plate(box, theme.mix(_FLOOR, colour, 0.35), colour, 2)
            canvas.icon("lock" if state == Door.LOCKED else "door", box.centre, colour, min(box[2:]) * 0.7)

    def _routes(self) -> None:
        for name, guard in self.frame.guards.items():
            chosen = self.scene.in_focus(name)
            if guard.route and (chosen or self._is_of_note(name)):
                colour = theme.mix(_FLOOR, colour_of(guard), 1 if chosen else 0.5)
                points = [self.camera.point(spot) for spot in (guard.pos, *guard.route)]
                self.drawn.add("route")
                self.canvas.line(points, colour, 1.5 if chosen else 1)
                self.canvas.disc(points[-1], 3 if chosen else 2, colour)
            for order in guard.detail.orders if guard.detail and name == self.scene.selected else ():
                for value in order.args.values():
                    self._waypoints(value, theme.order_colour(order.name))

    def _waypoints(self, value: object, colour: Colour) -> None:
        if not isinstance(value, list):
            return
        if is_position(value):
            self.drawn.add("order's place")
            self.canvas.icon("target", self.camera.point((value[0], value[1])), colour, 16)
        elif all(
            map(is_position, spots := [it.get("at", ()) if isinstance(it, dict) else it for it in value])
        ):
            for number, spot in enumerate(spots, 1):
                box = Box.around(self.camera.point(spot), 16, 16)
                if box.overlaps(self.canvas.clip):
                    self.drawn.add("waypoint")
                    self.canvas.disc(box.centre, 8, theme.VOID, colour)
                    if not any(box.overlaps(other) for other in self._bodies):
                        self.canvas.text(str(number), box, colour, 10, True, 0.5)
                    self._bodies.append(box)

    def _candidates(self) -> None:
        for rank, it in enumerate(self.scene.choice.candidates if self.scene.choice else ()):
            at, colour = self.camera.point(it.at), theme.mix(_FLOOR, theme.LIME, 0.7 if rank else 1)
            self.drawn.add("candidate")
            self.canvas.icon("square", at, colour, 18, 1.5 if rank else 2.8)
            claim = f", {it.claimed_by}'s" if it.claimed_by else ""
            self._captions.append(Caption(2, show(it.score) + claim, at, 7, colour))

    def _noise(self) -> None:
        for age, sound in self.scene.sounds:
            if self._shows(sound.at, sound.radius):
                self.drawn.add("noise")
                left = 1 - age / SOUND_SECONDS
                for share, strength in ((1, 0.3), (1 - left**2, 0.1)):
                    across = 2 * min(sound.radius * share, 1e4)
                    ring = self.camera.box(sound.at, across, across)
                    # Never as faint as the floor, which is another colour under a game's own picture.
                    self.canvas.ring(ring, theme.mix(_FLOOR, theme.AMBER, 0.3 + strength * left))
                colour = theme.mix(_FLOOR, theme.AMBER, round(0.3 + 0.7 * left, 1))
                self.canvas.icon("sound", self.camera.point(sound.at), colour, self.icon_size)

    def _evidence(self) -> None:
        for evidence in self.frame.evidence:
            self.drawn.add("evidence")
            x, y = self.camera.point(evidence.at)
            size = clamp(self.camera.zoom * 0.8, 7, 13)
            at = x + self.camera.zoom * 0.5, y - self.camera.zoom * 0.5
            self.canvas.disc(at, size * 0.65, theme.VOID)
            self.canvas.icon("warning", at, theme.ORANGE, size, 1.8)

    def _memory(self) -> None:
        for name, guard in self.frame.guards.items():
            chosen = self.scene.in_focus(name)
            for target, seen in guard.memory.items() if chosen or self._is_of_note(name) else ():
                at, radius = self.camera.point(seen.pos), body_radius(self.camera, 0.3)
                colour = theme.mix(_FLOOR, theme.INTRUDER, 1 if chosen else 0.4)
                if target in guard.sees:
                    self.drawn.add("in sight")
                    self.canvas.line([self.camera.point(guard.pos), at], theme.mix(_FLOOR, colour, 0.7))
                elif not seen.caught and self._shows(seen.pos):
                    self.drawn.add("last seen")
                    self.canvas.disc(at, radius, None, colour, 1.5)
                    self._arrow(at, seen.heading, radius, radius + 16, colour)
                    if chosen:
                        text = f"{target} {self.frame.time - seen.time:.1f} s ago"
                        self._captions.append(Caption(2, text, at, radius + 2, colour))

    def _clues(self) -> None:
        for name, guard in self.frame.guards.items():
            stale = max([self.frame.time - _CLUE_SECONDS, *(seen.time for seen in guard.memory.values())])
            if (clue := guard.clue) and clue.time > stale and self.scene.in_focus(name):
                self.drawn.add("clue")
                self.canvas.disc(self.camera.point(clue.pos), 7, theme.VOID, theme.AMBER)
                self.canvas.icon("question", self.camera.point(clue.pos), theme.AMBER, 10, 2)

    def _arrow(self, at: Point, angle: float, start: float, end: float, colour: Colour) -> None:
        neck = ahead(at, angle, end - 6)
        self.canvas.line([ahead(at, angle, start), neck], colour, 1.5)
        self.canvas.polygon(
            [ahead(at, angle, end), ahead(neck, angle + 90, 3.5), ahead(neck, angle - 90, 3.5)], colour
        )

    def _ghosts(self) -> None:
        """Only those who are somewhere else, or under another order."""
        other, ours = self.scene.ghosts, self.frame.guards | self.frame.intruders
        for name, ghost in (other.guards | other.intruders).items() if other else ():
            colour = _colour_of_any(ghost)
            twin = ours.get(name)
            if twin and math.dist(twin.pos, ghost.pos) < 0.05 and _colour_of_any(twin) == colour:
                continue
            at, radius = self.camera.point(ghost.pos), body_radius(self.camera, ghost.radius)
            if self._claim(at, radius):
                self.drawn.add("other run")
                self.canvas.icon("ghost", at, colour, radius * 4, 1.6)
                self.canvas.icon(
                    "dot" if isinstance(ghost, GuardFrame) else "diamond", at, colour, radius * 1.5
                )
                if self._is_of_note(name):
                    self._captions.append(Caption(5, f"({name})", at, radius + 3, theme.FAINT))

    def _characters(self) -> None:
        canvas, camera = self.canvas, self.camera
        for name, guard in self.frame.guards.items():
            at, radius, colour = camera.point(guard.pos), body_radius(camera, guard.radius), colour_of(guard)
            if not self._claim(at, radius):
                continue
            if name == self.scene.selected:
                self.drawn.add("selected")
                canvas.disc(at, radius + 4, None, theme.WHITE, 1.5)
            canvas.disc(at, radius + 1, colour, theme.VOID)
            if guard.down:
                self.drawn.add("knocked out")
                canvas.icon("cross", at, theme.VOID, radius * 1.8, 2.4)
            elif radius > 5:
                canvas.polygon(
                    [ahead(at, guard.facing + turn, radius * far) for turn, far in _DART], theme.VOID
                )
        for intruder in self.frame.intruders.values():
            at, radius = camera.point(intruder.pos), body_radius(camera, intruder.radius)
            if self._claim(at, radius):
                self.drawn.add("intruder")
                canvas.icon("diamond", at, theme.VOID, radius * 3 + 5)
                canvas.icon("diamond", at, _colour_of_any(intruder), radius * 3)
                if intruder.caught:
                    canvas.icon("lock", at, theme.VOID, radius * 1.3)

    def _claim(self, at: Point, radius: float) -> bool:
        """Keep captions off a body. False if it is out of the picture."""
        box = Box.around(at, 2 * radius + 2, 2 * radius + 2)
        if shows := box.overlaps(self.canvas.clip):
            self._bodies.append(box)
        return shows

    def _awareness(self) -> None:
        for guard in self.frame.guards.values():
            if (level := min(1, max(guard.awareness.values(), default=0))) and self._shows(guard.pos):
                at, radius = self.camera.point(guard.pos), body_radius(self.camera, guard.radius) + 7
                self.drawn.add("awareness")
                arc = [ahead(at, 360 * level * step / 24 - 90, radius) for step in range(25)]
                self.canvas.line(arc, theme.RED if guard.sees else theme.AMBER, 2)

    def _names(self) -> None:
        scene, add = self.scene, self._captions.append
        for name, guard in self.frame.guards.items():
            if not (scene.names_say_more or self._is_of_note(name)):
                continue
            chosen, at = name == scene.selected, self.camera.point(guard.pos)
            clearance = body_radius(self.camera, guard.radius) + (8 if chosen or guard.awareness else 3)
            text = f"{name}: {guard.active}" if scene.names_say_more else name
            add(
                Caption(
                    0 if chosen else 3, text, at, clearance, theme.TEXT if scene.in_focus(name) else theme.DIM
                )
            )
            if name in scene.speech:
                add(Caption(4, f"“{scene.speech[name]}”", at, clearance, colour_of(guard)))
        for name, intruder in self.frame.intruders.items():
            clearance = body_radius(self.camera, intruder.radius) + 4
            text = f"{name}, caught" if intruder.caught else name
            add(Caption(1, text, self.camera.point(intruder.pos), clearance, theme.INTRUDER))
