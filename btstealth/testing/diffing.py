"""Comparing two runs, each a recording or the JSON lines of a trace."""

import itertools
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from btstealth.errors import Fault, InputError, did_you_mean
from btstealth.events import Event, event_from_dict
from btstealth.files import read_text
from btstealth.testing import commands
from btstealth.testing.comparing import first_difference
from btstealth.testing.decisions import DecisionLog, Detail, Guards
from btstealth.validation import Amount, Number, Spot
from btstealth.world.replay import Recording, is_recording

Tick = tuple[int, float, Guards, list[Event]]


class _GuardLine(TypedDict):
    pos: Spot
    facing: Number
    orders: list[str]
    active: str


class _TraceLine(msgspec.Struct):
    tick: int
    time: Amount
    guards: dict[str, _GuardLine]
    events: list[dict[str, Any]]


class _Run:
    """One side. It notes how far it has been read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.recording = Recording(path) if is_recording(path) else None
        ticks = _recorded_ticks(self.recording) if self.recording else _traced_ticks(path)
        if (first := next(ticks, None)) is None:
            raise InputError(Fault("it holds no ticks", path))
        self._ticks = itertools.chain([first], ticks)
        self.begins = self.ends = first[1]
        self.tick_rate = first[0] / first[1] if first[1] else 0.0
        self.guards: set[str] = set()
        self.decisions = 0

    def lines(self, log: DecisionLog, since: float) -> Iterator[str]:
        for tick, time, guards, events in self._ticks:
            self.ends = time
            self.guards.update(guards)
            # A trace has times to a millionth, and those must round as a recording's do.
            for decision in log.take(tick, round(time, 6), guards, events) if time >= since - 1e-6 else ():
                self.decisions += 1
                yield str(decision)


def compare_runs(
    first: Path, second: Path, detail: Detail = "nodes", guards: Collection[str] | None = None
) -> tuple[bool, str]:
    """Whether two runs made the same decisions, and a report that starts with the first that differs."""
    runs = old, new = _Run(first), _Run(second)
    since = max(old.begins, new.begins)
    difference = first_difference(*(run.lines(DecisionLog(detail, guards), since) for run in runs))
    notes = [run.recording.notice for run in runs if run.recording and run.recording.notice]
    if abs(old.begins - new.begins) > 1e-6:
        notes.append(f"They start at different times, so they are compared from {since:.2f} s.")
    if difference is None:
        for name in guards or ():
            if name not in (known := old.guards | new.guards):
                raise InputError(f"neither run has a guard called {name!r}{did_you_mean(name, known)}")
        ends = f"{old.ends:.2f} s" + (f" and {new.ends:.2f} s" if abs(old.ends - new.ends) > 1e-6 else "")
        return True, "\n".join([f"The same {old.decisions:,} decisions, up to {ends}.", *notes])
    time = difference.time or 0.0
    lines = [f"The first decision that differs is at {time:.2f} s (tick {round(time * old.tick_rate)}):"]
    lines += [*difference.headline("A", "B"), "", *difference.lines(), ""]
    for name, run in zip("AB", runs, strict=True):
        if run.ends < time - 0.005:
            lines.append(f"{name} ends before that, at {run.ends:.2f} s.")
        elif run.recording:
            at = commands.time_option(round(time * run.tick_rate) / run.tick_rate)
            lines.append(f"See {name}: {commands.command('debug', run.path, *at)}")
    return False, "\n".join([*lines, *notes]).rstrip()


def _recorded_ticks(recording: Recording) -> Iterator[Tick]:
    """From the second frame, since the first is the state from which the run set out."""
    for tick in range(recording.first_tick + 1, recording.last_tick + 1):
        events = [event for _, event in recording.events(tick, tick)]
        yield tick, recording.time_of(tick), recording.guard_lines(tick), events


def _traced_ticks(path: Path) -> Iterator[Tick]:
    decoder = msgspec.json.Decoder(_TraceLine)
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = decoder.decode(text)
            events = [event_from_dict(fields) for fields in line.events]
        except (msgspec.MsgspecError, KeyError, TypeError, RecursionError) as error:
            cause = f"it is not a recording, or a trace from `btstealth run --json`: {error}"
            raise InputError(Fault(cause, path, number)) from None
        yield line.tick, line.time, line.guards, events
