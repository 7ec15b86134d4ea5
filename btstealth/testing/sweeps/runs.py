"""The work that one process does: some runs of a plan, or the quiet watch with no intruder."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from btstealth.actors.bodies import GUARD, Table, is_up
from btstealth.events import Caught, Spotted
from btstealth.formats.scenario_documents import Document
from btstealth.level import Cell, kernel, tile_at
from btstealth.level.barriers import FEET, TILES
from btstealth.level.jit import with_fixed_types
from btstealth.level.tiles import Ints
from btstealth.perception.visibility import CONCEALED, Optics, look_from
from btstealth.testing.sweeps.intruders import GeneratedIntruder, IntruderGenerator
from btstealth.testing.sweeps.plan import Plan
from btstealth.testing.sweeps.watchdog import Trouble, Watchdog
from btstealth.tree import NodeError, Observer
from btstealth.tree.definition.blueprint import Blueprint
from btstealth.world.world import World

LOOKS_A_SECOND = 4
# The quiet watch is at least this long, so that a long round is walked in full.
QUIET_SECONDS = 300.0

# A node as a tree's name and its place in that tree.
NodeKey = tuple[str, tuple[str | int, ...]]


class Catch(NamedTuple):
    time: float
    guard: str
    at: Cell


class IntruderResult(NamedTuple):
    """How one intruder fared."""

    style: str
    spotted: bool
    catch: Catch | None


class Outcome(NamedTuple):
    seed: int
    results: list[IntruderResult]
    troubles: list[Trouble]


class Batch(NamedTuple):
    outcomes: list[Outcome]
    reached: set[NodeKey]
    # How many times a guard, or a free intruder, was found on each tile.
    guards: Counter[Cell]
    intruders: Counter[Cell]


def scenario_for(plan: Plan, generator: IntruderGenerator, seed: int) -> tuple[Document, list[str]]:
    """One run's scenario, and the style of each of its intruders."""
    parts = [
        GeneratedIntruder("scripted", it, None) if plan.own_scripts else generator.write(it, seed)
        for it in plan.intruders
    ]
    exits = [
        {"time": it.leaves_at, "input": {"kind": "remove", "name": it.entry["name"]}}
        for it in parts
        if it.leaves_at
    ]
    changes = {
        "seed": seed,
        "intruders": [it.entry for it in parts],
        "events": [*plan.scenario.get("events", ()), *exits],
    }
    return plan.scenario | changes, [it.style for it in parts]


def play_batch(plan: Plan, seeds: range) -> Batch:
    batch = Batch([], set(), Counter(), Counter())
    generator = IntruderGenerator(plan.load(quiet_scenario(plan)))
    for seed in seeds:
        scenario, styles = scenario_for(plan, generator, seed)
        batch.outcomes.append(_play(plan.load(scenario), styles, batch))
    return batch


def quiet_scenario(plan: Plan) -> Document:
    """The scenario with nothing to disturb the guards."""
    events = [it for it in plan.scenario.get("events", ()) if not it.keys() & {"noise", "knock_out", "input"}]
    return plan.scenario | {"events": events, "seconds": max(plan.scenario["seconds"], QUIET_SECONDS)}


def quiet_watch(plan: Plan) -> NDArray[np.float64]:
    """The share of the time for which undisturbed guards could make out someone on each tile."""
    world = plan.load(quiet_scenario(plan))
    level, ticks = world.level, world.ticks_in(world.settings.seconds)
    counts, last = np.zeros(level.tiles.shape, np.int32), np.zeros(level.tiles.shape, np.int32)
    simulation, count_views = world.simulation, with_fixed_types(_count_views)
    for tick in range(1, ticks + 1):
        try:
            world.step()
        except Exception:  # the runs report it, with a way to replay it
            ticks = tick
            break
        count_views(simulation.bodies.table, simulation.perception.visibility.optics(), tick, counts, last)
    return counts / ticks


@kernel
def _count_views(bodies: Table, optics: Optics, tick: int, counts: Ints, last: Ints) -> None:
    """`last` is the tick in which each tile was last counted, so that two guards do not count it twice."""
    height, width = counts.shape
    for row in range(len(bodies)):
        eye = bodies[row]
        if eye.kind != GUARD or not is_up(eye):
            continue
        reach = max(eye.view_range, eye.near_range) + 1
        for y in range(int(max(eye.y - reach, 0)), int(min(eye.y + reach + 1, height))):
            for x in range(int(max(eye.x - reach, 0)), int(min(eye.x + reach + 1, width))):
                if not optics[1][TILES][y, x] & FEET and last[y, x] != tick:
                    outcome, _ = look_from(bodies, row, optics, float(x), float(y))
                    if outcome >= CONCEALED:
                        counts[y, x] += 1
                        last[y, x] = tick


def _play(world: World, styles: list[str], batch: Batch) -> Outcome:
    names, watchdog = list(world.intruders), Watchdog(world)
    spotted: set[str] = set()
    catches: dict[str, Catch] = {}
    reach, errors = _Reach(world), []
    between_looks = max(round(world.settings.tick_rate / LOOKS_A_SECOND), 1)
    try:
        for tick in range(world.ticks_in(world.settings.seconds)):
            if tick % between_looks == 0:
                reach.follow_new_guards()
                watchdog.look()
                batch.guards.update(tile_at(it.position) for it in world.guards.values())
                batch.intruders.update(
                    tile_at(it.position) for it in world.intruders.values() if not it.caught
                )
            if events := world.step():
                watchdog.hear(events)
                spotted.update(it.target for it in events if isinstance(it, Spotted))
                for it in (event for event in events if isinstance(event, Caught)):
                    catches[it.target] = Catch(world.time, it.guard or "", it.at)
    except NodeError as error:
        at = world.guards[error.guard].tile
        errors.append(
            Trouble("error", error.guard, error.tree, at, world.time, f"{error.path}: {error.cause}")
        )
    except Exception as error:  # as from a sense or a scheduled command
        what = " ".join([f"{type(error).__name__}: {error}.", *getattr(error, "__notes__", ())])
        errors.append(Trouble("error", "", "", None, world.time, what))
    batch.reached.update(reach.reached())
    results = [
        IntruderResult(style, name in spotted, catches.get(name))
        for name, style in zip(names, styles, strict=True)
    ]
    return Outcome(world.settings.seed, results, watchdog.troubles + errors)


class _Reach:
    """Notes which nodes have run."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._results: defaultdict[Blueprint, set[str]] = defaultdict(set)
        self._observer = Observer(results=self._results)

    def follow_new_guards(self) -> None:
        for guard in self._world.guards.values():
            if self._observer not in guard.context.observers:
                guard.context.observers.append(self._observer)
                guard.wake()

    def reached(self) -> Iterator[NodeKey]:
        for tree in self._world.library.trees.values():
            waiting = [tree.root]
            while waiting:
                waiting += (node := waiting.pop()).children
                if node in self._results:
                    yield tree.name, node.place
