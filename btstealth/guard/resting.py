"""Passing over guards whose trees would only repeat themselves.

A guard walking to a waypoint, or facing one way, makes the same few calls every tick and gets the same
answers. When each of those calls is one whose answer is known to stand, its intents are held and its trees
are not ticked until the time is up or something wakes it. A run is the same either way.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from btstealth.guard.guard import Guard
from btstealth.guard.nodes import moving, noticing, sensing
from btstealth.tree import RUNNING, SUCCESS, basics

# Waking a tick early is harmless, so rounding is made to err that way.
_EARLY = 1e-6


class Stands(NamedTuple):
    """For how many seconds a leaf will answer as it just did, and which intents it would keep stating."""

    seconds: float
    moves: bool = False
    looks: bool = False


_FOR_GOOD, _WALKING, _FACING = Stands(math.inf), Stands(math.inf, moves=True), Stands(math.inf, looks=True)


def decide(guards: Iterable[Guard], tick: int, now: float) -> None:
    """Tick the brain and top order of every guard who is not at rest."""
    for guard in guards:
        if guard.context.rests_until <= now:
            if guard.motion.holding:
                guard.motion.let_go(tick - 1)
            mind = guard.root
            mind.run()
            if (
                mind.restless is not mind.brain.routine
                and mind.restless is not mind.orders.current_child.routine
            ):
                _try_to_rest(guard, now)


def _try_to_rest(guard: Guard, now: float) -> None:
    order, motion = guard.orders.children[-1], guard.motion
    seconds, moves, looks = order.expires - now, False, False
    # A driven guard would be woken by the game's next move of it.
    if guard.senses.stirred or motion.body.driven:
        return
    for routine in (guard.root.brain.routine, order.routine):
        if routine is None:
            return
        for _, answer, node in routine:
            if node is None or (rule := _RULES.get(node.blueprint.kind.source)) is None or node.is_stale():
                guard.root.restless = routine
                return
            if (stands := rule(guard, node, answer)) is None:
                return
            seconds, moves, looks = min(seconds, stands.seconds), moves or stands.moves, looks or stands.looks
    motion.hold(moves, looks)
    guard.context.rests_until = now + seconds - _EARLY


def _while_nothing_is_sensed(guard: Guard, node: Any, answer: Any) -> Stands | None:
    return None if answer else _FOR_GOOD


def _idle(guard: Guard, node: Any, answer: Any) -> Stands:
    return _FOR_GOOD


def _wait(guard: Guard, node: Any, answer: Any) -> Stands:
    wait = node.leaf
    return Stands(wait.started + wait.seconds - wait.now)


def _move_to(guard: Guard, node: Any, answer: Any) -> Stands | None:
    leaf, motion = node.leaf, guard.motion
    if leaf.within:
        return None
    if not motion.travelling:
        stays = answer is SUCCESS and motion.aside is None and motion.is_at(leaf.to)
        return _FOR_GOOD if stays else None
    trip = motion.trip
    return _WALKING if answer is RUNNING and trip and (trip.goal, trip.run) == (leaf.to, leaf.run) else None


def _keep_facing(guard: Guard, node: Any, answer: Any) -> Stands | None:
    angle = node.arguments["angle"]
    return _FOR_GOOD if angle is None else _FACING if guard.motion.is_asked_to_face(angle) else None


def _look_around(guard: Guard, node: Any, answer: Any) -> Stands | None:
    angle, seconds = node.leaf.glance()
    return Stands(seconds, looks=True) if guard.motion.is_asked_to_face(angle) else None


# By the exact function or class, since a subclass may do more in its step.
_RULES: dict[Any, Callable[[Guard, Any, Any], Stands | None]] = {
    noticing.senses_anything.function: _while_nothing_is_sensed,
    sensing.notices_at_once.function: _while_nothing_is_sensed,
    basics.idle.function: _idle,
    basics.Wait: _wait,
    moving.MoveTo: _move_to,
    moving.keep_facing.function: _keep_facing,
    moving.LookAround: _look_around,
}
