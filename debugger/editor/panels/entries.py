"""The list of everything in the level, and the heading of what is selected."""

from functools import partial

from btstealth.errors import counted

from ...kit import theme
from ...kit.box import Box, clamp
from ...kit.ui import Ui
from ...panels.parts import header, menu_at_pointer
from ..commands import TABLE_ICONS
from ..documents.scenario import inline
from ..documents.values import value_at
from ..model.entries import TABLES, Entry, noun_of
from ..state import Editor
from .parts import ROW, command_button, command_items, is_newly_shown

_COLOURS = {"guards": theme.BLUE, "intruders": theme.INTRUDER, "lamps": theme.AMBER, "links": theme.TEAL}


def colour_of_entry(entry: Entry) -> theme.Colour:
    return theme.RED if entry.faults else _COLOURS.get(entry.table, theme.VIOLET)


def open_entry_menu(ui: Ui, editor: Editor, entry: Entry) -> None:
    editor.select(tab="Level", entry=entry.key)
    menu_at_pointer(ui, editor.state, partial(command_items, editor, ("route", "duplicate", "delete")))()


def draw_entries(ui: Ui, editor: Editor, box: Box) -> Box:
    """Returns the room that is left for the properties."""
    rows: list[Entry | None] = [None, *editor.entries]
    # Its height changes seldom, so that the properties stay where they are.
    listing, rest = box.cut_top(clamp(len(rows), 6, max(6, box.h * 0.33 // ROW)) * ROW + 10)
    chosen, scroll = editor.entry, editor.state.view.scrolls["entries"]
    scroll.content = len(rows) * ROW + 10
    if is_newly_shown(editor, "entries", editor.selection.entry):
        scroll.reveal(rows.index(chosen) * ROW, ROW + 10, listing.h)
    with ui.scrolled("entries", listing, scroll) as y:
        for index, entry in enumerate(rows):
            if (row := Box(box.x + 6, y + 5 + index * ROW, box.w - 16, ROW)).overlaps(ui.clip):
                _row(ui, editor, entry, row, entry is chosen)
    ui.rule((rest.x, rest.y), (rest.right, rest.y))
    strip, rest = header(ui, editor.state, rest.cut_top(1)[1])
    strip.title(chosen.name if chosen else "Scenario", 150, size=13)
    adding = partial(command_items, editor, [f"add/{table}" for table in TABLES])
    strip.menu("edit/add", adding, "plus", "Add", "Add to the level", right=True)
    if chosen:
        command_button(strip, editor, "delete", right=True)
        command_button(strip, editor, "duplicate", right=True)
        if chosen.table == "guards":
            command_button(strip, editor, "new_tree", "New order", right=True)
        if chosen.drawn:
            ui.text("drawn in the map", strip.room, theme.FAINT, 11)
    return rest


def _row(ui: Ui, editor: Editor, entry: Entry | None, row: Box, is_chosen: bool) -> None:
    name = entry.name if entry else editor.project.path.name
    menu = partial(open_entry_menu, ui, editor, entry) if entry else None
    hot = ui.link(f"entry/{name}", row, partial(editor.select, entry=entry and entry.key), menu=menu)
    if hot or is_chosen:
        ui.plate(row, theme.SELECTED if is_chosen else theme.RAISED, radius=4)
    icon = (
        "layers" if entry is None else "warning" if entry.faults else TABLE_ICONS.get(entry.table, "square")
    )
    ui.icon(icon, (row.x + 15, row.centre[1]), colour_of_entry(entry) if entry else theme.DIM, 14)
    label, note = row.cut_left(30)[1].cut_left(120, 8)
    ui.text(name, label)
    ui.text(
        _summary(entry) if entry else "settings", note, theme.RED if entry and entry.faults else theme.DIM, 11
    )


def _summary(entry: Entry) -> str:
    values = entry.values
    if entry.faults:
        return entry.faults[0][1]
    if entry.table == "guards":
        order = value_at(values, ("order", "type")) or "stand"
        return f"{order}, with the {values.get('brain', TABLES['guards']['brain'].default)} brain"
    parts = (
        counted(len(value), "step" if key == "script" else key.removesuffix("s"))
        if isinstance(value, list) and (key == "script" or len(value) > 2)
        else f"{key} {inline(value)}"
        for key, value in values.items()
        if key != "name" and value is not None
    )
    return ", ".join(parts) or noun_of(entry.table)
