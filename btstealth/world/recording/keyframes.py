"""When a recording gets a keyframe: as seldom as a quick seek allows, since they are most of its size."""

from btstealth.storage.recording.layout import BlockKind, Keyframe, pack, pack_state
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

    def take(self, cut: bool) -> bytes:
        """The block for the world as it is."""
        world, whole = self._world, self._count % LONGEST_CHAIN == 0
        self._work, self._tick = 0, world.clock.tick
        state = encode_state(world)
        packed = pack_state(state, b"" if whole else self._state)
        self._state, self._count, self._allowance = state, self._count + 1, self._allowance - len(packed)
        versions = world.level.version, world.level.door_version
        return pack(
            BlockKind.KEYFRAME, world.clock.tick, world.clock.tick, Keyframe(packed, whole, versions, cut)
        )
