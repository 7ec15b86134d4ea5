"""When a recording gets a keyframe: as seldom as a quick seek allows, since they are most of its size."""

from collections.abc import Iterator

from btstealth.storage.containers import compress_gradually
from btstealth.storage.recording.layout import BlockKind, Keyframe, pack
from btstealth.storage.saves import encode_state
from btstealth.world.simulation import Simulation

# Work is in about the microseconds that it takes to replay: counted, so that a run always gives one file.
WORK_OF_A_TICK, WORK_OF_A_GUARD, MORE_IF_AWAKE, MORE_IF_ALERT = 60, 2, 6, 14
# A seek simulates about this much; or in a crowd, whose keyframes are dear, this much for each guard.
WORK_BETWEEN_KEYFRAMES, WORK_BETWEEN_FOR_A_GUARD = 60_000, 500
# A keyframe waits for a quick tick until the work is this many times as much.
LONGEST_WAIT = 1.2
TICKS_BETWEEN_COUNTS = 7
# One keyframe in this many stands alone; the others are packed against the one before.
LONGEST_CHAIN = 12


class Keyframes:
    def __init__(self, world: Simulation) -> None:
        self._world = world
        self._work = self._count = 0
        self._state = b""

    def count_tick(self) -> None:
        if self._world.clock.tick % TICKS_BETWEEN_COUNTS == 0:
            work = WORK_OF_A_TICK
            for guard in self._world.guards.values():
                work += WORK_OF_A_GUARD + MORE_IF_AWAKE * (not guard.locomotion.holding)
                work += MORE_IF_ALERT * (len(guard.orders) > 1)
            self._work += work * TICKS_BETWEEN_COUNTS

    @property
    def is_due(self) -> bool:
        """It waits a little for a quick tick: one with no events, routes or heavy thinking."""
        world = self._world
        most = max(WORK_BETWEEN_KEYFRAMES, WORK_BETWEEN_FOR_A_GUARD * len(world.guards))
        is_busy = world.events.last_tick or world.crowd.queue.debt
        return self._work >= most * (LONGEST_WAIT if is_busy else 1)

    def take(self, cut: bool) -> Iterator[bytes]:
        """Take the world as it is. Each item is a short job, and they add up to the keyframe's block."""
        world, whole = self._world, self._count % LONGEST_CHAIN == 0
        self._work = 0
        before, self._state = b"" if whole else self._state, encode_state(world)
        self._count += 1
        keyframe = Keyframe(self._state, whole, (world.level.version, world.level.door_version), cut)
        return _packing(keyframe, before, world.clock.tick)


def _packing(keyframe: Keyframe, before: bytes, tick: int) -> Iterator[bytes]:
    pieces = []
    for piece in compress_gradually(keyframe.state, before):
        pieces.append(piece)
        yield b""
    keyframe.state = b"".join(pieces)
    yield pack(BlockKind.KEYFRAME, tick, tick, keyframe)
