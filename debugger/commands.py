"""Every command once: its keys, its button and its line in the list of keys."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from . import actions, what_ifs
from .desk import Desk


class Command(NamedTuple):
    """`keys` are as the user reads them, such as "Shift+Right"."""

    title: str
    keys: tuple[str, ...]
    run: Callable[[Desk], object]
    icon: str = ""

    @property
    def tip(self) -> str:
        return f"{self.title}\t{self.keys[0]}"


def _seconds(desk: Desk, by: float) -> None:
    actions.step_ticks(desk, by * desk.session.tick_rate)


def _toggle(name: str) -> Callable[[Desk], None]:
    return lambda desk: actions.toggle(desk.view, name)


def _next_run(desk: Desk) -> None:
    session = desk.session
    session.switch_to(session.runs[(session.runs.index(session.run) + 1) % len(session.runs)])


def _search_log(desk: Desk) -> None:
    desk.view.focus = desk.view.log_search


GROUPS: dict[str, dict[str, Command]] = {
    "Time": {
        "play": Command("Play or pause", ("Space",), actions.toggle_play, "play"),
        "next_node": Command("Next node", ("Down",), partial(actions.step_node, by=1), "next_node"),
        "previous_node": Command(
            "Previous node", ("Up",), partial(actions.step_node, by=-1), "previous_node"
        ),
        "next_tick": Command("Next tick", ("Right",), partial(actions.step_ticks, by=1), "next_tick"),
        "previous_tick": Command(
            "Previous tick", ("Left",), partial(actions.step_ticks, by=-1), "previous_tick"
        ),
        "next_decision": Command(
            "Next decision in the log",
            ("Shift+Right",),
            partial(actions.step_decision, by=1),
            "next_decision",
        ),
        "previous_decision": Command(
            "Previous decision", ("Shift+Left",), partial(actions.step_decision, by=-1), "previous_decision"
        ),
        "forward": Command("Forward a second", ("Page Down",), partial(_seconds, by=1)),
        "back": Command("Back a second", ("Page Up",), partial(_seconds, by=-1)),
        "start": Command("Go to the start", ("Home",), lambda desk: desk.session.seek(0), "start"),
        "end": Command(
            "Go to the end", ("End",), lambda desk: desk.session.seek(desk.session.run.planned), "end"
        ),
        "faster": Command("Faster", (".",), lambda desk: desk.session.change_speed(1), "plus"),
        "slower": Command("Slower", (",",), lambda desk: desk.session.change_speed(-1), "minus"),
    },
    "Look": {
        "next_guard": Command("Next guard", ("Tab",), partial(actions.cycle_guard, by=1), "right"),
        "previous_guard": Command(
            "Previous guard", ("Shift+Tab",), partial(actions.cycle_guard, by=-1), "left"
        ),
        "zoom_in": Command("Zoom in", ("+", "="), partial(actions.zoom_level, steps=2), "plus"),
        "zoom_out": Command("Zoom out", ("-",), partial(actions.zoom_level, steps=-2), "minus"),
        "fit": Command("Show the whole level", ("0",), actions.fit_level, "fit"),
        "follow": Command("Follow the guard", ("F",), actions.follow_guard, "target"),
        "unfold": Command("Unfold every node", ("U",), _toggle("unfold_all"), "unfold"),
        "search": Command("Filter the log", ("/",), _search_log),
        "larger": Command("Larger text", ("Ctrl++", "Ctrl+="), partial(actions.magnify, by=1)),
        "smaller": Command("Smaller text", ("Ctrl+-",), partial(actions.magnify, by=-1)),
        "keys": Command("Keys and mouse", ("?", "F1"), _toggle("showing_keys"), "question"),
        "cancel": Command("Close, or let go", ("Escape",), actions.cancel),
    },
    "Try": {
        "break": Command("Break when this node is entered", ("B",), actions.break_on_entry),
        "noise": Command("Make a noise where you click", ("N",), _toggle("making_noise"), "sound"),
        "drive": Command("Play the intruder", ("I",), what_ifs.drive, "keys"),
        "next_run": Command("Switch between runs", ("R",), _next_run),
        "reload": Command("Reload the trees from here", ("F5",), actions.reload, "reload"),
        "save_test": Command("Save as a scenario and a test", ("T",), actions.save_test, "flask"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
BY_KEY = {key.lower(): name for name, command in COMMANDS.items() for key in command.keys}
# Held down, only these go again.
REPEATING = {*GROUPS["Time"], "zoom_in", "zoom_out", "next_guard", "previous_guard"} - {"play"}
MOUSE = (
    ("Point at a tile", "why the guard does or does not see it"),
    ("Click a node", "why it did or did not run"),
    ("Right-click a node", "breakpoints"),
    ("Drag a character", "what if it were there?"),
    ("Click a door or lamp", "open, shut or switch it"),
    ("Right-click the level", "noises, locks, orders, knock-outs"),
    ("Drag, wheel", "pan and zoom"),
)
