"""`btstealth solve`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import btstealth
from btstealth.cli.options import LevelName, Scenario, Seed, Trees, Walls
from btstealth.cli.progress import progress_bar
from btstealth.errors import Fault, InputError
from btstealth.files import check_replaceable, write_output


def solve(
    scenario: Scenario,
    goal: Annotated[str, typer.Option("--to", metavar="X,Y", help="The tile to get to.")],
    start: Annotated[
        str | None, typer.Option("--from", metavar="X,Y", help="Default: where the player is.")
    ] = None,
    via: Annotated[
        list[str] | None, typer.Option(metavar="X,Y", help="A stop on the way. Repeatable.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="How much game time to search.")] = 120,
    coins: Annotated[int, typer.Option(help="How many noises it may throw, if there is no quiet way.")] = 0,
    key: Annotated[
        list[str] | None, typer.Option(metavar="X,Y", help="A door that it can unlock. Repeatable.")
    ] = None,
    player: Annotated[str | None, typer.Option(help="The intruder who crosses. Default: the first.")] = None,
    run: Annotated[bool, typer.Option(help="Whether it can run.")] = True,
    crouch: Annotated[bool, typer.Option(help="Whether it can crouch.")] = True,
    brief: Annotated[
        bool, typer.Option("--brief", help="Leave out how hard it is, which takes longer.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the route as a .toml scenario.")
    ] = None,
    picture: Annotated[Path | None, typer.Option(help="Draw the answer to a .png.")] = None,
    seed: Seed = None,
    trees: Trees = None,
    walls: Walls = None,
    level: LevelName = None,
) -> None:
    """Find the earliest way across a level that no guard notices. The exit status is 1 if there is none."""
    from btstealth.testing import commands
    from btstealth.testing.solver import crossing, difficulty, export
    from btstealth.testing.solver.picture import draw_crossing

    world = btstealth.load(scenario, seed=seed, trees=trees or (), walls=walls, level=level)
    for path, suffix in ((output, ".toml"), (picture, ".png")):
        if path:
            _check_output(path, suffix, world.source)
    with progress_bar() as show:
        found = crossing.find_crossing(
            world,
            None if start is None else _position(start, "--from"),
            _position(goal, "--to"),
            seconds,
            via=[_position(it, "--via") for it in via or ()],
            keys=[_position(it, "--key") for it in key or ()],
            coins=coins,
            player=player,
            run=run,
            crouch=crouch,
            progress=show,
        )
        assessment = None if brief and not picture else difficulty.assess(found, show)
    paragraphs = [found.text(), *([assessment.text(found)] if assessment else [])]
    if picture and assessment:
        write_output(picture, draw_crossing(found, assessment))
    if output and found.solution:
        export.write_scenario(output, world, walls, found.search.problem, found.solution)
        paragraphs.append(
            f"See it: {commands.command('debug', output, *commands.options('--trees', trees or ()))}"
        )
    print(json.dumps(export.as_data(found, assessment)) if as_json else "\n\n".join(paragraphs))
    raise typer.Exit(0 if found.solution else 1)


def _position(text: str, option: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.strip("()[] ").split(","))
    except ValueError:
        raise InputError(f"{option} is a tile, such as 3,7, not {text!r}") from None
    return x, y


def _check_output(path: Path, suffix: str, source: Path | None) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(Fault(f"its name must end in {suffix}", path))
    check_replaceable(path)
    if source and path.exists() and path.samefile(source):
        raise InputError(Fault("is the scenario that is being solved; choose another name", path))
