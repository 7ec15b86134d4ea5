"""Turns what is in view into awareness, sightings and their events. The one place that reads an intruder."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from btstealth.guard.events import Caught, Lost, Spotted
from btstealth.guard.geometry import bearing, compass, label
from btstealth.guard.hearing import Noise
from btstealth.guard.memory import Sighting
from btstealth.guard.sight import FAR, TOUCHING
from btstealth.guard.stage import Stage
from btstealth.guard.walker import Walker
from btstealth.level import Tile, sight_clear, tile_at

if TYPE_CHECKING:
    from btstealth.guard.guard import Guard

# Seconds out of sight that count as a flicker, not a loss.
GRACE = 0.5
# Seconds for full awareness to drain.
DRAIN_SECONDS = 3.0
# A longer move in one tick is the game placing its player, which shows no heading to someone who just looked.
LONGEST_STRIDE = 1.5
CONTACT_GAP = 0.1


class Senses:
    def __init__(self, guard: Guard, stage: Stage) -> None:
        self._guard = guard
        self._stage = stage
        self._in_view: dict[str, Walker] = {}
        self._heard: tuple[int, Noise, float] | None = None
        self.sees: list[str] = []

    def perceive(self, views: Sequence[tuple[Walker, int]]) -> bool:
        """Take in this tick's views. Returns whether there is anything to keep in mind next tick."""
        guard, dt = self._guard, self._stage.clock.dt
        known = guard.memory.known
        self._in_view, self.sees = {}, []
        for target, view in views:
            sighting = known.targets.get(target.name)
            held = sighting is not None and not sighting.lost
            if not held and view != TOUCHING and (view == FAR or self._is_hiding(target)):
                continue
            if target.body.ghost:
                self._note_caught(target.name)
                continue
            self._in_view[target.name] = target
            notice_time = guard.profile.notice_time
            gain = 1.0 if held or view == TOUCHING or notice_time == 0 else dt / notice_time
            known.awareness[target.name] = known.awareness.get(target.name, 0.0) + gain
            if known.awareness[target.name] >= 1 - 1e-9:
                self._recognise(target)
        self._let_fade(dt)
        holding = any(not sighting.lost for sighting in known.targets.values())
        guard.motion.body.reach = max(guard.profile.view_range, guard.profile.give_up_range * holding)
        return holding or bool(known.awareness)

    def hear(self, noise: Noise, loudness: float) -> None:
        """Keep the loudest noise of this tick for the brain to act on."""
        if (louder := self.noise) is None or loudness > louder[1]:
            self._heard = (self._stage.clock.tick, noise, loudness)

    @property
    def noise(self) -> tuple[Noise, float] | None:
        """What was heard in this tick, and how loud it was from 0 to 1."""
        heard = self._heard
        return heard[1:] if heard is not None and heard[0] == self._stage.clock.tick else None

    def recognise_everyone(self) -> bool:
        """Skip the time it takes to notice. True if anyone is in view."""
        for name, target in self._in_view.items():
            if name not in self.sees:
                self._recognise(target)
        return bool(self._in_view)

    def reach_for(self, name: str) -> bool:
        """Catch a target now, or else as soon as this tick's step brings it within reach."""
        if self.catch(name):
            return True
        if name in self.sees:
            self._stage.reaching.append((self, name))
        return False

    def catch(self, name: str) -> bool:
        """Catch a target that is seen, within reach and not behind glass."""
        if name not in self.sees or self._in_view[name].body.ghost:
            return False
        guard, target = self._guard, self._in_view[name]
        mine, theirs = guard.motion.body, target.body
        reach, contact = guard.profile.catch_range, mine.radius + theirs.radius
        # Bodies too stout ever to come within range still catch on contact.
        if 0 < reach <= contact:
            reach = contact + CONTACT_GAP
        if math.dist(guard.position, target.where) > reach + 1e-9:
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

    def _is_hiding(self, target: Walker) -> bool:
        x, y = tile_at(target.where)
        return bool(self._guard.level.tiles[y, x] == Tile.HIDING.value)

    def _note_caught(self, name: str) -> None:
        if sighting := self._guard.memory.get(name):
            sighting.caught = sighting.lost = True

    def _recognise(self, target: Walker) -> None:
        guard, body, clock = self._guard, target.body, self._stage.clock
        known, name, at = guard.memory.known, target.name, target.where
        before = known.targets.get(name)
        held = before is not None and not before.lost
        watched = before is not None and clock.now - before.time < 1.5 * clock.dt
        speed = math.hypot(body.vx, body.vy)
        if speed > 0 and (watched or speed * clock.dt <= LONGEST_STRIDE):
            heading = bearing((0, 0), (body.vx, body.vy))
        else:
            speed, heading = 0.0, before.heading if before and held else bearing(guard.position, at)
        unreachable_at = before.unreachable_at if before else None
        known.targets[name] = Sighting(
            at, heading, clock.now, speed, guard.position, unreachable_at=unreachable_at
        )
        known.awareness[name] = 1.0
        self.sees.append(name)
        if not held:
            guard.motion.body.reach = max(guard.profile.view_range, guard.profile.give_up_range)
            guard.emit(Spotted, f"saw {name} at {label(at)}", target=name, at=tile_at(at))

    def _let_fade(self, dt: float) -> None:
        guard = self._guard
        known = guard.memory.known
        for name in [name for name in known.awareness if name not in self._in_view]:
            known.awareness[name] -= dt / DRAIN_SECONDS
            if known.awareness[name] <= 0:
                del known.awareness[name]
        for name, sighting in known.targets.items():
            if not sighting.lost and guard.now - sighting.time >= GRACE - 1e-9 and name not in self._in_view:
                sighting.lost = True
                reason = f"lost {name} at {label(sighting.pos)}, heading {compass(sighting.heading)}"
                guard.emit(Lost, reason, target=name, at=tile_at(sighting.pos))
