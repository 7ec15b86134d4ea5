"""Passing over guards whose trees would only repeat themselves.

A guard walking to a waypoint, or facing one way, makes the same few calls every tick and gets the same
answers. When each leaf that it called has said how long its answer stands, its intents are held and its trees
are not ticked until the time is up or something wakes it. A run is the same either way.

A brain's condition that says nothing is still asked in every tick, while the order sleeps on.
"""

import math
from collections.abc import Iterable

from btstealth.errors import HeldErrors
from btstealth.guard.guard import Guard


def decide(guards: Iterable[Guard], tick: int, now: float, held: HeldErrors) -> None:
    """Tick the brain and top order of every guard who is awake."""
    for guard in guards:
        context = guard.context
        try:
            if context.rests_until <= now:
                _tick(guard, tick, now)
            elif context.polls:
                guard.root.brain.run()
                if context.rests_until <= now:
                    guard.locomotion.let_go(tick - 1)
                    guard.root.orders.run()
        except BaseException as error:
            guard.locomotion.let_go(tick - 1)
            if not isinstance(error, Exception):
                raise
            held.errors.append(error)


def _tick(guard: Guard, tick: int, now: float) -> None:
    context, legs, root = guard.context, guard.locomotion, guard.root
    if legs.holding:
        legs.let_go(tick - 1)
    body = legs.body
    # A driven guard would be woken by the game's next move of it.
    context.rests_until = 0.0 if guard.perceiver.has_stimulus or body.driven else math.inf
    context.polls, root.is_running = False, True
    try:
        root.brain.run()
        brain_polls, context.polls = context.polls, False
        # Ticked alone, the brain would undo the order's intents, and its observers would miss the order.
        if brain_polls and (context.observers or tick in (body.look_until, body.move_until)):
            context.wake()
        root.orders.run()
    finally:
        root.is_running = False
    if context.polls:
        context.wake()
    elif context.rests_until:
        context.polls = brain_polls
        _fall_asleep(guard, tick, now)


def _fall_asleep(guard: Guard, tick: int, now: float) -> None:
    legs, body = guard.locomotion, guard.locomotion.body
    moves = legs.trip is not None and legs.trip.asked == tick
    nudged, guard.root.was_nudged = guard.root.was_nudged, False
    walks_unasked = not moves and (legs.travelling or legs.aside is not None)
    if nudged or walks_unasked:
        guard.context.wake()
    else:
        legs.hold(moves, body.look_until == tick)
        guard.context.rest_for(guard.orders.top.expires - now)
