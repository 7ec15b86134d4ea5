"""Leaves for alert levels, alarm panels and cameras."""

import math

from btstealth.events import AlarmRaised
from btstealth.geometry import Point, ahead, bearing, label, turn_between
from btstealth.guard.guard import Guard
from btstealth.guard.nodes.moving import ARMS_LENGTH
from btstealth.level import Cell, tile_at
from btstealth.perception.alarms import ALERT_LEVELS, AlertLevel
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Position, Seconds, Status, action, condition

# Seconds for which a guard passes over a panel that it found dead, and for which a call of "in sight" holds.
DEAD_FOR = 120.0
WATCHED_FOR = 2.0


class AlertIs(Leaf):
    """Whether the guard's alert level is `at_least` this one. Without a world, the level is calm."""

    at_least: AlertLevel = "alarm"

    def step(self, guard: Guard) -> Status:
        level = guard.alert_level if isinstance(guard, Guard) else "calm"
        return SUCCESS if ALERT_LEVELS.index(level) >= ALERT_LEVELS.index(self.at_least) else FAILURE

    def stands_for(self, guard: Guard, status: Status) -> float:
        ends = (guard.memory.alarm_until, guard.memory.wary_until) if isinstance(guard, Guard) else ()
        return min((end - guard.now for end in ends if end > guard.now), default=math.inf)


@condition
def is_watched(guard: Guard, target: str) -> bool:
    """Whether a colleague or a camera has just said that it has a target in sight."""
    sighting = guard.memory.targets.get(target)
    return sighting is not None and sighting.watched and guard.now - sighting.time < WATCHED_FOR


@condition
def needs_alarm(guard: Guard, target: str | None = None) -> bool:
    """Whether the squad has alarm panels, and the guard knows of no alarm and no arrest of this target."""
    panels = guard.perception.squads.panels
    if not panels.alarm_panels or (target and target in guard.memory and guard.memory[target].caught):
        return False
    return guard.alert_level != "alarm" and bool(panels.of_squad(guard.squad))


class FindAlarmPanel(Leaf):
    """Claim the nearest alarm panel `within` walking distance, and write its position to `into`.

    It skips panels known to be disabled. Fails if a colleague within shouting range is on the way to one.
    """

    into: Key
    within: float = 20

    def step(self, guard: Guard) -> Status:
        panels, dead = guard.perception.squads.panels, guard.memory.dead_panels
        spots = [it.at for it in panels.of_squad(guard.squad) if guard.now >= dead.get(tile_at(it.at), 0)]
        if any(_is_claimed(guard, spot) for spot in spots):
            return FAILURE
        walks = [(_way_to(guard, spot)[0], spot) for spot in spots if guard.distance_to(spot) <= self.within]
        walk, spot = min(walks, default=(math.inf, guard.position))
        if walk > self.within:
            return FAILURE
        panels.claims[tile_at(spot)] = guard.locomotion.row
        self.write(self.into, spot)
        return SUCCESS


def _way_to(guard: Guard, panel: Point) -> tuple[float, Cell]:
    """The shortest walk to a panel, and where it ends. One on a wall can be worked from any open side."""
    level, (x, y) = guard.level, tile_at(panel)
    sides = [] if level.is_walkable(panel) else [(x, y + 1), (x, y - 1), (x + 1, y), (x - 1, y)]
    tiles = list(filter(level.is_walkable, sides)) or [level.nearest_walkable(panel)]
    return min(
        (route.cost if (route := guard.locomotion.route_to(tile)) else math.inf, tile) for tile in tiles
    )


def _is_claimed(guard: Guard, spot: Point) -> bool:
    row = guard.perception.squads.panels.claims.get(tile_at(spot))
    if row is None or row == guard.locomotion.row or not guard.perception.is_attending(row, spot):
        return False
    return guard.distance_to(guard.perception.perceivers[row].actor.where) <= guard.profile.shout_range


class PullAlarm(Leaf):
    """Run to an alarm panel and use it to report a target. Fails if it is disabled or unreachable."""

    at: Position
    target: str
    seconds: Seconds = 1.0

    def enter(self, guard: Guard) -> None:
        self.side = _way_to(guard, self.at)[1]
        self.began: float | None = None

    def step(self, guard: Guard) -> Status:
        squads, tile = guard.perception.squads, tile_at(self.at)
        is_at_hand = guard.distance_to(self.at) <= ARMS_LENGTH and guard.distance_to(self.side) <= 1
        if not is_at_hand:
            self.began = None
            if guard.locomotion.move_to(self.side, True) is RUNNING:
                return RUNNING
        elif self.target in guard.memory:
            if self.began is None:
                self.began = self.start_timer()
            if self.at != guard.position:
                guard.face(bearing(guard.position, self.at))
            if not self.has_elapsed(self.began, self.seconds):
                return RUNNING
            if (panel := squads.panels.at(tile)) and panel.on:
                reason = f"raised the alarm at {label(self.at)}"
                guard.emit(AlarmRaised, reason, at=tile, target=self.target)
                squads.broadcast(guard.name, panel.squad, self.target, guard.memory[self.target])
                return SUCCESS
        guard.memory.dead_panels[tile] = guard.now + DEAD_FOR
        return FAILURE


@action
def pan_to(guard: Guard, angle: float) -> Status:
    """Turn to an angle. A half turn sweeps across open floor, and past the guard's initial facing."""
    left = turn_between(guard.facing, guard.locomotion.nearest_facing(angle))
    if abs(left) > 180 - 1e-6:
        angle = min(
            (guard.facing + 90, guard.facing - 90),
            key=lambda way: (
                not guard.level.is_walkable(ahead(guard.position, way, 1)),
                abs(turn_between(way, guard.profile.facing)),
            ),
        )
    guard.face(angle)
    return SUCCESS if abs(left) < 1e-6 else RUNNING
