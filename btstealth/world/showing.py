"""A tick as it is shown: in full as a frame, and in brief as a trace line."""

from collections.abc import Container
from typing import Any

import msgspec

from btstealth.actors.bodies import is_up
from btstealth.actors.profile import Profile
from btstealth.geometry import Point
from btstealth.guard.guard import Guard
from btstealth.state import Fields
from btstealth.storage.frames import Frame, GuardFrame, TreeFrame, as_frame, shown_board
from btstealth.world.intruder import Intruder
from btstealth.world.simulation import Simulation

# The tick since which a guard has slept, its orders' names, its active node, its brain and its orders.
ShownTrees = tuple[int | None, list[str], str, Any, Any]
KeptTrees = dict[str, ShownTrees]
_PROFILE_SHOWN = [name for name in GuardFrame.__struct_fields__ if name in Profile.__struct_fields__]


def take_frame(world: Simulation, detail: Container[str] | None = None) -> Frame:
    """The world after its last tick, with the `Detail` of the guards named in `detail`, or of all."""
    document = msgspec.to_builtins(show_world(world, detail))
    for fields, guard in zip(document["guards"].values(), world.guards.values(), strict=True):
        body = guard.locomotion.body
        fields["eye"] = {"pos": (body.eye_x, body.eye_y), "facing": body.eye_facing, "reach": body.eye_reach}
    clock, events = world.clock, world.events.last_tick
    return as_frame(document, clock.tick, clock.now, world.level.doors.copy(), events.copy())


def show_world(
    world: Simulation, detail: Container[str] | None = None, kept: KeptTrees | None = None
) -> Fields:
    """All that is shown but doors and events. It is not a copy.

    One who asks after every tick passes the same `kept`, to save looking through sleeping guards' trees.
    """
    fields = Fields(
        guards={
            name: _show_guard(it, detail is None or name in detail, kept) for name, it in world.guards.items()
        },
        intruders={name: _show_intruder(it) for name, it in world.intruders.items()},
        squads={name: shown_board(board) for name, board in world.perception.squads.boards.items()},
        lamps=list(world.perception.lamps.by_tile.values()),
    )
    world.show(fields)
    return fields


def _show_guard(guard: Guard, in_detail: bool, kept: KeptTrees | None) -> Fields:
    body, profile = guard.locomotion.body, guard.profile
    _, orders, active, brain, stack = _trees(guard, in_detail, kept)
    board, locked = shown_board(guard.context.guard_board), list(guard.memory.locked_doors)
    fields = Fields(
        pos=(body.x, body.y),
        facing=body.facing,
        reach=body.reach,
        squad=guard.squad,
        down=not is_up(body),
        faction=guard.faction,
        fixed=profile.fixed,
        orders=orders,
        active=active,
        route=guard.route[1:],
        detail=Fields(brain=brain, orders=stack, blackboard=board, locked_doors=locked)
        if in_detail
        else None,
    )
    for name in _PROFILE_SHOWN:
        fields[name] = getattr(profile, name)
    guard.show(fields)
    fields["memory"] = fields.pop("targets")
    return fields


def _show_intruder(intruder: Intruder) -> Fields:
    body = intruder.actor.body
    fields = Fields(pos=intruder.position, facing=body.facing, radius=body.radius, caught=intruder.caught)
    fields.update(faction=intruder.faction, visibility=intruder.visibility, crouched=intruder.crouched)
    intruder.show(fields)
    return fields


def _trees(guard: Guard, in_detail: bool, kept: KeptTrees | None) -> ShownTrees:
    legs = guard.locomotion
    asleep_since = legs.held_since if legs.holding and guard.context.rests_until else None
    if kept and asleep_since is not None and (trees := kept.get(guard.name)) and trees[0] == asleep_since:
        return trees
    frames: list[Any] = _tree_frames(guard) if in_detail else [None]
    frames = frames if kept is None else msgspec.to_builtins(frames)
    trees = asleep_since, guard.orders.names, guard.active, frames[0], frames[1:]
    if kept is not None:
        kept[guard.name] = trees
    return trees


def _tree_frames(guard: Guard) -> list[TreeFrame]:
    orders = [
        TreeFrame(
            it.name,
            it.active_row(),
            shown_board(it.blackboard),
            shown_board(it.args),
            it.cause,
            it.priority,
        )
        for it in guard.orders
    ]
    brain = guard.root.brain
    return [TreeFrame(brain.name, brain.active_row(), shown_board(brain.blackboard)), *orders]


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
