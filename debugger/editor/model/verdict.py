"""The solver's verdict, worked out in another process so that the window never waits for it."""

import json
import multiprocessing
import os
import sys
from collections.abc import Callable
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path
from typing import Any, NamedTuple

from btstealth.errors import InputError
from btstealth.files import free_path, relative_path, write_file
from btstealth.level import Cell, tile_at
from btstealth.testing.solver.crossing import find_crossing
from btstealth.testing.solver.solution import Solution
from btstealth.world.world import World

from .building import WorldSources

SECONDS = 120
_TEST = """\
from pathlib import Path

import btstealth
from btstealth.testing import assert_crossable

HERE = Path(__file__).parent


def {name}():
    world = btstealth.load({arguments})
    assert_crossable(world, {query.start}, {query.goal}, seconds={seconds})
"""
# In the solver's process: the number of the latest question, which the editor's process sets.
_latest: list[Any] = []


class SolverQuery(NamedTuple):
    """The first intruder, from where it starts to where its script ends."""

    player: str
    start: Cell
    goal: Cell


class SolverAnswer(NamedTuple):
    headline: str
    reason: str = ""
    solution: Solution | None = None
    # With no solution: the nearest to the goal that the player gets.
    closest: Cell | None = None


def query_for(world: World) -> SolverQuery | None:
    for name, intruder in list(world.intruders.items())[:1]:
        if stops := [spot for step in intruder.spec.script if (spot := step.walk or step.run)]:
            return SolverQuery(name, tile_at(intruder.spec.at), tile_at(stops[-1]))
    return None


def answer(
    sources: WorldSources, query: SolverQuery, progress: Callable[..., None] = lambda *_: None
) -> SolverAnswer:
    try:
        crossing = find_crossing(sources.world(), query.start, query.goal, SECONDS, progress=progress)
    except Exception as error:  # the game's own nodes run in it
        return SolverAnswer("The solver stopped", str(error))
    if gap := crossing.gap:
        return SolverAnswer(crossing.headline, gap.reason, closest=gap.closest)
    return SolverAnswer(
        crossing.headline, f"{query.player}, from {query.start} to {query.goal}.", crossing.solution
    )


def _share(latest: Any) -> None:
    _latest.append(latest)
    if sys.platform != "win32":
        os.nice(10)  # so that the window comes first


def _answer_if_wanted(number: int, sources: WorldSources, query: SolverQuery) -> SolverAnswer:
    def progress(*_: object) -> None:
        if _latest[0].value != number:
            raise InputError("it has been edited since")

    return answer(sources, query, progress)


class BackgroundSolver:
    """`answer` is for the last question that was settled, which is the latest unless `is_busy`."""

    def __init__(self) -> None:
        self.query: SolverQuery | None = None
        self.answer: SolverAnswer | None = None
        self._waiting: WorldSources | None = None
        self._pool: Pool | None = None
        self._latest: Any = None
        self._job: AsyncResult[SolverAnswer] | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.query and (self._waiting or self._job))

    def ask(self, sources: WorldSources, query: SolverQuery | None) -> None:
        self._waiting, self.query, self.answer = sources, query, query and self.answer
        if self._latest:
            self._latest.value += 1

    def poll(self) -> bool:
        """Take an answer, or put the latest question. Returns whether there is a new answer."""
        if self._job and self._job.ready():
            job, self._job = self._job, None
            if not self._waiting:
                self.answer = job.get()
                return True
        if self._waiting and self.query and not self._job:
            if self._pool is None:
                context = multiprocessing.get_context("spawn")
                self._latest = context.RawValue("q")
                self._pool = context.Pool(1, _share, (self._latest,))
            self._job = self._pool.apply_async(
                _answer_if_wanted, (self._latest.value, self._waiting, self.query)
            )
            self._waiting = None
        return False

    def close(self) -> None:
        if self._pool:
            self._pool.terminate()
            self._pool = self._job = None


def write_crossing_test(beside: Path, sources: WorldSources, query: SolverQuery) -> Path:
    """A test that fails once the scenario, as it is then, can no longer be crossed."""
    path = free_path(beside.parent, f"{beside.stem}_crossing", ".py")
    scenario, *trees = (
        f"HERE / {json.dumps(relative_path(it, path.parent), ensure_ascii=False)}"
        for it in (sources.path, *sources.trees)
    )
    options = [f"trees=[{', '.join(trees)}]"] * bool(trees)
    options += [f"{key}={value!r}" for key, value in sources.options.items() if value is not None]
    text = _TEST.format(
        name=path.stem, arguments=", ".join([scenario, *options]), query=query, seconds=SECONDS
    )
    write_file(path, text.encode())
    return path
