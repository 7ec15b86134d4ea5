"""What a guard does at a door, and what it believes about locks. It learns of one only by trying it."""

from btstealth.actors.bodies import Actor
from btstealth.events import DoorClosed, DoorOpened, Emit, FoundLocked
from btstealth.geometry import Point, label
from btstealth.level import Cell, Door
from btstealth.perception.evidence import Scene
from btstealth.perception.memory import Memory
from btstealth.perception.visibility import Visibility
from btstealth.tree import Clock

# Seconds before a guard with no other way tries a locked door again, and before it stops avoiding one.
TRY_AGAIN_AFTER = 10.0
FORGET_AFTER = 60.0


class DoorHandling:
    def __init__(
        self, memory: Memory, scene: Scene, visibility: Visibility, clock: Clock, emit: Emit
    ) -> None:
        self._memory, self._scene, self._visibility, self._level = memory, scene, visibility, visibility.level
        self._clock, self._emit = clock, emit
        self.keys: frozenset[Cell] = frozenset()
        self.has_hands = True

    @property
    def known_locked(self) -> dict[Cell, float]:
        return self._memory.locked_doors

    def open(self, door: Cell) -> bool:
        """Open the door in front of the guard, with a key if need be. False if it stays locked."""
        state = self._level.doors.get(door, Door.OPEN)
        if (state == Door.LOCKED and door not in self.keys) or (state != Door.OPEN and not self.has_hands):
            self.known_locked[door] = self._clock.now
            self._emit(FoundLocked, f"found the door at {door} {state.name.lower()}", at=door)
            return False
        self.known_locked.pop(door, None)
        if state != Door.OPEN:
            self._scene.open_as_meant(door)
            self._emit(
                DoorOpened, f"{'unlocked' if state == Door.LOCKED else 'opened'} the door at {door}", at=door
            )
        return True

    def close(self, actor: Actor, door: Cell, lock: bool) -> bool:
        """Shut the door in front of the guard. False if someone is in it, or it has no key to lock it."""
        if (lock and door not in self.keys) or actor.bodies.anyone_on(door):
            return False
        state = Door.LOCKED if lock else max(self._level.doors[door], Door.SHUT)
        if state != self._level.doors[door]:
            self._level.set_door(door, state)
            self._scene.note_door_used(door)
            self._emit(DoorClosed, f"{'locked' if lock else 'shut'} the door at {door}", at=door)
        return True

    def forget_locks(self, age: float) -> bool:
        """Drop what was learnt at least `age` seconds ago. True if there was any."""
        old = [door for door, time in self.known_locked.items() if self._clock.now - time >= age - 1e-9]
        for door in old:
            del self.known_locked[door]
        return bool(old)

    def review_locks(self, actor: Actor, setting_out: bool) -> None:
        """Stop avoiding doors that the guard can see standing open or now has the key to."""
        # Never in mid-trip, or two far-apart locked doors would send it back and forth for ever.
        if setting_out and self.known_locked:
            self.forget_locks(FORGET_AFTER)
        for x, y in list(self.known_locked):
            is_open = self._level.doors.get((x, y), Door.OPEN) == Door.OPEN
            if ((x, y) in self.keys and self.has_hands) or (
                is_open and self._visibility.can_see(actor, (float(x), float(y)))
            ):
                del self.known_locked[x, y]

    def explain_no_route(self, actor: Actor, goal: Point) -> tuple[str, str]:
        """What is in the way, and a sentence that says so."""
        route = self._level.route(actor.where, goal, actor.body.radius) if self.known_locked else None
        for x, y in route.tiles.tolist() if route else ():
            if (x, y) in self.known_locked:
                return (
                    f"door at {(x, y)}",
                    f"the door at {(x, y)} is locked and there is no way round to {label(goal)}",
                )
        return "wall", f"there is no way from {label(actor.where)} to {label(goal)}"
