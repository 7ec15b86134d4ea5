"""The mouse: regions of the last picture, and the clicks, drags and scrolls that they receive."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pygame

from .box import Box, Point

Action = Callable[[], object]
_SLIP = 4


class Drag(NamedTuple):
    start: Point
    at: Point
    step: Point
    done: bool


@dataclass(slots=True)
class Region:
    """`key` names it from one picture to the next. A `solid` one hides the regions under it."""

    key: str
    box: Box
    tip: str = ""
    click: Action | None = None
    menu: Action | None = None
    drag: Callable[[Drag], object] | None = None
    scroll: Callable[[float, float], object] | None = None
    cursor: int | None = None
    solid: bool = False
    # Whether pressing it leaves the keyboard in the text field that has it.
    keeps_focus: bool = False


class Pointer:
    def __init__(self) -> None:
        self.at: Point = (-1.0, -1.0)
        self.regions: list[Region] = []
        self.dragging: Region | None = None
        # Seconds since it last moved, for tooltips.
        self.rested = 0.0
        self.button = pygame.BUTTON_LEFT
        self._pressed: tuple[Point, Region | None, Region | None] | None = None

    def under(self, *abilities: str) -> Region | None:
        """The topmost region under the pointer that has one of these."""
        for region in reversed(self.regions):
            if region.box.holds(self.at):
                if any(getattr(region, ability) for ability in abilities):
                    return region
                if region.solid:
                    break
        return None

    def handle(self, event: pygame.event.Event, scale: float) -> None:
        before = self.at
        if hasattr(event, "pos"):
            self.at, self.rested = (event.pos[0] / scale, event.pos[1] / scale), 0.0
        if event.type == pygame.MOUSEMOTION:
            self._move(before)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            if (region := self.under("menu")) and region.menu:
                region.menu()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_MIDDLE:
            self.button = event.button
            clicked = self.under("click") if event.button == pygame.BUTTON_LEFT else None
            self._pressed = self.at, clicked, self.under("drag")
        elif event.type == pygame.MOUSEBUTTONUP and event.button <= pygame.BUTTON_MIDDLE:
            self._release()
        elif event.type == pygame.MOUSEWHEEL and (region := self.under("scroll")) and region.scroll:
            sideways = pygame.key.get_mods() & pygame.KMOD_SHIFT
            region.scroll(*((-event.y, 0) if sideways else (event.x, event.y)))
        elif event.type == pygame.WINDOWLEAVE and self._pressed is None:
            self.at = (-1.0, -1.0)

    def _move(self, before: Point) -> None:
        if self._pressed is None:
            return
        start, _, region = self._pressed
        if self.dragging is None and math.dist(start, self.at) > _SLIP:
            self.dragging, before = region, start
        if self.dragging and self.dragging.drag:
            self.dragging.drag(Drag(start, self.at, (self.at[0] - before[0], self.at[1] - before[1]), False))

    def _release(self) -> None:
        pressed, dragged, self._pressed, self.dragging = self._pressed, self.dragging, None, None
        if pressed is None:
            return
        start, clicked, _ = pressed
        if dragged and dragged.drag:
            dragged.drag(Drag(start, self.at, (0, 0), True))
        elif clicked and clicked.click and clicked.box.inset(-_SLIP, -_SLIP).holds(self.at):
            self.rested = -math.inf  # no tooltip over what the click has just brought up
            clicked.click()
