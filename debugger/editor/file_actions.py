"""Undoing, saving and leaving."""

from pathlib import Path

from btstealth.errors import InputError
from btstealth.files import relative_path

from ..kit.controls import Form, TextField
from ..model import exporting
from .model.verdict import write_crossing_test
from .state import Editor


def undo(editor: Editor) -> None:
    _step(editor, "Undid", is_back=True)


def redo(editor: Editor) -> None:
    _step(editor, "Redid", is_back=False)


def _step(editor: Editor, verb: str, is_back: bool) -> None:
    workspace = editor.project.workspace
    if workspace.done if is_back else workspace.undone:
        edit = workspace.undo() if is_back else workspace.redo()
        # Each way, the selection goes back to what it was on that side of the edit.
        edit.context, editor.selection = editor.selection, edit.context or editor.selection
        editor.state.view.focus = editor.picking = None
        editor.state.tell(f"{verb}: {edit.name}", "resume" if is_back else "redo", 2)


def _names(paths: list[Path]) -> str:
    return ", ".join(relative_path(path, Path()) for path in paths)


def save(editor: Editor) -> None:
    project = editor.project
    if news := project.take_outside_changes():
        raise InputError("\n".join([*news, "Nothing was saved. Look it over, and save again."]))
    saved = project.workspace.save()
    project.recovery.keep()
    editor.state.tell(f"Saved {_names(saved)}." if saved else "Everything is saved.", seconds=3)


def reload(editor: Editor) -> None:
    if news := editor.project.take_outside_changes():
        editor.state.tell("\n".join(news), "reload", 60 if any("Undo" in it for it in news) else 4)


def leave(editor: Editor) -> None:
    project = editor.project

    def go() -> None:
        project.recovery.discard()
        editor.is_closed = True

    def save_and_go(_: object) -> None:
        save(editor)
        go()

    if not (project.workspace.unsaved and project.workspace.done + project.workspace.undone):
        go()
        return
    editor.palette = None
    about = f"These have changes that are not saved: {_names(project.workspace.unsaved)}"
    editor.state.ask(
        Form("Save before leaving?", about, {}, "Save", save_and_go, other=("Discard changes", go))
    )


def save_test(editor: Editor) -> None:
    project, state = editor.project, editor.state
    if project.is_tree:
        raise InputError("A test is saved from a scenario. For a tree alone, see `tick_alone`.")
    if project.faults:
        raise InputError(f"Mend this before saving a test: {project.faults[0]}")
    folder = project.path.parent
    folder = folder / "tests" if (folder / "tests").is_dir() else folder
    solver = editor.solver
    query = solver.query if not solver.is_busy and solver.answer and solver.answer.solution else None

    def submit(typed: dict[str, str]) -> None:
        save(editor)
        run = state.session.pending or state.session.run
        tests = [exporting.save_test(run, folder, typed["name"].strip(), state.trees, state.walls)[1]]
        tests += [write_crossing_test(tests[0], project.running, query)] if query else []
        state.tell(f"Saved. Run it with: pytest {_names(tests).replace(', ', ' ')}", seconds=20)

    about = "Saves your files, and a copy of this run with a test of its decisions."
    about += f" A second test checks that {project.path.name} can still be crossed unnoticed." * bool(query)
    name = TextField(exporting.free_name(state.session.run, folder))
    state.ask(Form("Save as a test", about, {"name": name}, "Save", submit))
