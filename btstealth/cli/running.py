"""`btstealth run`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import btstealth
from btstealth.cli.options import LevelName, Scenario, Seconds, Seed, Trees, Walls


def run(
    scenario: Scenario,
    seconds: Seconds = None,
    seed: Seed = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line a tick.")] = False,
    record: Annotated[Path | None, typer.Option(help="Also write a recording to this file.")] = None,
    trees: Trees = None,
    walls: Walls = None,
    level: LevelName = None,
) -> None:
    """Run a scenario and print each decision with its reason."""
    from btstealth.world.decision_log import log_line

    world = btstealth.load(scenario, seed=seed, trees=trees or (), walls=walls, level=level)
    ticks = world.ticks_in(world.settings.seconds if seconds is None else seconds)
    name_width = max(map(len, [*world.guards, *world.intruders]), default=0)
    with world.record(record) if record else nullcontext():
        for _ in range(ticks):
            events = world.step()
            if as_json:
                print(json.dumps(world.state()))
            else:
                for event in events:
                    print(log_line(world.time, event, name_width))
