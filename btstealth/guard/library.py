"""The nodes and trees that every world starts with."""

import contextlib
import copy
import threading
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

from btstealth.commands import Command
from btstealth.errors import InputError
from btstealth.events import Event
from btstealth.guard.nodes import (
    alarms,
    colleagues,
    hunting,
    learning,
    moving,
    noticing,
    ordering,
    patrolling,
    sensing,
    tactics,
    trailing,
)
from btstealth.perception.stimuli import SenseFunction
from btstealth.tree import Bundled, Library, Source, Spare, Stored, as_sources

BUNDLED_TREES = Path(str(files("btstealth.trees"))).resolve()
_EXTENSIONS = (Event, Command, SenseFunction)
_this_thread = threading.local()


def bundled_sources() -> list[Source]:
    nodes = [
        alarms,
        colleagues,
        moving,
        ordering,
        sensing,
        trailing,
        noticing,
        hunting,
        patrolling,
        tactics,
        learning,
    ]
    return [*nodes, *sorted(BUNDLED_TREES.glob("*.json"))]


def guard_library(
    trees: Source | Iterable[Source] = (), spare: Iterable[Source] = (), outdated: bool = False
) -> Library:
    """The guard nodes and bundled trees, with the user's laid over them and a save's `spare` ones under."""
    trees, spare = as_sources(trees), list(spare)
    # Checked and compiled once, and shared as it is among forks.
    if not hasattr(_this_thread, "bundled"):
        _this_thread.bundled = Library([Bundled(bundled_sources())], extension_types=_EXTENSIONS)
    _this_thread.bundled.reload()
    bundled: Library = copy.copy(_this_thread.bundled)
    if not (trees or spare or outdated):
        return bundled
    sources = [Spare(spare), *bundled.sources, *trees]
    return Library(sources, extension_types=_EXTENSIONS, outdated=outdated, checked=bundled.trees.values())


class SavedTrees(Stored):
    """Trees that came with a save. They stand in front of the files until one of those is edited."""


def library_with(
    saved: list[dict[str, Any]], trees: Source | Iterable[Source], outdated: bool = False
) -> Library:
    """Saved trees go over the game's, so that the run is the same, and under them, for after a reload."""
    trees = as_sources(trees)
    if not outdated:
        # Those that are just as they are bundled need not be checked and compiled again.
        bundled = guard_library().documents()
        own = [it for it in saved if it not in bundled]
        with contextlib.suppress(InputError):
            library = guard_library([Stored(own), *trees, SavedTrees(own)] if own else trees)
            if not trees or all(map(library.documents().__contains__, saved)):
                return library
    return guard_library([Stored(saved), *trees, SavedTrees(saved)], outdated=outdated)
