"""Why a search found no way: how far the player gets, and what stops it there."""

import math
from typing import NamedTuple

import numpy as np

from btstealth.level import Cell
from btstealth.testing.solver.moves import walking_ticks
from btstealth.testing.solver.search import Search
from btstealth.testing.solver.wavefront import NONE

MOST_NAMED = 6


class Gap(NamedTuple):
    reason: str
    # The leg on which the player is stopped, the tile nearest its end that can be reached, and how soon.
    leg: int
    closest: Cell
    tick: int
    # Seconds of walking from there to the end of the leg; infinite if the level itself leaves no way.
    left: float
    guards: list[str]


def find_gap(search: Search) -> Gap:
    problem, visits, front = search.problem, search.visits, search.front
    if not len(visits):
        guards = _watchers(search, problem.start[::-1])
        other = "would be sniffed out" if search.ever_open[problem.start[::-1]] else "is a locked door"
        cause = f"is in view of {listed(guards)}" if guards else other
        return Gap(f"The start {problem.start} {cause}.", 0, problem.start, 0, math.inf, guards)
    leg = int(visits["leg"].max())
    end, reached, visits = problem.stops[leg], front.latest[leg] != NONE, visits[visits["leg"] == leg]
    name = f"the {'goal' if leg + 1 == len(problem.stops) else 'stop'} {end}"
    ticks = walking_ticks(search.moves, search.ever_open, *end)
    best = visits[np.argmin(ticks[visits["y"], visits["x"]])]
    closest, tick = (int(best["x"]), int(best["y"])), int(best["first"])
    if math.isinf(left := float(ticks[closest[::-1]]) / problem.rate):
        return Gap(_cut_off(search, name, end, closest), leg, closest, tick, left, [])
    beyond = np.isfinite(walking_ticks(search.moves, search.ever_open & ~reached, *end))
    reason = f"The player can get to {closest} by {tick / problem.rate:.1f} s,"
    reason += f" {left:.1f} s of walking short of {name}."
    if search.tick == problem.ticks and tick + search.moves.ticks.max() > search.tick:
        return Gap(f"{reason} Then the time runs out.", leg, closest, tick, left, [])
    if guards := _watchers(search, beyond) or _watchers(search, closest[::-1]):
        reason += f" The way on is watched by {listed(guards)}."
    elif problem.scent:
        reason += " Its scent would be picked up on the way on."
    if search.has_died_out():
        last = search.visits[np.argmax(search.visits["last"])]
        reason += f" After {last['last'] / problem.rate:.1f} s there is nowhere left to stand unnoticed."
    return Gap(reason, leg, closest, tick, left, guards)


def listed(items: list[str]) -> str:
    shown = (
        items
        if len(items) <= MOST_NAMED
        else [*items[: MOST_NAMED - 1], f"{len(items) - MOST_NAMED + 1} more"]
    )
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _watchers(search: Search, where: object) -> list[str]:
    rows = np.unique(search.front.watchers[where])  # type: ignore[call-overload]
    return [search.names[row] for row in rows.tolist() if row in search.names]


def _cut_off(search: Search, name: str, end: Cell, start: Cell) -> str:
    level = search.world.level
    if math.isinf(walking_ticks(search.moves, level.walkable, *end)[start[::-1]]):
        return f"No floor that the player fits joins {start} to {name}, whatever the guards do."
    is_near = np.isfinite(walking_ticks(search.moves, search.ever_open, *end))
    doors = [
        str((x, y))
        for x, y in sorted(level.locked_doors)
        if not search.ever_open[y, x]
        and ((x, y) == end or is_near[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].any())
    ]
    return f"Locked doors cut off {name}, and nobody opens them: {listed(doors or ['beyond a stair'])}."
