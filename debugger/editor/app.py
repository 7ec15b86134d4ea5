"""The editor with no window of its own: the debugger, with the editor's panels and keys."""

import time
from functools import partial

import pygame

from ..app import Debugger
from ..kit.ui import Ui
from . import file_actions
from .keyboard import EditorKeyboard
from .panels.layout import draw_editor
from .state import Editor

# Seconds of each frame for filling the timeline, which every edit empties.
_LEAST_SPARE = 0.012
# A level that takes this long to load is simulated again only when a drag pauses.
_SLOW_REFRESH, _PAUSE = 0.12, 0.2


class EditorApp(Debugger):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.state)
        self.editor, self.keyboard = editor, EditorKeyboard(editor)
        self._refresh_seconds = 0.0
        self.state.overrides["save_test"] = partial(file_actions.save_test, editor)

    def handle(self, event: pygame.event.Event) -> None:
        super().handle(event)
        if self.editor.palette:
            self.state.view.focus = self.editor.palette.search
        if self.state.view.making_noise or self.state.session.driver:
            self.editor.select(tab="Run")
        self.is_open = not self.editor.is_closed

    def update(self, dt: float, spare: float = 0) -> bool:
        editor, changed = self.editor, False
        with self.reporting():
            is_moving = self.pointer.dragging and self.pointer.rested < _PAUSE
            if not (is_moving and self._refresh_seconds > _SLOW_REFRESH):
                started = time.process_time()
                if changed := editor.refresh():
                    self._refresh_seconds = time.process_time() - started
            if self.is_open and not self.pointer.dragging:
                editor.project.recovery.keep()
                changed |= editor.solver.poll()
        return super().update(dt, 0 if changed or not spare else max(spare, _LEAST_SPARE)) or changed

    def draw_panels(self, ui: Ui) -> None:
        draw_editor(ui, self.editor)

    def follow_files(self) -> None:
        file_actions.reload(self.editor)

    def close(self) -> None:
        with self.reporting():
            file_actions.leave(self.editor)
