"""A user at the debugger: events go through pygame's queue, aimed at what the last picture showed."""

import contextlib
import itertools

import pygame
import pytest
from btstealth.debugger import opening
from btstealth.debugger.app import Debugger

# The guard patrols the corridor. The thief walks into its view at about 1.5 s, runs, and is caught.
CORRIDOR = """
grid = '''
##################
#......#.........#
#......+.........#
#......#####.#####
#.%..H.#####.#####
#................#
##################
'''
seconds = 6

[[guards]]
name = "hall"
at = [16, 5]
facing = 180
brain = "classic"
order = { type = "patrol", route = [[8, 5], [16, 5]] }

[[guards]]
name = "post"
at = [16, 1]
brain = "hunter"

[[intruders]]
name = "thief"
at = [4, 2]
script = [{ walk = [6, 5] }, { wait = 0.5 }, { run = [1, 1] }]
"""
MODIFIERS = {"shift": pygame.KMOD_SHIFT, "ctrl": pygame.KMOD_CTRL, "alt": pygame.KMOD_LALT}


class User:
    def __init__(self, state, size=(1280, 720)):
        self.state, self.session, self.view = state, state.session, state.view
        self.debugger = Debugger(state)
        self.resize(size)

    def resize(self, size):
        self.surface = pygame.Surface(size, depth=32)
        self.look()

    def look(self):
        self.ui = self.debugger.draw(self.surface)

    def send(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, fields))
        while self.debugger.take_events():
            pass
        self.look()

    def wait(self, seconds):
        for _ in range(round(seconds * 30)):
            self.debugger.update(1 / 30)
        self.look()

    def region(self, key):
        """The topmost region with this key, or the menu item with this label."""
        for region in reversed(self.ui.regions):
            if region.key == key or (region.key.startswith("item/") and region.key.split("/", 2)[2] == key):
                return region
        raise LookupError(f"no {key!r} among {[region.key for region in self.ui.regions]}")

    def pixel(self, target):
        """Where a region, or a position in the level, is."""
        x, y = self.region(target).box.centre if isinstance(target, str) else self.state.camera.point(target)
        return round(x * self.ui.scale), round(y * self.ui.scale)

    def point_at(self, target, dx=0, dy=0):
        x, y = self.pixel(target)
        self.at = (x + dx, y + dy)
        self.send(pygame.MOUSEMOTION, pos=self.at, rel=(0, 0), buttons=(0, 0, 0))

    def click(self, *targets, button=pygame.BUTTON_LEFT):
        for target in targets:
            self.point_at(target)
            self.send(pygame.MOUSEBUTTONDOWN, pos=self.at, button=button)
            self.send(pygame.MOUSEBUTTONUP, pos=self.at, button=button)

    def right_click(self, target):
        self.click(target, button=pygame.BUTTON_RIGHT)

    def drag(self, target, to=None, by=(0, 0), release=True):
        self.point_at(target)
        self.send(pygame.MOUSEBUTTONDOWN, pos=self.at, button=pygame.BUTTON_LEFT)
        self.point_at(to or target, *by)
        if release:
            self.send(pygame.MOUSEBUTTONUP, pos=self.at, button=pygame.BUTTON_LEFT)

    def wheel(self, target, clicks):
        self.point_at(target)
        self.send(pygame.MOUSEWHEEL, x=0, y=clicks)

    @contextlib.contextmanager
    def holding(self, keys):
        *modifiers, name = keys.split("+") if keys != "+" else ["+"]
        typed = name if len(name) == 1 else ""
        key = ord(name.lower()) if typed else pygame.key.key_code(name)
        fields = {"key": key, "mod": sum(MODIFIERS[it] for it in modifiers), "unicode": typed}
        self.send(pygame.KEYDOWN, **fields)
        if typed and not modifiers:
            self.debugger.handle(pygame.event.Event(pygame.TEXTINPUT, text=typed))  # it cannot be posted
        yield
        self.send(pygame.KEYUP, **fields)

    def press(self, *keys):
        for each in keys:
            with self.holding(each):
                pass

    def go_to(self, seconds):
        self.session.seek(round(seconds * self.session.tick_rate))
        self.look()

    def node(self, section, title, number=0):
        """The region key of a node, counting only those that show if any does."""
        outline = next(it for it in self.session.moment.sections if it.key == section).outline
        keys = [f"node/{section}/{node.index}" for node in outline.nodes[1:] if node.title == title]
        shown = {region.key for region in self.ui.regions}
        return ([key for key in keys if key in shown] or keys)[number]

    def text(self, within=None):
        """All that can be read in the window, or in one region."""
        box = self.region(within).box if within else self.ui.whole
        return " ".join(words for words, area in self.ui.texts if area.h and box.holds(area.centre))

    def overlapping_text(self):
        texts = [(words, box.inset(0.6, 0.6)) for words, box in self.ui.texts if box.w > 2 and box.h > 2]
        return [(a, b) for (a, one), (b, other) in itertools.combinations(texts, 2) if one.overlaps(other)]


@pytest.fixture
def debug(monkeypatch, tmp_path):
    """Opens a state, a file or a bundled scenario, by default `corridor.toml`, in a folder of its own."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corridor.toml").write_text(CORRIDOR)
    pygame.display.init()
    pygame.event.clear()
    yield lambda source="corridor.toml", size=(1280, 720), **options: User(
        opening.open_file(source, **options) if isinstance(source, str) else source, size
    )
    pygame.display.quit()


@pytest.fixture
def user(debug):
    return debug()
