"""The debugger in a window."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from btstealth.level.jit import progress

from . import game_window, screen
from .app import Debugger
from .state import DebuggerState

FRAMES_A_SECOND = 60
_FROZEN_BY_PYTHON = 5000  # at most: 3.12 puts its immortal objects in the permanent generation


def show(shown: DebuggerState | Debugger) -> None:
    """Open the window, and return when it is closed."""
    pygame.display.init()
    with game_window.borrowed():
        _open(shown if isinstance(shown, Debugger) else Debugger(shown))


def _open(debugger: Debugger) -> None:
    screen.open_window(f"{debugger.state.title} - btstealth")
    pygame.key.set_repeat(350, 40)
    with _collector_frozen(), progress.watching(_show_wait):
        _loop(debugger)


@contextmanager
def _collector_frozen() -> Iterator[None]:
    """Or each full collection walks all that numba has loaded, and drops several frames."""
    if gc.get_freeze_count() > _FROZEN_BY_PYTHON:  # the game has done it, and it must stay done
        yield
        return
    gc.freeze()
    try:
        yield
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
