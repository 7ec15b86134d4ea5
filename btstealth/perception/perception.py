"""The perception system: each tick its senses yield stimuli, and the guards that those reach take them in."""

from collections.abc import Callable, Iterable

from btstealth.actors.bodies import Bodies
from btstealth.actors.factions import Factions
from btstealth.geometry import Point
from btstealth.level import Level
from btstealth.perception.evidence import Scene
from btstealth.perception.hearing import Hearing
from btstealth.perception.lamps import Lamps
from btstealth.perception.perceiver import Perceiver
from btstealth.perception.sight import Sight
from btstealth.perception.squads import Squads
from btstealth.perception.stimuli import Sense, Stimulus
from btstealth.perception.visibility import Visibility
from btstealth.state import Saved, Stateful
from btstealth.tree import Clock


class Perception(Stateful):
    """`is_attending(row, spot)` says whether a guard's present order is about a spot."""

    lamps: Saved[Lamps]
    hearing: Saved[Hearing]
    scene: Saved[Scene]
    squads: Saved[Squads]
    # The rows of the few guards with something still on their mind. The rest cost nothing.
    attentive: Saved[list[int]]

    def __init__(
        self,
        level: Level,
        bodies: Bodies,
        factions: Factions,
        clock: Clock,
        is_attending: Callable[[int, Point], bool],
    ) -> None:
        self.perceivers: dict[int, Perceiver] = {}
        # Those of them who have each of the game's own senses.
        self.having_sense: dict[str, dict[int, Perceiver]] = {}
        self.attentive = []
        self.lamps = Lamps()
        self.visibility = Visibility(level, self.lamps)
        self.hearing = Hearing(level, bodies, clock)
        self.scene = Scene(level, bodies, self.visibility, is_attending)
        self.squads = Squads(level, bodies, self.hearing, self.perceivers)
        self.senses: list[Sense] = [Sight(bodies, factions, self.visibility), self.hearing, self.scene]

    def update(self) -> None:
        reaching: dict[int, list[Stimulus]] = {row: [] for row in self.attentive}
        for sense in self.senses:
            for row, stimulus in sense.sense():
                reaching.setdefault(row, []).append(stimulus)
        self.attentive = [row for row in sorted(reaching) if self.perceivers[row].take_in(reaching[row])]

    def add(self, perceiver: Perceiver, senses: Iterable[str]) -> None:
        self.perceivers[perceiver.actor.row] = perceiver
        for name in senses:
            self.having_sense.setdefault(name, {})[perceiver.actor.row] = perceiver

    def remove(self, row: int) -> None:
        for perceivers in (self.perceivers, *self.having_sense.values()):
            perceivers.pop(row, None)
        self.attentive = [other for other in self.attentive if other != row]
        self.hearing.forget_hearer(row)
