"""The foot of the side panel: what is wrong or, when nothing is, the solver's verdict."""

from functools import partial
from pathlib import Path

from btstealth.errors import Fault, counted

from ...kit import theme
from ...kit.box import Box
from ...kit.ui import Ui
from .. import tree_actions
from ..commands import commands_for
from ..model.building import entry_of
from ..state import Editor


def status_height(editor: Editor) -> float:
    return 0 if editor.project.is_tree and not editor.project.faults else 68


def draw_status(ui: Ui, editor: Editor, box: Box) -> None:
    if not box.h:
        return
    faults, solver, answer = editor.project.faults, editor.solver, editor.solver.answer
    if faults:
        where = Path(faults[0].file or "").name
        stands_in = (
            "The last version that worked, if any, is running."
            if where.endswith(".json")
            else "It is left out of the run."
        )
        look = (
            "warning",
            theme.RED,
            f"{counted(len(faults), 'fault')}, in {where}",
            f"{faults[0].cause}. {stands_in}",
        )
    elif solver.query is None:
        look = (
            "route",
            theme.DIM,
            "Can it be crossed?",
            "Place an intruder and give it a stop. The solver looks for an unnoticed way there.",
        )
    elif answer is None:
        look = "dots", theme.BLUE, "Looking for a way", f"From {solver.query.start} to {solver.query.goal}."
    else:
        icon, colour = ("check", theme.GREEN) if answer.solution else ("cross", theme.AMBER)
        look = (*(("dots", theme.DIM) if solver.is_busy else (icon, colour)), answer.headline, answer.reason)
    icon, colour, headline, reason = look
    ui.fill(box, theme.mix(theme.PANEL, colour, 0.07))
    ui.rule((box.x, box.y), (box.right, box.y))
    ui.icon(icon, (box.x + 21, box.y + 18), colour, 15, 2)
    title, words = box.inset(12, 7).cut_left(26)[1].cut_top(22)
    tip = "\n".join(map(str, faults)) or reason
    ui.region("status", box, tip=tip, click=partial(_show, editor, faults[0]) if faults else None)
    if not faults and answer and answer.solution and not solver.is_busy:
        watch, (button, title) = commands_for(editor)["watch"], title.cut_right(78, 6)
        ui.button(
            "edit/watch",
            button.inset(0, -1),
            partial(watch.run, editor),
            "play",
            "Watch",
            watch.tip,
            fill=theme.RAISED,
        )
    ui.text(headline, title, colour, bold=True)
    ui.paragraph(reason, words, theme.DIM, 11, most=2)


def _show(editor: Editor, fault: Fault) -> None:
    file, (table, index) = Path(fault.file or "").resolve(), entry_of(fault)
    for name, path in editor.project.tree_files.items():
        if path == file:
            tree_actions.open_tree(editor, name)
            editor.select(node=next(iter(editor.document.faults), 0))
            return
    if file == editor.project.path:
        editor.select(tab="Level", entry=None if index is None else (table, index))
