"""A list to search and choose from, with what the chosen row is for beside it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from . import theme
from .box import Box, clamp
from .controls import Scroll, TextField
from .pointer import Action
from .theme import Colour
from .ui import Ui

_ROW = 25


class PaletteRow(NamedTuple):
    label: str
    action: Action
    note: str = ""
    about: str = ""
    icon: str = "dot"
    colour: Colour = theme.DIM


class Palette:
    def __init__(self, hint: str, rows: Sequence[PaletteRow]) -> None:
        self.search = TextField(hint=hint, on_change=self._filter)
        self._all, self.rows = rows, list(rows)
        self.index, self.scroll = 0, Scroll()
        self._shown = 0

    def move(self, by: int) -> None:
        self.index = int(clamp(self.index + by, 0, len(self.rows) - 1))

    def _filter(self) -> None:
        """Those named for the words come before those that only mention them."""
        words = re.split(r"[\s_]+", self.search.text.strip().lower())

        def rank(row: PaletteRow) -> tuple[bool, ...]:
            name, typed = row.label.lower().replace("_", " "), " ".join(words)
            return name != typed, not name.startswith(typed), not all(word in name for word in words)

        found = (
            it
            for it in self._all
            if all(word in f"{it.label} {it.note} {it.about}".lower() for word in words)
        )
        self.rows, self.index, self.scroll.offset = sorted(found, key=rank), 0, 0

    def draw(self, ui: Ui, choose: Callable[[PaletteRow], object], close: Action) -> None:
        ui.region("outside", ui.whole, click=close, menu=close, solid=True)
        ui.shade(ui.whole, theme.VOID, 0.45)
        has_about = any(row.about for row in self._all)
        box = Box.around((ui.whole.centre[0], 290), 700 if has_about else 460, 440)
        ui.card("palette", box, theme.EDGE)
        top, rest = box.inset(12, 12).cut_top(30, 8)
        ui.field("palette/search", top, self.search, True, lambda: None)
        listing, about = rest.cut_left(320, 14) if has_about else (rest, None)
        self.scroll.content = len(self.rows) * _ROW
        if self._shown != self.index:
            self._shown = self.index
            self.scroll.reveal(self.index * _ROW, _ROW, listing.h)
        described = self.rows[self.index] if self.rows else None
        with ui.scrolled("palette/rows", listing, self.scroll) as y:
            for index, row in enumerate(self.rows):
                if (area := Box(listing.x, y + index * _ROW, listing.w - 10, _ROW)).overlaps(ui.clip):
                    hot = ui.link(f"item/{index}/{row.label}", area, partial(choose, row))
                    described = row if hot else described
                    if hot or index == self.index:
                        ui.plate(area, theme.SELECTED if index == self.index else theme.HOVER, radius=4)
                    ui.icon(row.icon, (area.x + 14, area.centre[1]), row.colour, 13)
                    note = ui.text(row.note, area.inset(8), theme.DIM, 11, align=1)
                    ui.text(row.label, area.cut_left(28)[1].cut_right(note.w + 14)[1])
        if described is None:
            ui.text("Nothing matches.", listing.cut_top(_ROW)[0].inset(8), theme.FAINT)
        elif about:
            ui.rule((about.x - 8, about.y), (about.x - 8, about.bottom))
            with ui.within(about):
                title, words = about.inset(6).cut_top(26, 4)
                ui.text(described.label, title, size=14, bold=True)
                ui.paragraph(described.about, words, theme.DIM)
