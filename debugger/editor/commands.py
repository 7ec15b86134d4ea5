"""Every command of the editor once: its keys, its button, and its row in the list of commands."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..kit.palette import Palette, PaletteRow
from . import file_actions, level_actions, tree_actions
from .model.entries import PLACED_TABLES, TABLES, noun_of
from .state import Editor


class EditCommand(NamedTuple):
    title: str
    keys: tuple[str, ...]
    run: Callable[[Editor], object]
    icon: str = "dot"
    # Whether it goes again while its key is held down.
    repeats: bool = False

    @property
    def tip(self) -> str:
        return "\t".join([self.title, *self.keys[:1]])


def list_commands(editor: Editor) -> None:
    rows = [
        PaletteRow(it.title, partial(it.run, editor), "".join(it.keys[:1]), icon=it.icon)
        for it in commands_for(editor).values()
    ]
    editor.palette = Palette("Run a command", rows)


def _edit_properties(editor: Editor) -> None:
    for first in editor.properties[:1]:
        editor.type_in(first)


TABLE_ICONS = {
    "guards": "eye",
    "intruders": "person",
    "lamps": "lamp",
    "links": "link",
    "zones": "ghost",
    "events": "flag",
    "obstacles": "mesh",
    "alarm_panels": "sound",
    "stimuli": "heat",
    "hostilities": "barred",
}
TOOLS = {
    "select": EditCommand(
        "Select and move", ("V", "1"), partial(level_actions.use_tool, tool="select"), "pointer"
    ),
    "paint": EditCommand("Paint tiles", ("P", "2"), level_actions.next_brush, "pencil"),
    "route": EditCommand(
        "Add stops to a route", ("S", "3"), partial(level_actions.use_tool, tool="route"), "route"
    ),
} | {
    table: EditCommand(
        f"Place {table.replace('_', ' ')}",
        (str(number),) * (number < 10),
        partial(level_actions.use_tool, tool=table),
        TABLE_ICONS.get(table, "square"),
    )
    for number, table in enumerate(PLACED_TABLES, 4)
}
_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_PROPERTIES = EditCommand("Edit the properties", ("Return", "F2"), _edit_properties, "pencil")
_LEVEL = {
    **TOOLS,
    **{
        f"add/{table}": EditCommand(
            f"Add {noun_of(table)}", (), partial(level_actions.add_in_view, table=table), "plus"
        )
        for table in TABLES
    },
    "duplicate": EditCommand("Duplicate", ("Ctrl+D",), level_actions.duplicate, "copy"),
    "delete": EditCommand("Remove", ("Delete", "Backspace"), level_actions.remove, "bin"),
    "properties": _PROPERTIES,
    "next": EditCommand("Select the next", ("Down",), partial(level_actions.select_next, by=1), repeats=True),
    "previous": EditCommand(
        "Select the one before", ("Up",), partial(level_actions.select_next, by=-1), repeats=True
    ),
    **{
        f"move/{way}": EditCommand(
            f"Move {way.lower()}", (f"Alt+{way}",), partial(level_actions.nudge, dx=dx, dy=dy), repeats=True
        )
        for way, (dx, dy) in _WAYS.items()
    },
}
NODE_COMMANDS = {
    "insert": EditCommand("Insert a node", ("A", "Insert"), tree_actions.insert, "plus"),
    "wrap": EditCommand("Wrap", ("W",), tree_actions.wrap, "layers"),
    "unwrap": EditCommand("Unwrap", ("Q",), tree_actions.unwrap),
    "change_type": EditCommand("Change type", ("Y",), tree_actions.change_type, "reload"),
    "disable": EditCommand("Disable or enable", ("X",), tree_actions.toggle_disabled, "barred"),
    "cut": EditCommand("Cut", ("Ctrl+X",), tree_actions.cut),
    "copy": EditCommand("Copy", ("Ctrl+C",), tree_actions.copy),
    "paste": EditCommand("Paste", ("Ctrl+V",), tree_actions.paste),
    "duplicate": EditCommand("Duplicate", ("Ctrl+D",), tree_actions.duplicate, "copy"),
    "extract": EditCommand("Extract a subtree", ("E",), tree_actions.extract, "tree"),
    "open_subtree": EditCommand("Open the subtree", ("O",), tree_actions.open_subtree, "right"),
    "delete": EditCommand("Delete", ("Delete", "Backspace"), tree_actions.delete, "bin"),
}
_TREES = {
    **NODE_COMMANDS,
    "properties": _PROPERTIES,
    "parameter": EditCommand("Add a parameter", ("P",), tree_actions.add_parameter, "plus"),
    "as_json": EditCommand("Save a copy as JSON", ("J",), tree_actions.copy_as_json, "copy"),
    "earlier": EditCommand("Move up", ("Alt+Up",), partial(tree_actions.reorder, by=-1)),
    "later": EditCommand("Move down", ("Alt+Down",), partial(tree_actions.reorder, by=1)),
    "indent": EditCommand("Move into the node above", ("Alt+Right",), tree_actions.indent),
    "outdent": EditCommand("Move out of its parent", ("Alt+Left",), tree_actions.outdent),
    "next": EditCommand("Select the next", ("Down",), partial(tree_actions.select_next, by=1), repeats=True),
    "previous": EditCommand(
        "Select the one before", ("Up",), partial(tree_actions.select_next, by=-1), repeats=True
    ),
    "fold": EditCommand("Fold, or go to the parent", ("Left",), tree_actions.fold),
    "unfold": EditCommand("Unfold", ("Right",), tree_actions.unfold),
}
_ALWAYS = {
    "save": EditCommand("Save", ("Ctrl+S",), file_actions.save, "save"),
    "undo": EditCommand("Undo", ("Ctrl+Z",), file_actions.undo, "resume", True),
    "redo": EditCommand("Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), file_actions.redo, "redo", True),
    "new_tree": EditCommand("New order or tree", ("Ctrl+N",), tree_actions.create_order, "plus"),
    "open_tree": EditCommand("Open a tree", ("Ctrl+O",), tree_actions.choose_tree, "tree"),
    "Trees": EditCommand("Edit the trees", ("Ctrl+2",), tree_actions.show_trees),
    "Run": EditCommand("Look into the run", ("Ctrl+3",), lambda editor: editor.select(tab="Run")),
    "commands": EditCommand("All commands", ("Ctrl+P",), list_commands, "search"),
    "reload": EditCommand("Look for changed files", ("F5",), file_actions.reload, "reload"),
    "leave": EditCommand("Quit", ("Ctrl+Q",), file_actions.leave, "cross"),
}
_WITH_A_LEVEL = {
    "Level": EditCommand("Edit the level", ("Ctrl+1",), lambda editor: editor.select(tab="Level")),
    "watch": EditCommand("Watch the solver's way", ("G",), level_actions.watch_solution, "play"),
    "save_test": EditCommand("Save as a test", ("T",), file_actions.save_test, "flask"),
}


def commands_for(editor: Editor) -> dict[str, EditCommand]:
    """Those of the tab that is showing come first. Keys that none of them has are the debugger's."""
    own = {"Level": _LEVEL, "Trees": _TREES, "Run": {}}[editor.selection.tab]
    return own | _ALWAYS | ({} if editor.project.is_tree else _WITH_A_LEVEL)
