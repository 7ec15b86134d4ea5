"""Moving about in a run and in the window."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path

from .desk import Desk
from .kit.box import Point, clamp
from .kit.controls import Item, Menu
from .model.breakpoints import Breakpoint, When
from .model.outline import Node
from .model.story import Entry, by_tick

# How far past what has been simulated to look for a next decision.
_SECONDS_SEARCHED = 60


def toggle_play(desk: Desk) -> None:
    session = desk.session
    session.pause() if session.playing else session.play()


def step_ticks(desk: Desk, by: float) -> None:
    desk.session.seek(desk.session.tick + round(by))


def step_node(desk: Desk, by: int) -> None:
    desk.view.node = desk.view.open_section = None
    desk.session.step_node(by)


def step_decision(desk: Desk, by: int) -> None:
    """Go to the next or previous tick that has a line in the log as it is filtered."""
    session, run = desk.session, desk.session.run
    for _ in range(_SECONDS_SEARCHED if by > 0 else 0):
        if (desk.log and desk.log[-1].tick > session.tick) or run.crash:
            break
        run.extend_to(run.last + math.ceil(session.tick_rate))
    log = desk.log
    index = (
        bisect_right(log, session.tick, key=by_tick)
        if by > 0
        else bisect_left(log, session.tick, key=by_tick) - 1
    )
    if 0 <= index < len(log):
        show_entry(desk, log[index])
    elif by > 0 and run.crash:
        session.seek(run.crash.tick)
    else:
        session.pause()
        desk.tell(f"The log has no {'later' if by > 0 else 'earlier'} decision.", "diamond")


def show_entry(desk: Desk, entry: Entry) -> None:
    desk.session.select(entry.actor)
    desk.session.seek(entry.tick)


def cycle_guard(desk: Desk, by: int) -> None:
    session = desk.session
    if names := list(session.moment.frame.guards):
        index = names.index(session.guard) + by if session.guard in names else 0
        session.select(names[index % len(names)])


def zoom_level(desk: Desk, steps: float, about: Point | None = None) -> None:
    desk.view.camera = desk.camera.zoomed(1.25**steps, about or desk.view.level_box.centre)


def fit_level(desk: Desk) -> None:
    desk.view.camera, desk.view.follow_guard = None, False


def follow_guard(desk: Desk) -> None:
    view, camera = desk.view, desk.camera
    view.follow_guard = not view.follow_guard
    if view.follow_guard and view.camera is None:
        view.camera = camera.zoomed(max(1, 22 / camera.zoom), view.level_box.centre)


def time_window(desk: Desk) -> tuple[float, float]:
    """The first tick that the timeline shows, and how many it does."""
    run = desk.session.run
    whole = max(1, run.planned - run.first)
    start, span = desk.view.time_window or (run.first, whole)
    return clamp(start, run.first, run.first + whole - span), min(span, whole)


def zoom_time(desk: Desk, steps: float, about: float | None = None) -> None:
    run, (start, span) = desk.session.run, time_window(desk)
    about = desk.session.tick if about is None else about
    closer = max(20, span / 1.5**steps)
    share = clamp((about - start) / span, 0, 1)
    desk.view.time_window = (about - share * closer, closer) if closer < run.planned - run.first else None


def magnify(desk: Desk, by: int) -> None:
    desk.view.magnification = clamp(desk.view.magnification + by / 8, 0.5, 3)


def toggle(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))


def breakpoint_on(node: Node, when: When, guard: str | None) -> Breakpoint:
    return Breakpoint(when, node.origin, guard, node.title)


def break_on_entry(desk: Desk) -> None:
    if found := desk.node_in_question():
        desk.session.breakpoints.toggle(breakpoint_on(found[1], "entry", desk.session.guard))


def reload(desk: Desk) -> None:
    if desk.session.reload():
        desk.tell(f"Reloaded the trees. The run goes on from here as {desk.session.run.name}.", "reload")
    else:
        desk.tell("This run already has the trees as they are in their files.", "reload")


def save_test(desk: Desk) -> None:
    from .model import exporting

    desk.session.pause()
    folder = Path("tests") if Path("tests").is_dir() else Path()
    scenario, test = exporting.save_test(desk.session.run, folder, desk.trees, desk.walls)
    desk.tell(f"Saved {scenario} and its snapshot test.\nRun it with: pytest {test}", seconds=20)


def open_menu(desk: Desk, at: Point, items: Callable[[], Sequence[Item]]) -> None:
    desk.view.menu = Menu(at, items)


def cancel(desk: Desk) -> None:
    """Back out of whatever is uppermost."""
    view, session = desk.view, desk.session
    if view.menu or view.form or view.showing_keys or view.focus:
        view.menu = view.form = view.focus = None
        view.showing_keys = False
    elif session.driver:
        session.driver = None
        session.pause()
    else:
        view.making_noise = False
        view.node = view.toast = None
