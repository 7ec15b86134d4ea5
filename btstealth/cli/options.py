"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Scenario = Annotated[str, typer.Argument(help="A scenario or map file, or a bundled scenario's name.")]
Trees = Annotated[
    list[Path] | None,
    typer.Option("--trees", help="JSON or Python trees and nodes, or a folder of them. Repeatable."),
]
Walls = Annotated[
    list[str] | None,
    typer.Option("--walls", help="A layer, object or value in the map that is a wall. Repeatable."),
]
LevelName = Annotated[
    str | None, typer.Option("--level", help="Which level of an LDtk project. Default: the first.")
]
Seed = Annotated[int | None, typer.Option(help="Use this seed instead of the scenario's.")]
Seconds = Annotated[float | None, typer.Option(help="Run for this much game time instead of the scenario's.")]
