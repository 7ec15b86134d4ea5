"""A whole sweep: share out the runs, gather what they found, and write the files that replay it."""

import contextlib
import math
import multiprocessing
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from btstealth.errors import Fault, InputError
from btstealth.files import check_replaceable, make_folder, relative_path, write_output
from btstealth.formats.scenario import load
from btstealth.formats.scenario_documents import Document, to_toml
from btstealth.level import Cell, Tile
from btstealth.storage.settings import Settings
from btstealth.testing import commands
from btstealth.testing.arguments import FilePath, as_paths, whole_number
from btstealth.testing.sweeps import pictures, report
from btstealth.testing.sweeps.intruders import IntruderGenerator, guarded_floor
from btstealth.testing.sweeps.plan import Plan, make_plan, own_trees
from btstealth.testing.sweeps.report import Finding, SweepReport, Unseen
from btstealth.testing.sweeps.runs import (
    Batch,
    Outcome,
    play_batch,
    quiet_scenario,
    quiet_watch,
    scenario_for,
)
from btstealth.validation import amount, as_flag, convert, expect
from btstealth.world.world import World

MOST_RUNS_IN_A_BATCH = 10
MOST_INTRUDERS = 100
CONNECT_SECONDS = 10
MOST_PROCESSES = 61 if sys.platform == "win32" else 1024
OUTPUTS = ("report.json", "quiet.toml", "watched.png", "guards.png", "intruders.png", "catches.png")

Result = TypeVar("Result")
_PROCESS_LOCK = threading.Lock()


def sweep(
    scenario: FilePath,
    runs: int = 100,
    *,
    out: FilePath | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    intruders: int | None = None,
    own_scripts: bool = False,
    trees: Iterable[FilePath] = (),
    walls: Sequence[str] | None = None,
    level: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], object] = lambda runs_done: None,
) -> SweepReport:
    """Play a scenario `runs` times, with seeds from `seed` up, and write the report's files into `out`."""
    sources = as_paths("trees", trees)
    whole_number("runs", runs, 1, 10**7)
    whole_number("jobs", 1 if jobs is None else jobs, 1, 1024)
    whole_number("intruders", 0 if intruders is None else intruders, 0, MOST_INTRUDERS)
    expect(out, str | os.PathLike | None, "out is a folder")
    expect(scheduler, str | None, "scheduler is an address")
    expect(progress, Callable, "progress is a function")
    if as_flag(own_scripts, "own_scripts") and intruders is not None:
        raise InputError("with the scenario's own scripts, the number of intruders is the scenario's too")
    world = load(scenario, seed=seed, trees=sources, walls=walls, level=level)
    assert world.source is not None
    seeds = range(world.settings.seed, world.settings.seed + runs)
    length = world.settings.seconds if seconds is None else amount(seconds, "seconds")
    convert({"seed": seeds[-1], "seconds": length}, Settings)
    plan = make_plan(world, sources, walls, length, intruders, own_scripts)
    folder = Path(out or f"sweep-{world.source.stem}")
    _refuse_to_overwrite(folder, seeds, world.source)
    files = _Files(folder, plan, own_trees(world.source), sources)
    with _executor(scheduler, min(jobs or _cores(), runs, MOST_PROCESSES)) as (executor, workers):
        total, watched = _share_out(executor, workers, plan, seeds, progress)
    found = _summarise(world, seeds, total, watched, files)
    files.write("report.json", msgspec.json.format(msgspec.json.encode(found)) + b"\n")
    return found


def _refuse_to_overwrite(folder: Path, seeds: range, scenario: Path) -> None:
    runs = [it for it in folder.glob("seed-*.toml") if it.stem[5:].isdecimal() and int(it.stem[5:]) in seeds]
    for file in [*(folder / name for name in OUTPUTS), *sorted(runs)]:
        check_replaceable(file)
        if file.exists() and file.samefile(scenario):
            raise InputError(Fault("the sweep would write over its scenario; choose another --out", file))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _executor(scheduler: str | None, jobs: int) -> Iterator[tuple[Executor, int]]:
    if scheduler is not None:
        with _cluster(scheduler) as found:
            yield found
        return
    # Forking is unsafe beside the progress bar's thread.
    executor = (
        ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) if jobs > 1 else ThreadPoolExecutor(1)
    )
    try:
        yield executor, jobs
    finally:
        executor.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask: pip install distributed") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"there is no Dask scheduler to be reached at {address!r}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(len(client.nthreads()), 1)  # type: ignore[no-untyped-call]


def _one_at_a_time(work: Callable[..., Result], *arguments: object) -> Result:
    """A Dask worker has threads. They make Python no faster, and a game's nodes need not be safe on them."""
    with _PROCESS_LOCK:
        return work(*arguments)


def _share_out(
    executor: Executor, workers: int, plan: Plan, seeds: range, progress: Callable[[int], object]
) -> tuple[Batch, NDArray[np.float64]]:
    size = min(math.ceil(len(seeds) / workers / 2), MOST_RUNS_IN_A_BATCH)
    quiet = executor.submit(_one_at_a_time, quiet_watch, plan)
    total = Batch([], set(), Counter(), Counter())
    shares = (seeds[start : start + size] for start in range(0, len(seeds), size))
    for future in as_completed(executor.submit(_one_at_a_time, play_batch, plan, it) for it in shares):
        batch = future.result()
        total.outcomes.extend(batch.outcomes)
        total.reached.update(batch.reached)
        total.guards.update(batch.guards)
        total.intruders.update(batch.intruders)
        progress(len(total.outcomes))
    total.outcomes.sort(key=lambda outcome: outcome.seed)
    return total, quiet.result()


class _Files:
    """The folder that a sweep writes to."""

    def __init__(self, folder: Path, plan: Plan, scenario_trees: list[Path], given_trees: list[Path]) -> None:
        self.folder, self.plan = folder, plan
        self._generator = IntruderGenerator(plan.load(quiet_scenario(plan)))
        self._trees = [relative_path(path, folder) for path in scenario_trees]
        self._options = commands.options("--trees", given_trees)
        make_folder(folder)

    def write(self, name: str, content: bytes) -> Path:
        write_output(self.folder / name, content)
        return self.folder / name

    def write_run(self, seed: int) -> Sequence[object]:
        return self.write_scenario(f"seed-{seed}.toml", scenario_for(self.plan, self._generator, seed)[0])

    def write_scenario(self, name: str, scenario: Document) -> Sequence[object]:
        """Returns the arguments with which `run` and `debug` play it."""
        return self.write(name, to_toml({"trees": self._trees} | scenario).encode()), *self._options


def _summarise(
    world: World, seeds: range, total: Batch, watched: NDArray[np.float64], files: _Files
) -> SweepReport:
    results = [result for outcome in total.outcomes for result in outcome.results]
    styles = sorted({result.style for result in results})
    floor = guarded_floor(world) & (world.level.tiles != Tile.DOOR.value)
    never = floor & (watched == 0)
    quiet = commands.command("debug", *files.write_scenario("quiet.toml", quiet_scenario(files.plan)))
    caught = Counter(result.catch.at for result in results if result.catch)
    level = world.level
    drawn = {
        "watched.png": (watched * 100, "Floor that the patrols see", "% of the time", never),
        "guards.png": (_shares(total.guards, world), "Where the guards were", "% of their time", None),
        "intruders.png": (
            _shares(total.intruders, world),
            "Where free intruders were",
            "% of their time",
            None,
        ),
        "catches.png": (pictures.as_grid(caught, level), "Where intruders were caught", "catches", None),
    }
    return SweepReport(
        world.source.stem if world.source else "",
        len(seeds),
        seeds[0],
        files.plan.scenario["seconds"],
        report.count_catches(results),
        {style: report.count_catches([it for it in results if it.style == style]) for style in styles},
        report.catches_by_guard(results, world.guards),
        _findings(total.outcomes, files),
        *report.unreached(world.library, total.reached),
        Unseen(int(never.sum()), int(floor.sum()), report.areas_of(never), quiet),
        [commands.short_path(files.write(name, pictures.heat_map(level, *it))) for name, it in drawn.items()],
    )


def _shares(counts: Counter[Cell], world: World) -> NDArray[np.float64]:
    return pictures.as_grid(counts, world.level, 100 / max(counts.total(), 1))


def _findings(outcomes: list[Outcome], files: _Files) -> list[Finding]:
    """The commonest first."""
    found: dict[tuple[str, str, str], Finding] = {}
    for outcome in outcomes:
        for kind, guard, order, at, time, what in outcome.troubles:
            if (kind, guard, order) not in found:
                arguments = files.write_run(outcome.seed)
                replay = commands.command("run", *arguments)
                debug = commands.command("debug", *arguments, *commands.time_option(time))
                found[kind, guard, order] = Finding(
                    kind, guard, order, [], at, round(time, 6), what, replay, debug
                )
            found[kind, guard, order].seeds.append(outcome.seed)
    return sorted(found.values(), key=lambda finding: -len(finding.seeds))
