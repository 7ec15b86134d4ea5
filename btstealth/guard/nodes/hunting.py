"""Leaves that hunt a lost target by a belief of where it can be."""

import math

from btstealth.events import HidingPlaceOpened
from btstealth.geometry import bearing
from btstealth.guard import hiding_places, hunting
from btstealth.guard.guard import Guard
from btstealth.guard.nodes.moving import ARMS_LENGTH
from btstealth.level import tile_at
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Position, Seconds, Status, action, condition

# Seconds between one hunter of a squad giving up and the next, and how many turns there are.
GIVE_UP_GAP, GIVE_UP_TURNS = 2.5, 5
# Seconds to stay at an exit after the target should have come by.
COVER_ON = 1.5
# A hunter finds no way to at most this many goals in this many seconds, as a wide one may among narrow doors.
MOST_REBUFFS, REBUFF_SECONDS = 3, 10.0


def _time_left(guard: Guard, target: str) -> float:
    sighting, profile = guard.memory.targets.get(target), guard.profile
    if sighting is None or sighting.caught:
        return 0.0
    allowed = profile.search_time * profile.preset.patience + GIVE_UP_GAP * (
        guard.locomotion.row % GIVE_UP_TURNS
    )
    return allowed - sighting.age(guard.clock.now) - 1e-9


@condition(stands_for=_time_left)
def hunt_is_on(guard: Guard, target: str) -> bool:
    """Whether a target was seen within `search_time`, scaled by difficulty. Squad-mates give up in turn."""
    return _time_left(guard, target) > 0


class KeepBelief(Leaf):
    """Keep updating the belief of where a target is, ruling out what the guard sees. Never ends."""

    target: str

    def enter(self, guard: Guard) -> None:
        guard.locomotion.body.hunting = True

    def step(self, guard: Guard) -> Status:
        hunting.keep_up(guard, self.target)
        return RUNNING

    def stands_for(self, guard: Guard, status: Status) -> float:
        return hunting.until_next_thought(guard)

    def exit(self, guard: Guard, status: Status) -> None:
        if guard.memory.belief is not None:
            hiding_places.learn(guard, guard.memory.belief, _time_left(guard, self.target) <= 0)
        guard.memory.belief, guard.locomotion.body.hunting = None, False


@condition
def has_company(guard: Guard, target: str) -> bool:
    """Whether another guard is after a target too: this one was told of it, or a squad-mate is nearer."""
    sighting = guard.memory.targets.get(target)
    if sighting is None:
        return False
    mine = guard.distance_to(sighting.pos)
    return sighting.hops > 0 or any(
        math.dist(mate.actor.where, sighting.pos) < mine
        for mate in guard.perception.squads.mates_in_contact(guard.perceiver, target)
    )


class FindExit(Leaf):
    """Find a choke point that the guard can reach before the target can, and how long to hold it."""

    into: Key
    seconds_into: Key

    def step(self, guard: Guard) -> Status:
        belief = guard.memory.belief
        if belief is None or (found := hunting.find_exit(guard, belief)) is None:
            return FAILURE
        self.write(self.into, found[0])
        self.write(self.seconds_into, found[1] - guard.now + COVER_ON)
        return SUCCESS


@condition
def has_belief(guard: Guard) -> bool:
    """Whether the guard has worked out where its target can be."""
    return guard.memory.belief is not None


@action(stands_for=hunting.until_next_thought)
def scan_likeliest(guard: Guard) -> Status:
    """For this tick, face the likeliest spot that is in line of sight and not yet checked, if any."""
    belief = guard.memory.belief
    if belief is not None and belief.look is not None and belief.lead is None:
        guard.locomotion.face(belief.look)
    return SUCCESS


def _while_on_the_way(guard: Guard) -> float:
    belief, trip = guard.memory.belief, guard.locomotion.trip
    if belief is None or trip is None or trip.asked != guard.clock.tick:
        return 0.0
    return 0.0 if guard.memory[belief.target].is_barred(guard.now) else hunting.until_next_thought(guard)


@action(stands_for=_while_on_the_way)
def go_to_likeliest(guard: Guard) -> Status:
    """Keep moving to where the target is likeliest to be found soonest. Fails if nowhere is left."""
    belief, legs = guard.memory.belief, guard.locomotion
    sighting = guard.memory.targets.get(belief.target) if belief else None
    if belief is None or sighting is None or (goal := hunting.choose_goal(guard, belief)) is None:
        return FAILURE
    if sighting.is_barred(guard.now) and not hunting.covers(belief, guard.tile):
        return FAILURE
    if len(belief.rebuffs) == MOST_REBUFFS and guard.now - belief.rebuffs[0] < REBUFF_SECONDS:
        return FAILURE
    seconds_on_it = 0 if belief.lead else min(belief.thinks_at - belief.time, sighting.age(belief.thinks_at))
    before = legs.trip
    status = legs.move_to(goal, max(seconds_on_it, 0) < guard.profile.preset.running_seconds)
    if legs.trip is not None and legs.trip is not before:
        legs.trip.avoid = hiding_places.in_the_way(guard, belief, goal)
    if status is FAILURE and legs.result is not None:
        if legs.result.person is not None:
            belief.barred = [*belief.barred[-1:], tile_at(legs.result.person)]
        elif belief.lead or not hunting.covers(belief, guard.tile):
            sighting.unreachable_at = guard.now
        else:
            belief.rebuffs = [*belief.rebuffs[1 - MOST_REBUFFS :], guard.now]
    if status is not RUNNING:
        guard.wake()
        belief.lead = None
        hunting.write_off(belief, tile_at(goal), ARMS_LENGTH if status is FAILURE else 0)
    return RUNNING


class AtHidingPlace(Leaf):
    """Whether the guard has come within arm's length of a hiding place that is worth opening."""

    into: Key

    def step(self, guard: Guard) -> Status:
        belief = guard.memory.belief
        if belief is None or (spot := hiding_places.at_hand(guard, belief, ARMS_LENGTH)) is None:
            return FAILURE
        self.write(self.into, spot)
        return SUCCESS

    def stands_for(self, guard: Guard, status: Status) -> float:
        belief, here = guard.memory.belief, guard.position
        if belief is None:
            return 0.0
        if guard.now < belief.opens_from:
            return min(belief.opens_from - guard.now, hunting.until_next_thought(guard))
        gaps = [math.dist(here, tile) for _, tile in hiding_places.to_open(guard, belief)]
        fastest = max(guard.profile.run_speed, guard.profile.walk_speed)
        # On a grid it covers a whole tile at once.
        return min(
            (min(gaps, default=math.inf) - ARMS_LENGTH - 1.5) / fastest, hunting.until_next_thought(guard)
        )


class OpenHidingPlace(Leaf):
    """Open a hiding place within arm's length and look in for a moment, which shows anyone inside."""

    at: Position
    seconds: Seconds = 0.6

    def enter(self, guard: Guard) -> None:
        self.began = self.now
        if guard.distance_to(self.at) <= ARMS_LENGTH:
            tile = tile_at(self.at)
            guard.emit(HidingPlaceOpened, f"opened the hiding place at {tile}", at=tile)
            hunting.note_opened(guard, tile)

    def step(self, guard: Guard) -> Status:
        if guard.distance_to(self.at) > ARMS_LENGTH:
            return FAILURE
        memory = guard.memory
        memory.opened = (tile_at(self.at), guard.now + 1.5 * guard.clock.dt)
        guard.face(bearing(guard.position, self.at))
        if self.now - self.began < self.seconds - 1e-9:
            return RUNNING
        if memory.belief is not None:
            hunting.write_off(memory.belief, tile_at(self.at))
        return SUCCESS
