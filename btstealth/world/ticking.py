"""One tick: inputs, then senses, then every guard's brain and top order, then movement."""

from __future__ import annotations

from typing import TYPE_CHECKING

from btstealth.actors.bodies import GUARD, INTRUDER
from btstealth.errors import Fault, InputError
from btstealth.guard import sleep
from btstealth.guard.stage import Stage
from btstealth.movement.path_follower import Walker
from btstealth.movement.steering import move_bodies
from btstealth.perception import hearing
from btstealth.perception.evidence import show_evidence
from btstealth.perception.visibility import scan
from btstealth.world.specs import Cue

if TYPE_CHECKING:
    from btstealth.world.world import World


def tick(world: World) -> None:
    stage, clock = world.stage, world.stage.clock
    now = (clock.tick + 1) / world.settings.tick_rate
    stage.cueing = True
    try:
        while world.cues and world.cues[0].time <= now + 1e-9:
            cue = world.cues.pop(0)
            try:
                _play(world, cue)
            except InputError as error:
                place = f"the event at time {cue.time:g}"
                raise InputError(
                    *(Fault(it.cause, world.source, place=place) for it in error.faults)
                ) from None
    finally:
        stage.cueing = False
    clock.tick, clock.now, stage.ticking = clock.tick + 1, now, True
    try:
        if world.level_version != world.level.version:
            _adjust_to_level(world)
        _move_intruders(world)
        _sense(world)
        sleep.decide(world.guards.values(), clock.tick, now)
        stage.planner.pay_off(clock.dt)
        stage.planner.serve(clock.dt)
        for walker in list(stage.waiting.values()):
            if not walker.poll():
                del stage.waiting[walker.row]
        _move(stage, GUARD)
        for senses, target in stage.reaching:
            senses.catch(target)
        # Again, for those whom a locked door has just turned back.
        stage.planner.serve(clock.dt)
    finally:
        stage.reaching.clear()
        stage.ticking = False


def _play(world: World, cue: Cue) -> None:
    if cue.noise:
        world.noise(cue.noise.at, cue.noise.radius)
    elif lamp := cue.lamp_on or cue.lamp_off:
        world.switch_lamp(lamp, on=cue.lamp_on is not None)
    elif cue.knock_out in world.guards:
        world.knock_out(cue.knock_out)
    elif cue.input:
        world.apply(cue.input)
    for action in ("lock", "unlock", "open", "close"):
        # The game may have knocked the door down since the scenario was written.
        if (door := getattr(cue, action)) in world.level.doors:
            getattr(world, action)(door)


def _adjust_to_level(world: World) -> None:
    world.level_version = world.level.version
    for guard in world.guards.values():
        guard.motion.get_out_of_walls()
        guard.motion.replan()


def _move_intruders(world: World) -> None:
    moving = [intruder.act() for intruder in world.intruders.values()]
    if any(moving):
        _move(world.stage, INTRUDER)


def _move(stage: Stage, kind: int) -> None:
    bodies, level, clock = stage.bodies, stage.level, stage.clock
    rows = move_bodies(
        bodies.table, bodies.waypoints, level.solid, level.walkable, kind, clock.tick, clock.dt
    )
    # Jams are settled last, once it is known who has arrived.
    for row in sorted(rows.tolist(), key=lambda row: bodies.owners[row].body.signal):
        bodies.owners[row].on_signal()


def _sense(world: World) -> None:
    stage, owners = world.stage, world.bodies.owners
    views: dict[int, list[tuple[Walker, int, float]]] = {}
    for row, target, view, clarity in scan(stage.bodies.table, *stage.optics(), stage.clock.dt):
        views.setdefault(row, []).append((owners[target], view, clarity))
        stage.attentive[row] = owners[row].guard.senses
    for row in sorted(stage.attentive):
        if not stage.attentive[row].perceive(views.get(row, ())):
            del stage.attentive[row]
    for intruder in world.intruders.values():
        intruder.tread()
    if stage.noises:
        hearing.spread_noises(stage)
    show_evidence(stage)
