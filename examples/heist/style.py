"""Colours and lettering."""

from functools import lru_cache

import pygame

Colour = tuple[int, int, int]

INK = (14, 16, 26)
PAPER = (240, 236, 226)
GREY = (150, 158, 180)
GOLD = (255, 206, 92)
ORANGE = (255, 150, 60)
RED = (255, 84, 76)
TEAL = (92, 228, 212)
STATUS_HEIGHT = 34


def shade(colour: Colour, by: float) -> Colour:
    red, green, blue = (min(255, round(part * by)) for part in colour)
    return red, green, blue


@lru_cache(maxsize=256)
def lettering(text: str, size: int, colour: Colour) -> pygame.Surface:
    # The built-in font is spaced badly at small sizes.
    large = pygame.font.Font(None, size * 3).render(text, True, colour)
    return pygame.transform.smoothscale(large, (large.get_width() // 3, large.get_height() // 3))


def write(screen: pygame.Surface, text: str, size: int, colour: Colour, **anchor: object) -> pygame.Rect:
    """Draw text, placed by an attribute of its rectangle such as `center`."""
    image = lettering(text, size, colour)
    return screen.blit(image, image.get_rect(**anchor))


def tag(screen: pygame.Surface, text: str, ink: Colour, paper: Colour, **anchor: object) -> pygame.Rect:
    """Draw text on a rounded plate, kept on the screen and below the status bar."""
    box = lettering(text, 22, ink).get_rect(**anchor).inflate(16, 10).clamp(screen.get_rect())
    box.top = max(box.top, STATUS_HEIGHT)
    pygame.draw.rect(screen, paper, box, border_radius=8)
    write(screen, text, 22, ink, center=box.center)
    return box
