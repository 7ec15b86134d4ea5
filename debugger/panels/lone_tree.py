"""A tree that runs alone, in the place of the level."""

from functools import partial

from ..kit import theme
from ..kit.box import Box
from ..kit.ui import Ui
from ..model.alone.stubbed import StubbedRun
from ..state import DebuggerState
from .legend import legend_items
from .parts import header
from .tree import TreeGraph


def draw_lone_tree(ui: Ui, state: DebuggerState, box: Box) -> None:
    strip, state.view.level_box = header(ui, state, box)
    (section,) = state.session.moment.sections
    strip.title(section.outline.name)
    strip.command("unfold", right=True, on=state.view.unfold_all)
    strip.menu(
        "legend", partial(legend_items, {}), "layers", "Legend", "What everything drawn means", right=True
    )
    if isinstance(state.session.run, StubbedRun):
        ui.text(
            "Leaves that need a guard are stubs. Click one to set its result from this tick on.",
            strip.room,
            theme.DIM,
            11,
        )
    graph = TreeGraph(ui, state, section, state.node_in_question())
    graph.fold_to_fit(state.view.level_box)
    graph.draw(state.view.level_box)
