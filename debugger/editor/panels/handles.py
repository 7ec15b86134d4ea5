"""What is drawn over the level to be dragged: where things start, their stops, cones and reaches."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from msgspec import UNSET

from btstealth.geometry import ahead, is_pair
from btstealth.level import Cell, tile_at

from ...kit import theme
from ...kit.box import Box, Point
from ...kit.controls import MenuItem
from ...kit.pointer import Drag
from ...kit.ui import Ui
from ...panels.parts import menu_at_pointer
from ...scene.camera import Camera
from ...scene.painter import body_radius
from .. import level_actions
from ..commands import TABLE_ICONS
from ..documents.values import KeyPath, value_at
from ..model import entries
from ..model.entries import TABLES, Entry
from ..model.properties import Property, tidy
from ..state import Editor
from .entries import colour_of_entry, open_entry_menu

_ON_THE_FLOOR = ("guards", "intruders", "lamps", "links")


def area_between(camera: Camera, start: Cell, end: Cell) -> Box:
    middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    return camera.box(middle, abs(end[0] - start[0]) + 1, abs(end[1] - start[1]) + 1)


def _spots(value: Any) -> list[Point]:
    pairs = [value] if is_pair(value) else value if isinstance(value, list) else []
    return [(it[0], it[1]) for it in pairs if is_pair(it) and all(abs(part) < 1e6 for part in it)]


class Handles:
    """While a tool is drawing, they are seen but do not answer to the mouse."""

    def __init__(self, ui: Ui, editor: Editor, are_live: bool) -> None:
        self.ui, self.editor, self.are_live = ui, editor, are_live
        self.camera = editor.state.camera
        self.size = body_radius(self.camera, 0.3) + 4

    def draw(self) -> None:
        editor = self.editor
        chosen = editor.entry if editor.selection.tab == "Level" else None
        self._verdict()
        for entry in editor.entries if editor.selection.tab == "Level" else ():
            self._shape(entry, entry is chosen)
        start = _spots(chosen.values.get("at")) if chosen else []
        for found in editor.properties:
            if found.path != ("tiles",) and not (chosen and found.path == ("at",)):
                self._places(found, start, colour_of_entry(chosen) if chosen else theme.AMBER)
        for entry in editor.entries if editor.selection.tab == "Level" else ():
            for spot in _spots(entry.values.get("at")):
                self._marker(entry, spot, entry is chosen)
        if chosen and start and "view_range" in TABLES[chosen.table]:
            self._cone(chosen, start[0])
        elif chosen and start and entries.is_round(chosen.table):
            radius = chosen.amount("radius")
            self.ui.ring(self.camera.box(start[0], 2 * radius, 2 * radius), theme.DIM)
            self._grip(
                "radius", ahead(start[0], 0, radius), lambda it, to: {("radius",): entries.reach(it, to)}
            )

    def _region(self, key: str, point: Point, radius: float, **abilities: Any) -> bool:
        box = Box.around(point, 2 * radius + 4, 2 * radius + 4)
        return self.are_live and self.ui.region(key, box, cursor=pygame.SYSTEM_CURSOR_SIZEALL, **abilities)

    def _verdict(self) -> None:
        ui, solver = self.ui, self.editor.solver
        if solver.query is None or self.editor.project.faults:
            return
        if (answer := solver.answer) and answer.solution:
            way = [self.camera.point(it) for it in (*answer.solution.positions[::4], solver.query.goal)]
            ui.line(way, theme.EDGE if solver.is_busy else theme.mix(theme.PANEL, theme.GREEN, 0.8), 1.5)
        elif answer and answer.closest and not solver.is_busy:
            self._region(
                "closest",
                point := self.camera.point(answer.closest),
                7,
                tip="The nearest that the intruder gets, unnoticed",
            )
            ui.icon("cross", point, theme.AMBER, 14, 2.4)
        ui.icon("flag", self.camera.point(solver.query.goal), theme.GREEN, 16)

    def _shape(self, entry: Entry, is_chosen: bool) -> None:
        ui, camera, colour, values = self.ui, self.camera, colour_of_entry(entry), entry.values
        select = {
            "click": partial(self.editor.select, entry=entry.key),
            "menu": partial(open_entry_menu, ui, self.editor, entry),
        }
        for box in (camera.box(it) for it in _spots(values.get("tiles"))):
            if box.overlaps(ui.clip):
                ui.shade(box, colour, 0.28 if is_chosen else 0.08)
                if self.are_live:
                    ui.region(f"shape/{entry.name}", box, **select)
        ends = [camera.point(it) for it in _spots(values.get("between", values.get("points")))]
        ui.line(ends, colour if is_chosen else theme.mix(theme.PANEL, colour, 0.6))
        for point in ends:
            self._region(f"shape/{entry.name}", point, 5, tip=entry.name, **select)
            ui.disc(point, 4, theme.VOID, colour, 1.5)

    def _marker(self, entry: Entry, spot: Point, is_chosen: bool) -> None:
        ui, editor, point = self.ui, self.editor, self.camera.point(spot)
        if not ui.clip.inset(-20, -20).holds(point):
            return
        select = partial(editor.select, entry=entry.key)
        frame = editor.state.session.moment.frame
        if body := frame.guards.get(entry.name) or frame.intruders.get(entry.name):
            self._region(
                f"body/{entry.name}", self.camera.point(body.pos), self.size - 3, click=select, tip=entry.name
            )

        def drag(drag: Drag) -> None:
            if editor.revealed.get("dragged") != drag.start:
                editor.revealed["dragged"] = drag.start
                select()
            self._move(("at",), drag)

        tip = "\n".join(cause for _, cause in entry.faults) or f"{entry.name} starts here. Drag to move it."
        menu = partial(open_entry_menu, ui, editor, entry)
        hot = self._region(
            f"marker/{entry.name}", point, self.size, click=select, drag=drag, menu=menu, tip=tip
        )
        colour = theme.WHITE if (is_chosen or hot) and not entry.faults else colour_of_entry(entry)
        ui.plate(Box.around(point, 2 * self.size, 2 * self.size), None, colour, 5, 1 + is_chosen)
        if entry.faults:
            ui.icon("warning", point, theme.RED, 13, 1.8)
        elif math.dist(body.pos, spot) > 0.5 if body else entry.table != "lamps":
            ui.icon(TABLE_ICONS.get(entry.table, "dot"), point, colour, 13)

    def _move(self, path: KeyPath, drag: Drag) -> None:
        """What needs floor stays on the last that it was dragged over."""
        (x, y), state, entry = self.camera.position(drag.at), self.editor.state, self.editor.entry
        # The corners of a shape may lie on the edges of tiles too.
        spot = (tidy(round(x * 2) / 2), tidy(round(y * 2) / 2)) if path[0] == "points" else tile_at((x, y))
        needs_floor = not entry or (entry.table in _ON_THE_FLOOR and entry.values.get("fixed") is not True)
        is_clear = not needs_floor or state.session.moment.level.is_walkable(spot)
        if is_clear and state.view.level_box.holds(drag.at):
            level_actions.move(self.editor, path, spot, ("move", drag.start))

    def _places(self, found: Property, start: list[Point], colour: theme.Colour) -> None:
        ui, places = self.ui, found.places()
        points = [self.camera.point((x, y)) for _, (x, y) in places]
        if not found.is_position and found.path != ("keys",):
            first = [self.camera.point(it) for it in start if found.path == ("script",)]
            ui.line([*first, *points], theme.mix(theme.PANEL, colour, 0.7))
        for number, ((path, _), point) in enumerate(zip(places, points, strict=True), 1):
            menu = menu_at_pointer(ui, self.editor.state, partial(self._stop_items, found, path))
            tip = f"{found.field.name}: drag to move it" + "; right-click for more" * (not found.is_position)
            key = "place/" + ".".join(map(str, path))
            hot = self._region(
                key,
                point,
                8,
                drag=partial(self._move, path),
                menu=None if found.is_position else menu,
                tip=tip,
            )
            ui.disc(point, 8.5, theme.WHITE if hot else colour, theme.VOID)
            if found.is_position:
                ui.icon("target", point, theme.VOID, 13, 2)
            else:
                box = Box.around(point, 17, 17)
                ui.texts = [it for it in ui.texts if not it[1].overlaps(box)]
                ui.text(str(number), box, theme.VOID, 10, True, 0.5)

    def _stop_items(self, found: Property, path: KeyPath) -> list[MenuItem]:
        stop, put = path[: len(found.path) + 1], self.editor.put
        index = int(stop[-1])
        doubled = [*found.value[: index + 1], *found.value[index:]]
        return [
            MenuItem("Add a stop after it, to drag away", partial(put, found.path, doubled), "plus"),
            MenuItem("Remove this stop", partial(put, stop, UNSET), "bin"),
        ]

    def _cone(self, entry: Entry, at: Point) -> None:
        facing, angle, reach = (entry.amount(key) for key in ("facing", "view_angle", "view_range"))
        arc = [ahead(at, facing + angle * (step / 24 - 0.5), reach) for step in range(25)]
        self.ui.line([self.camera.point(it) for it in (at, *arc, at)], theme.FAINT)

        def widened(it: Entry, to: Point) -> dict[KeyPath, Any]:
            off = math.degrees(math.atan2(to[1] - at[1], to[0] - at[0])) - facing
            return {("view_angle",): round(abs((off + 180) % 360 - 180) * 2 / 5) * 5}

        near = max(min(reach / 2, 2.5), 26 / self.camera.zoom)
        self._grip("view_angle", ahead(at, facing + angle / 2, max(near, reach * 0.7)), widened)
        self._grip(
            "view_range", ahead(at, facing, reach), lambda it, to: {("view_range",): entries.reach(it, to)}
        )
        self._grip("facing", ahead(at, facing, near), entries.turned, "reload")

    def _grip(
        self, key: str, spot: Point, values: Callable[[Entry, Point], dict[KeyPath, Any]], icon: str = ""
    ) -> None:
        ui, editor = self.ui, self.editor
        # One that is out of the picture waits at its edge.
        point = Box(*self.camera.point(spot), 0, 0).moved_into(ui.clip.inset(9, 9)).centre

        def drag(drag: Drag) -> None:
            if entry := editor.entry:
                changed = values(entry, self.camera.position(drag.at))
                editor.edit_entry(f"Set {key} of {entry.name}", entry, changed, (key, drag.start))

        hot = self._region(f"grip/{key}", point, 7, drag=drag, tip=f"Drag to set {key}")
        ui.disc(point, 7.5 if icon else 5.5, theme.ACCENT if hot else theme.TEXT, theme.VOID)
        if icon:
            ui.icon(icon, point, theme.VOID, 11, 2.2)
        if hot and editor.entry and value_at(editor.entry.values, (key,)) is not UNSET:
            ui.chip(
                f"{key} {editor.entry.amount(key):g}",
                Box(point[0] + 10, point[1] - 26, 150, 18).moved_into(ui.clip),
                theme.ACCENT,
            )
