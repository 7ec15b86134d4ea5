"""`btstealth diff`, `new` and `sweep`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from btstealth.cli.options import LevelName, Scenario, Seconds, Trees, Walls
from btstealth.cli.progress import progress_bar
from btstealth.files import read_text

Detail = StrEnum("Detail", ["orders", "nodes", "positions"])
Run = Annotated[Path, typer.Argument(help="A recording, or a trace from `run --json`.")]


def diff(
    a: Run,
    b: Run,
    detail: Annotated[Detail, typer.Option(help="What counts as a decision.")] = Detail.nodes,
    guard: Annotated[list[str] | None, typer.Option(help="Compare only this guard. Repeatable.")] = None,
) -> None:
    """Show the first decision that differs between two runs. The exit status is 1 if there is one."""
    from btstealth.testing.diffing import compare_runs

    chosen: Any = detail.value
    same, report = compare_runs(a, b, chosen, guard or None)
    print(report)
    raise typer.Exit(0 if same else 1)


def new(folder: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Start a project: a map, a tree, a custom node and a snapshot test."""
    from btstealth.testing import starter

    for file in starter.write_starter(folder):
        print(f"wrote {file}")
    print(f"\nIn that folder:\n{starter.USAGE}")


def sweep(
    scenario: Scenario,
    runs: Annotated[int, typer.Option(help="How many runs, each with the next seed.")] = 100,
    seed: Annotated[int | None, typer.Option(help="The first seed, instead of the scenario's.")] = None,
    seconds: Seconds = None,
    intruders: Annotated[
        int | None,
        typer.Option(help="How many to make up for each run. Default: as many as the scenario has, or 1."),
    ] = None,
    own_scripts: Annotated[
        bool, typer.Option("--own-scripts", help="Keep the scenario's intruders.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The folder for its files. Default: sweep-NAME.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    jobs: Annotated[int | None, typer.Option(help="How many processes. Default: one a core.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="Run on the Dask cluster at this address.")] = None,
    trees: Trees = None,
    walls: Walls = None,
    level: LevelName = None,
) -> None:
    """Play a scenario over many seeds and made-up intruders. The exit status is 1 if a guard misbehaves."""
    from btstealth.testing.sweeps import sweeping

    with progress_bar() as show:
        report = sweeping.sweep(
            scenario,
            runs,
            out=out,
            seed=seed,
            seconds=seconds,
            intruders=intruders,
            own_scripts=own_scripts,
            trees=trees or (),
            walls=walls,
            level=level,
            jobs=jobs,
            scheduler=scheduler,
            progress=lambda done: show("Sweeping", done / runs),
        )
    folder = Path(report.pictures[0]).parent
    if as_json:
        print(read_text(folder / "report.json"), end="")
    else:
        print(f"{report.text()}\n\nThe heat maps and report.json are in {folder}")
    raise typer.Exit(1 if report.findings else 0)
