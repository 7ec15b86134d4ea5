"""The solver's answer, and the calls that ask for one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from btstealth.errors import counted, printable
from btstealth.level import Position, tile_at
from btstealth.testing.solver.coins import Coins, throws_at
from btstealth.testing.solver.gap import Gap, find_gap
from btstealth.testing.solver.problem import MOST_SECONDS, Problem, Subject, make_problem
from btstealth.testing.solver.search import Ban, Progress, Search, Throw, no_progress
from btstealth.testing.solver.solution import Solution, replay_route
from btstealth.validation import convert, expect

# Routes that the replay may refute before the search gives up.
MOST_REPLAYS = 12
MOST_THROWS_TRIED = 48
# A coin that has opened no new ground this long after it lands is taken to have failed.
SECONDS_TO_LURE = 25


@dataclass
class Crossing:
    """Either a `solution` or a `gap`. If `is_exhaustive`, nothing better lies within its `scope`."""

    solution: Solution | None
    gap: Gap | None
    is_exhaustive: bool
    search: Search = field(repr=False)
    throws_tried: int = 0

    @property
    def headline(self) -> str:
        """The verdict, in one line."""
        if self.solution is None:
            return "No way unnoticed" if self.is_exhaustive else "No way found"
        coins = len(self.solution.coins)
        return f"Crossed unnoticed in {self.solution.seconds:.1f} s" + (
            f", with {counted(coins, 'coin')}" if coins else ""
        )

    @property
    def scope(self) -> str:
        """What was searched."""
        problem, search = self.search.problem, self.search
        spec = problem.world.intruders[problem.player].spec
        runs = problem.may_run and spec.run_speed > spec.walk_speed
        if grid := problem.grid:
            steps = f"whole turns, and steps of one tile a turn in {grid.directions} directions"
        else:
            steps = "any length, and steps between tile centres in eight directions,"
            steps += f" at {spec.walk_speed:g} tiles a second"
            steps += f" or at {spec.run_speed:g} out of earshot" * runs
        text = f"Searched {problem.ticks / problem.rate:g} s with seed {problem.world.settings.seed}:"
        text += f" waits of {steps}, never in view for even a tick."
        if problem.scent:
            text += (
                f" It keeps off ground where its scent could be picked up in the next {problem.scent:g} s."
            )
        if search.bans:
            text += f" {len(search.bans)} routes were noticed when played, so ground near them was left out."
        if self.throws_tried:
            text += (
                f" No way is quiet. The search with coins is not exhaustive: it tried {self.throws_tried}."
            )
        return text

    def text(self) -> str:
        """The verdict with the route, or with the reason that there is none."""
        lines = [f"{self.headline}."]
        if self.solution:
            steps = [
                (time, f"{verb} {'at' if verb == 'wait' else 'to'} {tile}")
                for time, verb, tile in self.solution.stretches
            ]
            steps += [
                (time, f"throw a coin from {origin} to {spot}") for time, origin, spot in self.solution.coins
            ]
            lines += [f"{time:7.2f}  {what}" for time, what in sorted(steps)]
        lines += [self.gap.reason] if self.gap else []
        return "\n".join(map(printable, [*lines, self.scope]))


def search_for(problem: Problem, coins: Coins, progress: Progress = no_progress) -> Crossing:
    best = quiet = _attempt(problem, [], progress)
    tried = 0
    for coin in range(coins.count):
        if best.gap is None or not best.gap.guards or math.isinf(best.gap.left):
            break
        before, gap = best, best.gap
        for number, throw in zip(
            range(MOST_THROWS_TRIED), throws_at(before.search, gap, coins), strict=False
        ):
            progress(f"Trying coin {coin + 1}", number / MOST_THROWS_TRIED)
            found, tried = _attempt(problem, [*before.search.throws, throw], to_beat=gap), tried + 1
            if _distance(found.gap) < _distance(best.gap):
                best = found
            if best.solution:
                break
        if best is before:
            break
    answer = best if best.solution else quiet
    answer.is_exhaustive, answer.throws_tried = answer.is_exhaustive and not tried, tried
    return answer


def _attempt(
    problem: Problem, throws: Sequence[Throw], progress: Progress = no_progress, to_beat: Gap | None = None
) -> Crossing:
    bans: list[Ban] = []
    while True:
        search, route = Search(problem, throws, bans), None
        if to_beat:
            route = search.run(until=throws[-1].lands + round(SECONDS_TO_LURE * problem.rate))
        if route is None and not (to_beat and _distance(find_gap(search)) >= _distance(to_beat)):
            route = search.run(progress)
        if route is None:
            return Crossing(None, find_gap(search), not bans, search)
        if isinstance(played := replay_route(search, route), Solution):
            return Crossing(played, None, not bans, search)
        if len(bans) == MOST_REPLAYS:
            reason = f"Every route that was tried was noticed when it was played, the last at {played.tile}."
            return Crossing(None, Gap(reason, 0, played.tile, played.first, math.inf, []), False, search)
        bans = [*bans, played]


def _distance(gap: Gap | None) -> tuple[float, float]:
    return (-gap.leg, gap.left) if gap else (-math.inf, 0)


def find_crossing(
    scenario_or_world: Subject,
    start: Position | None,
    goal: Position,
    seconds: float = 120,
    *,
    coins: int | Coins = 0,
    progress: Progress = no_progress,
    **options: Any,
) -> Crossing:
    """Search for the fastest route on which no guard notices the player, or for why there is none.

    `options` are `via`, `player`, `keys`, `run`, `crouch`, `seed`, `trees`, `walls` and `level`.
    """
    expect(progress, Callable, "progress is a function")
    allowed = convert(msgspec.structs.asdict(coins) if isinstance(coins, Coins) else {"count": coins}, Coins)
    return search_for(
        make_problem(scenario_or_world, start, tile_at(goal), seconds, **options), allowed, progress
    )


def solve(
    scenario_or_world: Subject, start: Position | None, goal: Position, seconds: float = 120, **options: Any
) -> Solution | None:
    """The earliest route from `start` to `goal` that nobody notices, or None."""
    return find_crossing(scenario_or_world, start, goal, seconds, **options).solution


def assert_crossable(
    scenario_or_world: Subject, start: Position | None, goal: Position, seconds: float = 120, **options: Any
) -> Solution:
    """Fail, with the reason, unless there is a route. Returns it."""
    __tracebackhide__ = True
    crossing = find_crossing(scenario_or_world, start, goal, seconds, **options)
    if crossing.solution is None:
        raise AssertionError(crossing.text())
    return crossing.solution


def assert_not_crossable(
    scenario_or_world: Subject, start: Position | None, goal: Position, seconds: float = 120, **options: Any
) -> None:
    """Fail, with the route, if there is one, or if the search could not settle it."""
    __tracebackhide__ = True
    crossing = find_crossing(scenario_or_world, start, goal, seconds, **options)
    if crossing.solution or crossing.search.bans:
        raise AssertionError(crossing.text())


def player_reach(world: Subject, start: Position | None = None, **options: Any) -> Search:
    """A search with no goal. Its `reachable_at(n)` is where the player could be in `n` ticks."""
    return Search(make_problem(world, start, None, MOST_SECONDS, **options))
