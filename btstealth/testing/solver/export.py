"""A crossing as plain data, and as a scenario."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from btstealth.files import relative_path, write_output
from btstealth.formats.scenario_documents import input_event, to_toml
from btstealth.testing.solver.crossing import Crossing
from btstealth.testing.solver.difficulty import Assessment
from btstealth.testing.solver.problem import Problem
from btstealth.testing.solver.solution import Solution
from btstealth.testing.sweeps.plan import make_plan, own_trees
from btstealth.world.world import World


def as_data(crossing: Crossing, assessment: Assessment | None) -> dict[str, Any]:
    solution, gap = crossing.solution, crossing.gap
    data: dict[str, Any] = {
        "crossable": bool(solution),
        "exhaustive": crossing.is_exhaustive,
        "searched": crossing.scope,
    }
    if solution:
        data |= vars(solution) | {"stretches": [it._asdict() for it in solution.stretches]}
    if gap:
        data |= {"reason": gap.reason, "closest": gap.closest, "guards": gap.guards}
    if it := assessment:
        data |= {
            "direct_seconds": it.direct_seconds if math.isfinite(it.direct_seconds) else None,
            "tightest": it.tightest and it.tightest._asdict(),
            "safe_spots": [*zip(*(axis.tolist() for axis in it.safe.nonzero()[::-1]), strict=True)],
            "seconds_without": it.without,
            "idle_guards": it.idle_guards,
        }
    return data


def write_scenario(
    path: Path, world: World, walls: Sequence[str] | None, problem: Problem, solution: Solution
) -> None:
    """`world` is as it was loaded. An event puts the player in place for each tick, to be exact."""
    assert world.source is not None
    plan = make_plan(world, (), walls, solution.seconds, None, own_scripts=True)
    role = next((it for it in plan.intruders if it["name"] == solution.player), {"name": solution.player})
    events = []
    for index, position in enumerate(solution.positions):
        place = {"kind": "place", "name": solution.player, "at": position}
        moves = [place] if position != solution.positions[max(index - 1, 0)] else []
        events += [input_event(index, problem.rate, it) for it in [*moves, *solution.inputs.get(index, ())]]
    scenario = plan.scenario | {
        "trees": [relative_path(it, path.parent) for it in own_trees(world.source)],
        "seed": world.settings.seed,
        "movement": world.settings.movement,
        "intruders": [role | {"at": problem.start, "script": None}],
        "events": [*problem.world.simulation.schedule, *events],
    }
    write_output(path, to_toml(scenario).encode())
