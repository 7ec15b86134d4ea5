"""What each menu holds."""

from functools import partial
from pathlib import Path

from btstealth.actors.factions import INTRUDERS
from btstealth.events import event_types
from btstealth.guard.library import BUNDLED_TREES
from btstealth.guard.orders import UNCONSCIOUS
from btstealth.level import Cell, Door

from .. import actions, stubs, what_ifs
from ..kit import theme
from ..kit.controls import MenuItem
from ..model.breakpoints import NODE_MOMENTS, Breakpoint
from ..model.outline import OutlineNode
from ..scene.scene import LAYERS
from ..state import DebuggerState


def layers(state: DebuggerState) -> list[MenuItem]:
    shown = state.view.layers
    return [
        MenuItem(
            it.title,
            partial(shown.symmetric_difference_update, {name}),
            it.icon,
            it.colour,
            it.legend,
            name in shown,
        )
        for name, it in LAYERS.items()
    ]


def tile(state: DebuggerState, cell: Cell) -> list[MenuItem]:
    moment, guard = state.session.moment, state.session.guard
    items = [MenuItem(f"What if, at {cell}")]
    for word, radius in (("quiet", 4), ("loud", 16)):
        noise = partial(what_ifs.make_noise, state, cell, radius)
        items.append(MenuItem(f"Make a {word} noise", noise, "sound", note=f"{radius} tiles"))
    items.append(MenuItem("Let off smoke", partial(what_ifs.add_smoke, state, cell), "disc"))
    if cell in moment.frame.doors:
        for to, verb in ((Door.OPEN, "Open"), (Door.SHUT, "Shut"), (Door.LOCKED, "Lock")):
            if to != moment.frame.doors[cell]:
                icon = "lock" if to == Door.LOCKED else "door"
                items.append(MenuItem(f"{verb} the door", partial(what_ifs.set_door, state, cell, to), icon))
    if guard and moment.guard and moment.level.is_walkable(cell):
        for order, key in (("walk", "to"), ("investigate", "at"), ("search", "at")):
            push = partial(what_ifs.push_order, state, guard, order, {key: cell})
            items.append(MenuItem(f"Order {guard} to {order} here", push, "push", theme.order_colour(order)))
    return items


def character(state: DebuggerState, name: str) -> list[MenuItem]:
    guard = state.session.moment.frame.guards.get(name)
    if guard is None:
        return _intruder(state, name)
    verb, action = ("Revive", what_ifs.revive) if guard.down else ("Knock out", what_ifs.knock_out)
    return [
        MenuItem(name),
        MenuItem("Cancel its top order", partial(what_ifs.pop_order, state, name), "stop"),
        MenuItem(verb, partial(action, state, name), "cross"),
    ]


def _intruder(state: DebuggerState, name: str) -> list[MenuItem]:
    frame = state.session.moment.frame
    intruder, change = frame.intruders[name], partial(what_ifs.change_intruder, state, name)
    verb = "stand up" if intruder.crouched else "crouch"
    items = [
        MenuItem(name),
        MenuItem("Play from the keyboard", partial(what_ifs.drive, state, name), "keys"),
        MenuItem(
            verb.capitalize(),
            partial(change, f"made {name} {verb}", "crouched", not intruder.crouched),
            "down",
        ),
    ]
    factions = {INTRUDERS, *(it.faction for it in frame.guards.values())}.union(
        *(it.allowed for it in frame.zones.values())
    )
    for faction in sorted(factions - {intruder.faction}):
        label = "Take off the disguise" if faction == INTRUDERS else f"Dress as one of the {faction}"
        items.append(
            MenuItem(
                label,
                partial(change, f"dressed {name} as one of the {faction}", "faction", faction),
                "person",
            )
        )
    return items


def guards(state: DebuggerState) -> list[MenuItem]:
    return [
        MenuItem(
            name,
            partial(state.session.select, name),
            "disc",
            theme.order_colour(it.orders[-1]),
            it.orders[-1],
        )
        for name, it in state.session.moment.frame.guards.items()
    ]


def _order_names(state: DebuggerState) -> list[str]:
    session = state.session
    if (world := session.moment.world) is None:
        return sorted(
            {span.order for lane in session.run.story.lanes.values() for span in lane if span.order}
        )
    brains = {guard.profile.brain for guard in world.guards.values()}
    # Of the bundled trees, only the orders state a priority.
    parts = {
        name
        for name, tree in world.library.trees.items()
        if "priority" not in tree.definition.document
        and Path(tree.definition.file or "").resolve().parent == BUNDLED_TREES
    }
    return sorted(world.library.trees.keys() - brains - parts - {UNCONSCIOUS})


def orders(state: DebuggerState) -> list[MenuItem]:
    guard, world = state.session.guard, state.session.moment.world
    if guard is None or world is None:
        return []
    items = [MenuItem(f"What if {guard} were ordered to")]
    for name in _order_names(state):
        ask, params = partial(what_ifs.ask_for_order, state, guard, name), world.library.tree(name).params
        items.append(MenuItem(name, ask, "disc", theme.order_colour(name), ", ".join(params)))
    return [*items, MenuItem("Cancel the top order", partial(what_ifs.pop_order, state, guard), "stop")]


def _switch(
    state: DebuggerState, label: str, breakpoint: Breakpoint, icon: str = "", colour: theme.Colour = theme.DIM
) -> MenuItem:
    breakpoints = state.session.breakpoints
    return MenuItem(
        label, partial(breakpoints.toggle, breakpoint), icon, colour, checked=breakpoint in breakpoints.all
    )


def node_breakpoints(state: DebuggerState, node: OutlineNode) -> list[MenuItem]:
    items, is_alone = stubs.result_items(state, node), state.session.is_tree_alone
    for guard in (state.session.guard,) if is_alone else (state.session.guard, None):
        whom = "" if is_alone else f", for {guard or 'any guard'},"
        items.append(MenuItem(f"Break{whom} when {node.title}"))
        for when, words in NODE_MOMENTS.items():
            items.append(_switch(state, words, actions.breakpoint_on(node, when, guard)))
    return items


def order_breakpoints(state: DebuggerState) -> list[MenuItem]:
    return [MenuItem("Break when any guard starts")] + [
        _switch(state, name, Breakpoint("order", name), "disc", theme.order_colour(name))
        for name in _order_names(state)
    ]


def event_breakpoints(state: DebuggerState) -> list[MenuItem]:
    return [MenuItem("Break on an event")] + [
        _switch(state, kind, Breakpoint("event", kind), *theme.event_look(kind))
        for kind in sorted(event_types())
    ]
