"""Text in pixels: the bundled fonts, measuring, shortening and wrapping."""

import unicodedata
import warnings
from bisect import bisect_right
from functools import cache, lru_cache
from pathlib import Path

import pygame

from btstealth.errors import printable

from .theme import Colour

_FONTS = Path(__file__).parent / "fonts"
# No line on any screen holds more characters, so no more are ever measured.
_LONGEST_LINE = 600
# Fonts of Windows, macOS and Linux for the scripts that Inter lacks.
_FALLBACKS = (
    *("microsoftyahei", "yugothic", "malgungothic", "segoeui", "nirmalaui", "leelawadeeui"),
    *("arialunicodems", "pingfangsc", "hiraginosans", "applesdgothicneo"),
    *("notosanscjksc", "notosanscjkjp", "wenquanyimicrohei", "droidsansfallback", "dejavusans"),
)
_IN_NO_FONT = "\U0010fffd"


@lru_cache(maxsize=64)
def _font(file: Path, size: int) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a font does not outlive pygame.quit()
    return pygame.font.Font(file, size)


@cache
def _system_fonts() -> list[Path]:
    with warnings.catch_warnings(action="ignore"):  # pygame warns of a system that cannot list its fonts
        return [Path(file) for name in _FALLBACKS if (file := pygame.font.match_font(name))]


@lru_cache(maxsize=16384)
def _has(file: Path, character: str) -> bool:
    """A font draws the same box for every character that it lacks."""
    font = _font(file, 16)
    if character.isascii() or not font.size(character)[0]:
        return True
    drawn, box = (font.render(it, False, "white") for it in (character, _IN_NO_FONT))
    return pygame.image.tobytes(drawn, "P") != pygame.image.tobytes(box, "P")


def _typeset(text: str, size: int, bold: bool) -> tuple[pygame.font.Font, str]:
    """The font that has the most of a line, and the line with an escape for each character that it lacks."""
    # Inter has accented letters, but no separate accents.
    text = printable(unicodedata.normalize("NFC", text[:_LONGEST_LINE]))
    file = _FONTS / ("Inter-SemiBold.ttf" if bold else "Inter-Regular.ttf")
    if not (text.isascii() or all(_has(file, it) for it in text)):
        file = max([file, *_system_fonts()], key=lambda font: sum(_has(font, it) for it in text))
        text = "".join(it if _has(file, it) else ascii(it)[1:-1] for it in text)
    return _font(file, size), text


@lru_cache(maxsize=8192)
def width(text: str, size: int, bold: bool) -> int:
    font, line = _typeset(text, size, bold)
    return font.size(line)[0]


@lru_cache(maxsize=1500)
def image(text: str, size: int, bold: bool, colour: Colour) -> pygame.Surface:
    if not width(text, size, bold):
        return pygame.Surface((0, 0))
    font, line = _typeset(text, size, bold)
    return font.render(line, True, colour)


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
