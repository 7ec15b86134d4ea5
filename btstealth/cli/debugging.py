"""`btstealth demo`, `debug`, `edit`, `attach` and `render`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from btstealth.cli import running
from btstealth.cli.options import LevelName, Seed, Trees, Walls
from btstealth.errors import InputError

Source = Annotated[str, typer.Argument(help="A scenario, a map, a bundled scenario, a recording or a tree.")]
Time = Annotated[float | None, typer.Option(help="Start at this many seconds of game time.")]
GuardName = Annotated[str | None, typer.Option("--guard", help="Select this guard instead of the busiest.")]
Compare = Annotated[str | None, typer.Option(help="Another scenario or recording to show beside it.")]

SIDES = range(320, 8193)


def demo() -> None:
    """Watch the museum's guards in the debugger."""
    from btstealth.debugger import launching

    if problem := launching.missing(window=True):
        print(f"{problem}\nHere is the museum's decision log instead.\n", file=sys.stderr)
        running.run("museum")
        return
    with launching.loading():
        from btstealth.debugger import opening, window

        state = opening.open_file("museum")
    state.session.play()
    state.tell("Space pauses. Click a guard or a node, drag the thief, or press ? for more.", "question", 10)
    window.show(state)


def debug(
    source: Source,
    time: Time = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep up with a recording as it is written.")
    ] = False,
    guard: GuardName = None,
    compare: Compare = None,
    seed: Seed = None,
    trees: Trees = None,
    walls: Walls = None,
    level: LevelName = None,
) -> None:
    """Open a scenario, a recording or a tree in the debugger."""
    from btstealth.debugger import launching

    with launching.loading():
        from btstealth.debugger import opening, window

        state = opening.open_file(source, trees or (), walls, seed, follow, level, compare)
        opening.go_to(state, time, guard)
    launching.require(window=True)
    if follow and time is None:
        state.session.keep_up()
    window.show(state)


def attach(
    command: Annotated[list[str], typer.Argument(help="What starts the game, after `--`.")],
    trees: Trees = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Keep the recording here.")] = None,
) -> None:
    """Run a game, unchanged, and follow its world in the debugger."""
    from btstealth.debugger import launching

    launching.require(window=True)
    from btstealth.debugger.attaching import attach_to

    raise typer.Exit(attach_to(command, trees or (), output))


def edit(
    file: Annotated[
        str,
        typer.Argument(help="A scenario, a map or a tree. A new .toml or .json name starts an empty one."),
    ],
    trees: Trees = None,
    walls: Walls = None,
    level: LevelName = None,
) -> None:
    """Edit a scenario or a tree in the debugger, which simulates each change at once."""
    from btstealth.debugger import launching

    with launching.loading():
        from btstealth.debugger import window
        from btstealth.debugger.editor.app import EditorApp
        from btstealth.debugger.editor.model.project import EditorProject
        from btstealth.debugger.editor.state import open_editor

        editor = open_editor(EditorProject(file, trees or (), walls=walls, level=level))
    launching.require(window=True)
    try:
        window.show(EditorApp(editor))
    finally:
        editor.solver.close()


def render(
    source: Source,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .png or .gif to write.")],
    time: Annotated[float | None, typer.Option(help="The game time to show, or to start a GIF at.")] = None,
    seconds: Annotated[float, typer.Option(help="How long a GIF lasts.")] = 10,
    size: Annotated[str, typer.Option(help="Width and height in pixels.")] = "1280x720",
    guard: GuardName = None,
    compare: Compare = None,
    seed: Seed = None,
    trees: Trees = None,
    walls: Walls = None,
    level: LevelName = None,
) -> None:
    """Draw the debugger's picture to a file, with no window."""
    from btstealth.debugger import launching

    launching.require(window=False)
    from btstealth.debugger import opening, pictures

    sides = re.fullmatch(r"(\d{1,5})[xX](\d{1,5})", size)
    if not (sides and int(sides[1]) in SIDES and int(sides[2]) in SIDES):
        raise InputError(f"--size is like 1920x1080, with sides from {SIDES[0]} to {SIDES[-1]}, not {size!r}")
    opening.check_seconds(seconds, "--seconds")
    state = opening.open_file(source, trees or (), walls, seed, level=level, compared=compare)
    opening.go_to(state, time, guard)
    pictures.render(state, output, (int(sides[1]), int(sides[2])), seconds)
    if crash := state.session.crash:
        print(f"The picture ends at tick {crash.tick}, where the run raised {crash.summary}", file=sys.stderr)
        raise typer.Exit(1)
    if state.session.run.warning:
        print(state.session.run.warning, file=sys.stderr)
