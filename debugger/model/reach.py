"""Where the player could be by now without having been noticed, searched a little between frames."""

import time

from btstealth.level.tiles import Mask
from btstealth.testing.solver.crossing import player_reach
from btstealth.testing.solver.search import Search

from .run import Run
from .story import between


class PlayerReach:
    """It sets out from where the first intruder was at the run's start, or at the last what-if before."""

    def __init__(self) -> None:
        self._searched: tuple[object, Search] | None = None

    def search(self, run: Run, tick: int, seconds: float) -> bool:
        """Spend some real time on getting to a tick. Returns whether there was any to do."""
        start, key = _beginning(run, tick)
        if is_new := self._searched is None or self._searched[0] != key:
            self._searched = key, player_reach(run.world_at(start))
        assert self._searched
        search, deadline = self._searched[1], time.perf_counter() + seconds
        before, wanted = search.tick, max(1, tick - start)
        while search.tick < wanted and time.perf_counter() < deadline:
            search.step()
        return is_new or search.tick != before

    def at(self, run: Run, tick: int) -> Mask | None:
        """None until the search has got there."""
        start, key = _beginning(run, tick)
        if (
            self._searched is None
            or self._searched[0] != key
            or self._searched[1].tick < max(1, tick - start)
        ):
            return None
        return self._searched[1].reachable_at(max(1, tick - start))


def _beginning(run: Run, tick: int) -> tuple[int, object]:
    edits = between(run.story.edits, 0, tick)
    return edits[-1].tick if edits else run.first, (run.story, len(edits))
