"""One frame of the game, from the floor up."""

import pygame
from pygame import Surface, Vector2

import btstealth

from . import actions, figures
from .camera import Camera
from .game import FLIGHT_SECONDS, THIEF, Game
from .lighting import Lighting
from .props import TILE, Point
from .scenery import paint_fixtures
from .style import GOLD, GREY, INK, ORANGE, PAPER, RED, TEAL, Colour, shade, tag, write

CALM = (255, 240, 170)
# The colour of a guard's cone and the mark over its head, by its top order.
MOODS = {
    "look": (GOLD, "?"),
    "investigate": (GOLD, "?"),
    "search": (ORANGE, "?"),
    "hunt": (ORANGE, "!"),
    "follow_scent": (ORANGE, "!"),
    "chase": (RED, "!"),
    "sound_alarm": (RED, "!"),
    "keep_in_sight": (RED, "!"),
}
SPEECH_SECONDS, RING_SECONDS = 2.2, 0.6


class View:
    def __init__(self, game: Game, size: tuple[int, int]) -> None:
        self.game, self.world = game, game.world
        self.camera = Camera(game.level, size, game.thief.position)
        self._lighting = Lighting(game.world, size)
        self._fixtures = paint_fixtures(game.level)
        self._time = 0.0
        self._speech: dict[str | None, tuple[float, str]] = {}
        self._rings: list[tuple[float, Point, float]] = []
        self.world.on(btstealth.events.Said, self._note_speech)
        self.world.on_tick(self._note_sounds)

    def update(self, dt: float) -> None:
        self._time += dt
        self._rings = [ring for ring in self._rings if self._time - ring[0] < RING_SECONDS]
        self.camera.follow(self.game.thief.position, dt)

    def draw(self, screen: Surface) -> None:
        awake = self.game.awake
        self._lighting.draw(screen, self.camera, [(guard, _mood(guard)[0]) for guard in awake])
        screen.blit(self._fixtures, (0, 0), self.camera.box)
        self._draw_things(screen)
        self._draw_people(screen)
        self._draw_noises(screen)
        for guard in awake:
            self._draw_thoughts(screen, guard)
        if self.game.outcome is None:
            self._draw_hints(screen)

    def _draw_things(self, screen: Surface) -> None:
        level, place = self.game.level, self.camera.to_screen
        for (x, y), state in level.doors.items():
            upright = not level.walkable[y - 1, x]
            figures.door(
                screen, place((x, y)), upright, state == btstealth.Door.OPEN, state == btstealth.Door.LOCKED
            )
        for mark in self.world.stimuli:
            if mark.until is not None:
                figures.scent(screen, place(mark.at), (mark.until - self.world.time) / self.game.thief.scent)
        for lamp in self.world.lamps.values():
            figures.lamp(screen, place(lamp.at), lamp.on)
        flashing = self.world.alert_level() == "alarm" and self._time % 0.6 < 0.3
        for panel in self.world.alarm_panels:
            figures.alarm_panel(screen, place(panel.at), panel.on, flashing)
        for loot in self.game.loot + self.game.disguises:
            figures.loot(screen, place(loot.at), loot.look, self._time)

    def _draw_people(self, screen: Surface) -> None:
        game, gait = self.game, self._time * 11
        for guard in self.world.guards.values():
            at = self.camera.to_screen(guard.drawn_at(self.world.blend))
            facing, stride = guard.drawn_facing(self.world.blend), gait * any(guard.intent)
            if guard.profile.fixed:
                figures.camera(screen, at, facing, not guard.knocked_out)
            elif guard.profile.brain == "dog":
                figures.dog(screen, at, facing, stride)
            elif guard.knocked_out:
                figures.sleeper(screen, at, self._time)
            else:
                figures.person(screen, at, facing, figures.UNIFORM, stride)
        at = self.camera.to_screen(game.thief.position)
        coat = figures.OVERALLS if game.disguised else figures.JUMPER
        figures.person(
            screen, at, game.progress.facing, coat, gait * game.moving, 170 if game.hidden else 255
        )

    def _draw_noises(self, screen: Surface) -> None:
        for coin in self.game.progress.flying:
            part = min(1, (self.world.time - coin.thrown) / FLIGHT_SECONDS)
            at = self.camera.to_screen(coin.start).lerp(self.camera.to_screen(coin.end), part)
            pygame.draw.circle(screen, GOLD, (at.x, at.y - 120 * part * (1 - part)), 4)
        for made, spot, radius in self._rings:
            part = (self._time - made) / RING_SECONDS
            colour = shade(PAPER, 0.9 - 0.5 * part)
            pygame.draw.circle(screen, colour, self.camera.to_screen(spot), radius * TILE * part**0.5, 1)

    def _draw_thoughts(self, screen: Surface, guard: btstealth.Guard) -> None:
        at = self.camera.to_screen(guard.drawn_at(self.world.blend))
        (colour, mark), amount = _mood(guard), guard.memory.awareness.get(THIEF, 0)
        if mark or amount:
            figures.awareness(screen, at - (0, 32), amount, mark, colour)
        said, text = self._speech.get(guard.name, (0, ""))
        in_earshot = screen.get_rect().inflate(6 * TILE, 6 * TILE).collidepoint(at)
        if text and in_earshot and self._time - said < SPEECH_SECONDS:
            tag(screen, text, INK, PAPER, midbottom=at - (0, 54))

    def _draw_hints(self, screen: Surface) -> None:
        game, place = self.game, self.camera.to_screen
        thief = place(game.thief.position)
        if (way := place(game.goal.at) - thief).length() > 3 * TILE:
            arrow = [Vector2(corner).rotate(way.as_polar()[1]) for corner in [(42, 0), (33, -5), (33, 5)]]
            pygame.draw.polygon(screen, TEAL, [thief + corner for corner in arrow])
        if game.progress.coins:
            write(screen, "+", 22, GREY, center=place(game.aim()))
        for key, action in ("E", actions.use(game)), ("Space", actions.knock_out(game)):
            if action:
                # On the far side of the thing, so as not to cover the thief.
                side = Vector2(0, 36 if place(action.at).y > thief.y else -36)
                tag(screen, f"{key}: {action.label}", TEAL, INK, center=place(action.at) + side)

    def _note_speech(self, event: btstealth.events.Said) -> None:
        self._speech[event.guard] = self._time, event.text

    def _note_sounds(self) -> None:
        self._rings += [
            (self._time, at, radius) for at, radius, what in self.world.sounds if what != "a shout"
        ]


def _mood(guard: btstealth.Guard) -> tuple[Colour, str]:
    return MOODS.get(guard.orders.top.name, (CALM, ""))
