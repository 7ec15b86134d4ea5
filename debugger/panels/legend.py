"""The key to the picture: as much as fits under the level, and all of it in a menu."""

from functools import partial

from btstealth.level import Tile
from btstealth.level.tiles import TILE_NOUNS

from .. import actions
from ..kit import theme
from ..kit.box import Box
from ..kit.controls import MenuItem
from ..kit.ui import Ui
from ..model.story import MARKED
from ..model.wording import percent
from ..scene.easel import Easel
from ..scene.legend import SYMBOLS, Symbol
from ..scene.terrain import RIMS, TILE_COLOURS
from ..state import DebuggerState

TILE_NAMES = {tile: TILE_NOUNS[tile] for tile in Tile} | {Tile.DOOR: "door"}
_TREES = {
    "sequence": Symbol("sequence", theme.TEXT, "runs its children in turn until one fails"),
    "selector": Symbol("question", theme.TEXT, "tries its children in turn until one does not fail"),
    "with memory": Symbol("memory", theme.TEXT, "carries on where it was; the others start again each tick"),
    "parallel": Symbol("parallel", theme.TEXT, "runs all its children"),
    "subtree": Symbol("tree", theme.TEXT, "another tree"),
    "condition": Symbol("ring", theme.TEXT, "has round ends"),
    "succeeded": Symbol(
        *theme.STATUSES["success"], "filled: in this tick; outlined: it chose the running branch"
    ),
    "failed": Symbol(*theme.STATUSES["failure"], "likewise; in grey, an older result"),
    "running": Symbol(*theme.STATUSES["running"], "the amber line leads to the active node"),
    "was running": Symbol("stop", theme.FAINT, "when it last ran"),
    "begun": Symbol(*theme.STATUSES["pending"], "and not yet answered, while stepping by node"),
    "suspended": Symbol(*theme.STATUSES["suspended"], "where the order will carry on"),
    "raised": Symbol(*theme.STATUSES["raised"], "an exception"),
    "breakpoint": Symbol("disc", theme.RED, "playing stops here"),
}
_FAMILIAR = {"wall", "floor", "sight", "route", "waypoint", "order's place", "selected", "lamp", "noise"}
_SCALE_STEPS = 6


def draw_legend(ui: Ui, state: DebuggerState, box: Box, easel: Easel) -> None:
    symbols = _on_the_level(state, easel)
    button, box = box.cut_right(ui.button_width("Legend", "layers") - 4)
    show = partial(actions.open_menu, state, (button.x, button.y), partial(legend_items, symbols))
    ui.button("legend", button.inset(-2, 2), show, "layers", "Legend", "What everything drawn means")
    for label, (icon, colour, _) in symbols.items():
        if label == "belief":
            box = _belief_scale(ui, box, easel.greatest_belief)
            continue
        key, box = box.cut_left(ui.width(label, 11) + 17, 12)
        if box.w < 0:
            return
        ui.icon(icon, (key.x + 6, key.centre[1]), colour, 14)
        ui.text(label, key.cut_left(16)[1], theme.DIM, 11)


def legend_items(level: dict[str, Symbol]) -> list[MenuItem]:
    marks = {kind.replace("_", " "): Symbol(*theme.event_look(kind), "") for kind in MARKED}
    marks["what if"] = Symbol("diamond", theme.LIME, "where you changed something")
    marks["other run"] = Symbol("minus", theme.DIM, "the thin lane, while comparing")
    items = []
    for title, symbols in (("On the level now", level), ("In trees", _TREES), ("On the timeline", marks)):
        items += [MenuItem(title)] if symbols else []
        items += [MenuItem(label, lambda: None, *symbol) for label, symbol in symbols.items()]
    return items


def _on_the_level(state: DebuggerState, easel: Easel) -> dict[str, Symbol]:
    """The least familiar come first, since not all fit under the level."""
    orders = sorted({guard.orders[-1] for guard in easel.frame.guards.values() if guard.orders})
    drawn = easel.drawn | ({"graph"} & state.view.layers)
    symbols = {it: Symbol("disc", theme.order_colour(it), "a guard with this order on top") for it in orders}
    symbols |= {label: symbol for label, symbol in SYMBOLS.items() if label in drawn}
    for tile in state.terrain.kinds_in(easel.level):
        colour = RIMS.get(tile, theme.mix(TILE_COLOURS[tile], theme.WHITE, 0.1))
        symbols |= {} if tile == Tile.DOOR else {TILE_NAMES[tile]: Symbol("stop", colour, "")}
    return dict(sorted(symbols.items(), key=lambda it: it[0] in _FAMILIAR or it[0].endswith("door")))


def _belief_scale(ui: Ui, box: Box, greatest: float) -> Box:
    """Returns the rest of the box."""
    box = box.cut_left(ui.text("belief 0", box, theme.DIM, 11).w, 4)[1]
    for step in range(1, _SCALE_STEPS + 1):
        swatch, box = box.cut_left(7)
        ui.fill(
            swatch.inset(0, 8), theme.mix(TILE_COLOURS[Tile.FLOOR], theme.INTRUDER, 0.7 * step / _SCALE_STEPS)
        )
    box = box.cut_left(4)[1]
    return box.cut_left(ui.text(percent(greatest), box, theme.DIM, 11).w, 12)[1]
