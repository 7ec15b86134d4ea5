"""The `btstealth` command. Commands import what they need when they run, so that `--help` is quick."""

import io
import sys
import traceback

import typer

import btstealth
from btstealth.cli import authoring, debugging, running, solving, testing
from btstealth.errors import InputError

app = typer.Typer(
    help="Guard AI for stealth games: run, debug and test behaviour trees.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(lambda: None)
for command in (
    *(debugging.demo, running.run, debugging.debug, debugging.edit, debugging.attach, debugging.render),
    *(authoring.check, authoring.show, authoring.nodes, authoring.schema),
    *(testing.new, testing.diff, testing.sweep, solving.solve),
):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8, which is what we read. A name that a terminal cannot show is escaped.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except RuntimeError as error:
        # Looked up late, so that `--help` does not import the engine.
        if not isinstance(error, btstealth.NodeError):
            raise
        frames = traceback.extract_tb(error.__cause__.__traceback__) if error.__cause__ else []
        print(
            error,
            *(f"  at {frame.filename}:{frame.lineno}: {frame.line}" for frame in frames[1:]),
            sep="\n",
            file=sys.stderr,
        )
        sys.exit(2)
