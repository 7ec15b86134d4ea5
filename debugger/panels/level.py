"""The level panel: the picture, its tools, and what the mouse does to it."""

from collections.abc import Callable
from functools import partial

import pygame

from btstealth.level import Door, Tile, tile_at
from btstealth.perception.visibility import Verdict

from .. import actions, what_ifs
from ..kit import theme
from ..kit.box import Box, Point
from ..kit.pointer import Drag
from ..kit.ui import Ui
from ..model.story import between
from ..model.wording import grounds, percent
from ..scene.camera import Camera
from ..scene.easel import Easel
from ..scene.painter import Painter, body_radius
from ..scene.scene import LevelScene
from ..state import DebuggerState
from . import menus
from .legend import TILE_NAMES, draw_legend
from .parts import Strip, header, menu_at_pointer

_SPEECH_SECONDS = 1.5


def draw_level(ui: Ui, state: DebuggerState, box: Box, tools: Callable[[Strip], None] | None = None) -> None:
    """An editor puts its `tools` in the place of those for what-ifs."""
    strip, rest = header(ui, state, box)
    footer, area = rest.cut_bottom(26)
    view, level = state.view, state.session.moment.level
    view.level_box = area
    camera = state.camera
    _view_tools(state, strip)
    (tools or partial(_what_if_tools, state))(strip)
    with ui.within(area):
        state.terrain.draw_tiles(ui, camera, level, view.layers)
        is_pointed_at = _floor(ui, state, camera, area)
        easel = Easel(ui, camera, _scene(state), state.beams)
        Painter(easel).paint(view.layers)
        _sounds(ui, state, camera)
        _characters(ui, state, camera)
        spot = _spot_in_question(ui, state, camera, is_pointed_at)
        if spot is not None:
            _mark_spot(ui, state, camera, spot)
    ui.fill(footer, theme.PANEL)
    ui.rule((footer.x, footer.y), (footer.right, footer.y))
    _footer(ui, state, footer.inset(12), spot, easel)


def _what_if_tools(state: DebuggerState, strip: Strip) -> None:
    session, view = state.session, state.view
    strip.title("Level")
    strip.command("noise", "Noise", on=view.making_noise)
    strip.command(
        "drive", "Play intruder", on=bool(session.driver), enabled=bool(session.moment.frame.intruders)
    )
    if source := session.moment.level.source:
        notes = "\n".join(source.notes)
        strip.button("walls", partial(state.tell, notes, "layers", 60), "", "Walls", notes)


def _view_tools(state: DebuggerState, strip: Strip) -> None:
    view = state.view
    for name in ("fit", "zoom_in", "zoom_out"):
        strip.command(name, right=True)
    strip.divider(right=True)
    strip.command("follow", "Follow", right=True, on=view.follow_guard)
    strip.menu(
        "layers",
        partial(menus.layers, state),
        "layers",
        "Layers",
        "What is drawn, and what it means",
        right=True,
    )


def _scene(state: DebuggerState) -> LevelScene:
    session = state.session
    moment, tick, rate = session.moment, session.tick, session.tick_rate
    recent = between(session.run.story.entries, tick - _SPEECH_SECONDS * rate, tick)
    speech = {
        it.actor: it.text.removeprefix('says "').removesuffix('"') for it in recent if it.kind == "said"
    }
    return LevelScene(
        moment.frame,
        moment.level,
        moment.world,
        session.guard,
        moment.sounds,
        speech,
        moment.sight.level,
        ghosts=session.ghosts,
        choice=moment.choice,
        reach=state.reach.at(session.run, tick) if "reach" in state.view.layers else None,
    )


def _floor(ui: Ui, state: DebuggerState, camera: Camera, area: Box) -> bool:
    view, pointer, frame = state.view, ui.pointer, state.session.moment.frame

    def pan(drag: Drag) -> None:
        view.camera, view.follow_guard = state.camera.moved(drag.step), False

    def click() -> None:
        position = state.camera.position(pointer.at)
        tile = tile_at(position)
        if view.making_noise:
            what_ifs.make_noise(state, position)
        elif tile in frame.doors:
            what_ifs.set_door(state, tile, Door.SHUT if frame.doors[tile] == Door.OPEN else Door.OPEN)
        elif lamp := next((lamp for lamp in frame.lamps if tile_at(lamp.at) == tile), None):
            what_ifs.switch_lamp(state, lamp.at, not lamp.on)
        elif panel := next((it for it in frame.alarm_panels if tile_at(it.at) == tile), None):
            what_ifs.switch_panel(state, panel)

    def open_menu() -> None:
        menu_at_pointer(ui, state, partial(menus.tile, state, tile_at(state.camera.position(pointer.at))))()

    tile = tile_at(camera.position(pointer.at))
    switches = tile in frame.doors or tile in [tile_at(it.at) for it in frame.lamps] + [
        tile_at(it.at) for it in frame.alarm_panels
    ]
    cursor = pygame.SYSTEM_CURSOR_HAND if switches else None
    cursor = pygame.SYSTEM_CURSOR_CROSSHAIR if view.making_noise else cursor
    return ui.region(
        "level",
        area,
        click=click,
        menu=open_menu,
        drag=pan,
        scroll=lambda dx, dy: actions.zoom_level(state, dy, pointer.at),
        cursor=cursor,
    )


def _sounds(ui: Ui, state: DebuggerState, camera: Camera) -> None:
    view, moment = state.view, state.session.moment
    for number, (_, sound) in enumerate(
        moment.sounds[-50:] if "noise" in view.layers and not view.making_noise else ()
    ):
        if tile_at(sound.at) not in moment.frame.doors:
            tip = f"{sound.what}, carrying {sound.radius:g} tiles\nClick: did {moment.name} hear it?"
            box = Box.around(camera.point(sound.at), 14, 14)
            ui.link(f"noise/{number}", box, partial(setattr, view, "tab", "Senses"), tip=tip)


def _characters(ui: Ui, state: DebuggerState, camera: Camera) -> None:
    frame, view = state.session.moment.frame, state.view
    bodies = [(name, it.pos, it.radius, f"{name}: {it.active}") for name, it in frame.guards.items()]
    bodies += [(name, it.pos, it.radius, name) for name, it in frame.intruders.items()]
    for name, position, radius, tip in () if view.making_noise else bodies:
        across = 2 * body_radius(camera, radius) + 6
        if (box := Box.around(camera.point(position), across, across)).overlaps(ui.clip):
            ui.region(
                f"character/{name}",
                box,
                tip=f"{tip}\nDrag to move; right-click for more.",
                click=partial(state.session.select, name),
                menu=menu_at_pointer(ui, state, partial(menus.character, state, name)),
                drag=partial(_carry, state, name, radius),
                cursor=pygame.SYSTEM_CURSOR_SIZEALL,
            )
        if view.carrying and view.carrying[0] == name:
            ui.line([box.centre, camera.point(view.carrying[1])], theme.DIM)
            ui.disc(camera.point(view.carrying[1]), across / 2 - 2, None, theme.WHITE, 2)


def _carry(state: DebuggerState, name: str, radius: float, drag: Drag) -> None:
    view = state.view
    state.session.pause()
    spot = what_ifs.landing_spot(state, state.camera.position(drag.at), radius)
    view.carrying = None if drag.done else (name, spot)
    if drag.done and view.level_box.holds(drag.at):
        what_ifs.move(state, name, spot)


def _spot_in_question(ui: Ui, state: DebuggerState, camera: Camera, on_floor: bool) -> Point | None:
    """The tile or the intruder that the pointer is on."""
    moment = state.session.moment
    if state.view.carrying:
        return state.view.carrying[1]
    if intruder := moment.frame.intruders.get((ui.hot or "").removeprefix("character/")):
        return intruder.pos
    x, y = tile_at(camera.position(ui.pointer.at))
    on_map = 0 <= x < moment.level.width and 0 <= y < moment.level.height
    return (x, y) if on_floor and on_map and not ui.pointer.dragging else None


def _verdict(ui: Ui, state: DebuggerState, spot: Point) -> Verdict:
    moment, name = state.session.moment, (ui.hot or "").removeprefix("character/")
    is_on_intruder = name in moment.frame.intruders and not state.view.carrying
    return (
        moment.sight.of_target(moment.name, name)
        if is_on_intruder
        else moment.sight.of_spot(moment.name, spot)
    )


def _mark_spot(ui: Ui, state: DebuggerState, camera: Camera, spot: Point) -> None:
    moment = state.session.moment
    ui.plate(camera.box(spot), None, theme.TEXT, 2)
    if state.view.making_noise:
        ui.ring(camera.box(spot, 2 * what_ifs.NOISE_RADIUS, 2 * what_ifs.NOISE_RADIUS), theme.AMBER)
    elif moment.guard:
        sight = _verdict(ui, state, spot)
        ui.line(
            [camera.point(moment.guard.eye.pos), camera.point(spot)],
            theme.GREEN if sight.seen else theme.FAINT,
        )
        if sight.blocker:
            ui.plate(camera.box(sight.blocker), None, theme.RED, 2)
            ui.icon("cross", camera.point(sight.blocker), theme.RED, 12, 2.2)


def _footer(ui: Ui, state: DebuggerState, box: Box, spot: Point | None, easel: Easel) -> None:
    session, moment = state.session, state.session.moment
    if session.driver:
        words = f"You are {session.driver.name}. Arrows or W A S D to move, Shift to run, Escape to let go."
        ui.text(words, box, theme.INTRUDER)
    elif state.view.making_noise:
        ui.text("Click where the noise is made. Escape cancels.", box, theme.AMBER)
    elif spot is None:
        draw_legend(ui, state, box, easel)
    else:
        tile = tile_at(spot)
        door = moment.frame.doors.get(tile)
        kinds = moment.level.tiles
        under = (
            kinds[tile[::-1]]
            if 0 <= tile[1] < kinds.shape[0] and 0 <= tile[0] < kinds.shape[1]
            else Tile.WALL
        )
        kind = TILE_NAMES[under] if door is None else f"{Door(door).name} door"
        kind = kind.lower() + "".join(
            f", in {name}" for name, it in moment.frame.zones.items() if tile in it.tiles
        )
        box = box.cut_left(ui.text(f"{tile} {kind}", box, bold=True).w, 14)[1]
        for name, chance in list(moment.beliefs_at(tile).items())[:2] if "belief" in easel.drawn else ():
            box = box.cut_left(ui.text(f"{name}'s belief {percent(chance)}", box, theme.INTRUDER).w, 14)[1]
        if moment.guard:
            sight = _verdict(ui, state, spot)
            icon, colour = theme.STATUSES["success" if sight.seen else "failure"]
            ui.icon(icon, (box.x + 6, box.centre[1]), colour, 12, 2.2)
            verdict = f"{session.guard} {'sees' if sight.seen else 'does not see'} it: {grounds(sight)}"
            ui.text(verdict, box.cut_left(18)[1])
