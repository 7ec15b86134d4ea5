"""pygame has one window, so the debugger borrows it from a game that has opened it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pygame

_CENTRED = "SDL_VIDEO_CENTERED"
_INPUT = (
    *(pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL),
    *(pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.QUIT),
)


@contextmanager
def borrowed() -> Iterator[None]:
    """Afterwards, the game has its window and its input settings back. With no game, the window closes."""
    with ExitStack() as afterwards:
        if (surface := pygame.display.get_surface()) is None:
            afterwards.callback(pygame.display.quit)
        else:
            # Otherwise the window grows from its top left corner, and off the screen.
            if _CENTRED not in os.environ:
                os.environ[_CENTRED] = "1"
                afterwards.callback(os.environ.pop, _CENTRED)
            _take_input(afterwards)
            afterwards.callback(pygame.display.set_caption, *pygame.display.get_caption())
            afterwards.callback(pygame.display.set_mode, surface.get_size(), _mode_flags(surface))
        yield


def _take_input(afterwards: ExitStack) -> None:
    afterwards.callback(pygame.key.set_repeat, *pygame.key.get_repeat())
    afterwards.callback(pygame.mouse.set_visible, bool(pygame.mouse.set_visible(True)))
    afterwards.callback(pygame.event.set_grab, pygame.event.get_grab())
    pygame.event.set_grab(False)
    for kind in filter(pygame.event.get_blocked, _INPUT):
        pygame.event.set_allowed(kind)
        afterwards.callback(pygame.event.set_blocked, kind)


def _mode_flags(surface: pygame.Surface) -> int:
    """The flags that the game gave. `get_flags` lacks SCALED, and has OPENGL whenever SDL itself uses it."""
    reported = surface.get_flags()
    flags = sum(it for it in (pygame.FULLSCREEN, pygame.RESIZABLE, pygame.NOFRAME) if reported & it)
    try:
        pygame.display.update([])
    except pygame.error:  # only a window that the game draws with OpenGL refuses this
        return flags | pygame.OPENGL | pygame.DOUBLEBUF
    return flags | pygame.SCALED if pygame.display.get_window_size() != surface.get_size() else flags
