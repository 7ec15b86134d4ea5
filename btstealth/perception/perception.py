"""The perception system: each tick its senses yield stimuli, and the guards that those reach take them in."""

from collections.abc import Callable, Iterable

import numpy as np

from btstealth.actors.bodies import Bodies
from btstealth.actors.factions import Factions
from btstealth.collector import collector_paused
from btstealth.geometry import Point
from btstealth.level import Level, tile_at
from btstealth.perception.belief.ground import Charts
from btstealth.perception.emitters import Emitters
from btstealth.perception.evidence import Scene, onlookers
from btstealth.perception.hearing import Hearing
from btstealth.perception.lamps import Lamp, Lamps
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
    emitters: Saved[Emitters]
    # Stimuli for single guards, by row, that arrive in the next tick.
    posted: Saved[list[tuple[int, Stimulus]]]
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
        self.attentive, self.posted = [], []
        self._bodies, self.factions, self.is_attending = bodies, factions, is_attending
        self.lamps, self.charts = Lamps(), Charts(level)
        self.visibility = Visibility(level, self.lamps)
        self.hearing = Hearing(level, bodies, clock)
        self.scene = Scene(level, bodies, self.visibility, is_attending)
        self.squads = Squads(level, bodies, self.hearing, self.perceivers)
        self.emitters = Emitters(self.visibility, self.hearing, clock, self.having_sense)
        self.senses: list[Sense] = [
            Sight(bodies, factions, self.visibility),
            self.hearing,
            self.scene,
            self.emitters,
            self,
        ]

    def update(self) -> None:
        if self.attentive:
            # A collection in the midst of a crowd's stimuli would count them all towards a full one.
            with collector_paused():
                self._deliver()
        else:
            self._deliver()

    def _deliver(self) -> None:
        reaching: dict[int, list[Stimulus]] = {row: [] for row in self.attentive} if self.attentive else {}
        for sense in self.senses:
            for row, stimulus in sense.sense():
                reaching.setdefault(row, []).append(stimulus)
        if reaching:
            self.attentive = [row for row in sorted(reaching) if self.perceivers[row].take_in(reaching[row])]

    def post(self, name: str, stimulus: Stimulus) -> None:
        if (row := self._bodies.named[name].row) in self.perceivers:
            self.posted.append((row, stimulus))

    def sense(self) -> list[tuple[int, Stimulus]]:
        posted, self.posted = self.posted, []
        return posted

    def put_lamp(self, lamp: Lamp) -> None:
        """The nearest guard who was looking notices one go out."""
        before = self.lamps.by_tile.get(tile_at(lamp.at))
        if before is not None and before.on and not lamp.on:
            xs, ys = np.array([lamp.at]).T.copy()
            views = onlookers(self._bodies.table, self.visibility.optics(), xs, ys)
            if near := [(far, row) for row, _, _, far in views if not self._bodies.actors[row].body.fixed]:
                self.posted.append((min(near)[1], Stimulus("lamp_out", lamp.at, what="a lamp going out")))
        self.lamps.put(lamp)

    def note_disguise(self, name: str) -> None:
        """Those who watch a disguise go on are not fooled by it."""
        for row in self.attentive:
            perceiver = self.perceivers[row]
            if (view := perceiver.views.get(name)) and (view.seen or view.clarity):
                perceiver.memory.unmask(name)

    def add(self, perceiver: Perceiver, senses: Iterable[str]) -> None:
        self.perceivers[perceiver.actor.row] = perceiver
        for name in senses:
            self.having_sense.setdefault(name, {})[perceiver.actor.row] = perceiver

    def remove(self, row: int) -> None:
        for perceivers in (self.perceivers, *self.having_sense.values()):
            perceivers.pop(row, None)
        self.attentive = [other for other in self.attentive if other != row]
        self.posted = [entry for entry in self.posted if entry[0] != row]
        self.hearing.forget_hearer(row)
