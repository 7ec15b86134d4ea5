"""The status bar, the briefing and the endings."""

import pygame
from pygame import Rect, Surface

from .game import DIAMOND, KEY, Game
from .props import props
from .style import GOLD, GREY, INK, ORANGE, PAPER, RED, STATUS_HEIGHT, TEAL, Colour, tag, write

GOALS = {KEY: "Find the vault key", DIAMOND: "Steal the diamond", "van": "Get back to the van"}
KEYS = {
    "WASD or arrows": "walk; push a door to open it",
    "Shift": "run, which guards can hear",
    "E": "use whatever is within reach",
    "F or click": "throw a coin",
    "Space": "knock a guard out from behind",
    "F5, F9": "quick-save, quick-load",
    "F3": "see what the guards think",
}


def draw_status(screen: Surface, game: Game) -> None:
    width = screen.get_width()
    screen.fill(INK, (0, 0, width, STATUS_HEIGHT))
    write(screen, GOALS[game.goal.name], 26, TEAL, midleft=(16, 18))
    cover, colour = _cover(game)
    write(screen, cover, 26, colour, center=(width / 2, 18))
    if game.world.alert_level() == "alarm":
        write(screen, "ALARM", 26, RED, center=(width / 4, 18))
    purse = f"Coins {game.progress.coins}      Treasures {_treasures(game)}      {_clock(game)}"
    write(screen, purse, 24, PAPER, midright=(width - 16, 18))


def draw_notice(screen: Surface, text: str) -> None:
    tag(screen, text, INK, GOLD, center=(screen.get_width() / 2, 62))


def draw_briefing(screen: Surface) -> None:
    story = [
        "Find the key, steal the diamond and get back to the van.",
        "Keep to the dark. Hide in bushes and purple wardrobes, but not while watched.",
        "Overalls from the store fool guards and cameras, except on red-striped floor.",
        "They do not fool the dog, which can also follow your trail.",
        "An alarm brings more guards. Cut the wires of cameras and alarm panels.",
    ]
    _card(screen, "HEIST", TEAL, story, KEYS, "Enter: play      R: restart      Q: quit")


def draw_ending(screen: Surface, game: Game) -> None:
    progress = game.progress
    score = {
        "Time": _clock(game),
        "Treasures": _treasures(game),
        "Times spotted": str(progress.alarms),
        "Knock-outs": str(progress.knock_outs),
    }
    if game.outcome == "caught":
        title, colour, story = "CAUGHT", RED, "When a guard sees you, get round a corner and then hide."
    else:
        title, colour = "YOU GOT AWAY", GOLD
        story = (
            "The diamond is yours." if progress.alarms else "The diamond is yours, and nobody saw your face."
        )
    _card(screen, title, colour, [story], score, "R: play again      F9: quick-load      Q: quit")


def _card(
    screen: Surface, title: str, colour: Colour, story: list[str], rows: dict[str, str], foot: str
) -> None:
    screen.fill((130, 130, 150), special_flags=pygame.BLEND_MULT)
    box = Rect(0, 0, 720, 190 + 28 * (len(story) + len(rows)))
    box.center = screen.get_rect().center
    pygame.draw.rect(screen, INK, box, border_radius=14)
    pygame.draw.rect(screen, colour, box, 2, border_radius=14)
    write(screen, title, 72, colour, center=(box.centerx, box.y + 58))
    for row, line in enumerate(story):
        write(screen, line, 24, PAPER, center=(box.centerx, box.y + 110 + 28 * row))
    for row, (name, value) in enumerate(rows.items(), len(story)):
        y = box.y + 126 + 28 * row
        write(screen, name, 24, colour, midright=(box.centerx - 12, y))
        write(screen, value, 24, GREY, midleft=(box.centerx + 12, y))
    write(screen, foot, 26, PAPER, center=(box.centerx, box.bottom - 34))


def _cover(game: Game) -> tuple[str, Colour]:
    if game.seen:
        return "SEEN", RED
    if game.hidden:
        cover, colour = "Hidden", TEAL
    elif game.disguised:
        cover, colour = ("No staff allowed here", ORANGE) if game.trespassing else ("Disguised", TEAL)
    elif game.world.is_lit(game.thief.position):
        cover, colour = "In the light", GOLD
    else:
        cover, colour = "In the dark", GREY
    return (f"{cover}, and hunted", ORANGE) if game.hunted else (cover, colour)


def _treasures(game: Game) -> str:
    names = [each.name for each in props("Loot") if each.look == "trinket"]
    return f"{sum(name in game.progress.taken for name in names)}/{len(names)}"


def _clock(game: Game) -> str:
    minutes, seconds = divmod(int(game.world.time), 60)
    return f"{minutes}:{seconds:02}"
