"""Divides the window among the panels."""

from collections.abc import Callable

import pygame

from ..kit import theme
from ..kit.box import Box, clamp
from ..kit.pointer import Drag
from ..kit.ui import Ui
from ..state import DebuggerState
from . import dialogs, notices
from .inspector import draw_inspector
from .level import draw_level
from .log import draw_log
from .lone_tree import draw_lone_tree
from .orders import draw_orders
from .timeline import draw_timeline
from .toolbar import draw_toolbar

Panel = Callable[[Ui, DebuggerState, Box], None]


def draw_window(
    ui: Ui,
    state: DebuggerState,
    stage: Panel | None = None,
    take_side: Callable[[Box], Box | None] = lambda box: box,
) -> None:
    """An editor draws its own `stage` in the level's place, and leaves what it likes of the side."""
    toolbar, body = ui.whole.cut_top(46)
    splits, is_alone = _Splits(state), state.session.is_tree_alone
    whole_side, left = splits.cut("side", body, least=(420, 640), upright=True)
    dock, level = splits.cut("dock", left, least=(130, 200))
    log, timeline = splits.cut("log", dock, least=(300, 300), upright=True)
    panels: list[tuple[Panel, Box]] = [(draw_toolbar, toolbar), (draw_timeline, timeline), (draw_log, log)]
    panels += [(stage or (draw_lone_tree if is_alone else draw_level), level)]
    if (side := take_side(whole_side)) and is_alone:
        panels += [(draw_inspector, side)]
    elif side:
        inspector, orders = splits.cut("inspector", side, least=(100, 300))
        panels += [(draw_orders, orders), (draw_inspector, inspector)]
    for draw, box in panels:
        with ui.within(box):
            if box is not level or is_alone:
                ui.fill(box, theme.PANEL)
            draw(ui, state, box)
    ui.rule((0, body.y), (body.right, body.y))
    splits.draw(ui)
    notices.draw_notices(ui, state, state.view.level_box)
    dialogs.draw_dialogs(ui, state)


class _Splits:
    """The borders between panels, which can be dragged."""

    def __init__(self, state: DebuggerState) -> None:
        self._shares = state.view.splits
        self._made: list[tuple[str, Box, Box, bool]] = []

    def cut(self, name: str, box: Box, least: tuple[float, float], upright: bool = False) -> tuple[Box, Box]:
        """The right or bottom part, and the rest."""
        length = box.w if upright else box.h
        size = round(clamp(length * self._shares[name], least[0], length - least[1]))
        part, rest = box.cut_right(size) if upright else box.cut_bottom(size)
        self._made.append((name, box, part, upright))
        return part, rest

    def draw(self, ui: Ui) -> None:
        for name, box, part, upright in self._made:

            def move(drag: Drag, name: str = name, box: Box = box, upright: bool = upright) -> None:
                x, y = drag.at
                self._shares[name] = (box.right - x) / box.w if upright else (box.bottom - y) / box.h

            grip = Box(part.x - 3, part.y, 6, part.h) if upright else Box(part.x, part.y - 3, part.w, 6)
            cursor = pygame.SYSTEM_CURSOR_SIZEWE if upright else pygame.SYSTEM_CURSOR_SIZENS
            hot = ui.region(f"split/{name}", grip, drag=move, cursor=cursor)
            end = (part.x, part.bottom) if upright else (part.right, part.y)
            ui.rule((part.x, part.y), end, theme.ACCENT if hot else theme.LINE, 1 + hot)
