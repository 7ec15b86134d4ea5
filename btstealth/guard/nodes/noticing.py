"""Leaves for what falls short of a sighting: glimpses, noises, reports and evidence."""

import math

import msgspec

from btstealth.events import AlarmRaised, EvidenceFound, Glimpsed, Heard, Told
from btstealth.geometry import bearing, label
from btstealth.guard.guard import Guard
from btstealth.guard.nodes.moving import ARMS_LENGTH
from btstealth.level import tile_at
from btstealth.perception.evidence import OPEN_DOOR, EvidenceView
from btstealth.perception.hearing import Audible
from btstealth.perception.memory import Clue
from btstealth.perception.perceiver import WARY_SECONDS
from btstealth.perception.squads import heed_alarm
from btstealth.tree import FAILURE, RUNNING, SUCCESS, Key, Leaf, Position, Seconds, Status, action, condition
from btstealth.validation import Amount

# A glimpse that follows another within this many seconds is the same one.
SAME_GLIMPSE = 1.5
# Tiles within which a new noise is part of what a guard is already looking into.
NOISE_NEAR, FOOTSTEPS_NEAR = 3.0, 6.0


@condition(stands_for=math.inf)
def senses_anything(guard: Guard) -> bool:
    """Whether the guard sensed anything in this tick. Put it first to keep a brain cheap."""
    return guard.perceiver.has_stimulus


@condition
def aware_of(guard: Guard, target: str, at_least: float = 0.3) -> bool:
    """Whether awareness of a target has reached `at_least`. It runs from 0 to 1, where 1 is recognised."""
    return guard.memory.awareness.get(target, 0.0) >= at_least


@condition
def is_wary(guard: Guard) -> bool:
    """Whether the guard is wary after a recent alert, and so notices things sooner."""
    return guard.now < guard.memory.wary_until


@action
def stay_wary(guard: Guard, seconds: Seconds = WARY_SECONDS) -> Status:
    """Notice things sooner for a while, as after a sighting."""
    memory = guard.memory
    memory.wary_until = max(memory.wary_until, guard.now + seconds)
    return SUCCESS


class Perceives(Leaf):
    """Whether the guard perceives a stimulus of this kind. Writes its position to `into`.

    With `new`, it must be fresher than any that `take_stimulus` has marked, and not dismissed.
    """

    kind: str
    into: Key | None = None
    at_least: float = 0
    new: bool = False

    def step(self, guard: Guard) -> Status:
        stimulus = guard.perceiver.stimuli.get(self.kind)
        if stimulus is None or stimulus.strength < self.at_least:
            return FAILURE
        if self.new and stimulus.priority <= guard.memory.taken.get(self.kind, -math.inf):
            return FAILURE
        if self.new and guard.now < guard.memory.dismissed.get(self.kind, 0):
            return FAILURE
        guard.because(f"sensed {stimulus.what or stimulus.kind} at {label(stimulus.at)}")
        if self.into is not None:
            self.write(self.into, stimulus.at)
        return SUCCESS

    def stands_for(self, guard: Guard, status: Status) -> float:
        return math.inf  # a stimulus wakes the guard


@action
def take_stimulus(guard: Guard, kind: str) -> Status:
    """Mark this tick's stimulus of a kind, and all older ones, as no longer `new` for `perceives`."""
    if (stimulus := guard.perceiver.stimuli.get(kind)) is None:
        return FAILURE
    guard.memory.taken[kind] = stimulus.priority
    return SUCCESS


@action
def dismiss_stimulus(guard: Guard, kind: str, seconds: Seconds = 30, within: Amount = 2) -> Status:
    """If a stimulus has led to someone whose disguise fools the guard, count none of its kind as new.

    That lasts for `seconds`. Fails unless the stimulus and the wearer are both `within` a distance.
    """
    perceiver = guard.perceiver
    if (stimulus := perceiver.stimuli.get(kind)) is None or guard.distance_to(stimulus.at) > within:
        return FAILURE
    near = (it.name for it in perceiver.look_round() if guard.distance_to(it.where) <= within)
    if not any(name in perceiver.views and name not in perceiver.in_sight for name in near):
        return FAILURE
    guard.memory.dismissed[kind] = guard.now + seconds
    return SUCCESS


class Glimpses(Leaf):
    """Whether the guard sees something that it has not yet recognised. Writes its position to `into`."""

    into: Key

    def step(self, guard: Guard) -> Status:
        if (glimpse := guard.perceiver.stimuli.get("glimpse")) is None:
            return FAILURE
        spot = glimpse.at
        memory, reason = guard.memory, f"glimpsed something at {label(spot)}"
        if memory.clue is None or memory.clue.is_noise or guard.now - memory.clue.time > SAME_GLIMPSE:
            guard.emit(Glimpsed, reason, at=tile_at(spot))
        memory.clue = Clue(spot, guard.now, is_noise=False)
        guard.because(reason)
        self.write(self.into, spot)
        return SUCCESS


@action
def stare_at(guard: Guard, at: Position) -> Status:
    """For this tick, turn towards a position, whichever way the running order wants to face."""
    if at != guard.position:
        guard.locomotion.stare(bearing(guard.position, at))
    return SUCCESS


class HearsNoise(Leaf):
    """Whether the guard hears a noise in this tick, `at_least` this loud on a scale from 0 to 1.

    Writes its position to `into`.
    """

    into: Key
    at_least: float = 0

    def step(self, guard: Guard) -> Status:
        heard = guard.perceiver.stimulus("noise", Audible)
        if heard is None or heard.strength < self.at_least:
            return FAILURE
        noise, loudness, memory = heard.noise, heard.strength, guard.memory
        reason = f"heard {noise.what} at {label(noise.at)}"
        # Footsteps come several times a second, and are one thing heard.
        if not (
            noise.repeats
            and memory.clue
            and memory.clue.is_noise
            and guard.now - memory.clue.time <= SAME_GLIMPSE
        ):
            guard.emit(Heard, reason, at=tile_at(noise.at), what=noise.what, loudness=round(loudness, 3))
        memory.clue = Clue(noise.at, guard.now, is_noise=True)
        guard.because(reason)
        self.write(self.into, noise.at)
        return SUCCESS


@action
def take_noise(guard: Guard) -> Status:
    """Claim the noise just heard, so that other guards leave it to this one.

    Fails if a nearer guard has claimed it, or if this one is investigating elsewhere and others may be free.
    """
    heard = guard.perceiver.stimulus("noise", Audible)
    if heard is None or (noise := heard.noise).taken_by not in (None, guard.name):
        return FAILURE
    errand, near = guard.orders.top.errand, FOOTSTEPS_NEAR if noise.repeats else NOISE_NEAR
    if noise.hearers and errand is not None and math.dist(errand, noise.at) > near:
        return FAILURE
    noise.taken_by = guard.name
    return SUCCESS


class HearsReport(Leaf):
    """Whether a squad-mate has called out a newer sighting. It is remembered with its original time."""

    into: Key

    def step(self, guard: Guard) -> Status:
        heard = guard.perceiver.stimulus("report", Audible)
        if heard is None or (report := heard.noise.report) is None:
            return FAILURE
        told, before = report.sighting, guard.memory.targets.get(report.target)
        news = "is caught" if told.caught else f"was at {label(told.pos)}"
        reason = f"{report.caller} says that {report.target} {news}"
        if before is None or told.caught or told.time - before.time > 2 * SAME_GLIMPSE:
            guard.emit(Told, reason, by=report.caller, target=report.target, at=tile_at(told.pos))
        memory = guard.memory
        memory.targets[report.target] = msgspec.structs.replace(
            told, unreachable_at=before.unreachable_at if before else None
        )
        memory.wary_until = max(memory.wary_until, told.time + WARY_SECONDS)
        heed_alarm(memory, report)
        guard.because(reason)
        self.write(self.into, report.target)
        return SUCCESS


@action
def call_out(guard: Guard, target: str, louder: Amount = 1) -> Status:
    """Tell the squad, by shout and radio, where and when a target was last seen.

    Fails if there is no sighting, or it has already been relayed. The shout carries `louder` times
    `shout_range`.
    """
    raises_alarm = guard.profile.fixed and guard.alert_level != "alarm"
    if not guard.perception.squads.call_out(guard.perceiver, target, louder):
        return FAILURE
    if raises_alarm and guard.alert_level == "alarm":
        guard.emit(AlarmRaised, f"raised the alarm at {label(guard.position)}", at=guard.tile, target=target)
    return SUCCESS


class SeesEvidence(Leaf):
    """Whether the guard sees evidence that nobody has claimed. Writes its position and description."""

    into: Key
    what_into: Key

    def step(self, guard: Guard) -> Status:
        view = guard.perceiver.stimulus("evidence", EvidenceView)
        if view is None or (evidence := view.evidence).claimed_by is not None:
            return FAILURE
        guard.because(f"saw {evidence.what} at {label(evidence.at)}")
        self.write(self.into, evidence.at)
        self.write(self.what_into, evidence.what)
        return SUCCESS


@action
def take_evidence(guard: Guard) -> Status:
    """Claim the evidence in view, so that others leave it while this guard's top order is about it."""
    if (view := guard.perceiver.stimulus("evidence", EvidenceView)) is None:
        return FAILURE
    evidence = view.evidence
    evidence.claimed_by = guard.locomotion.row
    reason = f"found {evidence.what} at {label(evidence.at)}"
    guard.emit(EvidenceFound, reason, what=evidence.what, at=tile_at(evidence.at), victim=evidence.victim)
    return SUCCESS


class DealWithEvidence(Leaf):
    """Clear the evidence that the guard claimed at a position, or else all the evidence there.

    An open door is shut, if its doorway is clear within `patience` seconds.
    """

    at: Position
    patience: Seconds = 3.0

    def enter(self, guard: Guard) -> None:
        self.began = self.start_timer()

    def step(self, guard: Guard) -> Status:
        scene, door = guard.perception.scene, tile_at(self.at)
        there = [each for each in scene.evidence if each.at == self.at]
        for evidence in [each for each in there if each.claimed_by == guard.locomotion.row] or there:
            if evidence.what == OPEN_DOOR and door in guard.level.doors:
                in_reach = guard.distance_to(door) <= ARMS_LENGTH
                shut = in_reach and guard.doors.close(guard.locomotion, door, lock=False)
                if in_reach and not shut and not self.has_elapsed(self.began, self.patience):
                    return RUNNING
                scene.note_door_used(door)
            scene.evidence.remove(evidence)
        return SUCCESS
