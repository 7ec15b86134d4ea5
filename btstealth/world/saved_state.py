"""All of a world's changing state as plain data, and a world rebuilt from it.

Saves, forks and the keyframes of recordings are all this one mechanism. Fields added later need defaults,
so that earlier saves still open.
"""

from typing import Any

import msgspec
from msgspec import Struct

from btstealth.actors.profile import GuardSpec
from btstealth.errors import InputError
from btstealth.events import event_from_dict
from btstealth.geometry import Point
from btstealth.guard.guard import Guard
from btstealth.guard.orders import Order
from btstealth.level import Level
from btstealth.movement.giving_way import Aside, Jam
from btstealth.movement.locomotion import Pace, Result, Trip
from btstealth.movement.path_follower import Course, Walker
from btstealth.perception.evidence import Scene
from btstealth.perception.hearing import Noise
from btstealth.perception.lamps import Lamp
from btstealth.perception.memory import Knowledge
from btstealth.tree import Blackboard, Library, UnsaveableError, from_plain, to_plain
from btstealth.world.intruder import Intruder, Progress
from btstealth.world.specs import Cue, IntruderSpec, Settings
from btstealth.world.world import World


class WalkerState(Struct):
    name: str
    row: int
    body: dict[str, float | int]
    course: Course


class OrderState(Struct):
    name: str
    args: Any
    cause: str
    priority: int
    expires: float
    left_off: list[Point]
    tree: dict[str, Any]


class GuardState(Struct, omit_defaults=True):
    walker: WalkerState
    spec: GuardSpec
    blackboard: dict[str, Any]
    random: int
    known: Knowledge
    sees: list[str]
    trip: Trip | None
    result: Result | None
    pace: Pace
    jam: Jam | None
    aside: Aside | None
    brain: dict[str, Any]
    orders: list[OrderState]
    cooling: Any
    last_refusal: str


class IntruderState(Struct):
    walker: WalkerState
    spec: IntruderSpec
    progress: Progress


class WorldState(Struct, omit_defaults=True):
    """Everything but the level and the trees' definitions."""

    settings: Settings
    tick: int
    unspent: float
    level_changed: bool
    guards: list[GuardState]
    intruders: list[IntruderState]
    squad_boards: dict[str, dict[str, Any]]
    cues: list[Cue]
    noises: list[Noise]
    lamps: list[Lamp]
    scene: Scene
    route_queue: list[int]
    route_debt: float
    waiting: list[int]
    attentive: list[int]
    last_events: list[dict[str, Any]]
    pending_events: list[dict[str, Any]]


_decoder = msgspec.msgpack.Decoder(WorldState)


def capture(world: World) -> bytes:
    """The world's state between two ticks, as MessagePack."""
    stage = world.stage
    if stage.ticking:
        raise RuntimeError("a world is saved between ticks, not from inside a node")
    state = WorldState(
        settings=world.settings,
        tick=world.tick,
        unspent=world.unspent,
        level_changed=world.level_version != world.level.version,
        guards=[_guard_state(guard) for guard in world.guards.values()],
        intruders=[IntruderState(_walker_state(it), it.spec, it.progress) for it in world.intruders.values()],
        squad_boards={
            name: _plain_board(board, f"squad {name!r}") for name, board in stage.squad_boards.items()
        },
        cues=world.cues,
        noises=stage.noises,
        lamps=list(stage.lamps.values()),
        scene=msgspec.structs.replace(stage.scene, meant_open=sorted(stage.scene.meant_open)),
        route_queue=list(stage.planner.queue),
        route_debt=stage.planner.debt,
        waiting=list(stage.waiting),
        attentive=list(stage.attentive),
        last_events=[event.to_dict() for event in world.events],
        pending_events=[event.to_dict() for event in stage.events],
    )
    try:
        return msgspec.msgpack.encode(state)
    except UnicodeEncodeError as error:
        raise UnsaveableError(f"the text {error.object[:60]!r} is not valid Unicode") from None


def rebuild(data: bytes, level: Level, library: Library) -> World:
    """The world that `capture` was given. It takes `level`, which must be as it was then, for its own."""
    try:
        return _rebuild(_decoder.decode(data), level, library)
    except InputError:
        raise
    except (
        msgspec.MsgspecError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RecursionError,
    ) as error:
        raise InputError(f"the saved state is damaged: {error}") from None


def _rebuild(state: WorldState, level: Level, library: Library) -> World:
    world = World(level, trees=library, **msgspec.structs.asdict(state.settings))
    stage, owners = world.stage, world.bodies.owners
    stage.clock.tick, stage.clock.now = state.tick, state.tick / state.settings.tick_rate
    world.unspent, world.cues, stage.noises = state.unspent, state.cues, state.noises
    stage.scene = state.scene
    for lamp in state.lamps:
        stage.lamps.put(lamp)
    world.level_version -= state.level_changed
    for name, board in state.squad_boards.items():
        stage.squad_boards[name] = Blackboard({key: from_plain(value) for key, value in board.items()})
    for saved in state.guards:
        world.guards[saved.walker.name] = _restore_guard(world, saved)
    for held in state.intruders:
        name = held.walker.name
        intruder = world.intruders[name] = Intruder(stage, name, held.spec, held.walker.row)
        intruder.progress = held.progress
        _restore_walker(intruder, held.walker)
    stage.planner.queue = {row: owners[row] for row in state.route_queue}
    stage.planner.debt = state.route_debt
    stage.waiting = {row: owners[row] for row in state.waiting}
    stage.attentive = {row: owners[row].guard.senses for row in state.attentive}
    world.events = [event_from_dict(fields) for fields in state.last_events]
    stage.events = [event_from_dict(fields) for fields in state.pending_events]
    return world


def _plain_board(board: dict[str, Any], owner: str) -> dict[str, Any]:
    plain = {}
    for key, value in board.items():
        try:
            if not isinstance(key, str):
                raise UnsaveableError("a blackboard's keys are text")
            plain[key] = to_plain(value)
        except UnsaveableError as error:
            raise UnsaveableError(f"{owner}, blackboard key {key!r}: {error}") from None
    return plain


def _walker_state(walker: Walker) -> WalkerState:
    table = walker.stage.bodies.table
    body = dict(zip(table.dtype.names or (), table.item(walker.row), strict=True))
    return WalkerState(walker.name, walker.row, body, walker.course)


def _restore_walker(walker: Walker, state: WalkerState) -> None:
    for field in walker.stage.bodies.table.dtype.names or ():
        if field in state.body:
            setattr(walker.body, field, state.body[field])
    walker.course = state.course
    walker.check_course()
    walker.feed()


def _guard_state(guard: Guard) -> GuardState:
    motion = guard.motion
    motion.let_go(motion.clock.tick)
    orders = [
        OrderState(it.name, to_plain(it.args), it.cause, it.priority, it.expires, it.left_off, it.capture())
        for it in guard.orders
    ]
    return GuardState(
        walker=_walker_state(motion),
        spec=guard.spec,
        blackboard=_plain_board(guard.blackboard, f"guard {guard.name!r}"),
        random=guard.random.state,
        known=guard.memory.known,
        sees=guard.sees,
        trip=motion.trip,
        result=motion.result,
        pace=motion.pace,
        jam=motion.jam,
        aside=motion.aside,
        brain=guard.root.brain.capture(),
        orders=orders,
        cooling=to_plain(guard.orders.cooling),
        last_refusal=guard.orders.last_refusal,
    )


def _restore_guard(world: World, state: GuardState) -> Guard:
    guard = Guard(world.stage, state.walker.name, state.spec, state.walker.row)
    motion = guard.motion
    _restore_walker(motion, state.walker)
    guard.blackboard.update({key: from_plain(value) for key, value in state.blackboard.items()})
    guard.random.state, guard.memory.known, guard.senses.sees = state.random, state.known, state.sees
    motion.trip, motion.result, motion.pace = state.trip, state.result, state.pace
    motion.jam = state.jam
    motion.stand_aside(state.aside)
    guard.root.brain.restore(state.brain)
    for saved in state.orders:
        tree = world.library.tree(saved.name)
        order = Order(tree, guard.context, tree.check_args(from_plain(saved.args)), saved.cause)
        order.priority, order.expires, order.left_off = saved.priority, saved.expires, saved.left_off
        order.restore(saved.tree)
        guard.orders.attach(order)
    if not state.orders:
        raise ValueError(f"{guard.name} has no orders")
    guard.orders.cooling, guard.orders.last_refusal = from_plain(state.cooling), state.last_refusal
    return guard
