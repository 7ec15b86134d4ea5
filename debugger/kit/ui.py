"""Widgets: a canvas that also notes which regions answer to the mouse."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pygame

from . import sprites, theme
from .box import Box, clamp
from .canvas import Canvas
from .controls import Scroll, TextField
from .pointer import Action, Drag, Pointer, Region
from .theme import Colour

BUTTON = 26
WHEEL_STEP = 44


class Ui(Canvas):
    """One picture of the interface. `regions` and `texts` say what was drawn where."""

    def __init__(self, surface: pygame.Surface, scale: float, pointer: Pointer) -> None:
        super().__init__(surface, scale)
        self.pointer = pointer
        self.regions: list[Region] = []
        # What shows of each line of text.
        self.texts: list[tuple[str, Box]] = []
        hot = pointer.dragging or pointer.under("click", "drag")
        self.hot = hot.key if hot else None

    def region(self, key: str, box: Box, **abilities: Any) -> bool:
        """Make part of the picture answer to the mouse. Returns whether the pointer is on it."""
        region = Region(key, box.clipped(self.clip), **abilities)
        if region.box.w and region.box.h:
            self.regions.append(region)
        return key == self.hot

    def link(self, key: str, box: Box, click: Action, **abilities: Any) -> bool:
        """A region that is there to be clicked."""
        return self.region(key, box, click=click, cursor=pygame.SYSTEM_CURSOR_HAND, **abilities)

    def wrote(self, words: str, shown: str, box: Box) -> None:
        self.texts.append((shown, box.clipped(self.clip)))
        if shown != words:
            self.region("shortened", box, tip=words)

    def card(self, key: str, box: Box, border: Colour = theme.LINE, fill: Colour = theme.PANEL) -> None:
        """A floating panel, which keeps the mouse from what is under it."""
        self.cover(box, border, fill)
        self.region(key, box, solid=True)

    def cover(self, box: Box, border: Colour, fill: Colour) -> None:
        self.plate(box, fill, border, 7)
        self.texts = [(words, area) for words, area in self.texts if not area.overlaps(box)]

    def button_width(self, label: str, icon: str = "") -> float:
        return self.width(label) + (38 if icon else 20) if label else BUTTON

    def button(
        self,
        key: str,
        box: Box,
        click: Action | None,
        icon: str = "",
        label: str = "",
        tip: str = "",
        on: bool = False,
        fill: Colour | None = None,
        tint: Colour | None = None,
    ) -> None:
        """With no `click` it is greyed out. `on` shows it as chosen."""
        hot = self.region(key, box, click=click, tip=tip, cursor=click and pygame.SYSTEM_CURSOR_HAND)
        colour = theme.VOID if fill == theme.ACCENT else theme.TEXT if click else theme.EDGE
        if on:
            fill = theme.mix(theme.PANEL, theme.ACCENT, 0.22)
            colour = theme.mix(theme.ACCENT, theme.WHITE, 0.4)
        if hot and click:
            fill = theme.mix(fill, theme.WHITE, 0.1) if fill else theme.HOVER
        if fill:
            self.plate(box, fill)
        if icon:
            self.icon(
                icon,
                (box.x + 16, box.centre[1]) if label else box.centre,
                tint or colour,
                14 if label else 16,
            )
        if label:
            self.text(label, box.cut_left(28)[1] if icon else box, colour, align=0 if icon else 0.5)

    def chip(self, label: str, box: Box, colour: Colour, icon: str = "", align: float = 0) -> Box:
        """A small tinted tag at one end of a box. Returns the room it took."""
        indent = 20 if icon else 7
        w = min(self.width(label, 11, True) + indent + 7, box.w)
        taken = Box(box.x + (box.w - w) * align, box.centre[1] - 9, w, 18)
        self.plate(taken, theme.mix(theme.PANEL, colour, 0.2), radius=9)
        if icon:
            self.icon(icon, (taken.x + 11, taken.centre[1]), colour, 10, 2.2)
        self.text(label, Box(taken.x + indent, taken.y, w - indent - 6, taken.h), colour, 11, True)
        return taken

    def field(
        self, key: str, box: Box, field: TextField, focused: bool, focus: Action, border: Colour | None = None
    ) -> None:
        inner, text = box.inset(8, 4), field.text
        first = min(field.scrolled, field.caret) if focused else 0

        def x_of(index: int) -> float:
            return inner.x + self.width(text[first : max(first, index)])

        def index_at(x: float) -> int:
            return bisect_left(range(len(text)), x, key=lambda it: (x_of(it) + x_of(it + 1)) / 2)

        def put_caret() -> None:
            field.anchor = field.caret = index_at(self.pointer.at[0])

        def select(drag: Drag) -> None:
            field.anchor, field.caret = index_at(drag.start[0]), index_at(drag.at[0])

        if focused:
            first += bisect_left(
                range(first, field.caret), True, key=lambda it: self.width(text[it : field.caret]) < inner.w
            )
        field.scrolled = first
        self.plate(box, theme.VOID, border or (theme.ACCENT if focused else theme.LINE))
        if focused:
            left, right = x_of(field.selection.start), min(x_of(field.selection.stop), inner.right)
            self.fill(Box(left, inner.y, right - left, inner.h), theme.mix(theme.VOID, theme.ACCENT, 0.4))
            with self.within(box.inset(4)):
                self.text(
                    text[first:] or field.hint, inner._replace(w=1e5), theme.TEXT if text else theme.FAINT
                )
            self.rule((x_of(field.caret), inner.y + 1), (x_of(field.caret), inner.bottom - 2), theme.TEXT)
        else:
            self.text(text or field.hint, inner, theme.TEXT if text else theme.FAINT)
        click, drag = (put_caret, select) if focused else (focus, None)
        self.region(key, box, click=click, drag=drag, cursor=pygame.SYSTEM_CURSOR_IBEAM, keeps_focus=focused)

    @contextmanager
    def scrolled(self, key: str, box: Box, scroll: Scroll, ground: Colour = theme.PANEL) -> Iterator[float]:
        """Clip to a box that the wheel scrolls, and give the y of its content's top. Set `scroll.content`."""

        def move(by: float) -> None:
            scroll.offset = clamp(scroll.offset + by, 0, scroll.content - box.h)

        move(0)
        self.region(key, box, scroll=lambda dx, dy: move(-dy * WHEEL_STEP))
        with self.within(box):
            yield box.y - scroll.offset
        self.fade_ends(box, scroll.offset, scroll.content, ground)
        self.scrollbar(key, box, scroll.offset, scroll.content, move)

    def fade_ends(self, box: Box, offset: float, content: float, ground: Colour = theme.PANEL) -> None:
        """Fade out the top or bottom of a list where more of it lies beyond."""
        for edge, is_top, beyond in (
            (box.cut_top, True, offset),
            (box.cut_bottom, False, content - offset - box.h),
        ):
            if beyond > 6:
                area = self.pixels(edge(14)[0])
                self.surface.blit(sprites.fade(area.w, area.h, ground, is_top), area)

    def scrollbar(
        self,
        key: str,
        box: Box,
        offset: float,
        content: float,
        move: Callable[[float], None],
        sideways: bool = False,
    ) -> None:
        room = box.w if sideways else box.h
        if content <= room + 0.5 or room < 24:
            return
        length = max(20, room * room / content)
        ratio = (content - room) / max(1, room - length)
        along = min(offset, content - room) / ratio
        thumb = (
            Box(box.x + along, box.bottom - 9, length, 9)
            if sideways
            else Box(box.right - 9, box.y + along, 9, length)
        )
        key = f"{key}/{'sideways' if sideways else 'bar'}"
        hot = self.region(key, thumb, drag=lambda drag: move(drag.step[not sideways] * ratio))
        self.plate(thumb.inset(2.5, 2.5), theme.DIM if hot else theme.EDGE, radius=2)
