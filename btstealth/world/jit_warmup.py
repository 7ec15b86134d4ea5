"""Loading every kernel before the first tick, so that none compiles in mid-game."""

import gc
import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import numpy as np

from btstealth import level as level_package
from btstealth.actors.bodies import GUARD, Bodies, measure_velocities
from btstealth.actors.factions import Factions, mark_trespassers
from btstealth.collector import collector_paused
from btstealth.level import Level, Tile, jit, openings
from btstealth.level.jit import progress
from btstealth.movement import lanes
from btstealth.movement.steering import move_bodies
from btstealth.perception import evidence, hearing, sight, squads, visibility
from btstealth.perception.belief import choosing, ground, spreading
from btstealth.perception.lamps import Lamps

_HELPER = "import gc, sys; gc.disable(); sys.path = sys.argv[1:]; import btstealth.level as it; it.warm_up()"


@cache
def warm_up() -> None:
    """If there is compiling to do, another process does the level's half of it meanwhile."""
    if not jit.IS_COMPILED:
        return
    helpers: list[subprocess.Popen[bytes] | None] = []

    def on_compile(_share: float) -> None:
        if not helpers:
            if sys.stderr is not None:
                print("btstealth: compiling for this machine, which happens once...", file=sys.stderr)
            helpers.append(_start_helper(undo))

    with ExitStack() as undo, collector_paused(), progress.watching(on_compile):
        _warm_up_guards()
        while helpers and helpers[0] and helpers[0].poll() is None:
            progress.report(jit.cache_folder())
            time.sleep(0.02)
        level_package.warm_up()  # whatever the helper has not done
    if gc.isenabled():
        gc.collect()  # or all that has just been loaded brings on a full collection in mid-game


def _start_helper(undo: ExitStack) -> subprocess.Popen[bytes] | None:
    # In a frozen game, or an engine that embeds Python, the executable is the game.
    is_python = Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen")
    if is_python and jit.cache_folder() and (os.cpu_count() or 1) > 1:
        with suppress(OSError):
            command = [sys.executable, "-c", _HELPER, *map(str, sys.path)]
            quiet = subprocess.DEVNULL
            helper = undo.enter_context(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
            undo.callback(helper.kill)
            return helper
    return None


def _warm_up_guards() -> None:
    level, bodies = Level(np.full((1, 1), Tile.FLOOR, np.uint8)), Bodies()
    table, optics = bodies.table, visibility.Visibility(level, Lamps()).optics()
    move_bodies(table, bodies.waypoints, level.barriers, GUARD, 0, 1.0)
    bodies.overlapping((0.0, 0.0), 0.0)
    lanes.guards_in(table, lane := lanes.lane_along([(0.0, 0.0)], [], 0.3))
    lanes.spots_off(np.zeros((1, 2), np.int32), lane, 0.3)
    measure_velocities(table, 1.0)
    sight.scan(table, optics, (factions := Factions((1, 1))).hostile)
    sight.made_out(table, 0, optics)
    mark_trespassers(table, factions.denied)
    visibility.look_from(table, 0, optics, 0.0, 0.0)
    visibility.look_between(table, 0, optics, 0)
    visibility.viewpoint(level.barriers, 0.0, 0.0, 0.0)
    visibility.is_lit(optics, 0.0, 0.0)
    evidence.onlookers(table, optics, np.empty(0), np.empty(0))
    squads.in_contact(table, 0, level.barriers, True)
    openings.Survey(level, (0, 0), 1).openings()
    openings.Survey(level, (0, 0), 1).in_view((0, 0), (0, 0))
    hearing.warm_up(level, bodies)
    tiles, costs, ways, *flow = ground.chart(level, (0, 0), None, ())[:6]
    ground.node_at(tiles, 0, 0)
    ground.cost_by_steps(costs, ways)
    mass = np.zeros((3, 1), np.float32)
    spreading.spread(mass, costs, ways, flow[0], flow[1], flow[2], 1.0, 0, 1)
    spreading.weigh_beyond(mass, costs, ways, 0, 1.0)
    spreading.rule_out(mass, tiles, table, 0, optics, 1.0)
    choosing.forecast(mass, costs, ways, flow[1], flow[2], 1)
    reached = choosing.walk_out(tiles, costs, ways, 1, 0.0, 0.0)
    rates = choosing.rates_of_return(costs, tiles, ways, *reached, np.empty((0, 2)), 0)
    choosing.best_apart(rates, tiles, 1)
