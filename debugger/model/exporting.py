"""A run, with everything that was done to it, as a scenario and a snapshot test."""

import itertools
import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

import btstealth
from btstealth.errors import InputError, read_text
from btstealth.testing.sweeps.plan import to_toml
from btstealth.testing.writing import relative_path, write_snapshot_test
from btstealth.tree import NodeError
from btstealth.world.saves import write_file
from btstealth.world.world import World

from .run import Run

# An input is timed this long after the tick that it followed, so that it comes before the next tick's cues.
_JUST_AFTER = 1e-4


def save_test(run: Run, folder: Path, trees: Sequence[Path], walls: list[str] | None) -> tuple[Path, Path]:
    """Write the run as far as it has been watched, under names that are not taken: scenario, then test."""
    if run.source is None or run.first:
        raise InputError("only a run that starts at the beginning of a scenario or map file can be saved")
    inputs = run.inputs(run.last + 1)
    wanted = max(run.seen, inputs[-1][0] + 1 if inputs else 0) if run.seen or inputs else run.planned
    last = run.extend_to(wanted)
    if run.crash and run.crash.tick <= last:
        raise InputError("this run ends in an exception, so its test would fail: fix the node first")
    names = (folder / f"{run.source.stem}_{number}.toml" for number in itertools.count(1))
    path = next(name for name in names if not os.path.lexists(name))
    write_file(path, _scenario(run, run.source, last, folder, walls).encode())
    try:
        _check_replay(run.world_at(last), btstealth.load(path, trees=trees))
        return path, write_snapshot_test(path, trees)
    except (InputError, NodeError) as error:
        path.unlink()
        raise InputError(f"nothing was saved: {error}") from None


def _scenario(run: Run, source: Path, last: int, folder: Path, walls: list[str] | None) -> str:
    data = tomllib.loads(read_text(source)) if source.suffix.lower() == ".toml" else {"map": source.name}
    if "map" in data:
        data["map"] = relative_path(source.parent / data["map"], folder)
    if "trees" in data:
        data["trees"] = [relative_path(source.parent / name, folder) for name in data["trees"]]
    rate = run.settings.tick_rate
    data |= {"seed": run.settings.seed, "tick_rate": rate, "seconds": int(last / rate * 1e6) / 1e6}
    data |= {} if walls is None else {"walls": walls}
    try:
        events = [
            {
                "time": round(tick / rate + _JUST_AFTER, 6),
                "input": _without_nulls(msgspec.to_builtins(change)),
            }
            for tick, change in run.inputs(last)
        ]
        data |= {"events": [*events, *data.get("events", ())]} if events else {}
        return to_toml(data)
    except TypeError as error:
        raise InputError(f"something done in this run cannot be written in a scenario: {error}") from None


def _without_nulls(value: Any) -> Any:
    """TOML has no null, and a key that is left out reads as one."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return value


def _check_replay(expected: World, world: World) -> None:
    world.step(expected.tick)
    if world.state() != expected.state():
        raise InputError(
            "played from its start with the files as they are now, this run comes out differently. "
            "Go to the start, reload the trees, and play it again."
        )
