"""Passing over guards whose trees would only repeat themselves.

A guard walking to a waypoint, or facing one way, makes the same few calls every tick and gets the same
answers. When each leaf that it called has said how long its answer stands, its intents are held and its trees
are not ticked until the time is up or something wakes it. A run is the same either way.
"""

import math
from collections.abc import Iterable

from btstealth.errors import HeldErrors
from btstealth.guard.guard import Guard


def decide(guards: Iterable[Guard], tick: int, now: float, held: HeldErrors) -> None:
    """Tick the brain and top order of every guard who is awake."""
    for guard in guards:
        context = guard.context
        if context.rests_until <= now:
            if guard.locomotion.holding:
                guard.locomotion.let_go(tick - 1)
            context.rests_until = math.inf
            try:
                guard.root.run()
            except BaseException as error:
                context.wake()
                if not isinstance(error, Exception):
                    raise
                held.errors.append(error)
            if context.rests_until:
                _fall_asleep(guard, tick, now)


def _fall_asleep(guard: Guard, tick: int, now: float) -> None:
    legs, body = guard.locomotion, guard.locomotion.body
    moves = legs.trip is not None and legs.trip.asked == tick
    nudged, guard.root.was_nudged = guard.root.was_nudged, False
    walks_unasked = not moves and (legs.travelling or legs.aside is not None)
    # A driven guard would be woken by the game's next move of it.
    if guard.perceiver.has_stimulus or body.driven or nudged or walks_unasked:
        guard.context.wake()
    else:
        legs.hold(moves, body.look_until == tick)
        guard.context.rest_for(guard.orders.top.expires - now)
