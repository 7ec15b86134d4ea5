"""What a guard does at a door, and what it believes about locks. It learns of one only by trying it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from btstealth.events import DoorClosed, DoorOpened, FoundLocked
from btstealth.geometry import Point, label
from btstealth.level import Cell, Door
from btstealth.perception.evidence import note_door_used, open_as_meant

if TYPE_CHECKING:
    from btstealth.guard.guard import Guard

# Seconds before a guard with no other way tries a locked door again, and before it stops avoiding one.
TRY_AGAIN_AFTER = 10.0
FORGET_AFTER = 60.0


def try_door(guard: Guard, door: Cell) -> bool:
    """Open the door in front of the guard, with a key if need be. False if it stays locked."""
    state, locked_doors = guard.level.doors.get(door, Door.OPEN), guard.memory.known.locked_doors
    if state == Door.LOCKED and door not in guard.keys:
        locked_doors[door] = guard.now
        guard.emit(FoundLocked, f"found the door at {door} locked", at=door)
        return False
    locked_doors.pop(door, None)
    if state != Door.OPEN:
        open_as_meant(guard.motion.stage, door)
        guard.emit(
            DoorOpened, f"{'unlocked' if state == Door.LOCKED else 'opened'} the door at {door}", at=door
        )
    return True


def forget_locks(guard: Guard, age: float) -> bool:
    """Drop what was learnt at least `age` seconds ago. True if there was any."""
    locked_doors = guard.memory.known.locked_doors
    old = [door for door, time in locked_doors.items() if guard.now - time >= age - 1e-9]
    for door in old:
        del locked_doors[door]
    return bool(old)


def review_locks(guard: Guard, setting_out: bool) -> None:
    """Stop avoiding doors that the guard can see standing open or now has the key to."""
    locked_doors = guard.memory.known.locked_doors
    if not locked_doors:
        return
    # Never in mid-trip, or two far-apart locked doors would send it back and forth for ever.
    if setting_out:
        forget_locks(guard, FORGET_AFTER)
    for door in list(locked_doors):
        if door in guard.keys or (
            guard.can_see(door) and guard.level.doors.get(door, Door.OPEN) == Door.OPEN
        ):
            del locked_doors[door]


def explain_no_route(guard: Guard, goal: Point) -> tuple[str, str]:
    """What is in the way, and a sentence that says so."""
    locked_doors = guard.memory.known.locked_doors
    route = guard.level.route(guard.position, goal, guard.profile.radius) if locked_doors else None
    for x, y in route.tiles.tolist() if route else ():
        if (x, y) in locked_doors:
            return (
                f"door at {(x, y)}",
                f"the door at {(x, y)} is locked and there is no way round to {label(goal)}",
            )
    return "wall", f"there is no way from {label(guard.position)} to {label(goal)}"


def close_door(guard: Guard, door: Cell, lock: bool) -> bool:
    """Shut the door in front of the guard. False if someone is in it, or it has no key to lock it."""
    if (lock and door not in guard.keys) or guard.motion.stage.bodies.anyone_on(door):
        return False
    state = Door.LOCKED if lock else max(guard.level.doors[door], Door.SHUT)
    if state != guard.level.doors[door]:
        guard.level.set_door(door, state)
        note_door_used(guard.motion.stage, door)
        guard.emit(DoorClosed, f"{'locked' if lock else 'shut'} the door at {door}", at=door)
    return True
