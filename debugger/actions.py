"""Moving about in a run and in the window."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path

from btstealth.errors import InputError

from .kit.box import Point, clamp
from .kit.controls import Form, Menu, MenuItem, TextField
from .model.breakpoints import Breakpoint, When
from .model.comparing import first_difference
from .model.outline import OutlineNode
from .model.run import Run
from .model.story import LogEntry, by_tick
from .state import DebuggerState

# How far past what has been simulated to look for a next decision.
_SECONDS_SEARCHED = 60


def toggle_play(state: DebuggerState) -> None:
    session = state.session
    session.pause() if session.playing else session.play()


def step_ticks(state: DebuggerState, by: float) -> None:
    state.session.seek(state.session.tick + round(by))


def step_node(state: DebuggerState, by: int) -> None:
    state.view.node = state.view.open_section = None
    state.session.step_node(by)


def step_decision(state: DebuggerState, by: int) -> None:
    """Go to the next or previous tick that has a line in the log as it is filtered."""
    session, run = state.session, state.session.run
    for _ in range(_SECONDS_SEARCHED if by > 0 else 0):
        if (state.log and state.log[-1].tick > session.tick) or run.crash:
            break
        run.extend_to(run.last + math.ceil(session.tick_rate))
    log = state.log
    index = (
        bisect_right(log, session.tick, key=by_tick)
        if by > 0
        else bisect_left(log, session.tick, key=by_tick) - 1
    )
    if 0 <= index < len(log):
        show_entry(state, log[index])
    elif by > 0 and run.crash:
        session.seek(run.crash.tick)
    else:
        session.pause()
        state.tell(f"The log has no {'later' if by > 0 else 'earlier'} decision.", "diamond")


def show_entry(state: DebuggerState, entry: LogEntry) -> None:
    state.session.select(entry.actor)
    state.session.seek(entry.tick)


def cycle_guard(state: DebuggerState, by: int) -> None:
    session = state.session
    if names := list(session.moment.frame.guards):
        index = names.index(session.guard) + by if session.guard in names else 0
        session.select(names[index % len(names)])


def zoom_level(state: DebuggerState, steps: float, about: Point | None = None) -> None:
    state.view.camera = state.camera.zoomed(1.25**steps, about or state.view.level_box.centre)


def fit_level(state: DebuggerState) -> None:
    state.view.camera, state.view.follow_guard = None, False


def follow_guard(state: DebuggerState) -> None:
    view, camera = state.view, state.camera
    view.follow_guard = not view.follow_guard
    if view.follow_guard and view.camera is None:
        view.camera = camera.zoomed(max(1, 22 / camera.zoom), view.level_box.centre)


def time_window(state: DebuggerState) -> tuple[float, float]:
    """The first tick that the timeline shows, and how many it does."""
    run = state.session.run
    whole = max(1, run.planned - run.first)
    start, span = state.view.time_window or (run.first, whole)
    return clamp(start, run.first, run.first + whole - span), min(span, whole)


def zoom_time(state: DebuggerState, steps: float, about: float | None = None) -> None:
    run, (start, span) = state.session.run, time_window(state)
    about = state.session.tick if about is None else about
    closer = max(20, span / 1.5**steps)
    share = clamp((about - start) / span, 0, 1)
    state.view.time_window = (about - share * closer, closer) if closer < run.planned - run.first else None


def magnify(state: DebuggerState, by: int) -> None:
    state.view.magnification = clamp(state.view.magnification + by / 8, 0.5, 3)


def toggle(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))


def breakpoint_on(node: OutlineNode, when: When, guard: str | None) -> Breakpoint:
    return Breakpoint(when, node.origin, guard, node.title)


def break_on_change(state: DebuggerState) -> None:
    if found := state.node_in_question():
        state.session.breakpoints.toggle(breakpoint_on(found[1], "change", state.session.guard))


def reload(state: DebuggerState) -> None:
    if world := state.session.scenario and state.session.scenario.edited_world():
        state.session.restart(world)
        state.tell("Reloaded the scenario, and ran it again from its start.", "reload")
    elif state.session.reload():
        branch = f" The run goes on from here as {state.session.run.name}."
        state.tell("Reloaded the trees." + branch * (not state.session.is_tree_alone), "reload")
    else:
        state.tell("This run already has the trees as they are in their files.", "reload")


def compare_with(state: DebuggerState, run: Run | None = None) -> None:
    """Start or stop comparing with a run: by default the first, or from there the latest."""
    session = state.session
    others = [
        it for it in session.runs if it is not session.run and it.settings.tick_rate == session.tick_rate
    ]
    if not others:
        raise InputError("There is no other run to compare with. Try a what-if, or open two with --compare.")
    run = run or session.compared or others[-1 if session.run is session.runs[0] else 0]
    session.compared = None if run is session.compared else run


def go_to_difference(state: DebuggerState) -> None:
    session = state.session
    if session.compared is None:
        compare_with(state)
    assert session.compared
    runs = session.run, session.compared
    for run in runs:
        run.extend_to(max(it.planned for it in runs))
    if (found := first_difference(*runs)) is None:
        state.tell(f"{runs[0].name} and {runs[1].name} make the same decisions.", "branch")
        return
    session.select(found.actor)
    session.seek(found.tick)
    lines = (
        f"{run.name}: {'; '.join(it.text for it in entries) or 'nothing new'}"
        for run, entries in zip(runs, (found.ours, found.theirs), strict=True)
    )
    heading = f"The runs first differ at {found.tick / session.tick_rate:.2f} s, in what {found.actor} does."
    state.tell("\n".join([heading, *lines]), "branch", 20)


def save_test(state: DebuggerState) -> None:
    from .model import exporting

    if state.session.is_tree_alone:
        raise InputError(
            "A test is saved from a scenario or a recording. For a tree alone, see `tick_alone`."
        )
    run, folder = state.session.run, Path("tests") if Path("tests").is_dir() else Path()

    def submit(typed: dict[str, str]) -> None:
        scenario, test = exporting.save_test(run, folder, typed["name"].strip(), state.trees, state.walls)
        state.tell(f"Saved {scenario} and its snapshot test.\nRun it with: pytest {test}", seconds=20)

    about = f"The run so far becomes a scenario and a snapshot test, in the folder {folder.resolve().name}."
    state.ask(
        Form("Save as a test", about, {"name": TextField(exporting.free_name(run, folder))}, "Save", submit)
    )


def open_menu(state: DebuggerState, at: Point, items: Callable[[], Sequence[MenuItem]]) -> None:
    state.view.menu = Menu(at, items)


def cancel(state: DebuggerState) -> None:
    """Back out of whatever is uppermost."""
    view, session = state.view, state.session
    if view.menu or view.form or view.showing_keys or view.focus:
        view.menu = view.form = view.focus = None
        view.showing_keys = False
    elif session.driver:
        session.driver = None
        session.pause()
    else:
        view.making_noise = False
        view.node = view.toast = None
