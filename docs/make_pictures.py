"""Makes the pictures in docs/images. Run it again when the debugger or the bundled scenarios change."""

import tempfile
import time
from pathlib import Path

import pygame
from btstealth.debugger import opening, pictures, stubs, what_ifs
from btstealth.debugger.editor import level_actions, tree_actions
from btstealth.debugger.editor.app import EditorApp
from btstealth.debugger.editor.model import nodes
from btstealth.debugger.editor.model.project import EditorProject
from btstealth.debugger.editor.state import open_editor

from btstealth import FAILURE, SUCCESS
from btstealth.cli.debugging import render

IMAGES = Path(__file__).parent / "images"


def why_not():
    """A node that did not run, in a what-if where the thief was dragged behind a wall."""
    state = opening.open_file("museum")
    opening.go_to(state, 11, "gallery")
    what_ifs.move(state, "thief", (5, 7))
    state.session.seek(state.session.tick + 20)
    chase = next(section for section in state.session.moment.sections if section.key == "chase")
    state.view.node = (
        "chase",
        next(node.index for node in chase.outline.nodes if node.type == "seen_within"),
    )
    state.view.toast = None
    pictures.render(state, IMAGES / "why.png", (1280, 720), 0)


def alone():
    """The chase tree with no map, once the shout is over and the target is in sight."""
    state = opening.open_file(str(IMAGES.parent.parent / "trees" / "chase.json"))
    nodes = {node.title: node for node in reversed(state.session.moment.sections[0].outline.nodes)}
    nodes |= {node.title: node for node in nodes["pursue"].children}
    for tick, title, result in (
        (15, "shout", SUCCESS),
        (15, "catch", FAILURE),
        (90, "can_see", SUCCESS),
        (90, "keep_eyes_on", SUCCESS),
    ):
        state.session.seek(tick)
        stubs.set_result(state, nodes[title], result)
    pictures.render(state, IMAGES / "alone.png", (1280, 720), 0)


def editor():
    """The tutorial's level, and its order."""
    with tempfile.TemporaryDirectory() as folder:
        editor = open_editor(EditorProject(f"{folder}/bank.toml"))
        for tool, *ends in (
            *(("#", *it) for it in (((8, 1), (8, 14)), ((19, 1), (19, 14)), ((12, 6), (15, 9)))),
            *((".", it) for it in ((8, 3), (8, 12), (19, 7))),
            ("intruders", (2, 2)),
            ("route", (25, 13)),
            ("guards", (10, 2), (14, 2)),
            *(("route", it) for it in ((17, 2), (17, 13), (10, 13))),
            ("guards", (13, 11), (10, 11)),
            ("guards", (25, 7), (21, 7)),
        ):
            editor.tool, editor.brush = ("paint", tool) if tool in "#." else (tool, "#")
            level_actions.apply_tool(editor, ends[0], ends[-1])
            editor.refresh()
        tree_actions.create_order(editor)
        editor.state.view.form.submit({"name": "rounds"})
        editor.state.view.form = editor.state.view.focus = None
        for node in (
            {"type": "move_to", "to": [25, 7]},
            {"type": "wait", "seconds": 3},
            {"type": "move_to", "to": [24, 2]},
        ):
            editor.edit_tree("Insert", nodes.inserted(editor.document, editor.node, node))
        editor.select(node=max(editor.document.nodes))
        app, session = EditorApp(editor), editor.state.session
        while app.update(0, spare=1) or editor.solver.is_busy:
            time.sleep(0.05)
        editor.solver.close()
        session.compared = editor.state.view.toast = None
        for name, tick, tab, guard in (("editor_tree", 90, "Trees", 2), ("editor", 0, "Level", 0)):
            editor.select(tab=tab, entry=("guards", guard))
            session.seek(tick)
            editor.refresh()
            app.draw(surface := pygame.Surface((1280, 720)))
            pygame.image.save(surface, IMAGES / f"{name}.png")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    for name in ("museum.png", "hunt.gif", "why.png", "alone.png"):
        (IMAGES / name).unlink(missing_ok=True)
    render("museum", IMAGES / "museum.png", time=13.3, guard="gallery", size="1920x1080")
    render("hunt", IMAGES / "hunt.gif", time=0.5, seconds=8)
    why_not()
    alone()
    editor()
