"""What floats over the whole window: menus, forms, the list of keys, and tooltips."""

from functools import partial

from btstealth.errors import InputError

from .. import actions
from ..commands import GROUPS, MOUSE
from ..kit import theme
from ..kit.box import Box
from ..kit.canvas import LINE_HEIGHT
from ..kit.controls import Form, Menu, MenuItem
from ..kit.ui import Ui
from ..state import DebuggerState

TIP_DELAY = 0.45
_ITEM = 25


def draw_dialogs(ui: Ui, state: DebuggerState) -> None:
    view = state.view
    if view.menu or view.form or view.showing_keys:
        close = partial(actions.cancel, state)
        ui.region(
            "outside",
            ui.whole,
            click=None if view.form else close,
            menu=None if view.form else close,
            solid=True,
        )
        if not view.menu:
            ui.shade(ui.whole, theme.VOID, 0.62)
    if view.showing_keys:
        _keys(ui, state)
    if view.form:
        _form(ui, state, view.form)
    if view.menu:
        _menu(ui, state, view.menu)
    _tooltip(ui)


def submit_form(state: DebuggerState) -> None:
    if form := state.view.form:
        try:
            form.submit({label: field.text for label, field in form.fields.items()})
        except InputError as error:
            form.error = str(error)
        else:
            state.view.form = state.view.focus = None


def _menu(ui: Ui, state: DebuggerState, menu: Menu) -> None:
    items = menu.items()
    indent = 12 + 24 * any(it.checked is not None for it in items) + 22 * any(it.icon for it in items)
    labels = min(360, max((ui.width(it.label) for it in items if it.action), default=0) + 1)
    notes = min(340, max((ui.width(it.note, 11) + 21 for it in items if it.note), default=0))
    headings = min(480, max((ui.width(it.label, 11) + 13 for it in items if not it.action), default=0))
    menu.scroll.content = len(items) * _ITEM
    w, h = max(indent + labels + notes, headings) + 22, min(menu.scroll.content + 10, ui.whole.h - 16)
    box = Box(*menu.at, w, h).moved_into(ui.whole.inset(8, 8))
    ui.card("menu", box, theme.EDGE, theme.RAISED)
    with ui.scrolled("menu/items", box.inset(1, 5), menu.scroll, theme.RAISED) as y:
        for index, item in enumerate(items):
            if (row := Box(box.x + 4, y + index * _ITEM, w - 8, _ITEM)).overlaps(ui.clip):
                _item(ui, state, item, f"item/{index}/{item.label}", row, indent, labels)


def _item(
    ui: Ui, state: DebuggerState, item: MenuItem, key: str, row: Box, indent: float, labels: float
) -> None:
    if (action := item.action) is None:
        ui.text(item.label, row.inset(8), theme.DIM, 11)
        return

    def choose() -> None:
        if item.checked is None:
            state.view.menu = None
        action()

    if ui.link(key, row, choose):
        ui.plate(row, theme.HOVER, radius=4)
    if item.checked is not None:
        tick = Box.around((row.x + 16, row.centre[1]), 14, 14)
        ui.plate(tick, theme.ACCENT if item.checked else None, None if item.checked else theme.FAINT, 3)
        if item.checked:
            ui.icon("check", tick.centre, theme.VOID, 11, 2.6)
    if item.icon:
        ui.icon(item.icon, (row.x + indent - 16, row.centre[1]), item.colour, 14)
    label, note = row.cut_left(indent - 2)[1].cut_left(labels, 20)
    ui.text(item.label, label)
    if item.note:
        ui.text(item.note, note, theme.DIM, 11)


def _form(ui: Ui, state: DebuggerState, form: Form) -> None:
    w, view = 460, state.view
    about, error = (
        len(ui.wrap(it, w - 40)) * LINE_HEIGHT + 10 if it else 0 for it in (form.about, form.error)
    )
    box = Box.around(ui.whole.centre, w, 104 + about + error + 36 * len(form.fields))
    ui.card("form", box, theme.EDGE)
    title, rest = box.inset(20, 16).cut_top(22, 6)
    ui.text(form.title, title, size=15, bold=True)
    ui.paragraph(form.about, rest, theme.DIM)
    rest = rest.cut_top(about)[1]
    for label, field in form.fields.items():
        row, rest = rest.cut_top(28, 8)
        name, entry = row.cut_left(100, 8)
        ui.text(label, name, theme.DIM)
        ui.field(f"field/{label}", entry, field, view.focus is field, partial(setattr, view, "focus", field))
    ui.paragraph(form.error, rest, theme.RED)
    submit, others = rest.cut_bottom(30)[0].cut_right(ui.button_width(form.verb) + 20, 8)
    ui.button("form/submit", submit, partial(submit_form, state), label=form.verb, fill=theme.ACCENT)
    ui.button(
        "form/cancel",
        others.cut_right(80)[0],
        partial(actions.cancel, state),
        label="Cancel",
        fill=theme.RAISED,
    )
    if form.other:
        label, action = form.other
        ui.button(
            "form/other", others.cut_left(ui.button_width(label))[0], action, label=label, fill=theme.RAISED
        )


def _keys(ui: Ui, state: DebuggerState) -> None:
    box = Box.around(ui.whole.centre, 1040, 540)
    ui.card("key_list", box, theme.EDGE)
    title, rest = box.inset(26, 20).cut_top(24, 12)
    ui.text("Keys and mouse", title, size=16, bold=True)
    ui.button(
        "keys/close", title.cut_right(26)[0], partial(actions.cancel, state), "cross", tip="Close\tEscape"
    )
    for (name, group), w in zip(GROUPS.items(), (280, 290, 360), strict=True):
        column, rest = rest.cut_left(w, 28)
        row, column = column.cut_top(26)
        ui.text(name, row, theme.ACCENT, bold=True)
        for command in group.values():
            row, column = column.cut_top(27)
            ui.text(command.title, row.cut_right(_key_cap(ui, command.keys[0], row), 8)[1])
    row, column = column.cut_top(14)[1].cut_top(26)
    ui.text("Mouse", row, theme.ACCENT, bold=True)
    for gesture, effect in MOUSE:
        row, column = column.cut_top(24)
        ui.text(effect, row.cut_left(ui.text(gesture, row).w, 8)[1], theme.DIM, 11, align=1)


def _key_cap(ui: Ui, key: str, row: Box) -> float:
    """Draws it at the right of the row, and returns its width."""
    w = max(20, ui.width(key, 11) + 12)
    cap = Box(row.right - w, row.centre[1] - 10, w, 20)
    ui.plate(cap, theme.HOVER, theme.EDGE, 4)
    ui.text(key, cap, theme.TEXT, 11, align=0.5)
    return w


def _tooltip(ui: Ui) -> None:
    """A tip may end in a tab and the name of its key."""
    pointer = ui.pointer
    region = pointer.under("tip") if pointer.rested > TIP_DELAY and not pointer.dragging else None
    if region is None:
        return
    words, _, key = region.tip.rpartition("\t") if "\t" in region.tip else (region.tip, "", "")
    lines = ui.wrap(words[:1500], 380)
    w = max(map(ui.width, lines)) + 21 + (max(20, ui.width(key, 11) + 12) + 6 if key else 0)
    h, (x, y) = len(lines) * LINE_HEIGHT + 13, pointer.at
    box = Box(x + 8, y + 20 if y + 24 + h < ui.whole.h else y - 10 - h, w, h).moved_into(ui.whole.inset(4, 4))
    ui.cover(box, theme.EDGE, theme.VOID)
    ui.paragraph("\n".join(lines), box.inset(9, 6.5))
    if key:
        _key_cap(ui, key, box.inset(6))
