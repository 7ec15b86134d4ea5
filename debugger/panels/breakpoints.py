"""The Breakpoints tab."""

from dataclasses import replace
from functools import partial

from ..kit import theme
from ..kit.box import Box
from ..kit.ui import Ui
from ..model.breakpoints import Breakpoint
from ..state import DebuggerState
from . import menus
from .parts import Strip

_ROW = 27
_ADDERS = (
    ("break_on_order", menus.order_breakpoints, "On an order", "Break when an order starts"),
    ("break_on_event", menus.event_breakpoints, "On an event", "Break when an event happens"),
)


def draw_breakpoints(ui: Ui, state: DebuggerState, box: Box) -> float:
    session, strip = state.session, Strip(ui, state, Box(box.x - 12, box.y, box.w + 24, 24))
    for key, items, label, tip in () if session.is_tree_alone else _ADDERS:
        strip.menu(key, partial(items, state), "plus", label, tip)
    rest = box.cut_top(30)[1]
    if not session.breakpoints.all:
        words = "Playing stops at a breakpoint. To put one on a node, right-click the node."
        return 30 + ui.paragraph(words, rest, theme.FAINT)
    for number, breakpoint in enumerate(session.breakpoints.all):
        _row(
            ui,
            state,
            breakpoint,
            f"breakpoint/{number}",
            Box(box.x - 12, rest.y + number * _ROW, box.w + 24, _ROW),
        )
    return 30 + len(session.breakpoints.all) * _ROW


def _row(ui: Ui, state: DebuggerState, breakpoint: Breakpoint, key: str, box: Box) -> None:
    session, strip = state.session, Strip(ui, state, box)
    breakpoints = session.breakpoints
    is_on = breakpoints.all[breakpoint]
    if session.hit and session.hit.breakpoint == breakpoint:
        ui.plate(strip.room, theme.mix(theme.PANEL, theme.RED, 0.16))
    switch, tip = partial(breakpoints.switch, breakpoint), "Switch it off" if is_on else "Switch it on"
    ui.button(f"{key}/switch", strip.take(26), switch, "disc" if is_on else "ring", tip=tip, tint=theme.RED)
    strip.button(f"{key}/remove", partial(breakpoints.toggle, breakpoint), "cross", "", "Remove", right=True)
    rescoped = replace(breakpoint, guard=None if breakpoint.guard else session.guard)
    scope = breakpoint.guard or "any guard"
    ui.button(
        f"{key}/scope",
        strip.take(min(140, ui.button_width(scope, "person")), right=True),
        partial(breakpoints.replace, breakpoint, rescoped),
        "person",
        scope,
        f"Make it for {rescoped.guard or 'any guard'}",
    )
    ui.text(str(breakpoint), strip.room, theme.TEXT if is_on else theme.FAINT)
