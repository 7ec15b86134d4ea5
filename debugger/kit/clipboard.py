"""The system's clipboard. pygame-ce reaches it; with the original pygame, copies stay in this window."""

import pygame

_copied = [""]


def copy(text: str) -> None:
    _copied[0] = text
    if hasattr(pygame.scrap, "put_text"):
        pygame.scrap.put_text(text.replace("\0", ""))


def paste() -> str:
    return pygame.scrap.get_text() if hasattr(pygame.scrap, "get_text") else _copied[0]
