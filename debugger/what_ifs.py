"""Changing the world at the tick on screen."""

from collections.abc import Callable
from typing import Any

from btstealth.errors import InputError
from btstealth.geometry import Point, label
from btstealth.level import Cell, Door, tile_at
from btstealth.perception.alarms import AlarmPanel
from btstealth.tree.definition.fields import describe
from btstealth.world.world import World

from . import stubs
from .kit.controls import Form, TextField
from .model import wording
from .model.driving import IntruderDriver
from .state import DebuggerState

NOISE_RADIUS = 8
DOOR_VERBS = {Door.OPEN: "opened", Door.SHUT: "shut", Door.LOCKED: "locked"}


def try_out(state: DebuggerState, what: str, action: Callable[[World], object]) -> None:
    session, before = state.session, state.session.run
    session.what_if(what, action)
    if session.run is not before:
        state.tell(
            f"{session.run.name}: you {what}. Play to see what follows; {before.name} is kept.", "branch"
        )


def landing_spot(state: DebuggerState, position: Point, radius: float) -> Point:
    """Where a dragged character would be put down."""
    level, spot = state.session.moment.level, (round(position[0], 2), round(position[1], 2))
    if level.body_fits(spot, radius):
        return spot
    return level.nearest_fit(tile := level.nearest_walkable(spot), radius) or tile


def move(state: DebuggerState, name: str, to: Point) -> None:
    def put(world: World) -> None:
        if name in world.guards:
            world.guards[name].position = to
            return
        intruder = world.intruders[name]
        if intruder.caught:
            intruder.release()
        intruder.place(to)

    try_out(state, f"moved {name} to {label(to)}", put)


def set_door(state: DebuggerState, door: Cell, to: Door) -> None:
    try_out(state, f"{DOOR_VERBS[to]} the door at {door}", lambda world: world.level.set_door(door, to))


def switch_lamp(state: DebuggerState, at: Point, on: bool) -> None:
    what = f"switched {'on' if on else 'off'} the lamp at {label(at)}"
    try_out(state, what, lambda world: world.switch_lamp(at, on))


def switch_panel(state: DebuggerState, panel: AlarmPanel) -> None:
    what = f"switched {'off' if panel.on else 'on'} the alarm panel at {label(panel.at)}"
    try_out(state, what, lambda world: world.add_alarm_panel(panel.at, squad=panel.squad, on=not panel.on))


def add_smoke(state: DebuggerState, at: Point) -> None:
    try_out(state, f"let off smoke at {label(at)}", lambda world: world.add_smoke(at))


def change_intruder(state: DebuggerState, name: str, what: str, attribute: str, value: object) -> None:
    try_out(state, what, lambda world: setattr(world.intruder(name), attribute, value))


def make_noise(state: DebuggerState, at: Point, radius: float = NOISE_RADIUS) -> None:
    state.view.making_noise = False
    try_out(state, f"made a noise at {label(at)}", lambda world: world.noise(tile_at(at), radius))


def knock_out(state: DebuggerState, guard: str) -> None:
    try_out(state, f"knocked out {guard}", lambda world: world.knock_out(guard))


def revive(state: DebuggerState, guard: str) -> None:
    try_out(state, f"revived {guard}", lambda world: world.revive(guard))


def pop_order(state: DebuggerState, guard: str) -> None:
    try_out(state, f"cancelled the top order of {guard}", lambda world: world.guard(guard).orders.pop())


def push_order(state: DebuggerState, guard: str, order: str, args: dict[str, Any]) -> None:
    what = f"ordered {guard} to {order}({wording.show_fields(args)})"
    try_out(state, what, lambda world: world.guard(guard).orders.push(order, force=True, **args))


def ask_for_order(state: DebuggerState, guard: str, order: str) -> None:
    """Open a form with a field for each of the order's parameters."""
    moment = state.session.moment
    assert moment.world and moment.guard
    tree, fields = moment.world.library.tree(order), {}
    for name, param in tree.params.items():
        usual = next(iter(moment.frame.intruders), "") if name == "target" else ""
        hint = describe(param.annotation) if param.required else wording.show(param.default)
        fields[name] = TextField(usual, hint)

    def submit(typed: dict[str, str]) -> None:
        args = {
            name: text if tree.params[name].annotation is str else wording.parse(text)
            for name, text in typed.items()
            if text.strip()
        }
        push_order(state, guard, order, args)

    state.ask(Form(f"Order {guard} to {order}", tree.description, fields, "Push order", submit))


def ask_for_value(state: DebuggerState, owner: dict[str, Any], key: str = "", value: Any = None) -> None:
    """Open a form to set a key of a blackboard. `owner` names it as a `blackboard` input does."""

    def submit(typed: dict[str, str]) -> None:
        name, text = key or typed["key"].strip(), typed["value"].strip()
        if not name:
            raise InputError("give the key a name")
        if state.session.is_tree_alone:
            stubs.set_value(state, name, wording.parse(text or "null"))
            return
        # A tree's key is unset by making it null.
        change: dict[str, Any] = {"values": {name: wording.parse(text or "null")}}
        change = change if text or "tree" in owner else {"unset": [name]}
        what = f"set {name} to {text}" if text else f"unset {name}"
        try_out(state, what, lambda world: world.apply({"kind": "blackboard", **owner, **change}))

    fields = {} if key else {"key": TextField()}
    fields["value"] = TextField(wording.typed_form(value) if key else "", "empty, to unset it")
    about = "A number, true or false, a position such as 4, 1, words, or any JSON."
    state.ask(Form(f"Set {key or 'a key'}", about, fields, "Set", submit))


def drive(state: DebuggerState, name: str | None = None) -> None:
    """Take over an intruder and play, or stop doing so."""
    session = state.session
    name = name or next(iter(session.moment.frame.intruders), None)
    if session.driver or name is None:
        session.driver = None
        session.pause()
        return
    driver = IntruderDriver(name)
    session.what_if(f"took over {name}", driver.take_over)
    session.driver, state.view.making_noise = driver, False
    session.play()
