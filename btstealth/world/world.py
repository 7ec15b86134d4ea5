"""A world as the game sees it: time passing, events to subscribe to, and methods that give commands."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar, overload

from btstealth.actors.factions import GUARDS, Zone
from btstealth.actors.profile import Difficulty
from btstealth.commands import CharacterCommand, Command
from btstealth.errors import InputError, Strict
from btstealth.events import Event
from btstealth.files import write_file
from btstealth.geometry import Point, as_point
from btstealth.guard.guard import Guard, KnockOut, Revive, TuneGuard
from btstealth.guard.library import guard_library
from btstealth.level import Cell, Level, Position, tile_at
from btstealth.perception.alarms import AlarmPanel, AlertLevel
from btstealth.perception.emitters import Emitter, StimulusSpec, Travels
from btstealth.perception.evidence import EMPTY_POST, Evidence
from btstealth.perception.lamps import LAMP_RADIUS, Lamp
from btstealth.state import Document
from btstealth.storage import saves
from btstealth.storage.settings import Movement, Settings
from btstealth.tree import Library, Source
from btstealth.validation import amount, as_flag, as_list, as_path, as_text, convert, expect, raise_any
from btstealth.world import checks, commands, showing
from btstealth.world.game_senses import GameSenses
from btstealth.world.intruder import Intruder
from btstealth.world.jit_warmup import warm_up
from btstealth.world.loop import Loop
from btstealth.world.recording.recorder import Recorder
from btstealth.world.simulation import Simulation

EventType = TypeVar("EventType", bound=Event)


class World(Strict):
    """A level with its guards, intruders and clock. Call `update(dt)` in each frame of your game.

    `World(level)` starts with nobody in it; `btstealth.load` makes one from a scenario or a map. `trees` adds
    your own trees and nodes. `seconds` is how long tools such as the debugger run it. `guards` and
    `intruders` map names to characters.
    """

    def __init__(
        self,
        level: Level,
        *,
        trees: Library | Source | Iterable[Source] = (),
        seed: int = 0,
        tick_rate: float = 30,
        seconds: float = 30,
        difficulty: Difficulty = "normal",
        movement: Movement = "free",
    ) -> None:
        expect(level, Level, "a world is made from a Level, such as load_level gives")
        settings = {"seed": seed, "tick_rate": tick_rate, "seconds": seconds, "difficulty": difficulty}
        library = trees if isinstance(trees, Library) else guard_library(trees)
        self.level, self.settings = level, convert(settings | {"movement": movement}, Settings)
        self.simulation = simulation = Simulation(level, library, self.settings)
        self.guards: Mapping[str, Guard] = MappingProxyType(simulation.guards)
        self.intruders: Mapping[str, Intruder] = MappingProxyType(simulation.intruders)
        self._dispatcher = dispatcher = simulation.dispatcher
        self._max_catch_up = 1.0
        self._loop = Loop(simulation, self.apply)
        simulation.perception.senses.append(GameSenses(simulation, self))
        level.subscribe(lambda change: dispatcher.note(commands.ChangeLevel(change)))
        level.when_idle = dispatcher.when_idle
        warm_up()
        self._sealed = True

    @property
    def tick(self) -> int:
        """The number of ticks that have run."""
        return self.simulation.clock.tick

    @property
    def time(self) -> float:
        """Game time, in seconds."""
        return self.simulation.clock.now

    @property
    def library(self) -> Library:
        """The nodes and trees that this world can use."""
        return self.simulation.library

    @property
    def source(self) -> Path | None:
        """The scenario file that the world was loaded from, if any."""
        return self.simulation.source

    @property
    def events(self) -> list[Event]:
        """The last tick's events."""
        return self.simulation.events.last_tick

    @property
    def sounds(self) -> list[tuple[Point, float, str]]:
        """The sounds made in the last tick, heard or not, as (position, radius, description)."""
        return [(sound.at, sound.radius, sound.what) for sound in self.simulation.sounds]

    @property
    def evidence(self) -> list[Evidence]:
        """The evidence that no guard has dealt with yet."""
        return [copy.copy(it) for it in self.simulation.perception.scene.evidence if it.what != EMPTY_POST]

    @property
    def lamps(self) -> Mapping[Cell, Lamp]:
        """The lamps, by tile."""
        return MappingProxyType(self.simulation.perception.lamps.by_tile)

    @property
    def zones(self) -> Mapping[str, Zone]:
        """The restricted zones, by name."""
        return MappingProxyType(self.simulation.factions.zones)

    @property
    def alarm_panels(self) -> list[AlarmPanel]:
        """The alarm panels, working or not."""
        return list(self.simulation.perception.squads.panels.alarm_panels)

    @property
    def stimuli(self) -> list[Emitter]:
        """The stimuli that were added and the marks of scent trails, oldest first."""
        return list(self.simulation.perception.emitters.stimuli)

    @property
    def blend(self) -> float:
        """How far the game's time is into the next tick, from 0 to 1: pass it to `drawn_at`."""
        return min(1.0, max(0.0, self.simulation.unspent * self.settings.tick_rate))

    @property
    def max_catch_up(self) -> float:
        """The most game time that one `update` makes up, so that a long pause is not a long freeze."""
        return self._max_catch_up

    @max_catch_up.setter
    def max_catch_up(self, seconds: float) -> None:
        self._max_catch_up = (
            math.inf
            if isinstance(seconds, float) and seconds == math.inf
            else amount(seconds, "max_catch_up")
        )

    def ticks_in(self, seconds: float) -> int:
        """How many ticks it takes to cover a length of game time."""
        return math.ceil(amount(seconds, "seconds") * self.settings.tick_rate - 1e-6)

    def guard(self, name: str) -> Guard:
        """As `guards[name]`, but an unknown name is an `InputError`."""
        return self.simulation.guard(name)

    def intruder(self, name: str) -> Intruder:
        """As `intruders[name]`, but an unknown name is an `InputError`."""
        return self.simulation.intruder(name)

    def is_occupied(self, at: Position) -> bool:
        """Whether anyone, standing or lying, reaches into a tile, such as a doorway about to be shut."""
        return self.simulation.bodies.anyone_on(tile_at(at))

    def is_lit(self, at: Position) -> bool:
        """False on dark floor that no lamp lights."""
        return self.simulation.perception.visibility.is_lit(as_point(at))

    def alert_level(self, squad: str | None = None) -> AlertLevel:
        """The highest alert level among a squad's guards, or among all guards."""
        squads = self.simulation.perception.squads
        raise_any(checks.squad_faults(squad, squads.boards))
        return squads.alert_level(squad, self.time)

    def state(self) -> dict[str, Any]:
        """The trace line for the last tick, as plain data."""
        return showing.trace_line(self.simulation)

    # Time and events

    def update(self, dt: float) -> list[Event]:
        """Run as many ticks as `dt` seconds cover, carrying the remainder over. Returns their events.

        An exception in the game's code is raised once they have all run.
        """
        simulation = self.simulation
        self._dispatcher.check_idle("stepped")
        simulation.unspent += min(amount(dt, "dt"), self._max_catch_up)
        ticks = math.floor(simulation.unspent * self.settings.tick_rate + 1e-6)
        simulation.unspent -= ticks * simulation.clock.dt
        return self._loop.run(ticks, stop_at_error=False)

    def step(self, n: int = 1) -> list[Event]:
        """Run `n` ticks. Returns their events. An exception in the game's code is raised after its tick."""
        self._dispatcher.check_idle("stepped")
        return self._loop.run(math.ceil(amount(n, "the number of ticks")), stop_at_error=True)

    def turn(self) -> list[Event]:
        """On a grid, play to the end of the turn, in which a walker steps one tile and a runner two."""
        self._dispatcher.check_idle("stepped")
        if (grid := self.simulation.crowd.grid) is None:
            raise InputError('only a world whose `movement` is "grid4" or "grid8" has turns')
        return self._loop.run(grid.ticks_a_turn - self.tick % grid.ticks_a_turn, stop_at_error=False)

    @overload
    def on(self, kind: type[EventType], callback: Callable[[EventType], object]) -> Callable[[], None]: ...
    @overload
    def on(self, kind: str, callback: Callable[[Any], object]) -> Callable[[], None]: ...
    def on(self, kind: str | type[Event], callback: Callable[[Any], object]) -> Callable[[], None]:
        """Call `callback` between ticks with each event of a kind. Returns an unsubscribe function."""
        return self._loop.on(kind, callback)

    def on_tick(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Call `callback` after every tick. Returns an unsubscribe function."""
        return self._loop.on_tick(callback)

    # Commands

    def apply(self, command: Command | Mapping[str, Any]) -> Any:
        """Check, perform and record a command, given as itself or as the plain data that recordings hold."""
        plain = command.to_dict() if isinstance(command, Command) else command
        return self._perform(commands.parse(plain, self.library))

    def emit(self, event: Event) -> None:
        """Report an event of the game's own with those of the next tick."""
        expect(event, Event, "what is emitted is an Event")
        self._give(commands.EmitEvent, event=event.to_dict())

    def add_guard(self, name: str, at: Position, **fields: Any) -> Guard:
        """Add a guard. `fields` are a scenario's: `facing`, `brain`, `order`, profile values and so on."""
        guard: Guard = self._give(commands.AddGuard, name=name, at=as_point(at), fields=fields)
        return guard

    def add_intruder(self, name: str, at: Position, **fields: Any) -> Intruder:
        """Add an intruder. `fields` are those of a scenario's intruder: `script`, `radius` and speeds."""
        intruder: Intruder = self._give(commands.AddIntruder, name=name, at=as_point(at), fields=fields)
        return intruder

    def remove(self, name: str) -> None:
        """Take a guard or an intruder out of the world. Guards who saw it still remember it."""
        self._give(commands.Remove, name=name)

    def tune_guard(self, name: str, **values: Any) -> None:
        """Change a guard's profile values or `keys`."""
        self._give(TuneGuard, name=name, values=values)

    def knock_out(self, name: str, revivable: bool = True) -> None:
        """Knock a guard out, leaving a body. Hunters who find it revive it if it is `revivable`."""
        self._give(KnockOut, name=name, revivable=as_flag(revivable, "revivable"))

    def revive(self, name: str) -> None:
        """Put a knocked-out or caught guard back in action. It returns to its standing order."""
        self._give(Revive, name=name)

    def noise(self, at: Position, radius: float, what: str = "a noise") -> None:
        """Make a sound that carries `radius` tiles over open floor. `what` names it in the log."""
        self._give(commands.MakeNoise, at=as_point(at), radius=amount(radius, "radius"), what=as_text(what))

    def add_evidence(self, at: Position, what: str) -> None:
        """Leave something, such as "blood", for the first hunter who sees it to look into."""
        self._give(commands.AddEvidence, at=as_point(at), what=as_text(what))

    def remove_evidence(self, at: Position) -> None:
        """Clear away the evidence on a tile, as when the player mops up. A door must be shut instead."""
        self._give(commands.RemoveEvidence, at=as_point(at))

    def add_lamp(self, at: Position, radius: float = LAMP_RADIUS, on: bool = True) -> None:
        """Light the dark floor within `radius` that the lamp has a line of sight to."""
        self._give(commands.AddLamp, at=as_point(at), radius=radius, on=as_flag(on, "on"))

    def switch_lamp(self, at: Position, on: bool) -> None:
        """Turn the lamp on a tile on or off."""
        self._perform(commands.lamp_command(self.simulation, at, as_flag(on, "on")))

    def set_hostile(self, first: str, second: str, hostile: bool = True) -> None:
        """Make two factions treat each other as targets, or with `hostile=False` make peace."""
        self._give(commands.SetHostile, between=(first, second), hostile=as_flag(hostile, "hostile"))

    def add_zone(self, name: str, tiles: Iterable[Position], allowed: Iterable[str] = (GUARDS,)) -> None:
        """Add or replace a restricted zone. Anyone seen in it who is not `allowed` becomes a target."""
        zone = {"name": name, "tiles": as_list(tiles), "allowed": as_list(allowed)}
        self._perform(commands.AddZone(convert(zone, Zone)))

    def remove_zone(self, name: str) -> None:
        """Remove the zone with this name."""
        self._give(commands.RemoveZone, zone=name)

    def add_stimulus(
        self,
        kind: str,
        at: Position,
        radius: float = 3,
        seconds: float | None = None,
        travels: Travels = "air",
    ) -> None:
        """Add something that guards with `kind` among their `senses` perceive, for `seconds` or for ever."""
        fields = {"kind": kind, "at": as_point(at), "radius": radius, "seconds": seconds, "travels": travels}
        self._perform(commands.AddStimulus(convert(fields, StimulusSpec)))

    def remove_stimulus(self, kind: str, at: Position) -> None:
        """Remove the stimuli of one kind from a tile."""
        self._give(commands.RemoveStimulus, of_kind=kind, at=as_point(at))

    def add_alarm_panel(self, at: Position, squad: str | None = None, on: bool = True) -> None:
        """Add a panel that a guard must run to, to raise the alarm. Add it again to switch it on or off."""
        fields = {"at": as_point(at), "squad": squad, "on": as_flag(on, "on")}
        self._perform(commands.AddAlarmPanel(convert(fields, AlarmPanel)))

    def report(self, target: str, at: Position, squad: str | None = None) -> None:
        """Raise the alarm with a sighting from the game, for one squad or for all."""
        self._give(commands.Report, target=target, at=as_point(at), squad=squad)

    def add_smoke(self, at: Position, radius: float = 2.0, seconds: float = 8.0) -> None:
        """Stop all sight into, out of and through a circle, for a time."""
        radius, seconds = amount(radius, "radius"), amount(seconds, "seconds")
        self._give(commands.AddSmoke, at=as_point(at), radius=radius, seconds=seconds)

    def lock(self, door: Position) -> None:
        """Shut and lock a door."""
        self._perform(commands.door_command(self.level, "lock", door))

    def unlock(self, door: Position) -> None:
        """Unlock a door, leaving it shut."""
        self._perform(commands.door_command(self.level, "unlock", door))

    def open(self, door: Position) -> None:
        """Open a door."""
        self._perform(commands.door_command(self.level, "open", door))

    def close(self, door: Position) -> None:
        """Shut a door. A locked one stays locked."""
        self._perform(commands.door_command(self.level, "close", door))

    # Files

    def reload(self) -> bool:
        """Apply any tree files that have changed. A `reloaded` event says so, or why the old trees stay."""
        self._dispatcher.check_idle("reloaded")
        return self.simulation.reload()

    def save(self, path: str | Path) -> None:
        """Write everything to a file for `btstealth.restore`. A failure leaves an earlier file whole."""
        write_file(as_path(path), self.to_bytes())

    def to_bytes(self) -> bytes:
        """What `save` writes, for a game's own save file."""
        state = saves.encode_state(self.simulation)
        return saves.pack(saves.Save(self.level.capture(), self.library.documents(), state))

    def fork(self) -> "World":
        """An independent copy of the world, without its callbacks."""
        twin = rebuild(saves.encode_state(self.simulation), self.level.copy(), copy.copy(self.library))
        twin.simulation.source, twin.max_catch_up = self.source, self._max_catch_up
        return twin

    def record(self, path: str | Path) -> Recorder:
        """Write a recording from now on, until the recorder is closed or the program ends."""
        return Recorder(self.simulation, as_path(path))

    def _give(self, kind: type[Command], /, **fields: Any) -> Any:
        return self._perform(convert(fields, kind))

    def _perform(self, command: Command) -> Any:
        dispatcher = self._dispatcher
        if dispatcher.ticking and isinstance(command, commands.Remove):
            dispatcher.postponed.append(lambda: self._perform(command))
            return None
        # A node reaches the world only through the game's own variable, which a replay does not have.
        dispatcher.breaks += dispatcher.ticking
        return dispatcher.apply(command, self._subject_of(command))

    def _subject_of(self, command: Command) -> object:
        if not isinstance(command, CharacterCommand) or command.subject in ("world", "simulation"):
            return self if command.subject == "world" else self.simulation
        if command.subject == "intruder":
            return self.intruder(command.name)
        guard = self.guard(command.name)
        return guard if command.subject == "guard" else guard.orders


def rebuild(state: bytes, level: Level, library: Library) -> World:
    """The world whose state was encoded. It takes `level`, which must be as it was then, for its own."""

    def build(document: Document) -> World:
        world = World(level, trees=library, **document["settings"])
        world.simulation.restore(document)
        return world

    return saves.decode_state(state, build)
