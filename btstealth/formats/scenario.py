"""Scenarios: a TOML file, or a map alone, as a world ready to run."""

import contextlib
import functools
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, get_origin, get_type_hints

import msgspec

from btstealth import validation
from btstealth.actors.factions import Hostility, Zone
from btstealth.actors.profile import Difficulty
from btstealth.commands import Command
from btstealth.errors import Fault, InputError, did_you_mean, nobody_called
from btstealth.files import read_text, unsaved_text
from btstealth.formats.levels import read_map
from btstealth.formats.text_map import parse_grid
from btstealth.formats.toml_places import line_of
from btstealth.geometry import label
from btstealth.guard.library import guard_library
from btstealth.guard.spec import GuardSpec
from btstealth.level import Cell, Level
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
from btstealth.world.schedule import DOOR_ACTIONS, ScheduledEvent
from btstealth.world.world import World

BUNDLED = Path(str(files("btstealth.maps")))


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


# The lists of tables, each of which is checked alone so that one fault does not hide the next.
_TABLES = [
    name for name, kind in get_type_hints(Scenario).items() if get_origin(kind) is list and name != "trees"
]


def bundled_scenarios() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.toml"))


def find_scenario(scenario: str | os.PathLike[str]) -> Path:
    """The file that a bundled name or a path stands for."""
    path, name = as_path(scenario), os.fspath(scenario)
    if os.path.isfile(path) or unsaved_text(path) is not None:  # noqa: PTH113 (unlike Path.is_file, it never raises)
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
    """The world of a bundled scenario, a scenario file, a map or a level. `trees` adds trees and nodes."""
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
    data = reader.parse() if is_toml else {"map": path.name}
    world = reader.build(data | given | choices, trees)
    world.simulation.source = path
    return world


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.faults: list[Fault] = []

    def parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at line ")
            numbers = map(int, re.findall(r"\d+", place)[:2])
            line, column = next(numbers, self.text.rstrip().count("\n") + 1), next(numbers, None)
            raise InputError(Fault(f"not valid TOML: {cause}", self.path, line, column)) from None

    def build(self, data: dict[str, Any], trees: Source | Iterable[Source]) -> World:
        tables = {key: data.pop(key) for key in _TABLES if isinstance(data.get(key), list)}
        head = self._convert("", data, Scenario) or Scenario()
        found = self._attempt("", self._read_level, head)
        sources = [*(DataOnly(self.path.parent / name) for name in head.trees), *as_sources(trees)]
        library = trees if isinstance(trees, Library) else self._attempt("", guard_library, sources)
        world: World | None = None
        entries = [
            (key, f"{key}[{index}]", it) for key, table in tables.items() for index, it in enumerate(table)
        ]
        if found is not None and library is not None:
            level, drawn = found
            world = self._attempt("", self._make_world, level, library, drawn | data)
            entries = _over_drawn(entries, drawn)
        self._populate(world, entries)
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

    def _make_world(self, level: Level, library: Library, data: dict[str, Any]) -> World:
        return World(
            level, trees=library, **{key: data[key] for key in Settings.__struct_fields__ if key in data}
        )

    def _populate(self, world: World | None, entries: list[tuple[str, str, Any]]) -> None:
        """Add each entry, given as its table, its place and its fields."""
        if (count := sum(key == "guards" for key, _, _ in entries)) > MAX_GUARDS:
            raise InputError(Fault(f"it has {count:,} guards; the limit is {MAX_GUARDS:,}", self.path))
        adders: dict[str, tuple[Any, Callable[[World, Any, int], Iterable[Fault]]]] = {
            "obstacles": (ObstacleSpec, _add_obstacle),
            "links": (Link, _add_link),
            "lamps": (Lamp, _add_lamp),
            "hostilities": (Hostility, _by(lambda it: commands.SetHostile(it.between, it.hostile))),
            "zones": (Zone, _by(commands.AddZone)),
            "alarm_panels": (AlarmPanel, _by(commands.AddAlarmPanel)),
            "stimuli": (StimulusSpec, _by(commands.AddStimulus)),
            "guards": (GuardSpec, _add_guard),
            "intruders": (IntruderSpec, _add_intruder),
            "events": (ScheduledEvent, _add_event),
        }
        for key, (kind, add) in adders.items():
            for number, (_, place, fields) in enumerate((it for it in entries if it[0] == key), 1):
                if key == "guards" and isinstance(fields, dict) and world is not None:
                    fields = {"difficulty": world.settings.difficulty} | fields
                spec = self._convert(place, fields, kind)
                if spec is not None and world is not None:
                    self._attempt(place, raise_any, add(world, spec, number))
        if world is not None:
            world.simulation.schedule.sort(key=lambda event: event.time)
            self._check_inputs(world, entries, self._check_names(world, entries))
            world.simulation.level_version = world.level.version

    def _check_names(self, world: World, entries: list[tuple[str, str, Any]]) -> dict[str, set[str]]:
        """Returns everyone who is written in the scenario, since a faulty entry never gets into the world."""
        cast, named = {"guard": set(world.guards), "intruder": set(world.intruders)}, set()
        for key, place, fields in entries:
            name = fields.get("name") if isinstance(fields, dict) else None
            if key in ("guards", "intruders") and isinstance(name, str):
                if name in named:
                    self._attempt(place, raise_any, [checks.name_used_twice(name)])
                named.add(name)
                cast[key.removesuffix("s")].add(name)
        return cast

    def _check_inputs(
        self, world: World, entries: list[tuple[str, str, Any]], cast: dict[str, set[str]]
    ) -> None:
        """In order of time, so that each is judged among the people and tiles that the others have made."""
        events = [(place, it) for key, place, it in entries if key == "events" and isinstance(it, dict)]
        rehearsal = functools.cache(lambda: World(world.level.copy(), trees=world.library))
        for place, event in sorted(events, key=lambda entry: entry[1].get("time", 0)):
            place += ".input"
            command = (
                self._attempt(place, commands.parse, event["input"], world.library)
                if "input" in event
                else None
            )
            if command is None:
                continue
            self._attempt(place, command.check, world.library)
            if isinstance(command, commands.AddCharacter):
                cast["guard" if isinstance(command, commands.AddGuard) else "intruder"].add(command.name)
            elif isinstance(command, commands.ChangeLevel):
                self._attempt(place, rehearsal().apply, command)
            elif command.subject != "world" and (name := getattr(command, "name", None)) is not None:
                roles = ["intruder"] if command.subject == "intruder" else ["guard"]
                roles += ["intruder"] * isinstance(command, commands.Remove)
                if name not in (known := [name for role in roles for name in cast[role]]):
                    self._attempt(
                        place,
                        raise_any,
                        [Fault(nobody_called(name, " or ".join(roles), known), place="name")],
                    )

    def _attempt(self, place: str, step: Callable[..., Any], *arguments: Any) -> Any:
        """The step's result, or None with its faults noted."""
        try:
            return step(*arguments)
        except InputError as error:
            for fault in error.faults:
                if fault.file is None:
                    fault = validation.inside(place, fault)
                    fault = replace(fault, file=self.path, line=line_of(self.text, fault.place or ""))
                self.faults.append(fault)
            return None


def _over_drawn(entries: list[tuple[str, str, Any]], drawn: dict[str, Any]) -> list[tuple[str, str, Any]]:
    """With what the map draws. An entry named as something drawn sets its keys over that one's."""
    named = {(key, str(it["name"])): it for key, _, it in entries if isinstance(it, dict) and "name" in it}
    for key in _TABLES:
        for it in drawn.get(key, ()):
            if own := named.pop((key, it.get("name", "")), None):
                own.update(it | own)
            else:
                entries.append((key, _drawn_place(key, it), it))
    return entries


def _drawn_place(table: str, fields: dict[str, Any]) -> str:
    """How to find an object in a map: by its name, or else its first value."""
    key, value = next(iter(fields.items()))
    name = (
        repr(fields["name"])
        if "name" in fields
        else f"at {label(value)}"
        if key == "at"
        else f"with {key} = {value!r:.40}"
    )
    return f"the map's {table.removesuffix('s')} {name}"


def _by(command_for: Callable[[Any], Command]) -> Callable[[World, Any, int], Iterator[Fault]]:
    """The adder for a table whose entries are each one command."""

    def add(world: World, entry: Any, number: int) -> Iterator[Fault]:
        world.apply(command_for(entry))
        yield from ()

    return add


def _add_obstacle(world: World, spec: ObstacleSpec, number: int) -> Iterator[Fault]:
    world.level.add_obstacle(spec.points, shape=spec.shape, low=spec.low)
    yield from ()  # like the others, it runs when its faults are asked for


def _add_link(world: World, link: Link, number: int) -> Iterator[Fault]:
    faults = [fault for end in link.between for fault in checks.floor_faults(world.level, end, "between")]
    yield from faults
    if not faults:
        world.level.apply({"edge": list(link.between), "weight": link.length})


def _add_lamp(world: World, lamp: Lamp, number: int) -> Iterator[Fault]:
    yield from checks.floor_faults(world.level, lamp.at, "at")
    world.add_lamp(lamp.at, lamp.radius, lamp.on)


def _add_guard(world: World, spec: GuardSpec, number: int) -> Iterator[Fault]:
    fields = msgspec.structs.asdict(spec)
    world.add_guard(fields.pop("name") or f"guard{number}", **fields)
    yield from checks.destination_faults(world.level, world.library, spec)


def _add_intruder(world: World, spec: IntruderSpec, number: int) -> Iterator[Fault]:
    yield from checks.script_faults(world.level, spec)
    fields = msgspec.to_builtins(spec)
    fields.pop("name", None)
    world.add_intruder(spec.name or f"intruder{number}", **fields)


def _add_event(world: World, event: ScheduledEvent, number: int) -> Iterator[Fault]:
    for action in DOOR_ACTIONS:
        if door := getattr(event, action):
            yield from checks.door_faults(world.level, door, action)
    if (lamp := event.lamp_on or event.lamp_off) and lamp not in world.lamps:
        yield Fault(f"there is no lamp at {lamp}", place="lamp_on" if event.lamp_on else "lamp_off")
    if event.knock_out is not None and event.knock_out not in world.guards:
        yield Fault(nobody_called(event.knock_out, "guard", world.guards), place="knock_out")
    world.simulation.schedule.append(event)
