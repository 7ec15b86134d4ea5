"""Pieces that several panels share."""

from collections.abc import Callable, Sequence
from functools import partial

from ..actions import open_menu
from ..commands import COMMANDS
from ..kit import theme
from ..kit.box import Box
from ..kit.canvas import LINE_HEIGHT
from ..kit.controls import MenuItem
from ..kit.pointer import Action
from ..kit.theme import Colour
from ..kit.ui import BUTTON, Ui
from ..state import DebuggerState

HEADER = 36


class Strip:
    """A row of buttons, filled from either end. `room` is what is left between them."""

    def __init__(self, ui: Ui, state: DebuggerState, box: Box) -> None:
        self.ui, self.state = ui, state
        self.room = Box(box.x + 8, box.centre[1] - BUTTON / 2, box.w - 16, BUTTON)

    def take(self, w: float, right: bool = False, gap: float = 2) -> Box:
        box, self.room = self.room.cut_right(w, gap) if right else self.room.cut_left(w, gap)
        return box

    def title(self, text: str, most: float = 200, colour: Colour = theme.TEXT, size: float = 12) -> None:
        box = self.take(min(self.ui.width(text, size, True) + 5, most), gap=8)
        self.ui.text(text, box.cut_left(4)[1], colour, size, True)

    def tab(self, key: str, label: str, click: Action, chosen: bool, size: float = 12, tip: str = "") -> None:
        ui = self.ui
        area = self.take(ui.width(label, size, True) + (14 if size == 12 else 22), gap=0).inset(0, -5)
        hot = ui.link(key, area, click, tip=tip)
        ui.text(label, area, theme.TEXT if chosen or hot else theme.DIM, size, chosen, 0.5)
        if chosen:
            ui.fill(area.cut_bottom(2)[0].inset(6), theme.ACCENT)

    def divider(self, right: bool = False) -> None:
        x, y = self.take(9, right).centre
        self.ui.rule((x, y - 8), (x, y + 8))

    def button(
        self,
        key: str,
        click: Action | None,
        icon: str,
        label: str,
        tip: str,
        right: bool = False,
        on: bool = False,
    ) -> None:
        box = self.take(self.ui.button_width(label, icon), right)
        self.ui.button(key, box, click, icon, label, tip, on)

    def command(
        self, name: str, label: str = "", right: bool = False, on: bool = False, enabled: bool = True
    ) -> None:
        command = COMMANDS[name]
        click = self.state.overrides.get(name, partial(command.run, self.state)) if enabled else None
        self.button(name, click, command.icon, label, command.tip, right, on)

    def menu(
        self,
        key: str,
        items: Callable[[], Sequence[MenuItem]] | None,
        icon: str,
        label: str,
        tip: str,
        right: bool = False,
    ) -> None:
        box = self.take(self.ui.button_width(label, icon), right)
        click = partial(open_menu, self.state, (box.x, box.bottom + 4), items) if items else None
        self.ui.button(key, box, click, icon, label, tip)


def header(ui: Ui, state: DebuggerState, box: Box) -> tuple[Strip, Box]:
    """A panel's top strip, and the rest of it."""
    top, rest = box.cut_top(HEADER)
    ui.fill(top, theme.PANEL)
    ui.rule((top.x, top.bottom - 1), (top.right, top.bottom - 1))
    return Strip(ui, state, top), rest


def menu_at_pointer(ui: Ui, state: DebuggerState, items: Callable[[], Sequence[MenuItem]]) -> Action:
    return lambda: open_menu(state, ui.pointer.at, items)


def placeholder(ui: Ui, box: Box, words: str) -> None:
    """What a panel says when it has nothing to show."""
    lines = ui.wrap(words, box.w - 40)
    for index, line in enumerate(lines):
        y = box.centre[1] + (index - len(lines) / 2) * 18
        ui.text(line, Box(box.x, y, box.w, 18), theme.FAINT, align=0.5)


def bullet(ui: Ui, key: str, box: Box, look: tuple[str, Colour], words: str, click: Action | None) -> float:
    """An icon and a paragraph, from the top of a box. Returns their height."""
    room = Box(box.x + 20, box.y, box.w - 20, LINE_HEIGHT * len(ui.wrap(words, box.w - 20)))
    hot = click and ui.link(key, room, click)
    ui.icon(look[0], (box.x + 8, box.y + LINE_HEIGHT / 2), look[1], 11, 2.4)
    return ui.paragraph(words, room, theme.ACCENT if hot else theme.TEXT) + 1
