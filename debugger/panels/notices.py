"""What floats over the level: messages, and the traceback of a node that raised."""

from functools import partial

from ..kit import theme
from ..kit.box import Box
from ..kit.canvas import LINE_HEIGHT
from ..kit.ui import Ui
from ..model.run import Crash
from ..state import DebuggerState
from ..view import Toast


def draw_notices(ui: Ui, state: DebuggerState, area: Box) -> None:
    if crash := state.session.crash:
        area = _traceback(ui, state, crash, area)
    if toast := state.view.toast:
        _toast(ui, state, toast, area)


def _toast(ui: Ui, state: DebuggerState, toast: Toast, area: Box) -> None:
    lines = ui.wrap(toast.text, min(area.w - 110, 640))
    content = len(lines) * LINE_HEIGHT
    w, h = max(map(ui.width, lines)) + 78, min(content + 18, max(40, area.h - 20))
    box = Box(area.centre[0] - w / 2, area.y + 10, w, h)
    moment, camera = state.session.moment, state.camera
    of_note = [it.pos for it in moment.frame.intruders.values()] + (
        [moment.guard.pos] if moment.guard else []
    )
    if any(box.inset(-20, -30).holds(camera.point(position)) for position in of_note):
        box = box._replace(y=area.bottom - h - 10)
    ui.card("toast", box, theme.mix(theme.PANEL, toast.colour, 0.6), theme.RAISED)
    ui.icon(toast.icon, (box.x + 19, box.y + 17.5), toast.colour, 15, 1.8)
    scroll = state.view.scrolls["toast"]
    scroll.content = content
    with ui.scrolled("toast/text", Box(box.x + 36, box.y + 9, w - 66, h - 18), scroll, theme.RAISED) as y:
        ui.paragraph("\n".join(lines), Box(box.x + 36, y, w - 70, 0))
    close = partial(setattr, state.view, "toast", None)
    ui.button("toast/close", Box(box.right - 30, box.y + 5, 25, 25), close, "cross", tint=theme.DIM)


def _traceback(ui: Ui, state: DebuggerState, crash: Crash, area: Box) -> Box:
    """Returns the part of the area that it leaves free."""
    w = area.w - 24
    where = (
        f"{crash.node.path} raised an exception, for {crash.node.guard}" if crash.node else "The run stopped"
    )
    scroll = state.view.scrolls["traceback"]
    scroll.content = len(ui.wrap(crash.traceback, w - 36)) * LINE_HEIGHT + 12
    h = min(scroll.content + 62, max(110, area.h * 0.6))
    box = Box(area.x + 12, area.bottom - h - 10, w, h)
    ui.card("traceback", box, theme.RED)
    ui.icon("warning", (box.x + 20, box.y + 19), theme.RED)
    ui.text(where, Box(box.x + 36, box.y + 9, w - 50, 20), theme.RED, 13, True)
    text = Box(box.x + 8, box.y + 34, w - 16, h - 62)
    ui.fill(text, theme.VOID)
    with ui.scrolled("traceback/text", text, scroll, theme.VOID) as y:
        ui.paragraph(crash.traceback, Box(text.x + 10, y + 6, w - 36, 0))
    advice = "Fix it and save the file, and the run goes on from the tick before. Or step back and look."
    advice = "Step back to see what led to it." if state.session.is_tree_alone else advice
    ui.text(advice, Box(box.x + 14, box.bottom - 26, w - 28, 22), theme.DIM, 11)
    return area._replace(h=box.y - area.y)
