"""Draws a scene's layers from the floor up, and those that are about its characters."""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import get_origin

from btstealth.actors.factions import GUARDS, INTRUDERS
from btstealth.geometry import ahead, is_pair
from btstealth.storage.frames import GuardFrame, IntruderFrame

from ..kit import theme
from ..kit.box import Box, Point, clamp
from ..kit.theme import Colour
from ..model.facts import alert_level, traits
from ..model.moment import beliefs_shown
from ..model.wording import show
from . import fixtures, glow
from .camera import Camera
from .easel import FLOOR, Easel
from .labels import Caption, draw_captions
from .legend import SYMBOLS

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
    def __init__(self, easel: Easel) -> None:
        self.easel, self.canvas, self.camera, self.scene = easel, easel.canvas, easel.camera, easel.scene
        self.frame, self.drawn = easel.frame, easel.drawn

    def paint(self, layers: Collection[str]) -> None:
        def fixture(draw: Callable[[Easel], None]) -> Callable[[], None]:
            return partial(draw, self.easel)

        for name, draw in (
            ("zones", fixture(fixtures.draw_zones)),
            ("light", fixture(fixtures.draw_light)),
            ("reach", fixture(fixtures.draw_reach)),
            ("belief", self._belief),
            ("sight", self._sight),
            ("", fixture(fixtures.draw_smoke)),
            ("doors", fixture(fixtures.draw_doors)),
            ("", fixture(fixtures.draw_alarm_panels)),
            ("stimuli", fixture(fixtures.draw_stimuli)),
            ("routes", self._routes),
            ("candidates", self._candidates),
            ("noise", fixture(fixtures.draw_noise)),
            ("evidence", fixture(fixtures.draw_evidence)),
            ("memory", self._clues),
            ("memory", self._memory),
            ("", self._ghosts),
            ("", self._characters),
            ("awareness", self._awareness),
            ("names", self._names),
        ):
            if not name or name in layers:
                draw()
        draw_captions(self.canvas, self.easel.captions, self.easel.bodies)

    def _is_of_note(self, guard: str) -> bool:
        return guard == self.scene.selected or len(self.frame.guards) <= _CROWD

    def _belief(self) -> None:
        beliefs = beliefs_shown(self.scene.world, self.scene.selected)
        chances = [it.chances() for name, it in beliefs.items() if self._is_of_note(name)]
        self.easel.greatest_belief = max((float(weights.max()) for _, weights in chances), default=0)
        for tiles, weights in chances if self.easel.greatest_belief else ():
            self.drawn.add("belief")
            glow.heat(
                self.canvas,
                self.camera,
                tiles,
                weights / self.easel.greatest_belief,
                0.7 / len(chances) ** 0.5,
            )

    def _sight(self) -> None:
        for name, guard in self.frame.guards.items():
            if guard.down or not self.easel.shows(guard.pos, max(guard.eye.reach, guard.near_range) + 1):
                continue
            self.drawn.add("sight")
            colour, chosen = colour_of(guard), name == self.scene.selected
            opacity, edge = (0.5, 0.8) if chosen else (0.36, 0.4 * (self.camera.zoom > 6))
            self.easel.beams.draw_sight(guard, colour, opacity, edge)
            if guard.eye.reach > guard.view_range:
                self.drawn.add("far sight")

    def _routes(self) -> None:
        for name, guard in self.frame.guards.items():
            chosen = self.scene.in_focus(name)
            if guard.route and (chosen or self._is_of_note(name)):
                colour = theme.mix(FLOOR, colour_of(guard), 1 if chosen else 0.5)
                points = [self.camera.point(spot) for spot in (guard.pos, *guard.route)]
                self.drawn.add("route")
                self.canvas.line(points, colour, 1.5 if chosen else 1)
                self.canvas.disc(points[-1], 3 if chosen else 2, colour)
            for order in guard.detail.orders if guard.detail and name == self.scene.selected else ():
                params = self.scene.world.library.tree(order.name).params if self.scene.world else {}
                for key, value in order.args.items():
                    # Two numbers in a plain list, such as angles, are no position.
                    if not (key in params and get_origin(params[key].annotation) is list and is_pair(value)):
                        self._waypoints(value, theme.order_colour(order.name))

    def _waypoints(self, value: object, colour: Colour) -> None:
        if not isinstance(value, list):
            return
        if is_pair(value):
            self.drawn.add("order's place")
            self.canvas.icon("target", self.camera.point((value[0], value[1])), colour, 16)
        elif all(map(is_pair, spots := [it.get("at", ()) if isinstance(it, dict) else it for it in value])):
            for number, spot in enumerate(spots, 1):
                box = Box.around(self.camera.point(spot), 16, 16)
                if box.overlaps(self.canvas.clip):
                    self.drawn.add("waypoint")
                    self.canvas.disc(box.centre, 8, theme.VOID, colour)
                    if not any(box.overlaps(other) for other in self.easel.bodies):
                        self.canvas.text(str(number), box, colour, 10, True, 0.5)
                    self.easel.bodies.append(box)

    def _candidates(self) -> None:
        for rank, it in enumerate(self.scene.choice.candidates if self.scene.choice else ()):
            at, colour = self.camera.point(it.at), theme.mix(FLOOR, theme.LIME, 0.7 if rank else 1)
            self.drawn.add("candidate")
            self.canvas.icon("square", at, colour, 18, 1.5 if rank else 2.8)
            claim = f", {it.claimed_by}'s" if it.claimed_by else ""
            self.easel.captions.append(Caption(2, show(it.score) + claim, at, 7, colour))

    def _memory(self) -> None:
        for name, guard in self.frame.guards.items():
            chosen = self.scene.in_focus(name)
            for target, seen in guard.memory.items() if chosen or self._is_of_note(name) else ():
                at, radius = self.camera.point(seen.pos), body_radius(self.camera, 0.3)
                colour = theme.mix(FLOOR, theme.INTRUDER, 1 if chosen else 0.4)
                if target in guard.sees:
                    self.drawn.add("in sight")
                    self.canvas.line([self.camera.point(guard.pos), at], theme.mix(FLOOR, colour, 0.7))
                elif not seen.caught and self.easel.shows(seen.pos):
                    self.drawn.add("last seen")
                    self.canvas.disc(at, radius, None, colour, 1.5)
                    self._arrow(at, seen.heading, radius, radius + 16, colour)
                    if chosen:
                        text = f"{target} {self.frame.time - seen.time:.1f} s ago"
                        self.easel.captions.append(Caption(2, text, at, radius + 2, colour))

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
                    self.easel.captions.append(Caption(5, f"({name})", at, radius + 3, theme.FAINT))

    def _characters(self) -> None:
        canvas, camera = self.canvas, self.camera
        for name, guard in self.frame.guards.items():
            at, radius, colour = camera.point(guard.pos), body_radius(camera, guard.radius), colour_of(guard)
            if not self._claim(at, radius):
                continue
            if name == self.scene.selected:
                self.drawn.add("selected")
                canvas.disc(at, radius + 4, None, theme.WHITE, 1.5)
            if guard.fixed:
                self.drawn.add("fixed")
                canvas.plate(Box.around(at, 2 * radius + 2, 2 * radius + 2), colour, theme.VOID, 2)
            else:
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
                elif intruder.faction != INTRUDERS:
                    self.drawn.add("disguised")
                    canvas.icon("person", at, theme.VOID, radius * 1.4)
                elif intruder.crouched:
                    self.drawn.add("crouched")
                    canvas.icon("down", at, theme.VOID, radius * 1.6, 2.6)

    def _claim(self, at: Point, radius: float) -> bool:
        """Keep captions off a body. False if it is out of the picture."""
        box = Box.around(at, 2 * radius + 2, 2 * radius + 2)
        if shows := box.overlaps(self.canvas.clip):
            self.easel.bodies.append(box)
        return shows

    def _awareness(self) -> None:
        for guard in self.frame.guards.values():
            if (
                (alert := alert_level(guard, self.frame.time)) != "calm"
                and not guard.down
                and self.easel.shows(guard.pos)
            ):
                self.drawn.add(alert)
                badge = ahead(self.camera.point(guard.pos), 315, body_radius(self.camera, guard.radius) + 4)
                self.canvas.disc(badge, 5.5, SYMBOLS[alert].colour, theme.VOID)
                self.canvas.icon("exclamation", badge, theme.VOID, 9, 2.8)
            if (level := min(1, max(guard.awareness.values(), default=0))) and self.easel.shows(guard.pos):
                at, radius = self.camera.point(guard.pos), body_radius(self.camera, guard.radius) + 7
                self.drawn.add("awareness")
                arc = [ahead(at, 360 * level * step / 24 - 90, radius) for step in range(25)]
                self.canvas.line(arc, theme.RED if guard.sees else theme.AMBER, 2)

    def _names(self) -> None:
        scene, add = self.scene, self.easel.captions.append
        for name, guard in self.frame.guards.items():
            if not (scene.names_say_more or self._is_of_note(name)):
                continue
            chosen, at = name == scene.selected, self.camera.point(guard.pos)
            clearance = body_radius(self.camera, guard.radius) + (8 if chosen or guard.awareness else 3)
            text = name if guard.faction == GUARDS else f"{name}, of the {guard.faction}"
            text += f": {guard.active}" * scene.names_say_more
            add(
                Caption(
                    0 if chosen else 3, text, at, clearance, theme.TEXT if scene.in_focus(name) else theme.DIM
                )
            )
            if name in scene.speech:
                add(Caption(4, f"“{scene.speech[name]}”", at, clearance, colour_of(guard)))
        for name, intruder in self.frame.intruders.items():
            clearance = body_radius(self.camera, intruder.radius) + 4
            text = ", ".join([name, *traits(intruder)])
            add(Caption(1, text, self.camera.point(intruder.pos), clearance, theme.INTRUDER))
