"""The nodes and trees that every world starts with."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

from btstealth.commands import Command
from btstealth.events import Event
from btstealth.guard.nodes import hunting, moving, noticing, ordering, patrolling, sensing, tactics, trailing
from btstealth.perception.stimuli import SenseFunction
from btstealth.tree import Library, Source, as_sources


def bundled_sources() -> list[Source]:
    nodes = [moving, ordering, sensing, trailing, noticing, hunting, patrolling, tactics]
    return [*nodes, *sorted(Path(str(files("btstealth.trees"))).glob("*.json"))]


def guard_library(trees: Source | Iterable[Source] = ()) -> Library:
    """The guard nodes and bundled trees, with the user's laid over them."""
    return Library([*bundled_sources(), *as_sources(trees)], extension_types=(Event, Command, SenseFunction))


class SavedTrees(list[Source]):
    """Trees that came with a save. They stand in front of the files until one of those is edited."""


def library_with(saved: list[dict[str, Any]], trees: Source | Iterable[Source]) -> Library:
    """Saved trees go over the game's, so that the run is the same, and under them, for after a reload."""
    return guard_library([saved[:], *as_sources(trees), SavedTrees(saved)])
