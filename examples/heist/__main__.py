"""The window and the loop."""

import gc
from pathlib import Path

import pygame

from .app import App

# A longer frame is slowed down rather than skipped, so the thief cannot step through a wall.
LONGEST_FRAME = 0.05


def main() -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Heist")
    app = App(pygame.display.set_mode((1280, 720)), Path(__file__).with_name("quick.save"))
    # Imports leave many long-lived objects. A collection that visited them all would drop frames.
    gc.collect()
    gc.freeze()
    clock = pygame.time.Clock()
    while app.running:
        dt = min(clock.tick(60) / 1000, LONGEST_FRAME)
        for event in pygame.event.get():
            app.handle(event)
        app.update(dt)
        app.draw()
        pygame.display.flip()
    pygame.quit()


if __name__ == "__main__":
    main()
