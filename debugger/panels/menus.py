"""What each menu holds."""

from functools import partial

from btstealth.events import event_types
from btstealth.level import Cell, Door

from .. import actions, what_ifs
from ..desk import Desk
from ..kit import theme
from ..kit.controls import Item
from ..model.breakpoints import NODE_MOMENTS, Breakpoint
from ..model.outline import Node
from ..scene.scene import LAYERS

# The bundled trees that nobody gives as an order.
_NOT_ORDERS = {"simple", "classic", "hunter", "trail", "unconscious"}


def layers(desk: Desk) -> list[Item]:
    shown = desk.view.layers
    return [
        Item(
            it.title,
            partial(shown.symmetric_difference_update, {name}),
            it.icon,
            it.colour,
            it.legend,
            name in shown,
        )
        for name, it in LAYERS.items()
    ]


def tile(desk: Desk, cell: Cell) -> list[Item]:
    moment, guard = desk.session.moment, desk.session.guard
    items = [Item(f"What if, at {cell}")]
    for word, radius in (("quiet", 4), ("loud", 16)):
        noise = partial(what_ifs.make_noise, desk, cell, radius)
        items.append(Item(f"Make a {word} noise", noise, "sound", note=f"{radius} tiles"))
    if cell in moment.frame.doors:
        for state, verb in ((Door.OPEN, "Open"), (Door.SHUT, "Shut"), (Door.LOCKED, "Lock")):
            if state != moment.frame.doors[cell]:
                icon = "lock" if state == Door.LOCKED else "door"
                items.append(Item(f"{verb} the door", partial(what_ifs.set_door, desk, cell, state), icon))
    if guard and moment.guard and moment.level.is_walkable(cell):
        for order, key in (("walk", "to"), ("investigate", "at"), ("search", "at")):
            push = partial(what_ifs.push_order, desk, guard, order, {key: cell})
            items.append(Item(f"Order {guard} to {order} here", push, "push", theme.order_colour(order)))
    return items


def character(desk: Desk, name: str) -> list[Item]:
    guard = desk.session.moment.frame.guards.get(name)
    if guard is None:
        return [Item(name), Item("Play from the keyboard", partial(what_ifs.drive, desk, name), "keys")]
    verb, action = ("Revive", what_ifs.revive) if guard.down else ("Knock out", what_ifs.knock_out)
    return [
        Item(name),
        Item("Cancel its top order", partial(what_ifs.pop_order, desk, name), "stop"),
        Item(verb, partial(action, desk, name), "cross"),
    ]


def guards(desk: Desk) -> list[Item]:
    return [
        Item(
            name, partial(desk.session.select, name), "disc", theme.order_colour(it.orders[-1]), it.orders[-1]
        )
        for name, it in desk.session.moment.frame.guards.items()
    ]


def _order_names(desk: Desk) -> list[str]:
    session = desk.session
    if (world := session.moment.world) is None:
        return sorted(
            {span.order for lane in session.run.story.lanes.values() for span in lane if span.order}
        )
    brains = {guard.spec.brain for guard in world.guards.values()}
    return sorted(world.library.trees.keys() - brains - _NOT_ORDERS)


def orders(desk: Desk) -> list[Item]:
    guard, world = desk.session.guard, desk.session.moment.world
    if guard is None or world is None:
        return []
    items = [Item(f"What if {guard} were ordered to")]
    for name in _order_names(desk):
        ask, params = partial(what_ifs.ask_for_order, desk, guard, name), world.library.tree(name).params
        items.append(Item(name, ask, "disc", theme.order_colour(name), ", ".join(params)))
    return [*items, Item("Cancel the top order", partial(what_ifs.pop_order, desk, guard), "stop")]


def _switch(
    desk: Desk, label: str, breakpoint: Breakpoint, icon: str = "", colour: theme.Colour = theme.DIM
) -> Item:
    breakpoints = desk.session.breakpoints
    return Item(
        label, partial(breakpoints.toggle, breakpoint), icon, colour, checked=breakpoint in breakpoints.all
    )


def node_breakpoints(desk: Desk, node: Node) -> list[Item]:
    items = []
    for guard in (desk.session.guard, None):
        items.append(Item(f"Break, for {guard or 'any guard'}, when {node.title}"))
        for when, words in NODE_MOMENTS.items():
            items.append(_switch(desk, words, actions.breakpoint_on(node, when, guard)))
    return items


def order_breakpoints(desk: Desk) -> list[Item]:
    return [Item("Break when any guard starts")] + [
        _switch(desk, name, Breakpoint("order", name), "disc", theme.order_colour(name))
        for name in _order_names(desk)
    ]


def event_breakpoints(desk: Desk) -> list[Item]:
    return [Item("Break on an event")] + [
        _switch(desk, kind, Breakpoint("event", kind), *theme.event_look(kind))
        for kind in sorted(event_types())
    ]
