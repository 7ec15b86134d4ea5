"""A world under test: what happened in it, as a snapshot's text or for plain assertions."""

import contextlib
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from btstealth.errors import InputError, nobody_called
from btstealth.events import Event, OrderPushed, OrderResumed, event_type
from btstealth.formats.scenario import BUNDLED
from btstealth.guard.guard import Guard
from btstealth.guard.root import TreeRun
from btstealth.testing import commands, sketches
from btstealth.testing.arguments import as_world
from btstealth.testing.causes import cause_of_change
from btstealth.testing.comparing import SKETCH_MARK
from btstealth.testing.decisions import Decision, DecisionLog, Detail, heading
from btstealth.tree import Source, UnsaveableError, as_sources, from_plain
from btstealth.validation import expect
from btstealth.world.decision_log import actor
from btstealth.world.recording.input_log import InputLog
from btstealth.world.showing import guard_line
from btstealth.world.world import World

SECONDS_BETWEEN_SKETCHES = 2.0
LINES_IN_A_FAILURE = 12


class Play:
    """Follows a world, or a scenario that it loads, from now on. Step it here or through `world`."""

    def __init__(
        self,
        scenario: World | str | os.PathLike[str],
        *,
        detail: Detail = "nodes",
        guards: Collection[str] | None = None,
        seed: int | None = None,
        trees: Source | Iterable[Source] = (),
        walls: Sequence[str] | None = None,
        level: str | None = None,
    ) -> None:
        self._trees = as_sources(trees)
        self.world = world = as_world(scenario, seed=seed, trees=self._trees, walls=walls, level=level)
        self._options: list[object] | None = None
        if not isinstance(scenario, World):
            self._options = [*commands.options("--seed", [seed]), *commands.options("--walls", walls or ())]
            self._options += commands.options("--level", [level])
        self.decisions: list[Decision] = []
        # Every event, with its time, whichever guards are followed.
        self.events: list[tuple[float, Event]] = []
        self._log = DecisionLog(detail, guards)
        self._lines: list[str] = []
        self._sketched: dict[str, float] = {}
        # Each guard's top order so far, and the trees that it ran in this tick and the last.
        self._orders = {name: [guard.orders.top.name] for name, guard in world.guards.items()}
        self._runs: dict[Guard, tuple[list[TreeRun], list[TreeRun]]] = {}
        self._input_log, self._inputs = InputLog(world.simulation), list[tuple[int, Any]]()
        self._start: World | None = None
        with contextlib.suppress(UnsaveableError):
            self._start = world.fork()
        world.simulation.before_tick.append(self._watch_guards)
        world.simulation.after_tick.append(self._after_tick)

    def run(self, seconds: float | None = None) -> Self:
        """Play on for some seconds; by default, to the scenario's end."""
        world = self.world
        left = world.ticks_in(world.settings.seconds) - world.tick
        world.step(max(left, 0) if seconds is None else world.ticks_in(seconds))
        return self

    def until(self, kind: str, *, within: float = 60, **fields: Any) -> Event:
        """Play until an event of this kind with these fields, and return it. Fails after `within` seconds."""
        __tracebackhide__ = True
        _check_pattern(kind, fields)
        for _ in range(self.world.ticks_in(within)):
            for event in self.world.step():
                if _fits(event, kind, fields):
                    return event
        raise self._failure(f"no {_spell(kind, fields)} within {within:g} s", self.world.time)

    def happened(self, kind: str, **fields: Any) -> list[tuple[float, Event]]:
        """The time of each such event so far, and the event."""
        _check_pattern(kind, fields)
        return [(time, event) for time, event in self.events if _fits(event, kind, fields)]

    def orders(self, guard: str) -> list[str]:
        """The orders that a guard has carried out, in turn. One that it went back to is listed again."""
        self._check_guards([guard])
        return list(self._orders[guard])

    def assert_orders(self, guard: str, *names: str) -> None:
        """Fail unless a guard carried out these orders in this sequence. Others may come between them."""
        __tracebackhide__ = True
        for name in names:
            expect(name, str, "an order is a name")
        remaining = iter(orders := self.orders(guard))
        if not all(name in remaining for name in names):
            message = f"{guard} was to {', then '.join(names)}, but its orders were {', '.join(orders)}"
            raise self._failure(message, self.world.time, guard)

    def assert_never(self, kind: str, **fields: Any) -> None:
        """Fail if there has been such an event."""
        __tracebackhide__ = True
        if "guard" in fields:
            self._check_guards([fields["guard"]])
        for time, event in self.happened(kind, **fields):
            raise self._failure(f"{_spell(kind, fields)} at {time:.2f} s: {event.reason}", time, event.guard)

    def text(self) -> str:
        """The snapshot."""
        self._check_guards(self._log.guards or ())
        if not self.decisions:
            raise InputError(
                "no decision has been made, so there is nothing to snapshot; run the world first"
            )
        legend = [f"{SKETCH_MARK}Maps: {sketches.LEGEND}."] if self._sketched else []
        return "\n".join([heading(self._log.detail), *self._lines, *legend]) + "\n"

    def debug_command(self, time: float, recording: Path | None = None) -> str | None:
        """What opens the debugger on this run at a time.

        A run that no scenario file describes is written to `recording`; without that there is no command.
        """
        source, at = self.world.source, commands.time_option(time)
        files = [Path(file) for file in map(_file_of, self._trees) if file]
        if source and self._options is not None and not self._inputs and len(files) == len(self._trees):
            trees = commands.options("--trees", files)
            is_bundled = source.parent == BUNDLED and not Path(source.stem).is_file()
            return commands.command(
                "debug", source.stem if is_bundled else source, *self._options, *trees, *at
            )
        if recording is None or self._start is None or self._input_log.problem:
            return None
        self._record_again(self._start.fork(), recording)
        return commands.command(
            "debug", recording, *commands.options("--trees", _node_files(self.world)), *at
        )

    def _record_again(self, twin: World, path: Path) -> None:
        inputs = self._inputs[::-1]
        with twin.record(path):
            while twin.tick < self.world.tick:
                while inputs and inputs[-1][0] == twin.tick + 1:
                    twin.apply(from_plain(inputs.pop()[1]))
                twin.step()

    def _watch_guards(self) -> None:
        for guard in self.world.guards.values() if self._log.detail != "orders" else ():
            if guard not in self._runs and self._log.follows(guard.name):
                self._runs[guard] = [], []
                guard.root.watch(self._runs[guard][0], may_rest=True)

    def _after_tick(self) -> None:
        world = self.world
        self._inputs += [(world.tick, change) for change in self._input_log.take_inputs()]
        self._input_log.take_level_edits()
        for event in world.events:
            self.events.append((world.time, event))
            if isinstance(event, OrderPushed | OrderResumed):
                orders = self._orders.setdefault(event.guard or "", [])
                if orders[-1:] != [event.order]:
                    orders.append(event.order)
        ran = [guard for guard, (runs, _) in self._runs.items() if runs]
        # One who rested, and to whom nothing happened, has nothing new to show but where it is.
        names = (
            world.guards
            if self._log.detail == "positions"
            else [*(it.name for it in ran), *map(actor, world.events)]
        )
        guards = {name: guard_line(world.guards[name]) for name in names if name in world.guards}
        for decision in self._log.take(world.tick, world.time, guards, world.events, self._why):
            self.decisions.append(decision)
            self._lines += [str(decision), *self._sketch(decision.guard)]
        for runs, earlier in map(self._runs.__getitem__, ran):
            earlier[:] = runs
            runs.clear()

    def _why(self, name: str) -> str:
        runs, earlier = self._runs.get(self.world.guards[name], ([], []))
        return cause_of_change(earlier[-1], runs[-1]) if runs and earlier else ""

    def _sketch(self, name: str) -> list[str]:
        world = self.world
        moments = [it for it in world.events if it.guard == name and it.kind in sketches.KEY_MOMENTS]
        is_due = world.time >= self._sketched.get(name, 0.0) or any(it.kind == "caught" for it in moments)
        if not (moments and is_due and name in world.guards):
            return []
        self._sketched[name] = world.time + SECONDS_BETWEEN_SKETCHES
        rows = sketches.sketch(world, world.guards[name], moments[-1], self._log.follows)
        return [SKETCH_MARK + row for row in rows]

    def _check_guards(self, names: Iterable[str]) -> None:
        for name, guard in self.world.guards.items():
            self._orders.setdefault(name, [guard.orders.top.name])
        for name in names:
            expect(name, str, "guard is a name")
            if name not in self._orders:
                raise InputError(nobody_called(name, "guard", self._orders))

    def _failure(self, message: str, time: float, guard: str | None = None) -> AssertionError:
        shown = [it for it in self.decisions if it.time <= time and guard in (None, it.guard)]
        lines = [message, "", heading(self._log.detail), *map(str, shown[-LINES_IN_A_FAILURE:])]
        if command := self.debug_command(time):
            lines += ["", f"See it: {command}"]
        return AssertionError("\n".join(lines))


def _file_of(source: Source) -> str | os.PathLike[str] | None:
    return source if isinstance(source, str | os.PathLike) else getattr(source, "__file__", None)


def _node_files(world: World) -> list[Path]:
    """Where the game's own nodes are written. A recording holds the trees, but needs these to simulate."""
    names = {kind.source.__module__ for kind in world.library.nodes.values()}
    own = (sys.modules.get(name) for name in names if name.partition(".")[0] not in ("btstealth", "__main__"))
    return sorted(Path(file) for module in own if (file := getattr(module, "__file__", None)))


def _check_pattern(kind: str, fields: dict[str, Any]) -> None:
    """A misspelt kind or field would match nothing, and so pass `assert_never`."""
    expect(kind, str, "kind is the kind of an event, such as 'spotted'")
    known = event_type(kind).__struct_fields__
    for name in fields:
        if name not in known:
            raise InputError(f"the event {kind!r} has no field {name!r}; it has {', '.join(known)}")


def _fits(event: Event, kind: str, fields: dict[str, Any]) -> bool:
    return event.kind == kind and all(
        getattr(event, name) == (tuple(value) if isinstance(value, list) else value)
        for name, value in fields.items()
    )


def _spell(kind: str, fields: dict[str, Any]) -> str:
    return f"{kind}({', '.join(f'{name}={value!r}' for name, value in fields.items())})" if fields else kind
