"""Where two runs part."""

from itertools import groupby
from typing import NamedTuple

from .run import Run
from .story import EDIT, LogEntry, between, by_tick


class Difference(NamedTuple):
    """What one actor decided at a tick in each run. Either may be empty."""

    tick: int
    actor: str
    ours: list[LogEntry]
    theirs: list[LogEntry]


def first_difference(ours: Run, theirs: Run) -> Difference | None:
    """The first decision in which two runs differ, over the ticks that both have."""
    first = max(run.story.entries[0].tick if run.story.has_forgotten else run.first for run in (ours, theirs))
    logs = [_decisions(run, first + 1, min(ours.last, theirs.last)) for run in (ours, theirs)]
    for tick in sorted(logs[0].keys() | logs[1].keys()):
        here, there = (log.get(tick, []) for log in logs)
        for actor in dict.fromkeys(it.actor for it in here + there) if here != there else ():
            one, other = ([it for it in entries if it.actor == actor] for entries in (here, there))
            if one != other:
                return Difference(
                    tick, actor, [it for it in one if it not in other], [it for it in other if it not in one]
                )
    return None


def _decisions(run: Run, first: int, last: int) -> dict[int, list[LogEntry]]:
    entries = (it for it in between(run.story.entries, first, last) if it.kind not in (EDIT, "reloaded"))
    return {tick: list(group) for tick, group in groupby(entries, by_tick)}
