"""Running the senses that a game has written as functions."""

from collections.abc import Iterator

from msgspec.structs import replace

from btstealth.geometry import as_point
from btstealth.perception.stimuli import Stimulus
from btstealth.validation import amount, expect
from btstealth.world.simulation import Simulation


class GameSenses:
    """`world` is what each function is given after its guard."""

    def __init__(self, simulation: Simulation, world: object) -> None:
        self._simulation, self._world = simulation, world

    def sense(self) -> Iterator[tuple[int, Stimulus]]:
        if not (simulation := self._simulation).perception.having_sense:
            return
        for name, function in simulation.sense_functions().items():
            for row, perceiver in list(simulation.perception.having_sense[name].items()):
                guard = simulation.guards[perceiver.actor.name]
                try:
                    found = [] if guard.knocked_out else [*map(_checked, function(guard, self._world))]
                except Exception as error:
                    error.add_note(
                        f"In the sense {name!r} of guard {guard.name!r}, tick {simulation.clock.tick}."
                    )
                    simulation.dispatcher.held.errors.append(error)
                else:
                    yield from ((row, stimulus) for stimulus in found)


def _checked(stimulus: Stimulus) -> Stimulus:
    expect(stimulus, Stimulus, "a sense yields a Stimulus")
    expect(stimulus.kind, str, "a stimulus's kind is text")
    return replace(
        stimulus,
        at=as_point(stimulus.at),
        strength=amount(stimulus.strength, "strength"),
        priority=int(stimulus.priority),
    )
