import re
import runpy
import sys
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "integration.py"
MANUAL = (ROOT / "docs" / "integration.md").read_text(encoding="utf-8")


@pytest.fixture
def play(monkeypatch):
    """Runs a game's file at 20 frames a second, each frame with one key held."""

    def play(path, keys):
        frames, held = iter(keys), defaultdict(bool)

        def next_events():
            held.clear()
            key = next(frames, None)
            held[key] = True
            return [pygame.event.Event(pygame.KEYDOWN if key else pygame.QUIT, key=key)]

        monkeypatch.setattr(pygame.event, "get", next_events)
        monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
        monkeypatch.setattr(pygame.time, "Clock", lambda: SimpleNamespace(tick=lambda _: 50))
        monkeypatch.setattr(pygame, "quit", lambda: None)
        return runpy.run_path(str(path))

    return play


def test_a_whistle_brings_a_guard_who_sends_the_player_back_to_the_start(play):
    keys = [pygame.K_RIGHT] * 15 + [pygame.K_DOWN] * 46 + [pygame.K_SPACE] + [pygame.K_z] * 120
    game = play(EXAMPLE, keys)
    assert game["world"].guards["west"].memory["thief"].pos[1] > 8
    assert (tuple(game["player"]), game["thief"].caught) == (game["START"], False)


def test_the_game_runs_without_its_marked_lines_which_are_few(play, tmp_path):
    lines = EXAMPLE.read_text(encoding="utf-8").splitlines()
    plain = [line for line in lines if not line.endswith("# +")]
    assert len(lines) - len(plain) <= 16
    (tmp_path / "plain.py").write_text("\n".join(plain), encoding="utf-8")
    (tmp_path / "yard.tmx").write_bytes(EXAMPLE.with_name("yard.tmx").read_bytes())
    assert play(tmp_path / "plain.py", [pygame.K_DOWN] * 10)["player"].y == pytest.approx(135)


def test_the_manual_s_samples_hold_with_no_standard_streams(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("gc.freeze", lambda: None)
    for stream in "stdout", "stderr":
        monkeypatch.setattr(sys, stream, None)
    samples = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert samples
    exec("\n".join(samples), {"screen": pygame.Surface((320, 240))})
