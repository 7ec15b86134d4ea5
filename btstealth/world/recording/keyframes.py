"""When a recording gets a keyframe: as seldom as a quick seek allows, since they are most of its size."""

from btstealth.storage.containers import compress
from btstealth.storage.recording.layout import BlockKind, Keyframe, pack
from btstealth.storage.saves import encode_state
from btstealth.world.simulation import Simulation

# Work is in about the microseconds that it takes to replay: counted, so that a run always gives one file.
WORK_OF_A_TICK, WORK_OF_A_GUARD, MORE_IF_AWAKE, MORE_IF_ALERT = 60, 2, 6, 14
# A seek simulates up to this much; or in a crowd, whose keyframes are dear, this much for each guard.
WORK_BETWEEN_KEYFRAMES, WORK_BETWEEN_FOR_A_GUARD = 70_000, 500
TICKS_BETWEEN_COUNTS = 7
# One keyframe in this many stands alone; the others are packed against the one before.
LONGEST_CHAIN = 12


class Keyframes:
    def __init__(self, world: Simulation) -> None:
        self._world = world
        self._work = self._count = 0
        self._tick = world.clock.tick
        self._state = b""
        self._taken: Keyframe | None = None

    def count_tick(self) -> None:
        if self._world.clock.tick % TICKS_BETWEEN_COUNTS == 0:
            work = WORK_OF_A_TICK
            for guard in self._world.guards.values():
                work += WORK_OF_A_GUARD + MORE_IF_AWAKE * (not guard.locomotion.holding)
                work += MORE_IF_ALERT * (len(guard.orders) > 1)
            self._work += work * TICKS_BETWEEN_COUNTS

    @property
    def is_due(self) -> bool:
        return self._work >= max(WORK_BETWEEN_KEYFRAMES, WORK_BETWEEN_FOR_A_GUARD * len(self._world.guards))

    def take(self, cut: bool) -> None:
        """Take the world as it is. The other half of the work is `pack`, which can wait for another tick."""
        world = self._world
        self._work, self._tick = 0, world.clock.tick
        versions, whole = (world.level.version, world.level.door_version), self._count % LONGEST_CHAIN == 0
        self._taken = Keyframe(encode_state(world), whole, versions, cut)

    def pack(self) -> list[bytes]:
        """The block for a keyframe that has been taken, if there is one."""
        if (keyframe := self._taken) is None:
            return []
        before, self._state = b"" if keyframe.whole else self._state, keyframe.state
        keyframe.state = compress(keyframe.state, before)
        self._taken, self._count = None, self._count + 1
        return [pack(BlockKind.KEYFRAME, self._tick, self._tick, keyframe)]
