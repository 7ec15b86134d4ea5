"""The debugger's picture as a PNG or GIF, with no window."""

import io
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

from btstealth.errors import Fault, InputError
from btstealth.files import check_replaceable, write_output

from .app import Debugger
from .state import DebuggerState

GIF_FRAMES_A_SECOND = 10
# Every frame of a GIF is held until it is written, at a byte a pixel.
MOST_GIF_PIXELS = 1_000_000_000


def picture(debugger: Debugger, size: tuple[int, int]) -> Image.Image:
    surface = pygame.Surface(size, depth=32)
    debugger.draw(surface)
    return Image.frombytes("RGB", size, pygame.image.tobytes(surface, "RGB"))


def render(state: DebuggerState, path: Path, size: tuple[int, int], seconds: float) -> None:
    """A PNG of the tick that the session is at, or a GIF of so many seconds from it."""
    kind, content = path.suffix.lower(), io.BytesIO()
    if kind not in (".png", ".gif"):
        raise InputError(Fault("a picture's name ends in .png or .gif", path))
    check_replaceable(path)
    for each in state.session.runs:
        each.extend_to(each.planned)
    if kind == ".png":
        picture(Debugger(state), size).save(content, "PNG")
    else:
        first, *others = _frames(state, size, seconds)
        first.save(
            content, "GIF", save_all=True, append_images=others, duration=1000 // GIF_FRAMES_A_SECOND, loop=0
        )
    write_output(path, content.getvalue())


def _frames(state: DebuggerState, size: tuple[int, int], seconds: float) -> list[Image.Image]:
    session, debugger, start = state.session, Debugger(state), state.session.tick
    count, most = max(1, round(seconds * GIF_FRAMES_A_SECOND)), MOST_GIF_PIXELS // (size[0] * size[1])
    if count > most:
        raise InputError(
            f"a GIF of this size lasts at most {most // GIF_FRAMES_A_SECOND} s: lower --seconds or --size"
        )
    ticks = [start + round(number / GIF_FRAMES_A_SECOND * session.tick_rate) for number in range(count)]
    last = session.run.extend_to(ticks[-1])
    ticks = list(dict.fromkeys(min(tick, last) for tick in ticks))

    def at(tick: int) -> Image.Image:
        session.go_to(tick)
        return picture(debugger, size)

    session.play()
    palette = _palette([at(tick) for tick in ticks[:: 1 + len(ticks) // 8]])
    session.go_to(start)
    session.play()
    return [at(tick).quantize(palette=palette, dither=Image.Dither.NONE) for tick in ticks]


def _palette(samples: list[Image.Image]) -> Image.Image:
    """One palette for all frames, so that each holds only what has changed. A rare colour counts as well."""
    counts = [sample.getcolors(sample.width * sample.height) or [] for sample in samples]
    colours = [colour for each in counts for count, colour in each for _ in range(round(count**0.4))]
    blends = Image.fromarray(np.array([colours], np.uint8)).quantize(243, kmeans=2)
    backgrounds = np.array([colour for _, colour in sorted(counts[0], reverse=True)[:12]])
    blends.putpalette([*backgrounds.ravel().tolist(), *(blends.getpalette() or ())])
    return blends
