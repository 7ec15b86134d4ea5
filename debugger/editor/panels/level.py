"""The level while it is edited: the tools beside it, and what the mouse does on it."""

from functools import partial

import pygame

from btstealth.level import Cell, Tile, tile_at
from btstealth.level.tiles import DOOR_OF_CHAR, TILE_OF_CHAR

from ... import actions
from ...kit import theme
from ...kit.box import Box, Point
from ...kit.pointer import Drag
from ...kit.ui import Ui
from ...panels.level import draw_level
from ...panels.parts import HEADER, Strip
from ...scene.legend import DOOR
from ...scene.terrain import RIMS, TILE_COLOURS
from .. import level_actions
from ..commands import TOOLS
from ..level_actions import BRUSHES
from ..model.entries import TABLES, is_round, noun_of
from ..state import Editor
from .handles import Handles, area_between

_RAIL = 40
_DOOR_ICONS = ("minus", "door", "lock")


def draw_stage(ui: Ui, editor: Editor, box: Box) -> None:
    state, (rail, rest) = editor.state, box.cut_left(_RAIL)
    draw_level(ui, state, rest, partial(_options, ui, editor))
    _rail(ui, editor, rail)
    with ui.within(state.view.level_box):
        is_drawing = bool(editor.picking) or (editor.tool != "select" and editor.selection.tab == "Level")
        for start, end, brush in editor.pending_paint:
            ui.fill(
                area_between(state.camera, start, end).clipped(ui.clip), TILE_COLOURS[TILE_OF_CHAR[brush]]
            )
        _floor(ui, editor, is_drawing)
        Handles(ui, editor, are_live=not is_drawing).draw()
        if is_drawing:
            _preview(ui, editor)


def _rail(ui: Ui, editor: Editor, box: Box) -> None:
    ui.fill(box, theme.PANEL)
    ui.rule((box.right - 1, box.y + HEADER - 1), (box.right - 1, box.bottom))
    pitch = min(33, (box.h - HEADER - 10) / len(TOOLS))
    for number, (tool, command) in enumerate(TOOLS.items()):
        area = Box(box.x + 5, box.y + 4 + number * pitch + 8 * (tool in TABLES), 29, pitch - 4)
        is_on = tool == editor.tool and editor.selection.tab == "Level"
        ui.button(
            f"tool/{tool}",
            area,
            partial(level_actions.use_tool, editor, tool),
            command.icon,
            tip=command.tip,
            on=is_on,
        )


def _options(ui: Ui, editor: Editor, strip: Strip) -> None:
    if editor.picking or editor.tool != "paint" or editor.selection.tab != "Level":
        ui.text(_hint(editor), strip.room.inset(4), theme.ACCENT if editor.picking else theme.DIM, 11)
        return
    for brush, noun in BRUSHES.items():
        box, tile = strip.take(24, gap=1), TILE_OF_CHAR[brush]
        ui.button(
            f"brush/{noun}",
            box,
            partial(level_actions.use_brush, editor, brush),
            tip=noun,
            on=brush == editor.brush,
        )
        if tile == Tile.DOOR:
            ui.icon(_DOOR_ICONS[DOOR_OF_CHAR[brush]], box.centre, DOOR, 15)
        else:
            ui.plate(Box.around(box.centre, 15, 15), TILE_COLOURS[tile], RIMS.get(tile, theme.EDGE), 2)
    ui.text(BRUSHES[editor.brush], strip.room.inset(6), theme.TEXT, 11)


def _hint(editor: Editor) -> str:
    tool, entry = editor.tool, editor.entry
    if found := editor.property_at(editor.picking):
        return (
            f"Click the map to set “{found.field.name}”."
            if found.is_position
            else f"Click to add to “{found.field.name}”. Escape stops."
        )
    if editor.selection.tab == "Trees":
        return "Drag the selected node's places on the map."
    if tool == "select":
        return (
            "Drag a marker, a stop or the handles of a cone."
            if editor.entries
            else "Paint walls and place guards, with the tools on the left."
        )
    if tool == "route":
        return (
            f"Click to add stops for {entry.name}. Escape stops."
            if entry
            else "Select a guard or an intruder first."
        )
    if "at" not in TABLES[tool]:
        return f"Drag to draw the {noun_of(tool)}."
    more = (
        ", or drag to aim it"
        if "facing" in TABLES[tool]
        else ", or drag out its reach"
        if is_round(tool)
        else ""
    )
    return f"Click to place the {noun_of(tool)}{more}."


def _floor(ui: Ui, editor: Editor, is_drawing: bool) -> None:
    state, pointer = editor.state, ui.pointer

    def tile(point: Point) -> Cell:
        return tile_at(state.camera.position(point))

    def drag(drag: Drag) -> None:
        if not is_drawing or pointer.button == pygame.BUTTON_MIDDLE:
            state.view.camera, state.view.follow_guard = state.camera.moved(drag.step), False
            return
        ends = tile(drag.start), tile(Box(*drag.at, 0, 0).moved_into(state.view.level_box).centre)
        is_wanted = editor.picking or editor.tool != "select"
        editor.stroke = ends if is_wanted and not drag.done else None
        if drag.done and is_wanted:
            level_actions.apply_tool(editor, *ends)

    def click() -> None:
        if is_drawing or editor.selection.tab == "Level":
            level_actions.apply_tool(editor, tile(pointer.at), tile(pointer.at))

    def put_down() -> None:
        editor.tool, editor.picking = "select", None

    # It takes the key of the region that it hides, so that the footer goes on explaining the tile.
    ui.region(
        "level",
        state.view.level_box,
        click=click,
        menu=put_down,
        drag=drag,
        scroll=lambda _, dy: actions.zoom_level(state, dy, pointer.at),
        cursor=pygame.SYSTEM_CURSOR_CROSSHAIR if is_drawing else None,
        solid=True,
    )


def _preview(ui: Ui, editor: Editor) -> None:
    camera, tool = editor.state.camera, editor.tool
    if editor.stroke is None and ui.hot != "level":
        return
    start, end = editor.stroke or (tile_at(camera.position(ui.pointer.at)),) * 2
    if editor.picking == ("tiles",) or (
        not editor.picking and (tool == "paint" or "tiles" in TABLES.get(tool, ()))
    ):
        area = area_between(camera, start, end)
        ui.shade(
            area,
            TILE_COLOURS[TILE_OF_CHAR[editor.brush]] if tool == "paint" else theme.VIOLET,
            0.75 if tool == "paint" else 0.3,
        )
        ui.plate(area.clipped(ui.clip.inset(-4, -4)), None, theme.ACCENT, 1)
        if start != end:
            size = f"{abs(end[0] - start[0]) + 1} × {abs(end[1] - start[1]) + 1}"
            ui.chip(size, Box(ui.pointer.at[0] + 12, ui.pointer.at[1] + 10, 90, 18), theme.ACCENT)
    else:
        ui.line([camera.point(start), camera.point(end)], theme.ACCENT, 1.5)
        ui.disc(camera.point(start), 8, None, theme.ACCENT, 2)
