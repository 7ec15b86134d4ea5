"""Text in pixels: the bundled fonts, measuring, shortening and wrapping."""

import unicodedata
from bisect import bisect_right
from functools import lru_cache
from pathlib import Path

import pygame

from btstealth.errors import printable

from .theme import Colour

_FONTS = Path(__file__).parent / "fonts"
# No line on any screen holds more characters, so no more are ever measured.
_LONGEST_LINE = 600


@lru_cache(maxsize=32)
def _font(size: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a font does not outlive pygame.quit()
    return pygame.font.Font(_FONTS / ("Inter-SemiBold.ttf" if bold else "Inter-Regular.ttf"), size)


def _drawable(text: str) -> str:
    """The font has accented letters, but no separate accents."""
    return printable(unicodedata.normalize("NFC", text[:_LONGEST_LINE]))


@lru_cache(maxsize=8192)
def width(text: str, size: int, bold: bool) -> int:
    return _font(size, bold).size(_drawable(text))[0]


@lru_cache(maxsize=1500)
def image(text: str, size: int, bold: bool, colour: Colour) -> pygame.Surface:
    if not width(text, size, bold):
        return pygame.Surface((0, 0))
    return _font(size, bold).render(_drawable(text), True, colour)


def _fitting(text: str, room: int, size: int, bold: bool, ending: str = "") -> int:
    """How many characters fit in `room`, with `ending` after them."""
    lengths = range(1, min(len(text), _LONGEST_LINE) + 1)
    return bisect_right(lengths, room, key=lambda length: width(text[:length] + ending, size, bold))


@lru_cache(maxsize=2048)
def shortened(text: str, room: int, size: int, bold: bool) -> str:
    if width(text, size, bold) <= room:
        return text
    # Names tend to differ at their ends, so one loses its middle. A sentence loses its end.
    share = 0.45 if text.count(" ") < 4 else 0
    ending = "…" + text[len(text) - _fitting(text[::-1], round(room * share), size, bold) :].lstrip()
    kept = text[: _fitting(text, room, size, bold, ending)].rstrip()
    return kept and kept + ending


@lru_cache(maxsize=1024)
def wrapped(text: str, room: int, size: int, bold: bool) -> tuple[str, ...]:
    lines = []
    for rest in text.split("\n"):
        while len(rest) > 1 and width(rest, size, bold) > room:
            end = max(1, _fitting(rest, room, size, bold))
            space = rest.replace(", ", ",_").rfind(" ", 0, end + 1)  # keeps "(4, 1)" on one line
            space = space if space > end // 2 else rest.rfind(" ", 0, end + 1)
            end = space if space > end // 3 else end
            lines.append(rest[:end])
            rest = rest[end:].lstrip(" ")
        lines.append(rest)
    return tuple(lines)
