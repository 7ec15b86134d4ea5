"""Running ticks for a game: scheduled events before each, and the game's callbacks after it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from btstealth.collector import collect_if_nearly_due
from btstealth.commands import Command
from btstealth.errors import InputError
from btstealth.events import Event, event_type
from btstealth.validation import expect
from btstealth.world import commands
from btstealth.world.recording.attaching import attachment
from btstealth.world.simulation import Simulation

# About how many lists, dicts and the like a guard comes to hold in a busy game.
CONTAINERS_A_GUARD = 40


class Loop:
    """An exception in the game's code is held until its tick's events have all been delivered."""

    def __init__(
        self, simulation: Simulation, apply: Callable[[Command | Mapping[str, Any]], object]
    ) -> None:
        self._simulation, self._dispatcher, self._apply = simulation, simulation.dispatcher, apply
        self._tick_callbacks: dict[object, Callable[[], object]] = {}
        self._event_callbacks: dict[object, tuple[type[Event], Callable[[Any], object]]] = {}

    def on(self, kind: str | type[Event], callback: Callable[[Any], object]) -> Callable[[], None]:
        expect(callback, Callable, "a callback is a function")
        return _subscribe(
            self._event_callbacks, (event_type(kind, self._simulation.library.extensions), callback)
        )

    def on_tick(self, callback: Callable[[], object]) -> Callable[[], None]:
        expect(callback, Callable, "a callback is a function")
        return _subscribe(self._tick_callbacks, callback)

    def run(self, ticks: int, stop_at_error: bool) -> list[Event]:
        """Returns the ticks' events, and any that an exception kept an earlier call from returning."""
        if attachment:
            attachment.before_step(self._simulation)
        if ticks and not self._simulation.clock.tick:
            collect_if_nearly_due(CONTAINERS_A_GUARD * len(self._simulation.guards))
        log, held = self._simulation.events, self._dispatcher.held
        events, log.unreturned, earlier = log.unreturned, [], len(held.errors)
        for _ in range(ticks):
            events += self._tick()
            if stop_at_error and len(held.errors) > earlier:
                break
        if len(held.errors) > earlier:
            log.unreturned += events
            held.raise_first(earlier)
        return events

    def _tick(self) -> list[Event]:
        simulation, dispatcher, attempt = self._simulation, self._dispatcher, self._dispatcher.held.attempt
        for prepare in simulation.before_tick:
            prepare()
        errors, dispatcher.depth = len(dispatcher.held.errors), 1
        try:
            due = (simulation.clock.tick + 1) / simulation.settings.tick_rate + 1e-9
            while simulation.schedule and simulation.schedule[0].time <= due:
                attempt(self._play_next)
            dispatcher.ticking = True
            simulation.tick()
        finally:
            dispatcher.depth, dispatcher.ticking = 0, False
        dispatcher.breaks += len(dispatcher.held.errors) > errors
        events = simulation.events.last_tick
        for observer in tuple(simulation.after_tick):
            attempt(observer)
        dispatcher.catch_up()
        for callback in tuple(self._tick_callbacks.values()):
            attempt(callback)
        for event in events if self._event_callbacks else ():
            for kind, subscriber in tuple(self._event_callbacks.values()):
                if isinstance(event, kind):
                    attempt(subscriber, event)
        return events

    def _play_next(self) -> None:
        event = self._simulation.schedule.pop(0)
        try:
            if (command := commands.scheduled_command(self._simulation, event)) is not None:
                self._apply(command)
        except InputError as error:
            place = f"the event at time {event.time:g}"
            raise InputError(
                *(replace(it, file=self._simulation.source, place=place) for it in error.faults)
            ) from None


def _subscribe(callbacks: dict[object, Any], entry: object) -> Callable[[], None]:
    def unsubscribe() -> None:
        callbacks.pop(unsubscribe, None)

    callbacks[unsubscribe] = entry
    return unsubscribe
