"""Leaves that walk, turn and look."""

import math
from itertools import islice

from btstealth.geometry import ahead, bearing, turn_between
from btstealth.guard.guard import Guard
from btstealth.level import FEET, line_clear, tile_at
from btstealth.level.tiles import CONCEALS
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Position, Seconds, Status, action, condition

# Turns from the guard's facing that are worth a look, best first, and the open floor that makes them so.
GLANCES = (-90, 90, 180, -45, 45, 0, -135, 135)
WORTH_A_LOOK = 2.0
ARMS_LENGTH = 1.5


def _is_in_plain_reach(guard: Guard, spot: Position) -> bool:
    """Whether no wall or glass lies between. The spot itself may be in a wall or a shut door."""
    last_tile = ahead(spot, bearing(spot, guard.position), min(0.75, guard.distance_to(spot)))
    return line_clear(guard.level.barriers, FEET, *guard.position, *last_tile)


def _turn_to(guard: Guard, angle: float) -> Status:
    guard.face(angle)
    left = turn_between(guard.facing, guard.locomotion.nearest_facing(angle))
    return SUCCESS if abs(left) < 1e-6 else RUNNING


def _is_door_at_hand(guard: Guard, at: Position) -> bool:
    return tile_at(at) in guard.level.doors and guard.distance_to(at) <= ARMS_LENGTH


class MoveTo(Leaf):
    """Go to a position, or to `within` a distance of it, following it if it changes.

    Fails, with a `blocked` event, when there is no way there.
    """

    to: Position
    run: bool = False
    within: float = 0

    def step(self, guard: Guard) -> Status:
        if self.within:
            if guard.distance_to(self.to) <= self.within and _is_in_plain_reach(guard, self.to):
                return SUCCESS
            # A noise may well come from a wall.
            if not guard.level.is_walkable(self.to):
                return guard.locomotion.move_to(guard.level.nearest_walkable(self.to), self.run)
        return guard.locomotion.move_to(self.to, self.run)

    def stands_for(self, guard: Guard, status: Status) -> float:
        return 0 if self.within else math.inf  # arriving wakes the guard


@action
def move_to_target(guard: Guard, target: str, run: bool = False) -> Status:
    """Go to where a target was last seen, following it while it is in sight. Fails if there is no way."""
    sighting = guard.memory.targets.get(target)
    if sighting is None:
        return FAILURE
    return guard.locomotion.move_to(sighting.pos, run, shortcut=run and target in guard.sees)


@condition
def is_at(guard: Guard, at: Position, within: float = 0, on_foot: bool = False) -> bool:
    """Whether the guard is at a position, or `within` a distance of it. `on_foot` uses walking distance."""
    is_near = guard.distance_to(at) <= within
    if is_near and on_foot:
        route = guard.locomotion.route_to(guard.level.nearest_walkable(at))
        is_near = route is None or route.cost <= within
    return is_near or guard.locomotion.is_at(at)


@condition
def was_blocked(guard: Guard, by_people: bool = False) -> bool:
    """Whether the guard's last walk failed; with `by_people`, only if someone was in the way."""
    result = guard.locomotion.result
    return result is not None and result.blocked_by is not None and (result.by_people or not by_people)


@action
def face(guard: Guard, angle: float) -> Status:
    """Turn to an angle."""
    return _turn_to(guard, angle)


@action(stands_for=math.inf)
def keep_facing(guard: Guard, angle: float | None = None) -> Status:
    """Turn to an angle, if given, and hold it for ever."""
    if angle is not None:
        guard.locomotion.face(angle)
    return RUNNING


@action
def look_at(guard: Guard, at: Position) -> Status:
    """Turn towards a position."""
    if guard.distance_to(at) == 0:
        return SUCCESS
    return _turn_to(guard, bearing(guard.position, at))


class LookAround(Leaf):
    """Stand and look in several directions, preferring open floor to walls; or only towards `facing`."""

    seconds: Seconds = 2.0
    looks: int = 3
    facing: float | None = None

    def enter(self, guard: Guard) -> None:
        self.began = self.now - guard.locomotion.take_lag()
        if self.facing is not None:
            self.angles = [self.facing % 360]
            return
        here, facing, level = guard.position, guard.facing, guard.level
        angles = [(facing + turn) % 360 for turn in GLANCES]
        open_angles = (it for it in angles if level.line_of_sight(here, ahead(here, it, WORTH_A_LOOK)))
        looks = min(max(self.looks, 1), len(angles))
        self.angles = list(islice(open_angles, looks)) or angles[:looks]

    def step(self, guard: Guard) -> Status:
        elapsed = self.now - self.began + 1e-9
        if elapsed >= self.seconds:
            guard.locomotion.owe(elapsed - self.seconds)
            return SUCCESS
        guard.locomotion.face(self.glance()[0])
        return RUNNING

    def stands_for(self, guard: Guard, status: Status) -> float:
        return self.glance()[1] if status is RUNNING else 0

    def glance(self) -> tuple[float, float]:
        """The angle to face now, and for how many more seconds."""
        elapsed, looks = self.now - self.began + 1e-9, len(self.angles)
        look = int(elapsed / self.seconds * looks)
        return self.angles[look], (look + 1) * self.seconds / looks - elapsed


class PickSpot(Leaf):
    """Choose a random tile that can be walked to from `around` within `radius` (default: `search_radius`)."""

    around: Position
    into: Key
    radius: float | None = None

    def step(self, guard: Guard) -> Status:
        radius = guard.profile.search_radius if self.radius is None else self.radius
        level, closed = guard.level, list(guard.memory.locked_doors)
        start, width = level.nearest_walkable(self.around), guard.profile.radius
        is_wide = width > 0.5 and level.nearest_fit(start, width) is not None
        tiles = level.reachable(start, radius, closed, radius=width if is_wide else None)[0]
        if not len(tiles):
            return FAILURE
        if guard.memory.belief is not None:  # a hunter opens the hiding places that it means to
            is_open = ~CONCEALS[level.tiles[tiles[:, 1], tiles[:, 0]]]
            tiles = tiles[is_open] if is_open.any() else tiles
        # A spot underfoot or in a doorway would be a poor place to stop, but is better than none.
        for _ in range(8):
            x, y = tiles[int(guard.random.random() * len(tiles))].tolist()
            has_room = (x, y) not in level.doors and level.nearest_fit((x, y), guard.profile.radius)
            if has_room and guard.distance_to((x, y)) >= min(3, radius / 2):
                break
        self.write(self.into, (float(x), float(y)))
        return SUCCESS


@action
def open_door(guard: Guard, at: Position) -> Status:
    """Open a door within arm's length, unlocking it if the guard has the key. Fails otherwise."""
    return SUCCESS if _is_door_at_hand(guard, at) and guard.doors.open(tile_at(at)) else FAILURE


@action
def close_door(guard: Guard, at: Position, lock: bool = False) -> Status:
    """Shut a door within arm's length, and with `lock` and the key, lock it. Fails if someone is in it."""
    return (
        SUCCESS
        if _is_door_at_hand(guard, at) and guard.doors.close(guard.locomotion, tile_at(at), lock)
        else FAILURE
    )
