"""Puts the editor's panels in the debugger's window."""

from functools import partial
from typing import get_args

from ...kit import theme
from ...kit.box import Box
from ...kit.ui import Ui
from ...panels.layout import draw_window
from ...panels.parts import header
from ..commands import commands_for
from ..keyboard import choose
from ..state import Editor, EditorTab
from .entries import draw_entries
from .level import draw_stage
from .parts import command_button
from .properties import PropertySheet
from .status import draw_status, status_height
from .tree import draw_outline


def draw_editor(ui: Ui, editor: Editor) -> None:
    sheet = PropertySheet(ui, editor)
    has_tools = editor.selection.tab != "Run" and not editor.project.is_tree
    stage = (lambda ui, _, box: draw_stage(ui, editor, box)) if has_tools else None
    draw_window(ui, editor.state, stage, partial(_side, ui, editor, sheet))
    sheet.draw_completions()
    if palette := editor.palette:
        palette.draw(ui, partial(choose, editor), partial(setattr, editor, "palette", None))


def _side(ui: Ui, editor: Editor, sheet: PropertySheet, box: Box) -> Box | None:
    ui.fill(box, theme.PANEL)
    rest = _tabs(ui, editor, box)
    if editor.selection.tab == "Run":
        return rest
    status, rest = rest.cut_bottom(status_height(editor))
    draw_status(ui, editor, status)
    with ui.within(rest):
        sheet.draw((draw_entries if editor.selection.tab == "Level" else draw_outline)(ui, editor, rest))
    return None


def _tabs(ui: Ui, editor: Editor, box: Box) -> Box:
    (strip, rest), commands = header(ui, editor.state, box), commands_for(editor)
    for tab in (it for it in get_args(EditorTab) if it in commands):
        show, tip = partial(commands[tab].run, editor), commands[tab].tip
        strip.tab(f"edit/{tab}", tab, show, tab == editor.selection.tab, 13, tip)
    workspace, save = editor.project.workspace, commands["save"]
    unsaved = ", ".join(path.name for path in workspace.unsaved)
    ui.button(
        "edit/save",
        strip.take(ui.button_width("Saved", save.icon), right=True, gap=6),
        partial(save.run, editor) if unsaved else None,
        save.icon,
        "Save" if unsaved else "Saved",
        f"Save {unsaved}\t{save.keys[0]}" if unsaved else "",
        fill=theme.ACCENT if unsaved else None,
    )
    for name, edits in (("redo", workspace.undone), ("undo", workspace.done)):
        command = commands[name]
        tip = f"{command.title}: {edits[-1].name}\t{command.keys[0]}" if edits else command.tip
        strip.button(
            f"edit/{name}", partial(command.run, editor) if edits else None, command.icon, "", tip, True
        )
    strip.divider(right=True)
    command_button(strip, editor, "commands", right=True)
    return rest
