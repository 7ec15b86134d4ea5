"""When a recording gets a keyframe: as seldom as a quick seek allows, since they are most of its size."""

from btstealth.storage.containers import compress
from btstealth.storage.recording.layout import BlockKind, Keyframe, pack
from btstealth.storage.saves import encode_state
from btstealth.world.simulation import Simulation

# Work is counted in ticks of one guard on its standing order. A seek simulates up to this much.
WORK_BETWEEN_KEYFRAMES = 10_000
WORK_OF_AN_ALERT_GUARD = 10
FEWEST_GUARDS_COUNTED = 20
LEAST_TICKS = 30
# While keyframes have taken more bytes than this, as they do in long hunts, they come half as often.
BYTES_A_GUARD_TICK = 4.5
# One keyframe in this many stands alone; the others are packed against the one before.
LONGEST_CHAIN = 12


class Keyframes:
    def __init__(self, world: Simulation) -> None:
        self._world = world
        self._work = self._count = 0
        self._tick = world.clock.tick
        self._state = b""
        self._taken: Keyframe | None = None
        self._allowance = 0.0

    def is_due_after_tick(self) -> bool:
        """Call it once after every tick."""
        guards = self._world.guards.values()
        alert = sum(len(guard.orders) > 1 for guard in guards)
        counted = max(len(guards), FEWEST_GUARDS_COUNTED)
        self._work += counted + WORK_OF_AN_ALERT_GUARD * alert
        self._allowance += counted * BYTES_A_GUARD_TICK
        due_at = WORK_BETWEEN_KEYFRAMES * (1 if self._allowance >= 0 else 2)
        return self._work >= due_at and self._world.clock.tick - self._tick >= LEAST_TICKS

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
        self._allowance -= len(keyframe.state)
        return [pack(BlockKind.KEYFRAME, self._tick, self._tick, keyframe)]
