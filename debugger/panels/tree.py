"""One tree drawn as a graph, with the path to its active node lit."""

from functools import lru_cache, partial

from btstealth.errors import counted

from .. import stubs
from ..kit import text, theme
from ..kit.box import Box, clamp
from ..kit.theme import Colour
from ..kit.ui import WHEEL_STEP, Ui
from ..model.outline import OutlineNode, TreeOutline
from ..model.sections import RESULTS, Section
from ..model.tree_layout import FOLD_TAG, GAP, PlacedNode, TreeLayout, foldings, lay_out
from ..model.wording import duration, show, show_fields
from ..state import DebuggerState
from . import menus
from .parts import menu_at_pointer

ROW, NODE, MARGIN = 26, 20, 12
_LONGEST_TITLE = 200
# Room for the mark of a composite with memory.
_MEMORY = 9
_IDLE = theme.mix(theme.LINE, theme.EDGE, 0.5)
_LIT = theme.mix(theme.PANEL, theme.AMBER, 0.85)


def _title(node: OutlineNode) -> str:
    """The commonest composites show only their symbol, unless they are named."""
    return node.title if node.named or node.type == "subtree" or node.type not in theme.NODE_ICONS else ""


@lru_cache(maxsize=64)
def _layout(outline: TreeOutline, folded: frozenset[int], scale: float) -> TreeLayout:
    def width_of(node: OutlineNode) -> float:
        title = _title(node)
        size = 12 if node.named or not node.children else 11
        words = min(text.width(title, round(size * scale), False) / scale + 1, _LONGEST_TITLE)
        if not title:
            return 24 + _MEMORY * node.has_memory
        return round(
            words
            + _MEMORY * node.has_memory
            + (31 if node.type in theme.NODE_ICONS or not node.children else 16)
        )

    return lay_out(outline, folded, width_of)


class TreeGraph:
    def __init__(
        self, ui: Ui, state: DebuggerState, section: Section, asked: tuple[Section, OutlineNode] | None
    ) -> None:
        self.ui, self.state, self.section = ui, state, section
        self.shown = state.view.trees[section.key]
        self.asked = asked[1] if asked and asked[0] is section else None
        self.marked = {breakpoint.on for breakpoint in state.session.breakpoints.on_nodes()}

    def fold_to_fit(self, room: Box) -> float:
        """Fold as little as lets the tree fit, and return its height. A step folds nothing that was open."""
        section, session, view, scale = self.section, self.state.session, self.state.view, self.ui.scale
        needed = {1, *section.lit, *(node.index for node in (self.asked.lineage()[1:] if self.asked else ()))}
        if session.steps is not None:
            needed.update(*(each.latest for each in section.passes if each.tick == session.tick))
        fitted_to = (section.outline, session.guard, view.unfold_all, self.ui.whole, *view.splits.values())
        folded, tick, was_fitted_to = self.shown.fitted
        if session.playing or abs(session.tick - tick) > 1 or fitted_to != was_fitted_to:
            for folded in foldings(section, needed, view.unfold_all):
                # Judged without the user's own folds, so that unfolding one branch does not fold the others.
                plain = _layout(section.outline, folded, scale)
                if len(plain.rows) * ROW + MARGIN <= room.h and plain.width + 2 * MARGIN <= room.w:
                    break
        self.shown.fitted = (folded := folded - needed), session.tick, fitted_to
        folds = self.shown.folds
        chosen = folded.difference(folds).union(index for index, shut in folds.items() if shut)
        self.layout = _layout(section.outline, chosen, scale)
        self.height = len(self.layout.rows) * ROW + MARGIN
        return self.height

    def draw(self, box: Box) -> None:
        ui, shown, layout = self.ui, self.shown, self.layout
        width = layout.width + 2 * MARGIN + 60 * (self.section.role == "alone")

        def move(dx: float, dy: float) -> None:
            shown.x = clamp(shown.x + dx, 0, width - box.w)
            shown.y = clamp(shown.y + dy, 0, self.height - box.h)

        self._reveal(box)
        move(0, 0)
        ui.region(
            f"tree/{self.section.key}",
            box,
            click=partial(setattr, self.state.view, "node", None),
            drag=lambda drag: move(-drag.step[0], -drag.step[1]),
            scroll=lambda dx, dy: move(dx * WHEEL_STEP, -dy * 2 * ROW),
        )
        self.left, self.top = box.x + MARGIN - round(shown.x), box.y + MARGIN / 2 + ROW / 2 - round(shown.y)
        rows = layout.rows[max(0, int(shown.y // ROW) - 1) : int((shown.y + box.h) // ROW) + 1]
        with ui.within(box):
            self._edges(rows)
            for row in rows:
                for placed in row:
                    self._node(placed)
                self._remark(row[-1], box)
        ui.fade_ends(box, shown.y, self.height)
        ui.scrollbar(f"tree/{self.section.key}", box, shown.y, self.height, partial(move, 0))
        ui.scrollbar(f"tree/{self.section.key}", box, shown.x, width, lambda by: move(by, 0), sideways=True)

    def _reveal(self, box: Box) -> None:
        """Scroll to the node in question when it changes, or a change of size would hide it."""
        shown, node = self.shown, self.asked or self.section.active
        laid_out = (self.layout.by_index.get(it.index) for it in node.lineage()) if node else ()
        placed = next(filter(None, laid_out), None)
        if placed and shown.revealed != (placed.node, box[2:]):
            shown.revealed = (placed.node, box[2:])
            y, spare = placed.row * ROW + MARGIN / 2, min(3 * ROW, (box.h - ROW) / 2)
            shown.y = clamp(shown.y, y + ROW + spare - box.h, y - spare) // ROW * ROW
            beyond = placed.x + placed.w + 2 * MARGIN - box.w
            shown.x = clamp(beyond, 0, placed.x)

    def _box(self, placed: PlacedNode) -> Box:
        return Box(self.left + placed.x, self.top + placed.row * ROW - NODE / 2, placed.w, NODE)

    def _edges(self, rows: list[list[PlacedNode]]) -> None:
        section, by_index, rule = self.section, self.layout.by_index, self.ui.rule
        above = [by_index[node.index] for node in rows[0][0].node.lineage()[1:-1]] if rows else []
        for parent in (*above, *(placed for row in rows for placed in row)):
            if parent.folded or not parent.node.children:
                continue
            x, y = self.left + parent.x + parent.w, self.top + parent.row * ROW
            trunk, children = x + GAP / 2, parent.node.children
            tried = [child for child in children if child.index in section.now]
            lit = [child for child in children if child.index in section.lit]
            lit_colour = theme.SLATE if section.role == "suspended" else _LIT if self._is_live else theme.DIM
            for some, colour, weight in ((children, _IDLE, 1), (tried, theme.FAINT, 1), (lit, lit_colour, 2)):
                levels = [self.top + by_index[child.index].row * ROW for child in some]
                if levels:
                    rule((x, y), (trunk, y), colour, weight)
                    rule((trunk, y), (trunk, levels[-1]), colour, weight)
                for level in levels:
                    rule((trunk, level), (x + GAP, level), colour, weight)

    @property
    def _is_live(self) -> bool:
        return self.section.result(1) in ("running", "pending")

    def _node(self, placed: PlacedNode) -> None:
        ui, node, box = self.ui, placed.node, self._box(placed)
        key = f"{self.section.key}/{node.index}"
        if not box.inset(-GAP).overlaps(ui.clip):
            return
        hot = ui.link(
            f"node/{key}",
            box,
            partial(self._select, node),
            menu=menu_at_pointer(ui, self.state, partial(menus.node_breakpoints, self.state, node)),
            tip=self._tip(node) if box.holds(ui.pointer.at) else "",
        )
        result = self.section.result(node.index)
        fill, border, ink = self._colours(node, result, hot)
        radius = NODE / 2 if node.category == "condition" else 4
        if node is self.asked and self.state.view.node:
            ui.plate(box.inset(-2.5, -2.5), None, theme.WHITE, radius + 2.5, 1.5)
        ui.plate(box, fill, border, radius)
        self._contents(node, box, ink)
        self._result(node, box, result)
        if node.origin in self.marked:
            ui.disc((box.x + 1, box.y + 1), 5, theme.RED, theme.PANEL)
        if node.children:
            self._fold_handle(placed, box, f"fold/{key}", hot)

    def _colours(self, node: OutlineNode, result: str | None, hot: bool) -> tuple[Colour, Colour, Colour]:
        """This tick's results are bright and filled; everything else is plain."""
        if result is None:
            fill, border, ink = theme.PANEL, theme.EDGE if hot else _IDLE, theme.FAINT
            if chose := self.section.choosers.get(node.index):
                border, ink = theme.mix(theme.PANEL, theme.STATUSES[chose][1], 0.42), theme.DIM
        else:
            colour = theme.STATUSES[result][1]
            is_lit = node.index in self.section.lit and result not in ("success", "failure")
            fill = theme.mix(theme.PANEL, colour, 0.32 if is_lit and node is self.section.active else 0.13)
            border, ink = theme.mix(theme.PANEL, colour, 0.9 if is_lit else 0.42), theme.TEXT
        return theme.mix(fill, theme.WHITE, 0.07 * hot), border, ink

    def _contents(self, node: OutlineNode, box: Box, ink: Colour) -> None:
        title, symbol = _title(node), theme.NODE_ICONS.get(node.type)
        if symbol:
            self.ui.icon(symbol, (box.x + 12, box.centre[1]), ink, 12, 1.8)
        if node.has_memory:
            self.ui.icon("memory", (box.x + 23, box.centre[1]), ink, 10)
        if title:
            indent = (22 if symbol or not node.children else 8) + _MEMORY * node.has_memory
            room = Box(box.x + indent, box.y, box.w - indent - 6, box.h)
            self.ui.text(title, room, ink, 12 if node.named or not node.children else 11)

    def _result(self, node: OutlineNode, box: Box, result: str | None) -> None:
        """A leaf's result sits inside it, and a branch's on its corner. Older ones are grey."""
        ui, earlier = self.ui, self.section.before.get(node.index)
        icon, colour = theme.STATUSES[result] if result else ("dot", theme.EDGE)
        chose = self.section.choosers.get(node.index)
        if chose and not result:
            icon, colour = theme.STATUSES[chose]
        elif earlier and not result:
            older = RESULTS.get(earlier[1].status)
            icon, colour = theme.STATUSES[older][0] if older != "running" and older else "stop", theme.FAINT
        if not node.children:
            ui.icon(icon, (box.x + 12, box.centre[1]), colour, 11, 2.4)
        elif result or earlier or chose:
            corner = box.right - 1, box.y + 1
            ui.disc(corner, 5.5, colour if result else theme.HOVER, theme.PANEL)
            ui.icon(icon, corner, theme.VOID if result else colour if chose else theme.DIM, 7, 3)

    def _fold_handle(self, placed: PlacedNode, box: Box, key: str, node_is_hot: bool) -> None:
        ui, node = self.ui, placed.node
        toggle = partial(self.shown.folds.__setitem__, node.index, not placed.folded)
        handle = (
            Box(box.right + 7, box.y + 2, FOLD_TAG - 7, NODE - 4)
            if placed.folded
            else box._replace(x=box.right, w=GAP)
        )
        tip = f"Unfold {counted(node.size - 1, 'node')}" if placed.folded else "Fold"
        hot = ui.link(key, handle, toggle, tip=tip)
        if placed.folded:
            ui.plate(handle, theme.EDGE if hot else theme.RAISED, radius=8)
            ui.text(f"+{node.size - 1}", handle, theme.DIM, 10, align=0.5)
        elif hot or node_is_hot:
            ui.disc(handle.centre, 6, theme.TEXT if hot else theme.DIM)
            ui.icon("minus", handle.centre, theme.VOID, 9, 2.6)

    def _remark(self, placed: PlacedNode, area: Box) -> None:
        """After a row's last node: its values, what decided it, or what it costs, as fully as fits."""
        node, box, section = placed.node, self._box(placed), self.section
        x = box.right + 8 + FOLD_TAG * placed.folded
        if stubbed := stubs.result_of(self.state, node):
            icon, colour = theme.STATUSES[RESULTS[stubbed]]
            colour = colour if node.index in section.now else theme.mix(theme.PANEL, colour, 0.6)
            chip = self.ui.chip("stub", Box(x - 2, box.y, 60, box.h), colour, icon)
            self.ui.link(
                f"stub/{node.index}", chip, partial(self._select, node), tip="Click for its next result"
            )
            x = chip.right + 8
        room, visit = Box(x, box.y, area.right - 12 - x, box.h), section.now.get(node.index)
        if room.w < 30:
            return
        if self.state.view.tab == "Timing":
            calls, seconds = section.costs[node.index].tolist()
            each = duration(seconds / (calls or 1))
            forms = [f"{counted(round(calls), 'call')}, {each} each", each] if calls else []
        elif placed.folded:
            forms = [summary := section.summary(node), summary.partition(", and ")[0]]
        else:
            fields = visit.fields if visit else node.fields
            feedback = visit.feedback if visit and node.index not in section.pending else ""
            items = list(fields.items())
            forms = [f"{show_fields(fields)}  {feedback}".strip(), feedback]
            forms += [f"{show_fields(dict(items[:count]))}, …" for count in range(len(items) - 1, 0, -1)]
            forms += [show(items[0][1])] if len(items) == 1 else []
        if words := next((form for form in forms if form and self.ui.width(form, 11) <= room.w), ""):
            self.ui.text(words, room, theme.DIM if visit else theme.FAINT, 11)

    def _tip(self, node: OutlineNode) -> str:
        visit = self.section.now.get(node.index)
        values = show_fields(visit.fields if visit else node.fields)
        return f"{node.type}({values})\n{node.doc}".strip() if values else f"{node.type}\n{node.doc}".strip()

    def _select(self, node: OutlineNode) -> None:
        view = self.state.view
        view.node, view.open_section = (self.section.key, node.index), None
        view.tab = view.tab if view.tab == "Timing" else "Why"
        stubs.cycle_result(self.state, node)
