"""Pieces that several of the editor's panels share."""

from collections.abc import Iterable
from functools import partial

from ...kit.controls import MenuItem
from ...panels.parts import Strip
from ..commands import commands_for
from ..state import Editor

ROW = 24


def command_button(strip: Strip, editor: Editor, name: str, label: str = "", right: bool = False) -> None:
    command = commands_for(editor)[name]
    strip.button(f"edit/{name}", partial(command.run, editor), command.icon, label, command.tip, right)


def command_items(editor: Editor, names: Iterable[str]) -> list[MenuItem]:
    commands = commands_for(editor)
    return [
        MenuItem(it.title, partial(it.run, editor), it.icon, note="".join(it.keys[:1]))
        for it in (commands[name] for name in names)
    ]


def is_newly_shown(editor: Editor, listing: str, row: object) -> bool:
    """A selection is scrolled into sight once, and not again over the user's own scrolling."""
    before, editor.revealed[listing] = editor.revealed.get(listing), row
    return before != row
