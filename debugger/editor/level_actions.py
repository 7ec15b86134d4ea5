"""What can be done to a level and to whatever is in it."""

import contextlib
from typing import Any

from msgspec import UNSET

from btstealth.errors import InputError
from btstealth.geometry import Point, is_pair
from btstealth.level import Cell, tile_at
from btstealth.level.tiles import CHAR_OF_DOOR, TILE_KINDS, Tile

from ..model.live import LiveRun
from .documents.values import KeyPath
from .model import entries
from .model.entries import Entry, noun_of
from .state import Editor

BRUSHES = {kind.char: kind.noun for tile, kind in TILE_KINDS.items() if tile != Tile.DOOR}
BRUSHES |= {char: f"{door.name.lower()} door" for door, char in CHAR_OF_DOOR.items()}
SOLVED_RUN = "Solver's way"


def use_tool(editor: Editor, tool: str) -> None:
    editor.select(tab="Level")
    editor.tool = tool


def use_brush(editor: Editor, brush: str) -> None:
    use_tool(editor, "paint")
    editor.brush = brush


def next_brush(editor: Editor) -> None:
    """The first press takes up the tool, and further ones go through the tiles."""
    brushes = list(BRUSHES)
    is_painting = editor.tool == "paint" and editor.selection.tab == "Level"
    use_brush(editor, brushes[(brushes.index(editor.brush) + is_painting) % len(brushes)])


def apply_tool(editor: Editor, start: Cell, end: Cell) -> None:
    """A click on the map, or a drag across it."""
    if editor.picking:
        pick(editor, start, end)
    elif editor.tool == "paint":
        tiles = dict.fromkeys(entries.rectangle(start, end), editor.brush)
        editor.edit(f"Paint {BRUSHES[editor.brush]}", editor.project.painted(tiles))
        editor.pending_paint.append((start, end, editor.brush))
    elif editor.tool == "route":
        add_stop(editor, end)
    elif editor.tool == "select":
        editor.select(entry=None)
    else:
        add(editor, editor.tool, start, end)


def pick(editor: Editor, start: Cell, end: Cell) -> None:
    """A list goes on taking tiles until Escape."""
    if (found := editor.property_at(editor.picking)) is None or found.is_position:
        editor.picking = None
    if found and found.is_position:
        editor.put(found.path, list(end))
    elif found and found.path == ("tiles",) and isinstance(found.value, list):
        drawn = [list(it) for it in entries.rectangle(start, end)]
        kept = [it for it in found.value if it not in drawn]
        editor.put(found.path, kept if list(start) in found.value else kept + drawn)
    elif found:
        editor.put(found.path, found.with_place(list(end)))


def add(editor: Editor, table: str, start: Cell, end: Cell) -> None:
    _add_entry(editor, f"Add {noun_of(table)}", table, entries.new_entry(editor.project, table, start, end))
    editor.tool = "select"
    editor.type_in_first_missing()


def add_in_view(editor: Editor, table: str) -> None:
    """On the floor nearest the middle of the picture, for adding with no mouse."""
    state = editor.state
    x, y = tile_at(
        state.session.moment.level.nearest_walkable(state.camera.position(state.view.level_box.centre))
    )
    add(editor, table, (x, y), (x + ("at" not in entries.TABLES[table]), y))


def _add_entry(editor: Editor, name: str, table: str, values: dict[str, Any]) -> None:
    scenario = editor.project.scenario
    index = len(scenario.data.get(table, ()))
    editor.edit(name, {editor.project.path: scenario.put((table, index), values)})
    editor.select(tab="Level", entry=(table, index))


def selected(editor: Editor) -> Entry:
    if (entry := editor.entry) is None:
        raise InputError("Select a guard, an intruder or something else in the level first.")
    return entry


def add_stop(editor: Editor, tile: Cell) -> None:
    entry = selected(editor)
    editor.edit_entry(f"Add a stop for {entry.name}", entry, entries.with_stop(editor.project, entry, tile))


def remove(editor: Editor) -> None:
    if (entry := selected(editor)).index is None:
        raise InputError(f"{entry.name} is drawn in the map. Remove it there.")
    scenario = editor.project.scenario.put((entry.table, entry.index), UNSET)
    editor.edit(f"Remove {entry.name}", {editor.project.path: scenario})
    editor.select(entry=None)


def duplicate(editor: Editor) -> None:
    entry = selected(editor)
    values = entry.values | (
        {"name": entries.free_name(editor.project, entry.name)} if "name" in entry.values else {}
    )
    _add_entry(editor, f"Duplicate {entry.name}", entry.table, values)
    if is_pair(at := values.get("at")):
        (x, y), level = tile_at(at), editor.state.session.moment.level
        beside = [it for it in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if level.is_walkable(it)]
        editor.project.workspace.done[-1].gesture = gesture = object()
        with contextlib.suppress(IndexError):
            move(editor, ("at",), beside[0], gesture)


def move(editor: Editor, path: KeyPath, to: Point, gesture: object = None) -> None:
    """One of the selection's places."""
    if editor.selection.tab == "Level" and (entry := editor.entry):
        what = entry.name if path == ("at",) else f"a place of {entry.name}"
        editor.edit_entry(f"Move {what}", entry, entries.moved(editor.project, entry, path, to), gesture)
    else:
        editor.put(path, list(to), gesture)


def nudge(editor: Editor, dx: int, dy: int) -> None:
    if is_pair(at := selected(editor).values.get("at")):
        x, y = tile_at(at)
        move(editor, ("at",), (x + dx, y + dy))


def select_next(editor: Editor, by: int) -> None:
    keys = [None, *(it.key for it in editor.entries)]
    editor.select(entry=keys[(keys.index(editor.entry.key if editor.entry else None) + by) % len(keys)])


def watch_solution(editor: Editor) -> None:
    """Play the solver's way, as a run of its own."""
    solver, session = editor.solver, editor.state.session
    if solver.is_busy or not (solver.answer and (solution := solver.answer.solution)):
        raise InputError("The solver has no way to show.")
    world = editor.project.running.world()
    for name in [it for it in world.intruders if it != solution.player]:
        world.remove(name)
    run = LiveRun(SOLVED_RUN, world)
    run.ends = len(solution.positions)
    for tick, (x, y) in enumerate(solution.positions):
        run.changes[tick] = [
            {"kind": "place", "name": solution.player, "at": [x, y]},
            *solution.inputs.get(tick, ()),
        ]
    session.runs = [*(it for it in session.runs if it.name != SOLVED_RUN), run]
    session.tick, session.compared = 0, None
    session.switch_to(run)
    session.play()
