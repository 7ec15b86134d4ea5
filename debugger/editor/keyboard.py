"""Gives the editor first refusal of each key."""

import pygame

from ..keyboard import ENTER, Keyboard, spelling
from ..kit.palette import PaletteRow
from .commands import REPEATING, commands_for
from .state import Editor, Typing

_STEPS = {pygame.K_UP: -1, pygame.K_DOWN: 1, pygame.K_PAGEUP: -12, pygame.K_PAGEDOWN: 12}
# These work from inside a property too.
_WHILE_TYPING = ("save", "undo", "redo", "commands", "leave", "Level", "Trees", "Run")


def choose(editor: Editor, row: PaletteRow) -> None:
    editor.palette = editor.state.view.focus = None
    row.action()


class EditorKeyboard(Keyboard):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.state)
        self.editor = editor

    def _named_by(self, event: pygame.event.Event) -> str | None:
        spelt, commands = spelling(event), commands_for(self.editor)
        return next((name for name, it in commands.items() if spelt in map(str.lower, it.keys)), None)

    def edit_text(self, event: pygame.event.Event) -> None:
        editor, palette, typing = self.editor, self.editor.palette, self.editor.typing
        if palette and event.key in _STEPS:
            palette.move(_STEPS[event.key])
        elif palette and event.key in ENTER:
            for row in palette.rows[palette.index : palette.index + 1]:
                choose(editor, row)
        elif typing and event.key in (*ENTER, pygame.K_TAB, pygame.K_UP, pygame.K_DOWN):
            self._in_property(typing, event)
        elif typing and self._named_by(event) in _WHILE_TYPING:
            self.run_command(event, False)
        else:
            super().edit_text(event)

    def _in_property(self, typing: Typing, event: pygame.event.Event) -> None:
        editor = self.editor
        found = editor.property_at(typing.path)
        offered = found.completions(typing.field.text) if found else []
        if event.key in _STEPS and found and found.is_number and not (offered and typing.field.text):
            typing.field.replace(str(found.nudged(found.shown, -_STEPS[event.key])))
        elif event.key in _STEPS:
            index = -(event.key == pygame.K_DOWN) if typing.chosen is None else typing.chosen
            typing.chosen = (index + _STEPS[event.key]) % len(offered) if offered else None
        else:
            if typing.chosen is not None and typing.chosen < len(offered):
                typing.field.replace(offered[typing.chosen])
            if not typing.error:
                self.state.view.focus = editor.picking = None
                paths = [it.path for it in editor.properties]
                if event.key == pygame.K_TAB and typing.path in paths:
                    by = -1 if event.mod & pygame.KMOD_SHIFT else 1
                    editor.type_in(editor.properties[(paths.index(typing.path) + by) % len(paths)])

    def run_command(self, event: pygame.event.Event, is_repeat: bool) -> None:
        editor, view = self.editor, self.state.view
        is_clear = not (view.form or view.menu or view.showing_keys)
        if (
            event.key == pygame.K_ESCAPE
            and is_clear
            and (editor.palette or editor.picking or editor.tool != "select")
        ):
            editor.tool = editor.tool if editor.palette or view.focus else "select"
            editor.palette = editor.picking = editor.stroke = view.focus = None
        elif not view.form and (name := self._named_by(event)):
            if name in REPEATING or not is_repeat:
                view.menu, view.focus = None, view.focus if name == "save" else None
                commands_for(editor)[name].run(editor)
        else:
            super().run_command(event, is_repeat)
