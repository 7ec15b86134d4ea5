"""The properties of whatever is selected, each with the controls that suit its type."""

from functools import partial

import pygame
from msgspec import UNSET

from ...kit import theme
from ...kit.box import Box
from ...kit.canvas import LINE_HEIGHT
from ...kit.controls import TextField
from ...kit.pointer import Drag
from ...kit.ui import Ui
from .. import tree_actions
from ..model.properties import Property
from ..state import Editor, Typing
from .parts import ROW, is_newly_shown

_PITCH, _MOST_OFFERED, _UNITS_A_STEP = 28, 9, 5


class PropertySheet:
    def __init__(self, ui: Ui, editor: Editor) -> None:
        self.ui, self.editor = ui, editor
        self._focused: tuple[Property, Box] | None = None

    def draw(self, box: Box) -> None:
        ui, editor, typing = self.ui, self.editor, self.editor.typing
        scroll = editor.state.view.scrolls[f"properties/{editor.selection.tab}"]
        if is_newly_shown(
            editor, "sheet", (editor.selection.tab, editor.selection.entry, editor.selection.node)
        ):
            scroll.offset = 0
        with ui.scrolled("properties", box, scroll) as top:
            y = top + 8
            for found in editor.properties:
                if found.heading:
                    ui.rule((box.x + 14, y + 4), (box.right - 14, y + 4))
                    ui.text(found.heading, Box(box.x + 14, y + 8, box.w - 28, ROW), theme.ACCENT, bold=True)
                    y += _PITCH + 6
                row = Box(box.x + 14, y, box.w - 28, ROW)
                own = typing if typing and typing.path == found.path else None
                if own and is_newly_shown(editor, "properties", own):
                    scroll.reveal(y - top - 8, _PITCH + 30, box.h)
                fault = (own and own.error) or found.fault
                if row.overlaps(ui.clip):
                    self._row(found, row, own, fault)
                y += _PITCH
                if fault:
                    y += (
                        ui.paragraph(fault, Box(row.x + 120, y - 2, row.w - 120, LINE_HEIGHT), theme.RED, 11)
                        + 2
                    )
            scroll.content = y - top + 6

    def _row(self, found: Property, row: Box, typing: Typing | None, fault: str) -> None:
        ui, editor, key = self.ui, self.editor, "property/" + ".".join(map(str, found.path))
        label, rest = row.cut_left(114, 6)
        clear, control = rest.cut_right(22, 2)
        is_set, tip = found.value is not UNSET, found.field.description
        if found.indent:
            ui.rule((label.x + 4, row.y - 4), (label.x + 4, row.bottom - 1))
        if found.is_number:
            tip = f"{tip}\nDrag sideways to change it.".strip()
            ui.region(
                f"{key}/label",
                label,
                drag=partial(self._scrub, found),
                tip=tip,
                cursor=pygame.SYSTEM_CURSOR_SIZEWE,
            )
        elif tip:
            ui.region(f"{key}/label", label, tip=tip)
        ui.text(found.field.name, label.cut_left(14 * found.indent)[1], theme.TEXT if is_set else theme.DIM)
        if is_set and not found.field.required:
            ui.button(
                f"{key}/clear", clear, partial(editor.put, found.path, UNSET), tip="Back to the default"
            )
            ui.icon("cross", clear.centre, theme.FAINT, 11)
        if found.with_place([0, 0]) is not UNSET and not editor.project.is_tree:
            button, control = control.cut_right(ROW, 3)
            is_on = editor.picking == found.path
            pick = partial(setattr, editor, "picking", None if is_on else found.path)
            ui.button(
                f"{key}/pick", button, pick, "target", tip="Pick on the map", on=is_on, fill=theme.RAISED
            )
        if found.is_closed and isinstance(name := found.shown, str) and name in editor.project.library.trees:
            button, control = control.cut_right(ROW, 3)
            edit = partial(tree_actions.open_tree, editor, name)
            ui.button(f"{key}/open", button, edit, "tree", tip=f"Open {name}", fill=theme.RAISED)
        if found.is_flag and not typing:
            self._switch(found, key, control)
            return
        field = typing.field if typing else TextField(found.text, found.hint)
        ui.field(
            key, control, field, bool(typing), partial(editor.type_in, found), theme.RED if fault else None
        )
        if found.choices:
            ui.icon("down", (control.right - 12, control.centre[1]), theme.DIM, 11)
        if typing:
            self._focused = found, control

    def _switch(self, found: Property, key: str, control: Box) -> None:
        ui, is_on = self.ui, found.shown is True
        track = Box(control.x, control.centre[1] - 8, 30, 16)
        hot = ui.link(key, control.cut_left(60)[0], partial(self.editor.put, found.path, not is_on))
        ui.plate(track, theme.ACCENT if is_on else theme.HOVER, theme.DIM if hot else None, 8)
        ui.disc((track.x + (22 if is_on else 8), track.centre[1]), 5.5, theme.VOID if is_on else theme.DIM)

    def _scrub(self, found: Property, drag: Drag) -> None:
        """`found` is as it was when the drag began."""
        if steps := round((drag.at[0] - drag.start[0]) / _UNITS_A_STEP):
            self.editor.put(found.path, found.nudged(found.shown, steps), (found.path, drag.start))
        else:
            self.editor.put(found.path, found.value, (found.path, drag.start))

    def draw_completions(self) -> None:
        """Over everything else, so after it."""
        ui, typing = self.ui, self.editor.typing
        if not (self._focused and typing and (offered := self._focused[0].completions(typing.field.text))):
            return
        field, first = self._focused[1], max(0, (typing.chosen or 0) - _MOST_OFFERED + 1)
        shown = offered[first : first + _MOST_OFFERED]
        more = len(offered) - first - len(shown)
        h = (len(shown) + bool(more)) * ROW + 8
        box = Box(
            field.x, field.bottom + 2 if field.bottom + h + 6 < ui.whole.h else field.y - h - 2, field.w, h
        )
        ui.card("completions", box, theme.EDGE, theme.RAISED)

        def scroll(_: float, dy: float) -> None:
            typing.chosen = max(0, min((typing.chosen or 0) - round(dy) * 3, len(offered) - 1))

        ui.region("completions/rows", box, scroll=scroll)
        for index, text in enumerate(shown, first):
            row = Box(box.x + 4, box.y + 4 + (index - first) * ROW, box.w - 8, ROW)
            hot = ui.link(f"item/{index}/{text}", row, partial(self._take, typing, text), keeps_focus=True)
            if hot or index == typing.chosen:
                ui.plate(row, theme.HOVER if hot else theme.SELECTED, radius=4)
            ui.text(text, row.inset(6))
        if more:
            ui.text(f"{more} more: type to narrow", box.cut_bottom(ROW + 4)[0].inset(10), theme.FAINT, 11)

    def _take(self, typing: Typing, text: str) -> None:
        typing.field.replace(text)
        self.editor.state.view.focus = self.editor.picking = None
