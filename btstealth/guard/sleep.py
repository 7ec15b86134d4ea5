"""Passing over guards whose trees would only repeat themselves.

A guard walking to a waypoint, or facing one way, makes the same few calls every tick and gets the same
answers. When each leaf that it called has said how long its answer stands, its intents are held and its trees
are not ticked until the time is up or something wakes it. A run is the same either way.
"""

import math
from collections.abc import Iterable

from btstealth.guard.guard import Guard


def decide(guards: Iterable[Guard], tick: int, now: float) -> None:
    """Tick the brain and top order of every guard who is awake."""
    for guard in guards:
        context = guard.context
        if context.rests_until <= now:
            if guard.motion.holding:
                guard.motion.let_go(tick - 1)
            context.rests_until = math.inf
            try:
                guard.root.run()
            except BaseException:
                context.wake()
                raise
            if context.rests_until:
                _fall_asleep(guard, tick, now)


def _fall_asleep(guard: Guard, tick: int, now: float) -> None:
    motion, body = guard.motion, guard.motion.body
    moves = motion.trip is not None and motion.trip.asked == tick
    # A driven guard would be woken by the game's next move of it.
    if guard.senses.stirred or body.driven or motion.aside is not None or motion.travelling != moves:
        guard.context.wake()
    else:
        motion.hold(moves, body.look_until == tick)
        guard.context.rest_for(guard.orders.top.expires - now)
