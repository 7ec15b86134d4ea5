"""Sends each key to the text field that has the focus, to the intruder, or to a command."""

import pygame

from .commands import BY_KEY, COMMANDS, REPEATING
from .panels.dialogs import submit_form
from .state import DebuggerState

_DIRECTIONS = {
    **dict.fromkeys((pygame.K_LEFT, pygame.K_a), (-1, 0)),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), (1, 0)),
    **dict.fromkeys((pygame.K_UP, pygame.K_w), (0, -1)),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_s), (0, 1)),
}
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
_SHIFTS = {pygame.K_LSHIFT, pygame.K_RSHIFT}


class Keyboard:
    def __init__(self, state: DebuggerState) -> None:
        self.state = state
        self._held: set[int] = set()
        # A key that gives a field the focus must not also be typed into it.
        self._typing = False

    def handle(self, event: pygame.event.Event) -> None:
        focus = self.state.view.focus
        if event.type == pygame.KEYDOWN:
            is_repeat, self._typing = event.key in self._held, focus is not None
            self._held.add(event.key)
            if focus and event.key != pygame.K_ESCAPE:
                self.edit_text(event)
            elif not (self.state.session.driver and event.key in _DIRECTIONS):
                self.run_command(event, is_repeat)
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
            self._typing = True
        elif event.type == pygame.TEXTINPUT and focus and self._typing:
            focus.type(event.text)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        self._steer()

    def _steer(self) -> None:
        if driver := self.state.session.driver:
            ways = {_DIRECTIONS[key] for key in self._held & _DIRECTIONS.keys() if not self.state.view.focus}
            driver.direction = sum(dx for dx, _ in ways), sum(dy for _, dy in ways)
            driver.running = bool(self._held & _SHIFTS)

    def edit_text(self, event: pygame.event.Event) -> None:
        view = self.state.view
        assert view.focus
        if event.key in ENTER:
            submit_form(self.state) if view.form else setattr(view, "focus", None)
        elif event.key == pygame.K_TAB and view.form:
            fields = list(view.form.fields.values())
            view.focus = fields[
                (fields.index(view.focus) + (-1 if event.mod & pygame.KMOD_SHIFT else 1)) % len(fields)
            ]
        else:
            view.focus.press(event.key, event.mod)

    def run_command(self, event: pygame.event.Event, is_repeat: bool) -> None:
        view, name = self.state.view, BY_KEY.get(spelling(event))
        if view.form and event.key in ENTER:
            submit_form(self.state)
        elif name and (name in REPEATING or not is_repeat) and (name == "cancel" or not view.form):
            if name != "cancel":
                view.menu = None
            COMMANDS[name].run(self.state)


def spelling(event: pygame.event.Event) -> str:
    """Signs and digits go by the character typed, so that they work on any layout."""
    typed, name = event.unicode, pygame.key.name(event.key)
    control = "ctrl+" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META) else ""
    if typed.strip() and typed.isprintable() and not typed.isalpha():
        return f"{control}{typed}"
    alt = "alt+" if event.mod & pygame.KMOD_LALT else ""
    shift = "shift+" if event.mod & pygame.KMOD_SHIFT and (control or len(name) > 1) else ""
    return f"{control}{alt}{shift}{name}"
