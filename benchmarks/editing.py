"""How long an edit takes to show, and the longest frame while it is simulated again.

A frame is an update and a whole picture at 1280×720, in CPU time.
The solver has its own process, so it is left out.
"""

import contextlib
import gc
import itertools
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import pygame
from btstealth.debugger.editor import level_actions
from btstealth.debugger.editor.app import EditorApp
from btstealth.debugger.editor.model.project import EditorProject
from btstealth.debugger.editor.state import open_editor
from debugger_frames import ROOM, rooms

ROUNDS = 5


def tune(editor, number):
    editor.select(tab="Level", entry=("guards", 0))
    editor.put(("view_range",), 5 + number)


def paint(editor, number):
    level_actions.use_brush(editor, ",."[number % 2])
    level_actions.apply_tool(editor, (2, 4), (3, 4))


def change_tree(editor, number):
    editor.select(tab="Trees", tree="patrol")
    editor.select(node=max(editor.document.nodes))
    editor.put(("seconds",), 1 + number)


def crowd(guards=100, side=256):
    rng, text = random.Random(2), f"grid = '''\n{rooms(side).to_text()}\n'''\n"
    middles = [[x + 8, y + 8] for y in range(0, side, ROOM) for x in range(0, side, ROOM)]
    for at in rng.sample(middles, guards):
        text += f'\n[[guards]]\nat = {at}\norder = {{ type = "patrol", route = {rng.sample(middles, 3)} }}\n'
    Path("crowd.toml").write_text(text)
    return "crowd.toml"


def measure(source, seconds, edit):
    """Milliseconds to the edit's first picture and to the run at this time, and the longest frame."""
    editor = open_editor(EditorProject(source))
    editor.solver.poll = lambda: False
    app, session, surface = EditorApp(editor), editor.state.session, pygame.Surface((1280, 720))
    session.seek(round(seconds * session.tick_rate))
    rows = []
    for number in range(ROUNDS + 1):
        marks = [time.process_time()]
        edit(editor, number)
        while len(marks) == 1 or session.pending:
            app.update(0, spare=0.01)
            app.draw(surface)
            marks.append(time.process_time())
        longest = max(after - before for before, after in itertools.pairwise(marks))
        rows.append((marks[1] - marks[0], marks[-1] - marks[0], longest))
    editor.project.recovery.discard()
    return [1000 * statistics.median(column) for column in zip(*rows[1:], strict=True)]


def main():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print(f"{'median ms':<44}first picture  run caught up  longest frame")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        measure("museum", 1, tune)
        gc.freeze()  # as the window does
        for source, seconds, edits in (
            ("museum", 0, (tune, paint, change_tree)),
            ("museum", 20, (tune, change_tree)),
            ("museum", 66, (tune,)),
            (crowd(), 5, (tune, paint)),
        ):
            for edit in edits:
                figures = "".join(f"{it:13.0f}  " for it in measure(source, seconds, edit))
                print(f"{f'{source} at {seconds} s, {edit.__name__}':<44}{figures}")


if __name__ == "__main__":
    main()
