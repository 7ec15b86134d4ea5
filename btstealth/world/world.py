"""A level with its characters, advanced in fixed ticks."""

import copy
import math
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

import msgspec

from btstealth import validation as converting
from btstealth.actors.bodies import GUARD, Bodies
from btstealth.actors.profile import GuardSpec
from btstealth.errors import Fault, InputError, did_you_mean, nobody_called
from btstealth.events import Event, event_type
from btstealth.files import write_file
from btstealth.geometry import Point, as_point
from btstealth.guard.guard import Guard
from btstealth.guard.library import guard_library
from btstealth.guard.stage import Stage
from btstealth.level import Cell, Door, Level, Position, tile_at
from btstealth.perception.evidence import BODY, OPEN_DOOR, Evidence
from btstealth.perception.hearing import make_noise
from btstealth.perception.lamps import LAMP_RADIUS, Lamp
from btstealth.perception.perceiver import WARY_SECONDS
from btstealth.perception.visibility import is_lit
from btstealth.tree import Library, Source
from btstealth.world import checks, inputs, reloading, ticking, trace
from btstealth.world.intruder import Intruder
from btstealth.world.jit_warmup import warm_up
from btstealth.world.specs import Cue, IntruderSpec, NoiseSpec, Settings

if TYPE_CHECKING:
    from btstealth.world.recording.recorder import Recorder

EventType = TypeVar("EventType", bound=Event)
MAX_GUARDS = 20_000


class World:
    def __init__(
        self,
        level: Level,
        *,
        trees: Library | Source | Iterable[Source] = (),
        seed: int = 0,
        tick_rate: float = 30,
        seconds: float = 30,
    ) -> None:
        self.settings = converting.convert(
            {"seed": seed, "tick_rate": tick_rate, "seconds": seconds}, Settings
        )
        library = trees if isinstance(trees, Library) else guard_library(trees)
        self.stage = Stage(level, library, self.settings.seed, self.settings.tick_rate)
        self.level = level
        self.guards: dict[str, Guard] = {}
        self.intruders: dict[str, Intruder] = {}
        # What the scenario has yet to make happen, soonest first.
        self.cues: list[Cue] = []
        # The scenario file that the world was loaded from, if any.
        self.source: Path | None = None
        # The last tick's events.
        self.events: list[Event] = []
        # The sounds of the last tick, heard or not: where, how far and what.
        self.sounds: list[tuple[Point, float, str]] = []
        self.before_tick: list[Callable[[], None]] = []
        # Called after every tick, before the game's callbacks.
        self.observers: list[Callable[[], object]] = []
        # The most game time that one `update` makes up, so that a long pause does not become a long freeze.
        self.max_catch_up = 1.0
        self.unspent = 0.0
        self.level_version = level.version
        # Trees that came with a save. They stand in front of the files until one of those is edited.
        self.saved_trees: list[Source] = []
        self._callbacks: list[tuple[type[Event], Callable[[Any], object]]] = []
        level.on_change = lambda change: self.stage.note_input("level", change=change)
        warm_up()

    @property
    def tick(self) -> int:
        return self.stage.clock.tick

    @property
    def time(self) -> float:
        return self.stage.clock.now

    @property
    def library(self) -> Library:
        return self.stage.library

    @property
    def bodies(self) -> Bodies:
        return self.stage.bodies

    @property
    def blend(self) -> float:
        """How far the game's time is into the next tick, from 0 to 1: pass it to `drawn_at`."""
        return min(1.0, max(0.0, self.unspent * self.settings.tick_rate))

    def ticks_in(self, seconds: float) -> int:
        """How many ticks it takes to cover a length of game time."""
        return math.ceil(converting.amount(seconds, "seconds") * self.settings.tick_rate - 1e-6)

    def update(self, dt: float) -> list[Event]:
        """Run as many ticks as `dt` seconds cover, carrying the remainder over. Returns their events."""
        self.unspent += min(converting.amount(dt, "dt"), self.max_catch_up)
        ticks = math.floor(self.unspent * self.settings.tick_rate + 1e-6)
        self.unspent -= ticks * self.stage.clock.dt
        return self.step(ticks)

    def step(self, n: int = 1) -> list[Event]:
        """Run exactly `n` ticks. Returns their events."""
        if self.stage.ticking:
            raise RuntimeError("a node cannot step the world that it is running in")
        events: list[Event] = []
        for _ in range(math.ceil(converting.amount(n, "the number of ticks"))):
            for prepare in self.before_tick:
                prepare()
            ticking.tick(self)
            self.sounds, self.stage.sounds = self.stage.sounds, []
            self.events = happened = self.stage.events
            self.stage.events = []
            events += happened
            for observer in tuple(self.observers):
                observer()
            for event in happened if self._callbacks else ():
                for kind, callback in tuple(self._callbacks):
                    if isinstance(event, kind):
                        callback(event)
        return events

    @overload
    def on(self, kind: type[EventType], callback: Callable[[EventType], object]) -> Callable[[], None]: ...
    @overload
    def on(self, kind: str, callback: Callable[[Any], object]) -> Callable[[], None]: ...
    def on(self, kind: str | type[Event], callback: Callable[[Any], object]) -> Callable[[], None]:
        """Call back, between ticks, with each event of a kind or class. Returns what unsubscribes."""
        entry = (event_type(kind) if isinstance(kind, str) else kind, callback)
        self._callbacks.append(entry)
        return lambda: self._callbacks.remove(entry)

    def on_tick(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Call back after every tick, when `sounds` and `events` are its. Returns what unsubscribes."""
        self.observers.append(callback)
        return lambda: self.observers.remove(callback)

    def state(self) -> dict[str, Any]:
        """The trace line for the last tick, as plain data."""
        return trace.trace_line(self)

    def add_guard(self, name: str, at: Position, **fields: Any) -> Guard:
        """Add a guard. `fields` are a scenario's: `facing`, `brain`, `order`, profile values and so on."""
        spec = converting.convert({"name": name, "at": as_point(at), **fields}, GuardSpec)
        faults = [*self._name_faults(name), *checks.guard_faults(self.level, self.library, spec)]
        if len(self.guards) >= MAX_GUARDS:
            faults.append(Fault(f"a world holds at most {MAX_GUARDS:,} guards"))
        if other := self.bodies.overlapping(spec.at, spec.radius, GUARD):
            faults.append(Fault(f"{other.name} is already standing at {spec.at}", place="at"))
        if faults:
            raise InputError(*faults)
        tree = self.library.tree(spec.order["type"] if spec.order else "stand")
        args = tree.check_args(checks.order_arguments(spec))
        self.stage.note_input(
            "add_guard", name=name, at=spec.at, fields=fields | {"order": {"type": tree.name, **args}}
        )
        guard = self.guards[name] = Guard(
            self.stage, name, msgspec.structs.replace(spec, order=None, blackboard={})
        )
        guard.blackboard.update(copy.deepcopy(spec.blackboard))
        guard.orders.give(tree.name, args, "standing order")
        return guard

    def add_intruder(self, name: str, at: Position, **fields: Any) -> Intruder:
        """Add an intruder. `fields` are those of a scenario's intruder: `script`, `radius` and speeds."""
        spec = converting.convert({"name": name, "at": as_point(at), **fields}, IntruderSpec)
        if faults := list(self._name_faults(name)):
            raise InputError(*faults)
        self.stage.note_input("add_intruder", name=name, at=spec.at, fields=fields)
        intruder = self.intruders[name] = Intruder(self.stage, name, spec)
        return intruder

    def remove(self, name: str) -> None:
        """Take a guard or an intruder out of the world. Guards who saw it still remember it."""
        character = self.character(name)
        if self.stage.ticking:
            raise RuntimeError("characters are removed between ticks: do it from an event callback")
        self.stage.note_input("remove", name=name)
        if isinstance(character, Guard):
            character.root.dispose()
            character.motion.stand_aside(None)
            self._drop_body(name)
            self.stage.dismiss(self.guards.pop(name).motion.row)
        else:
            self.stage.dismiss(self.intruders.pop(name).row)

    def character(self, name: str) -> Guard | Intruder:
        if (found := self.guards.get(name) or self.intruders.get(name)) is None:
            raise InputError(
                f"nobody is called {name!r}{did_you_mean(name, [*self.guards, *self.intruders])}"
            )
        return found

    def guard(self, name: str) -> Guard:
        """As `guards[name]`, but an unknown name is an `InputError`."""
        if name not in self.guards:
            raise InputError(nobody_called(name, "guard", self.guards))
        return self.guards[name]

    def intruder(self, name: str) -> Intruder:
        """As `intruders[name]`, but an unknown name is an `InputError`."""
        if name not in self.intruders:
            raise InputError(nobody_called(name, "intruder", self.intruders))
        return self.intruders[name]

    def tune_guard(self, name: str, **values: Any) -> None:
        """Change a guard's profile values or `keys`."""
        guard = self.guard(name)
        if faults := list(checks.tuning_faults(values)):
            raise InputError(*faults)
        guard.fit(converting.convert(msgspec.structs.asdict(guard.spec) | values, GuardSpec))
        self.stage.note_input("tune_guard", name=name, values=values)

    def noise(self, at: Position, radius: float, what: str = "a noise") -> None:
        """Make a sound that carries `radius` tiles over open floor. `what` names it in the log."""
        spec = converting.convert(
            {"at": as_point(at), "radius": converting.amount(radius, "radius")}, NoiseSpec
        )
        self.stage.note_input("noise", at=spec.at, radius=spec.radius, what=str(what))
        make_noise(self.stage, spec.at, spec.radius, str(what))

    def knock_out(self, name: str) -> None:
        """Put a guard out of action: it senses nothing, is in nobody's way, and is a body to be found."""
        guard = self.guard(name)
        if not guard.knocked_out:
            self.stage.note_input("knock_out", name=name)
            guard.motion.body.ghost = True
            guard.orders.give("unconscious", {}, "knocked out", force=True)
            self.stage.scene.evidence.append(Evidence(BODY, guard.position, name))

    def revive(self, name: str) -> None:
        """Wake a guard who was knocked out. It goes back to its standing order."""
        guard = self.guard(name)
        if guard.knocked_out:
            self.stage.note_input("revive", name=name)
            self._drop_body(name)
            guard.motion.stand_up()
            guard.memory.known.wary_until = self.time + WARY_SECONDS
            guard.orders.replace("return", {}, "success", "came round")

    def add_evidence(self, at: Position, what: str) -> None:
        """Leave something, such as "blood", for the first hunter who sees it to look into."""
        spot = as_point(at)
        self.stage.note_input("add_evidence", at=spot, what=str(what))
        self.stage.scene.evidence.append(Evidence(str(what), spot))

    @property
    def evidence(self) -> list[Evidence]:
        """What no guard has dealt with yet."""
        return list(self.stage.scene.evidence)

    def remove_evidence(self, at: Position) -> None:
        """Clear away the evidence on a tile, as when the player mops up. A door must be shut instead."""
        scene, tile = self.stage.scene, tile_at(at)
        self.stage.note_input("remove_evidence", at=tile)
        scene.evidence = [
            each for each in scene.evidence if tile_at(each.at) != tile or each.what == OPEN_DOOR
        ]

    def is_occupied(self, at: Position) -> bool:
        """Whether anyone, standing or lying, reaches into a tile, such as a doorway about to be shut."""
        return self.bodies.anyone_on(tile_at(at))

    @property
    def lamps(self) -> Mapping[Cell, Lamp]:
        return self.stage.lamps

    def add_lamp(self, at: Position, radius: float = LAMP_RADIUS, on: bool = True) -> None:
        """Light the dark floor within `radius` that the lamp has a line of sight to."""
        lamp = converting.convert({"at": as_point(at), "radius": radius, "on": on}, Lamp)
        self.stage.note_input("add_lamp", at=lamp.at, radius=lamp.radius, on=lamp.on)
        self.stage.lamps.put(lamp)

    def switch_lamp(self, at: Position, on: bool) -> None:
        if (lamp := self.stage.lamps.at(as_point(at))) is None:
            raise InputError(f"there is no lamp at {tuple(at)}")
        self.add_lamp(lamp.at, lamp.radius, bool(on))

    def is_lit(self, at: Position) -> bool:
        """False on dark floor that no lamp lights."""
        level, spot = self.level, as_point(at)
        return not level.is_walkable(spot) or is_lit(level.tiles, level.opaque, self.stage.lamps.lit, *spot)

    def lock(self, door: Position) -> None:
        """Shut and lock a door."""
        self.level.set_door(door, Door.LOCKED)

    def unlock(self, door: Position) -> None:
        """Unlock a door, leaving it shut."""
        self.level.set_door(door, min(checks.door_state(self.level, door), Door.SHUT))

    def open(self, door: Position) -> None:
        self.level.set_door(door, Door.OPEN)

    def close(self, door: Position) -> None:
        """Shut a door. A locked one stays locked."""
        self.level.set_door(door, max(checks.door_state(self.level, door), Door.SHUT))

    def apply(self, change: Mapping[str, Any]) -> None:
        """Repeat something that the game did, from the plain form in which recordings hold it."""
        inputs.apply(self, change)

    def reload(self) -> bool:
        """Apply any tree files that have changed. A `reloaded` event says so, or why the old trees stay."""
        return reloading.reload(self)

    def save(self, path: str | Path) -> None:
        """Write everything to a file for `btstealth.restore`. A failure leaves an earlier file whole."""
        write_file(Path(path), self.to_bytes())

    def to_bytes(self) -> bytes:
        """What `save` writes, for a game's own save file."""
        from btstealth.world import saves

        return saves.to_bytes(self)

    def fork(self) -> "World":
        """An independent twin, without this world's callbacks."""
        from btstealth.world import saves

        return saves.fork(self)

    def record(self, path: str | Path) -> "Recorder":
        """Write a recording from now on, until the recorder is closed or the program ends."""
        from btstealth.world.recording.recorder import Recorder

        return Recorder(self, Path(path))

    def _drop_body(self, name: str) -> None:
        self.stage.scene.evidence = [each for each in self.stage.scene.evidence if each.victim != name]

    def _name_faults(self, name: str) -> Iterable[Fault]:
        if name in self.guards or name in self.intruders:
            yield checks.name_used_twice(name)
        if re.search("[\ud800-\udfff]", name):
            yield Fault(f"the name {name!r} is not valid Unicode, so it could not be saved", place="name")
