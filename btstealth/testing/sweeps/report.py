"""What a sweep found, as plain data and as text."""

import statistics
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

import networkx as nx
import numpy as np
from msgspec import Struct

from btstealth.errors import printable
from btstealth.level import Cell
from btstealth.level.tiles import Mask
from btstealth.testing.coverage import branches, sites_of, spell_branch
from btstealth.testing.sweeps.runs import IntruderResult, NodeKey
from btstealth.tree import Library

MOST_LINES = 10


class Catches(Struct):
    intruders: int
    spotted: int
    caught: int
    catch_rate: float
    median_seconds_to_catch: float | None


class Finding(Struct):
    """One trouble of one guard in one order. The details are those of the first run that had it."""

    kind: Literal["stuck", "thrashing", "error"]
    guard: str
    order: str
    seeds: list[int]
    at: Cell | None
    time: float
    what: str
    replay: str
    debug: str


class UnseenArea(Struct):
    """Floor that is joined together. `at` is a tile near its middle."""

    tiles: int
    at: Cell


class Unseen(Struct):
    tiles: int
    of: int
    areas: list[UnseenArea]
    debug: str


class SweepReport(Struct):
    scenario: str
    runs: int
    first_seed: int
    seconds: float
    catches: Catches
    by_style: dict[str, Catches]
    catches_by_guard: dict[str, int]
    findings: list[Finding]
    nodes_never_reached: list[str]
    trees_never_run: list[str]
    floor_never_seen: Unseen
    pictures: list[str]

    def text(self) -> str:
        last = self.first_seed + self.runs - 1
        head = f"{self.scenario}: {self.runs:,} runs of {self.seconds:g} s, seeds {self.first_seed} to {last}"
        sections = [[head], self._table(), self._troubles(), self._nodes(), self._floor()]
        return "\n\n".join("\n".join(map(printable, lines)) for lines in map(list, sections) if lines)

    def _table(self) -> Iterator[str]:
        if not self.catches.intruders:
            return
        yield f"{'intruder':<10}{'count':>7}{'spotted':>9}{'caught':>8}  median time to catch"
        for style, it in (*self.by_style.items(), ("all", self.catches)):
            time = "-" if it.median_seconds_to_catch is None else f"{it.median_seconds_to_catch:.1f} s"
            spotted = it.spotted / it.intruders
            yield f"{style:<10}{it.intruders:>7}{spotted:>9.0%}{it.catch_rate:>8.0%}  {time}"
        counts = [f"{name} {count}" for name, count in self.catches_by_guard.items()]
        yield f"Caught by: {', '.join(counts[:MOST_LINES])}" + (", ..." if counts[MOST_LINES:] else "")

    def _troubles(self) -> Iterator[str]:
        for kind, title in (
            ("stuck", "Stuck guards"),
            ("thrashing", "Thrashing"),
            ("error", "Errors in nodes"),
        ):
            found = [it for it in self.findings if it.kind == kind]
            runs = len({seed for it in found for seed in it.seeds})
            yield f"{title}: {f'in {runs} of {self.runs} runs' if found else 'none'}"
            for it in found[:MOST_LINES]:
                who = f"{it.guard} in {it.order}" if it.guard else "outside any node"
                yield f"  {who}, {len(it.seeds)} runs; first with seed {it.seeds[0]}"
                yield f"    {f'at {it.at} ' if it.at else ''}from {it.time:.2f} s: {it.what}"
                yield f"    {it.debug}"
            yield from _more(len(found))

    def _nodes(self) -> Iterator[str]:
        yield "Nodes never reached:" + ("" if self.nodes_never_reached else " none")
        yield from (f"  {line}" for line in self.nodes_never_reached[:MOST_LINES])
        yield from _more(len(self.nodes_never_reached))
        if self.trees_never_run:
            yield f"Trees never run: {', '.join(self.trees_never_run)}"

    def _floor(self) -> Iterator[str]:
        unseen = self.floor_never_seen
        yield f"Floor that no patrol sees: {unseen.tiles:,} of {unseen.of:,} tiles"
        yield from (f"  {area.tiles:,} round {area.at}" for area in unseen.areas[:MOST_LINES])
        yield from _more(len(unseen.areas))
        if unseen.tiles:
            yield f"    {unseen.debug}"


def _more(count: int) -> list[str]:
    return [f"  and {count - MOST_LINES} more, in the JSON report"] if count > MOST_LINES else []


def count_catches(results: list[IntruderResult]) -> Catches:
    times = [result.catch.time for result in results if result.catch]
    median = round(statistics.median(times), 2) if times else None
    return Catches(
        len(results), sum(it.spotted for it in results), len(times), len(times) / max(len(results), 1), median
    )


def catches_by_guard(results: list[IntruderResult], guards: Iterable[str]) -> dict[str, int]:
    counts = dict.fromkeys(guards, 0) | Counter(result.catch.guard for result in results if result.catch)
    return dict(sorted(counts.items(), key=lambda entry: -entry[1]))


def unreached(library: Library, reached: set[NodeKey]) -> tuple[list[str], list[str]]:
    """The branches that never ran in trees that did, and the trees that never ran."""
    nodes, trees = [], []
    for name, tree in sorted(library.trees.items()):
        if (name, tree.root.place) in reached:
            missed = [site for _, site in sites_of(tree) if (name, site.place) not in reached]
            nodes += [spell_branch(site, below) for site, below in branches(missed)]
        else:
            trees.append(name)
    return nodes, trees


def areas_of(mask: Mask) -> list[UnseenArea]:
    """The largest first."""
    tiles = {(x, y) for y, x in np.argwhere(mask).tolist()}
    joined = nx.utils.UnionFind(tiles)
    for x, y in tiles:
        joined.union((x, y), *(tile for tile in ((x + 1, y), (x, y + 1)) if tile in tiles))
    areas = []
    for group in map(sorted, joined.to_sets()):
        gaps = np.square(np.array(group) - np.mean(group, axis=0)).sum(axis=1)
        areas.append(UnseenArea(len(group), group[int(gaps.argmin())]))
    return sorted(areas, key=lambda area: (-area.tiles, area.at))
