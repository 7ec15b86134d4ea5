"""The bare window, and what it shows during a wait. It imports little, so that it can open at once."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from .kit import sprites, text, theme

_LEAST_SIZE = (1280, 720)
# Drivers that SDL falls back on when there is no screen.
_BLIND_DRIVERS = ("offscreen", "dummy")
_LOADING = "Loading btstealth"


def has_display() -> bool:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))
    ):
        return False
    # Without this, Windows stretches and blurs the window on a scaled screen.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in _BLIND_DRIVERS


def open_window(caption: str) -> None:
    """The loading screen's window is kept as it is."""
    if pygame.display.get_surface() is None or pygame.display.get_caption()[0] != _LOADING:
        desktop = zip(pygame.display.get_desktop_sizes()[0], _LEAST_SIZE, strict=True)
        size = [min(side, max(least, round(side * 0.85))) for side, least in desktop]
        pygame.display.set_icon(sprites.icon("eye", 64, theme.ACCENT))
        pygame.display.set_mode(size, pygame.RESIZABLE)
    pygame.display.set_caption(caption)


@contextmanager
def loading() -> Iterator[None]:
    """Open the window, and leave it open for the debugger. Closing it meanwhile ends the program."""

    def show(share: float | None) -> None:
        if surface := pygame.display.get_surface():
            surface.fill(theme.VOID)
        show_wait(share)
        if pygame.event.peek(pygame.QUIT):
            raise SystemExit

    open_window(_LOADING)
    show(None)
    from btstealth.level.jit import progress  # which brings numba

    with progress.watching(show):
        yield


def show_wait(share: float | None) -> None:
    """A card over the picture, with how far the compiler has got if that is what the wait is for."""
    pygame.event.pump()
    if (surface := pygame.display.get_surface()) is None:
        return
    unit = max(16, surface.get_height() // 42)
    card = pygame.Rect(0, 0, 26 * unit, 8 * unit)
    card.center = surface.get_rect().center
    pygame.draw.rect(surface, theme.RAISED, card, border_radius=unit // 2)
    pygame.draw.rect(surface, theme.EDGE, card, width=1, border_radius=unit // 2)
    if share is None:
        lines = [(text.image("Loading…", unit, True, theme.TEXT), 4)]
    else:
        lines = [
            (text.image("Compiling for this machine", unit, True, theme.TEXT), 2),
            (text.image("This happens only once.", unit * 7 // 8, False, theme.DIM), 6),
        ]
        for part, colour in (1, theme.EDGE), (share, theme.ACCENT):
            bar = card.x + 2 * unit, card.centery - unit // 4, 22 * unit * part, unit // 2
            pygame.draw.rect(surface, colour, bar, border_radius=unit // 4)
    for image, row in lines:
        surface.blit(image, image.get_rect(center=(card.centerx, card.y + row * unit)))
    pygame.display.flip()
