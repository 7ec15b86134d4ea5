"""The runs that are open, the place in one of them, and every way of moving that place."""

import copy
import time
from collections.abc import Callable

from btstealth.errors import InputError
from btstealth.storage.frames import Frame
from btstealth.tree import Library
from btstealth.world.world import World

from .alone.history import HistoryRun
from .alone.stubbed import StubbedRun
from .breakpoints import BreakpointHit, Breakpoints
from .driving import IntruderDriver
from .live import LiveRun, reload_trees
from .moment import Moment
from .recorded import RecordedRun
from .run import Crash, Run
from .scenario_files import ScenarioFiles

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
# Real seconds of simulating for one picture, beyond which play slows down and the window does not.
_BUDGET = 0.02


class Session:
    def __init__(self, run: Run, library: Library | None = None) -> None:
        self.runs = [run]
        self.run = run
        # The run whose characters and lanes are shown beside this one's.
        self.compared: Run | None = None
        self.tick = run.first
        self.guard: str | None = next(iter(run.story.lanes), None)
        # While stepping by node: how many of this tick's visits have begun.
        self.steps: int | None = None
        self.playing = False
        self.speed = 1.0
        self.breakpoints = Breakpoints()
        self.hit: BreakpointHit | None = None
        self.driver: IntruderDriver | None = None
        # A library of its own, to notice edits of the tree files.
        self._files = copy.copy(library)
        self.scenario: ScenarioFiles | None = None
        # A run from the start that takes this one's place once it has been simulated up to this tick.
        self.pending: Run | None = None
        self._unspent = 0.0
        # Whether play has been at the newest tick of a live game since it last paused.
        self._is_live = False
        self._what_ifs = 0
        self._ghosts: tuple[Run, Moment, Frame] | None = None
        self._moment: tuple[object, Moment] | None = None

    @property
    def moment(self) -> Moment:
        key = (self.run, self.tick, self.guard, self.steps, self.playing)
        if self._moment is None or self._moment[0] != key:
            shown = self._moment[1].frame if self._moment and self.playing else None
            self._moment = key, Moment(self.run, self.tick, self.guard, self.steps, shown)
        return self._moment[1]

    @property
    def ghosts(self) -> Frame | None:
        """This tick in the compared run, if it has got so far."""
        other, moment = self.compared, self.moment
        if other is None or not other.first <= self.tick <= other.last:
            return None
        if self._ghosts is None or self._ghosts[:2] != (other, moment):
            self._ghosts = other, moment, other.look(self.tick, None).frame
        return self._ghosts[2]

    @property
    def is_tree_alone(self) -> bool:
        return isinstance(self.run, HistoryRun)

    @property
    def tick_rate(self) -> float:
        return self.run.settings.tick_rate

    @property
    def crash(self) -> Crash | None:
        """The exception that this tick ended in, if it did."""
        crash = self.run.crash
        return crash if crash and crash.tick == self.tick else None

    @property
    def following(self) -> bool:
        run = self.run
        return isinstance(run, RecordedRun) and run.game_is_alive

    def go_to(self, tick: int) -> None:
        self.tick, self.steps, self.hit = self.run.extend_to(tick), None, None
        self.run.seen = max(self.run.seen, self.tick)
        if crash := self.crash:
            self.playing, self.driver = False, None
            self.guard = crash.node.guard if crash.node else self.guard

    def look_again(self, tick: int) -> None:
        """Go to a tick of a run that has been changed in place."""
        self.tick, self._moment = tick, None
        self.switch_to(self.run)

    def seek(self, tick: int) -> None:
        self.pause()
        self.go_to(tick)

    def select(self, guard: str) -> None:
        if guard != self.guard and guard in self.run.story.lanes:
            self.guard, self.steps = guard, None

    def pause(self) -> None:
        self.playing, self._is_live, self._unspent = False, False, 0.0

    def play(self) -> None:
        if isinstance(self.run, RecordedRun) and self.tick == self.run.last and not self.following:
            self.go_to(self.run.first)
        self.playing, self.steps, self.hit = self.crash is None, None, None

    def keep_up(self) -> None:
        """Play on from the newest tick of a game that is being followed."""
        self.go_to(self.run.last)
        self.playing = self._is_live = True

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + by, len(SPEEDS) - 1))]

    def step_node(self, by: int) -> None:
        """Move to the selected guard's next or previous node visit, into another tick if need be."""
        self.pause()
        tick, count = self.tick, self.moment.visit_count
        steps = (count if self.steps is None else self.steps) + by
        if not 1 <= steps <= count:
            self.go_to(tick + by)
            if self.tick == tick:
                return
            steps = 1 if by > 0 else self.moment.visit_count
        self.steps, self.hit = steps if self.moment.visit_count else None, None

    def advance(self, dt: float) -> None:
        """Play for this much real time."""
        self._unspent += min(dt, 0.1) * self.speed * self.tick_rate * self.playing
        deadline = time.perf_counter() + _BUDGET
        while self.playing and self._unspent >= 1 - 1e-9:
            self._unspent = self._unspent - 1 if time.perf_counter() < deadline else 0.0
            self._play_tick()

    def look_ahead(self, seconds: float) -> bool:
        """Spend some real time filling in the timeline. Returns whether there was any to fill."""
        if (run := self.pending) is None:
            shown = () if self.driver else filter(None, (self.run, self.compared))
            return any(it.look_ahead(it.ends, seconds) for it in shown)
        run.look_ahead(self.tick, max(seconds, _BUDGET))
        if run.last >= self.tick or run.crash:
            # An earlier restart is of no more use, unless something has been tried in it.
            self.runs = [
                it for it in self.runs if it is self.runs[0] or it.name != run.name or it.has_branches
            ]
            self.runs.append(run)
            self.pending = None
            self.compared = next((it for it in (self.run, self.compared) if it in self.runs), None)
            self.switch_to(run)
        return True

    def restart(self, world: World) -> None:
        """Go over to a run of another world, at this tick. If that takes long, `look_ahead` finishes it."""
        self.pending, self._files = LiveRun("Edited", world, may_step=True), copy.copy(world.library)
        self.look_ahead(_BUDGET)

    def _play_tick(self) -> None:
        if self.driver:
            self.what_if("", self.driver.move)
        run, tick = self.run, self.tick + 1
        passes = {}
        if watched := self.breakpoints.guards_to_watch(run.story.lanes):
            watched += [self.guard] if self.guard and self.guard not in watched else []
            passes = run.passes(watched, tick - 1, tick) if run.goes_on or tick <= run.last else {}
        at_the_end = tick == run.ends
        self.go_to(tick)
        if self.tick < tick:
            self.playing, self._is_live, self._unspent = self.following, True, 0.0
        elif hit := self.breakpoints.first_hit(tick, run.story.at(tick), passes):
            self.pause()
            self.select(hit.guard)
            self.hit = hit
        elif at_the_end and not (self.driver or self.following):
            self.pause()

    def what_if(self, label: str, action: Callable[[World], object]) -> bool:
        """Change the world at this tick. What has been watched is kept: the change starts a new run."""
        run, tick = self.run, max(self.run.first, self.tick - bool(self.crash))
        if not (isinstance(run, LiveRun) and run.parent and run.seen <= tick and not run.has_branches):
            world = run.world_at(tick)
            run = LiveRun(f"What if {self._what_ifs + 1}", world, run)
            self._files = self._files or copy.copy(world.library)
        self._moment = None
        if not run.edit(tick, label, action):
            return False
        if run is not self.run:
            self._what_ifs += 1
            self.runs.append(run)
            self.run.has_branches, self.compared, self.run = True, self.run, run
        self.go_to(tick)
        return True

    def switch_to(self, run: Run) -> None:
        self.compared = self.run if self.compared is run else self.compared
        if self.compared and self.compared.settings.tick_rate != run.settings.tick_rate:
            self.compared = None
        self.run, self.driver = run, None
        self.guard = self.guard if self.guard in run.story.lanes else next(iter(run.story.lanes), None)
        self.go_to(self.tick)

    def discard(self) -> None:
        """Close the what-if on screen, and go back to the first run."""
        if self.run is not self.runs[0]:
            self.runs.remove(self.run)
            self.compared = None
            self.switch_to(self.runs[0])

    def files_changed(self) -> bool:
        """Whether a file has been saved since last asked. A broken tree raises `InputError`, once."""
        return bool((self.scenario and self.scenario.were_saved()) or (self._files and self._files.reload()))

    def reload(self) -> bool:
        """Carry on from this tick with the tree files as they are now. False if they are the same."""
        if isinstance(self.run, StubbedRun):
            self.run.reload()
            self.look_again(self.tick)
            return True
        if not self.what_if("reloaded the trees", reload_trees):
            return False
        self.go_to(self.tick + 1)
        return True

    def follow(self) -> bool:
        """Take in what a live game has added to the recording. Returns whether there was any."""
        run = self.runs[0]
        if not (isinstance(run, RecordedRun) and run.follow):
            return False
        story, last = run.story, run.last
        try:
            if not run.refresh():
                return False
        except InputError:
            return False  # a game that has just restarted has written only part of its first tick
        if run.story is not story:
            self.runs, self.run, self.compared = [run], run, None
            self.look_again(run.first)
        elif self.run is run and self.playing and self._is_live and self.tick < last:
            # The game has run faster than we play. Only a breakpoint needs the ticks between.
            if any(self.breakpoints.all.values()):
                self._unspent += last - self.tick
            else:
                self.go_to(last)
        return True
