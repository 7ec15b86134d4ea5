"""The Memory and Blackboard tabs, with what has just changed marked."""

from functools import partial
from typing import Any

from .. import what_ifs
from ..kit import theme
from ..kit.box import Box
from ..kit.canvas import LINE_HEIGHT
from ..kit.pointer import Action
from ..kit.ui import Ui
from ..model.alone.stubbed import StubbedRun
from ..model.facts import memory_of
from ..model.wording import show
from ..state import DebuggerState

_KEY_WIDTH = 120
_ABSENT = "unset"


def draw_memory(ui: Ui, state: DebuggerState, box: Box) -> float:
    moment, y = state.session.moment, box.y
    before = memory_of(moment.previous, moment.name)
    for title, facts in memory_of(moment.frame, moment.name).items():
        y += _title(ui, title, box._replace(y=y))
        for key, value in facts.items():
            was = before.get(title, {}).get(key, _ABSENT) if before else value
            y += _row(ui, f"memory/{title}/{key}", box._replace(y=y), key, value, was, None)
        y += 4
    return y - box.y


def draw_blackboards(ui: Ui, state: DebuggerState, box: Box) -> float:
    moment, y = state.session.moment, box.y
    before = {board.title: board.values for board in moment.boards(moment.previous)}
    can_edit = moment.world or isinstance(state.session.run, StubbedRun)
    for title, owner, values in moment.boards(moment.frame):
        is_tree = "tree" in owner
        if is_tree and not values:
            continue
        if can_edit and not is_tree:
            add = partial(what_ifs.ask_for_value, state, owner)
            ui.button(
                f"add/{title}",
                Box(box.right - 84, y, 88, 20),
                add,
                "plus",
                "Set a key",
                "What if it held a value?",
            )
        y += _title(ui, title if values else f"{title}: empty", Box(box.x, y, box.w - 90, 0))
        earlier: dict[str, Any] = before.get(title, {} if before else values)
        for key, value in values.items():
            edit = partial(what_ifs.ask_for_value, state, owner, key, value) if can_edit else None
            was = show(earlier[key]) if key in earlier else _ABSENT
            y += _row(ui, f"value/{title}/{key}", box._replace(y=y), key, show(value), was, edit)
        y += 4
    return y - box.y


def _title(ui: Ui, title: str, box: Box) -> float:
    ui.text(title, box._replace(h=20), theme.TEXT, 12, True)
    return 20


def _row(ui: Ui, region: str, box: Box, key: str, value: str, was: str, edit: Action | None) -> float:
    room = Box(box.x + _KEY_WIDTH, box.y + 1, box.w - _KEY_WIDTH - 18, LINE_HEIGHT)
    lines = ui.wrap(value, room.w)
    row = Box(box.x - 4, box.y, box.w + 8, len(lines) * LINE_HEIGHT + 2)
    if not row.overlaps(ui.clip):
        return row.h
    if edit and ui.link(region, row, edit, tip="What if it were something else?"):
        ui.fill(row, theme.RAISED)
        ui.icon("pencil", (row.right - 12, room.centre[1]), theme.DIM, 12)
    ui.text(key, Box(box.x + 12, room.y, _KEY_WIDTH - 18, room.h), theme.DIM)
    ui.paragraph(value, room, theme.TEXT if was == value else theme.AMBER)
    if was != value:
        ui.icon("diamond", (box.x + 4, room.centre[1]), theme.AMBER, 9)
        after = room.cut_left(ui.width(lines[0]), 10)[1]
        if len(lines) == 1 and after.w > 50:
            ui.text("new" if was == _ABSENT else f"was {was}", after, theme.FAINT, 11)
    return row.h
