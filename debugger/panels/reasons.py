"""The Why and Timing tabs."""

from functools import partial

from btstealth.choices import Choice
from btstealth.geometry import label

from ..kit import theme
from ..kit.box import Box
from ..kit.pointer import Action
from ..kit.ui import Ui
from ..model.moment import RECENT_TICKS
from ..model.outline import OutlineNode
from ..model.sections import Section
from ..model.why import explain
from ..model.wording import duration, show
from ..state import DebuggerState
from . import menus
from .parts import Strip, bullet

_TIMING_ROW = 20


def draw_why(ui: Ui, state: DebuggerState, box: Box) -> float:
    if (found := state.node_in_question()) is None:
        return ui.paragraph(
            "No node has run yet. Press play, or step, then click any node.", box, theme.FAINT
        )
    section, node = found
    _title(ui, state, section, node, box._replace(h=22))
    y = box.y + 26
    for index, line in enumerate(explain(state.session.moment, section, node)):
        if line.node is None or line.result is None:
            y += 3 * bool(index)
            y += ui.paragraph(line.text, box._replace(y=y), theme.DIM if index else theme.TEXT) + 2
            if (
                not index
                and section.role == "running"
                and node.index in section.lit
                and (choice := state.session.moment.choice)
            ):
                y += _choice(ui, state, choice, box._replace(y=y))
            continue
        select = _selecting(state, section, line.node)
        y += bullet(ui, f"cause/{index}", box._replace(y=y), theme.STATUSES[line.result], line.text, select)
    written = f"{node.type}: {node.doc}" if node.doc else ""
    return y + 5 + ui.paragraph(written, box._replace(y=y + 5), theme.FAINT, 11) - box.y


def _title(ui: Ui, state: DebuggerState, section: Section, node: OutlineNode, box: Box) -> None:
    strip = Strip(ui, state, box.inset(-12))
    items = partial(menus.node_breakpoints, state, node)
    strip.menu("node_breakpoints", items, "disc", "Break", "Breakpoints on this node\tB", right=True)
    strip.title(node.title, strip.room.w * 0.6, size=13)
    above = [it.title for it in reversed(node.lineage()[1:]) if it.named or it.type == "subtree"]
    ui.text(f"in {' / '.join(above)}" if above else "", strip.room, theme.FAINT, 11)


def _choice(ui: Ui, state: DebuggerState, choice: Choice, box: Box) -> float:
    age = state.session.moment.frame.time - choice.time
    words = f"It chose {choice.what} {f'{age:.2f} s ago' if age > 1e-3 else 'in this tick'}"
    y = (
        box.y
        + 3
        + ui.paragraph(
            words + (", from these:" if choice.candidates else ", and found nowhere."),
            box._replace(y=box.y + 3),
            theme.DIM,
        )
        + 2
    )
    for rank, it in enumerate(choice.candidates):
        notes = ", ".join(filter(None, (it.note, it.claimed_by and f"claimed by {it.claimed_by}")))
        words = f"{label(it.at)} scores {show(it.score)}" + f": {notes}" * bool(notes)
        y += bullet(ui, "", box._replace(y=y), ("square" if rank else "stop", theme.LIME), words, None)
    return y - box.y


def _selecting(state: DebuggerState, section: Section, node: OutlineNode) -> Action:
    return partial(setattr, state.view, "node", (section.key, node.index))


def draw_timing(ui: Ui, state: DebuggerState, box: Box) -> float:
    """The nodes that ran lately, slowest first. Branches stand apart, since their time includes tracing."""
    rows = [
        (seconds, round(calls), section, section.outline.nodes[index])
        for section in state.session.moment.sections
        for index, (calls, seconds) in enumerate(section.costs.tolist())
        if calls and index
    ]
    rows.sort(key=lambda row: -row[0])
    row, period = box._replace(h=_TIMING_ROW), f"{RECENT_TICKS / state.session.tick_rate:.3g} s"
    for title, has_children in ((f"Leaves, in the last {period}", False), ("Branches, with all below", True)):
        _timing_row(ui, row, (title, "calls", "in all", "each"), theme.FAINT)
        group = [it for it in rows if bool(it[3].children) == has_children]
        for seconds, calls, section, node in group:
            if (row := row._replace(y=row.bottom)).overlaps(ui.clip):
                hot = ui.link(f"timing/{section.key}/{node.index}", row, _selecting(state, section, node))
                bar = Box(row.x - 4, row.y + 2, (row.w - 200) * seconds / (group[0][0] or 1), row.h - 4)
                ui.fill(bar, theme.mix(theme.PANEL, theme.ACCENT, 0.2))
                name = f"{section.outline.name} / {node.title}"
                cells = (name, str(calls), duration(seconds), duration(seconds / calls))
                _timing_row(ui, row, cells, theme.ACCENT if hot else theme.TEXT)
        row = row._replace(y=row.bottom + 8)
    return row.y - box.y


def _timing_row(ui: Ui, row: Box, cells: tuple[str, str, str, str], colour: theme.Colour) -> None:
    for cell, w in zip(cells[:0:-1], (76, 76, 48), strict=True):
        column, row = row.cut_right(w)
        ui.text(cell, column, colour, align=1)
    ui.text(cells[0], row, colour)
