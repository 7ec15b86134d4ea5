"""Passing over guards whose trees would only repeat themselves.

A guard walking to a waypoint, or facing one way, makes the same few calls every tick and gets the same
answers. When each leaf that it called has said how long its answer stands, its intents are held and its trees
are not ticked until the time is up or something wakes it. A run is the same either way.

A brain's condition that says nothing is still asked in every tick, while the order sleeps on.
"""

import math
from collections.abc import Iterable
from itertools import compress

import numpy as np

from btstealth.errors import HeldErrors
from btstealth.guard.guard import Guard


class Roster:
    """The guards in the order in which they decide. Sleepers are not read, which would flood the cache."""

    def __init__(self, guards: Iterable[Guard]) -> None:
        self._contexts = [guard.context for guard in guards]
        self._bells = bytearray([1]) * len(self._contexts)
        self._is_rung, self._due = np.frombuffer(self._bells, np.bool_), np.zeros(len(self._contexts))
        for seat, context in enumerate(self._contexts):
            context.bells, context.seat = self._bells, seat

    def decide(self, tick: int, now: float, held: HeldErrors) -> None:
        """Tick the brain and top order of every guard who is awake, or is woken before its turn."""
        self._is_rung |= self._due <= now
        for context in compress(self._contexts, self._bells):
            try:
                if context.rests_until <= now:
                    _tick(context.agent, tick, now)
                elif (brain := context.polled) is not None:
                    brain.tick_unobserved(brain)
                    if context.rests_until <= now:
                        context.agent.locomotion.let_go(tick - 1)
                        context.agent.orders.run()
                else:
                    self._bells[context.seat], self._due[context.seat] = 0, context.rests_until
            except BaseException as error:
                context.agent.locomotion.let_go(tick - 1)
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
    context.polled, root.is_running = None, True
    try:
        root.brain.run()
        polled, context.polled = context.polled, None
        # Ticked alone, the brain would undo the order's intents, and its observers would miss the order.
        if polled is not None and (context.observers or tick in (body.look_until, body.move_until)):
            context.wake()
        root.orders.run()
    finally:
        root.is_running = False
    if context.polled is not None:
        context.wake()
    elif context.rests_until:
        context.polled = polled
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
