"""The ways into the debugger that may find no pygame or no display. Imports are late, for a quick start."""

import importlib.util
import os
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from btstealth.errors import InputError

if TYPE_CHECKING:
    from py_trees.behaviour import Behaviour
    from py_trees.trees import BehaviourTree

    from btstealth.world.world import World

NO_PYGAME = "The debugger needs pygame. Install it with: pip install pygame-ce"
NO_DISPLAY = "There is no display to open a window on. `btstealth render` draws the same picture without one."


def debug(subject: "World | Behaviour | BehaviourTree") -> None:
    """Open the debugger on a fork of a world, or on any py_trees tree. Returns when its window is closed."""
    from py_trees.behaviour import Behaviour
    from py_trees.trees import BehaviourTree

    from btstealth.world.world import World

    if not isinstance(subject, World | Behaviour | BehaviourTree):
        raise InputError(f"debug takes a World or the root of a py_trees tree, not {type(subject).__name__}")
    require(window=True)
    from . import opening, window

    window.show(opening.open_world(subject) if isinstance(subject, World) else opening.open_py_trees(subject))


def missing(window: bool) -> str | None:
    """What stands in the way of drawing, or of opening a window."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if importlib.util.find_spec("pygame") is None:
        return NO_PYGAME
    from .screen import has_display

    return NO_DISPLAY if window and not has_display() else None


def require(window: bool) -> None:
    if problem := missing(window):
        raise InputError(problem)


def loading() -> AbstractContextManager[None]:
    """Keep a window up while something is opened. With no display, faults in it are still reported."""
    require(window=False)
    from . import screen

    return screen.loading() if screen.has_display() else nullcontext()
