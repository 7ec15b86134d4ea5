"""Leaves that ask what the guard sees and remembers, and that act on a target."""

import math
from typing import Literal

from btstealth.actors.profile import Profile
from btstealth.geometry import bearing
from btstealth.guard.guard import Guard
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Position, Seconds, Status, action, condition

ProfileValue = Literal[Profile.__struct_fields__]  # type: ignore[valid-type]
# A target this near is taken, whoever was being chased.
AT_HAND = 1.2


@condition(stands_for=math.inf)
def notices_at_once(guard: Guard) -> bool:
    """Recognise everyone in view at once, without waiting for `notice_time`. Succeeds if anyone is."""
    return guard.perceiver.recognise_everyone()


@condition
def can_see(guard: Guard, target: str | None = None) -> bool:
    """Whether the guard sees and has recognised this target, or anyone if none is named."""
    return bool(guard.perceiver.sees) if target is None else target in guard.perceiver.sees


@condition
def can_see_spot(guard: Guard, at: Position) -> bool:
    """Whether a position is in the guard's circle or cone, and not too dark to make out."""
    return guard.can_see(at)


class ChooseTarget(Leaf):
    """Choose the nearest reachable target in sight, and write its name to `into`.

    It keeps the current order's target, unless that one is lost or unreachable, or another is very close.
    """

    into: Key

    def step(self, guard: Guard) -> Status:
        if not (sees := guard.perceiver.sees):
            return FAILURE
        known, current = guard.memory.targets, guard.orders.children[-1].args.get("target")
        target = sees[0] if len(sees) == 1 and sees[0] == current else self._best(guard, current)
        guard.orders.cause = guard.clock.tick, f"saw {target}", known[target].pos
        self.write(self.into, target)
        return SUCCESS

    def _best(self, guard: Guard, current: object) -> str:
        known = guard.memory.targets
        held = [current] if isinstance(current, str) and current in known and not known[current].lost else []

        def merit(name: str) -> tuple[bool, bool, bool, float]:
            distance = guard.distance_to(known[name].pos)
            return known[name].is_barred(guard.now), distance > AT_HAND, name != current, distance

        return min([*held, *guard.perceiver.sees], key=merit)


class LastSeen(Leaf):
    """Write to `into` where a target was last seen. Fails if it has never been seen."""

    target: str
    into: Key

    def step(self, guard: Guard) -> Status:
        sighting = guard.memory.targets.get(self.target)
        if sighting is None:
            return FAILURE
        self.write(self.into, sighting.pos)
        return SUCCESS


@condition
def seen_within(guard: Guard, target: str, seconds: Seconds | None = None) -> bool:
    """Whether a target was in sight in the last `seconds`.

    The default is `chase_time`, which does not run out on the way to where the target was last seen.
    """
    sighting = guard.memory.targets.get(target)
    if sighting is None or target in guard.perceiver.sees:
        return sighting is not None
    if seconds is None:
        return sighting.age(guard.now) < guard.profile.chase_time - 1e-9
    return guard.now - sighting.time < seconds - 1e-9


@condition
def known_caught(guard: Guard, target: str) -> bool:
    """Whether the guard knows that a target has been caught."""
    sighting = guard.memory.targets.get(target)
    return sighting is not None and sighting.caught


@condition
def out_of_reach(guard: Guard, target: str, seconds: Seconds = 10) -> bool:
    """Whether the guard found no route to a target in the last `seconds`, and cannot see one now."""
    sighting = guard.memory.targets.get(target)
    if sighting is None or sighting.unreachable_at is None or not sighting.is_barred(guard.now, seconds):
        return False
    result = guard.locomotion.result
    if target in guard.perceiver.sees and not (result and result.by_people):
        clear = guard.level.body_clear(guard.position, sighting.pos, guard.profile.radius)
        return not (clear and result and math.dist(result.goal, sighting.pos) > 1)
    return True


@action
def mark_out_of_reach(guard: Guard, target: str) -> Status:
    """Remember that there is no way to a target just now."""
    if target not in guard.memory:
        return FAILURE
    guard.memory[target].unreachable_at = guard.now
    return SUCCESS


@action
def forget(guard: Guard, target: str) -> Status:
    """Drop everything remembered about a target."""
    guard.memory.forget(target)
    return SUCCESS


@action
def keep_eyes_on(guard: Guard, target: str) -> Status:
    """Face where a target was last seen for this tick, even while walking another way."""
    sighting = guard.memory.targets.get(target)
    if sighting is None:
        return FAILURE
    guard.locomotion.keep_facing(sighting.pos)
    return SUCCESS


@action
def watch(guard: Guard, target: str) -> Status:
    """Stand and keep facing where a target was last seen."""
    sighting = guard.memory.targets.get(target)
    if sighting is None:
        return FAILURE
    guard.face(bearing(guard.position, sighting.pos))
    return RUNNING


@action
def catch(guard: Guard, target: str) -> Status:
    """Catch a target in sight and within `catch_range`, now or after this tick's step. Fails until then."""
    return SUCCESS if guard.contact.reach_for(guard.perceiver, target, guard.emit) else FAILURE


@action
def say(guard: Guard, text: str, again_after: Seconds = 0) -> Status:
    """Emit a `said` event, unless the guard said the same in the last `again_after` seconds."""
    memory = guard.memory
    if guard.now >= memory.not_again_until.get(text, 0):
        guard.say(text)
        if again_after:
            recent = {line: until for line, until in memory.not_again_until.items() if until > guard.now}
            memory.not_again_until = recent | {text: guard.now + again_after}
    return SUCCESS


@action(stands_for=math.inf)
def set_voice(guard: Guard, text: str | None = None) -> Status:
    """Replace everything that the guard says with `text`, such as "Woof!". With no text, undo that."""
    guard.memory.voice = text
    return SUCCESS


class MyPosition(Leaf):
    """Write the guard's position to `into`."""

    into: Key

    def step(self, guard: Guard) -> Status:
        self.write(self.into, guard.position)
        return SUCCESS


class ReadProfile(Leaf):
    """Write one of the guard's profile values to `into`."""

    value: ProfileValue
    into: Key

    def step(self, guard: Guard) -> Status:
        self.write(self.into, getattr(guard.profile, self.value))
        return SUCCESS
