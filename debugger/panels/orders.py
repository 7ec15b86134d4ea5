"""The selected guard's order stack and brain, each heading above its own tree."""

from functools import partial

from btstealth.storage.frames import shown_board

from .. import actions
from ..kit import theme
from ..kit.box import Box
from ..kit.ui import Ui
from ..model.sections import Section
from ..model.wording import show_fields
from ..state import DebuggerState
from . import menus
from .parts import Strip, header, placeholder
from .tree import TreeGraph

_HEADING, _SHORT_HEADING = 42, 28
_LEAST_GRAPH = 60
_ROLES = {"running": "Running", "suspended": "Suspended", "ended": "Ended"}


def draw_orders(ui: Ui, state: DebuggerState, box: Box) -> None:
    strip, rest = header(ui, state, box)
    sections = sorted(state.session.moment.sections, key=lambda section: section.role == "brain")
    _tools(ui, state, strip)
    if not sections:
        guard = state.session.guard
        placeholder(
            ui, rest, f"{guard} is not in the level at this tick." if guard else "This level has no guards."
        )
        return
    asked = state.node_in_question()
    graphs = {section: TreeGraph(ui, state, section, asked) for section in sections}
    room = rest._replace(h=rest.h - sum(map(_heading_height, sections)))
    heights = _share_out(state, graphs, room, asked[0] if asked else None)
    scroll = state.view.scrolls["orders"]
    scroll.content = sum(heights.values()) + sum(map(_heading_height, sections))
    with ui.scrolled("orders", rest, scroll) as y:
        for section, graph in graphs.items():
            heading = Box(rest.x, y, rest.w, _heading_height(section))
            _heading(ui, state, section, heading, section in heights)
            if section in heights:
                graph.draw(Box(rest.x, heading.bottom, rest.w, heights[section]))
            y = heading.bottom + heights.get(section, 0)


def _tools(ui: Ui, state: DebuggerState, strip: Strip) -> None:
    session, moment = state.session, state.session.moment
    others = bool(moment.frame.guards.keys() - {session.guard})
    strip.command("unfold", right=True, on=state.view.unfold_all)
    can_order = moment.guard and moment.world
    items = partial(menus.orders, state) if can_order else None
    strip.menu(
        "push_order", items, "push", "Push order", "What if it were given another order now?", right=True
    )
    strip.command("previous_guard", enabled=others)
    strip.command("next_guard", enabled=others)
    if session.guard:
        name = strip.take(min(strip.room.w, ui.width(session.guard, 14, True) + 36))
        choose = partial(actions.open_menu, state, (name.x, name.bottom + 4), partial(menus.guards, state))
        ui.button("guards", name, choose, tip="Choose a guard")
        ui.text(session.guard, Box(name.x + 8, name.y, name.w - 32, name.h), size=14, bold=True)
        ui.icon("down", (name.right - 14, name.centre[1] + 1), theme.DIM, 12)


def _heading_height(section: Section) -> float:
    return _HEADING if section.frame and section.role != "brain" else _SHORT_HEADING


def _share_out(
    state: DebuggerState, graphs: dict[Section, TreeGraph], room: Box, asked: Section | None
) -> dict[Section, float]:
    """The height of each tree that is open. One is sure of room; the others open if enough is left."""
    view = state.view
    wanted = [section for section in graphs if section.key not in view.closed_sections]
    wanted.sort(key=lambda it: (it.key != view.open_section, it is not asked, not it.is_current))
    heights: dict[Section, float] = {}
    if state.session.steps is not None:
        # Steps go to and fro between the trees that run, so those share the room and stay open.
        wanted = [
            it for it in graphs if it in wanted and (it.role != "suspended" or it.key == view.open_section)
        ]
        needs = {it: graphs[it].fold_to_fit(room) for it in wanted}
        for section in sorted(needs, key=needs.__getitem__):
            heights[section] = min(needs[section], max(room.h / (len(needs) - len(heights)), _LEAST_GRAPH))
            room = room.cut_top(heights[section])[1]
        return heights
    for section in wanted:
        height = graphs[section].fold_to_fit(room)
        if min(height, 2 * _LEAST_GRAPH) <= room.h or not heights:
            heights[section] = min(height, max(room.h, _LEAST_GRAPH))
            room = room.cut_top(heights[section])[1]
    return heights


def _heading(ui: Ui, state: DebuggerState, section: Section, box: Box, is_open: bool) -> None:
    view, frame, name = state.view, section.frame, section.outline.name

    def toggle() -> None:
        view.open_section = None if is_open else section.key
        (view.closed_sections.add if is_open else view.closed_sections.discard)(section.key)

    tip = section.outline.nodes[0].doc
    hot = ui.link(f"section/{section.key}", box, toggle, tip=tip)
    colour = theme.DIM if section.role == "brain" else theme.order_colour(name)
    is_running = section.role == "running"
    ground = theme.mix(theme.RAISED, colour, 0.13) if is_running else theme.RAISED
    ui.fill(box, theme.mix(ground, theme.WHITE, 0.04 * hot))
    ui.rule((box.x, box.bottom - 1), (box.right, box.bottom - 1))
    ui.fill(box._replace(w=3), colour if is_running else theme.mix(theme.RAISED, colour, 0.45))
    ui.icon("down" if is_open else "right", (box.x + 17, box.y + 14), theme.DIM, 12)
    line = Box(box.x + 30, box.y + 4, box.w - 40, 20)
    if section.role == "brain":
        tag = ui.chip("Brain", line, theme.DIM, align=1)
    else:
        icon, tint = theme.STATUSES.get(section.role, ("stop", theme.DIM))
        tag = ui.chip(_ROLES[section.role], line, tint, icon, align=1)
    line = line.cut_right(tag.w, 8)[1]
    line = line.cut_left(
        ui.text(name, line, theme.TEXT if section.role == "brain" else colour, 13, True).w, 8
    )[1]
    if frame and section.role != "brain":
        world = state.session.moment.world
        usual = shown_board(world.library.tree(name).defaults) if world else {}
        given = {key: it for key, it in frame.args.items() if key not in usual or usual[key] != it}
        ui.text(show_fields(given), line, theme.TEXT if is_running else theme.DIM)
        below = Box(box.x + 30, box.y + 23, box.w - 42, 16)
        priority = ui.text(f"priority {frame.priority}", below, theme.FAINT, 11, align=1)
        ui.text(frame.cause, below.cut_right(priority.w, 12)[1], theme.DIM, 11)
    else:
        ui.text(section.summary(section.outline.nodes[0]), line, theme.FAINT, 11)
