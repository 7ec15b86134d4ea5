"""`btstealth check`, `show`, `nodes` and `schema`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import btstealth
from btstealth.cli.options import LevelName, Trees, Walls
from btstealth.errors import Fault, InputError, did_you_mean, printable

TreeFormat = StrEnum("TreeFormat", ["text", "json", "dot", "mermaid"])
NodesFormat = StrEnum("NodesFormat", ["text", "markdown", "stub"])
SchemaOf = StrEnum("SchemaOf", ["tree", "scenario"])


def check(
    files: Annotated[list[Path], typer.Argument(help="Trees, maps, scenarios, or folders of them.")],
    trees: Trees = None,
    walls: Walls = None,
    level: LevelName = None,
) -> None:
    """Report every fault in trees, maps and scenarios, read together."""
    from btstealth.guard.library import guard_library

    levels = [it for file in files for it in _levels_in(file)]
    sources = [*(trees or ()), *(file for file in files if file not in levels)]
    faults: list[Fault] = []
    notes: dict[Path, list[str]] = {}
    for ordering in _orderings(sources):
        for file in levels:
            load = partial(btstealth.load, file, trees=ordering, walls=walls, level=level)
            faults += _faults_of(partial(_load_library, load, notes.setdefault(file, [])))
        if not levels:
            faults += _faults_of(partial(guard_library, ordering))
    for file, line in ((file, line) for file, lines in notes.items() for line in lines):
        print(printable(f"{file}: {line}"))
    faults = list(dict.fromkeys(faults))
    if not all(fault.warning for fault in faults):
        raise InputError(*faults)
    for warning in faults:
        print(warning, file=sys.stderr)
    print("No faults found.")


def _load_library(load: Callable[[], "btstealth.World"], notes: list[str]) -> "btstealth.Library":
    world = load()
    notes[:] = world.level.source.notes if world.level.source else ()
    return world.library


def _faults_of(load: Callable[[], "btstealth.Library"]) -> list[Fault]:
    try:
        return load().warnings
    except InputError as error:
        return error.faults


def _levels_in(path: Path) -> list[Path]:
    """The scenarios and maps: a file that is not a tree, or what plainly is one in a folder."""
    from btstealth.authoring import holds, is_tree_file
    from btstealth.tree.sources import files_under

    if path.is_dir():
        signs = {".toml": r"(?m)^\s*(grid|map)\s*=", ".json": r'\A(?=[\s\S]*"layers")[\s\S]*"tilewidth"'}
        found = files_under(path, (".toml", ".json", ".map", ".tmx", ".tmj", ".ldtk"))
        return [
            file
            for file in found
            if (suffix := file.suffix.lower()) not in signs or holds(file, signs[suffix])
        ]
    return [] if is_tree_file(path) else [path]


def _orderings(sources: list[Path]) -> Iterator[list[Path]]:
    """The sources; then again for each file whose tree a later file replaces, so that it is checked too."""
    from btstealth.tree import Definition
    from btstealth.tree.sources import files_in

    yield sources
    last: dict[str, Path] = {}
    for file in (file for source in sources for file in files_in(source, allow_python=False)):
        with suppress(InputError):
            name = Definition.read(file).name
            if last.get(name, file) != file:
                yield [*sources, last[name]]
            last[name] = file


def show(
    tree: Annotated[str, typer.Argument(help="A JSON or Python file, or the name of a tree.")],
    format: Annotated[TreeFormat, typer.Option()] = TreeFormat.text,
    name: Annotated[str | None, typer.Option(help="Which tree, in a file that has several.")] = None,
    trees: Trees = None,
) -> None:
    """Print a tree as text, JSON, Graphviz dot or Mermaid."""
    from btstealth.tree.export.drawing import FORMATS

    print(FORMATS[format](btstealth.load_tree(tree, trees or (), name)))


def nodes(
    names: Annotated[list[str] | None, typer.Argument(help="Only these nodes.")] = None,
    format: Annotated[NodesFormat, typer.Option()] = NodesFormat.text,
    trees: Trees = None,
) -> None:
    """List every node with its fields."""
    from btstealth.guard.library import guard_library
    from btstealth.tree.export import catalogue

    library = guard_library(trees or ())
    if unknown := [name for name in names or () if name not in library.nodes]:
        raise InputError(*(f"unknown node {name!r}{did_you_mean(name, library.nodes)}" for name in unknown))
    kinds = [library.nodes[name] for name in names or library.nodes]
    if format == "markdown":
        print(catalogue.as_markdown(kinds, () if names else library.trees.values()))
    else:
        print(catalogue.as_stub(kinds) if format == "stub" else catalogue.as_text(kinds))


def schema(
    of: Annotated[SchemaOf, typer.Argument(help="Which kind of file to describe.")] = SchemaOf.tree,
    trees: Trees = None,
) -> None:
    """Print a JSON Schema, your own nodes and trees included, for an editor to complete and check with."""
    from btstealth.formats.scenario import Scenario
    from btstealth.guard.library import guard_library
    from btstealth.guard.spec import GuardSpec
    from btstealth.tree.export.schema import scenario_schema, tree_schema

    library = guard_library(trees or ())
    made = tree_schema(library) if of == "tree" else scenario_schema(library, Scenario, GuardSpec.__name__)
    print(json.dumps(made, indent=2))
