"""A designer at the editor. The solver is left out, except where a test asks for it."""

from pathlib import Path

import pytest
from btstealth.debugger.editor.app import EditorApp
from btstealth.debugger.editor.model.project import EditorProject
from btstealth.debugger.editor.model.verdict import BackgroundSolver
from btstealth.debugger.editor.state import open_editor

VAULT = """\
# The vault, by night.
map = "vault.txt"   # drawn by Kim
trees = ["trees"]
seconds = 2

# Walks the hall.
[[guards]]
name = "ada"
at = [1, 1]  # by the door
order = { type = "rounds", post = [4, 3] }

[[lamps]]
at = [3, 2]

# Never moves.
[[guards]]
name = "bo"
at = [9, 1]

[guards.order]
type = "stand"
at = [9, 1]

[[intruders]]
name = "thief"
at = [7, 3]
script = [
    { wait = 5 },  # for ada to pass
    { walk = [8, 3] },
]
"""
MAP = "###########\n#.....#...#\n#.....+...#\n#.....#...#\n###########\n"
ROUNDS = """\
{
  "name": "rounds",
  "params": {"post": {"type": "position"}},
  "root": {"type": "repeat", "child":
    {"type": "sequence", "children": [
      {"type": "move_to", "to": "{post}"},
      {"type": "wait",   "seconds": 1.0},
      {"type": "selector", "name": "idle about", "children": [
        {"type": "say", "text": "All quiet."}
      ]}
    ]}
  }
}
"""


@pytest.fixture
def vault(tmp_path, monkeypatch):
    """Returns a function that gives every file in the folder."""
    monkeypatch.chdir(tmp_path)
    Path("trees").mkdir()
    for name, text in {"vault.toml": VAULT, "vault.txt": MAP, "trees/rounds.json": ROUNDS}.items():
        Path(name).write_bytes(text.encode())
    return lambda: {it.as_posix(): it.read_bytes() for it in Path().rglob("*") if it.is_file()}


@pytest.fixture
def solving():
    return False


@pytest.fixture
def edit(debug, vault, monkeypatch, solving):
    if not solving:
        monkeypatch.setattr(BackgroundSolver, "poll", lambda self: False)
    editors = []

    def start(file="vault.toml", trees=(), size=(1280, 720)):
        editors.append(editor := open_editor(EditorProject(file, [Path(it) for it in trees])))
        user = debug(editor.state, size)
        user.editor, user.project, user.debugger = editor, editor.project, EditorApp(editor)
        draw, press = user.look, user.press

        def look():
            user.debugger.update(0)
            while user.session.pending:
                user.debugger.update(0)
            draw()

        def press_quickly(*keys):
            """All within one frame, since drawing is most of a test's time."""
            user.look = lambda: None
            press(*keys)
            user.look = look
            look()

        user.look, user.press, user.type = look, press_quickly, lambda text: press_quickly(*text)
        look()
        return user

    yield start
    for editor in editors:
        editor.solver.close()


@pytest.fixture
def designer(edit):
    return edit()
