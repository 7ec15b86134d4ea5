"""Keys, pausing, restarting and quick-saves."""

from pathlib import Path

import pygame
from pygame import Vector2

import btstealth

from . import actions, hud, saving
from .game import Game
from .view import View

HEADINGS = {
    (pygame.K_w, pygame.K_UP): (0, -1),
    (pygame.K_a, pygame.K_LEFT): (-1, 0),
    (pygame.K_s, pygame.K_DOWN): (0, 1),
    (pygame.K_d, pygame.K_RIGHT): (1, 0),
}
NOTICE_SECONDS = 2.5


class App:
    def __init__(self, screen: pygame.Surface, save_path: Path) -> None:
        self.screen, self.save_path = screen, save_path
        self.running = self.paused = True
        self.debugging = False
        self.held: set[int] = set()
        self._begin(Game.new())

    @property
    def playing(self) -> bool:
        return not self.paused and self.game.outcome is None

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.QUIT:
            self.running = False
        elif event.type == pygame.KEYUP:
            self.held.discard(event.key)
        elif event.type == pygame.KEYDOWN:
            self.held.add(event.key)
            self._press(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and self.playing:
            self.game.throw(self.view.camera.to_tiles(event.pos) - self.game.thief.position)

    def update(self, dt: float) -> None:
        self.notice_left -= dt
        if self.playing:
            heading = sum((Vector2(way) for keys, way in HEADINGS.items() if self._holds(*keys)), Vector2())
            self.game.update(dt, heading, run=self._holds(pygame.K_LSHIFT, pygame.K_RSHIFT))
            self.view.update(dt)

    def draw(self) -> None:
        self.view.draw(self.screen)
        if self.debugging:
            self.overlay.draw(self.screen, camera=self.view.camera.box)
        hud.draw_status(self.screen, self.game)
        if self.game.outcome:
            hud.draw_ending(self.screen, self.game)
        elif self.paused and not self.debugging:
            hud.draw_briefing(self.screen)
        if self.notice_left > 0:
            hud.draw_notice(self.screen, self.notice)

    def _begin(self, game: Game) -> None:
        """A restored world is a new object, so whatever listened to the old one is made again."""
        self.game = game
        self.notice, self.notice_left = "", 0.0
        self.view = View(game, self.screen.get_size())
        self.overlay = btstealth.Overlay(game.world)

    def _holds(self, *keys: int) -> bool:
        return not self.held.isdisjoint(keys)

    def _press(self, key: int) -> None:
        match key:
            case pygame.K_RETURN | pygame.K_ESCAPE:
                self.paused = not self.paused
            case pygame.K_q if not self.playing:
                self.running = False
            case pygame.K_r if not self.playing:
                self._begin(Game.new())
                self.paused = False
            case pygame.K_F3:
                self.debugging = not self.debugging
            case pygame.K_F5:
                self._tell(self._save())
            case pygame.K_F9:
                self._tell(self._load())
            case pygame.K_f if self.playing:
                self.game.throw()
            case pygame.K_e if self.playing and (action := actions.use(self.game)):
                action.do()
            case pygame.K_SPACE if self.playing and (action := actions.knock_out(self.game)):
                action.do()

    def _save(self) -> str:
        # A save that is already lost must not replace a good one.
        if self.game.outcome or self.game.seen:
            return "You cannot save now"
        try:
            saving.save(self.game, self.save_path)
        except saving.FAILURES as error:
            return f"Could not save: {error}"
        return "Saved"

    def _load(self) -> str:
        try:
            self._begin(saving.load(self.save_path))
        except FileNotFoundError:
            return "There is no quick-save yet: F5 makes one"
        except saving.FAILURES as error:
            return f"Could not load: {error}"
        self.paused = False
        return "Loaded"

    def _tell(self, notice: str) -> None:
        self.notice, self.notice_left = notice, NOTICE_SECONDS
