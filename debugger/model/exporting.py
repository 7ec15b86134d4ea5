"""A run, with everything that was done to it, as a scenario and a snapshot test."""

import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

import btstealth
from btstealth.actors.factions import Hostility
from btstealth.errors import InputError
from btstealth.files import relative_path, write_file
from btstealth.formats.scenario_documents import input_event, level_document, read_document, to_toml
from btstealth.guard.guard import Guard
from btstealth.guard.spec import GuardSpec
from btstealth.movement.script import IntruderSpec
from btstealth.perception.emitters import StimulusSpec
from btstealth.testing.writing import write_snapshot_test
from btstealth.tree import NodeError
from btstealth.world.intruder import Intruder
from btstealth.world.showing import take_frame
from btstealth.world.world import World

from .live import LiveRun
from .run import Run


def free_name(run: Run, folder: Path) -> str:
    names = (f"{run.source.stem if run.source else 'run'}_{number}" for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(folder / f"{name}.toml"))


def save_test(
    run: Run, folder: Path, name: str, trees: Sequence[Path], walls: list[str] | None
) -> tuple[Path, Path]:
    """Write the run as far as it has been watched. Returns the scenario's path, then the test's."""
    if not re.fullmatch(r"\w[\w .-]{0,99}", name):
        raise InputError("a name is up to 100 letters, digits, spaces, dots, dashes and underscores")
    if os.path.lexists(path := folder / f"{name.removesuffix('.toml')}.toml"):
        raise InputError(f"there is a {path} already: choose another name")
    if run.first:
        raise InputError("only a run that was recorded from its first tick can be saved as a scenario")
    inputs = run.inputs(run.last + 1)
    wanted = max(run.seen, inputs[-1][0] + 1 if inputs else 0) if run.seen or inputs else run.planned
    last = run.extend_to(wanted)
    if run.crash and run.crash.tick <= last:
        raise InputError("this run ends in an exception, so its test would fail: fix the node first")
    write_file(path, _scenario(run, last, folder, trees, walls).encode())
    try:
        _check_replay(run.world_at(last), btstealth.load(path, trees=trees))
        return path, write_snapshot_test(path, trees)
    except (InputError, NodeError) as error:
        path.unlink()
        raise InputError(f"nothing was saved: {error}") from None


def _beginning(run: Run, folder: Path, trees: Sequence[Path], walls: list[str] | None) -> dict[str, Any]:
    """The scenario that the run was loaded from, and whatever a game added before it began to record."""
    while isinstance(run, LiveRun) and run.parent:
        run = run.parent
    world, source = run.world_at(0), run.source
    data = level_document(world.level)
    loaded = World(world.level.copy())
    if source and source.is_file():
        data = read_document(source, world.level)
        loaded = btstealth.load(source, trees=trees, walls=walls, level=data.get("level"))
        if "map" in data:
            data["map"] = relative_path(source.parent / data["map"], folder)
        if "trees" in data:
            data["trees"] = [relative_path(source.parent / name, folder) for name in data["trees"]]
    now, before = take_frame(world.simulation, ()), take_frame(loaded.simulation, ())
    added: dict[str, list[Any]] = {
        "lamps": [lamp for tile, lamp in world.lamps.items() if tile not in loaded.lamps],
        "guards": [_as_written(guard) for name, guard in world.guards.items() if name not in loaded.guards],
        "intruders": [_as_it_is(it) for name, it in world.intruders.items() if name not in loaded.intruders],
        "zones": [zone for name, zone in now.zones.items() if before.zones.get(name) != zone],
        "alarm_panels": [panel for panel in now.alarm_panels if panel not in before.alarm_panels],
        "hostilities": [
            Hostility(*it)
            for it in world.simulation.factions.relations.items()
            if it not in loaded.simulation.factions.relations.items()
        ],
        "stimuli": [
            StimulusSpec(it.kind, it.at, it.radius, it.until, it.travels)
            for it in now.stimuli[len(before.stimuli) :]
        ],
    }
    return data | {key: [*data.get(key, ()), *tables] for key, tables in added.items() if tables}


def _as_written(guard: Guard) -> GuardSpec:
    order = {"type": guard.orders[0].name, **guard.orders[0].args}
    return msgspec.structs.replace(guard.profile, order=order, blackboard=guard.blackboard)


def _as_it_is(intruder: Intruder) -> IntruderSpec:
    changeable = ("faction", "visibility", "crouched", "scent")
    return msgspec.structs.replace(intruder.spec, **{name: getattr(intruder, name) for name in changeable})


def _scenario(run: Run, last: int, folder: Path, trees: Sequence[Path], walls: list[str] | None) -> str:
    data = _beginning(run, folder, trees, walls)
    rate = run.settings.tick_rate
    data |= {"seed": run.settings.seed, "tick_rate": rate, "seconds": int(last / rate * 1e6) / 1e6}
    data |= {} if run.settings.movement == "free" else {"movement": run.settings.movement}
    data |= {} if run.settings.difficulty == "normal" else {"difficulty": run.settings.difficulty}
    data |= {} if walls is None else {"walls": walls}
    if events := [input_event(tick, rate, change) for tick, change in run.inputs(last)]:
        data["events"] = [*events, *data.get("events", ())]
    return to_toml(data)


def _check_replay(expected: World, world: World) -> None:
    world.step(expected.tick)
    if world.state() != expected.state():
        raise InputError(
            "played from its start with the files as they are now, this run comes out differently. "
            "If a file has been edited since, go to the start, press F5, and play it again."
        )
