"""The debugger with no window of its own: give it events and time, and it draws on any surface."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from btstealth.errors import InputError

from . import actions
from .keyboard import Keyboard
from .kit.pointer import Pointer
from .kit.ui import Ui
from .panels.dialogs import TIP_DELAY
from .panels.layout import draw_window
from .state import DebuggerState

# The least room, in interface units, in which everything fits.
SMALLEST = (1120, 620)
_FILE_POLL_SECONDS = 0.25


class Debugger:
    def __init__(self, state: DebuggerState) -> None:
        self.state = state
        self.pointer = Pointer()
        self.keyboard = Keyboard(state)
        self.scale = 1.0
        self.is_open = True
        self._until_poll = _FILE_POLL_SECONDS
        self._warned: set[str] = set()

    def take_events(self) -> bool:
        """Handle what is in pygame's queue. Returns whether there was anything."""
        had_any = False
        while (event := pygame.event.poll()).type != pygame.NOEVENT:
            had_any = True
            self.handle(event)
            if event.type in (pygame.MOUSEBUTTONUP, pygame.KEYUP):
                break  # what follows is aimed at the picture that this brings
        return had_any

    def handle(self, event: pygame.event.Event) -> None:
        view = self.state.view
        if event.type == pygame.QUIT:
            self.close()
        if event.type == pygame.MOUSEBUTTONDOWN and not (view.form or self.pointer.under("keeps_focus")):
            view.focus = None
        with self.reporting():
            self.pointer.handle(event, self.scale)
            self.keyboard.handle(event)

    def update(self, dt: float, spare: float = 0) -> bool:
        """Let time pass, with `spare` seconds to simulate ahead. Returns whether the picture has changed."""
        session, view = self.state.session, self.state.view
        before = (session.tick, session.playing, session.hit, view.toast, self.pointer.rested > TIP_DELAY)
        self.pointer.rested += dt
        changed = False
        with self.reporting():
            changed = self._poll_files(dt)
            session.advance(dt)
            changed |= self._search_reach(max(spare, 0.01))
            changed |= bool(spare or session.pending) and session.look_ahead(spare)
        if session.hit and session.hit is not before[2]:
            self._show_hit()
        if view.toast:
            view.toast.seconds -= dt
            view.toast = view.toast if view.toast.seconds > 0 else None
        if session.run.warning and session.run.warning not in self._warned:
            self._warned.add(session.run.warning)
            self.state.warn(session.run.warning)
        after = (session.tick, session.playing, session.hit, view.toast, self.pointer.rested > TIP_DELAY)
        return changed or after != before

    def draw(self, surface: pygame.Surface) -> Ui:
        self.scale = scale_for(surface.get_size(), self.state.view.magnification)
        ui = Ui(surface, self.scale, self.pointer)
        self.draw_panels(ui)
        self.pointer.regions.clear()  # they refer back to their picture, and cycles are slow to collect
        self.pointer.regions = ui.regions
        return ui

    def draw_panels(self, ui: Ui) -> None:
        draw_window(ui, self.state)

    def follow_files(self) -> None:
        if self.state.session.files_changed():
            actions.reload(self.state)

    def close(self) -> None:
        self.is_open = False

    def _poll_files(self, dt: float) -> bool:
        self._until_poll -= dt
        changed = self.state.session.follow()
        if self._until_poll <= 0:
            self._until_poll = _FILE_POLL_SECONDS
            self.follow_files()
        return changed

    def _search_reach(self, seconds: float) -> bool:
        session, layers = self.state.session, self.state.view.layers
        try:
            return "reach" in layers and self.state.reach.search(session.run, session.tick, seconds)
        except InputError:
            layers.discard("reach")
            raise

    def _show_hit(self) -> None:
        hit, view = self.state.session.hit, self.state.view
        for section in self.state.session.moment.sections if hit and hit.node else ():
            if hit and hit.node and section.outline.name == hit.node[0]:
                view.node, view.open_section = (section.key, hit.node[1]), None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input is shown, and the window stays."""
        try:
            yield
        except InputError as error:
            self.state.warn(str(error))


def scale_for(size: tuple[int, int], magnification: float = 1) -> float:
    """Pixels to an interface unit. A larger window gets both larger text and more room."""
    w, h = size
    natural = max(1.0, min(w / 1280, h / 720)) ** 0.66 * magnification
    return max(
        0.25, min(round(natural * 12) / 12, math.floor(12 * min(w / SMALLEST[0], h / SMALLEST[1])) / 12)
    )
