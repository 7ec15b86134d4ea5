"""A run that is read from a recording, finished or still being written."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from btstealth.errors import InputError
from btstealth.perception.hearing import Sound
from btstealth.world.replay import DivergenceError, Recording
from btstealth.world.world import World

from .outline import TreeOutline, TreePass
from .run import Run, TickContents
from .story import LogEntry, Story

_TICKS_READ_AT_ONCE = 3000


class RecordedRun(Run):
    """It is simulated again, for node results. Where that fails, the recorded frames are shown."""

    def __init__(self, recording: Recording, follow: bool = False) -> None:
        super().__init__("Recording", recording.settings, None, Story())
        self.recording = recording
        self.follow, self.game_is_alive = follow, follow and recording.being_written
        self._rows: object = None
        self._start_reading()
        self.warning = "" if follow else recording.notice or ""

    @property
    def goes_on(self) -> bool:
        return False

    def refresh(self) -> bool:
        """Take in what has been written since. True if there was any, or the game has come or gone."""
        was_alive, has_more = self.game_is_alive, self.recording.refresh()
        self.game_is_alive = self.recording.being_written
        if not has_more:
            return self.game_is_alive != was_alive
        if self.recording.settings is self.settings:
            self._read_story(self.last + 1)
        else:
            self._start_reading()
        return True

    def look(self, tick: int, guard: str | None) -> TickContents:
        if world := self._try_to_reach(tick):
            return TickContents.of(world, guard)
        if (rows := self.recording.outlines(tick)) is not self._rows:
            self._rows, self._outlines = rows, {name: TreeOutline(it, {}) for name, it in rows.items()}
        return TickContents(
            self.recording.frame(tick), self.recording.level_at(tick), self._outlines.__getitem__, None
        )

    def passes(self, guards: Collection[str], first: int, last: int) -> dict[str, list[TreePass]]:
        if self.repeatable:
            try:
                return super().passes(guards, first, last)
            except InputError as error:
                self._give_up_simulating(error)
        return {guard: [] for guard in guards}

    def sounds(self, first: int, last: int) -> list[tuple[int, Sound]]:
        ticks, kept = range(max(first, self.first + 1), last + 1), self._sounds
        self._sounds = {it: kept[it] if it in kept else self.recording.frame(it).sounds for it in ticks}
        return [(tick, sound) for tick, sounds in self._sounds.items() for sound in sounds]

    def world_at(self, tick: int) -> World:
        return self.recording.world_at(tick)

    def inputs(self, last: int) -> list[tuple[int, dict[str, Any]]]:
        return [(tick - 1, change) for tick, change in self.recording.inputs(0, last)]

    def _advance(self, world: World) -> World:
        return self.recording.advance(world)

    def _try_to_reach(self, tick: int) -> World | None:
        try:
            return self._reach(tick) if self.repeatable else None
        except InputError as error:
            self._give_up_simulating(error)
            return None

    def _give_up_simulating(self, error: InputError) -> None:
        self.repeatable = False
        needs = (
            "it to be simulated again"
            if isinstance(error, DivergenceError)
            else "the game's nodes, given with --trees"
        )
        self.warning = f"Only each tree's active node is shown: results and what-ifs need {needs}.\n"
        self.warning += error.faults[0].cause

    def _start_reading(self) -> None:
        recording = self.recording
        self.settings, self.story, self.first = recording.settings, Story(), recording.first_tick
        self.source = Path(recording.source) if recording.source else None
        self.repeatable = True
        self._world, self._watched, self._passes, self._sounds = None, {}, {}, {}
        self._read_story(self.first)

    def _read_story(self, first: int) -> None:
        self.last = self.ends = self.recording.last_tick
        for start in range(first, self.last + 1, _TICKS_READ_AT_ONCE):
            end = start + _TICKS_READ_AT_ONCE - 1
            for tick, guard, orders in self.recording.stacks(start, end):
                self.story.note_order(tick, guard, orders[-1] if orders else "")
            for tick, event in self.recording.events(start, end):
                self.story.add(LogEntry.of(tick, event))
