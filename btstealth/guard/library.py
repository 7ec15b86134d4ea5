"""The nodes and trees that every world starts with."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from btstealth.guard.nodes import hunting, moving, noticing, ordering, sensing, trailing
from btstealth.tree import Library, Source, as_sources


def bundled_sources() -> list[Source]:
    nodes = [moving, ordering, sensing, trailing, noticing, hunting]
    return [*nodes, *sorted(Path(str(files("btstealth.trees"))).glob("*.json"))]


def guard_library(trees: Source | Iterable[Source] = ()) -> Library:
    """The guard nodes and bundled trees, with the user's laid over them."""
    return Library([*bundled_sources(), *as_sources(trees)])
