"""The `btstealth` command. Commands import what they need when they run, so that `--help` is quick."""

import sys

import typer

from btstealth.cli import authoring, running
from btstealth.errors import InputError

app = typer.Typer(
    help="Guard AI for stealth games: run, debug and test behaviour trees.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(lambda: None)
for command in (running.run, authoring.check, authoring.show, authoring.nodes, authoring.schema):
    app.command()(command)


def main() -> None:
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
