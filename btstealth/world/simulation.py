"""The systems of one world, its cast, and the tick that runs them."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from btstealth.actors.bodies import Bodies
from btstealth.actors.factions import Factions
from btstealth.commands import Dispatcher
from btstealth.errors import InputError, nobody_called
from btstealth.events import EventLog, Reloaded
from btstealth.geometry import Point
from btstealth.guard.contact import Contact
from btstealth.guard.guard import Guard, Revive
from btstealth.guard.library import SavedTrees
from btstealth.guard.orders import UNCONSCIOUS
from btstealth.guard.posts import Posts
from btstealth.guard.sleep import Roster
from btstealth.guard.spec import GuardSpec
from btstealth.level import Level
from btstealth.movement.crowd import Crowd
from btstealth.movement.grid import TURN_SECONDS, Grid
from btstealth.movement.script import IntruderSpec
from btstealth.perception.hearing import Sound
from btstealth.perception.perception import Perception
from btstealth.perception.smoke import SmokeScreen
from btstealth.perception.stimuli import SenseFunction
from btstealth.state import Document, Saved, Shown, Stateful
from btstealth.storage.settings import Settings
from btstealth.tree import Clock, Library
from btstealth.world.intruder import Intruder
from btstealth.world.schedule import ScheduledEvent


class Simulation(Stateful):
    factions: Saved[Factions]
    perception: Saved[Perception]
    smoke_screen: Saved[SmokeScreen]
    crowd: Saved[Crowd]
    posts: Saved[Posts]
    events: Saved[EventLog]
    # Those of the last tick, heard or not.
    sounds: Shown[list[Sound]]
    # What the scenario has yet to make happen, soonest first.
    schedule: Saved[list[ScheduledEvent]]
    # Seconds that the game has handed over and no tick has used yet.
    unspent: Saved[float] = 0.0

    def __init__(self, level: Level, library: Library, settings: Settings) -> None:
        self.level, self.library, self.settings = level, library, settings
        self.clock = Clock(dt=1 / settings.tick_rate)
        self.dispatcher = Dispatcher()
        self.events = EventLog(library)
        self.bodies, self.factions = Bodies(), Factions((level.height, level.width))
        self.perception = Perception(level, self.bodies, self.factions, self.clock, self._is_attending)
        self.smoke_screen = SmokeScreen(level)
        directions = {"grid4": 4, "grid8": 8}.get(settings.movement)
        grid = Grid(directions, math.ceil(settings.tick_rate * TURN_SECONDS)) if directions else None
        self.crowd = Crowd(level, self.bodies, self.clock, grid)
        self.contact = Contact(level, self.bodies, self.crowd, self._put_out, self._bring_round)
        self.posts = Posts(self.perception.scene)
        self.guards: dict[str, Guard] = {}
        self._roster: Roster | None = None
        self.intruders: dict[str, Intruder] = {}
        self.sounds, self.schedule = [], []
        self.level_version = level.version
        # The scenario file that it was loaded from, if any.
        self.source: Path | None = None
        # For recorders, which are called on either side of a tick, before any of the game's code.
        self.before_tick: list[Callable[[], object]] = []
        self.after_tick: list[Callable[[], object]] = []

    def tick(self) -> None:
        """An exception in a node is held by the dispatcher, so that a tick always runs to its end."""
        clock, hearing = self.clock, self.perception.hearing
        clock.tick += 1
        clock.now = clock.tick / self.settings.tick_rate
        self._adjust_to_level()
        self.smoke_screen.thin(clock.now)
        self.crowd.move_intruders()
        for intruder in self.intruders.values():
            intruder.tread()
        if clock.tick % round(self.settings.tick_rate) == 0:
            self.posts.review(self.guards.values())
        self.perception.update()
        self._roster = self._roster or Roster(self.guards.values())
        self._roster.decide(clock.tick, clock.now, self.dispatcher.held)
        self.crowd.move_guards()
        self.contact.complete()
        # Again, for those whom a locked door has just turned back.
        self.crowd.plan_routes()
        self.sounds, hearing.made = hearing.made, []
        self.events.end_tick()

    def guard(self, name: str) -> Guard:
        if not isinstance(name, str) or name not in self.guards:
            raise InputError(nobody_called(name, "guard", self.guards))
        return self.guards[name]

    def intruder(self, name: str) -> Intruder:
        if not isinstance(name, str) or name not in self.intruders:
            raise InputError(nobody_called(name, "intruder", self.intruders))
        return self.intruders[name]

    def sense_functions(self) -> dict[str, SenseFunction]:
        """Those of the game's own that some guard has."""
        having = self.perception.having_sense
        extensions = self.library.extensions if having else ()
        return {it.name: it for it in extensions if isinstance(it, SenseFunction) and having.get(it.name)}

    def enrol_guard(self, name: str, spec: GuardSpec, row: int | None = None) -> Guard:
        """Add a guard who has no orders yet."""
        self.factions.number(spec.faction)  # there may be too many
        guard = self.guards[name] = Guard(
            name,
            spec,
            row,
            seed=self.settings.seed,
            clock=self.clock,
            library=self.library,
            crowd=self.crowd,
            perception=self.perception,
            contact=self.contact,
            events=self.events,
            dispatcher=self.dispatcher,
        )
        self._roster = None
        self.library.compile_ahead(spec.brain, UNCONSCIOUS, "return", "stand")
        self.factions.enlist(guard.locomotion, spec.faction, spec.faction)
        return guard

    def enrol_intruder(self, name: str, spec: IntruderSpec, row: int | None = None) -> Intruder:
        self.factions.number(spec.faction)
        actor = self.crowd.add_intruder(
            name, spec, row, self.perception.hearing, partial(self.events.emit, None)
        )
        intruder = self.intruders[name] = Intruder(actor, spec, self.perception, self.dispatcher)
        return intruder

    def dismiss(self, name: str) -> None:
        row = self.bodies.named[name].row
        self.intruders.pop(name, None)
        if guard := self.guards.pop(name, None):
            self._roster = None
            guard.root.dispose(self.dispatcher.held)
            self.perception.remove(row)
        self.crowd.remove(row)

    def reload(self) -> bool:
        """Hot reload: move every guard to the trees as their files now are, or none of them."""
        library = self.library
        old = library.trees, library.nodes
        library.sources = [source for source in library.sources if not isinstance(source, SavedTrees)]
        try:
            if not library.reload():
                return False
            for guard in self.guards.values():
                guard.root.check_reload(library)
        except InputError as error:
            library.trees, library.nodes = old
            self.events.emit(None, Reloaded, f"kept the old trees: {error}", ok=False)
            self.dispatcher.note_break()
            return False
        self.move_to(library)
        return True

    def move_to(self, library: Library) -> None:
        """Put every guard on a library's trees, which are known to fit."""
        self.library = self.events.library = library
        with self.dispatcher.beyond_replay():
            for guard in list(self.guards.values()):
                guard.root.reload(library, self.dispatcher.held)
            self.events.emit(None, Reloaded, "reloaded the trees", ok=True)

    def capture(self) -> Document:
        self.dispatcher.check_idle("saved, forked or recorded")
        return super().capture() | {
            "settings": self.settings,
            "sense_functions": list(self.sense_functions()),
            "tick": self.clock.tick,
            "level_changed": self.level_version != self.level.version,
            "guards": [guard.capture() for guard in self.guards.values()],
            "intruders": [intruder.capture() for intruder in self.intruders.values()],
            "bodies": self.bodies.capture(),
        }

    def restore(self, state: Document) -> None:
        super().restore(state)
        self.clock.tick = int(state["tick"])
        self.clock.now = self.clock.tick / self.settings.tick_rate
        self.level_version -= bool(state["level_changed"])
        for it in state["guards"]:
            self.enrol_guard(str(it["name"]), msgspec.convert(it["spec"], GuardSpec), it["row"])
        for it in state["intruders"]:
            self.enrol_intruder(str(it["name"]), msgspec.convert(it["spec"], IntruderSpec), it["row"])
        self.bodies.restore(state["bodies"])
        characters: list[Stateful] = [*self.guards.values(), *self.intruders.values()]
        for character, saved in zip(characters, state["guards"] + state["intruders"], strict=True):
            character.restore(saved)
        for name in sorted({*state.get("sense_functions", ())} - self.sense_functions().keys()):
            raise InputError(f"it needs the sense {name!r}; pass its Python in `trees`")
        wanted = {*self.perception.attentive, *self.crowd.queue.rows}
        if not (
            wanted <= self.crowd.guards.keys() and self.crowd.waiting.keys() <= self.bodies.actors.keys()
        ):
            raise ValueError("it names a character who is not there")

    def _put_out(self, name: str) -> None:
        if name in self.guards:
            self.guards[name].orders.give(UNCONSCIOUS, {}, "caught", force=True)

    def _bring_round(self, name: str) -> bool:
        return Revive(name).perform(self.guards[name])

    def _is_attending(self, row: int, spot: Point) -> bool:
        actor = self.crowd.guards.get(row)
        return actor is not None and self.guards[actor.name].orders.concerns(spot)

    def _adjust_to_level(self) -> None:
        if self.level_version != self.level.version:
            self.level_version = self.level.version
            for name, guard in self.guards.items():
                guard.locomotion.get_out_of_walls()
                guard.locomotion.replan()
                if guard.knocked_out:
                    self.perception.scene.move_body(name, guard.position)
