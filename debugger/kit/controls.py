"""The state of the controls that have any: text fields, scrolled lists, menus and forms."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pygame

from . import clipboard, theme
from .box import Point
from .pointer import Action
from .theme import Colour

CONTROL = pygame.KMOD_CTRL | pygame.KMOD_META


class TextField:
    """One line of editable text, selected from `anchor` to `caret`. At first typing replaces it all."""

    def __init__(self, text: str = "", hint: str = "", on_change: Action | None = None) -> None:
        self.text, self.hint, self.on_change = text, hint, on_change
        self.anchor, self.caret = 0, len(text)
        # The first character that is in sight.
        self.scrolled = 0

    @property
    def selection(self) -> slice:
        return slice(*sorted((self.anchor, self.caret)))

    def type(self, typed: str) -> None:
        start, end = self.selection.start, self.selection.stop
        before, self.text = self.text, self.text[:start] + typed + self.text[end:]
        self.anchor = self.caret = start + len(typed)
        if self.on_change and self.text != before:
            self.on_change()

    def press(self, key: int, mods: int) -> None:
        by_word, selected = bool(mods & CONTROL), self.text[self.selection]
        back, on = self._step(-1, by_word), self._step(1, by_word)
        moves = {pygame.K_LEFT: back, pygame.K_RIGHT: on, pygame.K_HOME: 0, pygame.K_END: len(self.text)}
        if key in moves and mods & pygame.KMOD_SHIFT:
            self.caret = moves[key]
        elif key in moves:
            ends = {pygame.K_LEFT: self.selection.start, pygame.K_RIGHT: self.selection.stop}
            self.anchor = self.caret = (moves | ends if selected else moves)[key]
        elif key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            self.caret = self.caret if selected else back if key == pygame.K_BACKSPACE else on
            self.type("")
        elif mods & CONTROL and key == pygame.K_a:
            self.anchor, self.caret = 0, len(self.text)
        elif mods & CONTROL and key in (pygame.K_c, pygame.K_x) and selected:
            clipboard.copy(selected)
            if key == pygame.K_x:
                self.type("")
        elif mods & CONTROL and key == pygame.K_v:
            self.type(" ".join(clipboard.paste().splitlines()))

    def replace(self, text: str = "") -> None:
        self.anchor, self.caret = 0, len(self.text)
        self.type(text)

    def _step(self, way: int, by_word: bool) -> int:
        passed = self.text[self.caret :] if way > 0 else self.text[: self.caret][::-1]
        found = re.match(r"\W*\w*" if by_word else ".", passed)
        return self.caret + way * (found.end() if found else 0)


@dataclass
class Scroll:
    """How far a list is scrolled, and how tall it was when last drawn."""

    offset: float = 0.0
    content: float = 0.0

    def reveal(self, top: float, height: float, room: float) -> None:
        """Scroll as little as brings part of the content into sight."""
        self.offset = max(0, min(top, max(self.offset, top + height - room)))


@dataclass
class MenuItem:
    """A row of a menu. With no action it is a heading; with `checked` it is a switch that leaves it open."""

    label: str
    action: Action | None = None
    icon: str = ""
    colour: Colour = theme.DIM
    note: str = ""
    checked: bool | None = None


@dataclass
class Menu:
    at: Point
    items: Callable[[], Sequence[MenuItem]]
    scroll: Scroll = field(default_factory=Scroll)


@dataclass
class Form:
    """`submit` gets each field's text by its label. An `InputError` from it is shown and keeps it open."""

    title: str
    about: str
    fields: dict[str, TextField]
    verb: str
    submit: Callable[[dict[str, str]], object]
    error: str = ""
    # A second way out, beside Cancel: its label and what it does.
    other: tuple[str, Action] | None = None
