"""The open tree as an outline that can be edited, with each node's result at this tick."""

import json
from functools import partial
from pathlib import Path

from btstealth.tree import TREE, DocumentNode
from btstealth.tree.definition.blueprint import spell_place

from ...kit import theme
from ...kit.box import Box, Point, clamp
from ...kit.pointer import Drag
from ...kit.ui import Ui
from ...model.sections import RESULTS
from ...panels.parts import Strip, header, menu_at_pointer, placeholder
from .. import tree_actions
from ..commands import NODE_COMMANDS, commands_for
from ..model.nodes import has_room
from ..model.project import OpenTree
from ..state import Editor
from .parts import ROW, command_button, command_items, is_newly_shown

_INDENT, _LEAST_INDENT = 16, 6


def draw_outline(ui: Ui, editor: Editor, box: Box) -> Box:
    """Returns the room that is left for the properties."""
    (strip, rest), tree = header(ui, editor.state, box), editor.tree
    _tools(ui, editor, strip, tree)
    if tree is None:
        placeholder(ui, rest, "Open a tree to read or edit it, or start a new one.")
        return rest
    listing, rest = rest.cut_top(round(rest.h * 0.56))
    _OutlineRows(ui, editor, tree, listing).draw()
    ui.rule((rest.x, rest.y), (rest.right, rest.y))
    return _heading(ui, editor, tree, rest.cut_top(1)[1])


def _tools(ui: Ui, editor: Editor, strip: Strip, tree: OpenTree | None) -> None:
    command, name = commands_for(editor)["open_tree"], editor.selection.tree if tree else "Open a tree"
    box = strip.take(min(ui.button_width(name, "down") + 2, 170))
    ui.button(
        "edit/open_tree", box, partial(command.run, editor), "down", name, command.tip, fill=theme.RAISED
    )
    command_button(strip, editor, "new_tree", "New")
    if tree and tree.is_python:
        command_button(strip, editor, "as_json", "Save as JSON", right=True)
    elif tree:
        strip.menu("edit/more", partial(command_items, editor, NODE_COMMANDS), "dots", "", "More", right=True)
        for it in ("delete", "wrap"):
            command_button(strip, editor, it, right=True)
        command_button(strip, editor, "insert", "Insert", right=True)


def _heading(ui: Ui, editor: Editor, tree: OpenTree, box: Box) -> Box:
    node, (top, rest) = tree.document[editor.node], box.cut_top(34)
    strip = Strip(ui, editor.state, top._replace(x=top.x + 2))
    strip.title(node.type or "no type", size=13)
    about = node.node_type.plain_doc.split("\n")[0] if node.node_type else ""
    if tree.is_python:
        written = editor.project.library.trees[editor.selection.tree].definition.fault(node.place, "")
        ui.chip(f"{Path(written.file or 'Python').name}:{written.line}", strip.room, theme.SLATE, "lock", 1)
    elif node.id == TREE:
        command_button(strip, editor, "parameter", "Parameter", right=True)
        ui.text(
            tree.path.name if tree.path else "bundled: an edit makes your own copy",
            strip.room,
            theme.FAINT,
            11,
        )
    keys = [it.path[0] for it in editor.properties]
    loose = [it.cause for it in tree.document.faults.get(node.id, ()) if it.key not in keys]
    words, room = ". ".join(loose) or about, rest.inset(14)._replace(y=rest.y - 4)
    height = ui.paragraph(words, room, theme.RED if loose else theme.DIM, 11, most=2) if words else 0
    return rest.cut_top(height - 4)[1]


class _OutlineRows:
    def __init__(self, ui: Ui, editor: Editor, tree: OpenTree, box: Box) -> None:
        self.ui, self.editor, self.document, self.box = ui, editor, tree.document, box
        self.depths, self.folded = tree_actions.rows_in_sight(editor), editor.folded[editor.selection.tree]
        self.indent = clamp(box.w * 0.4 / max(1, *self.depths.values()), _LEAST_INDENT, _INDENT)
        self.scroll = editor.state.view.scrolls["outline"]
        # By each node's place, in whichever of the selected guard's trees it runs.
        self.results = {
            section.outline.nodes[index].origin[1]: RESULTS.get(visit.status, "raised")
            for section in editor.state.session.moment.sections
            for index, visit in section.now.items()
            if section.outline.nodes[index].origin[0] == editor.selection.tree
        }
        is_running = (
            editor.project.running.texts.get(tree.path or Path(), tree.document.text) == tree.document.text
        )
        self.results = self.results if is_running else {}

    def draw(self) -> None:
        ui, editor, box, rows = self.ui, self.editor, self.box, list(self.depths)
        self.scroll.content = len(rows) * ROW + 10
        if (
            is_newly_shown(editor, "outline", (editor.selection.tree, self.document[editor.node].place))
            and editor.node in rows
        ):
            self.scroll.reveal(rows.index(editor.node) * ROW, ROW + 10, box.h)
        with ui.scrolled("outline", box, self.scroll):
            for index, node in enumerate(rows):
                if (row := self._box_of(index)).overlaps(ui.clip):
                    self._row(self.document[node], row)
            if editor.carried is not None and ui.pointer.dragging and (target := self._target(ui.pointer.at)):
                row = self._box_of(rows.index(target[0])).cut_left(self.depths[target[0]] * self.indent + 14)[
                    1
                ]
                if target[1] == "into":
                    ui.plate(row, None, theme.ACCENT, 4, 2)
                else:
                    y = row.y if target[1] == "before" else row.bottom
                    ui.rule((row.x, y), (row.right, y), theme.ACCENT, 2)

    def _box_of(self, index: int) -> Box:
        return Box(self.box.x + 6, self.box.y + 5 + index * ROW - self.scroll.offset, self.box.w - 16, ROW)

    def _target(self, point: Point) -> tuple[int, str] | None:
        """The node that a drop here would be beside or in, and which."""
        index, share = divmod((point[1] - self._box_of(0).y) / ROW, 1)
        node = list(self.depths)[int(clamp(index, 0, len(self.depths) - 1))]
        share = 1 if index >= len(self.depths) else share
        if not self.box.holds(point) or node in self.document.branch(self.editor.node):
            return None
        if has_room(self.document, node) and share > 0.25 and (share < 0.75 or self.document[node].children):
            return node, "into"
        return node, "before" if share < 0.5 else "after"

    def _carry(self, node: int, drag: Drag) -> None:
        editor = self.editor
        editor.select(node=node)
        editor.carried = None if drag.done else node
        self.scroll.offset += ROW / 3 * ((drag.at[1] > self.box.bottom - 12) - (drag.at[1] < self.box.y + 12))
        if drag.done and (target := self._target(drag.at)):
            tree_actions.drop(editor, *target)

    def _menu(self, node: int) -> None:
        self.editor.select(node=node)
        menu_at_pointer(self.ui, self.editor.state, partial(command_items, self.editor, NODE_COMMANDS))()

    def _row(self, node: DocumentNode, row: Box) -> None:
        ui, editor, document = self.ui, self.editor, self.document
        below = document.branch(node.id) if node.id in self.folded else [node.id]
        faults = [fault for it in below for fault in document.faults.get(it, ())]
        hot = ui.region(
            f"outline/{node.id}",
            row,
            click=partial(editor.select, node=node.id),
            menu=partial(self._menu, node.id),
            drag=partial(self._carry, node.id) if node.id != TREE else None,
            tip="\n".join(fault.cause for fault in faults) or str(node.fields.get("comment", "")),
        )
        if hot or node.id == editor.node:
            ui.plate(row, theme.SELECTED if node.id == editor.node else theme.RAISED, radius=4)
        for depth in range(self.depths[node.id]):
            x = row.x + 9 + depth * self.indent
            ui.rule((x, row.y), (x, row.bottom - 1), theme.LINE)
        arrow, rest = row.cut_left(self.depths[node.id] * self.indent)[1].cut_left(18)
        if node.children and node.id != TREE:
            ui.link(f"fold/{node.id}", arrow, partial(self.folded.symmetric_difference_update, {node.id}))
            ui.icon("right" if node.id in self.folded else "down", arrow.centre, theme.DIM, 10, 2)
        is_off = self._is_off(node)
        icon, colour = ("tree", theme.TEXT) if node.id == TREE else tree_actions.look_of(node.node_type)
        ui.icon(
            "barred" if node.disabled else icon,
            (rest.x + 7, row.centre[1]),
            theme.FAINT if is_off else colour,
            13,
            1.8,
        )
        mark, rest = rest.cut_left(20)[1].cut_right(22)
        fault_colour = theme.AMBER if all(fault.warning for fault in faults) else theme.RED
        if faults:
            ui.icon("warning", mark.centre, fault_colour, 13, 1.8)
        elif result := self.results.get(spell_place(node.place)):
            ui.icon(theme.STATUSES[result][0], mark.centre, theme.STATUSES[result][1], 11, 2.2)
        name = node.fields.get("name")
        title = ui.text(
            str(name or node.type or "no type"),
            rest,
            theme.FAINT if is_off else theme.TEXT,
            bold=node.id == TREE,
        )
        note = faults[0].cause if faults else _fields(node, is_named=bool(name))
        if (room := rest.cut_left(title.w, 8)[1]).w > 30:
            ui.text(note, room, fault_colour if faults else theme.FAINT if is_off else theme.DIM, 11)

    def _is_off(self, node: DocumentNode) -> bool:
        return node.disabled or (node.parent is not None and self._is_off(self.document[node.parent]))


def _fields(node: DocumentNode, is_named: bool) -> str:
    if node.id == TREE:
        params = node.fields.get("params")
        return "  ".join(f"{{{name}}}" for name in params) if isinstance(params, dict) else ""
    shown = (
        f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in node.fields.items()
        if key not in ("name", "comment", "disabled")
    )
    return "  ".join([*[node.type] * is_named, *["(condition)"] * (node.slot == "condition"), *shown])
