"""A run of one tree, every tick of which is kept as it happened."""

import math
import time
from abc import abstractmethod
from collections.abc import Collection
from typing import Any, NamedTuple

import msgspec

from btstealth.errors import InputError
from btstealth.level import Level
from btstealth.perception.hearing import Sound
from btstealth.storage.frames import shown
from btstealth.tree import RUNNING, Visit
from btstealth.world.showing import take_frame
from btstealth.world.world import World

from ..facts import BlackboardTable
from ..outline import TreeOutline, TreePass
from ..run import Crash, Run, TickContents
from ..sections import RESULTS, VERBS
from ..story import LogEntry, Story
from ..wording import show

MOST_TICKS = 20_000


class TickRecord(NamedTuple):
    visited: TreePass
    blackboard: dict[str, Any]


class HistoryRun(Run):
    """Its lane and its log are named after the tree, and follow the active leaf. Its frames hold nobody."""

    def __init__(self, tree: str, tick_rate: float) -> None:
        nowhere = World(Level.from_array([[0]], wall=1), tick_rate=tick_rate)
        super().__init__("Original", nowhere.settings, None, Story())
        self.tree = tree
        self._frame, self._level = take_frame(nowhere.simulation), nowhere.level
        self._records: list[TickRecord] = []

    @abstractmethod
    def _outline(self) -> TreeOutline: ...

    @abstractmethod
    def _blackboard(self) -> dict[str, Any]: ...

    @abstractmethod
    def _tick(self, visits: list[Visit]) -> None:
        """Run tick `last`, and add its visits even if it raises."""

    def extend_to(self, tick: int) -> int:
        self.look_ahead(tick)
        return super().extend_to(tick)

    def look_ahead(self, until: int, seconds: float = math.inf) -> bool:
        deadline, before = time.perf_counter() + seconds, self.last
        while self.last < until and not self.crash and time.perf_counter() < deadline:
            self.last += 1
            visits: list[Visit] = []
            try:
                self._tick(visits)
            except Exception as error:
                self.crash = Crash.of(self.last, error)
            self._keep(visits)
        return self.last != before

    def look(self, tick: int, guard: str | None) -> TickContents:
        frame = msgspec.structs.replace(self._frame, tick=tick, time=tick / self.settings.tick_rate)
        outline = self._records[tick - self.first].visited.outline
        return TickContents(frame, self._level, lambda name: outline, None)

    def boards(self, tick: int) -> list[BlackboardTable]:
        return [BlackboardTable("Blackboard", {}, self._records[max(0, tick - self.first)].blackboard)]

    def passes(self, guards: Collection[str], first: int, last: int) -> dict[str, list[TreePass]]:
        self.extend_to(last)
        records = self._records[max(0, first - self.first) : max(0, last - self.first + 1)]
        return {name: [it.visited for it in records if it.visited.visits] for name in guards}

    def sounds(self, first: int, last: int) -> list[tuple[int, Sound]]:
        return []

    def world_at(self, tick: int) -> World:
        raise InputError("That needs a level, and this tree runs alone.")

    def inputs(self, last: int) -> list[tuple[int, dict[str, Any]]]:
        return []

    def _advance(self, world: World) -> World:
        return self.world_at(world.tick + 1)

    def _begin(self) -> None:
        self.first = self.last = 0
        self.story, self.crash, self._records = Story(), None, []
        self.story.note_order(0, self.tree, "")
        self._keep([])

    def _keep(self, visits: list[Visit]) -> None:
        record = TickRecord(TreePass(self.last, self._outline(), visits), {})
        record.blackboard.update((key, shown(value)) for key, value in self._blackboard().items())
        if self._records:
            self._tell(self._records[-1], record)
        self._records.append(record)
        if len(self._records) > MOST_TICKS:
            del self._records[: MOST_TICKS // 4]
            self.first += MOST_TICKS // 4

    def _tell(self, before: TickRecord, record: TickRecord) -> None:
        """Log each leaf whose result has changed, and each key that has."""
        nodes, old_nodes = record.visited.outline.nodes, before.visited.outline.nodes
        earlier = {old_nodes[visit.index]: visit.status for visit in before.visited.visits}
        leaves = [visit for visit in record.visited.visits if not nodes[visit.index].children]
        for visit in leaves:
            if earlier.get(nodes[visit.index]) is not visit.status:
                result = RESULTS.get(visit.status, "raised")
                self.story.add(
                    LogEntry(self.last, self.tree, result, f"{nodes[visit.index].title} {VERBS[result]}")
                )
        for key, value in record.blackboard.items():
            if before.blackboard.get(key) != value:
                self.story.add(LogEntry(self.last, self.tree, "wrote", f"{key} = {show(value)}"))
        if leaves := [visit for visit in leaves if visit.status is RUNNING] or leaves:
            self.story.note_order(self.last, self.tree, nodes[leaves[-1].index].title)
