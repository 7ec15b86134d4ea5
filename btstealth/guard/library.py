"""The nodes and trees that every world starts with."""

import copy
import threading
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

from btstealth.commands import Command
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
    return [*nodes, *sorted(Path(str(files("btstealth.trees"))).glob("*.json"))]


def guard_library(
    trees: Source | Iterable[Source] = (), spare: Iterable[Source] = (), outdated: bool = False
) -> Library:
    """The guard nodes and bundled trees, with the user's laid over them and a save's `spare` ones under."""
    trees, spare = as_sources(trees), list(spare)
    if trees or spare or outdated:
        return _library([Spare(spare), Bundled(bundled_sources()), *trees], outdated)
    # Checked and compiled once, and shared as it is among forks.
    if not hasattr(_this_thread, "bundled"):
        _this_thread.bundled = _library([Bundled(bundled_sources())])
    _this_thread.bundled.reload()
    bundled: Library = copy.copy(_this_thread.bundled)
    return bundled


def _library(sources: list[Source], outdated: bool = False) -> Library:
    return Library(sources, extension_types=(Event, Command, SenseFunction), outdated=outdated)


class SavedTrees(Stored):
    """Trees that came with a save. They stand in front of the files until one of those is edited."""


def library_with(
    saved: list[dict[str, Any]], trees: Source | Iterable[Source], outdated: bool = False
) -> Library:
    """Saved trees go over the game's, so that the run is the same, and under them, for after a reload."""
    if not (as_sources(trees) or outdated) and (bundled := guard_library()).documents() == saved:
        return bundled
    return guard_library([Stored(saved), *as_sources(trees), SavedTrees(saved)], outdated=outdated)
