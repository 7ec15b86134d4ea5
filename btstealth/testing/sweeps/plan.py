"""A scenario packed so that any process can play it, with no access to the files that it came from."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from btstealth.files import read_text, write_file
from btstealth.formats.levels import read_map
from btstealth.formats.scenario import Scenario, load
from btstealth.formats.scenario_documents import (
    Document,
    laid_over,
    level_document,
    pair_with_drawn,
    read_document,
    to_toml,
)
from btstealth.tree.sources import defines_nodes, files_in
from btstealth.world.world import World


@dataclass(frozen=True)
class Plan:
    # The scenario with its map written in, and without `trees` and `intruders`.
    scenario: Document
    # Each intruder's name, and whatever else the scenario says of it.
    intruders: list[Document]
    own_scripts: bool
    trees: list[Document]
    # The text of each Python file of nodes, by its path.
    python: dict[str, str]

    def load(self, scenario: Document) -> World:
        """Through the same text that a finding's file holds, so that its replay is the same run."""
        with tempfile.TemporaryDirectory() as name:
            path = Path(name, "scenario.toml")
            write_file(path, to_toml(scenario).encode())
            python = [_at_hand(Path(file), text, path.parent) for file, text in self.python.items()]
            return load(path, trees=[self.trees[:], *python, self.trees])


def make_plan(
    world: World,
    trees: Iterable[Path],
    walls: Sequence[str] | None,
    seconds: float,
    intruders: int | None,
    own_scripts: bool,
) -> Plan:
    """The plan for a world that has just been loaded from a file."""
    assert world.source is not None
    scenario: Document = _written_out(world, world.source, walls) | {"seconds": seconds}
    scenario.pop("trees", None)
    cast = [
        it | {"name": name} for it, name in zip(scenario.pop("intruders", []), world.intruders, strict=True)
    ]
    if not own_scripts:
        count = max(len(cast), 1) if intruders is None else intruders
        names = (f"intruder{number}" for number in range(1, count + len(world.guards) + len(cast) + 1))
        extras = [{"name": it} for it in names if it not in world.guards and it not in world.intruders]
        cast = [*cast, *extras][:count]
        scenario["events"] = [it for it in scenario.get("events", ()) if not _moves_an_intruder(it, world)]
    python = {
        str(file.resolve()): read_text(file)
        for path in trees
        for file in files_in(path, True)
        if file.suffix.lower() == ".py" and (file == path or defines_nodes(file))
    }
    return Plan(scenario, cast, own_scripts, world.library.documents(), python)


def own_trees(source: Path) -> list[Path]:
    """The tree files and folders that a scenario names."""
    return [source.parent / name for name in read_document(source).get("trees", ())]


def _written_out(world: World, source: Path, walls: Sequence[str] | None) -> Document:
    scenario = read_document(source, world.level)
    own_walls, level = scenario.pop("walls", None), scenario.pop("level", None)
    if "map" not in scenario:
        return scenario
    drawn = read_map(
        source.parent / scenario.pop("map"), Scenario, own_walls if walls is None else walls, level
    )[1]
    both = {
        key: [laid_over(*pair) for pair in pair_with_drawn(scenario[key], table)]
        for key, table in drawn.items()
        if isinstance(scenario.get(key), list)
    }
    return drawn | scenario | both | level_document(world.level)


def _moves_an_intruder(event: Document, world: World) -> bool:
    return event.get("input", {}).get("name") in world.intruders


def _at_hand(file: Path, text: str, folder: Path) -> Path:
    """The file itself where this process has it, since it may import its neighbours; otherwise a copy."""
    if os.path.isfile(file) and read_text(file) == text:
        return file
    copy = Path(tempfile.mkdtemp(dir=folder), file.name)
    write_file(copy, text.encode())
    return copy
