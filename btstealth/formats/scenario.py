"""Scenarios: a TOML file, or a map alone, as a world ready to run."""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from btstealth import validation
from btstealth.actors.factions import Hostility, Zone
from btstealth.actors.profile import Difficulty
from btstealth.errors import Fault, InputError, did_you_mean, nobody_called
from btstealth.files import read_text, unsaved_text
from btstealth.formats.levels import read_map
from btstealth.formats.scenario_documents import laid_over, pair_with_drawn
from btstealth.formats.text_map import parse_grid
from btstealth.formats.toml_text import line_of, parse_toml
from btstealth.geometry import is_pair
from btstealth.guard.guard import Guard
from btstealth.guard.library import guard_library
from btstealth.guard.spec import GuardSpec
from btstealth.level import Cell, Level, tile_at
from btstealth.level.obstacles import Shape
from btstealth.movement.script import IntruderSpec
from btstealth.perception.alarms import AlarmPanel
from btstealth.perception.emitters import StimulusSpec
from btstealth.perception.lamps import Lamp
from btstealth.storage.settings import Movement, Settings
from btstealth.tree import DataOnly, Library, Source, as_sources
from btstealth.validation import Record, Spot, as_path, raise_any
from btstealth.world import checks, commands
from btstealth.world.commands import MAX_GUARDS
from btstealth.world.intruder import Intruder
from btstealth.world.schedule import DOOR_ACTIONS, ScheduledEvent
from btstealth.world.world import World

BUNDLED = Path(str(files("btstealth.maps")))
_MOST_FAULTS = 200


class Link(Record, frozen=True):
    """A stair, ladder or vent between two tiles, which takes as long as walking `length` tiles."""

    between: tuple[Cell, Cell]
    length: Annotated[float, msgspec.Meta(gt=0, le=1e9)] = 1.0


class ObstacleSpec(Record, frozen=True):
    """A wall that is a shape, and not whole tiles. A rectangle or an ellipse takes two opposite corners."""

    points: list[Spot]
    shape: Shape = "polygon"
    low: bool = False


class Scenario(Settings, frozen=True):
    """A level and who is in it. It needs `grid`, a text map, or `map`, a file relative to this one."""

    grid: str | None = None
    map: str | None = None
    walls: list[str | int] | None = None
    level: str | None = None
    trees: list[str] = []
    obstacles: list[ObstacleSpec] = []
    links: list[Link] = []
    lamps: list[Lamp] = []
    hostilities: list[Hostility] = []
    zones: list[Zone] = []
    alarm_panels: list[AlarmPanel] = []
    stimuli: list[StimulusSpec] = []
    guards: list[GuardSpec] = []
    intruders: list[IntruderSpec] = []
    events: list[ScheduledEvent] = []


class _Entry(NamedTuple):
    """One guard, lamp or the like, as it is written or drawn."""

    place: str
    fields: Any


def bundled_scenarios() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.toml"))


def find_scenario(scenario: str | os.PathLike[str]) -> Path:
    """The file that a bundled name or a path stands for."""
    path, name = as_path(scenario), os.fspath(scenario)
    if os.path.isfile(path) or unsaved_text(path) is not None:
        return path
    if name in bundled_scenarios():
        return BUNDLED / f"{name}.toml"
    hint = (
        did_you_mean(name, bundled_scenarios()) or f"; the bundled ones are {', '.join(bundled_scenarios())}"
    )
    raise InputError(Fault("there is no such file" + ("" if path.suffix else f" or scenario{hint}"), path))


def load(
    scenario: str | os.PathLike[str] | Level,
    *,
    seed: int | None = None,
    trees: Source | Iterable[Source] = (),
    walls: Sequence[str | int] | None = None,
    level: str | None = None,
    tick_rate: float | None = None,
    difficulty: Difficulty | None = None,
    movement: Movement | None = None,
) -> World:
    """Make a world from a bundled scenario's name, a scenario file, a map file or a `Level`.

    `trees` adds your own trees and nodes. The other arguments override the scenario's keys.
    """
    settings = {"seed": seed, "tick_rate": tick_rate, "difficulty": difficulty, "movement": movement}
    given: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
    choices = {key: value for key, value in {"walls": walls, "level": level}.items() if value is not None}
    if isinstance(scenario, Level):
        if choices:
            raise InputError("`walls` and `level` are for reading a map file, and this level is already read")
        return World(scenario, trees=trees, **given)
    path = find_scenario(scenario)
    is_toml = path.suffix.lower() == ".toml"
    reader = _Reader(path, read_text(path) if is_toml else "")
    data = parse_toml(reader.text, path) if is_toml else {"map": path.name}
    world = reader.build(data | given | choices, trees)
    world.simulation.source = path
    return world


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.faults: list[Fault] = []

    def build(self, data: dict[str, Any], trees: Source | Iterable[Source]) -> World:
        tables = {key: data.pop(key) for key in _TABLES if isinstance(data.get(key), list)}
        head = self._convert("", data, Scenario) or Scenario()
        found = self._attempt("", self._read_level, head)
        sources = [*(DataOnly(self.path.parent / name) for name in head.trees), *as_sources(trees)]
        library = trees if isinstance(trees, Library) else self._attempt("", guard_library, sources)
        world: World | None = None
        level, drawn = found or (None, dict[str, Any]())
        if level is not None and library is not None:
            settings = {key: it for key, it in (drawn | data).items() if key in Settings.__struct_fields__}
            world = self._attempt("", World, level, trees=library, **settings)
        self._populate(
            world, {key: _entries(key, tables.get(key, ()), drawn.get(key, ())) for key in _TABLES}
        )
        if self.faults or world is None:
            raise InputError(*dict.fromkeys(self.faults))
        return world

    def _convert(
        self, place: str, fields: Any, kind: type[validation.SpecType]
    ) -> validation.SpecType | None:
        """The spec. Faulty keys are noted and then dropped from `fields`, to find the faults in the rest."""
        spec: validation.SpecType | None = self._attempt(place, validation.convert, fields, kind)
        if spec is not None or not isinstance(fields, dict):
            return spec
        for key in validation.faulty_keys(fields, kind):
            del fields[key]
        with contextlib.suppress(InputError):
            return validation.convert(fields, kind)
        return None

    def _read_level(self, head: Scenario) -> tuple[Level, dict[str, Any]]:
        if head.map is not None and head.grid is None:
            return read_map(self.path.parent / head.map, Scenario, head.walls, head.level)
        if head.grid is None or head.map is not None:
            raise InputError("a scenario needs exactly one of `grid` and `map`")
        if head.level is not None:
            raise InputError(
                Fault("it chooses among an LDtk project's levels, so it needs `map`", place="level")
            )
        line = line_of(self.text, "grid") or 1
        starts_below = re.search(r"""('''|\"\"\")$""", self.text.split("\n")[line - 1]) is not None
        return parse_grid(head.grid, self.path, line + starts_below), {}

    def _populate(self, world: World | None, tables: dict[str, list[_Entry]]) -> None:
        """Each entry is checked alone, so that one fault does not hide the next."""
        if (count := len(tables["guards"])) > MAX_GUARDS:
            raise InputError(Fault(f"it has {count:,} guards; the limit is {MAX_GUARDS:,}", self.path))
        characters = []
        for key, (kind, add) in _TABLES.items():
            for number, (place, fields) in enumerate(tables[key], 1):
                if key == "guards" and isinstance(fields, dict) and world is not None:
                    fields = {"difficulty": world.settings.difficulty} | fields
                if (spec := self._convert(place, fields, kind)) is not None and world is not None:
                    if key in ("guards", "intruders") and not spec.name:
                        spec = msgspec.structs.replace(spec, name=f"{key.removesuffix('s')}{number}")
                    if isinstance(self._attempt(place, add, world, spec), Guard | Intruder):
                        characters.append((place, spec))
        if world is not None:
            self._check_routes(world, characters)
            world.simulation.schedule.sort(key=lambda event: event.time)
            self._check_events(world, tables["events"], self._check_names(world, tables))
            world.simulation.level_version = world.level.version

    def _check_routes(self, world: World, characters: list[tuple[str, GuardSpec | IntruderSpec]]) -> None:
        ways = checks.Connectivity(world.level)
        for place, spec in characters:
            if isinstance(spec, GuardSpec):
                self._attempt(place, raise_any, checks.destination_faults(ways, world.library, spec))
            else:
                self._attempt(place, raise_any, checks.script_faults(ways, spec))

    def _check_names(self, world: World, tables: dict[str, list[_Entry]]) -> dict[str, set[str]]:
        """Returns everyone who is written in the scenario, since a faulty entry never gets into the world."""
        names, written = {"guard": set(world.guards), "intruder": set(world.intruders)}, set()
        for role, known in names.items():
            for place, fields in tables[f"{role}s"]:
                if isinstance(fields, dict) and isinstance(name := fields.get("name"), str):
                    if name in written:
                        self._note(place, checks.name_used_twice(name))
                    written.add(name)
                    known.add(name)
        return names

    def _check_events(self, world: World, entries: list[_Entry], names: dict[str, set[str]]) -> None:
        """In order of time, so that each is judged among the people and tiles that the others have made."""
        events = [entry for entry in entries if isinstance(entry.fields, dict)]
        rehearsal = functools.cache(lambda: World(world.level.copy(), trees=world.library))
        for place, event in sorted(events, key=lambda entry: entry.fields.get("time", 0)):
            if (name := event.get("knock_out")) is not None and name not in names["guard"]:
                self._note(place, Fault(nobody_called(name, "guard", names["guard"]), place="knock_out"))
            place += ".input"
            if "input" not in event or not (
                command := self._attempt(place, commands.parse, event["input"], world.library)
            ):
                continue
            self._attempt(place, command.check, world.library)
            if isinstance(command, commands.AddCharacter):
                names["guard" if isinstance(command, commands.AddGuard) else "intruder"].add(command.name)
            elif isinstance(command, commands.ChangeLevel):
                self._attempt(place, rehearsal().apply, command)
            elif command.subject != "world" and (name := getattr(command, "name", None)) is not None:
                roles = ["intruder"] if command.subject == "intruder" else ["guard"]
                roles += ["intruder"] * isinstance(command, commands.Remove)
                if not any(name in names[role] for role in roles):
                    known = (it for role in roles for it in names[role])
                    self._note(place, Fault(nobody_called(name, " or ".join(roles), known), place="name"))

    def _attempt(self, place: str, step: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        """The step's result, or None with its faults noted."""
        try:
            return step(*arguments, **keywords)
        except InputError as error:
            for fault in error.faults:
                self._note(place, fault)
            return None

    def _note(self, place: str, fault: Fault) -> None:
        if fault.file is None:
            fault = validation.inside(place, fault)
            fault = replace(fault, file=self.path, line=line_of(self.text, fault.place or ""))
        self.faults.append(fault)
        if len(self.faults) >= _MOST_FAULTS:
            stop = Fault(f"stopped looking after {_MOST_FAULTS} faults", self.path)
            raise InputError(*dict.fromkeys(self.faults), stop)


def _entries(table: str, written: Iterable[Any], drawn: Iterable[Any]) -> list[_Entry]:
    return [
        _Entry(_drawn_place(table, under) if own is None else f"{table}[{index}]", laid_over(own, under))
        for index, (own, under) in enumerate(pair_with_drawn(written, drawn))
    ]


def _drawn_place(table: str, fields: Any) -> str:
    """How to find an object in a map: by its name, or else its first value."""
    start = f"the map's {table.removesuffix('s')}"
    if not (isinstance(fields, dict) and fields):
        return f"{start} {fields!r:.40}"
    if "name" in fields:
        return f"{start} {fields['name']!r}"
    key, value = next(iter(fields.items()))
    return (
        f"{start} at {tile_at(value)}"
        if key == "at" and is_pair(value)
        else f"{start} with {key} = {value!r:.40}"
    )


def _add_link(world: World, link: Link) -> None:
    raise_any(fault for end in link.between for fault in checks.floor_faults(world.level, end, "between"))
    world.level.apply({"edge": list(link.between), "weight": link.length})


def _add_lamp(world: World, lamp: Lamp) -> None:
    world.add_lamp(lamp.at, lamp.radius, lamp.on)
    raise_any(checks.floor_faults(world.level, lamp.at, "at"))


def _add_event(world: World, event: ScheduledEvent) -> None:
    world.simulation.schedule.append(event)
    for action in DOOR_ACTIONS:
        if door := getattr(event, action):
            raise_any(checks.door_faults(world.level, door, action))
    if (lamp := event.lamp_on or event.lamp_off) and lamp not in world.lamps:
        place = "lamp_on" if event.lamp_on else "lamp_off"
        raise InputError(Fault(f"there is no lamp at {lamp}", place=place))


# Each table's type of entry and what adds one, in the order in which they are added.
_TABLES: dict[str, tuple[Any, Callable[[World, Any], object]]] = {
    "obstacles": (
        ObstacleSpec,
        lambda world, it: world.level.add_obstacle(it.points, shape=it.shape, low=it.low),
    ),
    "links": (Link, _add_link),
    "lamps": (Lamp, _add_lamp),
    "hostilities": (Hostility, lambda world, it: world.apply(commands.SetHostile(it.between, it.hostile))),
    "zones": (Zone, lambda world, it: world.apply(commands.AddZone(it))),
    "alarm_panels": (AlarmPanel, lambda world, it: world.apply(commands.AddAlarmPanel(it))),
    "stimuli": (StimulusSpec, lambda world, it: world.apply(commands.AddStimulus(it))),
    "guards": (GuardSpec, lambda world, it: world.add_guard(**msgspec.structs.asdict(it))),
    "intruders": (IntruderSpec, lambda world, it: world.add_intruder(**msgspec.to_builtins(it))),
    "events": (ScheduledEvent, _add_event),
}
