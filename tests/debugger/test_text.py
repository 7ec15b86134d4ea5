"""Text in scripts that the bundled font lacks."""

import pygame
from btstealth.debugger.kit import text


def pixels(line):
    return pygame.image.tobytes(text.image(line, 14, False, (255, 255, 255)), "RGBA")


def test_names_in_any_script_can_be_told_apart():
    names = ["山田", "田中", "경비", "שומר", "Žofie", "Иван", "😀", "😴"]
    assert len({pixels(name) for name in names}) == len(names)


def test_a_character_that_no_font_has_is_shown_as_its_escape(monkeypatch):
    monkeypatch.setattr(text, "_system_fonts", list)
    assert pixels("é 衛") == pixels("é \\u885b")
