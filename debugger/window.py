"""The debugger in a window."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from btstealth.level.jit import progress

from . import screen
from .app import Debugger
from .state import DebuggerState

FRAMES_A_SECOND = 60


def show(shown: DebuggerState | Debugger) -> None:
    """Open the window, and return when it is closed."""
    pygame.display.init()
    with _lent_by_game():
        _open(shown if isinstance(shown, Debugger) else Debugger(shown))


@contextmanager
def _lent_by_game() -> Iterator[None]:
    """pygame has one window, so a game that has opened it gets it back as it was."""
    if (surface := pygame.display.get_surface()) is None:
        try:
            yield
        finally:
            pygame.display.quit()
        return
    size, flags, caption = surface.get_size(), surface.get_flags(), pygame.display.get_caption()
    repeat, was_visible = pygame.key.get_repeat(), pygame.mouse.set_visible(True)
    try:
        yield
    finally:
        pygame.display.set_mode(size, flags)
        pygame.display.set_caption(*caption)
        pygame.key.set_repeat(*repeat)
        pygame.mouse.set_visible(bool(was_visible))


def _open(debugger: Debugger) -> None:
    screen.open_window(f"{debugger.state.title} - btstealth")
    pygame.key.set_repeat(350, 40)
    gc.freeze()  # or each full collection walks all that numba has loaded, and drops several frames
    try:
        with progress.watching(_show_wait):
            _loop(debugger)
    finally:
        gc.unfreeze()


def _show_wait(share: float) -> None:
    screen.show_wait(share)
    if not pygame.event.peek(pygame.WINDOWEXPOSED):  # so that the next frame is drawn over it
        pygame.event.post(pygame.event.Event(pygame.WINDOWEXPOSED))


def _loop(debugger: Debugger) -> None:
    clock, busy, cursor = pygame.time.Clock(), 0.0, None
    is_stale, games_cursor = True, pygame.mouse.get_cursor()
    while debugger.is_open:
        dt = clock.tick(FRAMES_A_SECOND) / 1000
        is_stale |= debugger.take_events()
        is_stale |= debugger.update(dt, spare=max(0.001, 0.8 / FRAMES_A_SECOND - busy))
        if not is_stale or (surface := pygame.display.get_surface()) is None:
            continue
        started, is_stale = time.perf_counter(), False
        debugger.draw(surface)
        pygame.display.flip()
        busy = time.perf_counter() - started
        region = debugger.pointer.dragging or debugger.pointer.under("click", "drag")
        if (wanted := (region and region.cursor) or pygame.SYSTEM_CURSOR_ARROW) != cursor:
            pygame.mouse.set_cursor(cursor := wanted)
    pygame.mouse.set_cursor(games_cursor)
