"""The top bar: playing and stepping, the runs, saving a test, and help."""

from functools import partial

from .. import actions
from ..commands import COMMANDS
from ..kit import theme
from ..kit.box import Box
from ..kit.controls import MenuItem
from ..kit.ui import Ui
from ..model.live import LiveRun
from ..model.recorded import RecordedRun
from ..model.session import SPEEDS
from ..state import DebuggerState
from .parts import Strip

_TIMES = "\N{MULTIPLICATION SIGN}"


def draw_toolbar(ui: Ui, state: DebuggerState, box: Box) -> None:
    session, strip = state.session, Strip(ui, state, box)
    strip.title(state.title, 170, size=14)
    strip.divider()
    _transport(ui, state, strip)
    strip.divider()
    strip.command("keys", "Help", right=True, on=state.view.showing_keys)
    if session.is_tree_alone:
        _clock(ui, state, strip)
        return
    strip.command("save_test", "Save as test", right=True)
    strip.divider(right=True)
    label = session.run.name + (f"  ({len(session.runs)} runs)" if len(session.runs) > 1 else "")
    strip.menu(
        "runs", partial(_runs, state), "branch", label, "The original run and your what-ifs\tR", right=True
    )
    _clock(ui, state, strip)


def _transport(ui: Ui, state: DebuggerState, strip: Strip) -> None:
    session = state.session
    for name in ("start", "previous_decision", "previous_tick", "previous_node"):
        strip.command(name, enabled=session.tick > session.run.first)
    play, icon = COMMANDS["play"], "pause" if session.playing else "play"
    box = strip.take(48).inset(3, -2)
    click = None if session.crash else partial(play.run, state)
    ui.button("play", box, click, icon, tip=play.tip, fill=theme.ACCENT if click else theme.RAISED)
    goes_on = session.tick < session.run.last or session.run.goes_on
    strip.command("next_node", enabled=goes_on or session.steps is not None)
    for name in ("next_tick", "next_decision", "end"):
        strip.command(name, enabled=goes_on)
    strip.divider()
    strip.command("slower", enabled=session.speed > SPEEDS[0])
    ui.text(f"{session.speed:g}{_TIMES}", strip.take(36), align=0.5)
    strip.command("faster", enabled=session.speed < SPEEDS[-1])


def _clock(ui: Ui, state: DebuggerState, strip: Strip) -> None:
    session = state.session
    time, tick = f"{session.tick / session.tick_rate:.2f} s", f"tick {session.tick}"
    ui.text(time, strip.take(max(64, ui.width(time, 14, True) + 2), gap=10), size=14, bold=True, align=1)
    ui.text(tick, strip.take(max(60, ui.width(tick) + 2), gap=8), theme.DIM)
    if session.crash:
        ui.chip("Exception", strip.room, theme.RED, "warning")
    elif session.pending:
        ui.chip(
            f"Simulating again: {session.pending.last / max(1, session.tick):.0%}",
            strip.room,
            theme.BLUE,
            "reload",
        )
    elif session.hit:
        ui.chip(f"Breakpoint: {session.hit.breakpoint}", strip.room, theme.RED, "disc")
    elif session.steps is not None:
        ui.chip(f"Node {session.steps} of {session.moment.visit_count}", strip.room, theme.BLUE, "dots")
    elif session.following:
        ui.chip("Following a live game", strip.room, theme.GREEN, "disc")
    elif isinstance(session.run, RecordedRun) and session.run.follow:
        words = "The game has ended" if session.run.recording.finished else "The game has gone"
        ui.chip(words, strip.room, theme.AMBER, "stop")


def _runs(state: DebuggerState) -> list[MenuItem]:
    session, items = state.session, [MenuItem("Runs")]
    for run in session.runs:
        edits = [edit for edit in run.story.edits if isinstance(run, LiveRun) and edit.tick >= run.origin]
        note = f"{edits[-1].tick / session.tick_rate:.1f} s: {edits[-1].text}" if edits else ""
        icon = "check" if run is session.run else "branch"
        items.append(MenuItem(run.name, partial(session.switch_to, run), icon, note=note))
    for run in session.runs:
        if run is not session.run and run.settings.tick_rate == session.tick_rate:
            compare = partial(actions.compare_with, state, run)
            items.append(
                MenuItem(f"Compare with {run.name}", compare, "ghost", checked=run is session.compared)
            )
    if session.run is not session.runs[0]:
        items.append(MenuItem(f"Discard {session.run.name}", session.discard, "cross", theme.RED))
    elif len(session.runs) == 1:
        items.append(MenuItem("Drag a character or click a door to start a what-if."))
    return items
