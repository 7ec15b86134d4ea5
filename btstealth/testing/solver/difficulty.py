"""How hard a crossing is."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from btstealth.errors import printable
from btstealth.level import Cell
from btstealth.level.tiles import Mask
from btstealth.testing.solver.crossing import Crossing
from btstealth.testing.solver.gap import listed
from btstealth.testing.solver.moves import walking_ticks
from btstealth.testing.solver.search import Progress, Search, no_progress
from btstealth.testing.solver.wavefront import FOREVER, NONE, Visits

# Seconds. More slack than this is plenty.
MOST_SLACK = 10


class TightestMoment(NamedTuple):
    """The tightest moment: `slack` seconds after the player leaves a tile, a guard would notice it there."""

    slack: float
    time: float
    tile: Cell
    guard: str


class Assessment(NamedTuple):
    # The shortest walk with no guards to avoid; infinite if there is none.
    direct_seconds: float
    tightest: TightestMoment | None
    # Where the player can get to unnoticed; and where, once there, it can stay for all the time searched.
    reached: Mask
    safe: Mask
    # The seconds that the crossing takes with each guard removed, or None if there is then no way.
    without: dict[str, float | None]
    # Those whose removal changes neither the answer nor the time.
    idle_guards: list[str]

    def text(self, crossing: Crossing) -> str:
        return "\n".join(map(printable, self._lines(crossing)))

    def _lines(self, crossing: Crossing) -> Iterator[str]:
        solution, direct = crossing.solution, self.direct_seconds
        if math.isfinite(direct):
            yield f"The direct walk takes {direct:.1f} s" + (
                f"; this is {solution.seconds / direct:.2f}× that." if solution and direct else "."
            )
        if it := self.tightest:
            slack = f"{it.slack:.1f} s of slack from {it.guard}"
            yield f"Tightest moment: {slack}, at {it.tile} after {it.time:.1f} s."
        elif solution:
            yield f"Tightest moment: over {MOST_SLACK} s of slack."
        yield f"Safe spots: {self.safe.sum():,} of the {self.reached.sum():,} tiles within reach."
        if not solution and (keys := [name for name, seconds in self.without.items() if seconds]):
            yield f"There is a way without any one of: {listed(keys)}."
        if self.idle_guards and math.isfinite(direct):
            yield f"Removing any one of these changes nothing: {listed(self.idle_guards)}."


def assess(crossing: Crossing, progress: Progress = no_progress) -> Assessment:
    """Measure how hard a crossing is. It searches to the end of the time, and once more for each guard."""
    search, problem, solution = crossing.search, crossing.search.problem, crossing.solution
    arrival = len(solution.positions) if solution else None
    search.reachable_at(max(problem.ticks, (arrival or 0) + math.ceil(MOST_SLACK * problem.rate)))
    visits, reached = search.visits, (search.front.latest != NONE).any(axis=0)
    safe, watched = reached.copy(), visits[_are_cut_short(search, visits)]
    safe[watched["y"], watched["x"]] = False
    legs = itertools.pairwise([problem.start, *problem.stops])
    direct = (
        sum(walking_ticks(search.moves, search.ever_open, *end)[y, x] for (x, y), end in legs) / problem.rate
    )
    without = {}
    for number, name in enumerate(guards := problem.world.guards if math.isfinite(direct) else {}):
        progress("Removing each guard", number / len(guards))
        lighter = Search(problem.without(name), search.throws)
        without[name] = None if lighter.run() is None else lighter.tick / problem.rate
    idle = [name for name, seconds in without.items() if seconds == (solution and solution.seconds)]
    return Assessment(
        float(direct), _tightest(search, arrival) if arrival else None, reached, safe, without, idle
    )


def _are_cut_short(search: Search, visits: Visits) -> Mask:
    """Whether each visit ends, other than by the player having to be elsewhere to throw a coin."""
    for_a_throw = (visits["watcher"] == NONE) & np.isin(
        visits["last"] + 1, [it.thrown for it in search.throws]
    )
    ends: Mask = (visits["last"] != FOREVER) & ~for_a_throw
    return ends


def _tightest(search: Search, arrival: int) -> TightestMoment | None:
    route, rate = search.route_to_goal(), search.problem.rate
    leaves = np.append(route["departure"][1:], arrival)
    slack = np.where(_are_cut_short(search, route), (route["last"] - leaves) / rate, math.inf)
    if slack[index := int(slack.argmin())] > MOST_SLACK:
        return None
    x, y, row = route[index][["x", "y", "watcher"]].tolist()
    return TightestMoment(
        float(slack[index]),
        int(leaves[index]) / rate,
        (x, y),
        search.names.get(row, "a scent, a lock or a newcomer"),
    )
