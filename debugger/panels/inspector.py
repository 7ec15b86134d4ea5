"""The tabs under the trees: why, senses, memory, blackboards, timing and breakpoints."""

from functools import partial
from typing import get_args

from ..kit.box import Box
from ..kit.ui import Ui
from ..state import DebuggerState
from ..view import Tab
from . import breakpoints, knowledge, reasons, senses
from .parts import header, placeholder

# Each draws downwards from the top of a box, and returns the height that it used.
_TABS = {
    "Why": reasons.draw_why,
    "Senses": senses.draw_senses,
    "Memory": knowledge.draw_memory,
    "Blackboard": knowledge.draw_blackboards,
    "Timing": reasons.draw_timing,
    "Breakpoints": breakpoints.draw_breakpoints,
}


def draw_inspector(ui: Ui, state: DebuggerState, box: Box) -> None:
    view, (strip, rest) = state.view, header(ui, state, box)
    count = len(state.session.breakpoints.all)
    for tab in get_args(Tab):
        if tab in ("Senses", "Memory") and state.session.is_tree_alone:
            continue
        label = f"{tab} ({count})" if tab == "Breakpoints" and count else tab
        strip.tab(f"tab/{tab}", label, partial(setattr, view, "tab", tab), tab == view.tab)
    if not state.session.moment.sections and view.tab != "Breakpoints":
        placeholder(ui, rest, "Select a guard to see what it knows.")
        return
    scroll = view.scrolls[view.tab]
    with ui.scrolled("inspector", rest, scroll) as y:
        scroll.content = _TABS[view.tab](ui, state, Box(rest.x + 14, y + 8, rest.w - 28, rest.h)) + 16
