"""The state of the controls that have any: text fields, scrolled lists, menus and forms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pygame

from . import theme
from .box import Point, clamp
from .pointer import Action
from .theme import Colour


class TextField:
    """One line of editable text. It starts selected, so that typing replaces it."""

    def __init__(self, text: str = "", hint: str = "") -> None:
        self.text = text
        self.hint = hint
        self.caret = len(text)
        self.selected = bool(text)

    def type(self, typed: str) -> None:
        self._replace(self.caret, self.caret, typed)

    def press(self, key: int, mods: int) -> None:
        moves = {pygame.K_LEFT: self.caret - 1, pygame.K_RIGHT: self.caret + 1}
        moves |= {pygame.K_HOME: 0, pygame.K_END: len(self.text)}
        if key in moves:
            self.caret, self.selected = int(clamp(moves[key], 0, len(self.text))), False
        elif key == pygame.K_BACKSPACE:
            self._replace(max(0, self.caret - 1), self.caret, "")
        elif key == pygame.K_DELETE:
            self._replace(self.caret, self.caret + 1, "")
        elif key == pygame.K_a and mods & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self.selected = True

    def clear(self) -> None:
        self._replace(0, len(self.text), "")

    def _replace(self, start: int, end: int, typed: str) -> None:
        if self.selected:
            start, end = 0, len(self.text)
        self.text = self.text[:start] + typed + self.text[end:]
        self.caret, self.selected = start + len(typed), False


@dataclass
class Scroll:
    """How far a list is scrolled, and how tall it was when last drawn."""

    offset: float = 0.0
    content: float = 0.0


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
