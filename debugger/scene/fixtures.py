"""The layers that are about places and things, and not about characters."""

from functools import lru_cache

import numpy as np
import pygame

from btstealth.level import Cell, Door

from ..kit import sprites, theme
from ..kit.box import Box, clamp
from ..model.moment import SOUND_SECONDS
from . import glow
from .camera import Camera
from .easel import FLOOR, Easel
from .labels import Caption
from .legend import DOOR, LAMPLIGHT, STIMULUS, ZONE
from .shapes import draw_cloud

_DOORS = {Door.OPEN: (96, 82, 70), Door.SHUT: DOOR, Door.LOCKED: theme.RED}
_DOOR_SYMBOLS = {state: f"{state.name.lower()} door" for state in Door}


def draw_zones(easel: Easel) -> None:
    for zone in easel.frame.zones.values():
        tiles = np.array(zone.tiles, np.int32)
        if easel.shows((tiles.min(0) + tiles.max(0)) / 2, np.ptp(tiles, axis=0).max() / 2 + 1):
            easel.drawn.add("zone")
            glow.heat(easel.canvas, easel.camera, tiles, np.ones(len(tiles)), 0.16, ZONE)
            words = f"{zone.name}: {', '.join(zone.allowed) + ' only' if zone.allowed else 'nobody allowed'}"
            top = tiles[tiles[:, 1] == tiles[:, 1].min()]
            easel.captions.append(Caption(6, words, easel.camera.point(top.mean(0).tolist()), 0, ZONE))


def draw_alarm_panels(easel: Easel) -> None:
    for panel in easel.frame.alarm_panels:
        if easel.shows(panel.at):
            easel.drawn.add("alarm panel" if panel.on else "dead panel")
            easel.bodies.append(box := easel.camera.box(panel.at))
            easel.canvas.icon("bell", box.centre, theme.RED if panel.on else theme.FAINT, easel.icon_size)


def draw_stimuli(easel: Easel) -> None:
    """A trail is many, so only the freshest of each kind has its name and its ring."""
    freshest = {}
    for it in easel.frame.stimuli:
        if easel.shows(it.at, it.radius):
            freshest[it.kind] = it
            easel.canvas.icon(
                "waves", easel.camera.point(it.at), STIMULUS, clamp(easel.camera.zoom * 0.5, 6, 14)
            )
    for kind, it in freshest.items():
        easel.drawn.add("stimulus")
        across = 2 * min(it.radius, 1e4)
        easel.canvas.ring(easel.camera.box(it.at, across, across), theme.mix(FLOOR, STIMULUS, 0.4))
        easel.captions.append(Caption(6, kind, easel.camera.point(it.at), 6, STIMULUS))
    for name, guard in easel.frame.guards.items():
        for sensed in guard.sensed if easel.scene.in_focus(name) else ():
            easel.drawn.add("sensed")
            easel.canvas.line([easel.camera.point(guard.pos), easel.camera.point(sensed.at)], STIMULUS)


def draw_light(easel: Easel) -> None:
    for lamp in easel.frame.lamps:
        if easel.shows(lamp.at, lamp.radius + 1):
            easel.drawn.add("lamp" if lamp.on else "lamp off")
            if lamp.on:
                easel.beams.draw(lamp.at, 0, 360, lamp.radius, LAMPLIGHT, 0.24)
            colour = LAMPLIGHT if lamp.on else theme.FAINT
            easel.canvas.icon(
                "lamp" if lamp.on else "barred", easel.camera.point(lamp.at), colour, easel.icon_size
            )


def draw_reach(easel: Easel) -> None:
    if easel.scene.reach is not None:
        easel.drawn.add("could be here")
        tiles = np.argwhere(easel.scene.reach)[:, ::-1].astype(np.int32)
        glow.heat(easel.canvas, easel.camera, tiles, np.ones(len(tiles)), 0.24, theme.GREEN)


def draw_smoke(easel: Easel) -> None:
    for cloud in easel.frame.smoke:
        if easel.shows(cloud.at, cloud.radius):
            easel.drawn.add("smoke")
            draw_cloud(easel.canvas, easel.camera, cloud)


def draw_doors(easel: Easel) -> None:
    canvas, camera = easel.canvas, easel.camera
    if camera.zoom < 6:
        dots, symbols = _door_dots(camera, canvas.scale, canvas.clip, tuple(easel.frame.doors.items()))
        canvas.surface.blits(dots, False)
        easel.drawn |= symbols
        return
    for (x, y), state in easel.frame.doors.items():
        if easel.shows((x, y)):
            _door(easel, x, y, state)


@lru_cache(maxsize=1)
def _door_dots(
    camera: Camera, scale: float, clip: Box, doors: tuple[tuple[Cell, Door], ...]
) -> tuple[list[tuple[pygame.Surface, tuple[int, int]]], set[str]]:
    """From afar there are hundreds, which seldom change."""
    side, dots, symbols = max(1, round(camera.zoom * scale)), [], set()
    for tile, state in doors:
        if camera.box(tile, 2, 2).overlaps(clip):
            x, y = camera.point(tile)
            image = sprites.rounded(side, side, 0, _DOORS[state], None, 0)
            dots.append((image, (round(x * scale - side / 2), round(y * scale - side / 2))))
            symbols.add(_DOOR_SYMBOLS[state])
    return dots, symbols


def _door(easel: Easel, x: int, y: int, state: Door) -> None:
    canvas, camera, colour = easel.canvas, easel.camera, _DOORS[state]
    easel.drawn.add(_DOOR_SYMBOLS[state])
    if state == Door.OPEN:
        is_upright = easel.level.is_walkable((x - 1, y)) and easel.level.is_walkable((x + 1, y))
        for edge in (-0.42, 0.42):
            post = ((x, y + edge), 0.6, 0.16) if is_upright else ((x + edge, y), 0.16, 0.6)
            canvas.fill(camera.box(*post), _DOORS[Door.SHUT])
    else:
        easel.bodies.append(box := camera.box((x, y)))
        canvas.plate(box, theme.mix(FLOOR, colour, 0.35), colour, 2)
        canvas.icon("lock" if state == Door.LOCKED else "door", box.centre, colour, min(box[2:]) * 0.7)


def draw_noise(easel: Easel) -> None:
    for age, sound in easel.scene.sounds:
        if easel.shows(sound.at, sound.radius):
            easel.drawn.add("noise")
            left = 1 - age / SOUND_SECONDS
            for share, strength in ((1, 0.3), (1 - left**2, 0.1)):
                across = 2 * min(sound.radius * share, 1e4)
                ring = easel.camera.box(sound.at, across, across)
                # Never as faint as the floor, which is another colour under a game's own picture.
                easel.canvas.ring(ring, theme.mix(FLOOR, theme.AMBER, 0.3 + strength * left))
            colour = theme.mix(FLOOR, theme.AMBER, round(0.3 + 0.7 * left, 1))
            easel.canvas.icon("sound", easel.camera.point(sound.at), colour, easel.icon_size)


def draw_evidence(easel: Easel) -> None:
    for evidence in easel.frame.evidence:
        easel.drawn.add("evidence")
        x, y = easel.camera.point(evidence.at)
        size = clamp(easel.camera.zoom * 0.8, 7, 13)
        at = x + easel.camera.zoom * 0.5, y - easel.camera.zoom * 0.5
        easel.canvas.disc(at, size * 0.65, theme.VOID)
        easel.canvas.icon("warning", at, theme.ORANGE, size, 1.8)
