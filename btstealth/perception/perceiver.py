"""One guard's side of perception: taking stimuli into memory, as awareness, sightings and their events."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from btstealth.actors.bodies import Actor, is_up
from btstealth.actors.factions import Factions
from btstealth.actors.profile import Profile
from btstealth.events import Emit, Lost, Sensed, Spotted
from btstealth.geometry import bearing, compass, label
from btstealth.level import tile_at
from btstealth.perception.evidence import EMPTY_POST, EvidenceView
from btstealth.perception.hearing import Audible, SquadCall
from btstealth.perception.memory import Memory
from btstealth.perception.sight import View, made_out
from btstealth.perception.sighting import Sighting
from btstealth.perception.stimuli import Stimulus
from btstealth.perception.visibility import (
    CAUSES,
    FAR,
    IN_CONE,
    TOUCHING,
    Verdict,
    Visibility,
    look_between,
)
from btstealth.state import Shown, Stateful
from btstealth.tree import Clock

# Seconds out of sight that count as a flicker, not a loss.
GRACE = 0.5
# The awareness at which a guard knows that it saw something, and the seconds for all of it to drain.
GLIMPSE = 0.3
DRAIN_SECONDS = 3.0
# How much faster awareness fills for someone standing, walking and running.
STANDING, WALKING, RUNNING = 0.7, 1.0, 1.5
# After an alert, it fills this much faster for this many seconds.
WARY, WARY_SECONDS = 1.5, 60.0
# A longer move in one tick is the game placing its player, which shows nothing to someone who just looked.
LONGEST_STRIDE = 1.5

StimulusClass = TypeVar("StimulusClass", bound=Stimulus)


class Perceiver(Stateful):
    """The one place that reads a target's body. `wake` is called when there is something to act on."""

    # The targets in sight that it has recognised.
    sees: Shown[list[str]]
    # Each target that it makes out; and each that it still holds, with why it went out of sight.
    views: Shown[dict[str, Verdict]]
    # This tick's stimuli from the game's own senses.
    sensed: Shown[list[Stimulus]]
    profile: Profile

    def __init__(
        self,
        actor: Actor,
        squad: str,
        memory: Memory,
        visibility: Visibility,
        factions: Factions,
        clock: Clock,
        emit: Emit,
        wake: Callable[[], None],
    ) -> None:
        self.actor, self.squad, self.memory = actor, squad, memory
        self._visibility, self._clock, self._emit, self.wake = visibility, clock, emit, wake
        self._factions = factions
        self.sees, self.views, self.sensed = [], {}, []
        # These last for one tick: targets by name, and the foremost stimulus of each other kind.
        self.in_sight: dict[str, View] = {}
        self.stimuli: dict[str, Stimulus] = {}
        # Whether this tick brought anything at all: the one check that a quiet brain makes.
        self.has_stimulus = False
        self._may_hold_targets = True

    def fit(self, profile: Profile) -> None:
        self.profile, body = profile, self.actor.body
        body.hearing, body.half_angle = profile.hearing * profile.preset.ears, profile.view_angle / 2
        body.reach = profile.view_range

    def alertness(self) -> float:
        """How much faster than usual awareness fills."""
        return self.profile.preset.keenness * (WARY if self._clock.now < self.memory.wary_until else 1.0)

    def stimulus(self, kind: str, of_class: type[StimulusClass]) -> StimulusClass | None:
        found = self.stimuli.get(kind)
        return found if isinstance(found, of_class) else None

    def take_in(self, stimuli: Sequence[Stimulus]) -> bool:
        """Take in this tick's stimuli. Returns whether there is anything to keep in mind next tick."""
        if not (stimuli or self.has_stimulus or self.views or self.sensed or self._may_hold_targets):
            self._drain_awareness()
            return bool(self.memory.awareness)
        earlier, others = self.views, []
        self.sees, self.views, self.in_sight, self.stimuli = [], {}, {}, {}
        for stimulus in stimuli:
            if type(stimulus) is View:
                self._see(stimulus)
            else:
                others.append(stimulus)
        if len(self.in_sight) < len(self.memory.awareness):
            self._drain_awareness()
        # A guard may remember many targets, but only one who was holding any can lose one.
        holding = self._may_hold_targets = self._may_hold_targets and self._note_losses(earlier)
        profile = self.profile
        is_held_far = holding and profile.give_up_range > profile.view_range
        self.actor.body.reach = profile.give_up_range if is_held_far else profile.view_range
        for stimulus in others if others and is_up(self.actor.body) else ():
            self._keep(stimulus)
        if others or self.sensed:
            self._report_sensed()
        self.has_stimulus = bool(self.in_sight or self.stimuli)
        if self.has_stimulus:
            self.wake()
        return holding or self.has_stimulus or bool(self.memory.awareness or self.views)

    def recognise_everyone(self) -> bool:
        """Skip the time it takes to notice. True if anyone is in sight."""
        if not self.in_sight:
            return False
        for name, view in self.in_sight.items():
            if name not in self.sees:
                self._recognise(view)
        return True

    def look_round(self) -> list[Actor]:
        """Everyone whom it makes out from where it now stands, nearest first. Only asking costs anything."""
        bodies = self.actor.bodies
        found = (
            made_out(bodies.table, self.actor.row, self._visibility.optics())
            if is_up(self.actor.body)
            else []
        )
        return [bodies.actors[row] for _, row in sorted(found)]

    def locate(self, name: str) -> bool:
        """Look for someone who is not a target, and remember where. False if it does not make them out."""
        bodies, me = self.actor.bodies, self.actor
        other = bodies.named.get(name)
        if other is None or other is me or other.body.fixed or name in self.in_sight or not is_up(me.body):
            return False
        if self._factions.are_hostile(me.faction, other.faction):
            return False
        outcome, _, x, y = look_between(bodies.table, me.row, self._visibility.optics(), other.row)
        if outcome >= IN_CONE:
            self.memory.colleagues[name] = x, y
        return outcome >= IN_CONE

    def note_caught(self, name: str) -> None:
        if self.in_sight.pop(name, None):
            self.sees.remove(name)
        sighting = self.memory.targets.get(name)
        if sighting is not None and not sighting.caught:
            sighting.caught = sighting.lost = True
            sighting.hops, self.memory.alarm_until = 0, 0.0
            self.wake()

    def _keep(self, stimulus: Stimulus) -> None:
        """Keep a stimulus for the brain to act on, unless it is no news or one of its kind outdoes it."""
        kept = self.stimuli.get(stimulus.kind)
        if isinstance(stimulus, Audible) and (call := stimulus.noise.report):
            is_wanted = self._is_news(call, kept.noise.report if isinstance(kept, Audible) else None)
        elif isinstance(stimulus, EvidenceView) and stimulus.what == EMPTY_POST:
            is_wanted = kept is None and self._misses(stimulus.evidence.victim)
        elif isinstance(stimulus, EvidenceView) and stimulus.is_concealed:
            is_wanted = self.memory.has_open(stimulus.at, self._clock.now)
        else:
            is_wanted = kept is None or (stimulus.priority, stimulus.strength) > (
                kept.priority,
                kept.strength,
            )
        if is_wanted:
            self.stimuli[stimulus.kind] = stimulus

    def _misses(self, name: str | None) -> bool:
        """A guard knows its own faction's posts, and expects them to be empty during an alert."""
        sentry = self.actor.bodies.named.get(name or "")
        if sentry is None or sentry is self.actor or sentry.faction != self.actor.faction:
            return False
        return self._clock.now >= self.memory.wary_until and not self.locate(sentry.name)

    def _report_sensed(self) -> None:
        before = [it.kind for it in self.sensed]
        self.sensed = [it for it in self.stimuli.values() if type(it) is Stimulus and it.kind != "glimpse"]
        for it in self.sensed:
            if it.kind not in before:
                what = it.what or it.kind
                self._emit(Sensed, f"sensed {what} at {label(it.at)}", what=what, at=tile_at(it.at))

    def _is_fooled(self, target: Actor, sighting: Sighting | None) -> bool:
        """By someone who is no plain target, and whom it does not have in its sights already."""
        if target.faction == target.true_faction:
            return True
        was_described = sighting is not None and sighting.disguise == target.faction
        return not (was_described or target.name in self.memory.unmasked)

    def _is_news(self, call: SquadCall, just_heard: SquadCall | None) -> bool:
        told = call.sighting
        mine = just_heard.sighting if just_heard else self.memory.targets.get(call.target)
        is_newer = mine is None or (
            (mine.lost or told.caught) and (told.time, told.caught) > (mine.time, mine.caught)
        )
        return is_newer and call.squad in (self.squad, None)

    def _see(self, view: View) -> None:
        memory, target, outcome = self.memory, view.target, view.outcome
        name, sighting = target.name, memory.targets.get(target.name)
        held = sighting is not None and not sighting.lost
        if memory.opened is not None and memory.has_open(view.at, self._clock.now):
            outcome = TOUCHING
        elif outcome < IN_CONE and not held:
            return
        if not is_up(target.body):
            self.note_caught(name)
            return
        if not (view.is_plain or held) and self._is_fooled(target, sighting):
            self.views[name] = Verdict(False, f"taken for one of the {target.faction}", view.strength)
            return
        self.in_sight[name], self.views[name] = view, Verdict(True, CAUSES[outcome], view.strength)
        gain, notice_time = 1.0, self.profile.notice_time
        if notice_time and not held and outcome != TOUCHING:
            speed = math.hypot(target.body.vx, target.body.vy)
            is_still = speed < 0.1 or speed * self._clock.dt > LONGEST_STRIDE
            movement = STANDING if is_still else WALKING if speed < 3 else RUNNING
            gain = view.strength * movement * self.alertness() * self._clock.dt / notice_time
        awareness = memory.awareness[name] = memory.awareness.get(name, 0.0) + gain
        if awareness >= 1 - 1e-9:
            self._recognise(view)
        elif awareness >= GLIMPSE:
            self.stimuli["glimpse"] = Stimulus("glimpse", view.at, awareness)

    def _recognise(self, view: View) -> None:
        memory, clock, target, at, here = self.memory, self._clock, view.target, view.at, self.actor.where
        name, before = target.name, memory.targets.get(target.name)
        held = before is not None and not before.lost
        speed = math.hypot(vx := target.body.vx, vy := target.body.vy)
        if speed * clock.dt > LONGEST_STRIDE and not (
            before and held and clock.now - before.time < 1.5 * clock.dt
        ):
            speed = 0.0
        if speed:
            heading = math.degrees(math.atan2(vy, vx)) % 360
        else:
            heading = before.heading if before and held else bearing(here, at)
        unreachable_at = before.unreachable_at if before else None
        memory.targets[name] = Sighting(at, heading, clock.now, speed, here, False, False, unreachable_at)
        if target.faction != target.true_faction:
            memory.targets[name].disguise = target.faction
        memory.awareness[name], memory.wary_until = 1.0, clock.now + WARY_SECONDS
        self.sees.append(name)
        if not held:
            self._may_hold_targets = target.body.suspect = True
            memory.unmask(name)
            self.actor.body.reach = max(self.profile.view_range, self.profile.give_up_range)
            self._emit(Spotted, f"saw {name} at {label(at)}", target=name, at=tile_at(at))

    def _drain_awareness(self) -> None:
        awareness, drained = self.memory.awareness, self._clock.dt / DRAIN_SECONDS
        for name, level in list(awareness.items()):
            if name in self.in_sight:
                continue
            if level > drained:
                awareness[name] = level - drained
            else:
                del awareness[name]

    def _note_losses(self, earlier: dict[str, Verdict]) -> bool:
        """Give up targets that have been out of sight too long. Returns whether any is still held."""
        clock, holding = self._clock, False
        for name, sighting in self.memory.targets.items():
            if sighting.lost:
                continue
            if name in self.sees:
                holding = True
                continue
            if not is_up(self.actor.body):
                sighting.lost = True
                continue
            if (verdict := self.views.get(name)) is None:
                verdict = (
                    earlier[name] if name in earlier and not earlier[name].seen else self._why_unseen(name)
                )
            # At a slow tick rate, a brain still gets the tick after a sighting to keep hold of it.
            if clock.now - sighting.time < max(GRACE, 1.5 * clock.dt) - 1e-9:
                self.views[name], holding = verdict, True
            else:
                self._lose(name, sighting, verdict.cause)
        return holding

    def _why_unseen(self, name: str) -> Verdict:
        """Asked once, in the tick when sight is lost. The answer is for people: no decision reads it."""
        bodies, row, visibility = self.actor.bodies, self.actor.row, self._visibility
        if (target := bodies.named.get(name)) is None:
            return Verdict(False, "gone from the world")
        outcome, clarity, x, y = look_between(bodies.table, row, visibility.optics(), target.row)
        if outcome >= FAR:
            return Verdict(False, "no longer a target")
        return visibility.explain(bodies.table, row, (x, y), outcome, clarity)

    def _lose(self, name: str, sighting: Sighting, cause: str) -> None:
        at, sighting.lost = sighting.pos, True
        reason = f"lost {name} at {label(at)}, heading {compass(sighting.heading)}: {cause}"
        self._emit(Lost, reason, target=name, at=tile_at(at), cause=cause)
