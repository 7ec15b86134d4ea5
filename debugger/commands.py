"""Every command once: its keys, its button and its line in the list of keys."""

from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from . import actions, what_ifs
from .state import DebuggerState

Subject = TypeVar("Subject")


class KeyCommand(NamedTuple, Generic[Subject]):
    """`keys` are as the user reads them, such as "Shift+Right"."""

    title: str
    keys: tuple[str, ...]
    run: Callable[[Subject], object]
    icon: str = ""

    @property
    def tip(self) -> str:
        return "\t".join([self.title, *self.keys[:1]])


def _seconds(state: DebuggerState, by: float) -> None:
    actions.step_ticks(state, by * state.session.tick_rate)


def _toggle(name: str) -> Callable[[DebuggerState], None]:
    return lambda state: actions.toggle(state.view, name)


def _next_run(state: DebuggerState) -> None:
    session = state.session
    session.switch_to(session.runs[(session.runs.index(session.run) + 1) % len(session.runs)])


def _search_log(state: DebuggerState) -> None:
    state.view.focus = state.view.log_search


GROUPS: dict[str, dict[str, KeyCommand[DebuggerState]]] = {
    "Time": {
        "play": KeyCommand("Play or pause", ("Space",), actions.toggle_play, "play"),
        "next_node": KeyCommand("Next node", ("Down",), partial(actions.step_node, by=1), "next_node"),
        "previous_node": KeyCommand(
            "Previous node", ("Up",), partial(actions.step_node, by=-1), "previous_node"
        ),
        "next_tick": KeyCommand("Next tick", ("Right",), partial(actions.step_ticks, by=1), "next_tick"),
        "previous_tick": KeyCommand(
            "Previous tick", ("Left",), partial(actions.step_ticks, by=-1), "previous_tick"
        ),
        "next_decision": KeyCommand(
            "Next decision in the log",
            ("Shift+Right",),
            partial(actions.step_decision, by=1),
            "next_decision",
        ),
        "previous_decision": KeyCommand(
            "Previous decision", ("Shift+Left",), partial(actions.step_decision, by=-1), "previous_decision"
        ),
        "forward": KeyCommand("Forward a second", ("Page Down",), partial(_seconds, by=1)),
        "back": KeyCommand("Back a second", ("Page Up",), partial(_seconds, by=-1)),
        "start": KeyCommand("Go to the start", ("Home",), lambda state: state.session.seek(0), "start"),
        "end": KeyCommand(
            "Go to the end", ("End",), lambda state: state.session.seek(state.session.run.planned), "end"
        ),
        "faster": KeyCommand("Faster", (".",), lambda state: state.session.change_speed(1), "plus"),
        "slower": KeyCommand("Slower", (",",), lambda state: state.session.change_speed(-1), "minus"),
    },
    "Look": {
        "next_guard": KeyCommand("Next guard", ("Tab",), partial(actions.cycle_guard, by=1), "right"),
        "previous_guard": KeyCommand(
            "Previous guard", ("Shift+Tab",), partial(actions.cycle_guard, by=-1), "left"
        ),
        "zoom_in": KeyCommand("Zoom in", ("+", "="), partial(actions.zoom_level, steps=2), "plus"),
        "zoom_out": KeyCommand("Zoom out", ("-",), partial(actions.zoom_level, steps=-2), "minus"),
        "fit": KeyCommand("Show the whole level", ("0",), actions.fit_level, "fit"),
        "follow": KeyCommand("Follow the guard", ("F",), actions.follow_guard, "target"),
        "unfold": KeyCommand("Unfold every node", ("U",), _toggle("unfold_all"), "unfold"),
        "search": KeyCommand("Filter the log", ("/",), _search_log),
        "larger": KeyCommand("Larger text", ("Ctrl++", "Ctrl+="), partial(actions.magnify, by=1)),
        "smaller": KeyCommand("Smaller text", ("Ctrl+-",), partial(actions.magnify, by=-1)),
        "keys": KeyCommand("Keys and mouse", ("?", "F1"), _toggle("showing_keys"), "question"),
        "cancel": KeyCommand("Close, or let go", ("Escape",), actions.cancel),
    },
    "Try": {
        "break": KeyCommand("Break when this node's result changes", ("B",), actions.break_on_change),
        "noise": KeyCommand("Make a noise where you click", ("N",), _toggle("making_noise"), "sound"),
        "drive": KeyCommand("Play the intruder", ("I",), what_ifs.drive, "keys"),
        "next_run": KeyCommand("Switch between runs", ("R",), _next_run),
        "compare": KeyCommand("Compare with another run", ("C",), actions.compare_with, "ghost"),
        "difference": KeyCommand(
            "Go to where the runs first differ", ("D",), actions.go_to_difference, "branch"
        ),
        "reload": KeyCommand("Reload the files", ("F5",), actions.reload, "reload"),
        "save_test": KeyCommand("Save as a scenario and a test", ("T",), actions.save_test, "flask"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
BY_KEY = {key.lower(): name for name, command in COMMANDS.items() for key in command.keys}
# Held down, only these go again.
REPEATING = {*GROUPS["Time"], "zoom_in", "zoom_out", "next_guard", "previous_guard"} - {"play"}
MOUSE = (
    ("Point at a tile", "why the guard does or does not see it"),
    ("Click a node", "why it did or did not run"),
    ("Click a noise", "why it was or was not heard"),
    ("Right-click a node", "breakpoints"),
    ("Drag a character", "what if it were there?"),
    ("Click a door or lamp", "open, shut or switch it"),
    ("Right-click the level", "noises, locks, orders, knock-outs"),
    ("Drag, wheel", "pan and zoom"),
)
