"""One tick as a viewer needs it: plain data, for reading only, that later ticks leave as it is."""

from __future__ import annotations

import copy
import marshal
import math
import reprlib
from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from btstealth.events import Event
from btstealth.geometry import Point
from btstealth.guard.guard import Guard
from btstealth.level import Cell, Door
from btstealth.perception.evidence import Evidence
from btstealth.perception.lamps import Lamp
from btstealth.perception.memory import Clue
from btstealth.perception.sighting import Sighting
from btstealth.world.intruder import Intruder

if TYPE_CHECKING:
    from btstealth.world.world import World

# A blackboard value is shown down to this depth and up to this many items.
DEEPEST, MOST_ITEMS = 6, 200
BOARDS_KEPT, LARGEST_KEPT = 1024, 4096


class TreeFrame(Struct, omit_defaults=True):
    """A guard's brain, or one of its orders. Every order but the top one is suspended."""

    name: str
    # The row of the tree's outline at which its last tick ended.
    node: int
    blackboard: dict[str, Any]
    args: dict[str, Any] = {}
    cause: str = ""
    priority: int = 0


class Detail(Struct):
    """What only a close look at one guard needs."""

    brain: TreeFrame
    orders: list[TreeFrame]
    blackboard: dict[str, Any]
    locked_doors: list[Cell]


class GuardFrame(Struct):
    pos: Point
    facing: float
    radius: float
    view_range: float
    view_angle: float
    near_range: float
    flashlight: float
    # How far its cone goes in this tick: more than `view_range` while it holds a target.
    reach: float
    squad: str
    # Knocked out.
    down: bool
    orders: list[str]
    active: str
    sees: list[str]
    memory: dict[str, Sighting]
    awareness: dict[str, float]
    wary_until: float
    clue: Clue | None
    # The waypoints ahead of `pos`.
    route: list[Point]
    detail: Detail | None


class IntruderFrame(Struct):
    pos: Point
    facing: float
    radius: float
    caught: bool


class Sound(Struct):
    at: Point
    radius: float
    what: str


class Frame(Struct):
    tick: int
    time: float
    guards: dict[str, GuardFrame]
    intruders: dict[str, IntruderFrame]
    # Each squad's blackboard.
    squads: dict[str, dict[str, Any]]
    doors: dict[Cell, Door]
    lamps: list[Lamp]
    evidence: list[Evidence]
    sounds: list[Sound]
    events: list[Event]


def take_frame(world: World, detail: Container[str] | None = None) -> Frame:
    """The world after its last tick, with the `Detail` of the guards named in `detail`, or of all."""
    return Frame(
        world.tick,
        world.time,
        {name: _guard_frame(it, detail is None or name in detail) for name, it in world.guards.items()},
        {name: _intruder_frame(it) for name, it in world.intruders.items()},
        {name: _shown_board(board) for name, board in world.stage.squad_boards.items()},
        world.level.doors.copy(),
        list(world.lamps.values()),
        [copy.copy(evidence) for evidence in world.stage.scene.evidence],
        [Sound(*sound) for sound in world.sounds],
        world.events.copy(),
    )


def shown(value: Any, depth: int = DEEPEST) -> Any:
    """A copy of a blackboard value for display, made only of what JSON holds."""
    kind = type(value)
    if kind is str or kind is bool or value is None:
        return value
    if kind is float:
        return value if math.isfinite(value) else repr(value)
    if kind is int and abs(value) < 2**63:
        return value
    if depth and (kind is list or kind is tuple) and len(value) <= MOST_ITEMS:
        return [shown(item, depth - 1) for item in value]
    if depth and kind is dict and len(value) <= MOST_ITEMS:
        return {str(key): shown(item, depth - 1) for key, item in value.items()}
    return _BRIEF.repr(value)


_BRIEF = reprlib.Repr()
_BRIEF.maxother = 120


_shown_boards: dict[bytes, dict[str, Any]] = {}


def _shown_board(board: Mapping[str, Any]) -> dict[str, Any]:
    """Most boards are as they were a tick ago, and their bytes tell that sooner than a copy is made."""
    if not board:
        return {}
    try:
        content = marshal.dumps(board)  # type: ignore[arg-type]
    except ValueError:
        content = b""
    if not content or (copied := _shown_boards.get(content)) is None:
        if len(_shown_boards) > BOARDS_KEPT:
            _shown_boards.clear()
        copied = {str(key): shown(value) for key, value in board.items()}
        if len(content) < LARGEST_KEPT:
            _shown_boards[content] = copied
    return copied


def _guard_frame(guard: Guard, in_detail: bool) -> GuardFrame:
    body, spec, known = guard.motion.body, guard.spec, guard.memory.known
    return GuardFrame(
        (body.x, body.y),
        body.facing,
        spec.radius,
        spec.view_range,
        spec.view_angle,
        spec.near_range,
        spec.flashlight,
        body.reach,
        guard.squad,
        guard.knocked_out,
        guard.orders.names,
        guard.active,
        guard.sees.copy(),
        {name: copy.copy(seen) for name, seen in known.targets.items()},
        known.awareness.copy(),
        known.wary_until,
        copy.copy(known.clue) if known.clue else None,
        guard.route[1:],
        _detail(guard) if in_detail else None,
    )


def _intruder_frame(intruder: Intruder) -> IntruderFrame:
    return IntruderFrame(intruder.position, intruder.body.facing, intruder.spec.radius, intruder.caught)


def _detail(guard: Guard) -> Detail:
    orders = [
        TreeFrame(
            it.name,
            it.active_row(),
            _shown_board(it.blackboard),
            _shown_board(it.args),
            it.cause,
            it.priority,
        )
        for it in guard.orders
    ]
    brain = guard.root.brain
    return Detail(
        TreeFrame(brain.name, brain.active_row(), _shown_board(brain.blackboard)),
        orders,
        _shown_board(guard.blackboard),
        list(guard.memory.known.locked_doors),
    )
