"""A tick as it is shown: in full as a frame, and in brief as a trace line."""

from collections.abc import Callable, Container, Mapping
from operator import attrgetter
from typing import Any

from btstealth.actors.profile import Profile
from btstealth.collector import collector_paused
from btstealth.geometry import Point
from btstealth.guard.guard import Guard
from btstealth.state import Document, Fields
from btstealth.storage.frames import Eye, Frame, GuardFrame, as_frame, shown_board
from btstealth.storage.stills import Active, Settled, Still, door_digits, set_poses
from btstealth.world.intruder import Intruder
from btstealth.world.simulation import Simulation

_PROFILE_SHOWN = [*(it for it in GuardFrame.__struct_fields__ if it in Profile.__struct_fields__), "fixed"]
_read_profile = attrgetter(*_PROFILE_SHOWN)


@collector_paused()
def take_frame(world: Simulation, detail: Container[str] | None = None) -> Frame:
    """The world after its last tick, with the `Detail` of the guards named in `detail`, or of all."""
    document = show_world(world, detail)
    for fields, guard in zip(document["guards"].values(), world.guards.values(), strict=True):
        body = guard.locomotion.body
        fields["eye"] = Eye((body.eye_x, body.eye_y), body.eye_facing, body.eye_reach)
    clock, events = world.clock, world.events.last_tick
    return as_frame(document, clock.tick, clock.now, world.level.doors.copy(), events.copy())


def show_world(world: Simulation, detail: Container[str] | None = None) -> Document:
    """All that is shown but events. It is not a copy."""
    guards = [settled_fields(it, detail is None or name in detail) for name, it in world.guards.items()]
    still, poses = take_still(world, active_nodes)
    set_poses(document := still.document(Settled({}, guards)), poses)
    return document


def take_still(world: Simulation, active: Callable[[Guard], Active]) -> tuple[Still, list[float]]:
    """The still, which is not a copy; and each character's x, y and facing in turn."""
    poses: list[float] = []
    guards, (columns, read) = [], Guard.shown()
    for guard in world.guards.values():
        legs = guard.locomotion
        body, points = legs.body, legs.course.points
        poses += body.x, body.y, body.facing
        route = points[body.cursor :] if points and (legs.travelling or legs.aside) else []
        guards.append((active(guard), route, body.reach, body.caught + body.knocked_out, read(guard)))
    fields = Fields(
        intruders={name: _show_intruder(it, poses) for name, it in world.intruders.items()},
        squads={name: shown_board(board) for name, board in world.perception.squads.boards.items()},
        lamps=list(world.perception.lamps.by_tile.values()),
        doors=door_digits(world.level.doors),
    )
    world.show(fields)
    return Still(fields, columns, guards), poses


def active_nodes(guard: Guard) -> Active:
    node = guard.orders.children[-1].active_node()
    return guard.root.brain.active_node().row, node.row, node.active_path


def settled_fields(
    guard: Guard, in_detail: bool = True, show: Callable[[Mapping[str, Any]], object] = shown_board
) -> Fields:
    """What is shown of a guard and seldom changes. `show` is given each blackboard, and orders' arguments."""
    orders, brain = guard.orders.children, guard.root.brain
    fields = Fields(zip(_PROFILE_SHOWN, _read_profile(guard.profile), strict=True), detail=None)
    fields.update(name=guard.name, squad=guard.squad, faction=guard.faction, orders=guard.orders.names)
    if in_detail:
        stack = [Fields(name=it.name, node=it.active_row(), blackboard=show(it.blackboard)) for it in orders]
        for shown, order in zip(stack, orders, strict=True):
            shown.update(args=show(order.args), cause=order.cause, priority=order.priority)
        fields["detail"] = Fields(
            brain=Fields(name=brain.name, blackboard=show(brain.blackboard)),
            orders=stack,
            blackboard=show(guard.context.guard_board),
            locked_doors=list(guard.memory.locked_doors),
        )
    return fields


def _show_intruder(intruder: Intruder, poses: list[float]) -> Fields:
    body = intruder.actor.body
    poses += body.x, body.y, body.facing
    fields = Fields(radius=body.radius, caught=intruder.caught, faction=intruder.faction)
    fields.update(visibility=intruder.visibility, crouched=intruder.crouched)
    intruder.show(fields)
    return fields


def trace_line(world: Simulation) -> dict[str, Any]:
    return {
        "tick": world.clock.tick,
        "time": round(world.clock.now, 6),
        "guards": {name: guard_line(guard) for name, guard in world.guards.items()},
        "intruders": {
            name: {"pos": _rounded(intruder.position), "caught": intruder.caught}
            for name, intruder in world.intruders.items()
        },
        "events": [event.to_dict() for event in world.events.last_tick],
    }


def guard_line(guard: Guard) -> dict[str, Any]:
    return {
        "pos": _rounded(guard.position),
        "facing": round(guard.facing, 3) % 360,
        "orders": guard.orders.names,
        "active": guard.active,
        "sees": list(guard.sees),
        "memory": {
            name: {
                "pos": _rounded(seen.pos),
                "heading": round(seen.heading, 3) % 360,
                "time": round(seen.time, 6),
            }
            for name, seen in guard.memory.items()
        },
    }


def _rounded(point: Point) -> list[float]:
    # Adding zero turns -0.0 into 0.0.
    return [round(point[0], 6) + 0.0, round(point[1], 6) + 0.0]
