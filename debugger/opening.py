"""Opens a scenario, a recording or a tree for the debugger."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from py_trees.behaviour import Behaviour
from py_trees.trees import BehaviourTree

import btstealth
from btstealth.authoring import is_tree_file
from btstealth.errors import Fault, InputError, nobody_called
from btstealth.guard.library import guard_library
from btstealth.tree import Library, Tree
from btstealth.world.replay import Recording, is_recording
from btstealth.world.world import World

from .model.alone.py_trees_run import PyTreesRun
from .model.alone.stubbed import StubbedRun
from .model.live import LiveRun
from .model.recorded import RecordedRun
from .model.scenario_files import ScenarioFiles
from .model.session import Session
from .state import DebuggerState
from .view import ViewState

LONGEST_SECONDS = 24 * 3600


def open_file(
    source: str,
    trees: Sequence[Path] = (),
    walls: list[str] | None = None,
    seed: int | None = None,
    follow: bool = False,
    level: str | None = None,
    compared: str | None = None,
) -> DebuggerState:
    if follow and not is_recording(source):
        raise InputError(Fault("--follow needs a recording, as `world.record(path)` writes", source))
    if os.path.isfile(source) and is_tree_file(Path(source)):
        state = open_tree(lambda: (btstealth.load_tree(source, trees), guard_library([*trees, source])))
    elif not is_recording(source):
        load = partial(btstealth.load, source, seed=seed, trees=trees, walls=walls, level=level)
        state = open_world(world := load())
        state.session.scenario = ScenarioFiles(world, load)
    elif seed is not None or walls or level:
        raise InputError(Fault("a recording has its own seed and level", source))
    else:
        state = DebuggerState(Session(RecordedRun(Recording(source, trees), follow)), Path(source).name)
    state.trees, state.walls = list(trees), walls
    if compared:
        compare(state, open_file(compared, trees, walls, seed, level=level))
    return state


def open_tree(load: Callable[[], tuple[Tree, Library]]) -> DebuggerState:
    """A tree alone, with stubs for the leaves that need a guard."""
    run = StubbedRun(load)
    state = DebuggerState(Session(run, run.library), run.tree, view=ViewState(unfold_all=True))
    state.session.go_to(1)
    return state


def open_py_trees(tree: Behaviour | BehaviourTree) -> DebuggerState:
    run = PyTreesRun(tree)
    return DebuggerState(Session(run), run.tree, view=ViewState(unfold_all=True))


def compare(state: DebuggerState, other: DebuggerState) -> None:
    """Show another file's run beside the one that is open."""
    session, run = state.session, other.session.run
    if session.is_tree_alone or other.session.is_tree_alone:
        raise InputError("--compare is for scenarios and recordings, not for a tree alone")
    if run.settings.tick_rate != session.tick_rate:
        rates = f"{session.tick_rate:g} and {run.settings.tick_rate:g}"
        raise InputError(f"runs are compared at one tick rate, and these have {rates}")
    session.run.name, run.name = state.title, other.title + " (other)" * (other.title == state.title)
    session.runs.append(run)
    session.compared = run


def open_world(world: World) -> DebuggerState:
    """The debugger works on copies, so the world itself is left as it is."""
    title = world.source.stem if world.source else "world"
    return DebuggerState(Session(LiveRun("Original", world), world.library), title)


def check_seconds(seconds: float, option: str) -> None:
    if not 0 <= seconds <= LONGEST_SECONDS:
        raise InputError(f"{option} is a number of seconds from 0 to {LONGEST_SECONDS:,}, not {seconds:g}")


def tick_at(state: DebuggerState, seconds: float) -> int:
    """The nearest tick, so that a time copied from the decision log finds its line."""
    run = state.session.run
    check_seconds(seconds, "--time")
    tick = round(seconds * run.settings.tick_rate)
    if isinstance(run, RecordedRun) and not run.first <= tick <= run.last:
        first, last = (run.recording.time_of(end) for end in (run.first, run.last))
        raise InputError(
            Fault(
                f"it runs from {first:.2f} s to {last:.2f} s, so it has no {seconds:g} s", run.recording.path
            )
        )
    return tick


def go_to(state: DebuggerState, seconds: float | None, guard: str | None) -> None:
    """Start at a time, on a guard: by default the one with the most urgent order then."""
    session = state.session
    if seconds is not None:
        session.go_to(tick_at(state, seconds))
    if guard is not None and guard not in session.run.story.lanes:
        raise InputError(nobody_called(guard, "guard", session.run.story.lanes))
    guards = session.moment.frame.guards
    if guard is None and guards and not session.crash:
        guard = max(guards, key=lambda name: (len(guards[name].sees), len(guards[name].orders)))
    if guard is not None:
        session.select(guard)
