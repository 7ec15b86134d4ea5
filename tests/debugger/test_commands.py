import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from btstealth.debugger import launching
from PIL import Image, ImageChops, ImageGrab

import btstealth
from btstealth.cli.app import main


@pytest.fixture
def command(debug, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["btstealth", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def test_render_writes_the_picture_that_the_window_shows(command, user):
    assert command("render", "corridor.toml", "-o", "a.png", "--time", "1.5", "--guard", "post")[0] == 0
    user.session.look_ahead(10)
    user.session.select("post")
    user.go_to(1.5)
    shown = Image.frombytes("RGB", (1280, 720), user.surface.get_buffer().raw, "raw", "BGRX")
    assert ImageChops.difference(Image.open("a.png"), shown).getbbox() is None


def test_render_makes_a_gif_of_a_recording(command):
    command("run", "corridor.toml", "--record", "run.rec")
    assert command("render", "run.rec", "-o", "a.GIF", "--seconds", "0.5", "--size", "640x360")[0] == 0
    with Image.open("a.GIF") as gif:
        assert (gif.size, gif.n_frames) == ((640, 360), 5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "a.jpg"], "ends in .png or .gif"),
        (["-o", "nowhere/a.png"], "cannot be written"),
        (["-o", "a.png", "--time", "nan"], "--time is a number of seconds"),
        (["-o", "a.gif", "--seconds", "-1"], "--seconds is a number of seconds"),
        (["-o", "a.gif", "--seconds", "9000"], "lasts at most"),
        (["-o", "a.png", "--size", "big"], "--size is like"),
        (["-o", "a.png", "--guard", "hal"], "did you mean 'hall'"),
    ],
)
def test_render_refuses_bad_input(command, arguments, cause):
    status, _, error = command("render", "corridor.toml", *arguments)
    assert (status, cause in error) == (2, True)


def test_with_no_display_debug_says_so_and_demo_prints_the_log(command):
    assert command("debug", "corridor.toml") == (2, "", launching.NO_DISPLAY + "\n")
    status, log, error = command("demo")
    assert (status, "starts chase" in log, "no display" in error) == (0, True, True)


def test_with_no_pygame_the_install_command_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    for arguments in (["debug", "museum"], ["render", "museum", "-o", "a.png"], ["demo"]):
        assert "pip install pygame-ce" in command(*arguments)[2]


@pytest.fixture
def screen():
    """The environment of a program on a virtual screen."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    arguments = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        server.terminate()


def test_a_real_window_takes_the_mouse_and_the_keyboard(user, screen):
    def xdotool(*arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=screen, capture_output=True, text=True, timeout=90).stdout

    program = [sys.executable, "-c", "from btstealth.cli.app import main; main()", "debug", "corridor.toml"]
    with subprocess.Popen(program, env=screen) as debugger:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--pid", debugger.pid).split()[0]
            wall, deadline = user.pixel((0, 0)), time.monotonic() + 120
            while ImageGrab.grab(xdisplay=screen["DISPLAY"]).getpixel(wall) != user.surface.get_at(wall)[:3]:
                assert time.monotonic() < deadline, "the level was never drawn"
                time.sleep(0.1)
            xdotool("windowfocus", "--sync", window, "sleep", 0.5)
            xdotool(
                "mousemove", "--window", window, *user.pixel((7, 2)), "click", 1, "key", "Next", "t", "Return"
            )
            deadline = time.monotonic() + 30
            while not Path("test_corridor_1.py").exists() and time.monotonic() < deadline:
                time.sleep(0.05)
        finally:
            debugger.terminate()
    world = btstealth.load("corridor_1.toml")
    world.step()
    assert (world.settings.seconds, world.level.doors[7, 2]) == (1, btstealth.Door.OPEN)
    assert debugger.returncode == 0


GAME = """
import pygame, time
from PIL import ImageGrab
from btstealth.debugger import game_window

def on_screen(surface):
    for _ in range(4):
        pygame.event.pump(), surface.fill("navy"), pygame.display.flip(), time.sleep(0.03)
    return ImageGrab.grab().getbbox()

for flags in 0, pygame.SCALED, pygame.SCALED | pygame.FULLSCREEN:
    pygame.display.init()
    surface = pygame.display.set_mode((400, 200), flags)
    pygame.event.set_blocked(pygame.MOUSEMOTION)
    before = on_screen(surface), pygame.display.get_window_size()
    with game_window.borrowed():
        assert on_screen(pygame.display.set_mode((1000, 600), pygame.RESIZABLE)) == (140, 60, 1140, 660)
        assert not pygame.event.get_blocked(pygame.MOUSEMOTION)
    assert before[0] and (on_screen(surface), pygame.display.get_window_size()) == before
    assert pygame.event.get_blocked(pygame.MOUSEMOTION)
    pygame.display.quit()
"""


def test_a_game_s_real_window_is_lent_on_screen_and_shows_the_game_again(screen):
    game = subprocess.run(
        [sys.executable, "-c", GAME], env=screen, capture_output=True, text=True, timeout=90
    )
    assert game.returncode == 0, game.stderr


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_render_replaces_only_its_own_pictures(command, name):
    arguments = ("render", "corridor.toml", "-o", name, "--seconds", "0.2", "--size", "320x320")
    assert [command(*arguments)[0] for _ in range(2)] == [0, 0]
    Image.new("RGB", (3, 3)).save(name)
    theirs = Path(name).read_bytes()
    assert "choose another name" in command(*arguments)[2]
    assert Path(name).read_bytes() == theirs


def test_the_window_shows_progress_while_it_compiles_and_can_be_closed(tmp_path):
    code = """
import pygame
from btstealth.cli.debugging import demo
from btstealth.debugger import screen

def flip():
    print(pygame.display.get_caption()[0], "numba" in __import__("sys").modules)
    if pygame.mask.from_threshold(pygame.display.get_surface(), screen.theme.EDGE, (1, 1, 1)).count() > 2500:
        pygame.event.post(pygame.event.Event(pygame.QUIT))  # the bar is showing

screen.has_display, pygame.display.flip = lambda: pygame.display.init() or True, flip
demo()
"""
    settings = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "0", "SDL_VIDEODRIVER": "dummy"}
    shown = subprocess.check_output([sys.executable, "-c", code], env=os.environ | settings, timeout=120)
    assert shown.decode().splitlines()[-2:] == ["Loading btstealth False", "Loading btstealth True"]
