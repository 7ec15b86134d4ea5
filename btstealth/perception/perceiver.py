"""Turns what is in view into awareness, sightings and their events. The one place that reads an intruder."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from btstealth.events import Caught, Lost, Spotted
from btstealth.geometry import Point, bearing, compass, label
from btstealth.guard.stage import Stage
from btstealth.level import Tile, sight_clear, tile_at
from btstealth.movement.path_follower import Walker
from btstealth.perception.evidence import BODY, Evidence
from btstealth.perception.hearing import Noise, Report
from btstealth.perception.sighting import Sighting
from btstealth.perception.visibility import FAINTEST, FAR, TOUCHING

if TYPE_CHECKING:
    from btstealth.guard.guard import Guard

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
CONTACT_GAP = 0.1
_HIDING = int(Tile.HIDING)


class Senses:
    def __init__(self, guard: Guard, stage: Stage) -> None:
        self._guard = guard
        self._stage = stage
        self._in_view: dict[str, Walker] = {}
        # Whether this tick brought anything at all: the one check that a quiet brain makes.
        self.stirred = False
        self.sees: list[str] = []
        self._holding = True
        # The rest last for one tick.
        self.glimpse: Point | None = None
        self.noise: tuple[Noise, float] | None = None
        self.report: Report | None = None
        self.evidence: Evidence | None = None

    def alertness(self) -> float:
        """How much faster than usual awareness fills."""
        guard = self._guard
        return guard.profile.temper.keenness * (WARY if guard.now < guard.memory.known.wary_until else 1.0)

    def perceive(self, views: Sequence[tuple[Walker, int, float]]) -> bool:
        """Take in this tick's views. Returns whether there is anything to keep in mind next tick."""
        guard = self._guard
        known = guard.memory.known
        self._in_view, self.sees = {}, []
        self.glimpse = self.noise = self.report = self.evidence = None
        made_out = []
        for target, view, clarity in views:
            if self._behold_target(target, view, clarity):
                made_out.append(target.name)
        if len(made_out) < len(known.awareness):
            self._drain_awareness(made_out)
        # A guard may remember many targets, but only one who was holding any can lose one.
        holding = self._holding = self._holding and self._note_losses()
        profile = guard.profile
        is_held_far = holding and profile.give_up_range > profile.view_range
        guard.motion.body.reach = profile.give_up_range if is_held_far else profile.view_range
        self.stirred = bool(self._in_view)
        if self.stirred:
            guard.context.wake()
        return holding or self.stirred or bool(known.awareness)

    def hear(self, noise: Noise, loudness: float) -> None:
        """Keep the loudest noise of this tick, or a report that is news, for the brain to act on."""
        guard, report = self._guard, noise.report
        if report is None:
            if self.noise is None or loudness > self.noise[1]:
                self.noise = (noise, loudness)
        elif report.squad == guard.squad and self._is_news(report):
            self.report = report
        self._stir()

    def behold(self, evidence: Evidence) -> None:
        """Keep the most pressing evidence in view this tick: a body, or else the nearest."""
        if self.evidence is not None:
            distance_to = self._guard.distance_to
            evidence = min(evidence, self.evidence, key=lambda it: (it.what != BODY, distance_to(it.at)))
        self.evidence = evidence
        self._stir()

    def recognise_everyone(self) -> bool:
        """Skip the time it takes to notice. True if anyone is in view."""
        if not self._in_view:
            return False
        for name, target in self._in_view.items():
            if name not in self.sees:
                self._recognise(target)
        return True

    def reach_for(self, name: str) -> bool:
        """Catch a target now, or else as soon as this tick's step brings it within reach."""
        if self.catch(name):
            return True
        if name in self.sees:
            self._stage.reaching.append((self, name))
        return False

    def catch(self, name: str) -> bool:
        """Catch a target that is seen, within reach and not behind glass."""
        if name not in self.sees:
            return False
        guard, target = self._guard, self._in_view[name]
        mine, theirs = guard.motion.body, target.body
        reach, contact = guard.profile.catch_range, mine.radius + theirs.radius
        # Bodies too stout ever to come within range still catch on contact.
        if 0 < reach <= contact:
            reach = contact + CONTACT_GAP
        if not reach or math.hypot(mine.x - theirs.x, mine.y - theirs.y) > reach + 1e-9 or theirs.ghost:
            return False
        if not sight_clear(guard.level.solid, mine.x, mine.y, theirs.x, theirs.y):
            return False
        theirs.ghost = True
        target.halt()
        self.sees.remove(name)
        del self._in_view[name]
        self._note_caught(name)
        guard.emit(Caught, f"caught {name} at {label(target.where)}", target=name, at=tile_at(target.where))
        return True

    def _stir(self) -> None:
        self.stirred = True
        self._guard.context.wake()
        self._stage.attentive[self._guard.motion.row] = self

    def _is_news(self, report: Report) -> bool:
        told = report.sighting
        mine = self.report.sighting if self.report else self._guard.memory.known.targets.get(report.target)
        return mine is None or (mine.lost and (told.time, told.caught) > (mine.time, mine.caught))

    def _behold_target(self, target: Walker, view: int, clarity: float) -> bool:
        """Take in one view. False if the guard makes out nothing of it."""
        guard, known, name = self._guard, self._guard.memory.known, target.name
        sighting = known.targets.get(name)
        held = sighting is not None and not sighting.lost
        if known.opened is not None and known.has_open(tile_at(target.where), guard.now):
            view = TOUCHING
        elif not held and view != TOUCHING and (view == FAR or self._is_hidden(target)):
            return False
        if target.body.ghost:
            self._note_caught(name)
            return False
        self._in_view[name] = target
        if clarity < FAINTEST and view != TOUCHING:
            return False
        gain, notice_time = 1.0, guard.profile.notice_time
        if notice_time and not held and view != TOUCHING:
            speed = self._speed_seen(target)
            movement = STANDING if speed < 0.1 else WALKING if speed < 3 else RUNNING
            gain = clarity * movement * self.alertness() * self._stage.clock.dt / notice_time
        awareness = known.awareness[name] = known.awareness.get(name, 0.0) + gain
        if awareness >= 1 - 1e-9:
            self._recognise(target)
        elif awareness >= GLIMPSE:
            self.glimpse = target.where
        return True

    def _is_hidden(self, target: Walker) -> bool:
        x, y = tile_at(target.where)
        return self._stage.level.tiles.item(y, x) == _HIDING

    def _speed_seen(self, target: Walker, watched: bool = False) -> float:
        speed = math.hypot(target.body.vx, target.body.vy)
        return speed if watched or speed * self._stage.clock.dt <= LONGEST_STRIDE else 0.0

    def _note_caught(self, name: str) -> None:
        sighting = self._guard.memory.known.targets.get(name)
        if sighting is not None and not sighting.caught:
            sighting.caught = sighting.lost = True
            sighting.hops = 0

    def _recognise(self, target: Walker) -> None:
        guard, body, clock = self._guard, target.body, self._stage.clock
        known, name, at, here = guard.memory.known, target.name, (body.x, body.y), guard.motion.where
        before = known.targets.get(name)
        held = before is not None and not before.lost
        speed = self._speed_seen(
            target, watched=before is not None and held and clock.now - before.time < 1.5 * clock.dt
        )
        if speed:
            heading = bearing((0, 0), (body.vx, body.vy))
        else:
            heading = before.heading if before and held else bearing(here, at)
        unreachable_at = before.unreachable_at if before else None
        known.targets[name] = Sighting(at, heading, clock.now, speed, here, unreachable_at=unreachable_at)
        known.awareness[name], known.wary_until = 1.0, clock.now + WARY_SECONDS
        self.sees.append(name)
        if not held:
            self._holding = True
            guard.motion.body.reach = max(guard.profile.view_range, guard.profile.give_up_range)
            guard.emit(Spotted, f"saw {name} at {label(at)}", target=name, at=tile_at(at))

    def _drain_awareness(self, made_out: list[str]) -> None:
        awareness, drained = self._guard.memory.known.awareness, self._stage.clock.dt / DRAIN_SECONDS
        for name, level in list(awareness.items()):
            if name in made_out:
                continue
            if level > drained:
                awareness[name] = level - drained
            else:
                del awareness[name]

    def _note_losses(self) -> bool:
        """Give up targets that have been out of sight too long. Returns whether any is still held."""
        guard, clock, holding = self._guard, self._stage.clock, False
        for name, sighting in guard.memory.known.targets.items():
            if sighting.lost:
                continue
            # At a slow tick rate, a brain still gets the tick after a sighting to keep hold of it.
            if clock.now - sighting.time < max(GRACE, 1.5 * clock.dt) - 1e-9:
                holding = True
            else:
                sighting.lost = True
                reason = f"lost {name} at {label(sighting.pos)}, heading {compass(sighting.heading)}"
                guard.emit(Lost, reason, target=name, at=tile_at(sighting.pos))
        return holding
