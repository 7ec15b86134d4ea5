"""Every command of the editor once: its keys, its button, and its row in the list of commands."""

from functools import partial

from ..commands import KeyCommand
from ..kit.palette import Palette, PaletteRow
from . import file_actions, level_actions, tree_actions
from .model.entries import PLACED_TABLES, TABLES, noun_of
from .state import Editor


def list_commands(editor: Editor) -> None:
    rows = [
        PaletteRow(it.title, partial(it.run, editor), "".join(it.keys[:1]), icon=it.icon or "dot")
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
TOOLS: dict[str, KeyCommand[Editor]] = {
    "select": KeyCommand(
        "Select and move", ("V", "1"), partial(level_actions.use_tool, tool="select"), "pointer"
    ),
    "paint": KeyCommand("Paint tiles", ("P", "2"), level_actions.next_brush, "pencil"),
    "route": KeyCommand(
        "Add stops to a route", ("S", "3"), partial(level_actions.use_tool, tool="route"), "route"
    ),
} | {
    table: KeyCommand(
        f"Place {table.replace('_', ' ')}",
        (str(number),) * (number < 10),
        partial(level_actions.use_tool, tool=table),
        TABLE_ICONS.get(table, "square"),
    )
    for number, table in enumerate(PLACED_TABLES, 4)
}
_WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_PROPERTIES: KeyCommand[Editor] = KeyCommand(
    "Edit the properties", ("Return", "F2"), _edit_properties, "pencil"
)
_LEVEL: dict[str, KeyCommand[Editor]] = {
    **TOOLS,
    **{
        f"add/{table}": KeyCommand(
            f"Add {noun_of(table)}", (), partial(level_actions.add_in_view, table=table), "plus"
        )
        for table in TABLES
    },
    "duplicate": KeyCommand("Duplicate", ("Ctrl+D",), level_actions.duplicate, "copy"),
    "delete": KeyCommand("Remove", ("Delete", "Backspace"), level_actions.remove, "bin"),
    "properties": _PROPERTIES,
    "next": KeyCommand("Select the next", ("Down",), partial(level_actions.select_next, by=1)),
    "previous": KeyCommand("Select the one before", ("Up",), partial(level_actions.select_next, by=-1)),
    **{
        f"move/{way}": KeyCommand(
            f"Move {way.lower()}", (f"Alt+{way}",), partial(level_actions.nudge, dx=dx, dy=dy)
        )
        for way, (dx, dy) in _WAYS.items()
    },
}
NODE_COMMANDS: dict[str, KeyCommand[Editor]] = {
    "insert": KeyCommand("Insert a node", ("A", "Insert"), tree_actions.insert, "plus"),
    "wrap": KeyCommand("Wrap", ("W",), tree_actions.wrap, "layers"),
    "unwrap": KeyCommand("Unwrap", ("Q",), tree_actions.unwrap),
    "change_type": KeyCommand("Change type", ("Y",), tree_actions.change_type, "reload"),
    "disable": KeyCommand("Disable or enable", ("X",), tree_actions.toggle_disabled, "barred"),
    "cut": KeyCommand("Cut", ("Ctrl+X",), tree_actions.cut),
    "copy": KeyCommand("Copy", ("Ctrl+C",), tree_actions.copy),
    "paste": KeyCommand("Paste", ("Ctrl+V",), tree_actions.paste),
    "duplicate": KeyCommand("Duplicate", ("Ctrl+D",), tree_actions.duplicate, "copy"),
    "extract": KeyCommand("Extract a subtree", ("E",), tree_actions.extract, "tree"),
    "open_subtree": KeyCommand("Open the subtree", ("O",), tree_actions.open_subtree, "right"),
    "delete": KeyCommand("Delete", ("Delete", "Backspace"), tree_actions.delete, "bin"),
}
_TREES: dict[str, KeyCommand[Editor]] = {
    **NODE_COMMANDS,
    "properties": _PROPERTIES,
    "parameter": KeyCommand("Add a parameter", ("P",), tree_actions.add_parameter, "plus"),
    "as_json": KeyCommand("Save a copy as JSON", ("J",), tree_actions.copy_as_json, "copy"),
    "earlier": KeyCommand("Move up", ("Alt+Up",), partial(tree_actions.reorder, by=-1)),
    "later": KeyCommand("Move down", ("Alt+Down",), partial(tree_actions.reorder, by=1)),
    "indent": KeyCommand("Move into the node above", ("Alt+Right",), tree_actions.indent),
    "outdent": KeyCommand("Move out of its parent", ("Alt+Left",), tree_actions.outdent),
    "next": KeyCommand("Select the next", ("Down",), partial(tree_actions.select_next, by=1)),
    "previous": KeyCommand("Select the one before", ("Up",), partial(tree_actions.select_next, by=-1)),
    "fold": KeyCommand("Fold, or go to the parent", ("Left",), tree_actions.fold),
    "unfold": KeyCommand("Unfold", ("Right",), tree_actions.unfold),
}
_ALWAYS: dict[str, KeyCommand[Editor]] = {
    "save": KeyCommand("Save", ("Ctrl+S",), file_actions.save, "save"),
    "undo": KeyCommand("Undo", ("Ctrl+Z",), file_actions.undo, "resume"),
    "redo": KeyCommand("Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), file_actions.redo, "redo"),
    "new_tree": KeyCommand("New order or tree", ("Ctrl+N",), tree_actions.create_order, "plus"),
    "open_tree": KeyCommand("Open a tree", ("Ctrl+O",), tree_actions.choose_tree, "tree"),
    "Trees": KeyCommand("Edit the trees", ("Ctrl+2",), tree_actions.show_trees),
    "Run": KeyCommand("Look into the run", ("Ctrl+3",), lambda editor: editor.select(tab="Run")),
    "commands": KeyCommand("All commands", ("Ctrl+P",), list_commands, "search"),
    "reload": KeyCommand("Look for changed files", ("F5",), file_actions.reload, "reload"),
    "leave": KeyCommand("Quit", ("Ctrl+Q",), file_actions.leave, "cross"),
}
_WITH_A_LEVEL: dict[str, KeyCommand[Editor]] = {
    "Level": KeyCommand("Edit the level", ("Ctrl+1",), lambda editor: editor.select(tab="Level")),
    "watch": KeyCommand("Watch the solver's way", ("G",), level_actions.watch_solution, "play"),
    "save_test": KeyCommand("Save as a test", ("T",), file_actions.save_test, "flask"),
}


# Held down, only these go again.
REPEATING = {"next", "previous", "undo", "redo", *(f"move/{way}" for way in _WAYS)}


def commands_for(editor: Editor) -> dict[str, KeyCommand[Editor]]:
    """Those of the tab that is showing come first. Keys that none of them has are the debugger's."""
    own = {"Level": _LEVEL, "Trees": _TREES, "Run": {}}[editor.selection.tab]
    return own | _ALWAYS | ({} if editor.project.is_tree else _WITH_A_LEVEL)
