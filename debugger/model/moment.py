"""All that is shown of one tick."""

import math
from bisect import bisect_right
from functools import cached_property

from btstealth.choices import Choice
from btstealth.level import Cell
from btstealth.perception.belief.state import Belief
from btstealth.storage.frames import Frame, GuardFrame
from btstealth.world.world import World

from .alone.history import HistoryRun
from .facts import BlackboardTable, boards_of
from .outline import TreePass
from .run import Run
from .sections import Section, section_alone, sections_of
from .sight import SightAtTick
from .story import by_tick

# How far back older results and node timings go.
RECENT_TICKS = 90
# How long a sound's ring stays.
SOUND_SECONDS = 0.8


def beliefs_shown(world: World | None, selected: str | None) -> dict[str, Belief]:
    """The selected guard's or, if it is not hunting, each hunter's."""
    guards = world.guards.items() if world else ()
    beliefs = {name: it.memory.belief for name, it in guards if it.memory.belief is not None}
    return {selected: beliefs[selected]} if selected in beliefs else beliefs


class Moment:
    """Changes are marked against `previous`: the tick before or, while playing, the last one shown."""

    def __init__(
        self, run: Run, tick: int, guard: str | None, steps: int | None, previous: Frame | None
    ) -> None:
        guards, first = [guard] if guard else [], tick - RECENT_TICKS + 1
        if previous is None and tick > run.first:
            run.passes(guards, first, tick - 1)  # first, so that the run's world only ever moves forwards
            previous = run.look(tick - 1, guard).frame
        self.passes: list[TreePass] = run.passes(guards, first, tick).get(guard or "", [])
        rate = run.settings.tick_rate
        sounds = run.sounds(tick - math.ceil(SOUND_SECONDS * rate) + 1, tick)
        # Recent sounds, each with its age in seconds.
        self.sounds = [((tick - made) / rate, sound) for made, sound in sounds]
        self._contents = contents = run.look(tick, guard)
        self._run, self._steps = run, steps
        self.frame, self.level, self.world = contents.frame, contents.level, contents.world
        self.sight = SightAtTick(self.frame, self.level)
        self.previous = previous or self.frame
        self.name = guard or ""
        self.guard: GuardFrame | None = self.frame.guards.get(self.name)
        self.visit_count = sum(len(each.visits) for each in self.passes if each.tick == tick)

    @cached_property
    def sections(self) -> list[Section]:
        if isinstance(self._run, HistoryRun):
            return [section_alone(self._contents, self.name, self.passes, self._steps)]
        return sections_of(self._contents, self.name, self.passes, self._steps) if self.guard else []

    @cached_property
    def choice(self) -> Choice | None:
        """The selected guard's latest, if its top order made it."""
        choice, lane = self.guard and self.guard.choice, self._run.story.lanes.get(self.name, [])
        began = lane[bisect_right(lane, self.frame.tick, key=by_tick) - 1].tick if lane else 0
        return choice if choice and round(choice.time * self._run.settings.tick_rate) >= began else None

    def boards(self, frame: Frame) -> list[BlackboardTable]:
        """In this moment's frame, or the previous one."""
        return (
            self._run.boards(frame.tick) if isinstance(self._run, HistoryRun) else boards_of(frame, self.name)
        )

    def beliefs_at(self, tile: Cell) -> dict[str, float]:
        chances = ((name, *it.chances()) for name, it in beliefs_shown(self.world, self.name).items())
        found = {name: float(weights[(tiles == tile).all(1)].sum()) for name, tiles, weights in chances}
        return dict(sorted(found.items(), key=lambda it: -it[1]))
