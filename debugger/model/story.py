"""What happened over a whole run: the decision log and each guard's lane of orders."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from btstealth.events import Event
from btstealth.world.decision_log import actor, describe

MOST_ENTRIES = 40_000
EDIT = "what_if"
# The kinds of event that get a mark on the timeline, most telling first.
MARKED = (
    "caught",
    "alarm_raised",
    "spotted",
    "lost",
    "blocked",
    "evidence_found",
    "heard",
    "glimpsed",
    "sensed",
    "told",
)
by_tick = attrgetter("tick")


class LogEntry(NamedTuple):
    tick: int
    actor: str
    kind: str
    text: str
    order: str = ""

    @classmethod
    def of(cls, tick: int, event: Event) -> "LogEntry":
        return cls(tick, actor(event), event.kind, describe(event), getattr(event, "order", ""))


class OrderSpan(NamedTuple):
    """From this tick until the next span, this order is on top. It is empty once the guard has left."""

    tick: int
    order: str


class Story:
    """Past `MOST_ENTRIES`, its oldest part is forgotten."""

    def __init__(self) -> None:
        self.entries: list[LogEntry] = []
        self.by_actor: dict[str, list[LogEntry]] = {}
        self.marks: dict[str, list[LogEntry]] = {}
        self.edits: list[LogEntry] = []
        self.lanes: dict[str, list[OrderSpan]] = {}
        # Goes up whenever entries are removed, so that a view of them knows to start again.
        self.revision = 0
        self.has_forgotten = False

    def add(self, entry: LogEntry) -> None:
        self.entries.append(entry)
        self.by_actor.setdefault(entry.actor, []).append(entry)
        if entry.kind in MARKED:
            self.marks.setdefault(entry.actor, []).append(entry)
        elif entry.kind == EDIT:
            self.edits.append(entry)
        if len(self.entries) > MOST_ENTRIES:
            self.has_forgotten = True
            self._keep(self.entries[MOST_ENTRIES // 4 :])
            for lane in self.lanes.values():
                del lane[: max(0, bisect_right(lane, self.entries[0].tick, key=by_tick) - 1)]

    def note_order(self, tick: int, guard: str, order: str) -> None:
        lane = self.lanes.setdefault(guard, [])
        if not lane or lane[-1].order != order:
            lane.append(OrderSpan(tick, order))

    def at(self, tick: int) -> list[LogEntry]:
        return between(self.entries, tick, tick)

    def end_at(self, tick: int) -> None:
        if self.entries and self.entries[-1].tick > tick:
            self._keep(between(self.entries, 0, tick))
        for lane in self.lanes.values():
            del lane[bisect_right(lane, tick, key=by_tick) :]

    def copy_until(self, tick: int) -> "Story":
        twin = Story()
        twin._keep(between(self.entries, 0, tick))
        twin.lanes = {guard: lane.copy() for guard, lane in self.lanes.items()}
        twin.has_forgotten = self.has_forgotten
        twin.end_at(tick)
        return twin

    def _keep(self, entries: Iterable[LogEntry]) -> None:
        self.entries, self.by_actor, self.marks, self.edits = [], {}, {}, []
        self.revision += 1
        for entry in entries:
            self.add(entry)


def between(entries: list[LogEntry], first: float, last: float) -> list[LogEntry]:
    return entries[bisect_left(entries, first, key=by_tick) : bisect_right(entries, last, key=by_tick)]


class LogFilter:
    """The entries that hold every word of a search, kept up to date as a story grows."""

    def __init__(self) -> None:
        self._asked: object = None
        self._read = 0
        self._found: list[LogEntry] = []

    def apply(self, story: Story, search: str, guard: str | None) -> list[LogEntry]:
        entries = story.entries if guard is None else story.by_actor.get(guard, [])
        if not (words := search.casefold().split()):
            return entries
        if (asked := (story, story.revision, words, guard)) != self._asked:
            self._asked, self._read, self._found = asked, 0, []
        for entry in entries[self._read :]:
            line = f"{entry.actor} {entry.kind} {entry.text}".casefold()
            if all(word in line for word in words):
                self._found.append(entry)
        self._read = len(entries)
        return self._found
